//! The shapes that a dissolve leaves.

use kurbo::{PathEl, Rect, Shape};
use serde_json::json;

use crate::assets::Pictures;
use crate::look::Mark;
use crate::look::tests::{canvas, filling, record};
use crate::render::{self, Records};
use crate::take::record::Particle;

/// The boxes of the holes in a square of liquid, and those of its pieces.
fn torn(velocity: [f32; 2], amount: f64) -> [Vec<Rect>; 2] {
    let mut scene = canvas(1920, 1080, json!({}));
    scene.notes.dissolve = amount.into();
    let square = filling(Rect::new(600.0, 200.0, 1200.0, 800.0)).into_iter().map(|one| Particle { velocity, ..one });
    let drawing = render::draw(&scene, &Pictures::default(), 1.0, &Records::Take(vec![record(square.collect())]));
    let fill = drawing.layers.iter().find(|layer| layer.name == "water fill").unwrap();
    let Mark::Fill { shape, .. } = &fill.marks[0] else { panic!("the fill is not flat") };
    let outlines = || shape.elements().split_inclusive(|part| *part == PathEl::ClosePath);
    [-1.0, 1.0].map(|side| outlines().filter(|it| side * it.area() > 300.0).map(|it| it.bounding_box()).collect())
}

#[test]
fn a_dissolve_opens_slits_and_leaves_slivers_that_lie_along_the_motion() {
    for (velocity, is_upright) in [([0.0, 700.0], true), ([-700.0, 0.0], false)] {
        let ([slits, _], [_, slivers]) = (torn(velocity, 0.3), torn(velocity, 0.7));
        for boxes in [slits, slivers] {
            let [width, height] = [Rect::width, Rect::height].map(|side| boxes.iter().map(side).sum::<f64>());
            let aspect = if is_upright { height / width } else { width / height };
            assert!(boxes.len() >= 8 && aspect > 2.5, "{} that are {aspect} times as long as wide", boxes.len());
        }
    }
}
