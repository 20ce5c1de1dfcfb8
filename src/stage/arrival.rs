//! When the head of a stroke's liquid passes each point of its line.

use kurbo::Point;

use super::emitters::Fill;
use super::guide::{Guide, GuideEvaluator};
use super::placed::Placed;
use super::space::{Space, widen};
use crate::evaluated::{Evaluated, Posed};
use crate::scene::kinds::{Kind, Stroke};
use crate::scene::{Frame, Scene};

/// A head that takes longer than this is as good as stalled.
const LONGEST_TRIP: Frame = 600;
const STEPS_A_FRAME: u32 = 16;
/// In squared half-widths of the stroke: less liquid than this is spray, and this much of a slug is too thin a tip
/// to be seen as its head.
const SPRAY_AREA: f32 = 0.5;
const TIP_AREA: f32 = 0.1;

/// One connected piece of a stroke, as it stands on its first frame.
pub struct Trip<'a> {
    scene: &'a Scene,
    stroke: &'a Stroke,
    first: Frame,
    guide: Guide,
    /// How much of the profile's trip the head is spared: the stroke takes all the liquid in its band at once, and
    /// makes none until it is out of a wall.
    head_start: f32,
    /// Whether the head is liquid that was lying there, and must first be brought up to speed.
    starts_at_rest: bool,
}

/// The liquid of the bodies that have appeared by `frame`, where they were drawn. It stands in for the take.
pub fn drawn_liquid(scene: &Evaluated, frame: Frame) -> impl Iterator<Item = Point> + use<> {
    let space = &Space::of(scene);
    let fill = |element: Posed| {
        let (Kind::Body(body), first) = (&element.kind, element.span(scene.start())[0]) else { return None };
        let placed = Placed { element, space, frame: first, t: 0.0 };
        (first <= frame && !element.common.muted).then(|| Fill::pose(&placed, body, scene))
    };
    let (fills, canvas_from_grid) =
        (Vec::from_iter(scene.posed_elements().filter_map(fill)), space.grid_from_canvas().inverse());
    fills.into_iter().flat_map(|fill| fill.sites()).map(move |site| canvas_from_grid * widen(site))
}

impl<'a> Trip<'a> {
    /// One for each piece, or none if `element` is no stroke. `liquid` is where the particles are on the canvas on
    /// its first frame.
    pub fn all(element: Posed<'a>, liquid: impl Iterator<Item = Point>) -> Vec<Self> {
        let Kind::Stroke(stroke) = &element.original.kind else { return Vec::new() };
        let scene: &Scene = element.scene;
        let (space, first) = (&Space::of(scene), element.span(scene.start())[0]);
        let placed = Placed { element, space, frame: first, t: 0.0 };
        let liquid: Vec<_> = liquid.map(|at| space.point(at)).collect();
        let trip = |guide: Guide| {
            let profile = &guide.profile;
            let caught = liquid.iter().filter_map(|&at| profile.place_in_band(at));
            let wet = end_of_first_slug(caught.map(|place| profile.section(place).trip).collect(), &guide, space);
            let inlet = || profile.section(guide.inlet_among(|at| placed.is_open(at), space).unwrap_or(0.0)).trip;
            let (head_start, starts_at_rest) = (wet.unwrap_or_else(inlet), wet.is_some() || !stroke.feed);
            Self { scene, stroke, first, guide, head_start, starts_at_rest }
        };
        GuideEvaluator::default().pose(&placed, 1.0, stroke, scene).into_iter().map(trip).collect()
    }

    /// In pixels.
    pub fn length(&self) -> f64 {
        f64::from(self.guide.profile.centreline.length) * self.scene.world.cell
    }

    /// The fraction of the length that the head has reached, frame by frame. The last is 1 if it arrives.
    pub fn progress(&self) -> Vec<(Frame, f64)> {
        let profile = &self.guide.profile;
        let fraction =
            |(frame, trip): (Frame, f32)| (frame, f64::from(profile.place_after(trip) / profile.centreline.end()));
        self.trips(1.0).into_iter().map(fraction).collect()
    }

    /// The first frame on which the head has reached the end.
    pub fn arrival(&self) -> Option<Frame> {
        self.trips(1.0).pop().filter(|&(_, trip)| trip >= self.guide.profile.trip()).map(|(frame, _)| frame)
    }

    /// What to multiply the speed by, for the head to reach the end in the middle of the move that ends on `frame`.
    pub fn speed_factor_to_arrive_on(&self, frame: Frame) -> f64 {
        let slowest_by = |frame: Frame| {
            let is_late = |factor| {
                self.trips(factor).pop().is_some_and(|(on, trip)| on > frame || trip < self.guide.profile.trip())
            };
            let bisect = |(slow, fast): (f64, f64), _| {
                let middle = (slow * fast).sqrt();
                if is_late(middle) { (middle, fast) } else { (slow, middle) }
            };
            (0..24).fold((0.01, 100.0), bisect).1
        };
        let (slowest, fastest) = (slowest_by(frame), slowest_by(frame - 1));
        // No speed may be enough for the frame before.
        (slowest * fastest.min(2.0 * slowest)).sqrt()
    }

    /// How much of the profile's trip the head has made on each frame, at `factor` times the stroke's speed.
    fn trips(&self, factor: f64) -> Vec<(Frame, f32)> {
        let (Self { scene, stroke, guide, .. }, profile) = (self, &self.guide.profile);
        let (fps, draw_on) = (scene.canvas.fps as f32, stroke.draw_on as f32);
        let drawn = |frames: f32| if frames < draw_on { profile.trip() * frames / draw_on } else { f32::INFINITY };
        let (dt, mut trip, mut speed) = (1.0 / (fps * STEPS_A_FRAME as f32), self.head_start.min(drawn(0.0)), 0.0);
        let mut trips = vec![(self.first, trip)];
        for frame in self.first..self.first + LONGEST_TRIP {
            for step in 1..=STEPS_A_FRAME {
                let t = f64::from(step) / f64::from(STEPS_A_FRAME);
                let drawn = drawn((f64::from(frame - self.first) + t) as f32);
                let asked = (factor * stroke.speed.within(frame, t).max(0.0) / scene.world.cell) as f32;
                let asked = if drawn.is_finite() { asked.min(profile.trip() * fps / draw_on) } else { asked };
                let rate = guide.strength * guide.steering_rate(asked, profile.radius);
                speed = if self.starts_at_rest { asked + (speed - asked) * libm::expf(-rate * dt) } else { asked };
                trip = (trip + speed * dt).max(self.head_start).min(drawn);
            }
            trips.push((frame + 1, trip));
            if trip >= profile.trip() {
                break;
            }
        }
        trips
    }
}

/// The head of the first unbroken slug among particles at `trips`, unless that lies at the very end already.
fn end_of_first_slug(mut trips: Vec<f32>, guide: &Guide, space: &Space) -> Option<f32> {
    let profile = &guide.profile;
    let count = |area: f32| (area * (profile.radius / space.spacing).powi(2)) as usize;
    trips.sort_by(f32::total_cmp);
    let mut slugs = trips.chunk_by(|a, b| b - a < profile.radius.max(2.0 * space.spacing));
    let slug = slugs.find(|slug| slug.len() > count(SPRAY_AREA))?;
    Some(slug[slug.len() - 1 - count(TIP_AREA)]).filter(|head| head + profile.radius < profile.trip())
}
