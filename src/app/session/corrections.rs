//! The scene's corrections, sculpted or painted, as one list.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Action, Change, Session};
use crate::geom::path::Path;
use crate::render::sculpt::Shapes;
use crate::render::{self, Records, paint, sculpt};
use crate::scene::keys::{pair, rounded, vector};
use crate::scene::notes::correction::Correction;
use crate::scene::notes::paint::Paint;
use crate::scene::notes::sculpt::{Holds, Sculpt, SculptKind, SplashPart};
use crate::scene::{Frame, Scene};
use crate::take::record::Record;

/// An index into the scene's sculpts, or into its paint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CorrectionId {
    Sculpt(usize),
    Paint(usize),
}

/// The records of the frames that have been simulated.
pub type Simulated = BTreeMap<Frame, Arc<Record>>;

impl CorrectionId {
    /// In the order that they act in.
    pub fn all(scene: &Scene) -> impl Iterator<Item = Self> + use<> {
        (0..scene.notes.sculpts.len()).map(Self::Sculpt).chain((0..scene.notes.paint.len()).map(Self::Paint))
    }

    pub fn sculpt(self, scene: &Scene) -> Option<&Sculpt> {
        let Self::Sculpt(index) = self else { return None };
        scene.notes.sculpts.get(index)
    }

    pub fn paint(self, scene: &Scene) -> Option<&Paint> {
        let Self::Paint(index) = self else { return None };
        scene.notes.paint.get(index)
    }

    pub fn get(self, scene: &Scene) -> Option<&Correction> {
        self.sculpt(scene).map(|it| &it.correction).or(self.paint(scene).map(|it| &it.correction))
    }

    pub fn get_mut(self, scene: &mut Scene) -> Option<&mut Correction> {
        match self {
            Self::Sculpt(index) => scene.notes.sculpts.get_mut(index).map(|it| &mut it.correction),
            Self::Paint(index) => scene.notes.paint.get_mut(index).map(|it| &mut it.correction),
        }
    }

    /// Such as "horn 2" or "rub out foam 1".
    pub fn title(self, scene: &Scene) -> String {
        let (Self::Sculpt(index) | Self::Paint(index)) = self;
        let painted = |paint: &Paint| format!("{}{}", if paint.rub_out { "rub out " } else { "" }, paint.kind.name());
        let name = self.sculpt(scene).map(|it| sculpt_name(it).into()).or(self.paint(scene).map(painted));
        format!("{} {}", name.unwrap_or_default(), index + 1)
    }

    pub fn stale_notice(self, scene: &Scene) -> Option<String> {
        let of_paint = || self.paint(scene).map(|paint| paint.stale_notice(&scene.materials));
        self.sculpt(scene).map(Sculpt::stale_notice).or_else(of_paint)
    }

    /// `records` are those that its own frame is drawn from.
    pub fn is_stale(self, scene: &Scene, records: &Records) -> bool {
        match self {
            Self::Sculpt(index) => sculpt::is_stale(scene, index, records),
            Self::Paint(index) => paint::is_stale(scene, index, records),
        }
    }

    pub fn change(self, label: &str, change: impl FnOnce(&mut Correction) + 'static) -> Change {
        Change::new(label, move |scene| _ = self.get_mut(scene).map(change))
    }

    pub fn mute(self) -> Action {
        Action::Edit(self.change("Mute", |correction| correction.muted ^= true))
    }

    pub fn delete(self) -> Action {
        let remove = move |scene: &mut Scene| match self {
            _ if self.get(scene).is_none() => {}
            Self::Sculpt(index) => drop(scene.notes.sculpts.remove(index)),
            Self::Paint(index) => drop(scene.notes.paint.remove(index)),
        };
        Action::Edit(Change::new("Delete a correction", remove).then(Action::select([])))
    }

    /// Puts it on another frame, and on what it was drawn on, wherever that then is. It stays if either frame has yet to
    /// be simulated.
    pub fn move_to(self, scene: &mut Scene, frame: Frame, take: &Simulated) {
        let Some(correction) = self.get(scene).cloned().filter(|it| it.frame != frame) else { return };
        // It was drawn on the picture that the sculpts before it make.
        let mut under = scene.clone();
        under.notes.paint.clear();
        if let Self::Sculpt(index) = self {
            under.notes.sculpts.truncate(index);
        }
        let records = |frame: Frame| {
            let window = render::window(&under, frame.into()).map(|frame| take.get(&frame).cloned());
            window.collect::<Option<_>>().map(Records::Take)
        };
        let (Some(then), Some(now)) = (records(correction.frame), records(frame)) else { return };
        let passage = paint::Passage::new(&under, &correction, &then, frame, &now);
        let carry = |path: &mut Path| *path = passage.path(path);
        match self {
            Self::Paint(index) => carry(&mut scene.notes.paint[index].path),
            Self::Sculpt(index) => {
                let Sculpt { at, root, path, from, .. } = &mut scene.notes.sculpts[index];
                [path, from].into_iter().flatten().for_each(carry);
                for point in [at, root].into_iter().flatten() {
                    *point = pair(passage.point(vector(*point).to_point()).to_vec2()).map(rounded);
                }
            }
        }
        self.get_mut(scene).into_iter().for_each(|correction| correction.frame = frame);
    }
}

/// What it holds, if it is a grab.
pub fn sculpt_name(sculpt: &Sculpt) -> &'static str {
    let is_whole = sculpt.softness < 1.0;
    match sculpt.holds {
        _ if sculpt.kind != SculptKind::Grab => sculpt.kind.name(),
        _ if sculpt.root.is_some() => "horn",
        Holds::Piece if is_whole => "blob",
        Holds::Piece | Holds::All => "patch",
        Holds::Splash(splash) => match splash.part {
            SplashPart::Whole => "splash",
            SplashPart::Far | SplashPart::Near if is_whole => "drop",
            SplashPart::Far | SplashPart::Near => "patch",
            SplashPart::Column => "column",
            SplashPart::Drop(_) => "drop",
        },
    }
}

/// Adds a sculpt, and selects it.
pub fn add_sculpt(label: &str, sculpt: Sculpt) -> Change {
    Change::with_follow_up(label, |scene| {
        scene.notes.sculpts.push(sculpt);
        Action::SelectCorrection(CorrectionId::Sculpt(scene.notes.sculpts.len() - 1)).into()
    })
}

/// Adds a stroke of paint, and selects it.
pub fn add_paint(label: &str, paint: Paint) -> Change {
    Change::with_follow_up(label, |scene| {
        scene.notes.paint.push(paint);
        Action::SelectCorrection(CorrectionId::Paint(scene.notes.paint.len() - 1)).into()
    })
}

impl Session {
    /// The records that the picture under the playhead is drawn from, if that is of a whole frame of the final take.
    pub fn records_to_correct(&self) -> Option<&Records> {
        let time = self.time_shown();
        let shown = self.record_shown.as_ref().filter(|shown| shown.time == time && time.fract() == 0.0);
        shown.filter(|_| self.shows_final_take())?.records.as_ref()
    }

    /// What the pen can take hold of in that picture.
    pub fn shapes_to_correct(&self) -> Option<Shapes> {
        Shapes::of(self.settled(), self.frame_to_correct(), self.records_to_correct()?)
    }

    /// The frame of the take that a new correction is on.
    pub fn frame_to_correct(&self) -> Frame {
        self.time_shown().round() as Frame
    }
}
