//! Smoke and fire through the command line: passes, formats, placed effects and the dump.

use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::shot::{Shot, area, assert_mentions, differing};

/// A fire that smokes and glows, in the middle of the canvas.
fn fire() -> Value {
    let edges = json!({ "left": "open", "right": "open", "top": "open", "bottom": "open" });
    json!({
        "format": 2, "canvas": { "width": 240, "height": 160, "frames": 16 }, "world": { "cell": 8, "edges": edges },
        "materials": [{ "kind": "fire", "smoke": 1, "look": { "gas": { "glow": 1 } } }],
        "elements": [{ "kind": "source", "at": [120, 130], "radius": 16 }],
    })
}

#[test]
fn the_passes_of_a_fire_stack_up_to_it_and_its_matte_has_no_glow() {
    let shot = Shot::splash(fire());
    let pass = |name: &str| shot.frame(16, &format!("--passes {name}"));
    let stack = |names: &[&str]| {
        let mut all = RgbaImage::new(240, 160);
        names.iter().for_each(|name| imageops::overlay(&mut all, &pass(name), 0, 0));
        all
    };
    assert!(area(&pass("glow")) > 200.0);
    assert_eq!(differing(&stack(&["glow", "fill", "tones", "highlights", "line"]), &pass("picture"), 6), 0.0);
    let (matte, picture) = (pass("matte"), pass("picture"));
    let mut pairs = matte.pixels().zip(picture.pixels());
    assert!(pairs.all(|(matte, pixel)| matte[0] <= pixel[3].saturating_add(2) && (pixel[3] < 255 || matte[0] > 200)));
}

#[test]
#[ignore = "needs rsvg-convert"]
fn an_svg_of_a_fire_is_small_and_librsvg_paints_what_the_png_shows() {
    let shot = Shot::splash(fire());
    shot.render("f.svg", "--frames 16").unwrap();
    shot.tool("rsvg-convert", &["f.svg", "-o", "theirs.png"]);
    assert!(shot.text("f.svg").len() < 60_000);
    assert!(differing(&shot.picture("theirs.png"), &shot.frame(16, ""), 48) < 0.003);
}

#[test]
fn a_fire_that_reaches_the_border_is_named_and_its_tracers_are_dumped() {
    let mut scene = fire();
    scene["export"] = json!({ "clear_border": true });
    scene["materials"][0]["look"]["gas"]["glow"] = 0.into();
    scene["elements"][0]["at"] = json!([120, 60]);
    let shot = Shot::splash(scene);
    assert!(!shot.render("a.json", "--frames 1-2").unwrap().contains("border"));
    assert_mentions(&shot.render("b.gif", "").unwrap(), &["border", "16"]);
    shot.run("dump shot.plash -o rows --frames 8").unwrap();
    assert!(shot.text("rows/0008.csv").lines().count() > 20);
}

#[test]
fn a_placed_fire_is_mirrored_and_is_not_cut_at_its_own_canvas() {
    let mut effect = fire();
    effect["canvas"]["height"] = 40.into();
    effect["elements"][0]["at"] = json!([120, 20]);
    let placed = |mirror: bool| {
        let element =
            json!({ "kind": "effect", "of": "fire", "offset": [0, 110], "pivot": [120, 20], "mirror": mirror });
        Shot::splash(json!({ "format": 2, "effects": { "fire": effect }, "elements": [element] })).frame(12, "")
    };
    let picture = placed(false);
    assert!(picture.enumerate_pixels().any(|(_, y, pixel)| y < 80 && pixel[3] == 255));
    assert!(differing(&imageops::flip_horizontal(&picture), &placed(true), 48) < 0.003);
}
