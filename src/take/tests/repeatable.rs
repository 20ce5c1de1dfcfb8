//! A take is a pure function of its scene.

use super::*;
use crate::evaluated::invalidation::first_invalidated;
use crate::format::presets::PRESETS;

/// Every stage of the liquid's solver, on a grid large enough to be shared between threads.
fn every_stage() -> Value {
    let swing = keys(&[(1, json!(0)), (12, json!(80))]);
    json!({
        "canvas": { "width": 960, "height": 540 },
        "world": { "cell": 3, "particles_per_cell": 2, "edges": { "top": "open" }, "preroll": 1 },
        "liquids": [{ "viscosity": keys(&[(5, json!(1)), (6, json!(5)), (7, json!(1))]), "tension": keys(&[(1, json!(0.5)), (4, json!(0))]) }],
        "elements": [
            body("M0 180 L960 260"),
            { "kind": "source", "id": 1, "at": [100, 60], "velocity": [300, 0] },
            { "kind": "source", "at": [800, 60], "blobs": 6 },
            { "kind": "obstacle", "path": "M400 150 V400", "rotation": swing },
            { "kind": "obstacle", "path": disc(700.0, 400.0, 50.0) },
            { "kind": "sink", "path": rect(20.0, 500.0, 60.0, 530.0) },
            { "kind": "stroke", "id": 2, "path": "M500 300 C700 0 450 0 620 150", "speed": 900, "width": 30, "feed": true, "active": [1, 5] },
            { "kind": "target", "path": disc(250.0, 80.0, 30.0), "active": [2, 6] },
        ],
    })
}

#[test]
fn threads_simd_levels_and_checkpoints_change_no_bit() {
    let scene = scene(every_stage());
    let with_threads = |threads: usize, run: &(dyn Fn(Simulation) -> Record + Sync)| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| format!("{:?}", run(Simulation::new(scene.clone()).unwrap())))
    };
    let plain = with_threads(1, &|mut simulation| record_of(&mut simulation, 9));
    let narrow = with_threads(5, &|mut simulation| {
        simulation.media.liquid.solver.simd = fearless_simd::Level::baseline();
        record_of(&mut simulation, 9)
    });
    let broken_up = with_threads(2, &|mut simulation| {
        while simulation.frame() < 9 {
            simulation.advance().unwrap();
            simulation = Simulation::resume(scene.clone(), &simulation.checkpoint());
        }
        simulation.record()
    });
    assert!(plain == narrow && plain == broken_up);
}

#[test]
fn an_edit_changes_nothing_before_the_frame_that_it_invalidates() {
    let before = json!({ "elements": [
        { "kind": "body", "id": 0, "path": "M0 280 H480" },
        { "kind": "source", "id": 1, "at": [100, 60], "velocity": [300, 0], "active": [1, 8] },
        { "kind": "stroke", "id": 2, "path": "M300 330 V100", "speed": keys(&[(1, json!(500)), (6, json!(700))]), "active": [3, 20] },
        { "kind": "obstacle", "id": 3, "path": "M400 200 V340" },
    ], "liquids": [{ "name": "water" }], "canvas": { "frames": 12 } });
    let later_key =
        json!({ "keys": [{ "frame": 1, "value": 500 }, { "frame": 6, "value": 700 }, { "frame": 9, "value": 100 }] });
    let edits = [
        ("/elements/1/active", json!([1, 5]), Some(7)),
        ("/elements/2/active", json!([5, 20]), Some(4)),
        ("/elements/2/path", json!("M310 330 V100"), Some(4)),
        (
            "/elements/0",
            json!({ "kind": "body", "id": 0, "path": "M0 280 H480", "name": "pool", "active": [1, 3] }),
            None,
        ),
        ("/elements/2/speed", later_key, Some(2)),
        ("/liquids/0", json!({ "name": "ink", "viscosity": keys(&[(9, json!(1)), (11, json!(7))]) }), Some(10)),
        ("/elements/3/path", json!("M420 200 V340"), Some(1)),
        ("/elements/3/path", keys(&[(1, json!("M400 200 V340")), (4, json!("M420 200 V340"))]), Some(2)),
        ("/canvas/frames", json!(99), None),
    ];
    let old = take(before.clone(), 12);
    for (place, value, invalidated) in edits {
        let mut after = before.clone();
        *after.pointer_mut(place).unwrap() = value;
        let found = first_invalidated(&scene(before.clone()), &scene(after.clone()));
        let changed = take(after, 12).iter().zip(&old).find(|(new, old)| new != old).map(|(new, _)| new.frame);
        assert!(
            found >= invalidated && found.is_some() == changed.is_some() && found <= changed,
            "{place}: {found:?}, {changed:?}"
        );
    }
}

#[test]
fn names_the_order_of_the_list_and_far_elements_leave_ids_and_takes_alone() {
    let (pool, tap) = (body("M0 280 H480"), json!({ "kind": "source", "at": [100, 60], "velocity": [300, 0] }));
    let mut named = tap.clone();
    named["name"] = json!("tap");
    let plain = take(json!({ "elements": [pool, tap] }), 6);
    assert_eq!(plain, take(json!({ "elements": [named, pool] }), 6));
    let more = take(json!({ "elements": [body(disc(400.0, 40.0, 10.0)), pool, tap] }), 6);
    let ids: std::collections::HashSet<u64> = more[5].liquid.particles.iter().map(|particle| particle.id).collect();
    assert!(
        ids.len() == more[5].liquid.particles.len()
            && plain[5].liquid.particles.iter().all(|particle| ids.contains(&particle.id) && particle.id < 1 << 53)
    );
}

#[test]
fn seeds_vary_a_plain_splash_but_not_the_fall_before_it() {
    let splash = |seed: u32| {
        take(json!({ "world": { "seed": seed }, "elements": [body("M0 270 H480"), body(disc(240.0, 60.0, 35.0))] }), 36)
    };
    let (one, other) = (splash(1), splash(2));
    assert_eq!(one[7], other[7]);
    let places: std::collections::HashMap<u64, Vec2> =
        other[35].liquid.particles.iter().map(|particle| (particle.id, at(particle))).collect();
    assert!(quantile(&one[35], 0.9, |particle| at(particle).distance(places[&particle.id])) > 8.0);
}

#[test]
fn every_preset_loads_and_has_liquid_in_its_world() {
    for preset in PRESETS {
        let mut scene = preset.scene();
        scene.world.cell *= 3.0;
        let (bounds, frame) = (scene.world_bounds(), scene.canvas.frames / 4);
        // A placed splash is drawn without any particles.
        let is_all_placed = !scene.elements.is_empty() && scene.elements.iter().all(|one| one.kind.name() == "splash");
        let record = record_of(&mut Simulation::new(Arc::new(scene)).unwrap(), frame);
        let is_within =
            |particle: &Particle| bounds.inflate(0.01, 0.01).contains(crate::stage::space::widen(at(particle)));
        assert_eq!(record.population() == 0, is_all_placed, "{}", preset.name);
        assert!(record.liquid.particles.iter().all(is_within), "{}", preset.name);
    }
}
