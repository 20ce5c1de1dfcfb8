//! From a tone's field to long, clean curves that meet in sharp tips.

use kurbo::{BezPath, Point, Stroke, StrokeOpts, Vec2};

use crate::geom::contour;
use crate::geom::fair::{Knot, fair};
use crate::geom::field::Field;
use crate::geom::fit::{add_loop, direction};
use crate::geom::polyline::Polyline;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Each pair runs from a ragged style to a smooth one.
    PEN: Pen {
        /// The length over which bends are ironed out, in scales.
        stiffness: Lerp = Lerp(0.08, 0.17),
        /// A turn is measured over this many steps each way. It becomes a corner by degrees, so that none pops, as the
        /// cosine of the angle goes from the first of these to the second.
        window: usize = 2,
        corner: Smoothstep = Smoothstep(0.55, 0.05),
        /// How far a tip is drawn out, in steps.
        flick: Lerp = Lerp(2.0, 0.0),
        /// A piece or a hole shrinks away as its mean half-width in scales falls through these.
        speck: Smoothstep = Smoothstep(0.018, 0.045),
        pinhole: Smoothstep = Smoothstep(0.035, 0.075),
        /// Past this scale in pixels a fire shows finer detail, rather than the same enlarged.
        largest: f64 = 130.0,
        /// A line is at most this many times as wide as the mean half-width of what it goes round.
        heaviest: f64 = 0.9,
        /// In steps.
        tolerance: f64 = 0.13,
    }
}

/// The edge of `field`, for flames of this scale, and an ink line along it that is `width` wide.
pub fn trace(field: &Field, scale: f64, smoothness: f64, width: f64) -> [BezPath; 2] {
    let (mut path, mut inked, step) = (BezPath::new(), BezPath::new(), field.lattice.step);
    let scale = scale.min(PEN.largest);
    for crossings in contour::trace(field, 0.0) {
        let line = Polyline::new(crossings.iter().map(|crossing| crossing.at).collect(), true);
        let length = line.length();
        let thickness = contour::area(&line.points) / length / scale;
        let presence = if thickness > 0.0 { PEN.speck.at(thickness) } else { PEN.pinhole.at(-thickness) };
        if presence <= 0.0 || presence.is_nan() {
            continue;
        }
        let count = ((length / step) as usize).max(16);
        let points = &line.resampled(count + 1)[..count];
        let stiffness = (PEN.stiffness.at(smoothness) * scale * count as f64 / length).min(count as f64 / 20.0);
        let mut points = faired(points, stiffness, PEN.flick.at(smoothness) * length / count as f64);
        let centre = (points.iter().map(|point| point.to_vec2()).sum::<Vec2>() / count as f64).to_point();
        points.iter_mut().for_each(|point| *point = centre.lerp(*point, presence));
        let mut edge = BezPath::new();
        add_loop(&mut edge, &points, PEN.tolerance * step.min(2.5));
        inked.extend(ink(&edge, width, presence * thickness.abs() * scale));
        path.extend(edge);
    }
    [path, inked]
}

/// A line round a piece or a hole of this mean half-width. It is finer round a small one, which it would clot.
pub fn ink(edge: &BezPath, width: f64, half_width: f64) -> BezPath {
    let width = width.min(PEN.heaviest * half_width);
    if width > 0.0 { kurbo::stroke(edge, &Stroke::new(width), &StrokeOpts::default(), 0.1) } else { BezPath::new() }
}

/// A closed line of evenly spaced points, ironed between its corners. It starts at the sharpest.
fn faired(points: &[Point], stiffness: f64, flick: f64) -> Vec<Point> {
    let count = points.len();
    let beside = |index: usize, steps: usize| [(index + count - steps) % count, (index + steps) % count];
    let chords =
        Vec::from_iter((0..count).map(|index| direction(points[index] - points[beside(index, PEN.window)[0]])));
    let arms = |index: usize| [chords[index], -chords[beside(index, PEN.window)[1]]];
    let cosines = Vec::from_iter((0..count).map(arms).map(|[one, other]| -one.dot(other)));
    let knot = |index: usize| {
        let is_sharpest = cosines[index] < PEN.corner.0
            && (1..=PEN.window)
                .map(|steps| beside(index, steps))
                .all(|[before, after]| cosines[index] < cosines[before] && cosines[index] <= cosines[after]);
        let corner = if is_sharpest { PEN.corner.at(cosines[index]) } else { 0.0 };
        let outward = 0.5 * (arms(index)[0] + arms(index)[1]);
        let at = points[index] + outward * outward.hypot2() * flick * corner;
        Knot { at, grip: 1.0 + 3.0 * corner, stiffness: stiffness * (1.0 - corner) }
    };
    let mut points = fair(&Vec::from_iter((0..count).map(knot)), true);
    points.rotate_left((0..count).min_by(|&one, &other| cosines[one].total_cmp(&cosines[other])).unwrap_or(0));
    points
}
