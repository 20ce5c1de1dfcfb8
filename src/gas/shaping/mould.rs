//! A shape that gas fills, and how far it has.

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::front::{Front, Relay};
use super::posing::Motion;
use crate::directing::posing::clipped;
use crate::directing::ribs::{self, Place, Rib, Ribs};
use crate::gas::step::Step;
use crate::geom::random;
use crate::geom::sites::{bounds_of, extent};
use crate::numerics::noise;
use crate::stage::space::rect;
use crate::stage::target::TargetShape;

/// In pixels on the usual canvas: how far apart an outline is sampled, and by how much its discs may overlap it.
const SPACING: f32 = 4.0;
const SLACK: f32 = 0.8;
/// A shape that is more than this many times the size of the world is cut down to the middle of that.
const HUGE: f64 = 2.0;
/// A target fills from end to end in this many seconds, from no more than so many places.
const FILLING: f32 = 0.95;
const MOST_SPARKS: usize = 24;
/// It lags in places by this share of its size. They are this share apart.
const RAGGED: [f32; 2] = [0.1, 0.11];
/// Gas is let go at no more than this many of its shape's sizes a second, or this many pixels if that is more. A shape
/// that was reached in a frame or two would otherwise explode.
const TOP_SPEED: [f32; 2] = [3.0, 900.0];
/// A target's gas runs round it as a pose's does with this `flow`.
const USUAL_FLOW: f32 = 0.4;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mould {
    /// Its target's, or that of the first pose of its motion.
    pub key: u64,
    /// A target that names none has that of the first gas to reach it.
    pub material: Option<u8>,
    /// In seconds.
    pub age: f32,
    pub release: f32,
    /// How far from it gas is called.
    pub reach: f32,
    pub ribs: Ribs,
    /// For each rib: the velocity of its foot, and how much of its length has gas.
    pub velocities: Vec<Vec2>,
    pub filled: Vec<f32>,
    /// Of its shape, or of the pose that it is going to. They set the size of what fills it.
    pub area: f32,
    pub perimeter: f32,
    /// The area that it may fill, if it can't make its own gas.
    pub(super) supply: Option<f32>,
    /// For how many seconds no gas has been coming.
    pub(super) waited: f32,
    pub(super) motion: Option<Motion>,
    /// It fills for a growing distance from each of these, until it is full.
    pub(super) sparks: Vec<(Place, f32)>,
    /// The length of the way that its gas must run to fill it.
    span: f32,
    pub(super) is_full: bool,
    /// How many keys it has given out.
    made: u64,
}

impl Mould {
    pub(super) fn new(key: u64, release: f32) -> Self {
        Self { key, release, ..Self::default() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.ribs.all.len() * (size_of::<Rib>() + size_of::<Vec2>() + size_of::<f32>())
    }

    /// The key of the pose that it is going to.
    pub fn pose(&self) -> Option<u64> {
        self.motion.as_ref().map(|motion| motion.key)
    }

    /// A key that it has given to nothing else.
    pub fn new_key(&mut self, step: &Step) -> u64 {
        self.made += 1;
        random::mix(step.key(self.key, 0x6d6f_756c), self.made)
    }

    pub(super) fn follow(&mut self, target: &TargetShape, step: &Step) {
        let (world, bounds) = (rect(step.space.world), bounds_of(&target.outlines));
        let (side, spacing) = (world.size().max_side(), step.pixels(SPACING).into());
        let loops = if bounds.size().max_side() > HUGE * side {
            let seen = world.inset(0.5 * (HUGE - 1.0) * side);
            ribs::sampled(&Vec::from_iter(target.outlines.iter().map(|line| clipped(line, seen))), spacing)
        } else {
            ribs::sampled(&target.outlines, spacing)
        };
        if self.age == 0.0 {
            (self.material, self.supply) = (target.material, target.material.is_none().then_some(0.0));
        }
        self.reshape(&loops, step);
        (self.reach, self.area, self.perimeter) = (target.reach, self.ribs.area(), self.ribs.perimeter());
        let is_supplied = self.supply.is_none_or(|supply| self.filled_area() < supply);
        let growth = if is_supplied { self.size().max(self.span) * step.stage.dt / FILLING } else { 0.0 };
        self.spread(|lead| lead + growth, self.size());
    }

    /// Goes on through the sub-step to the outline through these points.
    pub(super) fn reshape(&mut self, loops: &[Vec<Vec2>], step: &Step) {
        self.age += step.stage.dt;
        if self.ribs.has_feet(loops) {
            return self.velocities.fill(Vec2::ZERO);
        }
        let before = std::mem::replace(&mut self.ribs, Ribs::new(loops, step.pixels(SLACK)));
        let velocity = |(index, rib): (usize, &Rib)| {
            let ([one, next], t) = before.around(self.ribs.place(index))?;
            Some((rib.foot - before.all[one].foot.lerp(before.all[next].foot, t)) / step.stage.dt)
        };
        self.velocities = self.ribs.all.iter().enumerate().map(|rib| velocity(rib).unwrap_or_default()).collect();
    }

    /// Changes how far the gas has run from each spark, and finds what is then filled. A gap adds up to `toll` to its way.
    pub(super) fn spread(&mut self, grown: impl Fn(f32) -> f32, toll: f32) {
        if self.is_full || self.sparks.is_empty() {
            self.filled = self.ribs.all.iter().map(|rib| if self.is_full { rib.length } else { 0.0 }).collect();
            return;
        }
        self.sparks.iter_mut().for_each(|(_, lead)| *lead = grown(*lead));
        let sparks = self.sparks.iter().filter_map(|&(place, lead)| {
            let rib = &self.ribs.all[self.ribs.around(place)?.0[0]];
            Some(Relay { at: rib.foot, rib, lead })
        });
        let (front, size) = (Front::new(&self.ribs, sparks, toll), self.size());
        // It has no lag at first, so that it catches at once.
        let most = (RAGGED[0] * size).min(0.4 * self.sparks[0].1);
        let lag = |at: Vec2| most * (0.5 + 0.5 * noise::curl(self.key, at / (RAGGED[1] * size)).x.clamp(-1.0, 1.0));
        self.filled = self.ribs.all.iter().map(|rib| front.filled(rib, lag(rib.foot))).collect();
        self.span = front.span();
        self.is_full = self.ribs.all.iter().zip(&self.filled).all(|(rib, &filled)| filled >= rib.length);
    }

    /// Starts to fill at a rib, unless it has there.
    fn kindle(&mut self, rib: usize, step: &Step) {
        let (place, foot, near) =
            (self.ribs.place(rib), self.ribs.all[rib].foot, 0.1 * self.size() + step.pixels(SPACING));
        let is_near = |&(other, _): &(Place, f32)| self.rib(other).is_some_and(|it| it.0.foot.distance(foot) < near);
        if !self.is_full
            && self.filled[rib] <= 0.0
            && self.sparks.len() < MOST_SPARKS
            && !self.sparks.iter().any(is_near)
        {
            self.sparks.push((place, 0.0));
        }
    }

    /// The same at the rib that is first in some order.
    pub(super) fn kindle_first(&mut self, order: impl Fn(Vec2) -> f32, step: &Step) {
        let edges = self.ribs.all.iter().enumerate().filter(|(_, rib)| rib.length > 0.0);
        if let Some((rib, _)) = edges.min_by(|one, other| order(one.1.foot).total_cmp(&order(other.1.foot))) {
            self.kindle(rib, step);
        }
    }

    pub(super) fn is_lit(&self) -> bool {
        self.is_full || !self.sparks.is_empty()
    }

    /// Whether its gas is spreading or being posed, so that new gas must come quickly.
    pub fn is_hurried(&self) -> bool {
        !self.is_full || self.motion.is_some()
    }

    /// How fast gas runs round inside it, over the usual.
    pub fn flow(&self) -> f32 {
        self.motion.as_ref().map_or(1.0, |motion| motion.flow / USUAL_FLOW)
    }

    pub fn filled_area(&self) -> f32 {
        let (mut filled, mut whole) = (0.0, f32::EPSILON);
        for (rib, length) in self.ribs.all.iter().zip(&self.filled) {
            (filled, whole) = (filled + length * rib.width, whole + rib.length * rib.width);
        }
        self.ribs.area() * filled / whole
    }

    /// The diagonal of its bounds.
    pub(super) fn size(&self) -> f32 {
        let (low, high) = extent(self.ribs.all.iter().map(|rib| rib.foot));
        (high - low).max(Vec2::ZERO).length()
    }

    /// Half the width of a shape that is made of strokes, and half the radius of a round one.
    pub fn thickness(&self) -> f32 {
        self.area / self.perimeter.max(f32::EPSILON)
    }

    pub fn top_speed(&self, step: &Step) -> f32 {
        (TOP_SPEED[0] * self.area.sqrt()).max(step.pixels(TOP_SPEED[1]))
    }

    /// The rib at `place` as far as it is filled, the share of it that this is, and the velocity of its foot.
    pub fn rib(&self, place: Place) -> Option<(Rib, f32, Vec2)> {
        let ([one, next], t) = self.ribs.around(place)?;
        let [from, to] = [one, next].map(|index| Rib { length: self.filled[index], ..self.ribs.all[index] });
        let (rib, whole) = (from.lerp(to, t), self.ribs.all[one].length.lerp(self.ribs.all[next].length, t));
        Some((
            rib,
            (from.length.lerp(to.length, t) / whole.max(f32::EPSILON)),
            self.velocities[one].lerp(self.velocities[next], t),
        ))
    }
}
