use std::f32::consts::{PI, TAU};

use super::*;

fn energy(record: &Record) -> f32 {
    record.particle_systems.energy.total() as f32
}

#[test]
fn a_throw_is_a_parabola_and_drag_gives_a_terminal_speed() {
    let thrown = last(&play(&[emitter(json!({ "velocity": [100, -500], "heaviness": 1 }))], 13))[0];
    assert!(thrown.position.distance(MIDDLE + Vec2::new(50.0, -250.0 + 250.0)) < 0.01);
    let falling = last(&play(&[emitter(json!({ "heaviness": 0.5, "air_drag": 8 }))], 7))[0];
    assert_near(falling.velocity.y, 125.0 * (1.0 - (-2.0_f32).exp()), 0.2);
}

#[test]
fn wind_drag_attractors_and_repulsors_follow_their_formulas_and_keep_to_their_group() {
    let velocity = |force: Value, start: Value, frames| last(&play(&[emitter(start), force], frames))[0].velocity;
    let wind = json!({ "velocity": [100, 0], "grip": 2, "everywhere": true });
    assert_near(velocity(force("wind", wind.clone()), json!({}), 13).x, 100.0 * (1.0 - (-1.0_f32).exp()), 0.1);
    assert_near(velocity(force("drag", wind), json!({ "velocity": [0, 50] }), 13).y, 50.0 * (-1.0_f32).exp(), 0.1);
    // The pull is strongest at 1/√2 of the radius.
    let well = json!({ "at": [140, 180], "radius": 141.42, "acceleration": 240 });
    assert_near(velocity(force("attract", well.clone()), json!({}), 2).x, -10.0, 0.01);
    assert_near(velocity(force("repel", well), json!({}), 2).x, 10.0, 0.01);
    let choosy = || force("wind", json!({ "velocity": [100, 0], "group": "leaves" }));
    assert_eq!(velocity(choosy(), json!({ "group": "stones" }), 3), Vec2::ZERO);
    assert!(velocity(choosy(), json!({ "group": "leaves" }), 3).x > 10.0);
}

#[test]
fn a_vortex_whirls_particles_clockwise_at_its_spin_and_holds_them_in() {
    let vortex = force("vortex", json!({ "spin": 360, "grip": 6, "radius": 300 }));
    let whirled = last(&play(&[emitter(json!({ "at": [320, 180] })), vortex], 49))[0];
    let arm = whirled.position - MIDDLE;
    assert_near(arm.length(), 80.0, 6.0);
    assert_near(arm.perp_dot(whirled.velocity) / arm.length_squared(), TAU, 0.1);
}

#[test]
fn eddies_scatter_what_a_steady_wind_keeps_together() {
    let scatter = |eddies: f64| {
        let wind = force("wind", json!({ "eddies": eddies, "radius": 60, "everywhere": true }));
        average(&last(&play(&[emitter(json!({ "burst": 50, "scatter": 150 })), wind], 13)), |it| it.velocity.length())
    };
    assert!(scatter(0.0) == 0.0 && scatter(200.0) > 30.0);
}

#[test]
fn an_orbit_is_a_circle_and_the_integrator_decides_what_becomes_of_its_energy() {
    let orbit = |integrator: &str| {
        let planet = emitter(json!({ "at": [340, 180], "pivot": [240, 180], "orbit": 1 }));
        let elements = [planet, force("attract", json!({ "radius": 40, "acceleration": 6000 }))];
        let records = take(json!({ "world": { "particles": { "integrator": integrator } }, "elements": elements }), 48);
        (energy(&records[47]) / energy(&records[1]), last(&records)[0].position.distance(MIDDLE))
    };
    for integrator in ["symplectic_euler", "midpoint", "verlet", "rk4", "adaptive"] {
        let (kept, radius) = orbit(integrator);
        assert!((kept - 1.0).abs() < 0.01 && (radius - 100.0).abs() < 4.0, "{integrator}: {kept} {radius}");
    }
    // The energy of a bound orbit is negative, so a gain makes it smaller.
    assert!(orbit("explicit_euler").0 < 0.9 && orbit("implicit_euler").0 > 1.1);
}

#[test]
fn a_bounce_reaches_the_square_of_its_share_of_the_height_and_then_rests() {
    let floors =
        [(354.0, None), (294.0, Some(json!({ "kind": "obstacle", "path": rect(100.0, 300.0, 400.0, 340.0) })))];
    for (rest, floor) in floors {
        let ball = emitter(json!({ "at": [240, rest - 200.0], "heaviness": 1, "bounce": 0.7 }));
        let records = play(&Vec::from_iter([ball].into_iter().chain(floor)), 80);
        let flying = particles(&records[15])[0];
        assert_near(rest - flying.position.y + flying.velocity.y.powi(2) / 4000.0, 0.49 * 200.0, 2.0);
        assert!(last(&records)[0].velocity.length() < 0.1);
        assert_near(last(&records)[0].position.y, rest, 0.3);
    }
}

#[test]
fn friction_stops_a_slide_where_coulomb_says_and_holds_on_a_gentle_slope() {
    let slider = emitter(json!({ "at": [40, 354], "velocity": [600, 0], "heaviness": 1, "friction": 0.3 }));
    assert_near(last(&play(&[slider], 30))[0].position.x, 40.0 + 600.0 * 600.0 / (2.0 * 0.3 * 2000.0), 5.0);

    let slope = json!({ "kind": "obstacle", "path": "M0 200 L480 340 V400 H0 Z" });
    let travel = |friction: f64| {
        let records =
            play(&[emitter(json!({ "at": [100, 222], "heaviness": 1, "friction": friction })), slope.clone()], 16);
        particles(&records[6])[0].position.distance(last(&records)[0].position)
    };
    assert!(travel(0.4) < 0.1 && travel(0.2) > 15.0, "{} {}", travel(0.4), travel(0.2));
}

#[test]
fn nothing_passes_a_thin_wall_a_big_ball_rests_on_one_and_a_moving_one_bats() {
    let wall = json!({ "kind": "obstacle", "path": "M300 -50 V400", "thickness": 0 });
    let bullets = emitter(json!({ "burst": 200, "outward": 9000, "radius": 1, "bounce": 1 }));
    let end = last(&play(&[bullets, wall], 12));
    assert!(end.len() == 200 && span(&end, |particle| particle.position.x)[1] < 300.0);

    let shelf = json!({ "kind": "obstacle", "path": "M0 300 H480", "thickness": 12 });
    let boulder = last(&play(&[emitter(json!({ "radius": 70, "heaviness": 1 })), shelf], 30))[0];
    assert_near(boulder.position.y, 300.0 - 6.0 - 70.0, 0.5);

    let offset =
        json!({ "keys": [{ "frame": 1, "value": [0, 0], "ease": "linear" }, { "frame": 25, "value": [200, 0] }] });
    let bat = json!({ "kind": "obstacle", "path": rect(160.0, 100.0, 200.0, 260.0), "offset": offset });
    assert_near(last(&play(&[emitter(json!({ "bounce": 0.5 })), bat], 10))[0].velocity.x, 300.0, 3.0);
}

#[test]
fn a_particle_rides_on_a_float() {
    let raft = json!({ "kind": "float", "path": rect(160.0, 200.0, 320.0, 230.0), "bounce": 0 });
    let records = play(&[raft, emitter(json!({ "heaviness": 1, "bounce": 0 }))], 30);
    assert_near(last(&records)[0].position.y, 360.0 - 30.0 - 6.0, 1.5);
}

#[test]
fn sinks_and_the_end_of_the_world_take_particles_and_ghosts_pass_walls() {
    let sink = json!({ "kind": "sink", "path": "M300 0 V360" });
    assert!(last(&play(&[emitter(json!({ "velocity": [900, 0] })), sink], 4)).is_empty());
    let records = play(&[emitter(json!({ "velocity": [1200, 0], "solid": false }))], 13);
    assert_near(particles(&records[6])[0].position.x, 540.0, 0.01);
    assert!(last(&records).is_empty());
}

#[test]
fn a_stroke_takes_particles_round_a_loop_at_its_speed_even_after_it_ends() {
    let path = "M40 320 C200 320 340 260 340 150 C340 30 160 30 160 150 C160 260 300 300 440 300";
    let stroke = json!({ "kind": "stroke", "path": path, "speed": 600, "width": 40, "wildness": 0, "active": [1, 2] });
    let cargo = |steered: f64| {
        emitter(json!({ "at": [56, 320], "burst": 30, "scatter": 12, "heaviness": 1, "steered": steered }))
    };
    let records = play(&[cargo(1.0), stroke.clone()], 48);
    let highest =
        records.iter().map(particles).min_by_key(|all| average(all, |particle| particle.position.y) as i32).unwrap();
    assert!(highest.len() == 30 && span(&highest, |particle| particle.position.y)[1] < 90.0);
    assert_near(average(&highest, |particle| particle.velocity.x), -600.0, 30.0);
    let arrives =
        |index: usize| records.iter().any(|it| particles(it)[index].position.distance(Vec2::new(440.0, 300.0)) < 30.0);
    assert!((0..30).all(arrives));
    assert!(span(&last(&play(&[cargo(0.0), stroke], 12)), |particle| particle.position.x)[1] < 80.0);
}

#[test]
fn a_stroke_gives_a_particle_the_speed_and_the_release_that_it_gives_to_liquid() {
    let stroke = json!({ "kind": "stroke", "path": "M20 100 H460", "speed": 300, "width": 60, "wildness": 0,
                         "speed_along": [[0, 1], [1, 2]], "strength": keys(&[(12, json!(1)), (13, json!(0))]) });
    let records =
        play(&[emitter(json!({ "at": [60, 100], "heaviness": 1 })), body(disc(60.0, 100.0, 12.0)), stroke], 17);
    for record in [&records[10], &records[16]] {
        let (particle, liquid) = (particles(record)[0].position, super::super::mean(record, super::super::at));
        assert!(particle.distance(liquid) < 8.0, "{particle} and {liquid} on frame {}", record.frame);
    }
}

#[test]
fn a_bead_on_a_hoop_swings_with_a_pendulum_s_period_and_keeps_its_energy() {
    // A lone bead starts halfway round, which the turn puts 10° from the bottom.
    let hoop = json!({ "path": disc(240.0, 180.0, 150.0), "born": "wire", "rotation": 80, "heaviness": 1 });
    let records = play(&[emitter(hoop)], 100);
    let places: Vec<Vec2> = records.iter().map(|record| particles(record)[0].position - MIDDLE).collect();
    places.iter().for_each(|place| assert_near(place.length(), 150.0, 0.2));
    let crossings: Vec<f32> = (places.windows(2).zip(0_u8..))
        .filter(|(pair, _)| pair[0].x * pair[1].x < 0.0)
        .map(|(pair, frame)| (f32::from(frame) + pair[0].x / (pair[0].x - pair[1].x)) / 24.0)
        .collect();
    assert_near(crossings[4] - crossings[0], 4.0 * PI * (150.0_f32 / 2000.0).sqrt(), 0.02);
    assert_near(energy(&records[99]), energy(&records[1]), 0.03 * 2000.0 * 150.0 * (1.0 - 10_f32.to_radians().cos()));
}

#[test]
fn beads_stack_at_the_end_of_a_wire_and_go_where_it_goes() {
    let offset = keys(&[(1, json!([0, 0])), (12, json!([100, 0]))]);
    let wire = json!({ "path": "M100 40 V340", "born": "wire", "burst": 4, "radius": 15, "collide": true,
                       "heaviness": 1, "bounce": 0.2, "offset": offset });
    for (particle, y) in last(&play(&[emitter(wire)], 48)).iter().zip([250.0, 280.0, 310.0, 340.0]) {
        assert!(particle.position.distance(Vec2::new(200.0, y)) < 1.0, "{particle:?}");
    }
}
