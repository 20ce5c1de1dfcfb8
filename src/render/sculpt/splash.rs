//! What sculpts do to a splash. It is a function of its age, so each point is asked where it was on their frames.

use std::sync::Arc;

use kurbo::Point;

use super::edge;
use super::grab::Grab;
use super::lines;
use super::push::Push;
use super::track::{Motion, Track};
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::look::corrected::{Guide, Moved, SplashWarp, Touched};
use crate::look::tuning::{Smoothstep, mark_scale, settings};
use crate::render::Records;
use crate::render::splashes::{Instant, noted};
use crate::scene::notes::sculpt::{HeldSplash, Holds, Sculpt, SculptKind, SplashPart};
use crate::scene::notes::splash::SplashNote;
use crate::scene::{Frame, Scene};
use crate::take::impact::Impact;
use crate::take::record::Record;

settings! {
    /// Lengths are in the cel look's units.
    SHEET: SheetSettings {
        /// Between the points of an outline.
        step: f64 = 3.0,
        /// A redrawn edge draws the outline from this far away, by the frames since its own. It isn't carried further.
        guide_reach: f64 = 22.0,
        guiding: Smoothstep = Smoothstep(0.4, 0.0),
        /// A young splash is small, and so is what is done to it: by its age over that on the sculpt's frame.
        grown: Smoothstep = Smoothstep(-0.1, 0.7),
    }
}

enum Field {
    Grab(Grab),
    Push(Push),
}

pub struct Splash {
    sculpts: Vec<Sculpt>,
    /// For each sculpt: the part that it holds, unless that is all within its reach, and what it does.
    fields: Vec<(Option<SplashPart>, Field)>,
    guides: Vec<(SplashPart, Guide)>,
    records: Vec<(f64, Arc<Record>)>,
    time: f64,
    fps: f64,
    /// In frames.
    age: f64,
    touched: Touched,
}

pub fn step(scene: &Scene) -> f64 {
    SHEET.step * mark_scale(&scene.canvas)
}

/// The index among `impacts`, which are those shown at `time`, of the one that is meant. A loop has moved the sculpt by
/// `shift` frames.
pub fn meant(scene: &Scene, held: &HeldSplash, shift: Frame, time: f64, impacts: &[Impact]) -> Option<usize> {
    let HeldSplash { frame, at, size, .. } = *held;
    let note = SplashNote { impact: 0, frame: frame + f64::from(shift), at, size, shape: Default::default() };
    let gaps = impacts.iter().map(|impact| noted::gap(&note, impact, Instant { time, lap: None }, scene.canvas.fps));
    gaps.enumerate().filter(|it| it.1 <= 1.0).min_by(|one, other| one.1.total_cmp(&other.1)).map(|it| it.0)
}

impl Splash {
    /// `None` if no sculpt may hold the splash of the impact at `index`.
    pub fn new(
        scene: &Scene,
        sculpts: &[(Sculpt, Frame)],
        records: &Records,
        time: f64,
        impacts: &[Impact],
        index: usize,
    ) -> Option<Self> {
        let (impact, fps) = (&impacts[index], scene.canvas.fps);
        let (own, fields, guides, touched) = Default::default();
        let mut splash =
            Self { sculpts: own, fields, guides, records: Vec::new(), time, fps, age: impact.age * fps, touched };
        for (sculpt, shift) in sculpts {
            let part = match &sculpt.holds {
                Holds::All if sculpt.kind == SculptKind::Grab => None,
                Holds::Splash(held) if meant(scene, held, *shift, time, impacts) == Some(index) => Some(held.part),
                Holds::All | Holds::Piece | Holds::Splash(_) => continue,
            };
            let had_struck = splash.age + f64::from(sculpt.correction.frame) > time;
            if had_struck && sculpt.correction.acts_on(&scene.materials, impact.material.into()) {
                splash.add(scene, sculpt, part);
                let seconds = splash.seconds_to(sculpt);
                let is_new = seconds != 0.0 && splash.records.iter().all(|known| known.0 != seconds);
                splash
                    .records
                    .extend(records.of(sculpt.correction.frame).filter(|_| is_new).map(|it| (seconds, it.clone())));
            }
        }
        splash.sculpts.iter().any(|sculpt| sculpt.correction.weight(time) > 0.0).then_some(splash)
    }

    fn seconds_to(&self, sculpt: &Sculpt) -> f64 {
        (f64::from(sculpt.correction.frame) - self.time) / self.fps
    }

    fn add(&mut self, scene: &Scene, sculpt: &Sculpt, part: Option<SplashPart>) {
        let (step, flattened) = (step(scene), |path: &Path| Polyline::flatten(path.curves()));
        let from = Vec::from_iter(sculpt.from.iter().flat_map(flattened).map(|line| lines::evenly(&line, step)));
        let earlier = self.guides.len();
        let field = match (Grab::of(sculpt), sculpt.kind) {
            (Some(grab), _) => Field::Grab(grab),
            (None, SculptKind::Edge) => {
                let drawn = sculpt.path.iter().flat_map(flattened);
                let stretches =
                    Vec::from_iter(drawn.flat_map(|line| edge::stretches(&from, &line, sculpt.radius, step)));
                let strength = SHEET.guiding.at((self.time - f64::from(sculpt.correction.frame)).abs());
                let reach = SHEET.guide_reach / SHEET.step * step;
                for stretch in stretches.iter().filter(|_| strength > 0.0) {
                    self.touched.add_points(stretch.new.iter().copied());
                    let points = stretch.new.iter().map(|&at| (at, strength)).collect();
                    self.guides.push((part.unwrap_or_default(), Guide { points, reach }));
                }
                Field::Push(Push::to_line(&stretches, sculpt.radius))
            }
            (None, SculptKind::Grab | SculptKind::Swell | SculptKind::Thin | SculptKind::Smooth) => {
                Field::Push(Push::by_brush(sculpt, &from, step))
            }
        };
        // A later sculpt of the same frame takes a redrawn edge along.
        if f64::from(sculpt.correction.frame) == self.time.round() {
            for (_, guide) in self.guides[..earlier].iter_mut().filter(|it| holds(part, it.0)) {
                guide
                    .points
                    .iter_mut()
                    .for_each(|point| point.0 += field.motion(point.0).map_or_else(Moved::default, |it| it.at(1.0)).by);
            }
        }
        self.sculpts.push(sculpt.clone());
        self.fields.push((part, field));
    }
}

impl Field {
    fn motion(&self, at: Point) -> Option<Motion> {
        match self {
            Self::Grab(grab) => Motion::grabbed(grab, at, grab.hold(at)),
            Self::Push(push) => push.moved(at).map(Motion::Straight),
        }
    }
}

/// Whether a sculpt that holds `held` acts on `part`.
fn holds(held: Option<SplashPart>, part: SplashPart) -> bool {
    match part {
        SplashPart::Far | SplashPart::Near | SplashPart::Column => {
            held.is_none_or(|it| it == part || it == SplashPart::Whole)
        }
        SplashPart::Whole | SplashPart::Drop(_) => held == Some(part),
    }
}

impl SplashWarp for Splash {
    fn moved(&self, part: SplashPart, place: &dyn Fn(f64) -> Point) -> Moved {
        let (mut track, mut grown) = (Track::default(), 1.0_f64);
        for (index, (held, field)) in self.fields.iter().enumerate().filter(|(_, it)| holds(it.0, part)) {
            let frame = f64::from(self.sculpts[index].correction.frame);
            let at = match (part, field) {
                (SplashPart::Drop(_), Field::Grab(grab)) => grab.at,
                _ => place(self.seconds_to(&self.sculpts[index])) + track.at(&self.sculpts, frame).by,
            };
            let Some(motion) = field.motion(at) else { continue };
            track.add(&self.sculpts, index, motion);
            if *held != Some(SplashPart::Whole) && self.sculpts[index].correction.weight(self.time) > 0.0 {
                grown = grown.min(SHEET.grown.at(self.age / (self.age + frame - self.time)));
            }
        }
        let moved = track.at(&self.sculpts, self.time) * grown;
        if moved != Moved::default() {
            self.touched.add_points([place(0.0)].into_iter().flat_map(|at| [at, at + moved.by]));
        }
        moved
    }

    fn records(&self) -> &[(f64, Arc<Record>)] {
        &self.records
    }

    fn guides(&self, part: SplashPart) -> Vec<&Guide> {
        self.guides.iter().filter(|guide| holds(Some(guide.0), part)).map(|guide| &guide.1).collect()
    }

    fn touched(&self) -> &Touched {
        &self.touched
    }
}
