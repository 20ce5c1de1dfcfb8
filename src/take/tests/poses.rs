//! Posed liquid, measured against its drawings.

use kurbo::{BezPath, Point, Shape};

use super::freezing::{frozen, records};
use super::*;
use crate::evaluated::invalidation::first_invalidated;
use crate::take::record::Role;

const LEVEL: f32 = 288.0;
const SWELL: &str = "M20 288 C80 284 110 230 150 230 C185 230 190 284 235 288";
const CURL: &str =
    "M80 288 C170 278 185 120 270 116 C315 116 340 150 340 180 C320 158 290 152 272 170 C245 200 265 288 325 288";

fn pose(id: u32, path: &str, frame: Frame) -> Value {
    json!({ "kind": "pose", "id": id, "path": path, "frame": frame })
}

fn over_a_pool(poses: &[Value]) -> Value {
    let pool = json!({ "kind": "body", "id": 0, "path": rect(0.0, LEVEL, 480.0, 360.0) });
    json!({ "world": { "gravity": [0, 1000] }, "elements": Vec::from_iter([pool].into_iter().chain(poses.to_vec())) })
}

fn wave() -> Value {
    over_a_pool(&[pose(1, SWELL, 13), pose(2, CURL, 25)])
}

/// The fraction of the shape above `level` that is filled, and the area above it that is outside the shape over that.
fn fit(record: &Record, path: &str, level: f32) -> (f32, f32) {
    let mut shape = BezPath::from_svg(path).unwrap();
    shape.close_path();
    let holds = |at: Vec2| shape.contains(Point::new(at.x.into(), at.y.into()));
    let pixels = (0..160 * 120).map(|index| 3.0 * Vec2::new((index % 160) as f32, (index / 160) as f32) + 1.5);
    let wanted = pixels.filter(|&at| at.y < level && holds(at)).count() as f32;
    let counted = |is_inside: bool| count(record, |it| at(it).y < level && holds(at(it)) == is_inside) as f32 / wanted;
    (counted(true), counted(false))
}

#[track_caller]
fn assert_fits(record: &Record, path: &str, level: f32) {
    let (filled, spilt) = fit(record, path, level);
    assert!((filled - 1.0).abs() < 0.06 && spilt < 0.04, "{path}: {filled} full, and {spilt} outside");
}

fn raised(record: &Record) -> Record {
    record.with_particles(record.liquid.particles.iter().copied().filter(|it| at(it).y < LEVEL - 12.0).collect())
}

#[test]
fn a_wave_takes_each_drawing_on_time_and_goes_on_through_it() {
    let records = take(wave(), 30);
    assert_fits(&records[12], SWELL, LEVEL - 3.0);
    assert_fits(&records[24], CURL, LEVEL - 3.0);
    let middles = Vec::from_iter(records[9..].iter().map(|record| mean(&raised(record), at).x));
    let steps = Vec::from_iter(middles.windows(2).map(|pair| pair[1] - pair[0]));
    assert!(steps.iter().all(|&step| step > 3.0), "{steps:?}");
    assert!(steps.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 3.0), "{steps:?}");
    assert!(records[..27].iter().all(|record| record.impacts.is_empty()));
}

#[test]
fn water_runs_up_the_back_and_over_the_lip() {
    let record = take(wave(), 25).remove(24);
    let near = |place: Vec2| {
        let near = record.liquid.particles.iter().copied().filter(|it| at(it).distance(place) < 15.0);
        mean(&record.with_particles(near.collect()), velocity)
    };
    let (back, lip) = (near(Vec2::new(215.0, 185.0)), near(Vec2::new(325.0, 155.0)));
    assert!(back.y < -100.0 && back.x > 100.0 && lip.x > 200.0 && lip.y > back.y + 120.0, "{back} and {lip}");
}

#[test]
fn the_pool_keeps_its_level_under_a_pose_and_has_it_again_afterwards() {
    let spout = "M200 288 L220 150 H260 L280 288 Z";
    let records = take(over_a_pool(&[pose(1, spout, 13), pose(2, spout, 37)]), 150);
    let in_pool = |record: &Record| count(record, |it| at(it).y > LEVEL) as f32;
    records[..37].iter().for_each(|record| assert_near(in_pool(record) / in_pool(&records[0]), 1.0, 0.02));
    assert_fits(&records[30], spout, LEVEL - 3.0);
    assert_near(records[149].liquid.particles.len() as f32 / in_pool(&records[0]), 1.0, 0.015);
    assert_eq!(count(&records[50], |it| it.role != Role::Free), 0);
}

#[test]
fn an_open_line_under_the_level_holds_a_trough_open() {
    let trough = "M120 288 C180 290 200 330 240 330 C280 330 300 290 360 288";
    let records = take(over_a_pool(&[pose(1, trough, 13), pose(2, trough, 37)]), 37);
    let top = |x: f32| {
        let column = records[36].liquid.particles.iter().filter(|it| (at(it).x - x).abs() < 6.0);
        column.map(|it| at(it).y).fold(f32::MAX, f32::min)
    };
    assert_near(top(240.0), 330.0, 3.0);
    [40.0, 440.0].into_iter().for_each(|x| assert_near(top(x), LEVEL + 1.5, 3.0));
}

#[test]
fn a_shape_in_the_air_makes_its_own_liquid_and_flies_on_with_its_velocity() {
    let [first, second] = [100.0, 220.0].map(|x| disc(x, 120.0, 40.0));
    let records = take(json!({ "elements": [pose(1, &first, 13), pose(2, &second, 25)] }), 28);
    assert!(records[0].liquid.particles.is_empty());
    assert_fits(&records[12], &first, 360.0);
    assert_fits(&records[24], &second, 360.0);
    assert_near(mean(&records[27], velocity).x, 240.0, 25.0);
}

#[test]
fn a_blob_nearby_becomes_the_pose() {
    let (blob, square) = (body(disc(120.0, 180.0, 45.0)), rect(220.0, 140.0, 300.0, 220.0));
    let records = take(json!({ "world": { "gravity": [0, 0] }, "elements": [blob, pose(1, &square, 15)] }), 15);
    assert_fits(&records[14], &square, 360.0);
}

#[test]
fn a_pose_on_the_first_frame_is_there_at_once_and_sideways_gravity_has_its_own_level() {
    assert_fits(&take(over_a_pool(&[pose(1, CURL, 1)]), 1)[0], CURL, LEVEL - 3.0);
    let hump = "M408 100 C400 150 320 150 320 180 C320 210 400 210 408 260";
    let elements = [body(rect(408.0, 0.0, 480.0, 360.0)), pose(1, hump, 13)];
    let record = take(json!({ "world": { "gravity": [1000, 0] }, "elements": elements }), 13).remove(12);
    let clear = record.liquid.particles.iter().copied().filter(|it| at(it).x < 408.0);
    assert_fits(&record.with_particles(clear.collect()), hump, 360.0);
}

#[test]
fn a_float_rides_a_posed_swell() {
    let hump = "M60 288 C160 286 180 210 240 210 C300 210 320 286 420 288";
    let mut raft = over_a_pool(&[json!({ "kind": "float", "path": rect(210.0, 276.0, 270.0, 296.0), "density": 0.4 })]);
    raft["elements"].as_array_mut().unwrap().push(json!({ "kind": "pose", "path": hump, "frame": 25, "lead": 24 }));
    assert_near(take(raft, 25)[24].floats[0].centre[1] as f32, 212.0, 14.0);
}

#[test]
fn a_later_pose_changes_nothing_up_to_the_one_before_and_checkpoints_change_no_bit() {
    let (both, first_only) = (scene(wave()), scene(over_a_pool(&[pose(1, SWELL, 13)])));
    assert_eq!(first_invalidated(&first_only, &both), Some(14));
    let mut simulation = Simulation::new(first_only).unwrap();
    record_of(&mut simulation, 13);
    let resumed = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().install(|| {
        while simulation.frame() < 28 {
            simulation = Simulation::resume(both.clone(), &simulation.checkpoint());
            simulation.advance().unwrap();
        }
        simulation.record()
    });
    assert!(resumed == record_of(&mut Simulation::new(both).unwrap(), 28));
}

#[test]
fn a_pose_changes_nothing_before_its_lead() {
    let drop = body(disc(400.0, 200.0, 25.0));
    let [with, without] = [vec![drop.clone(), pose(1, SWELL, 20)], vec![drop]].map(|all| take(over_a_pool(&all), 12));
    assert!(with[..8] == without[..8] && with[11] != without[11]);
}

#[test]
fn a_wave_takes_its_drawings_at_any_cell_and_frame_rate() {
    for (cell, fps) in [(4, 12), (8, 60)] {
        let mut changes = over_a_pool(&[pose(1, SWELL, 1 + fps / 2), pose(2, CURL, 1 + fps)]);
        (changes["world"]["cell"], changes["canvas"]) = (cell.into(), json!({ "fps": fps }));
        let record = take(changes, 1 + fps).remove(fps as usize);
        let (filled, spilt) = fit(&record, CURL, LEVEL - 3.0);
        let weight = (cell * cell) as f32 / (4.0 * AREA);
        assert!((filled * weight - 1.0).abs() < 0.06 && spilt * weight < 0.04, "{cell}, {fps}: {filled}, {spilt}");
    }
}

#[test]
fn gentle_humps_throw_no_jets_when_they_are_let_go() {
    let humps =
        "M30 288 C90 288 100 258 140 258 C180 258 190 300 230 300 C270 300 290 248 330 248 C370 248 380 288 440 288";
    let records = take(over_a_pool(&[pose(1, humps, 13)]), 30);
    let top = records.iter().map(|record| quantile(record, 0.0, |it| at(it).y)).fold(f32::MAX, f32::min);
    assert!((228.0..252.0).contains(&top), "{top}");
}

#[test]
fn a_lip_froths_and_neither_a_neck_that_rears_nor_a_blob_that_flies_does() {
    let froth = |record: &Record, place: Vec2| {
        let near = record.liquid.particles.iter().filter(|it| at(it).distance(place) < 15.0);
        near.map(|it| it.froth).reduce(f32::max).unwrap()
    };
    assert!(froth(&take(wave(), 25)[24], Vec2::new(325.0, 155.0)) > 130.0);
    let neck = take(over_a_pool(&[pose(1, "M200 288 L220 100 H260 L280 288 Z", 13)]), 13);
    assert!(froth(&neck[12], Vec2::new(240.0, 160.0)) < 20.0);
    let [first, second] = [100.0, 300.0].map(|x| disc(x, 120.0, 40.0));
    let blob = take(json!({ "elements": [pose(1, &first, 13), pose(2, &second, 25)] }), 25);
    assert!(froth(&blob[24], Vec2::new(300.0, 120.0)) < 20.0);
}

#[test]
fn a_posed_dive_splashes_where_it_goes_in() {
    let [high, low] = [80.0, 300.0].map(|y| ellipse(240.0, y, 25.0, 40.0));
    let record = take(over_a_pool(&[pose(1, &high, 1), pose(2, &low, 13)]), 13).remove(12);
    let places = Vec::from_iter(record.impacts.iter().map(|impact| Vec2::from(impact.at.map(|part| part as f32))));
    assert!(places.len() == 1 && places[0].distance(Vec2::new(240.0, LEVEL)) < 20.0, "{places:?}");
}

#[test]
fn a_frozen_take_goes_on_from_within_a_motion_and_from_its_release() {
    let mut changes = wave();
    (changes["world"]["cell"], changes["canvas"]) = (12.into(), json!({ "frames": 48 }));
    let (plain, folder) = (Scene::clone(&scene(changes)), tempfile::TempDir::new().unwrap());
    let live = records(&plain).unwrap();
    for through in [13, 18, 28] {
        assert!(records(&frozen(&plain, through, &folder)).unwrap() == live, "{through}");
    }
}

#[test]
fn a_bad_pose_is_refused_by_its_field() {
    let pieces = "M0 0 h9 v9 z".repeat(17);
    for (field, value) in [
        ("frame", json!(200_000)),
        ("frame", json!(2.5)),
        ("lead", json!(0)),
        ("release", json!(-1)),
        ("flow", json!(2)),
        ("material", json!("ink")),
        ("path", json!(pieces)),
    ] {
        let mut bad = pose(1, SWELL, 13);
        bad[field] = value;
        let text = json!({ "format": 2, "elements": [bad] }).to_string();
        let error = Scene::from_json(&text, Path::new("test")).unwrap_err().to_string();
        assert!(error.contains("elements[0]") && error.contains(field), "{error}");
    }
}

#[test]
fn careless_poses_are_simulated_calmly() {
    let paths = [
        "M200 288 L300 150 H200 L300 288 Z",
        "M100 100 h0.1 v0.1 z",
        "M100 100 h0",
        "M-90000 -90000 H90000 V90000 H-90000 Z",
        "M-400 288 L-300 100 L-200 288",
        "M5000 5000 h90 v90 z",
        "M100 288 H400",
        "M240 288 V100",
        "M100 320 h80 v20 h-80 z",
        "M100 200 h60 v88 h-60 z M300 200 h60 v88 h-60 z",
    ];
    for (path, next) in paths.into_iter().zip(paths.into_iter().cycle().skip(1)) {
        let (mut sudden, mut follower) = (pose(1, path, 3), pose(3, next, 5));
        (sudden["lead"], follower["follows"]) = (1.into(), true.into());
        let mut changes = over_a_pool(&[
            sudden,
            pose(2, SWELL, 3),
            follower,
            json!({ "kind": "obstacle", "path": disc(240.0, 220.0, 25.0) }),
        ]);
        changes["world"]["cell"] = 12.into();
        let record = take(changes, 8).remove(7);
        assert!(
            record.liquid.particles.iter().all(|it| at(it).is_finite() && velocity(it).length() < 20_000.0),
            "{path}"
        );
        assert!(record.liquid.particles.len() < 2 * 480 * 360 / 36, "{path}");
    }
}
