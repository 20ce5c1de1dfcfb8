use serde_json::json;

use crate::shot::{Shot, area, assert_mentions};

const LOGO: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 108 108">
    <rect x="44" y="44" width="20" height="20" fill="#c02040"/><circle cx="54" cy="54" r="5" fill="#ffe000"/>
    <text>Plash</text></svg>"##;

#[test]
fn every_kind_imports_to_a_valid_scene_and_live_text_is_named() {
    let shot = Shot::splash(json!({}));
    shot.write("Logo.SVG", format!("\u{feff}{}", LOGO.replace('\n', "\r\n")));
    for kind in ["obstacle", "sink", "target", "stroke", "body"] {
        let messages = shot.run(&format!("import Logo.SVG --as {kind} -o new/{kind}.plash")).unwrap();
        assert_mentions(&messages, &["live text", "\"Plash\""]);
        assert_eq!(shot.json(&format!("new/{kind}.plash"))["elements"][0]["kind"], kind);
    }
    shot.plash(&["render", "new/body.plash", "--frames", "1", "--look", "squares", "-o", "logo.png"]).unwrap();
    assert!((area(&shot.picture("logo.png")) / 40_000.0 - 1.0).abs() < 0.03);
}

#[test]
fn a_file_that_is_no_svg_is_refused_with_the_place() {
    let shot = Shot::splash(json!({}));
    shot.write("cut.svg", LOGO.replace("</text>", "</g>"));
    let refusal = shot.plash(&["import", "cut.svg", "--as", "body", "-o", "cut.plash"]).unwrap_err();
    assert_mentions(&refusal, &["cut.svg", "not an SVG file", "3:16"]);
    assert_eq!(shot.names_in("."), ["cut.svg", "shot.plash"]);
}

#[test]
fn a_target_ends_on_its_exact_artwork() {
    let shot = Shot::splash(json!({}));
    shot.write("logo.svg", LOGO);
    shot.plash(&["import", "logo.svg", "--as", "target", "-o", "logo.plash"]).unwrap();
    let mut target = shot.json("logo.plash")["elements"][0].take();
    target["offset"] = json!([120 - 960, 80 - 540]);
    target["scale"] = json!(0.4);
    target["artwork"]["reveal"] = json!({ "keys": [{ "frame": 20, "value": 0 }, { "frame": 24, "value": 1 }] });
    let elements = [json!({ "kind": "body", "path": "M20 100 h120 v50 h-120 Z" }), target];
    let shot = Shot::splash(json!({ "canvas": { "frames": 24 }, "elements": elements }));
    let [liquid, half, artwork] = shot.frames("--frames 20,22,24").try_into().unwrap();
    let (red, yellow) = ([0xc0, 0x20, 0x40, 255], [0xff, 0xe0, 0, 255]);
    assert!(liquid.pixels().all(|pixel| pixel.0 != red) && half[(90, 116)].0 == red && half[(90, 44)].0 != red);
    assert_eq!([artwork[(80, 40)].0, artwork[(159, 119)].0, artwork[(120, 80)].0], [red, red, yellow]);
    assert!((area(&artwork) - 6400.0).abs() < 1.0, "{}", area(&artwork));
}
