//! The settings panel. Everything that a scene file can say has a control on one of its tabs.

mod burst;
pub mod element;
mod export;
mod exporter;
pub mod form;
mod liquid;
mod shot;
mod start;

use egui::Ui;

use super::editor::Editor;
use super::notes::panel::NotesTab;
use super::theme;
use super::toolbox::Tool;
use super::viewer::Viewer;
pub use exporter::{Exporter, output_of};
use form::Form;
use start::Start;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    Start,
    Element,
    Liquid,
    Sketch,
    Scene,
    Notes,
    Export,
}

#[derive(Default)]
pub struct Inspector {
    start: Start,
    notes: NotesTab,
    pub exporter: Exporter,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, viewer: &Viewer) {
        ui.take_available_space();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 1.0;
            let tabs = [
                (Tab::Start, "Start"),
                (Tab::Element, "Element"),
                (Tab::Liquid, "Liquid"),
                (Tab::Sketch, "Sketch"),
                (Tab::Scene, "Scene"),
                (Tab::Notes, "Notes"),
                (Tab::Export, "Export"),
            ];
            let widths =
                tabs.map(|(_, name)| ui.painter().layout_no_wrap(name.into(), theme::BODY_TEXT, theme::TEXT).size().x);
            let spare = (ui.available_width() - widths.iter().sum::<f32>()) / tabs.len() as f32 - 2.0;
            for ((tab, name), width) in tabs.into_iter().zip(widths) {
                let size = [(width + spare).floor(), ui.available_height()];
                if ui
                    .add_sized(size, egui::Button::selectable(editor.tab == tab, name))
                    .accessible_name(format!("{name} tab"))
                    .clicked()
                {
                    editor.tab = tab;
                    // The liquid's tools leave the toolbar, so none may stay in hand.
                    if tab == Tab::Sketch && Tool::MAKING.contains(&editor.toolbox.tool) {
                        editor.take_up(editor.toolbox.family.tools()[0]);
                    }
                }
            }
        });
        ui.separator();
        if editor.tab == Tab::Export {
            self.exporter.show_button(ui, editor);
        }
        let margin = egui::Margin { right: 8, left: 2, ..Default::default() };
        egui::ScrollArea::vertical().id_salt(editor.tab).auto_shrink(false).content_margin(margin).show(ui, |ui| {
            match editor.tab {
                Tab::Start => self.start.show(ui, editor, viewer),
                Tab::Element => Form::show(ui, editor, |form, scene| element::show(form, scene, viewer)),
                Tab::Liquid => Form::show(ui, editor, liquid::show),
                Tab::Sketch => super::sketch::show(ui, editor, viewer),
                Tab::Scene => Form::show(ui, editor, shot::show),
                Tab::Notes => self.notes.show(ui, editor, viewer),
                Tab::Export => Form::show(ui, editor, export::show),
            }
        });
    }
}
