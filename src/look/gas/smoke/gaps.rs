//! The chinks that are left between puffs.

use std::collections::HashSet;

use crate::geom::contour;
use crate::geom::ease::smoothstep_between as ease;
use crate::geom::field::Field;

/// A gap starts to close once it is under this many lines across.
const GAP: f32 = 7.0;

/// Shrinks each small gap in a mass, and thins the line round it, so that it closes cleanly and leaves no blot.
pub fn close_gaps(cover: &mut Field, inked: &mut Field, line: f32) {
    let (lattice, least) = (cover.lattice, line.max(cover.lattice.step as f32));
    for crossings in contour::trace(cover, 0.0) {
        let points = Vec::from_iter(crossings.iter().map(|crossing| crossing.at));
        let area = -contour::area(&points) as f32;
        let smallness = if area > 0.0 { ease(GAP * least, 0.4 * GAP * least, area.sqrt()) } else { 0.0 };
        if smallness > 0.0 {
            let mut gap = HashSet::<usize>::from_iter(crossings.iter().map(|crossing| crossing.outside));
            let mut front = Vec::from_iter(gap.iter().copied());
            while let Some(node) = front.pop() {
                let around = [node - 1, node + 1, node - lattice.width, node + lattice.width];
                front.extend(around.into_iter().filter(|&next| cover.values[next] <= 0.0 && gap.insert(next)));
            }
            for node in gap {
                let ink = (inked.values[node] - cover.values[node]) * (1.0 - smallness);
                cover.values[node] += smallness * least;
                inked.values[node] = cover.values[node] + ink;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use kurbo::{Point, Rect};

    use super::*;
    use crate::geom::field::Lattice;

    #[test]
    fn a_chink_is_never_a_blot_and_a_wide_gap_keeps_its_line() {
        for radius in [1.0, 2.5, 4.0, 6.0, 20.0] {
            let lattice = Lattice::covering(Rect::new(-40.0, -40.0, 40.0, 40.0), 1.0);
            let mut cover = Field::from_fn(lattice, |at| at.distance(Point::ZERO) as f32 - radius);
            let mut inked = cover.map(|distance| distance + 3.0);
            close_gaps(&mut cover, &mut inked, 3.0);
            let [bare, clear] = [cover, inked].map(|field| field.values.iter().filter(|&&it| it < 0.0).count() as f32);
            assert!(clear >= 0.5 * bare && (radius < 20.0 || (bare.sqrt() - clear.sqrt()) > 5.0), "{clear} of {bare}");
        }
    }
}
