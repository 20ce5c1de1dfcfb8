//! How much faster than it plays a square of cloth is simulated.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use crate::scene::Scene;
use crate::take::Simulation;

const FRAMES: u32 = 72;

/// Blows a sheet of `detail` by `detail` squares against a post, and prints what a frame takes with each solver.
pub fn sheet(detail: u32) -> Result<(), Box<dyn Error>> {
    for solver in ["xpbd", "implicit"] {
        let scene = json!({ "format": 2, "elements": [
            { "kind": "cloth", "path": "M400 100 h768 v768 h-768 z", "hold": "top", "gather": 0.1, "wind": [600, 0],
              "detail": detail, "solver": solver },
            { "kind": "obstacle", "path": "M1260 500 V1080", "thickness": 60 },
        ] });
        let scene = Arc::new(Scene::from_json(&scene.to_string(), "cloth".as_ref())?);
        let (mut simulation, started) = (Simulation::new(scene.clone())?, Instant::now());
        for _ in 0..FRAMES {
            simulation.advance()?;
            std::hint::black_box(simulation.record());
        }
        let seconds = started.elapsed().as_secs_f64() / f64::from(FRAMES);
        let (milliseconds, ratio) = (1e3 * seconds, 1.0 / (seconds * scene.canvas.fps));
        println!(
            "{detail} x {detail} cloth, {solver:8} {milliseconds:7.1} ms a frame, {ratio:5.2} times as fast as it plays"
        );
    }
    Ok(())
}
