//! The tool that hides a drop: a click or a lasso. The viewer, which has the take, finds out what was meant.

use kurbo::Point;

use crate::app::canvas::ink::Ink;
use crate::app::editor::Editor;
use crate::app::pad::{Gesture, Touch};
use crate::app::theme::{self, Icon};
use crate::app::toolbox::Tool;
use crate::app::viewer::Viewer;
use crate::app::widgets;
use crate::geom::polyline::Polyline;
use crate::look::pick::Choice;
use crate::scene::Scene;

pub struct Hide {
    /// The take's time that was on show as the pen came down.
    time: f64,
    trail: Vec<Point>,
}

impl Hide {
    pub fn new(editor: &mut Editor) -> Self {
        editor.transport.playing = false;
        Self { time: editor.settled().time_on(editor.transport.clock, editor.transport.position()), trail: Vec::new() }
    }
}

impl Gesture for Hide {
    fn note(&mut self, touch: Touch) {
        self.trail.push(touch.at);
    }

    fn drag(&mut self, _: &mut Editor, _: Touch) {}

    fn lift(&mut self, editor: &mut Editor, touch: Touch) {
        if editor.is_draft() || !editor.solo.is_empty() {
            return editor
                .notices
                .warn("Draft and solo show another take, with other drops. Turn them off to hide one.");
        }
        let scene = editor.settled();
        if scene.export.looped {
            return editor.notices.warn("Turn the seamless loop off to choose a drop. It stays hidden in the loop.");
        }
        let reach = editor.camera.grab();
        // A click brings back a piece that is hidden already, by its marker.
        if let Some((index, _)) =
            markers(editor, &scene).find(|(_, at)| !touch.is_drag && at.distance(touch.at) <= reach)
        {
            editor.apply("Bring back a drop", |scene| scene.notes.hidden.remove(index));
            return;
        }
        let choice = match touch.is_drag {
            true => Choice::Lasso(Polyline::new(std::mem::take(&mut self.trail), true).to_curves()),
            false => Choice::Click { at: touch.at, reach },
        };
        editor.to_hide.push((self.time, choice));
    }

    fn has_trail(&self) -> bool {
        true
    }
}

/// The pieces that were chosen on the playhead's frame: their indices, and where they were.
fn markers<'a>(editor: &Editor, scene: &'a Scene) -> impl Iterator<Item = (usize, Point)> + use<'a> {
    let frame = scene.time_on(editor.transport.clock, editor.transport.position()).round();
    let here = scene.notes.hidden.iter().enumerate().filter(move |(_, piece)| f64::from(piece.frame) == frame);
    here.map(|(index, piece)| (index, piece.middle()))
}

pub fn paint(ink: &Ink, editor: &Editor, viewer: &Viewer) {
    let scene = editor.scene();
    for (index, at) in markers(editor, &scene).filter(|_| editor.toolbox.tool == Tool::Hide) {
        let color = if viewer.is_stale(&scene.notes.hidden[index]) { theme::WARNING } else { theme::TEXT };
        ink.painter.circle_filled(ink.camera.on_screen(at), 1.2 * theme::GRAB, theme::SHADE);
        widgets::paint_icon(&ink.painter, ink.camera.on_screen(at), Icon::EyeOff, 13.0, color);
    }
}
