use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::find;
use crate::evaluated::Evaluated;
use crate::format::presets;
use crate::scene::Scene;
use crate::scene::kinds::Kind;
use crate::take::Simulation;

const ROCK: &str = "M100 100 H300 V300 H100 Z";

/// A 480 x 360 box with an open top.
fn scene(elements: &[Value]) -> Scene {
    let document = json!({ "canvas": { "width": 480, "height": 360, "frames": 12 }, "elements": elements,
        "materials": [{}, { "kind": "smoke" }], "effects": { "empty": {} } });
    Scene::from_json(&document.to_string(), "test".as_ref()).unwrap()
}

/// Why the first of `elements` has no effect.
fn reason(elements: &[Value]) -> Option<String> {
    let scene = scene(elements);
    find(&Evaluated::new(scene.clone()))
        .into_iter()
        .find(|inert| inert.id == scene.elements[0].id)
        .map(|inert| inert.reason)
}

fn drawn(kind: &str, path: &str) -> Value {
    json!({ "kind": kind, "path": path })
}

#[test]
fn every_kind_of_element_is_named_when_it_can_have_no_effect() {
    let (rock, pool) = (drawn("obstacle", ROCK), drawn("body", "M0 300 H480"));
    let rain = json!({ "kind": "emitter", "at": [50, 50], "burst": 1, "group": "rain" });
    let cases = [
        (vec![drawn("body", "M600 100 h50 v50 h-50 z")], "off the canvas"),
        (vec![drawn("body", "M200 100 h40")], "holds nothing"),
        (vec![drawn("body", "M200 100 h1 v1 h-1 z")], "too small"),
        (vec![drawn("body", "M150 150 h50 v50 h-50 z"), rock.clone()], "inside a solid"),
        (
            vec![json!({ "kind": "body", "id": 2, "path": ROCK }), json!({ "kind": "body", "id": 1, "path": ROCK })],
            "other bodies",
        ),
        (vec![json!({ "kind": "body", "path": ROCK, "active": [13, 20] })], "starts on frame 13"),
        (vec![json!({ "kind": "source", "at": [200, 200] }), rock.clone()], "inside a solid"),
        (
            vec![json!({ "kind": "source", "at": [200, 200], "velocity": [0, 90] }), drawn("sink", ROCK)],
            "inside a sink",
        ),
        (vec![json!({ "kind": "source", "at": [-60, 200], "velocity": [-90, 0] })], "off the canvas"),
        (vec![json!({ "kind": "source", "at": [60, 200], "rate": 0 })], "rate is 0"),
        (vec![json!({ "kind": "source", "at": [60, 200], "active": [-9, -2] })], "ends on frame -2"),
        (vec![drawn("stroke", "M50 50 H400")], "nothing makes material"),
        (vec![drawn("stroke", "M50 250 L400 50"), pool.clone()], "does not reach the pool"),
        (vec![json!({ "kind": "stroke", "path": "M150 200 h100", "feed": true }), rock.clone()], "inside a solid"),
        (vec![json!({ "kind": "stroke", "path": "M600 200 h100", "feed": true })], "off the canvas"),
        (vec![json!({ "kind": "stroke", "path": "M50 320 V50", "strength": 0 }), pool.clone()], "strength is 0"),
        (vec![drawn("target", ROCK)], "nothing makes material"),
        (vec![drawn("target", "M100 100 h200"), pool.clone()], "no area"),
        (vec![json!({ "kind": "pose", "path": "M900 100 h50 v50 z", "frame": 6 })], "off the canvas"),
        (vec![json!({ "kind": "pose", "path": "M100 100 h200", "frame": 6 })], "no pool"),
        (vec![json!({ "kind": "pose", "path": "M100 100 h1 v1 z", "frame": 6 })], "too small"),
        (vec![json!({ "kind": "pose", "path": "M150 150 h50 v50 z", "frame": 6 }), rock.clone()], "inside a solid"),
        (vec![json!({ "kind": "pose", "path": ROCK, "frame": -3 })], "before the first"),
        (vec![json!({ "kind": "pose", "path": ROCK, "frame": 40 })], "starts on frame 28"),
        (vec![drawn("sink", "M0 380 H480"), pool.clone()], "off the canvas"),
        (vec![drawn("obstacle", "M600 0 V360")], "off the canvas"),
        (vec![drawn("float", "M100 100 h200")], "no area"),
        (vec![drawn("float", "M600 100 h50 v50 h-50 z")], "off the canvas"),
        (vec![json!({ "kind": "splash", "at": [50, 50], "active": [14, 20] })], "starts on frame 14"),
        (vec![json!({ "kind": "effect", "of": "empty" })], "nothing in the effect"),
        (vec![drawn("cloth", "M900 100 h50 v50 h-50 z")], "off the canvas"),
        (vec![drawn("pin", "M400 50 h0"), drawn("cloth", ROCK)], "touches no cloth"),
        (vec![json!({ "kind": "emitter", "at": [50, 50] })], "both 0"),
        (vec![json!({ "kind": "emitter", "at": [200, 200], "burst": 5 }), rock], "inside a solid"),
        (
            vec![json!({ "kind": "emitter", "born": "impact", "of": "hail", "burst": 5 }), rain.clone()],
            "group \"hail\"",
        ),
        (vec![json!({ "kind": "emitter", "born": "death", "of": "rain", "burst": 5 }), rain.clone()], "never die"),
        (vec![json!({ "kind": "emitter", "born": "spray", "per_second": 5 })], "nothing makes liquid"),
        (vec![json!({ "kind": "force", "effect": "wind", "at": [0, 0] }), pool], "there are none"),
        (vec![json!({ "kind": "force", "effect": "goal", "at": [0, 0] }), rain], "no crowd"),
        (vec![json!({ "kind": "bone", "path": "M0 0 h50", "solid": false, "visible": false })], "neither solid"),
        (vec![json!({ "kind": "skin", "path": ROCK, "solid": false, "visible": false })], "neither solid"),
        (vec![json!({ "kind": "goal", "at": [0, 0] })], "no bone"),
        (vec![drawn("morph", ROCK)], "no skin"),
    ];
    let kinds = BTreeSet::from_iter(cases.iter().map(|(elements, _)| elements[0]["kind"].as_str().unwrap()));
    assert_eq!(kinds, Kind::NAMES.iter().copied().collect(), "a new kind needs a case");
    for (elements, wanted) in &cases {
        assert!(reason(elements).is_some_and(|found| found.contains(wanted)), "{elements:?}: {:?}", reason(elements));
    }
}

#[test]
fn smoke_raises_no_false_alarm_and_hides_no_true_one() {
    let of_smoke = |mut element: Value| {
        element["material"] = "smoke".into();
        element
    };
    let (chimney, pool) = (of_smoke(json!({ "kind": "source", "at": [60, 250] })), drawn("body", "M0 300 H480"));
    let [above, wind] =
        [drawn("stroke", "M50 250 L400 50"), json!({ "kind": "force", "effect": "wind", "at": [0, 0] })];
    let cases = [
        (vec![chimney.clone()], None),
        (vec![wind, chimney.clone()], None),
        (vec![above.clone(), pool.clone(), chimney.clone()], None),
        (vec![of_smoke(above.clone()), pool.clone(), chimney.clone()], None),
        (vec![of_smoke(drawn("body", "M100 320 h30 v30 z")), drawn("body", "M99 319 h32 v32 z")], None),
        (vec![drawn("body", ROCK), of_smoke(drawn("body", ROCK))], None),
        (vec![of_smoke(drawn("target", ROCK))], None),
        (vec![json!({ "kind": "force", "effect": "vortex", "at": [200, 200] }), of_smoke(drawn("target", ROCK))], None),
        (vec![drawn("sink", ROCK), chimney.clone()], None),
        (vec![of_smoke(above), pool.clone()], Some("nothing makes material")),
        (
            vec![json!({ "kind": "stroke", "path": "M50 250 V50", "material": "water" }), pool, chimney.clone()],
            Some("pool"),
        ),
        (vec![json!({ "kind": "emitter", "born": "spray", "per_second": 5 }), chimney.clone()], Some("makes liquid")),
        (vec![json!({ "kind": "force", "effect": "goal", "at": [0, 0] }), chimney], Some("no crowd")),
        (
            vec![of_smoke(json!({ "kind": "source", "at": [200, 200] })), drawn("obstacle", ROCK)],
            Some("inside a solid"),
        ),
    ];
    for (elements, wanted) in cases {
        let found = reason(&elements);
        let is_right = wanted.map_or(found.is_none(), |wanted| found.as_ref().is_some_and(|it| it.contains(wanted)));
        assert!(is_right, "{elements:?}: {found:?}");
    }
}

#[test]
fn no_preset_has_an_element_without_effect() {
    for preset in presets::PRESETS {
        assert_eq!(find(&Evaluated::new(preset.scene())), [], "{}", preset.name);
    }
}

#[test]
fn a_maker_of_liquid_is_named_just_when_none_of_its_liquid_is_ever_seen() {
    let slides_out = json!({ "keys": [{ "frame": 1, "value": [200, 200] }, { "frame": 8, "value": [400, 200] }] });
    let mut makers = vec![json!({ "kind": "source", "at": slides_out })];
    for [x, y] in [[200, 200], [104, 200], [-8, 50], [-90, 50], [600, 50], [400, -30], [400, 366], [400, 480]] {
        makers.push(drawn("body", &format!("M{x} {y} h20 v20 h-20 z")));
        makers.push(
            json!({ "kind": "stroke", "path": format!("M{x} {y} h50"), "width": 20, "speed": 300, "feed": true }),
        );
        for velocity in [[0, 0], [300, 0], [-300, 0], [0, -300]] {
            makers.push(json!({ "kind": "source", "at": [x, y], "radius": 10, "velocity": velocity }));
        }
    }
    for maker in makers {
        let elements = [maker, drawn("obstacle", ROCK)];
        let mut simulation = Simulation::new(Arc::new(scene(&elements))).unwrap();
        let is_seen = (0..16).any(|_| {
            simulation.advance().unwrap();
            simulation.record().liquid.particles.iter().any(|particle| particle.position[1] > 0.0)
        });
        assert_eq!(reason(&elements).is_none(), is_seen, "{}: {:?}", elements[0], reason(&elements));
    }
}
