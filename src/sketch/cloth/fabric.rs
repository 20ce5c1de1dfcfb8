//! The masses, springs and bends of a weave. Both solvers work on these.
//!
//! Everything is per unit of density, so a stiffness is the same at any detail.

use std::ops::Add;
use std::sync::OnceLock;

use glam::{DMat3, DVec2, DVec3};
use nalgebra_sparse::CsrMatrix;

use super::ClothStep;
use super::piece::Point;
use super::weave::{MeshEdge, Weave, edge_key, edges};
use crate::scene::kinds::cloth::Sort;

/// Keeps a length or an area that was drawn as nothing from being divided by.
const TINY: f64 = 1e-6;
/// The stretch and shear moduli over density at 0 on their dials, in px²/s². Each step of a dial doubles them.
const UNIT_STRETCH: f64 = 1e6;
const UNIT_SHEAR: f64 = 1e5;
/// At 0 on the dial, the overhang of a rope or a sheet in pixels. It doubles every two steps.
const UNIT_OVERHANG: f64 = 8.0;
/// The step of the dial at which hair's overhang is its whole length. It doubles every three.
const UPRIGHT_HAIR: f64 = 6.0;
/// A corner whose cosine is under this is about square.
const SQUARE: f64 = 0.2;
/// As a fraction of the usual link.
const SHORTEST_LINK: f64 = 0.1;

#[derive(Default)]
pub struct Fabric {
    pub masses: Vec<f64>,
    /// Along the lattice or the strand.
    pub threads: Vec<Spring>,
    /// Across each square, both ways.
    pub diagonals: Vec<Spring>,
    /// A sheet's, about each edge between two triangles (Bergou et al. 2006).
    pub hinges: Vec<Bending<f64, 4>>,
    /// A strand's, at each point between two links.
    pub joints: Vec<Bending<Turn, 3>>,
    /// The implicit solver's matrix, all zeros, once it has been needed.
    pub pattern: OnceLock<CsrMatrix<f64>>,
}

/// Its energy is ½ · stiffness · `scale` · (distance − `length`)².
#[derive(Clone, Copy)]
pub struct Spring {
    pub ends: [u32; 2],
    pub length: f64,
    pub scale: f64,
}

/// Its energy is ½ · stiffness · `scale` · |Σ weight · place|², which is 0 at rest however it is turned.
#[derive(Clone, Copy)]
pub struct Bending<W, const N: usize> {
    pub points: [u32; N],
    pub weights: [W; N],
    pub scale: f64,
}

/// A linear map that keeps angles.
pub trait Weight: Copy {
    fn apply(self, vector: DVec3) -> DVec3;
    fn transposed(self) -> Self;
    fn squared(self) -> f64;

    fn matrix(self) -> DMat3 {
        DMat3::from_cols(self.apply(DVec3::X), self.apply(DVec3::Y), self.apply(DVec3::Z))
    }
}

/// A complex number. As weights, these let a strand rest in the curve that it was drawn in.
#[derive(Clone, Copy)]
pub struct Turn(DVec2);

/// What the dials stand for.
pub struct Stiffness {
    /// The square of the speed of a wave along the threads, in px²/s².
    pub stretch: f64,
    pub shear: f64,
    /// Flexural rigidity over density, in px⁴/s².
    pub bend: f64,
}

impl Stiffness {
    pub fn of(step: &ClothStep, weave: &Weave) -> Self {
        const USUAL_GRAVITY: f64 = 2000.0;
        let dial = step.value(&step.cloth.bend_stiffness);
        // The overhang that droops by an eighth of itself.
        let overhang = match step.cloth.sort {
            Sort::Hair => weave.size.x * libm::exp2((dial - UPRIGHT_HAIR) / 3.0),
            Sort::Rope | Sort::Sheet => UNIT_OVERHANG * libm::exp2(dial / 2.0),
        };
        Self {
            stretch: UNIT_STRETCH * libm::exp2(step.value(&step.cloth.stretch_stiffness)),
            shear: UNIT_SHEAR * libm::exp2(step.value(&step.cloth.shear_stiffness)),
            bend: USUAL_GRAVITY * overhang * overhang * overhang,
        }
    }
}

impl Fabric {
    pub fn of(weave: &Weave, sort: Sort) -> Self {
        let count = weave.rest.len();
        let mut fabric = Self { masses: vec![TINY; count], ..Self::default() };
        fabric.add_sheet(weave);
        weave.strands.iter().for_each(|strand| fabric.add_strand(weave, strand, sort == Sort::Hair));
        interleave(&mut fabric.threads, count, |spring| spring.ends);
        interleave(&mut fabric.diagonals, count, |spring| spring.ends);
        interleave(&mut fabric.hinges, count, |bend| bend.points);
        interleave(&mut fabric.joints, count, |bend| bend.points);
        fabric
    }

    fn add_sheet(&mut self, weave: &Weave) {
        let rest = |index: u32| weave.rest[index as usize];
        let area = |[a, b, c]: [u32; 3]| (0.5 * (rest(b) - rest(a)).perp_dot(rest(c) - rest(a)).abs()).max(TINY);
        let spring = |ends: [u32; 2], area: f64| {
            let length = rest(ends[0]).distance(rest(ends[1])).max(TINY);
            Spring { ends, length, scale: area / (length * length) }
        };
        for &triangle in &weave.triangles {
            triangle.into_iter().for_each(|corner| self.masses[corner as usize] += area(triangle) / 3.0);
        }
        let edges = edges(&weave.triangles);
        for &MeshEdge { ends: [a, b], near, far } in &edges {
            let Some(far) = far else {
                self.threads.push(spring([a, b], area([a, b, near])));
                continue;
            };
            let (both, along) = (area([a, b, near]) + area([a, b, far]), rest(b) - rest(a));
            let wings = [near, far].map(|wing| {
                let foot = (rest(wing) - rest(a)).dot(along) / along.length_squared();
                (0.5 * along.length_squared() / area([a, b, wing]), foot)
            });
            let [(one, one_foot), (other, other_foot)] = wings;
            let at_b = -one * one_foot - other * other_foot;
            let weights = [-one - other - at_b, at_b, one, other];
            self.hinges.push(Bending { points: [a, b, near, far], weights, scale: both.recip() });
            // The corners across from a square's diagonal are about square themselves.
            let is_wide =
                |wing: u32| (rest(a) - rest(wing)).normalize().dot((rest(b) - rest(wing)).normalize()) < SQUARE;
            let is_joined = edges.binary_search_by_key(&edge_key([near, far]), |edge| edge_key(edge.ends)).is_ok();
            if is_wide(near) && is_wide(far) && !is_joined {
                self.diagonals.extend([[a, b], [near, far]].map(|ends| spring(ends, 2.0 * both)));
            } else {
                self.threads.push(spring([a, b], both));
            }
        }
    }

    fn add_strand(&mut self, weave: &Weave, strand: &[u32], keeps_its_curl: bool) {
        let rest = |index: u32| weave.rest[index as usize];
        for &ends in strand.array_windows() {
            let [from, to] = ends;
            let length = rest(from).distance(rest(to)).max(SHORTEST_LINK * weave.spacing);
            self.threads.push(Spring { ends, length, scale: length.recip() });
            ends.into_iter().for_each(|end| self.masses[end as usize] += 0.5 * length);
        }
        for &points in strand.array_windows::<3>() {
            let [a, b, c] = points.map(rest);
            let (chord, link) = (c - a, (0.5 * (a.distance(b) + b.distance(c))).max(SHORTEST_LINK * weave.spacing));
            // The middle point as a multiple of the chord: a real ratio lies on it, and a complex one beside it.
            let ratio = match keeps_its_curl && chord.length() > link {
                true => DVec2::new(chord.dot(b - a), chord.perp_dot(b - a)) / chord.length_squared(),
                false => DVec2::new(0.5 * a.distance(b) / link, 0.0),
            };
            let weights = [DVec2::X - ratio, DVec2::NEG_X, ratio].map(Turn);
            self.joints.push(Bending { points, weights, scale: 4.0 / (link * link * link) });
        }
    }

    pub fn len(&self) -> usize {
        self.threads.len() + self.diagonals.len() + self.hinges.len() + self.joints.len()
    }
}

/// Puts those that share no point next to each other, so that a processor can overlap them, and a sweep favours no
/// direction.
fn interleave<T: Copy, const N: usize>(items: &mut Vec<T>, points: usize, points_of: impl Fn(&T) -> [u32; N]) {
    let mut taken = vec![0_u64; points];
    let mut color = |item: &T| {
        let points = points_of(item).map(|point| point as usize);
        let free = points.iter().fold(0, |all, &point| all | taken[point]).trailing_ones().min(63);
        points.into_iter().for_each(|point| taken[point] |= 1 << free);
        free
    };
    let mut colored: Vec<(u32, T)> = items.iter().map(|item| (color(item), *item)).collect();
    colored.sort_by_key(|(color, _)| *color);
    *items = colored.into_iter().map(|(_, item)| item).collect();
}

impl Spring {
    /// From its first end to its second.
    #[inline]
    pub fn span(&self, points: &[Point]) -> DVec3 {
        points[self.ends[1] as usize].at - points[self.ends[0] as usize].at
    }
}

impl<W: Weight, const N: usize> Bending<W, N> {
    #[inline]
    pub fn deflection(&self, points: &[Point]) -> DVec3 {
        (0..N).map(|i| self.weights[i].apply(points[self.points[i] as usize].at)).fold(DVec3::ZERO, Add::add)
    }
}

impl Weight for f64 {
    #[inline]
    fn apply(self, vector: DVec3) -> DVec3 {
        self * vector
    }

    fn transposed(self) -> Self {
        self
    }

    fn squared(self) -> f64 {
        self * self
    }
}

impl Weight for Turn {
    #[inline]
    fn apply(self, vector: DVec3) -> DVec3 {
        self.0.rotate(vector.truncate()).extend(0.0)
    }

    fn transposed(self) -> Self {
        Self(DVec2::new(self.0.x, -self.0.y))
    }

    fn squared(self) -> f64 {
        self.0.length_squared()
    }
}
