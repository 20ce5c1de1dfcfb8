//! Automatic skin weights by bone heat (Baran and Popović 2007): each bone warms the part of the shape that is nearest
//! to it, and the warmth spreads only through the shape, so one finger never drags its neighbour.

use kurbo::{Line, ParamCurve, ParamCurveNearest, Point, Shape};
use nalgebra::DMatrix;
use nalgebra_sparse::factorization::CscCholesky;
use nalgebra_sparse::{CooMatrix, CscMatrix};

use super::field::{Field, Lattice};
use super::polyline::Polyline;
use super::sites::{Sites, bounds_of};
use super::skinning::Influence;

/// About this many nodes fill a shape, unless it is so thin that its lattice would be wider than `MAX_NODES_ACROSS`.
const NODES: f64 = 4000.0;
const MAX_NODES_ACROSS: f64 = 300.0;
/// A part that sees no bone is warmed this much by the nearest, in case it is an island.
const UNSEEN: f64 = 1e-3;
const LEAST_WEIGHT: f64 = 1e-4;

pub struct Weights {
    /// Each node's row in `warmth`, if it is in the shape.
    rows: Field<Option<usize>>,
    /// A column for each bone.
    warmth: DMatrix<f64>,
}

impl Weights {
    /// The more `heat`, the narrower the blend at each joint; at 1 it is about as wide as the limb.
    pub fn new(outlines: &[Polyline], bones: &[Line], heat: f64) -> Self {
        let (rows, nodes) = number_nodes(outlines);
        let (lattice, count) = (rows.lattice, nodes.len());
        let (mut matrix, mut sources) = (CooMatrix::new(count, count), DMatrix::zeros(count, bones.len()));
        for (row, &node) in nodes.iter().enumerate() {
            let (nearest, closeness) = nearest_bones(&rows, node, bones);
            let warming = heat * closeness * lattice.step * lattice.step;
            nearest.iter().for_each(|&bone| sources[(row, bone)] = warming / nearest.len() as f64);
            matrix.push(row, row, warming + 1e-12);
            for (x, y) in [(-1.0, 0.0), (1.0, 0.0), (0.0, -1.0), (0.0, 1.0)] {
                if let Some(other) = row_near(&rows, node + kurbo::Vec2::new(x, y) * lattice.step) {
                    matrix.push(row, row, 1.0);
                    matrix.push(row, other, -1.0);
                }
            }
        }
        let factors = CscCholesky::factor(&CscMatrix::from(&matrix));
        Self { rows, warmth: factors.map(|factors| factors.solve(&sources)).unwrap_or(sources) }
    }

    /// The weights of the bones at a point on or inside the outlines.
    pub fn at(&self, point: Point) -> Vec<Influence> {
        let corners = self.rows.lattice.corners(point);
        let warmth = |bone: usize| {
            let known = corners.iter().filter_map(|&(node, fraction)| Some((self.rows.values[node]?, fraction)));
            Influence {
                bone,
                weight: known.map(|(row, fraction)| self.warmth[(row, bone)] * f64::from(fraction)).sum(),
            }
        };
        let mut influences: Vec<Influence> = (0..self.warmth.ncols()).map(warmth).collect();
        influences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        influences[0].weight = influences[0].weight.max(1e-12);
        let least = LEAST_WEIGHT * influences[0].weight;
        influences.retain(|influence| influence.weight >= least);
        let total: f64 = influences.iter().map(|influence| influence.weight).sum();
        influences.iter_mut().for_each(|influence| influence.weight /= total);
        influences
    }
}

/// The nodes in the shape or beside its outline, numbered along its longer side so that the matrix's band is narrow.
fn number_nodes(outlines: &[Polyline]) -> (Field<Option<usize>>, Vec<Point>) {
    let bounds = bounds_of(outlines);
    let area: f64 = outlines.iter().map(|outline| outline.to_curves().area().abs()).sum();
    let step = (area.min(bounds.area()) / NODES).sqrt().max(bounds.size().max_side() / MAX_NODES_ACROSS).max(0.01);
    let lattice = Lattice::covering(bounds.inset(step), step);
    let mut inside = Field::filled(lattice, false);
    let sites = Sites { origin: lattice.node(0, 0), spacing: step, size: [lattice.width, lattice.height] };
    for (row, columns) in sites.runs_inside(outlines) {
        inside.values[row * lattice.width..][columns].fill(true);
    }
    for point in outlines.iter().flat_map(|outline| outline.resampled(2 + (2.0 * outline.length() / step) as usize)) {
        lattice.corners(point).into_iter().for_each(|(node, _)| inside.values[node] = true);
    }
    let mut nodes: Vec<(usize, Point)> = lattice.nodes().enumerate().filter(|&(node, _)| inside.values[node]).collect();
    if lattice.width > lattice.height {
        nodes.sort_by_key(|&(node, _)| node % lattice.width);
    }
    let mut rows = Field::filled(lattice, None);
    nodes.iter().enumerate().for_each(|(row, &(node, _))| rows.values[node] = Some(row));
    (rows, nodes.into_iter().map(|(_, at)| at).collect())
}

/// The row of the node nearest to `point`.
fn row_near(rows: &Field<Option<usize>>, point: Point) -> Option<usize> {
    let (node, _) = rows.lattice.corners(point).into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    rows.values[node].filter(|_| rows.lattice.bounds().contains(point))
}

/// The nearest bone that `node` can see through the shape, with any that tie, and one over its distance squared.
fn nearest_bones(rows: &Field<Option<usize>>, node: Point, bones: &[Line]) -> (Vec<usize>, f64) {
    let step = rows.lattice.step;
    let foot = |bone: &Line| if bone.p0 == bone.p1 { bone.p0 } else { bone.eval(bone.nearest(node, 0.0).t) };
    let mut feet: Vec<(usize, Point)> = bones.iter().map(foot).enumerate().collect();
    feet.sort_by(|a, b| node.distance_squared(a.1).total_cmp(&node.distance_squared(b.1)));
    let is_seen = |foot: Point| {
        let strides = (node.distance(foot) / step).ceil();
        (1..=strides as u32).all(|stride| row_near(rows, node.lerp(foot, f64::from(stride) / strides)).is_some())
    };
    let seen = feet.iter().position(|&(_, foot)| is_seen(foot));
    let candidates = &feet[seen.unwrap_or(0)..];
    let distance = node.distance(candidates[0].1);
    let ties = candidates.iter().take_while(|(_, foot)| node.distance(*foot) <= distance + 1e-6);
    (ties.map(|&(bone, _)| bone).collect(), seen.map_or(UNSEEN, |_| 1.0) / distance.max(0.5 * step).powi(2))
}

#[cfg(test)]
mod tests {
    use kurbo::BezPath;

    use super::*;

    fn weights(outline: &str, bones: &[Line]) -> Weights {
        Weights::new(&Polyline::flatten(&BezPath::from_svg(outline).unwrap()), bones, 1.0)
    }

    fn fraction(weights: &Weights, bone: usize, x: f64, y: f64) -> f64 {
        weights.at(Point::new(x, y)).iter().filter(|influence| influence.bone == bone).map(|one| one.weight).sum()
    }

    #[test]
    fn a_limb_passes_smoothly_from_one_bone_to_the_next_and_is_shared_evenly_at_the_joint() {
        let bones = [Line::new((-200.0, 0.0), (0.0, 0.0)), Line::new((0.0, 0.0), (200.0, 0.0))];
        let weights = weights("M-220 -30 H220 V30 H-220 Z", &bones);
        let along: Vec<f64> = (-22..=22).map(|step| fraction(&weights, 1, 10.0 * f64::from(step), 30.0)).collect();
        assert!(along.windows(2).all(|pair| (-1e-9..0.3).contains(&(pair[1] - pair[0]))), "{along:?}");
        assert!(along[0] == 0.0 && along[44] == 1.0 && (along[22] - 0.5).abs() < 0.01, "{along:?}");
    }

    #[test]
    fn a_bone_leaves_alone_what_is_near_it_only_across_a_gap() {
        // The thick prong's inner edge is 12 from the thin prong's bone, and 70 from its own.
        let bones = [Line::new((10.0, 280.0), (10.0, 10.0)), Line::new((92.0, 280.0), (92.0, 10.0))];
        let weights = weights("M0 0 H80 V260 H90 V0 H110 V300 H0 Z", &bones);
        assert!(fraction(&weights, 0, 80.0, 40.0) > 0.98 && fraction(&weights, 1, 90.0, 40.0) > 0.98);
    }

    #[test]
    fn an_island_goes_with_the_nearest_bone() {
        let bones = [Line::new((0.0, 0.0), (100.0, 0.0)), Line::new((100.0, 0.0), (200.0, 0.0))];
        assert_eq!(fraction(&weights("M0 -20 H200 V20 H0 Z M170 60 h20 v20 h-20 z", &bones), 1, 180.0, 60.0), 1.0);
    }
}
