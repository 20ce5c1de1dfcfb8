//! The view from above: pools and floors as planes, with rings, collars and wakes on them.
//!
//! The planes are painted first. Then the slice is drawn as it is from the side, less what they hide.

mod columns;
mod crater;
mod cut;
mod drink;
mod floor;
mod grid;
mod ground;
mod hiding;
mod impacts;
mod lace;
mod paint;
mod patch;
mod pool;
mod ridges;
mod rings;
mod ripples;
mod stream;
mod strokes;
mod surface;
mod vessel;
mod waterline;

use kurbo::{Point, Rect};

use super::brush::Polygon;
use crate::look::Subject;
use crate::look::perspective::Perspective;
use crate::look::tuning::{Smoothstep, mark_scale, settings};
use crate::scene::Edge;
use crate::stage::evaluator::StageEvaluator;
use columns::Columns;
pub use cut::Cut;
use floor::Floor;
use grid::Grid;
use ground::Section;
use pool::Pool;
use stream::Streams;
use waterline::Waterline;

settings! {
    PLANE: PlaneSettings {
        /// A column's width, unless that is fewer than this many of the particles' spacings.
        column: f64 = 8.0,
        min_column: f64 = 2.0,
        /// By the view's squash: marks grow from nothing as it leaves the side view.
        opened: Smoothstep = Smoothstep(0.0, 0.12),
        /// Planes are painted this far past the canvas.
        bleed: f64 = 48.0,
    }
}

/// The planes of one frame. From the side there are none.
pub struct Planes<'a> {
    subject: &'a Subject<'a>,
    view: Perspective,
    unit: f64,
    sections: Vec<Section<'a>>,
    floors: Vec<Floor>,
    pools: Vec<Surface>,
    /// Each material that lies against the bottom of a vessel, which is drawn deeper than the slice has it.
    dregs: Vec<(u8, Polygon)>,
    over_liquid: Cut,
    over_solids: Cut,
}

/// A pool, and what passes through it.
struct Surface {
    pool: Pool,
    /// Those of each solid.
    waterlines: Vec<Vec<Waterline>>,
    streams: Streams,
}

impl<'a> Planes<'a> {
    pub fn of(subject: &'a Subject<'a>) -> Self {
        let (scene, view) = (subject.scene, Perspective::of(subject.scene, subject.frame));
        let unit = mark_scale(&scene.canvas);
        let (sections, floors, pools, dregs, over_liquid, over_solids) = Default::default();
        let mut planes = Self { subject, view, unit, sections, floors, pools, dregs, over_liquid, over_solids };
        if view.is_side_view() {
            return planes;
        }
        let step = (PLANE.column * unit).max(PLANE.min_column * subject.spacing());
        let columns = Columns::across(scene.canvas.width.into(), step);
        planes.sections = Section::all(subject.solids, columns);
        planes.floors = Floor::all(&planes.sections, columns, view, unit);
        let (grid, beds) = (Grid::of(subject, columns, unit), ground::beds(&planes.sections, scene, columns));
        let has_sea = [scene.world.edges.left, scene.world.edges.right].contains(&Edge::Sea);
        let sea = has_sea.then(|| StageEvaluator::new(scene.original().clone()).sea_level(subject.frame)).flatten();
        for mut pool in Pool::all(&beds, &grid, sea, columns, view, unit) {
            crater::flatten(&mut pool, subject, unit);
            let waterlines = planes.sections.iter().map(|it| Waterline::of_solid(it, &pool, unit)).collect();
            planes.pools.push(Surface { streams: Streams::of(&pool, &grid, columns, unit), waterlines, pool });
        }
        let vessels = planes.sections.iter().filter_map(|it| Some((it.vessel.as_ref()?, it.solid.radius?)));
        let drinks = Vec::from_iter(planes.pools.iter().map(|it| &it.pool).filter(|it| it.is_in_vessel));
        planes.dregs =
            vessels.filter_map(|(vessel, radius)| vessel.dregs(radius, &grid, &drinks, view.squash)).collect();
        let world = scene.world_bounds().inset(scene.canvas.bounds().size().max_side());
        let cut = |hidden: fn(&Self, &Surface) -> Polygon, more: Vec<Polygon>| {
            let by_pools = planes.pools.iter().map(|surface| hidden(&planes, surface));
            Cut::new(&Vec::from_iter(by_pools.chain(planes.floors.iter().map(Floor::hidden)).chain(more)), world)
        };
        let bottoms = planes.pools.iter().filter(|it| it.pool.is_in_vessel).map(|it| planes.bottom(&it.pool));
        let cuts = (cut(Self::hidden_liquid, bottoms.collect()), cut(Self::hidden_solids, Vec::new()));
        (planes.over_liquid, planes.over_solids) = cuts;
        planes
    }

    fn opened(&self) -> f64 {
        PLANE.opened.at(self.view.squash)
    }

    fn page(&self) -> Rect {
        self.subject.scene.canvas.bounds().inset(PLANE.bleed * self.unit)
    }

    /// The height in the slice of the highest plane that is drawn at `at`.
    pub fn level_at(&self, at: Point) -> Option<f64> {
        let patches = self.pools.iter().map(|it| &it.pool.patch).chain(self.floors.iter().map(|floor| &floor.patch));
        let under = patches.filter(|it| it.spans(at.x) && it.edges(at.x)[0] <= at.y && at.y <= it.edges(at.x)[1]);
        under.map(|patch| patch.level.at(at.x)).reduce(f64::min)
    }
}

#[cfg(test)]
mod tests;
