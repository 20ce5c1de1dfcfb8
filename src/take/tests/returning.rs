//! What gravity will bring back comes back, and nothing else is kept.

use super::*;

/// With a margin of 30 past each of the `open` edges.
fn take_with(open: &[&str], elements: Value, last: Frame) -> Vec<Record> {
    let edges = serde_json::Map::from_iter(open.iter().map(|&edge| (edge.into(), json!("open"))));
    take(json!({ "world": { "edges": edges, "margin": 30 }, "elements": elements }), last)
}

/// The height at `frame` of what leaves 100 on frame 1, upwards at 1200 px/s. It peaks 260 above the canvas.
fn thrown_up(frame: Frame) -> f32 {
    let seconds = (frame - 1) as f32 / 24.0;
    100.0 - 1200.0 * seconds + 1000.0 * seconds * seconds
}

#[test]
fn liquid_that_is_thrown_far_past_the_top_comes_back_on_its_parabola() {
    let take =
        take_with(&["top"], json!([{ "kind": "body", "path": disc(240.0, 100.0, 20.0), "velocity": [0, -1200] }]), 31);
    for frame in [15, 31] {
        let record = &take[frame as usize - 1];
        assert_eq!(record.liquid.particles.len(), take[0].liquid.particles.len());
        assert_near(mean(record, at).y, thrown_up(frame), 30.0);
    }
    assert_eq!(
        count(&take[30], |particle| particle.role == crate::take::record::Role::Free),
        take[0].liquid.particles.len()
    );
}

#[test]
fn a_fountain_that_leaves_the_picture_loses_no_water() {
    let jet = json!({ "kind": "stroke", "path": "M240 350 V20", "width": 30, "active": [1, 8] });
    let take = take_with(&["top"], json!([body("M0 300 H480"), jet]), 60);
    assert!(take.iter().any(|record| count(record, |particle| at(particle).y < -200.0) > 100));
    assert_eq!(count(&take[59], |particle| at(particle).y > 0.0), take[0].liquid.particles.len());
}

#[test]
fn a_body_that_is_drawn_high_above_the_picture_falls_into_it() {
    let take = take_with(&["top"], json!([body(rect(210.0, -360.0, 270.0, -300.0))]), 24);
    assert_eq!(count(&take[23], |particle| at(particle).y > 0.0), 400);
}

#[test]
fn a_particle_and_a_float_come_back_too() {
    let spark = json!({ "kind": "emitter", "at": [240, 100], "burst": 1, "velocity": [0, -1200] });
    let cork = json!({ "kind": "float", "path": disc(100.0, 100.0, 20.0), "velocity": [0, -1200] });
    let take = take_with(&["top"], json!([spark, cork]), 31);
    assert_near(take[30].floats[0].centre[1] as f32, thrown_up(31), 15.0);
    assert_near(take[30].particle_systems.swarms[0].particles[0].position.y, thrown_up(31), 0.1);
}

#[test]
fn what_leaves_by_a_side_or_the_bottom_is_dropped() {
    for velocity in [[900, -900], [0, 300]] {
        let drop = json!({ "kind": "body", "path": disc(240.0, 100.0, 20.0), "velocity": velocity });
        let spark = json!({ "kind": "emitter", "at": [240, 100], "burst": 1, "velocity": velocity });
        let last = take_with(&["left", "right", "top", "bottom"], json!([drop, spark]), 14).remove(13);
        assert_eq!((last.liquid.particles.len(), last.particle_systems.count()), (0, 0), "{velocity:?}");
    }
}
