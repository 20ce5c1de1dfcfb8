//! White water wells up round the foot of a waterfall in lobed boils, which run together into one mass. Each swells,
//! rolls outwards and sinks.

use std::f64::consts::{PI, TAU};

use kurbo::{BezPath, Circle, Point, Vec2};

use super::Throw;
use crate::geom::{fit, random};
use crate::look::cel::TOLERANCE;
use crate::look::cel::dials::Dials;
use crate::look::cel::splash::Screens;
use crate::look::tuning::{Lerp, settings};

settings! {
    /// Lengths are in the throw's, and times in its life.
    BOIL: BoilSettings {
        /// Its size goes as sin(π t^`rush`), so it is up sooner than it is down.
        rush: f64 = 0.6,
        radius: f64 = 0.42,
        /// How far it rolls outwards, and how far over its foot its middle rises.
        roll: f64 = 0.85,
        rise: f64 = 0.42,
        /// What lies under its foot is flattened by this factor.
        belly: f64 = 0.36,
        /// The size of its white, and how far that lies towards the light, in its radii.
        white: f64 = 0.87,
        lit: f64 = 0.1,
        /// Its edge is this many unequal lobes, which turn outwards by these radians in its life.
        lobes: u32 = 7,
        uneven: f64 = 0.27,
        turn: f64 = 1.3,
        /// A lobe's distance from its middle, from a crease to its crest, and the points that it is drawn through.
        lobe: Lerp = Lerp(0.82, 1.04),
        points: u32 = 7,
    }
}

/// The whole of it, and the part that is white.
pub fn shapes(throw: &Throw, screens: &Screens, dials: &Dials) -> [BezPath; 2] {
    let &Throw { up, age, length, .. } = throw;
    let risen = libm::sin(PI * libm::pow(age, BOIL.rush)).max(0.0);
    let ((aside, upright), radius) = (libm::sincos(throw.angle), BOIL.radius * length * risen);
    let foot = throw.foot + up.turn_90() * (BOIL.roll * length * age * aside);
    let middle = foot + up * (BOIL.rise * length * risen * upright * upright);
    let flattened = |at: Point| at + up * ((foot - at).dot(up).max(0.0) * (1.0 - BOIL.belly));
    puff(throw, Circle::new(middle, radius), dials, |at| screens.stop(flattened(at)))
}

/// A lobed ball and its white, with each point of their edges `moved`.
pub fn puff(throw: &Throw, ball: Circle, dials: &Dials, moved: impl Fn(Point) -> Point) -> [BezPath; 2] {
    let (&Throw { up, age, foot, .. }, Circle { center: middle, radius }) = (throw, ball);
    let first = TAU * random::chance(throw.key, 3) + BOIL.turn * age * libm::sin(throw.angle);
    let crease = |lobe: u32| {
        let stray = BOIL.uneven * f64::from(random::signed(throw.key, u64::from(8 + lobe % BOIL.lobes)));
        first + TAU * (f64::from(lobe) + stray) / f64::from(BOIL.lobes)
    };
    let edge = Vec::from_iter((0..BOIL.lobes * BOIL.points).map(|index| {
        let (lobe, along) = (index / BOIL.points, f64::from(index % BOIL.points) / f64::from(BOIL.points));
        let (crest, across) = libm::sincos(PI * along);
        let (sin, cos) = libm::sincos(Lerp(crease(lobe), crease(lobe + 1)).at(0.5 - 0.5 * across));
        (up * cos + up.turn_90() * sin) * BOIL.lobe.at(crest * crest.sqrt())
    }));
    let light = dials.towards_light(foot) * (BOIL.lit * radius);
    [(middle, radius), (middle + light, BOIL.white * radius)].map(|(middle, radius): (Point, f64)| {
        let point = |&out: &Vec2| moved(middle + out * radius);
        let mut path = BezPath::new();
        fit::add_loop(&mut path, &Vec::from_iter(edge.iter().map(point)), TOLERANCE * dials.unit);
        path
    })
}
