//! The faults that users of liquid solvers report.

use super::*;

fn speed(particle: &Particle) -> f32 {
    velocity(particle).length()
}

#[test]
fn a_violent_shot_keeps_its_volume_and_comes_to_rest() {
    let stir = json!({ "kind": "stroke", "path": "M40 340 H400 L440 200 L300 60", "speed": 1500, "width": 50, "active": [1, 120] });
    let take = take(json!({ "elements": [body("M0 240 H480"), stir] }), 720);
    assert!(quantile(&take[100], 0.9, speed) > 500.0);
    assert_near(depth(&take[719]), 120.0, 1.5);
    assert_near(quantile(&take[719], 0.99, speed), 0.0, 12.0);
}

#[test]
fn a_source_under_the_surface_raises_the_pool_by_its_rate() {
    for velocity in [[0, 0], [0, -200]] {
        let spring = json!({ "kind": "source", "at": [240, 330], "radius": 15, "rate": 6000, "velocity": velocity, "active": [1, 48] });
        let take = take(json!({ "elements": [body("M0 270 H480"), spring] }), 144);
        assert_near(depth(&take[143]), 90.0 + 12_000.0 / 480.0, 1.5);
    }
}

#[test]
fn a_thin_flask_that_is_thrown_and_turned_leaks_nothing() {
    let flask = json!({
        "kind": "obstacle", "path": "M60 120 H180 L200 240 H40 Z", "filled": false, "thickness": 0.1,
        "offset": keys(&[(1, json!([0, 0])), (5, json!([240, -20])), (9, json!([0, 20])), (13, json!([200, 0])), (18, json!([0, 0]))]),
        "rotation": keys(&[(1, json!(0)), (18, json!(720))]),
    });
    let take = take(json!({ "elements": [flask, body("M52 180 H188 L197 238 H43 Z")] }), 120);
    let is_inside =
        |particle: &Particle| (at(particle) - Vec2::new(120.0, 180.0)).abs().cmplt(Vec2::new(80.0, 60.0)).all();
    assert_eq!(count(&take[119], is_inside), take[0].liquid.particles.len());
    // It rocks for four seconds.
    assert_near(mean(&take[119], at).y, mean(&take[0], at).y, 1.5);
}

#[test]
fn a_cup_that_changes_shape_leaks_nothing() {
    let path = keys(&[(1, json!("M100 40 V300 H380 V40")), (10, json!("M180 10 L150 250 H330 L300 10"))]);
    let take = take(
        json!({ "elements": [{ "kind": "obstacle", "path": path, "thickness": 1 }, body(rect(100.0, 270.0, 380.0, 300.0))], "world": { "gravity": [0, 6000] } }),
        48,
    );
    assert_eq!(count(&take[47], |particle| at(particle).y < 250.0), take[0].liquid.particles.len());
}

#[test]
fn a_fast_jet_passes_no_wall_however_thin() {
    for path in ["M300 -10 L340 370", "M300 -10 L340 370 H340.5 L300.5 -10 Z"] {
        let jet = json!({ "kind": "source", "at": [30, 180], "radius": 8, "velocity": [9000, 0], "active": [1, 3] });
        let take = take(json!({ "elements": [jet, { "kind": "obstacle", "path": path, "thickness": 0 }] }), 10);
        assert!(take[9].liquid.particles.len() > 1900);
        assert_eq!(count(&take[9], |particle| at(particle).x > 300.0 + (at(particle).y + 10.0) * 40.0 / 380.0), 0);
    }
}

#[test]
fn flow_on_one_side_of_a_thin_wall_does_not_stir_the_other() {
    let stir = json!({ "kind": "stroke", "path": "M215 350 V250", "speed": 400, "width": 30, "pull": 0 });
    let wall = json!({ "kind": "obstacle", "path": "M243 -10 V370", "thickness": 1 });
    let mut last = take(json!({ "elements": [body("M0 210 H480"), wall, stir] }), 36).remove(35);
    assert!(quantile(&last, 0.95, speed) > 100.0);
    last.liquid.particles.retain(|particle| at(particle).x > 243.0);
    assert_near(quantile(&last, 0.99, speed), 0.0, 4.0);
}

#[test]
fn a_pool_between_slanted_banks_lies_still_with_no_creep_or_pits() {
    for (level, foot) in [(200.0, 150.0), (213.0, 90.0), (226.4, 210.0)] {
        let banks = format!("M0 120 L{foot} 360 H0 Z M480 150 V360 H290 Z");
        let take =
            take(json!({ "elements": [{ "kind": "obstacle", "path": banks }, body(format!("M0 {level} H480"))] }), 192);
        let last = &take[191];
        assert_near(quantile(last, 0.99, speed), 0.0, 5.0);
        assert!(quantile(last, 0.0, |particle| at(particle).y) > level - 3.0);
        let shore = (0..=20)
            .map(|i| Vec2::new(foot, 360.0).lerp(Vec2::new(0.0, 120.0), i as f32 / 20.0))
            .filter(|point| point.y > level + 6.0);
        assert!(shore.into_iter().all(|point| count(last, |particle| at(particle).distance(point) < 6.0) > 0));
    }
}

#[test]
fn liquid_lets_go_of_a_ceiling() {
    let take = take(
        json!({ "elements": [{ "kind": "obstacle", "path": rect(0.0, 0.0, 480.0, 40.0) }, body(rect(90.0, 40.0, 390.0, 90.0))] }),
        9,
    );
    assert_near(mean(&take[8], velocity).y / (2000.0 / 3.0), 1.0, 0.06);
    assert_eq!(count(&take[8], |particle| at(particle).y < 60.0), 0);
}

/// The fewest and the most particles in any 12 px of the stream's length.
fn evenness(record: &Record, along: impl Fn(Vec2) -> f32, stretch: std::ops::Range<i32>) -> [usize; 2] {
    let counts = stretch
        .step_by(12)
        .map(|from| count(record, |particle| (0.0..12.0).contains(&(along(at(particle)) - from as f32))));
    [counts.clone().min().unwrap(), counts.max().unwrap()]
}

#[test]
fn fast_and_moving_sources_come_out_evenly() {
    let sweep = keys(&[(1, json!([0, -120])), (4, json!([0, 120]))]);
    for offset in [json!([0, 0]), sweep] {
        let jet = json!({ "kind": "source", "at": [20, 180], "radius": 9, "velocity": [3500, 0], "offset": offset });
        let take = take(json!({ "world": { "gravity": [0, 0] }, "elements": [jet] }), 4);
        let [fewest, most] = evenness(&take[3], |at| at.x, 40..420);
        assert!(fewest >= 19 && most <= 29, "{fewest} to {most}, where 24 are due");
    }
}

#[test]
fn a_falling_stream_thins_without_tearing() {
    for viscosity in [1, 8] {
        let tap = json!({ "kind": "source", "at": [240, 10], "radius": 36, "velocity": [0, 350] });
        let drain = json!({ "kind": "sink", "path": "M0 340 H480" });
        let take = take(json!({ "liquids": [{ "viscosity": viscosity }], "elements": [tap, drain] }), 30);
        let gaps = (20..300)
            .step_by(4)
            .filter(|&y| count(&take[29], |particle| at(particle).distance(Vec2::new(240.0, y as f32)) < 5.0) == 0);
        assert_eq!(gaps.count(), 0);
    }
}

#[test]
fn a_paddle_through_a_pool_neither_loses_liquid_nor_blows_it_up() {
    let offset = keys(&[(1, json!([0, 0])), (25, json!([240, 0])), (49, json!([0, 0]))]);
    let take = take(
        json!({ "elements": [body("M0 260 H480"), { "kind": "obstacle", "path": "M120 180 V330", "offset": offset }] }),
        240,
    );
    assert_eq!(take[239].liquid.particles.len(), take[0].liquid.particles.len());
    assert!(take.iter().all(|record| quantile(record, 0.999, speed) < 1600.0));
    assert!(mean(&take[12], velocity).x > 50.0);
    assert_near(depth(&take[239]), depth(&take[0]), 1.5);
}

#[test]
fn liquid_with_no_room_left_stays_finite_and_calm() {
    let piston = json!({ "kind": "obstacle", "path": rect(-20.0, -200.0, 500.0, 240.0), "offset": keys(&[(1, json!([0, 0])), (25, json!([0, 50]))]) });
    let lid = json!({ "kind": "obstacle", "path": rect(-20.0, -20.0, 500.0, 240.0) });
    let spring = json!({ "kind": "source", "at": [240, 300], "rate": 8000 });
    for elements in [json!([piston, body("M0 200 H480")]), json!([lid, spring, body("M0 200 H480")])] {
        let take = take(json!({ "elements": elements }), 72);
        assert!(take[71].liquid.particles.len() >= take[0].liquid.particles.len());
        assert!(take.iter().all(|record| quantile(record, 1.0, speed) < 400.0));
    }
}

#[test]
fn thick_liquid_keeps_its_spin() {
    let bar = json!({ "kind": "body", "path": rect(170.0, 150.0, 310.0, 210.0), "spin": 60 });
    let take =
        take(json!({ "world": { "gravity": [0, 0] }, "liquids": [{ "viscosity": 9.5 }], "elements": [bar] }), 37);
    let spin = |record: &Record| {
        mean(record, |particle| Vec2::splat((at(particle) - Vec2::new(240.0, 180.0)).perp_dot(velocity(particle)))).x
    };
    assert_near(spin(&take[36]) / spin(&take[0]), 1.0, 0.05);
    assert_near(quantile(&take[36], 1.0, |particle| (at(particle).x - 240.0).abs()), 30.0, 8.0);
}

#[test]
fn a_thread_of_honey_folds_from_side_to_side() {
    let spoon = json!({ "kind": "source", "at": [240, 10], "radius": 10, "velocity": [0, 220] });
    let take = take(
        json!({ "world": { "gravity": [0, 400], "cell": 4 }, "liquids": [{ "viscosity": 8.5 }], "elements": [spoon] }),
        168,
    );
    let sway = |record: &Record| {
        let above_pile = record.liquid.particles.iter().filter(|particle| (200.0..240.0).contains(&at(particle).y));
        above_pile.clone().map(|particle| at(particle).x - 240.0).sum::<f32>() / above_pile.count() as f32
    };
    let mut sides: Vec<bool> =
        take[30..].iter().map(sway).filter(|sway| sway.abs() > 4.0).map(|sway| sway > 0.0).collect();
    sides.dedup();
    assert!(sides.len() >= 4, "it changed sides {} times", sides.len());
}

#[test]
fn tension_makes_a_square_drop_round() {
    let drop = body(rect(210.0, 150.0, 270.0, 210.0));
    let take = take(
        json!({ "world": { "gravity": [0, 0], "cell": 4 }, "liquids": [{ "tension": 4, "viscosity": 5 }], "elements": [drop] }),
        72,
    );
    let centre = mean(&take[71], at);
    assert_near(
        quantile(&take[71], 1.0, |particle| at(particle).distance(centre)),
        60.0 / std::f32::consts::PI.sqrt(),
        1.5,
    );
}

#[test]
fn a_draft_has_the_timing_and_the_main_shapes_of_the_final() {
    let stroke = json!({ "kind": "stroke", "path": "M500 520 C700 400 700 150 450 120", "speed": 900, "width": 70, "active": [12, 30] });
    let shot = |cell: u32| {
        take(
            json!({ "canvas": { "width": 960, "height": 540 }, "world": { "cell": cell }, "elements": [body("M0 240 H260 V540"), stroke] }),
            36,
        )
    };
    let fractions = |record: &Record| {
        let mut fractions = [0.0; 8 * 5];
        for particle in &record.liquid.particles {
            fractions[(at(particle).y / 108.0) as usize * 8 + (at(particle).x / 120.0) as usize] +=
                1.0 / record.liquid.particles.len() as f32;
        }
        fractions
    };
    for (draft, last) in shot(12).iter().zip(&shot(5)) {
        let misplaced: f32 = fractions(draft).iter().zip(fractions(last)).map(|(a, b)| 0.5 * (a - b).abs()).sum();
        assert!(misplaced < 0.08, "{misplaced} of the liquid is elsewhere on frame {}", draft.frame);
    }
}
