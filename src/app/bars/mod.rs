//! The strips round the window: menus, tools, the tool's options, and status.

mod correcting;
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
    let mut actions = Vec::new();
    for toolbar in [Toolbar::Editing, Toolbar::Correcting, session.workspace.toolbar(), Toolbar::Erasing] {
        let button = |described: &ToolUi| Command::Tool(described.tool).button(ui, session, theme::TOOL_BUTTON);
        let is_folded = toolbar == Toolbar::Correcting && session.workspace.toolbar() != Toolbar::Notes;
        actions.extend(tools::on(toolbar).take(if is_folded { 1 } else { usize::MAX }).filter_map(button));
        ui.separator();
    }
    actions
}
