//! Whether particles simulate faster than they play, and how their cost grows with their number.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

use crate::scene::Scene;
use crate::take::Simulation;

/// Long enough for a flock to have gathered, and for balls to have piled up.
const FRAMES: u32 = 72;
/// Each scene is run this many times, and its best time counts.
const TRIES: usize = 3;

/// Prints the mean time of a frame for each behaviour, with a tenth of its count and with all of it.
pub fn particles() -> Result<(), Box<dyn Error>> {
    let flock = json!({ "flock": { "sight": 60 } });
    let cases = [
        ("free", 100_000, json!({ "radius": 2, "bounce": 0.9, "air_drag": 0.1 })),
        ("boids", 10_000, json!({ "radius": 3, "heaviness": 0, "behaviour": flock })),
        ("stars", 10_000, json!({ "radius": 1, "heaviness": 0, "behaviour": { "gravity": { "mass": 0.3 } } })),
        ("balls", 5_000, json!({ "radius": 5, "collide": true })),
    ];
    println!(
        "1920 x 1080, 24 fps, {FRAMES} frames, {} threads; a frame plays in 41.7 ms",
        rayon::current_num_threads()
    );
    for (name, count, settings) in cases {
        let (tenth, all) = (milliseconds(count / 10, &settings)?, milliseconds(count, &settings)?);
        println!(
            "  {name:6}{:7}: {tenth:6.2} ms {count:7}: {all:6.2} ms a frame, {:4.1} times the cost, {:4.1} times real time",
            count / 10,
            all / tenth,
            1000.0 / 24.0 / all,
        );
    }
    Ok(())
}

/// They start all over a walled canvas with a rock in it, so none is lost. A frame includes making its record.
fn milliseconds(count: usize, settings: &Value) -> Result<f64, Box<dyn Error>> {
    let mut emitter =
        json!({ "kind": "emitter", "path": "M20 20 H1900 V860 H20 Z", "burst": count, "outward": 300, "spread": 360 });
    settings.as_object().into_iter().flatten().for_each(|(name, value)| emitter[name] = value.clone());
    let rock = json!({ "kind": "obstacle", "path": "M760 1100 L960 880 L1160 1100 Z" });
    let document = json!({ "format": 2, "world": { "edges": { "top": "wall" } }, "elements": [emitter, rock] });
    let (scene, mut best) = (Arc::new(Scene::from_json(&document.to_string(), Path::new("bench"))?), f64::MAX);
    for _ in 0..TRIES {
        let (mut simulation, start) = (Simulation::new(scene.clone())?, Instant::now());
        for _ in 0..FRAMES {
            simulation.advance()?;
            black_box(simulation.record());
        }
        best = best.min(1000.0 * start.elapsed().as_secs_f64() / f64::from(FRAMES));
        let left = simulation.record().particle_systems.count();
        if left != count {
            return Err(format!("only {left} of {count} particles lasted, so the time means nothing").into());
        }
    }
    Ok(best)
}
