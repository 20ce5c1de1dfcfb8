//! From the density's lumpy contours to long, simple curves that meet in sharp tips.

use kurbo::{Point, Vec2};

use super::crossing::Crossings;
use super::dials::{Dials, noise};
use super::flow::FlowField;
use super::gob;
use super::smoothing::smooth;
use crate::geom::{polyline::Polyline, random};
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
        /// It does so by the thickness of its thinnest wall, so that a slit keeps its size as it closes.
        wall: Smoothstep = Smoothstep(1.0, 12.0),
        /// At full `boil`, how far the line wanders, and the length of one wander.
        boil: f64 = 4.0,
        boil_length: f64 = 45.0,
    }
}

pub fn density(cluster: &Cluster, subject: &Subject, dials: &Dials, weight: impl Fn(&Particle) -> f32) -> Density {
    let seconds = OUTLINE.smear_seconds * dials.stretch;
    Density::of(cluster, subject, dials.kernel(), |particle| (weight(particle), velocity(particle) * seconds))
}

pub fn outlines(
    density: &Density,
    flow: &FlowField,
    crossings: &Crossings,
    subject: &Subject,
    dials: &Dials,
) -> Vec<LiquidOutline> {
    let sculpted = &subject.corrected.sculpted;
    let mut outlines = outline::trace(&density.field, LEVEL, &density.walls, OUTLINE.pit * dials.kernel().sigma);
    let square = dials.unit.max(OUTLINE.min_unit * dials.spacing).powi(2);
    outlines.retain(|it| it.area.abs() > OUTLINE.min_island * square);
    let mut sizes = hole_sizes(&outlines, square, dials);
    let mut kept = sizes.iter().map(|&size| size > 0.0);
    outlines.retain(|_| kept.next() == Some(true));
    sizes.retain(|&size| size > 0.0);
    let apart = gob::apartness(&outlines, density, dials);
    for ((outline, apart), size) in outlines.iter_mut().zip(apart).zip(sizes) {
        let area = outline.area / square;
        for line in outline.surfaces() {
            smooth(line, flow, |at| crossings.nearness(at), |at| sculpted.reshaped(at), dials);
            if line.closed && area > 0.0 {
                let reshaped = line.points.iter().map(|&at| sculpted.reshaped(at)).fold(0.0, f64::max);
                gob::round(line, apart * (1.0 - reshaped), flow, dials);
                shrink(line, OUTLINE.island.at(area).sqrt());
            } else if line.closed {
                shrink(line, size.sqrt());
            }
            sculpted.guides(subject.material).iter().for_each(|guide| guide.snap(line));
            boil(&mut line.points, dials);
        }
    }
    outlines
}

/// The fraction of each outline's area that is drawn: 1 unless it is a small hole.
fn hole_sizes(outlines: &[LiquidOutline], square: f64, dials: &Dials) -> Vec<f64> {
    let size = |(index, hole): (usize, &LiquidOutline)| {
        if !hole.is_bubble(OUTLINE.hole.1 * square) {
            return 1.0;
        }
        let (own, area) = (hole.points(), -hole.area / square);
        let near = gob::bounds(&own).inset(OUTLINE.wall.1 * dials.unit);
        let others = outlines.iter().enumerate().filter(|&(other, it)| other != index && !it.is_bubble(-hole.area));
        let points = others.flat_map(|(_, other)| &other.sections).flat_map(|section| &section.line.points);
        let walls = points.filter(|at| near.contains(**at)).flat_map(|at| own.iter().map(|own| own.distance(*at)));
        let closed = OUTLINE.wall.at(walls.fold(f64::MAX, f64::min) / dials.unit);
        Lerp(OUTLINE.island.at(area), OUTLINE.hole.at(area)).at(closed)
    };
    outlines.iter().enumerate().map(size).collect()
}

pub fn mean(points: &[Point]) -> Point {
    (points.iter().map(|point| point.to_vec2()).sum::<Vec2>() / points.len() as f64).to_point()
}

fn shrink(line: &mut Polyline, factor: f64) {
    if factor < 1.0 {
        let centre = mean(&line.points);
        line.points.iter_mut().for_each(|point| *point = centre.lerp(*point, factor));
    }
}

/// The wander of a line traced again by hand.
pub fn boil(points: &mut [Point], dials: &Dials) {
    let keys = [0, 1].map(|axis| random::mix(dials.seed, 2 * dials.tracing + axis));
    for point in points.iter_mut().filter(|_| dials.boil > 0.0) {
        let [x, y] = keys.map(|key| noise(key, *point, OUTLINE.boil_length * dials.unit));
        *point += Vec2::new(x, y) * (OUTLINE.boil * dials.unit * dials.boil);
    }
}
