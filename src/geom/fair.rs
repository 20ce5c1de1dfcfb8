//! Takes the wobble out of a line of evenly spaced points.

use kurbo::{Point, Vec2};

/// How one point takes part.
#[derive(Clone, Copy, Debug)]
pub struct Knot {
    pub at: Point,
    /// How firmly it keeps its place; 1 as a rule.
    pub grip: f64,
    /// The length over which bends are ironed out here, in steps. At 0 the line may have a corner.
    pub stiffness: f64,
}

/// Minimises Σ grip·|x − at|² + stiffness⁴·|Δ²x|², the smoother of Whittaker 1923.
pub fn fair(knots: &[Knot], closed: bool) -> Vec<Point> {
    let count = knots.len();
    if !closed || count == 0 {
        return solve(knots);
    }
    // A knot's pull dies away within a few stiffnesses, so a closed line is an open one that overlaps itself.
    let overlap = 2 + 10 * knots.iter().map(|knot| knot.stiffness.ceil() as usize).max().unwrap_or(0);
    let unrolled = knots.iter().cycle().skip(count - overlap % count).take(count + 2 * overlap);
    solve(&unrolled.copied().collect::<Vec<_>>())[overlap..][..count].to_vec()
}

/// Gaussian elimination on the five-diagonal normal equations.
fn solve(knots: &[Knot]) -> Vec<Point> {
    let count = knots.len();
    // Each row from its diagonal rightwards, and two spare rows so that the last need no special case.
    let mut rows: Vec<([f64; 3], Vec2)> =
        knots.iter().map(|knot| ([knot.grip, 0.0, 0.0], knot.grip * knot.at.to_vec2())).collect();
    rows.extend([([1.0, 0.0, 0.0], Vec2::ZERO); 2]);
    for index in 1..count.saturating_sub(1) {
        let cost = knots[index].stiffness.powi(4);
        for (row, fractions) in rows[index - 1..].iter_mut().zip([[1.0, -2.0, 1.0], [4.0, -2.0, 0.0], [1.0, 0.0, 0.0]])
        {
            row.0.iter_mut().zip(fractions).for_each(|(entry, fraction)| *entry += cost * fraction);
        }
    }
    for index in 0..count {
        let ([pivot, near, far], side) = rows[index];
        let (next, after) = (near / pivot, far / pivot);
        rows[index + 1].0[0] -= next * near;
        rows[index + 1].0[1] -= next * far;
        rows[index + 1].1 -= next * side;
        rows[index + 2].0[0] -= after * far;
        rows[index + 2].1 -= after * side;
    }
    for index in (0..count).rev() {
        let ([pivot, near, far], side) = rows[index];
        rows[index].1 = (side - near * rows[index + 1].1 - far * rows[index + 2].1) / pivot;
    }
    rows[..count].iter().map(|row| row.1.to_point()).collect()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn a_circle_shrinks_by_the_filters_gain() {
        let knots: Vec<Knot> = (0..60)
            .map(|i| Knot {
                at: (100.0 * Vec2::from_angle(f64::from(i) * TAU / 60.0)).to_point(),
                grip: 1.0,
                stiffness: 6.0,
            })
            .collect();
        let gain = 1.0 / (1.0 + 6f64.powi(4) * (2.0 - 2.0 * (TAU / 60.0).cos()).powi(2));
        assert!(fair(&knots, true).iter().all(|point| (point.to_vec2().length() - 100.0 * gain).abs() < 0.1));
    }

    #[test]
    fn a_zigzag_is_ironed_flat_and_a_hinge_keeps_its_corner() {
        let knot = |i: i32| Knot {
            at: Point::new(i.into(), f64::from(i.abs()) + if i % 2 == 0 { 0.5 } else { -0.5 }),
            grip: 1.0,
            stiffness: if i == 0 { 0.0 } else { 8.0 },
        };
        let faired = fair(&(-40..=40).map(knot).collect::<Vec<_>>(), false);
        assert!(faired.iter().all(|point| (point.y - point.x.abs()).abs() < 0.1));
    }
}
