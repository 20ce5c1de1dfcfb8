use std::collections::HashSet;

use glam::Vec2;
use serde_json::{Value, json};

use super::{Knot, Part, Puff};
use crate::gas::tests::{run, scene};
use crate::gas::{Marker, Record, Role};

fn smoke(elements: Value, last: i32) -> Vec<Record> {
    run(&scene(json!({ "kind": "smoke", "life": 2, "cell": 20 }), elements), last)
}

fn source(radius: f64) -> Value {
    json!({ "kind": "source", "at": [480, 480], "radius": radius })
}

fn puffs(record: &Record) -> impl Iterator<Item = (&Marker, &Puff)> + Clone {
    record.markers.iter().filter_map(|marker| match &marker.role {
        Role::Billow(Part::Puff(puff)) => Some((marker, puff)),
        _ => None,
    })
}

fn covers(record: &Record, at: Vec2) -> bool {
    puffs(record).any(|(marker, puff)| marker.position.distance(at) < marker.radius * puff.swollen(marker))
}

/// The centre of the puffs' area, and that area.
fn mass(record: &Record) -> (Vec2, f32) {
    let area: f32 = puffs(record).map(|(marker, _)| marker.radius.powi(2)).sum();
    (puffs(record).map(|(marker, _)| marker.position * marker.radius.powi(2)).sum::<Vec2>() / area, area)
}

#[test]
fn a_plume_bends_in_the_wind() {
    let wind = json!({ "kind": "force", "effect": "wind", "at": [0, 0], "everywhere": true, "velocity": [250, 0] });
    let [calm, blown] = [json!([source(25.0)]), json!([source(25.0), wind])].map(|it| mass(&smoke(it, 36)[35]).0);
    assert!((calm.x - 480.0).abs() < 40.0 && calm.y < 420.0 && blown.x > 600.0, "{calm} {blown}");
}

#[test]
fn a_jet_is_a_narrow_cone_from_the_first() {
    let records = smoke(json!([{ "kind": "source", "at": [60, 300], "radius": 25, "velocity": [900, 0] }]), 19);
    for (frame, least) in [(6, 170.0), (18, 420.0)] {
        let record = &records[frame];
        let reach = puffs(record).map(|(marker, _)| marker.position.x - 60.0).fold(0.0, f32::max);
        let half_width = |from: f32, to: f32| {
            let within = puffs(record).filter(|(marker, _)| (from..to).contains(&((marker.position.x - 60.0) / reach)));
            within.map(|(marker, _)| (marker.position.y - 300.0).abs() + marker.radius).fold(0.0, f32::max)
        };
        let (root, head) = (half_width(-1.0, 0.25), half_width(0.6, 1.1));
        assert!(reach > least && head > root && head < 0.5 * reach, "{reach} long, {root} to {head} wide");
    }
}

#[test]
fn a_plume_climbs_as_one_column_and_wears_only_at_its_top() {
    let record = &smoke(json!([source(20.0)]), 40)[39];
    assert!((170..460).all(|y| (400..560).any(|x| covers(record, Vec2::new(x as f32, y as f32)))));
    assert!(puffs(record).all(|(marker, puff)| marker.age > 1.0 || puff.wear(marker) == 0.0));
}

#[test]
fn puffs_roll_with_the_air() {
    for spin in [-200.0, 200.0] {
        let vortex =
            json!({ "kind": "force", "effect": "vortex", "at": [480, 270], "radius": 400, "spin": spin, "grip": 20 });
        let body = json!({ "kind": "body", "path": "M400 200 H560 V340 H400 Z" });
        let record = &smoke(json!([vortex, body]), 18)[17];
        let turned = puffs(record).map(|(marker, _)| marker.angle).sum::<f32>() / puffs(record).count() as f32;
        assert!(turned * f32::signum(spin) > 0.5, "{turned} at {spin}");
    }
}

#[test]
fn a_plume_is_the_same_at_any_frame_rate() {
    let [slow, fast] = [12, 60].map(|fps| {
        let mut scene = scene(json!({ "kind": "smoke", "cell": 20, "swirl": 0 }), json!([source(30.0)]));
        scene.canvas.fps = fps.into();
        let record = run(&scene, 1 + fps).pop().unwrap();
        (puffs(&record).count(), mass(&record))
    });
    assert!(slow.0.abs_diff(fast.0) <= 1 && slow.1.0.distance(fast.1.0) < 15.0, "{slow:?} {fast:?}");
    assert!((slow.1.1 / fast.1.1 - 1.0).abs() < 0.2, "{slow:?} {fast:?}");
}

#[test]
fn a_source_of_any_size_gives_big_and_small_puffs_that_rise() {
    for radius in [6.0, 250.0] {
        let record = &smoke(json!([source(radius)]), 40)[39];
        let radii =
            puffs(record).filter(|(marker, _)| marker.age > 0.3).map(|(marker, _)| marker.radius / radius as f32);
        let (least, most) = (radii.clone().fold(f32::MAX, f32::min), radii.fold(0.0, f32::max));
        assert!(most > 0.8 && most < 10.0 && most > 1.8 * least, "{least} to {most}");
        assert!(mass(record).0.y < 440.0);
    }
}

#[test]
fn a_fast_source_leaves_no_gaps() {
    let keys = json!([{ "frame": 1, "value": [50, 400], "ease": "linear" }, { "frame": 9, "value": [900, 400] }]);
    let record = &smoke(json!([{ "kind": "source", "radius": 15, "at": { "keys": keys } }]), 10)[9];
    // Its wake drags the first of them along.
    assert!((200..800).all(|x| (300..450).any(|y| covers(record, Vec2::new(x as f32, y as f32)))));
}

#[test]
fn a_source_that_is_shut_and_opened_gives_no_id_twice() {
    let keys =
        [(1, 9000), (6, 0), (10, 9000)].map(|(frame, rate)| json!({ "frame": frame, "value": rate, "ease": "hold" }));
    let record = &smoke(json!([{ "kind": "source", "at": [480, 480], "rate": { "keys": keys } }]), 20)[19];
    assert!(puffs(record).any(|(marker, _)| marker.age < 0.3) && puffs(record).any(|(marker, _)| marker.age > 0.6));
    assert_eq!(HashSet::<u64>::from_iter(record.markers.iter().map(|marker| marker.id)).len(), record.markers.len());
}

#[test]
fn chuffs_come_one_by_one() {
    let records = smoke(json!([{ "kind": "source", "at": [480, 480], "radius": 25, "blobs": 2 }]), 18);
    let counts = [2, 10, 17].map(|frame| puffs(&records[frame]).count());
    assert!(counts[0] > 0 && counts[1] == counts[0] && counts[2] > counts[0], "{counts:?}");
}

#[test]
fn a_stroke_carries_puffs_to_its_end_whatever_their_life_and_over_itself() {
    let path = "M60 400 C900 400 700 60 480 80 C260 100 300 500 900 480";
    let stroke =
        json!([{ "kind": "stroke", "path": path, "feed": true, "width": 40, "speed": 1200, "active": [1, 40] }]);
    let records = run(&scene(json!({ "kind": "smoke", "life": 0.4, "cell": 24 }), stroke), 100);
    assert!(records.iter().any(|record| covers(record, Vec2::new(890.0, 480.0))));
    assert!(puffs(&records[99]).next().is_none());
    let depth_near = |at: Vec2| {
        let near = puffs(&records[38]).filter(|(marker, _)| marker.position.distance(at) < 60.0);
        near.map(|(marker, puff)| puff.depth - marker.age).reduce(f32::max).unwrap()
    };
    assert!(depth_near(Vec2::new(750.0, 465.0)) > depth_near(Vec2::new(250.0, 395.0)) + 30.0);
    assert!(puffs(&records[38]).all(|(marker, _)| marker.trail != Default::default()));
}

#[test]
fn a_sink_swallows_puffs_by_degrees() {
    let records = smoke(json!([source(25.0), { "kind": "sink", "path": "M0 360 H960" }]), 48);
    let mut swallowed = 0;
    for [before, after] in records.array_windows() {
        assert!(puffs(after).all(|(marker, _)| marker.position.y > 330.0));
        let gone = puffs(before).filter(|(marker, _)| puffs(after).all(|(later, _)| later.id != marker.id));
        for (marker, _) in gone.filter(|(marker, puff)| puff.wear(marker) < 0.8) {
            assert!(marker.radius < 8.0, "{}", marker.radius);
            swallowed += 1;
        }
    }
    assert!(swallowed > 2);
}

#[test]
fn a_body_is_a_cloud_of_its_own_shape() {
    let record = &smoke(json!([{ "kind": "body", "path": "M300 100 H360 V380 H600 V440 H300 Z" }]), 2)[1];
    assert!((110..420).all(|y| covers(record, Vec2::new(330.0, y as f32))));
    assert!((320..580).all(|x| covers(record, Vec2::new(x as f32, 410.0))));
    assert!(!covers(record, Vec2::new(410.0, 320.0)) && !covers(record, Vec2::new(250.0, 250.0)));
}

#[test]
fn a_burst_skims_a_floor_and_flies_all_ways_without_one() {
    let body = json!({ "kind": "body", "path": "M450 470 H510 V500 H450 Z", "burst": { "speed": 800, "spread": 180 } });
    let floor = json!({ "kind": "obstacle", "path": "M0 500 H960 V540 H0 Z" });
    let [free, landed] = [json!([body]), json!([body, floor])].map(|elements| {
        let record = &smoke(elements, 8)[7];
        puffs(record).map(|(marker, _)| (marker.position - Vec2::new(480.0, 500.0)).abs()).fold(Vec2::ZERO, Vec2::max)
    });
    assert!(free.y > 0.6 * free.x && landed.y < 0.35 * landed.x, "{free} {landed}");
}

#[test]
fn puffs_spread_under_a_roof_and_know_how_far_off_it_is() {
    let roof = json!({ "kind": "obstacle", "path": "M0 360 H960", "thickness": 2 });
    let record = &smoke(json!([roof, source(35.0)]), 44)[43];
    let touching = Vec::from_iter(puffs(record).filter(|(marker, _)| marker.position.y - 360.0 < marker.radius));
    assert!(touching.iter().any(|(marker, _)| (marker.position.x - 480.0).abs() > 80.0));
    for (marker, puff) in touching {
        let wall = marker.position.y - (1.0 - puff.pressed.length()) * Puff::REACH * marker.radius;
        assert!((358.0..378.0).contains(&wall) && puff.pressed.normalize().y > 0.98, "{wall} {}", puff.pressed);
    }
}

/// The knots of each ribbon in order.
fn ribbons(record: &Record) -> Vec<Vec<(&Marker, &Knot)>> {
    let mut knots = Vec::from_iter(record.markers.iter().filter_map(|marker| match &marker.role {
        Role::Billow(Part::Knot(knot)) => Some((marker, knot)),
        _ => None,
    }));
    knots.sort_by_key(|(marker, knot)| (marker.shape, knot.along.to_bits()));
    knots.chunk_by(|one, other| one.0.shape == other.0.shape).map(<[_]>::to_vec).collect()
}

#[test]
fn a_passing_paddle_leaves_a_curl_of_each_hand_and_a_still_one_none() {
    let cloud = json!({ "kind": "body", "path": "M300 120 H560 V420 H300 Z" });
    let [passed, still] = [900, 1].map(|way| {
        let keys = json!([{ "frame": 2, "value": [0, 0], "ease": "linear" }, { "frame": 20, "value": [way, 0] }]);
        let paddle = json!({ "kind": "obstacle", "path": "M100 220 H140 V320 H100 Z", "offset": { "keys": keys } });
        let record = &smoke(json!([cloud, paddle]), 24)[23];
        let streamers = ribbons(record).into_iter().filter(|ribbon| ribbon[0].1.is_streamer());
        Vec::from_iter(streamers.map(|ribbon| {
            let turn =
                |[a, b, c]: &[(&Marker, &Knot); 3]| (b.0.position - c.0.position).angle_to(a.0.position - b.0.position);
            (ribbon[0].0.position.y, ribbon.array_windows().map(turn).sum::<f32>())
        }))
    });
    // Above the path of one that goes right, air turns anticlockwise.
    assert!(passed.iter().any(|&(y, turned)| y < 270.0 && turned < -3.0), "{passed:?}");
    assert!(passed.iter().any(|&(y, turned)| y > 220.0 && turned > 3.0) && still.is_empty(), "{passed:?}");
}

#[test]
fn a_ribbon_has_no_width_where_a_solid_has_cut_it() {
    let keys = json!([{ "frame": 24, "value": [0, 0], "ease": "linear" }, { "frame": 30, "value": [700, 0] }]);
    let blade = json!({ "kind": "obstacle", "path": "M-500 385 H100 V415 H-500 Z", "offset": { "keys": keys } });
    let record = &smoke(json!([source(8.0), blade]), 34)[33];
    let ribbons = ribbons(record);
    assert!(ribbons.iter().flatten().any(|(marker, knot)| marker.position.y > 415.0 && knot.cramped > 0.0));
    for [(one, _), (next, _)] in ribbons.iter().flat_map(|ribbon| ribbon.array_windows()) {
        let middle = one.position.midpoint(next.position);
        assert!(!(390.0..410.0).contains(&middle.y) || middle.x > 790.0 || one.radius.max(next.radius) < 0.5);
    }
}

#[test]
fn a_loose_crumb_goes_sooner_and_is_drawn_out_along_its_way() {
    let wind = json!({ "kind": "force", "effect": "wind", "at": [0, 0], "everywhere": true, "velocity": [300, 0] });
    let records = smoke(
        json!([{ "kind": "source", "at": [100, 400], "radius": 12, "blobs": 0.5, "velocity": [0, -900] }, wind]),
        20,
    );
    let (marker, puff) = puffs(&records[14]).max_by(|one, other| one.1.loose.total_cmp(&other.1.loose)).unwrap();
    let born = puffs(&records[2]).find(|(it, _)| it.id == marker.id).unwrap().0;
    assert!(marker.life < 0.9 * born.life && (puff.strain.matrix() * puff.heading).length() > 1.08, "{marker:?}");
}
