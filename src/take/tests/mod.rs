//! Whole takes, measured against formulas and against what was drawn.

mod afloat;
mod bursting;
mod careless;
mod depth;
mod directing;
mod draughts;
mod elements;
mod finishes;
mod formulas;
mod freezing;
mod gases;
mod impacts;
mod interrupting;
mod loops;
mod particles;
mod pinned;
mod poses;
mod repeatable;
mod returning;
mod riding;
mod rigs;
mod sea;
mod trails;
mod trust;

use std::path::Path;
use std::sync::Arc;

use glam::Vec2;
use serde_json::{Value, json};

use super::Simulation;
use super::record::{Particle, Record};
use crate::scene::{Frame, Scene};

/// The area of a particle in a `scene`.
const AREA: f32 = 9.0;

/// A walled 480 x 360 box with a cell of 6, changed by whatever `changes` has under its top-level names.
fn scene(changes: Value) -> Arc<Scene> {
    let mut document =
        json!({ "format": 1, "canvas": { "width": 480, "height": 360 }, "world": { "edges": { "top": "wall" } } });
    for (name, value) in changes.as_object().unwrap() {
        match (document[name].as_object_mut(), value.as_object()) {
            (Some(fields), Some(changed)) => fields.extend(changed.clone()),
            _ => document[name] = value.clone(),
        }
    }
    Arc::new(Scene::from_json(&document.to_string(), Path::new("test")).unwrap())
}

/// The records of frames 1 to `last`, at the indices 0 to `last - 1`.
fn take(changes: Value, last: Frame) -> Vec<Record> {
    let mut simulation = Simulation::new(scene(changes)).unwrap();
    (1..=last).map(|frame| record_of(&mut simulation, frame)).collect()
}

fn record_of(simulation: &mut Simulation, frame: Frame) -> Record {
    while simulation.frame() < frame {
        simulation.advance().unwrap();
    }
    simulation.record()
}

fn rect(x0: f32, y0: f32, x1: f32, y1: f32) -> String {
    format!("M{x0} {y0} H{x1} V{y1} H{x0} Z")
}

fn ellipse(x: f32, y: f32, rx: f32, ry: f32) -> String {
    format!("M{} {y} A{rx} {ry} 0 0 1 {} {y} A{rx} {ry} 0 0 1 {} {y} Z", x - rx, x + rx, x - rx)
}

fn disc(x: f32, y: f32, radius: f32) -> String {
    ellipse(x, y, radius, radius)
}

fn line(points: &[Vec2]) -> String {
    format!("M{}", points.iter().map(|point| format!("{} {}", point.x, point.y)).collect::<Vec<_>>().join(" L"))
}

fn body(path: impl Into<String>) -> Value {
    json!({ "kind": "body", "path": path.into() })
}

fn keys(pairs: &[(Frame, Value)]) -> Value {
    json!({ "keys": pairs.iter().map(|(frame, value)| json!({ "frame": frame, "value": value })).collect::<Vec<_>>() })
}

fn at(particle: &Particle) -> Vec2 {
    particle.position.into()
}

fn velocity(particle: &Particle) -> Vec2 {
    particle.velocity.into()
}

fn mean(record: &Record, of: impl Fn(&Particle) -> Vec2) -> Vec2 {
    record.liquid.particles.iter().map(of).sum::<Vec2>() / record.liquid.particles.len() as f32
}

fn count(record: &Record, is_counted: impl Fn(&Particle) -> bool) -> usize {
    record.liquid.particles.iter().filter(|particle| is_counted(particle)).count()
}

/// The value that `fraction` of the particles are below.
fn quantile(record: &Record, fraction: f32, of: impl Fn(&Particle) -> f32) -> f32 {
    let mut values: Vec<f32> = record.liquid.particles.iter().map(of).collect();
    values.sort_by(f32::total_cmp);
    values[((values.len() - 1) as f32 * fraction) as usize]
}

/// The depth of a pool on the floor of the box, from the height of its centre of mass.
fn depth(record: &Record) -> f32 {
    2.0 * (360.0 - mean(record, at).y)
}

#[track_caller]
fn assert_near(found: f32, right: f32, tolerance: f32) {
    assert!((found - right).abs() <= tolerance, "{found} is not within {tolerance} of {right}");
}
