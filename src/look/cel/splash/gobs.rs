//! A sheet of thick liquid never tears. Its greatest fingers each draw out a gob on a string, and sag back without it.

use kurbo::Point;

use super::beads::Lace;
use super::comma::Comma;
use super::pattern::Knot;
use crate::geom::random::chance;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Radii are in the launch's `detail`, and ages in lives.
    GOBS: GobSettings {
        /// For the greatest fingers in turn.
        radii: [f64; 3] = [0.058, 0.045, 0.034],
        /// By how thick the liquid is.
        thick: Smoothstep = Smoothstep(0.45, 0.8),
        /// When one starts to leave its finger, at random.
        start: Lerp = Lerp(0.14, 0.3),
        /// The rest go by the time since then. How far past the rim it gets, in the pattern's y.
        leaving: Smoothstep = Smoothstep(0.0, 0.5),
        lead: Lerp = Lerp(0.22, 0.3),
        swelling: Smoothstep = Smoothstep(-0.15, 0.1),
        /// The string's radius over the gob's, how it thins, and how it draws in once it has snapped.
        string: f64 = 0.6,
        thinning: Smoothstep = Smoothstep(0.34, 0.0),
        recoiling: Smoothstep = Smoothstep(0.3, 0.5),
        /// Its tail then shows this much of its path, and is at most this many radii long.
        trail: f64 = 0.12,
        trail_radii: f64 = 2.6,
        shrinking: Smoothstep = Smoothstep(1.5, 0.7),
    }
}

pub fn of(lace: &Lace) -> Vec<Comma> {
    let launch = lace.flight.launch;
    let gob = |tip: &Knot| {
        let since = lace.age - GOBS.start.at(chance(tip.key, 20));
        let size = GOBS.thick.at(launch.thick) * GOBS.swelling.at(since) * GOBS.shrinking.at(since).sqrt();
        let head = Point::new(tip.at.x, tip.at.y + GOBS.lead.at(chance(tip.key, 21)) * GOBS.leaving.at(since));
        let radius = GOBS.radii.get(tip.rank?)? * size * launch.weight() * launch.left_at(lace.age);
        (radius > 0.0).then(|| {
            let trail = lace.trail(head, GOBS.trail, radius * GOBS.trail_radii);
            let string = lace.line(head, tip.at).into_iter().zip(trail);
            let spine = string.map(|(held, free)| held.lerp(free, GOBS.recoiling.at(since))).collect();
            let radius = radius * lace.above(head, radius);
            let waist = radius * GOBS.string * GOBS.thinning.at(since);
            lace.flight.sculpted(Comma { spine, radius, waist, is_tail: true }, head, None)
        })
    };
    lace.pattern.knots.iter().filter_map(gob).collect()
}
