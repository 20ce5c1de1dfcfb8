//! Where a particle hits the surface of liquid.

use glam::Vec2;

use super::integrate::Phase;
use super::solids::Hit;
use super::step::ParticleStep;
use crate::stage::space::widen;

/// The liquid's fill at its surface.
const SURFACE: f32 = 0.5;
/// A path is sampled once a cell, so as not to miss a stream, but at most this often in a step.
const MOST_SAMPLES: f32 = 32.0;
/// Liquid also thins out against a solid. At a true surface there is no solid this many cells out.
const CLEARANCE: f32 = 1.5;

/// The place at which a particle that has come straight `from` there went from air into liquid, and how hard.
pub fn entry(step: &ParticleStep, from: Vec2, now: Phase) -> Option<(Vec2, Hit)> {
    step.current.filter(|current| !current.is_dry())?;
    let cell = step.space.cell as f32;
    let count = (from.distance(now.position) / cell).ceil().clamp(1.0, MOST_SAMPLES);
    let mut last = (from, fill(step, from));
    let at = (1..=count as u32).find_map(|index| {
        let next = from.lerp(now.position, index as f32 / count);
        let (previous, before) = std::mem::replace(&mut last, (next, fill(step, next)));
        (before < SURFACE && last.1 >= SURFACE).then(|| previous.lerp(next, (SURFACE - before) / (last.1 - before)))
    })?;
    let fall = |axis: Vec2| fill(step, at - axis * cell) - fill(step, at + axis * cell);
    let normal = Vec2::new(fall(Vec2::X), fall(Vec2::Y)).try_normalize()?;
    let is_in_air = step.solids.nearest(at + normal * (CLEARANCE * cell)).is_none_or(|(distance, _)| distance > 0.0);
    let speed = (step.liquid_at(at).0 - now.velocity).dot(normal);
    (is_in_air && speed > 0.0).then_some((at, Hit { normal, speed }))
}

pub fn is_under(step: &ParticleStep, at: Vec2) -> bool {
    fill(step, at) >= SURFACE
}

fn fill(step: &ParticleStep, at: Vec2) -> f32 {
    step.current.map_or(0.0, |current| current.at(step.space.point(widen(at))).1)
}
