//! What is worked out from a scene in the background, once for each change: which elements can have no effect, and when
//! each selected stroke's material arrives.

use std::collections::BTreeMap;
use std::sync::Arc;

use kurbo::Point;

use crate::app::job::{Job, Waker};
use crate::app::session::Session;
use crate::evaluated::{Evaluated, Posed};
use crate::scene::Frame;
use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;
use crate::stage::arrival::{Trip, drawn_liquid};
use crate::stage::inert::{self, Inert};
use crate::take::record::{Particle, Record};
use crate::take::worker::Worker;

/// The latest result of a function of a changing input. One call is finished before the next begins, and the last
/// result stands until then, so that what is shown doesn't flicker.
struct Latest<I, T> {
    input: Option<I>,
    job: Option<Job<T>>,
    result: T,
}

impl<I, T: Default> Default for Latest<I, T> {
    fn default() -> Self {
        Self { input: None, job: None, result: T::default() }
    }
}

impl<I: Clone + Send + 'static, T: Send + 'static> Latest<I, T> {
    /// Says whether there is a new result.
    fn collect(&mut self) -> bool {
        let finished = Job::collect(&mut self.job).pop().and_then(Result::ok);
        finished.map(|result| self.result = result).is_some()
    }

    fn follow(&mut self, wake: &Waker, input: I, is_same: fn(&I, &I) -> bool, work: fn(&I) -> T) {
        if self.collect() {
            // The panels that came before have yet to show it.
            wake();
        }
        if self.job.is_none() && self.input.as_ref().is_none_or(|old| !is_same(old, &input)) {
            self.input = Some(input.clone());
            self.job = Some(Job::spawn(wake, move |outbox| {
                outbox.send(work(&input));
                Ok(())
            }));
        }
    }
}

/// How the head of the material goes along one piece of a stroke.
pub struct Timing {
    pub length: f64,
    /// The fraction of the length that it has reached on each frame.
    pub progress: Vec<(Frame, f64)>,
    pub arrival: Option<Frame>,
}

/// A scene, and its selected strokes, each with the take's record of its first frame if there is one.
type Strokes = (Evaluated, Vec<(ElementId, Option<Arc<Record>>)>);

#[derive(Default)]
pub struct Survey {
    inert: Latest<Evaluated, Vec<Inert>>,
    timings: Latest<Strokes, BTreeMap<ElementId, Vec<Timing>>>,
}

impl Survey {
    pub fn update(&mut self, session: &Session, worker: &Worker) {
        let (wake, scene) = (&session.host.wake, session.evaluated());
        self.inert.follow(wake, session.evaluated_settled().clone(), is_same_scene, inert::find);
        let strokes = session.selected(scene).filter(|element| matches!(element.kind, Kind::Stroke(_)));
        let strokes = strokes.map(|stroke| (stroke.id.clone(), first_record(session, worker, stroke))).collect();
        self.timings.follow(wake, (scene.clone(), strokes), are_same, time_strokes);
    }

    /// Why the element can have no effect, if it can't.
    pub fn why_inert(&self, id: &ElementId) -> Option<&str> {
        self.inert.result.iter().find(|inert| inert.id == *id).map(|inert| inert.reason.as_str())
    }

    /// One for each piece of a selected stroke.
    pub fn timings(&self, stroke: &ElementId) -> &[Timing] {
        self.timings.result.get(stroke).map_or(&[], Vec::as_slice)
    }

    /// Blocks until what has been started is known.
    #[cfg(test)]
    pub fn wait(&mut self) {
        while self.inert.job.is_some() || self.timings.job.is_some() {
            std::thread::sleep(std::time::Duration::from_millis(1));
            self.inert.collect();
            self.timings.collect();
        }
    }
}

/// What to multiply a stroke's speed by, for its longest piece to arrive on `frame`.
pub fn speed_factor_to_arrive_on(session: &Session, worker: &Worker, stroke: Posed, frame: Frame) -> Option<f64> {
    let trips = trips(session.evaluated(), stroke, first_record(session, worker, stroke).as_deref());
    Some(trips.iter().max_by(|a, b| a.length().total_cmp(&b.length()))?.speed_factor_to_arrive_on(frame))
}

/// A draft or a solo has another take than the one that is exported.
fn first_record(session: &Session, worker: &Worker, stroke: Posed) -> Option<Arc<Record>> {
    let first = stroke.span(session.scene().start())[0];
    worker.records(first..=first).filter(|_| session.shows_final_take())?.pop()
}

fn trips<'a>(scene: &Evaluated, stroke: Posed<'a>, first: Option<&Record>) -> Vec<Trip<'a>> {
    let point = |[x, y]: [f32; 2]| Point::new(x.into(), y.into());
    let only = stroke.kind.material().and_then(|name| scene.material_index(name));
    let is_carried = |particle: &Particle| only.is_none_or(|only| only == usize::from(particle.liquid));
    match first {
        // A gas sets off from the start of the line, whatever lies along it.
        _ if scene.material_of(&stroke.kind).is_gas() => Trip::all(stroke, std::iter::empty()),
        Some(record) => {
            Trip::all(stroke, record.liquid.particles.iter().filter(|it| is_carried(it)).map(|it| point(it.position)))
        }
        None => Trip::all(stroke, drawn_liquid(scene, stroke.span(scene.start())[0])),
    }
}

fn is_same_scene(one: &Evaluated, other: &Evaluated) -> bool {
    Arc::ptr_eq(one.original(), other.original())
}

fn are_same((scene, strokes): &Strokes, (other_scene, others): &Strokes) -> bool {
    let key = |(id, record): &(ElementId, Option<Arc<Record>>)| (id.clone(), record.as_ref().map(Arc::as_ptr));
    (strokes.is_empty() || is_same_scene(scene, other_scene)) && strokes.iter().map(key).eq(others.iter().map(key))
}

fn time_strokes((scene, strokes): &Strokes) -> BTreeMap<ElementId, Vec<Timing>> {
    let timing = |trip: &Trip| Timing { length: trip.length(), progress: trip.progress(), arrival: trip.arrival() };
    let timed = strokes.iter().filter_map(|(id, first)| {
        Some((id.clone(), trips(scene, scene.posed(id)?, first.as_deref()).iter().map(timing).collect()))
    });
    timed.collect()
}
