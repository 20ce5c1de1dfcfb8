//! Floats in the viscosity solve (Takahashi and Lin 2019). A float's velocity is three more unknowns. They are
//! eliminated from the system as it is applied, so the solver sees only the liquid's.

use std::collections::HashMap;

use glam::{DMat3, DVec3, Vec2, Vec3};

use super::is_sliver;
use crate::liquid::grid::Grid;
use crate::numerics::plane::Plane;
use crate::stage::Stage;
use crate::stage::space::Space;
use crate::stage::walls::HALF_OPEN;

#[derive(Default)]
pub struct ViscousCoupling(Vec<Dragged>);

struct Dragged {
    mass: DVec3,
    strains: Vec<Strain>,
    /// The faces that lie mostly in it, as (axis, face, the velocity there for a unit of each part of its own).
    slivers: Vec<(usize, usize, Vec3)>,
    /// (mass + Σ k b bᵀ)⁻¹, over its strains.
    mobility: DMat3,
}

/// One component of the rate of strain, in one cell, that a float's faces take part in.
struct Strain {
    component: usize,
    cell: usize,
    /// k: the stress for a unit of strain.
    stiffness: f32,
    /// b: the strain for a unit of each part of the float's velocity.
    jacobian: DVec3,
}

/// The faces of stretching along x, stretching along y and shear, as (axis, face, sign).
fn stencil(component: usize, cell: usize, stride: usize) -> impl Iterator<Item = (usize, usize, f32)> {
    let (faces, count) = match component {
        0 => ([(0, cell + 1, 1.0), (0, cell, -1.0), (0, 0, 0.0), (0, 0, 0.0)], 2),
        1 => ([(1, cell + stride, 1.0), (1, cell, -1.0), (0, 0, 0.0), (0, 0, 0.0)], 2),
        _ => ([(0, cell, 1.0), (0, cell - stride, -1.0), (1, cell, 1.0), (1, cell - 1, -1.0)], 4),
    };
    faces.into_iter().take(count)
}

impl ViscousCoupling {
    /// `stiffness` is for stretching and for shear. Where two floats share a strain it is set to zero, since their
    /// contact deals with them.
    pub fn new(grid: &Grid, stiffness: &mut [Plane; 2], stage: &Stage, space: &Space) -> Self {
        let floats = stage.obstacles.moving.iter().filter_map(|solid| Some((solid, solid.inertia?)));
        let touched = floats.map(|(solid, inertia)| {
            let nearby = stage.obstacles.near([solid.reach[0] - 2.0, solid.reach[1] + 2.0]);
            let own = |axis: usize, face: usize| {
                let middle = space.corner(face) + 0.5 * Vec2::AXES[1 - axis];
                let is_own = grid.walls.open[axis][face] <= HALF_OPEN
                    && nearby.mover_at(middle, space).is_some_and(|owner| std::ptr::eq(owner, solid));
                is_own.then(|| inertia.leverage(middle, Vec2::AXES[axis]))
            };
            let leverage = |(axis, face, sign): (usize, usize, f32)| Some(own(axis, face)? * sign);
            let faces = space.cells_within(solid.reach).flat_map(|(face, _)| [(0, face), (1, face)]);
            let slivers = faces
                .filter(|&(axis, face)| {
                    is_sliver(grid.walls.open[axis][face], &grid.viscosity, face, grid.steps()[axis])
                })
                .filter_map(|(axis, face)| Some((axis, face, own(axis, face)?)));
            let places = space.cells_within(solid.reach).flat_map(|(cell, _)| (0..3).map(move |part| (part, cell)));
            let strains = places.filter(|&(part, cell)| stiffness[part / 2][cell] > 0.0).filter_map(|(part, cell)| {
                let jacobian = stencil(part, cell, grid.stride).filter_map(leverage).reduce(|sum, more| sum + more)?;
                Some((part, cell, jacobian.as_dvec3()))
            });
            (inertia.mass.as_dvec3(), strains.collect::<Vec<_>>(), slivers.collect::<Vec<_>>())
        });
        let touched: Vec<_> = touched.collect();

        let mut owners = HashMap::new();
        for (float, (_, strains, _)) in touched.iter().enumerate() {
            for &(component, cell, _) in strains {
                if *owners.entry((component / 2, cell)).or_insert(float) != float {
                    stiffness[component / 2][cell] = 0.0;
                }
            }
        }
        let dragged = touched.into_iter().map(|(mass, strains, slivers)| {
            let strain = |(component, cell, jacobian): (usize, usize, DVec3)| Strain {
                component,
                cell,
                stiffness: stiffness[component / 2][cell],
                jacobian,
            };
            let strains: Vec<Strain> = strains.into_iter().map(strain).collect();
            let resistance =
                strains.iter().fold(DMat3::from_diagonal(mass), |sum, &Strain { stiffness, jacobian: b, .. }| {
                    sum + DMat3::from_cols(b * b.x, b * b.y, b * b.z) * f64::from(stiffness)
                });
            Dragged { mass, strains, slivers, mobility: resistance.inverse() }
        });
        Self(dragged.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives the liquid that sticks to each float that float's one of `kicks`.
    pub fn drag_along(&self, grid: &mut Grid, kicks: &[Vec3]) {
        for (float, kick) in self.0.iter().zip(kicks) {
            for &(axis, face, leverage) in &float.slivers {
                grid.velocity[axis][face] = grid.walls.velocity[axis][face] + leverage.dot(*kick);
            }
        }
    }

    /// Lets each float, having been given its one of `kicks`, give way to `stress`, which that changes in turn.
    /// Returns what is left of each kick: v = (m + Σ k b bᵀ)⁻¹ (m · kick − Σ b · stress).
    pub fn respond(&self, stress: &mut [Plane; 3], kicks: &[Vec3]) -> Vec<Vec3> {
        let respond = |(index, float): (usize, &Dragged)| {
            let pull = |strain: &Strain| strain.jacobian * f64::from(stress[strain.component][strain.cell]);
            let kick = kicks.get(index).map_or(DVec3::ZERO, |kick| kick.as_dvec3());
            let velocity = float.mobility * (float.mass * kick - float.strains.iter().map(pull).sum::<DVec3>());
            for Strain { component, cell, stiffness, jacobian } in &float.strains {
                stress[*component][*cell] += stiffness * jacobian.dot(velocity) as f32;
            }
            velocity.as_vec3()
        };
        self.0.iter().enumerate().map(respond).collect()
    }
}
