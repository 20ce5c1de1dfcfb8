//! Round a plunge, the crown and its rings stand in for the slice's own crater and the waves that leave it.

use super::pool::Pool;
use super::rings;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::take::impact::{Impact, ImpactKind};

settings! {
    CRATER: CraterSettings {
        /// By the impact's width, its age, and the cosine between its axis and the way up the page.
        large: Smoothstep = Smoothstep(25.0, 55.0),
        begun: Smoothstep = Smoothstep(0.0, 0.08),
        lasting: Smoothstep = Smoothstep(2.6, 1.6),
        steep: Smoothstep = Smoothstep(0.6, 0.8),
        /// It takes in this many widths each side, and spreads at this speed.
        widths: f64 = 3.5,
        speed: f64 = 650.0,
        /// By the distance, as a fraction of that.
        near: Smoothstep = Smoothstep(1.0, 0.6),
        /// By a wave's height: a great one is no part of the crater.
        low: Smoothstep = Smoothstep(210.0, 150.0),
        /// A lip is hidden with what lies within this many columns of it, and this much more over it.
        columns: usize = 4,
        margin: f64 = 16.0,
    }
}

/// Flattens the waves of `pool` round each plunge into it, and hides their crests.
pub fn flatten(pool: &mut Pool, impacts: &[Impact], unit: f64) {
    let is_plunge = |it: &&Impact| it.kind == ImpactKind::Plunge && it.depth == 0.0 && !it.is_placed;
    let is_on = |it: &&Impact| pool.is_near(rings::place(it), unit);
    let plunges = Vec::from_iter(impacts.iter().filter(is_plunge).filter(is_on));
    for (index, column) in pool.run.clone().enumerate() {
        let x = pool.patch.columns.x(column);
        let strength = |impact: &&Impact| {
            let reach = CRATER.widths * impact.width + CRATER.speed * unit * impact.age;
            CRATER.near.at((x - rings::place(impact).x).abs() / reach)
                * CRATER.large.at(impact.width / unit)
                * CRATER.begun.at(impact.age)
                * CRATER.lasting.at(impact.age)
                * CRATER.steep.at(-impact.axis[1])
        };
        let (level, tops) = (pool.patch.level.values[index], &pool.top.values);
        let beside = &tops[index.saturating_sub(CRATER.columns)..(index + CRATER.columns + 1).min(tops.len())];
        let lip = beside.iter().map(|top| level - top).fold(0.0, f64::max);
        let flat = plunges.iter().map(strength).fold(0.0, f64::max) * CRATER.low.at(lip / unit) * pool.patch.vast(x);
        pool.surface.values[index] = Lerp(pool.surface.values[index], level).at(flat);
        pool.lift.values[index] = flat * (lip + lip.min(CRATER.margin * unit));
    }
}
