//! The marks that lie on a splash: flow lines up its wall, and the collar of foam at its foot.

use std::f64::consts::PI;

use kurbo::Point;

use super::Half;
use super::comma::Comma;
use super::flight::{Flight, Moment};
use super::pattern::chance;
use super::union::Union;
use crate::geom::random;
use crate::look::cel::brush::{self, Polygon};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// They run up the sheet with its water. Places are the pattern's, and widths are in the launch's `detail`.
    STREAKS: StreakSettings {
        /// At full `flow_lines`, for each `detail` across the sheet.
        density: f64 = 6.0,
        start: Lerp = Lerp(-0.1, 0.3),
        length: Lerp = Lerp(0.25, 0.6),
        climb: f64 = 0.5,
        width: Lerp = Lerp(0.008, 0.03),
        /// By age.
        shown: Smoothstep = Smoothstep(0.6, 0.3),
        points: u32 = 10,
    }
}

settings! {
    /// Lengths are in the launch's `detail`, and ages in lives.
    COLLAR: CollarSettings {
        /// Between two of its claws, and how many there may be on each half.
        spacing: f64 = 0.085,
        counts: [f64; 2] = [3.0, 22.0],
        /// A claw's radius at random, its length in radii, and how far the outer ones lean out.
        radius: Lerp = Lerp(0.02, 0.05),
        length: Lerp = Lerp(1.6, 4.0),
        splay: f64 = 1.1,
        /// It lies this many of the foot's radii out.
        out: f64 = 1.36,
        grown: Smoothstep = Smoothstep(-0.04, 0.16),
        /// The claws sink first, and each has gone at a random age.
        sunk: Smoothstep = Smoothstep(0.9, 0.3),
        life: Lerp = Lerp(0.8, 1.3),
        dial: Smoothstep = Smoothstep(0.0, 0.7),
    }
}

pub fn streaks(flight: &Flight, now: Moment, dial: f64) -> Vec<Polygon> {
    let (launch, age) = (flight.launch, flight.launch.age());
    let count = (STREAKS.density * Flight::half_span(&launch.natural()) / launch.detail).floor().min(12.0);
    let streak = |index: u64| {
        let key = random::mix(launch.seed, 1000 + 100 * flight.half as u64 + index);
        let x = Lerp(-0.85, 0.85).at((index as f64 + chance(key, 0)) / count);
        let (start, length) =
            (STREAKS.start.at(chance(key, 1)) + STREAKS.climb * age, STREAKS.length.at(chance(key, 2)));
        let width =
            STREAKS.width.at(chance(key, 3).powi(2)) * launch.weight() * STREAKS.shown.at(age) * (2.0 * dial).min(1.0);
        let t = |step: usize| step as f64 / f64::from(STREAKS.points);
        let at = |step: usize| flight.place(Point::new(x, (start + length * t(step)).max(0.0)), now).drawn;
        let spine = Vec::from_iter((0..=STREAKS.points as usize).map(at));
        (width > 0.0).then(|| brush::stroke(&spine, |step| width * libm::sin(PI * t(step).powi(2)).max(0.0)))
    };
    (0..count as u64).filter_map(streak).collect()
}

/// `dial` is the style's `foam`.
pub fn collar(flight: &Flight, now: Moment, dial: f64) -> Union {
    let (launch, age) = (flight.launch, flight.launch.age());
    let count = (1.6 * launch.natural().width / (COLLAR.spacing * launch.detail))
        .clamp(COLLAR.counts[0], COLLAR.counts[1])
        .round();
    let size = launch.weight() * COLLAR.dial.at(dial) * COLLAR.grown.at(age) * f64::from(u8::from(age > 0.0));
    let mut union = Union::default();
    let on_foot = |x: f64| {
        let root = flight.place(Point::new(x, 0.0), now).drawn;
        launch.foot.lerp(root, COLLAR.out / 1.42)
    };
    let mut band = Vec::new();
    for index in 0..=count as u64 {
        let key = random::mix(launch.seed, 2000 + 100 * flight.half as u64 + index);
        let x = Lerp(-1.0, 1.0).at((index as f64 + Lerp(-0.3, 0.3).at(chance(key, 0))) / count).clamp(-1.0, 1.0);
        let (life, big) = (COLLAR.life.at(chance(key, 1)), chance(key, 2).powi(2));
        let radius = COLLAR.radius.at(big) * size * Smoothstep(life, 0.3 * life).at(age);
        let length = radius
            * COLLAR.length.at(chance(key, 3))
            * COLLAR.sunk.at(age)
            * if flight.half == Half::Near { 1.0 } else { 0.8 };
        let (root, out) = (on_foot(x), launch.across() * x * COLLAR.splay);
        let spine = (0..=6)
            .map(|step| f64::from(step) / 6.0)
            .map(|t| root + (launch.up * t * (1.0 - 0.25 * t * x.abs()) + out * t * t) * length)
            .collect();
        if radius > 0.0 {
            union.add(&Comma { spine, radius, waist: 0.0, is_tail: true }.polygon());
        }
        band.push((root, 0.75 * radius));
    }
    for pair in band.windows(2).filter(|pair| pair[0].1.min(pair[1].1) > 0.0) {
        union.add(&brush::stroke(&[pair[0].0, pair[0].0.midpoint(pair[1].0), pair[1].0], |step| {
            [2.0 * pair[0].1, 1.6 * pair[0].1.min(pair[1].1), 2.0 * pair[1].1][step]
        }));
    }
    union
}
