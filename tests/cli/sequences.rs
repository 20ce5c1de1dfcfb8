use image::{Rgba, RgbaImage, imageops};
use serde_json::json;

use crate::shot::{AWKWARD, Shot, area, assert_mentions, differing};

#[test]
fn a_frame_is_the_same_in_any_range_and_on_any_step() {
    let shot = Shot::splash(json!({ "world": { "preroll": 2 } }));
    for look in ["cel", "metaballs"] {
        let ones = shot.frames(&format!("--look {look}"));
        assert!(ones.len() == 12 && ones.windows(2).all(|pair| pair[0] != pair[1]));
        let threes = shot.frames(&format!("--look {look} --step 3 --frames 5-8,12"));
        assert!(threes == [4, 4, 4, 7, 7, 10][1..].iter().map(|frame| ones[frame - 1].clone()).collect::<Vec<_>>());
    }
}

#[test]
fn a_range_rendered_again_keeps_its_numbers_and_leftovers_are_pointed_out() {
    let shot = Shot::splash(json!({ "export": { "frames": "3-6", "start_number": 98, "output": "out/a_###.PNG" } }));
    assert!(!shot.plash(&["render", "shot.plash"]).unwrap().contains("note"));
    let third = shot.picture("out/a_100.PNG");
    ["a_100.PNG", "a_101.PNG", "a_7.PNG", "b_102.PNG"]
        .iter()
        .for_each(|name| shot.write(&format!("out/{name}"), "mine"));
    let messages = shot.plash(&["render", "shot.plash", "--frames", "4-5"]).unwrap();
    assert_mentions(&messages, &["not touched: out/a_098.PNG, out/a_101.PNG\n"]);
    assert_eq!(shot.names_in("out"), ["a_098.PNG", "a_099.PNG", "a_100.PNG", "a_101.PNG", "a_7.PNG", "b_102.PNG"]);
    assert!(shot.picture("out/a_100.PNG") == third && shot.text("out/a_101.PNG") == "mine");
}

#[test]
fn awkward_names_are_only_names() {
    let shot = Shot::splash(json!({}));
    shot.render(&format!("{AWKWARD}/{AWKWARD}.png"), "--frames 1-2").unwrap();
    assert_eq!(shot.names_in(AWKWARD), [1, 2].map(|frame| format!("{AWKWARD}.000{frame}.png")));
}

#[test]
fn a_crop_is_a_part_of_the_scaled_picture() {
    let shot = Shot::splash(json!({}));
    let (plain, double) = (shot.frame(9, ""), shot.frame(9, "--scale 2"));
    assert!((area(&double) / area(&plain) - 4.0).abs() < 0.02);
    let part = imageops::crop_imm(&double, 160, 100, 200, 180).to_image();
    assert_eq!(differing(&shot.frame(9, "--scale 2 --crop 80,50,100,90"), &part, 4), 0.0);
}

#[test]
fn alpha_is_straight_and_colour_runs_on_under_it() {
    let picture = Shot::splash(json!({})).frame(1, "--look squares");
    let inside = picture[(120, 40)];
    assert_eq!((inside[3], picture[(97, 40)][3]), (255, 0));
    for (x, y, pixel) in
        picture.enumerate_pixels().filter(|&(x, y, _)| x.abs_diff(120).pow(2) + y.abs_diff(40).pow(2) < 23 * 23)
    {
        assert!((0..3).all(|channel| pixel[channel].abs_diff(inside[channel]) <= 2), "{pixel:?} at {x}, {y}");
    }
}

#[test]
fn the_passes_stack_up_to_the_picture_and_the_matte_is_its_alpha() {
    let shot = Shot::splash(json!({}));
    shot.render("f.##.png", "--frames 11 --scale 3 --passes picture,fill,tones,highlights,line,drops,matte").unwrap();
    let (picture, matte) = (shot.picture("f.11.png"), shot.picture("f.matte.11.png"));
    let mut stack = shot.picture("f.fill.11.png");
    assert!(differing(&stack, &picture, 8) > 0.01);
    for pass in ["tones", "highlights", "line", "drops"] {
        imageops::overlay(&mut stack, &shot.picture(&format!("f.{pass}.11.png")), 0, 0);
    }
    assert!(differing(&stack, &picture, 8) < 0.005);
    assert!(picture.pixels().zip(matte.pixels()).all(|(seen, grey)| seen[3].abs_diff(grey[0]) <= 3 && grey[3] == 255));
}

#[test]
fn a_holdout_cuts_a_hole_where_its_obstacle_is() {
    let pool = json!({ "kind": "body", "path": "M0 60 H240" });
    let shot = Shot::splash(
        json!({ "elements": [pool, { "kind": "obstacle", "path": "M80 90 h80 v40 h-80 Z", "visible": true }] }),
    );
    let (whole, cut) = (shot.frame(1, ""), shot.frame(1, "--holdouts"));
    assert!((area(&whole) - area(&cut) - 3200.0).abs() < 64.0);
    assert_eq!([whole[(120, 110)][3], cut[(120, 110)][3], cut[(78, 110)][3]], [255, 0, 255]);
}

#[test]
fn a_reference_plays_by_number_behind_liquid_that_is_held() {
    let reference = json!({ "file": "run_9.png", "sequence": true, "frame_offset": 1, "exported": true });
    let shot = Shot::splash(json!({ "reference": reference }));
    for number in [9, 10, 11] {
        RgbaImage::from_pixel(30, 40, Rgba([number, 0, 0, 255])).save(shot.path(&format!("run_{number}.png"))).unwrap();
    }
    let (frames, liquid) = (shot.frames("--frames 1-4 --step 4"), Shot::splash(json!({})).frame(1, ""));
    assert_eq!(frames.iter().map(|frame| frame[(70, 90)][0]).collect::<Vec<_>>(), [9, 9, 10, 11]);
    assert!(frames.iter().all(|frame| frame[(59, 90)][3] == 0 && frame[(120, 140)] == liquid[(120, 140)]));
}

#[test]
fn a_reference_in_front_is_as_opaque_as_asked_and_exported_only_on_request() {
    let [hidden, shown] = [false, true].map(|exported| {
        let shot = Shot::splash(
            json!({ "reference": { "file": "a.png", "in_front": true, "opacity": 0.5, "exported": exported } }),
        );
        RgbaImage::from_pixel(3, 2, Rgba([0, 0, 0, 255])).save(shot.path("a.png")).unwrap();
        shot.frame(1, "--look squares")
    });
    assert_eq!((hidden[(9, 9)][3], shown[(9, 9)][3]), (0, 128));
    assert!(shown[(120, 140)][2].abs_diff(hidden[(120, 140)][2] / 2) <= 1 && shown[(120, 140)][3] == 255);
}

#[test]
fn an_export_never_replaces_the_reference() {
    let shot = Shot::splash(json!({ "reference": { "file": "run_1.png", "sequence": true } }));
    RgbaImage::from_pixel(3, 2, Rgba([0, 0, 0, 255])).save(shot.path("run_1.png")).unwrap();
    for output in ["run_#.png", "run_1.png", "run_1.json"] {
        assert_mentions(&shot.render(output, "--frames 1").unwrap_err(), &["run_1.png", "reference"]);
    }
    assert_eq!(shot.picture("run_1.png").dimensions(), (3, 2));
}
