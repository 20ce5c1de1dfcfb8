//! The shape of one particle.

use std::f64::consts::TAU;

use kurbo::{Affine, BezPath, Circle, Point, Shape as _, Vec2};

use super::{EmitterDials, Parts, Shapes};
use crate::geom::fit::direction;
use crate::geom::random;
use crate::look::tuning::{Lerp, settings};
use crate::scene::kinds::particles::ParticleShape;
use crate::sketch::particles::ParticleSnapshot;
use crate::stage::space::widen;

// Lengths here are in the particle's radii. The bird and the walker are drawn by their coordinates.

/// At full halo, how far each of the two reaches past the particle.
const HALOS: [f64; 2] = [7.0, 2.6];
/// At random, a factor on how fast each particle beats its wings or strides.
const BEAT_RATE: Lerp = Lerp(0.85, 1.15);
/// Each a second.
const WINGBEATS: f64 = 3.5;
const STRIDES: f64 = 2.2;
/// A walker takes full strides at this many radii a second.
const BRISK: f64 = 6.0;
/// How far a bubble's circles may stray, in pixels.
const TOLERANCE: f64 = 0.05;

settings! {
    /// A dot or a streak at full `roundness`.
    ROUNDED: RoundedSettings {
        /// Half the width of the crescent of shadow.
        shadow: f64 = 0.2,
        /// How far the glint lies towards the light, and its radius.
        glint_offset: f64 = 0.45,
        glint: f64 = 0.26,
    }
}

settings! {
    STREAK: StreakSettings {
        min_length: f64 = 1.1,
        /// The most that it bends from head to tip, in radians.
        max_bend: f64 = 1.6,
        /// How far the handles of a long tail lie from its middle line. A short one is fuller.
        min_waist: f64 = 0.35,
        /// Its halo is this many times as long as it is.
        halo_length: f64 = 1.15,
    }
}

settings! {
    STAR: StarSettings {
        /// Clockwise from the right.
        rays: [(f64, f64); 4] = [(1.5, 0.0), (0.0, 2.0), (-1.5, 0.0), (0.0, -2.0)],
        /// From 0, where its sides curve in to its middle, to 0.5, where they are straight.
        fullness: f64 = 0.1,
        /// At full `roundness`.
        glint: f64 = 0.4,
    }
}

settings! {
    BUBBLE: BubbleRingSettings {
        /// How far the hole lies towards the light, and its radius; then the same for the glint.
        hole_offset: f64 = 0.1,
        hole: f64 = 0.78,
        glint_offset: f64 = 0.42,
        glint: f64 = 0.2,
    }
}

pub struct ParticleFigure<'a> {
    particle: &'a ParticleSnapshot,
    dials: &'a EmitterDials,
    at: Point,
    radius: f64,
    facing: Vec2,
}

impl<'a> ParticleFigure<'a> {
    pub fn new(particle: &'a ParticleSnapshot, radius: f64, dials: &'a EmitterDials) -> Self {
        Self { particle, dials, at: widen(particle.position), radius, facing: widen(particle.facing).to_vec2() }
    }

    pub fn draw(&self, shape: ParticleShape, parts: &mut Parts) {
        for (halo, reach) in parts.halos.iter_mut().zip(HALOS).filter(|_| self.dials.halo > 0.0) {
            let radius = self.radius * (1.0 + reach * self.dials.halo);
            match shape {
                ParticleShape::Streak => self.streak(self.at, radius, STREAK.halo_length, halo),
                _ => halo.discs.push(Circle::new(self.at, radius)),
            }
        }
        match shape {
            ParticleShape::Dot | ParticleShape::Sprite => {
                self.rounded(parts, |at, radius, shapes| shapes.discs.push(Circle::new(at, radius)))
            }
            ParticleShape::Streak => {
                self.rounded(parts, |at, radius, shapes| self.streak(at, radius, radius / self.radius, shapes))
            }
            ParticleShape::Star => self.star(parts),
            ParticleShape::Bubble => self.bubble(parts),
            ParticleShape::Bird => self.bird(parts),
            ParticleShape::Walker => self.walker(parts),
        }
    }

    fn light(&self) -> Vec2 {
        direction(self.dials.light - self.at)
    }

    /// From its own frame, where it is of radius 1 and faces along x.
    fn placement(&self) -> Affine {
        let Vec2 { x, y } = self.facing * self.radius;
        Affine::new([x, y, -y, x, self.at.x, self.at.y])
    }

    /// A wave at about this rate, with a rate and a phase of its own.
    fn beat(&self, rate: f64) -> (f64, f64) {
        let random = |which: u64| random::chance(!self.particle.id, which);
        libm::sincos(TAU * (random(0) + f64::from(self.particle.age) * rate * BEAT_RATE.at(random(1))))
    }

    fn rounded(&self, parts: &mut Parts, shape: impl Fn(Point, f64, &mut Shapes)) {
        shape(self.at, self.radius, &mut parts.body);
        if self.dials.roundness > 0.0 {
            let shadow = ROUNDED.shadow * self.radius * self.dials.roundness;
            shape(self.at + self.light() * shadow, self.radius - shadow, &mut parts.lit);
            self.glint(ROUNDED.glint_offset, ROUNDED.glint * self.dials.roundness, parts);
        }
    }

    fn glint(&self, out: f64, size: f64, parts: &mut Parts) {
        parts.glint.discs.push(Circle::new(self.at + self.light() * (out * self.radius), size * self.radius));
    }

    /// A round head, and a tail that thins along the arc that the particle came by.
    fn streak(&self, head: Point, radius: f64, stretch: f64, shapes: &mut Shapes) {
        let seconds = self.dials.tail.min(self.particle.age.into());
        let length = (seconds * f64::from(self.particle.velocity.length()) * stretch).max(STREAK.min_length * radius);
        let bend = (f64::from(self.particle.turn) * seconds).clamp(-STREAK.max_bend, STREAK.max_bend);
        let (ahead, side) = (self.facing, self.facing.turn_90());
        // The parabola through three points of the arc, whose chord to each turns by half the bend up to it.
        let behind = |t: f64| {
            let (sin, cos) = libm::sincos(0.5 * bend * t);
            head + (side * sin - ahead * cos) * (length * t)
        };
        let tip = behind(1.0);
        let waist = behind(0.5) + (behind(0.5) - head.midpoint(tip));
        let (across, nose) = (side * radius, ahead * (4.0 / 3.0 * radius));
        // A short tail is full, like a drop's, and a long one is drawn out.
        let half_waist = across * (STREAK.min_length * radius / length).max(STREAK.min_waist);
        shapes.shapes.move_to(tip);
        shapes.shapes.quad_to(waist - half_waist, head - across);
        shapes.shapes.curve_to(head - across + nose, head + across + nose, head + across);
        shapes.shapes.quad_to(waist + half_waist, tip);
        shapes.shapes.close_path();
    }

    /// Upright, with four hollow sides.
    fn star(&self, parts: &mut Parts) {
        let rays = STAR.rays.map(|ray| Vec2::from(ray) * self.radius);
        let shapes = &mut parts.body.shapes;
        shapes.move_to(self.at + rays[3]);
        (0..4).for_each(|ray| {
            shapes.quad_to(self.at + STAR.fullness * (rays[(ray + 3) % 4] + rays[ray]), self.at + rays[ray])
        });
        shapes.close_path();
        if self.dials.roundness > 0.0 {
            self.glint(0.0, STAR.glint * self.dials.roundness, parts);
        }
    }

    /// A ring that is heavier away from the light.
    fn bubble(&self, parts: &mut Parts) {
        let ring = |centre: Point, radius: f64| Circle::new(centre, radius).to_path(TOLERANCE);
        parts.body.shapes.extend(ring(self.at, self.radius));
        parts.body.shapes.extend(
            ring(self.at + self.light() * (BUBBLE.hole_offset * self.radius), BUBBLE.hole * self.radius)
                .reverse_subpaths(),
        );
        self.glint(BUBBLE.glint_offset, BUBBLE.glint, parts);
    }

    /// A swallow, seen from below.
    fn bird(&self, parts: &mut Parts) {
        let (open, sweep) = self.beat(WINGBEATS);
        let tip = |side: f64| (-0.45 + 0.4 * sweep, side * (1.25 + 0.6 * open));
        let elbow = |side: f64| (0.7 + 0.15 * sweep, side * (0.85 + 0.3 * open));
        let mut bird = BezPath::new();
        bird.move_to((1.05, 0.0));
        bird.quad_to((0.8, 0.22), (0.5, 0.2));
        bird.quad_to(elbow(1.0), tip(1.0));
        bird.quad_to((0.0, 0.6), (-0.25, 0.17));
        [(-0.65, 0.1), (-1.45, 0.36), (-1.0, 0.0), (-1.45, -0.36), (-0.65, -0.1), (-0.25, -0.17)]
            .into_iter()
            .for_each(|point| bird.line_to(point));
        bird.quad_to((0.0, -0.6), tip(-1.0));
        bird.quad_to(elbow(-1.0), (0.5, -0.2));
        bird.quad_to((0.8, -0.22), (1.05, 0.0));
        bird.close_path();
        parts.body.shapes.extend(self.placement() * bird);
    }

    /// Seen from above: feet, swinging arms, shoulders and a head.
    fn walker(&self, parts: &mut Parts) {
        let briskness = (f64::from(self.particle.velocity.length()) / (BRISK * self.radius)).min(1.0);
        let (stride, placement) = (self.beat(STRIDES).0 * briskness, self.placement());
        let disc = |x: f64, y: f64, radius: f64| Circle::new(placement * Point::new(x, y), radius * self.radius);
        for side in [-1.0, 1.0] {
            parts.feet.discs.extend([0.0, 0.2].map(|toe| disc(0.1 + toe + 0.65 * side * stride, 0.33 * side, 0.22)));
            parts.body.discs.extend([0.5, 1.0].map(|out| disc(-0.55 * side * stride * out, 0.8 * side, 0.24)));
        }
        let twist = 0.15 * stride;
        let mut shoulders = BezPath::new();
        shoulders.move_to((twist, -1.0));
        shoulders.curve_to((0.6 + twist, -1.0), (0.6 - twist, 1.0), (-twist, 1.0));
        shoulders.curve_to((-0.75 - twist, 1.0), (-0.75 + twist, -1.0), (twist, -1.0));
        shoulders.close_path();
        parts.body.shapes.extend(placement * shoulders);
        parts.hair.discs.push(disc(0.14, 0.0, 0.47));
        if self.dials.roundness > 0.0 {
            let head = disc(0.14, 0.0, 0.12 * self.dials.roundness);
            parts.glint.discs.push(head + self.light() * (0.22 * self.radius));
        }
    }
}
