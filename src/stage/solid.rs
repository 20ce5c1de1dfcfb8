//! A shape that particles can't cross, as it moves through one sub-step.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use kurbo::{Affine, Rect};

use super::sdf::{BAND, Sdf};
use super::space::narrow;

/// How far particles are kept from a solid, in cells.
pub const CLEARANCE: f32 = 0.1;
/// The longest blind stride of a sweep. It must not reach the middle of the thinnest wall.
const STRIDE: f32 = 0.35;

/// A turn and a shift: from a shape's own frame to the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Isometry {
    /// The cosine and sine of the angle.
    pub turn: Vec2,
    pub shift: Vec2,
}

impl Isometry {
    pub const IDENTITY: Self = Self { turn: Vec2::X, shift: Vec2::ZERO };

    #[inline]
    pub fn to_grid(self, own: Vec2) -> Vec2 {
        self.turn.rotate(own) + self.shift
    }

    #[inline]
    pub fn to_own(self, on_grid: Vec2) -> Vec2 {
        Vec2::new(self.turn.x, -self.turn.y).rotate(on_grid - self.shift)
    }

    pub fn affine(self) -> Affine {
        Affine::new([self.turn.x, self.turn.y, -self.turn.y, self.turn.x, self.shift.x, self.shift.y].map(f64::from))
    }
}

/// Each pair holds the start and the end of the sub-step.
#[derive(Clone)]
pub struct Solid {
    sdfs: [Arc<Sdf>; 2],
    poses: [Isometry; 2],
    /// The corners of all that it comes near.
    pub reach: [Vec2; 2],
    /// It is carried by a float, so floats pass through it.
    pub is_afloat: bool,
    /// If the liquid can move it.
    pub inertia: Option<Inertia>,
}

/// Each triple is across, down, and turning about the centre.
#[derive(Clone, Copy)]
pub struct Inertia {
    pub centre: Vec2,
    pub mass: Vec3,
    /// As the sub-step starts, and as it would be if the liquid did not push.
    pub before: Vec3,
    pub velocity: Vec3,
}

impl Inertia {
    /// The speed along `direction` that each part of its velocity gives to its point at `at`.
    pub fn leverage(&self, at: Vec2, direction: Vec2) -> Vec3 {
        direction.extend((at - self.centre).perp_dot(direction))
    }
}

/// Where a sweep that met a solid ended.
pub struct SweepHit {
    pub at: Vec2,
    pub normal: Vec2,
}

/// The way to `at` from the nearest point of a straight edge.
pub fn from_edge([a, b]: [Vec2; 2], at: Vec2) -> Vec2 {
    at - a.lerp(b, ((at - a).dot(b - a) / a.distance_squared(b).max(1e-9)).clamp(0.0, 1.0))
}

impl Solid {
    pub fn new(sdfs: [Arc<Sdf>; 2], poses: [Isometry; 2]) -> Self {
        let [start, end] = [0, 1].map(|i| poses[i].affine().transform_rect_bbox(sdfs[i].bounds()));
        let Rect { x0, y0, x1, y1 } = start.union(end);
        Self {
            sdfs,
            poses,
            is_afloat: false,
            reach: [(x0, y0), (x1, y1)].map(|corner| narrow(corner.into())),
            inertia: None,
        }
    }

    pub fn with_inertia(self, inertia: Inertia) -> Self {
        Self { inertia: Some(inertia), ..self }
    }

    /// The straight pieces of its outline as the sub-step starts, each with its half-thickness.
    pub fn edges(&self) -> impl Iterator<Item = ([Vec2; 2], f32)> {
        self.sdfs[0].edges.iter().map(|&(ends, radius)| (ends.map(|end| self.poses[0].to_grid(end)), radius))
    }

    pub fn still(sdf: Arc<Sdf>) -> Self {
        Self::new([sdf.clone(), sdf], [Isometry::IDENTITY; 2])
    }

    pub fn is_same_shape(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sdfs[0], &other.sdfs[0])
    }

    /// The same solid, held where the sub-step leaves it.
    pub fn at_end(&self) -> Self {
        Self { sdfs: [1, 1].map(|i| self.sdfs[i].clone()), poses: [self.poses[1]; 2], ..*self }
    }

    /// The same rigid solid, between two fractions of its move.
    pub fn part(&self, span: [f64; 2]) -> Self {
        let [from, to] = self.poses;
        let pose = |t: f32| Isometry {
            turn: from.turn.lerp(to.turn, t).normalize_or(to.turn),
            shift: from.shift.lerp(to.shift, t),
        };
        Self::new(self.sdfs.clone(), span.map(|t| pose(t as f32)))
    }

    /// The signed distance to it as the sub-step starts.
    #[inline]
    pub fn distance(&self, at: Vec2) -> f32 {
        self.sdfs[0].distance(self.poses[0].to_own(at))
    }

    /// The way out of it as the sub-step starts, or zero if it is far off.
    pub fn normal(&self, at: Vec2) -> Vec2 {
        self.poses[0].turn.rotate(self.sdfs[0].slope(self.poses[0].to_own(at)).1).normalize_or_zero()
    }

    /// Whether `at` is more than `depth` inside it as the sub-step starts.
    #[inline]
    pub fn covers(&self, at: Vec2, depth: f32) -> bool {
        (at.cmpge(self.reach[0]) & at.cmple(self.reach[1])).all() && self.distance(at) < -depth
    }

    /// How far its point at `at` moves in the sub-step. A change of shape moves it along the normal.
    pub fn travel(&self, at: Vec2) -> Vec2 {
        let own = self.poses[0].to_own(at);
        let (before, gradient) = self.sdfs[0].slope(own);
        let growth = gradient.normalize_or_zero() * (before - self.sdfs[1].distance(own));
        self.poses[1].to_grid(own + growth) - self.poses[0].to_grid(own)
    }

    /// A bound on how far any of it moves. Sub-steps are short enough that a change of shape is under a cell.
    pub fn furthest_travel(&self) -> f32 {
        let [low, high] = self.reach;
        let corners = [low, high, Vec2::new(low.x, high.y), Vec2::new(high.x, low.y)];
        let moves = corners.map(|corner| self.poses[1].to_grid(self.poses[0].to_own(corner)).distance(corner));
        moves.into_iter().fold(0.0, f32::max) + f32::from(!Arc::ptr_eq(&self.sdfs[0], &self.sdfs[1]))
    }

    /// Walks from `from`, at the start of the sub-step, towards `to`, at its end, sliding along whatever is met.
    /// The walk is in the solid's own frame, so neither can pass through the other, however fast.
    #[inline]
    pub fn sweep(&self, from: Vec2, to: Vec2) -> Option<SweepHit> {
        if from.max(to).cmplt(self.reach[0]).any() || from.min(to).cmpgt(self.reach[1]).any() {
            return None;
        }
        let (sdf, mut at) = (&self.sdfs[1], self.poses[0].to_own(from));
        let mut rest = self.poses[1].to_own(to) - at;
        let mut normal = None;
        let mut clearance = sdf.distance(at);
        loop {
            let length = rest.length();
            if clearance - length >= CLEARANCE {
                at += rest;
                break;
            }
            let stride = (clearance.min(BAND) - CLEARANCE).max(STRIDE);
            let step = if length > stride { rest * (stride / length) } else { rest };
            let (next, next_clearance, met) = lift_out(sdf, at + step);
            rest -= step;
            if let Some(met) = met {
                (rest, normal) = (rest - met * rest.dot(met).min(0.0), Some(met));
            }
            // Wedged in a corner: stay at the last free place.
            if next_clearance < clearance.min(0.0) {
                break;
            }
            (at, clearance) = (next, next_clearance);
            if length <= stride || length.is_nan() {
                break;
            }
        }
        normal.map(|normal| SweepHit { at: self.poses[1].to_grid(at), normal: self.poses[1].turn.rotate(normal) })
    }
}

/// The nearest clear place, its distance, and the surface's normal if `at` was not clear.
fn lift_out(sdf: &Sdf, mut at: Vec2) -> (Vec2, f32, Option<Vec2>) {
    let mut met = None;
    for _ in 0..3 {
        let (distance, gradient) = sdf.slope(at);
        if distance >= if met.is_some() { 0.5 * CLEARANCE } else { CLEARANCE } {
            return (at, distance, met);
        }
        let normal = gradient.normalize_or_zero();
        (at, met) = (at + normal * (CLEARANCE - distance), Some(normal));
    }
    (at, sdf.distance(at), met)
}
