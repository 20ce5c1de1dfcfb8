//! A pen never lands exactly on an edge, and a drawing still does what it looks like.

use super::*;

/// 120 wide inside, with its brim at 150 and its floor at 300.
const CUP: &str = "M174 150 V306 H306 V150";

fn cup(path: &str) -> Value {
    json!({ "kind": "obstacle", "path": path, "thickness": 12 })
}

fn area(record: &Record) -> f32 {
    record.liquid.particles.len() as f32 * AREA
}

fn area_made(elements: Value) -> f32 {
    area(&take(json!({ "elements": elements }), 1)[0])
}

#[test]
fn a_pool_line_may_stop_short_of_the_walls_or_run_past_them() {
    for path in ["M4 270 H480", "M476 270 H25", "M60 270 H420", "M-40 270 H470"] {
        assert_eq!(area_made(json!([body(path)])), 480.0 * 90.0, "{path}");
    }
}

#[test]
fn a_line_across_a_cup_fills_the_cup_to_that_line_and_nothing_else() {
    for path in ["M180 210 H300", "M192 210 H285", "M150 210 H330", "M320 210 H190"] {
        let take = take(json!({ "elements": [body(path), cup(CUP)] }), 12);
        assert_near(area(&take[0]), 120.0 * 90.0, 100.0);
        let is_held = |it: &Particle| (180.0..300.0).contains(&at(it).x) && (205.0..300.0).contains(&at(it).y);
        assert_eq!(count(&take[11], is_held), take[0].liquid.particles.len(), "{path}");
    }
}

#[test]
fn a_line_just_over_the_brim_fills_a_cup_and_one_across_two_fills_both() {
    assert_near(area_made(json!([body("M170 141 H310"), cup(CUP)])), 120.0 * 156.0, 600.0);
    let two = [cup("M54 150 V306 H186 V150"), cup("M294 150 V306 H426 V150")];
    assert_near(area_made(json!([body("M50 210 H430"), two[0], two[1]])), 2.0 * 120.0 * 90.0, 200.0);
}

#[test]
fn a_line_from_a_wall_to_a_dam_fills_only_behind_the_dam() {
    assert_near(area_made(json!([body("M5 240 H175"), cup("M186 100 V360")])), 180.0 * 120.0, 100.0);
}

#[test]
fn a_line_from_wall_to_wall_is_a_pool_even_across_a_cup() {
    let pool = 480.0 * 150.0 - 12.0 * (2.0 * 96.0 + 132.0);
    assert_near(area_made(json!([body("M4 210 H477"), cup(CUP)])), pool, 300.0);
}

#[test]
fn a_fed_stroke_delivers_its_whole_flow_wherever_it_starts() {
    let rock = json!({ "kind": "obstacle", "path": rect(0.0, 40.0, 60.0, 200.0) });
    let cases = [
        ("M-10 100 H460", "wall", None),
        ("M-200 100 H460", "wall", None),
        ("M-400 100 H460", "open", None),
        ("M-10 100 L400 300", "wall", None),
        ("M240 372 V20", "wall", None),
        ("M30 100 H460", "wall", Some(rock)),
    ];
    for (path, left, rock) in cases {
        let stroke = json!({ "kind": "stroke", "path": path, "feed": true, "speed": 600, "width": 42, "wildness": 0 });
        let world = json!({ "edges": { "left": left }, "margin": 30 });
        let take = take(json!({ "world": world, "elements": Vec::from_iter([stroke].into_iter().chain(rock)) }), 10);
        let (found, right) = (area(&take[9]) - area(&take[3]), 42.0 * 600.0 * 0.25);
        assert!((found / right - 1.0).abs() < 0.08, "{path}: {found} of {right}");
        assert!(count(&take[9], |it| at(it).x > 150.0) > 100, "{path}");
    }
}

#[test]
fn a_source_with_only_a_place_wells_up_but_one_that_is_keyed_shut_stays_shut() {
    let made = |source: Value| area(&take(json!({ "elements": [source] }), 13)[12]);
    assert_near(made(json!({ "kind": "source", "at": [240, 330] })), 2.0 * 20.0 * 150.0 * 0.5, AREA);
    let velocity = keys(&[(13, json!([0, 0])), (20, json!([0, 300]))]);
    assert_eq!(made(json!({ "kind": "source", "at": [240, 100], "velocity": velocity })), 0.0);
}

#[test]
fn a_source_that_is_aimed_in_from_outside_or_from_just_inside_a_solid_delivers_its_rate() {
    let rock = json!({ "kind": "obstacle", "path": rect(100.0, 200.0, 200.0, 360.0) });
    for (at, left) in [([-5, 100], "wall"), ([-80, 100], "wall"), ([-60, 50], "open"), ([194, 260], "wall")] {
        let source = json!({ "kind": "source", "at": at, "radius": 12, "velocity": [600, 0] });
        let take = take(json!({ "world": { "edges": { "left": left }, "margin": 30 }, "elements": [source, rock] }), 9);
        assert_near(area(&take[8]), 24.0 * 600.0 / 3.0, 2.0 * AREA);
        assert!(mean(&take[8], velocity).x > 500.0, "{at:?}");
    }
}
