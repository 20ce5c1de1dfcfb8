//! White water wells up round the foot of a waterfall in round boils, which run together into one mass. Each swells,
//! rolls outwards and sinks.

use std::f64::consts::{PI, TAU};

use kurbo::{BezPath, Point};

use super::Throw;
use crate::geom::fit;
use crate::look::cel::TOLERANCE;
use crate::look::cel::dials::Dials;
use crate::look::cel::splash::Screens;
use crate::look::tuning::settings;

settings! {
    /// Lengths are in the throw's, and times in its life.
    BOIL: BoilSettings {
        /// Its size goes as sin(π t^`rush`), so it is up sooner than it is down.
        rush: f64 = 0.6,
        radius: f64 = 0.4,
        /// How far it rolls outwards, and how far over its foot its middle rises.
        roll: f64 = 0.85,
        rise: f64 = 0.42,
        /// What lies under its foot is flattened by this factor.
        belly: f64 = 0.3,
        /// The size of its white, and how far that lies towards the light, in its radii.
        white: f64 = 0.87,
        lit: f64 = 0.1,
        points: u32 = 24,
    }
}

/// The whole of it, and the part that is white.
pub fn shapes(throw: &Throw, screens: &Screens, dials: &Dials) -> [BezPath; 2] {
    let &Throw { up, age, length, .. } = throw;
    let risen = libm::sin(PI * libm::pow(age, BOIL.rush)).max(0.0);
    let ((aside, upright), radius) = (libm::sincos(throw.angle), BOIL.radius * length * risen);
    let foot = throw.foot + up.turn_90() * (BOIL.roll * length * age * aside);
    let middle = foot + up * (BOIL.rise * length * risen * upright * upright);
    let light = dials.towards_light(foot) * (BOIL.lit * radius);
    [(middle, radius), (middle + light, BOIL.white * radius)].map(|(middle, radius): (Point, f64)| {
        let point = |index: u32| {
            let (sin, cos) = libm::sincos(TAU * f64::from(index) / f64::from(BOIL.points));
            let at = middle + (up * cos + up.turn_90() * sin) * radius;
            screens.stop(at + up * ((foot - at).dot(up).max(0.0) * (1.0 - BOIL.belly)))
        };
        let mut path = BezPath::new();
        fit::add_loop(&mut path, &Vec::from_iter((0..BOIL.points).map(point)), TOLERANCE * dials.unit);
        path
    })
}
