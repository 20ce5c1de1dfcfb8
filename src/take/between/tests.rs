use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::scene::{Frame, Scene};
use crate::take::Simulation;

fn take(fps: f64, frames: Frame, elements: Value) -> Vec<Record> {
    let canvas = json!({ "width": 400, "height": 600, "fps": fps });
    let scene = json!({ "format": 1, "canvas": canvas, "elements": elements }).to_string();
    let mut simulation = Simulation::new(Arc::new(Scene::from_json(&scene, "test".as_ref()).unwrap())).unwrap();
    let step = |_| (simulation.record(), simulation.advance().unwrap()).0;
    (0..frames).map(step).collect()
}

fn quarters(records: &[Record], fps: f64) -> impl Iterator<Item = (f64, Record)> {
    records.windows(2).zip(0..).flat_map(move |(pair, index)| {
        [0.25, 0.5, 0.75].map(|share| ((f64::from(index) + share) / fps, between(&pair[0], &pair[1], share, fps)))
    })
}

#[test]
fn quarter_speed_in_betweens_of_a_falling_drop_lie_on_its_parabola() {
    // At 8 frames a second, a straight line between frames would be 4 pixels out.
    for (fps, frames) in [(24.0, 18), (8.0, 7)] {
        let drop = json!({ "kind": "body", "path": "M60 100 h30 v30 h-30 z", "velocity": [250, -300] });
        let records = take(fps, frames, json!([drop]));
        for (seconds, record) in quarters(&records, fps) {
            assert_eq!(record.particles.len(), records[0].particles.len());
            let flown = Vec2::new(250.0 * seconds as f32, (1000.0 * seconds * seconds - 300.0 * seconds) as f32);
            for particle in &record.particles {
                let start = records[0].particles.iter().find(|start| start.id == particle.id).unwrap();
                let gap = (Vec2::from(start.position) + flown).distance(particle.position.into());
                assert!(gap < 1.0, "{gap} pixels out after {seconds} s at {fps} fps");
            }
        }
    }
}

#[test]
fn liquid_that_strikes_the_floor_never_dips_through_it() {
    let drop = json!({ "kind": "body", "path": "M180 500 h40 v40 h-40 z", "velocity": [0, 1300] });
    for (seconds, record) in quarters(&take(24.0, 6, json!([drop])), 24.0) {
        let lowest = record.particles.iter().map(|particle| particle.position[1]).fold(0.0, f32::max);
        assert!(lowest < 601.0, "{lowest} after {seconds} s");
    }
}

#[test]
fn a_stream_leaves_its_nozzle_at_its_own_rate_between_frames() {
    let tap = json!({ "kind": "source", "at": [200, 40], "radius": 15, "velocity": [0, 600] });
    for (seconds, record) in quarters(&take(24.0, 5, json!([tap])), 24.0) {
        let (area, poured) = (record.particles.len() as f64 * 9.0, 30.0 * 600.0 * seconds);
        assert!((area - poured).abs() < 120.0, "{area} of {poured} after {seconds} s");
    }
}
