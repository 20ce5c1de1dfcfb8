//! Finds the liquid that lies on a bed, and the plane of its surface. A lake, a drink and a puddle differ only in size.

use std::ops::Range;

use kurbo::Point;

use super::columns::{self, Columns, Profile};
use super::ground::Bed;
use super::patch::Patch;
use crate::look::Subject;
use crate::look::perspective::Perspective;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::scene::{color::Color, look::LookKind};
use crate::take::record::Role;

settings! {
    /// How thickly liquid lies in a column.
    LYING: LyingSettings {
        /// By the seconds that a particle has flown.
        landed: Smoothstep = Smoothstep(0.12, 0.0),
        /// By the cosine between gravity and the way down the page.
        upright: Smoothstep = Smoothstep(0.7, 0.95),
        /// A cell is full from this fill, and counts as air by the next.
        full: f32 = 0.65,
        air: Smoothstep = Smoothstep(0.5, 0.1),
        /// Liquid is left out by the air under it, over the sum of this many columns and the liquid under it.
        gap: f64 = 3.0,
        joined: Smoothstep = Smoothstep(1.0, 0.4),
        /// By the height of a solid over the liquid: how far it takes the place of the surface.
        covered: Smoothstep = Smoothstep(16.0, 4.0),
        /// A hollow is filled until its sides slope by this, and a peak is cut down until they slope by the next.
        hollow_slope: f64 = 0.2,
        peak_slope: f64 = 0.55,
        /// A film only lies level by its bed's slope, unless it is deep.
        level: Smoothstep = Smoothstep(0.4, 0.15),
        deep: Smoothstep = Smoothstep(12.0, 36.0),
        /// By how far its top stands over a lower pool's surface, once its bed is under that.
        emerged: Smoothstep = Smoothstep(16.0, 48.0),
    }
}

settings! {
    SPREAD: SpreadSettings {
        /// A puddle's slack is this many times its thickness, and twice that at `deep`.
        slack: f64 = 13.0,
        deep: f64 = 40.0,
        /// A shorter reach is dry.
        min_reach: f64 = 2.0,
        /// The surface is smoothed over this length, and this fraction of the thickness.
        smoothing: f64 = 10.0,
        deep_smoothing: f64 = 0.1,
        /// A lake's level is smoothed over this many reaches. A smaller pool's follows its surface more closely.
        flatness: f64 = 5.0,
        /// By the reach, as a fraction of the furthest.
        lake: Smoothstep = Smoothstep(0.45, 0.95),
        /// The weight of a column whose surface can't be seen.
        min_weight: f64 = 0.01,
    }
}

/// The liquid on a grid whose columns are the picture's.
pub struct Grid {
    top: f64,
    step: f64,
    rows: usize,
    cells: Vec<Cell>,
}

/// Fractions of a cell's area.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    lying: f32,
    /// Liquid that is on its way up or down.
    pub passing: f32,
    material: u8,
}

/// By a particle's upward or downward speed.
const PASSING: Smoothstep = Smoothstep(120.0, 420.0);

impl Grid {
    pub fn of(subject: &Subject, columns: Columns, unit: f64) -> Self {
        let (scene, step) = (subject.scene, columns.step);
        let (top, bottom) = (-2.0 * step, f64::from(scene.canvas.height) + 2.0 * step);
        let rows = ((bottom.max(scene.world_bounds().y1) - top) / step) as usize + 1;
        let mut cells = vec![Cell::default(); rows * columns.count];
        let [across, down] = scene.world.gravity.at(subject.frame.into());
        let area = (subject.spacing() / step).powi(2) * LYING.upright.at(down / across.hypot(down).max(1e-9));
        let is_cel = Vec::from_iter(scene.materials.iter().map(|material| material.look.kind == LookKind::Cel));
        for particle in subject.now.liquid.particles.iter().filter(|it| is_cel[usize::from(it.liquid)]) {
            let Point { x, y } = crate::look::position(particle);
            let (column, row) = (x / step - 0.5, (y - top) / step - 0.5);
            if !(-0.5..columns.count as f64 - 0.5).contains(&column) || !(0.0..(rows - 1) as f64).contains(&row) {
                continue;
            }
            let area = area * f64::from(particle.shown_weight());
            let is_free = matches!(particle.role, Role::Free | Role::Gob);
            let lying = if is_free { area * LYING.landed.at(particle.flown.into()) } else { 0.0 };
            let speed = f64::from(particle.velocity[1].abs()) / unit;
            let passing = area * f64::from(1.0 - particle.thrown) * if is_free { PASSING.at(speed) } else { 1.0 };
            let column = column.clamp(0.0, (columns.count - 1) as f64 - 1e-6);
            let (right, lower) = (column - f64::from(column as u32), row - f64::from(row as u32));
            for (column, share) in [(column as usize, 1.0 - right), (column as usize + 1, right)] {
                for (row, share) in [(row as usize, share * (1.0 - lower)), (row as usize + 1, share * lower)] {
                    let cell = &mut cells[column * rows + row];
                    cell.lying += (lying * share) as f32;
                    cell.passing += (passing * share) as f32;
                    cell.material = particle.liquid;
                }
            }
        }
        Self { top, step, rows, cells }
    }

    fn row(&self, y: f64) -> f64 {
        ((y - self.top) / self.step - 0.5).clamp(0.0, (self.rows - 1) as f64)
    }

    /// The fraction of a place that is liquid on its way up or down.
    pub fn passing(&self, column: usize, y: f64) -> f64 {
        let row = self.row(y);
        let [upper, lower] =
            [row as usize, row.ceil() as usize].map(|row| self.cells[column * self.rows + row].passing);
        Lerp(upper.into(), lower.into()).at(row.fract())
    }

    /// The thickness of the liquid that lies on `bed`, under `ceiling`, and the material at its top.
    fn lying(&self, column: usize, bed: f64, ceiling: f64) -> (f64, u8) {
        let cells = &self.cells[column * self.rows..][..self.rows];
        let (mut thickness, mut air, mut material) = (0.0, 0.0, 0);
        for cell in cells[..=self.row(bed).ceil() as usize].iter().skip(self.row(ceiling) as usize).rev() {
            let joined = LYING.joined.at(air / (LYING.gap * self.step + thickness));
            if joined == 0.0 {
                break;
            }
            let fill = f64::from((cell.lying / LYING.full).min(1.0));
            material = if fill > 0.5 || thickness == 0.0 { cell.material } else { material };
            thickness += joined * fill * self.step;
            air += LYING.air.at(fill) * self.step;
        }
        (thickness.min(bed - ceiling), material)
    }
}

pub struct Pool {
    pub patch: Patch,
    pub run: Range<usize>,
    pub material: u8,
    /// The height of the slice's own surface, less its jets and cavities.
    pub surface: Profile,
    pub bed: Profile,
    pub thickness: Profile,
    /// The reach of its bottom, where that is level.
    pub foot: Profile,
    /// 1 where ground hides all that is under the plane, else 0.
    pub sunken: Profile,
    pub earth: Option<Color>,
    pub is_in_vessel: bool,
}

impl Pool {
    /// The pools on each of `beds`, which run from the lowest up.
    pub fn all(beds: &[Bed], grid: &Grid, columns: Columns, view: Perspective, unit: f64) -> Vec<Self> {
        let mut pools = Vec::new();
        for bed in beds {
            let Some(lying) = Lying::on(bed, grid, columns, unit) else { continue };
            let slack = lying.slack(bed, &pools, columns, unit);
            let reaches = columns.reaches(&slack, view);
            let level_slack = Vec::from_iter(slack.iter().zip(&lying.level).map(|(slack, level)| slack * level));
            let feet = columns.reaches(&level_slack, view);
            for run in columns::runs(columns.count, |column| reaches[column] > SPREAD.min_reach * unit) {
                let [surface, level] = lying.surface_and_level(run.clone(), &reaches, columns, view, unit);
                let profile = |values: &[f64]| columns.profile(run.start, values[run.clone()].to_vec());
                let mut votes = [0.0; crate::scene::limits::MAX_MATERIALS];
                run.clone().for_each(|column| votes[usize::from(lying.materials[column])] += lying.found[column]);
                let material = (0..).zip(votes).max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |most| most.0);
                pools.push(Self {
                    patch: Patch::new(columns, run.clone(), level, &reaches, view),
                    material,
                    surface: columns.profile(run.start, surface),
                    bed: profile(&lying.bed),
                    thickness: profile(&lying.even),
                    foot: profile(&feet),
                    sunken: columns.profile(run.start, run.clone().map(|it| f64::from(bed.is_sunken[it])).collect()),
                    earth: bed.earth,
                    is_in_vessel: bed.is_vessel,
                    run,
                });
            }
        }
        pools
    }

    /// How far the slice's surface stands over the plane.
    pub fn swell(&self, x: f64) -> f64 {
        self.patch.level.at(x) - self.surface.at(x)
    }

    /// From 0 to 1: how nearly it runs to the horizon.
    pub fn lake(&self, x: f64) -> f64 {
        SPREAD.lake.at(self.patch.reach.at(x) / columns::furthest(self.patch.view))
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
        lying.even = lying.evened(columns.step);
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
            SPREAD.slack * thickness * (1.0 + (thickness / (SPREAD.deep * unit)).powi(2))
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
        let long = |index: usize| short(index) + SPREAD.flatness * furthest * (reaches[index] / furthest).powi(3);
        let tops = Vec::from_iter(run.clone().map(|column| self.bed[column] - self.even[column]));
        // A cavity displaces as much as it raises, so a lake keeps its level best if neither is left out.
        let true_top = |(column, reach): (usize, &f64)| {
            let trust = SPREAD.lake.at(reach / furthest) * (1.0 - self.covered[column]);
            self.bed[column] - Lerp(self.even[column], self.found[column]).at(trust)
        };
        let true_tops = Vec::from_iter(run.clone().zip(reaches).map(true_top));
        [columns.smoothed(&tops, &weights, short), columns.smoothed(&true_tops, &weights, long)]
    }
}
