//! Where the slice's liquid stands out of a plane: a jet, a crest or a falling stream. Its foot flares into the plane.

use kurbo::{Point, Vec2};

use super::columns::{Columns, Profile};
use super::grid::Grid;
use super::pool::Pool;
use super::strokes::{lens, wobble};
use super::waterline;
use crate::geom::random::{self, chance};
use crate::look::cel::brush::{self, Polygon};
use crate::look::cel::dials::Dials;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// What a plane hides of the slice's liquid.
    HIDDEN: HiddenSettings {
        /// It hides this much over a calm surface, and so its line.
        margin: f64 = 13.0,
        /// By a wave's height, it hides less: the wave is drawn down to this far under its surface.
        wave: Smoothstep = Smoothstep(75.0, 170.0),
        skin: f64 = 50.0,
    }
}

settings! {
    FOOT: FootSettings {
        /// Liquid is looked for this far above a calm surface, and twice as far.
        height: f64 = 11.0,
        /// By the fraction of those places that is liquid.
        dense: Smoothstep = Smoothstep(0.08, 0.6),
        /// The slack of its section, which is drawn no deeper than about this.
        slack: f64 = 50.0,
        /// By the section's reach: how far it is drawn right down into the plane.
        present: Smoothstep = Smoothstep(2.0, 16.0),
        /// The flare is made of strokes, one to this many columns. At random, they are this many reaches long.
        every: usize = 2,
        length: Lerp = Lerp(2.5, 6.5),
    }
}

settings! {
    /// The foam round a fast one.
    CHURN: ChurnSettings {
        /// By `foam`, and by the pool's thickness.
        dial: Smoothstep = Smoothstep(-0.2, 0.8),
        deep: Smoothstep = Smoothstep(8.0, 40.0),
        /// At random, in reaches.
        radius: Lerp = Lerp(0.45, 1.0),
        scatter: f64 = 1.4,
        /// The ovals shift once as the reach and the waterline change by this.
        stir: f64 = 14.0,
        /// They stand this fraction of the way from flat to round.
        heaped: f64 = 0.2,
    }
}

pub struct Streams {
    /// Half the depth of all the liquid that stands in each column, and of that which moves fast.
    standing: Profile,
    passing: Profile,
    unit: f64,
}

impl Streams {
    pub fn of(pool: &Pool, grid: &Grid, columns: Columns, unit: f64) -> Self {
        let [standing, passing] = [0, 1].map(|which| {
            let slack = |column: usize| {
                let surface = pool.patch.level.at(columns.x(column)).min(pool.surface.at(columns.x(column)))
                    - pool.lift.at(columns.x(column));
                let fill =
                    |steps: f64| grid.moving(column, surface - (HIDDEN.margin + steps * FOOT.height) * unit)[which];
                // A drink is no part of the puddle under its cup, but a wave over a reef is part of the lake.
                let apart = pool.covered.at(columns.x(column)) * (1.0 - pool.patch.vast(columns.x(column)));
                FOOT.slack * unit * FOOT.dense.at(fill(0.5).min(fill(1.5)) * (1.0 - apart))
            };
            let slack = Vec::from_iter(pool.run.clone().map(slack));
            columns.profile(pool.run.start, columns.reaches(&slack, pool.patch.view))
        });
        Self { standing, passing, unit }
    }

    /// The height down to which the slice's liquid is drawn.
    pub fn cut(&self, pool: &Pool, x: f64) -> f64 {
        let (swell, reach) = (pool.swell(x), self.standing.at(x));
        let shown = Lerp(-HIDDEN.margin, HIDDEN.skin).at(HIDDEN.wave.at(swell / self.unit)) * self.unit;
        let calm = pool.patch.level.at(x) - swell.max(0.0) + shown - pool.lift.at(x);
        let entry = pool.patch.level.at(x) - swell.max(0.0) + 0.6 * pool.patch.view.squash * reach;
        Lerp(calm, entry.max(calm)).at(FOOT.present.at(reach / self.unit))
    }

    /// Strokes of the liquid's own colour, which lie behind its foot and join it to the plane.
    pub fn flare(&self, pool: &Pool) -> Vec<Polygon> {
        let squash = pool.patch.view.squash;
        let strokes = |column: usize| {
            let x = pool.patch.columns.x(column);
            let (reach, key) = (self.standing.at(x), random::mix(0, column as u64));
            // It keeps inside the line round a puddle.
            let length = (FOOT.length.at(chance(key, 3)) * reach).min(2.0 * pool.patch.reach.at(x));
            let size = Vec2::new(length, (0.5 + chance(key, 4)) * reach * squash);
            let centre = Point::new(x, self.cut(pool, x) + reach * squash * (1.3 * chance(key, 5) - 0.45));
            (reach > self.unit).then(|| lens(centre, size * FOOT.present.at(reach / self.unit), key))
        };
        pool.run.clone().filter(|column| column % FOOT.every == 0).filter_map(strokes).collect()
    }

    /// A heap of ovals that lie on the plane.
    pub fn churn(&self, pool: &Pool, dials: &Dials) -> Vec<Polygon> {
        let (unit, squash) = (dials.unit, pool.patch.view.squash);
        let ovals = |column: usize| {
            let x = pool.patch.columns.x(column);
            let reach = self.passing.at(x) * CHURN.dial.at(dials.foam) * CHURN.deep.at(pool.thickness.at(x) / unit);
            let y = waterline::height(pool, x, unit).min(pool.patch.level.at(x));
            (0..2).filter(move |_| reach > unit).map(move |which| {
                let key = random::mix(column as u64, which);
                // The stream's own unsteadiness stirs them.
                let stir = |salt: u64| CHURN.scatter * reach * wobble(key ^ salt, (reach + y) / (CHURN.stir * unit));
                let centre = Point::new(x + stir(1), y + squash * (0.5 * reach + stir(2)));
                let radius = reach * CHURN.radius.at(chance(key, 3));
                brush::oval(centre, Vec2::new(radius, 0.0), radius * Lerp(squash, 1.0).at(CHURN.heaped))
            })
        };
        pool.run.clone().flat_map(ovals).collect()
    }
}
