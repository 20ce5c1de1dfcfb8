//! Does the liquid do what was drawn?

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use super::*;
use crate::evaluated::Evaluated;
use crate::geom::polyline::Polyline;
use crate::stage::arrival::{Trip, drawn_liquid};
use crate::stage::space::{narrow, widen};
use crate::take::record::Role;

fn curve(count: usize, point: impl Fn(f32) -> Vec2) -> Vec<Vec2> {
    (0..count).map(|i| point(i as f32 / (count - 1) as f32)).collect()
}

fn with(mut element: Value, fields: Value) -> Value {
    element.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    element
}

fn stroke(path: &str, fields: Value) -> Value {
    with(json!({ "kind": "stroke", "path": path, "speed": 600, "width": 40 }), fields)
}

/// With open edges, so that what leaves a stroke is soon gone.
fn in_the_open(elements: Value, last: Frame) -> Vec<Record> {
    let edges = json!({ "left": "open", "right": "open", "top": "open", "bottom": "open" });
    take(json!({ "world": { "edges": edges, "margin": 30 }, "elements": elements }), last)
}

fn strand(particle: &Particle) -> bool {
    particle.role == Role::Strand
}

/// The drawn width of a level strand at `x`.
fn width_at(record: &Record, x: f32) -> f32 {
    record
        .liquid
        .particles
        .iter()
        .filter(|particle| strand(particle) && (at(particle).x - x).abs() < 6.0)
        .map(|particle| particle.weight * AREA / 12.0)
        .sum()
}

/// Of the liquid that passes the first gate on the line in good time: the fraction that passes all in order, and its pace.
fn obedience(points: &[Vec2], cell: u32, fps: u32) -> (f32, f32) {
    let (drawn, speed) = (Polyline::new(points.iter().copied().map(widen).collect(), false), 700.0);
    let (gates, travel) = (drawn.resampled(21), drawn.length() as f32 / speed);
    let elements = json!([body("M0 440 H960"), stroke(&line(points), json!({ "speed": speed, "width": 44 }))]);
    let shot = json!({ "canvas": { "width": 960, "height": 540, "fps": fps }, "world": { "cell": cell }, "elements": elements });
    let mut passed: HashMap<u64, (usize, f32, f32)> = HashMap::new();
    for record in take(shot, (fps as f32 * (1.2 * travel + 0.6)) as Frame) {
        let now = record.frame as f32 / fps as f32;
        for particle in &record.liquid.particles {
            let (gate, first, last) = passed.entry(particle.id).or_insert((4, 0.0, 0.0));
            if *gate < 20 && at(particle).distance(narrow(gates[*gate])) < 44.0 {
                (*first, *last, *gate) = (if *gate == 4 { now } else { *first }, now, *gate + 3);
            }
        }
    }
    let set_out: Vec<_> = passed.values().filter(|(gate, first, _)| *gate > 4 && *first < 0.3 * travel + 0.5).collect();
    let times: Vec<f32> = set_out.iter().filter(|entry| entry.0 >= 20).map(|(_, first, last)| last - first).collect();
    assert!(
        set_out.len() as f32 * (cell * cell) as f32 / 4.0 > 0.5 * 44.0 * speed * 0.5,
        "only {} set out",
        set_out.len()
    );
    (times.len() as f32 / set_out.len() as f32, 0.75 * travel * times.len() as f32 / times.iter().sum::<f32>())
}

#[test]
fn a_stroke_carries_liquid_through_loops_spirals_eights_and_corners_in_draft_and_final() {
    let from_pool = |rest: Vec<Vec2>| [vec![Vec2::new(rest[0].x - 80.0, 500.0)], rest].concat();
    let shapes = [
        (
            "loop",
            curve(120, |t| {
                Vec2::new(260.0 + 380.0 * t + 150.0 * (TAU * t).sin(), 320.0 + 170.0 * (TAU * t).cos() - 140.0 * t)
            }),
        ),
        (
            "spiral",
            from_pool(curve(200, |t| {
                Vec2::new(480.0, 210.0) + Vec2::from_angle(0.4 - 3.5 * PI * t) * (190.0 - 130.0 * t)
            })),
        ),
        (
            "eight",
            from_pool(curve(200, |t| {
                Vec2::new(480.0 + 300.0 * (5.8 * t - 2.6).cos(), 200.0 + 120.0 * (11.6 * t - 5.2).sin())
            })),
        ),
        (
            "corners",
            [(100.0, 500.0), (200.0, 100.0), (330.0, 330.0), (420.0, 90.0), (800.0, 90.0), (620.0, 250.0)]
                .map(Vec2::from)
                .to_vec(),
        ),
    ];
    for (name, points) in shapes {
        for (cell, fps) in [(5, 24), (10, 12)] {
            let (arrived, pace) = obedience(&points, cell, fps);
            assert!(
                arrived >= 0.94 && (pace - 1.0).abs() <= 0.1,
                "{name}, cell {cell}: {arrived} arrive at {pace} of the speed"
            );
        }
    }
}

#[test]
fn strength_pull_and_lift_each_do_their_part() {
    let blob_after = |fields: Value| {
        let take = take(json!({ "elements": [body(disc(70.0, 100.0, 18.0)), stroke("M20 100 H460", fields)] }), 10);
        mean(&take[9], at) - mean(&take[0], at)
    };
    let (carried, weak, nudged) =
        (blob_after(json!({})), blob_after(json!({ "strength": 0.25 })), blob_after(json!({ "pull": 0, "lift": 0 })));
    assert_near(carried.x, 600.0 * (0.375 - 0.05), 12.0);
    assert_near(carried.y, 0.0, 1.0);
    assert!(weak.x < 0.7 * carried.x && weak.x > 0.3 * carried.x);
    assert!(nudged.y > blob_after(json!({ "lift": 0 })).y + 5.0 && nudged.x > 100.0);
    assert_near(blob_after(json!({ "strength": 0 })).x, 0.0, 0.5);
}

#[test]
fn a_nudge_can_turn_the_flow_and_keep_its_speed() {
    let blob = json!({ "kind": "body", "path": disc(100.0, 60.0, 20.0), "velocity": [0, 250] });
    let nudge = stroke("M0 150 H480", json!({ "speed": 2000, "width": 120, "pull": 0, "lift": 0, "keep_speed": true }));
    let last = take(json!({ "world": { "gravity": [0, 0] }, "elements": [blob, nudge] }), 20).remove(19);
    assert_near(mean(&last, velocity).distance(Vec2::new(250.0, 0.0)), 0.0, 30.0);
}

#[test]
fn a_slug_keeps_its_length_and_area_round_a_curve() {
    let arc = line(&curve(60, |t| Vec2::new(240.0, 180.0) + 130.0 * Vec2::from_angle(PI + 1.9 * PI * t)));
    let take = take(
        json!({ "elements": [body(disc(148.0, 88.0, 28.0)), stroke(&arc, json!({ "width": 70, "wildness": 0 }))] }),
        20,
    );
    let (last, centre) = (&take[19], mean(&take[19], at));
    assert_eq!(count(last, strand), take[0].liquid.particles.len());
    assert!(quantile(last, 0.95, |particle| at(particle).distance(centre)) < 36.0);
    assert_near(mean(last, |particle| Vec2::splat(particle.weight)).x, 1.0, 0.03);
}

#[test]
fn a_fed_stroke_fills_its_width_and_adds_nothing_that_a_pool_can_give() {
    for speed in [300, 3000] {
        let take =
            in_the_open(json!([stroke("M20 100 H460", json!({ "feed": true, "speed": speed, "wildness": 0 }))]), 48);
        [100.0, 250.0, 400.0].into_iter().for_each(|x| assert_near(width_at(&take[47], x), 40.0, 6.0));
    }
    let take = take(
        json!({ "elements": [body("M0 160 H480"), stroke("M150 300 H330", json!({ "feed": true, "speed": 150 }))] }),
        25,
    );
    assert!((take[24].liquid.particles.len() - take[0].liquid.particles.len()) as f32 * AREA < 0.1 * 150.0 * 40.0);
}

#[test]
fn what_a_stroke_holds_runs_on_when_it_ends_and_drops_when_its_strength_does() {
    let short =
        in_the_open(json!([stroke("M20 100 H460", json!({ "feed": true, "active": [1, 6], "wildness": 0 }))]), 22);
    assert_eq!(count(&short[15], strand), short[6].liquid.particles.len());
    assert_near(mean(&short[15], at).y, 100.0, 1.0);
    assert_eq!(
        short[15].liquid.held.iter().map(|held| held.1 as usize).sum::<usize>(),
        short[15].liquid.particles.len()
    );
    let strength = json!({ "keys": [{ "frame": 1, "value": 1, "ease": "hold" }, { "frame": 7, "value": 0 }] });
    let dropped = in_the_open(json!([stroke("M20 100 H460", json!({ "feed": true, "strength": strength }))]), 13);
    assert_near(mean(&dropped[12], velocity).y, 500.0, 10.0);
    assert!(dropped[12].liquid.held.is_empty());
}

#[test]
fn speed_and_width_vary_along_the_line() {
    let fields = json!({ "feed": true, "wildness": 0, "speed_along": [[0.3, 1], [0.7, 1.6]], "width_along": [[0.3, 0.6], [0.7, 1.3]] });
    let last = in_the_open(json!([stroke("M20 100 H460", fields)]), 30).remove(29);
    for (x, speed, width) in [(100.0, 600.0, 24.0), (400.0, 960.0, 52.0)] {
        let mut here = last.clone();
        here.liquid.particles.retain(|particle| (at(particle).x - x).abs() < 10.0);
        assert_near(mean(&here, velocity).x, speed, 0.06 * speed);
        assert_near(width_at(&last, x), width, 0.2 * width);
    }
}

#[test]
fn a_stroke_draws_itself_on() {
    let take = in_the_open(json!([stroke("M20 100 H460", json!({ "feed": true, "speed": 2000, "draw_on": 20 }))]), 16);
    for frame in [6, 11, 16] {
        assert_near(
            quantile(&take[frame - 1], 0.99, |particle| at(particle).x),
            20.0 + 22.0 * (frame - 1) as f32,
            10.0,
        );
    }
}

#[test]
fn a_keyed_stroke_takes_its_liquid_along() {
    let moved = json!({ "offset": keys(&[(20, json!([0, 0])), (26, json!([0, 200]))]) });
    let reshaped =
        json!({ "path": keys(&[(20, json!("M20 100 H460")), (26, json!("M20 300 C200 300 300 300 460 300"))]) });
    for fields in [moved, reshaped] {
        let take =
            in_the_open(json!([with(stroke("M20 100 H460", json!({ "feed": true, "wildness": 0 })), fields)]), 26);
        let on_line = |record: &Record, y: f32| {
            count(record, |particle| strand(particle) && (at(particle).y - y).abs() < 26.0) as f32
        };
        assert_near(on_line(&take[25], 300.0) / on_line(&take[19], 100.0), 1.0, 0.08);
    }
}

#[test]
fn strands_cross_in_the_order_of_their_layers_or_collide() {
    let crossing = |level: Value, upright: Value| {
        let fed = |path: &str, fields: Value| with(stroke(path, json!({ "feed": true, "wildness": 0 })), fields);
        let mut last = in_the_open(json!([fed("M20 180 H460", level), fed("M240 340 V20", upright)]), 30).remove(29);
        last.liquid.particles.retain(|particle| at(particle).distance(Vec2::new(240.0, 180.0)) < 15.0);
        let is_level = |particle: &Particle| velocity(particle).distance(Vec2::new(600.0, 0.0)) < 30.0;
        [0, 1].map(|layer| count(&last, |particle| particle.layer == layer && is_level(particle)) > 60)
    };
    assert_eq!(crossing(json!({ "layer": 1 }), json!({})), [false, true]);
    assert_eq!(crossing(json!({}), json!({ "layer": 1 })), [true, false]);
    assert_eq!(crossing(json!({ "collide": true }), json!({ "collide": true })), [false, false]);
}

#[test]
fn a_strand_tapers_at_both_ends() {
    let last =
        in_the_open(json!([stroke("M20 100 H460", json!({ "feed": true, "wildness": 0, "active": [1, 10] }))]), 15)
            .remove(14);
    let [tail, middle, head] = [130.0, 280.0, 364.0].map(|x| width_at(&last, x));
    assert!(tail > 0.0 && head > 0.0 && tail < 0.5 * middle && head < 0.7 * middle, "{tail}, {middle}, {head}");
}

#[test]
fn wildness_adds_a_swell_that_travels_and_sheds_drops() {
    let shot =
        |wildness: f32| in_the_open(json!([stroke("M20 100 H460", json!({ "feed": true, "wildness": wildness }))]), 72);
    let (glassy, wild) = (shot(0.0), shot(1.0));
    let swing = |take: &[Record]| {
        let widths = take[24..].iter().map(|record| width_at(record, 60.0));
        widths.clone().fold(0.0, f32::max) / widths.fold(f32::MAX, f32::min)
    };
    assert!(swing(&glassy) < 1.15 && swing(&wild) > 1.8);
    assert!(wild[24..].windows(2).all(|pair| (width_at(&pair[0], 40.0) / width_at(&pair[1], 65.0) - 1.0).abs() < 0.15));
    let shed = |take: &[Record]| {
        take.iter().map(|record| count(record, |particle| !strand(particle) && at(particle).x < 440.0)).max().unwrap()
    };
    assert!(shed(&glassy) == 0 && shed(&wild) > 20);
}

#[test]
fn an_upward_exit_breaks_into_gobs_and_makes_no_club() {
    let last = in_the_open(json!([stroke("M240 350 V220", json!({ "feed": true, "speed": 850 }))]), 14).remove(13);
    let mut headings: Vec<i32> = last
        .liquid
        .particles
        .iter()
        .filter(|particle| particle.role == Role::Gob)
        .map(|particle| (velocity(particle).x / 10.0) as i32)
        .collect();
    headings.sort_unstable();
    headings.dedup();
    assert!(headings.len() >= 6, "{headings:?}");
    assert_eq!(count(&last, |particle| particle.role == Role::Free), 0);
}

fn ring(x: f32) -> String {
    format!("{} M{} 120 A40 40 0 0 0 {} 120 A40 40 0 0 0 {} 120 Z", disc(x, 120.0, 80.0), x - 40.0, x + 40.0, x - 40.0)
}

/// The fraction of the ring's area that has liquid in it, and the fraction that is in its hole.
fn ring_shares(record: &Record, x: f32) -> [f32; 2] {
    let within = |low: f32, high: f32| {
        count(record, |particle| (low..high).contains(&at(particle).distance(Vec2::new(x, 120.0))))
    };
    [within(38.0, 82.0), within(0.0, 34.0)].map(|count| count as f32 * AREA / (PI * 4800.0))
}

#[test]
fn a_target_fills_holds_while_it_moves_hands_on_and_collapses() {
    let first = json!({ "kind": "target", "path": ring(120.0), "active": [1, 72], "offset": keys(&[(48, json!([0, 0])), (72, json!([100, 0]))]) });
    let second = json!({ "kind": "target", "path": ring(370.0), "active": [73, 110] });
    let take = take(json!({ "elements": [body("M0 280 H480"), first, second] }), 160);
    for (frame, x) in [(48, 120.0), (60, 170.0), (72, 220.0), (110, 370.0)] {
        let [filled, in_hole] = ring_shares(&take[frame - 1], x);
        assert!(
            (0.96..1.04).contains(&filled) && in_hole < 0.01,
            "frame {frame}: {filled} filled, {in_hole} in the hole"
        );
    }
    let gathered = |record: &Record| {
        record
            .liquid
            .particles
            .iter()
            .filter(|particle| particle.role == Role::Gathered)
            .map(|particle| particle.id)
            .collect::<std::collections::HashSet<_>>()
    };
    assert!(
        gathered(&take[71]).intersection(&gathered(&take[109])).count() as f32
            > 0.99 * gathered(&take[109]).len() as f32
    );
    assert!(ring_shares(&take[159], 370.0)[0] < 0.05);
}

#[test]
fn a_target_calls_only_the_liquid_within_its_reach() {
    let held = |reach: u32| {
        let take = take(
            json!({ "elements": [body("M0 280 H480"), { "kind": "target", "path": ring(240.0), "reach": reach }] }),
            2,
        );
        count(&take[1], |particle| particle.role == Role::Gathered)
    };
    assert!(held(60) == 0 && held(110) > 100 && held(110) < held(300));
}

#[test]
fn a_stroke_that_names_a_liquid_steers_only_that_one() {
    let oil = json!({ "kind": "body", "path": disc(200.0, 100.0, 15.0), "liquid": "oil" });
    let elements = json!([body(disc(60.0, 100.0, 15.0)), oil, stroke("M20 100 H460", json!({ "liquid": "oil" }))]);
    let last = take(json!({ "liquids": [{ "name": "water" }, { "name": "oil" }], "elements": elements }), 6).remove(5);
    assert!(last.liquid.particles.iter().all(|particle| strand(particle) == (particle.liquid == 1)));
}

#[test]
fn the_tip_of_a_stroke_passes_its_end_on_the_frame_that_was_asked_for() {
    let deep = json!([body("M0 200 H480"), stroke("M40 340 C200 340 200 60 440 60", json!({}))]);
    let fed = |path: &str, more: Value| json!([stroke(path, with(json!({ "feed": true }), more))]);
    let cases = [
        deep,
        json!([body("M0 300 H480"), stroke("M60 330 V140 Q60 60 140 60 H440", json!({}))]),
        json!([body("M0 260 H480"), stroke("M100 340 L440 60", json!({ "feed": true }))]),
        json!([body("M0 200 H480"), stroke("M100 340 L440 60", json!({ "draw_on": 8 }))]),
        fed("M40 60 H440", json!({ "speed_along": [[0, 1.4], [1, 0.8]] })),
        fed("M-200 60 H440", json!({})),
    ];
    for (mut elements, wanted) in cases.into_iter().flat_map(|case| [(case.clone(), 14), (case, 23)]) {
        let last = elements.as_array().unwrap().len() - 1;
        elements[last]["wildness"] = json!(0);
        let with_trip = |elements: &Value, read: &dyn Fn(&Trip) -> f64| {
            let scene = Evaluated::new(scene(json!({ "elements": elements })));
            read(&Trip::all(scene.posed_at(last), drawn_liquid(&scene, 1))[0])
        };
        elements[last]["speed"] = json!(600.0 * with_trip(&elements, &|trip| trip.speed_factor_to_arrive_on(wanted)));
        assert_eq!(with_trip(&elements, &|trip| trip.arrival().unwrap().into()), f64::from(wanted), "{elements}");
        // Behind a tip that is being drawn on, the head is thin.
        let slack = u32::from(elements[last].get("draw_on").is_some());
        let line = kurbo::BezPath::from_svg(elements[last]["path"].as_str().unwrap()).unwrap();
        let [before, end] = *Polyline::flatten(&line)[0].resampled(200).last_chunk().unwrap();
        let is_past = |from_end: Vec2| from_end.length() < 60.0 && from_end.dot(narrow(end) - narrow(before)) > 0.0;
        // One row of particles across the stroke.
        let has_arrived = |record: &&Record| count(record, |it| is_past(at(it) - narrow(end))) > 13;
        let found =
            take(json!({ "elements": elements }), wanted + 2).iter().find(has_arrived).map(|record| record.frame);
        assert!(found.is_some_and(|found| found.abs_diff(wanted) <= slack), "{found:?} for {wanted}: {elements}");
    }
}
