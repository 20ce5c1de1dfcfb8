//! Applies the sculpts in order, each on its own frame, and keeps the track of everything that they hold.

use kurbo::{Point, Rect, Vec2};
use rayon::prelude::*;

use super::cast::{ByKey, Cast, Key, Kind, Sample, narrow};
use super::edge::{self, Stretch};
use super::grab::Grab;
use super::holding;
use super::lines::{self, nearest, winding};
use super::push::Push;
use super::strain::Strains;
use super::track::{Motion, Track};
use crate::geom::polyline::Polyline;
use crate::geom::random::mix;
use crate::geom::sites::Sites;
use crate::look::corrected::Moved;
use crate::numerics::neighbours::Neighbours;
use crate::render::Records;
use crate::render::splashes::Instant;
use crate::scene::notes::sculpt::{Holds, Sculpt, SculptKind};
use crate::scene::{Frame, Scene};
use crate::take::record::Record;

/// In deviations of the blur: how far round a point the liquid that carries it lies, and how far away a redrawn edge
/// draws the outline from.
const CARRIERS: f64 = 4.0;
const GUIDE_REACH: f64 = 4.0;
/// At its slope on a straight edge, the density would fall from 1 to 0 in this many deviations.
const EDGE_SLOPE: f64 = 2.55;
/// A brush needs no more than this many points of the outline to its radius.
const BRUSH_STEPS: f64 = 10.0;

/// The points of a redrawn edge.
pub struct Line {
    pub material: u8,
    pub keys: Vec<Key>,
    pub reach: f64,
}

pub struct Stack {
    pub sculpts: Vec<Sculpt>,
    /// That of the instant that is drawn, and then one for each frame that is wanted.
    pub casts: Vec<Cast>,
    /// Where liquid can be.
    pub area: Rect,
    tracks: ByKey<Track>,
    pub lines: Vec<Line>,
    /// For each added particle, one of the take's that is like it.
    pub hosts: ByKey<Key>,
}

impl Stack {
    /// `now` is the record of `instant`. There is a cast for each of `frames` too.
    pub fn new(
        scene: &Scene,
        records: &Records,
        instant: Instant,
        now: &Record,
        sculpts: Vec<Sculpt>,
        frames: &[Frame],
    ) -> Self {
        let own = sculpts.iter().filter(|it| !matches!(it.holds, Holds::Splash(_))).map(|it| it.correction.frame);
        let mut frames = Vec::from_iter(own.chain(frames.iter().copied()));
        frames.sort_unstable();
        frames.dedup();
        let cast = |&frame: &Frame| {
            let record = records.shown(scene, frame)?;
            let mut cast = Cast::drawn(scene, Instant { time: frame.into(), ..instant }, &record);
            cast.cross_seam(scene, records, instant.time);
            Some(cast)
        };
        let (first, others): (Cast, Vec<Cast>) =
            rayon::join(|| Cast::simulated(scene, instant, now), || frames.par_iter().filter_map(cast).collect());
        let casts = [first].into_iter().chain(others).collect();
        let mut stack = Self {
            sculpts,
            casts,
            area: scene.world_bounds(),
            tracks: ByKey::default(),
            lines: Vec::new(),
            hosts: ByKey::default(),
        };
        (0..stack.sculpts.len()).for_each(|index| stack.apply(scene, index));
        stack
    }

    pub fn cast(&self, frame: Frame) -> Option<&Cast> {
        self.casts[1..].iter().find(|cast| cast.time == f64::from(frame))
    }

    /// `None` if no sculpt holds it.
    pub fn moved(&self, key: Key, time: f64) -> Option<Moved> {
        self.tracks.get(&key).map(|track| track.at(&self.sculpts, time))
    }

    /// `sample` of `cast`, as the sculpts so far have left it.
    pub fn sculpted(&self, cast: &Cast, sample: &Sample) -> Sample {
        let Some(moved) = self.moved(sample.key, cast.time) else { return *sample };
        let weight = match sample.kind {
            Kind::Added | Kind::Guide => moved.gain,
            Kind::Liquid | Kind::Comma | Kind::Speck | Kind::Cloth(_) => f64::from(sample.weight) * (1.0 + moved.gain),
        };
        let radius = sample.radius * moved.size() as f32;
        Sample { at: sample.at + moved.by, weight: weight.max(0.0) as f32, radius, ..*sample }
    }

    pub fn placed(&self, cast: &Cast) -> Vec<Sample> {
        cast.samples.par_iter().map(|sample| self.sculpted(cast, sample)).collect()
    }

    /// The outlines of a material within `area`, among the samples of `cast` as they are `placed`.
    pub fn outlines(&self, cast: &Cast, placed: &[Sample], material: u8, area: Rect) -> Vec<Polyline> {
        let own = placed.iter().filter(|sample| sample.is_bulk() && sample.material == Some(material));
        let own = Vec::from_iter(own.filter(|sample| area.contains(sample.at)));
        // Stretched liquid is filled in, as it is when it is drawn.
        let unmoved = |sample: &&Sample| {
            let plain = cast.get(sample.key).filter(|plain| plain.kind == Kind::Liquid)?;
            Some((plain, self.moved(sample.key, cast.time)))
        };
        let strains = Strains::of(own.iter().filter_map(unmoved).collect(), cast.spacing, |_| false);
        let filled = own.iter().flat_map(|sample| {
            let parts = strains.get(sample.key).map(|strain| strain.parts(cast.spacing));
            let whole = parts.is_none().then_some((sample.at, sample.weight));
            let parts = parts.into_iter().flatten();
            parts.map(|(_, offset, share)| (sample.at + offset, sample.weight * share as f32)).chain(whole)
        });
        lines::traced(filled, area, cast.spacing, cast.blurs[usize::from(material)])
    }

    fn apply(&mut self, scene: &Scene, index: usize) {
        let sculpt = self.sculpts[index].clone();
        let is_on_splash = matches!(sculpt.holds, Holds::Splash(_));
        let Some(cast) = self.cast(sculpt.correction.frame).filter(|_| !is_on_splash) else { return };
        let mut placed = self.placed(cast);
        placed.retain(|sample| match sample.material {
            Some(material) => sculpt.correction.acts_on(&scene.materials, material.into()),
            None => sculpt.correction.material.is_none() && sculpt.kind == SculptKind::Grab,
        });
        let motions = match (sculpt.kind, Grab::of(&sculpt), material_under(&sculpt, &placed)) {
            (SculptKind::Grab, Some(grab), _) => {
                let placed = placed.iter().map(|sample| (sample, sample.at));
                let held = holding::held(&grab, placed, cast.spacing, sculpt.holds == Holds::Piece).into_iter();
                held.filter_map(|(key, at, hold)| Some((key, Motion::grabbed(&grab, at, hold)?))).collect()
            }
            (SculptKind::Swell | SculptKind::Thin | SculptKind::Smooth, _, Some(material)) => {
                self.brushed(&sculpt, cast, &placed, material)
            }
            (SculptKind::Edge, _, Some(material)) => self.redrawn(index, &placed, material),
            (SculptKind::Grab | SculptKind::Swell | SculptKind::Thin | SculptKind::Smooth | SculptKind::Edge, ..) => {
                return;
            }
        };
        for (key, motion) in motions {
            self.tracks.entry(key).or_default().add(&self.sculpts, index, motion);
        }
    }

    fn brushed(&self, sculpt: &Sculpt, cast: &Cast, placed: &[Sample], material: u8) -> Vec<(Key, Motion)> {
        let sigma = cast.blurs[usize::from(material)].sigma;
        let area = sculpt.path.as_ref().map_or(Rect::ZERO, |path| path.bounds().inset(3.0 * (sculpt.radius + sigma)));
        let step = (lines::STEP * sigma).max(sculpt.radius / BRUSH_STEPS);
        let outlines =
            Vec::from_iter(self.outlines(cast, placed, material, area).iter().map(|it| lines::evenly(it, step)));
        let push = Push::by_brush(sculpt, &outlines, step);
        let motion = |sample: &Sample| {
            let moved = push.moved(sample.at).filter(|_| sample.material == Some(material))?;
            // The bulk grows by being pushed.
            let growth = if sample.kind == Kind::Comma { moved.growth } else { 0.0 };
            Some((sample.key, Motion::Straight(Moved { growth, ..moved })))
        };
        placed.par_iter().filter_map(motion).collect()
    }

    /// What the line of an edge does to the outlines of `material`.
    pub fn stretches(&self, sculpt: &Sculpt, cast: &Cast, placed: &[Sample], material: u8) -> Vec<Stretch> {
        let step = lines::STEP * cast.blurs[usize::from(material)].sigma;
        let outlines = self.outlines(cast, placed, material, self.area);
        let drawn = sculpt.path.iter().flat_map(|path| Polyline::flatten(path.curves()));
        drawn.flat_map(|line| edge::stretches(&outlines, &line, sculpt.radius, step)).collect()
    }

    /// Liquid that the line cuts off sinks back to it and goes. Where it gains, new particles grow out of the old edge.
    fn redrawn(&mut self, index: usize, placed: &[Sample], material: u8) -> Vec<(Key, Motion)> {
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
            // Particles that stand out past the old line go with those inside it.
            let (margin, old) = (blur.sigma, &stretch.old);
            let old_line = Polyline::new(old.clone(), false);
            let is_lost = |at: Point| match winding(&between, at) {
                0 => {
                    let (index, gap) = nearest(old, at);
                    let inside = old[index] - lines::normal(&old_line, index, 2) * margin;
                    gap < margin && winding(&between, inside) < 0 && nearest(&stretch.new, at).1 > margin
                }
                winding => winding < 0,
            };
            let lost = own.par_iter().filter(|sample| bounds.inset(margin).contains(sample.at) && is_lost(sample.at));
            motions.par_extend(lost.map(|sample| {
                let by = stretch.new[nearest(&stretch.new, sample.at).0] - sample.at;
                let gain = if sample.kind == Kind::Added || sample.kind == Kind::Guide {
                    -f64::from(sample.weight)
                } else {
                    -1.0
                };
                (sample.key, Motion::Straight(Moved { gain, ..Moved::by(by) }))
            }));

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

/// The material whose liquid is nearest to the start of a sculpt's line.
pub fn material_under(sculpt: &Sculpt, placed: &[Sample]) -> Option<u8> {
    let start = sculpt.path.as_ref()?.points().next()?;
    let gap = |sample: &&Sample| sample.at.distance_squared(start);
    let shown = placed.iter().filter(|sample| sample.weight > 0.0 && sample.material.is_some());
    shown.min_by(|one, other| gap(one).total_cmp(&gap(other)))?.material
}

/// The liquid that carries points of one frame to other times.
pub struct Carriers {
    samples: Vec<Sample>,
    neighbours: Neighbours,
    reach: f64,
}

impl Carriers {
    /// `placed` are where they are drawn on that frame.
    pub fn among<'a>(placed: impl Iterator<Item = &'a Sample>, sigma: f64) -> Self {
        let samples = Vec::from_iter(placed.filter(|sample| sample.is_bulk() && sample.weight > 0.0).copied());
        let reach = CARRIERS * sigma;
        Self { neighbours: Neighbours::new(samples.iter().map(|it| narrow(it.at)), reach as f32), samples, reach }
    }

    /// Where `at` is drawn at the time of `cast`, unless none of the liquid round it is there.
    pub fn carry(&self, stack: &Stack, at: Point, cast: &Cast) -> Option<Point> {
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
