//! Making effects, placing them, and editing them in their places.

use kurbo::{Point, Vec2};

use super::*;
use crate::app::gesture::hit::{anchor, bounds_of_selection};
use crate::app::session::viewport::GRAB;
use crate::scene::kinds::effect::PlacedEffect;

const DEEP_POOL: &str = r#"{ "kind": "body", "name": "pool", "path": "M0 130 H320" }"#;
const STONE: &str = r#"{ "kind": "body", "name": "drop", "path": "M65 85 h30 v30 h-30 z", "velocity": [0, 300] }"#;
pub(super) const BLOB: &str =
    r#"{ "kind": "body", "name": "blob", "path": "M40 70 h40 v30 h-40 z", "velocity": [0, -200], "active": [3, 3] }"#;
const OTHER: &str = r#"{ "kind": "body", "name": "other", "path": "M240 70 h40 v30 h-40 z", "velocity": [0, -200] }"#;

/// The pixels of a picture of the small scene within these columns of the canvas.
fn columns(picture: &ColorImage, range: std::ops::Range<usize>) -> Vec<egui::Color32> {
    assert_eq!(picture.width(), 320);
    picture.pixels().chunks(320).flat_map(|row| row[range.clone()].to_vec()).collect()
}

/// What two runs of pixels both paint, as a fraction of what either does.
fn overlap(one: &[egui::Color32], other: &[egui::Color32]) -> f64 {
    let count = |both: bool| {
        let pairs = one.iter().zip(other).map(|(one, other)| (one.a() > 127, other.a() > 127));
        pairs.filter(|&(one, other)| if both { one && other } else { one || other }).count() as f64
    };
    count(true) / count(false)
}

impl Desk {
    pub(super) fn placement(&self, name: &str) -> PlacedEffect {
        self.element(name).effect().unwrap_or_else(|| panic!("{name} is no placed effect")).clone()
    }

    /// Stopped on frame 6, with the blob made an effect and selected.
    pub(super) fn with_an_effect(others: &[&str]) -> Self {
        let mut desk = Self::with(&[&[BLOB], others].concat());
        desk.go_to(6);
        desk.click("Row of blob");
        desk.chord(CTRL, Key::G);
        desk.settled_picture();
        desk
    }

    /// The picture, once the panels and tools know of it too.
    pub(super) fn settled_picture(&mut self) -> Arc<ColorImage> {
        let picture = self.picture();
        self.pause();
        picture
    }

    fn selection_box(&self) -> kurbo::Rect {
        bounds_of_selection(self.session(), self.session().evaluated()).unwrap()
    }

    fn drawn_middle(&self, name: &str) -> Point {
        self.session().drawn_bounds(self.posed(name)).expect("it draws something").center()
    }

    /// The place of one of the three buttons under a placed effect.
    fn button_under(&self, index: f64) -> (f64, f64) {
        let (bounds, step) = (self.selection_box(), 3.2 * self.session().grab());
        (bounds.center().x + (index - 1.0) * step, bounds.y1 + step)
    }

    fn drag_by(&mut self, held: Modifiers, from: Point, by: Vec2) {
        self.in_one_step(|desk| desk.draw_holding(held, &[from.into(), (from + by).into()]));
        self.settled_picture();
    }

    fn drag_in_sheet(&mut self, held: Modifiers, from: Pos2, frames: f32) {
        let bar = self.rect(&format!("Span of {}", self.names()[0]));
        let [first, last] = self.scene().bar(&self.scene().elements[0].id).unwrap();
        let by = egui::vec2(frames * bar.width() / (last - first + 1) as f32, 0.0);
        self.in_one_step(|desk| desk.sweep(held, &[from, from + by]));
        self.pause();
    }

    pub(super) fn double_click(&mut self, at: Point) {
        (0..2).for_each(|_| self.draw(&[at.into()]));
        self.settled_picture();
    }

    fn copied(&mut self) -> String {
        self.harness.event(Event::Copy);
        self.harness.step();
        let [egui::OutputCommand::CopyText(text)] = &self.harness.output().platform_output.commands[..] else {
            panic!()
        };
        text.clone()
    }

    fn paste(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.into()));
        self.rest();
    }
}

#[test]
fn making_an_effect_changes_no_picture_and_takes_along_the_notes_that_are_its_own() {
    let mut desk = Desk::with(&[BLOB, OTHER]);
    desk.apply(Action::edit("Dissolve", |scene| scene.dissolve_between(10, 20)));
    desk.go_to(8);
    desk.picture();
    let record = desk.viewer().record(8).unwrap();
    let hide = |x: f32| {
        let near = record.liquid.particles.iter().filter(|it| (it.position[0] - x).abs() < 8.0).collect::<Vec<_>>();
        let at = [0, 1].map(|axis| near.iter().map(|it| f64::from(it.position[axis])).sum::<f64>() / near.len() as f64);
        let particles = crate::scene::notes::hidden::Ids::of(near.iter().map(|it| it.id)).unwrap();
        crate::scene::notes::hidden::Hidden { particles, flight: [6, 10], frame: 8, at, trail: Vec::new() }
    };
    let hidden = vec![hide(45.0), hide(245.0)];
    desk.apply(Action::edit("Hide", |scene| scene.notes.hidden = hidden));
    let pictures = |desk: &mut Desk| {
        [2, 3, 8, 14].map(|frame| {
            desk.go_to(frame);
            desk.picture()
        })
    };
    let before = pictures(&mut desk);

    desk.click("Row of blob");
    desk.in_one_step(|desk| {
        desk.chord(CTRL, Key::G);
        desk.wait_until(|desk| !desk.scene().effects.is_empty());
    });
    let (shot, effect) = (desk.scene(), desk.scene().effect_alone("blob").unwrap());
    assert_eq!((desk.placement("blob").of.as_str(), shot.bar(&desk.element("blob").id)), ("blob", Some([3, 24])));
    assert!(matches!(&shot.notes.hidden[..], [right] if right.at[0] > 200.0));
    assert!(matches!(&effect.notes.hidden[..], [left] if left.at[0] < 100.0));
    for (before, after) in before.iter().zip(pictures(&mut desk)) {
        assert!(overlap(before.pixels(), after.pixels()) > 0.97);
    }
}

#[test]
fn a_simulated_splash_is_placed_again_smaller_and_later_and_the_rest_stays_as_it_was() {
    let mut desk = Desk::with(&[DEEP_POOL, STONE]);
    desk.wait_until(|desk| desk.viewer().simulated() == [[1, 24]]);
    desk.go_to(9);
    let (before, take) = (desk.settled_picture(), desk.viewer().record(20).unwrap());
    desk.key(Key::V);
    desk.drag_by(Modifiers::ALT, Point::new(80.0, 115.0), Vec2::new(160.0, 0.0));

    let (copy, effect) = (desk.picture(), desk.scene().effect_alone("splash").unwrap());
    assert!(matches!(&effect.elements[..], [Element { kind: Kind::Splash(_), .. }]));
    let above_the_pool = 160 * 112;
    let (original, again) = (columns(&before, 0..160), columns(&copy, 160..320));
    let alike = overlap(&original[..above_the_pool], &again[..above_the_pool]);
    assert!(alike > 0.6, "{alike}");
    assert!(columns(&copy, 0..150) == columns(&before, 0..150));

    let (foot, grab) = (anchor(desk.posed("splash"), 9), desk.session().grab());
    let corner = desk.selection_box().inflate(grab, grab).origin();
    desk.drag_by(PLAIN, corner, 0.5 * (foot - corner));
    assert!((desk.element("splash").common.scale.first() - 0.5).abs() < 0.02);
    assert!(anchor(desk.posed("splash"), 9).distance(foot) < 0.1);
    let first = desk.scene().bar(&desk.element("splash").id).unwrap()[0];
    desk.drag_in_sheet(PLAIN, desk.rect("Span of splash").center(), 6.0);
    assert_eq!(desk.scene().bar(&desk.element("splash").id).unwrap()[0], first + 6);
    assert_eq!(desk.placement("splash").speed, 1.0);
    assert!(Arc::ptr_eq(&take, &desk.viewer().record(20).unwrap()), "the shot was simulated again");
}

#[test]
fn a_splash_that_is_made_an_effect_is_drawn_once() {
    let mut desk =
        Desk::with(&[r#"{ "kind": "splash", "name": "crown", "at": [160, 150], "size": 30, "active": [3, 3] }"#]);
    desk.go_to(9);
    let before = desk.picture();
    desk.click("Row of crown");
    desk.in_one_step(|desk| desk.click("Make effect"));
    assert!(desk.names() == ["splash"] && desk.picture() == before);

    let mut desk = Desk::with(&[DEEP_POOL, STONE]);
    desk.go_to(9);
    desk.settled_picture();
    desk.key(Key::V);
    desk.draw(&[(80.0, 115.0)]);
    desk.in_one_step(|desk| desk.chord(CTRL, Key::G));
    assert!(desk.names() == ["pool", "drop", "splash"] && desk.scene().notes.splashes[0].shape.hidden);
}

#[test]
fn a_placement_is_picked_by_what_it_draws_and_moved_turned_mirrored_and_copied() {
    let mut desk = Desk::with_an_effect(&[]);
    let middle = desk.drawn_middle("blob");
    desk.draw(&[(200.0, 30.0)]);
    assert!(desk.session().selection.is_empty());
    desk.drag_by(PLAIN, middle, Vec2::new(100.0, 20.0));
    assert!(desk.drawn_middle("blob").distance(middle + Vec2::new(100.0, 20.0)) < 2.0);

    let (bounds, foot, grab) =
        (desk.selection_box(), anchor(desk.posed("blob"), 6), GRAB / desk.session().viewport.zoom);
    let knob = Point::new(bounds.center().x, bounds.y0 - 3.5 * grab);
    desk.drag_by(SHIFT, knob, (knob - foot).turn_90() - (knob - foot));
    assert_eq!(*desk.element("blob").common.rotation.first(), 90.0);
    let right = desk.drawn_middle("blob").x - foot.x;
    desk.in_one_step(|desk| desk.draw(&[desk.button_under(1.0)]));
    desk.settled_picture();
    assert!(
        desk.placement("blob").mirror && right > 20.0 && (foot.x - desk.drawn_middle("blob").x - right).abs() < 2.0
    );

    desk.drag_by(PLAIN, desk.button_under(0.0).into(), Vec2::new(90.0, 0.0));
    assert!(desk.drawn_middle("blob 2").distance(desk.drawn_middle("blob") + Vec2::new(90.0, 0.0)) < 2.0);
    assert_eq!(desk.scene().effects.len(), 1);
}

#[test]
fn its_bar_is_stretched_to_retime_it_and_trimmed_with_ctrl() {
    let mut desk = Desk::with_an_effect(&[]);
    let end = |desk: &Desk| desk.rect("Span of blob").right_center() - egui::vec2(1.0, 0.0);
    desk.drag_in_sheet(PLAIN, end(&desk), -11.0);
    assert_eq!((desk.placement("blob").speed, desk.scene().bar(&desk.element("blob").id)), (2.0, Some([3, 13])));
    desk.drag_in_sheet(CTRL, end(&desk), -3.0);
    desk.drag_in_sheet(CTRL, desk.rect("Span of blob").left_center() + egui::vec2(1.0, 0.0), 2.0);
    let (scene, element) = (desk.scene(), desk.element("blob"));
    assert_eq!((scene.bar(&element.id), scene.effect_time(&element, 6.0)), (Some([5, 10]), Some(9.0)));

    let picture = desk.picture();
    desk.in_one_step(|desk| desk.click("Own timing"));
    assert!(desk.placement("blob").retime.is_some() && desk.picture() == picture);
}

#[test]
fn the_inspector_reseeds_orders_renames_and_makes_unique() {
    let mut desk = Desk::with_an_effect(&[]);
    desk.in_one_step(|desk| desk.chord(CTRL | SHIFT, Key::D));
    desk.in_one_step(|desk| desk.click("Reseed"));
    desk.in_one_step(|desk| desk.choose("Order", "Behind materials"));
    desk.in_one_step(|desk| desk.click("To back"));
    desk.in_one_step(|desk| desk.enter("Name", "gob"));
    assert_eq!(desk.names(), ["blob 2", "blob"]);
    assert_eq!((desk.placement("blob 2").seed, desk.placement("blob").of.as_str()), (1, "gob"));
    desk.in_one_step(|desk| desk.enter("Label", "late"));
    assert_eq!((desk.placement("late").seed, desk.placement("late").of.as_str()), (1, "gob"));
    desk.in_one_step(|desk| desk.click("Make unique"));
    assert_eq!(Vec::from_iter(desk.scene().effects.names()), ["gob", "gob 2"]);
    desk.click("Export tab");
    desk.in_one_step(|desk| desk.click("Pass effect:gob 2"));
    desk.key(Key::Delete);
    desk.in_one_step(|desk| desk.choose("Effects", "Remove unused effects"));
    assert_eq!((Vec::from_iter(desk.scene().effects.names()), desk.scene().export.passes.len()), (vec!["gob"], 1));
}

#[test]
fn an_effect_is_edited_through_its_placement_and_on_its_clock_and_every_copy_follows() {
    let mut desk = Desk::with_an_effect(&[]);
    desk.chord(CTRL | SHIFT, Key::D);
    let copy = desk.element("blob 2").id;
    desk.apply(Action::edit("Place", move |scene| {
        scene.retime(&[copy.clone()].into(), &Default::default(), |frame| frame + 4);
        let element = scene.element_mut(&copy).unwrap();
        element.mirror(Point::new(60.0, 100.0), true);
        (element.common.offset, element.common.scale, element.common.rotation) =
            ([160.0, 20.0].into(), 0.5.into(), 90.0.into());
    }));
    desk.go_to(10);
    let before = desk.settled_picture();
    // The blob's foot is at (60, 100), so this is 80 to the right of it and 40 above, in the effect.
    let on_screen = desk.on_screen(&[(220.0 + 20.0, 120.0 - 40.0)]);
    desk.double_click(desk.drawn_middle("blob 2"));
    assert!(desk.has("Back to shot") && desk.frame() == 6 && desk.names() == ["blob"]);
    desk.wait_until(|desk| desk.app().view.outer[0].fresh_backdrop(desk.session()).is_some());
    let backdrop = desk.app().view.outer[0].fresh_backdrop(desk.session()).unwrap();
    assert!(columns(&backdrop, 0..160) == columns(&before, 0..160));
    assert!(columns(&backdrop, 160..320).iter().all(|pixel| pixel.a() == 0));

    desk.key(Key::L);
    desk.in_one_step(|desk| desk.sweep(PLAIN, &on_screen));
    let drop = desk.posed("body");
    assert!(drop.anchor(6).distance(Point::new(140.0, 60.0)) < 2.0 && drop.span(1)[0] == 6, "{:?}", drop.anchor(6));
    desk.chord(CTRL, Key::S);
    assert_eq!(Scene::load(&desk.file("shot.plash")).unwrap(), **desk.session().whole());

    desk.key(Key::Period);
    (0..2).for_each(|_| desk.key(Key::Escape));
    assert!(!desk.has("Back to shot") && desk.frame() == 11 && desk.session().selected_placement().is_some());
    desk.go_to(10);
    assert!(columns(&desk.picture(), 100..180) != columns(&before, 100..180), "the other copy has no new drop");
}

#[test]
fn work_inside_nested_effects_is_undone_and_recovered_with_the_whole_scene() {
    let mut desk = Desk::with_an_effect(&[]);
    desk.chord(CTRL, Key::G);
    for _ in 0..2 {
        desk.settled_picture();
        desk.double_click(desk.drawn_middle(&desk.names()[0]));
    }
    assert!(desk.has("Back to shot") && desk.has("Back to blob 2") && desk.element("blob").effect().is_none());
    desk.in_one_step(|desk| desk.key(Key::M));
    let whole = desk.session().whole().clone();
    assert_eq!(whole.effects.get("blob").unwrap().timeline.markers.len(), 1);
    desk.wait_until(|desk| desk.backups() == [Scene::clone(&whole)]);
    (0..3).for_each(|_| desk.chord(CTRL, Key::Z));
    assert!(!desk.session().is_inside() && desk.scene().effects.is_empty() && desk.app().view.outer.is_empty());
    (0..3).for_each(|_| desk.chord(CTRL, Key::Y));
    desk.wait_until(|desk| desk.backups() == [Scene::clone(&whole)]);
    let mut desk = desk.crashed();
    desk.click("Recover");
    assert_eq!(desk.scene(), whole);
}

#[test]
fn a_ring_and_too_deep_a_nesting_are_refused_in_plain_words() {
    let mut desk = Desk::with_an_effect(&[]);
    let copied = desk.copied();
    desk.chord(CTRL, Key::Enter);
    let whole = desk.session().whole().clone();
    desk.paste(&copied);
    assert!(desk.has("Paste was refused: a ring of effects") && *desk.session().whole() == whole);
    desk.click("Back to shot");
    (0..crate::scene::effects::MAX_NESTING).for_each(|_| desk.chord(CTRL, Key::G));
    assert!(desk.has("Make an effect was refused") && desk.has("deep; the limit is"));
}

#[test]
fn a_placement_pastes_whole_into_a_scene_that_has_another_effect_of_its_name() {
    let mut from = Desk::with_an_effect(&[]);
    let sprite = from.file("drop.png");
    image::RgbaImage::from_pixel(4, 4, [255, 0, 0, 255].into()).save(&sprite).unwrap();
    from.chord(CTRL, Key::Enter);
    from.apply(Action::edit("Sprites", move |scene| {
        let look = &mut scene.materials[0].look;
        (look.kind, look.sprites.picture) = (crate::scene::look::LookKind::Sprites, Some(sprite));
    }));
    from.key(Key::Escape);
    from.chord(CTRL, Key::G);
    let (copied, picture) = (from.copied(), from.picture());

    let mut to = Desk::with_an_effect(&[]);
    to.key(Key::Delete);
    to.in_one_step(|desk| desk.paste(&copied));
    assert!(to.picture() == picture && painted(&picture) > 100);
    to.paste(&copied);
    assert_eq!((to.scene().effects.len(), to.names().len()), (3, 2));
}
