use std::ops::Range;

use glam::Vec2;
use serde_json::{Value, json};

use crate::gas::billows::{Part, Tint};
use crate::gas::flames::Kind;
use crate::gas::tests::{Run, scene};
use crate::gas::{Marker, Record, Role};
use crate::scene::Frame;

fn campfire() -> Value {
    json!({ "kind": "source", "at": [480, 400], "radius": 40 })
}

/// `liquid` gives the speed at which it falls and its fill, in canvas pixels.
fn wet(kind: &str, elements: Value, liquid: impl Fn(Frame, Vec2) -> (f32, f32) + Sync + 'static) -> Run {
    let mut scene = scene(json!({ "kind": kind }), elements);
    // In a real shot the liquid is usually the first material.
    scene.materials.insert(0, Default::default());
    scene.elements.iter_mut().filter_map(|it| it.kind.material_mut()).for_each(|name| *name = Some(kind.into()));
    let mut run = Run::new(&scene);
    let space = Run::new(&scene).evaluator.space;
    run.liquid = Box::new(move |frame, at| {
        let (speed, fill) = liquid(frame, space.canvas_point(at).into());
        (space.vector([0.0, speed.into()]), fill)
    });
    run
}

fn rain(frames: Range<Frame>, speed: f32, fill: f32) -> impl Fn(Frame, Vec2) -> (f32, f32) {
    move |frame, _| (speed, if frames.contains(&frame) { fill } else { 0.0 })
}

fn pool(level: f32) -> impl Fn(Frame, Vec2) -> (f32, f32) {
    move |_, at| (0.0, (0.5 + (at.y - level) / 12.0).clamp(0.0, 1.0))
}

fn flames(record: &Record) -> impl Iterator<Item = &Marker> {
    record
        .markers
        .iter()
        .filter(|marker| matches!(marker.role, Role::Flame(part) if part.kind != Kind::Ember) && marker.weight > 0.0)
}

fn steam(record: &Record) -> f32 {
    let is_steam = |it: &&Marker| matches!(it.role, Role::Billow(Part::Puff(puff)) if puff.tint == Tint::Steam);
    record.markers.iter().filter(is_steam).map(|marker| marker.radius.powi(2)).sum()
}

#[test]
fn a_soaked_source_steams_and_stays_out() {
    // A slow pour, and as much liquid in a thin, fast spray.
    for (speed, fill) in [(300.0, 0.4), (2000.0, 0.06)] {
        let mut run = wet("fire", json!([campfire()]), rain(20..28, speed, fill));
        let [before, during, after, last] = [19, 30, 66, 135].map(|frame| run.until(frame));
        assert!(flames(&before).count() > 50 && steam(&before) == 0.0 && steam(&during) > 4000.0, "{}", steam(&during));
        assert!(flames(&after).count() == 0 && steam(&after) > 0.0 && last.markers.is_empty());
    }
}

#[test]
fn a_sprinkle_only_makes_it_flinch_and_hiss() {
    let scale = |record: &Record| flames(record).min_by(|one, other| one.age.total_cmp(&other.age)).unwrap().scale;
    let mut run = wet("fire", json!([campfire()]), rain(20..24, 900.0, 0.06));
    let [before, during, after] = [19, 26, 70].map(|frame| run.until(frame));
    assert!(scale(&during) < 0.85 * scale(&before) && scale(&after) == scale(&before), "{}", scale(&during));
    let soaked = wet("fire", json!([campfire()]), rain(20..24, 900.0, 0.5)).until(26);
    assert!(steam(&during) > 0.0 && steam(&during) < 0.5 * steam(&soaked), "{} {}", steam(&during), steam(&soaked));
}

#[test]
fn it_is_lit_again_once_it_has_been_shut() {
    let key = |frame: Frame, value: f32| json!({ "frame": frame, "value": value, "ease": "hold" });
    let mut source = campfire();
    source["rate"] = json!({ "keys": [key(1, 20_000.0), key(52, 0.0), key(54, 20_000.0)] });
    let mut run = wet("fire", json!([source]), rain(8..14, 900.0, 0.5));
    let [out, lit] = [51, 68].map(|frame| flames(&run.until(frame)).count());
    assert!(out == 0 && lit > 50, "{out} {lit}");
}

#[test]
fn a_pool_or_rain_on_a_roof_leaves_it_alone() {
    let beside = |_, at: Vec2| (0.0, f32::from(at.x > 505.0 && at.y > 370.0));
    let roof = json!({ "kind": "obstacle", "path": "M300 340 H660" });
    let on_roof = |_, at: Vec2| (2400.0, 0.3 * f32::from(at.y < 335.0));
    let alone = || json!([campfire()]);
    for mut run in [
        wet("fire", alone(), pool(412.0)),
        wet("fire", alone(), beside),
        wet("fire", json!([campfire(), roof]), on_roof),
    ] {
        assert!(flames(&run.until(30)).count() > 50 && run.gas.soakings.is_empty());
    }
}

#[test]
fn a_whip_is_cut_where_it_dips() {
    let path = "M80 100 C200 560 700 560 880 100";
    let whip = json!([{ "kind": "stroke", "path": path, "width": 50, "speed": 1200, "feed": true, "active": [1, 40] }]);
    let [dry, cut] = [900.0, 380.0].map(|level| wet("fire", whip.clone(), pool(level)).until(26));
    let beyond = |record| flames(record).filter(|it| it.position.x > 600.0).count();
    assert!(beyond(&dry) > 30 && beyond(&cut) == 0 && flames(&cut).count() > 30 && steam(&cut) > 0.0);
}

#[test]
fn under_liquid_an_explosion_boils_and_smoke_is_swallowed() {
    let body =
        json!([{ "kind": "body", "path": "M450 400 a30 30 0 0 0 60 0 a30 30 0 0 0 -60 0", "burst": { "speed": 300 } }]);
    let [fire, smoke] = ["fire", "smoke"].map(|kind| wet(kind, body.clone(), pool(0.0)).until(12));
    let is_sooty =
        |it: &Marker| matches!(it.role, Role::Billow(Part::Puff(puff)) if puff.tint != Tint::Steam && it.weight > 0.0);
    assert!(steam(&fire) > 2000.0 && !fire.markers.iter().chain(&smoke.markers).any(is_sooty), "{}", steam(&fire));
}

#[test]
fn falling_liquid_drags_the_air_down() {
    let height = |fill| {
        let record = wet("smoke", json!([campfire()]), rain(1..99, 900.0, fill)).until(20);
        let tracers = Vec::from_iter(record.markers.iter().filter(|it| it.role == Role::Tracer));
        tracers.iter().map(|it| it.position.y).sum::<f32>() / tracers.len() as f32
    };
    assert!(height(0.2) > height(0.0) + 30.0, "{} {}", height(0.2), height(0.0));
}
