//! Which impact of the take each note on a splash means.
//!
//! An id lasts only until an edit changes the take, so a note also knows where and when its impact struck. It keeps
//! to the impact that is nearest to that, if one is near enough.

use kurbo::Point;

use super::Instant;
use crate::scene::keys::rounded;
use crate::scene::notes::splash::SplashNote;
use crate::scene::{Frame, Scene};
use crate::take::impact::Impact;
use crate::take::record::Record;

/// An impact is still the same after it has moved by this many of its sizes,
const FURTHEST: f64 = 0.6;
/// or by this many seconds,
const LATEST: f64 = 0.125;
/// or has grown or shrunk by this factor.
const MOST_GROWTH: f64 = 2.0;
/// By this many seconds after it strikes, an impact has been found.
const FOUND_BY: f64 = 0.25;

/// A note that leaves `impact` as it is. It has its age at `instant`.
pub fn note_on(impact: &Impact, Instant { time, lap }: Instant, fps: f64) -> SplashNote {
    let struck = time - impact.age * fps;
    // What a loop shows as having struck on an earlier lap, the take has within the lap.
    let in_lap = |[first, end]: [Frame; 2]| {
        f64::from(first - 1) + (struck - f64::from(first - 1)).rem_euclid(f64::from(end - first))
    };
    let (frame, size) = (rounded(lap.map_or(struck, in_lap)), rounded(impact.width));
    SplashNote { impact: impact.id, frame, at: impact.at.map(rounded), size, shape: impact.shape }
}

/// `found` with each note's shape. An impact also takes the id in its note, and so keeps the drawing that was approved.
pub fn apply(scene: &Scene, instant: Instant, found: &[Impact]) -> Vec<Impact> {
    let mut impacts = found.to_vec();
    for note in &scene.notes.splashes {
        let Some(id) = meant(scene, note, instant, found) else { continue };
        // A loop may show it at several ages.
        for (impact, _) in impacts.iter_mut().zip(found).filter(|(_, found)| found.id == id) {
            (impact.id, impact.shape) = (note.impact, note.shape);
        }
    }
    impacts
}

/// The frame of the take whose record shows whether the note is stale.
pub fn checked_on(scene: &Scene, note: &SplashNote) -> Frame {
    let frame = (note.frame + (LATEST + FOUND_BY) * scene.canvas.fps).ceil() as Frame;
    frame.min(scene.canvas.frames).max(scene.start())
}

/// Whether the note changes nothing. `record` is that of [`checked_on`].
pub fn is_stale(scene: &Scene, note: &SplashNote, record: &Record) -> bool {
    meant(scene, note, Instant { time: record.frame.into(), lap: None }, &record.impacts).is_none()
}

/// The id, among `found`, of the impact that the note means.
fn meant(scene: &Scene, note: &SplashNote, instant: Instant, found: &[Impact]) -> Option<u64> {
    let notes = &scene.notes.splashes;
    let is_near = |note: &SplashNote, impact: &Impact| gap(note, impact, instant, scene.canvas.fps) <= 1.0;
    // The note that has an impact's own id comes before any other.
    let rank =
        |note: &SplashNote, impact: &Impact| (impact.id != note.impact, gap(note, impact, instant, scene.canvas.fps));
    let near = found.iter().filter(|impact| is_near(note, impact));
    let free = near
        .filter(|impact| !notes.iter().any(|other| is_near(other, impact) && rank(other, impact) < rank(note, impact)));
    free.reduce(|best, impact| if rank(note, impact) < rank(note, best) { impact } else { best })
        .map(|impact| impact.id)
}

/// How far the impact is from where the note has it, as the largest fraction of any of the allowances.
pub(in crate::render) fn gap(note: &SplashNote, impact: &Impact, Instant { time, lap }: Instant, fps: f64) -> f64 {
    let late = time - impact.age * fps - note.frame;
    let late = lap.map(|[first, end]| f64::from(end - first)).map_or(late, |lap| late - lap * (late / lap).round());
    let moved = Point::new(impact.at[0], impact.at[1]).distance(note.place());
    let growth = (impact.width / note.size).ln() / MOST_GROWTH.ln();
    (late.abs() / (LATEST * fps).max(1.0)).max(moved / (FURTHEST * note.size)).max(growth.abs())
}
