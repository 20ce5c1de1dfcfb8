//! Files as other programs and other systems write them.

use std::io::Write;

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::shot::{AWKWARD, PLASH, Shot, assert_mentions};

const ART: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">
    <circle id="crème" cx="4" cy="4" r="3"/><text>Café</text></svg>"#;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|letter| letter as u8).collect()
}

#[test]
fn artwork_is_the_same_packed_or_in_any_declared_encoding() {
    let shot = Shot::splash(json!({}));
    let import = |bytes: Vec<u8>| {
        shot.write("art.SVGZ", bytes);
        _ = std::fs::remove_file(shot.path("art.plash"));
        let messages = shot.plash(&["import", "art.SVGZ", "--as", "body", "-o", "art.plash"])?;
        assert_mentions(&messages, &["Café"]);
        Ok::<_, String>(shot.text("art.plash"))
    };
    let declared = |encoding: &str| format!("<?xml version='1.0' encoding='{encoding}'?>\r\n{ART}");
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(ART.as_bytes()).unwrap();
    let plain = import(ART.into()).unwrap();
    for bytes in [
        packed.finish().unwrap(),
        utf16(&declared("UTF-16")),
        latin1(&declared("iso-8859-1")),
        declared("utf-16").into(),
        format!("\n  {}", declared("UTF-8")).into(),
    ] {
        assert_eq!(import(bytes).unwrap(), plain);
    }
    assert_mentions(&import(latin1(ART)).unwrap_err(), &["art.SVGZ", "save the file as UTF-8"]);
}

#[test]
fn a_scene_may_be_utf_16_but_its_encoding_is_never_guessed() {
    let shot = Shot::splash(json!({ "liquids": [{ "name": "crème" }] }));
    let (text, plain) = (shot.text("shot.plash"), shot.frame(2, ""));
    shot.write("shot.plash", utf16(&text));
    assert!(shot.frame(2, "") == plain);
    shot.write("shot.plash", latin1(&text));
    assert_mentions(&shot.plash(&["check", "shot.plash"]).unwrap_err(), &["shot.plash", "not UTF-8"]);
}

#[test]
fn every_file_that_is_read_may_have_an_awkward_name() {
    let [scene, art, sprite, plate] =
        ["PLASH", "SVG", "PNG", "7.JPG"].map(|extension| format!("{AWKWARD}/{AWKWARD}.{extension}"));
    let name = |path: &str| path.split_once('/').unwrap().1.to_owned();
    let shot = Shot::splash(json!({
        "liquids": [{ "look": { "kind": "sprites", "sprites": { "picture": name(&sprite) } } }],
        "reference": { "file": name(&plate), "sequence": true, "exported": true },
    }));
    std::fs::create_dir(shot.path(AWKWARD)).unwrap();
    shot.write(&scene, shot.text("shot.plash"));
    shot.write(&art, ART);
    RgbaImage::from_pixel(4, 4, Rgba([255, 0, 0, 255])).save(shot.path(&sprite)).unwrap();
    image::GrayImage::from_pixel(24, 16, [128].into()).save(shot.path(&plate)).unwrap();

    shot.plash(&["render", "--frames", "1", "--", &scene]).unwrap();
    let picture = shot.picture(&format!("{AWKWARD}/exports/{AWKWARD}/{AWKWARD}.0001.png"));
    assert_eq!([picture[(120, 140)].0, picture[(9, 9)].0], [[255, 0, 0, 255], [128, 128, 128, 255]]);
    shot.plash(&["dump", "--frames", "1", "-o", AWKWARD, "--", &scene]).unwrap();
    assert!(shot.text(&format!("{AWKWARD}/0001.csv")).starts_with("id,"));
    std::fs::remove_file(shot.path(&scene)).unwrap();
    shot.plash(&["import", "--as", "sink", "-o", &scene, "--", &art]).unwrap();
    assert_eq!(shot.json(&scene)["elements"][0]["name"], AWKWARD);
}

#[cfg(all(target_os = "linux", feature = "app"))]
#[test]
fn with_no_display_it_points_to_render() {
    let shot = Shot::splash(json!({}));
    let done = shot.command(PLASH).env_clear().env("HOME", shot.path("")).output().unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert_mentions(&String::from_utf8_lossy(&done.stderr), &["there is no display", "plash render"]);
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_and_the_values_of_flags() {
    let shot = Shot::splash(json!({}));
    shot.write("completions", shot.tool(PLASH, &["completions", "bash"]));
    for (words, completed) in [("plash rend", "render\n"), ("plash render --look meta", "metaballs\n")] {
        let script = r#". ./completions; COMP_WORDS=($0); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                        _plash plash "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
        assert_eq!(shot.tool("bash", &["-c", script, words]), completed.as_bytes());
    }
}
