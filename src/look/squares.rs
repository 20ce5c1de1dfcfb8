//! Marching squares on a distance field: a flat shape of the liquid's true area.

use std::f64::consts::PI;

use kurbo::{BezPath, Circle, Vec2};
use rayon::prelude::*;

use super::cluster::{Cluster, Density, Kernel};
use super::{Layer, Mark, Pass, Subject, outline, position};
use crate::geom::{polyline::Polyline, sweep};
use crate::scene::look::Squares;

/// In particle spacings: the blur's deviation, the widest pit against a wall that is filled, and the area of the
/// largest bubble that is.
const SIGMA: f64 = 0.9;
const PIT: f64 = 4.0;
const BUBBLE: f64 = 9.0;

pub fn draw(subject: &Subject, settings: &Squares) -> Vec<Layer> {
    let step = subject.scene.world.cell / f64::from(settings.refinement);
    let kernel = Kernel { step, sigma: SIGMA * subject.spacing(), smear: 0.0 };
    let clusters = subject.clusters(kernel);
    let (shapes, spray): (Vec<_>, Vec<_>) =
        clusters.par_iter().map(|cluster| shape_of(cluster, subject, kernel)).unzip();
    let (shape, color) = (shapes.into_iter().flatten().collect::<BezPath>(), settings.color);
    vec![
        Layer::new("fill", Pass::Fill, vec![Mark::fill(shape, color)]),
        Layer::new("spray", Pass::Drops, vec![Mark::Discs { discs: spray.concat(), color }]),
    ]
}

/// The liquid's shape, and a disc of its own area for each particle too far from others to be part of it.
fn shape_of(cluster: &Cluster, subject: &Subject, kernel: Kernel) -> (BezPath, Vec<Circle>) {
    let spacing = subject.spacing();
    let Density { field, walls } =
        Density::of(cluster, subject, kernel, |particle| (particle.shown_weight(), Vec2::ZERO));
    // A blur leaves a straight edge where the density is a half.
    let depth = sweep::distance(&field, 0.5);
    let mut shape = BezPath::new();
    for mut outline in outline::trace(&depth, 0.0, &walls, PIT * spacing) {
        // The gaps between particles are not air.
        if !outline.is_bubble(BUBBLE * spacing * spacing) {
            outline.tuck_into(&walls);
            shape.extend(Polyline::new(outline.points(), true).to_curves());
        }
    }
    let apart = cluster.particles.iter().filter(|particle| f64::from(depth.at(position(particle))) < -kernel.sigma);
    let spray = apart
        .map(|particle| Circle::new(position(particle), spacing * (f64::from(particle.shown_weight()) / PI).sqrt()));
    (shape, spray.collect())
}
