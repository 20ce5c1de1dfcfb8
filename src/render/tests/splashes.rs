//! Placed splashes, and notes on found ones, as the looks are given them.

use serde_json::{Value, json};

use crate::evaluated::Evaluated;
use crate::evaluated::invalidation::first_invalidated;
use crate::look::Launch;
use crate::look::tests::scene_of;
use crate::render::splashes::{Instant, noted, shown};
use crate::scene::notes::splash::{SplashNote, SplashShape};
use crate::scene::{Frame, Scene};
use crate::stage::inert;
use crate::take::cycle;
use crate::take::impact::{Impact, ImpactKind};
use crate::take::record::Record;

const FPS: f64 = 24.0;

fn with_splash(fields: Value) -> Scene {
    let mut splash = json!({ "kind": "splash", "at": [300, 700], "size": 100, "active": [10, 10] });
    splash.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    scene_of(json!({ "liquids": [{ "name": "water" }, { "name": "oil" }], "elements": [splash] }))
}

fn placed(scene: &Scene, time: f64, lap: Option<[Frame; 2]>) -> Vec<Impact> {
    shown(scene, Instant { time, lap }, &Record::default())
}

/// In frames, to a thousandth.
fn ages(impacts: &[Impact]) -> Vec<f64> {
    impacts.iter().map(|impact| (1000.0 * FPS * impact.age).round() / 1000.0).collect()
}

/// One that struck on frame `struck`, as it is on `frame`.
fn found(id: u64, x: f64, struck: f64, frame: Frame) -> Impact {
    Impact { id, at: [x, 800.0], width: 100.0, age: (f64::from(frame) - struck) / FPS, ..Impact::default() }
}

fn note(impact: u64, x: f64, height: f64) -> SplashNote {
    let shape = SplashShape { height, ..SplashShape::default() };
    SplashNote { impact, frame: 10.0, at: [x, 800.0], size: 100.0, shape }
}

fn with_notes(notes: &[SplashNote]) -> Scene {
    let mut scene = Scene::default();
    scene.notes.splashes = notes.into();
    scene
}

/// The id and the height of each impact that is drawn on frame 20.
fn drawn(scene: &Scene, impacts: &[Impact], lap: Option<[Frame; 2]>) -> Vec<(u64, f64)> {
    let impacts = noted::apply(scene, Instant { time: 20.0, lap }, impacts);
    impacts.iter().map(|impact| (impact.id, impact.shape.height)).collect()
}

#[test]
fn a_placed_splash_has_its_exact_age_from_its_first_frame_until_its_rings_have_gone() {
    let scene = with_splash(json!({}));
    let on = |time| ages(&placed(&scene, time, None));
    assert_eq!([on(9.0), on(9.25), on(10.0), on(40.5), on(105.0)], [vec![], vec![0.25], vec![1.0], vec![31.5], vec![]]);
    assert_eq!(ages(&placed(&with_splash(json!({ "active": [-4, -4] })), 1.0, None)), [6.0]);
    assert_eq!(placed(&with_splash(json!({ "muted": true })), 12.0, None), []);
}

#[test]
fn a_placed_splash_stands_against_gravity_and_is_as_high_under_any() {
    for (gravity, up) in [([0.0, 500.0], [0.0, -1.0]), ([3000.0, 0.0], [-1.0, 0.0]), ([0.0; 2], [0.0, -1.0])] {
        let mut scene = with_splash(json!({ "sort": "fan", "liquid": "oil", "scale": 1.5, "lean": 20 }));
        scene.world.gravity = gravity.into();
        let [impact] = placed(&scene, 12.0, None)[..] else { panic!("there is not one splash") };
        let height = Launch::of(&impact, &scene, 12).height;
        assert!((height / 150.0 - 2.4).abs() < 0.1, "{height} under {gravity:?}");
        assert_eq!((impact.kind, impact.material, impact.normal, impact.shape.lean), (ImpactKind::Surge, 1, up, 20.0));
    }
}

#[test]
fn a_placed_splash_rides_on_its_carrier_and_never_changes_the_take() {
    let offset =
        json!({ "keys": [{ "frame": 1, "value": [0, 0], "ease": "linear" }, { "frame": 21, "value": [200, 0] }] });
    let tray = json!({ "id": "tray", "kind": "obstacle", "path": "M0 500 H200", "offset": offset });
    let splash = json!({ "kind": "splash", "at": [100, 500], "attach": "tray" });
    let [without, with] = [json!([tray]), json!([tray, splash])].map(|it| scene_of(json!({ "elements": it })));
    assert_eq!(placed(&with, 6.5, None)[0].at, [155.0, 500.0]);
    assert_eq!(first_invalidated(&without, &with), None);
    assert_eq!(first_invalidated(&Scene::default(), &with_notes(&[note(1, 0.0, 2.0)])), None);
}

#[test]
fn the_seed_picks_a_depth_from_a_range() {
    let depth =
        |seed: u32| placed(&with_splash(json!({ "id": 1, "depth": [200, -100], "seed": seed })), 12.0, None)[0].depth;
    let depths = Vec::from_iter((0..40).map(depth));
    assert!(depths.iter().all(|depth| (-100.0..200.0).contains(depth)));
    assert!(depths.iter().any(|&depth| depth < -50.0) && depths.iter().any(|&depth| depth > 150.0), "{depths:?}");
}

#[test]
fn a_placed_splash_wraps_round_a_loop_once_for_each_lap_that_it_lasts() {
    let (scene, lap) = (with_splash(json!({ "active": [30, 30] })), [1, 37]);
    assert_eq!(ages(&placed(&scene, 36.5, Some(lap))), [7.5, 43.5, 79.5]);
    assert_eq!(ages(&placed(&scene, 1.0, Some(lap))), [8.0, 44.0, 80.0]);
    assert_eq!(placed(&scene, 5.0, Some([1, 25])), []);
    assert_eq!(cycle::unclosed(&with_splash(json!({ "active": [30, 99] })), lap), [""; 0]);
}

#[test]
fn a_placed_splash_is_named_where_its_look_would_not_draw_it() {
    let reason = |look: Value| {
        let scene = json!({ "liquids": [{ "look": look }], "elements": [{ "kind": "splash", "at": [9, 9] }] });
        inert::find(&Evaluated::new(scene_of(scene))).pop().map(|inert| inert.reason).unwrap_or_default()
    };
    assert_eq!(reason(json!({ "kind": "cel" })), "");
    assert!(reason(json!({ "kind": "metaballs" })).contains("only the cel look"));
    assert!(reason(json!({ "cel": { "crown": 0 } })).contains("Crown dial"));
}

#[test]
fn a_note_keeps_to_an_impact_that_was_nudged_and_leaves_its_neighbours_alone() {
    let scene = with_notes(&[note(7, 500.0, 2.0)]);
    assert_eq!(drawn(&scene, &[found(8, 510.0, 10.0, 20), found(7, 520.0, 10.0, 20)], None), [(8, 1.0), (7, 2.0)]);
    // It takes the note's id, which seeds its drawing.
    assert_eq!(drawn(&scene, &[found(3, 550.0, 10.0, 20), found(4, 480.0, 11.0, 20)], None), [(3, 1.0), (7, 2.0)]);
    // A note whose own impact has gone takes no other note's.
    let two = with_notes(&[note(7, 500.0, 2.0), note(8, 530.0, 3.0)]);
    assert_eq!(drawn(&two, &[found(8, 505.0, 10.0, 20)], None), [(8, 3.0)]);
    let laps = [found(7, 500.0, 10.0, 20), found(7, 500.0, -14.0, 20), found(9, 500.0, -2.0, 20)];
    assert_eq!(drawn(&scene, &laps, Some([1, 25])), [(7, 2.0), (7, 2.0), (9, 1.0)]);
}

#[test]
fn a_note_is_stale_just_when_it_changes_nothing() {
    let scene = with_notes(&[note(7, 500.0, 2.0)]);
    let frame = noted::checked_on(&scene, &scene.notes.splashes[0]);
    let same = found(7, 500.0, 10.0, frame);
    let cases = [
        (same, false),
        (found(1, 550.0, 12.9, frame), false),
        (found(7, 570.0, 10.0, frame), true),
        (found(7, 500.0, 14.0, frame), true),
        (Impact { width: 40.0, ..same }, true),
    ];
    for (impact, is_stale) in cases {
        let record = Record { frame, impacts: vec![impact], ..Record::default() };
        assert_eq!(noted::is_stale(&scene, &scene.notes.splashes[0], &record), is_stale, "{impact:?}");
        assert_eq!(shown(&scene, Instant { time: frame.into(), lap: None }, &record) == [impact], is_stale);
    }
}

#[test]
fn a_note_past_a_limit_is_refused_by_its_place() {
    let refusal = |notes: Value| {
        let scene = json!({ "format": 2, "notes": { "splashes": notes } });
        Scene::from_json(&scene.to_string(), "shot".as_ref()).unwrap_err().to_string()
    };
    let note =
        |impact: u64, shape: Value| json!({ "impact": impact, "frame": 3, "at": [0, 0], "size": 9, "shape": shape });
    let cases = [
        (json!([note(1, json!({ "height": 5 }))]), "notes.splashes[0].shape.height: 5 is out of range"),
        (json!([note(1, json!({ "hidden_drops": [512] }))]), "512 is no drop's number"),
        (json!([note(1, json!({})), note(1, json!({}))]), "notes.splashes[1].impact: note 0 names it too"),
        (Value::from_iter((0..1001).map(|id| note(id, json!({})))), "the limit is 1000"),
    ];
    for (notes, wanted) in cases {
        let refusal = refusal(notes);
        assert!(refusal.contains(wanted), "{refusal}");
    }
}
