//! From any field to the distance to one of its contours.

use super::field::Field;

/// The distance to where `field` crosses `level`, positive above it, by fast sweeping (Zhao 2005).
pub fn distance(field: &Field, level: f32) -> Field {
    let (width, height) = (field.lattice.width, field.lattice.height);
    let mut steps = field.map(|_| (width + height) as f32);
    let mut fixed = vec![false; field.values.len()];
    for index in (1..height - 1).flat_map(|row| row * width + 1..(row + 1) * width - 1) {
        let here = field.values[index] - level;
        // Along each axis, one over the distance to the nearer crossing.
        let [x, y] = [1, width].map(|stride| {
            let sides = [index - stride, index + stride].map(|other| field.values[other] - level);
            let crossed = sides.into_iter().filter(|&other| (other > 0.0) != (here > 0.0));
            crossed.map(|other| (here - other).abs() / here.abs().max(1e-6)).fold(0.0, f32::max)
        });
        if x + y > 0.0 {
            (steps.values[index], fixed[index]) = (1.0 / (x * x + y * y).sqrt(), true);
        }
    }
    for (down, right) in [(true, true), (true, false), (false, true), (false, false)] {
        let ordered = |place: usize, count: usize, rising: bool| if rising { place } else { count - 1 - place };
        for row in (1..height - 1).map(|row| ordered(row, height, down)) {
            for index in (1..width - 1).map(|column| row * width + ordered(column, width, right)) {
                if !fixed[index] {
                    let [a, b] =
                        [1, width].map(|stride| steps.values[index - stride].min(steps.values[index + stride]));
                    let gap = (a - b).abs();
                    let reached = if gap >= 1.0 { a.min(b) + 1.0 } else { 0.5 * (a + b + (2.0 - gap * gap).sqrt()) };
                    steps.values[index] = steps.values[index].min(reached);
                }
            }
        }
    }
    let step = field.lattice.step as f32;
    steps
        .values
        .iter_mut()
        .zip(&field.values)
        .for_each(|(steps, &value)| *steps *= if value > level { step } else { -step });
    steps
}

#[cfg(test)]
mod tests {
    use kurbo::{Point, Rect};

    use super::*;
    use crate::geom::field::Lattice;

    #[test]
    fn a_paraboloid_becomes_the_distance_to_its_circle() {
        let lattice = Lattice::covering(Rect::new(-60.0, -60.0, 60.0, 60.0), 1.0);
        let found = distance(&Field::from_fn(lattice, |node| -node.to_vec2().hypot2() as f32), -900.0);
        for point in [(0.0, 12.0), (21.0, 21.0), (-35.0, 40.0), (55.0, -3.0)].map(Point::from) {
            assert!((f64::from(found.at(point)) - (30.0 - point.to_vec2().length())).abs() < 0.5, "{point}");
        }
    }
}
