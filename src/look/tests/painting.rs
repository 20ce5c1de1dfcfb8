//! The rasteriser: passes, holdouts and obstacles.

use image::imageops;

use super::*;
use crate::scene::color::Color;

fn square(name: &str, pass: Pass, from: f64, to: f64, color: [u8; 4]) -> Layer {
    Layer::new(name, pass, vec![Mark::fill(Rect::new(from, from, to, to).to_path(0.1), Color(color))])
}

#[test]
fn passes_stack_up_to_the_whole_even_where_a_fill_hides_a_line() {
    let layers = vec![
        square("behind", Pass::Fill, 0.0, 40.0, [255, 0, 0, 255]),
        square("its line", Pass::Line, 20.0, 40.0, [0, 0, 0, 255]),
        square("in front", Pass::Fill, 30.0, 60.0, [0, 0, 255, 255]),
    ];
    let (drawing, whole) =
        (Drawing { layers, ..Drawing::default() }, View::whole(&canvas(64, 64, json!({})).canvas, 1.0));
    let mut stacked = RgbaImage::new(64, 64);
    for pass in Pass::ALL {
        imageops::overlay(&mut stacked, &raster(&drawing, &View { passes: vec![pass], ..whole.clone() }), 0, 0);
    }
    assert_eq!(stacked, raster(&drawing, &whole));
    assert_eq!((stacked[(25, 25)].0, stacked[(35, 35)].0), ([0, 0, 0, 255], [0, 0, 255, 255]));
}

#[test]
fn only_visible_obstacles_are_painted_and_any_can_be_a_holdout() {
    let scene = scene_of(json!({ "canvas": { "width": 100, "height": 100 }, "elements": [
        { "kind": "obstacle", "path": "M10 10 H30 V30 H10 Z", "visible": true },
        { "kind": "obstacle", "path": "M10 70 H90", "thickness": 10 },
    ] }));
    let mut drawing = drawn(&scene, Vec::new());
    assert!(is_near(area(&painted(&scene, &drawing)), 400.0, 1e-3));
    drawing.layers.insert(0, square("all", Pass::Fill, 0.0, 100.0, [0, 0, 255, 255]));
    let view = View { holdout: true, ..View::whole(&scene.canvas, 1.0) };
    assert!(is_near(10_000.0 - area(&raster(&drawing, &view)), 400.0 + 800.0 + PI * 25.0, 0.01));
    let on_white = raster(&drawing, &View { background: Color([255; 4]), ..view });
    assert_eq!((on_white[(20, 20)].0, on_white[(50, 50)].0), ([255; 4], [0, 0, 255, 255]));
}
