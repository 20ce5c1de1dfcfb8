//! Finds the drops that a stroke rubs out. They are those under it on its own frame, wherever they then fly.

use std::collections::BTreeMap;

use kurbo::{Circle, Line, ParamCurveNearest, Point};

use super::Shown;
use crate::geom::polyline::Polyline;
use crate::look::painted::{Painted, RubbedDrop};
use crate::scene::notes::paint::Paint;

/// From `point` to the nearest of `lines`.
pub fn distance(lines: &[Polyline], point: Point) -> f64 {
    let segments = lines.iter().flat_map(Polyline::segments);
    let squared = |(from, to): (Point, Point)| match from == to {
        true => from.distance_squared(point),
        false => Line::new(from, to).nearest(point, 0.0).distance_sq,
    };
    segments.map(squared).fold(f64::INFINITY, f64::min).sqrt()
}

/// Leaves this fraction of the size of each drop that was under `paint` at `then`, which was `seconds` ago. Those that
/// particles carry are noted in `particles`, by their ids.
pub fn rub_out_drops(
    paint: &Paint,
    then: &Shown,
    seconds: f64,
    left: f64,
    painted: &mut Painted,
    particles: &mut BTreeMap<u64, f64>,
) {
    let (lines, area) = (paint.lines(), paint.path.bounds().inset(paint.radius));
    let is_under = |material: u8, Circle { center, radius }: Circle| {
        area.inset(radius).contains(center)
            && paint.correction.acts_on(&then.scene.materials, material.into())
            && distance(&lines, center) <= paint.radius + radius
    };
    for drop in &mut painted.drops {
        let head = Circle::new(drop.trajectory.at(drop.seconds - seconds), 0.0);
        drop.radius *= if is_under(drop.material, head) { left } else { 1.0 };
    }
    for impact in &then.record.impacts {
        let under = then.splash_drops(impact).into_iter().filter(|&(_, head)| is_under(impact.material, head));
        painted.rubbed.extend(under.map(|(number, _)| RubbedDrop { impact: impact.id, number, left }));
    }
    let mut ids =
        Vec::from_iter(then.loose_drops().into_iter().filter(|it| is_under(it.0.liquid, it.1)).map(|it| it.0.id));
    ids.sort_unstable();
    ids.dedup();
    ids.into_iter().for_each(|id| *particles.entry(id).or_insert(1.0) *= left);
}
