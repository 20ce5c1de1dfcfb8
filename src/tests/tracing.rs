//! A character traced from her drawings stands in the liquid's way.

use std::path::Path;
use std::sync::Arc;

use image::{Rgba, RgbaImage};
use kurbo::{BezPath, Shape};
use serde_json::json;

use super::parse;
use crate::assets::trace::{TraceError, trace};
use crate::evaluated::Evaluated;
use crate::scene::Frame;
use crate::scene::Scene;
use crate::scene::element::Element;
use crate::take::Simulation;
use crate::take::record::Record;

#[track_caller]
fn assert_near(found: f32, right: f32, tolerance: f32) {
    assert!((found - right).abs() <= tolerance, "{found} is not within {tolerance} of {right}");
}

fn middle(record: &Record) -> f32 {
    record.liquid.particles.iter().map(|particle| particle.position[0]).sum::<f32>()
        / record.liquid.particles.len() as f32
}

/// A block with an arm that shoots out to the right, on twos; from frame 5 there is a ball in the air too.
fn film(folder: &Path) {
    for number in [1_u32, 3, 5, 7] {
        let is_her = |x: u32, y: u32| {
            let (body, arm) =
                ((40..80).contains(&x) && y >= 60, (80..70 + 10 * number).contains(&x) && (140..160).contains(&y));
            body || arm || number >= 5 && (f64::from(x) - 199.5).hypot(f64::from(y) - 29.5) < 15.0
        };
        let picture = RgbaImage::from_fn(240, 180, |x, y| Rgba([0, 0, 0, if is_her(x, y) { 255 } else { 0 }]));
        picture.save(folder.join(format!("her_{number}.png"))).unwrap();
    }
}

fn outline_of(element: &Element, frame: Frame) -> BezPath {
    Evaluated::new(Scene { elements: vec![element.clone()], ..Scene::default() }).posed_at(0).outline(frame)
}

#[test]
fn a_traced_character_matches_her_on_every_frame_and_shoves_liquid() {
    let folder = tempfile::tempdir().unwrap();
    film(folder.path());
    let document = json!({
        "format": 1,
        "canvas": { "width": 480, "height": 360, "frames": 8 },
        "world": { "gravity": [0, 0] },
        "reference": { "file": "her_1.png", "sequence": true },
        "elements": [{ "kind": "body", "path": "M199 300 a16 16 0 0 1 32 0 a16 16 0 0 1 -32 0 Z" }],
    });
    let mut shot = parse(&document.to_string()).unwrap();
    let frames: Vec<_> = (1..=8).map(|frame| (frame, frame)).collect();
    let [her, ball] = trace(&shot, folder.path(), &frames, |_| true).unwrap().try_into().unwrap();
    for frame in 1..=8 {
        let arm = 20.0 * f64::from(frame - 1 - (frame - 1) % 2);
        let outline = outline_of(&her, frame);
        assert_near(outline.area() as f32, (80.0 * 240.0 + 40.0 * arm) as f32, 300.0);
        assert_near(outline.bounding_box().x1 as f32, (160.0 + arm) as f32, 1.0);
    }
    assert_eq!((her.common.active, ball.span(1)[0]), (None, 5));
    assert_near(outline_of(&ball, 6).area() as f32, std::f32::consts::PI * 900.0, 120.0);

    let mut on_twos = shot.clone();
    on_twos.export.step = 2.0.into();
    let gliding = trace(&on_twos, folder.path(), &frames, |_| true).unwrap().remove(0);
    assert_near(outline_of(&gliding, 4).bounding_box().x1 as f32, 220.0, 2.0);

    shot.add(her.clone());
    shot.validate().unwrap();
    let mut simulation = Simulation::new(Arc::new(shot.clone())).unwrap();
    let before = simulation.record();
    (1..8).for_each(|_| simulation.advance().unwrap());
    let after = simulation.record();
    assert_eq!(after.liquid.particles.len(), before.liquid.particles.len());
    assert!(middle(&after) > middle(&before) + 40.0);
    let outline = outline_of(&her, 8);
    assert!(!after.liquid.particles.iter().any(|one| outline.contains((one.position[0], one.position[1]).into())));

    RgbaImage::from_pixel(4, 4, Rgba([255; 4])).save(folder.path().join("her_3.png")).unwrap();
    assert!(matches!(trace(&shot, folder.path(), &frames, |_| true), Err(TraceError::Opaque(_))));
}
