//! The staggered grid (Harlow and Welch 1965). It keeps nothing from one sub-step to the next.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

use super::cavities::Cavity;
use super::mouth::FixedFace;
use crate::numerics::plane::Plane;
use crate::numerics::region::{Faces, Region, load, zeroed};
use crate::stage::space::Space;
use crate::stage::walls::Walls;

/// A cell is liquid where its fill is above this.
pub const WET: f32 = 0.5;

/// What particles read from a cell's left face and then its top face: velocity, 1 if the face has one at all, its
/// change in this sub-step, and the shift that evens out density.
pub type Samples = [f32; 8];

/// Every grid is zero outside `region`.
pub struct Grid {
    pub stride: usize,
    /// The tiles near particles.
    pub region: Region,
    pub walls: Walls,
    pub samples: Vec<Samples>,
    pub mass: Faces,
    /// The velocity that the particles gave.
    pub before: Faces,
    pub velocity: Faces,
    pub shift: Faces,
    /// The step in pressure that surface tension makes across the surface. It is stale on a stage with none.
    pub jump: Faces,
    /// What turns a face's difference of pressure into a change of velocity: 1 in water, more across the surface,
    /// and 0 in air or solid.
    pub coefficient: Faces,
    /// The number density at each cell's centre. A full cell has 1.
    pub density: Plane,
    /// The part of that which no stroke or target holds.
    pub free: Plane,
    /// Mass times viscosity, and times tension. Both are zero throughout unless it `has_dials`.
    pub viscosity: Plane,
    pub tension: Plane,
    pub has_dials: bool,
    /// 0 in air, 1 in or beside liquid, and 2 deep inside it.
    pub depth: Plane,
    /// As `density`, with each particle weighed by its liquid's density. It is empty unless the stage is mixed.
    pub mass_density: Plane,
    /// The fraction of each cell's open part that is liquid.
    pub fill: Plane,
    pub fixed_faces: Vec<FixedFace>,
    /// Air that is closing. Its fill is 1.
    pub cavities: Vec<Cavity>,
    /// The cells of posed liquid, and the divergence that each is to have.
    pub sources: Vec<(usize, f32)>,
    /// For any stage's working.
    pub spare: [Plane; 3],
}

impl Grid {
    pub fn new(space: &Space) -> Self {
        let cells = space.cells();
        let [density, free, viscosity, tension, depth, fill] = zeroed(cells);
        Self {
            stride: space.columns,
            region: Region::default(),
            walls: Walls::new(space),
            samples: vec![[0.0; 8]; cells],
            mass: zeroed(cells),
            before: zeroed(cells),
            velocity: zeroed(cells),
            shift: zeroed(cells),
            jump: zeroed(cells),
            coefficient: zeroed(cells),
            density,
            free,
            viscosity,
            tension,
            has_dials: false,
            depth,
            mass_density: Plane::default(),
            fill,
            fixed_faces: Vec::new(),
            cavities: Vec::new(),
            sources: Vec::new(),
            spare: zeroed(cells),
        }
    }

    pub fn move_to(&mut self, region: Region) {
        let left = self.region.without(&region);
        let faces = [
            &mut self.mass,
            &mut self.before,
            &mut self.velocity,
            &mut self.shift,
            &mut self.jump,
            &mut self.coefficient,
        ];
        let cells =
            [&mut self.density, &mut self.free, &mut self.depth, &mut self.fill].into_iter().chain(&mut self.spare);
        let cells = cells.chain([&mut self.viscosity, &mut self.tension].into_iter().filter(|_| self.has_dials));
        faces.into_iter().flatten().chain(cells).for_each(|values| left.clear(values));
        left.clear(&mut self.samples);
        self.region = region;
    }

    /// The density of the liquid, relative to water, on the faces from `at` on.
    #[inline(always)]
    pub fn face_density<S: Simd>(&self, simd: S, at: usize, step: usize) -> f32x8<S> {
        let mass_density = load(simd, &self.mass_density, at) + load(simd, &self.mass_density, at - step);
        (mass_density + 1e-9) / (load(simd, &self.density, at) + load(simd, &self.density, at - step) + 1e-9)
    }

    /// The mean of a cell's faces.
    pub fn at_centre(&self, faces: &Faces, cell: usize) -> Vec2 {
        0.5 * Vec2::new(faces[0][cell] + faces[0][cell + 1], faces[1][cell] + faces[1][cell + self.stride])
    }

    /// Changes the velocity of some cells that have particles. A face takes the mean of its two cells' changes, by mass.
    pub fn accelerate(&mut self, changes: &[(usize, Vec2)]) {
        for &(cell, change) in changes {
            for (axis, step) in self.steps().into_iter().enumerate() {
                for (face, beyond) in [(cell, cell - step), (cell + step, cell + step)] {
                    let share = self.density[cell] / (self.density[cell] + self.density[beyond]);
                    self.velocity[axis][face] += change[axis] * share;
                }
            }
        }
    }

    /// From a cell to the next along each axis.
    #[inline(always)]
    pub fn steps(&self) -> [usize; 2] {
        [1, self.stride]
    }
}
