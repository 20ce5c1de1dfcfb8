//! What tracers, flames and billows see and add in one sub-step.

use std::ops::Range;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::air::{Air, Inflow};
use super::flames::Flight;
use super::marker::Marker;
use super::shaping::Bond;
use super::steering::Held;
use crate::geom::random;
use crate::scene::{Canvas, MaterialKind};
use crate::stage::Stage;
use crate::stage::gas::GasParameters;
use crate::stage::guide::Guide;
use crate::stage::sdf::BAND;
use crate::stage::space::Space;

/// A marker, with what only the solver needs to know of it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Parcel {
    pub marker: Marker,
    pub held: Held,
    /// The speed at which it came to a stroke that lets it keep its own, or 0.
    pub pace: f32,
    pub bond: Bond,
    pub flight: Flight,
}

impl From<Marker> for Parcel {
    fn from(marker: Marker) -> Self {
        Self { marker, ..Self::default() }
    }
}

/// The liquid's velocity at a place, and its fill: about 1 inside it, and 0 in air.
pub type Current<'a> = &'a (dyn Fn(Vec2) -> (Vec2, f32) + Sync);

pub struct Step<'a> {
    pub stage: &'a Stage,
    pub space: &'a Space,
    pub air: &'a Air,
    pub current: Current<'a>,
    /// The key and the index of each guide, in order. Every held marker looks its own up.
    guide_keys: Vec<(u64, usize)>,
}

/// What is given off in a sub-step. Its parcels are as they stand when that ends.
#[derive(Default)]
pub struct Emitted {
    pub parcels: Vec<Parcel>,
    pub inflows: Vec<Inflow>,
}

impl<'a> Step<'a> {
    pub fn new(stage: &'a Stage, space: &'a Space, air: &'a Air, current: Current<'a>) -> Self {
        let mut guide_keys = Vec::from_iter(stage.guides.iter().map(|guide| guide.key).zip(0..));
        guide_keys.sort_unstable();
        Self { stage, space, air, current, guide_keys }
    }

    pub fn guide(&self, key: u64) -> Option<&'a Guide> {
        let &(found, index) = self.guide_keys.get(self.guide_keys.partition_point(|it| it.0 < key))?;
        (found == key).then(|| &self.stage.guides[index])
    }

    pub fn gas(&self, material: u8) -> &GasParameters {
        &self.stage.gases[usize::from(material)]
    }

    /// The distance to the nearest solid or wall, and the way out from it. Solids are not seen from further than `BAND`.
    pub fn clearance(&self, at: Vec2) -> (f32, Vec2) {
        let ([low, high], open) = (self.space.walls, (BAND, Vec2::ZERO));
        let walls =
            [(at.x - low.x, Vec2::X), (at.y - low.y, Vec2::Y), (high.x - at.x, -Vec2::X), (high.y - at.y, -Vec2::Y)];
        let near = self.stage.obstacles.iter().filter(|solid| solid.covers(at, -BAND));
        let all = near.map(|solid| (solid.distance(at), solid.normal(at))).chain(walls);
        all.fold(open, |nearest, next| if next.0 < nearest.0 { next } else { nearest })
    }

    /// The length that is so many pixels on the usual canvas, and in proportion on any other.
    pub fn pixels(&self, pixels: f32) -> f32 {
        pixels / Canvas::default().width as f32 * (self.space.canvas[1] - self.space.canvas[0]).max_element()
    }

    /// The place at which a stroke is fed, which is where it first comes out into the open.
    pub fn inlet(&self, guide: &Guide) -> f32 {
        guide.inlet(&self.stage.obstacles, self.space).unwrap_or(0.0)
    }

    pub fn is_fire(&self, material: u8) -> bool {
        self.gas(material).kind == MaterialKind::Fire
    }

    /// A key for what an element gives off, which the scene's seed changes.
    pub fn key(&self, element: u64, salt: u64) -> u64 {
        random::mix(random::mix(self.stage.seed, element), salt)
    }

    /// The beats, `period` apart from the birth of an emitter that is `age` old, that fall in this sub-step. Each has
    /// its number, and the fraction of the sub-step at which it falls.
    pub fn beats(&self, age: f32, period: f32) -> impl Iterator<Item = (u64, f32)> + use<> {
        let dt = self.stage.dt;
        beats(age..age + dt, period).map(move |beat| (beat, ((beat as f32 * period - age) / dt).clamp(0.0, 1.0)))
    }
}

fn beats(ages: Range<f32>, period: f32) -> Range<u64> {
    // Ages are rounded, and beats often fall on the very end of a sub-step. Both sides must agree which has them.
    const SLACK: f32 = 0.003_7;
    let count = |age: f32| (age / period - SLACK).ceil().max(0.0) as u64;
    count(ages.start)..count(ages.end)
}
