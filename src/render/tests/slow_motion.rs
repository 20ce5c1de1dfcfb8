//! Nothing pops: in slow motion, no paint comes or goes far from the paint of the drawing next to it.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::assets::Pictures;
use crate::look::tests::scene_of;
use crate::look::{View, raster};
use crate::render::{self, Records};
use crate::scene::{Frame, Scene};
use crate::take::Simulation;

/// Drawings to a frame.
const SLOWNESS: i32 = 8;
/// The pictures' scale, and the distance in their pixels past which paint has popped: 24 on the canvas.
const SCALE: f64 = 0.25;
const NEAR: i64 = 6;
/// Spray may fly in from outside.
const BORDER: i64 = 16;

/// The largest area of the canvas that pops between two drawings, and when.
fn worst_pop(scene: &Scene, [first, last]: [Frame; 2]) -> (f64, f64) {
    let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
    let take = Vec::from_iter((0..last).map(|_| (Arc::new(simulation.record()), simulation.advance().unwrap()).0));
    let picture = |step: i32| {
        let time = f64::from(step) / f64::from(SLOWNESS);
        let records = render::window(scene, time).map(|frame| take[frame as usize - 1].clone());
        let drawing = render::draw(scene, &Pictures::default(), time, &Records::Take(records.collect()));
        (time, raster(&drawing, &View::whole(&scene.canvas, SCALE)))
    };
    let pictures = Vec::from_iter((SLOWNESS * first..=SLOWNESS * last).map(picture));
    let popped = |one: &image::RgbaImage, other: &image::RgbaImage| {
        let is_paint = |picture: &image::RgbaImage, x: i64, y: i64| picture[(x as u32, y as u32)][3] > 127;
        let square =
            |low: i64, [right, bottom]: [i64; 2]| (low..right).flat_map(move |x| (low..bottom).map(move |y| (x, y)));
        let is_far = |x: i64, y: i64| {
            square(-NEAR, [NEAR + 1; 2])
                .all(|(dx, dy)| dx * dx + dy * dy > NEAR * NEAR || !is_paint(other, x + dx, y + dy))
        };
        let inner = square(BORDER, [one.width(), one.height()].map(|side| i64::from(side) - BORDER));
        inner.filter(|&(x, y)| is_paint(one, x, y) && !is_paint(other, x, y) && is_far(x, y)).count() as f64
    };
    let pops = pictures.windows(2).map(|pair| {
        let [(time, one), (_, other)] = [&pair[0], &pair[1]];
        ((popped(one, other) + popped(other, one)) / (SCALE * SCALE), *time)
    });
    pops.max_by(|one, other| one.0.total_cmp(&other.0)).unwrap()
}

fn assert_smooth(mut fields: Value, frames: [Frame; 2]) {
    fields["world"] = json!({ "cell": 10 });
    let (area, time) = worst_pop(&scene_of(fields), frames);
    println!("{area} px² at the most, on {time}");
    assert!(area <= 250.0, "{area} px² pop on {time}");
}

#[test]
fn a_fountain_breaks_up_and_lands_without_a_pop() {
    let source =
        json!({ "kind": "source", "at": [500, 900], "radius": 24, "velocity": [700, -1100], "active": [1, 16] });
    assert_smooth(json!({ "elements": [{ "kind": "body", "path": "M0 1020 H1920" }, source] }), [12, 34]);
}

#[test]
fn gobs_leave_a_wild_stroke_without_a_pop() {
    let path = "M300 900 C500 200 1100 100 1200 450 C1250 700 900 750 800 550";
    let stroke = json!({ "kind": "stroke", "path": path, "feed": true, "wildness": 1, "active": [1, 20] });
    assert_smooth(json!({ "elements": [stroke] }), [8, 30]);
}

#[test]
fn a_splash_with_no_sheet_sheds_its_drops_without_a_pop() {
    let drop =
        json!({ "kind": "body", "path": "M900 860 a60 60 0 1 0 120 0 a60 60 0 1 0 -120 0Z", "velocity": [300, 1300] });
    let elements = json!([{ "kind": "body", "path": "M0 960 H1920" }, drop]);
    assert_smooth(json!({ "liquids": [{ "look": { "cel": { "crown": 0 } } }], "elements": elements }), [2, 22]);
}

#[test]
fn the_tail_of_a_falling_ball_follows_it_into_the_floor_without_a_pop() {
    let ball =
        json!({ "kind": "body", "path": "M900 600 a60 60 0 1 0 120 0 a60 60 0 1 0 -120 0Z", "velocity": [0, 400] });
    assert_smooth(json!({ "liquids": [{ "look": { "cel": { "crown": 0 } } }], "elements": [ball] }), [1, 16]);
}
