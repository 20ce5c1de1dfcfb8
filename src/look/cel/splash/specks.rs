//! A sheet's smallest drops: those thrown ahead of its fingers, and those left where a strand snaps.

use kurbo::Point;

use super::beads::Lace;
use super::comma::Comma;
use super::knots::{is_hidden, number};
use crate::geom::random::{self, chance};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Radii are in the launch's `detail`, and ages in lives.
    SPECKS: SpeckSettings {
        /// At full `drops`: the fraction of strands that leave one as they snap, and how many each finger throws ahead.
        satellites: f64 = 0.6,
        thrown: u64 = 2,
        radius: Lerp = Lerp(0.008, 0.018),
        /// They are the only drops of a small splash.
        small: Lerp = Lerp(1.0, 1.7),
        /// The y of one that is thrown ahead, and how far it strays in x.
        ahead: Lerp = Lerp(1.06, 1.3),
        stray: f64 = 0.16,
        born: Lerp = Lerp(0.0, 0.14),
        growth: f64 = 0.1,
        /// For how long it is seen.
        life: Lerp = Lerp(0.55, 1.0),
        shrinking: Smoothstep = Smoothstep(1.0, 0.4),
        /// By how far `drops` is past the value at which it comes.
        dealt: Smoothstep = Smoothstep(0.0, 0.1),
        /// Its tail shows this much of its path, and is at most this many radii long.
        trail: f64 = 0.05,
        trail_radii: f64 = 7.0,
    }
}

/// Each with the number that a note hides it by.
pub fn of(lace: &Lace) -> Vec<(usize, Comma)> {
    let launch = lace.flight.launch;
    let tips = lace.pattern.knots.iter().filter(|knot| knot.rank.is_some());
    let thrown = tips.flat_map(|tip| {
        (0..SPECKS.thrown).map(|which| {
            let key = random::mix(tip.key, 10 + which);
            let x = (tip.at.x + Lerp(-SPECKS.stray, SPECKS.stray).at(chance(key, 0))).clamp(-1.0, 1.0);
            (key, Point::new(x, SPECKS.ahead.at(chance(key, 1))), lace.age - SPECKS.born.at(chance(key, 2)), 1.0)
        })
    });
    let satellites = lace.pattern.strands.iter().enumerate().map(|(index, strand)| {
        (strand.key, lace.waist(index), lace.since_snap(index) + 0.5 * SPECKS.growth, SPECKS.satellites)
    });
    let speck = |(key, at, since, share): (u64, Point, f64, f64)| {
        let life = SPECKS.life.at(chance(key, 5));
        let dealt = SPECKS.dealt.at(launch.specks * share * (1.0 - launch.thick) - chance(key, 6));
        let size = dealt * Smoothstep(0.0, SPECKS.growth).at(since) * SPECKS.shrinking.at(since / life);
        let radius = SPECKS.small.at(launch.small)
            * SPECKS.radius.at(chance(key, 7).powi(2))
            * launch.weight()
            * size.sqrt()
            * launch.left_at(lace.age);
        (radius > 0.0).then(|| {
            let spine = lace.trail(at, SPECKS.trail, radius * SPECKS.trail_radii);
            Comma { spine, radius: radius * lace.above(at, radius), waist: 0.0, is_tail: true }
        })
    };
    let shown = (lace.pattern.knots.len()..).zip(thrown.chain(satellites)).filter(|it| !is_hidden(lace.flight, it.0));
    let numbered = shown.map(|(index, it)| (number(lace.flight, index), it));
    numbered.filter_map(|(number, it)| Some((number, lace.flight.sculpted(speck(it)?, it.1, Some(number))))).collect()
}
