//! The library of effects.

use super::*;
use crate::app::session::library::BUILT_IN;
use crate::app::viewer::thumbnail;
use crate::scene::clock::Clock;

impl Desk {
    fn drag_card(&mut self, card: &str, to: (f64, f64)) {
        self.sweep(PLAIN, &[self.rect(card).center(), self.on_screen(&[to])[0]]);
    }

    fn hover(&mut self, name: &str) {
        self.harness.hover_at(self.rect(name).center());
        self.rest();
    }

    /// The textures that are painted within `area`, but for the font's.
    fn pictures_in(&self, area: Rect) -> Vec<egui::TextureId> {
        let meshes =
            self.harness.output().shapes.iter().filter(|it| area.contains_rect(it.shape.visual_bounding_rect()));
        meshes.map(|it| it.shape.texture_id()).filter(|&id| id != egui::TextureId::default()).collect()
    }
}

#[test]
fn each_built_in_effect_shows_at_once_grows_and_ends_on_nothing() {
    for entry in BUILT_IN.iter() {
        let last = entry.scene.last_frame(Clock::Output);
        let frames = [entry.scene.opening(), last / 4, last];
        let pictures = thumbnail::render_all(Scene::clone(&entry.scene), &frames, || false).unwrap();
        let [first, peak, last] = [0, 1, 2].map(|at| pictures[at].pixels().filter(|pixel| pixel[3] > 0).count());
        assert!((1..peak).contains(&first) && last == 0, "{}: {first}, {peak}, {last}", entry.name);
    }
}

#[test]
fn an_effect_is_dragged_from_the_library_to_where_it_is_dropped_on_this_frame() {
    let mut desk = Desk::with(&[ROCK]);
    desk.go_to(5);
    desk.chord(CTRL, Key::L);
    desk.in_one_step(|desk| desk.drag_card("Crown, built in", (250.0, 160.0)));
    let crown = desk.posed("crown");
    assert!(crown.anchor(5).distance((250.0, 160.0).into()) < 1.0);
    assert_eq!((crown.span(1)[0], *crown.common.scale.first()), (5, 0.17));
    desk.go_to(12);
    assert!(painted(&desk.picture()) > 100);

    desk.in_one_step(|desk| desk.drag_card("crown, in this scene", (50.0, 160.0)));
    desk.in_one_step(|desk| desk.click("Crown, built in"));
    assert_eq!((desk.scene().effects.len(), desk.scene().placements_of("crown")), (1, 3));

    let before = desk.scene();
    desk.sweep(PLAIN, &[desk.rect("Drip, built in").center(), desk.rect("Row of rock").center()]);
    desk.hold(PLAIN, &[desk.rect("Drip, built in").center(), desk.on_screen(&[(100.0, 100.0)])[0]]);
    desk.key(Key::Escape);
    desk.lift();
    assert_eq!(desk.scene(), before);
}

#[test]
fn a_card_moves_while_the_pen_is_over_it() {
    let mut desk = Desk::with(&[]);
    desk.chord(CTRL, Key::L);
    let card = desk.rect("Crown, built in");
    desk.wait_until(|desk| !desk.pictures_in(card).is_empty());
    let poster = desk.pictures_in(card);
    desk.hover("Crown, built in");
    let first = desk.pictures_in(card);
    desk.pause();
    assert!(first != poster && desk.pictures_in(card) != first);
    desk.hover("Library tab");
    assert_eq!(desk.pictures_in(card), poster);
}

#[test]
fn an_effect_is_kept_in_the_users_library_for_other_scenes_until_it_is_removed() {
    let mut desk = Desk::with_an_effect(&[]);
    desk.enter("Name", "../a:b");
    (0..2).for_each(|_| desk.click("Add to my library"));
    let effect = desk.scene().effect_alone("../a:b").unwrap();
    assert_eq!(Scene::load(&desk.file("effects/---a-b.plash")).unwrap(), effect);
    assert_eq!(desk.file("effects").read_dir().unwrap().count(), 1);
    desk.chord(CTRL, Key::Z);
    desk.chord(CTRL, Key::Z);

    let mut desk = desk.restarted();
    desk.chord(CTRL, Key::L);
    desk.in_one_step(|desk| desk.drag_card("---a-b, mine", (200.0, 100.0)));
    assert_eq!(desk.scene().effect_alone("---a-b"), Some(effect));
    desk.hover("---a-b, mine");
    desk.click("Remove ---a-b from my library");
    assert!(!desk.has("---a-b, mine") && desk.file("effects/removed/---a-b.plash").exists());
}

#[test]
fn the_library_never_replaces_a_file_when_an_effect_is_added_or_removed() {
    let mut desk = Desk::with_an_effect(&[]);
    let (kept, removed) = (desk.file("effects/blob.plash"), desk.file("effects/removed/blob 2.plash"));
    std::fs::create_dir_all(removed.parent().unwrap()).unwrap();
    [&kept, &removed].into_iter().for_each(|file| std::fs::write(file, "someone's work").unwrap());
    desk.click("Add to my library");
    desk.apply(Action::RemoveFromLibrary(desk.file("effects/blob 2.plash")));
    assert!([&kept, &removed].into_iter().all(|file| std::fs::read(file).unwrap() == b"someone's work"));
    assert_eq!(Scene::load(&desk.file("effects/removed/blob 2 2.plash")).ok(), desk.scene().effect_alone("blob"));

    desk.enter("Name", "Nul");
    desk.click("Add to my library");
    assert!(desk.file("effects/Nul 2.plash").exists(), "Windows would have written it to a device");
}

#[test]
fn a_damaged_file_in_the_library_is_named_and_the_rest_still_work() {
    let mut desk = Desk::with(&[]);
    std::fs::create_dir(desk.file("effects")).unwrap();
    std::fs::write(desk.file("effects/torn.plash"), r#"{ "format": 2, "elem"#).unwrap();
    std::fs::write(desk.file("effects/whole.plash"), small_scene(&[super::effects::BLOB])).unwrap();
    desk.harness.event(Event::WindowFocused(true));
    desk.chord(CTRL, Key::L);
    assert!(desk.has("torn.plash can't be read"));
    desk.in_one_step(|desk| desk.click("whole, mine"));
    desk.click("Remove torn.plash from my library");
    assert!(!desk.has("can't be read"));
}

#[test]
fn a_library_that_cannot_be_written_says_so() {
    let mut desk = Desk::with_an_effect(&[]);
    std::fs::write(desk.file("effects"), "").unwrap();
    desk.click("Add to my library");
    assert!(desk.has("\"blob\" can't be kept"));
}
