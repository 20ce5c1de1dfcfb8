//! Cloth against obstacles and walls, which run straight through its depth.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use super::ClothStep;
use super::piece::Point;
use crate::scene::kinds::cloth::Sort;
use crate::stage::sdf::BAND;
use crate::stage::solid::Solid;
use crate::stage::space::Space;

/// How far a sheet keeps from a solid, in pixels.
const SHEET_RADIUS: f64 = 2.0;
/// A point this far inside a solid, in cells, was drawn there. It passes freely until it is out.
const BURIED: f32 = 0.25;
/// A point that is too close is eased out at this speed, in px/s, rather than shot out.
const EASING: f64 = 200.0;

/// A flat surface near a point, for the length of one step.
pub struct Contact {
    pub point: usize,
    pub normal: DVec3,
    pub velocity: DVec3,
    /// The least that the point's place may be along the normal, as the step starts.
    level: f64,
    /// How fast that rises.
    rise: f64,
}

impl Contact {
    /// How far `at` lies under the surface, `seconds` into the step.
    #[inline]
    pub fn depth(&self, at: DVec3, seconds: f64) -> f64 {
        self.level + self.rise * seconds - self.normal.dot(at)
    }

    /// Coulomb friction: what it adds to `velocity`, given the speed that the surface has just taken away.
    #[inline]
    pub fn braking(&self, velocity: DVec3, pressed: f64, friction: f64) -> DVec3 {
        -(velocity - self.velocity).reject_from_normalized(self.normal).clamp_length_max(friction * pressed)
    }
}

pub fn on_grid(space: &Space, at: DVec3) -> Vec2 {
    space.point(kurbo::Point::new(at.x, at.y))
}

/// The surfaces that each free point could reach within the step.
pub(super) fn near(step: &ClothStep, points: &[Point], held: &[Option<DVec3>]) -> Vec<Contact> {
    if !step.cloth.collide {
        return Vec::new();
    }
    let (space, seconds, mut contacts) = (step.space, step.seconds(), Vec::new());
    let radius = match step.cloth.sort {
        Sort::Sheet => SHEET_RADIUS,
        Sort::Rope => 0.5 * step.value(&step.cloth.width) * step.element.scale(step.frame, 0.0),
        Sort::Hair => 0.25 * step.value(&step.cloth.width) * step.element.scale(step.frame, 0.0),
    };
    // Solids know their distance only so far.
    let radius = radius.min(0.5 * f64::from(BAND) * space.cell);
    for (index, point) in points.iter().enumerate().filter(|(index, _)| held[*index].is_none()) {
        let at = on_grid(space, point.at);
        let mut touch = |distance: f32, normal: DVec2, velocity: DVec2| {
            let gap = f64::from(distance) * space.cell - radius;
            let easing = (-gap / seconds).clamp(0.0, EASING);
            contacts.push(Contact {
                point: index,
                normal: normal.extend(0.0),
                velocity: velocity.extend(0.0),
                level: normal.dot(point.at.xy()) - gap.max(0.0),
                rise: normal.dot(velocity) + easing,
            });
        };
        for solid in step.obstacles.iter() {
            let distance = solid.distance(at);
            if (-BURIED..BAND - 0.5).contains(&distance)
                && let Some(normal) = slope(solid, at).try_normalize()
            {
                touch(distance, normal, solid.travel(at).as_dvec2() * space.cell / seconds);
            }
        }
        let reach = BAND + (point.velocity.length() * seconds / space.cell) as f32;
        let [low, high] = [at - space.walls[0], space.walls[1] - at];
        let walls = [(low.x, DVec2::X), (low.y, DVec2::Y), (high.x, DVec2::NEG_X), (high.y, DVec2::NEG_Y)];
        for (distance, normal) in walls.into_iter().filter(|(distance, _)| (-BURIED..reach).contains(distance)) {
            touch(distance, normal, DVec2::ZERO);
        }
    }
    contacts
}

fn slope(solid: &Solid, at: Vec2) -> DVec2 {
    let across = |way: Vec2| f64::from(solid.distance(at + 0.25 * way) - solid.distance(at - 0.25 * way));
    DVec2::new(across(Vec2::X), across(Vec2::Y))
}

/// Takes back any point that went through a solid too fast for a contact to catch it.
pub(super) fn stop_tunnelling(step: &ClothStep, before: &[Point], points: &mut [Point], held: &[Option<DVec3>]) {
    for solid in step.obstacles.iter() {
        for ((point, before), _) in points.iter_mut().zip(before).zip(held).filter(|(_, held)| held.is_none()) {
            let [from, to] = [before.at, point.at].map(|at| on_grid(step.space, at));
            let Some(met) = solid.sweep(from, to).filter(|_| solid.distance(from) > 0.0) else { continue };
            let normal = met.normal.as_dvec2().extend(0.0);
            let own = solid.travel(from).as_dvec2().extend(0.0) * step.space.cell / step.seconds();
            point.at += ((met.at - to).as_dvec2() * step.space.cell).extend(0.0);
            point.velocity -= normal * normal.dot(point.velocity - own).min(0.0);
        }
    }
}
