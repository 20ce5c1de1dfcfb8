//! Changes to the scene, and what the rest of the session must let go of after one.

use std::sync::Arc;

use super::notices::{Notice, Remedy, Topic};
use super::{Change, Session};
use crate::edit::Edit;
use crate::edit::keying::Moment;
use crate::edit::reshape::PosedMut;
use crate::scene::Scene;
use crate::scene::frozen::Frozen;
use crate::scene::limits::Fault;
use crate::take::frozen::FrozenTake;

impl Session {
    /// A change to each selected element that isn't locked.
    pub fn change_selected(&self, label: &str, edit: impl Fn(&mut PosedMut, Moment) + 'static) -> Change {
        let (ids, moment, before) = (self.unlocked_selection(), self.moment(), self.evaluated_settled().clone());
        Change::new(label, move |scene| {
            for element in scene.elements.iter_mut().filter(|element| ids.contains(&element.id)) {
                let moment = moment.for_element(element);
                edit(&mut PosedMut::new(element, &before), moment);
            }
        })
    }

    /// The same, but sparing each that another of them carries, which would otherwise move twice.
    pub fn change_placement(&self, label: &str, edit: impl Fn(&mut PosedMut, Moment) + 'static) -> Change {
        let (scene, ids) = (self.settled().clone(), self.unlocked_selection());
        self.change_selected(label, move |element, moment| {
            if scene.topmost(element, &ids).id == element.id {
                edit(element, moment);
            }
        })
    }

    pub(super) fn propose(&mut self, Change { label, edit, is_of_whole }: Change) {
        if !self.document.begin_proposal(&label) {
            return;
        }
        let mut follow_up = Vec::new();
        let change = |scene: &mut Scene| follow_up = edit(scene);
        let attempt = match is_of_whole {
            true => Edit::new(&label, self.whole(), change),
            false => self.document.history.attempt(&label, change),
        };
        match attempt {
            Ok(accepted) => {
                self.document.history.propose(accepted);
                self.notices.clear(Topic::Edit);
                follow_up.into_iter().for_each(|action| self.apply_one(action));
            }
            Err(fault) => self.report_refusal(&label, fault),
        }
    }

    pub(super) fn edit(&mut self, change: Change) {
        self.document.history.commit();
        self.propose(change);
        self.document.history.commit();
    }

    fn report_refusal(&mut self, label: &str, fault: Fault) {
        if fault.place == Frozen::PLACE {
            let refusal = Notice::warning(format!("{label} was refused: {}", fault.cause));
            self.notices.warn(Topic::FrozenFrames, refusal.with_remedy(Remedy::Unfreeze));
        } else if fault.place.ends_with(".of") {
            // A ring, or nesting that is too deep. The cause names the effects.
            self.notices.warn(Topic::Edit, Notice::warning(format!("{label} was refused: {}.", fault.cause)));
        } else {
            self.notices.warn(Topic::Edit, Notice::warning(format!("{label} was refused. {fault}")));
        }
    }

    /// Lets go of whatever an edit or an undo has removed.
    pub(super) fn forget_removed(&mut self, before: &Arc<Scene>) {
        let scene = self.document.history.proposed();
        self.selection.keep_within(scene);
        self.preview.solo.retain(|id| scene.element(id).is_some());
        if !Arc::ptr_eq(before, scene) {
            self.selection.keep_keys_within(scene);
            self.selection.held = None;
        }
    }

    /// Takes down each warning whose cause has gone since the scene was `before`.
    pub(super) fn clear_stale_notices(&mut self, before: &Arc<Scene>) {
        let scene = self.scene().clone();
        let has_new_reference = scene.reference != before.reference;
        let gone = [
            (Topic::FrozenFrames, scene.frozen.is_none()),
            (Topic::NeedsFile, self.document.origin.file.is_some()),
            (Topic::NeedsReference, scene.reference.is_some()),
            (Topic::NeedsFinalTake, self.shows_final_take()),
            (Topic::NeedsOpenTake, !scene.export.looped),
            (Topic::Tracing, has_new_reference),
            (Topic::Export, has_new_reference || scene.export != before.export),
        ];
        gone.into_iter().filter(|&(_, is_gone)| is_gone).for_each(|(topic, _)| self.notices.clear(topic));
        if scene.frozen != before.frozen {
            self.check_frozen_take();
        }
    }

    pub(super) fn check_frozen_take(&mut self) {
        let lost = FrozenTake::open(self.scene()).err().map(|error| {
            Notice::warning(format!("The approved frames can't be shown: {error}.")).with_remedy(Remedy::Unfreeze)
        });
        self.notices.set_warnings(Topic::FrozenStore, Vec::from_iter(lost));
    }
}
