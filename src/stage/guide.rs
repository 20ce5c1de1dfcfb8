//! Poses strokes as guides, which `directing` steers along.

use std::sync::Arc;

use glam::Vec2;

use super::barriers::Barriers;
use super::centreline::{Centreline, Vicinity};
use super::emitters::liquid_named;
use super::memo::Memo;
use super::placed::{Figure, Placed};
use super::space::{Space, is_within};
use crate::geom::polyline::Polyline;
use crate::geom::random;
use crate::scene::Scene;
use crate::scene::keys::Keyed;
use crate::scene::kinds::{Profile, Stroke};

/// A stroke that starts within this many half-widths of a solid behind it comes out of that solid.
const NEAR_SOLID: f32 = 0.5;
/// The least rate of steering, each second, and the rate for each half-width that the flow runs. So a fast, narrow
/// stroke still acts within a few widths.
const STEERING_RATE: f32 = 20.0;
const STEERING_PER_RADIUS: f32 = 0.6;
/// The mouth of a stroke, where it takes liquid in, is one part in this many of its length.
const MOUTH_PARTS: usize = 8;
/// However slow the flow, it is at most this many times as wide as the stroke.
const MAX_SWELLING: f32 = 4.0;

/// One connected piece of a stroke, through one sub-step.
pub struct Guide {
    /// Tells this piece from every other.
    pub key: u64,
    pub element_key: u64,
    pub profile: Arc<StrokeProfile>,
    /// The velocity of each point of the centreline; empty while it stands still.
    pub motion: Vec<Vec2>,
    /// How many strands it passes over at each point.
    pub layers: Vec<u8>,
    /// Before each section's own factor.
    pub speed: f32,
    pub strength: f32,
    pub pull: f32,
    pub lift: f32,
    pub wildness: f32,
    pub feed: bool,
    pub keep_speed: bool,
    pub collide: bool,
    /// The only liquid that it steers, and the one that it feeds.
    pub liquid: Option<u8>,
    /// Whether it takes liquid in. Afterwards, what it holds runs on.
    pub open: bool,
    /// Seconds since it opened, and since it closed.
    pub age: f32,
    pub overtime: f32,
    /// The place up to which it has drawn itself on.
    pub drawn: f32,
}

/// The part of a guide that depends on its shape alone: its line, and its width and speed along that.
pub struct StrokeProfile {
    pub centreline: Centreline,
    pub vicinity: Vicinity,
    pub sections: Vec<Section>,
    /// Half the stroke's width, before its profile.
    pub radius: f32,
}

/// A cross-section of the profile.
#[derive(Clone, Copy)]
pub struct Section {
    /// A factor on the stroke's speed.
    pub speed_factor: f32,
    /// Half the width that was drawn.
    pub radius: f32,
    /// Half the width that the flow needs at this pace, since it can't be squeezed.
    pub flow_radius: f32,
    /// The length so far, with each stretch divided by its pace: the time to get here at unit speed.
    pub trip: f32,
}

impl StrokeProfile {
    fn new(line: &Polyline, key: &ProfileKey) -> Self {
        let radius = key.radius;
        let centreline = Centreline::new(line, Centreline::point_count(line, radius), radius);
        let factors = |profile: &Profile| -> Vec<f32> {
            (0..centreline.points.len()).map(|i| profile.at(i as f64 / f64::from(centreline.end())) as f32).collect()
        };
        let (speed_factors, widths) = (factors(&key.speed_along), factors(&key.width_along));
        // A fed stroke makes what its whole line needs; any other has only what its mouth takes in.
        let fed_by = if key.feed { speed_factors.len() } else { speed_factors.len().div_ceil(MOUTH_PARTS) };
        let flux = radius
            * speed_factors
                .iter()
                .zip(&widths)
                .take(fed_by)
                .map(|(speed_factor, width)| speed_factor * width)
                .sum::<f32>()
            / fed_by as f32;
        let mut trip = 0.0;
        let sections: Vec<Section> = (0..speed_factors.len())
            .map(|i| {
                trip += i.checked_sub(1).map_or(0.0, |before| centreline.strides[before] / speed_factors[before]);
                Section {
                    speed_factor: speed_factors[i],
                    radius: radius * widths[i],
                    flow_radius: (flux / speed_factors[i]).min(MAX_SWELLING * radius),
                    trip,
                }
            })
            .collect();
        let vicinity = Vicinity::new(&centreline, sections.iter().map(|section| section.radius).fold(0.0, f32::max));
        Self { centreline, vicinity, sections, radius }
    }

    #[inline]
    pub fn section(&self, place: f32) -> Section {
        let (i, fraction) = self.centreline.split(place);
        let (a, b) = (self.sections[i], self.sections[i + 1]);
        let blend = |a: f32, b: f32| a + (b - a) * fraction;
        Section {
            speed_factor: blend(a.speed_factor, b.speed_factor),
            radius: blend(a.radius, b.radius),
            flow_radius: blend(a.flow_radius, b.flow_radius),
            trip: blend(a.trip, b.trip),
        }
    }

    /// The place abreast of `at`, if that is within the drawn width.
    #[inline]
    pub fn place_in_band(&self, at: Vec2) -> Option<f32> {
        let place = self.centreline.follow(self.vicinity.nearest(at)? as f32, at);
        (self.centreline.frame(place).0.distance(at) < self.section(place).radius).then_some(place)
    }

    pub fn trip(&self) -> f32 {
        self.sections[self.sections.len() - 1].trip
    }

    /// The place that liquid has reached after this much of the trip.
    pub fn place_after(&self, trip: f32) -> f32 {
        let next = self.sections.partition_point(|section| section.trip <= trip).clamp(1, self.sections.len() - 1);
        let (a, b) = (self.sections[next - 1].trip, self.sections[next].trip);
        (next - 1) as f32 + ((trip - a) / (b - a)).clamp(0.0, 1.0)
    }
}

impl Guide {
    /// The place from which it runs in the open, if it comes from off the canvas or out of a wall or a solid.
    /// That is its end if it never does.
    pub fn inlet(&self, obstacles: &Barriers, space: &Space) -> Option<f32> {
        self.inlet_among(|at| obstacles.is_open(at, space), space)
    }

    pub(super) fn inlet_among(&self, is_open: impl Fn(Vec2) -> bool, space: &Space) -> Option<f32> {
        let centreline = &self.profile.centreline;
        let start = centreline.points[0];
        let behind = start - centreline.tangents[0] * (NEAR_SOLID * self.profile.radius);
        let first_open = centreline.points.iter().position(|&point| is_open(point));
        let starts_in_plain_sight = first_open == Some(0) && is_open(behind) && is_within(space.canvas, start);
        (!starts_in_plain_sight).then(|| first_open.map_or(centreline.end(), |index| index as f32))
    }

    /// The rate at which it brings velocity round at full strength, each second, where its flow has `speed` in a band
    /// of half-width `radius`.
    #[inline]
    pub fn steering_rate(&self, speed: f32, radius: f32) -> f32 {
        STEERING_RATE.max(STEERING_PER_RADIUS * (self.pull * speed / radius))
    }

    /// Whether what reaches its end goes round again.
    #[inline]
    pub fn is_circuit(&self) -> bool {
        self.profile.centreline.closed && self.open && !self.feed
    }

    /// The velocity of the line itself.
    #[inline]
    pub fn motion_at(&self, place: f32) -> Vec2 {
        if self.motion.is_empty() {
            return Vec2::ZERO;
        }
        let (i, fraction) = self.profile.centreline.split(place);
        self.motion[i].lerp(self.motion[i + 1], fraction)
    }

    #[inline]
    pub fn layer_at(&self, place: f32) -> u8 {
        self.layers[self.profile.centreline.split(place).0]
    }
}

#[derive(PartialEq)]
struct ProfileKey {
    figure: Figure,
    radius: f32,
    speed_along: Profile,
    width_along: Profile,
    feed: bool,
}

#[derive(Default)]
pub struct GuideEvaluator {
    profiles: Memo<ProfileKey, Vec<Arc<StrokeProfile>>>,
}

fn pieces(figure: &Figure) -> impl Iterator<Item = Polyline> + use<> {
    Polyline::flatten_within(&figure.curves(), 0.01).into_iter().filter(|line| line.length() > 1e-3)
}

impl GuideEvaluator {
    pub fn age(&mut self) {
        self.profiles.age();
    }

    /// Poses a stroke from its own moment to `until`, a later fraction of the same frame.
    pub fn pose(&mut self, placed: &Placed, until: f64, stroke: &Stroke, scene: &Scene) -> Vec<Guide> {
        // Just inside the frame, where a blended path has one build throughout.
        let start = placed.at(placed.t.max(1e-9));
        let key = ProfileKey {
            figure: start.on_grid(&stroke.path),
            radius: (0.5 * start.length(&stroke.width) as f32).max(0.5 * placed.space.spacing),
            speed_along: stroke.speed_along.clone(),
            width_along: stroke.width_along.clone(),
            feed: stroke.feed,
        };
        let profiles = self
            .profiles
            .get(key, |key| pieces(&key.figure).map(|line| Arc::new(StrokeProfile::new(&line, key))).collect());
        let mut later = (!placed.is_still()).then(|| pieces(&placed.at(until).on_grid(&stroke.path)));

        let (fps, [first, last]) = (scene.canvas.fps, placed.element.span(scene.start()));
        let (now, per_second) = (f64::from(placed.frame) + placed.t, (fps / (until - placed.t)) as f32);
        let drawn = if stroke.draw_on > 0.0 { (now - f64::from(first)) / stroke.draw_on } else { 1.0 } as f32;
        let unit = |keyed: &Keyed<f64>| placed.value(keyed).clamp(0.0, 1.0) as f32;
        let speed = placed.space.length(placed.value(&stroke.speed).max(0.0));
        let guide = |(piece, profile): (usize, &Arc<StrokeProfile>)| {
            let centreline = &profile.centreline;
            let later = later
                .as_mut()
                .and_then(Iterator::next)
                .map(|line| Centreline::new(&line, centreline.points.len(), profile.radius));
            let moves = later.iter().flat_map(|later| later.points.iter().zip(&centreline.points));
            Guide {
                key: random::mix(placed.element.id.key(), piece as u64),
                element_key: placed.element.id.key(),
                motion: moves.map(|(to, from)| (to - from) * per_second).collect(),
                layers: vec![0; centreline.points.len()],
                // Liquid may not outrun the pen, or it would pile up at the tip.
                speed: if drawn < 1.0 { speed.min(profile.trip() * (fps / stroke.draw_on) as f32) } else { speed },
                strength: unit(&stroke.strength),
                pull: unit(&stroke.pull),
                lift: unit(&stroke.lift),
                wildness: unit(&stroke.wildness),
                feed: stroke.feed,
                keep_speed: stroke.keep_speed,
                collide: stroke.collide,
                liquid: liquid_named(scene, placed),
                open: placed.frame <= last,
                age: placed.age(),
                overtime: ((now - f64::from(last) - 1.0) / fps).max(0.0) as f32,
                drawn: profile.place_after(drawn * profile.trip()),
                profile: profile.clone(),
            }
        };
        profiles.iter().enumerate().map(guide).collect()
    }
}
