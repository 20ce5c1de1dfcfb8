//! White water leaps round the foot of a waterfall in low tongues. Each rises to a point, leans outwards and sinks.

use std::f64::consts::PI;

use kurbo::{BezPath, Circle, Point};

use super::Throw;
use crate::geom::{fit::direction, random};
use crate::look::cel::dials::Dials;
use crate::look::cel::splash::Screens;
use crate::look::tuning::{Lerp, settings};

settings! {
    /// Lengths are in the half-width of its base, and times in its life.
    TONGUE: TongueSettings {
        /// That half-width, in its length. It swells as this power of its height.
        base: f64 = 0.5,
        swelling: f64 = 0.45,
        /// Its height goes as sin(π t^`rush`), so it is up sooner than it is down.
        rush: f64 = 0.62,
        /// A factor on its angle, and how far it slides outwards, by its age.
        lean: Lerp = Lerp(0.55, 1.35),
        slide: f64 = 1.1,
        /// The radius of its tip, as it slows; and a random factor.
        tip: Lerp = Lerp(0.02, 0.07),
        blunt: Lerp = Lerp(0.2, 1.0),
        /// How far its base bulges under its foot.
        belly: f64 = 0.42,
        /// How far in its sides are drawn: its back bulges, and the side that it leans to is hollow.
        back: f64 = 0.55,
        hollow: f64 = 0.05,
        /// The size of its white, and how far that lies towards the light.
        white: f64 = 0.86,
        lit: f64 = 0.1,
    }
}

/// The whole of it, and the part that is white.
pub fn shapes(throw: &Throw, screens: &Screens, dials: &Dials) -> [BezPath; 2] {
    let &Throw { up, age, length, .. } = throw;
    let risen = libm::sin(PI * libm::pow(age, TONGUE.rush)).max(0.0);
    let (across, full) = (up.turn_90(), TONGUE.base * length);
    let (sin, cos) = libm::sincos(throw.angle * TONGUE.lean.at(age));
    let foot = throw.foot + across * (TONGUE.slide * full * age * libm::sin(throw.angle));
    let Circle { center: foot, radius: base } =
        screens.keep_in(Circle::new(foot, full * libm::pow(risen, TONGUE.swelling)));
    let reach = screens.stop(foot + (up * cos + across * sin) * (length * risen * base / full)) - foot;
    let tip = base * TONGUE.tip.at(age) * TONGUE.blunt.at(random::chance(throw.key, 4)) * risen;
    let light = dials.towards_light(foot) * (TONGUE.lit * base);
    [(foot, 1.0), (foot + light, TONGUE.white)].map(|(foot, size): (Point, f64)| {
        let (side, reach, tip) = (across * (base * size), reach * size.sqrt(), tip * size * size);
        let ahead = direction(up * cos + across * (1.6 * sin));
        let [left, right] = [-1.0, 1.0].map(|way: f64| {
            let width = Lerp(TONGUE.back, TONGUE.hollow).at(0.5 + 0.5 * (2.0 * way * sin).clamp(-1.0, 1.0));
            let top = foot + reach + ahead.turn_90() * (way * tip);
            [
                foot + side * way,
                foot + side * (way * width) + up * (0.3 * reach.length()),
                top - ahead * (0.4 * reach.length()),
                top,
            ]
        });
        let (nose, belly) = (ahead * (4.0 / 3.0 * tip), -up * (TONGUE.belly * base * size));
        let mut path = BezPath::new();
        path.move_to(left[0]);
        path.curve_to(left[1], left[2], left[3]);
        path.curve_to(left[3] + nose, right[3] + nose, right[3]);
        path.curve_to(right[2], right[1], right[0]);
        path.curve_to(right[0] + belly + 0.3 * side, left[0] + belly - 0.3 * side, left[0]);
        path.close_path();
        path
    })
}
