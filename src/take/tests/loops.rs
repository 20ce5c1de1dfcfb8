//! Loops of simulated takes look like their range, and have no jump at the seam.

use std::ops::RangeInclusive;

use super::*;
use crate::evaluated::Evaluated;
use crate::scene::element::ElementId;
use crate::take::cycle::{self, Cycle, LoopTooLarge};

/// The loop, and the records of its range.
pub(super) fn looped(changes: Value, frames: RangeInclusive<Frame>) -> (Cycle, Vec<Arc<Record>>) {
    let scene = scene(changes);
    let (mut simulation, mut range) = (Simulation::new(scene.clone()).unwrap(), Vec::new());
    let take = |frame| {
        let record = Arc::new(record_of(&mut simulation, frame));
        range.extend(frames.contains(&frame).then(|| record.clone()));
        Ok::<_, LoopTooLarge>(record)
    };
    (Cycle::close(&scene, frames.clone(), take).unwrap(), range)
}

fn amount(record: &Record) -> f32 {
    record.liquid.particles.iter().map(|particle| particle.weight).sum()
}

/// The step from the last frame to the first, over the longest step between any other two.
fn seam(frames: RangeInclusive<Frame>, step: impl Fn(Frame, Frame) -> f32) -> f32 {
    let (first, last) = frames.into_inner();
    step(last, first) / (first..last).map(|frame| step(frame, frame + 1)).fold(0.0, f32::max)
}

#[test]
fn a_tap_over_a_dry_floor_loops_with_as_much_liquid_as_its_range_has() {
    for frames in [1..=24, 13..=30, 37..=60, 49..=72] {
        let tap = json!({ "kind": "source", "at": [200, 60], "velocity": [0, 250], "radius": 10 });
        let (cycle, range) = looped(json!({ "elements": [tap] }), frames.clone());
        let (least, most) = (amount(&range[0]), amount(&range[range.len() - 1]));
        for frame in frames {
            let record = cycle.record(frame);
            assert!((0.85 * least..1.05 * most).contains(&amount(&record)), "{} of {least}..{most}", amount(&record));
            assert!(count(&record, |one| (100.0..140.0).contains(&at(one).y) && one.weight > 0.9) > 30, "no stream");
        }
    }
}

#[test]
fn a_swell_loops_with_its_waves_and_its_water() {
    let world =
        json!({ "cell": 10, "edges": { "left": "sea", "right": "sea" }, "swell": { "height": 24, "period": 1 } });
    let (cycle, range) = looped(json!({ "world": world, "elements": [body("M0 240 H480")] }), 97..=120);
    let column = |record: &Record| {
        let inside = record.liquid.particles.iter().filter(|one| (60.0..120.0).contains(&at(one).x));
        inside.map(|one| one.weight).sum::<f32>() * 25.0 / 60.0
    };
    for (frame, record) in (97..=120).zip(&range) {
        assert_near(column(&cycle.record(frame)), column(record), 6.0);
    }
    assert!(seam(97..=120, |from, to| (column(&cycle.record(from)) - column(&cycle.record(to))).abs()) < 1.3);
}

#[test]
fn a_drifting_float_closes_and_stays_in_its_water() {
    let raft = json!({ "kind": "float", "path": rect(90.0, 220.0, 190.0, 260.0), "velocity": [90, 0] });
    let sea = json!({ "kind": "body", "path": "M0 215 L480 265", "velocity": [60, 0] });
    let (cycle, range) = looped(json!({ "elements": [sea, raft] }), 3..=26);
    let centre = |record: &Record| Vec2::from(record.floats[0].centre.map(|part| part as f32));
    assert!(centre(&range[0]).distance(centre(&range[23])) > 12.0);
    assert!(seam(3..=26, |from, to| centre(&cycle.record(from)).distance(centre(&cycle.record(to)))) < 1.2);
    for record in (3..=26).map(|frame| cycle.record(frame)) {
        let on_raft = record.floats[0].canvas_from_placed().inverse();
        let within = |area: kurbo::Rect| {
            let is_within = |one: &&Particle| area.contains(on_raft * crate::stage::space::widen(at(one)));
            record.liquid.particles.iter().filter(is_within).map(|one| one.weight).sum::<f32>()
        };
        let (inside, beneath) =
            (within(kurbo::Rect::new(94.0, 224.0, 186.0, 256.0)), within(kurbo::Rect::new(100.0, 260.0, 180.0, 272.0)));
        assert!(inside < 3.0 && beneath * AREA > 0.7 * 80.0 * 12.0, "{inside} inside, {beneath} beneath");
    }
}

#[test]
fn a_flock_closes_and_keeps_its_number() {
    let flock = json!({
        "kind": "emitter", "at": [120, 180], "radius": 60, "burst": 40, "per_second": 0, "life": 600,
        "behaviour": { "flock": {} }, "heaviness": 0, "velocity": [120, 0],
    });
    for frames in [1..=24, 10..=45] {
        let (cycle, _) = looped(json!({ "elements": [flock] }), frames.clone());
        let birds = |frame| cycle.record(frame).particle_systems.swarms[0].particles.clone();
        assert!(frames.clone().all(|frame| birds(frame).len() == 40));
        let furthest = |from, to| {
            let nearest = |at: Vec2| birds(to).iter().map(|next| next.position.distance(at)).fold(f32::MAX, f32::min);
            birds(from).iter().map(|bird| nearest(bird.position)).fold(0.0, f32::max)
        };
        assert!(seam(frames, furthest) < 1.2);
    }
}

#[test]
fn sparks_that_pile_up_loop_with_no_more_than_their_range_has() {
    let sparks = json!({ "kind": "emitter", "at": [240, 100], "burst": 0, "per_second": 48, "life": 9 });
    let (cycle, range) = looped(json!({ "elements": [sparks] }), 1..=24);
    let number = |record: &Record| record.particle_systems.count();
    assert!((1..=24).all(|frame| (40..=number(&range[23]) + 3).contains(&number(&cycle.record(frame)))));
}

#[test]
fn a_rig_that_swings_out_of_step_closes_and_keys_that_go_one_way_are_named() {
    let swing = keys(&[(1, json!(0)), (9, json!(50)), (17, json!(-50)), (29, json!(50))]);
    let linear =
        |to: Value| json!({ "keys": [{ "frame": 1, "value": 0, "ease": "linear" }, { "frame": 25, "value": to }] });
    let elements = json!([
        { "kind": "bone", "id": "arm", "path": "M100 100 H200", "rotation": swing },
        { "kind": "obstacle", "id": "hand", "path": disc(200.0, 100.0, 12.0), "attach": "arm" },
        { "kind": "obstacle", "name": "wheel", "path": rect(300.0, 60.0, 360.0, 120.0), "rotation": linear(json!(90)) },
        { "kind": "obstacle", "name": "lever", "path": rect(300.0, 200.0, 400.0, 220.0), "rotation": linear(json!(70)) },
        { "kind": "obstacle", "name": "shutter", "path": "M0 300 H90", "active": [12, 60] },
    ]);
    let scene = scene(json!({ "elements": elements }));
    let (eased, unclosed) = (Evaluated::new(cycle::eased(&scene, [1, 25]).unwrap()), cycle::unclosed(&scene, [1, 25]));
    let hand = |frame| {
        let hand = eased.posed(&ElementId::Text("hand".into())).unwrap();
        hand.canvas_from_drawn(frame, 0.0) * kurbo::Point::new(200.0, 100.0)
    };
    assert!(hand(25).distance(hand(1)) < 1e-6 && hand(9).distance(hand(1)) > 50.0);
    let [keys, presence] = &unclosed[..] else { panic!("{unclosed:?}") };
    assert!(keys.starts_with("the keys of \"lever\" can't close") && keys.contains("frame 25"), "{keys}");
    assert!(presence.starts_with("\"shutter\" can't close"), "{presence}");
}
