//! A redrawn edge, which an outline that runs near it takes exactly. Blurred particles alone miss it by a few pixels,
//! and round off its points.

use kurbo::{Point, Rect};

use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Lengths are in the guide's reach.
    SNAP: SnapSettings {
        /// How far a point goes, by its distance.
        near: Smoothstep = Smoothstep(1.0, 0.6),
        /// How far the outline is spared the look's own hooks, by its distance.
        spared: Smoothstep = Smoothstep(1.5, 0.3),
        /// The least cosine between the ways that the two lines run. The far side of a strand runs the other way.
        alike: f64 = -0.2,
        /// The longest stretch that may lie between two neighbouring points, as round a fine tip.
        skipped: f64 = 12.0,
        /// Points that come nearer together than this are merged.
        merged: f64 = 0.04,
    }
}

#[derive(Clone, Debug)]
pub struct Guide {
    /// With the liquid on their right. Each has how strongly it draws the outline, from 0 to 1.
    pub points: Vec<(Point, f64)>,
    /// It acts on an outline up to this far away.
    pub reach: f64,
}

/// The place on a guide that a point is drawn to.
#[derive(Clone, Copy)]
struct Foot {
    /// Counts the guide's points.
    along: f64,
    at: Point,
    pull: f64,
}

impl Guide {
    pub fn bounds(&self) -> Rect {
        super::bounds(self.points.iter().map(|&(at, _)| at)).unwrap_or_default()
    }

    /// How firmly it holds an outline that passes through `at`, from 0 to 1.
    pub fn pull_near(&self, at: Point) -> f64 {
        self.points
            .iter()
            .map(|&(point, pull)| pull * SNAP.spared.at(point.distance(at) / self.reach))
            .fold(0.0, f64::max)
    }

    /// `line` runs clockwise round liquid.
    pub fn snap(&self, line: &mut Polyline) {
        let (area, count) = (self.bounds().inset(self.reach), line.points.len());
        let beside = |index: usize, by: usize| match line.closed {
            true => line.points[(index + count + by - 1) % count],
            false => line.points[(index + by).saturating_sub(1).min(count - 1)],
        };
        let foot = |(index, &at): (usize, &Point)| {
            area.contains(at).then(|| self.foot(at, [beside(index, 0), beside(index, 2)])).flatten()
        };
        let feet = Vec::from_iter(line.points.iter().enumerate().map(foot));
        if feet.iter().all(Option::is_none) {
            return;
        }
        let drawn = |index: usize| feet[index].map_or(line.points[index], |it| line.points[index].lerp(it.at, it.pull));
        let mut points = Vec::with_capacity(count);
        for index in 0..count {
            points.push(drawn(index));
            let next = (index + 1) % count;
            if let (Some(from), Some(to), true) = (feet[index], feet[next], line.closed || next > 0) {
                points.extend(self.between([from, to], [drawn(index), drawn(next)]));
            }
        }
        points.dedup_by(|next, kept| next.distance(*kept) < SNAP.merged * self.reach);
        if points.len() > 3 {
            line.points = points;
        }
    }

    fn foot(&self, at: Point, [before, after]: [Point; 2]) -> Option<Foot> {
        let way = direction(after - before);
        let feet = self.points.windows(2).enumerate().filter_map(|(index, pair)| {
            let (from, side) = (pair[0].0, pair[1].0 - pair[0].0);
            let t = ((at - from).dot(side) / side.hypot2().max(f64::EPSILON)).clamp(0.0, 1.0);
            let gap = (from + side * t).distance_squared(at);
            (gap < self.reach * self.reach && direction(side).dot(way) > SNAP.alike).then_some((gap, index, t))
        });
        let (gap, index, t) = feet.min_by(|one, other| one.0.total_cmp(&other.0))?;
        let ([from, to], along) = ([self.points[index], self.points[index + 1]], index as f64 + t);
        let pull = Lerp(from.1, to.1).at(t) * SNAP.near.at(gap.sqrt() / self.reach);
        (along > 0.0 && along < (self.points.len() - 1) as f64).then_some(Foot {
            along,
            at: from.0.lerp(to.0, t),
            pull,
        })
    }

    /// The guide's own points that lie between two feet, if the chord between those would cut a corner.
    fn between(&self, [from, to]: [Foot; 2], [start, end]: [Point; 2]) -> Vec<Point> {
        let skipped = self.points.get(from.along as usize + 1..to.along.ceil() as usize).unwrap_or_default();
        let way = [from.at].into_iter().chain(skipped.iter().map(|point| point.0)).chain([to.at]);
        let length = Polyline::new(way.collect(), false).length();
        if length > SNAP.skipped * self.reach || length < from.at.distance(to.at) + SNAP.merged * self.reach {
            return Vec::new();
        }
        let point = |(index, &(at, _)): (usize, &(Point, f64))| {
            start.lerp(end, (index + 1) as f64 / (skipped.len() + 1) as f64).lerp(at, from.pull.min(to.pull))
        };
        skipped.iter().enumerate().map(point).collect()
    }
}
