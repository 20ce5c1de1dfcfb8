//! A director's notes reach every export, and leave the take alone.

use std::fs::File;
use std::io::BufReader;

use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, RgbaImage, imageops};
use serde_json::{Value, json};

use crate::shot::{Shot, area, assert_mentions, differing};

fn keys(ease: &str, keys: &[(i32, f64)]) -> Value {
    json!({ "keys": Vec::from_iter(keys.iter().map(|(frame, value)| json!({ "frame": frame, "value": value, "ease": ease }))) })
}

fn noted(notes: Value) -> Shot {
    Shot::splash(if notes == json!({}) { notes } else { json!({ "notes": notes }) })
}

fn dump(shot: &Shot) -> Vec<String> {
    shot.plash(&["dump", "shot.plash", "-o", "dump"]).unwrap();
    shot.names_in("dump").iter().map(|name| shot.text(&format!("dump/{name}"))).collect()
}

/// The note that hides the falling drop on its first three frames, written as a script would, from the dump.
fn hidden_drop() -> Value {
    let table = dump(&noted(json!({}))).remove(0);
    let rows = table.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>());
    let number = |text: &str| text.parse::<f64>().unwrap();
    let drop: Vec<_> = rows.filter(|row| number(row[3]) < 100.0).collect();
    let at = [2, 3].map(|column| drop.iter().map(|row| number(row[column])).sum::<f64>() / drop.len() as f64);
    let ids = Vec::from_iter(drop.iter().map(|row| row[0])).join(",");
    json!([{ "particles": ids, "flight": [1, 3], "frame": 1, "at": at }])
}

/// The middle of the paint above the pool.
fn middle(picture: &RgbaImage) -> [f64; 2] {
    let above =
        || picture.enumerate_pixels().filter(|&(_, y, _)| y < 110).map(|(x, y, pixel)| ([x, y], f64::from(pixel[3])));
    let total: f64 = above().map(|(_, alpha)| alpha).sum();
    [0, 1].map(|axis| above().map(|(place, alpha)| f64::from(place[axis]) * alpha).sum::<f64>() / total)
}

#[test]
fn each_note_changes_the_picture_and_leaves_the_dump_identical() {
    let plain = noted(json!({}));
    let (tables, picture) = (dump(&plain), plain.frame(3, ""));
    for notes in [
        json!({ "retime": keys("smooth", &[(1, 12.0), (30, 1.0)]) }),
        json!({ "hidden": hidden_drop() }),
        json!({ "dissolve": keys("linear", &[(1, 0.0), (5, 1.0)]) }),
        json!({ "camera": { "pan": [20, 0], "zoom": keys("smooth", &[(1, 1.0), (12, 2.0)]), "turn": 10 } }),
    ] {
        let shot = noted(notes.clone());
        assert!(dump(&shot) == tables, "{notes}");
        assert!(differing(&shot.frame(3, ""), &picture, 8) > 0.01, "{notes}");
    }
}

#[test]
fn holds_and_reverse_show_the_takes_own_drawings() {
    let plain = noted(json!({})).frames("");
    let frames = noted(json!({ "retime": keys("linear", &[(1, 7.0), (3, 9.0), (5, 9.0), (9, 1.0)]) })).frames("");
    assert!(frames.iter().eq([7, 8, 9, 9, 9, 7, 5, 3, 1].map(|frame| &plain[frame - 1])));
}

#[test]
fn at_quarter_speed_the_painted_drop_follows_its_parabola() {
    let frames = noted(json!({ "retime": keys("linear", &[(1, 1.0), (17, 5.0)]) })).frames("--look points");
    let places: Vec<[f64; 2]> = frames.iter().map(middle).collect();
    assert_eq!(places.len(), 17);
    for (index, place) in places.iter().enumerate() {
        // The parabola of the scene's gravity through the first frame and the last.
        let (share, seconds) = (index as f64 / 16.0, index as f64 / 96.0);
        let [x, y] = [0, 1].map(|axis| places[0][axis] + share * (places[16][axis] - places[0][axis]));
        let gap = (place[0] - x).hypot(place[1] - y + 450.0 * seconds * (16.0 / 96.0 - seconds));
        assert!(gap < 0.5, "{gap} pixels out on frame {}", index + 1);
    }
}

#[test]
fn obstacles_move_on_between_the_takes_frames() {
    let offset =
        json!({ "keys": [{ "frame": 1, "value": [0, 0], "ease": "linear" }, { "frame": 3, "value": [80, 0] }] });
    let block = json!({ "kind": "obstacle", "path": "M20 20 h30 v30 h-30 z", "visible": true, "offset": offset });
    let shot =
        Shot::splash(json!({ "elements": [block], "notes": { "retime": keys("linear", &[(1, 1.0), (9, 3.0)]) } }));
    for (index, frame) in shot.frames("").iter().enumerate() {
        assert!((middle(frame)[0] - 34.5 - 10.0 * index as f64).abs() < 0.1, "frame {}", index + 1);
    }
}

#[test]
fn rigs_and_floats_at_half_speed_match_a_take_at_twice_the_frame_rate() {
    let frames = |last: i32, fps: i32, notes: Value| {
        let rotation = keys("linear", &[(1, 0.0), (last, 60.0)]);
        let arm = json!({ "kind": "bone", "path": "M20 20 H100", "visible": true, "rotation": rotation });
        let plank = json!({ "kind": "float", "path": "M150 20 h40 v12 h-40 z", "velocity": [0, 200], "spin": 400 });
        let canvas = json!({ "fps": fps, "frames": last });
        Shot::splash(
            json!({ "canvas": canvas, "world": { "gravity": [0, 0] }, "elements": [arm, plank], "notes": notes }),
        )
        .frames("")
    };
    let slow = frames(3, 24, json!({ "retime": keys("linear", &[(1, 1.0), (5, 3.0)]) }));
    let fine = frames(5, 48, json!({ "dissolve": 0 }));
    assert!(differing(&slow[0], &slow[1], 64) > 0.01);
    assert!(slow.iter().zip(&fine).all(|(one, other)| differing(one, other, 64) < 0.001));
}

#[test]
fn picked_drawings_and_their_lengths_reach_gif_apng_and_atlas() {
    let picks = keys("hold", &[(1, 2.0), (2, 4.5), (5, 9.0), (7, 11.25), (10, 11.25)]);
    let shot = Shot::splash(json!({ "canvas": { "fps": 25 }, "notes": { "retime": picks } }));
    ["a.gif", "a.apng", "a.json"].iter().for_each(|name| _ = shot.render(name, "").unwrap());
    let open = |name| BufReader::new(File::open(shot.path(name)).unwrap());
    let gif = GifDecoder::new(open("a.gif")).unwrap().into_frames();
    for animation in [gif, PngDecoder::new(open("a.apng")).unwrap().apng().unwrap().into_frames()] {
        let delays = animation.map(|frame| frame.unwrap().delay().numer_denom_ms()).map(|(over, under)| over / under);
        assert_eq!(delays.collect::<Vec<_>>(), [40, 120, 80, 160]);
    }
    let atlas = shot.json("a.json");
    let durations = atlas["frames"].as_object().unwrap().values().map(|sprite| sprite["duration"].as_u64().unwrap());
    assert_eq!(durations.collect::<Vec<_>>(), [40, 120, 80, 160]);
    assert_mentions(&shot.render("b.gif", "--frames 11").unwrap_err(), &["from 1 to 10", "notes.retime"]);
}

#[test]
fn the_reference_stays_on_the_outputs_clock_and_follows_its_keys() {
    let offset =
        json!({ "keys": [{ "frame": 1, "value": [0, -30], "ease": "linear" }, { "frame": 3, "value": [80, -30] }] });
    let scale = keys("linear", &[(1, 0.1), (3, 0.3)]);
    let reference =
        json!({ "file": "plate1.png", "sequence": true, "exported": true, "offset": offset, "scale": scale });
    let held = keys("hold", &[(1, 9.0), (3, 9.0)]);
    let shot = Shot::splash(json!({ "elements": [], "reference": reference, "notes": { "retime": held } }));
    for number in 1..=3 {
        let plate = RgbaImage::from_pixel(24, 16, [50 * number, 0, 0, 255].into());
        plate.save(shot.path(&format!("plate{number}.png"))).unwrap();
    }
    for (frame, number) in shot.frames("").iter().zip(1..) {
        assert_eq!(frame[(80 + 40 * u32::from(number), 50)].0, [50 * number, 0, 0, 255]);
        assert!((area(frame) - 384.0 * f64::from(number).powi(2)).abs() < 2.0);
    }
}

#[test]
fn the_camera_frames_the_export_on_ones_over_liquid_on_twos() {
    let whole = noted(json!({})).frame(7, "");
    let pan = json!({ "keys": [{ "frame": 7, "value": [0, 0] }, { "frame": 8, "value": [50, 20] }] });
    let frames = noted(json!({ "camera": { "pan": pan } })).frames("--frames 7-8 --step 2 --crop 20,40,100,100");
    for (frame, [x, y]) in frames.iter().zip([[20, 40], [70, 60]]) {
        assert_eq!(differing(frame, &imageops::crop_imm(&whole, x, y, 100, 100).to_image(), 2), 0.0);
    }
    let zoomed = noted(json!({ "camera": { "zoom": 2 } })).frame(7, "");
    assert_eq!(differing(&zoomed, &noted(json!({})).frame(7, "--crop 60,40,120,80 --scale 2"), 2), 0.0);
    // A camera turned clockwise sees the world turned the other way.
    let turned = noted(json!({ "camera": { "turn": 90 } })).frame(7, "--crop 40,0,160,160");
    assert!(
        differing(&imageops::rotate90(&turned), &imageops::crop_imm(&whole, 40, 0, 160, 160).to_image(), 24) < 0.002
    );
}

#[test]
#[ignore = "needs rsvg-convert"]
fn librsvg_sees_through_the_same_camera() {
    let shot = noted(json!({ "camera": { "pan": [30, 10], "zoom": 1.5, "turn": 20 } }));
    for (folder, flags) in [("whole", "--scale 2"), ("part", "--scale 2 --passes line --crop 30,40,150,100")] {
        shot.render(&format!("{folder}/f.svg"), &format!("--frames 8 {flags}")).unwrap();
        shot.tool("rsvg-convert", &[&format!("{folder}/{}", shot.names_in(folder)[0]), "-o", "theirs.png"]);
        assert!(differing(&shot.picture("theirs.png"), &shot.frame(8, flags), 48) < 0.003, "{flags}");
    }
}

#[test]
fn a_render_says_when_a_hidden_piece_is_stale() {
    let notes = json!({ "hidden": hidden_drop() });
    assert!(!noted(notes.clone()).render("a.gif", "").unwrap().contains("stale"));
    let earlier = Shot::splash(json!({ "notes": notes, "world": { "preroll": 2 } }));
    assert_mentions(&earlier.render("a.gif", "").unwrap(), &["on frame 1 is stale", "choose again"]);
}

#[test]
fn a_render_says_when_a_note_on_a_splash_is_stale() {
    let note = json!({ "impact": 1, "frame": 2, "at": [5, 5], "size": 4, "shape": { "height": 2 } });
    let notice = noted(json!({ "splashes": [note] })).render("a.gif", "").unwrap();
    assert_mentions(&notice, &["splash at 5, 5 on frame 3 is stale"]);
    let preset = noted(json!({})).plash(&["render", "big-splash", "--frames", "21", "--scale", "0.1", "-o", "a.png"]);
    assert!(!preset.unwrap().contains("stale"));
}

#[test]
fn a_loop_at_half_speed_has_the_same_drawings_with_one_between_each_pair() {
    let stream = |notes: Value| {
        let tap = json!({ "kind": "source", "at": [120, 10], "radius": 12, "velocity": [0, 200], "blobs": 6 });
        let world = json!({ "preroll": 24, "margin": 40, "edges": { "bottom": "open" } });
        let scene = json!({ "elements": [tap], "canvas": { "frames": 8 }, "world": world, "notes": notes });
        Shot::splash(scene).frames("--loop --look squares")
    };
    let (plain, slow) =
        (stream(json!({ "dissolve": 0 })), stream(json!({ "retime": keys("linear", &[(1, 1.0), (16, 8.5)]) })));
    assert!(slow.iter().step_by(2).eq(&plain));
    for index in (1..16).step_by(2) {
        let [before, after] = [index - 1, (index + 1) % 16].map(|other| &slow[other]);
        let stride = differing(before, after, 64);
        assert!(
            [before, after].iter().all(|end| differing(end, &slow[index], 64) < 0.85 * stride),
            "frame {}",
            index + 1
        );
    }
}
