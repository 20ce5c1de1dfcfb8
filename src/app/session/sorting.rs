//! Which of a scene's notes go with the elements that become an effect.
//!
//! A note names a place and a frame, not an element. So it goes to whichever take has something there for it to act on.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;

use crate::app::job::Outcome;
use crate::app::records::Excerpt;
use crate::export::Watcher;
use crate::render::stale::Note;
use crate::scene::Scene;
use crate::scene::notes::Notes;

pub struct Sorted {
    /// With only the notes that act on it.
    pub effect: Scene,
    /// Those that act on nothing else.
    moved: BTreeSet<Note>,
}

impl Sorted {
    /// Removes the notes that have gone to the effect from those that it was made with.
    pub fn take_notes_from(&self, notes: &mut Notes) {
        Note::retain(notes, |note| !self.moved.contains(&note));
    }
}

pub fn has_any(scene: &Scene) -> bool {
    Note::all(&scene.notes).next().is_some()
}

/// For an effect that simulates nothing.
pub fn without_a_take(mut effect: Scene) -> Sorted {
    let moved = acting(&effect, &Excerpt::default());
    Note::retain(&mut effect.notes, |note| moved.contains(&note));
    Sorted { effect, moved }
}

/// `effect` and `rest` have the same notes. One that acts on both stays with both.
pub fn by_their_takes(mut effect: Scene, rest: Scene, watcher: Watcher) -> Outcome<Sorted> {
    let acting_on = |scene: Scene| -> Outcome<_> {
        let scene = Arc::new(unmuted(scene));
        let times = Vec::from_iter(Note::all(&scene.notes).map(|note| f64::from(note.frame(&scene))));
        Ok(acting(&scene, &Excerpt::simulate(&scene, &times, watcher.cancelled)?))
    };
    let taken = acting_on(effect.clone())?;
    (watcher.progress)(0.5);
    let moved = if taken.is_empty() { BTreeSet::new() } else { &taken - &acting_on(rest)? };
    Note::retain(&mut effect.notes, |note| taken.contains(&note));
    Ok(Sorted { effect, moved })
}

fn acting(scene: &Scene, take: &Excerpt) -> BTreeSet<Note> {
    let scene = &unmuted(scene.clone());
    let record = |frame| Ok::<_, Infallible>(take.record(scene, frame));
    Note::all(&scene.notes).filter(|note| note.is_stale(scene, record) == Ok(false)).collect()
}

/// A correction that is muted is never stale, but belongs where it would act.
fn unmuted(mut scene: Scene) -> Scene {
    scene.notes.corrections_mut().for_each(|correction| correction.muted = false);
    scene
}
