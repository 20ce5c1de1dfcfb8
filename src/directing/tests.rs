//! The steering alone, on one point with no solver round it.

use std::sync::Arc;

use glam::Vec2;
use serde_json::{Value, json};

use super::*;
use crate::scene::Scene;
use crate::stage::evaluator::StageEvaluator;
use crate::stage::guide::Guide;

const DT: f32 = 1.0 / 96.0;

/// A stroke 40 wide at a speed of 200, with one pixel to a cell, and the canvas's corner on its grid.
fn guide(path: &str, more: Value) -> (Guide, Vec2) {
    let mut stroke = json!({ "kind": "stroke", "path": path, "width": 40, "speed": 200 });
    stroke.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let scene =
        json!({ "format": 1, "canvas": { "width": 400, "height": 400 }, "world": { "cell": 1 }, "elements": [stroke] });
    let mut evaluator = StageEvaluator::new(Arc::new(Scene::from_json(&scene.to_string(), "test".as_ref()).unwrap()));
    (evaluator.stage(1, [0.0, 0.25], &[]).guides.remove(0), evaluator.space.canvas[0])
}

/// The position and velocity after each step of a point that starts at rest, until it is released.
fn ride(guide: &Guide, mut position: Vec2) -> impl Iterator<Item = (Vec2, Vec2)> {
    let (response, place) = (Response { lookahead: 0.5 * DT, ..Response::FULL }, catch(guide, position).unwrap());
    let (mut t, mut velocity) = (place / guide.profile.centreline.end(), Vec2::ZERO);
    let mut flow = flow_velocity(guide, place, response);
    std::iter::from_fn(move || {
        let hold = Hold::follow(guide, t, position).filter(|hold| !hold.is_past_end())?;
        (t, flow) = (hold.t(), hold.steer(&mut velocity, flow, response, DT));
        position += velocity * DT;
        Some((position, velocity))
    })
}

#[test]
fn a_point_takes_up_the_flow_exponentially_and_is_released_at_the_end() {
    let (guide, corner) = guide("M20 100 H380", json!({ "strength": 0.5 }));
    let path: Vec<_> = ride(&guide, corner + Vec2::new(30.0, 105.0)).collect();
    for (step, (_, velocity)) in (1..).zip(&path) {
        let right = 200.0 * (1.0 - (-10.0 * DT * step as f32).exp());
        assert!(velocity.distance(Vec2::X * right) < 0.1, "{velocity} after {step}");
    }
    assert!((380.0..383.0).contains(&(path[path.len() - 1].0 - corner).x));
}

#[test]
fn a_point_goes_round_a_circuit_for_ever_within_its_band() {
    let (guide, corner) = guide("M100 200 A100 100 0 0 1 300 200 A100 100 0 0 1 100 200 Z", json!({}));
    let radii = ride(&guide, corner + Vec2::new(200.0, 90.0)).map(|(at, _)| (at - corner).distance(Vec2::splat(200.0)));
    assert_eq!(radii.take(2000).filter(|radius| (radius - 100.0).abs() < 20.0).count(), 2000);
}

#[test]
fn pull_sets_how_far_a_point_may_stray_before_it_is_released() {
    for (pull, limit) in [(0.0, 21.0), (1.0, 50.0)] {
        let (guide, corner) = guide("M20 100 H380", json!({ "pull": pull }));
        let is_held = |aside: f32| Hold::follow(&guide, 0.5, corner + Vec2::new(200.0, 100.0 + aside)).is_some();
        assert!(is_held(limit - 0.1) && !is_held(limit + 0.1), "{pull}");
    }
}
