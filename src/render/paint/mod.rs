//! Paint: corrections that add marks to the picture or rub them out, with no new simulation.
//!
//! A stroke is the pen's line on one frame. `support` finds what it was drawn on, and where that has got to. `strokes`
//! carries a line along with it, `drops` sets drops flying, and `rubbing` finds the look's own drops under a stroke. The
//! cel look then draws the marks. A stroke that is nearer to smoke or fire than to liquid is `gas`'s.

mod drops;
mod gas;
mod rubbing;
mod shown;
mod strokes;
mod support;

use std::collections::BTreeMap;
use std::sync::Arc;

use kurbo::{BezPath, Point, Shape, Vec2};

use super::Records;
use super::corrections::Bearing;
use super::riding::Riders;
use super::splashes::Instant;
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::geom::sites::bounds_of;
use crate::look::corrected::Corrected;
use crate::look::painted::{Painted, PaintedDrop, grown, rubbed};
use crate::look::{Drawing, Mark, Pass};
use crate::scene::notes::correction::Correction;
use crate::scene::notes::paint::{Paint, PaintKind};
use crate::scene::{Frame, Scene};
use crate::take::record::Record;
use shown::Shown;
use support::Supports;

/// A stroke is tried against the picture at this many points.
const SAMPLES: usize = 64;

/// What the looks need to draw the paint at `instant`. Drops of `now` that are rubbed out lose their weight.
pub(super) fn apply(
    scene: &Scene,
    instant: Instant,
    records: &Records,
    now: &mut Arc<Record>,
    corrected: &Corrected,
) -> Painted {
    let (strokes, mut painted) = (Bearing::on(scene, instant).paint, Painted::default());
    if strokes.is_empty() {
        return painted;
    }
    let (shown, mut frames) = (Shown::new(scene, instant, now.clone(), corrected.clone()), BTreeMap::new());
    let (mut left, mut on_gas) = (BTreeMap::new(), gas::OnGas::default());
    for paint in &strokes {
        let (frame, weight) = (paint.correction.frame, paint.correction.weight(instant.time));
        let then = frames.entry(frame).or_insert_with(|| Shown::on(scene, frame, records));
        if let Some((material, _)) = gas::under(&paint.correction, &paint.lines(), then) {
            on_gas.add(paint, material, then, &shown);
            continue;
        }
        let seconds = (instant.time - f64::from(frame)) / scene.canvas.fps;
        let supports = Supports::of(&paint.correction, paint.path.bounds().inset(paint.radius), then);
        if paint.kind == PaintKind::Drops && !paint.rub_out {
            let sized =
                |drop: PaintedDrop| PaintedDrop { radius: drop.radius * grown(weight, drop.key).sqrt(), ..drop };
            painted.drops.extend(drops::launched(paint, &supports, then, seconds).into_iter().map(sized));
            continue;
        }
        if paint.kind == PaintKind::Drops {
            rubbing::rub_out_drops(paint, then, seconds, 1.0 - rubbed(weight), &mut painted, &mut left);
        }
        painted.strokes.extend(strokes::carried(
            paint,
            scene,
            &|points| supports.carry(points, &shown, seconds),
            weight,
        ));
    }
    let on_gas = (!on_gas.is_empty()).then(|| on_gas.finish(&shown));
    drop(shown);
    if let Some(on_gas) = on_gas {
        (Arc::make_mut(now).gas.markers, painted.on_gas) = on_gas;
    }
    if !left.is_empty() {
        let particles = &mut Arc::make_mut(now).liquid.particles;
        particles.iter_mut().for_each(|it| it.weight *= left.get(&it.id).map_or(1.0, |&left| left as f32));
    }
    painted
}

/// Whether the scene's stroke of paint at `index` has nothing to lie on, and is not muted. `records` are those of any
/// time that it acts at.
pub fn is_stale(scene: &Scene, index: usize, records: &Records) -> bool {
    let Some(paint) = scene.notes.paint.get(index).filter(|paint| !paint.correction.muted) else { return false };
    let (frame, area) = (paint.correction.frame, paint.path.bounds().inset(paint.radius));
    if frame < scene.start() {
        return true;
    }
    // A dissolve takes the liquid away by itself.
    let mut whole = scene.clone();
    whole.notes.dissolve = 0.0.into();
    let then = Shown::on(&whole, frame, records);
    if let Some((_, gap)) = gas::under(&paint.correction, &paint.lines(), &then) {
        return !gas::has_hold(paint, gap);
    }
    let flies_with_nothing =
        || drops::launched(paint, &Supports::of(&paint.correction, area, &then), &then, 0.0).is_empty();
    // Drops are in the air, and those that a stroke rubs out may be painted ones.
    if paint.kind == PaintKind::Drops { flies_with_nothing() } else { !lies_on_liquid(paint, scene, &then.drawing()) }
}

fn lies_on_liquid(paint: &Paint, scene: &Scene, drawing: &Drawing) -> bool {
    let materials = scene.materials.iter().enumerate().filter(|it| paint.correction.acts_on(&scene.materials, it.0));
    let cels = materials.filter(|(_, material)| material.is_cel_liquid());
    let names = Vec::from_iter(cels.map(|(_, material)| &material.name));
    let layers = drawing.layers.iter().filter(|layer| names.iter().any(|&name| layer.name.starts_with(name)));
    let is_liquid = |pass| pass == Pass::Fill || pass == Pass::Drops || (paint.rub_out && pass == Pass::Highlights);
    let marks = layers.filter(|layer| is_liquid(layer.pass)).flat_map(|layer| &layer.marks);
    let (lines, reach) = (paint.lines(), paint.radius);
    let points = Vec::from_iter(lines.iter().flat_map(|line| line.resampled(SAMPLES)));
    let touches = |shape: &BezPath| {
        let outline = Polyline::flatten(shape).into_iter().flat_map(|line| line.points);
        let area = paint.path.bounds().inset(reach);
        points.iter().any(|&at| shape.contains(at))
            || outline.filter(|&at| area.contains(at)).any(|at| rubbing::distance(&lines, at) <= reach)
    };
    marks.into_iter().any(|mark| matches!(mark, Mark::Fill { shape, .. } if touches(shape)))
}

/// Takes what was drawn on a correction's frame to where the same liquid, splash or gas is on another.
pub struct Passage<'a> {
    correction: &'a Correction,
    then: Shown<'a>,
    now: Shown<'a>,
}

impl<'a> Passage<'a> {
    /// `then` are the records that the correction's frame is drawn from, and `now` those of `frame`.
    pub fn new(scene: &'a Scene, correction: &'a Correction, then: &Records, frame: Frame, now: &Records) -> Self {
        Self { correction, then: Shown::on(scene, correction.frame, then), now: Shown::on(scene, frame, now) }
    }

    fn seconds(&self) -> f64 {
        f64::from(self.now.frame - self.then.frame) / self.now.scene.canvas.fps
    }

    fn carry(&self, points: &[Point]) -> Vec<(Vec2, f64)> {
        let line = Polyline::new(points.into(), false);
        let Some((material, _)) = gas::under(self.correction, std::slice::from_ref(&line), &self.then) else {
            return Supports::of(self.correction, bounds_of([&line]), &self.then).carry(
                points,
                &self.now,
                self.seconds(),
            );
        };
        let riders = Riders::of(self.now.scene, material, self.then.gas(), self.now.gas());
        points.iter().map(|&at| riders.carry(at)).collect()
    }

    pub fn point(&self, point: Point) -> Point {
        point + self.carry(&[point])[0].0
    }

    /// It stays one smooth line.
    pub fn path(&self, path: &Path) -> Path {
        let lines = Polyline::flatten(path.curves());
        let dabs = strokes::dabs(&lines, f64::MAX, self.now.scene, &|points| self.carry(points)).concat();
        let moved = path.map_points(|point| {
            let nearest = dabs.iter().min_by(|one, other| one.0.distance(point).total_cmp(&other.0.distance(point)));
            nearest.map_or(point, |(was, dab)| point + (dab.at - *was))
        });
        Path::rounded(moved.curves())
    }
}
