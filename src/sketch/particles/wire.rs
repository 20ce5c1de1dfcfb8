//! Beads on wires. A bead is integrated by its distance along its wire, so it can't leave it and gains no energy.

use glam::Vec2;

use super::integrate::Phase;
use super::particle::Particle;
use super::settings::{Class, EmitterSettings};
use super::solids::Hit;
use crate::geom::polyline::Polyline;
use crate::scene::Frame;
use crate::stage::centreline::Centreline;

/// A wire's corners are rounded as for a band of this half-width, in pixels.
const ROUNDING: f32 = 8.0;

/// One connected piece, as a step ends.
pub struct Wire {
    centreline: Centreline,
    /// The velocity of each of the centreline's points.
    motion: Vec<Vec2>,
}

/// For each emitter, the pieces of its wire.
pub struct Wires(Vec<Vec<Wire>>);

impl Wires {
    pub fn new(emitters: &[EmitterSettings], frame: Frame, span: [f64; 2], dt: f32) -> Self {
        let pieces = |settings: &EmitterSettings| {
            let Some(path) = settings.emitter.path.as_ref().filter(|_| settings.class == Class::Beads) else {
                return vec![];
            };
            let [before, after] = span.map(|t| {
                // Just inside the frame, where a blended path has one build throughout.
                let t = t.max(1e-9);
                let placement = settings.element.canvas_from_drawn(frame, t);
                Polyline::flatten_within(&(placement * path.within(frame, t).curves()), 0.01)
            });
            before.iter().zip(&after).map(|(before, after)| Wire::new(before, after, dt)).collect()
        };
        Self(emitters.iter().map(pieces).collect())
    }

    pub fn of(&self, particle: &Particle) -> Option<&Wire> {
        let pieces = &self.0[usize::from(particle.emitter_index)];
        pieces.get(particle.holder as usize).or(pieces.last())
    }
}

impl Wire {
    fn new(before: &Polyline, after: &Polyline, dt: f32) -> Self {
        let count = Centreline::point_count(after, ROUNDING);
        let [before, mut centreline] = [before, after].map(|line| Centreline::new(line, count, ROUNDING));
        if centreline.closed {
            let seam = (centreline.tangents[0] + centreline.tangents[count - 1]).normalize_or(centreline.tangents[0]);
            (centreline.tangents[0], centreline.tangents[count - 1]) = (seam, seam);
        }
        Self {
            motion: centreline.points.iter().zip(&before.points).map(|(to, from)| (to - from) / dt).collect(),
            centreline,
        }
    }

    fn along(&self, distance: f32) -> f32 {
        let along = distance / self.centreline.length;
        if self.centreline.closed { along.rem_euclid(1.0) } else { along.clamp(0.0, 1.0) }
    }

    /// The point at a distance along it with that point's velocity, and the tangent there.
    fn frame(&self, distance: f32) -> (Phase, Vec2) {
        let place = self.along(distance) * self.centreline.end();
        let ((position, tangent), (index, t)) = (self.centreline.frame(place), self.centreline.split(place));
        (Phase { position, velocity: self.motion[index].lerp(self.motion[index + 1], t) }, tangent)
    }

    /// A bead's distance and speed along the wire, each as an x.
    pub fn reduce(&self, particle: &Particle) -> Phase {
        let distance = particle.along * self.centreline.length;
        let (wire, tangent) = self.frame(distance);
        Phase {
            position: Vec2::X * distance,
            velocity: Vec2::X * (particle.phase.velocity - wire.velocity).dot(tangent),
        }
    }

    /// A reduced bead on the canvas, and the tangent there.
    pub fn expand(&self, reduced: Phase) -> (Phase, Vec2) {
        let (wire, tangent) = self.frame(reduced.position.x);
        (Phase { velocity: wire.velocity + tangent * reduced.velocity.x, ..wire }, tangent)
    }

    /// Ends a bead's step at `reduced`, with the wire's friction and its ends. `push` is what else acts on it.
    pub fn land(
        &self,
        particle: &mut Particle,
        mut reduced: Phase,
        settings: &EmitterSettings,
        push: Vec2,
        dt: f32,
    ) -> Option<Hit> {
        let (distance, speed) = (reduced.position.x, &mut reduced.velocity.x);
        let (tangent, bend) =
            (self.frame(distance).1, self.centreline.curvature(self.along(distance) * self.centreline.end()));
        let grip = settings.friction * (push.dot(tangent.perp()) - bend * *speed * *speed).abs() * dt;
        if speed.abs() < grip {
            reduced.position.x = particle.along * self.centreline.length;
        }
        *speed -= speed.abs().min(grip).copysign(*speed);
        let is_off = !self.centreline.closed && (distance - distance.clamp(0.0, self.centreline.length)) * *speed > 0.0;
        let hit = is_off.then(|| Hit { normal: -tangent * speed.signum(), speed: speed.abs() });
        if is_off {
            *speed *= if speed.abs() > 2.0 * push.length() * dt { -settings.bounce } else { 0.0 };
        }
        (particle.phase, particle.along) = (self.expand(reduced).0, self.along(reduced.position.x));
        hit
    }

    /// Takes a bead that was shoved from `from` back onto the wire.
    pub fn confine(&self, particle: &mut Particle, from: Vec2) {
        let mut reduced = self.reduce(particle);
        reduced.position.x += (particle.phase.position - from).dot(self.frame(reduced.position.x).1);
        let past = reduced.position.x - reduced.position.x.clamp(0.0, self.centreline.length);
        if !self.centreline.closed && past * reduced.velocity.x > 0.0 {
            reduced.velocity = Vec2::ZERO;
        }
        (particle.phase, particle.along) = (self.expand(reduced).0, self.along(reduced.position.x));
    }
}
