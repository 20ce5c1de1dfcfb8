//! One billow of mist: a low bank of unequal puffs, heaviest at the impact's foot. It shoots out and slows. Then it thins
//! from its tip back, and each puff leaves a scatter of specks.

use std::f64::consts::TAU;

use kurbo::{BezPath, Circle, Point, Vec2};

use super::{MIST, Throw, boil};
use crate::geom::fit::direction;
use crate::geom::random::{self, chance};
use crate::look::cel::dials::Dials;
use crate::look::cel::splash::Screens;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Lengths are in the throw's, and times in its life. A puff's place runs from 0 at the foot to 1 at the tip.
    BILLOW: BillowSettings {
        /// It covers all but e^(−`drag` t) of its length by t, and creeps on by this much in its life.
        drag: f64 = 7.0,
        creep: f64 = 0.15,
        /// How far it sinks.
        sag: f64 = 0.16,
        puffs: u64 = 7,
        /// By a puff's place: how far out it lies, its radius, and when it is gone. It shrinks for the next.
        out: Lerp = Lerp(0.08, 0.8),
        radius: Lerp = Lerp(0.23, 0.08),
        gone: Lerp = Lerp(0.85, 0.5),
        shrinking: f64 = 0.3,
        /// At random: a factor on its radius, and how far it lies over the billow's line, in radii.
        uneven: Lerp = Lerp(0.55, 1.35),
        raised: Lerp = Lerp(-0.2, 1.0),
        /// Its length along the billow over its breadth, as it slows.
        drawn_out: Lerp = Lerp(2.0, 1.12),
    }
}

settings! {
    SPECK: SpeckSettings {
        /// For each puff, by `drops`.
        count: Lerp = Lerp(3.0, 8.0),
        /// In units, by the square of a random number. It is at most this many of the billow's lengths.
        radius: Lerp = Lerp(3.0, 9.0),
        largest: f64 = 0.025,
        /// How far it lies from the middle of its puff, in radii, by its age.
        scatter: Lerp = Lerp(0.6, 1.9),
        /// It outlives its puff by a random part of this, and shrinks for the next.
        lingering: f64 = 0.4,
        shrinking: f64 = 0.25,
        /// In its radii.
        tail: f64 = 1.9,
        /// The fraction of its radius that is white.
        white: f64 = 0.72,
    }
}

/// The whole of it, and the part that is white.
pub fn shapes(throw: &Throw, screens: &Screens, dials: &Dials) -> [BezPath; 2] {
    let &Throw { age, up, foot, angle, .. } = throw;
    let length = throw.length * MIST.long_enough.at(throw.length / dials.unit);
    let ((sin, cos), slowed) = (libm::sincos(angle), 1.0 - libm::exp(-BILLOW.drag * age));
    let (along, mut paths) = (up * cos + up.turn_90() * sin, [BezPath::new(), BezPath::new()]);
    for index in 0..BILLOW.puffs {
        let (key, place) = (random::mix(throw.key, index), index as f64 / (BILLOW.puffs - 1) as f64);
        let full = length * BILLOW.radius.at(place) * BILLOW.uneven.at(chance(key, 0)) * slowed;
        let middle = foot
            + along * (length * BILLOW.out.at(place) * (slowed + BILLOW.creep * age))
            + up * (full * BILLOW.raised.at(chance(key, 1)))
            - dials.up() * (BILLOW.sag * length * age * age);
        let gone = BILLOW.gone.at(place);
        let radius = full * Smoothstep(gone, gone - BILLOW.shrinking).at(age);
        if radius > 0.0 {
            let drawn_out = |at: Point| at + along * ((at - middle).dot(along) * (BILLOW.drawn_out.at(slowed) - 1.0));
            let puff = boil::puff(&Throw { key, ..*throw }, Circle::new(middle, radius), dials, |it| {
                screens.stop(drawn_out(it))
            });
            paths.iter_mut().zip(puff).for_each(|(path, puff)| path.extend(puff));
        }
        let count = SPECK.count.at(dials.drops);
        for index in 0..count.ceil() as u64 {
            let random = |which| chance(random::mix(!key, index), which);
            let gone = (gone + SPECK.lingering * random(1)).min(1.0);
            let size = (SPECK.radius.at(random(0).powi(2)) * dials.unit).min(SPECK.largest * length)
                * slowed
                * Smoothstep(gone, gone - SPECK.shrinking).at(age)
                * (count - index as f64).min(1.0);
            let out = Vec2::from(libm::sincos(TAU * random(2))) * (full * SPECK.scatter.at(age) * random(3).sqrt());
            let Circle { center, radius } = screens.keep_in(Circle::new(middle + out, size));
            let ahead = direction(direction(center - foot) - dials.up() * (2.0 * age * age));
            for (path, size) in paths.iter_mut().zip([1.0, SPECK.white]).filter(|_| radius > 0.0) {
                add_speck(path, center, ahead * (radius * size));
            }
        }
    }
    paths
}

/// A teardrop of three curves, clockwise. `nose` is from its middle to its front.
fn add_speck(path: &mut BezPath, centre: Point, nose: Vec2) {
    let at = |ahead: f64, aside: f64| centre + nose * ahead + nose.turn_90() * aside;
    path.move_to(at(-SPECK.tail, 0.0));
    path.quad_to(at(-0.7, -1.0), at(0.0, -1.0));
    path.curve_to(at(4.0 / 3.0, -1.0), at(4.0 / 3.0, 1.0), at(0.0, 1.0));
    path.quad_to(at(-0.7, 1.0), at(-SPECK.tail, 0.0));
    path.close_path();
}
