//! Every look, checked on the pixels and curves that it makes.

mod behind;
mod breakup;
mod cel;
mod fire;
mod foam;
mod painting;
mod paper;
mod pictures;
mod rigs;
mod streams;

use std::f64::consts::PI;

use image::RgbaImage;
use kurbo::{Rect, Shape};
use serde_json::{Value, json};

use super::*;
use crate::geom::random;

const SPACING: f32 = 3.0;

pub fn scene_of(mut fields: Value) -> Scene {
    fields["format"] = 1.into();
    Scene::from_json(&fields.to_string(), "test".as_ref()).unwrap()
}

/// An empty scene with walls on three sides.
pub fn canvas(width: u32, height: u32, look: Value) -> Scene {
    scene_of(json!({ "canvas": { "width": width, "height": height }, "liquids": [{ "look": look }] }))
}

/// Resting particles on a jittered lattice inside `shape`. One place always gives one id.
pub fn filling(shape: impl Shape) -> Vec<Particle> {
    let Rect { x0, y0, x1, y1 } = shape.bounding_box().scale_from_origin(f64::from(SPACING).recip()).expand();
    let places = (y0 as u64..y1 as u64).flat_map(|row| (x0 as u64..x1 as u64).map(move |column| [column, row]));
    let particle = |[column, row]: [u64; 2]| {
        let id = row << 20 | column;
        let along = |index: u64, axis| SPACING * (index as f32 + 0.5 + 0.25 * random::signed(id, axis));
        Particle { id, position: [along(column, 0), along(row, 1)], weight: 1.0, ..Particle::default() }
    };
    places.map(particle).filter(|particle| shape.contains(position(particle))).collect()
}

pub fn record(particles: Vec<Particle>) -> Arc<Record> {
    Arc::new(Record::of_liquid(0, SPACING, particles))
}

fn drawn(scene: &Scene, particles: Vec<Particle>) -> Drawing {
    draw(scene, &Pictures::default(), 1, &[record(particles)])
}

/// The gas of each frame.
pub fn gas_records(scene: &Scene) -> Vec<crate::gas::Record> {
    let mut simulation = crate::take::Simulation::new(Arc::new(scene.clone())).unwrap();
    let next = |_| {
        let record = simulation.record();
        simulation.advance().unwrap();
        record.gas
    };
    (0..scene.canvas.frames).map(next).collect()
}

pub fn painted(scene: &Scene, drawing: &Drawing) -> RgbaImage {
    raster(drawing, &View::whole(&scene.canvas, 1.0))
}

fn picture(scene: &Scene, particles: Vec<Particle>) -> RgbaImage {
    painted(scene, &drawn(scene, particles))
}

pub fn area(picture: &RgbaImage) -> f64 {
    picture.pixels().map(|pixel| f64::from(pixel[3])).sum::<f64>() / 255.0
}

pub fn is_near(found: f64, wanted: f64, share: f64) -> bool {
    (found / wanted - 1.0).abs() <= share
}

/// Every look with an outline.
fn shaped_looks() -> impl Iterator<Item = Value> {
    let squares = [1, 2, 4].map(|refinement| json!({ "kind": "squares", "squares": { "refinement": refinement } }));
    squares.into_iter().chain([json!({ "kind": "metaballs" }), json!({ "kind": "cel" })])
}
