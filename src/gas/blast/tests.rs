use glam::Vec2;
use serde_json::{Value, json};

use crate::gas::billows::{Part, Puff};
use crate::gas::tests::{Run, run, scene};
use crate::gas::{Marker, Record, Role};
use crate::scene::Scene;

const HEART: Vec2 = Vec2::new(480.0, 330.0);

fn bomb(burst: Value) -> Value {
    json!({ "kind": "body", "path": "M450 330 a30 30 0 0 0 60 0 a30 30 0 0 0 -60 0", "burst": burst })
}

fn usual(material: Value) -> Scene {
    scene(material, json!([bomb(json!({ "speed": 360 }))]))
}

fn fire() -> Value {
    json!({ "kind": "fire" })
}

fn lumps(record: &Record) -> impl Iterator<Item = (&Marker, &Puff)> {
    record.markers.iter().filter_map(|marker| match &marker.role {
        Role::Billow(Part::Puff(puff)) if puff.blaze.is_some() => Some((marker, puff)),
        _ => None,
    })
}

/// Of its lumps, by their areas.
fn mean<T>(record: &Record, value: impl Fn(&Marker, &Puff) -> T) -> T
where
    T: std::iter::Sum + std::ops::Mul<f32, Output = T>,
{
    let area: f32 = lumps(record).map(|(marker, _)| marker.radius.powi(2)).sum();
    lumps(record).map(|(marker, puff)| value(marker, puff) * (marker.radius.powi(2) / area)).sum()
}

fn middle(record: &Record) -> Vec2 {
    mean(record, |marker, _| marker.position)
}

fn size(record: &Record) -> f32 {
    let middle = middle(record);
    mean(record, |marker, _| marker.position.distance(middle) + marker.radius)
}

fn heat(record: &Record) -> f32 {
    mean(record, |_, puff| puff.blaze.unwrap().heat)
}

#[test]
fn it_is_fast_out_never_stalls_and_ends_in_nothing() {
    let records = run(&usual(fire()), 50);
    let sizes = Vec::from_iter(records[..18].iter().map(size));
    assert!(sizes[3] > 0.6 * sizes[17] && sizes[17] > 1.25 * sizes[3], "{sizes:?}");
    for pair in records[6..26].windows(2) {
        assert!(middle(&pair[1]).y < middle(&pair[0]).y - 1.5, "{} {}", middle(&pair[0]), middle(&pair[1]));
    }
    assert!(records[49].markers.is_empty());
}

#[test]
fn it_follows_the_dials_of_its_fire() {
    let at = |material: Value, frame| Run::new(&usual(material)).until(frame);
    let usual = at(fire(), 12);
    assert!(heat(&at(json!({ "kind": "fire", "cooling": 1 }), 12)) > heat(&usual) + 0.25);
    assert!(middle(&at(json!({ "kind": "fire", "buoyancy": -1800 }), 12)).y > middle(&usual).y + 40.0);
    assert_eq!(lumps(&at(json!({ "kind": "fire", "life": 0.3 }), 22)).count(), 0);
    assert!(lumps(&at(json!({ "kind": "fire", "smoke": 1 }), 50)).count() > 5);
}

#[test]
fn it_follows_its_burst_and_its_shape() {
    let at = |body: Value| Run::new(&scene(fire(), json!([body]))).until(6);
    assert!(size(&at(bomb(json!({ "speed": 900 })))) > 1.7 * size(&at(bomb(json!({ "speed": 300 })))));
    let aimed = middle(&at(bomb(json!({ "speed": 360, "spread": 40, "direction": 90 })))) - HEART;
    assert!(aimed.x > 70.0 && aimed.y.abs() < 0.3 * aimed.x, "{aimed}");
    let bar = at(json!({ "kind": "body", "path": "M180 300 h600 v30 h-600 z", "burst": {} }));
    for x in (200..=760).step_by(40) {
        assert!(lumps(&bar).any(|(it, _)| it.position.distance(Vec2::new(x as f32, 310.0)) < it.radius + 12.0), "{x}");
    }
}

#[test]
fn it_is_the_same_at_any_frame_rate_and_differs_with_the_seed() {
    let (slow, mut fast, mut other) = (usual(fire()), usual(fire()), usual(fire()));
    (fast.canvas.fps, other.world.seed) = (60.0, 7);
    let [slow, fast, other] = [(slow, 9), (fast, 21), (other, 9)].map(|(scene, frame)| Run::new(&scene).until(frame));
    for (marker, _) in lumps(&slow).filter(|(_, puff)| puff.size > 0.5) {
        let twin = fast.markers.iter().find(|it| it.id == marker.id).unwrap();
        assert!(twin.position.distance(marker.position) < 8.0 && (twin.radius / marker.radius - 1.0).abs() < 0.05);
    }
    let apart = lumps(&slow).zip(lumps(&other)).filter(|(one, other)| one.0.position.distance(other.0.position) > 20.0);
    assert!(apart.count() > 20);
}

#[test]
fn nothing_of_it_passes_through_a_solid() {
    for path in ["M-99 340 H1099", "M-99 290 H1099", "M510 -299 V899"] {
        let scene = scene(fire(), json!([bomb(json!({ "speed": 700 })), { "kind": "obstacle", "path": path }]));
        let is_beyond = |at: Vec2| match path {
            "M-99 340 H1099" => at.y > 340.0,
            "M-99 290 H1099" => at.y < 290.0,
            _ => at.x > 510.0,
        };
        for record in run(&scene, 14) {
            let mut thrown = record.markers.iter().filter(|it| it.role != Role::Tracer);
            assert!(lumps(&record).count() > 15 && !thrown.any(|it| is_beyond(it.position)), "{path}");
        }
    }
}

#[test]
fn it_shoves_the_air_round_it() {
    let mut run = Run::new(&usual(fire()));
    run.until(3);
    for way in [Vec2::X, Vec2::NEG_X, Vec2::Y] {
        let at = run.evaluator.space.point(crate::stage::space::widen(HEART + way * 130.0));
        let speed = run.gas.air.velocity(0, at).dot(way) * run.evaluator.space.cell as f32;
        assert!(speed > 150.0, "{way} {speed}");
    }
}
