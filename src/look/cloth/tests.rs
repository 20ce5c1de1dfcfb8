//! Cloth drawn and rasterised.

use std::f64::consts::PI;
use std::sync::Arc;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use super::*;
use crate::geom::random;
use crate::look::{self, View};
use crate::scene::Scene;
use crate::take::Simulation;
use crate::take::record::Record;

const FILL: [u8; 4] = [255, 0, 0, 255];
const BACK: [u8; 4] = [0, 0, 255, 255];

fn scene(mut cloth: Value) -> Scene {
    cloth["kind"] = "cloth".into();
    let scene =
        json!({ "format": 1, "canvas": { "width": 200, "height": 200 }, "world": { "cell": 20 }, "elements": [cloth] });
    Scene::from_json(&scene.to_string(), "test".as_ref()).unwrap()
}

fn square(mut look: Value) -> Scene {
    let bare = json!({ "fill": "#ff0000", "back": "#0000ff", "line": 0, "shadow": 0, "rim": 0, "tilt": 0 });
    bare.as_object()
        .unwrap()
        .iter()
        .for_each(|(name, value)| _ = look.as_object_mut().unwrap().entry(name).or_insert(value.clone()));
    scene(json!({ "path": "M20 20 h160 v160 h-160 z", "detail": 16, "look": look }))
}

fn record(scene: &Scene, frame: Frame) -> Record {
    let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
    (1..frame).for_each(|_| simulation.advance().unwrap());
    simulation.record()
}

fn painted(scene: &Scene, pictures: &Pictures, record: Record) -> RgbaImage {
    let drawing = look::draw(scene, pictures, record.frame, &[Arc::new(record)]);
    look::raster(&drawing, &View { passes: vec![Pass::Cloth], ..View::whole(&scene.canvas, 1.0) })
}

fn at_rest(scene: &Scene) -> RgbaImage {
    painted(scene, &Pictures::default(), record(scene, 1))
}

fn area(picture: &RgbaImage) -> f64 {
    picture.pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum()
}

#[test]
fn a_sheet_and_a_rope_cover_what_was_drawn() {
    assert!((area(&at_rest(&square(json!({})))) / 25_600.0 - 1.0).abs() < 0.002);
    let rope = scene(json!({ "sort": "rope", "path": "M30 100 h140", "width": 20, "look": { "line": 0 } }));
    assert!((area(&at_rest(&rope)) / (2800.0 + PI * 100.0) - 1.0).abs() < 0.02);
}

#[test]
fn stripes_take_half_of_a_sheet() {
    let striped = at_rest(&square(json!({ "pattern": "stripes", "pattern_size": 40, "trim": "#00ff00" })));
    let green: f64 = striped.pixels().map(|pixel| f64::from(pixel[1]) * f64::from(pixel[3]) / 65_025.0).sum();
    assert!((green / 12_800.0 - 1.0).abs() < 0.02, "{green}");
}

#[test]
fn a_flap_shows_its_back_and_a_line_only_if_it_is_folded_to_the_front() {
    let scene = square(json!({ "line": 12, "ink": "#000000" }));
    let [front, behind] = [1.0, -1.0].map(|way: f32| {
        let mut record = record(&scene, 1);
        for point in record.cloth.drapes[0].points.iter_mut().filter(|point| point.x > 131.0) {
            (point.x, point.z) = (260.0 - point.x, 20.0 * way);
        }
        painted(&scene, &Pictures::default(), record)
    });
    assert_eq!([50, 80, 105, 150].map(|x| front[(x, 100)].0), [FILL, [0, 0, 0, 255], BACK, [0; 4]]);
    assert_eq!([50, 80, 105, 150].map(|x| behind[(x, 100)].0), [FILL, FILL, FILL, [0; 4]]);
}

#[test]
fn a_picture_is_printed_across_a_sheets_bounds() {
    let (folder, scene) = (tempfile::tempdir().unwrap(), square(json!({ "picture": "print.png" })));
    let print = RgbaImage::from_fn(32, 32, |x, y| Rgba([0, 255 * (x / 16) as u8, 255 * (y / 16) as u8, 255]));
    print.save(folder.path().join("print.png")).unwrap();
    let printed = painted(&scene, &Pictures::load(&scene, folder.path()).unwrap(), record(&scene, 1));
    for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        assert_eq!(printed[(60 + 80 * x, 60 + 80 * y)], print[(8 + 16 * x, 8 + 16 * y)]);
    }
}

#[test]
fn any_scribble_of_any_sort_can_be_blown_about_torn_and_drawn() {
    for seed in 0..36 {
        let number = |index: u64| (random::unit(seed, index) * 6.0).floor() * 36.0;
        let corners: Vec<String> =
            (0..2 + seed / 6).map(|i| format!("{} {}", number(2 * i), number(2 * i + 1))).collect();
        let (sort, solver) = (["sheet", "rope", "hair"][seed as usize % 3], ["xpbd", "implicit"][seed as usize % 2]);
        let scene =
            scene(json!({ "sort": sort, "solver": solver, "path": format!("M{}", corners.join(" L")), "locks": 3,
                                  "detail": 2 + seed % 11, "wind": [4000, 0], "tears_at": 0.01, "gather": 0.3 }));
        let record = record(&scene, 4);
        assert!(record.cloth.drapes[0].points.iter().all(|point| point.length() < 3000.0), "{seed}");
        painted(&scene, &Pictures::default(), record);
    }
}
