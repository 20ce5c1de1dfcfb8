//! A splash goes with what it stands on.

use kurbo::{Point, Vec2 as Offset};

use super::impacts::{LEVEL, moving, pool, shot};
use super::*;
use crate::take::between::between;
use crate::take::cycle::{Cycle, LoopTooLarge};
use crate::take::impact::{Impact, ImpactKind};

/// An offset that goes evenly from each of these to the next.
fn keyed(keys: &[(Frame, [f32; 2])]) -> Value {
    let key = |(frame, value): &(Frame, [f32; 2])| json!({ "frame": frame, "value": value, "ease": "linear" });
    json!({ "keys": Vec::from_iter(keys.iter().map(key)) })
}

/// A drop that lands about frame 6 in a glass of water, which has this offset.
fn glass(offset: Value) -> Value {
    let glass = json!({ "kind": "obstacle", "path": "M140 170 V330 H260 V170", "thickness": 8, "offset": offset });
    shot(json!([glass, body(rect(144.0, 270.0, 256.0, 326.0)), moving(disc(200.0, 200.0, 14.0), [0.0, 240.0])]))
}

/// The first of its kind, as the last record has it.
fn first(records: &[Record], kind: ImpactKind) -> Impact {
    *records.last().unwrap().impacts.iter().find(|impact| impact.kind == kind).expect("an impact")
}

#[track_caller]
fn assert_carried(impact: &Impact, by: (f64, f64), within: f64) {
    assert!((Offset::new(impact.carried[0], impact.carried[1]) - Offset::from(by)).length() < within, "{impact:?}");
}

#[test]
fn a_crown_goes_with_a_glass_that_sets_off_later_and_stops_with_it_in_even_steps() {
    let changes = glass(keyed(&[(10, [0.0, 0.0]), (26, [48.0, -32.0])]));
    let (scene, records) = (scene(changes.clone()), take(changes, 30));
    assert_carried(&first(&records[..10], ImpactKind::Plunge), (0.0, 0.0), 2.0);
    assert_carried(&first(&records, ImpactKind::Plunge), (48.0, -32.0), 6.0);
    let quarters = records[8..].windows(2).flat_map(|pair| {
        [0.0, 0.25, 0.5, 0.75].map(|fraction| between(&pair[0], &pair[1], fraction, &scene).impacts[0].foot())
    });
    let feet: Vec<Point> = quarters.collect();
    assert!(feet.windows(2).all(|pair| pair[0].distance(pair[1]) < 2.0), "{feet:?}");
}

#[test]
fn a_splat_goes_with_a_tray_and_with_a_raft_but_no_crown_sinks_with_its_stone() {
    let offset = keyed(&[(8, [0.0, 0.0]), (20, [60.0, 24.0])]);
    let tray = json!({ "kind": "obstacle", "path": rect(100.0, 250.0, 300.0, 270.0), "offset": offset });
    let drop = moving(disc(200.0, 200.0, 14.0), [0.0, 240.0]);
    assert_carried(&first(&take(shot(json!([tray, drop])), 24), ImpactKind::Splat), (60.0, 24.0), 0.5);

    let raft =
        json!({ "kind": "float", "path": rect(130.0, 270.0, 270.0, 300.0), "density": 0.33, "velocity": [90, 0] });
    let records = take(shot(json!([pool(), raft, drop])), 20);
    let struck = records.iter().position(|record| record.impacts.iter().any(|one| one.kind == ImpactKind::Splat));
    let [from, to] = [struck.unwrap() - 1, 19].map(|index| records[index].floats[0].centre);
    assert!(to[0] - from[0] > 15.0);
    assert_carried(&first(&records, ImpactKind::Splat), (to[0] - from[0], to[1] - from[1]), 4.0);

    let stone =
        json!({ "kind": "float", "path": rect(215.0, 200.0, 265.0, 230.0), "density": 3, "velocity": [0, 200] });
    let sunk = first(&take(shot(json!([pool(), stone])), 20), ImpactKind::Plunge);
    assert!(sunk.foot().y < f64::from(LEVEL) + 3.0, "{sunk:?}");
}

#[test]
fn a_glass_that_is_shoved_throws_no_fan_that_is_too_large_for_it() {
    let offset = keys(&[(2, json!([0, 0])), (14, json!([150, -30]))]);
    let glass = json!({ "kind": "obstacle", "path": "M60 250 V330 H120 V250", "thickness": 6, "offset": offset });
    for record in take(shot(json!([glass, body(rect(63.0, 258.0, 117.0, 327.0))])), 9) {
        assert!(record.impacts.iter().all(|one| one.width < 0.5 * 54.0), "{:#?}", record.impacts);
    }
}

#[test]
fn a_crown_rises_with_a_glass_that_is_filling() {
    let glass = json!({ "kind": "obstacle", "path": "M200 150 V340 H280 V150", "thickness": 6 });
    let tap = json!({ "kind": "source", "at": [240, 200], "radius": 8, "velocity": [0, 200], "active": [1, 30] });
    let records = take(shot(json!([glass, body(rect(203.0, 310.0, 277.0, 337.0)), tap])), 54);
    let (impact, particles) = (first(&records, ImpactKind::Plunge), records[53].liquid.particles.len() as f64);
    let level = 337.0 - particles * f64::from(records[53].liquid.spacing).powi(2) / 74.0;
    assert!(impact.at[1] - level > 30.0 && (impact.foot().y - level).abs() < 7.0, "{level} and {impact:?}");
}

#[test]
fn a_fan_keeps_to_the_crest_that_the_stronger_of_two_waves_drives_on() {
    let waves = [rect(0.0, 200.0, 100.0, 360.0), rect(400.0, 260.0, 480.0, 360.0), rect(0.0, 345.0, 480.0, 360.0)];
    let records = take(shot(Value::from_iter(waves.map(body))), 34);
    let fan = first(&records, ImpactKind::Surge);
    // The middle of the highest twentieth of the liquid that the fan doesn't stand in for.
    let mut bulk = Vec::from_iter(records[33].liquid.particles.iter().filter(|one| one.thrown < 0.1).map(at));
    bulk.retain(|at| (f64::from(at.x) - fan.at[0]).abs() < 100.0);
    bulk.sort_by(|one, other| one.y.total_cmp(&other.y));
    let top = &bulk[..bulk.len() / 20];
    let crest = f64::from(top.iter().map(|at| at.x).sum::<f32>() / top.len() as f32);
    assert!(crest - fan.at[0] > 20.0 && (crest - fan.foot().x).abs() < 0.4 * (crest - fan.at[0]), "{crest}, {fan:?}");
}

#[test]
fn in_a_loop_a_crown_rides_on_with_its_glass_past_the_seam() {
    // The keys end with the lap, so only the loop moves the glass again.
    let scene = scene(glass(keyed(&[(8, [0.0, 0.0]), (16, [24.0, 0.0]), (25, [0.0, 0.0])])));
    let mut simulation = Simulation::new(scene.clone()).unwrap();
    let take = |frame| Ok::<_, LoopTooLarge>(Arc::new(record_of(&mut simulation, frame)));
    let cycle = Cycle::close(&scene, 1..=24, take).unwrap();
    for (frame, offset) in [(7, 0.0), (16, 24.0)] {
        let record = cycle.record(frame);
        let ages = Vec::from_iter(record.impacts.iter().filter(|one| one.id == record.impacts[0].id));
        assert!(ages.len() >= 3 && ages.iter().all(|one| (one.carried[0] - offset).abs() < 2.0), "{ages:#?}");
    }
    let [last, next] = [24, 25].map(|frame| cycle.record(frame));
    for (half, was) in between(&last, &next, 0.5, &scene).impacts.iter().rev().zip(last.impacts.iter().rev()).take(3) {
        assert!((half.carried[0] - was.carried[0] + 0.5 * 24.0 / 9.0).abs() < 0.3, "{was:?} and {half:?}");
    }
}
