//! Everything that a menu, a button or a key can ask for, listed once with its name and shortcuts.

mod keyboard;
mod run;

use egui::{KeyboardShortcut, Modifiers, Response, Ui};
pub use keyboard::Keyboard;

use super::editor::Editor;
use super::notes::{self, Note};
use super::sketch::{cloth, particles, rig};
use super::theme::{self, Icon};
use super::toolbox::{Brush, Figure, Tool};
use super::widgets;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    New,
    NewSprite,
    Open,
    Start,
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
    pub shortcuts: &'static [KeyboardShortcut],
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

/// One group of a menu; a line is drawn between groups.
macro_rules! group {
    ($($command:ident $(($choice:expr))?, $name:literal, $icon:ident $(, $held:ident + $key:ident)*;)*) => {
        &[$($crate::app::command::Entry {
            command: $crate::app::command::Command::$command $(($choice))?,
            name: $name,
            icon: $crate::app::theme::Icon::$icon,
            shortcuts: &[$(egui::KeyboardShortcut::new($held, egui::Key::$key)),*],
        }),*]
    };
}
pub(super) use group;

pub const MENUS: &[(&str, &[&[Entry]])] = &[
    (
        "File",
        &[
            group! {
                New, "New scene", FilePlus, CTRL + N;
                NewSprite, "New sprite effect", Sparkles;
                Open, "Open…", FolderOpen, CTRL + O;
                Start, "Presets and recent files", House;
            },
            group! {
                Save, "Save", Save, CTRL + S;
                SaveAs, "Save as…", Save, CTRL_SHIFT + S;
            },
            group! {
                ImportSvg, "Import SVG…", PenTool, CTRL + I;
                ChooseReference, "Reference picture…", Image;
                Trace, "Trace the reference into an obstacle", PersonStanding;
                Export, "Export…", Upload, CTRL + E;
            },
            group! { Quit, "Quit", X, CTRL + Q; },
        ],
    ),
    (
        "Edit",
        &[
            group! {
                Undo, "Undo", Undo2, CTRL + Z;
                Redo, "Redo", Redo2, CTRL_SHIFT + Z, CTRL + Y;
            },
            group! {
                Cut, "Cut", Scissors, CTRL + X;
                Copy, "Copy", Copy, CTRL + C;
                Paste, "Paste", Clipboard, CTRL + V;
                Duplicate, "Duplicate", CopyPlus, CTRL + D;
                Delete, "Delete", Trash, PLAIN + Delete, PLAIN + Backspace;
            },
            group! {
                SelectAll, "Select all", SquareDashed, CTRL + A;
                Deselect, "Select nothing", SquareDashed, CTRL_SHIFT + A;
            },
            group! {
                Mirror, "Mirror left to right", FlipVertical2;
                Flip, "Mirror top to bottom", FlipHorizontal2;
                Reverse, "Reverse direction", ArrowLeftRight, SHIFT + R;
            },
            group! {
                Rename, "Rename", Pencil, PLAIN + F2;
                Mute, "Mute", EyeOff, SHIFT + M;
                Solo, "Solo", Focus, SHIFT + S;
                Lock, "Lock", Lock, SHIFT + L;
            },
        ],
    ),
    (
        "Tools",
        &[
            group! {
                Tool(Tool::Select), "Select and move", MousePointer2, PLAIN + V;
                Tool(Tool::Nodes), "Edit nodes", Spline, PLAIN + A;
                Tool(Tool::Redraw), "Redraw a line", PenLine, PLAIN + R;
                Tool(Tool::Swell), "Width and speed", Gauge, PLAIN + W;
                Tool(Tool::Behind), "Behind the character", SendToBack, SHIFT + B;
            },
            group! {
                Tool(Tool::Stroke), "Stroke", Brush, PLAIN + B;
                Tool(Tool::Body), "Body of liquid", Droplet, PLAIN + L;
                Tool(Tool::Source), "Source", ShowerHead, PLAIN + S;
                Tool(Tool::Sink), "Sink", Funnel, PLAIN + D;
                Tool(Tool::Obstacle), "Obstacle", BrickWall, PLAIN + O;
                Tool(Tool::Target), "Target", Target, PLAIN + T;
                Tool(Tool::Float), "Float", Sailboat, SHIFT + F;
                Tool(Tool::Erase), "Erase", Eraser, PLAIN + E;
            },
            group! {
                Brush(Brush::Nudge), "Nudge brush", Wind, PLAIN + Num1;
                Brush(Brush::Carry), "Carry brush", Route, PLAIN + Num2;
                Brush(Brush::Pour), "Pour brush", Droplets, PLAIN + Num3;
                Smaller, "Smaller brush", Minus, PLAIN + OpenBracket;
                Bigger, "Bigger brush", Plus, PLAIN + CloseBracket;
            },
            group! {
                Figure(Figure::Freehand), "Freehand", Signature, PLAIN + Num4;
                Figure(Figure::Line), "Line", Slash, PLAIN + Num5;
                Figure(Figure::Rectangle), "Rectangle", Square, PLAIN + Num6;
                Figure(Figure::Ellipse), "Ellipse", Circle, PLAIN + Num7;
            },
        ],
    ),
    (
        "Time",
        &[
            group! {
                Play, "Play or pause", Play, PLAIN + Space;
                Back, "Previous frame", ChevronLeft, PLAIN + Comma, PLAIN + ArrowLeft;
                Forward, "Next frame", ChevronRight, PLAIN + Period, PLAIN + ArrowRight;
                First, "First frame", SkipBack, PLAIN + Home;
                Last, "Last frame", SkipForward, PLAIN + End;
                PreviousKey, "Previous key or marker", StepBack, PLAIN + ArrowDown;
                NextKey, "Next key or marker", StepForward, PLAIN + ArrowUp;
                Looping, "Loop playback", Repeat;
            },
            group! {
                RangeStart, "Start the play range here", ArrowRightFromLine, PLAIN + I;
                RangeEnd, "End the play range here", ArrowRightToLine, SHIFT + I;
                WholeRange, "Play the whole shot", MoveHorizontal;
                AddMarker, "Add a marker", Flag, PLAIN + M;
            },
            group! {
                KeyPlacement, "Key the selection's place", DiamondPlus, PLAIN + K;
                AutoKey, "Auto-key", CircleDot, SHIFT + K;
            },
            group! {
                Freeze, "Freeze through this frame", Snowflake, CTRL_SHIFT + F;
                Unfreeze, "Unfreeze the take", Sun;
            },
        ],
    ),
    ("Notes", notes::MENU),
    ("Sketch", &[particles::TOOLS, cloth::TOOLS, rig::TOOLS]),
    (
        "View",
        &[
            group! {
                Fit, "Fit the canvas", Maximize, PLAIN + F;
                ZoomIn, "Zoom in", ZoomIn, PLAIN + Plus, PLAIN + Equals;
                ZoomOut, "Zoom out", ZoomOut, PLAIN + Minus;
            },
            group! {
                Outlines, "Outlines of elements", Shapes, PLAIN + H;
                Onion, "Onion skin", Layers, PLAIN + N;
                Ghost, "Ghost while dragging", Ghost, PLAIN + G;
                Velocity, "Velocity arrows", MoveUpRight, SHIFT + V;
                Draft, "Draft quality", Zap, PLAIN + Q;
            },
            group! { Search, "Commands and shortcuts…", Search, CTRL + K, PLAIN + F1, PLAIN + F3; },
        ],
    ),
];

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten())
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
    pub fn row(&self, ui: &mut Ui, editor: &Editor, is_lit: bool) -> Response {
        let history = &editor.document.history;
        let step = match self.command {
            Command::Undo => history.undo_label(),
            Command::Redo => history.redo_label(),
            _ => None,
        };
        let text = step.map_or(self.name.into(), |step| format!("{}: {step}", self.name));
        let button = egui::Button::selectable(is_lit, (theme::glyph(self.icon), text));
        let button = button.shortcut_text(self.shortcut_text(ui.ctx()));
        ui.add_enabled(self.command.is_possible(editor), button).accessible_name(self.name)
    }
}

impl Command {
    pub fn entry(self) -> &'static Entry {
        entries().find(|entry| entry.command == self).expect("every command is in a menu")
    }

    /// An icon button that runs the command, with its name and shortcut as the tooltip.
    pub fn button(self, ui: &mut Ui, editor: &mut Editor, side: f32) -> Response {
        let entry = self.entry();
        let icon = if self == Self::Play && editor.transport.playing { Icon::Pause } else { entry.icon };
        let button = |ui: &mut Ui| widgets::icon_button(ui, icon, entry.name, self.is_on(editor), side);
        let response = ui.add_enabled_ui(self.is_possible(editor), button).inner.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(entry.name);
                ui.weak(entry.shortcut_text(ui.ctx()));
            });
        });
        if response.clicked() {
            self.run(editor);
        }
        response
    }
}
