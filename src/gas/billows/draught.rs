//! The way that a source drives its stream: a jet along its aim, or a plume straight up. On a plane the grid's own stream
//! stalls behind the pair of eddies that it starts with, where a round one would punch through.

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::lift;
use crate::gas::step::Step;
use crate::geom::ease::{approach, smoothstep_between as ease};
use crate::stage::emitters::Nozzle;

/// A stream becomes a jet between these ratios of its speed to its `lift`, or to so many radii a second if that is more.
const JETTING: [f32; 2] = [1.5, 3.0];
const GENTLE: f32 = 3.0;
/// A jet carries this many radii. Its head meets still air, and carries only this much as far.
const CARRY: f32 = 44.0;
const HEAD_CARRY: f32 = 0.9;
/// The head is what leaves in the time that the stream takes to go this many radii.
const HEAD: f32 = 7.0;
/// A plume rises at this much of its `lift`, as if its radius were halfway, in ratio, to this many pixels.
const RISE: f32 = 1.9;
const USUAL: f64 = 48.0;
/// It slows at this much of its rate of cooling, and a wind of this much of its speed bends it right over.
const SLOWING: f32 = 0.15;
const BENDING: f32 = 0.6;
/// A plume is spared this much of the air's flow across it, and a jet this much.
const SHELTER: [f32; 2] = [0.55, 0.85];
/// Air that crosses or opposes it has its way between these many times its speed.
const OVERPOWERED: [f32; 2] = [0.7, 1.6];
/// Factors on how wide puffs grow: in a jet, in a head, and at most in a slender plume, which would else be gravel.
const NARROW: f32 = 0.8;
const HEAD_SWELL: f32 = 1.15;
const SLENDER: f32 = 1.3;
/// Against a solid it is spent at this rate, each second.
const SPENDING: f32 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draught {
    /// Through the wind, in scales a second, and the rate at which that is lost, each second.
    velocity: Vec2,
    drag: f32,
    /// Each is from 0 to 1: how far it drives the stream at all, and how far that is a jet.
    pub(super) share: f32,
    pub(super) jet: f32,
    /// A factor on how wide its puffs grow.
    pub(super) growth: f32,
}

impl Default for Draught {
    fn default() -> Self {
        Self { velocity: Vec2::ZERO, drag: 0.0, share: 0.0, jet: 0.0, growth: 1.0 }
    }
}

impl Draught {
    /// Of what leaves a nozzle now, with this radius.
    pub(super) fn of(nozzle: &Nozzle, radius: f32, step: &Step) -> Self {
        let (material, own) = (nozzle.liquid, nozzle.velocity[1] / radius);
        let jet =
            ease(JETTING[0], JETTING[1], own.length() / (lift(material, radius, step).length() / radius).max(GENTLE));
        let rise = RISE * lift(material, (radius * step.space.length(USUAL)).sqrt(), step);
        let calm = ease(BENDING, 0.0, step.air.wind().length() / rise.length().max(f32::EPSILON));
        let velocity = (calm * (rise / radius + 0.5 * own)).lerp(own, jet);
        let head = ease(HEAD, 0.0, nozzle.age * velocity.length());
        let drag =
            (SLOWING * step.gas(material).cooling).lerp(own.length() / (CARRY * 1.0.lerp(HEAD_CARRY, head)), jet);
        let share = calm.max(jet) * ease(0.0, 1.0, velocity.length());
        let slender = (step.space.length(USUAL) / radius).sqrt().clamp(0.85, SLENDER);
        let growth = 1.0.lerp(slender.lerp(NARROW, jet) * 1.0.lerp(HEAD_SWELL, head), share);
        Self { velocity, drag, share, jet, growth }
    }

    /// The velocity of a puff of this scale that would otherwise be `free`.
    pub(super) fn carry(&self, scale: f32, free: Vec2, wind: Vec2) -> Vec2 {
        let (way, speed) = (self.velocity * scale).normalize_and_length();
        if speed <= 0.0 {
            return free;
        }
        let (along, across) = ((free - wind).dot(way), (free - wind).reject_from_normalized(way));
        let hold = ease(OVERPOWERED[1], OVERPOWERED[0], across.length().hypot(along.min(0.0)) / speed);
        let shelter = SHELTER[0].lerp(SHELTER[1], self.jet) * self.share * ease(0.0, 3.0 * GENTLE, speed / scale);
        free + (way * (speed - along).max(0.0) - across * shelter) * hold
    }

    /// `pressed` is the puff's.
    pub(super) fn slow(&mut self, pressed: Vec2, dt: f32) {
        let blocked = (-self.velocity.normalize_or_zero().dot(pressed)).max(0.0);
        self.velocity *= 1.0 - approach(self.drag + SPENDING * blocked, dt);
    }
}
