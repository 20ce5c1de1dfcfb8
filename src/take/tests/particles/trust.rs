use std::path::Path;

use super::super::{record_of, scene};
use super::*;
use crate::evaluated::invalidation::first_invalidated;
use crate::scene::Scene;
use crate::take::Simulation;

/// Some of everything, and enough to be split between threads.
fn menagerie() -> Vec<Value> {
    let many = |id: &str, burst: u32, behaviour: Value| {
        emitter(json!({ "id": id, "burst": burst, "scatter": 170, "radius": 3, "outward": 60, "behaviour": behaviour }))
    };
    vec![
        emitter(json!({ "id": "sparks", "group": "a", "burst": 1500, "per_second": 300, "outward": 500, "life": 0.3,
                        "life_varies": 0.8, "heaviness": 1 })),
        emitter(json!({ "id": "embers", "born": "death", "of": "a", "burst": 0.5, "collide": true, "radius": 2 })),
        emitter(json!({ "id": "beads", "born": "wire", "path": "M40 40 Q240 400 440 40", "burst": 5, "heaviness": 1 })),
        many("stars", 300, json!({ "gravity": {} })),
        many("goo", 300, json!({ "clump": { "cling": 30 } })),
        many("birds", 600, json!({ "flock": {} })),
        many("people", 300, json!({ "crowd": {} })),
        force("goal", json!({ "id": "door", "at": [400, 300] })),
        force("wind", json!({ "id": "wind", "eddies": 100 })),
        json!({ "kind": "stroke", "id": "line", "path": "M60 200 Q240 40 420 200", "speed": 300, "active": [2, 3] }),
    ]
}

#[test]
fn the_take_is_the_same_on_any_threads_in_any_order_and_from_a_stored_checkpoint() {
    let on = |threads: usize, elements: Vec<Value>| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| play(&elements, 8).pop().unwrap())
    };
    let end = on(1, menagerie());
    assert!(end.particle_systems.swarms.iter().all(|swarm| !swarm.particles.is_empty()));
    assert!(end == on(3, menagerie().into_iter().rev().collect()));

    let scene = scene(json!({ "elements": menagerie() }));
    let mut simulation = Simulation::new(scene.clone()).unwrap();
    record_of(&mut simulation, 5);
    let mut stored = Vec::new();
    ciborium::into_writer(&simulation.checkpoint().states, &mut stored).unwrap();
    let checkpoint =
        crate::take::Checkpoint { states: ciborium::from_reader(&stored[..]).unwrap(), ..simulation.checkpoint() };
    assert!(end == record_of(&mut Simulation::resume(scene, &checkpoint), 8));
}

#[test]
fn an_edit_changes_nothing_before_the_frame_that_it_invalidates_and_a_look_invalidates_none() {
    let before = play(&menagerie(), 7);
    let hold = |from: f64, to: f64| json!({ "keys": [{ "frame": 1, "value": from, "ease": "hold" }, { "frame": 4, "value": to }] });
    let edits = [
        (0, "per_second", hold(300.0, 900.0), Some(5)),
        (0, "look", json!({ "shape": "star", "halo": hold(0.0, 1.0) }), None),
        (1, "burst", hold(0.5, 2.0), Some(5)),
        (8, "eddies", hold(100.0, 0.0), Some(5)),
        (10, "active", json!([4, 9]), Some(4)),
    ];
    for (index, name, value, invalidated) in edits {
        let mut edited = menagerie();
        edited.resize(edited.len().max(index + 1), emitter(json!({ "id": "a late one", "air_drag": 100 })));
        edited[index][name] = value;
        let [one, other] = [menagerie(), edited.clone()].map(|elements| scene(json!({ "elements": elements })));
        assert_eq!(first_invalidated(&one, &other), invalidated, "{name}");
        let differs = play(&edited, 7).iter().zip(&before).find(|(one, other)| one != other).map(|(it, _)| it.frame);
        assert_eq!(differs, invalidated, "{name}");
    }
}

#[test]
fn a_scene_is_saved_and_opened_whole() {
    let scene =
        scene(json!({ "world": { "particles": { "integrator": "rk4", "steps": 3 } }, "elements": menagerie() }));
    let text = serde_json::to_string(&*scene).unwrap();
    assert_eq!(Scene::from_json(&text, Path::new("test")).unwrap(), *scene);
}

#[test]
fn bad_settings_are_refused_by_place_and_cause() {
    let faults = [
        (json!({ "kind": "emitter" }), "elements[0]", "nowhere"),
        (emitter(json!({ "path": "M0 0 H9", "at": [1, 1] })), "elements[0].at", "not both"),
        (emitter(json!({ "born": "wire" })), "elements[0].born", "needs a `path`"),
        (emitter(json!({ "burst": 2e6 })), "elements[0].burst", "1000000"),
        (emitter(json!({ "behaviour": { "flock": { "sight": 0 } } })), "behaviour.flock.sight", "out of range"),
        (emitter(json!({ "look": { "colors": [[]] } })), "look.colors[0]", "at least one"),
        (force("suck", json!({})), "elements[0].effect", "attract"),
    ];
    for (element, place, cause) in faults {
        let text = json!({ "format": 1, "elements": [element] }).to_string();
        let message = Scene::from_json(&text, Path::new("test")).unwrap_err().to_string();
        assert!(message.contains(place) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_chain_reaction_stops_the_take_at_the_limit_and_a_blow_up_does_not() {
    let chain = emitter(json!({ "name": "chain", "born": "death", "of": "a", "burst": 1_000_000 }));
    let elements = [emitter(json!({ "group": "a", "burst": 2, "life": 0.01 })), emitter(json!({})), chain];
    let error = Simulation::new(scene(json!({ "elements": elements }))).unwrap().advance().unwrap_err().to_string();
    assert!(error.contains("\"chain\" would bring the particles to over 1000000"), "{error}");

    let stiff =
        emitter(json!({ "burst": 40, "scatter": 9, "air_drag": 100, "behaviour": { "clump": { "cling": 2000 } } }));
    let world = json!({ "particles": { "integrator": "explicit_euler", "steps": 1 } });
    let end = last(&take(json!({ "world": world, "elements": [stiff] }), 60));
    assert!(
        end.len() == 40 && end.iter().all(|particle| particle.position.is_finite() && particle.velocity.is_finite())
    );
}
