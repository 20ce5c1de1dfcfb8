use serde_json::json;

use crate::shot::{Shot, area, assert_mentions};

#[test]
fn the_template_exports_an_atlas_with_a_pivot_and_never_replaces_a_scene() {
    let shot = Shot::splash(json!({}));
    assert_mentions(&shot.plash(&["sprite", "-o", "shot.plash"]).unwrap_err(), &["there already"]);
    assert_mentions(&shot.plash(&["sprite", "-o", "a.plash", "--size", "8"]).unwrap_err(), &["--size", "32 to 2048"]);
    shot.plash(&["sprite", "-o", "hit.plash", "--size", "128"]).unwrap();
    assert!(!shot.plash(&["render", "hit.plash"]).unwrap().contains("border"));
    let frames = &shot.json("exports/hit.json")["frames"];
    assert_eq!(frames["11"]["pivot"], json!({ "x": 0.5, "y": 0.5 }));
}

#[test]
fn sprites_in_one_folder_each_export_under_their_own_name() {
    let shot = Shot::splash(json!({}));
    shot.run("sprite -o hit.plash --size 32").unwrap();
    shot.write("miss.plash", shot.text("hit.plash"));
    ["hit", "miss"].iter().for_each(|name| drop(shot.run(&format!("render {name}.plash --frames 1")).unwrap()));
    assert_eq!(shot.names_in("exports"), ["hit.json", "hit.png", "hit.tres", "miss.json", "miss.png", "miss.tres"]);
}

#[test]
fn the_largest_template_exports_every_drawing() {
    let shot = Shot::splash(json!({}));
    shot.run("sprite -o big.plash --size 2048").unwrap();
    shot.run("render big.plash").unwrap();
    let sheets = shot.names_in("exports").into_iter().filter(|name| name.ends_with(".json"));
    let drawings = sheets.map(|name| shot.json(&format!("exports/{name}"))["frames"].as_object().unwrap().len());
    assert_eq!(drawings.sum::<usize>(), 12);
}

#[test]
fn an_export_names_the_frames_that_touch_the_border() {
    let drop = json!({ "kind": "body", "path": "M150 60 h40 v40 h-40 z", "velocity": [300, 0] });
    let shot = Shot::splash(json!({
        "world": { "gravity": [0, 0], "edges": { "right": "open" } },
        "elements": [drop, { "kind": "obstacle", "path": "M0 150 H240", "visible": true }],
        "export": { "clear_border": true, "scale": 0.5 },
    }));
    let notice = shot.render("f/f.####.png", "").unwrap();
    let touching = |picture: &image::RgbaImage| (0..70).any(|y| picture[(119, y)][3] > 0);
    let frames: Vec<usize> =
        (1..).zip(shot.pictures_in("f")).filter(|(_, one)| touching(one)).map(|(n, _)| n).collect();
    assert!(frames[0] > 1 && frames[frames.len() - 1] < 12);
    assert_mentions(&notice, &[&format!("border on frames {}-{},", frames[0], frames[frames.len() - 1])]);
}

#[test]
fn a_ready_sprite_has_its_drawings_from_nothing_to_nothing_clear_of_its_border() {
    for (preset, count, side) in [("hit-splash", 12, 256), ("explosion", 20, 512)] {
        let shot = Shot::splash(json!({}));
        assert!(!shot.plash(&["render", preset, "-o", "hit/####.png"]).unwrap().contains("border"));
        let mut drawings = shot.pictures_in("hit");
        drawings.dedup();
        let areas: Vec<f64> = drawings.iter().map(area).collect();
        assert_eq!((drawings.len(), drawings[0].dimensions()), (count, (side, side)));
        assert!((0..count).all(|at| (areas[at] == 0.0) == [0, count - 1].contains(&at)), "{areas:?}");
    }
}

#[test]
fn a_bucket_of_real_water_puts_a_campfire_out_in_steam() {
    let shot = Shot::splash(json!({}));
    shot.plash(&["render", "bucket-on-a-fire", "--frames", "30,64,90", "--scale", "0.1", "-o", "fire/####.png"])
        .unwrap();
    let counts = |picture: &image::RgbaImage| {
        [[255, 201, 51], [244, 248, 252]].map(|color| picture.pixels().filter(|it| it.0[..3] == color).count())
    };
    let [before, during, after] = [0, 1, 2].map(|at| counts(&shot.pictures_in("fire")[at]));
    assert!(before[0] > 10 && before[1] == 0 && during[1] > 300 && after[0] == 0, "{before:?} {during:?} {after:?}");
}
