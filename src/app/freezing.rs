//! Freezing the take, and what the window says of it.

use super::command::Command;
use super::editor::Editor;
use super::inspector::form::Form;
use crate::scene::difference::first_invalidated;
use crate::scene::frozen::Frozen;
use crate::scene::validate::Fault;
use crate::scene::{Frame, Scene};
use crate::take::frozen::{FrozenTake, freeze};

impl Editor {
    /// The last frame of the take that the shot has shown by the playhead.
    fn frame_to_freeze(&self) -> Frame {
        // An in-between is made from the frame after it too.
        let time = self.settled().time_on(self.transport.clock, self.transport.position());
        self.transport.frame.max(time.ceil() as Frame).max(1)
    }

    pub fn freeze(&mut self) {
        let Some(file) = self.document.file.clone() else {
            let text = "A frozen take is kept beside the scene's file, so save the scene first.";
            return self.notices.offer(text.into(), "Save the scene…", Command::SaveAs);
        };
        let (approved, through) = (self.settled(), self.frame_to_freeze());
        self.transport.playing = false;
        self.start_errand("Freezing", move |watcher| {
            let frozen = freeze(&approved, through, &file, watcher.progress, watcher.cancelled)?;
            Ok(Box::new(move |editor: &mut Editor| editor.adopt_frozen(&approved, frozen)))
        });
    }

    fn adopt_frozen(&mut self, approved: &Scene, frozen: Frozen) {
        let through = frozen.through;
        if let Some(spoiled) = first_invalidated(approved, &self.settled()).filter(|&spoiled| spoiled <= through) {
            return self.notices.warn(format!("Nothing was frozen, since frame {spoiled} was changed meanwhile."));
        }
        self.apply("Freeze", |scene| scene.frozen = Some(frozen));
        self.notices.tell(format!("Frozen through frame {through}. Save the scene to keep it so."));
    }

    /// The file stays, so that this can be undone.
    pub fn unfreeze(&mut self) {
        self.apply("Unfreeze", |scene| scene.frozen = None);
    }

    pub(super) fn report_refusal(&mut self, label: &str, fault: Fault) {
        match fault.place == Frozen::PLACE {
            true => self.offer_to_unfreeze(format!("{label} was refused: {}", fault.cause)),
            false => self.notices.warn(format!("{label} was refused. {fault}")),
        }
    }

    pub(super) fn report_lost_frozen_take(&mut self) {
        if let Err(error) = FrozenTake::open(&self.settled()) {
            self.offer_to_unfreeze(format!("The approved frames can't be shown: {error}."));
        }
    }

    fn offer_to_unfreeze(&mut self, text: String) {
        self.notices.offer(text, "Unfreeze", Command::Unfreeze);
    }
}

pub fn show_settings(form: &mut Form, scene: &Scene) {
    form.heading("Approval");
    let freeze = format!("Freeze through {}", form.editor.frame_to_freeze());
    let help = "Stores the take up to the playhead. Looks and timing can still change; the motion can't.";
    if form.buttons("Approved", help, &[&freeze]).is_some() {
        Command::Freeze.run(form.editor);
    }
    if let Some(Frozen { through, file, .. }) = &scene.frozen
        && form.buttons(&format!("Frozen to {through}"), &file.to_string_lossy(), &["Unfreeze it"]).is_some()
    {
        Command::Unfreeze.run(form.editor);
    }
}
