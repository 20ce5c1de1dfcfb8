//! The picture as a row of narrow columns, and values that vary along it.

use std::ops::Range;

use crate::look::perspective::Perspective;

/// No plane reaches further than this from the slice, in the perspective's distances.
const FURTHEST: f64 = 1.15;

/// They tile the canvas from its left side to its right.
#[derive(Clone, Copy)]
pub struct Columns {
    pub step: f64,
    pub count: usize,
}

impl Columns {
    /// About `step` wide.
    pub fn across(width: f64, step: f64) -> Self {
        let count = (width / step).ceil().max(2.0);
        Self { step: width / count, count: count as usize }
    }

    pub fn x(self, index: usize) -> f64 {
        (index as f64 + 0.5) * self.step
    }

    /// Those whose middles lie from `left` up to `right`.
    pub fn between(self, left: f64, right: f64) -> Range<usize> {
        let index = |x: f64| ((x / self.step - 0.5).ceil() as usize).min(self.count);
        index(left)..index(right)
    }

    /// `values` are those of the columns from `first` on.
    pub fn profile(self, first: usize, values: Vec<f64>) -> Profile {
        Profile { first: self.x(first), step: self.step, values }
    }

    /// How far a level patch reaches towards the viewer, and away, at each column.
    ///
    /// The square of the reach solves u″ = u / ℓ² − 2, where ℓ is the column's `slack`. With no slack a column is outside
    /// the patch, and with a great deal the patch is a circle, u = (x − a)(b − x). In between it is a strip √2 ℓ wide on
    /// each side. So patches join and part smoothly as ℓ changes. The picture's sides are mirrors.
    pub fn reaches(self, slack: &[f64], view: Perspective) -> Vec<f64> {
        let furthest = furthest(view);
        let hold = |&slack: &f64| (self.step / slack.clamp(1e-3, 100.0 * furthest)).powi(2);
        let holds = Vec::from_iter(slack.iter().map(hold));
        let squares = solve(&holds, &vec![2.0 * self.step * self.step; slack.len()], |_| 1.0);
        let limited = |square: f64| (square / (1.0 + (square / furthest.powi(2)).powi(2)).sqrt()).sqrt();
        squares.into_iter().map(limited).collect()
    }

    /// The curve that keeps nearest to `values`, each with its weight, and has no bend much shorter than `length`.
    pub fn smoothed(self, values: &[f64], weights: &[f64], length: impl Fn(usize) -> f64) -> Vec<f64> {
        let loads = Vec::from_iter(values.iter().zip(weights).map(|(value, weight)| value * weight));
        solve(weights, &loads, |index| (length(index).min(length(index + 1)) / self.step).powi(2))
    }
}

/// The reach of a lake.
pub fn furthest(view: Perspective) -> f64 {
    FURTHEST * view.distance()
}

/// The runs of indices below `count` for which `is_in` holds.
pub fn runs(count: usize, is_in: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in (0..count).filter(|&index| is_in(index)) {
        match runs.last_mut().filter(|run| run.end == index) {
            Some(run) => run.end += 1,
            None => runs.push(index..index + 1),
        }
    }
    runs
}

/// Where a chain of springs comes to rest, by the Thomas algorithm. Each node is held to 0 and loaded, and `link` gives
/// the stiffness between it and the next.
fn solve(holds: &[f64], loads: &[f64], link: impl Fn(usize) -> f64) -> Vec<f64> {
    let (mut rests, mut follows) = (Vec::with_capacity(holds.len()), Vec::with_capacity(holds.len()));
    let (mut held, mut loaded) = (0.0, 0.0);
    for (index, (hold, load)) in holds.iter().zip(loads).enumerate() {
        let next = if index + 1 < holds.len() { link(index) } else { 0.0 };
        let (hold, load) = (hold + held, load + loaded);
        let follow = next / (hold + next);
        rests.push(load / (hold + next));
        follows.push(follow);
        (held, loaded) = (hold * follow, load * follow);
    }
    for index in (1..rests.len()).rev() {
        rests[index - 1] += follows[index - 1] * rests[index];
    }
    rests
}

/// A value for each of a run of columns. Past its ends it keeps its last.
#[derive(Clone)]
pub struct Profile {
    first: f64,
    step: f64,
    pub values: Vec<f64>,
}

impl Profile {
    #[inline]
    pub fn at(&self, x: f64) -> f64 {
        let last = self.values.len() - 1;
        let place = ((x - self.first) / self.step).clamp(0.0, last as f64);
        let index = place as usize;
        let (left, fraction) = (self.values[index], place - index as f64);
        if fraction > 0.0 { left + (self.values[index + 1] - left) * fraction } else { left }
    }

    pub fn largest(&self) -> f64 {
        self.values.iter().copied().fold(f64::MIN, f64::max)
    }
}
