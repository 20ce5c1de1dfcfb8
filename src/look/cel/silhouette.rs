//! From the density's lumpy contours to long, simple curves that meet in sharp tips.

use kurbo::{Point, Vec2};

use super::brush::Teardrop;
use super::crossing::Crossings;
use super::dials::{Dials, noise};
use super::flow::FlowField;
use super::smoothing::smooth;
use crate::geom::{contour, fit::direction, polyline::Polyline, random};
use crate::look::cluster::{Cluster, Density};
use crate::look::outline::{self, LiquidOutline};
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Subject, velocity};
use crate::take::record::Particle;

/// The density on the outline. Under a half, so that thin sheets hold together.
pub const LEVEL: f32 = 0.35;

settings! {
    OUTLINE: OutlineSettings {
        /// At full `stretch`, a particle is smeared over its motion in this many seconds either way.
        smear_seconds: f64 = 0.02,
        /// Pits of air against a wall are filled up to this width, in deviations of the blur.
        pit: f64 = 4.0,
        /// For the areas below, a unit is at least this fraction of the particles' spacing.
        min_unit: f64 = 0.25,
        /// An island smaller than this is dropped, and one that is nearly so shrinks.
        min_island: f64 = 40.0,
        island: Smoothstep = Smoothstep(0.0, 160.0),
        /// A hole shrinks to nothing.
        hole: Smoothstep = Smoothstep(450.0, 1350.0),
        /// At full `boil`, how far the line wanders, and the length of one wander.
        boil: f64 = 4.0,
        boil_length: f64 = 45.0,
    }
}

settings! {
    /// A gob is a small flying island, drawn as a teardrop. Its size is the square root of its area.
    GOB: GobSettings {
        /// How much an island becomes a teardrop, by its size and by the length of its outline.
        small: Smoothstep = Smoothstep(75.0, 50.0),
        compact: Smoothstep = Smoothstep(520.0, 340.0),
        /// It must also be either tiny, by size, or flying, by speed.
        tiny: Smoothstep = Smoothstep(40.0, 20.0),
        flying: Smoothstep = Smoothstep(100.0, 400.0),
        /// The tail's length past a circle's, in radii: the product of terms for speed, `stretch` and size.
        tail_speed: Smoothstep = Smoothstep(50.0, 1100.0),
        tail: Lerp = Lerp(1.5, 6.0),
        tail_size: Smoothstep = Smoothstep(10.0, 40.0),
        tail_scale: Lerp = Lerp(0.7, 1.15),
        /// A teardrop's area is about r² (`head_area` + `tail_area` × the tail's length in radii).
        head_area: f64 = 1.9,
        tail_area: f64 = 1.1,
        /// Large ones are drawn larger and small ones smaller, since a mix of sizes reads better.
        contrast_size: Smoothstep = Smoothstep(12.0, 45.0),
        contrast: Lerp = Lerp(0.9, 1.25),
        /// The head lies ahead of the island's centre by this fraction of the tail.
        lead: f64 = 0.4,
        /// The tip bends by `bend` × g t², where t is the time that it takes to fly its tail's length.
        bend: f64 = 1.5,
        min_speed: f64 = 300.0,
        /// As a fraction of the tail.
        max_bend: f64 = 0.3,
        /// By size: only a large one has a bent, hollow-sided tail.
        pinch: Smoothstep = Smoothstep(14.0, 28.0),
    }
}

pub fn density(cluster: &Cluster, subject: &Subject, dials: &Dials, weight: impl Fn(&Particle) -> f32) -> Density {
    let seconds = OUTLINE.smear_seconds * dials.stretch;
    Density::of(cluster, subject, dials.kernel(), |particle| (weight(particle), velocity(particle) * seconds))
}

pub fn outlines(density: &Density, flow: &FlowField, crossings: &Crossings, dials: &Dials) -> Vec<LiquidOutline> {
    let mut outlines = outline::trace(&density.field, LEVEL, &density.walls, OUTLINE.pit * dials.kernel().sigma);
    let square = dials.unit.max(OUTLINE.min_unit * dials.spacing).powi(2);
    outlines.retain(|it| !it.is_bubble(OUTLINE.hole.0 * square) && it.area.abs() > OUTLINE.min_island * square);
    for outline in &mut outlines {
        let area = outline.area / square;
        for line in outline.surfaces() {
            smooth(line, flow, |at| crossings.nearness(at), dials);
            if line.closed && area > 0.0 {
                round_into_gob(line, flow, dials);
                shrink(line, OUTLINE.island.at(area).sqrt());
            } else if line.closed {
                shrink(line, OUTLINE.hole.at(-area).sqrt());
            }
            boil(line, dials);
        }
    }
    outlines
}

fn mean(points: &[Point]) -> Point {
    (points.iter().map(|point| point.to_vec2()).sum::<Vec2>() / points.len() as f64).to_point()
}

fn shrink(line: &mut Polyline, factor: f64) {
    if factor < 1.0 {
        let centre = mean(&line.points);
        line.points.iter_mut().for_each(|point| *point = centre.lerp(*point, factor));
    }
}

/// Gives a small flying island a heavy head and a thin tail that trails along its arc.
fn round_into_gob(line: &mut Polyline, flow: &FlowField, dials: &Dials) {
    let (area, centre) = (contour::area(&line.points).max(1.0), mean(&line.points));
    let samples = line.points.iter().map(|&point| flow.at(point));
    let (velocity, held) = samples.fold((Vec2::ZERO, 0.0), |(velocity, held), sample| {
        (velocity + sample.velocity / line.points.len() as f64, sample.carried.max(sample.gathered).max(held))
    });
    let (size, speed) = (area.sqrt() / dials.unit, dials.speed(velocity));
    let blend = GOB.small.at(size) * GOB.compact.at(line.length() / dials.unit) * (1.0 - held);
    let blend = blend * Lerp(GOB.tiny.at(size), 1.0).at(GOB.flying.at(speed));
    if blend <= 0.0 || velocity == Vec2::ZERO {
        return;
    }
    let heading = direction(velocity);
    let tail_radii =
        1.0 + GOB.tail_speed.at(speed) * GOB.tail.at(dials.stretch) * GOB.tail_scale.at(GOB.tail_size.at(size));
    let true_radius = (area / (GOB.head_area + GOB.tail_area * tail_radii)).sqrt();
    let radius = true_radius * GOB.contrast.at(GOB.contrast_size.at(size));
    let tail = tail_radii * radius;
    let seconds = tail / velocity.length().max(GOB.min_speed * dials.unit);
    let (side, max_bend, pinch) = (heading.turn_90(), GOB.max_bend * tail, GOB.pinch.at(size));
    let bend = side * (dials.gravity.dot(side) * GOB.bend * seconds * seconds).clamp(-max_bend, max_bend);
    let head = centre + heading * GOB.lead * (tail - radius);
    let gob = Teardrop { head, radius, tail: -heading * tail, bend: bend * pinch, pinch };

    // Both lines start at the back.
    let ahead = |index: usize| (line.points[index] - centre).dot(heading);
    let last = (0..line.points.len()).min_by(|&one, &other| ahead(one).total_cmp(&ahead(other)));
    line.points.rotate_left(last.unwrap_or(0));
    let ideal = Polyline::new(gob.polygon(), true).resampled(line.points.len() + 1);
    line.points.iter_mut().zip(ideal).for_each(|(point, ideal)| *point = point.lerp(ideal, blend));
}

/// The wander of a line traced again by hand.
fn boil(line: &mut Polyline, dials: &Dials) {
    let keys = [0, 1].map(|axis| random::mix(dials.seed, 2 * dials.tracing + axis));
    for point in line.points.iter_mut().filter(|_| dials.boil > 0.0) {
        let [x, y] = keys.map(|key| noise(key, *point, OUTLINE.boil_length * dials.unit));
        *point += Vec2::new(x, y) * (OUTLINE.boil * dials.unit * dials.boil);
    }
}
