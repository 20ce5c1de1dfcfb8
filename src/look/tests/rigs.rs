use image::imageops::overlay;

use super::*;

fn bar(paint: Value) -> Scene {
    let bone = json!({ "kind": "bone", "path": "M40 60 H160", "thickness": 40, "solid": false, "paint": paint });
    scene_of(json!({ "canvas": { "width": 200, "height": 120 }, "elements": [bone] }))
}

#[test]
fn a_bone_is_painted_as_the_bar_that_it_is_with_its_shadow_away_from_the_light() {
    let picture = picture(&bar(json!({ "color": "#c08040", "line": 0 })), Vec::new());
    assert!(is_near(area(&picture), 120.0 * 40.0 + PI * 400.0, 0.01));
    let [top, middle, bottom] = [41, 60, 77].map(|y| picture.get_pixel(100, y).0);
    assert!(middle == [0xc0, 0x80, 0x40, 0xff] && top[1] > middle[1] && bottom[1] < middle[1]);
}

#[test]
fn the_passes_stack_up_whether_a_rig_is_behind_the_liquid_or_in_front() {
    for front in [false, true] {
        let scene = bar(json!({ "color": "#ff0000", "front": front }));
        let drawing = drawn(&scene, filling(Rect::new(70.0, 10.0, 130.0, 110.0)));
        let mut stack = RgbaImage::new(200, 120);
        for pass in Pass::ALL {
            overlay(
                &mut stack,
                &raster(&drawing, &View { passes: vec![pass], ..View::whole(&scene.canvas, 1.0) }),
                0,
                0,
            );
        }
        let whole = painted(&scene, &drawing);
        assert_eq!(whole.get_pixel(100, 60).0 == [0xff, 0, 0, 0xff], front);
        assert!([(100, 60), (60, 60), (100, 25)].iter().all(|&(x, y)| stack.get_pixel(x, y) == whole.get_pixel(x, y)));
    }
}
