//! Copy and paste. Elements travel as the text of a scene, so they paste into any scene in any window.

use std::sync::Arc;

use super::editor::Editor;
use crate::scene::Scene;
use crate::scene::track::KeySet;

/// What the system's clipboard holds while keys are copied.
const KEYS_TOKEN: &str = "Plash keys";

pub struct CopiedKeys {
    source: Arc<Scene>,
    keys: KeySet,
}

impl Editor {
    pub fn copy(&mut self) {
        if !self.selected_keys.is_empty() {
            self.copied_keys = Some(CopiedKeys { source: self.settled(), keys: self.selected_keys.clone() });
            self.ctx.copy_text(KEYS_TOKEN.into());
        } else if !self.selection.is_empty() {
            let mut copies = self.settled().excerpt(&self.selection);
            copies.forget_removed(&self.settled());
            self.ctx.copy_text(copies.to_json());
        }
    }

    pub fn paste(&mut self, text: &str) {
        if let Some(CopiedKeys { source, keys }) = self.copied_keys.as_ref().filter(|_| text == KEYS_TOKEN) {
            return self.paste_keys(&source.clone(), &keys.clone());
        }
        match Scene::from_json(text, "The clipboard".as_ref()) {
            Ok(copied) => self.paste_elements("Paste", &copied),
            Err(error) if text.contains("\"format\"") => self.notices.warn(error.to_string()),
            Err(_) => self.notices.tell("The clipboard holds nothing from Plash."),
        }
    }

    /// The earliest of them lands on the playhead.
    pub fn paste_keys(&mut self, source: &Scene, keys: &KeySet) {
        let clock = keys.first().map_or(self.transport.clock, |(track, _)| track.owner.clock());
        let shift = self.transport.on(clock) - keys.iter().map(|&(_, frame)| frame).min().unwrap_or(0);
        if self.apply("Paste keys", |scene| scene.copy_keys(source, keys, shift)).is_some() {
            self.selected_keys = keys.iter().map(|(track, frame)| (track.clone(), frame + shift)).collect();
        }
    }

    pub fn paste_elements(&mut self, label: &str, copied: &Scene) {
        if let Some(added) = self.apply(label, |scene| scene.merge(copied)) {
            self.select(added);
        }
    }
}
