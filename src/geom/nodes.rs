//! A path as nodes with handles, for editing.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::i_shape::float::area::Area;
use kurbo::{BezPath, CubicBez, ParamCurve, ParamCurveNearest, PathEl, PathSeg, Point};

use super::fit::direction;
use super::polyline::Polyline;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub at: Point,
    /// Towards the node before and the node after. On a straight side a handle lies on its node.
    pub handles: [Point; 2],
}

impl Node {
    fn corner(at: Point) -> Self {
        Self { at, handles: [at; 2] }
    }

    pub fn move_to(&mut self, to: Point) {
        *self = Self { at: to, handles: self.handles.map(|handle| to + (handle - self.at)) };
    }

    /// Moves one handle. If the node was smooth and is to stay so, the other swings with it.
    pub fn move_handle(&mut self, side: usize, to: Point, keep_smooth: bool) {
        let [moved, other] = [side, 1 - side].map(|side| self.handles[side] - self.at);
        if keep_smooth && direction(moved).dot(direction(other)) < -0.995 {
            self.handles[1 - side] = self.at - direction(to - self.at) * other.hypot();
        }
        self.handles[side] = to;
    }
}

/// One connected piece of a path, with at least two nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub nodes: Vec<Node>,
    pub closed: bool,
}

/// The point of a path that is nearest to some other.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub chain: usize,
    /// The index of the node before it, plus the curve's parameter from there.
    pub place: f64,
    pub distance: f64,
}

pub fn chains(curves: &BezPath) -> Vec<Chain> {
    curves.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))).filter_map(Chain::new).collect()
}

pub fn curves(chains: &[Chain]) -> BezPath {
    chains.iter().flat_map(Chain::to_curves).collect()
}

pub fn nearest(chains: &[Chain], point: Point) -> Option<Spot> {
    let spots = chains.iter().enumerate().map(|(index, chain)| Spot { chain: index, ..chain.nearest(point) });
    spots.min_by(|a, b| a.distance.total_cmp(&b.distance))
}

impl Chain {
    fn new(parts: &[PathEl]) -> Option<Self> {
        let mut nodes = vec![Node::corner(parts.first()?.end_point()?)];
        for segment in kurbo::segments(parts.iter().copied()) {
            let mut node = Node::corner(segment.end());
            if !matches!(segment, PathSeg::Line(_)) {
                let cubic = segment.to_cubic();
                (nodes.last_mut()?.handles[1], node.handles[0]) = (cubic.p1, cubic.p2);
            }
            nodes.push(node);
        }
        let closed = nodes.len() > 2 && nodes[0].at.distance(nodes.last()?.at) < 1e-6;
        if closed {
            nodes[0].handles[0] = nodes.pop()?.handles[0];
        }
        (nodes.len() > 1).then_some(Self { nodes, closed })
    }

    fn to_curves(&self) -> BezPath {
        let mut curves = BezPath::new();
        curves.move_to(self.nodes[0].at);
        for side in (0..self.side_count()).map(|index| self.side(index)) {
            curves.push(side.as_path_el());
        }
        if self.closed {
            curves.close_path();
        }
        curves
    }

    fn side_count(&self) -> usize {
        self.nodes.len() - usize::from(!self.closed)
    }

    fn side(&self, index: usize) -> PathSeg {
        let [from, to] = [index, index + 1].map(|index| self.nodes[index % self.nodes.len()]);
        if from.handles[1] == from.at && to.handles[0] == to.at {
            PathSeg::Line(kurbo::Line::new(from.at, to.at))
        } else {
            PathSeg::Cubic(CubicBez::new(from.at, from.handles[1], to.handles[0], to.at))
        }
    }

    fn nearest(&self, point: Point) -> Spot {
        let spots = (0..self.side_count()).map(|index| {
            let found = self.side(index).nearest(point, 1e-3);
            Spot { chain: 0, place: index as f64 + found.t, distance: found.distance_sq.sqrt() }
        });
        spots.min_by(|a, b| a.distance.total_cmp(&b.distance)).expect("a chain has a side")
    }

    /// The sides between two places. On a closed chain `to` may lie on the next lap.
    fn between(&self, from: f64, to: f64) -> impl Iterator<Item = PathSeg> {
        (from.floor() as usize..to.ceil() as usize).filter_map(move |index| {
            let [start, end] = [from, to].map(|place| (place - index as f64).clamp(0.0, 1.0));
            (end - start > 1e-6).then(|| self.side(index).subsegment(start..end))
        })
    }

    /// The sides of a closed chain from one place on to another, across the seam if need be.
    fn around(&self, from: f64, to: f64) -> impl Iterator<Item = PathSeg> {
        self.between(from, from + (to - from).rem_euclid(self.side_count() as f64))
    }

    /// Adds a node at `place`, and keeps the shape.
    pub fn insert(&mut self, place: f64) {
        let sides = self.between(0.0, place).chain(self.between(place, self.side_count() as f64));
        *self = joined(sides, self.closed).unwrap_or_else(|| self.clone());
    }

    /// Removes a node, unless the chain needs it.
    pub fn remove(&mut self, index: usize) {
        if self.nodes.len() > 2 + usize::from(self.closed) {
            self.nodes.remove(index);
        }
    }

    /// Makes a corner smooth, and a smooth node a corner.
    pub fn toggle_corner(&mut self, index: usize) {
        let count = self.nodes.len();
        let around = match self.closed {
            true => [(index + count - 1) % count, (index + 1) % count],
            false => [index.saturating_sub(1), (index + 1).min(count - 1)],
        };
        let ([before, after], at) = (around.map(|index| self.nodes[index].at), self.nodes[index].at);
        let heading = direction(after - before) / 3.0;
        let smooth = [at - heading * at.distance(before), at + heading * at.distance(after)];
        self.nodes[index].handles = if self.nodes[index].handles == [at; 2] { smooth } else { [at; 2] };
    }

    /// The chain with `patch` in place of the part that it was drawn over, whichever way it was drawn. An end of the
    /// patch further than `reach` from an open chain becomes the chain's new end.
    pub fn redrawn(&self, patch: &BezPath, reach: f64) -> Option<Self> {
        let (first, last) = (patch.segments().next()?, patch.segments().last()?);
        let (start, end) = (self.nearest(first.start()), self.nearest(last.end()));
        let count = self.side_count() as f64;
        let is_along = |spot: Spot, heading: kurbo::Vec2| {
            let index = (spot.place.floor() as usize).min(self.side_count() - 1);
            let [before, after] = [-0.01, 0.01].map(|step| self.side(index).eval(spot.place - index as f64 + step));
            (after - before).dot(heading) >= 0.0
        };
        let (forwards, from, to) = match (start.distance <= reach, end.distance <= reach) {
            (false, false) => return None,
            _ if self.closed => {
                // Either way round joins the patch's ends. It was drawn over the one that it strays less from.
                let ahead = area_between(self.around(start.place, end.place), &patch.reverse_subpaths());
                let behind = area_between(self.around(end.place, start.place), patch);
                (ahead <= behind, Some(start), Some(end))
            }
            (true, true) => (start.place <= end.place, Some(start), Some(end)),
            (true, false) => (is_along(start, first.eval(0.2) - first.start()), Some(start), None),
            (false, true) => (is_along(end, last.end() - last.eval(0.8)), None, Some(end)),
        };
        let (patch, from, to) = if forwards { (patch.clone(), from, to) } else { (patch.reverse_subpaths(), to, from) };
        let (from, to) = (from.map_or(0.0, |spot| spot.place), to.map_or(count, |spot| spot.place));
        if self.closed {
            joined(self.around(to, from).chain(patch.segments()), true)
        } else {
            joined(self.between(0.0, from).chain(patch.segments()).chain(self.between(to, count)), false)
        }
    }
}

/// The area that `sides` enclose with the way `back` to their start. Where the two cross, every lobe counts.
fn area_between(sides: impl Iterator<Item = PathSeg>, back: &BezPath) -> f64 {
    let pieces = Polyline::flatten(&BezPath::from_path_segments(sides.chain(back.segments())));
    let ring: Vec<[f64; 2]> = pieces.iter().flat_map(|piece| &piece.points).map(|point| [point.x, point.y]).collect();
    ring.simplify_shape(FillRule::NonZero).area().abs()
}

/// Joins sides end to end; each starts where the last one ended.
fn joined(sides: impl Iterator<Item = PathSeg>, closed: bool) -> Option<Chain> {
    let mut sides = sides.peekable();
    let start = sides.peek()?.start();
    let parts: Vec<PathEl> = [PathEl::MoveTo(start)].into_iter().chain(sides.map(|side| side.as_path_el())).collect();
    Chain::new(&parts).map(|chain| Chain { closed: closed || chain.closed, ..chain })
}

#[cfg(test)]
mod tests {
    use kurbo::Shape;

    use super::*;

    fn chain(data: &str) -> Chain {
        chains(&BezPath::from_svg(data).unwrap()).remove(0)
    }

    fn redrawn(line: &str, patch: &str) -> Option<Chain> {
        chain(line).redrawn(&BezPath::from_svg(patch).unwrap(), 5.0)
    }

    #[test]
    fn a_new_node_keeps_the_shape() {
        let mut shape = chain("M0 0 C40 -50 90 30 100 0 L50 80 Z");
        let area = shape.to_curves().area();
        shape.insert(0.3);
        shape.insert(3.5);
        assert_eq!((shape.nodes.len(), shape.closed), (5, true));
        assert!((shape.to_curves().area() - area).abs() < 1e-6);
    }

    #[test]
    fn a_patch_replaces_what_it_is_drawn_over_and_keeps_the_direction() {
        let bump = Some(chain("M0 0 H25 L50 30 L75 0 H100"));
        assert_eq!(redrawn("M0 0 H100", "M25 0 L50 30 L75 0"), bump);
        assert_eq!(redrawn("M0 0 H100", "M75 0 L50 30 L25 0"), bump);
        assert_eq!(redrawn("M0 0 H100", "M50 0 L90 40"), Some(chain("M0 0 H50 L90 40")));
        assert_eq!(redrawn("M0 0 H100", "M50 0 L10 40"), Some(chain("M10 40 L50 0 H100")));
        assert_eq!(redrawn("M0 0 H100", "M50 20 L90 40"), None);
    }

    #[test]
    fn a_patch_replaces_the_side_of_a_closed_shape_that_it_follows_however_many_nodes_that_has() {
        let area = |shape: &str, patch: &str| {
            let patch = BezPath::from_svg(patch).unwrap();
            let [one, other] =
                [patch.reverse_subpaths(), patch].map(|patch| chain(shape).redrawn(&patch, 5.0).unwrap());
            assert_eq!(one.to_curves().area().round(), other.to_curves().area().round());
            one.to_curves().area().round()
        };
        // The saw has most of the nodes, and most of the length.
        let saw = "M0 50 L10 0 L20 50 L30 0 L40 50 L50 0 L60 50 L70 0 L80 50 L90 0 L100 50 V150 H0 Z";
        assert_eq!(area(saw, "M0 50 L50 10 L100 50"), 12_000.0);
        assert_eq!(area(saw, "M0 50 H100"), 10_000.0);
        // Most of the way round, a little outside three sides.
        assert_eq!(area("M0 0 H100 V100 H0 Z", "M0 100 H-10 V-10 H110 V100 H100"), 13_200.0);
        // A cap that overhangs the whole shape still grows from the short stretch between its ends.
        assert_eq!(area("M0 0 H100 V100 H0 Z", "M45 0 V-10 H-50 V-200 H150 V-10 H55 V0"), 48_100.0);
        // A figure of eight has no area of its own to go by.
        assert_eq!(area("M0 0 L100 100 V0 L0 100 Z", "M0 0 H-10 V100 H0"), 1000.0);
    }

    #[test]
    fn a_patch_across_the_seam_of_a_closed_shape_takes_the_short_way() {
        let cut = redrawn("M0 0 H100 V100 H0 Z", "M50 0 L0 50").unwrap();
        assert_eq!(cut.to_curves().area().round(), 8750.0);
    }
}
