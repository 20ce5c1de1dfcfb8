//! However long a step is, it asks often whether to stop.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

/// The frame is two of the liquid's sub-steps at most, and one step of the cloth or the particles, so only a poll
/// from inside their solves can be the thirteenth.
#[test]
fn cloth_and_particles_can_be_stopped_in_the_middle_of_one_step() {
    let sheet = |solver: &str| json!({ "kind": "cloth", "path": rect(100.0, 50.0, 300.0, 250.0), "solver": solver, "step_rate": 24, "stretch_stiffness": 10 });
    let swarm = |behaviour: Value, collide: bool| {
        json!({ "kind": "emitter", "path": rect(40.0, 40.0, 440.0, 320.0), "burst": 16_000, "radius": 1,
                "behaviour": behaviour, "collide": collide })
    };
    let behaviours = ["gravity", "clump", "flock", "crowd"].map(|name| swarm(json!({ name: {} }), false));
    for element in [sheet("implicit"), sheet("xpbd"), swarm(json!("free"), false), swarm(json!("free"), true)]
        .iter()
        .chain(&behaviours)
    {
        let world = json!({ "cell": 20, "particles": { "steps": 1 } });
        let mut simulation = Simulation::new(scene(json!({ "world": world, "elements": [element] }))).unwrap();
        let polls = AtomicUsize::new(0);
        assert_eq!(simulation.advance_unless(&|| polls.fetch_add(1, Ordering::Relaxed) >= 12), Ok(false), "{element}");
    }
}
