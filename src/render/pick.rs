//! From a click or a lasso on a drawing to the piece that was meant, followed through its flight.

mod gas;

use std::sync::Arc;

use kurbo::{BezPath, Circle, PathEl, Point, Shape, Vec2};

use super::{Records, notes, window};
use crate::assets::Pictures;
use crate::look::{self, Drawing, Mark, Pass, position, velocity};
use crate::scene::clock::Clock;
use crate::scene::keys::rounded;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::notes::hidden::{Hidden, Ids};
use crate::scene::{Frame, Material, Scene};
use crate::take::piece::{self, Miss};
use crate::take::record::Record;

/// A drawn drop is followed for at most this many seconds each way.
const LONGEST_TRAIL: f64 = 1.5;
/// A shape with less than this fraction of all the liquid is a drop, whatever it touches.
const SMALL_FRACTION: f64 = 0.05;

pub enum Choice {
    Click { at: Point, reach: f64 },
    Lasso(BezPath),
}

/// The piece that `choice` means on the drawing of `time`. `take` gives the record of any frame.
pub fn follow<E: From<Miss>>(
    scene: &Scene,
    time: f64,
    choice: &Choice,
    mut take: impl FnMut(Frame) -> Result<Arc<Record>, E>,
) -> Result<Hidden, E> {
    let frame = time.round() as Frame;
    let records = window(scene, time).map(&mut take).collect::<Result<Vec<_>, E>>()?;
    let now = notes::shown_at(scene, time, &Records::Take(records.clone())).pop().unwrap_or_default();
    let now = look::as_drawn(scene, frame, &now);
    let last = scene.canvas.frames.max(*scene.take_span([1, scene.last_frame(Clock::Output)]).end());
    // Liquid is drawn in front of gas.
    let (clicked, is_on_liquid) = match *choice {
        Choice::Lasso(ref lasso) => (None, piece::inside(&now, lasso).is_ok()),
        Choice::Click { at, reach } => {
            shape_at(&draw(scene, time, &records), at, reach).map_or((None, false), |shape| (Some(shape), true))
        }
    };
    if let Some(shapes) = (!is_on_liquid).then(|| gas::chosen(scene, time, choice, &records)).flatten() {
        return gas::follow(shapes, [1.min(frame), frame, last], take);
    }
    let particles = match *choice {
        Choice::Lasso(ref lasso) => piece::inside(&now, lasso)?,
        Choice::Click { at, reach } => match clicked {
            Some((Pass::Drops, shape)) => {
                let is_it = |tip_drop: &Circle| tip_drop.center.distance(around(&shape).center) < 1.0;
                match tip_drops(scene, time, &records).into_iter().find(is_it) {
                    Some(tip_drop) => return follow_tip_drop(scene, time, tip_drop, take),
                    None => piece::heart_of(&now, &shape)?,
                }
            }
            shape => island(&now, shape.map(|(_, shape)| shape), at, reach)?,
        },
    };
    let at = piece::middle(&*take(frame)?, &particles).ok_or(Miss::NothingThere)?;
    // A comma flies apart from the particle that it rides with, whatever that touches.
    let is_comma = is_comma(&now, &particles);
    let mingling = |frame| Ok(if is_comma { 0.0 } else { piece::mingling(&*take(frame)?, &particles) });
    let minglings = (1.min(frame)..=last).map(mingling);
    let [first, end] = piece::flight(&minglings.collect::<Result<Vec<_>, E>>()?, 1.min(frame), frame, scene.canvas.fps);
    // One that is still flying at the end of the shot stays hidden as the shot grows.
    let flight = [first, if end < last { end } else { MAX_FRAMES }];
    trimmed(scene, Hidden { particles, flight, frame, at, trail: Vec::new() }, take)
}

/// Whether `piece` may no longer hide what was chosen: the take has moved it, or the look no longer draws its tip
/// drop there. `record` is that of the frame on which it was chosen.
pub fn is_stale(scene: &Scene, piece: &Hidden, record: &Arc<Record>) -> bool {
    let misses = |spot: Circle| {
        let mut unhidden = scene.clone();
        unhidden.notes.hidden.clear();
        let drops = tip_drops(&unhidden, piece.frame.into(), std::slice::from_ref(record));
        has_cel_look(scene) && drops.iter().all(|drop| drop.center.distance(spot.center) > spot.radius)
    };
    // A dissolve takes drops away by itself.
    let is_whole = scene.notes.dissolve.within(piece.frame, 0.0) == 0.0;
    piece::is_stale(piece, record) || (is_whole && piece.spot(piece.frame).is_some_and(misses))
}

/// A drop is drawn as part of other liquid a little before it touches. Hiding it then would redraw that liquid.
fn trimmed<E>(
    scene: &Scene,
    mut piece: Hidden,
    mut take: impl FnMut(Frame) -> Result<Arc<Record>, E>,
) -> Result<Hidden, E> {
    let mut hiding = scene.clone();
    hiding.notes.hidden.push(piece.clone());
    let mut is_apart = |frame: Frame| -> Result<bool, E> {
        let records = window(scene, frame.into()).map(&mut take).collect::<Result<Vec<_>, E>>()?;
        let [before, after] =
            [scene, &hiding].map(|scene| Vec::from_iter(shapes(&draw(scene, frame.into(), &records))));
        Ok(after.iter().all(|shape| before.contains(shape)))
    };
    if is_apart(piece.frame)? {
        for end in piece.flight.iter_mut().filter(|end| **end < MAX_FRAMES) {
            while *end != piece.frame && !is_apart(*end)? {
                *end += (piece.frame - *end).signum();
            }
        }
    }
    Ok(piece)
}

/// Whether all of `ids` carry commas, in a record as it is drawn.
fn is_comma(record: &Record, ids: &Ids) -> bool {
    let markers = record.liquid.particles.iter().filter(|one| one.weight == 0.0 && ids.contains(one.id));
    Ids::of(markers.map(|one| one.id)).as_ref() == Some(ids)
}

/// All the liquid that is joined to what is drawn as `shape`, or with no shape, to the particle under the pen.
fn island(record: &Record, shape: Option<BezPath>, at: Point, reach: f64) -> Result<Ids, Miss> {
    let spacing = f64::from(record.liquid.spacing);
    let Some((seeds, shape)) = shape.and_then(|shape| Some((piece::inside(record, &shape).ok()?, shape))) else {
        return piece::joined_to(record, &piece::nearest(record, at, reach + 2.0 * spacing)?);
    };
    if is_comma(record, &seeds) {
        return Ok(seeds);
    }
    // A thread too thin to be drawn may still join a drop to the main body.
    let is_small = shape.area().abs() < SMALL_FRACTION * spacing * spacing * record.liquid.particles.len() as f64;
    piece::joined_to(record, &seeds).or_else(|miss| if is_small { Ok(seeds) } else { Err(miss) })
}

/// Only the outlines of the take's own liquid are read, so it has no pictures, no splashes and no gas.
fn draw(scene: &Scene, time: f64, records: &[Arc<Record>]) -> Drawing {
    let (scene, mut records, _) = notes::apply(scene, time, &Records::Take(records.into()));
    if let Some(now) = records.last_mut() {
        Arc::make_mut(now).impacts.iter_mut().for_each(|impact| impact.shape.hidden = true);
        Arc::make_mut(now).gas = Default::default();
    }
    look::draw(&scene, &Pictures::default(), time.floor() as Frame, &records)
}

/// Each closed outline of the drawing's liquid, with its pass.
fn shapes(drawing: &Drawing) -> impl Iterator<Item = (Pass, BezPath)> {
    let layers = drawing.layers.iter().filter(|layer| matches!(layer.pass, Pass::Fill | Pass::Drops));
    // The drops' ink and glints lie in the same pass as their fill.
    let fills = layers.filter(|layer| !layer.crisp && (layer.pass == Pass::Fill || layer.name.ends_with("drops")));
    fills.flat_map(|layer| layer.marks.iter().map(|mark| (layer.pass, mark))).flat_map(|(pass, mark)| {
        let parts = match mark {
            Mark::Fill { shape, .. } | Mark::Shaded { shape, .. } if !mark.is_haze() => shape.elements(),
            _ => &[],
        };
        let outlines = parts.chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
        outlines.map(move |outline| (pass, BezPath::from_vec(outline.into())))
    })
}

/// Of the outlines that `at` lies in or near the middle of, the one whose middle is nearest.
fn shape_at(drawing: &Drawing, at: Point, reach: f64) -> Option<(Pass, BezPath)> {
    let is_near = |shape: &BezPath| shape.contains(at) || around(shape).center.distance(at) <= reach;
    let near = shapes(drawing).filter(|(_, shape)| is_near(shape));
    near.min_by(|one, other| around(&one.1).center.distance(at).total_cmp(&around(&other.1).center.distance(at)))
}

fn has_cel_look(scene: &Scene) -> bool {
    scene.materials.iter().any(Material::is_cel_liquid)
}

fn around(shape: &BezPath) -> Circle {
    let bounds = shape.bounding_box();
    Circle::new(bounds.center(), 0.5 * bounds.size().max_side())
}

/// The drops that the cel look adds to the tips of hooks, which have no particles.
fn tip_drops(scene: &Scene, time: f64, records: &[Arc<Record>]) -> Vec<Circle> {
    if !has_cel_look(scene) {
        return Vec::new();
    }
    // With no particle alone, there is no spray.
    let mut records = records.to_vec();
    for record in &mut records {
        Arc::make_mut(record).liquid.particles.iter_mut().for_each(|particle| particle.alone = 0.0);
    }
    let drawing = draw(scene, time, &records);
    shapes(&drawing).filter(|(pass, _)| *pass == Pass::Drops).map(|(_, shape)| around(&shape)).collect()
}

/// A tip drop has no id, so it is matched from drawing to drawing by where it was heading.
fn follow_tip_drop<E: From<Miss>>(
    scene: &Scene,
    time: f64,
    chosen: Circle,
    mut take: impl FnMut(Frame) -> Result<Arc<Record>, E>,
) -> Result<Hidden, E> {
    let (frame, fps) = (time.round() as Frame, scene.canvas.fps);
    let record = take(frame)?;
    // The nearest liquid gives a first guess at its motion, and later shows whether the take has changed.
    let particles: Ids = piece::nearest(&record, chosen.center, f64::MAX)?;
    let witness = record.liquid.particles.iter().find(|one| particles.contains(one.id)).ok_or(Miss::NothingThere)?;
    let drift = velocity(witness) / fps;
    let mut next = |frame: Frame, from: Circle, step: Vec2| -> Result<Option<Circle>, E> {
        let records = window(scene, frame.into()).map(&mut take);
        let found = tip_drops(scene, frame.into(), &records.collect::<Result<Vec<_>, E>>()?);
        let gap = |other: &Circle| other.center.distance(from.center + step);
        let near = found.into_iter().filter(|other| gap(other) <= 2.0 * from.radius + step.length());
        Ok(near.min_by(|one, other| gap(one).total_cmp(&gap(other))))
    };
    let middle = next(frame, chosen, drift * (f64::from(frame) - time))?.unwrap_or(chosen);
    let (mut trail, mut first) = (vec![middle], frame);
    for way in [-1, 1] {
        let (mut from, mut step) = (middle, drift * f64::from(way));
        let frames = (1..=(LONGEST_TRAIL * fps) as Frame).map(|by| frame + way * by);
        for frame in frames.take_while(|&frame| frame >= scene.start()) {
            let Some(found) = next(frame, from, step)? else { break };
            (step, from, first) = (found.center - from.center, found, first.min(frame));
            trail.insert(if way < 0 { 0 } else { trail.len() }, found);
        }
    }
    let flight = [first, first + trail.len() as Frame - 1];
    let trail = trail.iter().map(|spot| [spot.center.x, spot.center.y, spot.radius].map(rounded)).collect();
    let at = position(witness);
    Ok(Hidden { particles, flight, frame, at: [at.x, at.y].map(rounded), trail })
}
