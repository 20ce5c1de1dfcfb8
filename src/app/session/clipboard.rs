//! Copy and paste. Elements travel as the text of a scene, so they paste into any scene in any window.

use std::sync::Arc;

use super::effects::{Original, SPLASH};
use super::notices::{Notice, Topic};
use super::{Action, Change, Session, WindowRequest};
use crate::scene::Scene;
use crate::scene::track::KeySet;

/// What the system's clipboard holds while keys are copied.
const KEYS_TOKEN: &str = "Plash keys";

#[derive(Clone)]
pub struct CopiedKeys {
    source: Arc<Scene>,
    keys: KeySet,
}

impl Session {
    pub(super) fn copy(&mut self) {
        let text = if !self.selection.keys.is_empty() {
            self.copied_keys = Some(CopiedKeys { source: self.settled().clone(), keys: self.selection.keys.clone() });
            KEYS_TOKEN.into()
        } else if self.selection.splash.is_some() {
            let Some(Original::Splash(effect)) = self.original_to_place() else { return };
            let mut copy = Scene::default();
            copy.place_effect(SPLASH, Scene::clone(&effect));
            copy.to_json()
        } else {
            let mut copies = self.settled().excerpt(&self.selection.elements);
            copies.forget_removed(self.settled());
            copies.to_json()
        };
        self.host.requests.push(WindowRequest::CopyText(text));
    }

    pub(super) fn paste(&mut self, text: &str) {
        if let Some(CopiedKeys { source, keys }) = self.copied_keys.clone().filter(|_| text == KEYS_TOKEN) {
            return self.edit(self.pasting_keys(source, keys));
        }
        match Scene::from_json(text, "The clipboard".as_ref()) {
            Ok(copied) => self.edit(Change::adding("Paste", move |scene| scene.merge(&copied))),
            Err(error) if text.contains("\"format\"") => {
                self.notices.warn(Topic::Edit, Notice::warning(error.to_string()))
            }
            Err(_) => self.notices.tell("The clipboard holds nothing from Plash."),
        }
    }

    /// Copies keys of `source` so that the earliest lands on the playhead, and selects the copies.
    pub fn pasting_keys(&self, source: Arc<Scene>, keys: KeySet) -> Change {
        let clock = keys.first().map_or(self.transport.clock, |(track, _)| track.owner.clock());
        let shift = self.transport.on(clock) - keys.iter().map(|&(_, frame)| frame).min().unwrap_or(0);
        let copies = keys.iter().map(|(track, frame)| (track.clone(), frame + shift)).collect();
        Change::new("Paste keys", move |scene| scene.copy_keys(&source, &keys, shift)).then(Action::SelectKeys(copies))
    }
}
