//! What deep water does and a slice of it would not: cavities close, eddies die and a pour stays in its glass.

use super::*;

fn particles_within(record: &Record, middle: Vec2, radius: f32) -> usize {
    count(record, |one| at(one).distance(middle) < radius)
}

/// A shape with a round hole in it.
fn holed(shape: String, [x, y, radius]: [f32; 3]) -> String {
    let [left, right] = [x - radius, x + radius];
    format!("{shape} M{left} {y} A{radius} {radius} 0 0 0 {right} {y} A{radius} {radius} 0 0 0 {left} {y} Z")
}

#[test]
fn a_cavity_closes_promptly_and_throws_nothing_up() {
    let pool = body(holed(rect(0.0, 160.0, 480.0, 360.0), [240.0, 270.0, 45.0]));
    let take = take(json!({ "elements": [pool] }), 36);
    let filled = |record| particles_within(record, Vec2::new(240.0, 270.0), 42.0) as f32 * AREA / 5542.0;
    assert!(filled(&take[0]) == 0.0 && filled(&take[2]) < 0.8 && filled(&take[9]) > 0.93);
    for record in &take {
        assert!(quantile(record, 0.0, |one| at(one).y) > 155.0);
        assert!(quantile(record, 0.99, |one| velocity(one).length()) < 250.0);
    }
    assert_near(depth(&take[35]), 200.0 - 6362.0 / 480.0, 3.0);
}

#[test]
fn liquid_keeps_its_holes_as_it_falls_and_while_a_target_holds_it() {
    let ring = |y| holed(disc(240.0, y, 70.0), [240.0, y, 25.0]);
    let falling = &take(json!({ "elements": [body(ring(80.0))] }), 10)[9];
    assert_eq!(particles_within(falling, mean(falling, at), 20.0), 0);
    let target = json!({ "kind": "target", "path": ring(292.0) });
    let held = &take(json!({ "elements": [body(ring(292.0)), target] }), 48)[47];
    assert_eq!(particles_within(held, Vec2::new(240.0, 292.0), 15.0), 0);
}

#[test]
fn the_air_behind_a_waterfall_and_under_a_lid_is_left_alone() {
    let cliff = json!({ "kind": "obstacle", "path": rect(0.0, 120.0, 120.0, 360.0) });
    let river = json!({ "kind": "source", "at": [90, 102], "radius": 16, "velocity": [300, 0] });
    let fall = &take(json!({ "elements": [cliff, river, body(rect(120.0, 320.0, 480.0, 360.0))] }), 30)[29];
    assert_eq!(particles_within(fall, Vec2::new(145.0, 220.0), 20.0), 0);

    let jar = json!({ "kind": "obstacle", "path": rect(180.0, 200.0, 300.0, 340.0), "filled": false });
    let shut = &take(json!({ "elements": [jar, body(rect(180.0, 225.0, 300.0, 340.0))] }), 24)[23];
    assert!(quantile(shut, 0.0, |one| at(one).y) > 223.0);
}

#[test]
fn a_barrel_keeps_its_air_until_its_lip_falls_in() {
    let wave = "M0 310 H60 C130 300 160 208 240 208 C280 208 297 240 297 275 V310 H480 V360 H0 Z";
    let [barrel, deep] = [wave.into(), rect(0.0, 150.0, 480.0, 360.0)].map(|shape| {
        let changes =
            json!({ "world": { "gravity": [0, 500] }, "elements": [body(holed(shape, [240.0, 265.0, 45.0]))] });
        particles_within(&take(changes, 6)[5], Vec2::new(240.0, 275.0), 30.0) as f32 * AREA / 2827.0
    });
    assert!(barrel < 0.06 && deep > 0.5, "{barrel} and {deep}");
}

#[test]
fn an_eddy_dies_but_a_rigid_spin_does_not() {
    let energy = |record: &Record| mean(record, |one| velocity(one).powf(2.0)).element_sum();
    let spinning = json!({ "kind": "body", "path": disc(240.0, 180.0, 80.0), "spin": 360 });
    let kept = |viscosity: f64, elements: Value| {
        let liquids = json!([{ "viscosity": viscosity }]);
        let take = take(json!({ "world": { "gravity": [0, 0] }, "liquids": liquids, "elements": elements }), 48);
        energy(&take[47]) / energy(&take[0])
    };
    let stirred = json!([spinning, body(rect(0.0, 0.0, 480.0, 360.0))]);
    let [ideal, water] = [0.0, 1.0].map(|viscosity| kept(viscosity, stirred.clone()));
    assert!(water < 0.5 * ideal, "{water} against {ideal}");

    let drop = json!({ "kind": "body", "path": disc(240.0, 180.0, 80.0), "spin": 90 });
    let [ideal, water] = [0.0, 1.0].map(|viscosity| kept(viscosity, json!([drop])));
    assert!(water > 0.9 * ideal, "{water} against {ideal}");
}

#[test]
fn a_stream_that_glances_off_a_peg_falls_freely_from_it() {
    let peg = json!({ "kind": "obstacle", "path": disc(246.0, 200.0, 10.0) });
    let tap = json!({ "kind": "source", "at": [240, 20], "radius": 14, "velocity": [0, 400], "active": [1, 12] });
    let take = take(json!({ "world": { "cell": 4, "edges": { "bottom": "open" } }, "elements": [peg, tap] }), 32);
    let left = count(&take[31], |one| (210.0..300.0).contains(&at(one).y) && velocity(one).length() < 300.0);
    assert!(left < 20, "{left} particles hang in the air");
}

#[test]
fn a_pour_fills_its_glass_from_the_bottom_and_stays_in_it() {
    for (radius, aim) in [(10, 0), (14, 90)] {
        let glass = json!({ "kind": "obstacle", "path": "M175 170 L185 345 H295 L305 170" });
        let tap =
            json!({ "kind": "source", "at": [220, 30], "radius": radius, "velocity": [aim, 350], "active": [1, 24] });
        let take = take(json!({ "world": { "cell": 4 }, "elements": [glass, tap] }), 60);
        let is_spilt = |one: &Particle| (at(one).x - 240.0).abs() > 66.0 || at(one).y > 345.0;
        assert!(count(&take[59], is_spilt) * 100 < take[59].liquid.particles.len());
        for record in &take[28..] {
            let bottom = count(record, |one| !is_spilt(one) && at(one).y > 322.0);
            assert!(bottom as f32 * 4.0 > 0.9 * 105.0 * 20.0, "{bottom} on frame {}", record.frame);
        }
    }
}
