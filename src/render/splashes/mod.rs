//! The splashes that are drawn: those of the take as the notes have changed them, and those that are placed by hand.

pub mod cone;
pub mod noted;
pub mod placed;

use crate::evaluated::Evaluated;
use crate::scene::kinds::Kind;
use crate::scene::{Frame, Scene};
use crate::take::impact::Impact;
use crate::take::record::Record;

/// An instant of the take, or of a loop made from it.
#[derive(Clone, Copy)]
pub struct Instant {
    /// In the take's frames.
    pub time: f64,
    /// A loop's first frame, and the one after its last.
    pub lap: Option<[Frame; 2]>,
}

/// The impacts that the looks are given in place of those of `now`, which is the record of that instant.
pub fn shown(scene: &Scene, instant: Instant, now: &Record) -> Vec<Impact> {
    let mut impacts = noted::apply(scene, instant, &now.impacts);
    if scene.elements.iter().any(|element| matches!(element.kind, Kind::Splash(_))) {
        let evaluated = Evaluated::new(scene.clone()).at(instant.time, &now.floats);
        let elements = evaluated.posed_elements().filter(|element| !element.is_muted());
        impacts.extend(elements.flat_map(|element| placed::alive(element, instant)));
    }
    impacts
}
