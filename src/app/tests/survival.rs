//! Whatever goes wrong, the animator's work is still there.

use eframe::App as _;

use super::*;

const OFFER: &str = "Recover unsaved work?";

impl Desk {
    /// Ends the app with no goodbye, as a crash does, and starts it again.
    pub(super) fn crashed(self) -> Self {
        let Self { harness, folder } = self;
        drop(harness);
        Self::in_folder(folder)
    }

    pub(super) fn restarted(mut self) -> Self {
        self.harness.state_mut().on_exit(None);
        self.crashed()
    }

    pub(super) fn backups(&self) -> Vec<Scene> {
        let folders = self.file("unsaved").read_dir().into_iter().flatten().flatten();
        folders.filter_map(|folder| Scene::load(&folder.path().join("unsaved.plash")).ok()).collect()
    }

    fn write_behind_its_back(&self) {
        std::fs::write(self.file("shot.plash"), small_scene(&[ROCK])).unwrap();
    }

    fn on_disk(&self, name: &str) -> Scene {
        Scene::load(&self.file(name)).unwrap()
    }
}

#[test]
fn a_crash_costs_only_the_gesture_in_progress() {
    let mut desk = Desk::with(&[POOL]);
    desk.draw(&[(40.0, 160.0), (100.0, 55.0), (200.0, 40.0)]);
    let drawn = desk.scene();
    desk.wait_until(|desk| desk.backups() == [Scene::clone(&drawn)]);
    desk.key(Key::V);
    desk.hold(PLAIN, &desk.on_screen(&[(250.0, 170.0), (250.0, 120.0)]));
    assert_ne!(*desk.session().scene(), drawn);

    let mut desk = desk.crashed();
    assert!(desk.has(OFFER) && desk.names() == ["pool"]);
    desk.click("Not now");
    let mut desk = desk.restarted();
    desk.click("Recover");
    assert!(desk.scene() == drawn && desk.app().title.starts_with("shot •"));

    let mut desk = desk.crashed();
    assert_eq!(desk.backups().len(), 1);
    desk.click("Recover");
    desk.chord(CTRL, Key::S);
    assert_eq!(desk.on_disk("shot.plash"), *drawn);
    let desk = desk.crashed();
    assert!(!desk.has(OFFER) && desk.file("unsaved").read_dir().unwrap().next().is_none());
}

#[test]
fn a_scene_that_was_never_saved_is_recovered_or_discarded() {
    let mut desk = Desk::with(&[POOL]);
    desk.chord(CTRL, Key::N);
    desk.key(Key::M);
    let mut desk = desk.crashed();
    desk.click("Recover");
    assert!(desk.session().document.origin.file.is_none() && desk.scene().timeline.markers.len() == 1);
    let mut desk = desk.crashed();
    desk.click("Discard");
    assert!(!desk.has(OFFER) && desk.backups().is_empty() && desk.names() == ["pool"]);
}

#[test]
fn work_that_was_undone_or_given_up_or_is_open_elsewhere_is_not_offered() {
    let mut desk = Desk::with(&[POOL]);
    desk.key(Key::M);
    desk.wait_until(|desk| desk.backups().len() == 1);
    assert!(crate::app::session::autosave::Backup::abandoned(&desk.file("unsaved")).is_empty());
    desk.chord(CTRL, Key::Z);
    desk.wait_until(|desk| desk.backups().is_empty());
    desk.key(Key::M);
    desk.choose("File", "Quit");
    desk.click("Don't save");
    assert!(!desk.restarted().has(OFFER));
}

#[test]
fn an_autosave_that_fails_says_so() {
    let mut desk = Desk::with(&[POOL]);
    std::fs::write(desk.file("unsaved"), "in the way").unwrap();
    desk.key(Key::M);
    desk.wait_until(|desk| desk.has("Autosave is not working"));
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten_unasked() {
    let asked = || {
        let mut desk = Desk::with(&[POOL]);
        desk.key(Key::M);
        desk.chord(CTRL, Key::S);
        desk.key(Key::I);
        desk.write_behind_its_back();
        desk.chord(CTRL, Key::S);
        assert!(desk.has("has changed on disk") && desk.on_disk("shot.plash").elements[0].title() == "rock");
        desk
    };
    let mut desk = asked();
    desk.click("Overwrite it");
    assert!(desk.on_disk("shot.plash") == *desk.scene() && !desk.session().document.has_changed_on_disk());

    let mut desk = asked();
    desk.click("Save under another name…");
    desk.type_text("mine");
    assert!(desk.on_disk("mine.plash") == *desk.scene() && desk.on_disk("shot.plash") != *desk.scene());

    let mut desk = asked();
    desk.click("Drop mine and reload");
    assert_eq!(desk.names(), ["rock"]);
}

#[test]
fn recovered_work_does_not_overwrite_a_file_that_changed_since_the_crash() {
    let mut desk = Desk::with(&[POOL]);
    desk.key(Key::M);
    desk.write_behind_its_back();
    let mut desk = desk.crashed();
    desk.click("Recover");
    desk.chord(CTRL, Key::S);
    assert!(desk.has("has changed on disk"));
}

#[test]
fn the_window_outlives_a_take_that_fails() {
    let flood = r#"{ "kind": "stroke", "path": "M60 60 H260", "speed": 50000, "feed": true, "active": [3, 9] }"#;
    let folder = TempDir::new().unwrap();
    let slow = small_scene(&[flood]).replace(r#""frames""#, r#""fps": 0.1, "frames""#);
    std::fs::write(folder.path().join("shot.plash"), slow).unwrap();
    let mut desk = Desk::in_folder(folder);
    desk.wait_until(|desk| desk.viewer().failure().is_some());
    assert!(desk.viewer().failure().unwrap().contains("frame 4 would take over"));
    assert_eq!(desk.viewer().simulated(), [[1, 3]]);
    desk.chord(CTRL, Key::A);
    desk.key(Key::Delete);
    desk.go_to(9);
    desk.picture();
    desk.chord(CTRL, Key::S);
    assert!(desk.viewer().failure().is_none() && desk.on_disk("shot.plash").elements.is_empty());
}
