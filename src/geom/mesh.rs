//! An outline filled with triangles.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use kurbo::{Affine, BezPath, Point, Rect, Shape};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::fit::direction;
use super::polyline::Polyline;
use super::sites::{Sites, bounds_of};

/// Past either of these, a mesh is made coarser than was asked.
const MOST_SQUARES: f64 = 65_536.0;
const LONGEST_RIM: f64 = 4096.0;
/// No two points are put closer than this along the rim, in spacings.
const CLOSEST: f64 = 0.35;
/// How far the lattice keeps from the rim, in spacings.
const CLEARANCE: f64 = 0.55;
/// The rim gets a point wherever it has turned this far since the last, as a cosine.
const TURN: f64 = 0.87;
/// A square's corners lie on one circle, so either diagonal would do. Leaning the plane picks the same in each.
const LEAN: f64 = 1.0 / 1024.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub points: Vec<Point>,
    /// Indices of `points`, clockwise with y down, so that each has a positive cross product.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Fills `outline` by the non-zero rule with a square lattice of about `spacing`, joined to the rim by a
    /// constrained Delaunay triangulation. Open pieces are closed. It is empty if the outline encloses nothing.
    pub fn fill(outline: &BezPath, spacing: f64) -> Self {
        let rims = untangled(outline);
        let (bounds, length) = (bounds_of(&rims), rims.iter().map(Polyline::length).sum::<f64>());
        if bounds.is_zero_area() {
            return Self::default();
        }
        let spacing = spacing.max((bounds.area() / MOST_SQUARES).sqrt()).max(length / LONGEST_RIM);
        // Whole squares each way, so that a rectangle becomes a plain grid.
        let [columns, rows] = [bounds.width(), bounds.height()].map(|side| (side / spacing).round().max(1.0));
        let canvas_from_lattice = Affine::scale_non_uniform(bounds.width() / columns, bounds.height() / rows)
            .then_translate(bounds.origin().to_vec2());
        let rims: Vec<Polyline> = rims
            .iter()
            .map(|rim| respaced(rim.points.iter().map(|&point| canvas_from_lattice.inverse() * point).collect()))
            .filter(|rim| rim.points.len() > 2)
            .collect();
        let mut mesh = triangulate(&rims, &lattice_inside(&rims, Rect::new(0.0, 0.0, columns, rows)));
        mesh.points.iter_mut().for_each(|point| *point = canvas_from_lattice * *point);
        mesh
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [Point; 3] {
        triangle.map(|index| self.points[index as usize])
    }
}

/// The borders of what `outline` fills: closed lines that don't cross.
fn untangled(outline: &BezPath) -> Vec<Polyline> {
    let pairs = |line: &Polyline| line.points.iter().map(|point| [point.x, point.y]).collect();
    let contours: Vec<Vec<[f64; 2]>> = Polyline::flatten(outline).iter().map(pairs).collect();
    let line = |contour: Vec<[f64; 2]>| Polyline::new(contour.iter().map(|&[x, y]| Point::new(x, y)).collect(), true);
    contours.simplify_shape(FillRule::NonZero).into_iter().flatten().map(line).collect()
}

/// A closed line with its points about 1 apart, closer round tight bends, and one on each corner.
fn respaced(mut points: Vec<Point>) -> Polyline {
    let count = points.len();
    let heading = |points: &[Point], from: usize| direction(points[(from + 1) % count] - points[from % count]);
    let straightness = |points: &[Point], at: usize| heading(points, at + count - 1).dot(heading(points, at));
    let sharpest = (0..count).min_by(|&a, &b| straightness(&points, a).total_cmp(&straightness(&points, b)));
    points.rotate_left(sharpest.unwrap_or(0));
    let mut stops = vec![0];
    for at in 1..count {
        let last = stops[stops.len() - 1];
        let has_room = [last, 0].iter().all(|&stop| points[stop].distance_squared(points[at]) > CLOSEST * CLOSEST);
        if has_room && heading(&points, last).dot(heading(&points, at)) < TURN {
            stops.push(at);
        }
    }
    stops.push(count);
    points.push(points[0]);
    let evenly = stops.windows(2).flat_map(|ends| {
        let run = Polyline::new(points[ends[0]..=ends[1]].to_vec(), false);
        let pieces = run.length().round().max(1.0) as usize;
        run.resampled(pieces + 1).into_iter().take(pieces)
    });
    Polyline::new(evenly.collect(), true)
}

/// The whole-numbered points inside `rims` and clear of them.
fn lattice_inside(rims: &[Polyline], bounds: Rect) -> Vec<Point> {
    let sites = Sites::covering(bounds, Point::ZERO, 1.0);
    let mut crowded = vec![false; sites.size[0] * sites.size[1]];
    for (a, b) in rims.iter().flat_map(Polyline::segments) {
        let near = Rect::from_points(a, b).inflate(CLEARANCE, CLEARANCE);
        for row in sites.between(1, near.y0, near.y1) {
            for column in sites.between(0, near.x0, near.x1) {
                let offset = sites.point(column, row) - a;
                let across = offset - (b - a) * (offset.dot(b - a) / (b - a).hypot2()).clamp(0.0, 1.0);
                crowded[row * sites.size[0] + column] |= across.hypot2() < CLEARANCE * CLEARANCE;
            }
        }
    }
    sites.points_inside(rims).filter(|point| !crowded[point.y as usize * sites.size[0] + point.x as usize]).collect()
}

fn triangulate(rims: &[Polyline], inner: &[Point]) -> Mesh {
    let mut plane = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let leaning = |point: &Point| spade::mitigate_underflow(Point2::new(point.x + LEAN * point.y, point.y));
    for rim in rims {
        let handles: Vec<_> = rim.points.iter().filter_map(|point| plane.insert(leaning(point)).ok()).collect();
        // Respacing can make two close rims cross. The later edge is then left out.
        for (&from, &to) in handles.iter().zip(handles.iter().cycle().skip(1)) {
            plane.try_add_constraint(from, to);
        }
    }
    let on_rims = plane.num_vertices() as u32;
    for point in inner {
        plane.insert(leaning(point)).expect("a lattice point is a small whole number");
    }
    let upright = |point: Point2<f64>| Point::new(point.x - LEAN * point.y, point.y);
    let all = Mesh { points: plane.vertices().map(|vertex| upright(vertex.position())).collect(), triangles: vec![] };
    let shape: BezPath = rims.iter().flat_map(Polyline::to_curves).collect();
    let faces = plane.inner_faces().map(|face| face.vertices().map(|vertex| vertex.fix().index() as u32));
    let inside = faces.filter(|&triangle| {
        let [a, b, c] = all.corners(triangle);
        let has_inner_corner = triangle.iter().any(|&corner| corner >= on_rims);
        (b - a).cross(c - a) > 1e-4 && (has_inner_corner || shape.contains(a + ((b - a) + (c - a)) / 3.0))
    });
    // Numbered afresh, so that no point is left without a triangle.
    let (mut mesh, mut numbers) = (Mesh::default(), vec![None; all.points.len()]);
    for triangle in inside {
        mesh.triangles.push(triangle.map(|old| {
            *numbers[old as usize].get_or_insert_with(|| {
                mesh.points.push(all.points[old as usize]);
                mesh.points.len() as u32 - 1
            })
        }));
    }
    mesh
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use kurbo::Circle;

    use super::*;
    use crate::geom::random;

    fn areas(mesh: &Mesh) -> impl Iterator<Item = f64> {
        mesh.triangles.iter().map(|&triangle| mesh.corners(triangle)).map(|[a, b, c]| 0.5 * (b - a).cross(c - a))
    }

    #[test]
    fn a_rectangle_becomes_a_plain_grid() {
        let mesh = Mesh::fill(&Rect::new(10.0, 20.0, 113.0, 70.0).to_path(0.1), 10.0);
        assert_eq!((mesh.points.len(), mesh.triangles.len()), (11 * 6, 2 * 10 * 5));
        assert!(areas(&mesh).all(|area| (area - 51.5).abs() < 0.01));
    }

    #[test]
    fn a_ring_keeps_its_hole_and_its_area() {
        let mut ring = Circle::new((0.0, 0.0), 100.0).to_path(0.01);
        ring.extend(Circle::new((0.0, 0.0), 40.0).to_path(0.01).reverse_subpaths());
        let mesh = Mesh::fill(&ring, 10.0);
        assert!((areas(&mesh).sum::<f64>() / (PI * 8400.0) - 1.0).abs() < 0.005);
        // Euler's formula for a ring, where every point of the rim is on one circle or the other.
        let on_rim = |point: &&Point| [40.0, 100.0].iter().any(|r| (point.to_vec2().length() - r).abs() < 0.2);
        assert_eq!(mesh.triangles.len(), 2 * mesh.points.len() - mesh.points.iter().filter(on_rim).count());
    }

    #[test]
    fn a_line_that_crosses_itself_fills_both_loops_and_a_straight_one_nothing() {
        let fill = |data| Mesh::fill(&BezPath::from_svg(data).unwrap(), 10.0);
        assert!((areas(&fill("M0 0 L100 100 V0 L0 100")).sum::<f64>() - 5000.0).abs() < 1.0);
        assert_eq!(fill("M0 0 L100 100"), Mesh::default());
    }

    #[test]
    fn any_scribble_gives_triangles_that_all_face_one_way() {
        for seed in 0..40 {
            let point = |i| Point::new(random::unit(seed, 2 * i).into(), random::unit(seed, 2 * i + 1).into());
            let scribble = Polyline::new((0..3 + seed).map(point).collect(), true).to_curves();
            assert!(areas(&Mesh::fill(&(Affine::scale(300.0) * scribble), 20.0)).all(|area| area > 0.0));
        }
    }
}
