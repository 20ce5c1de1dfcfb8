//! The splashes on the canvas, found or placed, and changes to one of either sort.

use std::sync::Arc;

use kurbo::Circle;

use super::{Change, Session};
use crate::edit::keying::Moment;
use crate::evaluated::Posed;
use crate::render::Records;
use crate::render::splashes::cone::{self, Cone};
use crate::render::splashes::{Instant, noted, placed};
use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;
use crate::scene::notes::splash::{SplashNote, SplashShape};
use crate::scene::{Frame, Scene};
use crate::take::impact::Impact;
use crate::take::record::Record;

/// What the picture under the playhead is drawn from.
#[derive(Clone)]
pub struct RecordShown {
    /// Of the time shown, or for an in-between, of the frame after.
    pub record: Arc<Record>,
    /// A loop's first frame, and the one after its last.
    pub lap: Option<[Frame; 2]>,
    /// The take's time that is shown, and all the records that it is drawn from, once there are all.
    pub time: f64,
    pub records: Option<Records>,
}

/// Names one splash from frame to frame.
#[derive(Clone, Debug)]
pub enum SplashRef {
    /// One of the take's, by the note that a change to it would add.
    Found(SplashNote),
    Placed(ElementId),
}

/// A splash as it stands under the playhead.
#[derive(Clone)]
pub struct ShownSplash {
    pub which: SplashRef,
    pub impact: Impact,
    pub cone: Cone,
}

/// A whole splash, or the drop of it that has this number.
#[derive(Clone, Debug)]
pub struct SplashPart {
    pub which: SplashRef,
    pub drop: Option<usize>,
}

impl SplashRef {
    /// Its shape on `frame`, unless it is an element that has gone. A placed splash is hidden by muting it.
    pub fn shape(&self, scene: &Scene, frame: Frame) -> Option<SplashShape> {
        match self {
            Self::Found(found) => {
                let note = scene.notes.splashes.iter().find(|note| note.impact == found.impact);
                Some(note.map_or_else(SplashShape::default, |note| note.shape))
            }
            Self::Placed(id) => {
                let element = scene.element(id)?;
                let Kind::Splash(splash) = &element.kind else { return None };
                Some(SplashShape { hidden: element.common.muted, ..splash.shape(frame, 0.0) })
            }
        }
    }

    pub fn reshape(&self, scene: &mut Scene, moment: Moment, change: impl FnOnce(&mut SplashShape)) {
        let Some(mut shape) = self.shape(scene, moment.frame) else { return };
        change(&mut shape);
        match self {
            Self::Found(found) => set_note(&mut scene.notes.splashes, SplashNote { shape, ..found.clone() }),
            Self::Placed(id) => {
                let Some(element) = scene.element_mut(id) else { return };
                let moment = moment.for_element(element);
                let Kind::Splash(splash) = &mut element.kind else { return };
                splash.height.set(moment, shape.height);
                splash.width.set(moment, shape.width);
                splash.tear.set(moment, shape.tear);
                splash.lean.set(moment, shape.lean);
                (splash.seed, splash.hidden_drops, element.common.muted) =
                    (shape.seed, shape.hidden_drops, shape.hidden);
            }
        }
    }
}

/// A note that would change nothing is removed.
fn set_note(notes: &mut Vec<SplashNote>, note: SplashNote) {
    match notes.iter_mut().find(|old| old.impact == note.impact) {
        Some(old) => *old = note,
        None => notes.push(note),
    }
    notes.retain(|note| note.shape != SplashShape::default());
}

impl SplashPart {
    pub fn set_hidden(&self, scene: &mut Scene, moment: Moment, hidden: bool) {
        self.which.reshape(scene, moment, |shape| match self.drop {
            Some(drop) => shape.hidden_drops.set(drop, hidden),
            None => shape.hidden = hidden,
        });
    }

    /// The undo step that hides these, with any piece of liquid.
    pub fn hiding_label(parts: &[Self]) -> &'static str {
        if parts.iter().any(|part| part.drop.is_none()) { "Hide a splash" } else { "Hide a drop" }
    }
}

impl ShownSplash {
    /// The element's, if it is a splash, whether or not it is under way.
    pub fn placed(element: Posed, time: f64) -> Option<Self> {
        let impact = placed::impact(element, time)?;
        let cone = Cone::of(&impact, element.scene, time.floor() as Frame);
        Some(Self { which: SplashRef::Placed(element.id.clone()), impact, cone })
    }

    pub fn whole(&self) -> SplashPart {
        SplashPart { which: self.which.clone(), drop: None }
    }

    /// Those of its drops that are in the air, and are hidden or else are not.
    pub fn drops(&self, session: &Session, hidden: bool) -> impl Iterator<Item = (SplashPart, Circle)> {
        let may_have_any = self.cone.is_shown && (!hidden || self.impact.shape.hidden_drops.iter().next().is_some());
        let now = session.record_shown.as_ref().filter(|_| may_have_any);
        let drops = now.map(|now| cone::drops(&self.impact, session.scene(), session.frame(), &now.record));
        let drops = drops.into_iter().flatten();
        let chosen = drops.filter(move |&(drop, _)| self.impact.shape.hidden_drops.contains(drop) == hidden);
        chosen.map(|(drop, disc)| (SplashPart { which: self.which.clone(), drop: Some(drop) }, disc))
    }
}

impl Session {
    /// Every splash that has struck by the time shown and is not locked, hidden ones among them.
    pub fn splashes(&self) -> Vec<ShownSplash> {
        let (scene, time) = (self.evaluated(), self.time_shown());
        let instant = Instant { time, lap: self.record_shown.as_ref().and_then(|shown| shown.lap) };
        let early = (time.ceil() - time) / scene.canvas.fps;
        let recorded = self.record_shown.iter().flat_map(|shown| &shown.record.impacts);
        let recorded = Vec::from_iter(recorded.map(|impact| Impact { age: impact.age - early, ..*impact }));
        let found = noted::apply(scene, instant, &recorded).into_iter().filter(|impact| impact.age >= 0.0);
        let found = found.map(|impact| (SplashRef::Found(noted::note_on(&impact, instant, scene.canvas.fps)), impact));

        let elements = scene.posed_elements().filter(|it| !it.common.locked && !self.preview.silences(&it.id));
        let placed = elements.flat_map(|element| {
            placed::alive(element, instant).into_iter().map(move |mut impact| {
                impact.shape.hidden = element.common.muted;
                (SplashRef::Placed(element.id.clone()), impact)
            })
        });
        let material = |impact: &Impact| scene.materials.get(usize::from(impact.material));
        let drawn = found.chain(placed).filter(|(_, impact)| material(impact).is_some_and(|it| it.is_cel_liquid()));
        drawn
            .map(|(which, impact)| ShownSplash { which, impact, cone: Cone::of(&impact, scene, self.frame()) })
            .collect()
    }

    /// The splash that is all that is selected, unless it is locked.
    pub fn selected_splash(&self) -> Option<SplashRef> {
        match Vec::from_iter(self.selected(self.evaluated()))[..] {
            [element] if matches!(element.kind, Kind::Splash(_)) && !element.common.locked => {
                Some(SplashRef::Placed(element.id.clone()))
            }
            _ => self.selection.splash.clone().map(SplashRef::Found),
        }
    }

    /// The same, if it has a place on this frame. A placed one always has.
    pub fn selected_splash_shown(&self) -> Option<ShownSplash> {
        match self.selected_splash()? {
            SplashRef::Placed(id) => ShownSplash::placed(self.evaluated().posed(&id)?, self.time_shown()),
            SplashRef::Found(note) => self.splashes().into_iter().find(|splash| splash.impact.id == note.impact),
        }
    }

    pub fn change_splash(
        &self,
        label: &str,
        which: &SplashRef,
        change: impl FnOnce(&mut SplashShape) + 'static,
    ) -> Change {
        let (which, moment) = (which.clone(), self.moment());
        Change::new(label, move |scene| which.reshape(scene, moment, change))
    }

    /// Its drops are then others, so those that were hidden come back.
    pub fn reseed_splash(&self, which: &SplashRef) -> Change {
        self.change_splash("Reseed", which, |shape| {
            (shape.seed, shape.hidden_drops) = (shape.seed.wrapping_add(1), Default::default());
        })
    }

    pub fn hide_splash_parts(&self, parts: Vec<SplashPart>) -> Change {
        let (label, moment) = (SplashPart::hiding_label(&parts), self.moment());
        Change::new(label, move |scene| parts.iter().for_each(|part| part.set_hidden(scene, moment, true)))
    }

    pub fn bring_back_splash_part(&self, part: SplashPart) -> Change {
        let label = if part.drop.is_some() { "Bring back a drop" } else { "Bring back a splash" };
        let moment = self.moment();
        Change::new(label, move |scene| part.set_hidden(scene, moment, false))
    }
}
