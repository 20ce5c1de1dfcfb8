//! The rings that spread from an impact. Each is a function of the impact and its age alone.

use std::f64::consts::TAU;

use kurbo::{Point, Vec2};

use super::strokes::{Dab, chance, strokes};
use crate::geom::random;
use crate::look::cel::brush::Polygon;
use crate::look::perspective::Perspective;
use crate::look::tuning::{Lerp, Smoothstep, settings};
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
    /// By the foot's radius: a small drop leaves fewer.
    shown: Smoothstep,
}

const TRAIN: [RingSettings; 4] = [
    RingSettings { delay: 0.0, life: 1.9, start: 1.15, travel: 1.0, thickness: 1.0, shown: Smoothstep(0.0, 1.0) },
    RingSettings { delay: 0.28, life: 2.0, start: 0.9, travel: 0.78, thickness: 0.85, shown: Smoothstep(2.0, 5.0) },
    RingSettings { delay: 0.7, life: 2.0, start: 0.4, travel: 0.66, thickness: 0.8, shown: Smoothstep(9.0, 18.0) },
    RingSettings { delay: 1.2, life: 1.8, start: 0.2, travel: 0.5, thickness: 0.6, shown: Smoothstep(18.0, 36.0) },
];

settings! {
    RING: RingShape {
        /// A foot of this radius has a beat of a second. It goes as the cube root, within these bounds.
        model_radius: f64 = 55.0,
        beats: [f64; 2] = [0.3, 1.3],
        /// In one beat a ring travels this many times √(radius × unit), and this many radii.
        travel: f64 = 17.0,
        wide_travel: f64 = 1.7,
        power: f64 = 0.62,
        /// In √(radius × unit), and in radii.
        thickness: f64 = 2.8,
        wide_thickness: f64 = 0.28,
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
        /// Its front and back are drawn this much thicker than foreshortening would leave them.
        boldness: f64 = 0.2,
        /// It has this many points for each square root of a unit of its radius.
        points: f64 = 5.5,
        /// A ring is white for this fraction of the first one's life.
        white: Smoothstep = Smoothstep(0.6, 0.15),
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

impl Rings {
    /// `weight` is a factor on their thickness.
    pub fn add(&mut self, impact: &Impact, view: Perspective, unit: f64, weight: f64) {
        let weight = weight * RING.level.at(-impact.normal[1]);
        if impact.shape.hidden || weight <= 0.0 {
            return;
        }
        let foot = 0.5 * impact.width * impact.shape.width;
        let beat = libm::cbrt(foot / (RING.model_radius * unit)).clamp(RING.beats[0], RING.beats[1]);
        let (root, scale) = ((foot * unit).sqrt(), view.scale(impact.depth));
        let at = Point::new(impact.at[0], impact.at[1]) + Vec2::new(impact.drift[0], impact.drift[1]) * impact.age;
        let count = match impact.kind {
            ImpactKind::Plunge => TRAIN.len(),
            ImpactKind::Splat | ImpactKind::Surge => 2,
        };
        for (settings, index) in TRAIN[..count].iter().zip(0..) {
            let key = random::mix(random::mix(impact.id, impact.shape.seed.into()), index);
            let beats = impact.age / beat - settings.delay * Lerp(0.85, 1.0).at(chance(key, 0));
            let (spent, shown) = (beats / settings.life, settings.shown.at(foot / unit));
            if spent <= 0.0 || spent >= 1.0 || shown == 0.0 {
                continue;
            }
            let travel =
                (RING.travel * root + RING.wide_travel * foot) * settings.travel * libm::pow(beats, RING.power);
            let radius = scale * (settings.start * foot + travel);
            let thickness = scale
                * (RING.thickness * root + RING.wide_thickness * foot)
                * settings.thickness
                * RING.born.at(spent)
                * shown
                * weight;
            let ring = Ring { centre: view.project(at, impact.depth), radius, spent, key, squash: view.squash };
            let points =
                (RING.points * (scale * (RING.travel * root + 4.0 * foot) / unit).sqrt()).clamp(16.0, 96.0) as u32;
            self.whole.extend(ring.strokes(thickness.min(0.4 * radius), 0.0, points));
            if index == 0 {
                self.froth.extend(ring.strokes(
                    thickness.min(0.4 * radius),
                    1.2 * (1.0 - RING.white.at(spent)),
                    points,
                ));
            }
        }
    }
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
        let thickness = thickness * RING.dying.at(self.spent);
        let lift = RING.lift.at(self.spent);
        strokes((0..=points).map(|index| {
            let along = f64::from(index) / f64::from(points);
            let angle = first + way * TAU * RING.turns * along;
            let (sin, cos) = libm::sincos(angle);
            let out = 1.0 + RING.wobble * self.waves(1, [2.0, 3.3, 6.1], angle) + RING.spiral * (along - 0.5);
            let Vec2 { x, y } = stray + Vec2::new(cos, sin) * (self.radius * out);
            // It is heavier in front, and comes down and lifts off in points.
            let noise = Lerp(self.waves(2, [2.2, 3.7, 6.9], angle), sin).at(0.15);
            let pressure = ((noise - lift) / (1.0 - 0.5 * lift.min(0.0))).min(12.0 * along.min(1.0 - along)) - lighter;
            let side = Vec2::new(cos, sin * Lerp(self.squash, 1.0).at(RING.boldness)) * (0.5 * thickness);
            Dab { at: self.centre + Vec2::new(x, y * self.squash), side, pressure }
        }))
    }
}
