//! Outlines on lattices.

use kurbo::{Point, Rect};

use crate::geom::field::{Field, Lattice};

/// How many times the closed line through `points` goes clockwise round each of the lattice's columns, at the height `y`.
pub fn winding_at(points: &[Point], lattice: Lattice, y: f64) -> Vec<i32> {
    let (mut turns, left) = (vec![0; lattice.width], lattice.node(0, 0).x);
    for (a, b) in points.iter().zip(points.iter().cycle().skip(1)).filter(|(a, b)| (a.y < y) != (b.y < y)) {
        let x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
        if let Some(turn) = turns.get_mut(((x - left) / lattice.step).ceil() as usize) {
            *turn += if b.y < a.y { 1 } else { -1 };
        }
    }
    (1..turns.len()).for_each(|column| turns[column] += turns[column - 1]);
    turns
}

/// The same at every node.
pub fn winding(points: &[Point], lattice: Lattice) -> Field<i32> {
    let rows = (0..lattice.height).flat_map(|row| winding_at(points, lattice, lattice.node(0, row).y));
    Field { lattice, values: rows.collect() }
}

/// The distance to the nearest of `segments`, or `reach` if that is less.
pub fn distance(segments: impl Iterator<Item = (Point, Point)>, lattice: Lattice, reach: f64) -> Field {
    let mut squares = Field::filled(lattice, (reach * reach) as f32);
    for (a, b) in segments {
        for (index, node) in lattice.nodes_in(Rect::from_points(a, b).inset(reach)) {
            squares.values[index] = squares.values[index].min(squared_distance(node, (a, b)) as f32);
        }
    }
    squares.map(f32::sqrt)
}

#[inline]
pub fn squared_distance(point: Point, (a, b): (Point, Point)) -> f64 {
    let (along, offset) = (b - a, point - a);
    (offset - along * (offset.dot(along) / along.hypot2().max(1e-18)).clamp(0.0, 1.0)).hypot2()
}
