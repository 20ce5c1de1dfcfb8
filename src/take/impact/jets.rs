//! The thin jets that an impact throws in a flat simulation. They are slices of its splash, which is drawn instead.

use glam::{DVec2, Vec2};

use super::flow::is_steered;
use super::grid::Means;
use super::scale::Scale;
use super::{Impact, ImpactKind};
use crate::geom::ease::{approach, smoothstep_between};
use crate::liquid::Trail;
use crate::take::record::Particle;

/// How long an impact goes on throwing liquid.
const THROWING_SECONDS: f32 = 1.9;
/// How far from it: this many widths at first, and spreading at this fraction of its speed.
const REACH: (f32, f32) = (2.0, 0.5);
/// Liquid is thin where it fills this much of the square within `PROBE` widths of it. A pool's surface fills half.
const THIN: [f32; 2] = [0.4, 0.27];
const PROBE: f32 = 0.7;
/// How far over the struck surface a jet begins, in widths.
const CLEAR: [f32; 2] = [0.05, 0.3];
/// The acceleration that shows that liquid was thrown rather than passing by, over gravity.
const KICKED: [f32; 2] = [0.15, 0.5];
/// Liquid that a stroke has let go of is what the animator drew, so it takes this many times as much.
const DIRECTED: f32 = 8.0;
/// The speed at which liquid that is still held up is on its way into the air.
const RISING: [f32; 2] = [100.0, 300.0];
/// The rates at which liquid comes to be thrown, is drawn on towards 1 in the air, and is itself again in a pool.
const THROWING: f32 = 25.0;
const DEEPENING: f32 = 10.0;
const REJOINING: f32 = 9.0;
/// Less is none.
const TRACE: f32 = 0.01;

pub struct Jets<'a> {
    impacts: Vec<&'a Impact>,
    liquid: Means,
    scale: &'a Scale,
}

/// How near to the edge of an impact's influence a place is, from 0 at its foot to 1; or more.
pub fn remoteness(impact: &Impact, at: Vec2, scale: &Scale) -> f32 {
    let age = impact.age as f32 / scale.time;
    let reach = (impact.width as f32).max(2.0 * scale.step) * REACH.0 + REACH.1 * (impact.speed * impact.age) as f32;
    (at.distance(impact.foot()) / reach).max(age / THROWING_SECONDS)
}

#[inline]
pub fn is_rising(particle: &Particle, scale: &Scale) -> bool {
    scale.up.dot(particle.velocity.into()) > RISING[0] * scale.speed
}

impl<'a> Jets<'a> {
    pub fn new(impacts: &'a [Impact], liquid: Means, scale: &'a Scale) -> Self {
        let is_throwing = |impact: &&Impact| impact.depth == 0.0 && remoteness(impact, impact.foot(), scale) < 1.0;
        Self { impacts: impacts.iter().filter(is_throwing).collect(), liquid, scale }
    }

    /// The particle's `thrown` a frame on. `held` is how far it is held up, from 0 to 1.
    #[inline]
    pub fn thrown(&self, particle: &Particle, held: f32) -> f32 {
        let (scale, was) = (self.scale, particle.thrown);
        if was == 0.0 && self.impacts.is_empty() {
            return 0.0;
        }
        let rising = smoothstep_between(RISING[0], RISING[1], scale.up.dot(particle.velocity.into()) / scale.speed);
        let leaving = if is_steered(particle) { 0.0 } else { rising.max(1.0 - held) };
        let unit = scale.seconds * scale.pull * if particle.trail == Trail::default() { 1.0 } else { DIRECTED };
        let kicked = smoothstep_between(KICKED[0], KICKED[1], particle.impact / unit);
        if was == 0.0 && leaving * kicked == 0.0 {
            return 0.0;
        }
        let goal =
            leaving * kicked * self.impacts.iter().map(|impact| self.share(impact, particle)).fold(0.0, f32::max);
        let ease = |rate: f32| approach(rate / scale.time, scale.seconds);
        let thrown = was + (goal - was).max(0.0) * ease(THROWING);
        let thrown = thrown + thrown * (1.0 - thrown) * ease(DEEPENING * (1.0 - held));
        let thrown = thrown - (thrown - goal).max(0.0) * ease(REJOINING * held);
        if thrown < TRACE { 0.0 } else { thrown }
    }

    /// How far a particle is where this impact's jets are.
    fn share(&self, impact: &Impact, particle: &Particle) -> f32 {
        let (at, scale) = (Vec2::from(particle.position), self.scale);
        let near = smoothstep_between(1.0, 0.8, remoteness(impact, at, scale));
        // Liquid that has been made since a surge is a fountain, and not the surge's jet.
        let is_fountain = impact.kind == ImpactKind::Surge && particle.age < impact.age as f32;
        if near == 0.0 || is_fountain {
            return 0.0;
        }
        let [normal, drift] = [impact.normal, impact.drift].map(|pair| DVec2::from(pair).as_vec2());
        let width = (impact.width as f32).max(2.0 * scale.step);
        let clear = smoothstep_between(CLEAR[0], CLEAR[1], (at - impact.foot()).dot(normal) / width);
        // What is still on its way in is what struck.
        let outward =
            smoothstep_between(-0.25, -0.05, (Vec2::from(particle.velocity) - drift).dot(normal) / impact.speed as f32);
        near * clear * outward * smoothstep_between(THIN[0], THIN[1], self.liquid.at(at, PROBE * width))
    }
}
