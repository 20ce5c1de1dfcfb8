//! Placed effects, through every command.

use std::fs;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::farm::assert_ranges_equal_the_whole;
use crate::shot::{AWKWARD, Shot, area, assert_mentions, differing};

/// A blob that falls for eight frames, on a canvas with no walls.
fn drip() -> Value {
    let edges = json!({ "left": "open", "right": "open", "bottom": "open" });
    json!({ "canvas": { "width": 60, "height": 100, "frames": 8 },
        "world": { "cell": 4, "gravity": [0, 900], "margin": 40, "edges": edges },
        "elements": [{ "kind": "body", "path": "M15 10 h30 v30 h-30 z" }] })
}

/// A pool, with the effect placed twice over it.
fn with_effect(name: &str, effect: Value) -> Shot {
    Shot::splash(json!({ "effects": { name: effect }, "elements": [
        { "kind": "body", "path": "M0 120 H240" },
        { "kind": "effect", "of": name, "offset": [20, 50] },
        { "kind": "effect", "of": name, "offset": [200, 20], "rotation": 30, "mirror": true, "speed": 0.7, "active": [3, 12] },
    ] }))
}

#[test]
fn a_frame_is_the_same_alone_in_a_range_and_at_any_thread_count() {
    let shot = with_effect("drip", drip());
    let all = shot.frames("--threads 3");
    assert!([4, 7].into_iter().all(|frame| shot.frame(frame, "--threads 1") == all[frame as usize - 1]));
    assert!(area(&all[3]) > area(&shot.frame(4, "--passes base")) + 1000.0);
}

#[test]
fn a_farms_ranges_that_cut_through_effects_equal_a_whole_render_frozen_or_not() {
    let shot = with_effect("drip", drip());
    let simulated = assert_ranges_equal_the_whole(&shot, &["9-12", "4-8", "1-3"]);
    let frozen = with_effect("drip", drip());
    frozen.run("freeze shot.plash").unwrap();
    assert!(simulated.contains("drip: ") && assert_ranges_equal_the_whole(&frozen, &["6-12", "1-5"]) == simulated);
}

#[test]
fn in_a_looped_export_an_effect_comes_round_and_its_pass_with_it() {
    let late = json!([{ "kind": "effect", "of": "drip", "offset": [20, 30], "active": [9, 99] }]);
    let shot = Shot::splash(json!({ "effects": { "drip": drip() }, "elements": late }));
    let looped = shot.frames("--loop --passes effect:drip");
    let unlooped = Shot::splash(json!({ "canvas": { "frames": 17 }, "effects": { "drip": drip() }, "elements": late }));
    let once = unlooped.frames("--frames 9-17");
    assert!(area(&looped[0]) > 500.0 && looped[8..] == once[..4] && looped[..5] == once[4..]);
}

#[test]
fn check_refuses_loops_that_multiply_an_effect_past_the_limit() {
    // What it places lasts 30 laps, and so shows 30 times over.
    let lap = |of: &str| {
        json!({ "canvas": { "width": 20, "height": 20, "frames": 2 }, "export": { "loop": true },
            "elements": [{ "kind": "effect", "of": of, "active": [2, 61], "speed": 0.1 }] })
    };
    let check = |outermost: &str| {
        let effects = json!({ "a": lap("b"), "b": lap("c"), "c": lap("drip"), "drip": drip() });
        let elements = json!([{ "kind": "effect", "of": outermost, "active": [7, 9] }]);
        Shot::splash(json!({ "effects": effects, "elements": elements })).run("check shot.plash")
    };
    check("b").unwrap();
    assert_mentions(&check("a").unwrap_err(), &["over 2000 placed effects are on at once"]);
}

#[test]
fn the_longest_name_in_any_script_makes_a_pass_that_can_be_written() {
    let name = "💧".repeat(48);
    let shot = with_effect(&name, drip());
    shot.render("out/f.#.png", &format!("--frames 2 --passes picture,effect:{name}")).unwrap();
    assert_eq!(shot.names_in("out"), ["f.2.png".into(), format!("f.effect-{name}.2.png")]);
}

#[test]
fn an_effects_pass_has_a_name_that_is_safe_and_stacks_on_the_base() {
    let name = format!("../{AWKWARD}");
    let shot = with_effect(&name, drip());
    let passes = format!("picture,base,effect:{name}");
    shot.plash(&["render", "shot.plash", "-o", "out/f.##.png", "--frames", "5", "--passes", &passes]).unwrap();
    let files = ["f.05.png", "f.base.05.png", "f.effect-%2E%2E%2F-é 100%25 %231 %7B%7Bx%7D%7D %26%27a.05.png"];
    assert_eq!(shot.names_in("out"), files);
    let [picture, mut base, effect] = files.map(|file| shot.picture(&format!("out/{file}")));
    assert!(differing(&base, &picture, 8) > 0.02);
    image::imageops::overlay(&mut base, &effect, 0, 0);
    assert_eq!(differing(&base, &picture, 8), 0.0);

    shot.render("f.svg", "--frames 5").unwrap();
    assert_mentions(&shot.text("f.svg"), &["&amp;", ": water fill"]);
    assert_mentions(&shot.render("f.png", "--passes effect:drop").unwrap_err(), &["passes", "\"drop\""]);
}

#[test]
#[ignore = "needs rsvg-convert"]
fn an_svg_reader_sees_the_effects_that_the_png_shows() {
    for look in ["cel", "metaballs", "sprites"] {
        let shot = with_effect("drip", drip());
        shot.render("f.svg", &format!("--frames 5 --look {look}")).unwrap();
        shot.tool("rsvg-convert", &["f.svg", "-o", "read.png"]);
        let wrong = differing(&shot.picture("read.png"), &shot.frame(5, &format!("--look {look}")), 48);
        assert!(wrong < 0.005, "{look}: {wrong}");
    }
}

#[test]
fn an_effects_picture_is_found_named_when_missing_and_never_replaced() {
    let mut effect = drip();
    effect["liquids"] = json!([{ "look": { "kind": "sprites", "sprites": { "picture": "drop.png" } } }]);
    let shot = with_effect("drip", effect);
    assert_mentions(&shot.render("f.png", "--frames 1").unwrap_err(), &["drop.png"]);
    RgbaImage::from_pixel(4, 4, Rgba([255, 0, 0, 255])).save(shot.path("drop.png")).unwrap();
    assert_eq!(shot.frame(1, "").get_pixel(50, 75).0, [255, 0, 0, 255]);
    assert_mentions(&shot.render("drop.png", "--frames 1").unwrap_err(), &["a picture that the scene reads"]);
}

#[test]
fn notices_name_the_effect_that_they_are_about() {
    let mut effect = drip();
    effect["elements"].as_array_mut().unwrap().push(json!({ "kind": "source", "at": [30, 30], "rate": 0 }));
    effect["notes"] = json!({ "sculpts": [{ "frame": 2, "at": [30, 95], "by": [9, 0], "radius": 5 }],
        "paint": [{ "frame": 3, "kind": "highlights", "path": "M5 95 h9", "radius": 3 }] });
    let shot = with_effect("drip", effect);
    assert_mentions(&shot.run("check shot.plash").unwrap(), &["effects.drip.elements[1]", "rate is 0"]);
    assert_mentions(&shot.render("f.png", "--frames 4").unwrap(), &["in the effect \"drip\", ", "frame 2", "frame 3"]);
}

#[test]
fn a_frozen_shot_keeps_its_effects_and_lets_them_be_moved_or_changed() {
    let shot = with_effect("drip", drip());
    let approved = shot.frames("");
    shot.run("freeze shot.plash").unwrap();
    assert!(shot.frames("") == approved);
    shot.run("check shot.plash").unwrap();

    let mut scene = shot.json("shot.plash");
    let notices = |scene: &Value| {
        shot.write("shot.plash", scene.to_string());
        shot.render("f.png", "--frames 4").unwrap()
    };
    scene["elements"][1]["offset"] = json!([90, 9]);
    assert!(!notices(&scene).contains("note"));
    scene["effects"]["drip"]["world"]["cell"] = json!(5);
    assert_mentions(&notices(&scene), &["\"drip\" is not in the frozen take", "freeze again"]);
    shot.run("freeze shot.plash").unwrap();
    assert!(!notices(&shot.json("shot.plash")).contains("note"));
}

#[test]
fn a_frozen_scene_of_format_1_plays_its_frozen_frames_as_an_effect() {
    let (shot, sample) =
        (Shot::splash(json!({})), std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen-1"));
    for file in sample.read_dir().unwrap().map(Result::unwrap) {
        fs::copy(file.path(), shot.path(file.file_name().to_str().unwrap())).unwrap();
    }
    let (alone, old) = (shot.frame(4, ""), shot.json("shot.plash"));
    let placed =
        json!({ "canvas": old["canvas"], "elements": [{ "kind": "effect", "of": "old" }], "effects": { "old": old } });
    shot.write("shot.plash", placed.to_string());
    // An effect is clipped to its walls by a polygon, which moves the smoothing of edges a little.
    assert_eq!(differing(&shot.frame(4, ""), &alone, 16), 0.0);
    fs::remove_file(shot.path(old["frozen"]["file"].as_str().unwrap())).unwrap();
    assert_mentions(&shot.render("f.png", "--frames 4").unwrap_err(), &["in the effect \"old\"", "is missing"]);
}
