use std::collections::HashMap;

use glam::Vec2;
use serde_json::{Value, json};

use super::{Kind, Part};
use crate::gas::tests::{run, scene};
use crate::gas::{Marker, Record, Role};

const LOOP: &str = "M80 420 C300 500 600 380 610 220 C620 60 400 60 390 200 C380 380 700 460 880 300";

fn fire() -> Value {
    json!({ "kind": "fire" })
}

fn source(radius: f32) -> Value {
    json!({ "kind": "source", "at": [480, 460], "radius": radius })
}

fn of_kind(record: &Record, kind: Kind) -> impl Iterator<Item = &Marker> {
    record.markers.iter().filter(move |marker| Part::of(marker).is_some_and(|part| part.kind == kind))
}

/// From the source to the middle of the trunks of these records.
fn reach(records: &[Record]) -> Vec2 {
    let places = Vec::from_iter(records.iter().flat_map(|it| of_kind(it, Kind::Trunk)).map(|it| it.position));
    places.iter().sum::<Vec2>() / places.len() as f32 - Vec2::new(480.0, 460.0)
}

fn height(material: Value, radius: f32) -> f32 {
    -reach(&run(&scene(material, json!([source(radius)])), 48)[30..]).y
}

#[test]
fn a_flame_stands_up_in_still_air_and_leans_in_wind() {
    let wind = json!({ "kind": "force", "effect": "wind", "at": [0, 0], "everywhere": true, "velocity": [-400, 0] });
    let [still, blown] =
        [json!([source(40.0)]), json!([source(40.0), wind])].map(|it| reach(&run(&scene(fire(), it), 48)[24..]));
    assert!(still.x.abs() < -0.25 * still.y && blown.x < 0.7 * blown.y && blown.y < 0.0, "{still} {blown}");
}

#[test]
fn its_height_follows_its_buoyancy_its_life_and_its_radius() {
    let usual = height(fire(), 30.0);
    assert!(height(json!({ "kind": "fire", "buoyancy": 450 }), 30.0) < 0.6 * usual);
    assert!(height(json!({ "kind": "fire", "buoyancy": -1800, "life": 0.4 }), 30.0) < 0.0);
    assert!(height(json!({ "kind": "fire", "life": 0.35 }), 30.0) < 0.5 * usual);
    let candle = height(fire(), 6.0);
    assert!((0.4..1.0).contains(&(candle / 6.0 / (usual / 30.0))), "{candle} {usual}");
}

#[test]
fn it_is_as_tall_at_any_frame_rate() {
    let [slow, fast] = [12, 60].map(|fps| {
        let mut scene = scene(fire(), json!([source(35.0)]));
        scene.canvas.fps = fps.into();
        reach(&run(&scene, 2 * fps)[fps as usize..]).y
    });
    assert!((slow / fast - 1.0).abs() < 0.05, "{slow} {fast}");
}

#[test]
fn a_swung_torch_keeps_its_bed_and_trails_its_flames() {
    let keys = json!([{ "frame": 1, "value": [100, 300] }, { "frame": 8, "value": [100, 300] }, { "frame": 14, "value": [900, 300] }]);
    let record = &run(&scene(fire(), json!([{ "kind": "source", "at": { "keys": keys }, "radius": 30 }])), 14)[13];
    assert!(of_kind(record, Kind::Bed).count() >= 3);
    assert!(of_kind(record, Kind::Bed).all(|bed| bed.position.distance(Vec2::new(900.0, 300.0)) < 0.1));
    let mut places = Vec::from_iter(of_kind(record, Kind::Trunk).map(|marker| marker.position.x));
    places.sort_by(f32::total_cmp);
    let trail = Vec::from_iter(places.into_iter().filter(|&x| x > 500.0));
    assert!(trail[0] < 560.0 && trail.windows(2).all(|pair| pair[1] - pair[0] < 60.0), "{trail:?}");
}

#[test]
fn a_jet_is_thrown_and_widens() {
    let jet = json!([{ "kind": "source", "at": [60, 460], "radius": 20, "velocity": [1200, 0] }]);
    let record = &run(&scene(fire(), jet), 24)[23];
    assert!(of_kind(record, Kind::Trunk).any(|it| it.position.x > 600.0 && it.position.y > 250.0 && it.scale > 50.0));
}

#[test]
fn a_whip_reaches_the_end_of_its_stroke_however_short_its_life_and_leaves_nothing() {
    let stroke =
        json!([{ "kind": "stroke", "path": LOOP, "feed": true, "width": 40, "speed": 900, "active": [1, 10] }]);
    let scene = scene(json!({ "kind": "fire", "life": 0.15 }), stroke);
    let (records, key) = (run(&scene, 80), scene.elements[0].id.key());
    let gates = [(610.0, 220.0), (390.0, 200.0), (880.0, 300.0)].map(Vec2::from);
    let mut passed = HashMap::new();
    for marker in records.iter().flat_map(|record| of_kind(record, Kind::Trunk)) {
        let count: &mut usize = passed.entry(marker.id).or_default();
        *count += usize::from(gates.get(*count).is_some_and(|gate| gate.distance(marker.position) < 60.0));
        assert!(marker.trail.t_on(key).is_some());
    }
    let arrived = passed.values().filter(|&&count| count == gates.len()).count();
    assert!(passed.len() > 40 && arrived * 10 >= passed.len() * 7, "{arrived} of {}", passed.len());
    assert!(records[79].markers.is_empty());
}

#[test]
fn a_stroke_without_feed_picks_up_a_fire() {
    let stroke = json!({ "kind": "stroke", "path": "M480 460 C480 200 600 150 900 150" });
    let record = &run(&scene(fire(), json!([source(30.0), stroke])), 24)[23];
    assert!(of_kind(record, Kind::Trunk).any(|marker| marker.position.distance(Vec2::new(880.0, 150.0)) < 50.0));
    assert!(of_kind(record, Kind::Curl).count() > 10);
}

#[test]
fn fire_ends_on_a_stroke_that_stands_still_or_has_no_end() {
    let ring = "M480 460 A100 100 0 1 1 481 460 Z";
    for stroke in [json!({ "kind": "stroke", "path": ring }), json!({ "kind": "stroke", "path": ring, "speed": 0 })] {
        let lit = json!({ "kind": "source", "at": [480, 460], "radius": 25, "active": [1, 6] });
        assert!(run(&scene(fire(), json!([lit, stroke])), 84)[83].markers.iter().all(|it| it.role == Role::Tracer));
    }
}

#[test]
fn a_fire_gives_as_much_smoke_as_its_dial_says() {
    let [none, some, most] = [0.0, 0.2, 1.0].map(|smoke| {
        let record = &run(&scene(json!({ "kind": "fire", "smoke": smoke }), json!([source(30.0)])), 48)[47];
        let puffs = record.markers.iter().filter(|marker| matches!(marker.role, Role::Billow(_)));
        puffs.inspect(|puff| assert!(puff.position.y < 400.0)).map(|puff| puff.radius.powi(2)).sum::<f32>()
    });
    assert!(none == 0.0 && some > 0.0 && most > 2.0 * some, "{some} {most}");
}

fn straight_whip() -> Vec<Record> {
    let stroke =
        json!({ "kind": "stroke", "path": "M60 300 H800", "feed": true, "width": 30, "speed": 800, "active": [1, 12] });
    run(&scene(fire(), json!([stroke])), 30)
}

#[test]
fn a_whip_throws_off_curls_of_all_sizes_from_its_first_frames_and_leaves_them_hanging() {
    let records = straight_whip();
    assert!(of_kind(&records[5], Kind::Curl).any(|it| (it.position.y - 300.0).abs() > 22.0));
    let curls = Vec::from_iter(records[..20].iter().flat_map(|record| of_kind(record, Kind::Curl)));
    let mut girths = HashMap::<u64, f32>::new();
    for marker in curls.iter().filter(|it| it.age > 0.1) {
        let girth = girths.entry(marker.shape).or_default();
        *girth = girth.max(marker.radius);
    }
    let (least, most) = girths.values().fold((f32::MAX, 0.0_f32), |(least, most), &it| (least.min(it), most.max(it)));
    assert!(most > 2.5 * least, "{least} {most}");
    assert!(curls.iter().any(|it| it.radius > 8.0 && it.velocity.x.abs() < 200.0 && it.velocity.y < 0.0));
}

#[test]
fn a_whip_is_widest_and_hottest_at_its_head_and_cracks_at_its_end() {
    let records = straight_whip();
    let stretch = |from: f32| {
        let trunks = of_kind(&records[15], Kind::Trunk).filter(|it| (from..from + 80.0).contains(&it.position.x));
        trunks.map(|it| Vec2::new(it.radius, Part::of(it).unwrap().heat)).fold(Vec2::ZERO, Vec2::max)
    };
    let (head, tail) = (stretch(480.0), stretch(230.0));
    assert!(tail.x > 0.0 && head.cmpgt(1.3 * tail).all(), "{head} {tail}");
    let ahead = |side: f32| {
        of_kind(&records[26], Kind::Curl).any(|it| it.position.x > 820.0 && (it.position.y - 300.0) * side > 50.0)
    };
    assert!(ahead(1.0) && ahead(-1.0));
}

#[test]
fn a_torch_stands_up_as_soon_as_its_swing_stops() {
    let keys = json!([{ "frame": 24, "value": [150, 150] }, { "frame": 34, "value": [480, 460] }]);
    let records = run(&scene(fire(), json!([{ "kind": "source", "at": { "keys": keys }, "radius": 30 }])), 44);
    let (stopped, still) = (-reach(&records[39..]).y, height(fire(), 30.0));
    assert!(stopped > 0.75 * still, "{stopped} {still}");
}

#[test]
fn a_fire_spreads_along_the_ground_but_not_beside_a_torch() {
    let [floor, torch] = ["M200 490 H760 V530 H200 Z", "M450 490 H510 V530 H450 Z"].map(|path| {
        let record = &run(&scene(fire(), json!([source(40.0), { "kind": "obstacle", "path": path }])), 12)[11];
        Vec::from_iter(of_kind(record, Kind::Bed).map(|bed| bed.position - Vec2::new(480.0, 460.0)))
    });
    assert!([-1.0, 1.0].iter().all(|side| floor.iter().any(|at| at.x * side > 40.0 && (20.0..30.0).contains(&at.y))));
    assert!(torch.iter().all(|at| at.length() < 0.1));
}

#[test]
fn a_whip_that_its_stroke_does_not_bear_rises_off_it() {
    let stroke =
        json!({ "kind": "stroke", "path": "M60 400 H900", "feed": true, "width": 40, "speed": 800, "lift": 0 });
    let record = &run(&scene(fire(), json!([stroke])), 24)[23];
    let heights =
        Vec::from_iter(of_kind(record, Kind::Trunk).filter(|it| it.age > 0.3).map(|it| 400.0 - it.position.y));
    assert!(heights.iter().all(|&height| height > -45.0) && heights.iter().any(|&height| height > 45.0), "{heights:?}");
}

#[test]
fn curls_stay_swept_back_round_a_loop() {
    let ring = "M480 420 A120 120 0 1 0 360 300 A120 120 0 0 0 480 420 A120 120 0 0 0 600 300";
    let stroke = json!({ "kind": "stroke", "path": ring, "feed": true, "width": 40, "speed": 900 });
    let (centre, mut slopes) = (Vec2::new(480.0, 300.0), Vec::new());
    for record in &run(&scene(fire(), json!([stroke])), 24) {
        let mut curls = HashMap::<u64, Vec<Vec2>>::new();
        of_kind(record, Kind::Curl).for_each(|it| curls.entry(it.shape).or_default().push(it.position - centre));
        for curl in curls.values().filter(|it| it.len() > 12 && it[0].distance(it[12]) > 80.0) {
            let length: f32 = curl.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            slopes.push(((curl[0].length() - curl[12].length()).abs() / length).asin().to_degrees());
        }
    }
    let steep = slopes.iter().filter(|&&slope| slope > 35.0).count();
    assert!(slopes.len() > 20 && steep * 10 < slopes.len() && slopes.iter().all(|&it| it < 50.0), "{slopes:?}");
}

#[test]
fn a_whip_fans_out_along_a_wall_for_as_long_as_it_lasts() {
    let stroke = json!({ "kind": "stroke", "path": "M60 300 H900", "feed": true, "width": 40, "speed": 900 });
    let wall = json!({ "kind": "obstacle", "path": "M500 20 H560 V530 H500 Z" });
    for record in &run(&scene(fire(), json!([stroke, wall])), 40)[20..] {
        let is_on = |side: f32| {
            of_kind(record, Kind::Curl).any(|it| it.position.x > 440.0 && (it.position.y - 300.0) * side > 50.0)
        };
        assert!(is_on(1.0) && is_on(-1.0));
        assert!(of_kind(record, Kind::Curl).all(|it| it.position.x < 530.0));
    }
}
