//! Where an effect's world ends. That is out of sight on its own canvas, but may be in full view in the shot.

use std::sync::Arc;

use kurbo::Point;

use crate::gas::air::Density;
use crate::gas::{Marker, Role};
use crate::geom::ease::smoothstep_between;
use crate::look::position;
use crate::render::notes::Records;
use crate::scene::look::LookKind;
use crate::scene::{Edge, Frame, Scene};
use crate::stage::space::widen;
use crate::take::record::{Particle, Record};

/// Liquid wears away over this part of the margin, so that none is left to vanish at its end.
const WEARING: [f64; 2] = [0.5, 1.0];
/// What flies on past the margin is drawn this many lengths of the canvas further.
const ROOM: f64 = 2.0;

/// Widens the world of a scene that is about to be drawn, for its splashes and for the liquid that will fall back.
pub fn make_room(scene: &mut Scene) {
    if can_be_widened(scene) {
        scene.world.margin += ROOM * scene.canvas.bounds().size().max_side();
    }
}

/// A dissolve's pattern and the level of a sea's plane depend on the size of the world.
fn can_be_widened(scene: &Scene) -> bool {
    let has_sea = [scene.world.edges.left, scene.world.edges.right].contains(&Edge::Sea);
    let depends = scene.notes.dissolve != 0.0.into() || has_sea && scene.canvas.tilt > 0.0;
    let has_liquid = scene.materials.iter().any(|material| !material.is_gas());
    !(depends && has_liquid && scene.has_material())
}

/// Wears away what is about to be lost, on the frames that `time` is on or between.
pub fn wear(records: &mut Records, scene: &Scene, time: f64) {
    for frame in time.floor() as Frame..=time.ceil() as Frame {
        if let Some(record) = records.of_mut(frame) {
            *record = worn(record.clone(), scene);
        }
    }
}

fn worn(mut record: Arc<Record>, scene: &Scene) -> Arc<Record> {
    let (canvas, world) = (scene.canvas.bounds(), scene.world_bounds());
    // The take keeps what gravity will bring back.
    let gravity = if can_be_widened(scene) { scene.world.gravity.at(record.frame.into()) } else { [0.0; 2] };
    let past = |at: f64, [edge, end]: [f64; 2], pull: f64| match end == edge || pull * (end - edge) < 0.0 {
        true => 0.0,
        false => (at - edge) / (end - edge),
    };
    let left_under = |Point { x, y }: Point, [across, down]: [f64; 2]| {
        let sideways = past(x, [canvas.x0, world.x0], across).max(past(x, [canvas.x1, world.x1], across));
        let upright = past(y, [canvas.y0, world.y0], down).max(past(y, [canvas.y1, world.y1], down));
        1.0 - smoothstep_between::<f64>(WEARING[0], WEARING[1], sideways.max(upright)) as f32
    };
    let (left, gas_left) = (|at: Point| left_under(at, gravity), |at| left_under(widen(at), [0.0; 2]));
    if record.gas != Default::default() {
        // Flames and puffs live on past the air's end, and are drawn wherever there is room.
        let is_lost = |marker: &&mut Marker| marker.role == Role::Tracer || !can_be_widened(scene);
        let gas = &mut Arc::make_mut(&mut record).gas;
        gas.markers.iter_mut().filter(is_lost).for_each(|marker| marker.weight *= gas_left(marker.position));
        let is_soft = |it: &&mut Density| {
            scene.materials.get(usize::from(it.material)).is_some_and(|it| it.look.kind == LookKind::Soft)
        };
        gas.densities.iter_mut().filter(is_soft).for_each(|density| density.thin(gas_left));
    }
    let particles = record.liquid.particles.iter();
    if particles.clone().all(|particle| left(position(particle)) == 1.0) {
        return record;
    }
    let worn = particles.map(|particle| Particle { weight: particle.weight * left(position(particle)), ..*particle });
    Arc::new(record.with_particles(worn.filter(|particle| particle.weight > 0.0).collect()))
}
