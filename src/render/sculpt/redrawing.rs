//! A redrawn edge of the simulated liquid: the particles that it cuts off, and those that it adds.

use kurbo::{Point, Vec2};
use rayon::prelude::*;

use super::cast::{Cast, Key, Kind, Sample, narrow};
use super::edge::{self, Stretch};
use super::lines::{self, nearest, winding};
use super::stack::{Line, Stack};
use super::track::Motion;
use crate::geom::polyline::Polyline;
use crate::geom::random::mix;
use crate::geom::sites::Sites;
use crate::look::corrected::Moved;
use crate::numerics::neighbours::Neighbours;
use crate::scene::notes::sculpt::Sculpt;

/// In deviations of the blur: how far round a point the liquid that carries it lies, and how far away a redrawn edge
/// draws the outline from.
const CARRIERS: f64 = 4.0;
const GUIDE_REACH: f64 = 4.0;
/// At its slope on a straight edge, the density would fall from 1 to 0 in this many deviations.
const EDGE_SLOPE: f64 = 2.55;

impl Stack {
    /// What the line of an edge does to the outlines of `material`.
    fn stretches(&self, sculpt: &Sculpt, cast: &Cast, placed: &[Sample], material: u8) -> Vec<Stretch> {
        let step = lines::STEP * cast.blurs[usize::from(material)].sigma;
        let outlines = self.outlines(cast, placed, material, self.area);
        let drawn = sculpt.path.iter().flat_map(|path| Polyline::flatten(path.curves()));
        drawn.flat_map(|line| edge::stretches(&outlines, &line, sculpt.radius, step)).collect()
    }

    /// Liquid that the line cuts off sinks back to it and goes. Where it gains, new particles grow out of the old edge.
    pub fn redrawn(&mut self, index: usize, placed: &[Sample], material: u8) -> Vec<(Key, Motion)> {
        let sculpt = &self.sculpts[index];
        let Some(cast) = self.cast(sculpt.correction.frame) else { return Vec::new() };
        let (blur, spacing) = (cast.blurs[usize::from(material)], cast.spacing);
        let own = Vec::from_iter(placed.iter().filter(|sample| sample.material == Some(material)));
        // Not its index, which differs from frame to frame.
        let drawn = sculpt.path.iter().flat_map(|path| path.points()).flat_map(|at| [at.x, at.y]);
        let mut seed = drawn.map(f64::to_bits).fold(sculpt.correction.frame as u64, mix);
        while self.tracks.contains_key(&mix(mix(seed, 0), 0)) {
            seed += 1;
        }
        let (mut motions, mut added, mut guides, mut hosts) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (stretch, number) in self.stretches(sculpt, cast, placed, material).into_iter().zip(0..) {
            let between = stretch.between(EDGE_SLOPE * f64::from(0.5 - blur.level) * blur.sigma);
            let bounds = lines::bounds(between.iter().copied()).unwrap_or_default();
            motions.extend(cut_off(&stretch, &between, &own, blur.sigma));

            let old = &stretch.old;
            let near = lines::bounds(old.iter().copied()).unwrap_or_default().inset(CARRIERS * blur.sigma);
            let carriers = Carriers::among(own.iter().copied().filter(|it| near.contains(it.at)), blur.sigma);
            let carried = |cast| Vec::from_iter(old.iter().map(|&at| carriers.carry(self, at, cast)));
            let roots: Vec<Vec<Option<Point>>> = self.casts.par_iter().map(carried).collect();
            let sites = Sites::covering(bounds.intersect(self.area), Point::ZERO, spacing);
            let region = [Polyline::new(between.clone(), true)];
            let gained = Vec::from_iter(sites.points_inside(&region).filter(|&at| winding(&between, at) > 0));
            let points =
                gained.iter().map(|&at| (Kind::Added, at)).chain(stretch.new.iter().map(|&at| (Kind::Guide, at)));
            let mut keys = Vec::new();
            for ((kind, to), serial) in points.zip(0..) {
                let (root, key) = (nearest(old, to).0, mix(mix(seed, number), serial));
                let sample = |at| Sample { key, kind, at, radius: 0.0, weight: 0.0, material: Some(material) };
                added.extend(roots.iter().enumerate().filter_map(|(cast, roots)| Some((cast, sample(roots[root]?)))));
                motions.push((key, Motion::Straight(Moved { gain: 1.0, ..Moved::by(to - old[root]) })));
                keys.extend((kind == Kind::Guide).then_some(key));
                hosts.extend(carriers.host(old[root]).map(|host| (key, *self.hosts.get(&host).unwrap_or(&host))));
            }
            guides.push(Line { material, keys, reach: GUIDE_REACH * blur.sigma });
        }
        added.into_iter().for_each(|(cast, sample)| self.casts[cast].push(sample));
        self.lines.extend(guides);
        self.hosts.extend(hosts);
        motions
    }
}

/// The motions of those of `placed` that lie in what is lost of `between`. Particles that stand out past the old line
/// by less than `margin` go with those inside it.
fn cut_off(stretch: &Stretch, between: &[Point], placed: &[&Sample], margin: f64) -> Vec<(Key, Motion)> {
    let old = Polyline::new(stretch.old.clone(), false);
    let area = lines::bounds(between.iter().copied()).unwrap_or_default().inset(margin);
    let is_lost = |at: Point| match winding(between, at) {
        0 => {
            let (index, gap) = nearest(&old.points, at);
            let inside = old.points[index] - lines::normal(&old, index, 2) * margin;
            gap < margin && winding(between, inside) < 0 && nearest(&stretch.new, at).1 > margin
        }
        winding => winding < 0,
    };
    let sunk = |sample: &&Sample| {
        let by = stretch.new[nearest(&stretch.new, sample.at).0] - sample.at;
        let gain = if matches!(sample.kind, Kind::Added | Kind::Guide) { -f64::from(sample.weight) } else { -1.0 };
        (sample.key, Motion::Straight(Moved { gain, ..Moved::by(by) }))
    };
    placed.par_iter().filter(|sample| area.contains(sample.at) && is_lost(sample.at)).map(sunk).collect()
}

/// The liquid that carries points of one frame to other times.
struct Carriers {
    samples: Vec<Sample>,
    neighbours: Neighbours,
    reach: f64,
}

impl Carriers {
    /// `placed` are where they are drawn on that frame.
    fn among<'a>(placed: impl Iterator<Item = &'a Sample>, sigma: f64) -> Self {
        let samples = Vec::from_iter(placed.filter(|sample| sample.is_bulk() && sample.weight > 0.0).copied());
        let reach = CARRIERS * sigma;
        Self { neighbours: Neighbours::new(samples.iter().map(|it| narrow(it.at)), reach as f32), samples, reach }
    }

    /// Where `at` is drawn at the time of `cast`, unless none of the liquid round it is there.
    fn carry(&self, stack: &Stack, at: Point, cast: &Cast) -> Option<Point> {
        let (mut sum, mut total) = (Vec2::ZERO, 0.0);
        for from in self.neighbours.within(narrow(at)).map(|index| &self.samples[index]) {
            let Some(to) = cast.get(from.key) else { continue };
            let weight = f64::from(from.weight) * (1.0 - from.at.distance_squared(at) / self.reach.powi(2)).powi(2);
            (sum, total) = (sum + (stack.sculpted(cast, to).at - from.at) * weight, total + weight);
        }
        (total > 0.0).then(|| at + sum / total)
    }

    fn host(&self, at: Point) -> Option<Key> {
        let near = self.neighbours.within(narrow(at)).map(|index| &self.samples[index]);
        near.min_by(|one, other| one.at.distance_squared(at).total_cmp(&other.at.distance_squared(at))).map(|it| it.key)
    }
}
