//! The water that gathers at a sheet's knots: how large each drop is through its life, and where it lands.

use super::Half;
use super::flight::{Flight, Place, recoil};
use super::launch::Launch;
use super::membrane::{self, torn};
use super::pattern::{Knot, Pattern};
use crate::geom::random::chance;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::take::impact::{Impact, ImpactKind};

settings! {
    /// Radii are in the launch's `detail`, and ages in lives.
    KNOTS: KnotSettings {
        /// The heads of the greatest finger, the next, and the rest.
        greatest: f64 = 0.054,
        second: f64 = 0.043,
        tips: Lerp = Lerp(0.025, 0.038),
        /// Small, medium and large knots: the fraction up to each, and its radius.
        sizes: [(f64, f64); 3] = [(0.28, 0.016), (0.64, 0.029), (1.0, 0.043)],
        /// By x: knots at the sides are seen one behind another, so they are small.
        facing: Smoothstep = Smoothstep(1.5, 0.7),
        /// By y: the water has left the root for the tips.
        high: Smoothstep = Smoothstep(-0.1, 0.6),
        /// A radius is at most this fraction of the knot's room, so that two don't make a lump.
        crowding: f64 = 0.3,
        /// The near half's are smaller.
        near: f64 = 0.88,
        thick: Lerp = Lerp(1.0, 1.15),
        /// By `holes`: with no lace, the fingers have all the water.
        share: Lerp = Lerp(1.25, 1.0),
        /// A small splash keeps its points.
        small: Lerp = Lerp(1.0, 0.55),
        /// A fast finger is pointed, and its head swells as it slows.
        swelling: Smoothstep = Smoothstep(0.12, 0.54),
        /// Thick liquid's are blunt this much sooner.
        blunt: f64 = 0.25,
        /// It has shrunk to nothing by this age: by its radius, and at random.
        large: Smoothstep = Smoothstep(0.008, 0.03),
        life: Lerp = Lerp(1.15, 1.85),
        life_chance: Lerp = Lerp(0.88, 1.1),
        shrinking: Smoothstep = Smoothstep(1.0, 0.42),
        /// One that is hidden shrinks away as it parts from the lace.
        hiding: Smoothstep = Smoothstep(0.66, 0.5),
        /// Those of the lace mostly die in the air, and leave the fingers' heads to land.
        lace_life: f64 = 0.8,
        /// A drop with at least this radius splashes as it lands.
        splashing: f64 = 0.011,
        /// A fan's drops die in the air, and its near half's soonest.
        fan_life: [f64; 2] = [0.9, 0.72],
    }
}

const BISECTIONS: u32 = 14;

/// A half's drops are counted through its knots and then its specks. The two halves take turns.
pub fn number(flight: &Flight, index: usize) -> usize {
    2 * index + flight.half as usize
}

pub fn is_hidden(flight: &Flight, index: usize) -> bool {
    flight.launch.impact.shape.hidden_drops.contains(number(flight, index))
}

/// A factor on the thickness of all the lace, which is nothing while the sheet is young and pointed.
pub fn swelling(launch: &Launch, age: f64) -> f64 {
    let grown = KNOTS.swelling.at(age + KNOTS.blunt * launch.thick).sqrt();
    launch.weight() * KNOTS.thick.at(launch.thick) * grown * launch.left_at(age)
}

/// At its largest, in the launch's `detail`.
fn full_radius(knot: &Knot, half: Half) -> f64 {
    let full = match knot.rank {
        Some(0) => KNOTS.greatest,
        Some(1) => KNOTS.second,
        Some(_) => KNOTS.tips.at(chance(knot.key, 3)),
        None => {
            let size = KNOTS.sizes.iter().find(|size| chance(knot.key, 3) < size.0).map_or(0.0, |size| size.1);
            (size * KNOTS.facing.at(knot.at.x.abs()) * KNOTS.high.at(knot.at.y)).min(KNOTS.crowding * knot.room)
        }
    };
    // The far half has a knot there too.
    if knot.is_at_side() && half == Half::Near { full.min(KNOTS.sizes[0].1) } else { full }
}

/// As it would be with no surface to fall into.
pub fn radius(flight: &Flight, pattern: &Pattern, index: usize, age: f64) -> f64 {
    let (launch, knot) = (flight.launch, &pattern.knots[index]);
    let (full, torn) = (full_radius(knot, flight.half), torn(launch, age));
    let only = |applies: bool, factor: f64| if applies { factor } else { 1.0 };
    let life = KNOTS.life.at(KNOTS.large.at(full))
        * KNOTS.life_chance.at(chance(knot.key, 4))
        * only(knot.rank.is_none(), KNOTS.lace_life)
        * only(launch.impact.kind == ImpactKind::Surge, KNOTS.fan_life[flight.half as usize]);
    // One that is still held by the film lasts as long as that does.
    let left = KNOTS.shrinking.at(torn.min(age) / life).sqrt() * only(is_hidden(flight, index), KNOTS.hiding.at(torn));
    let size = KNOTS.small.at(launch.small) * KNOTS.share.at(launch.holes.max(launch.thick));
    let left = left * (1.0 - recoil(launch, age)).sqrt();
    full * size * only(flight.half == Half::Near, KNOTS.near) * swelling(launch, age) * left
}

/// The impacts of the fingers' heads that have come down on the surface that the sheet stands on.
pub fn landings(flight: &Flight, pattern: &Pattern) -> Vec<Impact> {
    let launch = flight.launch;
    let landing = |(index, knot): (usize, &Knot)| {
        let place = |age: f64| flight.place(knot.at, flight.moment(age));
        if knot.rank.is_none() || place(launch.age()).height >= 0.0 {
            return None;
        }
        // Bisection from fixed ends, so that every frame finds the same moment.
        let halved = |[up, down]: [f64; 2], _| match f64::midpoint(up, down) {
            middle if place(middle).height < 0.0 => [up, middle],
            middle => [middle, down],
        };
        let [_, when] = (0..BISECTIONS).fold([0.0, Launch::LIVES_SHOWN], halved);
        let (Place { aside, depth, .. }, radius) = (place(when), radius(flight, pattern, index, when));
        let is_drop = membrane::is_gone_by(launch, when) && radius > KNOTS.splashing * launch.detail;
        (is_drop && when < launch.age()).then(|| launch.landing(knot.key, when, radius, [aside, depth]))
    };
    pattern.knots.iter().enumerate().filter_map(landing).collect()
}
