//! In-betweens of liquid that a stroke carries.
//!
//! A fast stroke takes liquid round a whole bend in one frame, so it is in-betweened along and across the line, not in
//! x and y. A stroke that feeds itself also gives its strand a taper that stays in place while liquid runs through it.

use std::ops::Range;

use glam::Vec2;

use super::Tween;
use crate::evaluated::Evaluated;
use crate::geom::polyline::Polyline;
use crate::geom::taper;
use crate::scene::Scene;
use crate::scene::kinds::{Kind, Profile};
use crate::stage::centreline::Centreline;
use crate::take::record::{Particle, Record, Role};

/// A line has a point this often, in half-widths, and no more than this many.
const POINT_SPACING: f32 = 0.25;
const MAX_POINTS: usize = 4096;
/// The steps in which new liquid is traced back through a frame.
const TIME_STEPS: usize = 8;
/// Between two frames, a particle is drawn no more than this many times as wide as on either.
const MAX_SWELL: f32 = 1.5;
/// Liquid shows from this many pixels before the inlet, so that rounding hides none.
const INLET_SLACK: f32 = 0.1;
/// The most that is allowed for of a particle's distance from the line over the radius of its bend.
const MAX_BEND: f32 = 0.6;
/// The two stretches, in half-widths from the inlet, whose widths show whether a strand starts in a point.
const START_SAMPLES: [Range<f32>; 2] = [0.0..0.15, 0.4..0.8];

/// One stroke, through one frame.
pub struct Strand {
    key: u64,
    /// Each connected piece of its line, at the start and at the end of the frame.
    pieces: Vec<[Centreline; 2]>,
    /// Liquid that it made itself leaves by its end, even if its line is closed.
    feeds: bool,
    /// Set while it feeds itself.
    feed: Option<Feed>,
}

struct Feed {
    radius: f32,
    pull: f32,
    /// Its `speed` at even times from the start of the frame to the end, over that at the end.
    speeds: [f32; TIME_STEPS + 1],
    speed_along: Profile,
    width_along: Profile,
    /// The distance along the line at which liquid appears. It is past the start if that is in a solid or off the canvas.
    inlet: f32,
    /// A strand starts in a point, unless it comes out of a solid or from off the canvas.
    is_pointed: bool,
}

impl Feed {
    /// The part of a particle's drawn width that depends only on where along the line it is, up to a constant factor.
    fn width(&self, distance: f32, length: f32) -> f32 {
        let [pace, width] = [&self.speed_along, &self.width_along].map(|it| it.at((distance / length).into()) as f32);
        let from_start = distance / self.speed_along.at(0.0) as f32;
        let mouth = if self.is_pointed { taper::mouth(from_start, self.radius) } else { 1.0 };
        1.0 + (mouth * pace * width - 1.0) * self.pull
    }

    /// How far along liquid was at `t`, if it ends the frame at `distance` and `speed`. Ages would not tell, since all
    /// that is made in one sub-step has the same.
    fn trace_back(&self, mut distance: f32, speed: f32, length: f32, t: f32, seconds: f32) -> f32 {
        let pace = |distance: f32| self.speed_along.at((distance / length).clamp(0.0, 1.0).into()) as f32;
        let stride = speed / pace(distance) * seconds / TIME_STEPS as f32;
        for step in (0..TIME_STEPS).rev() {
            let part = (step as f32 + 1.0 - t * TIME_STEPS as f32).clamp(0.0, 1.0);
            let run = stride * part * 0.5 * (self.speeds[step] + self.speeds[step + 1]);
            distance -= run * pace(distance - 0.5 * run * pace(distance));
        }
        distance
    }

    /// Reads how the strand starts from the distance and the weight of each of its particles.
    fn read_start(&mut self, particles: &[(f32, f32)], length: f32) {
        let Some(inlet) = particles.iter().map(|particle| particle.0).reduce(f32::min) else { return };
        // Whichever start is right predicts the weights of both samples up to the same factor.
        let [square, pointed] = [false, true].map(|is_pointed| {
            self.is_pointed = is_pointed;
            let [near, far] = START_SAMPLES.map(|band| {
                let sample =
                    particles.iter().filter(|(distance, _)| band.contains(&((distance - inlet) / self.radius)));
                let sums: Vec2 =
                    sample.map(|&(distance, weight)| Vec2::new(weight, self.width(distance, length))).sum();
                sums.x / sums.y
            });
            (near / far).max(far / near)
        });
        (self.inlet, self.is_pointed) = (inlet, pointed <= square || pointed.is_nan());
    }
}

/// A particle measured from a line: x is the distance from its start, and y is to the side.
struct OnLine {
    position: Vec2,
    velocity: Vec2,
    shift: Vec2,
}

impl OnLine {
    fn of(particle: &Particle, fraction: f32, centreline: &Centreline) -> Self {
        let place =
            centreline.follow(fraction * centreline.end(), particle.position.into()).clamp(0.0, centreline.end());
        let ((centre, tangent), fraction) = (centreline.frame(place), place / centreline.end());
        let local = |vector: Vec2| Vec2::new(vector.dot(tangent), vector.dot(tangent.perp()));
        Self {
            position: local(Vec2::from(particle.position) - centre) + Vec2::X * fraction * centreline.length,
            velocity: local(particle.velocity.into()),
            shift: local(particle.shift.into()),
        }
    }

    /// `particle`, placed so. Past an end the line runs straight on, unless it is a circuit.
    fn place(&self, particle: Particle, [before, after]: &[Centreline; 2], t: f32, is_circuit: bool) -> Particle {
        let length = before.length + (after.length - before.length) * t;
        let distance = if is_circuit { self.position.x.rem_euclid(length) } else { self.position.x };
        let fraction = (distance / length).clamp(0.0, 1.0);
        let [from, to] = [before, after].map(|centreline| centreline.frame(fraction * centreline.end()));
        let tangent = from.1.lerp(to.1, t).normalize_or(to.1);
        let offset = tangent.rotate(Vec2::new(distance - fraction * length, self.position.y));
        Particle {
            position: (from.0.lerp(to.0, t) + offset).into(),
            velocity: tangent.rotate(self.velocity).into(),
            shift: tangent.rotate(self.shift).into(),
            ..particle
        }
    }

    /// Draws it wider or narrower, about the line.
    fn reweigh(&mut self, particle: &mut Particle, weight: f32) {
        self.shift.y += self.position.y * (weight - particle.weight);
        particle.weight = weight;
    }
}

impl Strand {
    /// The scene's strokes.
    pub fn all(scene: &Scene, before: &Record, after: &Record) -> Vec<Self> {
        let frame = before.frame;
        let scene = Evaluated::new(scene.clone());
        let (start, end) = (scene.at(frame.into(), &before.floats), scene.at((frame + 1).into(), &after.floats));
        let strands = start.posed_elements().zip(end.posed_elements()).filter_map(|(element, later)| {
            let Kind::Stroke(stroke) = &element.kind else { return None };
            let radius = (0.5 * stroke.width.within(frame, 0.0) * element.scale(frame, 0.0)).max(1.0) as f32;
            let lines = Polyline::flatten(&element.line(frame)?).into_iter();
            let lines = lines.zip(Polyline::flatten(&later.line(frame + 1)?)).map(<[Polyline; 2]>::from);
            let centreline = |line: Polyline| {
                let count = (line.length() as f32 / (POINT_SPACING * radius)) as usize + 2;
                Centreline::new(&line, count.min(MAX_POINTS), radius)
            };
            let pieces =
                lines.filter(|ends| ends.iter().all(|line| line.length() > 0.0)).map(|ends| ends.map(centreline));
            let speed = |step: usize| stroke.speed.within(frame, step as f64 / TIME_STEPS as f64).max(1.0) as f32;
            let feed = (stroke.feed && element.is_active(frame)).then(|| Feed {
                radius,
                pull: stroke.pull.within(frame, 0.0) as f32,
                speeds: std::array::from_fn(|step| speed(step) / speed(TIME_STEPS)),
                speed_along: stroke.speed_along.clone(),
                width_along: stroke.width_along.clone(),
                inlet: 0.0,
                is_pointed: true,
            });
            let mut strand = Self { key: element.id.key(), pieces: pieces.collect(), feeds: stroke.feed, feed };
            strand.find_inlet(after);
            Some(strand)
        });
        strands.collect()
    }

    fn find_inlet(&mut self, after: &Record) {
        let (Some(_), Some([_, centreline])) = (&self.feed, self.pieces.first()) else { return };
        let on_first_piece = after.liquid.particles.iter().filter_map(|particle| {
            let (_, fraction) = self.holding(particle, 1).filter(|(piece, _)| std::ptr::eq(&piece[1], centreline))?;
            Some((OnLine::of(particle, fraction, centreline).position.x, particle.weight))
        });
        let (particles, length): (Vec<_>, _) = (on_first_piece.collect(), centreline.length);
        self.feed.iter_mut().for_each(|feed| feed.read_start(&particles, length));
    }

    /// The piece that carries `particle`, and how far along it that is. `end` is 0 or 1, for the record that it is from.
    fn holding(&self, particle: &Particle, end: usize) -> Option<(&[Centreline; 2], f32)> {
        let fraction = particle.trail.t_on(self.key).filter(|_| particle.role == Role::Strand)?;
        let gap = |piece: &[Centreline; 2]| {
            piece[end].frame(fraction * piece[end].end()).0.distance_squared(particle.position.into())
        };
        Some((self.pieces.iter().min_by(|one, other| gap(one).total_cmp(&gap(other)))?, fraction))
    }

    /// Corrects `mixed`, the plain in-between of `from` and `to`, if this stroke carries it.
    pub(super) fn carried(&self, span: Tween, [from, to]: [&Particle; 2], mut mixed: Particle) -> Option<Particle> {
        let (piece, fraction) = self.holding(from, 0)?;
        let (start, mut end) =
            (OnLine::of(from, fraction, &piece[0]), OnLine::of(to, to.trail.t_on(self.key)?, &piece[1]));
        let is_circuit = piece[0].closed && !self.feeds;
        if is_circuit {
            let expected = start.position.x + 0.5 * (start.velocity.x + end.velocity.x) * span.seconds;
            end.position.x += piece[1].length * ((expected - end.position.x) / piece[1].length).round();
        }
        let mut now = OnLine {
            position: span.arc([start.position, start.velocity], [end.position, end.velocity]),
            velocity: start.velocity.lerp(end.velocity, span.fraction),
            shift: start.shift.lerp(end.shift, span.fraction),
        };
        if let Some(feed) = self.feed.as_ref().filter(|_| is_tapered(from) || is_tapered(to)) {
            let [first, middle, last] = [&start, &now, &end].map(|it| feed.width(it.position.x, piece[1].length));
            let weight = span.mix(from.weight / first, to.weight / last) * middle;
            now.reweigh(&mut mixed, weight.min(MAX_SWELL * from.weight.max(to.weight)));
        }
        // Liquid that has left the line can't be measured from it exactly, so what that misses is made up.
        let missed = Vec2::from(to.position) - Vec2::from(end.place(*to, piece, 1.0, is_circuit).position);
        let placed = now.place(mixed, piece, span.fraction, is_circuit);
        Some(Particle { position: (Vec2::from(placed.position) + missed * span.fraction).into(), ..placed })
    }

    /// The way that a particle of the later record goes in `seconds`, if it keeps its course along this stroke.
    pub(super) fn coasting(&self, particle: &Particle, seconds: f32) -> Option<Vec2> {
        let (piece, fraction) = self.holding(particle, 1)?;
        let start = OnLine::of(particle, fraction, &piece[1]);
        let end = OnLine { position: start.position + start.velocity * seconds, ..start };
        let [from, to] = [start, end].map(|it| Vec2::from(it.place(*particle, piece, 1.0, false).position));
        Some(to - from)
    }

    /// Corrects `coasted`, the plain in-between of `to`, if this stroke made it during the frame. Its age is negative if
    /// it is yet to be made.
    pub(super) fn fed(&self, span: Tween, to: &Particle, mut coasted: Particle) -> Option<Particle> {
        let (feed, (piece, fraction)) = (self.feed.as_ref()?, self.holding(to, 1)?);
        let mut now = OnLine::of(to, fraction, &piece[1]);
        let (reached, length) = (now.position.x, piece[1].length);
        // A particle on the outside of a bend moves faster than its distance along the line grows.
        let bend = (piece[1].curvature(fraction * piece[1].end()) * now.position.y).clamp(-MAX_BEND, MAX_BEND);
        let speed = now.velocity.x / (1.0 - bend);
        let [at_start, at_t] = [0.0, span.fraction].map(|t| feed.trace_back(reached, speed, length, t, span.seconds));
        // Otherwise a source made it, or a loop brought it in.
        if to.age > 1.5 * span.seconds || at_start > feed.inlet + feed.radius {
            return None;
        }
        now.position.x = at_t;
        coasted.age = if at_t < feed.inlet - INLET_SLACK { -1.0 } else { coasted.age.max(0.0) };
        if is_tapered(to) || feed.is_pointed {
            let [middle, last] = [at_t, reached].map(|distance| feed.width(distance, length));
            now.reweigh(&mut coasted, to.weight * (middle / last).min(MAX_SWELL));
        }
        Some(now.place(coasted, piece, span.fraction, false))
    }
}

/// Where a strand runs under other liquid, it is drawn as it is.
fn is_tapered(particle: &Particle) -> bool {
    particle.weight != 1.0
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::{Value, json};

    use super::*;
    use crate::take::Simulation;
    use crate::take::between::between;

    const CENTRE: Vec2 = Vec2::splat(300.0);
    const RADIUS: f32 = 200.0;

    /// A stroke clockwise round three quarters of a circle from its left, at 150 pixels a frame at 24 frames a second.
    fn take(fps: u32, frames: u32, changes: Value) -> (Arc<Scene>, Vec<Record>) {
        let mut stroke = json!({ "kind": "stroke", "path": "M100 300 A200 200 0 1 1 300 500", "speed": 3600,
                                 "width": 70, "feed": true, "wildness": 0 });
        changes.as_object().unwrap().iter().for_each(|(name, value)| stroke[name] = value.clone());
        let canvas = json!({ "width": 600, "height": 600, "fps": fps });
        let scene = json!({ "format": 1, "canvas": canvas, "world": { "cell": 6 }, "elements": [stroke] });
        let scene = Arc::new(Scene::from_json(&scene.to_string(), "test".as_ref()).unwrap());
        let mut simulation = Simulation::new(scene.clone()).unwrap();
        (scene, (0..frames).map(|_| (simulation.record(), simulation.advance().unwrap()).0).collect())
    }

    /// For each 30 pixels of the circle: how far the drawn liquid lies outside it on average, and how wide it is.
    fn sections(record: &Record) -> Vec<Vec2> {
        let section = |index: u32| {
            let offsets =
                record.liquid.particles.iter().map(|one| (CENTRE - Vec2::from(one.drawn_position()), one.weight));
            let within = offsets.filter(|(offset, _)| (offset.to_angle() * RADIUS / 30.0).floor() == index as f32);
            let sums: Vec2 = within.map(|(offset, weight)| Vec2::new(offset.length() - RADIUS, 1.0) * weight).sum();
            Vec2::new(sums.x / sums.y.max(1.0), sums.y * record.liquid.spacing * record.liquid.spacing / 30.0)
        };
        (0..10).map(section).collect()
    }

    #[test]
    fn a_fast_strand_keeps_its_bend_and_its_taper_between_frames() {
        for changes in [json!({}), json!({ "width_along": [[0, 0.3], [0.25, 1]] })] {
            let ((scene, records), (_, finer)) = (take(24, 5, changes.clone()), take(96, 16, changes));
            for quarter in 1..4 {
                let found = sections(&between(&records[3], &records[4], f64::from(quarter) / 4.0, &scene));
                let simulated = sections(&finer[12 + quarter as usize]);
                assert!(found[0].y < 0.8 * found[6].y, "{found:?}");
                for (one, other) in found.iter().zip(&simulated) {
                    assert!((*one - *other).abs().cmplt(Vec2::new(3.0, 9.0)).all(), "{found:?} against {simulated:?}");
                }
            }
        }
    }

    #[test]
    fn a_wild_strand_is_as_thin_at_its_start_between_frames_as_on_them() {
        let (scene, records) = take(24, 6, json!({ "wildness": 1, "width_along": [[0, 0.4], [0.25, 1]] }));
        for pair in records[1..].windows(2) {
            let widest = sections(&pair[0])[0].y.max(sections(&pair[1])[0].y);
            for t in [0.25, 0.5, 0.75] {
                let found = sections(&between(&pair[0], &pair[1], t, &scene))[0].y;
                assert!(found < 1.5 * widest, "{found} against {widest}, {t} after frame {}", pair[0].frame);
            }
        }
    }

    #[test]
    fn an_in_between_starts_and_ends_on_its_frames() {
        let turning = json!({ "keys": [{ "frame": 1, "value": 0 }, { "frame": 6, "value": 30 }] });
        for changes in [json!({ "rotation": turning }), json!({ "path": "M200 200 h120 v120 h-120 z M400 500 h150" })] {
            let (scene, records) = take(24, 5, changes);
            for (t, whole) in [(1e-6, &records[3]), (1.0 - 1e-6, &records[4])] {
                let found = between(&records[3], &records[4], t, &scene).liquid.particles;
                for particle in whole.liquid.particles.iter().filter(|particle| particle.age > 1e-3) {
                    let same = found.iter().find(|other| other.id == particle.id).unwrap();
                    let gap = Vec2::from(same.drawn_position()).distance(particle.drawn_position().into());
                    assert!(gap < 1.5 && (same.weight - particle.weight).abs() < 0.01, "{same:?} for {particle:?}");
                }
            }
        }
    }
}
