//! The outlines between two, by blending the lengths and the angles of their edges (Sederberg, Gao, Wang and Mu 1993).
//!
//! Edges so blended don't quite close, and let the two sides of a neck drift. So the outline is the one that fits them
//! best, together with struts across it and ties that keep its root in place.

use std::f32::consts::TAU;

use glam::Vec2;

use super::outline::{Outline, headings, turn};
use super::survey::Pool;
use crate::numerics::network::Network;

/// A vertex this many sizes from its straight way costs as much as an edge that is wrong by its whole length. The second
/// is for one that is hidden in a pool throughout.
const SLACK: [f32; 2] = [0.6, 0.02];
/// The stiffness of a strut, beside that of an edge.
const STRUTS: f32 = 0.3;
/// A strut joins vertices whose normals have a cosine below this.
const OPPOSITE: f32 = -0.5;

/// From one vertex to another, with the radians through which it turns.
struct Member {
    ends: [usize; 2],
    turn: f32,
    stiffness: f32,
}

/// For each vertex of `outlines`, which are paired, its places a third and two thirds of the way.
pub fn thirds(outlines: &[Outline; 2], pool: Option<Pool>) -> Vec<[Vec2; 2]> {
    let ([from, to], count) = (outlines, outlines[0].len());
    let size = from.size().max(to.size());
    let length = |index: usize| (0.5 * (from.edge(index).length() + to.edge(index).length())).max(1e-3);
    let mut members = Vec::from_iter(edge_turns(outlines).into_iter().enumerate().map(|(index, turn)| Member {
        ends: [index, (index + 1) % count],
        turn,
        stiffness: length(index).recip(),
    }));
    let struts = (0..count).filter_map(|index| strut(outlines, index, length(index), &members));
    members.extend(Vec::from_iter(struts));

    let tie = |index: usize| {
        let is_root = outlines.iter().all(|outline| outline.0[index].is_hidden(pool));
        let slack = SLACK[usize::from(is_root)] * size;
        f64::from(length(index) / (slack * slack))
    };
    let mut network = Network::new((0..count).map(tie).collect());
    members.iter().for_each(|member| network.link(member.ends[0], member.ends[1], member.stiffness.into()));

    let [early, late] = [1.0 / 3.0, 2.0 / 3.0].map(|t| {
        let straight = |index: usize| from.at(index).lerp(to.at(index), t);
        let mut loads = vec![Vec2::ZERO; count];
        for &Member { ends: [start, end], turn, stiffness } in &members {
            let [was, will] = [from, to].map(|outline| outline.at(end) - outline.at(start));
            let (sin, cos) = libm::sincosf((t - 1.0) * turn);
            let heading = Vec2::new(cos, sin).rotate(will.normalize_or_zero());
            let wanted = heading * (was.length() + t * (will.length() - was.length()));
            let pull = stiffness * (wanted - (straight(end) - straight(start)));
            (loads[start], loads[end]) = (loads[start] - pull, loads[end] + pull);
        }
        let [x, y] = [0, 1].map(|axis| network.solve(loads.iter().map(|load| load[axis].into()).collect()));
        Vec::from_iter((0..count).map(|index| straight(index) + Vec2::new(x[index] as f32, y[index] as f32)))
    });
    early.into_iter().zip(late).map(Into::into).collect()
}

/// Neighbours turn the same way round, even through more than half a turn.
fn edge_turns(outlines: &[Outline; 2]) -> Vec<f32> {
    let count = outlines[0].len();
    let [from, to] = outlines.each_ref().map(|outline| headings((0..count).map(|index| outline.edge(index))));
    let turns = Vec::from_iter(from.iter().zip(to).map(|(from, to)| to - from));
    let whole_turns = TAU * (turns.iter().sum::<f32>() / (TAU * count as f32)).round();
    turns.into_iter().map(|turn| turn - whole_turns).collect()
}

/// To the nearest vertex that lies across the inside from `start` in both outlines.
fn strut(outlines: &[Outline; 2], start: usize, spacing: f32, edges: &[Member]) -> Option<Member> {
    let spans = |end: usize| outlines.each_ref().map(|outline| outline.at(end) - outline.at(start));
    let is_across = |&end: &usize| {
        outlines.iter().zip(spans(end)).all(|(outline, span)| {
            let [here, there] = [start, end].map(|index| outline.outward(index));
            here.dot(there) < OPPOSITE && here.dot(span) < 0.0 && there.dot(span) > 0.0
        })
    };
    let length = |end: usize| spans(end).map(Vec2::length).into_iter().fold(spacing, f32::max);
    let end = (0..edges.len()).filter(is_across).min_by_key(|&end| length(end).to_bits())?;
    let ([was, will], beside) = (spans(end), 0.5 * (edges[start].turn + edges[end].turn));
    let turn = turn(was, will);
    let stiffness = STRUTS * spacing / (length(end) * length(end));
    Some(Member { ends: [start, end], turn: turn + TAU * ((beside - turn) / TAU).round(), stiffness })
}
