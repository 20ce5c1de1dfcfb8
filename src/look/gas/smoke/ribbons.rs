//! Thin smoke, as flat bands that twist: wide when seen face on, a thread when seen edge on, and dark on the back.

use glam::{FloatExt, Vec2};

use super::ink::add_strokes;
use super::{Dials, Painting, Subject, Tone};
use crate::gas::billows::{Knot, Part, curve_between};
use crate::gas::{Marker, Role};
use crate::geom::ease::smoothstep_between as ease;
use crate::geom::random;
use crate::numerics::neighbours::Neighbours;

/// Curves are sampled about this many pixels apart.
const STRIDE: f32 = 4.0;
/// A ribbon narrows as it is drawn out, and parts between these many times its first length.
const PARTING: [f32; 2] = [9.0, 22.0];
/// It narrows away, too, where it is pushed together to these fractions of that, before it can crumple.
const CRUMPLING: [f32; 2] = [0.4, 0.1];
/// It is this many times as wide by the end of its life, but for the narrowing.
const SPREAD: f32 = 6.5;
/// It twists by this many radians for each scale of its first length, and each life.
const TWIST: [f32; 2] = [0.42, 2.5];
/// Seen edge on it has this much of its width, in a ragged style and in a smooth one.
const EDGE: [f32; 2] = [0.04, 0.22];
/// A streamer is a rope of thick smoke, and is much the same from any side.
const STREAMER_EDGE: f32 = 0.8;
/// Its ends come to points over this many scales of its first length.
const POINT: f32 = 2.5;
/// A strand hides another only if it is nearer by this much. Otherwise the two merge.
const NEARER: f32 = 6.0;

#[derive(Clone, Copy)]
pub struct Sample {
    pub at: Vec2,
    pub normal: Vec2,
    /// Half of it.
    pub width: f32,
    /// As its knots have them.
    pub along: f32,
    pub hand: f32,
    /// From 1 where its front is seen to -1 where its back is.
    facing: f32,
    depth: f32,
}

pub fn paint(subject: &Subject, dials: &Dials) -> Painting {
    let mut painting = Painting::default();
    let ribbons = Vec::from_iter(subject.shapes().map(|shape| sample(shape, false, dials)).filter(|it| it.len() > 2));
    let all = Vec::from_iter(ribbons.iter().flatten().filter(|sample| sample.width > 0.0));
    let widest = all.iter().map(|sample| sample.width).fold(STRIDE, f32::max);
    let neighbours = Neighbours::new(all.iter().map(|sample| sample.at), widest + STRIDE);
    // How far a place is inside the strands that are at least so near.
    let hidden = |at: Vec2, depth: f32| {
        let near = neighbours.within(at).map(|index| all[index]).filter(|other| other.depth >= depth);
        near.map(|other| other.width - other.at.distance(at)).fold(-STRIDE, f32::max)
    };
    let nearest = all.iter().map(|sample| sample.depth).fold(0.0, f32::max);
    for ribbon in &ribbons {
        add_strokes(&mut painting.fill, &Vec::from_iter(ribbon.iter().map(|sample| (sample.at, sample.width))));
        let sunny = |it: &Sample| (dials.light - it.at).normalize_or_zero().dot(it.normal);
        // A tone covers this much of the width, from the edge on this side.
        let band = |it: &Sample, share: f32, side: f32| {
            let is_under = it.depth + NEARER < nearest;
            let seen = if is_under { ease(0.0, -STRIDE, hidden(it.at, it.depth + NEARER)) } else { 1.0 };
            let width = it.width * share.min(1.0) * seen;
            (it.at + it.normal * (side * (it.width - width)), width)
        };
        let back = |it: &Sample| band(it, 2.0 * dials.shadow * ease(0.1, -1.3, it.facing), -1.0);
        add_strokes(&mut painting.tones[Tone::Shade as usize], &Vec::from_iter(ribbon.iter().map(back)));
        for side in [-1.0, 1.0] {
            let lit = |it: &Sample| {
                band(it, 0.5 * dials.rim * ease(0.0, 0.7, side * sunny(it)) * ease(0.3, 0.8, it.facing), side)
            };
            add_strokes(&mut painting.tones[Tone::Rim as usize], &Vec::from_iter(ribbon.iter().map(lit)));
            let line = |it: &Sample| {
                let width = (0.4 * dials.line * (1.0 - 0.5 * side * sunny(it))).min(0.5 * it.width);
                let at = it.at + it.normal * (side * (it.width + 0.6 * width));
                (at, if width > 0.0 { width * ease(2.0 * width, 0.0, hidden(at, it.depth - NEARER)) } else { 0.0 })
            };
            add_strokes(&mut painting.strokes, &Vec::from_iter(ribbon.iter().map(line)));
        }
    }
    painting
}

/// Points along the ribbon or the streamer that these markers make, if they make one.
pub fn sample(shape: &[&Marker], is_streamer: bool, dials: &Dials) -> Vec<Sample> {
    let mut knots = Vec::from_iter(shape.iter().filter_map(|&marker| match &marker.role {
        Role::Billow(Part::Knot(knot)) if knot.is_streamer() == is_streamer && shown(knot, dials) > 0.0 => {
            Some((marker, knot))
        }
        _ => None,
    }));
    if knots.len() < 2 {
        return Vec::new();
    }
    knots.sort_by(|one, other| one.1.along.total_cmp(&other.1.along));
    let (last, seed) = (knots.len() - 1, shape[0].shape);
    let traits = Vec::from_iter((0..=last).map(|index| {
        let ((marker, knot), [before, after]) =
            (knots[index], [index.max(1) - 1, (index + 1).min(last)].map(|it| knots[it]));
        let length = before.0.position.distance(marker.position) + marker.position.distance(after.0.position);
        let stretch = length / ((after.1.along - before.1.along) * marker.scale).max(1e-6);
        let twist = TWIST[0] * knot.along * (0.7 + 0.6 * random::unit(seed, 1)) + TWIST[1] * marker.age / marker.life;
        (width(marker, knot, stretch, dials), twist + 7.0 * random::unit(seed, 2))
    }));
    let ends = [knots[0].1.along, knots[last].1.along];
    let mut samples = Vec::new();
    for index in 0..last {
        let around = [index.max(1) - 1, index, index + 1, (index + 2).min(last)];
        let [a, b, c, d] = curve_between(around.map(|index| knots[index].0.position));
        let parts = (a.distance(d) / STRIDE).ceil().clamp(1.0, 64.0) as u16;
        samples.extend((0..parts + u16::from(index + 1 == last)).map(|part| {
            let t = f32::from(part) / f32::from(parts);
            let [near, far] = [a.lerp(b, t).lerp(b.lerp(c, t), t), b.lerp(c, t).lerp(c.lerp(d, t), t)];
            let ((one, other), (from, to)) = ((knots[index].1, knots[index + 1].1), (traits[index], traits[index + 1]));
            let (along, normal) = (one.along.lerp(other.along, t), (far - near).normalize_or_zero().perp());
            // As with a broad nib, the way that it runs counts too, so it folds over at each bend.
            let facing = (from.1.lerp(to.1, t)).cos() * normal.x + (from.1.lerp(to.1, t)).sin() * normal.y;
            let edge = if is_streamer { STREAMER_EDGE } else { EDGE[0].lerp(EDGE[1], dials.smoothness) };
            let point = |distance: f32| 1.0 - (1.0 - (distance / POINT).min(1.0)).powi(2);
            let width =
                from.0.lerp(to.0, t) * facing.hypot(edge) * point(along - ends[0]) * point(2.5 * (ends[1] - along));
            Sample {
                at: near.lerp(far, t),
                normal,
                width,
                along,
                hand: one.hand,
                facing,
                depth: one.depth.lerp(other.depth, t),
            }
        }));
    }
    fit_bends(&mut samples);
    samples
}

/// Half the width of a ribbon at a knot, were it seen face on.
fn width(marker: &Marker, knot: &Knot, stretch: f32, dials: &Dials) -> f32 {
    let left = ((marker.life - marker.age) / knot.dying).clamp(0.0, 1.0) * marker.weight.clamp(0.0, 1.0);
    // A narrow one has furthest to spread.
    let spread = 1.0
        + (SPREAD - 1.0) / (1.0 + 5.0 * (marker.radius / marker.scale).powi(2))
            * ease(1.0, 0.0, (marker.life - marker.age) * 0.6 / knot.dying);
    // It wears through at some places sooner than at others, and so splits.
    let weakness = 0.5 + 0.5 * (0.9 * knot.along + 7.0 * random::unit(marker.shape, 3)).sin();
    let worn = (left - 0.7 * (1.0 - dials.wisps * 0.5) * weakness * weakness * (1.0 - left)).max(0.0);
    let narrowing =
        ease(PARTING[1], PARTING[0], stretch) * ease(CRUMPLING[1], CRUMPLING[0], stretch) / stretch.max(1.0).powf(0.4);
    let grown = ease(0.0, knot.swell, marker.age) * dials.size * shown(knot, dials);
    let width = marker.radius * grown * spread * worn * narrowing;
    width / (width * knot.cramped / marker.scale).hypot(1.0)
}

/// A factor on its width in this style.
fn shown(knot: &Knot, dials: &Dials) -> f32 {
    if knot.is_streamer() { (1.0 - dials.thin) * ease(0.0, 0.3, dials.wisps) } else { dials.thin.sqrt() }
}

/// Narrows a ribbon where it bends so tightly that its inner edge would cross itself, and evens out its width.
fn fit_bends(samples: &mut [Sample]) {
    /// The fastest that the half-width may change, for each pixel along.
    const FLARE: f32 = 0.25;
    let gaps = Vec::from_iter(samples.array_windows().map(|[one, next]| one.at.distance(next.at)));
    for (index, gap) in gaps.iter().enumerate() {
        let radius = gap / samples[index].normal.distance(samples[index + 1].normal).max(1e-6);
        samples[index].width = samples[index].width.min(0.8 * radius);
    }
    for (index, gap) in gaps.iter().enumerate() {
        samples[index + 1].width = samples[index + 1].width.min(samples[index].width + FLARE * gap);
    }
    for (index, gap) in gaps.iter().enumerate().rev() {
        samples[index].width = samples[index].width.min(samples[index + 1].width + FLARE * gap);
    }
    for _ in 0..6 {
        let widths = Vec::from_iter(samples.iter().map(|sample| sample.width));
        for (sample, [before, own, after]) in samples[1..].iter_mut().zip(widths.array_windows()) {
            sample.width = (before + own + after) / 3.0;
        }
    }
}
