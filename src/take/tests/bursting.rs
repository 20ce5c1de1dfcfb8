//! A body that flies apart in spikes.

use super::*;

const CENTRE: Vec2 = Vec2::new(240.0, 180.0);
const RADIUS: f32 = 45.0;

/// At 432 px/s a tip takes four frames to go the 1.6 radii to its place in the star.
fn burst(mut fields: Value, seed: u64) -> Vec<Record> {
    fields["speed"] = 432.into();
    let body = json!({ "kind": "body", "id": 1, "path": disc(CENTRE.x, CENTRE.y, RADIUS), "burst": fields });
    take(json!({ "world": { "cell": 3, "gravity": [0, 0], "seed": seed }, "elements": [body] }), 9)
}

/// The directions, in degrees clockwise from up, in which liquid reaches past `radius`.
fn spikes(record: &Record, radius: f32) -> Vec<f32> {
    let far = record.liquid.particles.iter().map(|particle| at(particle) - CENTRE).filter(|arm| arm.length() > radius);
    let mut angles: Vec<f32> = far.map(|arm| arm.x.atan2(-arm.y).to_degrees()).collect();
    angles.sort_by(f32::total_cmp);
    let wraps = angles[0] + 360.0 - angles[angles.len() - 1] < 6.0;
    angles.chunk_by(|a, b| b - a < 6.0).skip(wraps.into()).map(|spike| spike[spike.len() / 2]).collect()
}

#[test]
fn it_becomes_a_star_of_the_spikes_and_speed_asked_for_and_then_a_ring() {
    let records = burst(json!({ "spikes": 7, "unevenness": 0 }), 1);
    let reach = |record, fraction| quantile(record, fraction, |particle| at(particle).distance(CENTRE));
    assert_near(reach(&records[0], 1.0), RADIUS, 1.0);
    assert_near(reach(&records[4], 1.0), RADIUS + 432.0 * 4.0 / 24.0, 3.0);
    assert_eq!(spikes(&records[4], 2.0 * RADIUS).len(), 7);
    assert!(reach(&records[4], 0.0) < 5.0 && reach(&records[8], 0.0) > 15.0);
    assert_eq!(records[8].liquid.particles.len(), records[0].liquid.particles.len());
}

#[test]
fn the_seed_places_the_spikes() {
    let [one, again, other] = [1, 1, 2].map(|seed| burst(json!({}), seed).remove(4));
    assert_eq!(one, again);
    assert!((spikes(&one, 1.5 * RADIUS)[0] - spikes(&other, 1.5 * RADIUS)[0]).abs() > 1.0);
}

#[test]
fn a_fan_keeps_to_its_direction_and_spread() {
    let star = burst(json!({ "spikes": 4, "spread": 120, "direction": 90, "unevenness": 0 }), 1).remove(6);
    let spikes = spikes(&star, 3.0 * RADIUS);
    assert_eq!(spikes.len(), 4);
    spikes.into_iter().zip([45.0, 75.0, 105.0, 135.0]).for_each(|(found, right)| assert_near(found, right, 3.0));
}

#[test]
fn a_sprite_has_the_same_motion_at_every_size() {
    let [small, large] = [128, 512].map(|side| {
        let record = record_of(&mut Simulation::new(Arc::new(Scene::sprite(side))).unwrap(), 9);
        mean(&record, |particle| (at(particle) / side as f32 - 0.5).abs())
    });
    assert!(small.distance(large) < 0.005 && small.x > 0.1, "{small} {large}");
}
