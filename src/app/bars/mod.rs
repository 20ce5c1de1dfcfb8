//! The strips round the window: menus, tools, materials, the tool's options, and status.

mod correcting;
pub mod materials;
pub mod menu;
pub mod options;
pub mod status;

use egui::Ui;

use super::commands::Command;
use super::session::workspace::Toolbar;
use super::session::{Action, Session};
use super::tool_ui::ToolUi;
use super::tools;
use super::widgets::theme;

pub fn toolbar(ui: &mut Ui, session: &Session) -> Vec<Action> {
    let (mut actions, kind) = (Vec::new(), session.material().kind);
    let is_of_use = |described: &&ToolUi| described.tool.suits(kind) || described.tool == session.tool();
    for toolbar in [Toolbar::Editing, Toolbar::Correcting, session.workspace.toolbar(), Toolbar::Erasing] {
        let button = |described: &ToolUi| Command::Tool(described.tool).button(ui, session, theme::TOOL_BUTTON);
        let is_folded = toolbar == Toolbar::Correcting && session.workspace.toolbar() != Toolbar::Notes;
        let shown = tools::on(toolbar).filter(is_of_use).take(if is_folded { 1 } else { usize::MAX });
        actions.extend(shown.filter_map(button));
        ui.separator();
    }
    actions
}
