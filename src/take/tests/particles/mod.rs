//! Particle sketches, measured against formulas and against what was drawn.

mod births;
mod company;
mod landing;
mod motion;
mod timing;
mod trust;

use glam::Vec2;
use serde_json::{Value, json};

use super::{assert_near, body, disc, keys, rect, take};
use crate::scene::Frame;
use crate::sketch::particles::ParticleSnapshot;
use crate::take::record::Record;

/// One weightless, frictionless particle at the middle of the box, but for what `changes` says.
fn emitter(changes: Value) -> Value {
    let mut emitter = json!({ "kind": "emitter", "burst": 1, "heaviness": 0, "friction": 0 });
    if changes.get("path").is_none() {
        emitter["at"] = json!([240, 180]);
    }
    emitter.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    emitter
}

fn force(effect: &str, mut fields: Value) -> Value {
    (fields["kind"], fields["effect"]) = (json!("force"), json!(effect));
    fields.as_object_mut().unwrap().entry("at").or_insert(json!([240, 180]));
    fields
}

fn play(elements: &[Value], last: Frame) -> Vec<Record> {
    take(json!({ "elements": elements }), last)
}

/// Of all emitters.
fn particles(record: &Record) -> Vec<ParticleSnapshot> {
    record.particle_systems.swarms.iter().flat_map(|swarm| swarm.particles.clone()).collect()
}

/// Of the emitter with this id.
fn swarm(record: &Record, id: &str) -> Vec<ParticleSnapshot> {
    let swarms = record.particle_systems.swarms.iter().filter(|swarm| swarm.emitter.to_string() == id);
    swarms.flat_map(|swarm| swarm.particles.clone()).collect()
}

fn last(records: &[Record]) -> Vec<ParticleSnapshot> {
    particles(records.last().unwrap())
}

fn average(particles: &[ParticleSnapshot], of: impl Fn(&ParticleSnapshot) -> f32) -> f32 {
    particles.iter().map(of).sum::<f32>() / particles.len() as f32
}

fn span(particles: &[ParticleSnapshot], of: impl Fn(&ParticleSnapshot) -> f32) -> [f32; 2] {
    particles.iter().map(of).fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

/// The distance from each to the one nearest it.
fn gaps(particles: &[ParticleSnapshot]) -> impl Fn(&ParticleSnapshot) -> f32 {
    move |own| {
        let others = particles.iter().filter(|other| other.id != own.id);
        others.map(|other| other.position.distance(own.position)).fold(f32::MAX, f32::min)
    }
}

const MIDDLE: Vec2 = Vec2::new(240.0, 180.0);
