//! The start screen. It lies beside the canvas, so that each preset can be watched as it is picked.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::{ColorImage, TextureHandle, TextureOptions, Ui, vec2};

use crate::app::commands::Command;
use crate::app::job::{Job, Outcome};
use crate::app::session::files::AfterClose;
use crate::app::session::preview::draft_of;
use crate::app::session::{Action, Session};
use crate::app::viewer::{Viewer, thumbnail};
use crate::app::widgets::{self, theme};
use crate::disk;
use crate::export::png;
use crate::format::presets::{PRESETS, Preset};
use crate::geom::random::hash_bytes;
use crate::scene::kinds::Kind;

/// How long after the last of a preset's elements starts its thumbnail is taken.
const POSTER_SECONDS: f64 = 0.8;

#[derive(Default)]
pub struct StartTab {
    /// `None` while one is being made, and for one that failed.
    thumbnails: HashMap<&'static str, Option<TextureHandle>>,
    job: Option<Job<(&'static str, ColorImage)>>,
}

impl StartTab {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, viewer: &Viewer) -> Vec<Action> {
        let mut actions = Vec::new();
        for (name, picture) in Job::collect(&mut self.job).into_iter().flatten() {
            self.thumbnails.insert(name, Some(ui.ctx().load_texture(name, picture, TextureOptions::LINEAR)));
        }
        ui.heading("Draw a line, and liquid follows it");
        ui.weak("Tap Space to stop on a frame, draw through the water, and tap it again.");
        ui.horizontal(|ui| {
            for (command, name) in [(Command::New, "Empty scene"), (Command::Open, "Open a file…")] {
                if widgets::labelled_button(ui, command.entry().icon, name).clicked() {
                    actions.push(command.action());
                }
            }
        });
        ui.horizontal(|ui| {
            ui.weak("Sprite effect").on_hover_text("A small canvas for a game, with physics to match.");
            for side in [64, 128, 256, 512] {
                if ui.button(side.to_string()).accessible_name(format!("Sprite of {side} pixels")).clicked() {
                    actions.push(Action::Close(AfterClose::NewSprite(side)));
                }
            }
        });
        ui.horizontal_wrapped(|ui| actions.extend(widgets::recent_files(ui, session)));
        let width = (0.5 * (ui.available_width() - theme::GAP)).floor();
        for pair in PRESETS.chunks(2) {
            ui.horizontal(|ui| {
                for preset in pair {
                    let picture = self.thumbnails.get(preset.name).and_then(Option::as_ref);
                    let is_open = session.document.origin.file.is_none() && session.document.origin.name == preset.name;
                    let card = thumbnail::card(
                        ui,
                        vec2(width, width * 9.0 / 16.0),
                        &widgets::in_words(preset.name),
                        picture,
                        is_open,
                    );
                    if ui.is_rect_visible(card.rect) {
                        self.ask_for(preset, session, viewer);
                    }
                    if card.on_hover_text(preset.about).clicked() {
                        actions.push(Action::Close(AfterClose::Open(preset.name.into())));
                    }
                }
            });
        }
        actions
    }

    fn ask_for(&mut self, preset: &'static Preset, session: &Session, viewer: &Viewer) {
        if self.job.is_some() || self.thumbnails.contains_key(preset.name) {
            return;
        }
        let kept = session.host.folders.cache.as_ref().map(|folder| cached(folder, preset));
        // Simulating one would slow the shot that is being watched.
        if viewer.is_simulating() && !kept.as_ref().is_some_and(|file| file.exists()) {
            return;
        }
        self.thumbnails.insert(preset.name, None);
        self.job = Some(Job::spawn(&session.host.wake, move |outbox| {
            outbox.send((preset.name, thumbnail::to_egui(&poster(preset, kept, || outbox.is_cancelled())?)));
            Ok(())
        }));
    }
}

fn cached(folder: &Path, preset: &Preset) -> PathBuf {
    let made_from = preset.scene().to_json() + env!("CARGO_PKG_VERSION");
    folder.join(format!("{}-{:016x}.png", preset.name, hash_bytes(made_from.as_bytes())))
}

fn poster(preset: &Preset, kept: Option<PathBuf>, cancelled: impl Fn() -> bool + Sync) -> Outcome<image::RgbaImage> {
    if let Some(picture) = kept.as_ref().and_then(|file| image::open(file).ok()) {
        return Ok(picture.into_rgba8());
    }
    let mut scene = draft_of(&preset.scene());
    for element in &mut scene.elements {
        if let Kind::Obstacle(obstacle) = &mut element.kind {
            obstacle.visible = true;
        }
    }
    let latest = scene.elements.iter().map(|element| element.span(1)[0]).max().unwrap_or(1);
    let frame = (latest + (POSTER_SECONDS * scene.canvas.fps) as i32).min(1 + scene.canvas.frames / 2);
    let picture = thumbnail::render(scene, frame, cancelled)?;
    // A cache that can't be written only costs time.
    if let Some((file, folder)) = kept.as_ref().and_then(|file| Some((file, file.parent()?))) {
        let bytes = png::encode(&picture);
        _ = std::fs::create_dir_all(folder).and_then(|()| disk::write_atomically(file, &bytes));
    }
    Ok(picture)
}
