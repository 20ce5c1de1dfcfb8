//! Notices when an edit has taken away what a correction was drawn on. That takes a drawing, so it is found out in the
//! background, and only for those that something has changed under.

use std::sync::{Arc, Weak};

use crate::app::job::Job;
use crate::app::session::Session;
use crate::app::session::corrections::CorrectionId;
use crate::render::{self, Records};
use crate::scene::Scene;
use crate::scene::notes::paint::Paint;
use crate::scene::notes::sculpt::Sculpt;
use crate::take::record::Record;
use crate::take::worker::Worker;

#[derive(Default)]
pub struct StaleCorrections {
    /// The scene that there is a check for each correction of.
    scene: Option<Arc<Scene>>,
    checks: Vec<Check>,
    /// It gives the index of each check, and its outcome.
    job: Option<Job<(usize, bool)>>,
}

struct Check {
    id: CorrectionId,
    question: Question,
    /// The record of its frame that it was answered from, unless it has yet to be.
    record: Option<Weak<Record>>,
    /// It stands until there is another answer, so that the warning doesn't flicker.
    is_stale: bool,
}

/// The sculpts that shape the picture which a correction was drawn on, and last, the correction itself.
#[derive(PartialEq)]
struct Question(Vec<Sculpt>, Option<Paint>);

impl Question {
    fn of(id: CorrectionId, scene: &Scene) -> Self {
        let (sculpts, frame) = (&scene.notes.sculpts, id.get(scene).map_or(0, |it| it.frame));
        let earlier = match id {
            CorrectionId::Sculpt(index) => &sculpts[..index],
            CorrectionId::Paint(_) => sculpts,
        };
        let acting = earlier.iter().filter(|it| it.correction.weight(frame.into()) > 0.0);
        Self(acting.chain(id.sculpt(scene)).cloned().collect(), id.paint(scene).cloned())
    }

    fn is_of_the_same(&self, other: &Self) -> bool {
        self.1 == other.1 && (self.1.is_some() || self.0.last() == other.0.last())
    }
}

fn uncorrected(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    scene.notes.retain_corrections(|_| false);
    scene
}

impl StaleCorrections {
    /// It starts no work while the canvas `is_busy`.
    pub fn update(&mut self, session: &Session, worker: &Worker, is_busy: bool) {
        let scene = session.settled();
        if self.scene.as_ref().is_none_or(|old| !Arc::ptr_eq(old, scene)) {
            self.follow(scene);
        }
        for (index, is_stale) in Job::collect(&mut self.job).into_iter().flatten() {
            self.checks[index].is_stale = is_stale;
            // The panels that came before have yet to show it.
            (session.host.wake)();
        }
        if self.job.is_some() || is_busy {
            return;
        }
        let due = self.checks.iter_mut().enumerate().filter_map(|(index, check)| {
            let frame = check.id.get(scene).filter(|it| !it.muted)?.frame;
            let record = Arc::downgrade(&worker.records(frame..=frame)?.pop()?);
            let is_due = check.record.as_ref().is_none_or(|old| !old.ptr_eq(&record));
            let records = is_due.then(|| worker.records(render::window(scene, frame.into())))??;
            check.record = Some(record);
            Some((index, check.id, Records::Take(records)))
        });
        let (due, scene) = (Vec::from_iter(due), scene.clone());
        self.job = (!due.is_empty()).then(|| {
            Job::spawn(&session.host.wake, move |outbox| {
                for (index, id, records) in due.into_iter().take_while(|_| !outbox.is_cancelled()) {
                    outbox.send((index, id.is_stale(&scene, &records)));
                }
                Ok(())
            })
        });
    }

    /// Keeps each answer that the change to `scene` can't have touched.
    fn follow(&mut self, scene: &Arc<Scene>) {
        let (old, was_working) = (self.scene.replace(scene.clone()), self.job.take().is_some());
        let mut known = std::mem::take(&mut self.checks);
        let is_alike =
            !known.is_empty() && !was_working && old.is_some_and(|old| uncorrected(&old) == uncorrected(scene));
        let check = |id: CorrectionId| {
            let question = Question::of(id, scene);
            let same = known.iter().position(|check| check.question.is_of_the_same(&question));
            let same = same.map(|index| known.swap_remove(index));
            let is_stale = same.as_ref().is_some_and(|check| check.is_stale);
            let record = same.filter(|check| is_alike && check.question == question).and_then(|check| check.record);
            Check { id, question, record, is_stale }
        };
        self.checks = CorrectionId::all(scene).map(check).collect();
    }

    pub fn iter(&self) -> impl Iterator<Item = CorrectionId> {
        self.checks.iter().filter(|check| check.is_stale).map(|check| check.id)
    }

    /// One notice, however many are stale.
    pub fn notice(&self) -> Option<String> {
        let (scene, first, others) = (self.scene.as_ref()?, self.iter().next()?, self.iter().count() - 1);
        let more = match others {
            0 => String::new(),
            1 => ". The dope sheet marks one more that is stale".into(),
            _ => format!(". The dope sheet marks {others} more that are stale"),
        };
        Some(first.stale_notice(scene)? + &more)
    }
}
