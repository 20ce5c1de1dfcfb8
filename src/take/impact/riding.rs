//! A splash goes with what it stands on: a solid, its pool's vessel, current and level, or a wave's crest.

use std::cell::LazyCell;
use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::flow::{Flow, Matter};
use super::grid::{Means, Squares};
use super::scale::Scale;
use super::solids::{SolidPoser, Solids};
use super::{Impact, ImpactKind};
use crate::geom::ease::{approach, smoothstep_between};
use crate::scene::{Frame, Scene};
use crate::stage::space::narrow;
use crate::take::record::FloatPose;

/// The walls and the bottom of a vessel are looked for this far from the foot.
const VESSEL: f32 = 1400.0;
/// They are at least this many of the splash's widths apart, which a diver's arms are not.
const ROOMY: f32 = 0.8;
/// They move as one if their velocities differ by less than this fraction.
const RIGID: f32 = 0.2;
/// A fan stays against a solid that is within this many of its widths.
const AGAINST: f32 = 0.8;
/// A current carries a splash along by as much as it is faster than the first, up to the second.
const CURRENT: [f32; 2] = [150.0, 200.0];
/// The current is the mean over this many widths to either side.
const CURRENT_REACH: f32 = 3.0;
/// A crown goes up or down at this rate towards its pool's level, which it looks for at these many widths to either side.
const LEVELLING: f32 = 22.0;
const SOUNDINGS: [f32; 3] = [0.7, 1.4, 2.1];
/// It stops this many widths short: on a pool, and on a solid, where the liquid at first is only its own.
const SLACK: [f32; 2] = [0.15, 0.5];
/// The rates at which a crown's drift and a fan's come to what they should be.
const YIELDING: [f32; 2] = [4.0, 20.0];
/// A fan closes on its crest at this rate, and at no more than this fraction of the speed that it was thrown with.
const CHASING: (f32, f32) = (12.0, 0.7);
/// It lets go of the crest between these ages, as it breaks into drops.
const LETTING_GO: [f32; 2] = [0.6, 1.0];
/// A wave is looked for in squares of this many widths to either side, and is where they are this full.
const PROBE: f32 = 0.2;
const BULK: [f32; 2] = [0.4, 0.75];

/// The solids as they move through one frame.
pub struct Ride {
    pub(super) solids: Solids,
    pub(super) scale: Scale,
}

impl Ride {
    /// One for each frame of a loop that begins on `first`, and has these `floats` on each.
    pub fn round_loop(scene: &Arc<Scene>, first: Frame, floats: &[Vec<FloatPose>]) -> Vec<Self> {
        let (mut poser, next) = (SolidPoser::new(scene.clone()), floats.iter().cycle().skip(1));
        let ride = |(frame, (from, to)): (Frame, (&Vec<_>, &Vec<_>))| Self {
            solids: poser.between([frame, frame + 1], [from, to]),
            scale: Scale::of(scene, frame + 1),
        };
        (first..).zip(floats.iter().zip(next)).map(ride).collect()
    }

    /// Takes an impact's foot to where it is as the frame ends. Its age must be as it is then.
    pub fn carry(&self, impact: &mut Impact) {
        let seconds = f64::from(self.scale.seconds);
        let support = self.solids.any_moves().then(|| self.support(impact)).flatten().unwrap_or_default();
        // A new one was found where the solids stood as the frame began, though it struck later.
        let travel = support.as_dvec2() * seconds + DVec2::from(impact.drift) * seconds.min(impact.age);
        impact.carried = (DVec2::from(impact.carried) + travel).into();
    }

    /// The velocity of the solid that it goes with, if there is one.
    fn support(&self, impact: &Impact) -> Option<Vec2> {
        if impact.depth != 0.0 {
            return None;
        }
        let (solids, step) = (&self.solids, self.scale.step);
        let (foot, normal, width) = (narrow(impact.foot()), DVec2::from(impact.normal).as_vec2(), impact.width as f32);
        let sides = [normal.perp(), -normal.perp()];
        let nearest = |starts: &[f32], ways: &[Vec2], reach: f32| {
            let rays = starts.iter().flat_map(|steps| ways.iter().map(move |&way| (foot + normal * steps * step, way)));
            let hits = rays.flat_map(|(from, way)| solids.hits(from, way * reach).map(move |hit| (way, hit)));
            hits.min_by(|one, other| one.1.distance.total_cmp(&other.1.distance))
        };
        // Just over the foot, and under it in case the vessel is brimful.
        let vessel = || [0.5, -1.5].into_iter().find_map(|steps| self.vessel(foot + normal * steps * step, impact));
        match impact.kind {
            ImpactKind::Splat => {
                // The solid may have turned since.
                let under = nearest(&[0.0, 1.0, 2.0], &[-normal, sides[0], sides[1]], 2.0 * step + 0.5 * width);
                under.map(|(_, hit)| hit.velocity).or_else(vessel)
            }
            ImpactKind::Plunge => vessel(),
            // A hull pushes its bow wave before it, and a rock holds a burst where it is.
            ImpactKind::Surge => vessel().or_else(|| {
                let (way, hit) = nearest(&[-1.0], &sides, AGAINST * width + step)?;
                Some(way * hit.velocity.dot(way).min(0.0))
            }),
        }
    }

    /// The velocity at the foot of the moving solids that stand to both sides of `from` and under it.
    fn vessel(&self, from: Vec2, impact: &Impact) -> Option<Vec2> {
        let normal = DVec2::from(impact.normal).as_vec2();
        let movers = |way: Vec2| self.solids.movers(from, way * VESSEL * self.scale.length, narrow(impact.foot()));
        movers(-normal).into_iter().find_map(|bottom| {
            let wall = |way: Vec2| {
                let is_joined = |velocity: Vec2| velocity.distance(bottom.velocity) <= RIGID * bottom.velocity.length();
                movers(way).into_iter().find(|wall| is_joined(wall.velocity))
            };
            let span = wall(normal.perp())?.distance + wall(-normal.perp())?.distance;
            (span > ROOMY * impact.width as f32).then_some(bottom.velocity)
        })
    }

    /// Brings each impact's drift towards that of the liquid under it.
    pub(super) fn follow(&self, impacts: &mut [Impact], flow: &Flow) {
        let scale = &self.scale;
        let unthrown = || flow.squares.map(|square| square.standing.fill + square.loose.fill - square.thrown);
        let bulk = LazyCell::new(|| Means::of(&unthrown(), scale.watched));
        for impact in impacts.iter_mut().filter(|impact| impact.depth == 0.0) {
            let normal = DVec2::from(impact.normal).as_vec2();
            if impact.kind == ImpactKind::Splat {
                // A pool that gathers over it lifts it off its solid.
                let rise = if scale.is_steep(normal) { 0.0 } else { to_level(impact, flow, scale) };
                let is_aground = rise < 0.0 && self.solids.covers(narrow(impact.foot()) - normal * scale.step);
                impact.drift = if is_aground { [0.0; 2] } else { (normal * rise + 0.0).as_dvec2().into() };
                continue;
            }
            // With no liquid under it, as where two jets clash, it keeps on as it was.
            let Some(velocity) = mean_velocity(impact, flow, scale) else { continue };
            let hold = smoothstep_between(LETTING_GO[1], LETTING_GO[0], impact.age as f32 / scale.time);
            let is_fan = impact.kind == ImpactKind::Surge;
            let goal = match is_fan {
                true if hold > 0.0 => hold * towards_crest(impact, &bulk, scale),
                true => Vec2::ZERO,
                false => current(velocity, normal, scale),
            };
            let easing = approach(YIELDING[usize::from(is_fan)] / scale.time, scale.seconds);
            let along = DVec2::from(impact.drift).as_vec2().reject_from_normalized(normal).lerp(goal, easing);
            let is_blocked = || {
                let ahead = along * scale.seconds + along.normalize() * scale.step;
                self.solids.hits(narrow(impact.foot()), ahead).next().is_some()
            };
            let stays = along.length() < scale.speed || is_blocked() || self.support(impact).is_some();
            // The look drapes a fan over its wave.
            let rise = if is_fan { 0.0 } else { to_level(impact, flow, scale) };
            impact.drift = (normal * rise + if stays { Vec2::ZERO } else { along } + 0.0).as_dvec2().into();
        }
    }
}

/// The drift of a splash on liquid that has this `velocity`.
pub fn current(velocity: Vec2, normal: Vec2, scale: &Scale) -> Vec2 {
    let [least, most] = CURRENT.map(|speed| speed * scale.speed);
    let (way, speed) = velocity.reject_from_normalized(normal).normalize_and_length();
    if speed > least { way * (speed - least).min(most) } else { Vec2::ZERO }
}

/// That of the standing liquid at a few places round the foot, if there is any. Its own crater's flow cancels out.
fn mean_velocity(impact: &Impact, flow: &Flow, scale: &Scale) -> Option<Vec2> {
    let (foot, normal) = (narrow(impact.foot()), DVec2::from(impact.normal).as_vec2());
    let (places, width) = (Squares::of(flow.squares.lattice), (impact.width as f32).max(2.0 * scale.step));
    let mut all = Matter::default();
    for depth in [scale.step, 0.5 * width + scale.step] {
        for sixths in -6..=6_i8 {
            let at = foot + normal.perp() * (CURRENT_REACH * width * f32::from(sixths) / 6.0) - normal * depth;
            all = places.index(at).map_or(all, |index| all.join(flow.squares.values[index].standing));
        }
    }
    (all.fill > 1.0).then(|| all.velocity())
}

/// The speed out of the surface that keeps a crown at the median level of the pool round its crater.
fn to_level(impact: &Impact, flow: &Flow, scale: &Scale) -> f32 {
    let (foot, normal) = (narrow(impact.foot()), DVec2::from(impact.normal).as_vec2());
    let (places, width) = (Squares::of(flow.squares.lattice), (impact.width as f32).max(2.0 * scale.step));
    let rows = (0.5 * width / scale.step) as i32 + 4;
    let level = |widths: f32| {
        let square = |row: i32| {
            let index = places.index(foot + normal.perp() * widths * width + normal * (row as f32 * scale.step));
            index.map_or_else(Matter::default, |index| flow.squares.values[index].standing)
        };
        let row = (-rows..=rows).rev().find(|&row| square(row).fill > 0.5 && square(row - 1).fill > 0.5)?;
        let top = square(row).join(square(row + 1));
        Some((top.centre() - foot).dot(normal) + 0.5 * top.fill * scale.step)
    };
    let mut levels = Vec::from_iter(SOUNDINGS.into_iter().flat_map(|widths| [widths, -widths]).filter_map(level));
    levels.sort_by(f32::total_cmp);
    let Some(upper) = levels.get(levels.len() / 2) else { return 0.0 };
    let (median, slack) =
        (upper.midpoint(levels[(levels.len() - 1) / 2]), SLACK[usize::from(impact.kind == ImpactKind::Splat)] * width);
    (median - median.clamp(-slack, slack)) * approach(LEVELLING / scale.time, scale.seconds) / scale.seconds
}

/// The velocity across that brings a fan to the top of the thick liquid round it. That is a mean which favours what is
/// high and near, so it moves smoothly.
fn towards_crest(impact: &Impact, bulk: &Means, scale: &Scale) -> Vec2 {
    let (foot, normal) = (narrow(impact.foot()), DVec2::from(impact.normal).as_vec2());
    let probe = (PROBE * impact.width as f32).max(2.0 * scale.step);
    let (mut moment, mut total) = (0.0, f32::EPSILON);
    for aside in (-4..=4_i8).map(f32::from) {
        let wet = |height: f32| {
            let at = foot + (normal.perp() * aside + normal * height) * probe;
            smoothstep_between(BULK[0], BULK[1], bulk.at(at, probe))
        };
        let height: f32 = (-3..=7_i8).map(f32::from).map(wet).sum();
        let weight = (libm::expf(height) - 1.0) * libm::expf(-aside * aside / 12.0);
        (moment, total) = (moment + weight * aside * probe, total + weight);
    }
    let most = CHASING.1 * impact.speed as f32;
    normal.perp() * (CHASING.0 / scale.time * moment / total).clamp(-most, most)
}
