//! Carries the nodes of one closed line onto another, so that blending node by node moves each as little as it can.

use kurbo::Point;

use super::polyline::Polyline;

/// The places on the new line that a node may take, for each node.
const PLACES: usize = 3;
/// No side may come out longer than this many places, so that detail is never skipped.
const LONGEST_SIDE: usize = 2 * PLACES;

/// The points of the closed `line`, in order round it, that are nearest to `nodes` in the least squares. It is dynamic
/// time warping (Sakoe and Chiba 1978), from the node that has least far to go.
pub fn chase(nodes: &[Point], line: &Polyline) -> Vec<Point> {
    let (count, total) = (nodes.len(), PLACES * nodes.len());
    let places = line.resampled(total + 1);
    let gap = |node: usize, place: usize| nodes[node % count].distance_squared(places[place % total]);
    let nearest = |node: usize| (0..total).min_by(|&a, &b| gap(node, a).total_cmp(&gap(node, b))).unwrap_or(0);
    let fit = |&(node, place): &(usize, usize)| (0..8).map(|on| gap(node + on, place + PLACES * on)).sum::<f64>();
    let starts = (0..count).map(|node| (node, nearest(node)));
    let (first, start) = starts.min_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or((0, 0));

    // A light spring, so that nodes which a fold has bunched up spread out again.
    let spring = 0.5 * (line.length() / total as f64).powi(2);
    let mut costs = vec![f64::INFINITY; total + 1];
    costs[0] = 0.0;
    let mut sides = vec![0_u8; count * (total + 1)];
    for (node, sides) in sides.chunks_mut(total + 1).enumerate() {
        for place in (0..=total).rev() {
            let cost = |side: usize| costs[place - side] + spring * (side as f64 - PLACES as f64).powi(2);
            let side = (0..=LONGEST_SIDE.min(place)).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(0);
            (costs[place], sides[place]) = (cost(side) + gap(first + node + 1, start + place), side as u8);
        }
    }
    let (mut chased, mut place) = (nodes.to_vec(), total);
    for (node, sides) in sides.chunks(total + 1).enumerate().rev() {
        chased[(first + node + 1) % count] = places[(start + place) % total];
        place -= usize::from(sides[place]);
    }
    chased
}

#[cfg(test)]
mod tests {
    use super::*;

    fn closed(corners: &[(f64, f64)]) -> Polyline {
        Polyline::new(corners.iter().map(|&corner| corner.into()).collect(), true)
    }

    #[test]
    fn an_arm_that_grows_leaves_the_far_side_where_it_was() {
        let mut nodes = closed(&[(0.0, 0.0), (100.0, 0.0), (100.0, 200.0), (0.0, 200.0)]).resampled(121);
        nodes.pop();
        let armed = closed(&[
            (160.0, 90.0),
            (160.0, 110.0),
            (100.0, 110.0),
            (100.0, 200.0),
            (0.0, 200.0),
            (0.0, 0.0),
            (100.0, 0.0),
            (100.0, 90.0),
        ]);
        let chased = chase(&nodes, &armed);
        assert!(chased.iter().any(|node| node.x == 160.0));
        for (old, new) in nodes.iter().zip(&chased).filter(|(old, _)| old.x < 50.0) {
            assert!(old.distance(*new) < 2.0, "{old:?} went to {new:?}");
        }
    }
}
