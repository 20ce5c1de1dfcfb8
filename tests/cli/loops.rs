use image::RgbaImage;
use serde_json::{Value, json};

use crate::shot::{Shot, area, assert_mentions, differing};

/// The change from the last drawing to the first, over the greatest change between any other two.
fn seam(drawings: &[RgbaImage]) -> f64 {
    let steps = drawings.windows(2).map(|pair| differing(&pair[0], &pair[1], 128));
    differing(&drawings[drawings.len() - 1], &drawings[0], 128) / steps.fold(0.0, f64::max)
}

/// The cut shows, the loop's seam doesn't, and the loop has about as much liquid.
fn assert_loops(bottom: &str, elements: Value) {
    let world = json!({ "gravity": [0, 400], "margin": 40, "edges": { "bottom": bottom } });
    let shot = Shot::splash(json!({ "canvas": { "fps": 60, "frames": 90 }, "world": world, "elements": elements }));
    let [cut, looped] = ["", "--loop"].map(|flag| shot.frames(&format!("--frames 61-90 --look squares {flag}")));
    assert!(seam(&cut) > 2.0 && seam(&looped) < 1.2, "{} when cut, {} when looped", seam(&cut), seam(&looped));
    let [cut, looped] = [cut, looped].map(|drawings| drawings.iter().map(area).sum::<f64>());
    assert!((0.8..1.25).contains(&(looped / cut)), "{looped} against {cut}");
}

#[test]
fn blobs_that_fall_through_loop() {
    assert_loops(
        "open",
        json!([{ "kind": "source", "at": [120, -20], "radius": 14, "blobs": 3.4, "velocity": [0, 80] }]),
    );
}

#[test]
fn a_sloshing_pool_loops() {
    assert_loops("wall", json!([{ "kind": "body", "path": "M0 70 L240 130" }]));
}

#[test]
fn a_pool_that_a_stream_is_filling_loops() {
    let stream = json!({ "kind": "source", "at": [60, -10], "radius": 10, "velocity": [0, 150] });
    assert_loops("wall", json!([{ "kind": "body", "path": "M0 110 H240" }, stream]));
}

#[test]
fn a_looped_export_names_the_keys_that_cannot_close() {
    let shot = |end: i32| {
        let keys = [(1, 0), (7, 40), (13, end)].map(|(frame, x)| json!({ "frame": frame, "value": [x, 0] }));
        let paddle = json!({ "kind": "obstacle", "name": "paddle", "path": "M20 20 h9 v9 h-9 Z", "visible": true,
                             "offset": { "keys": keys } });
        Shot::splash(json!({ "elements": [paddle] }))
    };
    assert_mentions(&shot(180).render("f.png", "--loop").unwrap(), &["\"paddle\"", "can't close the loop"]);
    assert!(!shot(180).render("f.png", "").unwrap().contains("note"));
    assert!(!shot(0).render("f.png", "--loop").unwrap().contains("note"));
}
