//! The rasteriser: passes, holdouts and obstacles.

use image::imageops;

use super::*;
use crate::format::presets::PRESETS;
use crate::scene::color::Color;
use crate::take::Simulation;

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

/// The most that any channel of the stacked passes, premultiplied, is from that of the whole picture, in levels.
fn stacking_error(drawing: &Drawing, whole: &View) -> f32 {
    let premultiplied = |passes: &[Pass]| -> Vec<glam::Vec4> {
        let picture = raster(drawing, &View { passes: passes.into(), background: Color::CLEAR, ..whole.clone() });
        let straight = picture.pixels().map(|pixel| glam::Vec4::from(pixel.0.map(f32::from)));
        straight.map(|pixel| pixel.with_w(255.0) * pixel.w / 255.0).collect()
    };
    let over = |back: Vec<glam::Vec4>, front: Vec<glam::Vec4>| {
        back.into_iter().zip(front).map(|(back, front)| front + back * (1.0 - front.w / 255.0)).collect()
    };
    let stacked = Pass::ALL.into_iter().map(|pass| premultiplied(&[pass])).reduce(over).unwrap();
    stacked.into_iter().zip(premultiplied(&Pass::ALL)).map(|(a, b)| (a - b).abs().max_element()).fold(0.0, f32::max)
}

/// Each of the nine passes is rounded to eight bits.
const ROUNDING: f32 = 4.0;
/// So is the picture after each layer, and a small splash has dozens of soft edges in one pixel.
const LAYERED_ROUNDING: f32 = 6.0;

#[test]
fn passes_stack_up_to_the_whole_in_any_order_with_soft_edges_clear_paint_and_holdouts() {
    for seed in 0..40 {
        let disc = |index: u64| {
            let number = |which: u64| f64::from(random::unit(seed, 8 * index + which));
            let shape = kurbo::Circle::new((48.0 * number(0), 48.0 * number(1)), 6.0 + 14.0 * number(2)).to_path(0.1);
            let color = [3, 4, 5, 6].map(|which| (if which == 6 { 450.0 } else { 255.0 } * number(which)) as u8);
            (shape, Color(color), Pass::ALL[(9.0 * number(7)) as usize])
        };
        let layers = (0..10).map(disc).map(|(shape, color, pass)| Layer::new("", pass, vec![Mark::fill(shape, color)]));
        let drawing = Drawing { layers: layers.collect(), solids: vec![disc(10).0], behind: None };
        let view = View { holdout: seed % 2 == 1, ..View::whole(&canvas(48, 48, json!({})).canvas, 1.0) };
        let error = stacking_error(&drawing, &view);
        assert!(error <= ROUNDING, "{error} levels with seed {seed}");
    }
}

#[test]
fn the_passes_of_every_preset_stack_up_to_its_picture() {
    let mut faults = Vec::new();
    for preset in PRESETS {
        let mut scene = preset.scene();
        // Coarse and early, to be quick: only the order of the layers matters.
        (scene.world.cell, scene.world.preroll) = (scene.canvas.bounds().size().max_side() / 80.0, 0);
        let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
        (1..10).for_each(|_| simulation.advance().unwrap());
        let drawing = draw(&scene, &Pictures::default(), 10, &[Arc::new(simulation.record())]);
        let error = stacking_error(&drawing, &View::whole(&scene.canvas, 320.0 / f64::from(scene.canvas.width)));
        faults.extend((error > LAYERED_ROUNDING).then(|| format!("{error} levels in {}", preset.name)));
    }
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn a_pass_is_whole_under_those_that_are_stacked_over_it() {
    let layers = vec![
        square("arm", Pass::Rigs, 0.0, 40.0, [255, 0, 0, 255]),
        square("water", Pass::Fill, 20.5, 60.0, [0, 0, 255, 255]),
    ];
    let view = View { passes: vec![Pass::Rigs], ..View::whole(&canvas(64, 64, json!({})).canvas, 1.0) };
    assert_eq!(area(&raster(&Drawing { layers, ..Drawing::default() }, &view)), 1600.0);
}
