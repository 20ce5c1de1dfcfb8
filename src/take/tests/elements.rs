use super::*;
use crate::liquid::SolveError;
use crate::take::TakeError;

#[test]
fn a_line_from_wall_to_wall_fills_below_it_but_not_solids_or_other_liquid() {
    let rock = json!({ "kind": "obstacle", "path": rect(90.0, 300.0, 150.0, 400.0) });
    let take = take(json!({ "elements": [body("M0 200 L480 280"), body(disc(300.0, 320.0, 30.0)), rock] }), 1);
    assert_near(take[0].liquid.particles.len() as f32 * AREA, 480.0 * 120.0 - 3600.0, 200.0);
}

#[test]
fn a_body_appears_on_its_first_frame_placed_and_moving() {
    let bar = json!({
        "kind": "body", "path": rect(90.0, 150.0, 210.0, 180.0), "active": [3, 3],
        "rotation": 90, "scale": 2, "offset": [60, 0], "velocity": [30, 0], "spin": 90,
    });
    let take = take(json!({ "elements": [bar] }), 3);
    assert_eq!([take[1].liquid.particles.len(), take[2].liquid.particles.len()], [0, 1600]);
    assert_eq!(
        count(&take[2], |particle| (at(particle) - Vec2::new(210.0, 165.0)).abs().cmplt(Vec2::new(30.0, 120.0)).all()),
        1600
    );
    for particle in &take[2].liquid.particles {
        let turning = (at(particle) - Vec2::new(210.0, 165.0)).perp() * std::f32::consts::FRAC_PI_2;
        assert_near(velocity(particle).distance(Vec2::new(30.0, 0.0) + turning), 0.0, 0.01);
    }
}

#[test]
fn a_stream_delivers_its_rate_through_its_span() {
    for (velocity, rate, right) in [(json!([300, 0]), Value::Null, 7200.0), (json!([0, 0]), json!(5000), 5000.0)] {
        let source = json!({ "kind": "source", "at": [100, 100], "radius": 12, "velocity": velocity, "rate": rate, "active": [5, 28] });
        let take = take(json!({ "elements": [source] }), 34);
        assert!(take[4].liquid.particles.is_empty() && !take[5].liquid.particles.is_empty());
        assert_near(take[33].liquid.particles.len() as f32 * AREA, right, AREA);
    }
}

#[test]
fn blobs_come_whole_and_on_time() {
    let take = take(json!({ "elements": [{ "kind": "source", "at": [240, 60], "radius": 21, "blobs": 3 }] }), 19);
    let blobs: Vec<usize> = [1, 2, 9, 10, 17, 18].iter().map(|frame| take[frame - 1].liquid.particles.len()).collect();
    assert_eq!(blobs, [0, 1, 1, 2, 2, 3].map(|count| count * 154));
}

#[test]
fn a_moving_nozzle_adds_its_motion_only_if_asked() {
    for inherit in [0.0, 1.0] {
        let at = json!({ "keys": [{ "frame": 1, "value": [50, 50], "ease": "linear" }, { "frame": 25, "value": [350, 50] }] });
        let source = json!({ "kind": "source", "at": at, "radius": 10, "velocity": [0, 300], "inherit": inherit });
        let take = take(json!({ "world": { "gravity": [0, 0] }, "elements": [source] }), 12);
        assert_near(mean(&take[11], velocity).x, 300.0 * inherit, 10.0);
    }
}

#[test]
fn sinks_take_what_enters_or_crosses_them_while_they_are_active() {
    for path in [rect(100.0, 250.0, 380.0, 251.0), "M100 240 L380 270".into()] {
        let late = json!({ "kind": "body", "path": disc(240.0, 60.0, 30.0), "active": [20, 20] });
        let fast = json!({ "kind": "body", "path": disc(240.0, 60.0, 30.0), "velocity": [0, 6000] });
        let take = take(json!({ "elements": [fast, late, { "kind": "sink", "path": path, "active": [1, 10] }] }), 44);
        assert_eq!(
            [take[9].liquid.particles.len(), take[43].liquid.particles.len()],
            [0, take[0].liquid.particles.len()]
        );
    }
}

#[test]
fn an_obstacle_holds_liquid_only_through_its_span() {
    let shelf = json!({ "kind": "obstacle", "path": "M0 150 H480", "active": [1, 24] });
    let take = take(json!({ "elements": [shelf, body(rect(0.0, 100.0, 480.0, 150.0))] }), 33);
    assert_eq!(count(&take[24], |particle| at(particle).y > 150.0), 0);
    assert_eq!(count(&take[32], |particle| at(particle).y < 150.0), 0);
}

#[test]
fn keyed_gravity_gives_the_integral_of_its_curve() {
    let gravity = keys(&[(1, json!([0, 0])), (13, json!([600, 0]))]);
    let take = take(json!({ "world": { "gravity": gravity }, "elements": [body(disc(100.0, 180.0, 30.0))] }), 13);
    assert_near(mean(&take[12], velocity).x, 300.0 * 0.5, 0.5);
}

#[test]
fn with_a_preroll_the_shot_opens_on_a_running_stream() {
    let source = json!({ "kind": "source", "at": [240, 20], "radius": 10, "velocity": [0, 300] });
    let rolled = take(json!({ "world": { "preroll": 12 }, "elements": [source] }), 1);
    assert_near(rolled[0].liquid.particles.len() as f32 * AREA, 6000.0 * 0.5, AREA);
    assert!(quantile(&rolled[0], 1.0, |particle| at(particle).y) > 350.0);
}

#[test]
fn too_much_liquid_is_refused_before_it_is_made() {
    let flood = json!({ "canvas": { "width": 2000, "height": 2000 }, "world": { "cell": 1 }, "elements": [body("M0 10 H2000")] });
    assert_eq!(Simulation::new(scene(flood)).err(), Some(TakeError::Liquid(1, SolveError::TooManyParticles)));
}
