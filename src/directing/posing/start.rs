//! The outline from which the first pose of a motion grows.

use std::f32::consts::TAU;

use glam::Vec2;

use super::matching;
use super::outline::Outline;
use super::silhouette::ROOT;
use super::survey::{Pool, Survey};
use crate::stage::burst::towards;
use crate::stage::space::widen;

/// A wave that leans has come from this many times its lean behind, and from no further than these multiples of its
/// width and its height.
const RUN_UP: f32 = 4.0;
const LONGEST_RUN_UP: Vec2 = Vec2::new(0.5, 1.5);
/// A level start's root reaches its full depth within the inverse of this of its width.
const SHELVING: f32 = 12.0;
/// A shape leaps from a pool that is within this many of its sizes. It starts this much narrower.
const LEAP: f32 = 2.0;
const SLENDER: f32 = 0.6;
/// With nothing to start from, it grows from this fraction of its size.
const SPECK: f32 = 0.02;
/// The radius of a bud, likewise.
const BUD: f32 = 0.06;

/// The start and the pose, vertex for vertex.
pub fn paired_with(pose: &Outline, pool: Option<Pool>, survey: &Survey) -> [Outline; 2] {
    let is_in_pool = pose.0.iter().any(|vertex| Pool::depth(pool, vertex.at) > -1.0);
    if let Some(piece) = (!is_in_pool).then(|| survey.piece(pose, pool)).flatten() {
        return matching::pair(&piece, pose, pool);
    }
    let pose = matching::thinned(pose);
    let ([low, high], middle) = (pose.bounds(), pose.middle());
    let foot = Vec2::new(middle.x, high.y);
    let start = match pool {
        Some(pool) if is_in_pool => levelled(&pose, pool),
        Some(pool) if Pool::depth(Some(pool), foot) > -LEAP * pose.size() => {
            moved(&pose, |at| Vec2::new(middle.x + SLENDER * (at.x - middle.x), at.y - low.y + pool.level))
        }
        _ => {
            let seed = if survey.is_solid(foot + ROOT * Vec2::Y) { foot } else { middle };
            moved(&pose, |at| seed.lerp(at, SPECK))
        }
    };
    [start, pose]
}

/// The same for a material that has no pools. With no piece to start from, it grows from a bud: on the nearest material
/// within reach, or else in its own foot.
pub fn budding(pose: &Outline, survey: &Survey) -> [Outline; 2] {
    let bud = || {
        let (radius, foot) =
            (BUD * pose.size(), pose.0.iter().map(|vertex| vertex.at).max_by(|one, other| one.y.total_cmp(&other.y)));
        let foot = foot.unwrap_or_default();
        let near =
            survey.nearest(foot).map(|particle| particle.0).filter(|at| at.distance(pose.middle()) < pose.size());
        let centre = near.unwrap_or(foot.lerp(pose.middle(), 0.5));
        Outline::through(&Vec::from_iter(
            (0..32_u8).map(|step| widen(centre + radius * towards(TAU * f32::from(step) / 32.0))),
        ))
    };
    matching::pair(&survey.piece(pose, None).unwrap_or_else(bud), pose, None)
}

fn moved(pose: &Outline, to: impl Fn(Vec2) -> Vec2) -> Outline {
    let mut start = pose.clone();
    start.0.iter_mut().for_each(|vertex| (vertex.at, vertex.tip) = (to(vertex.at), 0.0));
    start
}

/// The pose unrolled along the level, from its leftmost foot to its rightmost. The rest of it lies beneath.
fn levelled(pose: &Outline, pool: Pool) -> Outline {
    let count = pose.len();
    let is_hidden = |index: usize| pose.0[index % count].is_hidden(Some(pool));
    let by_x = |one: &usize, other: &usize| pose.at(*one).x.total_cmp(&pose.at(*other).x);
    let first = (0..count).filter(|&index| is_hidden(index + count - 1) && !is_hidden(index)).min_by(by_x);
    let last = (0..count).filter(|&index| !is_hidden(index) && is_hidden(index + 1)).max_by(by_x);
    let Some((first, last)) = first.zip(last) else { return moved(pose, |at| at.with_y(at.y.max(pool.level))) };

    let last = first + (last + count - first) % count;
    let (left, width) = (pose.at(first).x, (pose.at(last).x - pose.at(first).x).max(1.0));
    let run_up = RUN_UP * crest(pose, pool).map_or(0.0, |crest| crest - (left + 0.5 * width));
    let longest = (LONGEST_RUN_UP * Vec2::new(width, pool.level - pose.bounds()[0].y)).min_element().max(0.0);
    let left = left - run_up.clamp(-longest, longest);
    let mut start = moved(pose, |at| at);
    for (run, is_top) in [(first..last, true), (last..first + count, false)] {
        let length = run.clone().map(|index| pose.edge(index).length()).sum::<f32>().max(1e-6);
        let mut t = 0.0_f32;
        for index in run {
            let (across, down) = if is_top { (t, 0.0) } else { (1.0 - t, (SHELVING * t.min(1.0 - t)).min(1.0)) };
            start.0[index % count].at = Vec2::new(left + width * across, pool.level + ROOT * down);
            t += pose.edge(index).length() / length;
        }
    }
    start
}

/// How far across the high parts of the pose lie.
fn crest(pose: &Outline, pool: Pool) -> Option<f32> {
    let moment = |index: usize| {
        let height = (pool.level - pose.at(index).y).max(0.0);
        Vec2::new(pose.at(index).x, 1.0) * pose.edge(index).length() * height * height
    };
    let moment: Vec2 = (0..pose.len()).map(moment).sum();
    (moment.y > 0.0).then(|| moment.x / moment.y)
}
