//! The same scene gives the same bits, and no scene breaks the solver.

use fearless_simd::Level;
use serde_json::{Value, json};

use super::{Run, scene};
use crate::gas::Gas;
use crate::gas::air::Solver;
use crate::geom::random;
use crate::scene::{Edge, Material, MaterialKind, Scene};

fn stored(gas: &Gas) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(gas, &mut bytes).unwrap();
    bytes
}

/// Its grid is fine enough to be shared between threads.
fn every_stage() -> Scene {
    let swing = json!({ "keys": [{ "frame": 1, "value": [0, 0] }, { "frame": 9, "value": [300, -40] }] });
    let elements = json!([
        { "kind": "source", "at": [300, 420], "radius": 30, "velocity": [200, -300], "active": [1, 6] },
        { "kind": "body", "path": "M800 400 h80 v80 h-80 z", "velocity": [-200, 0], "spin": 90, "active": [3, 3] },
        { "kind": "stroke", "path": "M100 200 C300 0 400 300 600 100", "feed": true, "active": [2, 4] },
        { "kind": "target", "path": "M500 380 h90 v90 h-90 z", "offset": swing, "reach": 250, "active": [2, 10] },
        { "kind": "pose", "path": "M700 100 l90 20 l-40 90 z", "frame": 6, "lead": 3 },
        { "kind": "pose", "path": "M650 100 l190 20 l-40 60 z", "frame": 9 },
        { "kind": "obstacle", "path": "M200 300 H420" },
        { "kind": "obstacle", "path": "M150 350 v80", "offset": swing },
        { "kind": "sink", "path": "M380 330 h40 v40 h-40 z" },
        { "kind": "force", "effect": "wind", "at": [0, 0], "everywhere": true, "velocity": [90, 0], "eddies": 80, "active": [4, 20] },
        { "kind": "force", "effect": "vortex", "at": [700, 300] },
    ]);
    let mut scene = scene(json!({ "kind": "fire", "cell": 6, "life": 0.35 }), elements);
    scene.world.edges.bottom = Edge::Wall;
    scene
}

#[test]
fn threads_simd_levels_and_stored_states_change_no_bit() {
    let state = |threads: usize, before_each_frame: fn(&mut Run)| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut run = Run::new(&every_stage());
            for frame in 1..=14 {
                before_each_frame(&mut run);
                run.until(frame);
            }
            assert!(!run.gas.air.is_still());
            stored(&run.gas)
        })
    };
    let plain = state(1, |_| {});
    assert!(plain == state(5, |run| run.solver.simd = Level::baseline()));
    let resume = |run: &mut Run| {
        (run.gas, run.solver) = (ciborium::from_reader(&stored(&run.gas)[..]).unwrap(), Solver::default())
    };
    assert!(plain == state(2, resume));
}

#[test]
fn a_state_from_another_grid_is_dropped() {
    let (mut large, mut small) = (Run::new(&every_stage()), every_stage());
    large.until(4);
    (small.canvas.width, small.elements) = (200, Vec::new());
    let mut run = Run::new(&small);
    run.gas.air = large.gas.air;
    assert!(run.until(2).densities.is_empty());
}

fn careless(seed: u64) -> Scene {
    let mut count = 0;
    // Between two bounds, and most often near the first.
    let mut number = |low: f32, high: f32| {
        count += 1;
        (low + (high - low) * random::unit(seed, count).powi(3)).round()
    };
    let mut elements = Vec::new();
    for index in 0..7 {
        let [x, y, far_x, far_y] = [(); 4].map(|()| number(200.0, 1100.0) - number(0.0, 500.0));
        let velocity = [(); 2].map(|()| number(0.0, 9000.0) - number(0.0, 9000.0));
        let (size, path) = (number(1.0, 400.0), format!("M{x} {y} L{far_x} {y} L{far_y} {far_x} Z"));
        let effect = ["wind", "vortex", "attract", "repel", "drag"][index % 5];
        let mut element = match (random::mix(seed, index as u64) % 7).min(index as u64 * 7) {
            0 => {
                json!({ "kind": "source", "at": [x, y], "radius": size, "velocity": velocity, "rate": number(0.0, 1e7) })
            }
            1 => json!({ "kind": "body", "path": path, "velocity": velocity, "spin": number(0.0, 3000.0) }),
            2 => json!({ "kind": "stroke", "path": path, "feed": true, "width": size, "speed": number(10.0, 9000.0) }),
            3 => json!({ "kind": "source", "at": [x, y], "radius": size, "blobs": number(0.0, 200.0) }),
            4 => {
                json!({ "kind": "force", "effect": effect, "at": [x, y], "radius": size, "velocity": velocity, "eddies": size, "everywhere": x > y, "grip": number(0.0, 100.0) })
            }
            5 => json!({ "kind": "sink", "path": path }),
            _ => json!({ "kind": "obstacle", "path": path, "filled": x > y }),
        };
        let keys: Value =
            json!([{ "frame": 2, "value": [0, 0] }, { "frame": 4, "value": [0.1 * velocity[1], 0.1 * velocity[0]] }]);
        element["offset"] = json!({ "keys": keys });
        elements.push(element);
    }
    let mut scene = scene(json!({ "kind": "smoke" }), elements.into());
    let mut dial = |low: f32, high: f32| f64::from(number(low, high));
    scene.materials[0] = Material {
        buoyancy: (dial(0.0, 1e5) - dial(0.0, 1e5)).into(),
        cooling: dial(0.0, 100.0).into(),
        swirl: dial(0.0, 50.0).into(),
        life: (0.05 * dial(1.0, 200.0)).into(),
        expansion: 1.0.into(),
        cell: Some(dial(12.0, 256.0)),
        ..Material::of_kind([MaterialKind::Smoke, MaterialKind::Fire][seed as usize % 2])
    };
    let edges = &mut scene.world.edges;
    [edges.left, edges.right, edges.top, edges.bottom] = [0, 1, 2, 3]
        .map(|side| if seed.is_multiple_of(3) || (seed >> side) & 1 == 0 { Edge::Wall } else { Edge::Open });
    scene
}

#[test]
fn careless_scenes_stay_finite() {
    for seed in 0..16 {
        let mut run = Run::new(&careless(seed));
        let record = run.until(6);
        let is_finite = |at: glam::Vec2| {
            at.is_finite()
                && run
                    .gas
                    .air
                    .velocity(0, run.evaluator.space.point((f64::from(at.x), f64::from(at.y)).into()))
                    .is_finite()
        };
        assert!(record.markers.iter().all(|it| is_finite(it.position) && it.velocity.is_finite()), "{seed}");
        assert!(record.densities.iter().all(|it| it.is_sound() && is_finite(it.origin)), "{seed}");
    }
}
