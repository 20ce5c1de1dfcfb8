//! Finds what a motion starts from: the pool under it, or a loose piece of material near it.

use glam::Vec2;
use kurbo::{Point, Rect};
use serde::{Deserialize, Serialize};

use super::outline::Outline;
use crate::geom::contour;
use crate::geom::field::{Field, Lattice};
use crate::stage::space::{downward, narrow, rect, widen};

/// A cell is full above this density.
const FULL: f32 = 0.5;
/// A pool is at least this many cells deep, and lies under this fraction of a pose's width.
const SHALLOWEST: usize = 2;
const NARROWEST: f32 = 0.15;
/// It reaches as far as it has no air down to this many cells under its level.
const TROUGH: usize = 6;
/// A piece is taken if its area is within these multiples of the pose's, and it is within this many of its sizes.
const AREAS: [f32; 2] = [0.05, 5.0];
const PIECE_REACH: f32 = 2.5;

/// A quarter turn of the grid, after which gravity points down.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Upright(Vec2);

impl Upright {
    pub fn under(gravity: Vec2) -> Self {
        Self(downward(gravity).unwrap_or(Vec2::Y))
    }

    #[inline]
    pub fn of(self, on_grid: Vec2) -> Vec2 {
        Vec2::new(on_grid.perp_dot(self.0), on_grid.dot(self.0))
    }

    #[inline]
    pub fn on_grid(self, upright: Vec2) -> Vec2 {
        self.0 * upright.y - self.0.perp() * upright.x
    }

    pub fn rect(self, corners: [Vec2; 2]) -> Rect {
        rect(corners.map(|corner| self.of(corner)))
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pool {
    pub level: f32,
    /// Its left and right ends.
    pub span: [f32; 2],
}

impl Pool {
    /// How far under its level `at` is. Where there is no pool, it is endlessly far above.
    #[inline]
    pub fn depth(pool: Option<Self>, at: Vec2) -> f32 {
        pool.filter(|pool| (pool.span[0]..=pool.span[1]).contains(&at.x)).map_or(f32::MIN, |pool| at.y - pool.level)
    }
}

/// A pool's level, on the grid.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Level {
    pub(super) upright: Upright,
    pub(super) pool: Pool,
}

impl Level {
    #[inline]
    pub fn depth(&self, at: Vec2) -> f32 {
        self.upright.of(at).y - self.pool.level
    }
}

/// The material that nothing steers, as it lies at one moment.
pub struct Survey<'a> {
    pub(super) upright: Upright,
    pub(super) world: Rect,
    density: Field,
    /// The place, the velocity and the material of each particle.
    particles: Vec<(Vec2, Vec2, u8)>,
    is_solid: &'a dyn Fn(Vec2) -> bool,
}

impl<'a> Survey<'a> {
    /// All of these are on the grid. `area` is that of one particle.
    pub fn new(
        particles: impl Iterator<Item = (Vec2, Vec2, u8)>,
        area: f32,
        world: [Vec2; 2],
        gravity: Vec2,
        is_solid: &'a dyn Fn(Vec2) -> bool,
    ) -> Self {
        let upright = Upright::under(gravity);
        let world = upright.rect(world);
        let turned = particles.map(|(at, velocity, material)| (upright.of(at), upright.of(velocity), material));
        let particles = Vec::from_iter(turned.filter(|particle| world.contains(widen(particle.0))));
        let mut density = Field::filled(Lattice::covering(world.inset(1.0), 1.0), 0.0);
        particles.iter().for_each(|particle| density.deposit(widen(particle.0), area));
        Self { upright, world, density, particles, is_solid }
    }

    pub(super) fn is_solid(&self, at: Vec2) -> bool {
        (self.is_solid)(self.upright.on_grid(at))
    }

    fn node(&self, column: usize, row: usize) -> Vec2 {
        narrow(self.density.lattice.node(column, row))
    }

    fn fill(&self, column: usize, row: usize) -> f32 {
        self.density.values.get(row * self.density.lattice.width + column).copied().unwrap_or(0.0)
    }

    /// The pool that lies under `bounds`, or that it is in.
    pub(super) fn pool(&self, bounds: Rect) -> Option<Pool> {
        let lattice = self.density.lattice;
        let [left, right] =
            [bounds.x0, bounds.x1].map(|x| x.clamp(self.world.x0 + 1.0, self.world.x1.max(self.world.x0 + 2.0) - 1.0));
        let [columns, _] = lattice.within(Rect::new(left - 2.0, 0.0, right + 2.0, 0.0));
        let found = columns.clone().filter_map(|column| Some((self.surface(column, bounds.y0 as f32)?, column)));
        let mut found = Vec::from_iter(found);
        found.sort_by(|one, other| one.0.total_cmp(&other.0));
        let &(level, middle) =
            found.get(found.len() / 2).filter(|_| found.len() as f32 >= NARROWEST * columns.len() as f32)?;
        let top = (level - self.node(0, 0).y) as usize + 1;
        let is_dry = |&column: &usize| {
            (top..top + TROUGH).all(|row| self.fill(column, row) <= FULL) && !self.is_solid(self.node(column, top))
        };
        let left = (0..middle).rev().find(is_dry).map_or(f32::MIN, |column| self.node(column, 0).x + 0.5);
        let right = (middle..lattice.width).find(is_dry).map_or(f32::MAX, |column| self.node(column, 0).x - 0.5);
        Some(Pool { level, span: [left, right] })
    }

    /// The top of the first material in a column that rests on a solid lower than `below`.
    fn surface(&self, column: usize, below: f32) -> Option<f32> {
        let rows = Vec::from_iter(1..self.density.lattice.height - 1);
        let is_full = |row: usize| self.fill(column, row) > FULL;
        let mut runs = rows.chunk_by(|&one, &next| is_full(one) == is_full(next));
        let top = runs.find(|run| {
            let bottom = self.node(column, run[run.len() - 1]);
            let rests = || [1.0, 2.0].into_iter().any(|gap| self.is_solid(bottom + gap * Vec2::Y));
            is_full(run[0]) && run.len() >= SHALLOWEST && bottom.y > below && rests()
        })?[0];
        let [above, within] = [top - 1, top].map(|row| self.fill(column, row));
        Some(self.node(column, top).y - ((within - FULL) / (within - above).max(1e-6)).min(1.0))
    }

    /// The particle that is nearest to `at`.
    pub(super) fn nearest(&self, at: Vec2) -> Option<(Vec2, Vec2, u8)> {
        let gap = |particle: &&(Vec2, Vec2, u8)| particle.0.distance_squared(at);
        self.particles.iter().min_by(|one, other| gap(one).total_cmp(&gap(other))).copied()
    }

    /// The outline of the nearest piece that could become `pose`, moving as that piece does.
    pub(super) fn piece(&self, pose: &Outline, pool: Option<Pool>) -> Option<Outline> {
        let area = contour::area(&Vec::from_iter(pose.0.iter().map(|vertex| widen(vertex.at)))) as f32;
        let contours = contour::trace(&self.density, FULL);
        let contours =
            contours.iter().map(|contour| contour.iter().map(|crossing| crossing.at).collect::<Vec<Point>>());
        let fits = |points: &Vec<Point>| (AREAS[0] * area..AREAS[1] * area).contains(&(contour::area(points) as f32));
        let (middle, reach) = (pose.middle(), PIECE_REACH * pose.size());
        let gap = |piece: &Outline| piece.middle().distance(middle);
        let pieces = contours.filter(fits).map(|points| Outline::through(&points));
        let loose = pieces.filter(|piece| gap(piece) < reach && Pool::depth(pool, piece.middle()) < 0.0);
        let mut piece = loose.min_by(|one, other| gap(one).total_cmp(&gap(other)))?.with_tips(pool);
        let bounds = rect(piece.bounds());
        let inside = self.particles.iter().filter(|particle| bounds.contains(widen(particle.0)));
        let (sum, count) = inside.fold((Vec2::ZERO, 0.0), |(sum, count), particle| (sum + particle.1, count + 1.0));
        piece.0.iter_mut().for_each(|vertex| vertex.velocity = sum / f32::max(count, 1.0));
        Some(piece)
    }
}
