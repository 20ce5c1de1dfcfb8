//! Posed liquid, checked on its pixels.

use std::sync::LazyLock;

use kurbo::{BezPath, Point, Shape};
use serde_json::json;

use super::sculpts::Shot;
use crate::look::tests::{area, scene_of};
use crate::scene::Scene;

const LEVEL: u32 = 430;
/// Its lip is a needle, and its last end overshoots the level.
const CURL: &str =
    "M170 430 C330 410 350 160 540 150 C630 150 680 210 680 290 C640 220 570 210 530 250 C490 300 520 380 620 446";

static WAVE: LazyLock<Shot> = LazyLock::new(|| {
    let swell =
        json!({ "kind": "pose", "path": "M60 430 C180 425 230 330 300 330 C370 330 380 425 460 430", "frame": 12 });
    let curl = json!({ "kind": "pose", "path": CURL, "frame": 26 });
    Shot::with(1000.0, json!([{ "kind": "body", "path": "M0 430 H960" }, swell, curl]), 30)
});

fn with_foam(foam: f64) -> Scene {
    let bare = scene_of(json!({ "liquids": [{ "look": { "cel": { "foam": foam, "line": 0 } } }] }));
    Scene { materials: bare.materials, ..WAVE.scene.clone() }
}

#[test]
fn a_pose_is_drawn_as_it_was_drawn_and_leaves_no_notch_in_its_pool() {
    let (picture, shape) = (WAVE.picture(&with_foam(0.0), 26.0), BezPath::from_svg(&format!("{CURL} Z")).unwrap());
    let raised = picture.enumerate_pixels().filter(|&(_, y, _)| y < LEVEL - 8);
    let holds = |x: u32, y: u32| shape.contains(Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5));
    let wrong = raised.filter(|&(x, y, pixel)| (pixel[3] > 127) != holds(x, y)).count();
    // The mean distance between the two lines, in pixels.
    assert!((wrong as f64 / shape.perimeter(0.1)) < 1.0, "{wrong}");
    assert!((560..680).all(|x| picture[(x, LEVEL + 5)][3] == 255));
}

#[test]
fn a_lip_keeps_its_claws_through_its_pose() {
    let claws = |frame: i32| {
        area(&WAVE.picture(&with_foam(0.6), frame.into())) - area(&WAVE.picture(&with_foam(0.0), frame.into()))
    };
    let areas = Vec::from_iter((24..=28).map(claws));
    assert!(areas.windows(2).all(|pair| pair[0] > 400.0 && (0.6..1.6).contains(&(pair[1] / pair[0]))), "{areas:?}");
}
