//! Applies the sculpts in order, each on its own frame, and keeps the track of everything that they hold.

use kurbo::Rect;
use rayon::prelude::*;

use super::cast::{ByKey, Cast, Key, Kind, Sample};
use super::grab::Grab;
use super::holding;
use super::lines;
use super::push::Push;
use super::strain::Strains;
use super::track::{Motion, Track};
use crate::geom::polyline::Polyline;
use crate::look::corrected::Moved;
use crate::render::Records;
use crate::render::splashes::Instant;
use crate::scene::notes::sculpt::{Holds, Sculpt, SculptKind};
use crate::scene::{Frame, Scene};
use crate::take::record::Record;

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
    pub tracks: ByKey<Track>,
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
}

/// The material whose liquid is nearest to the start of a sculpt's line.
fn material_under(sculpt: &Sculpt, placed: &[Sample]) -> Option<u8> {
    let start = sculpt.path.as_ref()?.points().next()?;
    let gap = |sample: &&Sample| sample.at.distance_squared(start);
    let shown = placed.iter().filter(|sample| sample.weight > 0.0 && sample.material.is_some());
    shown.min_by(|one, other| gap(one).total_cmp(&gap(other)))?.material
}
