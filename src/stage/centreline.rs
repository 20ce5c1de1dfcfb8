//! A stroke's centre line by arc length, with its corners rounded enough for liquid to turn them.

use glam::Vec2;

use super::space::narrow;
use crate::geom::polyline::Polyline;
use crate::geom::sites::extent;

const MAX_POINTS: usize = 4096;
/// Points are this many half-widths apart, but between these lengths.
const POINT_SPACING: f32 = 0.25;
const POINT_SPACING_LIMITS: [f32; 2] = [0.25, 2.0];
/// Corners are rounded by a Gaussian whose σ is this many half-widths, but at most this fraction of the length.
const ROUNDING: f32 = 0.45;
const MAX_ROUNDING: f32 = 0.05;
const MAX_BLUR_PASSES: usize = 400;
/// A stride that rounding has shrunk keeps this fraction of its length, so that nothing divides by zero.
const MIN_STRIDE: f32 = 0.05;
/// A search goes back by at most this many points, and only while neighbouring tangents have a cosine over this.
const MAX_STEPS_BACK: usize = 4;
const STRAIGHT: f32 = 0.95;
/// A bin of a `Vicinity` is this fraction of its reach, unless a side would then have more bins than this.
const BIN_SIZE: f32 = 0.4;
const MAX_BINS: f32 = 256.0;

pub struct Centreline {
    /// Evenly spaced along the line as it was drawn.
    pub points: Vec<Vec2>,
    pub tangents: Vec<Vec2>,
    /// The length from each point to the next, which rounding makes shorter in a corner.
    pub strides: Vec<f32>,
    pub length: f32,
    pub closed: bool,
}

impl Centreline {
    /// Enough points for a band of half-width `radius` along `line`.
    pub fn point_count(line: &Polyline, radius: f32) -> usize {
        let [shortest, longest] = POINT_SPACING_LIMITS;
        ((line.length() as f32 / (POINT_SPACING * radius).clamp(shortest, longest)) as usize + 2).min(MAX_POINTS)
    }

    pub fn new(line: &Polyline, count: usize, radius: f32) -> Self {
        let mut points: Vec<Vec2> = line.resampled(count).into_iter().map(narrow).collect();
        let stride = (line.length() as f32 / (count - 1) as f32).max(1e-6);
        // Each pass adds half a stride squared to the variance of the blur.
        let blur = (ROUNDING * radius).min(MAX_ROUNDING * line.length() as f32) / stride;
        for _ in 0..((2.0 * blur * blur).ceil() as usize).min(MAX_BLUR_PASSES) {
            let mut before = points[0];
            for i in 1..count - 1 {
                let smoothed = 0.25 * (before + points[i + 1]) + 0.5 * points[i];
                before = std::mem::replace(&mut points[i], smoothed);
            }
        }
        let mut last = Vec2::X;
        let tangents = (0..count).map(|i| {
            last = (points[(i + 1).min(count - 1)] - points[i.saturating_sub(1)]).normalize_or(last);
            last
        });
        let strides: Vec<f32> =
            points.windows(2).map(|pair| pair[0].distance(pair[1]).max(MIN_STRIDE * stride)).collect();
        Self { tangents: tangents.collect(), length: strides.iter().sum(), strides, points, closed: line.closed }
    }

    /// The index of the last point. A place on the centreline is an index from 0 to this, whole or not.
    pub fn end(&self) -> f32 {
        (self.points.len() - 1) as f32
    }

    /// The stride that `place` is on, and how far along it.
    #[inline]
    pub fn split(&self, place: f32) -> (usize, f32) {
        let index = (place as i32).clamp(0, self.strides.len() as i32 - 1);
        (index as usize, (place - index as f32).clamp(0.0, 1.0))
    }

    /// The point and the tangent at `place`.
    #[inline]
    pub fn frame(&self, place: f32) -> (Vec2, Vec2) {
        let (i, fraction) = self.split(place);
        let tangent = self.tangents[i].lerp(self.tangents[i + 1], fraction).normalize_or(self.tangents[i + 1]);
        (self.points[i].lerp(self.points[i + 1], fraction), tangent)
    }

    /// Positive where it turns towards the tangent's `perp`.
    #[inline]
    pub fn curvature(&self, place: f32) -> f32 {
        let (i, _) = self.split(place);
        self.tangents[i].perp_dot(self.tangents[i + 1]) / self.strides[i]
    }

    /// The place abreast of `at`, found by walking from `from`, so that a crossing can't confuse it. It is past
    /// either end of the centreline if `at` is.
    #[inline]
    pub fn follow(&self, from: f32, at: Vec2) -> f32 {
        let ahead = |i: usize| (at - self.points[i]).dot(self.tangents[i]);
        let (mut i, _) = self.split(from);
        while i + 1 < self.strides.len() && ahead(i + 1) >= 0.0 {
            i += 1;
        }
        // No further back than a step could have carried it: inside a hairpin, the way back never ends.
        let earliest = (from as usize).saturating_sub(MAX_STEPS_BACK);
        while i > earliest && ahead(i) < 0.0 && self.tangents[i].dot(self.tangents[i - 1]) > STRAIGHT {
            i -= 1;
        }
        match (ahead(i), ahead(i + 1)) {
            (_, past) if past >= 0.0 && i + 1 == self.strides.len() => self.end() + past / self.strides[i],
            (short, _) if short < 0.0 && i == 0 => short / self.strides[0],
            (short, _) if short < 0.0 => i as f32,
            (behind, past) => i as f32 + behind / (behind - past).max(1e-9),
        }
    }
}

/// Finds the point of a centreline that is near a place.
pub struct Vicinity {
    origin: Vec2,
    per_bin: f32,
    size: [usize; 2],
    nearest: Vec<u16>,
}

impl Vicinity {
    const NONE: u16 = u16::MAX;

    /// Covers all within `reach` of the centreline, and a little more.
    pub fn new(centreline: &Centreline, reach: f32) -> Self {
        let (low, high) = extent(centreline.points.iter().copied());
        let bin = (BIN_SIZE * reach).max((high - low).max_element() / MAX_BINS).max(1.0);
        let reach = reach + bin + centreline.strides.iter().copied().fold(0.0, f32::max);
        let (origin, extent) = (low - reach, (high - low + 2.0 * reach) / bin);
        let size = extent.to_array().map(|bins| bins as usize + 1);
        let mut nearest = vec![(reach * reach, Self::NONE); size[0] * size[1]];
        for (index, &point) in centreline.points.iter().enumerate() {
            let [first, last] = [-reach, reach].map(|reach| ((point + reach - origin) / bin).as_uvec2());
            for row in first.y as usize..=(last.y as usize).min(size[1] - 1) {
                for column in first.x as usize..=(last.x as usize).min(size[0] - 1) {
                    let apart = point.distance_squared(origin + bin * (Vec2::new(column as f32, row as f32) + 0.5));
                    let best = &mut nearest[row * size[0] + column];
                    if apart < best.0 {
                        *best = (apart, index as u16);
                    }
                }
            }
        }
        Self { origin, per_bin: 1.0 / bin, size, nearest: nearest.into_iter().map(|best| best.1).collect() }
    }

    #[inline]
    pub fn nearest(&self, at: Vec2) -> Option<usize> {
        let bin = (at - self.origin) * self.per_bin;
        let inside = bin.x >= 0.0 && bin.y >= 0.0 && bin.x < self.size[0] as f32 && bin.y < self.size[1] as f32;
        let index = inside.then(|| self.nearest[bin.y as usize * self.size[0] + bin.x as usize])?;
        (index != Self::NONE).then_some(index.into())
    }
}
