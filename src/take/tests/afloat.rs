//! Floats, and liquids of several densities.

use std::f32::consts::PI;

use super::*;

fn float(path: String, density: f32) -> Value {
    json!({ "kind": "float", "path": path, "density": density })
}

fn centre(record: &Record, index: usize) -> Vec2 {
    record.floats[index].centre.map(|value| value as f32).into()
}

#[test]
fn a_plank_floats_as_deep_as_its_density_says() {
    for density in [0.05, 0.4, 0.75] {
        let elements = [body(rect(0.0, 220.0, 240.0, 360.0)), float(rect(50.0, 178.0, 190.0, 218.0), density)];
        let records = take(json!({ "canvas": { "width": 240 }, "elements": elements }), 110);
        let height = records[60..].iter().map(|record| centre(record, 0).y).sum::<f32>() / 50.0;
        let level = 220.0 - 140.0 * 40.0 * density / 240.0;
        assert_near((height + 20.0 - level) / 40.0, density, 0.07);
    }
}

#[test]
fn a_disc_under_liquid_sets_off_as_its_added_mass_says() {
    // A disc must shove aside its own area of liquid, so a = g (ρ - 1) / (ρ + 1), however light it is.
    for density in [0.02, 0.5, 3.0] {
        let elements = [body(rect(0.0, 20.0, 480.0, 360.0)), float(disc(240.0, 190.0, 30.0), density)];
        let records = take(json!({ "elements": elements }), 2);
        let right = 2000.0 * (density - 1.0) / (density + 1.0) / 24.0;
        assert_near(records[1].floats[0].velocity[1] as f32, right, 0.15 * right.abs());
    }
}

#[test]
fn a_float_hands_its_momentum_to_the_liquid() {
    let mut ball = float(disc(110.0, 180.0, 24.0), 2.0);
    ball["velocity"] = json!([400, 0]);
    let changes = json!({ "world": { "gravity": [0, 0] }, "elements": [body(disc(210.0, 180.0, 60.0)), ball] });
    let (last, mass) = (&take(changes, 9)[8], 2.0 * PI * 24.0 * 24.0);
    let (kept, given) =
        (mass * last.floats[0].velocity[0] as f32, last.liquid.particles.iter().map(velocity).sum::<Vec2>().x);
    assert!(kept < 0.7 * 400.0 * mass);
    assert_near((kept + given * AREA) / (400.0 * mass), 1.0, 0.1);
}

#[test]
fn floats_fall_freely_and_pile_on_an_obstacle() {
    let shelf = json!({ "kind": "obstacle", "path": "M100 300 H380", "thickness": 12 });
    let elements = [shelf, float(rect(180.0, 150.0, 300.0, 190.0), 1.0), float(rect(210.0, 40.0, 270.0, 80.0), 3.0)];
    let records = take(json!({ "elements": elements }), 40);
    let heights = |record: &Record| {
        let [one, other] = [0, 1].map(|index| centre(record, index).y);
        [one.min(other), one.max(other)]
    };
    assert_near(heights(&records[6])[0], 60.0 + 1000.0 * 0.25 * 0.25, 5.0);
    assert_near(heights(&records[39])[1], 274.0, 1.5);
    assert_near(heights(&records[39])[0], 234.0, 2.0);
}

#[test]
fn a_moving_obstacle_carries_a_float() {
    let lift = keys(&[(1, json!([0, 0])), (24, json!([80, -120]))]);
    let tray = json!({ "kind": "obstacle", "path": "M100 260 V300 H300 V260", "thickness": 12, "offset": lift });
    let last = &take(json!({ "elements": [tray, float(rect(170.0, 264.0, 230.0, 294.0), 1.0)] }), 30)[29];
    assert_near(centre(last, 0).y, 159.0, 1.5);
    assert_near(centre(last, 0).x, 280.0, 25.0);
}

#[test]
fn a_sunken_stone_lies_still_and_keeps_the_liquid_out() {
    let elements = [body(rect(0.0, 200.0, 240.0, 360.0)), float(rect(80.0, 280.0, 160.0, 320.0), 2.5)];
    let last = &take(json!({ "canvas": { "width": 240 }, "elements": elements }), 96)[95];
    assert_near(centre(last, 0).y, 340.0, 2.0);
    assert!(quantile(last, 0.99, |particle| velocity(particle).length()) < 25.0);
    assert!(count(last, |particle| (at(particle) - centre(last, 0)).abs().cmplt(Vec2::new(37.0, 17.0)).all()) == 0);
}

#[test]
fn a_cork_that_starts_flat_on_the_floor_comes_up() {
    for left in [70.0, 73.0, 61.0] {
        let elements = [body(rect(0.0, 200.0, 240.0, 360.0)), float(rect(left, 330.0, left + 100.0, 360.0), 0.5)];
        let records = take(json!({ "canvas": { "width": 240 }, "elements": elements }), 72);
        // It starts at 345, and is three cells clear of the floor within a second.
        assert!(centre(&records[23], 0).y < 333.0, "from {left}, it has only got to {}", centre(&records[23], 0));
        assert_near(centre(&records[71], 0).y, 206.0, 12.0);
    }
}

/// The kinematic viscosity at a setting of the dial, in px²/s, as the manual gives it.
fn kinematic_viscosity(dial: f32) -> f32 {
    100.0 * (4f32.powf(dial - 4.0) - 1.0)
}

#[test]
fn a_disc_between_walls_meets_faxens_drag_at_any_frame_rate() {
    let mut ratios = Vec::new();
    for (dial, density, radius, fps) in
        [(8.0, 2.0, 30.0, 24), (8.0, 2.0, 30.0, 72), (7.0, 0.5, 24.0, 24), (9.0, 6.0, 36.0, 12)]
    {
        let changes = json!({
            "canvas": { "width": 240, "height": 420, "fps": fps },
            "liquids": [{ "viscosity": dial }],
            "elements": [body(rect(0.0, 30.0, 240.0, 420.0)), float(disc(120.0, 225.0, radius), density)],
        });
        let records = take(changes, fps + 1);
        let speed = 2.0 * (centre(&records[fps as usize], 0).y - centre(&records[fps as usize / 2], 0).y);
        // Faxén 1946: F = 4πμU / (ln(1/k) − 0.9157 + 1.7244k²).
        let (k, weight) = (radius / 120.0, (density - 1.0) * PI * radius * radius * 2000.0);
        let right = weight * ((1.0 / k).ln() - 0.9157 + 1.7244 * k * k) / (4.0 * PI * kinematic_viscosity(dial));
        ratios.push(speed / right);
    }
    ratios.into_iter().for_each(|ratio| assert_near(ratio, 1.0, 0.07));
}

#[test]
fn a_plank_at_its_own_draught_stays_there_at_any_viscosity() {
    let mut all = Vec::new();
    for dial in [5.0, 8.0, 10.0] {
        let elements = [body(rect(0.0, 220.0, 240.0, 360.0)), float(rect(70.0, 208.0, 170.0, 248.0), 0.7)];
        let changes = json!({ "canvas": { "width": 240 }, "liquids": [{ "viscosity": dial }], "elements": elements });
        all.push(centre(&take(changes, 72)[71], 0).y);
    }
    all.into_iter().for_each(|y| assert_near(y, 228.0, 3.0));
}

#[test]
fn liquid_that_is_shut_in_holds_a_piston_up() {
    let mut all = Vec::new();
    for (dial, density) in [(1.0, 3.0), (1.0, 15.0), (7.0, 3.0)] {
        let elements = [body(rect(0.0, 240.0, 120.0, 360.0)), float(rect(0.0, 200.0, 120.0, 240.0), density)];
        let changes = json!({ "canvas": { "width": 120 }, "liquids": [{ "viscosity": dial }], "elements": elements });
        let records = take(changes, 72);
        all.push((centre(&records[71], 0).y, records[71].liquid.particles.len(), records[0].liquid.particles.len()));
    }
    for (height, left, at_first) in all {
        assert_near(height, 220.0, 3.0);
        assert_eq!(left, at_first);
    }
}

#[test]
fn thick_liquid_slows_a_sinking_ball() {
    let sunk = |viscosity: f32| {
        let elements = [body(rect(0.0, 60.0, 240.0, 360.0)), float(disc(120.0, 110.0, 24.0), 2.0)];
        let changes =
            json!({ "canvas": { "width": 240 }, "liquids": [{ "viscosity": viscosity }], "elements": elements });
        centre(&take(changes, 16)[15], 0).y - 110.0
    };
    let [water, honey] = [1.0, 8.0].map(sunk);
    assert!(honey > 0.0 && honey < 0.4 * water, "{honey} in honey, {water} in water");
}

#[test]
fn floats_and_mixed_liquids_carry_on_from_a_checkpoint_with_the_same_bits() {
    let oil = json!({ "kind": "body", "path": disc(140.0, 300.0, 40.0), "liquid": "oil" });
    let elements = [body("M0 220 H480"), oil, float("M250 120 H380 L350 170 H300 L290 140 Z".into(), 0.4)];
    let liquids = json!([{}, { "name": "oil", "density": 0.7, "tension": 3 }]);
    let scene = scene(json!({ "liquids": liquids, "elements": elements }));
    let mut whole = Simulation::new(scene.clone()).unwrap();
    record_of(&mut whole, 9);
    let mut resumed = Simulation::resume(scene, &whole.checkpoint());
    assert!(record_of(&mut whole, 16) == record_of(&mut resumed, 16));
}

#[test]
fn the_lighter_liquid_ends_on_top_unmixed() {
    let oil = json!({ "kind": "body", "path": "M0 310 L240 280 V360 H0 Z", "liquid": "oil" });
    let elements = [oil, body("M0 220 H240 V280 L0 310 Z")];
    let liquids = json!([{}, { "name": "oil", "density": 0.7 }]);
    let last = &take(json!({ "canvas": { "width": 240 }, "liquids": liquids, "elements": elements }), 200)[199];
    let oil = count(last, |particle| particle.liquid == 1);
    let boundary = quantile(last, oil as f32 / last.liquid.particles.len() as f32, |particle| at(particle).y);
    assert!(count(last, |particle| particle.liquid == 1 && at(particle).y < boundary) as f32 > 0.92 * oil as f32);
}

#[test]
fn tension_rounds_one_liquid_inside_another() {
    let wax = json!({ "kind": "body", "path": rect(70.0, 160.0, 170.0, 200.0), "liquid": "wax" });
    let changes = json!({
        "canvas": { "width": 240 },
        "world": { "gravity": [0, 0] },
        "liquids": [{ "viscosity": 5 }, { "name": "wax", "tension": 5, "viscosity": 5 }],
        "elements": [wax, body(rect(0.0, 60.0, 240.0, 300.0))],
    });
    let mut wax = take(changes, 48).remove(47);
    wax.liquid.particles.retain(|particle| particle.liquid == 1);
    let (middle, radius) = (mean(&wax, at), (100.0 * 40.0 / PI).sqrt());
    assert_near(quantile(&wax, 0.99, |particle| at(particle).distance(middle)), radius, 4.0);
}
