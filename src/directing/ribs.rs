//! The inside of a shape, as ribs that run square from its outline to its medial axis (Blum 1967).
//!
//! The disc at the end of each rib touches the outline at its foot, and together those discs are the shape. A point is
//! named by its rib and its depth, so it follows the outline through any change.

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use crate::geom::polyline::Polyline;
use crate::geom::sites::extent;
use crate::stage::space::narrow;

/// An outline is sampled no more often than this in all, and each of its loops at least this often.
const MOST_RIBS: f64 = 2400.0;
const FEWEST_RIBS: usize = 8;
/// Points are searched in bundles of this many.
const BUNDLE: usize = 24;
/// The two sides of the outline are told apart this many samples from it.
const PROBE: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Rib {
    pub foot: Vec2,
    pub inward: Vec2,
    /// It is 0 where the outline is no edge, as where two pieces overlap.
    pub length: f32,
    /// How much of the outline it stands for.
    pub width: f32,
}

/// One of a shape's loops, and the fraction of the way round it. That may count on past a whole turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub line: u32,
    pub t: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ribs {
    pub all: Vec<Rib>,
    /// Where each loop's end in `all`.
    ends: Vec<usize>,
}

/// Neighbouring points of one loop, each with the next, and a box round them.
struct Bundle {
    edges: Vec<[Vec2; 2]>,
    bounds: (Vec2, Vec2),
}

impl Rib {
    pub fn at(&self, depth: f32) -> Vec2 {
        self.foot + self.inward * depth
    }

    /// The radius of its largest disc that also lies within `radius` of `centre`.
    pub fn length_within(&self, centre: Vec2, radius: f32) -> f32 {
        let away = self.foot - centre;
        let spare = radius * radius - away.length_squared();
        if spare > 0.0 { (0.5 * spare / (radius + self.inward.dot(away))).min(self.length) } else { 0.0 }
    }

    pub fn lerp(self, other: Self, t: f32) -> Self {
        let spine = (self.inward * self.length).lerp(other.inward * other.length, t);
        let (inward, length) = (spine.normalize_or(self.inward), spine.length());
        Self { foot: self.foot.lerp(other.foot, t), inward, length, width: self.width.lerp(other.width, t) }
    }
}

/// Points round each of `outlines`, about `spacing` apart unless that would make too many.
pub fn sampled(outlines: &[Polyline], spacing: f64) -> Vec<Vec<Vec2>> {
    let spacing = spacing.max(outlines.iter().map(Polyline::length).sum::<f64>() / MOST_RIBS);
    let sample = |line: &Polyline| {
        let count = ((line.length() / spacing).round() as usize).max(FEWEST_RIBS);
        line.resampled(count + 1).into_iter().take(count).map(narrow).collect()
    };
    outlines.iter().filter(|line| line.length() > spacing).map(sample).collect()
}

impl Ribs {
    /// Of what `loops` go round, by the non-zero rule. Discs overlap the outline by up to `slack`, so that a shaky line
    /// doesn't shorten them.
    pub fn new(loops: &[Vec<Vec2>], slack: f32) -> Self {
        let (mut ribs, outline) = (Self::default(), bundled(loops.iter().flat_map(|points| edges(points))));
        for points in loops {
            ribs.all.extend(points.iter().enumerate().map(|(index, &foot)| {
                let chord = points[(index + 1) % points.len()] - points[(index + points.len() - 1) % points.len()];
                let [left, right] = [0.5, -0.5].map(|side| is_inside(&outline, foot + chord.perp() * (side * PROBE)));
                let inward = chord.perp().normalize_or_zero() * (f32::from(left) - f32::from(right));
                Rib { foot, inward, length: 0.0, width: 0.5 * chord.length() }
            }));
            ribs.ends.push(ribs.all.len());
        }
        let is_edge = |rib: &&mut Rib| rib.inward != Vec2::ZERO;
        let rim = bundled(ribs.all.iter_mut().filter(is_edge).map(|rib| [rib.foot; 2]));
        let (low, high) = extent(ribs.all.iter().map(|rib| rib.foot));
        let mut last = 0;
        for rib in ribs.all.iter_mut().filter(is_edge) {
            (rib.length, last) = shrunk(rib, 0.5 * (high - low).min_element(), &rim, last, slack);
        }
        ribs
    }

    pub fn has_feet(&self, loops: &[Vec<Vec2>]) -> bool {
        self.ends.len() == loops.len() && self.all.iter().map(|rib| &rib.foot).eq(loops.iter().flatten())
    }

    fn line(&self, line: usize) -> std::ops::Range<usize> {
        line.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[line]
    }

    pub fn place(&self, index: usize) -> Place {
        let line = self.ends.partition_point(|&end| end <= index);
        let span = self.line(line);
        Place { line: line as u32, t: (index - span.start) as f32 / span.len() as f32 }
    }

    /// The indices of the ribs on each side of `place`, and how far it is from the first to the second.
    pub fn around(&self, Place { line, t }: Place) -> Option<([usize; 2], f32)> {
        let span = ((line as usize) < self.ends.len()).then(|| self.line(line as usize))?;
        let steps = (t - t.floor()) * span.len() as f32;
        Some(([0, 1].map(|next| span.start + (steps as usize + next) % span.len()), steps.fract()))
    }

    /// The place that is about `distance` further round.
    pub fn along(&self, place: Place, distance: f32) -> Place {
        let Some(([one, next], t)) = self.around(place) else { return place };
        let turn = self.all[one].width.lerp(self.all[next].width, t) * self.line(place.line as usize).len() as f32;
        Place { t: place.t + (distance / turn.max(f32::EPSILON)).clamp(-0.25, 0.25), ..place }
    }

    /// The indices of the ribs that are within about `distance` of `place`, either way round.
    pub fn near(&self, place: Place, distance: f32) -> impl Iterator<Item = usize> {
        self.around(place).into_iter().flat_map(move |([index, _], _)| {
            let (span, width) = (self.line(place.line as usize), self.all[index].width);
            let steps = ((distance / width.max(f32::EPSILON)).ceil() as usize).min(span.len());
            let first = index - span.start + span.len() - steps;
            (first..=first + 2 * steps + 1).map(move |step| span.start + step % span.len())
        })
    }

    pub fn area(&self) -> f32 {
        let origin = self.all.first().map_or(Vec2::ZERO, |rib| rib.foot);
        self.all.iter().map(|rib| 0.5 * (origin - rib.foot).dot(rib.inward) * rib.width).sum::<f32>().max(0.0)
    }

    pub fn perimeter(&self) -> f32 {
        self.all.iter().map(|rib| rib.width).sum()
    }

    /// How far it is from a point inside to the open along `way`, and how much further to the shape again.
    pub fn clearing(&self, from: Vec2, way: Vec2) -> [f32; 2] {
        let met = self.all.iter().filter(|rib| (rib.foot - from).perp_dot(way).abs() < rib.width);
        let first = |facing: f32, beyond: f32| {
            let distances =
                met.clone().filter(|rib| rib.inward.dot(way) * facing > 0.2).map(|rib| (rib.foot - from).dot(way));
            distances.filter(|&distance| distance > beyond).fold(f32::INFINITY, f32::min)
        };
        let exit = Some(first(-1.0, 0.0)).filter(|exit| exit.is_finite()).unwrap_or(0.0);
        [exit, first(1.0, exit) - exit]
    }
}

fn edges(points: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

fn bundled(edges: impl Iterator<Item = [Vec2; 2]>) -> Vec<Bundle> {
    let bundle = |edges: &[[Vec2; 2]]| Bundle { edges: edges.into(), bounds: extent(edges.iter().flatten().copied()) };
    Vec::from_iter(edges).chunks(BUNDLE).map(bundle).collect()
}

fn is_inside(outline: &[Bundle], at: Vec2) -> bool {
    let level =
        outline.iter().filter(|Bundle { bounds: (low, high), .. }| (low.y..=high.y).contains(&at.y) && high.x >= at.x);
    let crossed = level.flat_map(|bundle| &bundle.edges).filter(|[from, to]| (from.y < at.y) != (to.y < at.y));
    let beyond = crossed.filter(|&&[from, to]| ((to - from).perp_dot(at - from) > 0.0) == (to.y > from.y));
    beyond.map(|[from, to]| if to.y > from.y { 1 } else { -1 }).sum::<i32>() != 0
}

/// Shrinks a rib's disc until it holds no point of the `rim` (after Ma, Bae and Choi 2012). Returns its radius and the
/// bundle that stopped it, which is the best `first` for the next rib.
fn shrunk(rib: &Rib, mut radius: f32, rim: &[Bundle], first: usize, slack: f32) -> (f32, usize) {
    let mut last = first;
    for index in (first..rim.len()).chain(0..first) {
        let (Bundle { edges, bounds: (low, high) }, centre) = (&rim[index], rib.at(radius));
        if centre.distance_squared(centre.clamp(*low, *high)) < radius * radius {
            for chord in edges.iter().map(|edge| edge[0] - rib.foot) {
                let (spread, depth) = (chord.length_squared() - slack * slack, 2.0 * (chord.dot(rib.inward) - slack));
                if depth > 0.0 && spread < radius * depth {
                    (radius, last) = (spread / depth, index);
                }
            }
        }
    }
    (radius, last)
}

#[cfg(test)]
mod tests {
    use kurbo::BezPath;

    use super::*;

    fn ribs(path: &str) -> Ribs {
        Ribs::new(&sampled(&Polyline::flatten(&BezPath::from_svg(path).unwrap()), 1.0), 0.0)
    }

    #[test]
    fn the_ribs_of_a_ring_reach_its_middle_line() {
        let ring =
            ribs("M-100 0 A100 100 0 0 1 100 0 A100 100 0 0 1 -100 0 Z M-60 0 A60 60 0 0 0 60 0 A60 60 0 0 0 -60 0 Z");
        let middling = ring.all.iter().filter(|rib| (rib.at(rib.length).length() - 80.0).abs() < 0.5);
        assert!(middling.count() > ring.all.len() * 9 / 10);
        assert!((ring.area() / (std::f32::consts::PI * 6400.0) - 1.0).abs() < 0.01);
        let [inside, open] = ring.clearing(Vec2::new(0.0, 80.0), Vec2::NEG_Y);
        assert!((inside - 20.0).abs() < 1.0 && (open - 120.0).abs() < 1.0);
    }

    #[test]
    fn pieces_that_overlap_are_one_shape_whichever_way_they_run() {
        for path in ["M0 0 H60 V100 H0 Z M40 0 H100 V100 H40 Z", "M0 0 V100 H100 V0 Z"] {
            let longest = ribs(path).all.iter().map(|rib| rib.length).fold(0.0, f32::max);
            assert!((longest - 50.0).abs() < 0.5, "{path}: {longest}");
        }
    }
}
