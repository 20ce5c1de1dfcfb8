//! What each kind of element must say about its fields.

use std::path::PathBuf;

use kurbo::{Affine, Circle, Point};

use super::channel::Channels;
use super::keys::{Keyed, Pair};
use super::limits::Fault;
use super::material::MaterialKind;
use super::time::Frame;
use crate::geom::path::Path;

/// What validation, comparing scenes and the app ask of every kind.
pub trait Fields: Channels {
    fn path(&self) -> Option<&Keyed<Path>> {
        None
    }

    /// For one that has a place but no path: the circle that stands for it, `fraction` of the way from `frame` on.
    fn disc(&self, _frame: Frame, _share: f64) -> Option<Circle> {
        None
    }

    /// A place of its own, which a move sets rather than its offset.
    fn place_mut(&mut self) -> Option<&mut Keyed<Pair>> {
        None
    }

    /// The material that it names. With none it makes the first material, and steers every one.
    fn material(&self) -> Option<&str> {
        None
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        None
    }

    /// Why it can't be made of a material of this kind, if it can't.
    fn refusal(&self, _kind: MaterialKind) -> Option<&'static str> {
        None
    }

    /// Whether it moves material that others have made.
    fn steers(&self) -> bool {
        false
    }

    /// Whether it brings its material into the take.
    fn makes_material(&self) -> bool {
        false
    }

    /// Whether other elements can be attached to it.
    fn carries(&self) -> bool {
        false
    }

    /// What it turns about unless it is given a pivot, if not the centre of its path.
    fn natural_pivot(&self, frame: Frame, fraction: f64) -> Option<Point> {
        self.disc(frame, fraction).map(|disc| disc.center)
    }

    /// `Some` if it stands in the way as an obstacle does.
    fn solidity(&self) -> Option<Solidity<'_>> {
        None
    }

    /// Whether it is in the take itself, rather than only moving what is.
    fn acts(&self) -> bool {
        true
    }

    /// The files that it names.
    fn links(&self) -> Vec<&PathBuf> {
        Vec::new()
    }

    fn links_mut(&mut self) -> Vec<&mut PathBuf> {
        Vec::new()
    }

    /// Checks what its channels don't cover.
    fn check(&self) -> Result<(), Fault> {
        Ok(())
    }

    /// Resets whatever shows only in the picture, so that changing it invalidates no frame of the take.
    fn forget_look(&mut self) {}

    /// Mirrors what its channels don't hold.
    fn mirror(&mut self, _mirror: Mirror) {}

    /// Keeps what lies along its path in place, now that the path runs the other way.
    fn reverse(&mut self) {}

    /// Whether a look reads it. One that none does shows only through the take.
    fn is_drawn(&self) -> bool {
        true
    }

    /// Whether it is in the record of its first frame, rather than changing the frame after.
    fn shows_at_once(&self) -> bool {
        false
    }
}

/// How an element stops materials, particles and cloth.
pub struct Solidity<'a> {
    /// Of the lines that are not filled.
    pub thickness: Option<&'a Keyed<f64>>,
    /// Whether its closed pieces are solid inside.
    pub filled: bool,
}

/// A reflection of the canvas about `centre`: left to right, or else top to bottom.
#[derive(Clone, Copy)]
pub struct Mirror {
    pub centre: Point,
    pub sideways: bool,
}

impl Mirror {
    /// What it does to a vector.
    pub fn flip(self) -> Affine {
        if self.sideways { Affine::FLIP_X } else { Affine::FLIP_Y }
    }

    /// What it does to a point.
    pub fn affine(self) -> Affine {
        self.flip().then_translate(self.centre - self.flip() * self.centre)
    }

    pub fn path(self, path: &Path) -> Path {
        Path::rounded(&(self.affine() * path.curves()))
    }
}
