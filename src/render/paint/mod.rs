//! Paint: corrections that add marks to the picture or rub them out, with no new simulation.
//!
//! A stroke is the pen's line on one frame. `support` finds what it was drawn on, and where that has got to. `strokes`
//! carries a line along with it, `drops` sets drops flying, and `rubbing` finds the look's own drops under a stroke. The
//! cel look then draws the marks.

mod drops;
mod rubbing;
mod shown;
mod strokes;
mod support;

use std::collections::BTreeMap;
use std::sync::Arc;

use kurbo::{BezPath, Point, Shape};

use super::Records;
use super::corrections::Bearing;
use super::splashes::Instant;
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::look::corrected::Corrected;
use crate::look::painted::{Painted, PaintedDrop, grown, rubbed};
use crate::look::{Drawing, Mark, Pass};
use crate::scene::look::LookKind;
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
    let (shown, mut frames) = (Shown::new(scene, instant.time, now.clone(), corrected.clone()), BTreeMap::new());
    let mut left = BTreeMap::new();
    for paint in &strokes {
        let (frame, weight) = (paint.correction.frame, paint.correction.weight(instant.time));
        let then = frames.entry(frame).or_insert_with(|| Shown::on(scene, frame, records));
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
        painted.strokes.extend(strokes::carried(paint, &supports, &shown, seconds, weight));
    }
    drop(shown);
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
    let flies_with_nothing =
        || drops::launched(paint, &Supports::of(&paint.correction, area, &then), &then, 0.0).is_empty();
    // Drops are in the air, and those that a stroke rubs out may be painted ones.
    if paint.kind == PaintKind::Drops { flies_with_nothing() } else { !lies_on_liquid(paint, scene, &then.drawing()) }
}

fn lies_on_liquid(paint: &Paint, scene: &Scene, drawing: &Drawing) -> bool {
    let materials = scene.materials.iter().enumerate().filter(|it| paint.correction.acts_on(&scene.materials, it.0));
    let cels = materials.filter(|(_, material)| material.look.kind == LookKind::Cel);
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

/// Takes what was drawn on a correction's frame to where the same liquid, or the same splash, is on another.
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

    pub fn point(&self, point: Point) -> Point {
        let supports = Supports::of(self.correction, kurbo::Rect::from_points(point, point), &self.then);
        point + supports.carry(&[point], &self.now, self.seconds())[0].0
    }

    /// It stays one smooth line.
    pub fn path(&self, path: &Path) -> Path {
        let (supports, lines) =
            (Supports::of(self.correction, path.bounds(), &self.then), Polyline::flatten(path.curves()));
        let dabs = strokes::dabs(&lines, f64::MAX, &supports, &self.now, self.seconds()).concat();
        let moved = path.map_points(|point| {
            let nearest = dabs.iter().min_by(|one, other| one.0.distance(point).total_cmp(&other.0.distance(point)));
            nearest.map_or(point, |(was, dab)| point + (dab.at - *was))
        });
        Path::rounded(moved.curves())
    }
}
