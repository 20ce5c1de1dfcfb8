//! The panel and tools of rig sketches.

use crate::app::canvas::draw::Draw;
use crate::app::canvas::ink::Ink;
use crate::app::command::{Entry, group};
use crate::app::editor::Editor;
use crate::app::inspector::element;
use crate::app::inspector::form::Form;
use crate::app::pad::{Started, Touch};
use crate::app::toolbox::Tool;
use crate::app::viewer::Viewer;
use crate::scene::Scene;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pen {
    Bones,
}

pub const TOOLS: &[Entry] = group! {
    Tool(Tool::Rig(Pen::Bones)), "Bones", Bone;
};

impl Pen {
    pub fn hint(self) -> &'static str {
        ""
    }

    pub fn start(self, editor: &mut Editor, _touch: Touch) -> Started {
        Some(Box::new(Draw::making(editor, |_, _, _| None)))
    }
}

pub fn panel(form: &mut Form, scene: &mut Scene, viewer: &Viewer) {
    element::show(form, scene, viewer);
}

pub fn paint(_ink: &Ink, _editor: &Editor, _viewer: &Viewer) {}
