//! The surface of the liquid in a vessel.
//!
//! A column beside a steep wall says little of how high the liquid stands. So the surface starts as the straight line
//! under which the vessel would hold as much as it does, with the same centre of mass. It then bends to the waves that
//! can be seen clear of the walls.

use super::columns::Columns;
use super::grid::Grid;
use super::ground::Bed;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    DRINK: DrinkSettings {
        max_slope: f64 = 2.5,
        /// By its mean depth over its width: the first splash in a glass that stands is drawn level.
        deep: Smoothstep = Smoothstep(0.08, 0.6),
        /// Waves are looked for up to this fraction of the vessel's width from the line, and smoothed over the next.
        swell: f64 = 0.16,
        smoothing: f64 = 0.16,
        /// By the room over the line and under it, in that distance.
        clear: Smoothstep = Smoothstep(0.3, 1.3),
        min_weight: f64 = 0.02,
    }
}

/// Its height in every column, carried on through the walls. `None` if the vessel is empty.
pub fn surface(bed: &Bed, grid: &Grid, columns: Columns, unit: f64) -> Option<Vec<f64>> {
    let inside = (0..columns.count).filter_map(|column| Some((column, bed.heights[column]?, bed.ceilings[column])));
    let inside = Vec::from_iter(inside);
    let weighed = |thickness: &dyn Fn(usize, f64, f64) -> f64| {
        inside.iter().fold([0.0; 2], |[amount, moment], &(column, bed, ceiling)| {
            let thickness = thickness(column, bed, ceiling);
            [amount + thickness, moment + thickness * columns.x(column)]
        })
    };
    let [amount, moment] = weighed(&|column, bed, ceiling| grid.lying_between(column, ceiling, bed));
    if amount < unit {
        return None;
    }
    let (middle, width) = (moment / amount, inside.len() as f64 * columns.step);
    let line = |[height, slope]: [f64; 2], column: usize| height + slope * (columns.x(column) - middle);
    let under = |at: [f64; 2]| weighed(&|column, bed, ceiling| (bed - line(at, column).max(ceiling)).max(0.0));
    let lowest = inside.iter().map(|it| it.1).fold(f64::MIN, f64::max);
    let span = DRINK.max_slope * width;
    let filled = |slope: f64| {
        [bisect(lowest - amount - span, lowest + span, |height| under([height, slope])[0] > amount), slope]
    };
    let slope = bisect(-DRINK.max_slope, DRINK.max_slope, |slope| {
        let [amount, moment] = under(filled(slope));
        moment > middle * amount
    });
    let free = Lerp(1.0, DRINK.deep.at(amount * columns.step / (width * width))).at(bed.upright.unwrap_or(0.0));
    let best = filled(free * slope);

    let (mut swells, mut weights) = (vec![0.0; columns.count], vec![DRINK.min_weight; columns.count]);
    for &(column, bed, ceiling) in &inside {
        let (y, reach) = (line(best, column), DRINK.swell * width);
        let (clear, bottom) = (DRINK.clear.at((bed - y).min(y - ceiling) / reach), (y + reach).min(bed));
        swells[column] = free * clear * (grid.lying_between(column, (y - reach).max(ceiling), bottom) - (bottom - y));
        weights[column] += clear;
    }
    let swells = columns.smoothed(&swells, &weights, |_| DRINK.smoothing * width);
    Some(swells.into_iter().enumerate().map(|(column, swell)| line(best, column) - swell).collect())
}

/// Where `is_short` stops holding, on the way from `low` to `high`.
fn bisect(mut low: f64, mut high: f64, is_short: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..20 {
        let middle = low.midpoint(high);
        *(if is_short(middle) { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}
