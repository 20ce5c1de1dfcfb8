use image::{Rgba, RgbaImage};

use super::*;

const HER: egui::Color32 = egui::Color32::from_rgb(200, 40, 40);

/// The whip, and a post from x = 140 to 180 that steps 20 pixels to the right on frame 12.
fn with_her(elements: &[&str]) -> Desk {
    let mut desk = Desk::with(elements);
    for (number, left) in [(1, 140), (12, 160)] {
        let alpha = |x, y| if (left..left + 40).contains(&x) && (20..140).contains(&y) { 255 } else { 0 };
        let picture = RgbaImage::from_fn(320, 180, |x, y| Rgba([HER.r(), HER.g(), HER.b(), alpha(x, y)]));
        picture.save(desk.folder.path().join(format!("her_{number}.png"))).unwrap();
    }
    desk.drop_file(&desk.folder.path().join("her_1.png"));
    desk
}

#[track_caller]
fn assert_stretches(desk: &Desk, expected: &[[f64; 2]]) {
    let found = desk.scene().elements.iter().find_map(|element| match &element.kind {
        Kind::Stroke(stroke) => Some(stroke.behind.0.concat()),
        _ => None,
    });
    let (found, expected) = (found.unwrap(), expected.concat());
    let is_near = found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.02);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[test]
fn a_drag_along_a_stroke_puts_it_behind_her_with_no_new_simulation() {
    let mut desk = with_her(&[WHIP]);
    desk.go_to(13);
    let over_her = |desk: &mut Desk| desk.picture().pixels()[60 * 320 + 166];
    assert_ne!(over_her(&mut desk), HER);
    let record = desk.viewer().record(13).unwrap();

    desk.chord(SHIFT, Key::B);
    desk.in_one_step(|desk| desk.draw(&[(100.0, 63.0), (160.0, 50.0), (220.0, 58.0)]));
    assert_stretches(&desk, &[[0.2, 0.8]]);
    assert_eq!(over_her(&mut desk), HER);
    assert!(Arc::ptr_eq(&record, &desk.viewer().record(13).unwrap()));

    desk.in_one_step(|desk| desk.draw_holding(SHIFT, &[(140.0, 60.0), (120.0, 60.0)]));
    assert_stretches(&desk, &[[0.2, 0.3], [0.4, 0.8]]);
    desk.in_one_step(|desk| desk.draw(&[(180.0, 60.0)]));
    desk.in_one_step(|desk| desk.chord(SHIFT, Key::R));
    assert_stretches(&desk, &[[0.7, 0.8]]);
    desk.in_one_step(|desk| desk.click("Nowhere"));
    assert_stretches(&desk, &[]);
}

#[test]
fn the_drag_keeps_to_its_own_strand_through_a_crossing() {
    let mut desk = with_her(&[r#"{ "kind": "stroke", "path": "M60 100 H260 V20 H160 V160", "width": 20 }"#]);
    desk.chord(SHIFT, Key::B);
    desk.draw(&[(60.0, 100.0), (160.0, 106.0)]);
    assert_stretches(&desk, &[[0.0, 100.0 / 520.0]]);
}

#[test]
fn her_alpha_is_traced_over_the_play_range() {
    let mut desk = with_her(&[POOL]);
    desk.go_to(6);
    desk.key(Key::I);
    desk.in_one_step(|desk| {
        desk.click("Trace its alpha");
        desk.wait_until(|desk| desk.names().len() == 2);
    });
    assert_eq!(desk.element("character").span(1)[0], 6);
    for (frame, left) in [(11, 140.0), (12, 160.0)] {
        desk.go_to(frame);
        desk.assert_bounds("character", [left, 20.0, left + 40.0, 140.0]);
    }
}
