//! The Sketch tab: a panel and a set of tools for each family of sketch.

pub mod cloth;
pub mod particles;
pub mod rig;

use egui::Ui;

use super::canvas::ink::Ink;
use super::command::{Command, Entry};
use super::editor::Editor;
use super::inspector::form::Form;
use super::toolbox::Tool;
use super::viewer::Viewer;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Particles,
    Cloth,
    Rigs,
}

impl Family {
    const ALL: [(Self, &str); 3] = [(Self::Particles, "Particles"), (Self::Cloth, "Cloth"), (Self::Rigs, "Rigs")];

    pub fn of(tool: Tool) -> Option<Self> {
        Self::ALL.into_iter().map(|(family, _)| family).find(|family| family.tools().contains(&tool))
    }

    pub fn tools(self) -> Vec<Tool> {
        let entries = match self {
            Self::Particles => particles::TOOLS,
            Self::Cloth => cloth::TOOLS,
            Self::Rigs => rig::TOOLS,
        };
        let tool = |entry: &Entry| if let Command::Tool(tool) = entry.command { Some(tool) } else { None };
        entries.iter().filter_map(tool).collect()
    }
}

pub fn show(ui: &mut Ui, editor: &mut Editor, viewer: &Viewer) {
    ui.horizontal(|ui| {
        for (family, name) in Family::ALL {
            let button = ui.selectable_label(editor.toolbox.family == family, name);
            if button.accessible_name(format!("{name} panel")).clicked() {
                Command::Tool(family.tools()[0]).run(editor);
            }
        }
    });
    let panel = match editor.toolbox.family {
        Family::Particles => particles::panel,
        Family::Cloth => cloth::panel,
        Family::Rigs => rig::panel,
    };
    Form::show(ui, editor, |form, scene| panel(form, scene, viewer));
}

/// What the sketches draw over the canvas.
pub fn paint(ink: &Ink, editor: &Editor, viewer: &Viewer) {
    [particles::paint, cloth::paint, rig::paint].into_iter().for_each(|paint| paint(ink, editor, viewer));
}
