//! Whether a note of any kind has something in the take to act on.

use std::sync::Arc;

use super::splashes::noted;
use super::{Records, frames, paint, pick, sculpt};
use crate::scene::notes::Notes;
use crate::scene::{Frame, Scene};
use crate::take::record::Record;

/// A note that names a place and a frame, by its place in its list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Note {
    Hidden(usize),
    Splash(usize),
    Sculpt(usize),
    Paint(usize),
}

impl Note {
    pub fn all(notes: &Notes) -> impl Iterator<Item = Self> + use<> {
        let Notes { hidden, splashes, sculpts, paint, retime: _, dissolve: _, hole_size: _, camera: _ } = notes;
        let (hidden, splashes) = ((0..hidden.len()).map(Self::Hidden), (0..splashes.len()).map(Self::Splash));
        hidden.chain(splashes).chain((0..sculpts.len()).map(Self::Sculpt)).chain((0..paint.len()).map(Self::Paint))
    }

    /// Removes the others from `notes`.
    pub fn retain(notes: &mut Notes, is_kept: impl Fn(Self) -> bool) {
        fn in_list<T>(list: &mut Vec<T>, is_kept: impl Fn(usize) -> bool) {
            let mut verdicts = (0..).map(is_kept);
            list.retain(|_| verdicts.next() == Some(true));
        }
        in_list(&mut notes.hidden, |index| is_kept(Self::Hidden(index)));
        in_list(&mut notes.splashes, |index| is_kept(Self::Splash(index)));
        in_list(&mut notes.sculpts, |index| is_kept(Self::Sculpt(index)));
        in_list(&mut notes.paint, |index| is_kept(Self::Paint(index)));
    }

    /// The frame of the take that shows whether it acts.
    pub fn frame(self, scene: &Scene) -> Frame {
        match self {
            Self::Hidden(index) => scene.notes.hidden[index].frame,
            Self::Splash(index) => noted::checked_on(scene, &scene.notes.splashes[index]),
            Self::Sculpt(index) => scene.notes.sculpts[index].correction.frame,
            Self::Paint(index) => scene.notes.paint[index].correction.frame,
        }
    }

    /// `record` gives any frame of the take. A correction that is muted is never stale.
    pub fn is_stale<E>(self, scene: &Scene, record: impl Fn(Frame) -> Result<Arc<Record>, E>) -> Result<bool, E> {
        let frame = self.frame(scene);
        let records = || frames(scene, frame.into()).into_iter().map(&record).collect::<Result<_, _>>();
        Ok(match self {
            Self::Hidden(index) => pick::is_stale(scene, &scene.notes.hidden[index], &record(frame)?),
            Self::Splash(index) => noted::is_stale(scene, &scene.notes.splashes[index], &*record(frame)?),
            Self::Sculpt(index) => sculpt::is_stale(scene, index, &Records::Take(records()?)),
            Self::Paint(index) => paint::is_stale(scene, index, &Records::Take(records()?)),
        })
    }

    pub fn stale_notice(self, Scene { notes, materials, .. }: &Scene) -> String {
        match self {
            Self::Hidden(index) => notes.hidden[index].stale_notice(),
            Self::Splash(index) => notes.splashes[index].stale_notice(),
            Self::Sculpt(index) => notes.sculpts[index].stale_notice(),
            Self::Paint(index) => notes.paint[index].stale_notice(materials),
        }
    }
}
