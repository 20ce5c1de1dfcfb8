//! Gas carries particles and blows cloth.

use serde_json::{Value, json};

use super::take;
use crate::take::record::Record;

/// Frame 24, with a jet of smoke that blows rightwards along y = 180 from the frame `from` on.
fn beside_a_jet(element: &Value, from: i32) -> Record {
    let jet = json!({ "kind": "source", "at": [80, 180], "radius": 30, "velocity": [500, 0], "active": [from, 99] });
    let world = json!({ "cell": 12, "gravity": [0, 0], "edges": { "left": "open", "right": "open", "top": "open", "bottom": "open" } });
    let smoke = json!({ "kind": "smoke", "buoyancy": 0 });
    take(json!({ "format": 2, "world": world, "materials": [smoke], "elements": [jet, element] }), 24).remove(23)
}

#[test]
fn gas_carries_particles_that_have_no_drag_of_their_own() {
    let emitter = json!({ "kind": "emitter", "at": [130, 180], "burst": 1, "life": 5 });
    let x = |from| beside_a_jet(&emitter, from).particle_systems.swarms[0].particles[0].position[0];
    assert_eq!(x(50), 130.0);
    assert!(x(1) > 200.0, "{}", x(1));
}

#[test]
fn gas_blows_cloth() {
    for (sort, path) in [("rope", "M170 60 V200"), ("sheet", "M150 60 h80 v150 h-80 z")] {
        let cloth = json!({ "kind": "cloth", "sort": sort, "path": path });
        let [blown, still] = [1, 50].map(|from| beside_a_jet(&cloth, from).cloth.drapes[0].points.clone());
        let moved = blown.iter().zip(&still).map(|(blown, still)| blown.x - still.x).fold(0.0, f32::max);
        assert!(moved > 15.0, "{sort}: {moved}");
    }
}
