//! Impacts, against the formulas of free fall and against where an animator would draw a splash.

use std::collections::BTreeMap;

use super::*;
use crate::take::between::between;
use crate::take::cycle::{Cycle, LoopTooLarge};
use crate::take::impact::{Impact, ImpactKind};

/// A quarter of 1080p, under a quarter of its gravity, so that things take as long as they do there.
const GRAVITY: f32 = 500.0;
pub(super) const LEVEL: f32 = 290.0;

pub(super) fn shot(elements: Value) -> Value {
    json!({ "world": { "cell": 4, "gravity": [0, GRAVITY] }, "elements": elements })
}

pub(super) fn pool() -> Value {
    body(rect(0.0, LEVEL, 480.0, 360.0))
}

pub(super) fn moving(path: String, velocity: [f32; 2]) -> Value {
    json!({ "kind": "body", "path": path, "velocity": velocity })
}

/// Each impact as it is first recorded, with the seconds from frame 1 at which it struck.
fn births(records: &[Record], fps: f64) -> Vec<(Impact, f32)> {
    let mut births: Vec<(Impact, f32)> = Vec::new();
    for record in records {
        for impact in &record.impacts {
            if births.iter().all(|(known, _)| known.id != impact.id) {
                births.push((*impact, (f64::from(record.frame - 1) / fps - impact.age) as f32));
            }
        }
    }
    births
}

fn impacts(elements: Value, last: Frame) -> Vec<(Impact, f32)> {
    births(&take(shot(elements), last), 24.0)
}

#[track_caller]
fn only(births: Vec<(Impact, f32)>, kind: ImpactKind) -> (Impact, f32) {
    assert!(births.len() == 1 && births[0].0.kind == kind, "{births:#?}");
    births[0]
}

#[test]
fn a_falling_drop_strikes_once_where_and_when_and_as_fast_as_free_fall_says() {
    // The canvas's size over the usual, the drop's radius on the usual, the cell, and the frame rate.
    let cases = [
        (1.0, 20.0, 4.0, 24.0),
        (1.0, 9.0, 3.0, 60.0),
        (1.0, 32.0, 6.0, 12.0),
        (0.25, 20.0, 1.5, 24.0),
        (8.0, 20.0, 40.0, 30.0),
    ];
    for (size, radius, cell, fps) in cases {
        let (fall, gravity) = (120.0 * size, GRAVITY * size);
        let drop = disc(200.0 * size, (LEVEL - radius) * size - fall, radius * size);
        let changes = json!({
            "canvas": { "width": (480.0 * size) as u32, "height": (360.0 * size) as u32, "fps": fps },
            "world": { "cell": cell, "gravity": [0, gravity] },
            "elements": [body(rect(0.0, LEVEL * size, 480.0 * size, 360.0 * size)), body(drop)],
        });
        let (impact, time) = only(births(&take(changes, (1.3 * fps) as Frame), fps), ImpactKind::Plunge);
        let speed = (2.0 * gravity * fall).sqrt();
        assert_near(time * speed, speed * speed / gravity, 2.0 * cell + 0.25 * speed / fps as f32);
        assert_near(impact.speed as f32, speed, 0.04 * speed);
        assert_near(impact.width as f32, 2.3 * radius * size, 0.3 * radius * size);
        assert_near(impact.at[0] as f32, 200.0 * size, 0.5 * cell);
        assert_near(impact.at[1] as f32, LEVEL * size, 0.75 * cell);
        assert!(impact.normal[1] < -0.999 && impact.axis[1] < -0.999 && impact.drift == [0.0; 2], "{impact:?}");
    }
}

#[test]
fn two_drops_that_land_side_by_side_have_a_crown_each() {
    for (gap, higher) in [(52.0, 30.0), (60.0, 55.0)] {
        let drops = [body(disc(200.0, LEVEL - 90.0, 13.0)), body(disc(200.0 + gap, LEVEL - 90.0 - higher, 17.0))];
        let births = impacts(json!([pool(), drops[0], drops[1]]), 22);
        for x in [200.0, 200.0 + gap] {
            let is_there =
                |(one, _): &&(Impact, f32)| one.kind == ImpactKind::Plunge && (one.at[0] as f32 - x).abs() < 12.0;
            assert_eq!(births.iter().filter(is_there).count(), 1, "{births:#?}");
        }
    }
}

#[test]
fn a_splash_stands_out_of_the_pool_whichever_way_gravity_pulls() {
    let elements = json!([body(rect(420.0, 0.0, 480.0, 360.0)), body(disc(300.0, 180.0, 20.0))]);
    let sideways = json!({ "world": { "cell": 4, "gravity": [GRAVITY, 0] }, "elements": elements });
    let elements = json!([body(disc(340.0, 180.0, 70.0)), moving(disc(150.0, 180.0, 16.0), [300.0, 0.0])]);
    let weightless = json!({ "world": { "cell": 4, "gravity": [0, 0] }, "elements": elements });
    for (changes, surface) in [(sideways, 420.0), (weightless, 270.0)] {
        let (impact, _) = only(births(&take(changes, 20), 24.0), ImpactKind::Plunge);
        assert_near(impact.at[0] as f32, surface, 8.0);
        assert!(impact.normal[0] < -0.98, "{impact:?}");
    }
}

#[test]
fn a_slanting_drop_leans_its_splash_and_one_on_a_ramp_splats_along_its_normal() {
    let slanting = moving(disc(100.0, 220.0, 16.0), [250.0, 200.0]);
    let (impact, _) = only(impacts(json!([pool(), slanting]), 12), ImpactKind::Plunge);
    assert!(impact.normal[1] < -0.999 && impact.axis[0] > 0.25, "{impact:?}");

    let ramp = json!({ "kind": "obstacle", "path": "M120 200 L360 320 H120 Z" });
    let (impact, _) = only(impacts(json!([ramp, body(disc(240.0, 100.0, 20.0))]), 22), ImpactKind::Splat);
    let normal = Vec2::new(1.0, -2.0).normalize();
    assert!(normal.distance(impact.normal.map(|it| it as f32).into()) < 0.05, "{impact:?}");
    assert_near(impact.at[1] as f32, 200.0 + 0.5 * (impact.at[0] as f32 - 120.0), 3.0);
}

#[test]
fn a_splat_on_a_bumpy_floor_stands_upright() {
    let bumps = String::from_iter((0..=20).map(|bump| format!(" L{} {}", 24 * bump, 300 + 5 * (bump % 2))));
    let floor = json!({ "kind": "obstacle", "path": format!("M0 360{bumps} V360 Z") });
    for x in [228.0, 252.0] {
        let (impact, _) = only(impacts(json!([floor, body(disc(x, 180.0, 24.0))]), 18), ImpactKind::Splat);
        assert!(impact.normal[0].abs() < 0.07, "{impact:?}");
    }
}

#[test]
fn a_stone_and_a_keyed_diver_each_plunge_once_as_wide_as_they_are() {
    let stone = json!({ "kind": "float", "path": disc(240.0, 150.0, 20.0), "density": 2.5 });
    let offset =
        json!({ "keys": [{ "frame": 1, "value": [0, 0], "ease": "linear" }, { "frame": 13, "value": [0, 180] }] });
    let diver = json!({ "kind": "obstacle", "path": disc(240.0, 150.0, 20.0), "offset": offset });
    for (solid, speed) in [(stone, (2.0 * GRAVITY * 120.0).sqrt()), (diver, 360.0)] {
        let (impact, _) = only(impacts(json!([pool(), solid]), 26), ImpactKind::Plunge);
        assert_near(impact.speed as f32, speed, 0.12 * speed);
        assert_near(impact.width as f32, 46.0, 8.0);
        assert_near(impact.at[1] as f32, LEVEL, 3.0);
    }
}

#[test]
fn a_wave_bursts_up_a_sea_wall_and_its_jet_is_thrown() {
    let wall = json!({ "kind": "obstacle", "path": rect(300.0, 250.0, 380.0, 370.0) });
    let wave = moving("M20 320 C60 240 160 240 250 320 Z".into(), [260.0, 0.0]);
    let records = take(shot(json!([body(rect(0.0, 320.0, 300.0, 360.0)), wave, wall])), 26);
    let greatest =
        births(&records, 24.0).into_iter().map(|(impact, _)| impact).max_by(|a, b| a.width.total_cmp(&b.width));
    let impact = greatest.unwrap();
    assert!(impact.kind == ImpactKind::Surge && impact.axis[1] < -0.9 && impact.width > 30.0, "{impact:?}");
    assert!((270.0..302.0).contains(&impact.at[0]) && (230.0..320.0).contains(&impact.at[1]), "{impact:?}");
    assert_thrown_above(230.0, &records[25]);
}

#[track_caller]
fn assert_thrown_above(level: f32, record: &Record) {
    let [all, thrown] = [-1.0, 0.8].map(|least| count(record, |one| at(one).y < level && one.thrown > least));
    assert!(all >= 10 && 10 * thrown > 8 * all, "{thrown} of {all}");
}

#[test]
fn a_hull_throws_a_bow_wave_again_and_again_and_two_jets_clash_in_the_air() {
    let offset =
        json!({ "keys": [{ "frame": 1, "value": [0, 0], "ease": "linear" }, { "frame": 33, "value": [300, 0] }] });
    let hull = json!({ "kind": "obstacle", "path": "M5 265 H95 L78 303 H10 Z", "offset": offset });
    let bow_waves = impacts(json!([pool(), hull]), 30);
    let surges = Vec::from_iter(bow_waves.iter().filter(|(one, _)| one.kind == ImpactKind::Surge));
    assert!(surges.len() >= 2, "{bow_waves:#?}");
    surges.iter().for_each(|(one, time)| assert_near(one.at[0] as f32, 95.0 + 225.0 * time, 45.0));

    let jet =
        |x: f32, way: f32| json!({ "kind": "source", "at": [x, 100], "radius": 9, "velocity": [350.0 * way, -100] });
    let (clash, time) = only(impacts(json!([jet(100.0, 1.0), jet(380.0, -1.0)]), 13), ImpactKind::Surge);
    assert_near(time, 0.4, 0.04);
    assert!((clash.at[0] - 240.0).abs() < 6.0 && clash.axis[1] < -0.95, "{clash:?}");
}

#[test]
fn rest_sloshing_steering_and_gathering_strike_nothing() {
    let lift = json!({ "kind": "stroke", "path": "M60 330 C100 120 300 80 420 140", "width": 20, "speed": 300 });
    let target = json!({ "kind": "target", "path": disc(240.0, 120.0, 30.0) });
    let raft = json!({ "kind": "float", "path": rect(200.0, 275.0, 280.0, 300.0) });
    for elements in
        [json!([pool(), raft]), json!([body("M0 250 L480 320")]), json!([pool(), lift]), json!([pool(), target])]
    {
        let records = take(shot(elements.clone()), 30);
        assert_eq!(births(&records, 24.0), [], "{elements}");
        assert_eq!(count(&records[29], |one| one.thrown > 0.0), 0);
    }
}

#[test]
fn a_waterfall_pulses_unevenly_and_the_same_pour_in_a_glass_stays_low() {
    let tap = json!({ "kind": "source", "at": [240, 120], "radius": 9, "velocity": [0, 150] });
    let pulses = impacts(json!([pool(), tap]), 64);
    let gaps = Vec::from_iter(pulses.windows(2).map(|pair| pair[1].1 - pair[0].1));
    assert!(gaps.len() >= 3 && gaps.iter().all(|gap| (0.2..0.95).contains(gap)), "{pulses:#?}");
    assert!(gaps.iter().any(|gap| (gap - gaps[0]).abs() > 0.03), "{gaps:?}");
    assert!(pulses.iter().all(|(pulse, _)| (pulse.at[0] - 240.0).abs() < 30.0), "{pulses:#?}");

    let glass = json!({ "kind": "obstacle", "path": "M200 200 V340 H280 V200", "thickness": 6 });
    let poured = impacts(json!([glass, tap]), 40);
    assert!(!poured.is_empty());
    assert!(poured.iter().all(|(one, _)| height(one) < 0.5 * height(&pulses[0].0)), "{poured:#?}");
}

/// About how high its splash is drawn.
fn height(impact: &Impact) -> f64 {
    1.25 * impact.width.powf(0.6) * (impact.speed.powi(2) / f64::from(GRAVITY)).powf(0.4)
}

#[test]
fn a_whip_throws_a_splash_several_times_its_girth_and_a_bead_one_no_larger_than_a_few_of_itself() {
    let whip = json!({ "kind": "stroke", "path": "M150 120 L300 285", "width": 20, "speed": 250, "feed": true });
    let (first, _) = impacts(json!([pool(), whip]), 26)[0];
    assert!(height(&first) > 4.0 * 20.0 && first.width > 1.5 * 20.0 && first.axis[0] > 0.2, "{first:?}");

    let mut bead = shot(json!([pool(), moving(disc(240.0, 240.0, 3.5), [0.0, 500.0])]));
    bead["world"]["cell"] = 2.into();
    let (impact, _) = births(&take(bead, 5), 24.0)[0];
    assert!((1.5 * 7.0..3.2 * 7.0).contains(&height(&impact)), "{impact:?}");
}

#[test]
fn a_broad_fall_keeps_up_its_beat_at_the_level_of_its_pool() {
    let fall = json!({ "kind": "source", "at": [240, 100], "radius": 26, "velocity": [0, 200] });
    let mut changes = shot(json!([pool(), fall]));
    changes["world"]["edges"] = json!({ "left": "sea", "right": "sea" });
    let mut pulses = births(&take(changes, 84), 24.0);
    pulses.retain(|(one, _)| one.kind == ImpactKind::Plunge && (one.at[0] - 240.0).abs() < 50.0);
    let times = Vec::from_iter(pulses.iter().map(|pulse| pulse.1).chain([83.0 / 24.0]));
    assert!(times.len() > 5 && times.windows(2).all(|pair| pair[1] - pair[0] < 0.65), "{times:?}");
    assert!(pulses.iter().all(|(one, _)| one.at[1] < f64::from(LEVEL) + 25.0), "{pulses:#?}");
}

#[test]
fn the_film_that_a_hose_sends_up_a_wall_is_thrown() {
    let wall = json!({ "kind": "obstacle", "path": rect(350.0, 40.0, 370.0, 370.0) });
    let hose = json!({ "kind": "source", "at": [200, 200], "radius": 9, "velocity": [480, -100] });
    assert_thrown_above(130.0, &take(shot(json!([wall, hose])), 17)[16]);
}

#[test]
fn a_pocket_of_air_leaves_churned_liquid_however_gently_it_closes() {
    let holed = format!("{} M232 322 V338 H248 V322 Z", rect(0.0, LEVEL, 480.0, 360.0));
    let record = take(shot(json!([body(holed)])), 20).pop().unwrap();
    let churned = |near: bool| {
        count(&record, |one| one.churned > 0.0 && (at(one).distance(Vec2::new(240.0, 330.0)) < 25.0) == near)
    };
    assert!(churned(true) >= 10 && churned(false) == 0, "{} and {}", churned(true), churned(false));
    assert!(record.liquid.particles.iter().all(|one| one.impact < 60.0));
}

fn dropped() -> Value {
    shot(json!([pool(), body(disc(240.0, 150.0, 20.0))]))
}

#[test]
fn a_drop_has_flown_as_long_as_it_has_fallen_and_only_its_horns_are_thrown() {
    let records = take(dropped(), 30);
    for particle in &records[12].liquid.particles {
        let is_drop = at(particle).y < LEVEL - 10.0;
        assert_near(particle.flown, if is_drop { 0.5 } else { 0.0 }, 0.02);
        assert_eq!((particle.landed, particle.thrown), (if is_drop { 0.0 } else { 1.0 }, 0.0));
        assert!(!is_drop || particle.launch[1] < 1.1 * GRAVITY / 24.0);
    }
    for pair in records.windows(2) {
        let earlier: BTreeMap<u64, f32> = pair[0].liquid.particles.iter().map(|one| (one.id, one.flown)).collect();
        assert!(pair[1].liquid.particles.iter().all(|one| one.flown > 0.55 * earlier[&one.id] - 0.05));
    }
    assert_thrown_above(LEVEL - 30.0, &records[27]);
    assert_eq!(count(&records[27], |one| at(one).y > LEVEL + 10.0 && one.thrown > 0.1), 0);
}

#[test]
fn an_impact_starts_from_nothing_and_only_ages_and_its_id_follows_the_seed_but_no_later_edit() {
    let (scene, records) = (scene(dropped()), take(dropped(), 24));
    let (impact, time) = only(births(&records, 24.0), ImpactKind::Plunge);
    for pair in records.windows(2) {
        for fraction in [0.0, 0.25, 0.5, 0.75] {
            let age = (f64::from(pair[0].frame - 1) + fraction) / 24.0 - f64::from(time);
            let shown = between(&pair[0], &pair[1], fraction, &scene).impacts;
            assert_eq!(shown.len(), usize::from(age > 0.0));
            for one in shown {
                assert!((one.age - age).abs() < 1e-6 && one.foot().distance(impact.foot()) < 0.1 * impact.width);
                assert_eq!(Impact { age: impact.age, carried: impact.carried, drift: impact.drift, ..one }, impact);
            }
        }
    }
    let (mut reseeded, mut edited) = (dropped(), dropped());
    reseeded["world"]["seed"] = 2.into();
    let late = json!({ "kind": "body", "path": disc(60.0, 60.0, 10.0), "active": [20, 20] });
    edited["elements"].as_array_mut().unwrap().push(late);
    let [reseeded, edited] = [reseeded, edited].map(|changes| take(changes, 24)[23].impacts[0].id);
    assert!(reseeded != impact.id && edited == impact.id && impact.id < 1 << 53);
}

#[test]
fn impacts_are_the_same_from_any_checkpoint_and_at_any_thread_count() {
    let (scene, records) = (scene(dropped()), take(dropped(), 22));
    assert!(!records[21].impacts.is_empty());
    rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().install(|| {
        let mut simulation = Simulation::new(scene.clone()).unwrap();
        for record in &records {
            assert!(record_of(&mut simulation, record.frame) == *record);
            simulation = Simulation::resume(scene.clone(), &simulation.checkpoint());
        }
    });
}

#[test]
fn in_a_loop_an_impact_lives_on_round_the_seam() {
    let scene = scene(dropped());
    let mut simulation = Simulation::new(scene.clone()).unwrap();
    let take = |frame| Ok::<_, LoopTooLarge>(Arc::new(record_of(&mut simulation, frame)));
    let cycle = Cycle::close(&scene, 1..=24, take).unwrap();
    for frame in 1..=24 {
        let [now, next] = [frame, frame + 1].map(|frame| cycle.record(frame).impacts.clone());
        assert_eq!(now.len(), Impact::LONGEST_LIFE as usize);
        for one in next.iter().filter(|one| one.age > 1.0 / 24.0) {
            assert!(now.iter().any(|was| (one.age - was.age - 1.0 / 24.0).abs() < 1e-9 && was.at == one.at));
        }
    }
}
