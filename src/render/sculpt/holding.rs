//! Which things a grab holds, and how firmly.

use kurbo::Point;

use super::cast::{Key, Kind, Sample, narrow};
use super::grab::Grab;
use crate::numerics::neighbours::Neighbours;

/// Particles this many spacings apart are of one piece.
const TOUCH: f64 = 2.2;
/// A particle with less weight than this joins nothing.
const FAINT: f32 = 0.15;

/// A sample, where it is drawn after the sculpts so far.
pub type Placed<'a> = (&'a Sample, Point);

/// A piece that lies wholly within reach is held whole, and any other by the falloff. With `one_piece`, only the piece
/// that is nearest to the pen is held, and only as far as it is joined within reach.
pub fn held<'a>(
    grab: &Grab,
    placed: impl Iterator<Item = Placed<'a>>,
    spacing: f64,
    one_piece: bool,
) -> Vec<(Key, Point, f64)> {
    let touch = TOUCH * spacing;
    let is_near = |(sample, at): &Placed| grab.distance(*at) < grab.radius + touch + f64::from(sample.radius);
    let mut near = Vec::from_iter(placed.filter(is_near));
    if grab.root.is_some() {
        near.retain(|(_, at)| grab.hold(*at) > 0.0);
    }
    let pieces = pieces(&near, touch);
    let mut is_whole = vec![grab.root.is_none(); near.len()];
    for (&(sample, at), &piece) in near.iter().zip(&pieces) {
        is_whole[piece] &= sample.kind != Kind::Speck && grab.distance(at) < grab.radius;
    }
    let gap = |index: &usize| near[*index].1.distance(grab.at) - f64::from(near[*index].0.radius);
    let shown = (0..near.len()).filter(|&index| near[index].0.weight >= FAINT);
    let chosen = shown.min_by(|one, other| gap(one).total_cmp(&gap(other))).map(|index| pieces[index]);
    let hold = |(&(sample, at), &piece): (&Placed, &usize)| match one_piece {
        true if chosen != Some(piece) => None,
        _ => Some((sample.key, at, if is_whole[piece] { 1.0 } else { grab.hold(at) })),
    };
    near.iter().zip(&pieces).filter_map(hold).collect()
}

/// For each sample, the index of the first of its piece.
fn pieces(placed: &[Placed], touch: f64) -> Vec<usize> {
    let neighbours = Neighbours::new(placed.iter().map(|it| narrow(it.1)), touch as f32);
    let joins = |index: usize| placed[index].0.is_bulk() && placed[index].0.weight >= FAINT;
    let mut pieces = vec![usize::MAX; placed.len()];
    for seed in (0..placed.len()).filter(|&index| joins(index)) {
        let mut front = Vec::from_iter((pieces[seed] == usize::MAX).then_some(seed));
        front.iter().for_each(|&index| pieces[index] = seed);
        while let Some(here) = front.pop() {
            for other in neighbours.within(narrow(placed[here].1)) {
                if pieces[other] == usize::MAX && placed[other].0.material == placed[seed].0.material {
                    pieces[other] = seed;
                    front.extend(joins(other).then_some(other));
                }
            }
        }
    }
    let mut drapes = Vec::new();
    for index in 0..placed.len() {
        let (sample, at) = placed[index];
        let under = || {
            let is_under = |other: &usize| placed[*other].1.distance(at) < touch + f64::from(sample.radius);
            (0..placed.len()).filter(|&other| joins(other)).find(is_under).map(|other| pieces[other])
        };
        pieces[index] = match sample.kind {
            _ if pieces[index] != usize::MAX => pieces[index],
            Kind::Comma | Kind::Guide => under().unwrap_or(index),
            Kind::Cloth(_) => {
                drapes.iter().copied().find(|&it: &usize| placed[it].0.kind == sample.kind).unwrap_or_else(|| {
                    drapes.push(index);
                    index
                })
            }
            Kind::Liquid | Kind::Added | Kind::Speck => index,
        };
    }
    pieces
}
