//! Values on a regular lattice over part of the plane.

use std::ops::{Add, Mul, Range};

use kurbo::{Point, Rect};

/// Nodes lie at the centres of squares tiled from the origin, so two lattices of one step share their nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    first: Point,
    pub step: f64,
    pub width: usize,
    pub height: usize,
}

impl Lattice {
    /// The smallest whose outermost nodes lie outside `area`.
    pub fn covering(area: Rect, step: f64) -> Self {
        let span = |low: f64, high: f64| {
            let first = (low / step - 0.5).ceil() - 1.0;
            ((first + 0.5) * step, ((high / step - 0.5).floor() - first) as usize + 2)
        };
        let ((x, width), (y, height)) = (span(area.x0, area.x1), span(area.y0, area.y1));
        Self { first: Point::new(x, y), step, width: width.max(2), height: height.max(2) }
    }

    #[inline]
    pub fn node(&self, column: usize, row: usize) -> Point {
        Point::new(self.first.x + column as f64 * self.step, self.first.y + row as f64 * self.step)
    }

    /// Every node, row by row.
    pub fn nodes(self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(move |row| (0..self.width).map(move |column| self.node(column, row)))
    }

    /// The squares of all its nodes together.
    pub fn bounds(&self) -> Rect {
        Rect::from_points(self.first, self.node(self.width - 1, self.height - 1)).inset(0.5 * self.step)
    }

    /// The columns and the rows of the nodes in `area`.
    pub fn within(&self, area: Rect) -> [Range<usize>; 2] {
        let span = |low: f64, high: f64, first: f64, count: usize| {
            let end = (((high - first) / self.step + 1.0) as usize).min(count);
            (((low - first) / self.step).ceil() as usize).min(end)..end
        };
        [span(area.x0, area.x1, self.first.x, self.width), span(area.y0, area.y1, self.first.y, self.height)]
    }

    /// The index and place of each node in `area`.
    pub fn nodes_in(self, area: Rect) -> impl Iterator<Item = (usize, Point)> {
        let [columns, rows] = self.within(area);
        rows.flat_map(move |row| columns.clone().map(move |column| (row * self.width + column, self.node(column, row))))
    }

    /// The four nodes round `point`, each with its bilinear weight. Past the rim, those nearest to it.
    #[inline(always)]
    pub fn corners(&self, point: Point) -> [(usize, f32); 4] {
        let split = |offset: f64, count: usize| {
            let place = offset as f32 / self.step as f32;
            let whole = (place as i32).min(count as i32 - 2).max(0);
            (whole as usize, (place - whole as f32).clamp(0.0, 1.0))
        };
        let ((column, x), (row, y)) =
            (split(point.x - self.first.x, self.width), split(point.y - self.first.y, self.height));
        let (above, below) = (row * self.width + column, (row + 1) * self.width + column);
        [(above, (1.0 - x) * (1.0 - y)), (above + 1, x * (1.0 - y)), (below, (1.0 - x) * y), (below + 1, x * y)]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field<T = f32> {
    pub lattice: Lattice,
    /// Row by row.
    pub values: Vec<T>,
}

impl<T: Copy> Field<T> {
    pub fn filled(lattice: Lattice, value: T) -> Self {
        Self { lattice, values: vec![value; lattice.width * lattice.height] }
    }

    pub fn from_fn(lattice: Lattice, value_at: impl FnMut(Point) -> T) -> Self {
        Self { lattice, values: lattice.nodes().map(value_at).collect() }
    }

    pub fn map<U>(&self, change: impl FnMut(T) -> U) -> Field<U> {
        Field { lattice: self.lattice, values: self.values.iter().copied().map(change).collect() }
    }
}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Field<T> {
    /// The bilinear value at `point`.
    #[inline]
    pub fn at(&self, point: Point) -> T {
        let [a, b, c, d] = self.lattice.corners(point);
        let fraction = |(index, weight): (usize, f32)| self.values[index] * weight;
        (fraction(a) + fraction(b)) + (fraction(c) + fraction(d))
    }

    /// Shares `amount` among the nodes round `point`.
    #[inline(always)]
    pub fn deposit(&mut self, point: Point, amount: T) {
        for &(index, weight) in &self.lattice.corners(point) {
            self.values[index] = self.values[index] + amount * weight;
        }
    }
}

impl Field {
    /// A Gaussian blur of deviation `sigma`, done as diffusion so that nothing crosses a node where `open` is 0:
    /// each such node is a mirror. The values there, and on the rim, must be 0.
    pub fn blur(&mut self, sigma: f64, open: &Field) {
        let variance = (sigma / self.lattice.step).powi(2) as f32;
        // A rate above a third would let the finest ripple through.
        let passes = (1.5 * variance).ceil();
        let rate = 0.5 * variance / passes;
        let mut next = vec![0.0; self.values.len()];
        for stride in [1, self.lattice.width].into_iter().cycle().take(2 * passes as usize) {
            let count = next.len() - 2 * stride;
            let [before, here, after] = [0, stride, 2 * stride].map(|start| &self.values[start..][..count]);
            let [open_before, open_here, open_after] =
                [0, stride, 2 * stride].map(|start| &open.values[start..][..count]);
            for (i, value) in next[stride..][..count].iter_mut().enumerate() {
                let inflow = before[i] + after[i] - (open_before[i] + open_after[i]) * here[i];
                *value = open_here[i] * (here[i] + rate * inflow);
            }
            std::mem::swap(&mut self.values, &mut next);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lattice() -> Lattice {
        Lattice::covering(Rect::new(-60.0, -60.0, 60.0, 60.0), 2.0)
    }

    #[test]
    fn sampling_is_exact_for_a_plane() {
        let field = Field::from_fn(lattice(), |point| (3.0 * point.x - point.y) as f32);
        assert!((field.at(Point::new(10.3, -7.9)) - 38.8).abs() < 1e-4);
    }

    #[test]
    fn a_blur_keeps_the_total_and_has_the_stated_deviation() {
        let mut field = Field::filled(lattice(), 0.0);
        field.deposit(Point::new(1.0, 1.0), 1.0);
        field.blur(5.0, &Field::filled(lattice(), 1.0));
        let moment = |power| -> f64 {
            lattice()
                .nodes()
                .zip(&field.values)
                .map(|(node, &value)| (node.y - 1.0).powi(power) * f64::from(value))
                .sum()
        };
        assert!((moment(0) - 1.0).abs() < 1e-5 && (moment(2) - 25.0).abs() < 1e-3);
    }

    #[test]
    fn a_blur_does_not_cross_a_closed_column() {
        let mut field = Field::filled(lattice(), 0.0);
        field.deposit(Point::new(1.0, 1.0), 1.0);
        field.blur(5.0, &Field::from_fn(lattice(), |node| f32::from(node.x != 3.0)));
        let near_side: f32 =
            lattice().nodes().zip(&field.values).filter(|(node, _)| node.x < 3.0).map(|pair| pair.1).sum();
        assert!((near_side - 1.0).abs() < 1e-5);
    }
}
