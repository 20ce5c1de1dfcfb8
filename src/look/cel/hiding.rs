//! Hidden drops are drawn with the rest and then rubbed out, since marks make room for each other, and leaving one
//! drop out would move others.

use kurbo::{Point, Rect};

use super::Marks;
use super::brush::{Shape, Teardrop};
use super::dials::Dials;
use super::silhouette::LEVEL;
use crate::look::outline::Outline;
use crate::look::patch::{Density, Patch};
use crate::look::place;

/// Fewer hidden particles than this make no visible part of the liquid that they lie in.
const LEAST_LUMP: usize = 5;

/// For each outline, whether it is an island of hidden liquid. `None` if some is joined to liquid that shows.
pub fn islands(outlines: &[Outline], patch: &Patch, density: &Density, dials: &Dials) -> Option<Vec<bool>> {
    let hidden: Vec<Point> = patch.particles.iter().filter(|one| one.hidden).map(|one| place(one)).collect();
    if hidden.is_empty() {
        return Some(Vec::new());
    }
    let island = |outline: &Outline| {
        let area = bounds(&outline.points()).inset(2.0 * dials.kernel().sigma);
        let own = hidden.iter().filter(|&&at| area.contains(at)).count();
        let all = || patch.particles.iter().filter(|one| area.contains(place(one))).count();
        (outline.area > 0.0 && own > 0 && 2 * own > all()).then_some(area)
    };
    let islands: Vec<Option<Rect>> = outlines.iter().map(island).collect();
    let is_joined =
        |&&at: &&Point| density.field.at(at) >= LEVEL && !islands.iter().flatten().any(|area| area.contains(at));
    (hidden.iter().filter(is_joined).count() < LEAST_LUMP).then(|| islands.iter().map(Option::is_some).collect())
}

/// Takes out the islands' fill and line, and the drops that fly from their hooks. Their tones go with the fill.
pub fn rub_out(islands: &[bool], outlines: &[Outline], marks: &mut Marks, flung: &mut Vec<Teardrop>, dials: &Dials) {
    for (outline, _) in outlines.iter().zip(islands).filter(|(_, is_island)| **is_island) {
        let area = bounds(&outline.points()).inset(2.0 * dials.line + dials.unit);
        let is_outside = |shape: &Shape| !shape.iter().all(|&point| area.contains(point));
        for shapes in [&mut marks.fill, &mut marks.line] {
            shapes.retain(is_outside);
        }
        flung.retain(|drop| !area.inset(3.0 * drop.radius).contains(drop.head + drop.tail));
    }
}

fn bounds(points: &[Point]) -> Rect {
    points.iter().map(|&point| Rect::from_points(point, point)).reduce(|all, one| all.union(one)).unwrap_or_default()
}
