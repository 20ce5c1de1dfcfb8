//! Which part of a drawing lies behind the character.
//!
//! Liquid or gas is drawn once, whole, and then cut. Drawn in two halves, a strand would have a seam where it passes from
//! one to the other.

mod region;

use crate::directing::Trail;
use crate::scene::Scene;
use crate::scene::kinds::Kind;
use crate::scene::kinds::stretches::Stretches;

/// The strokes that have stretches behind the character, by `ElementId::key`.
pub struct Behind<'a>(Vec<(u64, &'a Stretches)>);

impl<'a> Behind<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let marked = scene.elements.iter().filter_map(|element| match &element.kind {
            Kind::Stroke(stroke) if !stroke.behind.0.is_empty() => Some((element.id.key(), &stroke.behind)),
            _ => None,
        });
        Self(marked.collect())
    }

    #[inline]
    pub fn has(&self, trail: Trail) -> bool {
        self.0.iter().any(|(stroke, stretches)| {
            trail.t_on(*stroke).is_some_and(|fraction| stretches.around(fraction.into()).is_some())
        })
    }
}
