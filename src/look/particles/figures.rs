//! The shape of one particle.

use std::f64::consts::TAU;

use kurbo::{Affine, BezPath, Circle, Point, Shape as _, Vec2};

use super::{Coat, Coats, Dials};
use crate::geom::fit::direction;
use crate::geom::random;
use crate::scene::kinds::particles::Shape;
use crate::sketch::particles::Speck;
use crate::stage::space::widen;

/// At full halo, how far each of the two reaches past the particle, in radii.
const HALOS: [f64; 2] = [7.0, 2.6];
/// The most that a streak bends from head to tip, in radians.
const MOST_BEND: f64 = 1.6;
/// Each a second.
const WINGBEATS: f64 = 3.5;
const STRIDES: f64 = 2.2;
/// A walker takes full strides at this many radii a second.
const BRISK: f64 = 6.0;

pub struct Figure<'a> {
    speck: &'a Speck,
    dials: &'a Dials,
    at: Point,
    radius: f64,
    facing: Vec2,
}

impl<'a> Figure<'a> {
    pub fn new(speck: &'a Speck, radius: f64, dials: &'a Dials) -> Self {
        Self { speck, dials, at: widen(speck.position), radius, facing: widen(speck.facing).to_vec2() }
    }

    pub fn draw(&self, shape: Shape, coats: &mut Coats) {
        for (halo, reach) in coats.halos.iter_mut().zip(HALOS).filter(|_| self.dials.halo > 0.0) {
            let radius = self.radius * (1.0 + reach * self.dials.halo);
            match shape {
                Shape::Streak => self.streak(self.at, radius, 1.15, halo),
                _ => halo.discs.push(Circle::new(self.at, radius)),
            }
        }
        match shape {
            Shape::Dot | Shape::Sprite => {
                self.rounded(coats, |at, radius, coat| coat.discs.push(Circle::new(at, radius)))
            }
            Shape::Streak => {
                self.rounded(coats, |at, radius, coat| self.streak(at, radius, radius / self.radius, coat))
            }
            Shape::Star => self.star(coats),
            Shape::Bubble => self.bubble(coats),
            Shape::Bird => self.bird(coats),
            Shape::Walker => self.walker(coats),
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
        let lot = |which: u64| f64::from(random::unit(!self.speck.id, which));
        libm::sincos(TAU * (lot(0) + f64::from(self.speck.age) * rate * (0.85 + 0.3 * lot(1))))
    }

    fn rounded(&self, coats: &mut Coats, shape: impl Fn(Point, f64, &mut Coat)) {
        shape(self.at, self.radius, &mut coats.body);
        if self.dials.roundness > 0.0 {
            let shadow = 0.2 * self.radius * self.dials.roundness;
            shape(self.at + self.light() * shadow, self.radius - shadow, &mut coats.lit);
            self.glint(0.45, 0.26 * self.dials.roundness, coats);
        }
    }

    fn glint(&self, out: f64, size: f64, coats: &mut Coats) {
        coats.glint.discs.push(Circle::new(self.at + self.light() * (out * self.radius), size * self.radius));
    }

    /// A round head, and a tail that thins along the arc that the particle came by.
    fn streak(&self, head: Point, radius: f64, stretch: f64, coat: &mut Coat) {
        let seconds = self.dials.tail.min(self.speck.age.into());
        let length = (seconds * f64::from(self.speck.velocity.length()) * stretch).max(1.1 * radius);
        let bend = (f64::from(self.speck.turn) * seconds).clamp(-MOST_BEND, MOST_BEND);
        let (ahead, side) = (self.facing, self.facing.turn_90());
        // The parabola through three points of the arc, whose chord to each turns by half the bend up to it.
        let behind = |share: f64| {
            let (sin, cos) = libm::sincos(0.5 * bend * share);
            head + (side * sin - ahead * cos) * (length * share)
        };
        let tip = behind(1.0);
        let waist = behind(0.5) + (behind(0.5) - head.midpoint(tip));
        let (across, nose) = (side * radius, ahead * (4.0 / 3.0 * radius));
        // A short tail is full, like a drop's, and a long one is drawn out.
        let girth = across * (1.1 * radius / length).max(0.35);
        coat.shapes.move_to(tip);
        coat.shapes.quad_to(waist - girth, head - across);
        coat.shapes.curve_to(head - across + nose, head + across + nose, head + across);
        coat.shapes.quad_to(waist + girth, tip);
        coat.shapes.close_path();
    }

    /// Upright, with four hollow sides.
    fn star(&self, coats: &mut Coats) {
        let rays = [(1.5, 0.0), (0.0, 2.0), (-1.5, 0.0), (0.0, -2.0)].map(|ray| Vec2::from(ray) * self.radius);
        let shapes = &mut coats.body.shapes;
        shapes.move_to(self.at + rays[3]);
        (0..4).for_each(|ray| shapes.quad_to(self.at + 0.1 * (rays[(ray + 3) % 4] + rays[ray]), self.at + rays[ray]));
        shapes.close_path();
        if self.dials.roundness > 0.0 {
            self.glint(0.0, 0.4 * self.dials.roundness, coats);
        }
    }

    /// A ring that is heavier away from the light.
    fn bubble(&self, coats: &mut Coats) {
        let ring = |centre: Point, radius: f64| Circle::new(centre, radius).to_path(0.05);
        coats.body.shapes.extend(ring(self.at, self.radius));
        coats
            .body
            .shapes
            .extend(ring(self.at + self.light() * (0.1 * self.radius), 0.78 * self.radius).reverse_subpaths());
        self.glint(0.42, 0.2, coats);
    }

    /// A swallow, seen from below.
    fn bird(&self, coats: &mut Coats) {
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
        coats.body.shapes.extend(self.placement() * bird);
    }

    /// Seen from above: feet, swinging arms, shoulders and a head.
    fn walker(&self, coats: &mut Coats) {
        let briskness = (f64::from(self.speck.velocity.length()) / (BRISK * self.radius)).min(1.0);
        let (stride, placement) = (self.beat(STRIDES).0 * briskness, self.placement());
        let disc = |x: f64, y: f64, radius: f64| Circle::new(placement * Point::new(x, y), radius * self.radius);
        for side in [-1.0, 1.0] {
            coats.feet.discs.extend([0.0, 0.2].map(|toe| disc(0.1 + toe + 0.65 * side * stride, 0.33 * side, 0.22)));
            coats.body.discs.extend([0.5, 1.0].map(|out| disc(-0.55 * side * stride * out, 0.8 * side, 0.24)));
        }
        let twist = 0.15 * stride;
        let mut shoulders = BezPath::new();
        shoulders.move_to((twist, -1.0));
        shoulders.curve_to((0.6 + twist, -1.0), (0.6 - twist, 1.0), (-twist, 1.0));
        shoulders.curve_to((-0.75 - twist, 1.0), (-0.75 + twist, -1.0), (twist, -1.0));
        shoulders.close_path();
        coats.body.shapes.extend(placement * shoulders);
        coats.hair.discs.push(disc(0.14, 0.0, 0.47));
        if self.dials.roundness > 0.0 {
            let head = disc(0.14, 0.0, 0.12 * self.dials.roundness);
            coats.glint.discs.push(head + self.light() * (0.22 * self.radius));
        }
    }
}
