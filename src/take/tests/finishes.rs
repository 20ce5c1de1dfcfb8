//! Obstacles' grip and wetness.

use super::*;

fn table(path: &str, grip: Value, wetness: f64) -> Value {
    json!({ "kind": "obstacle", "path": path, "grip": grip, "wetness": wetness })
}

#[test]
fn more_grip_stops_a_spill_sooner_and_leaves_it_still() {
    let spill = |grip: Value| {
        let spill = json!({ "kind": "body", "path": rect(0.0, 264.0, 60.0, 300.0), "velocity": [200, 0] });
        let elements = [table(&rect(0.0, 300.0, 1440.0, 360.0), grip, 0.0), spill];
        take(json!({ "canvas": { "width": 1440 }, "elements": elements }), 72).remove(71)
    };
    let [none, some, full] = [0.0, 0.5, 1.0].map(|grip| spill(json!(grip)));
    let reach = |record: &Record| quantile(record, 0.95, |one| at(one).x);
    assert!(reach(&none) > 1.5 * reach(&some) && reach(&some) > reach(&full) + 10.0);
    assert!(quantile(&some, 0.9, |one| velocity(one).length()) < 5.0);
    assert!(reach(&spill(keys(&[(12, json!(1)), (13, json!(0))]))) > reach(&full) + 50.0);
}

#[test]
fn a_moving_tray_that_grips_takes_its_puddle_along() {
    let carried = |grip: f64| {
        let mut tray = table(&rect(20.0, 200.0, 340.0, 230.0), json!(grip), 0.0);
        tray["offset"] = keys(&[(1, json!([0, 0])), (36, json!([100, 0]))]);
        let take = take(json!({ "elements": [tray, body(rect(170.0, 191.0, 230.0, 200.0))] }), 36);
        mean(&take[35], at).x - 200.0
    };
    assert_near(carried(0.0), 0.0, 25.0);
    assert_near(carried(1.0), 100.0, 12.0);
}

#[test]
fn a_trickle_runs_round_a_wet_lip_and_drips_from_under_it() {
    let landing = |wetness: f64| {
        let table = table("M0 100 H220 Q240 100 240 118 Q240 136 220 136 H0 Z", json!(0.3), wetness);
        let tap = json!({ "kind": "source", "at": [170, 92], "radius": 6, "velocity": [150, 0] });
        let take = take(json!({ "world": { "cell": 4 }, "elements": [table, tap] }), 60);
        let falling = take[30..].iter().flat_map(|record| &record.liquid.particles);
        let places = Vec::from_iter(falling.map(at).filter(|at| (200.0..260.0).contains(&at.y)));
        assert!(places.len() > 100);
        places.iter().map(|at| at.x).sum::<f32>() / places.len() as f32
    };
    let [dry, wet] = [0.0, 0.6].map(landing);
    assert!(dry > 250.0 && wet < 235.0, "{dry} and {wet}");
}

#[test]
fn a_pool_lies_still_in_a_bowl_that_grips_and_wets() {
    let bowl = table("M80 120 C100 380 380 380 400 120", json!(1), 1.0);
    let take = take(json!({ "elements": [bowl, body("M90 200 H390")] }), 96);
    assert!(quantile(&take[95], 0.99, |one| velocity(one).length()) < 4.0);
    assert!(quantile(&take[95], 0.0, |one| at(one).y) > 195.0);
}
