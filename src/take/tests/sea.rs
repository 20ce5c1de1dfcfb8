//! Sea edges, against linear wave theory and against what was drawn.

use std::f32::consts::TAU;

use super::*;

/// The area of a particle in a `sea`.
const GRAIN: f32 = 16.0;

/// A world with sea at both sides, changed by `changes`.
fn sea(changes: Value) -> Value {
    let mut world = json!({ "cell": 8, "edges": { "left": "sea", "right": "sea" } });
    world.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    world
}

/// The mean thickness of the liquid between two places across the canvas.
fn thickness(record: &Record, from: f32, to: f32) -> f32 {
    count(record, |one| (from..to).contains(&at(one).x)) as f32 * GRAIN / (to - from)
}

fn last(changes: Value, frame: Frame) -> Record {
    record_of(&mut Simulation::new(scene(changes)).unwrap(), frame)
}

/// The flow is projected on Airy's wave running each way, over a whole period and a whole wavelength.
#[test]
fn a_swell_has_the_height_and_the_length_of_linear_theory_and_is_not_reflected() {
    let (depth, frequency) = (144.0, TAU / 1.25);
    let wavenumber = (0..50).fold(0.01, |k: f32, _| 0.5 * (k + frequency * frequency / (2000.0 * (k * depth).tanh())));
    for (from, heading) in [("left", 1.0), ("right", -1.0)] {
        let world = sea(json!({ "swell": { "from": from, "height": 20, "period": 1.25 } }));
        let take = take(json!({ "world": world, "elements": [body("M0 216 H480")] }), 180);
        let wave = |heading: f32, span: [f32; 2]| {
            let (mut sum, mut total) = (Vec2::ZERO, 0.0);
            for record in &take[150..] {
                let span = span.map(|fraction| fraction * TAU / wavenumber);
                for one in record.liquid.particles.iter().filter(|one| (span[0]..span[1]).contains(&at(one).x)) {
                    let profile = frequency * (wavenumber * (360.0 - at(one).y)).cosh() / (wavenumber * depth).sinh();
                    let phase = heading * wavenumber * at(one).x - frequency * record.frame as f32 / 24.0;
                    sum += Vec2::from_angle(phase) * velocity(one).x * profile;
                    total += 0.5 * profile * profile;
                }
            }
            2.0 * sum / total
        };
        let [height, reflected] = [heading, -heading].map(|heading| wave(heading, [0.0, 1.0]).length());
        assert_near(height, 20.0, 2.5);
        assert!(reflected < 0.12 * height, "{reflected} of {height} comes back");
        // Half a wavelength on, the phase has slipped by π times the error of length.
        assert_near(wave(heading, [0.0, 0.5]).angle_to(wave(heading, [0.5, 1.0])) / (0.5 * TAU), 0.0, 0.05);
    }
}

#[test]
fn a_swell_that_is_keyed_off_leaves_a_calm_sea() {
    let world = sea(json!({ "swell": { "height": keys(&[(24, json!(40)), (36, json!(0))]), "period": 1.2 } }));
    let take = take(json!({ "world": world, "elements": [body("M0 240 H480")] }), 150);
    let speed = |record: &Record| quantile(record, 0.95, |one| velocity(one).length());
    assert!(speed(&take[35]) > 40.0 && speed(&take[149]) < 8.0, "{} then {}", speed(&take[35]), speed(&take[149]));
}

#[test]
fn a_calm_sea_lies_still_and_keeps_its_particles() {
    let take = take(json!({ "world": sea(json!({})), "elements": [body("M0 243 H480")] }), 72);
    assert_eq!(take[71].liquid.particles.len(), take[0].liquid.particles.len());
    assert!(quantile(&take[71], 1.0, |one| velocity(one).length()) < 3.0);
}

#[test]
fn a_wave_leaves_with_its_water_and_what_flies_out_is_gone() {
    let wave = json!({ "kind": "body", "path": "M0 150 C80 120 150 200 200 240 H0 Z", "velocity": [300, 0] });
    let jet = json!({ "kind": "source", "at": [400, 80], "radius": 10, "velocity": [700, 0], "active": [1, 24] });
    let take = take(json!({ "world": sea(json!({})), "elements": [body("M0 240 H480"), wave, jet] }), 120);
    assert!(take.iter().all(|record| count(record, |one| at(one).x > 680.0 && at(one).y < 170.0) == 0));
    for from in [0.0, 120.0, 240.0, 360.0] {
        assert_near(thickness(&take[119], from, from + 120.0), 120.0, 4.0);
    }
}

#[test]
fn a_sea_makes_up_what_a_sink_takes() {
    let sink = json!({ "kind": "sink", "path": rect(200.0, 300.0, 280.0, 360.0), "active": [1, 12] });
    let record = last(json!({ "world": sea(json!({})), "elements": [body("M0 240 H480"), sink] }), 120);
    assert_near(thickness(&record, 0.0, 480.0), 120.0, 3.0);
}

#[test]
fn a_wavering_line_gives_one_level_and_no_current() {
    let record = last(json!({ "world": sea(json!({})), "elements": [body("M3 225 C160 270 320 210 477 255")] }), 96);
    assert_near(thickness(&record, 0.0, 480.0), 120.0, 3.0);
    assert_near(mean(&record, velocity).x, 0.0, 3.0);
}

#[test]
fn a_pool_that_reaches_one_side_keeps_its_level_and_the_other_side_stays_dry() {
    let beach = json!({ "kind": "obstacle", "path": "M100 360 L360 180 L400 360 Z" });
    let record = last(json!({ "world": sea(json!({})), "elements": [beach, body("M0 240 H280")] }), 48);
    assert_near(thickness(&record, -200.0, 80.0), 120.0, 2.0);
    assert_eq!(count(&record, |one| at(one).x > 300.0), 0);
}

#[test]
fn a_river_that_comes_in_on_a_ledge_never_runs_dry_and_leaves_by_a_side_with_no_pool() {
    let ledge = json!({ "kind": "obstacle", "path": "M0 150 H160" });
    let take = take(json!({ "world": sea(json!({})), "elements": [ledge, body(rect(0.0, 90.0, 160.0, 150.0))] }), 144);
    let on_ledge = |record: &Record| count(record, |one| (0.0..160.0).contains(&at(one).x) && at(one).y < 150.0);
    // Behind a broken dam the depth settles at four ninths of the reservoir's (Ritter 1892).
    for record in [&take[95], &take[143]] {
        assert_near(on_ledge(record) as f32 / on_ledge(&take[0]) as f32, 4.0 / 9.0, 0.12);
    }
    assert_eq!(count(&take[5], |one| at(one).x < 100.0 && at(one).y > 150.0), 0);
    let leaving = |one: &Particle| at(one).x > 480.0;
    assert!(count(&take[143], leaving) > 50 && thickness(&take[143], 480.0, 780.0) < 30.0);
    assert_eq!(count(&take[143], |one| leaving(one) && velocity(one).x < 0.0), 0);
}

#[test]
fn oil_on_the_sea_stays_on_it() {
    let oil = json!({ "kind": "body", "path": "M0 216 H480", "liquid": "oil" });
    let liquids = json!([{}, { "name": "oil", "density": 0.7 }]);
    let record =
        last(json!({ "world": sea(json!({})), "liquids": liquids, "elements": [body("M0 264 H480"), oil] }), 48);
    assert_near(thickness(&record, 0.0, 480.0), 144.0, 2.0);
    assert_eq!(count(&record, |one| (one.liquid == 1) != (at(one).y < 264.0)), 0);
}

#[test]
fn a_sea_lies_across_gravity_whichever_way_that_is() {
    let world = sea(json!({ "gravity": [-2000, 0], "edges": { "top": "sea", "bottom": "sea" } }));
    let elements = [body(rect(0.0, 0.0, 120.0, 360.0)), body(disc(170.0, 180.0, 45.0))];
    let record = last(json!({ "world": world, "elements": elements }), 120);
    assert_near(count(&record, |one| (0.0..360.0).contains(&at(one).y)) as f32 * GRAIN / 360.0, 120.0, 3.0);
}

#[test]
fn a_stone_sinks_out_of_sight_through_a_floor_that_is_sea() {
    let world = sea(json!({ "cell": 12, "edges": { "left": "sea", "right": "sea", "bottom": "sea" } }));
    let stone = json!({ "kind": "float", "path": disc(240.0, 280.0, 30.0), "density": 3 });
    let record = last(json!({ "world": world, "elements": [body("M0 240 H480"), stone] }), 96);
    assert!(record.floats[0].centre[1] > 400.0);
    assert_near(quantile(&record, 0.005, |one| at(one).y), 243.0, 6.0);
}

#[test]
fn a_pool_that_appears_later_brings_its_sea_then() {
    let pool = json!({ "kind": "body", "path": "M0 240 H480", "active": [4, 4] });
    let take = take(json!({ "world": sea(json!({})), "elements": [pool] }), 12);
    assert_eq!(take[2].liquid.particles.len(), 0);
    [&take[3], &take[11]].into_iter().for_each(|record| assert_near(thickness(record, -280.0, 760.0), 120.0, 1.0));
}
