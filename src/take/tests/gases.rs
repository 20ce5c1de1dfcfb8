//! Smoke and fire between frames, in loops and in frozen takes.

use std::ops::RangeInclusive;

use tempfile::TempDir;

use super::freezing::{frozen, records};
use super::loops::looped;
use super::*;
use crate::gas::{self, Marker, Role, billows, flames};
use crate::take::between::between;
use crate::take::cycle::Cycle;
use crate::take::frozen::Rows;
use crate::take::media::Snapshot;

fn shot(material: Value, elements: Value) -> Value {
    let edges = json!({ "left": "open", "right": "open", "top": "open" });
    json!({ "format": 2, "world": { "cell": 12, "edges": edges }, "materials": [material], "elements": elements })
}

fn source(radius: f32) -> Value {
    json!({ "kind": "source", "at": [240, 320], "radius": radius })
}

/// Clockwise round three quarters of a circle, at 100 pixels a frame.
fn whip() -> Value {
    json!({ "kind": "stroke", "path": "M100 180 A140 140 0 1 1 240 320", "speed": 2400, "width": 30, "feed": true })
}

fn count(record: &Record, is_counted: impl Fn(Role) -> bool) -> f32 {
    record.gas.markers.iter().filter(|marker| is_counted(marker.role)).map(|marker| marker.weight).sum()
}

fn is_puff(role: Role) -> bool {
    matches!(role, Role::Billow(billows::Part::Puff(_)))
}

#[test]
fn a_whip_of_fire_keeps_to_its_bend_between_frames() {
    let changes = shot(json!({ "kind": "fire" }), json!([whip()]));
    let (scene, records) = (scene(changes.clone()), take(changes, 7));
    let off_line = |record: &Record| {
        let is_trunk = |it: &&Marker| flames::Part::of(it).is_some_and(|part| part.kind == flames::Kind::Trunk);
        let trunks = Vec::from_iter(record.gas.markers.iter().filter(is_trunk));
        assert!(trunks.len() > 20);
        trunks.iter().map(|it| it.position.distance(Vec2::new(240.0, 180.0)) - 140.0).sum::<f32>() / trunks.len() as f32
    };
    // The chord of a frame's way lies 9 pixels inside.
    let on_frames = 0.5 * (off_line(&records[4]) + off_line(&records[5]));
    assert_near(off_line(&between(&records[4], &records[5], 0.5, &scene)), on_frames, 1.5);
    for (t, whole) in [(1e-5, &records[4]), (1.0 - 1e-5, &records[5])] {
        let found = between(&records[4], &records[5], t, &scene).gas.markers;
        for marker in whole.gas.markers.iter().filter(|it| it.age > 1e-3 && it.life - it.age > 1e-3) {
            let same = found.iter().find(|other| other.id == marker.id).unwrap();
            assert!(same.position.distance(marker.position) < 0.1, "{same:?} for {marker:?}");
        }
    }
}

/// No more markers end before their time at the seam than on other frames, and the in-between there doubles none.
#[track_caller]
fn assert_seamless(cycle: &Cycle, frames: RangeInclusive<Frame>, scene: &Scene) {
    let lost = |frame: Frame| {
        let (now, next) = (cycle.record(frame), cycle.record(frame + 1));
        let goes_on = |one: &Marker| {
            next.gas.markers.iter().any(|it| it.id == one.id && (it.age - one.age - 1.0 / 24.0).abs() < 1e-3)
        };
        let lasting =
            now.gas.markers.iter().filter(|it| it.role != Role::Tracer && it.life - it.age > 0.1 && it.weight > 0.5);
        assert!(lasting.clone().count() > 3);
        lasting.filter(|it| !goes_on(it)).count()
    };
    assert!(lost(*frames.end()) <= 2 * (*frames.start()..*frames.end()).map(lost).max().unwrap());
    let (last, first) = (cycle.record(*frames.end()), cycle.record(*frames.start()));
    let counts = [&last, &first].map(|record| count(record, |_| true));
    let halfway = count(&between(&last, &first, 0.5, scene), |_| true);
    assert_near(halfway / counts[0].midpoint(counts[1]), 1.0, 0.06);
}

#[test]
fn a_fire_a_plume_and_a_whip_loop_with_as_much_as_their_ranges_have() {
    for (kind, element) in [("fire", source(24.0)), ("smoke", source(16.0)), ("fire", whip())] {
        let changes = shot(json!({ "kind": kind, "life": 0.6 }), json!([element]));
        let (cycle, range) = looped(changes.clone(), 24..=35);
        assert_seamless(&cycle, 24..=35, &scene(changes));
        let is_shape = |role| is_puff(role) || matches!(role, Role::Flame(_));
        let shown: f32 = (24..=35).map(|frame| count(&cycle.record(frame), is_shape)).sum();
        assert_near(shown / range.iter().map(|record| count(record, is_shape)).sum::<f32>(), 1.0, 0.25);
    }
}

#[test]
fn a_lap_in_which_no_ribbon_begins_still_has_one() {
    let changes = shot(json!({ "kind": "smoke", "life": 1 }), json!([source(10.0)]));
    for first in [14, 17] {
        let (cycle, _) = looped(changes.clone(), first..=first + 2);
        assert!(count(&cycle.record(first), |role| matches!(role, Role::Billow(billows::Part::Knot(_)))) > 10.0);
    }
}

#[test]
fn smoke_that_outlives_a_loop_neither_piles_up_nor_vanishes() {
    let material = json!({ "kind": "smoke", "life": 40, "buoyancy": 20 });
    for element in [source(16.0), body(disc(240.0, 200.0, 40.0))] {
        let changes = shot(material.clone(), json!([element]));
        let (cycle, range) = looped(changes.clone(), 13..=24);
        assert_seamless(&cycle, 13..=24, &scene(changes));
        // A plume is still building up through the lap.
        let [fewest, most] = [0, 11].map(|time| count(&range[time], is_puff));
        let shown = Vec::from_iter((13..=24).map(|frame| count(&cycle.record(frame), is_puff)));
        let is_steady = shown.iter().all(|count| (0.6 * fewest..1.5 * most).contains(count));
        assert!(fewest > 0.0 && is_steady, "{shown:?}, of {fewest} to {most} in {element}");
    }
}

#[test]
fn frozen_gas_comes_back_and_goes_on_with_the_same_bits_from_a_small_store() {
    let mut changes = shot(json!({ "kind": "fire", "smoke": 1 }), json!([source(24.0), whip()]));
    changes["canvas"] = json!({ "frames": 14 });
    let (scene, folder) = (scene(changes), TempDir::new().unwrap());
    let live = records(&scene).unwrap();
    assert!(records(&frozen(&scene, 10, &folder)).unwrap() == live);

    fn bytes(value: &impl serde::Serialize) -> usize {
        let mut cbor = Vec::new();
        ciborium::into_writer(value, &mut cbor).unwrap();
        lz4_flex::block::compress(&cbor).len()
    }
    let gas = &live[13].gas;
    assert!(count(&live[13], is_puff) > 0.0 && 10 * bytes(&Rows::of(&gas.markers)) < 7 * bytes(&gas.markers));
    let mut damaged = gas.clone();
    damaged.markers[0].radius = f32::NAN;
    assert!(gas::Record::restore(damaged.store()).is_none());
}
