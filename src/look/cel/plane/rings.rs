//! The rings that spread from an impact. Each is a function of the impact and its age alone.

use std::f64::consts::TAU;

use kurbo::{Point, Vec2};

use super::strokes::{Dab, strokes};
use crate::geom::random::{self, chance};
use crate::look::cel::brush::Polygon;
use crate::look::cel::splash::Launch;
use crate::look::perspective::Perspective;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::scene::{Frame, Scene};
use crate::take::impact::{Impact, ImpactKind};

/// One ring of an impact's train. Its times are in the impact's beats.
struct RingSettings {
    delay: f64,
    life: f64,
    /// Its first radius, in those of the foot.
    start: f64,
    /// Factors on how far it travels and on its thickness.
    travel: f64,
    thickness: f64,
    /// By the impact's size: a small drop leaves fewer.
    shown: Smoothstep,
}

const TRAIN: [RingSettings; 4] = [
    RingSettings { delay: 0.0, life: 1.9, start: 1.15, travel: 1.0, thickness: 1.0, shown: Smoothstep(0.0, 1.0) },
    RingSettings { delay: 0.28, life: 2.0, start: 0.9, travel: 0.78, thickness: 0.85, shown: Smoothstep(2.0, 5.0) },
    RingSettings { delay: 0.7, life: 2.0, start: 0.4, travel: 0.66, thickness: 0.8, shown: Smoothstep(14.0, 26.0) },
    RingSettings { delay: 1.2, life: 1.8, start: 0.2, travel: 0.5, thickness: 0.6, shown: Smoothstep(30.0, 50.0) },
];

settings! {
    RING: RingShape {
        /// A plunge's size is its foot's radius, or this fraction of its splash's height.
        size: f64 = 0.27,
        /// A size under this is raised half-way to it, since rain is known by its rings.
        small: f64 = 50.0,
        /// One of this size has a beat of a second. It goes as the cube root, within these bounds.
        model_size: f64 = 55.0,
        beats: [f64; 2] = [0.3, 1.3],
        /// At random, a factor on a ring's delay.
        early: Lerp = Lerp(0.85, 1.0),
        /// In one beat a ring travels this many times √(size × unit), and this many sizes.
        travel: f64 = 18.0,
        wide_travel: f64 = 1.6,
        power: f64 = 0.62,
        /// In √(size × unit), and in sizes. It is no more than the next fraction of the ring's radius.
        thickness: f64 = 3.0,
        wide_thickness: f64 = 0.14,
        max_thickness: f64 = 0.3,
        /// By the fraction of its life.
        born: Smoothstep = Smoothstep(0.0, 0.07),
        dying: Smoothstep = Smoothstep(1.0, 0.7),
        /// The brush lifts where its noise is under this, by the fraction of its life.
        lift: Lerp = Lerp(-0.8, 0.85),
        /// How far it strays from a circle, and how far its middle does, in radii.
        wobble: f64 = 0.045,
        stray: f64 = 0.07,
        /// The brush goes this many times round, and ends this many radii further out than it began.
        turns: f64 = 1.12,
        spiral: f64 = 0.11,
        /// Its front and back are drawn this much thicker than foreshortening would leave them, and its sides thinner.
        boldness: f64 = 0.2,
        /// It has this many points for each square root of a unit of its travel.
        points: f64 = 6.0,
        /// How much lighter the white is brushed than the ring, by the fraction of its life.
        whitened: Smoothstep = Smoothstep(0.12, 0.6),
        /// By a splash's height: whether its drops leave rings. The next are factors on the size and weight of those.
        has_landings: Smoothstep = Smoothstep(90.0, 180.0),
        landing_size: f64 = 0.55,
        landing_weight: f64 = 0.7,
        /// By the size, and a factor on it, on a dry floor.
        dry: Smoothstep = Smoothstep(30.0, 12.0),
        dry_size: f64 = 0.25,
        /// By the cosine between the impact's normal and the way up the page.
        level: Smoothstep = Smoothstep(0.3, 0.8),
    }
}

#[derive(Default)]
pub struct Rings {
    pub whole: Vec<Polygon>,
    /// The white heart of a young one.
    pub froth: Vec<Polygon>,
}

/// An impact, as its rings know it.
pub struct Source {
    pub impact: Impact,
    /// It came from a particle with a depth, which implies a ground even where none is painted.
    pub is_rain: bool,
    /// The radius that sets their pace and their weight.
    size: f64,
    /// How many of the train it leaves.
    count: usize,
    /// A factor on their thickness.
    weight: f64,
}

impl Source {
    /// An impact, and then the drops of its splash that have landed. Those leave one light ring each, so that the
    /// impact's own stay clear.
    pub fn with_landings(impact: &Impact, scene: &Scene, frame: Frame, unit: f64) -> Vec<Self> {
        let launch = Launch::of(impact, scene, frame);
        let height = launch.height / Perspective::of(scene, frame).scale(impact.depth);
        let foot = |impact: &Impact| 0.5 * impact.width * impact.shape.width;
        let (size, count) = match impact.kind {
            ImpactKind::Plunge => {
                let size = foot(impact).max(RING.size * height);
                (size.max((size * RING.small * unit).sqrt()), TRAIN.len())
            }
            ImpactKind::Splat | ImpactKind::Surge => (foot(impact), 2),
        };
        let is_rain = impact.depth != 0.0;
        let own = (!impact.shape.hidden).then_some(Self { impact: *impact, is_rain, size, count, weight: 1.0 });
        let weight = RING.landing_weight * RING.has_landings.at(height / unit);
        let landings = if weight > 0.0 { launch.landings() } else { Vec::new() };
        let landing =
            |impact: Impact| Self { size: RING.landing_size * foot(&impact), impact, is_rain, count: 1, weight };
        own.into_iter().chain(landings.into_iter().map(landing)).collect()
    }

    /// It is no drop of another's splash.
    pub fn is_first(&self) -> bool {
        self.count > 1
    }

    /// On a dry floor, only a small one leaves a ring, and that is slight.
    pub fn on_dry_floor(&self, unit: f64) -> Self {
        let weight = self.weight * RING.landing_weight * RING.dry.at(self.size / unit);
        Self { size: RING.dry_size * self.size, count: 1, weight, ..*self }
    }
}

impl Rings {
    /// `weight` is a factor on their thickness.
    pub fn add(&mut self, source: &Source, view: Perspective, unit: f64, weight: f64) {
        let &Source { ref impact, size, count, .. } = source;
        let weight = weight * source.weight * RING.level.at(-impact.normal[1]);
        let beat = libm::cbrt(size / (RING.model_size * unit)).clamp(RING.beats[0], RING.beats[1]);
        let (root, scale) = ((size * unit).sqrt(), view.scale(impact.depth));
        let (pace, thickness) =
            (RING.travel * root + RING.wide_travel * size, RING.thickness * root + RING.wide_thickness * size);
        let points = (RING.points * (scale * pace / unit).sqrt()).clamp(16.0, 128.0) as u32;
        let centre = view.project(place(impact), impact.depth);
        for (settings, index) in TRAIN[..count].iter().zip(0..) {
            let key = random::mix(random::mix(impact.id, impact.shape.seed.into()), index);
            let beats = impact.age / beat - settings.delay * RING.early.at(chance(key, 0));
            let (spent, shown) = (beats / settings.life, weight * settings.shown.at(size / unit));
            if spent <= 0.0 || spent >= 1.0 || shown <= 0.0 {
                continue;
            }
            let start = settings.start * 0.5 * impact.width * impact.shape.width;
            let radius = scale * (start + pace * settings.travel * libm::pow(beats, RING.power));
            let grown = RING.born.at(spent) * RING.dying.at(spent) * shown;
            let thickness = (scale * thickness * settings.thickness).min(RING.max_thickness * radius) * grown;
            let ring = Ring { centre, radius, spent, key, squash: view.squash };
            self.whole.extend(ring.strokes(thickness, 0.0, points));
            if index == 0 && count > 1 {
                self.froth.extend(ring.strokes(thickness, RING.whitened.at(spent), points));
            }
        }
    }
}

/// Where an impact has drifted to, in the slice.
pub fn place(impact: &Impact) -> Point {
    impact.foot()
}

struct Ring {
    centre: Point,
    radius: f64,
    /// The fraction of its life that has gone.
    spent: f64,
    key: u64,
    squash: f64,
}

impl Ring {
    /// In `-1..1`: three waves round the ring, of `counts` crests.
    fn waves(&self, salt: u64, counts: [f64; 3], angle: f64) -> f64 {
        let wave = |index: usize| libm::sin(counts[index] * angle + TAU * chance(self.key, 8 * salt + index as u64));
        0.46 * wave(0) + 0.34 * wave(1) + 0.2 * wave(2)
    }

    /// With the brush pressed `lighter` than in full.
    fn strokes(&self, thickness: f64, lighter: f64, points: u32) -> Vec<Polygon> {
        let stray = Vec2::new(chance(self.key, 1) - 0.5, chance(self.key, 2) - 0.5) * (2.0 * RING.stray * self.radius);
        let (first, way) = (TAU * chance(self.key, 3), (chance(self.key, 4) - 0.5).signum());
        let lift = RING.lift.at(self.spent);
        strokes((0..=points).map(|index| {
            let along = f64::from(index) / f64::from(points);
            let angle = first + way * TAU * RING.turns * along;
            let (sin, cos) = libm::sincos(angle);
            let out = 1.0 + RING.wobble * self.waves(1, [2.0, 3.3, 6.1], angle) + RING.spiral * (along - 0.5);
            let Vec2 { x, y } = stray + Vec2::new(cos, sin) * (self.radius * out);
            // It is heavier in front, and comes down and lifts off in points.
            let noise = Lerp(self.waves(2, [2.2, 3.7, 6.9], angle), sin).at(0.15);
            let pressure =
                ((noise - lift) / (1.0 - 0.5 * lift.min(0.0))).min(12.0 * along.min(1.0 - along)).min(1.0) - lighter;
            let side = Vec2::new(cos * (1.0 - RING.boldness), sin * Lerp(self.squash, 1.0).at(RING.boldness))
                * (0.5 * thickness);
            Dab { at: self.centre + Vec2::new(x, y * self.squash), side, pressure }
        }))
    }
}
