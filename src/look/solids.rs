//! The obstacles and the canvas's walls as they stand on one frame.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Line, Point, Rect, Stroke, StrokeOpts, Vec2};

use super::{Layer, Mark, Pass};
use crate::evaluated::Evaluated;
use crate::geom::field::{Field, Lattice};
use crate::geom::sites::{Sites, bounds_of};
use crate::geom::{fit::direction, polyline::Polyline};
use crate::scene::{Edge, Frame, color::Color, kinds::Kind};
use crate::stage::barriers::THINNEST_WALL;
use crate::take::record::FloatPose;

const SHADED: Color = Color([0x4a, 0x4e, 0x63, 0xff]);
const LIT: Color = Color([0x77, 0x7c, 0x92, 0xff]);
/// How far liquid is drawn into what hides it, so that no background shows between the two.
const TUCK: f64 = 3.0;
/// How far it is drawn into an obstacle that is not painted.
const BARE_TUCK: f64 = 0.5;

pub struct Solids {
    solids: Vec<Solid>,
    /// The solver holds liquid this far from the middle of a line, however thin the line is.
    least_radius: f64,
}

struct Solid {
    lines: Vec<Polyline>,
    bounds: Rect,
    /// Half the thickness of its lines; without it they are closed, and filled.
    radius: Option<f64>,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    CanvasEdge,
    /// Each with its shaded and its lit colour, if it is painted.
    Obstacle(Option<[Color; 2]>),
    Float(Option<[Color; 2]>),
}

impl Solids {
    pub fn at(scene: &Evaluated, frame: Frame, floats: &[FloatPose]) -> Self {
        let mut solids = Vec::new();
        for element in scene.posed_elements().filter(|element| element.is_active(frame)) {
            let Some(solidity) = element.kind.solidity() else { continue };
            let lines = Polyline::flatten(&element.outline(frame));
            let (filled, open) = lines.into_iter().partition(|line| line.closed && solidity.filled);
            let origin = Origin::Obstacle(match &element.kind {
                Kind::Obstacle(it) if it.visible => Some(it.color.map_or([SHADED, LIT], tones)),
                _ => None,
            });
            solids.extend(Solid::new(filled, None, origin));
            let thickness = solidity.thickness.map_or(0.0, |it| it.at(frame.into())) * element.scale(frame, 0.0);
            solids.extend(Solid::new(open, Some(0.5 * thickness), origin));
        }
        for element in scene.posed_elements().filter(|element| element.is_active(frame)) {
            let Kind::Float(float) = &element.kind else { continue };
            let Some(pose) = floats.iter().find(|pose| pose.key == element.id.key()) else { continue };
            let outline = pose.canvas_from_placed() * element.outline(element.span(scene.start())[0]);
            let lines = Polyline::flatten(&outline).into_iter().map(|line| Polyline::new(line.points, true));
            solids.extend(Solid::new(
                lines.collect(),
                None,
                Origin::Float(float.visible.then_some(tones(float.color))),
            ));
        }
        let (edges, canvas, far) = (scene.world.edges, scene.canvas.bounds(), scene.world_bounds().inset(1000.0));
        let slabs = [
            (edges.left, Rect { x1: canvas.x0, ..far }),
            (edges.right, Rect { x0: canvas.x1, ..far }),
            (edges.top, Rect { y1: canvas.y0, ..far }),
            (edges.bottom, Rect { y0: canvas.y1, ..far }),
        ];
        for (_, Rect { x0, y0, x1, y1 }) in slabs.into_iter().filter(|(edge, _)| *edge == Edge::Wall) {
            let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
            solids.extend(Solid::new(vec![Polyline::new(corners.into(), true)], None, Origin::CanvasEdge));
        }
        Self { solids, least_radius: THINNEST_WALL * scene.world.cell }
    }

    /// The visible obstacles and floats. Filled ones are lit from the top left.
    pub fn painted(&self) -> Vec<Layer> {
        let mut layers = Vec::new();
        for solid in &self.solids {
            let (name, [shaded, lit]) = match solid.origin {
                Origin::Obstacle(Some(tones)) => ("obstacle", tones),
                Origin::Float(Some(tones)) => ("float", tones),
                _ => continue,
            };
            let shape = Arc::new(solid.shape());
            layers.push(Layer::new(name, Pass::Obstacles, vec![Mark::fill(shape.clone(), shaded)]));
            if solid.radius.is_none() {
                let shift = (0.12 * solid.bounds.size().min_side()).min(24.0);
                let face = Mark::fill(Affine::translate((-shift, -0.6 * shift)) * &*shape, lit);
                layers.push(Layer::new(&format!("{name} face"), Pass::Obstacles, vec![face]).inside(&shape));
            }
        }
        layers
    }

    pub fn obstacle_shapes(&self) -> Vec<BezPath> {
        self.solids.iter().filter(|solid| solid.origin != Origin::CanvasEdge).map(Solid::shape).collect()
    }

    /// The solids as `lattice` sees them. Distances are known up to `reach`.
    pub fn on(&self, lattice: Lattice, reach: f64) -> Walls {
        let mut walls = Walls {
            clearance: Field::filled(lattice, reach as f32),
            open: Field::filled(lattice, 1.0),
            nearest: Field::filled(lattice, u32::MAX),
            faces: Vec::new(),
        };
        for solid in
            self.solids.iter().filter(|solid| solid.bounds.inset(reach + self.least_radius).overlaps(lattice.bounds()))
        {
            let radius = solid.radius.map_or(0.0, |radius| radius.max(self.least_radius));
            let tuck =
                if matches!(solid.origin, Origin::Obstacle(None) | Origin::Float(None)) { BARE_TUCK } else { TUCK };
            let tuck = solid.radius.map_or(tuck, |drawn| tuck.min(drawn) + radius - drawn);
            for (start, end) in solid.segments() {
                walls.add_face(Face { axis: Line::new(start, end), radius, tuck }, reach);
            }
            if solid.radius.is_none() {
                walls.close_inside(solid);
            }
        }
        walls
    }
}

/// A shadow is darker, and cooler.
fn tones(lit @ Color([red, green, blue, alpha]): Color) -> [Color; 2] {
    let scaled = |channel: u8, share: f32| (f32::from(channel) * share) as u8;
    [Color([scaled(red, 0.74), scaled(green, 0.68), scaled(blue, 0.8), alpha]), lit]
}

impl Solid {
    fn new(lines: Vec<Polyline>, radius: Option<f64>, origin: Origin) -> Option<Self> {
        let bounds = bounds_of(&lines).inset(radius.unwrap_or(0.0));
        (!lines.is_empty()).then_some(Self { lines, bounds, radius, origin })
    }

    fn segments(&self) -> impl Iterator<Item = (Point, Point)> {
        self.lines.iter().flat_map(Polyline::segments)
    }

    fn shape(&self) -> BezPath {
        let lines = self.lines.iter().flat_map(Polyline::to_curves);
        match self.radius {
            Some(radius) => kurbo::stroke(lines, &Stroke::new(2.0 * radius), &StrokeOpts::default(), 0.05),
            None => lines.collect(),
        }
    }
}

/// One straight stretch of a solid's surface.
#[derive(Clone, Copy)]
struct Face {
    axis: Line,
    radius: f64,
    tuck: f64,
}

impl Face {
    #[inline]
    fn foot(&self, point: Point) -> Point {
        let along = self.axis.p1 - self.axis.p0;
        self.axis.p0 + along * ((point - self.axis.p0).dot(along) / along.hypot2().max(1e-12)).clamp(0.0, 1.0)
    }

    #[inline]
    fn clearance(&self, point: Point) -> f64 {
        point.distance(self.foot(point)) - self.radius
    }
}

/// The solids on one lattice.
pub struct Walls {
    /// The distance to the nearest solid, and 0 inside one.
    pub clearance: Field,
    /// 1 where liquid may be, else 0. No two open neighbours have a wall between them, however thin.
    pub open: Field,
    nearest: Field<u32>,
    faces: Vec<Face>,
}

impl Walls {
    fn add_face(&mut self, face: Face, reach: f64) {
        let lattice = self.open.lattice;
        let near = |line: Line| Rect::from_points(line.p0, line.p1).inset(face.radius + reach);
        if !near(face.axis).overlaps(lattice.bounds()) {
            return;
        }
        // In short pieces, since the box round a long slanted face is mostly far from it.
        let pieces = (face.axis.length() / (8.0 * (reach + face.radius))).ceil().max(1.0);
        let along = |piece: u32| face.axis.p0.lerp(face.axis.p1, f64::from(piece) / pieces);
        for piece in 0..pieces as u32 {
            lattice.nodes_in(near(Line::new(along(piece), along(piece + 1)))).for_each(|(index, node)| {
                let clearance = face.clearance(node);
                if clearance < 0.0 || clearance + face.radius < 0.51 * lattice.step {
                    self.open.values[index] = 0.0;
                }
                if (clearance as f32) < self.clearance.values[index] {
                    self.clearance.values[index] = clearance.max(0.0) as f32;
                    self.nearest.values[index] = self.faces.len() as u32;
                }
            });
        }
        self.faces.push(face);
    }

    fn close_inside(&mut self, solid: &Solid) {
        let lattice = self.open.lattice;
        let sites = Sites { origin: lattice.node(0, 0), spacing: lattice.step, size: [lattice.width, lattice.height] };
        for (row, columns) in sites.runs_inside(&solid.lines) {
            self.open.values[row * lattice.width..][columns.clone()].fill(0.0);
            self.clearance.values[row * lattice.width..][columns].fill(0.0);
        }
    }

    fn face_near(&self, point: Point) -> Option<&Face> {
        let corners = self.nearest.lattice.corners(point).into_iter();
        let faces = corners.filter_map(|(index, _)| self.faces.get(self.nearest.values[index] as usize));
        faces.min_by(|one, other| one.clearance(point).total_cmp(&other.clearance(point)))
    }

    /// Where `point`, which is near a solid, comes to lie just under its surface, and the way into the solid there.
    /// It goes by way of `heading` as far as that leads there, and then straight.
    pub fn tucked(&self, point: Point, heading: Vec2) -> (Point, Vec2) {
        let Some(face) = self.face_near(point) else { return (point, Vec2::ZERO) };
        let inward = direction(face.foot(point) - point);
        let approach = heading.dot(inward).max(0.0);
        let slid = point + heading * (face.clearance(point) + face.tuck) * approach / approach.powi(2).max(0.3);
        (face.foot(slid) + inward * (face.tuck - face.radius), inward)
    }

    /// A line that runs beside the solids, moved to just under their surface, and right into its corners.
    pub fn tucked_line(&self, points: &[Point]) -> Vec<Point> {
        let mut line = Vec::new();
        let mut last: Option<(Point, Vec2)> = None;
        for (at, inward) in points.iter().map(|&point| self.tucked(point, Vec2::ZERO)) {
            if let Some((before, facing)) = last.filter(|(_, facing)| facing.cross(inward).abs() > 0.4) {
                line.push(before + facing.turn_90() * ((at - before).dot(inward) / facing.cross(inward)));
            }
            line.push(at);
            last = Some((at, inward));
        }
        line
    }
}
