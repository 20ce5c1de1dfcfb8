use image::{Rgba, RgbaImage};
use serde_json::json;
use usvg::roxmltree::Document;

use crate::shot::{Shot, differing};

#[test]
fn an_svg_frame_is_a_few_curves_in_groups_named_after_the_liquid() {
    let name = "1 <\"sea\"> & \u{7}é";
    let shot = Shot::splash(json!({ "liquids": [{ "name": name }] }));
    shot.render("f.#.svg", "--frames 1").unwrap();
    let text = shot.text("f.1.svg");
    let document = Document::parse(&text).unwrap();
    let label = ("http://www.inkscape.org/namespaces/inkscape", "label");
    let groups: Vec<_> = document.descendants().filter(|node| node.has_attribute(label)).collect();
    assert!(
        groups.len() >= 2
            && groups.iter().all(|group| group.attribute(label).unwrap().starts_with("1 <\"sea\"> &  é "))
    );
    let fill = groups.iter().find(|group| group.attribute("id").unwrap().ends_with("-fill")).unwrap();
    let outline = fill.descendants().find_map(|node| node.attribute("d")).unwrap();
    assert!((4..=40).contains(&outline.matches(['C', 'L']).count()), "{outline}");
}

#[test]
#[ignore = "needs rsvg-convert"]
fn librsvg_paints_what_the_png_shows() {
    let rock = json!({ "kind": "obstacle", "path": "M60 100 h50 v40 h-50 Z", "visible": true });
    let elements = [
        json!({ "kind": "body", "path": "M0 60 H90 V160" }),
        json!({ "kind": "body", "path": "M170 20 h50 v50 h-50 Z" }),
        rock,
    ];
    let shot = Shot::splash(json!({ "elements": elements, "canvas": { "background": "#20304080" } }));
    let looks = ["points", "sprites", "squares", "metaballs", "cel"].map(|look| format!("--look {look}"));
    let others = ["--holdouts", "--passes matte", "--passes line", "--crop 30,40,150,100"].map(String::from);
    for (index, flags) in looks.iter().chain(&others).enumerate() {
        let flags = format!("{flags} --scale 2");
        shot.render(&format!("{index}/f.svg"), &format!("--frames 8 {flags}")).unwrap();
        shot.tool("rsvg-convert", &[&format!("{index}/{}", shot.names_in(&index.to_string())[0]), "-o", "theirs.png"]);
        let fraction = differing(&shot.picture("theirs.png"), &shot.frame(8, &flags), 48);
        assert!(fraction < 0.003, "{fraction} of the pixels differ with {flags}");
    }
}

/// Frame 1 as `f.svg`, over a reference of noise that takes over 10 MB to embed.
fn over_a_large_reference() -> Shot {
    let canvas = json!({ "width": 1920, "height": 1280 });
    let reference = json!({ "file": "set.png", "exported": true });
    let shot =
        Shot::splash(json!({ "canvas": canvas, "world": { "cell": 32 }, "elements": [], "reference": reference }));
    let mut state = 1_u32;
    let noise = |_, _| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let [red, green, blue, _] = state.to_be_bytes();
        Rgba([red, green, blue, 255])
    };
    RgbaImage::from_fn(1920, 1280, noise).save(shot.path("set.png")).unwrap();
    shot.render("f.svg", "--frames 1").unwrap();
    shot
}

#[test]
fn a_large_picture_is_embedded_in_parts_that_libxml2_accepts() {
    let text = over_a_large_reference().text("f.svg");
    let longest = text.split('"').map(str::len).max().unwrap();
    assert!(text.len() > 10_000_000 && longest < 8_000_000, "{longest} of {}", text.len());
}

#[test]
#[ignore = "needs rsvg-convert"]
fn librsvg_shows_a_large_picture_with_no_seam() {
    let shot = over_a_large_reference();
    shot.tool("rsvg-convert", &["f.svg", "-o", "whole.png"]);
    assert_eq!(differing(&shot.picture("whole.png"), &shot.picture("set.png"), 2), 0.0);
    shot.tool("rsvg-convert", &["f.svg", "--zoom", "0.37", "-o", "small.png"]);
    let small = shot.picture("small.png");
    assert!((2..small.height() - 2).all(|y| small[(99, y)][3] == 255));
}
