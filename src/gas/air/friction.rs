//! Viscosity, and the drag of solids. Air that clings to a solid rolls up behind it in eddies.

use fearless_simd::prelude::*;

use super::solids::Solids;
use super::stages::Conditions;
use crate::numerics::region::{Faces, Region, around, load};

/// An explicit step of diffusion is stable up to a quarter.
const MOST_DIFFUSION: f32 = 0.2;
/// A face that is nearer than this to a solid moves with it.
const TOUCHING: f32 = 0.01;

/// In a grid's own cells.
#[derive(Clone, Copy)]
pub struct Friction {
    /// Kinematic, in cells² a second.
    pub viscosity: f32,
    /// The coefficient of quadratic drag beside a solid. It stands for a boundary layer that is too thin to resolve.
    pub roughness: f32,
}

impl Default for Friction {
    /// Just viscous enough that confinement doesn't raise eddies the size of a cell.
    fn default() -> Self {
        Self { viscosity: 0.3, roughness: 0.5 }
    }
}

impl Friction {
    /// No slip: a solid at θ of the way to the next face pulls 1 / θ times as hard as that would (Gibou et al. 2002).
    /// That pull is implicit. `spare` is zero outside `region`.
    pub fn rub<S: Simd>(
        self,
        simd: S,
        region: &Region,
        solids: &Solids,
        [velocity, spare]: [&mut Faces; 2],
        now: &Conditions,
    ) {
        let (stride, dt) = (now.grid.stride(), now.stage.dt);
        let (diffusion, drag) = ((self.viscosity * dt).min(MOST_DIFFUSION), self.roughness * dt);
        for (axis, step) in [1, stride].into_iter().enumerate() {
            let (old, solid) = (&velocity[axis][..], &solids.velocity[axis][..]);
            region.map(
                simd,
                [&mut spare[axis]],
                #[inline(always)]
                move |at, _| {
                    let (here, solid) = (load(simd, old, at), load(simd, solid, at));
                    let slip = here + (around(simd, old, at, stride) - here * 4.0) * diffusion - solid;
                    let distance = (solids.distance(simd, at) + solids.distance(simd, at - step)) * 0.5;
                    let theta = distance.max(TOUCHING).min(1.0);
                    let pull = (-theta + 1.0) / theta * (slip.abs() * drag + diffusion);
                    [distance.simd_gt(TOUCHING).select(solid + slip / (pull + 1.0), solid)]
                },
            );
        }
        std::mem::swap(velocity, spare);
    }
}
