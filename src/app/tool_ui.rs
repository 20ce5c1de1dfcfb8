//! The description of a tool: how it is shown, and what it does.

use egui::{Key, KeyboardShortcut, Modifiers};
use kurbo::Point;

use super::gesture::{Press, Touch};
use super::session::Session;
use super::session::workspace::Tool;
use super::viewer::Viewer;
use super::widgets::overlay::Overlay;
use super::widgets::theme::{self, Icon};
use crate::scene::MaterialKind;

pub type Start = fn(&Session, Touch) -> Option<Press>;
/// The point is where the pen hovers, if it is over the canvas.
pub type Paint = fn(&Overlay, &Session, &Viewer, Option<Point>);

#[derive(Clone, Copy)]
pub struct ToolUi {
    pub tool: Tool,
    pub icon: Icon,
    /// For the status bar.
    hint: &'static str,
    /// What takes its place while a material of one of these kinds is in hand.
    kind_hints: &'static [(MaterialKind, &'static str)],
    pub shortcut: Option<KeyboardShortcut>,
    pub options: Options,
    pub cursor: Cursor,
    pub start: Start,
    /// What it shows over the canvas while it is in hand.
    pub paint: Paint,
}

/// What the bar above the canvas offers.
#[derive(Clone, Copy)]
pub enum Options {
    None,
    /// The figure, steadying, the size and the first frame.
    Shape,
    /// The same, and whether it bursts.
    Body,
    /// The figure and steadying.
    Outline,
    /// The size and the first frame.
    Size,
    FirstFrame,
    /// The sort of splash, and its size.
    Splash,
    Steadying,
    Stroke,
    /// Whether width or speed is dragged.
    Profile,
    /// Buttons that duplicate, mirror and delete the selection.
    Selection,
    AutoKey,
    /// Those of the tools that draw on the result.
    Grabbing,
    Shaping,
    Edge,
    Painting,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cursor {
    Arrow,
    Crosshair,
    /// A crosshair in a ring of the tool's size.
    Brush,
}

impl ToolUi {
    /// One that draws a shape, with no shortcut.
    pub const fn new(tool: Tool, icon: Icon, hint: &'static str, start: Start) -> Self {
        let (options, cursor) = (Options::Shape, Cursor::Crosshair);
        Self { tool, icon, hint, kind_hints: &[], shortcut: None, options, cursor, start, paint: |_, _, _, _| {} }
    }

    pub const fn key(self, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(Modifiers::NONE, key)), ..self }
    }

    pub const fn shift_key(self, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(Modifiers::SHIFT, key)), ..self }
    }

    pub const fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    pub const fn cursor(self, cursor: Cursor) -> Self {
        Self { cursor, ..self }
    }

    pub const fn painting(self, paint: Paint) -> Self {
        Self { paint, ..self }
    }

    pub const fn hinting(self, kind_hints: &'static [(MaterialKind, &'static str)]) -> Self {
        Self { kind_hints, ..self }
    }

    pub fn hint_for(&self, kind: MaterialKind) -> &'static str {
        self.kind_hints.iter().find(|(own, _)| *own == kind).map_or(self.hint, |(_, hint)| hint)
    }

    pub fn icon_for(&self, kind: MaterialKind) -> Icon {
        if self.tool == Tool::BODY { theme::material_icon(kind) } else { self.icon }
    }
}
