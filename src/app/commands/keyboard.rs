//! Turns keys into commands.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use super::{Command, Effect, entries};
use crate::app::session::{Action, Session};
use crate::app::widgets;

/// Space held for longer than this was meant for panning, even if the pen never came down.
const LONGEST_TAP: f64 = 0.6;

#[derive(Default)]
pub struct Keyboard {
    /// When Space went down, while that may still turn out to be a tap.
    space_since: Option<f64>,
    /// Whether a field had the keys as the last pass ended. Esc takes them away before a pass begins.
    pub was_typing: bool,
    /// Whether the pen was down as the last pass ended. During a drag, only Esc does anything.
    was_down: bool,
}

impl Keyboard {
    pub fn read(&mut self, ctx: &Context) -> Vec<Action> {
        let mut is_dragging = std::mem::replace(&mut self.was_down, widgets::is_pen_down(ctx));
        if ctx.text_edit_focused() || widgets::is_covered(ctx) {
            self.space_since = None;
            // On macOS nothing else answers this shortcut, so it must work while typing too.
            let quits = ctx.input_mut(|input| input.consume_shortcut(&Command::Quit.entry().shortcuts[0]));
            return Vec::from_iter(quits.then(|| Command::Quit.action()));
        }
        let (events, now) = ctx.input(|input| (input.events.clone(), input.time));
        // Space and Enter press a widget that has the focus, so they are left to someone who tabbed to it.
        let is_focused = ctx.memory(|memory| memory.focused().is_some());
        let mut actions = Vec::new();
        for event in events {
            match event {
                Event::PointerButton { pressed, .. } => (self.space_since, is_dragging) = (None, pressed),
                Event::Key { key: Key::Escape, pressed: true, .. } | Event::WindowFocused(false) if is_dragging => {
                    actions.push(Action::CancelGesture);
                }
                _ if is_dragging => {}
                Event::Key { key: Key::Escape, pressed: true, .. } if !self.was_typing => {
                    actions.push(Action::deferred(escape))
                }
                Event::Key { key: Key::Space, repeat, .. } if repeat || is_focused => {}
                Event::Key { key: Key::Space, pressed: true, .. } => self.space_since = Some(now),
                Event::Key { key: Key::Space, .. } => {
                    let tap = self.space_since.take().filter(|since| now - since < LONGEST_TAP);
                    actions.extend(tap.map(|_| Command::Play.action()));
                }
                Event::Key { key, pressed: true, modifiers, .. } => {
                    let is_it = |shortcut: &KeyboardShortcut| matches(shortcut, key, modifiers);
                    let entry = entries().find(|entry| entry.shortcuts.iter().any(is_it));
                    actions.extend(entry.map(|entry| entry.command.action()));
                }
                Event::Copy => actions.push(Command::Copy.action()),
                Event::Cut => actions.push(Command::Cut.action()),
                Event::Paste(text) => actions.push(Action::Paste(text)),
                _ => {}
            }
        }
        actions
    }
}

/// Lets go of the selection, or with none, leaves the effect that is open.
fn escape(session: &Session) -> Action {
    let has_selection = Command::Deselect.is_possible(session);
    if session.is_inside() && !has_selection { Command::Effect(Effect::Leave).action() } else { Action::select([]) }
}

fn matches(shortcut: &KeyboardShortcut, key: Key, held: Modifiers) -> bool {
    // Many layouts need Shift or AltGr to reach a sign or a digit.
    let is_sign = !key.symbol_or_name().starts_with(char::is_alphabetic);
    let wanted = shortcut.modifiers;
    shortcut.logical_key == key && if is_sign { held.matches_logically(wanted) } else { held.matches_exact(wanted) }
}
