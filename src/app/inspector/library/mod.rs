//! The library: effects to drag onto the canvas, and presets to open. It lies beside the canvas, so that each can be
//! watched as it is picked.

mod film;
mod thumbnails;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use egui::{Align, CursorIcon, Layout, Rect, Response, Sense, Ui, UiBuilder, Vec2, vec2};

use crate::app::commands::{Command, Effect};
use crate::app::session::document::file_name;
use crate::app::session::files::AfterClose;
use crate::app::session::library::{BUILT_IN, Entry};
use crate::app::session::workspace::Tab;
use crate::app::session::{Action, Session};
use crate::app::viewer::{Viewer, thumbnail};
use crate::app::widgets;
use crate::app::widgets::theme::{self, Icon};
use crate::format::presets::{PRESETS, Preset};
use crate::scene::Scene;
use thumbnails::{Shelf, Thumbnails};

/// The least width of an effect's card and of a preset's, in points.
const EFFECT_CARD: f32 = 80.0;
const PRESET_CARD: f32 = 130.0;
/// Of the picture that follows the pen.
const CARRIED_OPACITY: f32 = 0.85;

/// The finished shots, which open the shelf. The other presets follow in their own order.
const SHOWCASE: [&str; 10] = [
    "lake-dive",
    "ocean-wave",
    "waterfall-pool",
    "rock-splash",
    "water-dance",
    "skipping-stone",
    "water-whip",
    "rain-on-a-puddle",
    "spilt-coffee",
    "hit-splash",
];

static SCENES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entry = |it: &Preset| Entry { name: it.name.into(), about: it.about.into(), scene: it.scene().into() };
    let showcase = SHOWCASE.map(|name| Preset::named(name).expect("a test opens the library"));
    showcase.into_iter().chain(PRESETS.iter().filter(|it| !SHOWCASE.contains(&it.name))).map(entry).collect()
});

#[derive(Default)]
pub struct LibraryTab {
    thumbnails: Thumbnails,
    /// The whole scene, and its effects.
    in_scene: Option<(Arc<Scene>, Vec<Entry>)>,
}

/// What the cards are shown with, and what they ask for.
struct Cards<'a> {
    session: &'a Session,
    thumbnails: &'a mut Thumbnails,
    actions: Vec<Action>,
}

impl LibraryTab {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, viewer: &Viewer) -> Vec<Action> {
        let in_scene = self.effects_of(session.whole());
        self.thumbnails.collect(ui.ctx());
        let mut cards = Cards { session, thumbnails: &mut self.thumbnails, actions: new_scenes(ui, session) };
        heading(ui, "Effects", "Drag one onto the canvas.");
        grid(ui, EFFECT_CARD, 1.0, &BUILT_IN, |ui, size, entry| _ = cards.effect(ui, size, entry, Shelf::BuiltIn));
        if !in_scene.is_empty() {
            cards.in_scene(ui, &in_scene);
        }
        cards.own(ui);
        heading(ui, "Presets", "Click one to open it.");
        grid(ui, PRESET_CARD, 9.0 / 16.0, &SCENES, |ui, size, entry| cards.preset(ui, size, entry));
        let actions = cards.actions;
        self.thumbnails.start_next(session, viewer);
        actions
    }

    /// An effect that an edit has not changed keeps its entry, and so its thumbnail.
    fn effects_of(&mut self, whole: &Arc<Scene>) -> Vec<Entry> {
        let old =
            self.in_scene.take_if(|(scene, _)| !Arc::ptr_eq(scene, whole)).map(|(_, old)| old).unwrap_or_default();
        let entry = |name: &str| {
            let effect = whole.effect_alone(name)?;
            let scene =
                old.iter().find(|old| *old.scene == effect).map_or_else(|| effect.into(), |old| old.scene.clone());
            let about = match whole.placements_of(name) {
                0 => "Nothing places it.".into(),
                1 => "It is placed once.".into(),
                copies => format!("It is placed {copies} times."),
            };
            Some(Entry { name: name.into(), about, scene })
        };
        self.in_scene
            .get_or_insert_with(|| (whole.clone(), whole.effects.names().filter_map(entry).collect()))
            .1
            .clone()
    }
}

fn new_scenes(ui: &mut Ui, session: &Session) -> Vec<Action> {
    let mut actions = Vec::new();
    ui.weak("Tap Space to stop on a frame, draw through the water, and tap it again.");
    ui.horizontal(|ui| {
        for (command, name) in [(Command::New, "Empty scene"), (Command::Open, "Open a file…")] {
            actions
                .extend(widgets::labelled_button(ui, command.entry().icon, name).clicked().then(|| command.action()));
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
    if !session.preferences.recent.is_empty() {
        ui.horizontal_wrapped(|ui| actions.extend(widgets::recent_files(ui, session)));
    }
    actions
}

fn heading(ui: &mut Ui, title: &str, hint: &str) {
    ui.horizontal(|ui| {
        ui.label(egui::RichText::new(title.to_uppercase()).font(theme::SMALL_TEXT).color(theme::ACCENT));
        ui.label(egui::RichText::new(hint).font(theme::SMALL_TEXT).weak());
    });
}

/// Rows of as many cards as fit, each `aspect` times as high as it is wide.
fn grid<T>(ui: &mut Ui, least_width: f32, aspect: f32, items: &[T], mut card: impl FnMut(&mut Ui, Vec2, &T)) {
    let room = ui.available_width() + theme::GAP;
    let columns = (room / (least_width + theme::GAP)).floor().max(1.0);
    let width = (room / columns - theme::GAP).floor();
    for row in items.chunks(columns as usize) {
        ui.horizontal(|ui| row.iter().for_each(|item| card(ui, vec2(width, (width * aspect).round()), item)));
    }
}

/// Buttons in the corner of a card that the pen is over. Returns the one that is clicked.
fn corner_buttons(ui: &mut Ui, card: &Response, buttons: &[(Icon, String)]) -> Option<usize> {
    if !ui.rect_contains_pointer(card.rect) || ui.ctx().dragged_id().is_some() {
        return None;
    }
    let strip = card.rect.shrink(3.0).with_min_y(card.rect.bottom() - 3.0 - theme::ROW);
    let layout = Layout::right_to_left(Align::Center);
    let mut ui = ui.new_child(UiBuilder::new().id_salt(card.id).max_rect(strip).layout(layout));
    ui.spacing_mut().item_spacing.x = 2.0;
    let clicks =
        Vec::from_iter(buttons.iter().map(|(icon, name)| widgets::small_button(&mut ui, *icon, name, true).clicked()));
    clicks.into_iter().position(|is_clicked| is_clicked)
}

impl Cards<'_> {
    fn in_scene(&mut self, ui: &mut Ui, entries: &[Entry]) {
        let (session, unused) = (self.session, self.session.whole().unused_effects());
        heading(ui, "In this scene", "");
        grid(ui, EFFECT_CARD, 1.0, entries, |ui, size, entry| {
            let (card, name) = (self.effect(ui, size, entry, Shelf::Scene), &entry.name);
            let buttons = [
                (Icon::BookmarkPlus, format!("Add {name} to my library")),
                (Icon::Trash, format!("Remove {name} from the scene")),
            ];
            match corner_buttons(ui, &card, &buttons[..1 + usize::from(unused.contains(name))]) {
                Some(0) => self.actions.push(Action::AddToLibrary(name.clone())),
                Some(_) => self.actions.push(Action::Edit(session.removing_effects(vec![name.clone()]))),
                None => {}
            }
        });
        let label = format!("Remove the {} unused", unused.len());
        if !unused.is_empty() && widgets::labelled_button(ui, Icon::Trash, &label).clicked() {
            self.actions.push(Command::Effect(Effect::RemoveUnused).action());
        }
    }

    fn own(&mut self, ui: &mut Ui) {
        let library = &self.session.library;
        let effects: Vec<(&Path, &Entry)> = library.effects().collect();
        heading(ui, "My library", if effects.is_empty() { "Add an effect from its settings." } else { "" });
        grid(ui, EFFECT_CARD, 1.0, &effects, |ui, size, &(file, entry)| {
            let card = self.effect(ui, size, entry, Shelf::Own);
            if corner_buttons(ui, &card, &[(Icon::Trash, format!("Remove {} from my library", entry.name))]).is_some() {
                self.actions.push(Action::RemoveFromLibrary(file.into()));
            }
        });
        for (file, cause) in library.damaged() {
            ui.horizontal(|ui| {
                if widgets::small_button(ui, Icon::Trash, &format!("Remove {} from my library", file_name(file)), false)
                    .clicked()
                {
                    self.actions.push(Action::RemoveFromLibrary(file.into()));
                }
                let text = egui::RichText::new(format!("{} can't be read", file_name(file))).color(theme::WARNING);
                ui.add(egui::Label::new(text).truncate()).on_hover_text(cause);
            });
        }
    }

    fn effect(&mut self, ui: &mut Ui, size: Vec2, entry: &Entry, shelf: Shelf) -> Response {
        let name = if shelf == Shelf::BuiltIn { widgets::in_words(&entry.name) } else { entry.name.clone() };
        let card = self.card(ui, size, entry, shelf, &name, false);
        let label = match shelf {
            Shelf::BuiltIn | Shelf::Presets => format!("{name}, built in"),
            Shelf::Scene => format!("{name}, in this scene"),
            Shelf::Own => format!("{name}, mine"),
        };
        card.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &label));
        if card.clicked() {
            self.place(entry, None);
        }
        card.on_hover_cursor(CursorIcon::Grab)
    }

    fn preset(&mut self, ui: &mut Ui, size: Vec2, entry: &Entry) {
        let origin = &self.session.document.origin;
        let is_open = origin.file.is_none() && origin.name == entry.name;
        if self.card(ui, size, entry, Shelf::Presets, &widgets::in_words(&entry.name), is_open).clicked() {
            self.actions.push(Action::Close(AfterClose::Open((&entry.name).into())));
        }
    }

    /// Any card can be dragged onto the canvas.
    fn card(&mut self, ui: &mut Ui, size: Vec2, entry: &Entry, shelf: Shelf, name: &str, is_open: bool) -> Response {
        let rect = Rect::from_min_size(ui.cursor().min, size);
        let is_hovered = ui.rect_contains_pointer(rect) && ui.ctx().dragged_id().is_none();
        let picture =
            ui.is_rect_visible(rect).then(|| self.thumbnails.picture(ui.ctx(), entry, shelf, is_hovered)).flatten();
        let card = thumbnail::card(ui, size, name, picture.as_ref(), is_open).interact(Sense::drag());
        let pen = ui.ctx().pointer_latest_pos().filter(|_| !self.session.document.is_gesture_cancelled);
        if let (true, Some(pen), Some(picture)) = (card.dragged(), pen, &picture) {
            let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, card.id));
            let (whole, tint) = (
                Rect::from_min_size(egui::Pos2::ZERO, Vec2::splat(1.0)),
                theme::BRIGHT.gamma_multiply(CARRIED_OPACITY),
            );
            let carried = egui::Align2::CENTER_BOTTOM
                .anchor_size(pen, picture.resolution_vec2() * (size / picture.resolution_vec2()).min_elem());
            painter.image(picture.id(), carried, whole, tint);
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        let dropped =
            pen.filter(|_| card.drag_stopped()).and_then(|pen| self.session.viewport.under(widgets::to_point(pen)));
        if dropped.is_some() {
            self.place(entry, dropped);
        }
        card.on_hover_text(&entry.about)
    }

    /// The library stays open, for the next.
    fn place(&mut self, entry: &Entry, at: Option<kurbo::Point>) {
        self.actions.extend([self.session.placing(entry, at), Action::ShowTab(Tab::Library)]);
    }
}
