//! Pairs the vertices of two outlines, by the cheapest path through all pairs (after Sederberg and Greenwood 1992).

use std::f32::consts::TAU;

use glam::Vec2;

use super::outline::{Outline, VERTICES, Vertex, blur, divide, headings, turn};
use super::survey::Pool;

/// How many vertices paired outlines have.
const PAIRS: usize = 192;
/// The best place to start is sought among this many.
const STARTS: usize = 64;
/// What a pair costs for each squared difference: of heading in radians, of place in sizes, of being a tip, and of being
/// hidden in a pool.
const TURNING: f32 = 0.5;
const MOVING: f32 = 4.0;
const TIPS: f32 = 20.0;
const HIDING: f32 = 1.5;
/// The steps that the path may take along the two, and the cost of their being unequal.
const STEPS: [[usize; 2]; 9] = [[1, 1], [1, 2], [2, 1], [1, 3], [3, 1], [2, 3], [3, 2], [1, 5], [5, 1]];
const STRETCHING: f32 = 0.5;
/// Passes of diffusion over the path, so that neighbours move alike.
const SMOOTHING: usize = 40;
/// A whole turn of an outline gets as many vertices as this fraction of its length, which keeps its corners.
const CORNERS: f32 = 0.12;

#[derive(Clone, Copy)]
struct Feature {
    heading: f32,
    place: Vec2,
    tip: f32,
    hidden: f32,
}

/// Both, vertex for vertex.
pub fn pair(one: &Outline, other: &Outline, pool: Option<Pool>) -> [Outline; 2] {
    let outlines = [one, other].map(|outline| outline.evenly(VERTICES));
    let size = one.size().max(other.size());
    let [ones, others] = outlines.each_ref().map(|outline| features(outline, size, pool));
    let stride = VERTICES / STARTS;
    let few = |features: &[Feature], start: usize| Vec::from_iter(round_from(features, start).step_by(stride));
    let cost = |&start: &usize| cheapest(&few(&ones, 0), &few(&others, start)).0.to_bits();
    let start = (0..VERTICES).step_by(stride).min_by_key(cost).unwrap_or(0);
    let (_, path) = cheapest(&Vec::from_iter(round_from(&ones, 0)), &Vec::from_iter(round_from(&others, start)));

    // Evenly along the path, how far each outline is ahead of an even pace goes round a ring, and can be blurred.
    let lengths = Vec::from_iter(path.windows(2).map(|step| (step[1] - step[0]).element_sum()));
    let along = |index: f32| path[index as usize].lerp(path[(index as usize + 1).min(path.len() - 1)], index.fract());
    let cuts = divide(&lengths, VERTICES).into_iter().enumerate();
    let mut leads = Vec::from_iter(cuts.map(|(pace, index)| along(index) - pace as f32));
    blur(&mut leads, SMOOTHING);
    let paired = |side: usize| {
        let indices = leads.iter().enumerate().map(|(pace, lead)| lead[side] + (pace + side * start) as f32);
        Outline(indices.map(|index| outlines[side].sample(index)).collect())
    };
    thin([paired(0), paired(1)])
}

/// With as many vertices as `pair` would give it.
pub fn thinned(outline: &Outline) -> Outline {
    let [thinned] = thin([outline.clone()]);
    thinned
}

fn thin<const COUNT: usize>(outlines: [Outline; COUNT]) -> [Outline; COUNT] {
    let perimeters = outlines.each_ref().map(Outline::perimeter);
    let measure = |index: usize| {
        let of = |(outline, perimeter): (&Outline, f32)| {
            let bend = turn(outline.chord(index, 1), outline.chord(index + 1, 1)).abs();
            outline.edge(index).length() + CORNERS * perimeter * bend / TAU
        };
        outlines.iter().zip(perimeters).map(of).sum()
    };
    let cuts = divide(&Vec::from_iter((0..outlines[0].len()).map(measure)), PAIRS);
    outlines.map(|outline| Outline(cuts.iter().map(|&index| outline.sample(index)).collect()))
}

fn features(outline: &Outline, size: f32, pool: Option<Pool>) -> Vec<Feature> {
    let (middle, chords) = (outline.middle(), (0..VERTICES).map(|index| outline.chord(index, VERTICES / STARTS)));
    let feature = |(vertex, heading): (&Vertex, f32)| Feature {
        heading,
        place: (vertex.at - middle) / size,
        tip: vertex.tip,
        hidden: f32::from(vertex.is_hidden(pool)),
    };
    outline.0.iter().zip(headings(chords)).map(feature).collect()
}

/// Once round, and on to `start` again.
fn round_from(features: &[Feature], start: usize) -> impl Iterator<Item = Feature> {
    (start..=start + features.len()).map(|index| {
        let feature = features[index % features.len()];
        Feature { heading: feature.heading + TAU * (index / features.len()) as f32, ..feature }
    })
}

/// The cost of the cheapest path from the first of both to the last, and the pairs of indices on it.
fn cheapest(ones: &[Feature], others: &[Feature]) -> (f32, Vec<Vec2>) {
    let count = ones.len();
    let apart = ones.iter().zip(others).map(|(one, other)| one.heading - other.heading).sum::<f32>() / count as f32;
    let whole_turns = TAU * (apart / TAU).round();
    let square = |value: f32| value * value;
    let mut best = vec![(f32::INFINITY, 0.0, STEPS[0]); count * count];
    for (row, column) in (0..count).flat_map(|row| (0..count).map(move |column| (row, column))) {
        let (one, other) = (ones[row], others[column]);
        let cost = TURNING * square(one.heading - other.heading - whole_turns)
            + MOVING * one.place.distance_squared(other.place)
            + TIPS * square(one.tip - other.tip)
            + HIDING * square(one.hidden - other.hidden);
        let mut here = (if row + column == 0 { 0.0 } else { f32::INFINITY }, cost, STEPS[0]);
        for step @ [down, across] in STEPS.into_iter().filter(|&[down, across]| down <= row && across <= column) {
            let ((so_far, last_cost, _), length) =
                (best[(row - down) * count + column - across], (down + across) as f32);
            let total =
                so_far + 0.5 * (cost + last_cost) * length + STRETCHING * square(down as f32 - across as f32) / length;
            if total < here.0 {
                here = (total, cost, step);
            }
        }
        best[row * count + column] = here;
    }
    let back = |&[row, column]: &[usize; 2]| {
        let [down, across] = best[row * count + column].2;
        Some([row.checked_sub(down)?, column.checked_sub(across)?])
    };
    let path =
        std::iter::successors(Some([count - 1; 2]), back).map(|[row, column]| Vec2::new(row as f32, column as f32));
    let mut path = Vec::from_iter(path);
    path.reverse();
    (best[count * count - 1].0, path)
}
