//! A piece of liquid as a director sees it: which particles make a drop, when it flies, and the take without it.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use kurbo::{BezPath, ParamCurveNearest, Point, Shape};

use super::record::{Particle, Record};
use crate::geom::sites::extent;
use crate::numerics::neighbours::Neighbours;
use crate::scene::Frame;
use crate::scene::keys::Pair;
use crate::scene::notes::hidden::{Hidden, Ids};
use crate::stage::space::widen;

/// Particles this many spacings apart are drawn as one piece.
const TOUCH: f32 = 2.5;
/// A particle that touches this many of another piece has joined it. A passing fleck of spray has fewer.
const CROWD: usize = 5;
/// A drop is at most this fraction of the liquid, unless it is all in the air. Anything larger needs a lasso.
const LARGEST_DROP: f64 = 0.25;
/// A flight goes on past other liquid if it comes out again within this many seconds.
const LONGEST_PASS: f64 = 0.25;
/// A piece that is further than this many pixels from where it was chosen is another piece.
const STALE_GAP: f64 = 0.5;

/// Finds which of `particles` touch a place.
fn neighbours(particles: &[&Particle], spacing: f32) -> Neighbours {
    Neighbours::new(particles.iter().map(|particle| place(particle)), TOUCH * spacing)
}

fn place(particle: &Particle) -> Vec2 {
    particle.drawn_position().into()
}

fn point(particle: &Particle) -> Point {
    Point::new(place(particle).x.into(), place(particle).y.into())
}

fn shown(record: &Record) -> impl Iterator<Item = &Particle> {
    record.liquid.particles.iter().filter(|particle| !particle.hidden)
}

/// Why a click or a lasso finds nothing to hide.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Miss {
    #[error("there is nothing there to hide")]
    NothingThere,
    #[error("that is the main body of the liquid; draw a lasso round the part that should go")]
    MainBody,
}

pub fn nearest(record: &Record, at: Point, reach: f64) -> Result<Ids, Miss> {
    let gap = |particle: &&Particle| point(particle).distance(at);
    let nearest = shown(record).filter(|one| gap(one) <= reach).min_by(|one, other| gap(one).total_cmp(&gap(other)));
    Ids::of(nearest.map(|particle| particle.id)).ok_or(Miss::NothingThere)
}

/// The whole of the drop that `seeds` are part of.
pub fn joined_to(record: &Record, seeds: &Ids) -> Result<Ids, Miss> {
    let all: Vec<&Particle> = shown(record).collect();
    let neighbours = neighbours(&all, record.liquid.spacing);
    let mut front: Vec<&Particle> = shown(record).filter(|particle| seeds.contains(particle.id)).collect();
    let mut found: HashMap<u64, &Particle> = front.iter().map(|&particle| (particle.id, particle)).collect();
    while let Some(particle) = front.pop() {
        let touching = neighbours.within(place(particle)).map(|index| all[index]);
        front.extend(touching.filter(|&other| found.insert(other.id, other).is_none()));
    }
    let is_large = found.len() as f64 > LARGEST_DROP * record.liquid.particles.len() as f64;
    let is_resting = |particle: &&Particle| Vec2::from(particle.velocity).length() < 10.0 * record.liquid.spacing;
    if is_large && found.values().any(is_resting) {
        return Err(Miss::MainBody);
    }
    Ids::of(found.into_keys()).ok_or(Miss::NothingThere)
}

/// The particles that lie deepest in `shape`. A drawn drop of spray rides on one of them.
pub fn heart_of(record: &Record, shape: &BezPath) -> Result<Ids, Miss> {
    let depth = |one: &Particle| {
        shape.segments().map(|side| side.nearest(point(one), 0.01).distance_sq).fold(f64::MAX, f64::min)
    };
    let least = 0.5 * within(record, shape).map(depth).fold(0.0, f64::max);
    Ids::of(within(record, shape).filter(|one| depth(one) >= least).map(|particle| particle.id))
        .ok_or(Miss::NothingThere)
}

fn within<'a>(record: &'a Record, shape: &BezPath) -> impl Iterator<Item = &'a Particle> {
    let bounds = shape.bounding_box();
    shown(record).filter(move |particle| bounds.contains(point(particle)) && shape.contains(point(particle)))
}

pub fn inside(record: &Record, lasso: &BezPath) -> Result<Ids, Miss> {
    Ids::of(within(record, lasso).map(|particle| particle.id)).ok_or(Miss::NothingThere)
}

/// The middle of those of `ids` that the record has. They are particles of liquid, or shapes of gas.
pub fn middle(record: &Record, ids: &Ids) -> Option<Pair> {
    let liquid = record.liquid.particles.iter().filter(|particle| ids.contains(particle.id)).map(point);
    let gas = record.gas.markers.iter().filter(|marker| ids.contains(marker.shape)).map(|it| widen(it.position));
    let (sum, count) =
        liquid.chain(gas).fold((kurbo::Vec2::ZERO, 0.0), |(sum, count), at| (sum + at.to_vec2(), count + 1.0));
    (count > 0.0).then(|| [sum.x, sum.y].map(|total| (100.0 * total / count).round() / 100.0))
}

/// Whether the piece is not where it was chosen, on the record of that frame.
pub fn is_stale(piece: &Hidden, record: &Record) -> bool {
    let point = |[x, y]: Pair| Point::new(x, y);
    middle(record, &piece.particles).is_none_or(|now| point(now).distance(point(piece.at)) > STALE_GAP)
}

/// The fraction of the piece that has joined other liquid.
pub fn mingling(record: &Record, ids: &Ids) -> f64 {
    let (own, others): (Vec<&Particle>, Vec<&Particle>) =
        record.liquid.particles.iter().partition(|one| ids.contains(one.id));
    let (low, high) = extent(own.iter().map(|one| place(one)));
    let reach = TOUCH * record.liquid.spacing;
    let is_near = |other: &&Particle| place(other).cmpge(low - reach).all() && place(other).cmple(high + reach).all();
    let others = neighbours(&Vec::from_iter(others.into_iter().filter(is_near)), record.liquid.spacing);
    own.iter().filter(|one| others.within(place(one)).count() >= CROWD).count() as f64 / own.len().max(1) as f64
}

/// The frames round `chosen` on which a piece is about as much apart from other liquid as it is then.
/// `minglings` is how much it has joined on each frame from `start`.
pub fn flight(minglings: &[f64], start: Frame, chosen: Frame, fps: f64) -> [Frame; 2] {
    let on = |frame: Frame| usize::try_from(frame - start).ok().and_then(|index| minglings.get(index)).copied();
    let most = 1.5 * on(chosen).unwrap_or(0.0) + 0.05;
    let longest_pass = (LONGEST_PASS * fps).ceil() as Frame;
    [-1, 1].map(|way| {
        let onwards = |&frame: &Frame| {
            (1..=longest_pass)
                .map(|by| frame + way * by)
                .find(|&next| on(next).is_some_and(|fraction| fraction <= most))
        };
        std::iter::successors(Some(chosen), onwards).last().unwrap_or(chosen)
    })
}

/// The record with what is hidden marked so. The particles stay, so that all else is drawn as it was.
pub fn without(hidden: &[Hidden], mut record: Arc<Record>) -> Arc<Record> {
    let frame = record.frame;
    for piece in hidden.iter().filter(|piece| piece.is_in_flight(frame) && piece.trail.is_empty()) {
        let Record { liquid, gas, .. } = Arc::make_mut(&mut record);
        liquid.particles.iter_mut().for_each(|particle| particle.hidden |= piece.particles.contains(particle.id));
        gas.markers.iter_mut().for_each(|marker| marker.hidden |= piece.particles.contains(marker.shape));
    }
    record
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pool 60 particles wide and 10 deep whose surface is at y = 100, and a drop of 3 x 3 whose top is at `height`.
    fn record(height: f32) -> Record {
        let block = |first: u64, width: u64, count: u64, [x, y]: [f32; 2]| {
            let position = move |index: u64| [x + 3.0 * (index % width) as f32, y + 3.0 * (index / width) as f32];
            (0..count).map(move |index| Particle {
                id: first + index,
                position: position(index),
                weight: 1.0,
                ..Particle::default()
            })
        };
        let particles = block(0, 60, 600, [0.0, 100.0]).chain(block(1000, 3, 9, [90.0, height])).collect();
        Record::of_liquid(0, 3.0, particles)
    }

    #[test]
    fn a_click_takes_a_whole_drop_but_never_the_pool() {
        let click = |x, y| joined_to(&record(40.0), &nearest(&record(40.0), Point::new(x, y), 8.0)?);
        assert_eq!(click(85.0, 40.0), Ok("1000-1008".parse().unwrap()));
        assert_eq!((click(20.0, 110.0), click(20.0, 40.0)), (Err(Miss::MainBody), Err(Miss::NothingThere)));
    }

    #[test]
    fn a_flight_runs_from_leaving_to_landing_and_past_a_brief_touch() {
        let heights = [110.0, 105.0, 70.0, 40.0, 110.0, 40.0, 70.0, 110.0, 110.0, 110.0, 110.0, 40.0];
        let minglings = heights.map(|height| mingling(&record(height), &"1000-1008".parse().unwrap()));
        assert_eq!(flight(&minglings, 1, 4, 12.0), [3, 7]);
    }
}
