//! Where a comma lies over other liquid, its line runs on round its head and casts a shadow, so that a knot of them
//! reads as many pieces and not as one lump.

use kurbo::Vec2;

use super::commas::Comma;
use crate::look::cel::dials::Dials;
use crate::look::cel::surface::normals;
use crate::look::cel::{Analysis, Marks, brush, ink};
use crate::look::tuning::{Smoothstep, settings};

settings! {
    OVERLAP: OverlapSettings {
        /// By the density this far outside it.
        beside: f64 = 4.0,
        covering: Smoothstep = Smoothstep(0.2, 0.45),
        /// By the flow's coverage: it has no line where it has dived into a pool.
        afloat: Smoothstep = Smoothstep(0.7, 0.3),
        /// By the distance outside any comma that is in front of it.
        uncovered: Smoothstep = Smoothstep(-1.0, 5.0),
        /// By how far it is along the outline from the nose to the tip, and by the head's radius.
        along: Smoothstep = Smoothstep(0.85, 0.3),
        large: Smoothstep = Smoothstep(6.0, 11.0),
        /// The line's weight, and the least that is drawn.
        ink: f64 = 0.75,
        min_weight: f64 = 0.04,
        /// The shadow's width in the head's radii at full `shadow`, and a factor by the cosine from the light.
        shadow: f64 = 1.0,
        shaded: Smoothstep = Smoothstep(-0.6, 0.8),
    }
}

/// `commas` run from the back to the front.
pub fn paint(commas: &[&Comma], liquid: &Analysis, dials: &Dials, marks: &mut Marks) {
    let unit = dials.unit;
    for (index, comma) in commas.iter().enumerate() {
        let (outline, size) = (comma.outline(), comma.loose * OVERLAP.large.at(comma.radius() / unit));
        let near = comma.bounds.inset(OVERLAP.uncovered.1 * unit);
        let in_front = Vec::from_iter((index + 1..commas.len()).filter(|&other| commas[other].bounds.overlaps(near)));
        let weighed = outline.iter().zip(normals(&outline, false)).enumerate().map(|(place, (&at, normal))| {
            let from_nose = (2.0 * place as f64 / (outline.len() - 1) as f64 - 1.0).abs();
            let covering = OVERLAP.covering.at(liquid.density.field.at(at + normal * OVERLAP.beside * unit).into());
            let weight = size * covering * OVERLAP.afloat.at(liquid.flow.at(at).coverage) * OVERLAP.along.at(from_nose);
            let depth = || in_front.iter().map(|&other| commas[other].depth(at)).fold(f64::MIN, f64::max);
            (at, normal, if weight > 0.0 { weight * OVERLAP.uncovered.at(-depth() / unit) } else { 0.0 })
        });
        let weighed = Vec::from_iter(weighed);
        for run in weighed.split(|point| point.2 < OVERLAP.min_weight).filter(|run| run.len() > 2) {
            let (points, weights) = run.iter().map(|&(at, _, weight)| (at, OVERLAP.ink * weight)).unzip();
            marks.line.extend(ink::ink(points, false, weights, dials));
            marks.cast.push(brush::between(run.iter().enumerate().map(|(place, &(at, normal, weight))| {
                let shaded = OVERLAP.shaded.at(-Vec2::dot(normal, dials.towards_light(at)));
                let pointed = if place == 0 || place == run.len() - 1 { 0.0 } else { weight };
                [at, at + normal * (OVERLAP.shadow * dials.shadow * comma.radius() * shaded * pointed)]
            })));
        }
    }
}
