//! The part of a sheet that is nearest the viewer, at each node of a lattice.

use glam::{Vec2, Vec4Swizzles};
use kurbo::{BezPath, Point, Rect};

use super::curves;
use super::surface::{SheetSurface, SheetVertex};
use crate::geom::contour;
use crate::geom::field::{Field, Lattice};
use crate::geom::polyline::Polyline;
use crate::look::outline::smooth;

/// What is seen goes on this many nodes past the sheet's edge, so that its outline alone cuts every shape.
const BLEED: usize = 3;
const MAX_NODES: f64 = 1e6;
/// A shape of fewer nodes than this is a speck, and is left out.
const SPECK: f64 = 8.0;

pub struct DepthBuffer {
    lattice: Lattice,
    nodes: Vec<Option<Fragment>>,
}

#[derive(Clone, Copy)]
pub struct Fragment {
    /// With its normal towards the viewer.
    pub vertex: SheetVertex,
    pub is_back: bool,
    /// False just past the sheet's edge.
    is_covered: bool,
}

impl DepthBuffer {
    /// Of `area` alone, with nodes `step` apart unless that would make too many.
    pub fn of(surface: &SheetSurface, area: Rect, step: f64) -> Self {
        let step = step.max((area.area() / MAX_NODES).sqrt());
        let lattice = Lattice::covering(area.inset((BLEED + 1) as f64 * step), step);
        let mut buffer = Self { lattice, nodes: vec![None; lattice.width * lattice.height] };
        surface.triangles.iter().for_each(|&triangle| buffer.add(surface.corners(triangle), surface.facing(triangle)));
        for _ in 0..BLEED {
            let (nodes, width) = (&buffer.nodes, lattice.width);
            let bled = (width..nodes.len() - width).filter(|&index| nodes[index].is_none()).filter_map(|index| {
                let beside = [index - 1, index + 1, index - width, index + width].into_iter().find_map(|i| nodes[i])?;
                Some((index, Fragment { is_covered: false, ..beside }))
            });
            bled.collect::<Vec<_>>().into_iter().for_each(|(index, fragment)| buffer.nodes[index] = Some(fragment));
        }
        buffer
    }

    fn add(&mut self, [a, b, c]: [SheetVertex; 3], area: f32) {
        let bounds = Rect::from_points(a.place(), b.place()).union_pt(c.place());
        for (index, node) in self.lattice.nodes_in(bounds).filter(|_| area != 0.0) {
            let [to_a, to_b, to_c] = [a, b, c].map(|vertex| vertex.seen.xy() - Vec2::new(node.x as f32, node.y as f32));
            let weights = [to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)].map(|part| part / area);
            if weights.iter().any(|&weight| weight < 0.0) {
                continue;
            }
            let mut vertex = a * weights[0] + b * weights[1] + c * weights[2];
            if self.nodes[index].is_none_or(|other| other.vertex.seen.z <= vertex.seen.z) {
                vertex.normal *= area.signum();
                self.nodes[index] = Some(Fragment { vertex, is_back: area < 0.0, is_covered: true });
            }
        }
    }

    pub fn step(&self) -> f64 {
        self.lattice.step
    }

    /// How near the cloth at a place is, if there is any.
    pub fn depth(&self, at: Point) -> Option<f32> {
        let nearest = self.lattice.corners(at).into_iter().max_by(|one, other| one.1.total_cmp(&other.1))?.0;
        self.nodes[nearest].filter(|fragment| fragment.is_covered).map(|fragment| fragment.vertex.seen.z)
    }

    /// Where `measure` is above 0, with bends shorter than `smoothing` nodes smoothed out.
    pub fn region(&self, smoothing: f64, measure: impl Fn(&Fragment) -> f32) -> BezPath {
        let values = self.nodes.iter().map(|node| node.as_ref().map_or(-1.0, &measure)).collect();
        let traced = contour::trace(&Field { lattice: self.lattice, values }, 0.0);
        let step = self.step();
        curves(traced.into_iter().filter_map(|crossings| {
            let mut line = Polyline::new(crossings.iter().map(|crossing| crossing.at).collect(), true);
            (contour::area(&line.points).abs() > SPECK * step * step).then(|| {
                smooth(&mut line, step, smoothing * step);
                line.points
            })
        }))
    }
}
