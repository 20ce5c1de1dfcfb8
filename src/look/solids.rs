//! The obstacles and the canvas's walls as they stand on one frame.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Line, Point, Rect, Stroke, StrokeOpts, Vec2};

use super::{Layer, Mark, Pass};
use crate::evaluated::{Evaluated, Posed};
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
/// The fractions of red, green and blue that a shadow keeps: it is darker, and cooler.
const SHADOW_TINT: [f32; 3] = [0.74, 0.68, 0.8];
/// The lit face is the shape moved left by this fraction of its shorter side, up to a limit in pixels, and up by this
/// fraction of that.
const FACE_SHIFT: f64 = 0.12;
const MAX_FACE_SHIFT: f64 = 24.0;
const FACE_RISE: f64 = 0.6;
/// The thickness of the canvas's walls, and how far the outline of a thick line may stray, in pixels.
const WALL_THICKNESS: f64 = 1000.0;
const TOLERANCE: f64 = 0.05;
/// A node within this many steps of a wall's middle is closed. Over a half, so that no wall passes between two open
/// ones.
const CLOSED_REACH: f64 = 0.51;
/// A long wall is measured in pieces of this many reaches, since the box round a slanted one is mostly far from it.
const PIECE_LENGTH: f64 = 8.0;
/// A line that meets a solid at a squared cosine under this runs on only part of the way, and then turns straight in.
const GLANCING: f64 = 0.3;
/// Two walls make a corner if the sine between them is more than this.
const CORNER: f64 = 0.4;
/// The seconds over which a keyed solid's velocity is measured.
const LATELY: f64 = 0.6;

pub struct FrameSolids {
    solids: Vec<SolidShape>,
    /// The solver holds liquid this far from the middle of a line, however thin the line is.
    min_radius: f64,
}

pub struct SolidShape {
    pub lines: Vec<Polyline>,
    pub bounds: Rect,
    /// Half the thickness of its lines; without it they are closed, and filled.
    pub radius: Option<f64>,
    pub kind: SolidKind,
    pub motion: Motion,
}

/// How a solid moves.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    /// Its element's `ElementId::key`.
    pub key: u64,
    /// That of what carries it.
    pub carrier: Option<u64>,
    /// Whether it ever moves.
    pub moves: bool,
    /// Its mean velocity of late.
    pub velocity: Vec2,
}

impl Motion {
    fn of(element: Posed, frame: Frame, scene: &Evaluated) -> Self {
        let common = &element.common;
        let is_keyed = !(common.offset.keys().is_empty() && common.rotation.keys().is_empty());
        let frames = (LATELY * scene.canvas.fps).ceil();
        let velocity = match is_keyed && !element.is_afloat() {
            // An in-between changes the keys of its own frame, so that one is left out.
            true => {
                (element.anchor(frame - 1) - element.anchor(frame - 1 - frames as Frame)) * (scene.canvas.fps / frames)
            }
            false => Vec2::ZERO,
        };
        let carrier = element.parent().map(|parent| parent.id.key());
        Self { key: element.id.key(), carrier, moves: is_keyed || carrier.is_some(), velocity }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SolidKind {
    CanvasEdge,
    /// Each with its shaded and its lit colour, if it is painted.
    Obstacle(Option<[Color; 2]>),
    Float(Option<[Color; 2]>),
}

impl FrameSolids {
    pub fn at(scene: &Evaluated, frame: Frame, floats: &[FloatPose]) -> Self {
        let mut solids = Vec::new();
        for element in scene.posed_elements().filter(|element| element.is_active(frame)) {
            let Some(solidity) = element.kind.solidity() else { continue };
            let lines = Polyline::flatten(&element.outline(frame));
            let (filled, open) = lines.into_iter().partition(|line| line.closed && solidity.filled);
            let kind = SolidKind::Obstacle(match &element.kind {
                Kind::Obstacle(it) if it.visible => Some(it.color.map_or([SHADED, LIT], tones)),
                _ => None,
            });
            let motion = Motion::of(element, frame, scene);
            solids.extend(SolidShape::new(filled, None, kind, motion));
            let thickness = solidity.thickness.map_or(0.0, |it| it.at(frame.into())) * element.scale(frame, 0.0);
            solids.extend(SolidShape::new(open, Some(0.5 * thickness), kind, motion));
        }
        for element in scene.posed_elements().filter(|element| element.is_active(frame)) {
            let Kind::Float(float) = &element.kind else { continue };
            let Some(pose) = floats.iter().find(|pose| pose.key == element.id.key()) else { continue };
            let outline = pose.canvas_from_placed() * element.outline(element.span(scene.start())[0]);
            let lines = Polyline::flatten(&outline).into_iter().map(|line| Polyline::new(line.points, true));
            solids.extend(SolidShape::new(
                lines.collect(),
                None,
                SolidKind::Float(float.visible.then_some(tones(float.color))),
                Motion {
                    key: pose.key,
                    carrier: None,
                    moves: true,
                    velocity: Vec2::new(pose.velocity[0], pose.velocity[1]),
                },
            ));
        }
        let (edges, canvas, far) =
            (scene.world.edges, scene.canvas.bounds(), scene.world_bounds().inset(WALL_THICKNESS));
        let slabs = [
            (edges.left, Rect { x1: canvas.x0, ..far }),
            (edges.right, Rect { x0: canvas.x1, ..far }),
            (edges.top, Rect { y1: canvas.y0, ..far }),
            (edges.bottom, Rect { y0: canvas.y1, ..far }),
        ];
        for (_, Rect { x0, y0, x1, y1 }) in slabs.into_iter().filter(|(edge, _)| *edge == Edge::Wall) {
            let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
            solids.extend(SolidShape::new(
                vec![Polyline::new(corners.into(), true)],
                None,
                SolidKind::CanvasEdge,
                Motion::default(),
            ));
        }
        Self { solids, min_radius: THINNEST_WALL * scene.world.cell }
    }

    /// The obstacles and the floats.
    pub fn shapes(&self) -> impl Iterator<Item = &SolidShape> {
        self.solids.iter().filter(|solid| solid.kind != SolidKind::CanvasEdge)
    }

    /// The solids as `lattice` sees them. Distances are known up to `reach`.
    pub fn on(&self, lattice: Lattice, reach: f64) -> SolidField {
        self.some_on(lattice, reach, |_| true)
    }

    /// The same for the solids that `counts` picks.
    pub fn some_on(&self, lattice: Lattice, reach: f64, counts: impl Fn(&SolidShape) -> bool) -> SolidField {
        let mut walls = SolidField {
            clearance: Field::filled(lattice, reach as f32),
            open: Field::filled(lattice, 1.0),
            nearest: Field::filled(lattice, u32::MAX),
            faces: Vec::new(),
        };
        for solid in self
            .solids
            .iter()
            .filter(|solid| counts(solid) && solid.bounds.inset(reach + self.min_radius).overlaps(lattice.bounds()))
        {
            let radius = solid.radius.map_or(0.0, |radius| radius.max(self.min_radius));
            let tuck =
                if matches!(solid.kind, SolidKind::Obstacle(None) | SolidKind::Float(None)) { BARE_TUCK } else { TUCK };
            let tuck = solid.radius.map_or(tuck, |drawn| tuck.min(drawn) + radius - drawn);
            for (start, end) in solid.segments() {
                walls.add_face(WallSegment { axis: Line::new(start, end), radius, tuck }, reach);
            }
            if solid.radius.is_none() {
                walls.close_inside(solid);
            }
        }
        walls
    }
}

/// The shaded and the lit colour.
fn tones(lit @ Color([red, green, blue, alpha]): Color) -> [Color; 2] {
    let tinted = |level: u8, channel: usize| (f32::from(level) * SHADOW_TINT[channel]) as u8;
    [Color([tinted(red, 0), tinted(green, 1), tinted(blue, 2), alpha]), lit]
}

impl SolidShape {
    fn new(lines: Vec<Polyline>, radius: Option<f64>, kind: SolidKind, motion: Motion) -> Option<Self> {
        let bounds = bounds_of(&lines).inset(radius.unwrap_or(0.0));
        (!lines.is_empty()).then_some(Self { lines, bounds, radius, kind, motion })
    }

    /// Its shaded and its lit colour, if it is painted.
    pub fn colors(&self) -> Option<[Color; 2]> {
        match self.kind {
            SolidKind::Obstacle(colors) | SolidKind::Float(colors) => colors,
            SolidKind::CanvasEdge => None,
        }
    }

    /// Whether it is painted in a colour of its own that can't be seen through.
    pub fn is_opaque(&self) -> bool {
        self.colors().is_some_and(|[_, lit]| lit != LIT && lit.0[3] == u8::MAX)
    }

    /// A filled one is lit from the top left.
    pub fn painted(&self) -> Vec<Layer> {
        let Some([shaded, lit]) = self.colors() else { return Vec::new() };
        let name = if matches!(self.kind, SolidKind::Float(_)) { "float" } else { "obstacle" };
        let shape = Arc::new(self.shape());
        let mut layers = vec![Layer::new(name, Pass::Obstacles, vec![Mark::fill(shape.clone(), shaded)])];
        if self.radius.is_none() {
            let shift = (FACE_SHIFT * self.bounds.size().min_side()).min(MAX_FACE_SHIFT);
            let face = Mark::fill(Affine::translate((-shift, -FACE_RISE * shift)) * &*shape, lit);
            layers.push(Layer::new(&format!("{name} face"), Pass::Obstacles, vec![face]).inside(&shape));
        }
        layers
    }

    pub fn segments(&self) -> impl Iterator<Item = (Point, Point)> {
        self.lines.iter().flat_map(Polyline::segments)
    }

    pub fn shape(&self) -> BezPath {
        let lines = self.lines.iter().flat_map(Polyline::to_curves);
        match self.radius {
            Some(radius) => kurbo::stroke(lines, &Stroke::new(2.0 * radius), &StrokeOpts::default(), TOLERANCE),
            None => lines.collect(),
        }
    }
}

/// One straight stretch of a solid's surface.
#[derive(Clone, Copy)]
struct WallSegment {
    axis: Line,
    radius: f64,
    tuck: f64,
}

impl WallSegment {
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
pub struct SolidField {
    /// The distance to the nearest solid, and 0 inside one.
    pub clearance: Field,
    /// 1 where liquid may be, else 0. No two open neighbours have a wall between them, however thin.
    pub open: Field,
    nearest: Field<u32>,
    faces: Vec<WallSegment>,
}

impl SolidField {
    fn add_face(&mut self, face: WallSegment, reach: f64) {
        let lattice = self.open.lattice;
        let near = |line: Line| Rect::from_points(line.p0, line.p1).inset(face.radius + reach);
        if !near(face.axis).overlaps(lattice.bounds()) {
            return;
        }
        let pieces = (face.axis.length() / (PIECE_LENGTH * (reach + face.radius))).ceil().max(1.0);
        let along = |piece: u32| face.axis.p0.lerp(face.axis.p1, f64::from(piece) / pieces);
        for piece in 0..pieces as u32 {
            lattice.nodes_in(near(Line::new(along(piece), along(piece + 1)))).for_each(|(index, node)| {
                let clearance = face.clearance(node);
                if clearance < 0.0 || clearance + face.radius < CLOSED_REACH * lattice.step {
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

    fn close_inside(&mut self, solid: &SolidShape) {
        let lattice = self.open.lattice;
        let sites = Sites { origin: lattice.node(0, 0), spacing: lattice.step, size: [lattice.width, lattice.height] };
        for (row, columns) in sites.runs_inside(&solid.lines) {
            self.open.values[row * lattice.width..][columns.clone()].fill(0.0);
            self.clearance.values[row * lattice.width..][columns].fill(0.0);
        }
    }

    fn face_near(&self, point: Point) -> Option<&WallSegment> {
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
        let slid = point + heading * (face.clearance(point) + face.tuck) * approach / approach.powi(2).max(GLANCING);
        (face.foot(slid) + inward * (face.tuck - face.radius), inward)
    }

    /// A line that runs beside the solids, moved to just under their surface, and right into its corners.
    pub fn tucked_line(&self, points: &[Point]) -> Vec<Point> {
        let mut line = Vec::new();
        let mut last: Option<(Point, Vec2)> = None;
        for (at, inward) in points.iter().map(|&point| self.tucked(point, Vec2::ZERO)) {
            if let Some((before, facing)) = last.filter(|(_, facing)| facing.cross(inward).abs() > CORNER) {
                line.push(before + facing.turn_90() * ((at - before).dot(inward) / facing.cross(inward)));
            }
            line.push(at);
            last = Some((at, inward));
        }
        line
    }
}
