use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::shot::{AWKWARD, Shot, assert_mentions, differing};

fn rectangle(fields: &Value) -> [u32; 4] {
    ["x", "y", "w", "h"].map(|name| fields[name].as_u64().unwrap() as u32)
}

/// Each drawing, put back as the description says.
fn restored(shot: &Shot, description: &Value) -> Vec<RgbaImage> {
    let sheet = shot.picture(description["meta"]["image"].as_str().unwrap());
    assert_eq!(description["meta"]["size"], json!({ "w": sheet.width(), "h": sheet.height() }));
    let sprites = description["frames"].as_object().unwrap().values().map(|sprite| {
        let ([x, y, width, height], [left, top, ..]) =
            (rectangle(&sprite["frame"]), rectangle(&sprite["spriteSourceSize"]));
        let mut whole = RgbaImage::new(240, 160);
        imageops::replace(&mut whole, &*imageops::crop_imm(&sheet, x, y, width, height), left.into(), top.into());
        whole
    });
    sprites.collect()
}

fn assert_same(drawings: &[RgbaImage], frames: &[RgbaImage]) {
    assert_eq!(drawings.len(), frames.len());
    assert!(drawings.iter().zip(frames).all(|(drawing, frame)| differing(drawing, frame, 0) == 0.0));
}

#[test]
fn packed_sprites_restore_their_frames_and_godot_is_told_the_same() {
    let shot = Shot::splash(json!({ "export": { "step": 2, "atlas": { "pivot": [60, 160] } } }));
    shot.render(&format!("{AWKWARD}.json"), "").unwrap();
    let (description, godot) = (shot.json(&format!("{AWKWARD}.json")), shot.text(&format!("{AWKWARD}.tres")));
    assert_same(&restored(&shot, &description), &shot.frames("--frames 1,3,5,7,9,11"));
    let (sprites, sheet) = (description["frames"].as_object().unwrap(), shot.picture(&format!("{AWKWARD}.png")));
    assert!(sprites.keys().eq(["0", "1", "2", "3", "4", "5"]));
    assert_eq!(sprites.values().map(|sprite| sprite["duration"].as_u64().unwrap()).sum::<u64>(), 500);
    assert_eq!(description["meta"]["slices"][0]["keys"][0]["pivot"], json!({ "x": 60, "y": 160 }));
    for sprite in sprites.values() {
        let ([x, y, width, height], [left, top, ..]) =
            (rectangle(&sprite["frame"]), rectangle(&sprite["spriteSourceSize"]));
        assert!(sprite["trimmed"] == true && sprite["pivot"] == json!({ "x": 0.25, "y": 1.0 }));
        assert_eq!((sheet[(x - 1, y + height)], sheet[(x, y + height - 1)][3]), (sheet[(x, y + height - 1)], 255));
        let margin = format!("margin = Rect2({left}, {top}, {}, {})", 240 - width, 160 - height);
        assert_mentions(&godot, &[&format!("region = Rect2({x}, {y}, {width}, {height})\n{margin}")]);
    }
    assert_mentions(
        &godot,
        &["load_steps=8 ", &format!("path=\"{AWKWARD}.png\""), "\"speed\": 24.0", "\"loop\": false"],
    );
    assert_eq!(godot.matches("\"duration\": 2.0").count(), 6);
}

#[test]
fn a_grid_can_be_read_without_its_description() {
    let shot = Shot::splash(json!({ "export": { "atlas": { "columns": 5 } } }));
    shot.render("grid.json", "--atlas grid").unwrap();
    let sheet = shot.picture("grid.png");
    assert_eq!(sheet.dimensions(), (5 * 240, 3 * 160));
    let cell = |index: u32| imageops::crop_imm(&sheet, index % 5 * 240, index / 5 * 160, 240, 160).to_image();
    assert_same(&(0..12).map(cell).collect::<Vec<_>>(), &shot.frames(""));
}

#[test]
fn empty_drawings_keep_their_time_and_share_a_pixel() {
    let shot = Shot::splash(json!({ "elements": [] }));
    shot.render("none.json", "").unwrap();
    assert_eq!(restored(&shot, &shot.json("none.json")).len(), 12);
    assert_eq!(shot.picture("none.png").dimensions(), (3, 3));
}

#[test]
fn past_the_limit_an_atlas_is_refused_or_split() {
    let shot = Shot::splash(json!({ "export": { "atlas": { "max_size": 500 } } }));
    for layout in ["packed", "grid"] {
        assert_mentions(&shot.render("big.json", &format!("--atlas {layout}")).unwrap_err(), &["500 x 500", "split"]);
        assert_eq!(shot.names_in("."), ["shot.plash"]);
    }
    let shot = Shot::splash(json!({ "export": { "atlas": { "max_size": 500, "split": true, "layout": "grid" } } }));
    assert_mentions(&shot.render("big.json", "").unwrap(), &["2 sheets"]);
    let [first, second] = ["big.json", "big.sheet2.json"].map(|name| shot.json(name));
    assert!(first["meta"]["related_multi_packs"] == json!(["big.sheet2.json"]) && second["frames"]["6"].is_object());
    assert_same(&[restored(&shot, &first), restored(&shot, &second)].concat(), &shot.frames(""));
    assert_eq!(shot.text("big.tres").matches("ExtResource(\"2\")").count(), 6);
    assert_mentions(
        &shot.render("big.json", "--frames 1-2").unwrap(),
        &["not touched: big.sheet2.png, big.sheet2.json"],
    );
}

/// Six drawings on twos, which take three sheets.
fn split_atlas() -> Shot {
    let atlas = json!({ "layout": "grid", "max_size": 400, "split": true, "pivot": [60, 120] });
    let shot = Shot::splash(json!({ "export": { "step": 2, "atlas": atlas } }));
    assert_mentions(&shot.render("hit.json", "").unwrap(), &["3 sheets"]);
    shot
}

#[test]
fn each_sheet_s_tag_and_animation_list_its_own_keys() {
    let shot = split_atlas();
    for (index, name) in ["hit", "hit.sheet2", "hit.sheet3"].into_iter().enumerate() {
        let (sheet, [from, to]) = (shot.json(&format!("{name}.json")), [2 * index, 2 * index + 1]);
        assert_eq!(
            sheet["meta"]["frameTags"],
            json!([{ "name": name, "from": from, "to": to, "direction": "forward" }])
        );
        assert_eq!(sheet["animations"], json!({ "hit": ([from, from, to, to].map(|key| key.to_string())) }));
        assert_eq!(sheet["frames"][to.to_string()]["anchor"], json!({ "x": 0.25, "y": 0.75 }));
    }
}

#[test]
#[ignore = "needs node, with phaser and pixi.js on NODE_PATH"]
fn phaser_and_pixi_play_every_drawing_about_the_pivot() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/engines.cjs");
    let played: Value = serde_json::from_slice(&split_atlas().tool("node", &[script, "hit.json"])).unwrap();
    let [phaser, pixi] = ["phaser", "pixi"].map(|engine| played[engine].as_array().unwrap());
    let keys = |drawings: &[Value]| String::from_iter(drawings.iter().map(|drawing| drawing["key"].as_str().unwrap()));
    assert_eq!([keys(phaser), keys(pixi)], ["012345", "001122334455"]);
    assert!(phaser.iter().chain(pixi).all(|drawing| drawing["origin"] == json!([0.25, 0.75])));
    assert_eq!(phaser.iter().map(|drawing| drawing["duration"].as_u64().unwrap()).sum::<u64>(), 500);
}

#[test]
fn check_refuses_an_atlas_whose_drawings_cannot_be_trimmed_to_fit() {
    let export = json!({ "output": "a.json", "atlas": { "max_size": 200, "split": true } });
    let shot = Shot::splash(json!({ "canvas": { "background": "#203040" }, "export": export }));
    assert_mentions(&shot.run("check shot.plash").unwrap_err(), &["one drawing", "200 x 200"]);
}
