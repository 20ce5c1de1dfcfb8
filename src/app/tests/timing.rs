use egui::{pos2, vec2};

use super::*;
use crate::edit::keying::Keys;
use crate::scene::keys::Ease;

impl Desk {
    fn frame_width(&self) -> f32 {
        (self.rect("Ruler").width() - 2.0 * widgets::theme::GAP) / 24.0
    }

    fn slide(&mut self, held: Modifiers, from: Pos2, frames: f32) {
        self.sweep(held, &[from, from + vec2(frames * self.frame_width(), 0.0)]);
    }

    #[track_caller]
    fn slide_named(&mut self, held: Modifiers, name: &str, frames: f32) {
        self.slide(held, self.rect(name).center(), frames);
    }

    fn glass_keys(&self) -> Vec<Frame> {
        self.element("glass").common.offset.frames()
    }

    fn span(&self, name: &str) -> [Frame; 2] {
        self.scene().bar(&self.element(name).id).unwrap()
    }
}

#[test]
fn both_rulers_scrub_and_the_keys_step() {
    let mut desk = Desk::with(&[GLASS]);
    let start = desk.rect("Ruler").left_center() + vec2(0.6 * desk.frame_width(), 0.0);
    desk.slide(PLAIN, start, 8.0);
    assert_eq!(desk.frame(), 9);
    desk.sweep(PLAIN, &[desk.rect("Overview of the shot").lerp_inside(vec2(0.77, 0.5))]);
    assert_eq!(desk.frame(), 19);
    let steps = [
        (Key::Comma, 18),
        (Key::ArrowLeft, 17),
        (Key::ArrowDown, 11),
        (Key::End, 24),
        (Key::Period, 24),
        (Key::Home, 1),
        (Key::Period, 2),
        (Key::ArrowRight, 3),
        (Key::ArrowUp, 7),
    ];
    for (key, frame) in steps {
        desk.key(key);
        assert_eq!(desk.frame(), frame, "{key:?}");
    }
}

#[test]
fn a_bar_is_trimmed_moved_and_copied_by_whole_frames() {
    let mut desk = Desk::with(&[WHIP, GLASS]);
    desk.in_one_step(|desk| desk.slide(PLAIN, desk.rect("Span of whip").right_center(), 2.3));
    desk.in_one_step(|desk| desk.slide(PLAIN, desk.rect("Span of whip").left_center(), -1.8));
    assert_eq!(desk.span("whip"), [2, 12]);
    desk.in_one_step(|desk| desk.slide_named(PLAIN, "Span of whip", -5.0));
    assert_eq!(desk.span("whip"), [1, 11]);
    desk.in_one_step(|desk| desk.slide_named(CTRL, "Span of whip", 6.0));
    assert_eq!([desk.span("whip"), desk.span("whip 2")], [[1, 11], [7, 17]]);
    desk.in_one_step(|desk| desk.slide_named(PLAIN, "Span of glass", 4.0));
    assert_eq!((desk.span("glass"), desk.glass_keys()), ([5, 24], vec![7, 11, 15]));
}

#[test]
fn keys_are_boxed_moved_stretched_copied_and_deleted() {
    let mut desk = Desk::with(&[GLASS]);
    let [seven, eleven] = [7, 11].map(|frame| desk.rect(&format!("Key of glass on {frame}")).center());
    desk.sweep(PLAIN, &[eleven + vec2(20.0, 30.0), seven - vec2(20.0, 0.0)]);
    desk.in_one_step(|desk| desk.slide(PLAIN, seven, 2.0));
    assert_eq!(desk.glass_keys(), [3, 9, 13]);
    desk.sweep(SHIFT, &[desk.rect("Key of glass on 3").center()]);
    desk.in_one_step(|desk| desk.slide_named(PLAIN, "Stretch the selection's end", -5.0));
    assert_eq!(desk.glass_keys(), [3, 6, 8]);
    desk.in_one_step(|desk| desk.slide_named(CTRL, "Key of glass on 6", 10.0));
    assert_eq!(desk.glass_keys(), [3, 6, 8, 13, 16, 18]);
    desk.harness.event(Event::Copy);
    desk.in_one_step(|desk| desk.key(Key::Delete));
    assert_eq!(desk.glass_keys(), [3, 6, 8]);
    desk.go_to(15);
    desk.in_one_step(|desk| {
        desk.harness.event(Event::Paste("Plash keys".into()));
        desk.rest();
    });
    assert_eq!(desk.glass_keys(), [3, 6, 8, 15, 18, 20]);
    desk.click("Unfold glass");
    desk.in_one_step(|desk| desk.slide_named(PLAIN, "Key of glass: offset on 3", -1.0));
    assert_eq!(desk.glass_keys()[0], 2);
}

#[test]
fn many_bars_stretch_together() {
    let mut desk = Desk::with(&[WHIP, &WHIP.replace("whip", "late").replace("[4, 10]", "[8, 12]")]);
    desk.sweep(
        PLAIN,
        &[desk.rect("Span of late").right_bottom() + vec2(30.0, 0.0), desk.rect("Span of whip").center()],
    );
    desk.in_one_step(|desk| desk.slide_named(PLAIN, "Stretch the selection's end", 8.0));
    assert_eq!([desk.span("whip"), desk.span("late")], [[4, 16], [12, 20]]);
}

#[test]
fn rows_are_muted_locked_renamed_and_reordered() {
    let mut desk = Desk::with(&[POOL, WHIP, ROCK]);
    desk.in_one_step(|desk| desk.click("Mute pool"));
    assert_eq!(painted(&desk.picture()), 0);
    desk.in_one_step(|desk| desk.click("Lock whip"));
    desk.slide_named(PLAIN, "Span of whip", 3.0);
    desk.key(Key::Delete);
    assert_eq!(desk.span("whip"), [4, 10]);
    desk.pause();
    desk.in_one_step(|desk| {
        (0..2).for_each(|_| desk.click("Row of rock"));
        desk.type_text("boulder");
    });
    desk.in_one_step(|desk| {
        desk.sweep(PLAIN, &[desk.rect("Row of boulder").center(), desk.rect("Row of pool").center_top()])
    });
    assert_eq!(desk.names(), ["boulder", "pool", "whip"]);
}

#[test]
fn solo_changes_the_preview_but_not_the_scene() {
    let mut desk = Desk::with(&[POOL, WHIP]);
    assert!(painted(&desk.picture()) > 0);
    desk.click("Solo whip");
    assert_eq!(painted(&desk.picture()), 0);
    assert!(!desk.session().document.is_unsaved());
}

#[test]
fn the_play_range_and_markers_are_set_by_key_and_by_drag() {
    let mut desk = Desk::with(&[POOL]);
    desk.go_to(6);
    desk.in_one_step(|desk| desk.key(Key::I));
    desk.in_one_step(|desk| desk.slide_named(PLAIN, "End of the play range", -4.0));
    assert_eq!(desk.scene().play_range(), [6, 20]);
    desk.in_one_step(|desk| desk.key(Key::M));
    desk.in_one_step(|desk| desk.slide_named(PLAIN, "Marker on 6", 3.0));
    desk.in_one_step(|desk| {
        desk.click("Marker on 9");
        desk.type_text("hit");
    });
    assert_eq!(desk.scene().timeline.markers[0].name, "hit");
    desk.in_one_step(|desk| desk.choose("Marker on 9", "Remove the marker"));
    assert!(desk.scene().timeline.markers.is_empty());
}

#[test]
fn the_graph_moves_keys_sets_their_ease_and_drags_bezier_handles() {
    let mut desk = Desk::with(&[GLASS]);
    desk.click("Graph");
    let [seven, eleven] = [7, 11].map(|frame| desk.rect(&format!("Key on {frame} on curve 1")).center());
    desk.in_one_step(|desk| desk.sweep(PLAIN, &[seven, pos2(seven.x + desk.frame_width(), eleven.y)]));
    let middle = |desk: &Desk| desk.element("glass").common.offset.keys()[1].clone();
    assert!(middle(&desk).frame == 8 && (middle(&desk).value[0] - 120.0).abs() < 1.0 && middle(&desk).value[1] == 0.0);
    for (name, ease) in [("Hold", Ease::Hold), ("Linear", Ease::Linear), ("Smooth", Ease::Smooth)] {
        desk.in_one_step(|desk| desk.choose("Ease", name));
        assert_eq!(middle(&desk).ease, ease);
    }
    desk.in_one_step(|desk| desk.choose("Ease", "Bézier"));
    desk.in_one_step(|desk| desk.slide_named(PLAIN, "Handle 1 after 8 on curve 2", 1.4));
    assert!(matches!(middle(&desk).ease, Ease::Bezier([x, ..]) if (x - 0.8).abs() < 0.02), "{:?}", middle(&desk).ease);
    let later = eleven + vec2(5.0 * desk.frame_width(), 10.0);
    desk.in_one_step(|desk| (0..2).for_each(|_| desk.sweep(PLAIN, &[later])));
    assert_eq!(desk.glass_keys(), [3, 8, 11, 16]);
}

#[test]
fn a_strokes_liquid_arrives_on_the_frame_that_is_asked_for() {
    let mut desk = Desk::with(&[WHIP]);
    desk.click("Row of whip");
    desk.rest();
    desk.in_one_step(|desk| desk.enter("Arrives on", "20"));
    // It has 200 pixels to go, in between 15 and 16 frames.
    assert!((300.0..=320.0).contains(desk.stroke("whip").speed.first()));
    desk.wait_until(|desk| desk.viewer().record(20).is_some());
    let record = desk.viewer().record(20).unwrap();
    let head = record.liquid.particles.iter().map(|particle| particle.position[0]).fold(0.0, f32::max);
    assert!((head - 260.0).abs() < 12.5, "the head is at {head}, more than a frame's travel from the end");
}

#[test]
fn a_stroke_that_starts_under_water_arrives_on_the_frame_that_is_asked_for() {
    let pool = r#"{ "kind": "body", "path": "M0 120 H320" }"#;
    let jet =
        r#"{ "kind": "stroke", "name": "jet", "path": "M160 170 V20", "width": 24, "wildness": 0, "active": [4, 20] }"#;
    let mut desk = Desk::with(&[pool, jet]);
    desk.click("Row of jet");
    desk.wait_until(|desk| desk.viewer().record(4).is_some());
    desk.rest();
    desk.enter("Arrives on", "16");
    desk.wait_until(|desk| desk.viewer().record(20).is_some());
    let is_there =
        |&frame: &Frame| desk.viewer().record(frame).unwrap().liquid.particles.iter().any(|it| it.position[1] <= 20.0);
    let arrival = (4..=20).find(is_there);
    assert!(arrival.is_some_and(|frame| (15..=17).contains(&frame)), "{arrival:?}");
}
