//! Marching squares on a distance field: a flat shape of the liquid's true area.

use std::f64::consts::PI;

use kurbo::{BezPath, Circle, Vec2};
use rayon::prelude::*;

use super::patch::{Density, Kernel, Patch};
use super::{Layer, Mark, Pass, Subject, outline, place};
use crate::geom::{polyline::Polyline, sweep};
use crate::scene::look::Squares;

pub fn draw(subject: &Subject, settings: &Squares) -> Vec<Layer> {
    let step = subject.scene.world.cell / f64::from(settings.refinement);
    let kernel = Kernel { step, sigma: 0.9 * subject.spacing(), smear: 0.0 };
    let patches = subject.patches(kernel);
    let (shapes, spray): (Vec<_>, Vec<_>) = patches.par_iter().map(|patch| shape_of(patch, subject, kernel)).unzip();
    let (shape, color) = (shapes.into_iter().flatten().collect::<BezPath>(), settings.color);
    vec![
        Layer::new("fill", Pass::Fill, vec![Mark::fill(shape, color)]),
        Layer::new("spray", Pass::Drops, vec![Mark::Discs { discs: spray.concat(), color }]),
    ]
}

/// The liquid's shape, and a disc of its own area for each particle too far from others to be part of it.
fn shape_of(patch: &Patch, subject: &Subject, kernel: Kernel) -> (BezPath, Vec<Circle>) {
    let spacing = subject.spacing();
    let Density { field, walls } =
        Density::of(patch, subject, kernel, |particle| (particle.shown_weight(), Vec2::ZERO));
    // A blur leaves a straight edge where the density is a half.
    let depth = sweep::distance(&field, 0.5);
    let mut shape = BezPath::new();
    for mut outline in outline::trace(&depth, 0.0, &walls, 4.0 * spacing) {
        // The gaps between particles are not air.
        if !outline.is_bubble(9.0 * spacing * spacing) {
            outline.tuck_into(&walls);
            shape.extend(Polyline::new(outline.points(), true).to_curves());
        }
    }
    let apart = patch.particles.iter().filter(|particle| f64::from(depth.at(place(particle))) < -kernel.sigma);
    let spray =
        apart.map(|particle| Circle::new(place(particle), spacing * (f64::from(particle.shown_weight()) / PI).sqrt()));
    (shape, spray.collect())
}
