use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::shot::{Shot, differing};

const HER: Rgba<u8> = Rgba([200, 40, 40, 255]);

/// A stream runs right along y = 50 and back along y = 110, past a soft-edged post from x = 100 to 140.
fn shot(behind: Value, exported: bool) -> Shot {
    let stroke = json!({ "kind": "stroke", "id": 1, "path": "M10 50 H180 C225 50 225 110 180 110 H30", "speed": 900,
                         "width": 24, "feed": true, "wildness": 0.2, "behind": behind });
    let reference = json!({ "file": "her.png", "exported": exported });
    let shot = Shot::splash(json!({ "canvas": { "frames": 14 }, "elements": [stroke], "reference": reference }));
    let alpha = |x: u32| (64 * x.saturating_sub(99).min(140_u32.saturating_sub(x))).min(255) as u8;
    RgbaImage::from_fn(240, 160, |x, _| Rgba([HER[0], HER[1], HER[2], alpha(x)])).save(shot.path("her.png")).unwrap();
    shot
}

fn stacked(layers: &[&RgbaImage]) -> RgbaImage {
    let mut whole = layers[0].clone();
    layers[1..].iter().for_each(|&layer| image::imageops::overlay(&mut whole, layer, 0, 0));
    whole
}

#[test]
fn a_marked_stretch_goes_behind_her_and_nothing_else_changes() {
    let (plain, marked) = (shot(json!([]), true), shot(json!([[0.1, 0.45]]), true));
    let (before, after) = (plain.frame(14, ""), marked.frame(14, ""));
    assert!(before[(120, 50)] != HER && after[(120, 50)] == HER && after[(120, 110)] != HER);
    for left in [0, 142] {
        let beside = |picture: &RgbaImage| image::imageops::crop_imm(picture, left, 0, 98, 160).to_image();
        assert_eq!(differing(&beside(&before), &beside(&after), 2), 0.0);
    }
    for shot in [&plain, &marked] {
        shot.plash(&["dump", "shot.plash", "-o", "dump", "--frames", "14"]).unwrap();
    }
    assert_eq!(plain.text("dump/0014.csv"), marked.text("dump/0014.csv"));
}

#[test]
fn the_back_and_front_passes_with_her_between_make_the_picture() {
    // The stretch ends on her, where a seam would show most.
    let shot = shot(json!([[0.1, 0.8]]), true);
    let [picture, back, front] = ["picture", "back", "front"].map(|pass| shot.frame(14, &format!("--passes {pass}")));
    assert!(back[(120, 50)][3] == 255 && front[(120, 50)][3] == 0 && front[(60, 110)][3] == 255);
    assert_eq!(differing(&stacked(&[&back, &shot.picture("her.png"), &front]), &picture, 3), 0.0);
    RgbaImage::new(240, 160).save(shot.path("her.png")).unwrap();
    assert_eq!(differing(&stacked(&[&back, &front]), &shot.frame(14, ""), 3), 0.0);
}

#[test]
fn without_her_in_the_export_her_alpha_still_cuts_a_hole() {
    let shot = shot(json!([[0.1, 0.45]]), false);
    let (picture, matte) = (shot.frame(14, ""), shot.frame(14, "--passes matte"));
    assert_eq!([(120, 50), (120, 80), (120, 110), (160, 50)].map(|at| picture[at][3]), [0, 0, 255, 255]);
    assert_eq!([(120, 50), (120, 110)].map(|at| matte[at].0), [[0, 0, 0, 255], [255; 4]]);
}

#[test]
#[ignore = "needs rsvg-convert"]
fn svg_frames_are_cut_as_the_pictures_are() {
    for (pass, exported) in [("picture", true), ("picture", false), ("back", true), ("front", true)] {
        let (shot, flags) = (shot(json!([[0.1, 0.45]]), exported), format!("--passes {pass}"));
        shot.render("svg/f.svg", &format!("--frames 14 {flags}")).unwrap();
        let drawn = shot.tool("rsvg-convert", &[&format!("svg/{}", shot.names_in("svg")[0])]);
        let apart = differing(&image::load_from_memory(&drawn).unwrap().into_rgba8(), &shot.frame(14, &flags), 64);
        assert!(apart < 0.005, "{pass}: {apart}");
    }
}

#[test]
fn her_thin_lines_keep_their_weight_in_a_small_export() {
    let shot = shot(json!([]), true);
    RgbaImage::from_fn(960, 640, |x, _| if x % 8 == 0 { HER } else { Rgba([0; 4]) })
        .save(shot.path("her.png"))
        .unwrap();
    let [red, _, _, alpha] = shot.frame(1, "--scale 0.5")[(60, 40)].0;
    assert!(alpha.abs_diff(255 / 8) <= 2 && red.abs_diff(HER[0]) <= 8, "{red} {alpha}");
}

#[test]
fn the_dancer_is_built_in() {
    let shot = Shot::splash(
        json!({ "elements": [], "reference": { "file": "preset:/dancer/1.png", "sequence": true, "exported": true } }),
    );
    let frames = shot.frames("--frames 1-3");
    assert!(crate::shot::area(&frames[0]) > 1000.0 && frames[0] == frames[1] && frames[1] != frames[2]);
}
