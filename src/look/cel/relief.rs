//! Round shapes added to each other, as a field that is about the distance inside their common outline.

use kurbo::{Point, Rect};

use super::brush::Polygon;
use crate::geom::contour::{self, Crossing};
use crate::geom::field::{Field, Lattice};

/// The field is kept up to this many steps outside the outline.
const MARGIN: f64 = 2.0;
/// An outline round less than this many squares of the lattice is left out.
const MIN_AREA: f64 = 0.6;

/// All the discs from one to another.
#[derive(Clone, Copy)]
pub struct Capsule {
    pub ends: [Point; 2],
    pub radii: [f64; 2],
}

impl Capsule {
    pub fn bounds(&self) -> Rect {
        let [one, other] =
            [0, 1].map(|end| Rect::from_points(self.ends[end], self.ends[end]).inset(self.radii[end].max(0.0)));
        one.union(other)
    }

    /// Replaces each value within `margin` of it, given that and about how far inside it the node is.
    #[inline]
    pub fn combine(&self, field: &mut Field, margin: f64, with: impl Fn(f32, f32) -> f32) {
        let lattice = field.lattice;
        let [columns, rows] = lattice.within(self.bounds().inset(margin));
        let (axis, [first, last]) = (self.ends[1] - self.ends[0], self.radii.map(|radius| radius as f32));
        let ([along_x, along_y], step) = ([axis.x as f32, axis.y as f32], lattice.step as f32);
        let per_square = (along_x * along_x + along_y * along_y).max(f32::EPSILON).recip();
        for row in rows {
            let start = lattice.node(columns.start, row) - self.ends[0];
            let (left, y) = (start.x as f32, start.y as f32);
            for (value, column) in field.values[row * lattice.width..][columns.clone()].iter_mut().zip(0..) {
                let x = left + step * column as f32;
                let t = ((x * along_x + y * along_y) * per_square).clamp(0.0, 1.0);
                let (x, y) = (x - t * along_x, y - t * along_y);
                *value = with(*value, first + t * (last - first) - (x * x + y * y).sqrt());
            }
        }
    }
}

#[derive(Clone)]
pub struct Relief(pub Field);

impl Relief {
    /// Empty, with room for shapes in `bounds`.
    pub fn over(bounds: Rect, step: f64) -> Self {
        Self(Field::filled(Lattice::covering(bounds.inset(step), step), (-MARGIN * step) as f32))
    }

    pub fn add(&mut self, shape: &Capsule) {
        let margin = MARGIN * self.0.lattice.step;
        shape.combine(&mut self.0, margin, f32::max);
    }

    /// Clockwise round what is filled. Each point is averaged with its neighbours, which takes out the lattice's ripple.
    pub fn outlines(&self) -> Vec<Polygon> {
        let smoothed = |line: Vec<Crossing>| {
            let at = |index: usize| line[index % line.len()].at;
            Vec::from_iter((0..line.len()).map(|index| at(index).midpoint(at(index + 2)).midpoint(at(index + 1))))
        };
        let outlines = contour::trace(&self.0, 0.0).into_iter().map(smoothed);
        outlines.filter(|outline| contour::area(outline).abs() > MIN_AREA * self.0.lattice.step.powi(2)).collect()
    }
}
