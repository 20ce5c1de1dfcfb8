//! An outline's whole way to one pose.
//!
//! It sets out with the velocity that it came with, and arrives at the even pace of its in-betweens. So the motion has
//! no kink at a pose, and yet no pose changes anything before the one that it follows.

use glam::Vec2;
use kurbo::{Point, Rect};
use serde::{Deserialize, Serialize};

use super::outline::{Outline, Vertex, blur};
use super::region::Region;
use super::survey::{Level, Pool, Survey, Upright};
use super::{flow, inbetween, matching, silhouette, start, swell};
use crate::geom::ease::smoothstep;
use crate::geom::field::Field;
use crate::geom::polyline::Polyline;
use crate::geom::sites::bounds_of;
use crate::stage::pose::Cue;
use crate::stage::space::{narrow, rect, widen};

/// The most that it sets out at, over its even pace. Any faster and it would stop short, or overshoot.
const MAX_PACE: f32 = 2.5;
/// The seconds in which it loses whatever velocity it came with that does not lead to the pose.
const FOLLOW_THROUGH: f32 = 0.5;
/// Passes of diffusion along the outline over that velocity.
const SMOOTHING: usize = 12;
/// A motion takes hold over this many seconds, or this fraction of its first passage if that is less.
const EASE_IN: (f32, f32) = (0.15, 0.4);
/// At full `flow`, the fraction of the material at a tip that runs out of it each second.
const DRAINING: f32 = 25.0;
/// A drawing is followed for this many of the world's sizes beyond it.
const BEYOND: f64 = 0.5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Passage {
    upright: Upright,
    /// Its low and high corners.
    world: [Vec2; 2],
    pool: Option<Pool>,
    /// Paired. The first has the part of its velocity that its pace does not account for.
    ends: [Outline; 2],
    thirds: Vec<[Vec2; 2]>,
    seconds: f32,
    /// At the start, over its even pace.
    pace: f32,
    is_first: bool,
    /// The `flow` at each end.
    flows: [f32; 2],
    /// What it makes.
    pub material: u8,
}

/// A passage through one step. What is public of it is on the grid.
pub struct Stride {
    /// As the step starts and as it ends.
    pub regions: [Region; 2],
    /// From 0 to 1, as the motion takes hold.
    pub strength: f32,
    flow: Field<Vec2>,
}

impl Stride {
    /// The velocity that takes material from `at` through the step.
    #[inline]
    pub fn velocity(&self, at: Vec2) -> Vec2 {
        let upright = self.regions[0].upright;
        upright.on_grid(self.flow.at(widen(upright.of(at)))) * self.regions[0].hold(at)
    }
}

impl Passage {
    pub fn new(cue: &Cue, previous: Option<&Self>, survey: &Survey) -> Self {
        Self::of(cue, previous, survey, false)
    }

    /// For a material that has no pools, such as a gas.
    pub fn airborne(cue: &Cue, previous: Option<&Self>, survey: &Survey) -> Self {
        Self::of(cue, previous, survey, true)
    }

    fn of(cue: &Cue, previous: Option<&Self>, survey: &Survey, is_airborne: bool) -> Self {
        let (upright, world) = previous.map_or((survey.upright, survey.world), |it| (it.upright, rect(it.world)));
        let points = cue.line.points.iter().map(|&point| widen(upright.of(narrow(point))));
        let line = Polyline::new(points.collect(), cue.line.closed);
        let is_turned = upright.of(survey.upright.on_grid(Vec2::Y)) != Vec2::Y;
        let pool = previous.and_then(|it| it.pool).or_else(|| survey.pool(bounds_of([&line])).filter(|_| !is_turned));
        let (pool, clip) = (pool.filter(|_| !is_airborne), world.inset(BEYOND * world.size().max_side()));
        let pose = if is_airborne { silhouette::in_air(&line, clip) } else { silhouette::of(&line, pool, clip) };
        let ends = match previous {
            Some(previous) => matching::pair(&previous.arrival(), &pose, pool),
            None if cue.seconds == 0.0 => [0; 2].map(|_| matching::thinned(&pose)),
            None if is_airborne => start::budding(&pose, survey),
            None => start::paired_with(&pose, pool, survey),
        };
        let found =
            || survey.nearest(ends[0].middle()).map(|it| it.2).filter(|_| pool.is_some() || ends[0].size() > 2.0);
        let mut passage = Self {
            upright,
            world: [narrow(world.origin()), narrow(Point::new(world.x1, world.y1))],
            pool,
            thirds: inbetween::thirds(&ends, pool),
            seconds: cue.seconds,
            pace: 0.0,
            is_first: previous.is_none(),
            flows: [previous.map_or(0.0, |it| it.flows[1]), cue.flow],
            material: cue.material.or(previous.map(|it| it.material)).or_else(found).unwrap_or(0),
            ends,
        };
        passage.keep_pace();
        passage
    }

    /// Splits the velocity that it came with into a pace along its in-betweens, and the rest.
    fn keep_pace(&mut self) {
        let even = Vec::from_iter((0..self.thirds.len()).map(|index| self.slope(index, 0.0) / self.seconds.max(1e-6)));
        let came = Vec::from_iter(self.ends[0].0.iter().map(|vertex| vertex.velocity));
        let along = |velocities: &[Vec2]| velocities.iter().zip(&even).map(|(one, even)| one.dot(*even)).sum::<f32>();
        self.pace = (along(&came) / along(&even).max(1e-6)).clamp(0.0, MAX_PACE);
        let mut rest = Vec::from_iter(came.iter().zip(&even).map(|(came, even)| came - even * self.pace));
        blur(&mut rest, SMOOTHING);
        self.ends[0].0.iter_mut().zip(rest).for_each(|(vertex, rest)| vertex.velocity = rest);
    }

    /// The coefficients of the cubic that takes a vertex through its in-betweens, from the constant up.
    fn cubic(&self, index: usize) -> [Vec2; 4] {
        let a = self.ends[0].at(index);
        let [b, c, d] = [self.thirds[index][0], self.thirds[index][1], self.ends[1].at(index)].map(|at| at - a);
        [a, 9.0 * b - 4.5 * c + d, -22.5 * b + 18.0 * c - 4.5 * d, 13.5 * (b - c) + 4.5 * d]
    }

    fn slope(&self, index: usize, t: f32) -> Vec2 {
        let [_, b, c, d] = self.cubic(index);
        b + t * (2.0 * c + 3.0 * t * d)
    }

    /// The outline when `progress` of the time has passed. It has no velocities.
    pub(super) fn outline(&self, progress: f32) -> Outline {
        let t = progress + (self.pace - 1.0) * progress * (1.0 - progress) * (1.0 - progress);
        let seconds = progress * self.seconds;
        let left = (1.0 - seconds / self.seconds.clamp(1e-6, FOLLOW_THROUGH)).max(0.0);
        let vertex = |index: usize| {
            let ([a, b, c, d], [from, to]) = (self.cubic(index), [0, 1].map(|end| self.ends[end].0[index]));
            let at = a + t * (b + t * (c + t * d)) + from.velocity * (seconds * left * left * left);
            Vertex { at, velocity: Vec2::ZERO, ..from.lerp(to, t) }
        };
        Outline((0..self.thirds.len()).map(vertex).collect())
    }

    /// The same on the grid.
    pub fn points(&self, progress: f32) -> Vec<Vec2> {
        self.outline(progress).0.iter().map(|vertex| self.upright.on_grid(vertex.at)).collect()
    }

    /// The pose, with the velocity at which the outline passes through it.
    pub(super) fn arrival(&self) -> Outline {
        let mut pose = self.ends[1].clone();
        for (index, vertex) in pose.0.iter_mut().enumerate().filter(|_| self.seconds > 0.0) {
            vertex.velocity = self.slope(index, 1.0) / self.seconds;
        }
        pose
    }

    /// The step of `dt` seconds from one fraction of its time to another.
    pub fn stride(&self, progress: [f32; 2], dt: f32) -> Stride {
        let [mut now, next] = progress.map(|progress| self.outline(progress));
        now.0.iter_mut().zip(&next.0).for_each(|(now, next)| now.velocity = (next.at - now.at) / dt);
        let steepness = self.pool.map_or(1.0, |pool| swell::calm(&mut now, pool));
        let regions = [&now, &next].map(|outline| self.region_of(outline));
        let draining = DRAINING * steepness * (self.flows[0] + (self.flows[1] - self.flows[0]) * progress[0]);
        let eased = (progress[1] * self.seconds / EASE_IN.0).max(progress[1] / EASE_IN.1);
        let strength = if self.is_first { smoothstep(eased) } else { 1.0 };
        Stride { flow: flow::inside(&now, &regions[0], draining), regions, strength }
    }

    /// That of the pose itself.
    pub fn region(&self) -> Region {
        self.region_of(&self.ends[1])
    }

    fn region_of(&self, outline: &Outline) -> Region {
        Region::new(outline, self.pool, self.upright, self.world())
    }

    fn world(&self) -> Rect {
        rect(self.world)
    }

    /// That of its pool.
    pub fn level(&self) -> Option<Level> {
        self.pool.map(|pool| Level { upright: self.upright, pool })
    }
}
