//! The tools that work on elements of any kind or on the whole shot, and the list of all tools.

mod attach;
mod behind;
pub mod correcting;
mod erase;
pub mod framing;
mod handles;
mod hide;
mod nodes;
mod profile;
mod redraw;
mod select;

use super::kinds;
use super::session::Session;
use super::session::workspace::{Tool, Toolbar};
use super::tool_ui::ToolUi;

const EDITING: &[ToolUi] = &[select::TOOL, nodes::TOOL, redraw::TOOL, profile::TOOL, behind::TOOL];
const OTHERS: &[ToolUi] = &[attach::TOOL, hide::TOOL, framing::CAMERA, framing::REFERENCE, erase::TOOL];

pub fn all() -> impl Iterator<Item = &'static ToolUi> {
    EDITING.iter().chain(kinds::TOOLS.iter().copied().flatten()).chain(correcting::TOOLS).chain(OTHERS)
}

pub fn on(toolbar: Toolbar) -> impl Iterator<Item = &'static ToolUi> {
    all().filter(move |described| described.tool.toolbar == toolbar)
}

pub fn in_hand(session: &Session) -> &'static ToolUi {
    described(session.tool())
}

pub fn described(tool: Tool) -> &'static ToolUi {
    all().find(|described| described.tool == tool).expect("every tool is listed")
}
