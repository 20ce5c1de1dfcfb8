//! Everything that a menu, a button or a key can ask for.

mod correcting;
mod effects;
mod keyboard;
mod menus;
mod notes;
mod run;

use std::fmt::Debug;

use egui::{KeyboardShortcut, Response, Ui};

use super::session::tool_settings::{Brush, Figure};
use super::session::workspace::Tool;
use super::session::{Action, Session};
use super::widgets::theme::{self, Icon};
use super::{tools, widgets};
pub use correcting::Correct;
pub use effects::Effect;
pub use keyboard::Keyboard;
pub use menus::MENUS;
pub use notes::{Note, PICK_LENGTH};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    New,
    NewSprite,
    Open,
    Library,
    Save,
    SaveAs,
    ImportSvg,
    ChooseReference,
    Trace,
    Export,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    Deselect,
    Rename,
    Mirror,
    Flip,
    Reverse,
    Mute,
    Solo,
    Lock,
    Tool(Tool),
    /// A ready one, by name.
    Material(&'static str),
    NextMaterial,
    PreviousMaterial,
    MaterialSettings,
    Brush(Brush),
    Figure(Figure),
    Smaller,
    Bigger,
    Play,
    Back,
    Forward,
    First,
    Last,
    PreviousKey,
    NextKey,
    Looping,
    RangeStart,
    RangeEnd,
    WholeRange,
    AddMarker,
    KeyPlacement,
    AutoKey,
    Note(Note),
    Correct(Correct),
    Effect(Effect),
    Freeze,
    Unfreeze,
    Fit,
    ZoomIn,
    ZoomOut,
    Outlines,
    Onion,
    Ghost,
    Velocity,
    Draft,
    Search,
}

pub struct Entry {
    pub command: Command,
    pub name: &'static str,
    pub icon: Icon,
    pub shortcuts: Vec<KeyboardShortcut>,
}

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(|menu| menu.groups.iter().flatten())
}

impl Entry {
    pub fn shortcut_text(&self, ctx: &egui::Context) -> String {
        let text = |shortcut: &KeyboardShortcut| match shortcut.logical_key.symbol_or_name() {
            symbol if symbol.len() == 1 && shortcut.modifiers.is_none() => symbol.into(),
            _ => ctx.format_shortcut(shortcut),
        };
        self.shortcuts.iter().map(text).collect::<Vec<_>>().join("  or  ")
    }

    /// A line of a menu or of the list of commands. It doesn't run the command.
    pub fn row(&self, ui: &mut Ui, session: &Session, is_lit: bool) -> Response {
        let history = &session.document.history;
        let undo = history.undo_label().filter(|_| self.command == Command::Undo);
        let step = undo.or(history.redo_label().filter(|_| self.command == Command::Redo));
        let text = step.map_or(self.name.into(), |step| format!("{}: {step}", self.name));
        let button = egui::Button::selectable(is_lit, (theme::glyph(self.icon), text));
        let button = button.shortcut_text(self.shortcut_text(ui.ctx()));
        ui.add_enabled(self.command.is_possible(session), button).accessible_name(self.name)
    }
}

impl Command {
    pub fn entry(self) -> &'static Entry {
        entries().find(|entry| entry.command == self).expect("every command is in a menu")
    }

    /// An icon button, with its name and shortcut as the tooltip. Returns the command's action if it is clicked.
    pub fn button(self, ui: &mut Ui, session: &Session, side: f32) -> Option<Action> {
        let entry = self.entry();
        let icon = match self {
            Self::Play if session.transport.playing => Icon::Pause,
            Self::Tool(tool) => tools::described(tool).icon_for(session.material().kind),
            _ => entry.icon,
        };
        let button = |ui: &mut Ui| widgets::icon_button(ui, icon, entry.name, self.is_on(session), side);
        let response = ui.add_enabled_ui(self.is_possible(session), button).inner.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(entry.name);
                ui.weak(entry.shortcut_text(ui.ctx()));
            });
        });
        response.clicked().then(|| self.action())
    }
}

/// A row of small icon buttons.
pub fn buttons(ui: &mut Ui, session: &Session, commands: impl IntoIterator<Item = Command>) -> Vec<Action> {
    commands.into_iter().filter_map(|command| command.button(ui, session, theme::ROW)).collect()
}
