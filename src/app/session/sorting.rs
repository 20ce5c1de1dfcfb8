//! Which of a scene's notes go with the elements that become an effect.
//!
//! A note names a place and a frame, not an element. So it goes to whichever take has something there for it to act on.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::app::job::Outcome;
use crate::app::records::Excerpt;
use crate::export::Watcher;
use crate::render::splashes::noted;
use crate::render::{paint, pick, sculpt};
use crate::scene::notes::Notes;
use crate::scene::{Frame, Scene};

/// By its place in its list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Note {
    Hidden(usize),
    Splash(usize),
    Sculpt(usize),
    Paint(usize),
}

pub struct Sorted {
    /// With only the notes that act on it.
    pub effect: Scene,
    /// Those that act on nothing else.
    moved: BTreeSet<Note>,
}

impl Sorted {
    /// Removes the notes that have gone to the effect from those that it was made with.
    pub fn take_notes_from(&self, notes: &mut Notes) {
        retain(notes, |note| !self.moved.contains(&note));
    }
}

pub fn has_any(scene: &Scene) -> bool {
    all(scene).next().is_some()
}

/// For an effect that simulates nothing.
pub fn without_a_take(mut effect: Scene) -> Sorted {
    let moved = acting(&effect, &Excerpt::default());
    retain(&mut effect.notes, |note| moved.contains(&note));
    Sorted { effect, moved }
}

/// `effect` and `rest` have the same notes. One that acts on both stays with both.
pub fn by_their_takes(mut effect: Scene, rest: Scene, watcher: Watcher) -> Outcome<Sorted> {
    let acting_on = |mut scene: Scene| -> Outcome<_> {
        scene.notes.corrections_mut().for_each(|correction| correction.muted = false);
        let (times, scene) = (Vec::from_iter(all(&scene).map(|(_, frame)| f64::from(frame))), Arc::new(scene));
        Ok(acting(&scene, &Excerpt::simulate(&scene, &times, watcher.cancelled)?))
    };
    let taken = acting_on(effect.clone())?;
    (watcher.progress)(0.5);
    let moved = if taken.is_empty() { BTreeSet::new() } else { &taken - &acting_on(rest)? };
    retain(&mut effect.notes, |note| taken.contains(&note));
    Ok(Sorted { effect, moved })
}

/// Each with the frame that shows whether it acts.
fn all(scene: &Scene) -> impl Iterator<Item = (Note, Frame)> {
    let Notes { hidden, splashes, sculpts, paint, retime: _, dissolve: _, hole_size: _, camera: _ } = &scene.notes;
    let hidden = (0..).map(Note::Hidden).zip(hidden.iter().map(|piece| piece.frame));
    let splashes = (0..).map(Note::Splash).zip(splashes.iter().map(|note| noted::checked_on(scene, note)));
    let sculpts = (0..).map(Note::Sculpt).zip(sculpts.iter().map(|sculpt| sculpt.correction.frame));
    hidden.chain(splashes).chain(sculpts).chain((0..).map(Note::Paint).zip(paint.iter().map(|it| it.correction.frame)))
}

fn acting(scene: &Scene, take: &Excerpt) -> BTreeSet<Note> {
    // One that is muted is never stale, but belongs where it would act.
    let mut scene = scene.clone();
    scene.notes.corrections_mut().for_each(|correction| correction.muted = false);
    let scene = &scene;
    let is_stale = |note: Note, frame: Frame| match note {
        Note::Hidden(index) => pick::is_stale(scene, &scene.notes.hidden[index], &take.record(scene, frame)),
        Note::Splash(index) => noted::is_stale(scene, &scene.notes.splashes[index], &take.record(scene, frame)),
        Note::Sculpt(index) => sculpt::is_stale(scene, index, &take.to_draw(scene, frame.into())),
        Note::Paint(index) => paint::is_stale(scene, index, &take.to_draw(scene, frame.into())),
    };
    all(scene).filter(|&(note, frame)| !is_stale(note, frame)).map(|(note, _)| note).collect()
}

fn retain(notes: &mut Notes, is_kept: impl Fn(Note) -> bool) {
    fn in_list<T>(list: &mut Vec<T>, is_kept: impl Fn(usize) -> bool) {
        let mut verdicts = (0..).map(is_kept);
        list.retain(|_| verdicts.next() == Some(true));
    }
    in_list(&mut notes.hidden, |index| is_kept(Note::Hidden(index)));
    in_list(&mut notes.splashes, |index| is_kept(Note::Splash(index)));
    in_list(&mut notes.sculpts, |index| is_kept(Note::Sculpt(index)));
    in_list(&mut notes.paint, |index| is_kept(Note::Paint(index)));
}
