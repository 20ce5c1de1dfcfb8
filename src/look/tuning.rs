//! The means to give every number that shapes a mark a name.

use crate::geom::ease::smoothstep_between;
use crate::scene::Canvas;

/// Declares a struct of settings and the one constant of it, so that each value stands beside its meaning.
macro_rules! settings {
    ($(#[$doc:meta])* $constant:ident: $name:ident {
        $($(#[$about:meta])* $field:ident: $kind:ty = $value:expr,)*
    }) => {
        $(#[$doc])*
        struct $name {
            $($(#[$about])* $field: $kind,)*
        }

        const $constant: $name = $name { $($field: $value,)* };
    };
}
pub(crate) use settings;

/// Eases from 0 at its first number to 1 at its second, which may be the smaller. Marks come and go along these, so
/// that none pops.
#[derive(Clone, Copy)]
pub struct Smoothstep(pub f64, pub f64);

impl Smoothstep {
    #[inline]
    pub fn at(self, x: f64) -> f64 {
        smoothstep_between(self.0, self.1, x)
    }

    /// With both numbers counted in `unit`s.
    #[inline]
    pub fn times(self, unit: f64) -> Self {
        Self(self.0 * unit, self.1 * unit)
    }
}

/// Runs straight from its first number at 0 to its second at 1.
#[derive(Clone, Copy)]
pub struct Lerp(pub f64, pub f64);

impl Lerp {
    #[inline]
    pub fn at(self, t: f64) -> f64 {
        self.0 + (self.1 - self.0) * t
    }
}

/// The longer side of the canvas that sizes are given for, in pixels.
const FILM_SIDE: f64 = 1920.0;

/// The canvas's longer side over that of a 1080p frame.
pub fn canvas_scale(canvas: &Canvas) -> f64 {
    canvas.bounds().size().max_side() / FILM_SIDE
}

/// How much marks are scaled for a canvas. Below 1080p it is the square root of `canvas_scale`, since a sprite needs
/// bolder marks than a film frame shrunk to its size.
pub fn mark_scale(canvas: &Canvas) -> f64 {
    canvas_scale(canvas).max(canvas_scale(canvas).sqrt())
}
