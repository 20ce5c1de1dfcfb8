use std::path::Path;
use std::sync::Arc;

use kurbo::Point;
use serde_json::{Value, json};

use super::{MAX_NESTING, MAX_PLACEMENTS};
use crate::evaluated::invalidation::{first_changed_picture, first_invalidated};
use crate::scene::Scene;
use crate::scene::pass::ExportPass;

fn read(document: &Value) -> Result<Scene, String> {
    Scene::from_json(&format!("{document:#}"), "shot".as_ref()).map_err(|error| error.to_string())
}

fn blob() -> Value {
    json!({ "format": 2, "canvas": { "frames": 12 }, "elements": [{ "kind": "body", "path": "M0 0 h40 v40 z" }] })
}

fn placing(names: &[&str]) -> Value {
    let elements = names.iter().zip(1..).map(|(name, id)| json!({ "id": id, "kind": "effect", "of": name }));
    json!({ "format": 2, "elements": Vec::from_iter(elements) })
}

fn with_effects(mut scene: Value, effects: Value) -> Value {
    scene["effects"] = effects;
    scene
}

fn placed(scene: &Scene) -> Vec<&str> {
    scene.placed_effects().map(|placed| placed.of.as_str()).collect()
}

fn assert_refused(document: &Value, parts: &[&str]) {
    let error = read(document).unwrap_err();
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn an_effect_loads_as_its_own_file_would_and_is_saved_whole() {
    let old: Value = serde_json::from_str(include_str!("../../../tests/every-kind.plash")).unwrap();
    let first_format = json!({ "liquids": [{ "name": "ink" }],
        "elements": [{ "kind": "body", "liquid": "ink", "path": "M0 0 h40 v40 z" }] });
    let shot = read(&with_effects(placing(&["old", "all"]), json!({ "old": first_format, "all": old }))).unwrap();
    assert_eq!(shot.effect_alone("old"), read(&first_format).ok());
    assert!(shot.effect_alone("all") == read(&old).ok());
    assert_eq!(Scene::from_json(&shot.to_json(), "saved".as_ref()).unwrap(), shot);
}

#[test]
fn a_name_means_the_nearest_effect_that_has_it() {
    let pair = with_effects(placing(&["drop", "spray"]), json!({ "drop": blob() }));
    let effects = json!({ "pair": pair, "drop": { "format": 2 }, "spray": { "format": 2 } });
    let shot = read(&with_effects(placing(&["pair", "drop"]), effects)).unwrap();
    assert_eq!(placed(&shot), ["pair", "drop"]);
    assert_eq!(placed(shot.effects.get("pair").unwrap()), ["drop 2", "spray"]);
    assert_eq!(shot.effect_alone("drop 2"), read(&blob()).ok());
}

#[test]
fn a_fault_inside_an_effect_has_its_whole_place_and_its_line() {
    let bad = json!({ "elements": [{ "kind": "body", "liquid": "oil", "path": "M0 0 h40 v40 z" }] });
    let shot = with_effects(placing(&[]), json!({ "a.b": with_effects(placing(&[]), json!({ "a": bad })), "a": {} }));
    let line = 1 + format!("{shot:#}").lines().position(|line| line.contains("oil")).unwrap();
    assert_refused(&shot, &[&format!("shot:{line}:"), "effects.a.b.effects.a.elements[0].liquid: no material"]);
    let misspelt = with_effects(placing(&[]), json!({ "a": { "canvas": { "wdith": 3 } } }));
    assert_refused(&misspelt, &["effects.a.canvas", "wdith"]);
    assert_refused(&with_effects(placing(&[]), json!({ "a": "a.plash" })), &["effects.a: an effect is a scene"]);
    assert_refused(&with_effects(placing(&[]), json!([])), &["effects: "]);
    assert_refused(&with_effects(placing(&["hot"]), json!({ "hit": {} })), &["elements[0].of", "\"hot\"", "\"hit\""]);
    assert_refused(&json!({ "export": { "passes": ["effect:hit"] } }), &["export.passes", "\"hit\""]);
}

#[test]
fn rings_deep_nesting_and_too_many_placements_are_refused() {
    let ring = with_effects(placing(&[]), json!({ "a": placing(&["b"]), "b": placing(&["a"]) }));
    assert_refused(&ring, &["effects.b.elements[0].of", "ring", "\"a\", which places \"b\", which places \"a\""]);
    assert_refused(&with_effects(placing(&["a"]), json!({ "a": placing(&["a"]) })), &["ring"]);

    let chain = |depth: usize, copies: usize| {
        let link = |level: usize| placing(&vec![(level + 1).to_string().as_str(); copies * usize::from(level < depth)]);
        with_effects(link(0), Value::Object((1..=depth).map(|level| (level.to_string(), link(level))).collect()))
    };
    assert!(read(&chain(MAX_NESTING, 6)).is_ok());
    assert_refused(&chain(MAX_NESTING + 1, 1), &["elements[0].of", &format!("the limit is {MAX_NESTING}")]);
    assert_refused(&chain(MAX_NESTING, 7), &["elements[5].of", &format!("the limit is {MAX_PLACEMENTS}")]);
}

#[test]
fn no_change_to_an_effect_invalidates_the_shots_take() {
    let mut placed = with_effects(blob(), json!({ "drop": blob() }));
    placed["elements"].as_array_mut().unwrap().push(json!({ "kind": "effect", "of": "drop" }));
    let mut edited = placed.clone();
    edited["effects"]["drop"]["world"] = json!({ "seed": 9 });
    for [before, after] in [[&blob(), &placed], [&placed, &edited]].map(|pair| pair.map(|it| read(it).unwrap())) {
        assert_eq!(first_invalidated(&before, &after), None);
        assert!(first_changed_picture(&before, &after).is_some());
    }
}

#[test]
fn an_effect_plays_in_seconds_from_its_first_frame_to_its_last() {
    let times = |fields: Value, effect: Value| {
        let mut shot = with_effects(placing(&["drop"]), json!({ "drop": effect }));
        shot["elements"][0].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let shot = read(&shot).unwrap();
        Vec::from_iter((1..=9).map(|frame| shot.effect_time(&shot.elements[0], frame.into()).unwrap_or(0.0)))
    };
    let lasting = |frames: i32, fps: f64| json!({ "canvas": { "frames": frames, "fps": fps } });
    assert_eq!(times(json!({ "active": [3, 99] }), lasting(3, 12.0)), [0.0, 0.0, 1.0, 1.5, 2.0, 2.5, 3.0, 3.0, 0.0]);
    let fast = json!({ "active": [2, 4], "speed": 2, "start": 4 });
    assert_eq!(times(fast, lasting(30, 24.0))[..5], [0.0, 4.0, 6.0, 8.0, 0.0]);
    let back =
        json!({ "retime": { "keys": [{ "frame": 1, "value": 5, "ease": "linear" }, { "frame": 3, "value": 1 }] } });
    assert_eq!(times(back, lasting(4, 24.0))[..4], [0.0, 3.0, 1.0, 1.0]);
    let cycle = json!({ "export": { "loop": true, "frames": "11-14" } });
    assert_eq!(times(json!({}), cycle)[..6], [11.0, 12.0, 13.0, 14.0, 11.0, 12.0]);
}

#[test]
fn an_effect_goes_whole_into_a_scene_whose_names_clash() {
    let from = read(&with_effects(placing(&["pair"]), json!({ "pair": placing(&["drop"]), "drop": blob() }))).unwrap();
    let mut into = read(&with_effects(placing(&["drop"]), json!({ "drop": {} }))).unwrap();
    for _ in 0..2 {
        assert_eq!(into.adopt_effect("pair", from.effect_alone("pair").unwrap()), "pair");
        assert_eq!(Vec::from_iter(into.effects.names()), ["drop", "drop 2", "pair"]);
    }
    assert_eq!(placed(into.effects.get("pair").unwrap()), ["drop 2"]);

    let mut edited = into.effect_alone("pair").unwrap();
    edited.effects.values_mut().for_each(|inner| inner.world.seed = 5);
    into.replace_effect("pair", edited);
    assert_eq!(Vec::from_iter(into.effects.values().map(|effect| effect.world.seed)), [1, 5, 1]);

    into.export.passes = vec![ExportPass::Effect("drop 2".into())];
    assert_eq!(into.rename_effect("drop 2", "blob"), "blob");
    assert_eq!((into.validate(), into.export.passes[0].effect()), (Ok(()), Some("blob")));
    into.remove_effect("blob");
    assert_eq!((into.validate(), into.effects.len()), (Ok(()), 2));
    assert!(Arc::ptr_eq(into.effects.get("drop").unwrap(), into.clone().effects.get("drop").unwrap()));
}

#[test]
fn the_pictures_of_an_effect_follow_a_scene_that_is_saved_elsewhere() {
    let skin = json!({ "elements": [{ "kind": "skin", "path": "M0 0 h9 v9 z", "picture": "art\\face.png" }] });
    let shot = read(&with_effects(placing(&["face"]), json!({ "face": skin }))).unwrap();
    let moved = shot.with_absolute_links(Path::new("/film/shot")).with_relative_links(Path::new("/film/old"));
    assert!(moved.to_json().contains("\"../shot/art/face.png\""));
}

#[test]
fn mirroring_a_placed_effect_mirrors_all_that_it_draws() {
    let mut shot = with_effects(placing(&["drop"]), json!({ "drop": blob() }));
    shot["elements"][0] =
        json!({ "kind": "effect", "of": "drop", "pivot": [20, 40], "offset": [7, 9], "rotation": 30 });
    let element = read(&shot).unwrap().elements.remove(0);
    let drawn_at = element.own_placement(1, 0.0) * Point::new(25.0, 10.0);
    let mirrored_at = [Point::new(drawn_at.x, 100.0 - drawn_at.y), Point::new(200.0 - drawn_at.x, drawn_at.y)];
    for sideways in [false, true] {
        let mut mirrored = element.clone();
        mirrored.mirror(Point::new(100.0, 50.0), sideways);
        assert!(mirrored.effect().unwrap().mirror);
        let found = mirrored.own_placement(1, 0.0) * Point::new(15.0, 10.0);
        assert!(found.distance(mirrored_at[usize::from(sideways)]) < 0.02, "{found}");
    }
}
