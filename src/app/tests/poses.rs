use egui::vec2;

use super::*;
use crate::scene::kinds::Pose;

const SWELL: [(f64, f64); 5] = [(20.0, 150.0), (60.0, 138.0), (90.0, 118.0), (115.0, 135.0), (140.0, 150.0)];
const CURL: [(f64, f64); 8] = [
    (60.0, 150.0),
    (110.0, 115.0),
    (145.0, 55.0),
    (190.0, 50.0),
    (215.0, 85.0),
    (178.0, 80.0),
    (170.0, 120.0),
    (210.0, 150.0),
];

impl Desk {
    fn pose(&self, name: &str) -> Pose {
        let Kind::Pose(pose) = self.element(name).kind else { panic!("{name} is no pose") };
        pose
    }

    /// Drags along the dope sheet, from a place in the thing of that name.
    fn drag_frames(&mut self, name: &str, across: f32, frames: f32) {
        let from = self.rect(name).lerp_inside(vec2(across, 0.5));
        let frame = (self.rect("Ruler").width() - 2.0 * widgets::theme::GAP) / 24.0;
        self.sweep(PLAIN, &[from, from + vec2(frames * frame, 0.0)]);
    }

    /// Whether the picture has anything at a point of the canvas.
    fn is_wet(&mut self, (x, y): (f32, f32)) -> bool {
        let picture = self.picture();
        let [width, height] = picture.resolution().map(|side| side as f32);
        picture[((x / 320.0 * width) as usize, (y / 180.0 * height) as usize)].a() > 127
    }
}

/// In seven gestures.
fn wave() -> Desk {
    let mut desk = Desk::with(&[]);
    desk.key(Key::L);
    desk.draw(&[(0.0, 150.0), (320.0, 150.0)]);
    desk.chord(SHIFT, Key::T);
    desk.go_to(10);
    desk.in_one_step(|desk| desk.draw(&SWELL));
    desk.go_to(20);
    desk.in_one_step(|desk| desk.draw(&CURL));
    desk
}

#[test]
fn two_drawings_over_a_pool_make_a_wave() {
    let mut desk = wave();
    assert_eq!(["pose", "pose 2"].map(|name| desk.pose(name).frame), [10, 20]);
    assert!(desk.is_wet((150.0, 90.0)) && desk.is_wet((190.0, 65.0)) && !desk.is_wet((200.0, 115.0)));
    desk.key(Key::ArrowDown);
    assert_eq!(desk.frame(), 10);
    assert!(desk.is_wet((88.0, 135.0)) && !desk.is_wet((150.0, 90.0)));
}

#[test]
fn a_pose_is_dragged_in_time_by_its_key_and_its_lead_by_its_bar() {
    let mut desk = wave();
    desk.in_one_step(|desk| desk.drag_frames("Key of pose on 10", 0.5, -2.0));
    assert_eq!((desk.pose("pose").frame, desk.pose("pose").lead), (8, 12));
    desk.in_one_step(|desk| desk.drag_frames("Span of pose", 0.0, 2.0));
    assert_eq!((desk.pose("pose").frame, desk.pose("pose").lead), (8, 5));
    desk.in_one_step(|desk| desk.drag_frames("Key of pose 2 on 20", 0.5, 4.0));
    assert_eq!(desk.pose("pose 2").frame, 24);
    let from_the_pose_before = desk.rect("Span of pose 2").left() - desk.rect("Key of pose on 8").center().x;
    assert!(from_the_pose_before.abs() < desk.rect("Ruler").width() / 24.0);
}

#[test]
fn a_pose_is_drawn_again_redrawn_in_part_and_set_in_the_inspector() {
    let mut desk = wave();
    desk.in_one_step(|desk| desk.enter("Release", "3"));
    desk.in_one_step(|desk| desk.draw(&CURL.map(|(x, y)| (x + 10.0, y))));
    assert_eq!((desk.names().len(), desk.pose("pose 2").release), (3, 3));
    assert!((desk.pose("pose 2").path.first().bounds().x0 - 70.0).abs() < 2.0);

    let swell = desk.pose("pose");
    desk.key(Key::R);
    desk.in_one_step(|desk| desk.draw(&[(120.0, 115.0), (130.0, 25.0), (180.0, 20.0), (200.0, 50.0)]));
    assert!(desk.pose("pose 2").path.first().bounds().y0 < 30.0 && desk.pose("pose") == swell);

    assert!(!desk.has("Lead"));
    desk.in_one_step(|desk| desk.choose("Follows", "Nothing"));
    desk.in_one_step(|desk| desk.enter("Lead", "6"));
    desk.in_one_step(|desk| desk.enter("On frame", "22"));
    assert_eq!(desk.element("pose 2").span(1), [16, 22]);
}
