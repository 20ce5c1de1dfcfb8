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
/// How far past an island's outline its particles may lie, in deviations of the blur.
const PARTICLE_REACH: f64 = 2.0;
/// How far past it its ink may, in widths of the line, and the tail of a drop from one of its hooks, in radii.
const INK_REACH: f64 = 2.0;
const DROP_REACH: f64 = 3.0;

/// For each outline, whether it is an island of hidden liquid. `None` if some is joined to liquid that shows.
pub fn islands(outlines: &[LiquidOutline], cluster: &Cluster, density: &Density, dials: &Dials) -> Option<Vec<bool>> {
    let hidden: Vec<Point> = cluster.particles.iter().filter(|one| one.hidden).map(|one| position(one)).collect();
    if hidden.is_empty() {
        return Some(Vec::new());
    }
    let island = |outline: &LiquidOutline| {
        let area = bounds(&outline.points()).inset(PARTICLE_REACH * dials.kernel().sigma);
        let own = hidden.iter().filter(|&&at| area.contains(at)).count();
        let all = || cluster.particles.iter().filter(|one| area.contains(position(one))).count();
        (outline.area > 0.0 && own > 0 && 2 * own > all()).then_some(area)
    };
    let islands: Vec<Option<Rect>> = outlines.iter().map(island).collect();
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
        let area = bounds(&outline.points()).inset(INK_REACH * dials.line + dials.unit);
        let is_outside = |shape: &Polygon| !shape.iter().all(|&point| area.contains(point));
        for shapes in [&mut marks.fill, &mut marks.line] {
            shapes.retain(is_outside);
        }
        flung.retain(|drop| !area.inset(DROP_REACH * drop.radius).contains(drop.head + drop.tail));
    }
}
