//! The rim of a crown's wall: a row of prongs, with a hollow between each two.

use std::f64::consts::PI;

use kurbo::{BezPath, Point, Vec2};

use super::dials::{Dials, noise};
use crate::geom::{fit::direction, polyline::Polyline, random};
use crate::look::outline;
use crate::look::tuning::{Lerp, settings};

settings! {
    /// Heights are fractions of the height that is asked for.
    PRONG: ProngSettings {
        /// Short and tall ones take turns.
        heights: [f64; 2] = [0.55, 0.95],
        /// How far their feet lie under the line between the rim's ends.
        sink: f64 = 0.4,
        /// As a crown widens by `drift_length`, each drifts by this much of the gap to the next, and in height.
        /// So it doesn't look like one drawing enlarged.
        drift: f64 = 0.3,
        height_drift: f64 = 0.3,
        drift_length: f64 = 450.0,
        /// From even spacing at 0 to that of a ring seen from the side, which is closer towards the ends, at 1.
        foreshortening: f64 = 0.25,
        /// How much the slope of their lean changes from one end of the rim to the other.
        splay: f64 = 1.3,
        /// The height and the slope of the rim's two ends.
        end_height: f64 = 0.4,
        end_lean: f64 = 0.8,
    }
}

settings! {
    /// The Béziers from a prong's tip, round its bead, and down into the hollow. Each pair is how far out from the tip
    /// and how far along the prong, in the bead's radii.
    HOLLOW: HollowSettings {
        bead: [(f64, f64); 5] = [(0.55, 1.0), (1.0, 0.55), (1.0, 0.0), (1.0, -0.6), (0.7, -0.9)],
        neck: (f64, f64) = (0.6, -1.6),
        /// The handle lies below the neck by this many of the prong's heights, and back in by this many radii.
        handle_depth: f64 = 1.15,
        handle_inset: f64 = 0.8,
        /// It also lies this fraction of the way to the next prong.
        handle_spread: f64 = 0.06,
        /// Points are this much closer together where there are beads.
        bead_stride: f64 = 0.4,
    }
}

#[derive(Clone, Copy)]
pub struct Prong {
    pub tip: Point,
    /// The way that it points.
    pub lean: Vec2,
    /// From the tip down to the hollows beside it.
    pub height: f64,
    /// The radius of the bead that it ends in.
    pub bead: f64,
}

/// The two ends, and `count` prongs about `height` tall between them, on a line that is `arch` higher in the middle.
pub fn prongs([left, right]: [Point; 2], count: u64, arch: f64, height: f64, dials: &Dials) -> Vec<Prong> {
    let (up, across) = (dials.up(), right - left);
    let prong = |index: u64| {
        let key = random::mix(random::mix(dials.seed, count), index);
        let drift = |row: f64| {
            noise(key, Point::new(across.length() / dials.unit, row * PRONG.drift_length), PRONG.drift_length)
        };
        let even = (index as f64 + PRONG.drift * drift(0.0)) / (count + 1) as f64;
        let t = Lerp(even, 0.5 - 0.5 * libm::cos(PI * even)).at(PRONG.foreshortening);
        let lean = direction(up + direction(across) * (PRONG.splay * (t - 0.5)));
        let foot = left + across * t + up * (arch * libm::sin(PI * even) - PRONG.sink * height);
        let height = height * (PRONG.heights[index as usize % 2] + PRONG.height_drift * drift(1.0));
        Prong { tip: foot + lean * height, lean, height, bead: 0.0 }
    };
    let end = |tip: Point, side: f64| Prong {
        tip,
        lean: direction(up + direction(across) * (side * PRONG.end_lean)),
        height: PRONG.end_height * height,
        bead: 0.0,
    };
    [end(left, -1.0)].into_iter().chain((1..=count).map(prong)).chain([end(right, 1.0)]).collect()
}

/// The curve from one prong down and up to the next, without its first point.
pub fn hollow_between(from: Prong, to: Prong, dials: &Dials) -> Vec<Point> {
    let spread = (to.tip - from.tip) * HOLLOW.handle_spread;
    let half = |prong: Prong, side: f64| {
        let (outwards, forwards) = (prong.lean.turn_90() * (side * prong.bead), prong.lean * prong.bead);
        let neck = prong.tip + prong.lean * (HOLLOW.neck.1 * prong.bead) + HOLLOW.neck.0 * outwards;
        let below = neck - prong.lean * (HOLLOW.handle_depth * prong.height);
        let handle = below + spread * side - HOLLOW.handle_inset * outwards;
        (HOLLOW.bead.map(|(out, along)| prong.tip + (out * outwards + along * forwards)), neck, handle)
    };
    let (([a, b, c, d, e], start, leaving), ([v, w, x, y, z], end, arriving)) = (half(from, 1.0), half(to, -1.0));
    let mut curve = BezPath::new();
    curve.move_to(from.tip + from.lean * from.bead);
    curve.curve_to(a, b, c);
    curve.curve_to(d, e, start);
    curve.curve_to(leaving, arriving, end);
    curve.curve_to(z, y, x);
    curve.curve_to(w, v, to.tip + to.lean * to.bead);
    let stride = if from.bead + to.bead > 0.0 { HOLLOW.bead_stride * dials.stride() } else { dials.stride() };
    Polyline::flatten(&curve).first().map_or_else(Vec::new, |line| outline::evenly(line, stride).0.split_off(1))
}

pub fn rim_through(prongs: &[Prong], dials: &Dials) -> Vec<Point> {
    let hollows = prongs.windows(2).flat_map(|pair| hollow_between(pair[0], pair[1], dials));
    [prongs[0].tip].into_iter().chain(hollows).collect()
}
