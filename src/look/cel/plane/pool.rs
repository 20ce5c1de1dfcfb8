//! Finds the liquid that lies on a bed, and the plane of its surface. A lake, a drink and a puddle differ only in size.

use std::ops::Range;

use kurbo::Point;

use super::columns::{self, Columns, Profile};
use super::drink;
use super::grid::Grid;
use super::ground::Bed;
use super::patch::{Patch, VAST};
use crate::look::perspective::Perspective;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::scene::{color::Color, limits::MAX_MATERIALS};
use crate::take::impact::{Impact, ImpactKind};

settings! {
    /// How thickly liquid lies in a column.
    LYING: LyingSettings {
        /// By the height of a solid over the liquid: how far it takes the place of the surface.
        covered: Smoothstep = Smoothstep(16.0, 4.0),
        /// A hollow is filled until its sides slope by this, and a peak is cut down until they slope by the next.
        hollow_slope: f64 = 0.2,
        peak_slope: f64 = 0.9,
        /// A film only lies level by its bed's slope, unless it is deep.
        level: Smoothstep = Smoothstep(0.4, 0.15),
        deep: Smoothstep = Smoothstep(12.0, 36.0),
        /// By how far its top stands over a lower pool's surface, once its bed is under that.
        emerged: Smoothstep = Smoothstep(16.0, 48.0),
    }
}

settings! {
    SPREAD: SpreadSettings {
        /// A puddle's slack is this many times the square root of its thickness, and twice that at `deep`.
        slack: f64 = 62.0,
        deep: f64 = 32.0,
        /// It runs on past a side of the picture for this many times its thickness there, and twice that at `endless`.
        run_on: f64 = 12.0,
        endless: f64 = 40.0,
        /// By the thickness.
        wet: Smoothstep = Smoothstep(0.5, 5.0),
        /// A film up to this thick is blurred over this length, which joins the beads that it breaks into.
        film: f64 = 7.0,
        /// It creeps further under a solid.
        film_blur: Lerp = Lerp(14.0, 50.0),
        /// The square of this is taken from that of a puddle's reach, so that it ends roundly and not in a thread.
        bead: f64 = 24.0,
        /// A shorter reach is dry.
        min_reach: f64 = 2.0,
        /// The surface is smoothed over this length, and this fraction of the thickness.
        smoothing: f64 = 10.0,
        deep_smoothing: f64 = 0.1,
        /// A lake's level is smoothed over this many reaches. A smaller pool's is over fewer, down to the next.
        flatness: f64 = 5.0,
        min_flatness: f64 = 0.4,
        /// An impact is on a pool if it is no further than this from its liquid.
        near: f64 = 70.0,
        /// The weight of a column whose surface can't be seen.
        min_weight: f64 = 0.01,
    }
}

pub struct Pool {
    pub patch: Patch,
    pub run: Range<usize>,
    pub material: u8,
    /// The height of the slice's own surface, less its jets and cavities.
    pub surface: Profile,
    /// The same with them.
    pub top: Profile,
    /// How far over its surface the slice is hidden, round a crater.
    pub lift: Profile,
    pub bed: Profile,
    pub thickness: Profile,
    /// The same, smoothed over its reach.
    pub bulk: Profile,
    /// From 0 to 1: how far a solid takes the place of its surface.
    pub covered: Profile,
    /// The reach of its bed.
    pub room: Profile,
    /// The reach of its bottom, where that is level.
    pub foot: Profile,
    /// 1 where ground hides all that is under the plane, else 0.
    pub sunken: Profile,
    pub earth: Option<Color>,
    pub is_in_vessel: bool,
    /// From 0 to 1: how upright its vessel is.
    pub upright: f64,
}

impl Pool {
    /// The pools on each of `beds`, which run from the lowest up. `sea` is the level of a sea past the picture's sides.
    pub fn all(
        beds: &[Bed],
        grid: &Grid,
        sea: Option<f64>,
        columns: Columns,
        view: Perspective,
        unit: f64,
    ) -> Vec<Self> {
        let mut pools = Vec::new();
        for bed in beds {
            let Some(lying) = Lying::on(bed, grid, columns, unit) else { continue };
            let slack = lying.slack(bed, &pools, columns, unit);
            let mut reaches = columns.reaches(&slack, view);
            let level_slack = Vec::from_iter(slack.iter().zip(&lying.level).map(|(slack, level)| slack * level));
            let feet =
                Vec::from_iter(columns.reaches(&level_slack, view).iter().map(|it| it * bed.upright.unwrap_or(1.0)));
            for (column, reach) in reaches.iter_mut().enumerate() {
                *reach = match bed.upright {
                    // Its near edge keeps inside the vessel's lower wall.
                    Some(_) => reach.min(feet[column] + lying.even[column] / view.squash),
                    None => (reach.powi(2) - (SPREAD.bead * unit).powi(2)).max(0.0).sqrt(),
                };
            }
            let whole = Vec::from_iter(bed.heights.iter().map(|height| height.map_or(0.0, |_| f64::MAX)));
            let rooms = columns.reaches(&whole, view);
            for run in columns::runs(columns.count, |column| reaches[column] > SPREAD.min_reach * unit) {
                let [surface, mut level] = match bed.upright {
                    // A drink's plane tips with its surface.
                    Some(_) => [(); 2].map(|()| run.clone().map(|it| lying.bed[it] - lying.even[it]).collect()),
                    None => lying.surface_and_level(run.clone(), &reaches, columns, view, unit),
                };
                let profile = |values: &[f64]| columns.profile(run.start, values[run.clone()].to_vec());
                let mut votes = [0.0; MAX_MATERIALS];
                run.clone().for_each(|column| votes[usize::from(lying.materials[column])] += lying.found[column]);
                let material = (0..).zip(votes).max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |most| most.0);
                let reach = |index: usize| reaches[run.start + index];
                let bulk = columns.smoothed(&lying.even[run.clone()], &vec![1.0; run.len()], reach);
                // The horizon is set by all the liquid there is, so that it holds still whatever is thrown about.
                // A sea's waves carry liquid in and out of the picture, but it has a level of its own.
                let rest = |column: usize| lying.bed[column] - grid.total(column, lying.bed[column]);
                let sea = sea.filter(|_| std::ptr::eq(bed, &beds[0]));
                let rest = sea.unwrap_or_else(|| run.clone().map(rest).sum::<f64>() / run.len() as f64);
                let far = |index: usize| Lerp(level[index], rest).at(VAST.at(reach(index) / columns::furthest(view)));
                let far = Vec::from_iter((0..run.len()).map(far));
                if sea.is_some() {
                    level.clone_from(&far);
                }
                let far_level = columns.profile(run.start, far);
                pools.push(Self {
                    patch: Patch { far_level, ..Patch::new(columns, run.clone(), level, &reaches, view) },
                    material,
                    surface: columns.profile(run.start, surface),
                    top: columns.profile(run.start, run.clone().map(|it| lying.bed[it] - lying.found[it]).collect()),
                    lift: columns.profile(run.start, vec![0.0; run.len()]),
                    bed: profile(&lying.bed),
                    thickness: profile(&lying.even),
                    bulk: columns.profile(run.start, bulk),
                    covered: profile(&lying.covered),
                    room: profile(&rooms),
                    foot: profile(&feet),
                    sunken: columns.profile(run.start, run.clone().map(|it| f64::from(bed.is_sunken[it])).collect()),
                    earth: bed.earth,
                    is_in_vessel: bed.upright.is_some(),
                    upright: bed.upright.unwrap_or(1.0),
                    run,
                });
            }
        }
        pools
    }

    /// Whether an impact is in its liquid or nearly, or was when it struck. A fall heaps up the lake that it lands in.
    pub fn is_near(&self, impact: &Impact, unit: f64) -> bool {
        let near = SPREAD.near * unit;
        let is_near = |Point { x, y }: Point| {
            let heap = impact.width * self.patch.vast(x) * f64::from(impact.kind == ImpactKind::Plunge);
            let top = self.surface.at(x).min(self.patch.level.at(x) - heap);
            (top - near..self.bed.at(x) + near).contains(&y)
        };
        let struck = Point::new(impact.at[0], impact.at[1]);
        self.patch.spans(impact.foot().x)
            && (is_near(impact.foot()) || self.patch.vast(struck.x) > 0.5 && is_near(struck))
    }

    /// How far the slice's surface stands over the plane.
    pub fn swell(&self, x: f64) -> f64 {
        self.patch.level.at(x) - self.surface.at(x)
    }
}

/// The liquid on one bed, column by column.
struct Lying {
    bed: Vec<f64>,
    /// From 0 to 1: how level the bed is.
    level: Vec<f64>,
    /// Its thickness as it was found.
    found: Vec<f64>,
    /// The same with no cavities or jets, and carried on under solids.
    even: Vec<f64>,
    /// From 0 to 1: how far a solid takes the place of its surface.
    covered: Vec<f64>,
    materials: Vec<u8>,
}

impl Lying {
    fn on(bed: &Bed, grid: &Grid, columns: Columns, unit: f64) -> Option<Self> {
        let measure = |column: usize| bed.heights[column].map(|it| grid.lying(column, it, bed.ceilings[column]));
        let (found, materials): (Vec<f64>, _) = (0..columns.count).map(|it| measure(it).unwrap_or_default()).unzip();
        if found.iter().all(|&thickness| thickness == 0.0) {
            return None;
        }
        // Where there is no bed, it is as if a wall stood there.
        let heights = Vec::from_iter(bed.heights.iter().map(|height| height.unwrap_or(-1e6)));
        let headroom = |column: usize| heights[column] - found[column] - bed.ceilings[column].max(-1e7);
        let covered = Vec::from_iter((0..columns.count).map(|column| LYING.covered.at(headroom(column) / unit)));
        let slope = |column: usize| {
            let beside = [column.wrapping_sub(1), column + 1].into_iter().filter_map(|other| heights.get(other));
            beside.map(|other| (other - heights[column]).abs() / columns.step).fold(f64::MAX, f64::min)
        };
        let level = (0..columns.count).map(|column| LYING.level.at(slope(column))).collect();
        let mut lying = Self { bed: heights, level, even: Vec::new(), found, covered, materials };
        if bed.upright.is_some() {
            let surface = drink::surface(bed, grid, columns, unit)?;
            for (column, surface) in surface.into_iter().enumerate() {
                lying.found[column] = (lying.bed[column] - surface).max(0.0);
                lying.covered[column] = LYING.covered.at((surface - bed.ceilings[column].max(-1e7)) / unit);
            }
            lying.even = lying.found.clone();
            return Some(lying);
        }
        let even = lying.evened(columns.step);
        let film = Vec::from_iter(even.iter().map(|thickness| thickness.min(SPREAD.film * unit)));
        let is_open = |column: usize| {
            let beside = &lying.bed[column.saturating_sub(1)..(column + 2).min(columns.count)];
            beside.iter().all(|it| (it - lying.bed[column]).abs() < columns.step)
        };
        let blur =
            |column: usize| if is_open(column) { SPREAD.film_blur.at(lying.covered[column]) * unit } else { 0.0 };
        let film = columns.smoothed(&film, &vec![1.0; columns.count], blur);
        lying.even = even.into_iter().zip(film).map(|(even, film)| even.max(film)).collect();
        Some(lying)
    }

    /// A morphological closing, and then an opening, by cones.
    fn evened(&self, step: f64) -> Vec<f64> {
        let count = self.bed.len();
        let orders = [Vec::from_iter(0..count), Vec::from_iter((0..count).rev())];
        let [from_left, from_right] = orders.each_ref().map(|order| {
            let mut carried = self.found.clone();
            for pair in order.windows(2) {
                let leak = LYING.hollow_slope * step * (1.0 - self.covered[pair[1]]);
                let rise = (self.bed[pair[0]] - self.bed[pair[1]]).max(0.0);
                carried[pair[1]] = carried[pair[1]].max(carried[pair[0]] - leak - rise);
            }
            carried
        });
        let mut even = Vec::from_iter(from_left.into_iter().zip(from_right).map(|(one, other)| one.min(other)));
        for pair in orders.iter().flat_map(|order| order.windows(2)) {
            // Liquid may end sheer against a solid.
            if self.covered[pair[0]] < 1.0 || even[pair[0]] > 0.0 {
                let highest = self.bed[pair[0]] - even[pair[0]] - LYING.peak_slope * step;
                even[pair[1]] = even[pair[1]].min(self.bed[pair[1]] - highest).max(0.0);
            }
        }
        even
    }

    fn slack(&self, bed: &Bed, lower: &[Pool], columns: Columns, unit: f64) -> Vec<f64> {
        let slack = |column: usize| {
            let (thickness, height, x) = (self.even[column], self.bed[column], columns.x(column));
            let over = lower.iter().filter(|pool| pool.run.contains(&column) && pool.bed.at(x) >= height - 1.0);
            let emerged = |pool: &Pool| {
                let [bed, top] = [height, height - thickness].map(|y| (pool.surface.at(x) - y) / unit);
                if bed > 0.0 { 1.0 } else { LYING.emerged.at(top) }
            };
            let lies = Lerp(self.level[column], 1.0).at(LYING.deep.at(thickness / unit));
            let open = if bed.is_roofed[column] { 1.0 - self.covered[column] } else { 1.0 };
            let thickness = thickness * lies * open * over.map(emerged).product::<f64>();
            let thickness = thickness / unit;
            let slack = SPREAD.slack
                * unit
                * thickness.sqrt()
                * SPREAD.wet.at(thickness)
                * (1.0 + (thickness / SPREAD.deep).powi(2));
            // This slack in the last column holds the outline as an end at that distance would.
            let beyond = SPREAD.run_on * unit * thickness * (1.0 + (thickness / SPREAD.endless).powi(4));
            if column == 0 || column + 1 == columns.count { slack.min((beyond * columns.step).sqrt()) } else { slack }
        };
        (0..columns.count).map(slack).collect()
    }

    fn surface_and_level(
        &self,
        run: Range<usize>,
        reaches: &[f64],
        columns: Columns,
        view: Perspective,
        unit: f64,
    ) -> [Vec<f64>; 2] {
        let (furthest, reaches, even) = (columns::furthest(view), &reaches[run.clone()], &self.even[run.clone()]);
        let weights = Vec::from_iter(run.clone().map(|column| (1.0 - self.covered[column]).max(SPREAD.min_weight)));
        let short = |index: usize| (SPREAD.smoothing * unit + SPREAD.deep_smoothing * even[index]).min(reaches[index]);
        let long = |index: usize| {
            short(index)
                + SPREAD.min_flatness * reaches[index]
                + SPREAD.flatness * furthest * (reaches[index] / furthest).powi(3)
        };
        let tops = Vec::from_iter(run.clone().map(|column| self.bed[column] - self.even[column]));
        // A cavity displaces as much as it raises, so a lake keeps its level best if neither is left out.
        let true_top = |(column, reach): (usize, &f64)| {
            let trust = VAST.at(reach / furthest) * (1.0 - self.covered[column]);
            self.bed[column] - Lerp(self.even[column], self.found[column]).at(trust)
        };
        let true_tops = Vec::from_iter(run.clone().zip(reaches).map(true_top));
        let level = columns.smoothed(&true_tops, &weights, long);
        // A cavity is filled up to the level, and no higher.
        let top = |(index, column): (usize, usize)| {
            let found = Lerp(self.bed[column] - self.found[column], tops[index]).at(self.covered[column]);
            tops[index].max(found.min(level[index]))
        };
        [columns.smoothed(&Vec::from_iter(run.enumerate().map(top)), &weights, short), level]
    }
}
