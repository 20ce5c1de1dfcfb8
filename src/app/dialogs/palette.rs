//! The searchable list of commands and their shortcuts.

use egui::{Align, Key, Layout, Modifiers, Ui};

use crate::app::commands::{Command, Entry, entries};
use crate::app::session::Session;
use crate::app::widgets::theme;

const LIST_HEIGHT: f32 = 340.0;
const TIPS: &str = "Hold Space, or drag with the middle or right button, to pan. The wheel zooms. Esc cancels a drag. \
                      In the dope sheet, Shift adds to the selection and Ctrl+drag copies.";

#[derive(Default)]
pub struct Palette {
    query: String,
    lit: usize,
}

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, session: &Session) -> Option<Command> {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter].map(pressed);
        let field = egui::TextEdit::singleline(&mut self.query).hint_text("Search commands and shortcuts");
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Search");

        let query = self.query.to_lowercase();
        let is_found = |entry: &&Entry| {
            let text = format!("{} {}", entry.name, entry.shortcut_text(ui.ctx())).to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
        };
        let found: Vec<&Entry> = entries().filter(is_found).collect();
        let stepped = (self.lit + usize::from(down)).saturating_sub(up.into());
        self.lit = if field.changed() { 0 } else { stepped.min(found.len().saturating_sub(1)) };
        let mut chosen = found.get(self.lit).filter(|_| enter).map(|entry| entry.command);
        let list =
            egui::ScrollArea::vertical().max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT).auto_shrink(false);
        list.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                for (index, entry) in found.iter().enumerate() {
                    let row = entry.row(ui, session, index == self.lit);
                    if index == self.lit && (up || down) {
                        row.scroll_to_me(None);
                    }
                    chosen = chosen.or(row.clicked().then_some(entry.command));
                }
            });
        });
        ui.label(egui::RichText::new(TIPS).font(theme::SMALL_TEXT).weak());
        if chosen.is_some() {
            field.surrender_focus();
        } else {
            field.request_focus();
        }
        chosen
    }
}
