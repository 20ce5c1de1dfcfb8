//! Hidden drops are drawn with the rest and then erased. Marks keep clear of each other, so leaving one drop out from
//! the start would change its neighbours.

use kurbo::{Point, Rect};

use super::Marks;
use super::brush::{Polygon, Teardrop};
use super::dials::Dials;
use super::gob::bounds;
use super::silhouette::LEVEL;
use crate::look::cluster::{Cluster, Density};
use crate::look::outline::LiquidOutline;
use crate::look::position;

/// Fewer hidden particles than this make no visible part of the liquid that they lie in.
const MIN_LUMP: usize = 5;
/// An island has no more area than this for each of its particles, in squared deviations of the blur.
const MAX_SPREAD: f64 = 20.0;
/// How far past an island's outline its particles may lie, in deviations of the blur.
const PARTICLE_REACH: f64 = 2.0;
/// How far past it its ink may, in widths of the line, and the tail of a drop from one of its hooks, in radii.
const INK_REACH: f64 = 2.0;
const DROP_REACH: f64 = 3.0;

/// What is inside an outline, or near it.
struct Around {
    points: Polygon,
    bounds: Rect,
    reach: f64,
}

impl Around {
    fn outline(outline: &LiquidOutline, reach: f64) -> Self {
        let points = outline.points();
        Self { bounds: bounds(&points), points, reach }
    }

    fn contains(&self, at: Point) -> bool {
        self.is_within(at, self.reach)
    }

    fn is_within(&self, at: Point, reach: f64) -> bool {
        let sides = self.points.iter().zip(self.points.iter().cycle().skip(1));
        let crossed = sides.filter(|&(&from, &to)| {
            (from.y > at.y) != (to.y > at.y) && ((to - from).cross(at - from) > 0.0) == (to.y > from.y)
        });
        let is_near = || self.points.iter().any(|point| point.distance_squared(at) <= reach * reach);
        self.bounds.inset(reach).contains(at) && (is_near() || crossed.count() % 2 == 1)
    }
}

/// For each outline, whether it is an island of hidden liquid. `None` if some is joined to liquid that shows.
pub fn islands(outlines: &[LiquidOutline], cluster: &Cluster, density: &Density, dials: &Dials) -> Option<Vec<bool>> {
    let hidden: Vec<Point> = cluster.particles.iter().filter(|one| one.hidden).map(|one| position(one)).collect();
    if hidden.is_empty() {
        return Some(Vec::new());
    }
    let island = |outline: &LiquidOutline| {
        // The main body is never one, and its long outline would be slow to search.
        let could_hold = outline.area <= MAX_SPREAD * hidden.len() as f64 * dials.kernel().sigma.powi(2);
        let area = could_hold.then(|| Around::outline(outline, PARTICLE_REACH * dials.kernel().sigma))?;
        let own = hidden.iter().filter(|&&at| area.contains(at)).count();
        let all = || cluster.particles.iter().filter(|one| area.contains(position(one))).count();
        (outline.area > 0.0 && own > 0 && 2 * own > all()).then_some(area)
    };
    let islands: Vec<Option<Around>> = outlines.iter().map(island).collect();
    let is_joined =
        |&&at: &&Point| density.field.at(at) >= LEVEL && !islands.iter().flatten().any(|area| area.contains(at));
    (hidden.iter().filter(is_joined).count() < MIN_LUMP).then(|| islands.iter().map(Option::is_some).collect())
}

/// Takes out the islands' fill and line, and the drops that fly from their hooks. Their tones go with the fill.
pub fn erase(
    islands: &[bool],
    outlines: &[LiquidOutline],
    marks: &mut Marks,
    flung: &mut Vec<Teardrop>,
    dials: &Dials,
) {
    for (outline, _) in outlines.iter().zip(islands).filter(|(_, is_island)| **is_island) {
        let area = Around::outline(outline, INK_REACH * dials.line + dials.stride());
        let is_outside = |shape: &Polygon| !shape.iter().all(|&point| area.contains(point));
        for shapes in [&mut marks.fill, &mut marks.line] {
            shapes.retain(is_outside);
        }
        flung.retain(|drop| !area.is_within(drop.head + drop.tail, area.reach + DROP_REACH * drop.radius));
    }
}
