use super::*;

#[test]
fn a_collision_keeps_momentum_and_gives_back_its_share_of_the_speed() {
    let ball = |id: &str, x: f64, radius: f64, speed: f64| {
        emitter(
            json!({ "id": id, "at": [x, 180], "radius": radius, "velocity": [speed, 0], "collide": true, "bounce": 0.5 }),
        )
    };
    let end = play(&[ball("light", 100.0, 10.0, 300.0), ball("heavy", 200.0, 20.0, 0.0)], 10).pop().unwrap();
    let [light, heavy] = ["light", "heavy"].map(|id| swarm(&end, id)[0].velocity.x);
    assert_near(light + 4.0 * heavy, 300.0, 0.01);
    assert_near(heavy - light, 150.0, 0.01);
}

#[test]
fn balls_pile_up_in_a_cup_and_come_to_rest() {
    let cup = json!({ "kind": "obstacle", "path": "M150 20 V330 H330 V20" });
    let balls = json!({ "path": rect(170.0, 20.0, 310.0, 300.0), "burst": 80, "radius": 9, "radius_varies": 0.1,
                        "collide": true, "heaviness": 1, "friction": 0.2 });
    let pile = last(&play(&[emitter(balls), cup], 60));
    assert!(pile.len() == 80 && span(&pile, |particle| particle.position.y)[1] < 320.0);
    assert!(span(&pile, gaps(&pile))[0] > 15.5, "{:?}", span(&pile, gaps(&pile)));
    assert!(average(&pile, |particle| particle.velocity.length()) < 12.0);
}

#[test]
fn two_stars_circle_each_other_with_kepler_s_period() {
    let star = |x: f64| {
        let gravity = json!({ "gravity": { "mass": 200, "softening": 1 } });
        emitter(json!({ "at": [x, 180], "pivot": [240, 180], "orbit": 1, "behaviour": gravity }))
    };
    let records = play(&[star(190.0), star(290.0)], 25);
    // ω² = G (m + m) / d³ = 4e6 / 1e6.
    let [start, end] = [0, 24].map(|index| particles(&records[index])[0].position - MIDDLE);
    assert_near(start.angle_to(end), 2.0, 0.005);
    assert_near(end.length(), 50.0, 0.1);
}

#[test]
fn a_cluster_keeps_its_energy_as_it_collapses() {
    let gravity = json!({ "gravity": { "mass": 1, "softening": 15 } });
    let cluster = json!({ "path": disc(240.0, 180.0, 120.0), "burst": 300, "solid": false, "behaviour": gravity });
    let records = play(&[emitter(cluster)], 36);
    let [start, end] = [1, 35].map(|index| records[index].particle_systems.energy);
    assert!(records.iter().any(|record| record.particle_systems.energy.kinetic > -0.4 * start.potential));
    assert_near((end.total() / start.total()) as f32, 1.0, 0.02);
}

#[test]
fn lennard_jones_particles_settle_into_clumps_that_just_touch() {
    let gas = json!({ "path": disc(240.0, 180.0, 80.0), "burst": 50, "radius": 6, "behaviour": { "clump": {} } });
    let records = play(&[emitter(gas)], 72);
    let (start, end) = (particles(&records[0]), last(&records));
    assert!(average(&start, gaps(&start)) > 15.0);
    assert_near(average(&end, gaps(&end)), 12.0, 0.8);
}

#[test]
fn boids_come_to_fly_one_way_at_their_pace_and_apart() {
    let order = |alignment: f64| {
        let flock = json!({ "flock": { "cruise": 120, "sight": 80, "alignment": alignment, "wander": 0 } });
        let birds =
            json!({ "burst": 80, "scatter": 70, "outward": 120, "spread": 360, "solid": false, "behaviour": flock });
        let end = last(&take(json!({ "world": { "margin": 600 }, "elements": [emitter(birds)] }), 72));
        assert!(end.len() == 80 && average(&end, gaps(&end)) > 12.0);
        let mean = end.iter().map(|particle| particle.velocity).sum::<Vec2>() / 80.0;
        mean.length() / 120.0
    };
    assert!(order(0.8) > 0.9 && order(0.0) < 0.6, "{} {}", order(0.8), order(0.0));
}

#[test]
fn a_boid_turns_from_a_wall_before_it_gets_there() {
    let bird = json!({ "at": [100, 170], "velocity": [200, 10], "dies": "on_impact", "behaviour": { "flock": { "cruise": 200 } } });
    let rock = json!({ "kind": "obstacle", "path": disc(300.0, 180.0, 40.0) });
    assert_eq!(last(&play(&[emitter(bird), rock], 72)).len(), 1);
}

#[test]
fn a_crowd_finds_the_door_keeps_its_distance_and_leaves_at_its_goal() {
    let wall = json!({ "kind": "obstacle", "path": "M260 -20 V40 M260 100 V380" });
    let people = json!({ "path": rect(40.0, 160.0, 200.0, 330.0), "burst": 24, "radius": 9, "collide": true, "bounce": 0,
                         "dies": "at_goal", "behaviour": { "crowd": { "cruise": 140 } } });
    let records = play(&[emitter(people), wall, force("goal", json!({ "at": [420, 300], "radius": 30 }))], 300);
    for all in records.iter().skip(2).map(particles).filter(|all| all.len() > 1) {
        assert!(span(&all, gaps(&all))[0] > 16.5);
        assert!(all.iter().all(|it| (it.position.x - 260.0).abs() > 4.0 || (40.0..100.0).contains(&it.position.y)));
    }
    assert_eq!((particles(&records[48]).len(), last(&records).len()), (24, 0));
}

#[test]
fn two_groups_pass_each_other_on_the_way_to_their_own_goals() {
    let elements = [("east", 40.0, 420), ("west", 340.0, 60)].map(|(group, x, goal)| {
        let people = json!({ "id": group, "group": group, "path": rect(x, 130.0, x + 100.0, 230.0), "burst": 10, "radius": 8,
                             "collide": true, "bounce": 0, "behaviour": { "crowd": {} } });
        [emitter(people), force("goal", json!({ "at": [goal, 180], "radius": 50, "group": group }))]
    });
    let end = play(elements.as_flattened(), 120).pop().unwrap();
    let [east, west] = ["east", "west"].map(|id| span(&swarm(&end, id), |particle| particle.position.x));
    assert!(east[0] > 330.0 && west[1] < 150.0, "{east:?} {west:?}");
}
