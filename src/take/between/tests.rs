use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::scene::Frame;
use crate::take::Simulation;

/// The take's records, and each quarter between them with its time in seconds.
fn take(fps: f64, frames: Frame, element: Value) -> (Vec<Record>, Vec<(f32, Record)>) {
    let canvas = json!({ "width": 400, "height": 600, "fps": fps });
    let scene = json!({ "format": 1, "canvas": canvas, "elements": [element] }).to_string();
    let scene = Arc::new(Scene::from_json(&scene, "test".as_ref()).unwrap());
    let mut simulation = Simulation::new(scene.clone()).unwrap();
    let records: Vec<Record> = (0..frames).map(|_| (simulation.record(), simulation.advance().unwrap()).0).collect();
    let quarters = records.windows(2).zip(0..).flat_map(|(pair, index)| {
        let seconds = |fraction: f64| ((f64::from(index) + fraction) / fps) as f32;
        [0.25, 0.5, 0.75].map(|fraction| (seconds(fraction), between(&pair[0], &pair[1], fraction, &scene)))
    });
    let quarters = quarters.collect();
    (records, quarters)
}

#[test]
fn quarter_speed_in_betweens_of_a_falling_drop_lie_on_its_parabola() {
    // At 8 frames a second, a straight line between frames would be 4 pixels out.
    for (fps, frames) in [(24.0, 8), (8.0, 3)] {
        let drop = json!({ "kind": "body", "path": "M60 100 h30 v30 h-30 z", "velocity": [400, -250] });
        let (records, quarters) = take(fps, frames, drop);
        let (whole, mut worst) = ((f64::from(frames - 1) / fps) as f32, 0.0_f32);
        for (seconds, record) in quarters {
            assert_eq!(record.liquid.particles.len(), records[0].liquid.particles.len());
            for particle in &record.liquid.particles {
                let [from, to] = [&records[0], &records[records.len() - 1]].map(|end| {
                    Vec2::from(end.liquid.particles.iter().find(|one| one.id == particle.id).unwrap().position)
                });
                let on_parabola = from.lerp(to, seconds / whole) - Vec2::Y * 1000.0 * seconds * (whole - seconds);
                worst = worst.max(on_parabola.distance(particle.position.into()));
            }
        }
        assert!(worst < 1.0, "{worst} pixels out at {fps} fps");
    }
}

#[test]
fn liquid_that_strikes_the_floor_never_dips_through_it() {
    let drop = json!({ "kind": "body", "path": "M180 500 h40 v40 h-40 z", "velocity": [0, 1300] });
    for (seconds, record) in take(24.0, 6, drop).1 {
        let lowest = record.liquid.particles.iter().map(|particle| particle.position[1]).fold(0.0, f32::max);
        assert!(lowest < 600.5, "{lowest} after {seconds} s");
    }
}

#[test]
fn a_stream_leaves_its_nozzle_at_its_own_rate_between_frames() {
    let tap = json!({ "kind": "source", "at": [200, 40], "radius": 15, "velocity": [0, 600] });
    for (seconds, record) in take(24.0, 5, tap).1 {
        let (area, poured) = (record.liquid.particles.len() as f32 * 9.0, 30.0 * 600.0 * seconds);
        assert!((area - poured).abs() < 120.0, "{area} of {poured} after {seconds} s");
    }
}
