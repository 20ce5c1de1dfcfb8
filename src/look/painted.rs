//! What the pen has painted, as it stands at the instant that is drawn.

use kurbo::{Point, Rect, Vec2};

use super::tuning::{Lerp, Smoothstep, settings};
use crate::geom::fit::direction;
use crate::geom::random::chance;
use crate::scene::notes::paint::PaintKind;
use crate::take::impact::Impact;

settings! {
    /// The marks of one stroke come and go one after another, and stay whole for a while either side of its frame.
    GROWTH: GrowthSettings {
        /// At random, the stroke's weight at which a mark appears.
        onset: Lerp = Lerp(0.0, 0.25),
        /// By the weight beyond that.
        grown: Smoothstep = Smoothstep(0.0, 0.6),
        /// How far a mark has been rubbed out, by the weight of the stroke that does it.
        rubbed: Smoothstep = Smoothstep(0.0, 0.45),
    }
}

/// From 0 to 1, the size of the mark that has `key`, in a stroke of this `weight`.
pub fn grown(weight: f64, key: u64) -> f64 {
    GROWTH.grown.at(weight - GROWTH.onset.at(chance(key, u64::MAX)))
}

/// From 0 to 1, how far a stroke of this `weight` has rubbed out what it touches.
pub fn rubbed(weight: f64) -> f64 {
    GROWTH.rubbed.at(weight)
}

#[derive(Clone, Debug, Default)]
pub struct Painted {
    /// In the order that they act in.
    pub strokes: Vec<PaintedStroke>,
    /// Those that lie on smoke or fire. Each names its material.
    pub on_gas: Vec<PaintedStroke>,
    pub drops: Vec<PaintedDrop>,
    pub rubbed: Vec<RubbedDrop>,
}

/// A stroke that lies on the liquid, and has moved with it.
#[derive(Clone, Debug)]
pub struct PaintedStroke {
    pub kind: PaintKind,
    pub rub_out: bool,
    /// The only one that it acts on.
    pub material: Option<u8>,
    pub radius: f64,
    pub size: f64,
    pub amount: f64,
    /// 1 on its own frame, and 0 at either end of its span.
    pub weight: f64,
    pub key: u64,
    /// As it was drawn. Places along it are measured so too, and each keeps its mark however the stroke stretches.
    pub length: f64,
    /// At least two. They were evenly spaced as it was drawn.
    pub dabs: Vec<Dab>,
}

#[derive(Clone, Copy, Debug)]
pub struct Dab {
    pub at: Point,
    /// From 1 to 0, as what it rides on tears apart or goes.
    pub hold: f64,
}

impl PaintedStroke {
    /// The point `along` it and `aside` to its right. Past either end it runs straight on.
    pub fn place(&self, along: f64, aside: f64) -> Point {
        let (index, part) = self.locate(along);
        let heading = self.heading(along);
        let beyond = along - along.clamp(0.0, self.length);
        self.dabs[index].at.lerp(self.dabs[index + 1].at, part) + heading * beyond + heading.turn_90() * aside
    }

    /// At length 1. A dot lies level.
    pub fn heading(&self, along: f64) -> Vec2 {
        let ((index, part), last) = (self.locate(along), self.dabs.len() - 1);
        let chord = |index: usize| self.dabs[(index + 1).min(last)].at - self.dabs[index.saturating_sub(1)].at;
        direction(chord(index).lerp(chord(index + 1), part) + Vec2::new(1e-6, 0.0))
    }

    pub fn hold(&self, along: f64) -> f64 {
        let (index, part) = self.locate(along);
        self.dabs[index].hold + part * (self.dabs[index + 1].hold - self.dabs[index].hold)
    }

    /// A box round all that is within its radius.
    pub fn bounds(&self) -> Rect {
        let first = Rect::from_points(self.dabs[0].at, self.dabs[0].at);
        self.dabs.iter().fold(first, |all, dab| all.union_pt(dab.at)).inset(self.radius)
    }

    /// The dab before a place, and how far that is towards the next.
    fn locate(&self, along: f64) -> (usize, f64) {
        let steps = (along / self.length.max(f64::EPSILON)).clamp(0.0, 1.0) * (self.dabs.len() - 1) as f64;
        let index = (steps as usize).min(self.dabs.len() - 2);
        (index, steps - index as f64)
    }
}

#[derive(Clone, Debug)]
pub struct PaintedDrop {
    pub material: u8,
    /// The splash that it flies with, as old as that is now.
    pub splash: Option<Impact>,
    pub trajectory: Trajectory,
    /// From the frame that it was painted on until now.
    pub seconds: f64,
    /// Unless it has met something.
    pub radius: f64,
    pub key: u64,
}

/// Flight under a steady pull, with a first rush that dies away.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trajectory {
    pub origin: Point,
    /// Its velocity at `origin` is the sum of these two.
    pub velocity: Vec2,
    pub rush: Vec2,
    /// The rush falls by a factor of e this many times a second.
    pub drag: f64,
    pub pull: Vec2,
}

impl Trajectory {
    /// How many times over the rush may grow by e as time runs back. Before that, it is steady.
    const LONGEST_RUSH: f64 = 1.5;

    pub fn at(&self, seconds: f64) -> Point {
        let dying = seconds.max(-Self::LONGEST_RUSH / self.drag);
        let left = libm::exp(-self.drag * dying);
        let rushed = (1.0 - left) / self.drag + left * (seconds - dying);
        self.origin + self.velocity * seconds + self.rush * rushed + self.pull * (0.5 * seconds * seconds)
    }
}

/// One of a splash's own drops, which is being rubbed out.
#[derive(Clone, Copy, Debug)]
pub struct RubbedDrop {
    /// Its impact's id.
    pub impact: u64,
    pub number: usize,
    /// The fraction of its radius that is left.
    pub left: f64,
}

/// A point of a splash's water, by which what is painted there is followed.
#[derive(Clone, Copy, Debug)]
pub struct Tracer {
    pub at: Point,
    /// From 1 to 0, as it falls back or its sheet ends.
    pub aloft: f64,
}

/// Those of a splash's near half, its column and its far half. Each keeps its place in the list for life.
pub type Tracers = [Vec<Tracer>; 3];

/// The index of the far half's, which lie behind the simulated liquid.
pub const FAR_TRACERS: usize = 2;
