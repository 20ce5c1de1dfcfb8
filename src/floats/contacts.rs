//! Moves floats through a sub-step among walls, obstacles and each other, with rapier.
//!
//! Its world is built anew each time, so a float's whole state is a few numbers that any checkpoint can hold.

use glam::Vec2;
use rapier2d::prelude::{CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

use super::{Float, Piece};
use crate::stage::Stage;
use crate::stage::solid::Solid;
use crate::stage::space::Space;

/// Cells to rapier's unit of length, which scales its tolerances.
const UNIT: f32 = 10.0;
/// Contacts are made this far ahead of need, in cells.
const MARGIN: f32 = 0.1;
/// A float slower than a fall of this many seconds does not bounce, so that it comes to rest.
const DEAD: f32 = 0.06;

/// The obstacles of `stage` must not include the floats.
pub fn advance(floats: &mut [&mut Float], pieces: &[Piece], stage: &Stage, space: &Space) {
    let mut world = PhysicsWorld { gravity: Vec2::ZERO, ..PhysicsWorld::default() };
    let fastest = floats.iter().zip(pieces).map(|(float, piece)| float.top_speed(&piece.hull)).fold(0.0, f32::max);
    let settings = &mut world.integration_parameters;
    (settings.dt, settings.length_unit, settings.max_ccd_substeps) = (stage.dt, UNIT, 0);
    settings.normalized_prediction_distance = (MARGIN + 2.0 * fastest * stage.dt) / UNIT;
    (settings.normalized_max_linear_velocity, settings.normalized_max_corrective_velocity) = (f32::MAX / UNIT, 10.0);
    settings.num_internal_pgs_iterations = 4;

    let mut handles = Vec::new();
    for (float, piece) in floats.iter().zip(pieces) {
        let is_lively = float.top_speed(&piece.hull) > DEAD * stage.gravity.length();
        let body = RigidBodyBuilder::dynamic().translation(float.centre).rotation(float.angle as f32).can_sleep(false);
        let collider = ColliderBuilder::new(piece.hull.collider.clone())
            .density(piece.density)
            .friction(piece.friction)
            .friction_combine_rule(CoefficientCombineRule::Min)
            .restitution(if is_lively { piece.bounce } else { 0.0 })
            .restitution_combine_rule(CoefficientCombineRule::Max);
        handles.push(world.insert(body.linvel(float.velocity.truncate()).angvel(float.velocity.z), collider).0);
    }
    add_walls(&mut world, space);
    let near: Vec<_> =
        floats.iter().zip(pieces).map(|(float, piece)| (float.centre, piece.hull.radius + 3.0)).collect();
    stage
        .obstacles
        .iter()
        .filter(|solid| !solid.is_afloat)
        .for_each(|solid| add_edges(&mut world, solid, &near, stage.dt));

    let headings: Vec<Vec2> = handles.iter().map(|&handle| *world.bodies[handle].rotation() * Vec2::X).collect();
    world.step();
    for ((float, handle), heading) in floats.iter_mut().zip(handles).zip(headings) {
        let body = &world.bodies[handle];
        let now = *body.rotation() * Vec2::X;
        float.angle += libm::atan2(heading.perp_dot(now).into(), heading.dot(now).into());
        (float.centre, float.velocity) = (body.translation(), body.linvel().extend(body.angvel()));
    }
}

fn add_walls(world: &mut PhysicsWorld, space: &Space) {
    let (middle, half) = (0.5 * (space.world[0] + space.world[1]), space.world[1] - space.world[0]);
    for (corner, outward) in space.walls.into_iter().zip([-1.0, 1.0]) {
        for axis in (0..2).filter(|&axis| corner[axis].is_finite()) {
            let mut centre = middle;
            centre[axis] = corner[axis] + outward * half[axis];
            world.colliders.insert(ColliderBuilder::cuboid(half.x, half.y).translation(centre).friction(1.0));
        }
    }
}

/// Each edge that comes near a float moves by itself, so a solid that changes shape pushes as a rigid one does.
fn add_edges(world: &mut PhysicsWorld, solid: &Solid, near: &[(Vec2, f32)], dt: f32) {
    for ([start, end], radius) in solid.edges() {
        let (along, middle) = (end - start, 0.5 * (start + end));
        let per_length = 1.0 / along.length_squared().max(1e-9);
        let is_near = |&(centre, reach): &(Vec2, f32)| {
            centre.distance(start + along * ((centre - start).dot(along) * per_length).clamp(0.0, 1.0)) < reach + radius
        };
        if near.iter().any(is_near) {
            let [first, last] = [start, end].map(|point| solid.travel(point) / dt);
            let body = RigidBodyBuilder::kinematic_velocity_based().translation(middle);
            world.insert(
                body.linvel(0.5 * (first + last)).angvel(along.perp_dot(last - first) * per_length),
                ColliderBuilder::capsule_from_endpoints(start - middle, end - middle, radius).friction(1.0),
            );
        }
    }
}
