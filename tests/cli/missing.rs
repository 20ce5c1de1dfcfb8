//! Files that a scene names and that aren't there, and elements that make nothing.

use std::fs;

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::shot::{Shot, assert_mentions};

#[test]
fn a_missing_reference_is_an_error_only_if_the_export_shows_it() {
    let shot = Shot::splash(json!({ "reference": { "file": "set.png", "exported": true } }));
    for arguments in ["render shot.plash -o out/f.png", "check shot.plash", "farm shot.plash"] {
        assert_mentions(&shot.run(arguments).unwrap_err(), &["set.png is missing"]);
    }
    assert_eq!(shot.names_in("."), ["shot.plash"]);
    shot.render("f.png", "--frames 1 --passes line").unwrap();
    shot.write("set.png", "not a picture");
    assert_mentions(&shot.run("check shot.plash").unwrap_err(), &["set.png", "can't be read"]);

    let shot = Shot::splash(json!({ "reference": { "file": "set.png" } }));
    assert!(!shot.render("f.png", "--frames 1").unwrap().contains("note"));
    assert_mentions(&shot.run("check shot.plash").unwrap(), &["note: ", "set.png is missing"]);
}

#[test]
fn a_missing_picture_is_an_error_only_if_something_draws_it() {
    let shot = Shot::splash(json!({ "liquids": [{ "look": { "sprites": { "picture": "drop.png" } } }] }));
    shot.run("check shot.plash").unwrap();
    shot.render("f.png", "--frames 1").unwrap();
    assert_mentions(&shot.render("g.png", "--frames 1 --look sprites").unwrap_err(), &["drop.png", "can't be read"]);
}

#[test]
fn a_gap_in_the_reference_is_named_and_moves_no_picture() {
    let shot = Shot::splash(json!({ "reference": { "file": "run_1.png", "sequence": true, "exported": true } }));
    for number in 1..=4 {
        RgbaImage::from_pixel(3, 2, Rgba([number, 0, 0, 255])).save(shot.path(&format!("run_{number}.png"))).unwrap();
    }
    fs::remove_file(shot.path("run_1.png")).unwrap();
    for arguments in ["check shot.plash", "render shot.plash --frames 2-4 -o out/f.png"] {
        assert_eq!(shot.run(arguments).unwrap().matches("missing run_1.png").count(), 1, "{arguments}");
    }
    assert_eq!(Vec::from_iter(shot.pictures_in("out").iter().map(|frame| frame[(9, 9)][0])), [2, 3, 4]);
}

#[test]
fn check_and_render_name_the_elements_that_make_nothing() {
    let elements = json!([
        { "kind": "body", "name": "pool", "path": "M0 120 H240" },
        { "kind": "body", "name": "stray", "path": "M900 20 h40 v40 h-40 Z" },
        { "kind": "obstacle", "name": "rock", "path": "M20 20 h80 v80 h-80 Z" },
        { "kind": "source", "at": [60, 60], "radius": 8, "velocity": [0, 50] },
    ]);
    let shot = Shot::splash(json!({ "elements": elements }));
    for arguments in ["check shot.plash", "render shot.plash --frames 1 -o f.png", "dump shot.plash --frames 1 -o d"] {
        let messages = shot.run(arguments).unwrap();
        assert_mentions(
            &messages,
            &["elements[1] (\"stray\") has no effect: ", "elements[3] (\"source\") has no effect: "],
        );
        assert_eq!(messages.matches("note: ").count(), 2, "{messages}");
    }
}
