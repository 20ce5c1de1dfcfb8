//! Drawing on the result: the tools, the dope sheet's rows and the settings.

use egui::vec2;
use kurbo::{Point, Vec2};

use super::*;
use crate::app::session::corrections::CorrectionId;
use crate::render::sculpt;
use crate::scene::keys::vector;
use crate::scene::notes::paint::PaintKind;
use crate::scene::notes::sculpt::{Holds, Sculpt, SculptKind};
use crate::scene::{Material, MaterialKind};

const SPLASH: &str = r#"{ "kind": "splash", "name": "splash", "at": [160, 170], "size": 44 }"#;
const LEFT_BLOB: &str = r#"{ "kind": "body", "name": "left", "path": "M45 110 a15 15 0 1 0 30 0 a15 15 0 1 0 -30 0Z", "velocity": [40, -260] }"#;
const RIGHT_BLOB: &str = r#"{ "kind": "body", "name": "right", "path": "M245 110 a15 15 0 1 0 30 0 a15 15 0 1 0 -30 0Z", "velocity": [0, -260] }"#;
const DEEP_POOL: &str = r#"{ "kind": "body", "name": "pool", "path": "M0 110 H320" }"#;

impl Desk {
    fn stopped_on(frame: Frame, elements: &[&str]) -> Self {
        let mut desk = Self::with(elements);
        desk.wait_until(|desk| desk.viewer().simulated() == [[1, 24]]);
        desk.go_to(frame);
        desk.picture();
        desk
    }

    /// The places on the canvas of the pixels that are painted now, from the top.
    fn liquid(&mut self) -> Vec<Point> {
        let picture = self.picture();
        let (width, scale) = (picture.width(), 320.0 / picture.width() as f64);
        let opaque = picture.pixels().iter().enumerate().filter(|(_, pixel)| pixel.a() > 127);
        opaque
            .map(|(at, _)| Point::new(((at % width) as f64 + 0.5) * scale, ((at / width) as f64 + 0.5) * scale))
            .collect()
    }

    fn left_blob(&mut self) -> Point {
        let own = Vec::from_iter(self.liquid().into_iter().filter(|at| at.x < 200.0).map(Point::to_vec2));
        (own.iter().copied().sum::<Vec2>() / own.len() as f64).to_point()
    }

    fn sculpt(&self) -> Sculpt {
        self.scene().notes.sculpts.last().expect("a sculpt").clone()
    }

    /// Where the handle of the last grab is that stands so many degrees clockwise of the way that it points.
    fn handle(&self, degrees: f64) -> Point {
        let (grab, reach) = (self.sculpt(), self.session().grab());
        let horn = grab.root.map(|root| grab.place() + vector(grab.by) - vector(root).to_point());
        let pointing = horn.unwrap_or(Vec2::new(0.0, -1.0)).atan2() + (degrees + grab.turn + grab.bend).to_radians();
        sculpt::handle(&grab) + Vec2::from_angle(pointing) * (grab.radius * grab.scale).clamp(5.0 * reach, 11.0 * reach)
    }

    /// Drags that handle a quarter turn clockwise round the grab.
    fn wind(&mut self, degrees: f64) {
        let places = [0.0, 30.0, 60.0, 90.0].map(|more| self.handle(degrees + more).into());
        self.in_one_step(|desk| desk.draw(&places));
    }

    /// Drags a part of the dope sheet by so many frames.
    fn drag_grip(&mut self, name: &str, title: &str, frames: f32) {
        let [from, to] = ["Ease in", "Ease out"].map(|end| self.rect(&format!("{end} of {title}")).center().x);
        let [first, last] = self.scene().notes.corrections().last().unwrap().span();
        let (grip, frame) =
            (self.rect(&format!("{name} of {title}")).center(), (to - from) / (last - first + 1) as f32);
        self.in_one_step(|desk| desk.sweep(PLAIN, &[grip, grip + vec2(frames * frame, 0.0)]));
    }

    fn with_a_moved_blob() -> (Self, Point) {
        let mut desk = Self::stopped_on(12, &[LEFT_BLOB, RIGHT_BLOB]);
        let blob = desk.left_blob();
        desk.key(Key::U);
        desk.in_one_step(|desk| desk.draw(&[blob.into(), (blob + (50.0, 0.0)).into()]));
        (desk, blob)
    }
}

#[test]
fn a_blob_is_dragged_on_one_frame_and_the_rest_of_the_shot_stays() {
    let (mut desk, blob) = Desk::with_a_moved_blob();
    assert!(desk.left_blob().distance(blob + (50.0, 0.0)) < 2.0);
    assert!(desk.has("CORRECTION: BLOB 1") && desk.viewer().simulated() == [[1, 24]]);
    let shown = |desk: &mut Desk| {
        desk.go_to(12);
        let other = Vec::from_iter(desk.liquid().into_iter().filter(|at| at.x > 200.0));
        desk.go_to(19);
        (other, desk.picture())
    };
    let corrected = shown(&mut desk);
    desk.chord(CTRL, Key::Z);
    assert!(corrected == shown(&mut desk));
}

#[test]
fn the_canvas_follows_the_pen_and_escape_takes_the_grab_back() {
    let mut desk = Desk::stopped_on(12, &[LEFT_BLOB]);
    let (blob, before) = (desk.left_blob(), desk.scene());
    desk.key(Key::U);
    desk.hold(PLAIN, &desk.on_screen(&[blob.into(), (blob + (0.0, 40.0)).into()]));
    assert!(desk.left_blob().distance(blob + (0.0, 40.0)) < 2.0);
    desk.key(Key::Escape);
    desk.lift();
    assert!(desk.scene() == before && desk.session().selection.correction.is_none());
}

#[test]
fn a_horn_is_made_taller_and_curled_in_one_correction() {
    let mut desk = Desk::stopped_on(5, &[SPLASH]);
    desk.apply(Action::edit("No specks", |scene| scene.materials[0].look.cel.drops = 0.0.into()));
    let tip = desk.liquid()[0];
    desk.key(Key::U);
    desk.in_one_step(|desk| desk.draw(&[(tip + (0.0, 3.0)).into(), (tip - (0.0, 22.0)).into()]));
    assert!(desk.sculpt().root.is_some() && (desk.liquid()[0].y - (tip.y - 25.0)).abs() < 3.0);
    let straight = desk.picture();
    desk.wind(0.0);
    assert!(
        (desk.sculpt().bend - 90.0).abs() < 4.0 && desk.scene().notes.sculpts.len() == 1 && desk.picture() != straight
    );
}

#[test]
fn the_handles_turn_and_scale_a_grab_and_set_its_reach() {
    let (mut desk, _) = Desk::with_a_moved_blob();
    desk.wind(75.0);
    assert!((desk.sculpt().turn - 90.0).abs() < 4.0);
    let was = desk.sculpt();
    for degrees in [-75.0, 145.0] {
        let (middle, handle) = (sculpt::handle(&desk.sculpt()), desk.handle(degrees));
        desk.in_one_step(|desk| desk.draw(&[handle.into(), middle.lerp(handle, 1.5).into()]));
    }
    let Sculpt { scale, radius, by, .. } = desk.sculpt();
    assert!((scale - 1.5).abs() < 0.05 && (radius / was.radius - 1.5).abs() < 0.05 && by == was.by);
}

#[test]
fn a_click_shows_handles_and_adds_nothing_and_ctrl_takes_a_whole_splash() {
    let mut desk = Desk::stopped_on(5, &[SPLASH]);
    desk.key(Key::U);
    desk.draw(&[(160.0, 150.0)]);
    assert!(desk.session().selection.held.is_some() && desk.scene().notes.sculpts.is_empty());
    desk.draw(&[(10.0, 10.0)]);
    assert!(desk.session().selection.held.is_none());
    let left = |desk: &mut Desk| desk.liquid().into_iter().map(|at| at.x).fold(f64::MAX, f64::min);
    let before = left(&mut desk);
    desk.in_one_step(|desk| desk.draw_holding(CTRL, &[(160.0, 150.0), (190.0, 150.0)]));
    assert!(matches!(desk.sculpt().holds, Holds::Splash(_)) && (left(&mut desk) - before - 30.0).abs() < 2.0);
}

#[test]
fn brushes_swell_and_thin_an_outline_and_an_edge_takes_the_line_that_is_drawn() {
    let mut desk = Desk::stopped_on(12, &[DEEP_POOL]);
    let level = |desk: &mut Desk, x: f64| desk.liquid().into_iter().find(|at| (at.x - x).abs() < 1.0).unwrap().y;
    let rest = level(&mut desk, 60.0);
    desk.chord(SHIFT, Key::U);
    desk.in_one_step(|desk| desk.draw(&[(40.0, rest), (80.0, rest)]));
    desk.in_one_step(|desk| desk.draw_holding(SHIFT, &[(250.0, rest), (290.0, rest)]));
    assert!(level(&mut desk, 60.0) < rest - 2.0 && level(&mut desk, 270.0) > rest + 2.0);
    desk.click("Smooth brush");
    desk.in_one_step(|desk| desk.draw(&[(30.0, rest), (90.0, rest)]));
    assert_eq!(desk.sculpt().kind, SculptKind::Smooth);
    desk.chord(SHIFT, Key::E);
    desk.in_one_step(|desk| desk.draw(&[(130.0, rest), (150.0, rest - 20.0), (180.0, rest - 20.0), (200.0, rest)]));
    assert!((level(&mut desk, 165.0) - (rest - 20.0)).abs() < 4.0);
}

#[test]
fn each_kind_of_paint_is_one_step_and_shift_rubs_out() {
    let mut desk = Desk::stopped_on(12, &[DEEP_POOL]);
    desk.key(Key::Y);
    for kind in PaintKind::ALL {
        let (before, y) = (desk.picture(), if kind == PaintKind::Drops { 50.0 } else { 140.0 });
        desk.click(&format!("Paint {}", kind.name()));
        desk.in_one_step(|desk| desk.draw(&[(100.0, y), (220.0, y)]));
        assert!(desk.picture() != before && desk.has(&format!("Row of {} ", kind.name())), "{kind:?}");
    }
    desk.click("Paint drops");
    desk.in_one_step(|desk| desk.draw_holding(SHIFT, &[(100.0, 50.0), (220.0, 50.0)]));
    assert!(desk.has("Row of rub out drops 6") && desk.liquid()[0].y > 100.0);
}

#[test]
fn a_stroke_on_nothing_adds_nothing_and_says_why() {
    let mut desk = Desk::stopped_on(12, &[POOL]);
    let before = desk.scene();
    desk.key(Key::Y);
    desk.click("Paint foam");
    desk.draw(&[(100.0, 30.0), (200.0, 30.0)]);
    assert!(desk.scene() == before && desk.has("no liquid or gas under that stroke"));
    desk.key(Key::Q);
    desk.draw(&[(100.0, 160.0), (200.0, 160.0)]);
    assert!(desk.scene() == before && desk.has("Turn them off"));
}

#[test]
fn the_dope_sheet_drags_a_corrections_eases_and_frame_and_it_stays_on_its_blob() {
    let (mut desk, _) = Desk::with_a_moved_blob();
    desk.drag_grip("Ease in", "blob 1", 2.0);
    desk.drag_grip("Ease out", "blob 1", 3.0);
    desk.drag_grip("Frame", "blob 1", -6.0);
    let correction = desk.sculpt().correction;
    assert_eq!((correction.frame, correction.before, correction.after), (6, 4, 9));
    desk.click("Row of blob 1");
    assert_eq!(desk.frame(), 6);
    let moved = desk.left_blob();
    desk.in_one_step(|desk| desk.click("Mute blob 1"));
    assert!((moved - desk.left_blob() - Vec2::new(50.0, 0.0)).length() < 2.0);
    desk.in_one_step(|desk| desk.chord(SHIFT, Key::M));
    desk.in_one_step(|desk| desk.enter("Ease out", "2"));
    assert!(!desk.sculpt().correction.muted && desk.sculpt().correction.after == 2);
    desk.in_one_step(|desk| desk.key(Key::Delete));
    assert!(desk.scene().notes.sculpts.is_empty() && !desk.has("Row of blob 1"));
}

#[test]
fn the_app_says_when_an_edit_takes_away_what_a_correction_was_drawn_on() {
    let (mut desk, _) = Desk::with_a_moved_blob();
    desk.click("Mute left");
    desk.wait_until(|desk| desk.viewer().is_correction_stale(CorrectionId::Sculpt(0)));
    desk.rest();
    assert!(desk.has("on frame 12 is stale"));
    desk.chord(CTRL, Key::Z);
    desk.wait_until(|desk| !desk.viewer().has_stale_corrections());
}

#[test]
fn the_grab_tool_moves_a_stroke_of_paint() {
    let mut desk = Desk::stopped_on(12, &[DEEP_POOL]);
    desk.key(Key::Y);
    desk.draw(&[(100.0, 60.0), (160.0, 60.0)]);
    let top = desk.liquid()[0];
    desk.key(Key::U);
    desk.in_one_step(|desk| desk.draw(&[(130.0, 60.0), (170.0, 70.0)]));
    assert!(desk.liquid()[0].distance(top + (40.0, 10.0)) < 6.0 && desk.scene().notes.sculpts.is_empty());
}

#[test]
fn choosing_a_tool_leaves_the_canvas_where_it_is() {
    let mut desk = Desk::stopped_on(12, &[DEEP_POOL]);
    let before = desk.on_screen(&[(0.0, 0.0), (320.0, 180.0)]);
    desk.key(Key::U);
    desk.rest();
    assert_eq!(desk.on_screen(&[(0.0, 0.0), (320.0, 180.0)]), before);
}

#[test]
fn a_fire_is_grabbed_redrawn_painted_and_hidden_with_the_pen() {
    let mut desk = Desk::with(&[r#"{ "kind": "source", "name": "hearth", "at": [80, 150], "radius": 16 }"#]);
    desk.apply(Action::edit("Light it", |scene| scene.materials[0] = Material::of_kind(MaterialKind::Fire)));
    desk.wait_until(|desk| desk.viewer().simulated() == [[1, 24]]);
    desk.go_to(16);
    let rightmost = |desk: &mut Desk| desk.liquid().into_iter().max_by(|one, other| one.x.total_cmp(&other.x)).unwrap();
    let foot = *desk.liquid().last().unwrap();
    let side = desk.liquid().into_iter().rfind(|at| at.y < 135.0).unwrap();
    let gestures = [
        (PLAIN, Key::U, vec![(80.0, 150.0), (190.0, 150.0)]),
        (SHIFT, Key::E, vec![foot.into(), (140.0, 160.0), (150.0, 130.0), (130.0, 120.0), side.into()]),
        (PLAIN, Key::Y, vec![(150.0, 120.0), (180.0, 80.0)]),
    ];
    for (held, key, line) in gestures {
        desk.chord(held, key);
        desk.hold(PLAIN, &desk.on_screen(&line));
        assert!(rightmost(&mut desk).x > 140.0, "{key:?} {line:?} {:?}", desk.scene().notes);
        desk.lift();
        assert_eq!(desk.scene().notes.corrections().count(), 1, "{key:?}");
        desk.chord(CTRL, Key::Z);
    }
    let whole = desk.liquid().len();
    desk.key(Key::X);
    desk.draw(&[(20.0, 10.0), (140.0, 10.0), (140.0, 175.0), (20.0, 175.0)]);
    desk.wait_until(|desk| !desk.scene().notes.hidden.is_empty());
    assert!(desk.liquid().len() < whole && desk.viewer().simulated() == [[1, 24]]);
}
