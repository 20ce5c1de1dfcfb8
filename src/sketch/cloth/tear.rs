//! Tearing, by splitting a point of an overstretched thread in two (Müller et al. 2007).

use std::sync::Arc;

use super::fabric::{Fabric, Spring};
use super::piece::Point;
use super::weave::{MeshEdge, Weave, edges};
use crate::geom::random;

/// Stress gathers at the tip of a rip far more sharply than a mesh can show, so strain there counts this many times.
/// That makes one rip run on, where the whole sheet would otherwise shred.
const NOTCH: f64 = 4.0;
/// How much threads differ in strength, which makes a rip wander.
const UNEVENNESS: f32 = 0.25;
const RIPS_AT_ONCE: usize = 2;

/// Breaks threads that are stretched by more than `limit`, and says whether any broke.
pub fn tear(weave: &mut Arc<Weave>, points: &mut Vec<Point>, fabric: &Fabric, limit: f64) -> bool {
    let tips = tips(weave);
    let stress = |thread: &Spring| {
        let [a, b] = thread.ends;
        let ends = if tips[b as usize] { [b, a] } else { [a, b] };
        let weakness = f64::from(1.0 + UNEVENNESS * random::signed(a.into(), b.into()));
        let strain = thread.span(points).length() / thread.length - 1.0;
        (strain * weakness * if tips[ends[0] as usize] { NOTCH } else { 1.0 }, ends)
    };
    let mut strained: Vec<(f64, [u32; 2])> =
        fabric.threads.iter().map(stress).filter(|(stress, _)| *stress > limit).collect();
    if strained.is_empty() {
        return false;
    }
    strained.sort_by(|one, other| other.0.total_cmp(&one.0));
    let weave = Arc::make_mut(weave);
    if weave.triangles.is_empty() {
        snap(weave, strained[0].1);
    } else {
        let ripped =
            strained.into_iter().filter(|&(_, [a, b])| rip(weave, a, b) || (!tips[a as usize] && rip(weave, b, a)));
        ripped.take(RIPS_AT_ONCE).for_each(drop);
    }
    let count = points.len();
    weave.parents[count..].iter().for_each(|&parent| points.push(points[parent as usize]));
    points.len() > count
}

/// Whether each point is the tip of a rip: whole itself, but beside one that is torn.
fn tips(weave: &Weave) -> Vec<bool> {
    let (torn, mut tips) = (weave.torn(), vec![false; weave.rest.len()]);
    if torn.contains(&true) {
        for MeshEdge { ends: [a, b], .. } in edges(&weave.triangles).into_iter().filter(|edge| edge.far.is_none()) {
            tips[a as usize] |= torn[b as usize] && !torn[a as usize];
            tips[b as usize] |= torn[a as usize] && !torn[b as usize];
        }
    }
    tips
}

/// Cuts a strand where this link begins, or where it ends if it is the first. A single link stays whole.
fn snap(weave: &mut Weave, link: [u32; 2]) {
    let find =
        |(number, strand): (usize, &Vec<u32>)| Some((number, strand.array_windows().position(|ends| *ends == link)?));
    let Some((number, index)) = weave.strands.iter().enumerate().find_map(find) else { return };
    let index = index.max(1);
    if index + 1 < weave.strands[number].len() {
        let twin = weave.split(weave.strands[number][index]);
        let rest = [twin].into_iter().chain(weave.strands[number].drain(index + 1..)).collect();
        weave.strands.insert(number + 1, rest);
    }
}

/// Gives the triangles at `point` that lie towards `other` a twin of it. False if that would be all of them or none.
fn rip(weave: &mut Weave, point: u32, other: u32) -> bool {
    let (rest, fan) = (|index: u32| weave.rest[index as usize], fan(weave, point));
    let lies_towards = |&index: &usize| {
        let corners = weave.triangles[index].into_iter();
        corners.map(|corner| (rest(corner) - rest(point)).dot(rest(other) - rest(point))).sum::<f64>() > 1e-6
    };
    let leaving: Vec<usize> = fan.iter().copied().filter(lies_towards).collect();
    let is_still_joined = fan.iter().any(|&index| weave.triangles[index].contains(&other));
    if !is_still_joined || leaving.is_empty() || leaving.len() == fan.len() {
        return false;
    }
    let mut touched: Vec<u32> = fan.iter().flat_map(|&index| weave.triangles[index]).collect();
    touched.push(part(weave, point, &leaving));
    touched.sort_unstable();
    touched.dedup();
    touched.into_iter().for_each(|point| unhinge(weave, point));
    true
}

/// The triangles round a point.
fn fan(weave: &Weave, point: u32) -> Vec<usize> {
    (0..weave.triangles.len()).filter(|&index| weave.triangles[index].contains(&point)).collect()
}

fn part(weave: &mut Weave, point: u32, leaving: &[usize]) -> u32 {
    let twin = weave.split(point);
    for &index in leaving {
        weave.triangles[index] = weave.triangles[index].map(|corner| if corner == point { twin } else { corner });
    }
    twin
}

/// Parts the triangles at `point` that only it still joins, so that nothing hangs by a corner.
fn unhinge(weave: &mut Weave, point: u32) {
    let mut rest = fan(weave, point);
    while let Some(first) = rest.pop() {
        let mut group = vec![first];
        let share_an_edge = |one: usize, other: usize| {
            weave.triangles[one].iter().any(|corner| *corner != point && weave.triangles[other].contains(corner))
        };
        while let Some(next) = rest.iter().position(|&other| group.iter().any(|&one| share_an_edge(one, other))) {
            group.push(rest.remove(next));
        }
        if !rest.is_empty() {
            part(weave, point, &group);
        }
    }
}
