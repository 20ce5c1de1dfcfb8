use glam::Vec2;
use kurbo::{BezPath, Shape};
use serde_json::{Value, json};

use crate::gas::tests::{Run, run, scene};
use crate::gas::{Marker, Record, Role, billows, flames};
use crate::scene::Scene;
use crate::stage::space::widen;

/// A ring with a thin bar beside it.
const SIGN: &str = "M400 100 h220 v220 h-220 z M460 160 v100 h100 v-100 z M680 100 h16 v220 h-16 z";
const ARROW: &str = "M200 250 h200 v-80 l150 130 l-150 130 v-80 h-200 z";
const HOOK: &str = "M450 420 v-300 h300 v160 h-80 v-80 h-130 v220 z";
const KINDS: [&str; 2] = ["fire", "smoke"];

/// Its life is far too short to keep any shape.
fn brief(kind: &str, elements: Value) -> Scene {
    scene(json!({ "name": "gas", "kind": kind, "life": 0.3 }), elements)
}

/// The radius of what a marker adds to a body, leaving tongues and ribbons aside.
fn body(marker: &Marker) -> f32 {
    match marker.role {
        Role::Flame(part) if part.is_moulded && part.kind == flames::Kind::Fuel && marker.age >= 0.1 => {
            marker.radius * (1.0 - part.burnt(marker))
        }
        Role::Billow(billows::Part::Puff(puff)) if puff.origin == billows::Origin::Mould => {
            0.9 * marker.radius * puff.swollen(marker) * (1.0 - puff.wear(marker))
        }
        _ => 0.0,
    }
}

fn covered(record: &Record) -> Vec<bool> {
    let discs = Vec::from_iter(record.markers.iter().map(|it| (it.position, body(it))).filter(|it| it.1 > 0.0));
    probes().map(|at| discs.iter().any(|(centre, radius)| centre.distance(at) < *radius)).collect()
}

fn probes() -> impl Iterator<Item = Vec2> {
    (0..90_u8).flat_map(|row| (0..160_u8).map(move |column| 6.0 * Vec2::new(column.into(), row.into()) + 0.7))
}

fn intersection_over_union(one: &[bool], other: &[bool]) -> f32 {
    let count =
        |both: fn(bool, bool) -> bool| one.iter().zip(other).filter(|(one, other)| both(**one, **other)).count();
    count(|one, other| one && other) as f32 / count(|one, other| one || other).max(1) as f32
}

fn overlap(record: &Record, path: &str) -> f32 {
    let path = BezPath::from_svg(path).unwrap();
    intersection_over_union(&covered(record), &Vec::from_iter(probes().map(|at| path.contains(widen(at)))))
}

fn least_overlap(kind: &str) -> f32 {
    if kind == "fire" { 0.9 } else { 0.78 }
}

fn middle(record: &Record) -> Vec2 {
    let inside = Vec::from_iter(probes().zip(covered(record)).filter(|it| it.1).map(|it| it.0));
    inside.iter().sum::<Vec2>() / inside.len() as f32
}

#[test]
fn a_target_makes_the_gas_that_it_names_holds_it_and_lets_it_go() {
    for kind in KINDS {
        let scene = brief(kind, json!([{ "kind": "target", "material": "gas", "path": SIGN, "active": [1, 100] }]));
        let mut run = Run::new(&scene);
        let mut ids = Vec::new();
        for frame in [44, 71, 100] {
            let record = run.until(frame);
            assert!(overlap(&record, SIGN) > least_overlap(kind), "{kind} {frame}: {}", overlap(&record, SIGN));
            assert!(record.markers.iter().all(|it| it.life < 4.0), "a loop needs every shape to end");
            ids.push(record.markers.len());
            let density = |x, y| run.gas.air.density(0, run.evaluator.space.point((x, y).into()));
            assert!(density(430.0, 210.0) > 0.9 && density(300.0, 400.0) < 0.1, "{kind}");
            let tracers = Vec::from_iter(record.markers.iter().filter(|it| it.role == Role::Tracer));
            let sign = BezPath::from_svg(SIGN).unwrap();
            assert!(
                tracers.len() > 200
                    && tracers.iter().filter(|it| !sign.contains(widen(it.position))).count() < tracers.len() / 30
            );
        }
        assert!(ids[2] < ids[0] * 3 / 2, "{kind} piles up: {ids:?}");
        assert!(overlap(&run.until(124), SIGN) < 0.05, "{kind}");
        assert!(run.until(190).markers.is_empty(), "{kind}");
    }
}

#[test]
fn tongues_lick_off_the_top_and_leave_a_hole_open() {
    let records = run(
        &scene(
            json!({ "name": "gas", "kind": "fire", "life": 2 }),
            json!([{ "kind": "target", "material": "gas", "path": SIGN }]),
        ),
        70,
    );
    let is_tongue = |it: &&Marker| {
        flames::Part::of(it).is_some_and(|part| part.kind == flames::Kind::Fringe && part.burnt(it) < 0.7)
    };
    let tongues = || records[45..].iter().flat_map(|record| &record.markers).filter(is_tongue).map(|it| it.position);
    let count =
        |top: f32| tongues().filter(|at| (480.0..540.0).contains(&at.x) && (top..top + 40.0).contains(&at.y)).count();
    assert!(count(50.0) > 25 && count(170.0) < count(50.0) / 5, "{} and {}", count(50.0), count(170.0));
}

#[test]
fn gas_within_reach_streams_to_a_target_and_fills_it_from_there() {
    for kind in KINDS {
        let with = |target: Value| brief(kind, json!([{ "kind": "source", "at": [900, 420], "radius": 25 }, target]));
        let records = run(&with(json!({ "kind": "target", "path": SIGN })), 90);
        let first = records.iter().find(|record| overlap(record, SIGN) > 0.08).unwrap();
        assert!(middle(first).x > 590.0, "{kind}: {}", middle(first));
        assert!(overlap(&records[89], SIGN) > least_overlap(kind), "{kind}: {}", overlap(&records[89], SIGN));
        let beyond = run(&with(json!({ "kind": "target", "path": SIGN, "reach": 60 })), 30);
        assert_eq!(overlap(&beyond[29], SIGN), 0.0, "{kind}");
    }
}

#[test]
fn fire_runs_along_a_target_and_then_leaps_to_its_other_pieces() {
    let path = "M300 460 V100 H540 V440 H480 V160 H360 V460 Z M700 380 h60 v60 h-60 z";
    let records = run(&brief("fire", json!([{ "kind": "target", "material": "gas", "path": path }])), 44);
    let caught = [(330.0, 430.0), (420.0, 130.0), (510.0, 280.0), (510.0, 410.0), (730.0, 410.0)].map(|at| {
        records.iter().position(|record| record.markers.iter().any(|it| it.position.distance(at.into()) < body(it)))
    });
    assert!(caught[0].is_some() && caught.is_sorted_by(|one, next| one < next), "{caught:?}");
}

#[test]
fn a_target_that_names_nothing_makes_nothing() {
    let records = run(&brief("fire", json!([{ "kind": "target", "path": SIGN }])), 20);
    assert!(records.iter().all(|record| *record == Record::default()));
}

#[test]
fn gas_follows_a_target_that_moves_and_changes_shape() {
    let keys =
        |from: Value, to: Value| json!({ "keys": [{ "frame": 34, "value": from }, { "frame": 50, "value": to }] });
    for kind in KINDS {
        let target = json!({ "kind": "target", "material": "gas", "path": keys(ARROW.into(), HOOK.into()), "offset": keys(json!([0, 0]), json!([100, 0])) });
        let record = Run::new(&brief(kind, json!([target]))).until(62);
        let overlap = overlap(&record, &HOOK.replace("M450", "M550"));
        assert!(overlap > least_overlap(kind), "{kind}: {overlap}");
    }
}

#[test]
fn gas_passes_through_its_poses_with_no_jump_and_goes_on() {
    for kind in KINDS {
        let pose = |path, frame| json!({ "kind": "pose", "path": path, "frame": frame });
        let records = run(&brief(kind, json!([pose(ARROW, 16), pose(HOOK, 36)])), 40);
        assert_eq!(records[3], Record::default());
        for (path, record) in [(ARROW, &records[15]), (HOOK, &records[35])] {
            assert!(overlap(record, path) > least_overlap(kind), "{kind}: {}", overlap(record, path));
        }
        let covers = Vec::from_iter(records[13..38].iter().map(covered));
        for (frame, [one, next]) in (14..).zip(covers.array_windows()) {
            assert!(
                intersection_over_union(one, next) > 0.62,
                "{kind} {frame}: {}",
                intersection_over_union(one, next)
            );
        }
        let [before, after] = [34, 36].map(|index| middle(&records[index + 1]).x - middle(&records[index]).x);
        assert!(before > 5.0 && after > 0.4 * before, "{kind}: {before} then {after}");
    }
}

#[test]
fn a_pose_on_the_first_frame_is_there_at_once_and_an_open_line_is_a_band() {
    for kind in KINDS {
        let first = |path| Run::new(&brief(kind, json!([{ "kind": "pose", "path": path, "frame": 1 }]))).until(1);
        assert!(overlap(&first(ARROW), ARROW) > least_overlap(kind), "{kind}");
        assert!(overlap(&first("M200 270 H800"), "M200 270 Q500 210 800 270 Q500 330 200 270") > 0.7, "{kind}");
        assert!(
            overlap(&first("M440 450 V100 H560 V450"), "M440 450 V100 H560 V450 Z") > least_overlap(kind),
            "{kind}"
        );
    }
}

#[test]
fn a_target_or_a_pose_changes_nothing_before_it_acts() {
    let source = json!({ "kind": "source", "at": [300, 420], "radius": 25 });
    let plain = run(&brief("fire", json!([source])), 9);
    for added in [
        json!({ "kind": "target", "path": SIGN, "active": [8, 30] }),
        json!({ "kind": "pose", "path": HOOK, "frame": 20 }),
    ] {
        let edited = run(&brief("fire", json!([source, added])), 9);
        assert!(edited[..8] == plain[..8] && edited[8] != plain[8]);
    }
}

#[test]
fn huge_and_degenerate_shapes_are_safe() {
    let paths = [
        "M-90000 -90000 H90000 V90000 H-90000 Z",
        "M100 100 L800 400 Z",
        "M300 300 h0.01 v0.01 z",
        "M100 100 L800 400 L800 100 L100 400 Z M100 100 L800 400 L800 100 L100 400 Z",
        "M50000 300 h200 v200 z",
    ];
    for (path, kind) in paths.into_iter().flat_map(|path| KINDS.map(|kind| (path, kind))) {
        let shapes = [
            json!({ "kind": "target", "material": "gas", "path": path }),
            json!({ "kind": "pose", "path": path, "frame": 3, "lead": 1, "release": 0 }),
        ];
        let record = Run::new(&brief(kind, shapes.into())).until(7);
        let is_sound = |it: &Marker| (it.position + it.velocity + it.radius + it.life).is_finite();
        assert!(record.markers.len() < 20_000 && record.markers.iter().all(is_sound), "{kind} {path}");
    }
}
