//! Undo and redo.

use std::collections::VecDeque;
use std::mem::replace;
use std::sync::Arc;

use super::Edit;
use super::level::Level;
use crate::evaluated::Evaluated;
use crate::scene::Scene;
use crate::scene::element::ElementId;
use crate::scene::frozen::Frozen;
use crate::scene::limits::Fault;

const MAX_STEPS: usize = 1000;

/// A gesture proposes any number of edits, each in place of the last, and then commits one or none.
///
/// Every step is of the whole scene. While a placed effect is open, that is the scene that is read and changed.
pub struct History {
    past: VecDeque<Edit>,
    present: Edit,
    future: Vec<Edit>,
    proposal: Option<Edit>,
    /// The placed effects that are open, from the outermost, as the present step has them.
    levels: Vec<Level>,
    /// The same for the proposal, while there is one.
    proposed_levels: Vec<Level>,
}

impl History {
    pub fn new(scene: Scene) -> Self {
        let present = Edit { label: String::new(), scene: Evaluated::new(scene) };
        let (past, future, proposal, levels, proposed_levels) = Default::default();
        Self { past, present, future, proposal, levels, proposed_levels }
    }

    /// The settled scene with all its effects, whichever is open. This is what is saved.
    pub fn whole(&self) -> &Arc<Scene> {
        self.present.scene.original()
    }

    /// `whole`, evaluated.
    pub fn evaluated_whole(&self) -> &Evaluated {
        &self.present.scene
    }

    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// Opens each of these placements inside the one before, as far as there are such. With none, it opens the whole.
    pub fn open(&mut self, placements: Vec<ElementId>) {
        self.commit();
        self.levels = Level::along(self.whole(), placements);
    }

    fn placements(&self) -> Vec<ElementId> {
        self.levels.iter().map(|level| level.placement.clone()).collect()
    }

    /// As `Edit::new`, on the settled scene.
    pub fn attempt(&self, label: &str, change: impl FnOnce(&mut Scene)) -> Result<Edit, Fault> {
        let edit = Edit::new(label, self.settled(), change)?;
        let Some(level) = self.levels.last() else { return Ok(edit) };
        Edit::new(label, self.whole(), |whole| level.put_back(Scene::clone(&edit.scene), whole))
    }

    /// The scene as the last finished gesture left it.
    pub fn settled(&self) -> &Arc<Scene> {
        self.evaluated_settled().original()
    }

    /// The scene with the gesture in progress.
    pub fn proposed(&self) -> &Arc<Scene> {
        self.evaluated().original()
    }

    /// The settled scene, evaluated.
    pub fn evaluated_settled(&self) -> &Evaluated {
        self.levels.last().map_or(&self.present.scene, |level| &level.scene)
    }

    /// The proposed scene, evaluated.
    pub fn evaluated(&self) -> &Evaluated {
        let Some(proposal) = &self.proposal else { return self.evaluated_settled() };
        self.proposed_levels.last().map_or(&proposal.scene, |level| &level.scene)
    }

    pub fn propose(&mut self, edit: Edit) {
        if edit.scene.original() != self.proposal.as_ref().unwrap_or(&self.present).scene.original() {
            self.proposed_levels = Level::along(&edit.scene, self.placements());
            self.proposal = (edit.scene.original() != self.whole()).then_some(edit);
        }
    }

    /// Drops the proposal, and says whether there was one.
    pub fn withdraw(&mut self) -> bool {
        self.proposal.take().is_some()
    }

    /// Makes the proposal one step, and says whether there was one.
    pub fn commit(&mut self) -> bool {
        let Some(edit) = self.proposal.take() else { return false };
        self.past.push_back(replace(&mut self.present, edit));
        self.levels = std::mem::take(&mut self.proposed_levels);
        if self.past.len() > MAX_STEPS {
            self.past.pop_front();
        }
        self.future.clear();
        true
    }

    pub fn undo(&mut self) {
        self.commit();
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(replace(&mut self.present, earlier));
            self.open(self.placements());
        }
    }

    pub fn redo(&mut self) {
        self.commit();
        if let Some(later) = self.future.pop() {
            self.past.push_back(replace(&mut self.present, later));
            self.open(self.placements());
        }
    }

    /// Tells every step that uses this frozen take where its file now is.
    pub fn relink(&mut self, moved: &Frozen) {
        let is_stale = |old: &Frozen| old.checksum == moved.checksum && old.file != moved.file;
        let steps = self.past.iter_mut().chain([&mut self.present]).chain(&mut self.future);
        for step in steps.filter(|step| step.scene.frozen.as_ref().is_some_and(is_stale)) {
            step.scene = Evaluated::new(Scene { frozen: Some(moved.clone()), ..Scene::clone(&step.scene) });
        }
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.past.back().map(|_| self.present.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.future.last().map(|edit| edit.label.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn propose_seed(history: &mut History, seed: u64) {
        history.propose(Edit::new("Seed", history.settled(), |scene| scene.world.seed = seed).unwrap());
    }

    #[test]
    fn many_proposals_are_one_step() {
        let mut history = History::new(Scene::default());
        (2..9).for_each(|seed| propose_seed(&mut history, seed));
        assert_eq!((history.settled().world.seed, history.proposed().world.seed), (1, 8));
        history.commit();
        history.undo();
        assert_eq!((history.settled().world.seed, history.undo_label()), (1, None));
        history.redo();
        assert_eq!((history.settled().world.seed, history.undo_label()), (8, Some("Seed")));
    }

    #[test]
    fn a_gesture_that_ends_where_it_began_keeps_the_redo() {
        let mut history = History::new(Scene::default());
        propose_seed(&mut history, 2);
        history.undo();
        propose_seed(&mut history, 3);
        propose_seed(&mut history, 1);
        assert!(!history.commit());
        assert_eq!(history.redo_label(), Some("Seed"));
    }

    #[test]
    fn an_edit_past_a_limit_is_refused_with_the_place() {
        let refused = Edit::new("Cell", &Scene::default(), |scene| scene.world.cell = 0.0);
        assert_eq!(refused.err().unwrap().place, "world.cell");
    }
}
