use kurbo::{Point, Vec2};

use super::*;
use crate::app::session::splashes::ShownSplash;
use crate::scene::kinds::splash::{Splash, SplashSort};
use crate::scene::notes::splash::SplashShape;

const DEEP_POOL: &str = r#"{ "kind": "body", "name": "pool", "path": "M0 130 H320" }"#;
const STONE: &str = r#"{ "kind": "body", "name": "drop", "path": "M145 85 h30 v30 h-30 z", "velocity": [0, 300] }"#;
const PLACED: &str = r#"{ "kind": "splash", "name": "splash", "at": [160, 150], "size": 30 }"#;

impl Desk {
    fn placed_splash(&self, name: &str) -> Splash {
        let Kind::Splash(splash) = self.element(name).kind else { panic!("{name} is no splash") };
        splash
    }

    /// The first to have struck.
    fn splash(&self) -> ShownSplash {
        self.session().splashes().into_iter().max_by(|a, b| a.impact.age.total_cmp(&b.impact.age)).expect("a splash")
    }

    fn pull(&mut self, from: Point, by: Vec2) {
        self.in_one_step(|desk| desk.draw(&[from.into(), (from + by).into()]));
    }

    /// Stopped near the peak of the splash of a drop, which is selected.
    fn with_a_found_splash() -> Self {
        let mut desk = Self::with(&[DEEP_POOL, STONE]);
        desk.wait_until(|desk| desk.viewer().simulated() == [[1, 24]]);
        desk.go_to(9);
        desk.picture();
        desk.key(Key::V);
        // Where the drop's own outline crosses it.
        desk.draw(&[(160.0, 115.0)]);
        assert!(desk.has("SPLASH ON FRAME"));
        desk
    }

    fn noted_shape(&self) -> SplashShape {
        self.scene().notes.splashes[0].shape
    }
}

#[test]
fn a_click_or_a_drag_places_a_splash_that_shows_on_that_frame_with_no_pool() {
    let mut desk = Desk::with(&[ROCK]);
    desk.go_to(5);
    let empty = desk.picture();
    desk.key(Key::P);
    desk.click("Fan");
    desk.in_one_step(|desk| desk.draw(&[(240.0, 160.0), (260.0, 160.0)]));
    let splash = desk.placed_splash("splash");
    assert_eq!((*splash.at.first(), *splash.size.first(), splash.sort), ([240.0, 160.0], 40.0, SplashSort::Fan));
    assert!(desk.picture() != empty && desk.has("Span of splash"));
    desk.go_to(4);
    assert!(desk.picture() == empty);
    desk.in_one_step(|desk| desk.draw(&[(50.0, 160.0)]));
    assert_eq!(*desk.placed_splash("splash 2").size.first(), desk.session().tool_settings.size);
}

#[test]
fn seen_from_above_a_splash_stands_where_it_is_put_and_slides_over_the_pool() {
    let mut desk = Desk::with(&[DEEP_POOL]);
    desk.apply(Action::edit("Tilt", |scene| scene.canvas.tilt = 30.0));
    desk.picture();
    desk.key(Key::P);
    desk.draw(&[(100.0, 90.0)]);
    let stands = |desk: &Desk, place: Point| {
        let ShownSplash { impact, cone, .. } = desk.splash();
        assert!(cone.foot.distance(place) < 1.5 && (impact.at[1] - 130.0).abs() < 8.0, "{cone:?} of {impact:?}");
        (impact.depth, cone.foot_arm.hypot())
    };
    let (far, small) = stands(&desk, Point::new(100.0, 90.0));
    desk.key(Key::V);
    desk.pull(Point::new(100.0, 90.0), Vec2::new(60.0, 70.0));
    let (near, large) = stands(&desk, Point::new(160.0, 160.0));
    assert!(far < 0.0 && near > 0.0 && large > 1.5 * small);
}

#[test]
fn the_handles_of_a_placed_splash_follow_the_pen() {
    let mut desk = Desk::with(&[PLACED]);
    desk.go_to(6);
    desk.key(Key::V);
    desk.draw(&[(160.0, 120.0)]);
    let (was, up, right) = (desk.splash().cone, Vec2::new(0.0, -20.0), Vec2::new(10.0, 0.0));
    desk.pull(was.top, up);
    let taller = desk.splash().cone;
    assert!(taller.top.distance(was.top + up) < 1.0, "{taller:?}");
    desk.pull(taller.top - taller.rim_arm, -right);
    assert!((desk.splash().cone.rim_arm - taller.rim_arm - right).hypot() < 1.0);
    let knob = taller.top + Vec2::new(0.0, -3.0 * desk.session().grab());
    desk.pull(knob, Vec2::new(knob.distance(taller.foot), 0.0));
    assert!((desk.placed_splash("splash").lean.first() - 45.0).abs() < 1.0);
    let foot_arm = desk.splash().cone.foot_arm;
    desk.pull(was.foot + foot_arm, foot_arm);
    assert!((desk.placed_splash("splash").size.first() - 60.0).abs() < 1.0);
}

#[test]
fn a_found_splash_is_reshaped_reseeded_and_hidden_without_simulating_again() {
    let mut desk = Desk::with_a_found_splash();
    let (record, plain, top) = (desk.viewer().record(20).unwrap(), desk.picture(), desk.splash().cone.top);
    desk.hold(PLAIN, &desk.on_screen(&[top.into(), (top.x, top.y - 15.0)]));
    desk.wait_until(|desk| desk.viewer().fresh_picture().is_some_and(|picture| picture != plain));
    desk.lift();
    assert!(desk.noted_shape().height > 1.1);
    let taller = desk.picture();
    desk.in_one_step(|desk| desk.enter("Tear", "0.5"));
    desk.in_one_step(|desk| desk.chord(SHIFT, Key::P));
    assert_eq!((desk.noted_shape().tear, desk.noted_shape().seed), (0.5, 1));
    assert!(desk.picture() != taller);
    desk.in_one_step(|desk| desk.click("Hide"));
    assert!(painted(&desk.picture()) < painted(&plain));
    desk.click("Notes tab");
    desk.in_one_step(|desk| desk.click("Remove note 1"));
    assert!(desk.picture() == plain && Arc::ptr_eq(&record, &desk.viewer().record(20).unwrap()));
}

#[test]
fn a_note_on_a_splash_outlasts_a_nudge_and_goes_stale_with_a_move() {
    let mut desk = Desk::with_a_found_splash();
    desk.click("Reseed");
    for (across, is_stale) in [(4.0, false), (90.0, true)] {
        desk.apply(Action::edit("Move", move |scene| scene.elements[1].common.offset = [across, 0.0].into()));
        desk.rest();
        desk.wait_until(|desk| desk.viewer().simulated() == [[1, 24]]);
        desk.picture();
        assert_eq!((desk.has("is stale"), desk.splash().impact.shape.seed == 0), (is_stale, is_stale));
    }
    desk.click("Show the notes");
    assert!(desk.has("Splash 1: stale"));
}

#[test]
fn the_hide_tool_takes_one_drop_of_a_splash_or_all_of_it_and_its_marks_bring_them_back() {
    let mut desk = Desk::with(&[PLACED]);
    desk.go_to(23);
    desk.key(Key::X);
    let (whole, splash) = (desk.picture(), desk.splash());
    let drops = splash.drops(desk.session(), false);
    let (drop, disc) = drops.max_by(|a, b| a.1.radius.total_cmp(&b.1.radius)).expect("a drop");
    desk.in_one_step(|desk| desk.draw(&[disc.center.into()]));
    assert_eq!(Vec::from_iter(desk.placed_splash("splash").hidden_drops.iter()), [drop.drop.unwrap()]);
    assert!(desk.picture() != whole);
    desk.in_one_step(|desk| desk.draw(&[disc.center.into()]));
    assert!(desk.picture() == whole);
    assert!(!splash.cone.stands_at(splash.cone.top), "a click between its drops would hide it all");

    desk.go_to(4);
    let middle = splash.cone.foot.midpoint(splash.cone.top);
    desk.in_one_step(|desk| {
        desk.draw(&[(160.0, 145.0)]);
        desk.wait_until(|desk| desk.element("splash").common.muted);
    });
    assert_eq!(painted(&desk.picture()), 0);
    desk.in_one_step(|desk| desk.draw(&[middle.into()]));
    assert!(painted(&desk.picture()) > 0);
}

#[test]
fn the_drops_of_a_splash_in_a_crater_are_picked_where_they_are_drawn() {
    let mut desk = Desk::with_a_found_splash();
    desk.go_to(23);
    let (picture, splash) = (desk.picture(), desk.splash());
    let scale = picture.width() as f64 / 320.0;
    let large = Vec::from_iter(splash.drops(desk.session(), false).filter(|(_, disc)| disc.radius > 1.2));
    let is_painted =
        |at: Point| picture.pixels()[(at.y * scale) as usize * picture.width() + (at.x * scale) as usize].a() > 0;
    assert!(large.len() >= 3 && large.iter().all(|(_, disc)| is_painted(disc.center)), "{large:?}");
}

#[test]
fn a_frozen_take_takes_placed_splashes_and_notes_on_its_own() {
    let mut desk = Desk::with_a_found_splash();
    desk.apply(Action::Freeze);
    desk.wait_until(|desk| desk.scene().frozen.is_some());
    let plain = desk.picture();
    desk.in_one_step(|desk| desk.key(Key::Delete));
    assert!(desk.noted_shape().hidden && desk.picture() != plain);
    desk.go_to(2);
    desk.key(Key::P);
    desk.in_one_step(|desk| desk.draw(&[(40.0, 130.0)]));
}
