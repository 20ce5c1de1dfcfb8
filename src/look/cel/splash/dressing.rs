//! The marks that lie on a splash: flow lines up its wall, and the collar of foam at its foot.

use std::f64::consts::PI;

use kurbo::Point;

use super::Half;
use super::flight::{Flight, Moment};
use crate::geom::random::{self, chance};
use crate::look::cel::brush::{self, Polygon};
use crate::look::cel::dials::Dials;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::take::impact::ImpactKind;

settings! {
    /// They run up the sheet with its water. Places are the pattern's, and widths are in the launch's `detail`.
    STREAKS: StreakSettings {
        /// At full `flow_lines`, for each `detail` across the sheet.
        density: f64 = 8.0,
        across: Lerp = Lerp(-0.85, 0.85),
        start: Lerp = Lerp(-0.1, 0.3),
        length: Lerp = Lerp(0.3, 0.65),
        climb: f64 = 0.5,
        width: Lerp = Lerp(0.012, 0.042),
        /// By age.
        shown: Smoothstep = Smoothstep(0.62, 0.36),
        points: u32 = 10,
    }
}

settings! {
    /// A low skirt of white water, with hollows between its points. Lengths are in the launch's `detail`, and ages in lives.
    COLLAR: CollarSettings {
        /// Between two of its points, how far each may stray as a fraction of that, and how many there may be on a half.
        spacing: f64 = 0.047,
        stray: Lerp = Lerp(-0.32, 0.32),
        counts: [f64; 2] = [3.0, 18.0],
        /// A point's height at random, how far tall and short take turns, and how far those at the sides lean out.
        height: Lerp = Lerp(0.05, 0.17),
        alternation: f64 = 0.4,
        splay: f64 = 0.8,
        /// How much lower those are, so that the collar runs out into the surface.
        low_ends: f64 = 0.6,
        /// A hollow's height, as a fraction of the lower point beside it, and how far the collar spreads on the surface.
        hollow: f64 = 0.3,
        skirt: f64 = 0.026,
        grown: Smoothstep = Smoothstep(0.0, 0.14),
        /// Each point has sunk by a random age.
        life: Lerp = Lerp(0.55, 0.85),
        sinking: Smoothstep = Smoothstep(1.0, 0.35),
        dial: Smoothstep = Smoothstep(0.0, 0.7),
        /// The weight of its line, by its height in units.
        inked: Smoothstep = Smoothstep(8.0, 22.0),
        points: u32 = 7,
    }
}

settings! {
    /// A fan's collar is the white water of its crest, which hides where the two join.
    CREST: CrestSettings {
        /// Factors on a crown's: the spacing of its points, their height, and its life.
        spacing: f64 = 0.8,
        height: f64 = 1.25,
        life: f64 = 1.0,
        /// It hangs down the wave in a lobe under each hollow: its depth between two, and that of each at random.
        skirt: f64 = 0.035,
        lobes: Lerp = Lerp(0.015, 0.09),
    }
}

pub fn streaks(flight: &Flight, now: Moment, dial: f64) -> Vec<Polygon> {
    let (launch, age) = (flight.launch, flight.launch.age());
    let count = (STREAKS.density * Flight::half_span(&launch.natural()) / launch.detail).floor().min(12.0);
    let streak = |index: u64| {
        let key = random::mix(launch.seed, 1000 + 100 * flight.half as u64 + index);
        let x = STREAKS.across.at((index as f64 + chance(key, 0)) / count);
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

/// Its shape, and its crest with the weight of the line there.
pub fn collar(flight: &Flight, now: Moment, dials: &Dials) -> (Polygon, Vec<(Point, f64)>) {
    let (launch, age) = (flight.launch, flight.launch.age());
    let size = launch.weight() * COLLAR.dial.at(dials.foam) * COLLAR.grown.at(age).sqrt();
    let is_fan = launch.impact.kind == ImpactKind::Surge;
    let [spacing, tallness, life] = if is_fan { [CREST.spacing, CREST.height, CREST.life] } else { [1.0; 3] };
    let age = age / life;
    if size == 0.0 || age >= COLLAR.life.1 || (is_fan && flight.half == Half::Far) {
        return Default::default();
    }
    let spacing = spacing * COLLAR.spacing * launch.detail;
    let count = (launch.natural().width / spacing).clamp(COLLAR.counts[0], COLLAR.counts[1]).round();
    let peak = |index: u64| {
        let key = random::mix(launch.seed, 2000 + 100 * flight.half as u64 + index);
        let is_end = index == 0 || index == count as u64;
        let x = Lerp(-1.0, 1.0).at((index as f64 + if is_end { 0.0 } else { COLLAR.stray.at(chance(key, 0)) }) / count);
        let tall = Lerp(chance(key, 2).powi(2), (index % 2) as f64).at(COLLAR.alternation);
        (
            x,
            size * tallness * COLLAR.height.at(tall) * (1.0 - COLLAR.low_ends * x.powi(4)),
            COLLAR.sinking.at(age / COLLAR.life.at(chance(key, 1))),
        )
    };
    let peaks = Vec::from_iter((0..=count as u64).map(peak));
    let root = |x: f64| flight.place(Point::new(x, 0.0), now).drawn;
    let raised = |x: f64, height: f64| {
        let lean = COLLAR.splay * x * (0.4 + height / (size * COLLAR.height.1));
        root(x) + (launch.up + launch.across() * lean) * height / lean.hypot(1.0).sqrt()
    };
    let mut sides = Vec::new();
    for (pair, index) in peaks.windows(2).zip(0..) {
        let [(from, first, first_left), (to, second, second_left)] = [pair[0], pair[1]];
        let (heights, left) = ([first * first_left, second * second_left], Lerp(first_left, second_left));
        let hollow = COLLAR.hollow * heights[0].min(heights[1]);
        let lobe = CREST.lobes.at(chance(launch.seed, 3000 + index).powi(2));
        for t in (0..COLLAR.points).map(|step| f64::from(step) / f64::from(COLLAR.points)) {
            let height = hollow + (heights[0] - hollow) * (1.0 - t).powi(4) + (heights[1] - hollow) * t.powi(4);
            let skirt = if is_fan { CREST.skirt + lobe * (4.0 * t * (1.0 - t)).sqrt() } else { COLLAR.skirt };
            sides.push((Lerp(from, to).at(t), height, skirt * left.at(t)));
        }
    }
    sides.extend(peaks.last().map(|&(x, height, left)| (x, height * left, 0.0)));
    if let Some(crest) = flight.round.crest() {
        for (x, height, skirt) in &mut sides {
            let contact = crest.contact(flight.place(Point::new(*x, 0.0), now).aside);
            (*height, *skirt) = (*height * contact, *skirt * contact);
        }
    }
    let below = |&(x, _, skirt): &(f64, f64, f64)| root(x) - launch.up * size * skirt * (1.0 - x.powi(6));
    let crest = sides.iter().map(|&(x, height, _)| (raised(x, height), COLLAR.inked.at(height / dials.unit)));
    (brush::between(sides.iter().map(|side| [raised(side.0, side.1), below(side)])), crest.collect())
}
