//! The settings panel. Everything that a scene file can say has a control on one of its tabs.

mod corrections;
mod element;
mod energy;
mod export;
mod library;
mod material;
mod notes;
mod shot;
mod sketch;
mod splash;

use egui::Ui;

use super::session::workspace::{Tab, Toolbar};
use super::session::{Action, Session};
use super::viewer::Viewer;
use super::widgets::form::WorkingCopy;
use super::widgets::theme;
use library::LibraryTab;
use notes::NotesTab;

const TABS: [(Tab, &str); 7] = [
    (Tab::Library, "Library"),
    (Tab::Element, "Element"),
    (Tab::Material, "Material"),
    (Tab::Sketch, "Sketch"),
    (Tab::Scene, "Scene"),
    (Tab::Notes, "Notes"),
    (Tab::Export, "Export"),
];
const TAB_GAP: f32 = 2.0;

#[derive(Default)]
pub struct Inspector {
    copy: WorkingCopy,
    library: LibraryTab,
    notes: NotesTab,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, viewer: &Viewer) -> Vec<Action> {
        ui.take_available_space();
        let (tab, clicked) = (session.workspace.tab, ui.horizontal(|ui| tabs(ui, session)).inner);
        ui.separator();
        let export = (tab == Tab::Export && export::button(ui, session)).then_some(Action::Export);
        let margin = egui::Margin { right: 8, left: 2, ..Default::default() };
        let list = egui::ScrollArea::vertical().id_salt(tab).auto_shrink(false).content_margin(margin);
        let shown = list.show(ui, |ui| match tab {
            Tab::Library => self.library.show(ui, session, viewer),
            Tab::Element => self.copy.show(ui, session, |form, scene| match &session.selection.splash {
                Some(chosen) => splash::show(form, scene, chosen, viewer),
                None => element::show(form, scene, viewer),
            }),
            Tab::Material => self.copy.show(ui, session, material::show),
            Tab::Sketch => self.copy.show(ui, session, |form, scene| sketch::show(form, scene, viewer)),
            Tab::Scene => self.copy.show(ui, session, shot::show),
            Tab::Notes => self.copy.show(ui, session, |form, scene| self.notes.show(form, scene, viewer)),
            Tab::Export => self.copy.show(ui, session, export::show),
        });
        // A field that was being typed in gives its value first, so that the export has it.
        shown.inner.into_iter().chain(export).chain(clicked.map(|tab| open(tab, session))).collect()
    }
}

/// Returns the one that was clicked.
fn tabs(ui: &mut Ui, session: &Session) -> Option<Tab> {
    ui.spacing_mut().item_spacing.x = TAB_GAP;
    ui.spacing_mut().button_padding.x = 1.0;
    let widths = TABS.map(|(_, name)| ui.painter().layout_no_wrap(name.into(), theme::TAB_TEXT, theme::TEXT).size().x);
    let spare = (ui.available_width() - widths.iter().sum::<f32>()) / TABS.len() as f32 - TAB_GAP;
    let mut clicked = None;
    for ((tab, name), width) in TABS.into_iter().zip(widths) {
        let button =
            egui::Button::selectable(session.workspace.tab == tab, egui::RichText::new(name).font(theme::TAB_TEXT));
        let button = ui.add_sized([(width + spare).floor(), ui.available_height()], button);
        clicked = clicked.or(button.accessible_name(format!("{name} tab")).clicked().then_some(tab));
    }
    clicked
}

fn open(tab: Tab, session: &Session) -> Action {
    // The materials' tools leave the toolbar, so none may stay in hand.
    if tab == Tab::Sketch && session.tool().toolbar == Toolbar::Material {
        sketch::open(session.workspace.sketch)
    } else {
        Action::ShowTab(tab)
    }
}
