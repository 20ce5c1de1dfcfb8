//! The liquid on a coarse grid, whose columns are the picture's.

use kurbo::Point;

use super::columns::Columns;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Subject, position};
use crate::scene::look::LookKind;
use crate::take::record::Role;

settings! {
    GRID: GridSettings {
        /// By the seconds that a particle has flown.
        landed: Smoothstep = Smoothstep(0.12, 0.0),
        /// By a particle's upward or downward speed.
        passing: Smoothstep = Smoothstep(120.0, 420.0),
        /// By the cosine between gravity and the way down the page.
        upright: Smoothstep = Smoothstep(0.7, 0.95),
        /// A cell is full from this fill, and counts as air by the next.
        full: f32 = 0.65,
        air: Smoothstep = Smoothstep(0.5, 0.1),
        /// Where it is measured by volume, it is full from this.
        packed: f32 = 0.85,
        /// Liquid is left out by the air under it, over the sum of this many columns and the liquid under it.
        gap: f64 = 3.0,
        joined: Smoothstep = Smoothstep(1.0, 0.4),
    }
}

pub struct Grid {
    top: f64,
    pub step: f64,
    rows: usize,
    /// Column by column.
    cells: Vec<Cell>,
}

/// Fractions of a cell's area.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// Liquid that is neither steered nor in flight.
    lying: f32,
    /// Liquid that no splash stands in for, and the part of that which is on its way up or down.
    drawn: f32,
    passing: f32,
    all: f32,
    material: u8,
}

impl Grid {
    pub fn of(subject: &Subject, columns: Columns, unit: f64) -> Self {
        let (scene, step) = (subject.scene, columns.step);
        let (top, bottom) = (-2.0 * step, f64::from(scene.canvas.height) + 2.0 * step);
        let rows = ((bottom.max(scene.world_bounds().y1) - top) / step) as usize + 1;
        let mut cells = vec![Cell::default(); rows * columns.count];
        let [across, down] = scene.world.gravity.at(subject.frame.into());
        let area = (subject.spacing() / step).powi(2) * GRID.upright.at(down / libm::hypot(across, down).max(1e-9));
        let is_cel = Vec::from_iter(scene.materials.iter().map(|material| material.look.kind == LookKind::Cel));
        for particle in subject.now.liquid.particles.iter().filter(|it| is_cel[usize::from(it.liquid)]) {
            let Point { x, y } = position(particle);
            let (column, row) = (x / step - 0.5, (y - top) / step - 0.5);
            if !(-0.5..columns.count as f64 - 0.5).contains(&column) || !(0.0..(rows - 1) as f64).contains(&row) {
                continue;
            }
            let is_free = matches!(particle.role, Role::Free | Role::Gob);
            let lying = if is_free { GRID.landed.at(particle.flown.into()) as f32 } else { 0.0 };
            let passing =
                if is_free { GRID.passing.at(f64::from(particle.velocity[1].abs()) / unit) as f32 } else { 1.0 };
            let (all, drawn) = (area as f32 * particle.shown_weight(), 1.0 - particle.thrown);
            let column = column.clamp(0.0, (columns.count - 1) as f64 - 1e-6);
            let (left, upper) = (column as usize, row as usize);
            let (right, lower) = ((column - left as f64) as f32, (row - upper as f64) as f32);
            for (column, share) in [(left, all * (1.0 - right)), (left + 1, all * right)] {
                for (row, share) in [(upper, share * (1.0 - lower)), (upper + 1, share * lower)] {
                    let cell = &mut cells[column * rows + row];
                    cell.lying += share * lying;
                    cell.drawn += share * drawn;
                    cell.passing += share * drawn * passing;
                    cell.all += share;
                    cell.material = particle.liquid;
                }
            }
        }
        Self { top, step, rows, cells }
    }

    fn row(&self, y: f64) -> f64 {
        ((y - self.top) / self.step - 0.5).clamp(0.0, (self.rows - 1) as f64)
    }

    /// The cells of a column, from its top down to `bed`.
    fn over(&self, column: usize, bed: f64) -> &[Cell] {
        &self.cells[column * self.rows..][..=self.row(bed).ceil() as usize]
    }

    /// The fraction of a place that is drawn as liquid, and the fraction that is also on its way up or down.
    pub fn moving(&self, column: usize, y: f64) -> [f64; 2] {
        let row = self.row(y);
        let [upper, lower] = [row as usize, row.ceil() as usize].map(|row| self.cells[column * self.rows + row]);
        [[upper.drawn, lower.drawn], [upper.passing, lower.passing]]
            .map(|[upper, lower]| Lerp(upper.into(), lower.into()).at(row.fract()))
    }

    /// The fraction of a place that is liquid, and the material there.
    pub fn at(&self, Point { x, y }: Point) -> (f64, u8) {
        let last = self.cells.len() / self.rows - 1;
        let place = (x / self.step - 0.5).clamp(0.0, last as f64);
        let [left, right] = [place as usize, place.ceil() as usize].map(|column| self.moving(column, y)[0]);
        let nearest = self.cells[place.round() as usize * self.rows + self.row(y).round() as usize];
        (Lerp(left, right).at(place.fract()), nearest.material)
    }

    /// How thickly all the liquid over `bed` would lie on it.
    pub fn total(&self, column: usize, bed: f64) -> f64 {
        self.over(column, bed).iter().map(|cell| f64::from(cell.all)).sum::<f64>() * self.step
    }

    /// How much of a column, from the height `top` down to `bottom`, is liquid that lies.
    pub fn lying_between(&self, column: usize, top: f64, bottom: f64) -> f64 {
        let [first, last] = [top, bottom].map(|y| self.row(y) + 0.5);
        let filled = |row: usize| {
            let share = (last.min(row as f64 + 1.0) - first.max(row as f64)).max(0.0);
            share * f64::from((self.cells[column * self.rows + row].lying / GRID.packed).min(1.0))
        };
        (first as usize..=last as usize).map(filled).sum::<f64>() * self.step
    }

    /// The thickness of the liquid that lies on `bed`, under `ceiling`, and the material at its top.
    pub fn lying(&self, column: usize, bed: f64, ceiling: f64) -> (f64, u8) {
        let (mut thickness, mut air, mut material) = (0.0, 0.0, 0);
        for cell in self.over(column, bed).iter().skip(self.row(ceiling) as usize).rev() {
            let joined = GRID.joined.at(air / (GRID.gap * self.step + thickness));
            if joined == 0.0 {
                break;
            }
            let fill = f64::from((cell.lying / GRID.full).min(1.0));
            material = if fill > 0.5 || thickness == 0.0 { cell.material } else { material };
            thickness += joined * fill * self.step;
            air += GRID.air.at(fill) * self.step;
        }
        (thickness.min(bed - ceiling), material)
    }
}
