//! The column that rebounds from a crown's crater (Worthington 1908), and the drop that it sheds.

use kurbo::Point;

use super::comma::Comma;
use super::launch::Launch;
use super::pattern::chance;
use super::surroundings::Surroundings;
use crate::look::cel::brush::{self, Polygon};
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::take::impact::ImpactKind;

settings! {
    /// Times are fractions of its own life, heights are of its own height, and radii are in its `radius`.
    COLUMN: ColumnSettings {
        /// When it starts and ends, in the splash's lives.
        span: [f64; 2] = [0.72, 2.0],
        /// In the splash's heights, at random. A slanting blow or thick liquid gives less.
        height: Lerp = Lerp(0.7, 0.92),
        upright: Smoothstep = Smoothstep(1.0, 0.2),
        thick: Lerp = Lerp(1.0, 0.6),
        small: Lerp = Lerp(1.0, 0.6),
        /// In the splash's widths, and at most in its heights.
        radius: f64 = 0.135,
        max_radius: f64 = 0.07,
        /// The head's arc is this power of a parabola's distance from its top, so it hangs.
        hang: f64 = 2.1,
        /// The stem thins under the head until it parts, and has sunk by the second time.
        parting: f64 = 0.34,
        sunk: f64 = 0.8,
        /// Its foot's radius, and the height in which that flare dies away.
        foot: f64 = 4.2,
        flare: f64 = 0.09,
        /// From the side, it starts this far under the surface.
        root: f64 = 0.05,
        /// The swellings that run up it: how deep, and how many.
        ripple: f64 = 0.2,
        ripples: Lerp = Lerp(1.6, 2.4),
        /// How far it bends aside, by chance and by the splash's lean.
        sway: f64 = 0.13,
        lean: f64 = -0.3,
        /// The second, smaller drop: its radius, and how far it lies from the stem to the head.
        satellite: f64 = 0.42,
        between: f64 = 0.45,
        points: usize = 28,
    }
}

/// The stem, and the drops on it or over it. Empty unless a crown rebounds now.
pub fn shapes(launch: &Launch, round: &Surroundings) -> (Vec<Polygon>, Vec<Comma>) {
    let time = (launch.age() - COLUMN.span[0]) / (COLUMN.span[1] - COLUMN.span[0]);
    let height = launch.height
        * COLUMN.height.at(chance(launch.seed, 2))
        * COLUMN.upright.at(launch.lean.abs())
        * COLUMN.thick.at(launch.thick)
        * COLUMN.small.at(launch.small)
        * launch.down.dot(-launch.up).max(0.0);
    if launch.impact.kind != ImpactKind::Plunge || !(0.0..1.0).contains(&time) || height <= 0.0 {
        return Default::default();
    }
    let radius =
        (COLUMN.radius * launch.width).min(COLUMN.max_radius * height).max(0.04 * launch.weight()).min(0.2 * height);
    let sway = Lerp(-COLUMN.sway, COLUMN.sway).at(chance(launch.seed, 3)) + COLUMN.lean * launch.lean;
    let place = |aside: f64, up: f64| -> Point {
        let (aside, up) = (aside + sway * height * up * up, up * height);
        let (aside, up) = round.fit(aside, up);
        launch.foot + launch.across() * aside + launch.up * up
    };
    let arc = |time: f64| 1.0 - libm::pow((2.0 * time - 1.0).abs(), COLUMN.hang);
    let head = arc(time);
    let parted = ((time - COLUMN.parting) / (COLUMN.sunk - COLUMN.parting)).max(0.0);
    let top = arc(time.min(COLUMN.parting))
        * (1.0 - 0.25 * Smoothstep(0.0, 0.25).at(parted))
        * (1.0 - parted * parted).max(0.0);
    let (neck, shown) =
        (Smoothstep(COLUMN.parting, 0.1).at(time), Smoothstep(0.0, 0.1).at(time) * Smoothstep(1.0, 0.75).at(parted));
    let waves = COLUMN.ripples.at(chance(launch.seed, 4));

    let side = |step: usize| {
        let t = step as f64 / COLUMN.points as f64;
        let t = t * t * (3.0 - 2.0 * t);
        let swelling =
            1.0 + COLUMN.ripple * libm::sin(std::f64::consts::TAU * (waves * t - 1.5 * time + chance(launch.seed, 5)));
        // Thin under the head while that parts, and round once it has.
        let waist = Lerp(1.0, Lerp(0.12, 0.85).at(neck)).at(Smoothstep(0.35, 0.92).at(t));
        let blunt = Lerp(waist, 0.8 * (1.0 - t.powi(6)).sqrt()).at(Smoothstep(0.0, 0.4).at(parted));
        let flare = (COLUMN.foot - 1.0) * libm::exp(-t * top.max(0.3) / COLUMN.flare) * (1.0 - t * t);
        let half = radius * shown.sqrt() * (0.85 * blunt * swelling + flare);
        let up = t * top - COLUMN.root * (1.0 - t).powi(8) * f64::from(u8::from(launch.perspective.is_side_view()));
        [place(-half, up), place(half, up)]
    };
    let mut stems = vec![brush::between((0..=COLUMN.points).map(side))];
    stems.push(brush::oval(
        launch.foot,
        launch.across() * radius * COLUMN.foot * shown.sqrt(),
        radius * COLUMN.foot * shown.sqrt() * launch.perspective.squash,
    ));

    let drop = |up: f64, radius: f64, trail: f64| Comma {
        spine: vec![place(0.0, up), place(0.0, up + trail * radius / height)],
        radius: radius * Smoothstep(0.0, 2.0 * radius).at(up * height).sqrt(),
        waist: 0.0,
        is_tail: true,
    };
    let trail =
        Lerp(-3.2, 0.0).at(Smoothstep(COLUMN.parting - 0.05, 0.52).at(time)) + 2.6 * Smoothstep(0.55, 0.95).at(time);
    let satellite = COLUMN.satellite * radius * Smoothstep(0.0, 0.2).at(parted) * (1.0 - launch.thick);
    let second = Lerp(top, head).at(COLUMN.between) * Smoothstep(0.97, 0.8).at(time);
    (stems, vec![drop(head, 1.25 * radius, trail), drop(second, satellite, 0.6 * trail)])
}
