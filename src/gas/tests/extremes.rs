//! Gas is simulated with extreme settings.

use serde_json::{Value, json};

use super::run;
use crate::geom::random;
use crate::scene::Scene;

const PATHS: [&str; 7] = [
    "M60 40 h70 v50 h-70 z",
    "M80 60 L80 60 Z",
    "M80 60 h0.01 v0.01 z",
    "M20 60 H150 Z",
    "M20 20 L150 90 V20 L20 90 Z",
    "M-30000 50 L30000 60 L0 20000 Z",
    "M10 80 C200 -40 -40 -40 150 80",
];

fn extreme(seed: u64) -> Scene {
    let mut count = 0;
    let mut pick = |choices: Value| {
        count += 1;
        choices[random::mix(seed, count) as usize % choices.as_array().unwrap().len()].clone()
    };
    let elements = [seed % 7, seed / 7 % 9].map(|kind| {
        let (path, radius) = (pick(json!(PATHS)), pick(json!([0.5, 20, 2000])));
        let velocity = pick(json!([[0, 0], [0, -300], [50_000, -50_000]]));
        let (speed, width) = (pick(json!([0, 0.001, 900, 50_000])), pick(json!([1, 30, 4000])));
        match kind {
            0 => json!({ "kind": "source", "at": [80, 70], "radius": radius, "velocity": velocity }),
            1 => json!({ "kind": "source", "at": [80, 70], "radius": radius, "blobs": pick(json!([0, 0.001, 100])) }),
            2 => json!({ "kind": "stroke", "path": path, "feed": true, "speed": speed, "width": width }),
            3 => json!({ "kind": "body", "path": path, "velocity": velocity }),
            4 => json!({ "kind": "body", "path": path, "burst": { "speed": pick(json!([1, 700, 50_000])) } }),
            5 => json!({ "kind": "target", "path": path, "material": "gas" }),
            6 => json!({ "kind": "pose", "path": path, "frame": 3, "lead": 2, "release": 0 }),
            7 => json!({ "kind": "stroke", "path": path, "speed": speed, "width": width }),
            _ => json!({ "kind": "obstacle", "path": path }),
        }
    });
    let mut material = json!({
        "name": "gas", "kind": pick(json!(["fire", "smoke"])), "life": pick(json!([0.05, 1, 60])),
        "buoyancy": pick(json!([-100_000, 0, 1500, 100_000])), "cooling": pick(json!([0, 100])),
        "cell": pick(json!([16, 256])),
    });
    if material["kind"] == "fire" {
        material["smoke"] = json!(1);
    }
    let scene = json!({
        "format": 2, "canvas": { "width": 160, "height": 100, "fps": pick(json!([24, 60, 1000])) },
        "world": { "cell": 16 }, "materials": [material], "elements": elements,
    });
    Scene::from_json(&scene.to_string(), "extreme".as_ref()).unwrap()
}

#[test]
fn extreme_scenes_stay_finite() {
    // Each kind that gives off gas meets each other kind once.
    for seed in 0..63 {
        let records = run(&extreme(seed), 5);
        for it in records.iter().flat_map(|record| &record.markers) {
            let sum = it.position + it.velocity + it.radius + it.scale + it.life + it.angle + it.weight;
            assert!(sum.is_finite(), "{seed}: {it:?}");
        }
    }
}
