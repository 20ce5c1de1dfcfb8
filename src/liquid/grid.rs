//! The staggered grid (Harlow and Welch 1965). It keeps nothing from one sub-step to the next.

use fearless_simd::{f32x8, prelude::*};

use super::mouth::Pin;
use super::region::{Faces, Region, load, zeroed};
use super::walls::Walls;
use crate::stage::space::Space;

/// A cell is liquid where its fill is above this.
pub const WET: f32 = 0.5;

/// What particles add to a cell: momentum and mass on its left face, the same on its top face, and then at its
/// centre mass, free mass, and mass times viscosity and times tension. A full cell has a mass of 1.
pub type Sums = [f32; 8];
pub const FREE_MASS: usize = 5;
pub const VISCOSITY: usize = 6;
pub const TENSION: usize = 7;

/// What particles read from a cell's left face and then its top face: velocity, its change in this sub-step, the
/// shift that evens out density, and 1 if the face has a velocity at all.
pub type Samples = [f32; 8];

/// Every grid is zero outside `region`.
pub struct Grid {
    pub stride: usize,
    /// The tiles near particles.
    pub region: Region,
    pub walls: Walls,
    pub sums: Vec<Sums>,
    pub samples: Vec<Samples>,
    pub mass: Faces,
    /// The velocity that the particles gave.
    pub before: Faces,
    pub velocity: Faces,
    pub shift: Faces,
    /// The step in pressure that surface tension makes across the surface.
    pub jump: Faces,
    /// What turns a face's difference of pressure into a change of velocity: 1 in water, more across the surface,
    /// and 0 in air or solid.
    pub gain: Faces,
    pub density: Vec<f32>,
    /// As `density`, with each particle weighed by its liquid. It is empty unless the stage is mixed.
    pub heft: Vec<f32>,
    /// The share of each cell's open part that is liquid.
    pub fill: Vec<f32>,
    pub pins: Vec<Pin>,
    /// For any stage's working.
    pub spare: [Vec<f32>; 3],
}

impl Grid {
    pub fn new(space: &Space) -> Self {
        let cells = space.cells();
        let [density, fill] = zeroed(cells);
        Self {
            stride: space.columns,
            region: Region::default(),
            walls: Walls::new(space),
            sums: vec![[0.0; 8]; cells],
            samples: vec![[0.0; 8]; cells],
            mass: zeroed(cells),
            before: zeroed(cells),
            velocity: zeroed(cells),
            shift: zeroed(cells),
            jump: zeroed(cells),
            gain: zeroed(cells),
            density,
            heft: Vec::new(),
            fill,
            pins: Vec::new(),
            spare: zeroed(cells),
        }
    }

    pub fn move_to(&mut self, region: Region) {
        let left = self.region.without(&region);
        let faces =
            [&mut self.mass, &mut self.before, &mut self.velocity, &mut self.shift, &mut self.jump, &mut self.gain];
        let cells = [&mut self.density, &mut self.fill].into_iter().chain(&mut self.spare);
        faces.into_iter().flatten().chain(cells).for_each(|values| left.clear(values));
        left.clear(&mut self.samples);
        self.region.clear(&mut self.sums);
        self.region = region;
    }

    /// The density of the liquid, relative to water, on the faces from `at` on.
    #[inline(always)]
    pub fn heft_of_faces<S: Simd>(&self, simd: S, at: usize, step: usize) -> f32x8<S> {
        let heft = load(simd, &self.heft, at) + load(simd, &self.heft, at - step);
        (heft + 1e-9) / (load(simd, &self.density, at) + load(simd, &self.density, at - step) + 1e-9)
    }

    /// From a cell to the next along each axis.
    #[inline(always)]
    pub fn steps(&self) -> [usize; 2] {
        [1, self.stride]
    }
}
