//! What careless strokes do to fire and smoke.

use serde_json::{Value, json};

use super::{Run, scene};
use crate::gas::{Marker, Role, billows, flames};

const KINDS: [&str; 2] = ["fire", "smoke"];

/// Its tongues and puffs.
fn drawn(kind: &str, elements: Value, frame: i32) -> Vec<Marker> {
    let is_drawn = |it: &Marker| matches!(it.role, Role::Flame(_) | Role::Billow(billows::Part::Puff(_)));
    Run::new(&scene(json!({ "kind": kind }), elements)).until(frame).markers.into_iter().filter(is_drawn).collect()
}

fn fed(path: &str, speed: u32) -> Value {
    json!({ "kind": "stroke", "path": path, "feed": true, "width": 50, "speed": speed })
}

#[test]
fn a_wall_stops_what_a_stroke_carries() {
    for kind in KINDS {
        let wall = json!({ "kind": "obstacle", "path": "M450 -900 V1400", "thickness": 20 });
        let markers = drawn(kind, json!([fed("M200 300 H800", 900), wall]), 18);
        assert!(
            markers.iter().any(|it| it.position.x > 380.0) && markers.iter().all(|it| it.position.x < 450.0),
            "{kind}"
        );
    }
}

#[test]
fn a_stroke_that_starts_inside_a_solid_is_fed_from_where_it_comes_out() {
    for kind in KINDS {
        let block = json!({ "kind": "obstacle", "path": "M50 150 H350 V450 H50 Z", "filled": true });
        let markers = drawn(kind, json!([fed("M150 300 H850", 900), block]), 12);
        assert!(markers.iter().any(|it| it.position.x > 650.0), "{kind}");
    }
}

#[test]
fn gas_that_keeps_its_own_speed_gains_none_in_a_bend() {
    for kind in KINDS {
        let stroke = json!({ "kind": "stroke", "path": "M150 450 C700 450 700 100 150 100", "width": 120, "keep_speed": true, "speed": 4000 });
        let jet = json!({ "kind": "source", "at": [100, 450], "radius": 25, "velocity": [300, 0] });
        let markers = drawn(kind, json!([jet, stroke]), 36);
        let mut speeds =
            Vec::from_iter(markers.iter().filter(|it| it.position.x > 400.0).map(|it| it.velocity.length()));
        speeds.sort_by(f32::total_cmp);
        assert!((100.0..700.0).contains(&speeds[speeds.len() / 2]), "{kind}: {}", speeds[speeds.len() / 2]);
    }
}

#[test]
fn a_slow_or_a_short_whip_is_soon_as_wide_as_it_was_drawn() {
    for stroke in [fed("M200 300 H800", 50), fed("M200 300 h20", 900)] {
        let is_trunk = |it: &&Marker| flames::Part::of(it).is_some_and(|part| part.kind == flames::Kind::Trunk);
        let widest = drawn("fire", json!([stroke]), 14).iter().filter(is_trunk).map(|it| it.radius).fold(0.0, f32::max);
        assert!(widest > 18.0, "{stroke}: {widest}");
    }
}
