//! The whole app, driven by pen and key events with no window.

mod character;
mod cloth;
mod correcting;
mod drawing;
mod effects;
mod files;
mod freezing;
mod library;
mod materials;
mod monkey;
mod notes;
mod particles;
mod poses;
mod reshaping;
mod rigs;
mod session;
mod settings;
mod splashes;
mod sprites;
mod survival;
mod timing;
mod viewing;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{ColorImage, Event, Key, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use kurbo::Shape;
use tempfile::TempDir;

use super::session::document::Document;
use super::session::preferences::Folders;
use super::session::workspace::Tab;
use super::session::{Action, Session};
use super::viewer::Viewer;
use super::widgets;
use super::window::App;
use crate::evaluated::Posed;
use crate::scene::element::Element;
use crate::scene::kinds::{Kind, Stroke};
use crate::scene::{Frame, Scene};

const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const PLAIN: Modifiers = Modifiers::NONE;

const POOL: &str = r#"{ "kind": "body", "name": "pool", "path": "M0 150 L320 150" }"#;
const WHIP: &str = r#"{ "kind": "stroke", "name": "whip", "path": "M60 60 L260 60", "speed": 400, "width": 20,
                        "feed": true, "active": [4, 10] }"#;
const ROCK: &str = r#"{ "kind": "obstacle", "name": "rock", "path": "M100 90 h60 v40 h-60 z" }"#;
const GLASS: &str = r#"{ "kind": "obstacle", "name": "glass", "path": "M40 90 V130 H80 V90", "offset": { "keys": [
                         { "frame": 3, "value": [0, 0] }, { "frame": 7, "value": [60, 0] }, { "frame": 11, "value": [120, -40] }] } }"#;

fn small_scene(elements: &[&str]) -> String {
    format!(
        r#"{{ "format": 1, "canvas": {{ "width": 320, "height": 180, "frames": 24 }},
              "world": {{ "cell": 8, "margin": 40, "gravity": [0, 500] }}, "elements": [{}] }}"#,
        elements.join(",")
    )
}

/// The app on a small scene in a folder of its own, stopped on frame 1.
struct Desk {
    harness: Harness<'static, App>,
    folder: TempDir,
}

impl Desk {
    fn with(elements: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("shot.plash"), small_scene(elements)).unwrap();
        Self::in_folder(folder)
    }

    fn in_folder(folder: TempDir) -> Self {
        let document = Document::open(&folder.path().join("shot.plash")).unwrap();
        let [settings, backups, library] =
            ["settings", "unsaved", "effects"].map(|name| Some(folder.path().join(name)));
        let folders = Folders { settings, backups, library, cache: None };
        // Tall enough that no settings are scrolled out of sight.
        let builder = Harness::builder().with_size([1280.0, 1000.0]).with_step_dt(1.0 / 60.0);
        let harness = builder.build_eframe(|window| App::new(&window.egui_ctx, folders, document, Tab::Element));
        let mut desk = Self { harness, folder };
        desk.key(Key::Home);
        desk
    }

    fn file(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    fn app(&self) -> &App {
        self.harness.state()
    }

    fn session(&self) -> &Session {
        &self.app().session
    }

    fn viewer(&self) -> &Viewer {
        &self.app().view.viewer
    }

    /// For what has no control within reach.
    fn apply(&mut self, action: Action) {
        let ctx = self.harness.ctx.clone();
        self.harness.state_mut().apply(&ctx, action.into());
    }

    fn scene(&self) -> Arc<Scene> {
        self.session().settled().clone()
    }

    fn frame(&self) -> Frame {
        self.session().frame()
    }

    fn element(&self, name: &str) -> Element {
        self.scene().elements.iter().find(|element| element.title() == name).expect(name).clone()
    }

    fn posed(&self, name: &str) -> Posed<'_> {
        self.session().evaluated_settled().posed_elements().find(|element| element.title() == name).expect(name)
    }

    fn stroke(&self, name: &str) -> Stroke {
        let Kind::Stroke(stroke) = self.element(name).kind else { panic!("{name} is no stroke") };
        stroke
    }

    fn names(&self) -> Vec<String> {
        self.scene().elements.iter().map(|element| element.title().into()).collect()
    }

    #[track_caller]
    fn assert_bounds(&self, name: &str, expected: [f64; 4]) {
        let found = self.posed(name).outline(self.frame()).bounding_box();
        let is_near = [found.x0, found.y0, found.x1, found.y1].iter().zip(expected).all(|(a, b)| (a - b).abs() < 2.0);
        assert!(is_near, "{name} is at {found:?}, not {expected:?}");
    }

    /// Checks that `gesture` changes the scene by exactly one undo step.
    #[track_caller]
    fn in_one_step(&mut self, gesture: impl FnOnce(&mut Self)) {
        let before = self.scene();
        gesture(self);
        let after = self.scene();
        assert_ne!(before, after, "nothing changed");
        let selection = self.session().selection.clone();
        self.chord(CTRL, Key::Z);
        assert_eq!(self.scene(), before, "one undo doesn't take it back");
        self.chord(CTRL, Key::Y);
        assert_eq!(self.scene(), after);
        self.harness.state_mut().session.selection = selection;
        self.rest();
    }

    /// Lets what is queued happen, and menus, dialogs and warnings find their places.
    fn rest(&mut self) {
        self.harness.run_steps(2);
        self.harness.state_mut().view.viewer.survey.wait();
        self.harness.step();
    }

    /// Long enough that the next click is not a double one.
    fn pause(&mut self) {
        self.harness.run_steps(40);
    }

    /// Steps until background work has made `done` true.
    #[track_caller]
    fn wait_until(&mut self, done: impl Fn(&Self) -> bool) {
        let give_up = Instant::now() + Duration::from_secs(300);
        while !done(self) {
            assert!(Instant::now() < give_up, "it never happened");
            std::thread::sleep(Duration::from_millis(4));
            self.harness.step();
        }
    }

    fn picture(&mut self) -> Arc<ColorImage> {
        self.rest();
        self.wait_until(|desk| desk.viewer().fresh_picture().is_some());
        self.viewer().fresh_picture().unwrap()
    }

    fn key(&mut self, key: Key) {
        self.chord(PLAIN, key);
    }

    fn chord(&mut self, held: Modifiers, key: Key) {
        self.harness.key_press_modifiers(held, key);
        self.rest();
    }

    fn has(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The last of that name, which is a row's control rather than its label.
    #[track_caller]
    fn rect(&self, name: &str) -> Rect {
        self.harness.query_all_by_label(name).last().unwrap_or_else(|| panic!("nothing is named {name:?}")).rect()
    }

    #[track_caller]
    fn click(&mut self, name: &str) {
        self.sweep(PLAIN, &[self.rect(name).center()]);
    }

    fn type_text(&mut self, text: &str) {
        self.chord(CTRL, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.key(Key::Enter);
    }

    #[track_caller]
    fn enter(&mut self, name: &str, text: &str) {
        self.click(name);
        self.type_text(text);
    }

    #[track_caller]
    fn choose(&mut self, list: &str, option: &str) {
        self.click(list);
        self.click(option);
    }

    fn go_to(&mut self, frame: Frame) {
        self.enter("Current frame", &frame.to_string());
        assert_eq!(self.frame(), frame);
    }

    fn button(&mut self, pos: Pos2, pressed: bool, modifiers: Modifiers) {
        self.harness.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers });
    }

    /// Presses at the first place and moves through the rest, and leaves the pen down.
    fn hold(&mut self, held: Modifiers, places: &[Pos2]) {
        self.harness.event(Event::ModifiersChanged(held));
        self.harness.hover_at(places[0]);
        self.button(places[0], true, held);
        for pair in places.windows(2) {
            (1..=4).for_each(|step| self.harness.hover_at(pair[0].lerp(pair[1], step as f32 / 4.0)));
        }
        self.harness.step();
    }

    fn lift(&mut self) {
        let (place, held) = self.harness.ctx.input(|input| (input.pointer.latest_pos().unwrap(), input.modifiers));
        self.button(place, false, held);
        self.harness.event(Event::ModifiersChanged(PLAIN));
        self.rest();
    }

    fn sweep(&mut self, held: Modifiers, places: &[Pos2]) {
        self.hold(held, places);
        self.lift();
    }

    fn on_screen(&self, points: &[(f64, f64)]) -> Vec<Pos2> {
        let screen_from_canvas = self.session().viewport.screen_from_canvas();
        points.iter().map(|&point| widgets::to_pos(screen_from_canvas * kurbo::Point::from(point))).collect()
    }

    /// A drag through points of the canvas, or with one point, a click.
    fn draw(&mut self, points: &[(f64, f64)]) {
        self.draw_holding(PLAIN, points);
    }

    fn draw_holding(&mut self, held: Modifiers, points: &[(f64, f64)]) {
        self.sweep(held, &self.on_screen(points));
    }

    fn drop_file(&mut self, file: &Path) {
        #[derive(Debug)]
        struct Dropped(std::path::PathBuf);
        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &Path {
                &self.0
            }

            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(file.into())));
        self.rest();
    }
}

fn painted(picture: &ColorImage) -> usize {
    picture.pixels().iter().filter(|pixel| pixel.a() > 0).count()
}
