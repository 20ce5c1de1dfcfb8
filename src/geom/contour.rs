//! The closed lines along which a field has a given value.

use kurbo::Point;

use super::field::Field;

/// Where a contour passes between two nodes.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub at: Point,
    /// The index of the one that is below the level.
    pub outside: usize,
}

/// Marching squares (after Lorensen and Cline 1987). The lattice's rim counts as below `level`, so every contour
/// closes. With y down, each runs clockwise round what is above it: its area is positive, and a hole's negative.
pub fn trace(field: &Field, level: f32) -> Vec<Vec<Crossing>> {
    let (width, values) = (field.lattice.width, &field.values);
    let mut inside: Vec<bool> = values.iter().map(|&value| value > level).collect();
    inside[..width].fill(false);
    inside[values.len() - width..].fill(false);
    inside.chunks_mut(width).for_each(|row| (row[0], row[width - 1]) = (false, false));

    let node = |index: usize| field.lattice.node(index % width, index / width);
    let mut passed = vec![false; values.len()];
    let mut contours = Vec::new();
    // Every contour passes the left side of some inside node.
    for start in 1..values.len() {
        if inside[start] <= inside[start - 1] || passed[start] {
            continue;
        }
        let mut contour = Vec::new();
        let (mut within, mut out, mut ahead) = (start, -1, -(width as isize));
        loop {
            let outside = within.wrapping_add_signed(out);
            let fraction = (values[within] - level) / (values[within] - values[outside].min(level));
            contour.push(Crossing { at: node(within).lerp(node(outside), fraction.into()), outside });
            passed[within] |= out == -1;
            let [next, across] = [within, outside].map(|index| index.wrapping_add_signed(ahead));
            let joined = || values[within] + values[outside] + values[next] + values[across] > 4.0 * level;
            (within, out, ahead) = match (inside[next], inside[across]) {
                (true, true) => (across, -ahead, out),
                (false, true) if joined() => (across, -ahead, out),
                (true, false) => (next, out, ahead),
                (false, _) => (within, ahead, -out),
            };
            if (within, out) == (start, -1) {
                break;
            }
        }
        contours.push(contour);
    }
    contours
}

/// The area inside a closed line, positive if it runs clockwise with y down.
pub fn area(points: &[Point]) -> f64 {
    let Some(&origin) = points.first() else { return 0.0 };
    0.5 * points.windows(2).map(|pair| (pair[0] - origin).cross(pair[1] - origin)).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use kurbo::Rect;

    use super::*;
    use crate::geom::{field::Lattice, random};

    fn areas(field: &Field) -> Vec<f64> {
        let places = |contour: &Vec<Crossing>| contour.iter().map(|crossing| crossing.at).collect::<Vec<_>>();
        trace(field, 0.0).iter().map(|contour| area(&places(contour))).collect()
    }

    #[test]
    fn a_ring_has_the_areas_of_its_two_circles() {
        let lattice = Lattice::covering(Rect::new(-50.0, -50.0, 50.0, 50.0), 1.0);
        let found = areas(&Field::from_fn(lattice, |node| (10.0 - (node.to_vec2().length() - 30.0).abs()) as f32));
        assert_eq!(found.len(), 2);
        assert!((found[0] / (PI * 1600.0) - 1.0).abs() < 1e-3 && (found[1] / (PI * 400.0) + 1.0).abs() < 2e-3);
    }

    #[test]
    fn noise_full_of_saddles_is_half_inside() {
        let lattice = Lattice::covering(Rect::new(0.0, 0.0, 200.0, 200.0), 1.0);
        let noise = Field::from_fn(lattice, |node| random::signed(node.x as u64, node.y as u64));
        assert!((areas(&noise).iter().sum::<f64>() / 40_000.0 - 0.5).abs() < 0.02);
    }
}
