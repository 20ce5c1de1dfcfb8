//! Which points are held, and where they are taken.

use glam::{DVec2, DVec3, Vec3Swizzles};
use kurbo::{Affine, BezPath, Shape};
use serde::{Deserialize, Serialize};

use super::ClothStep;
use super::piece::Point;
use super::weave::{Weave, edges, vector};
use crate::evaluated::{Evaluated, Posed};
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::scene::Frame;
use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::kinds::cloth::{Cloth, Hold, Pin, Sort};

/// How far from its line a pin takes hold, in links: enough that a dot always finds a point of the lattice.
const REACH: f64 = 0.72;
/// A pin's line is followed at this many places, so that what it holds goes along when it changes shape.
const STOPS: usize = 512;
/// A side is the part of the rim that faces within this cosine of its way, and lies in this fraction of the bounds.
const SIDE_FACING: f64 = 0.75;
const SIDE_DEPTH: f32 = 0.2;

#[derive(Clone, Serialize, Deserialize)]
pub struct Grips {
    /// The cloth's own `hold`: points, and their places in its element's frame.
    own: Vec<(u32, DVec2)>,
    /// By id. One that found nothing to hold is here too, so that it doesn't try again.
    pins: Vec<(ElementId, Vec<Grip>)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Grip {
    point: u32,
    stop: usize,
    /// From the stop, in the pin's frame.
    offset: DVec2,
}

fn place(map: Affine, at: DVec2) -> DVec2 {
    vector(map * kurbo::Point::new(at.x, at.y))
}

impl Grips {
    pub fn new(cloth: &Cloth, weave: &Weave, points: &[Point], drawn: &BezPath, canvas_from_drawn: Affine) -> Self {
        let places: Vec<DVec2> = points.iter().map(|point| place(canvas_from_drawn.inverse(), point.at.xy())).collect();
        let own = held_by(cloth, weave, &places, drawn).into_iter().map(|point| (point, places[point as usize]));
        Self { own: own.collect(), pins: Vec::new() }
    }

    pub fn own_places(&self) -> impl Iterator<Item = kurbo::Point> {
        self.own.iter().map(|(_, at)| kurbo::Point::new(at.x, at.y))
    }

    /// Pins that have ended let go, and those that begin take hold.
    pub fn renew(&mut self, scene: &Evaluated, frame: Frame, points: &[Point], spacing: f64) {
        self.pins.retain(|(id, _)| scene.posed(id).is_some_and(|element| element.is_active(frame)));
        for element in scene.posed_elements().filter(|element| element.is_active(frame)) {
            if let Kind::Pin(pin) = &element.kind
                && let Err(slot) = self.pins.binary_search_by(|(id, _)| id.cmp(&element.id))
            {
                self.pins.insert(slot, (element.id.clone(), grab(element, pin, frame, points, spacing)));
            }
        }
    }

    /// For each point, the velocity that takes it to where it is held as the step ends. A pin wins over the hold.
    pub(super) fn velocities(&self, step: &ClothStep, points: &[Point]) -> Vec<Option<DVec3>> {
        let (frame, until, mut held) = (step.frame, step.span[1], vec![None; points.len()]);
        let mut take = |point: u32, to: DVec2| {
            held[point as usize] = Some((to - points[point as usize].at.xy()).extend(0.0) / step.seconds());
        };
        let placement = step.element.canvas_from_drawn(frame, until);
        self.own.iter().for_each(|&(point, at)| take(point, place(placement, at)));
        for (id, grips) in self.pins.iter().filter(|(_, grips)| !grips.is_empty()) {
            let Some(element @ Posed { original: Element { kind: Kind::Pin(pin), .. }, .. }) = step.scene.posed(id)
            else {
                continue;
            };
            let (stops, placement) = (stops(&pin.path.within(frame, until)), element.canvas_from_drawn(frame, until));
            for grip in grips {
                let Some(&stop) = stops.get(grip.stop).or(stops.last()) else { continue };
                take(grip.point, place(placement, stop + grip.offset));
            }
        }
        held
    }
}

fn stops(path: &Path) -> Vec<DVec2> {
    let lines = Polyline::flatten(path.curves());
    let each = (STOPS / lines.len().max(1)).max(2);
    lines.iter().flat_map(|line| line.resampled(each)).map(vector).collect()
}

fn grab(element: Posed, pin: &Pin, frame: Frame, points: &[Point], spacing: f64) -> Vec<Grip> {
    let (path, drawn_from_canvas) = (pin.path.within(frame, 0.0), element.canvas_from_drawn(frame, 0.0).inverse());
    let (stops, reach) = (stops(&path), REACH * spacing * drawn_from_canvas.determinant().abs().sqrt());
    let closed = Polyline::flatten(path.curves()).into_iter().filter(|line| line.closed);
    let (shape, bounds) = (closed.flat_map(|line| line.to_curves()).collect::<BezPath>(), path.bounds());
    let grip = |(index, point): (usize, &Point)| {
        let at = drawn_from_canvas * kurbo::Point::new(point.at.x, point.at.y);
        let offsets = bounds.inflate(reach, reach).contains(at).then(|| stops.iter().map(|&stop| vector(at) - stop))?;
        let (stop, offset) =
            offsets.enumerate().min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))?;
        (offset.length() <= reach || shape.contains(at)).then_some(Grip { point: index as u32, stop, offset })
    };
    points.iter().enumerate().filter_map(grip).collect()
}

/// The points that `cloth.hold` means. `places` are in the frame that it was drawn in.
fn held_by(cloth: &Cloth, weave: &Weave, places: &[DVec2], drawn: &BezPath) -> Vec<u32> {
    let lowest = |score: &dyn Fn(DVec2) -> f64| {
        (0..places.len() as u32).min_by(|&a, &b| score(places[a as usize]).total_cmp(&score(places[b as usize])))
    };
    let side = |outwards: DVec2| match cloth.sort {
        Sort::Sheet => rim_facing(weave, places, outwards),
        Sort::Rope | Sort::Hair => lowest(&|at| -at.dot(outwards)).into_iter().collect(),
    };
    let root = if cloth.sort == Sort::Hair { 2 } else { 1 };
    match (cloth.hold, cloth.sort) {
        (Hold::None, _) => Vec::new(),
        (Hold::Start | Hold::Ends, Sort::Sheet) => {
            let lines = Polyline::flatten(drawn);
            let ends = lines.iter().flat_map(|line| {
                let last = if cloth.hold == Hold::Ends { line.points.len() - 1 } else { 0 };
                [line.points[0], line.points[last]]
            });
            ends.filter_map(|end| lowest(&|at| at.distance_squared(vector(end)))).collect()
        }
        (Hold::Start, _) => weave.strands.iter().flat_map(|strand| &strand[..root]).copied().collect(),
        (Hold::Ends, _) => {
            weave.strands.iter().flat_map(|strand| strand[..root].iter().chain(strand.last())).copied().collect()
        }
        (Hold::Corners, _) => [1.0, -1.0].into_iter().filter_map(|way| lowest(&|at| at.y + way * at.x)).collect(),
        (Hold::Top, _) => side(DVec2::NEG_Y),
        (Hold::Left, _) => side(DVec2::NEG_X),
        (Hold::Right, _) => side(DVec2::X),
    }
}

/// The side of a sheet that faces `outwards`, along an axis. If it comes to a point there, that point.
fn rim_facing(weave: &Weave, places: &[DVec2], outwards: DVec2) -> Vec<u32> {
    let depth = |point: u32| 0.5 - (weave.print[point as usize] - 0.5).dot(outwards.as_vec2());
    let rim = edges(&weave.triangles).into_iter().filter(|edge| edge.far.is_none()).map(|edge| edge.ends);
    let facing = rim.filter(|&[a, b]| {
        let along = (places[b as usize] - places[a as usize]).normalize_or_zero();
        outwards.perp_dot(along) > SIDE_FACING && depth(a).max(depth(b)) < SIDE_DEPTH
    });
    facing.flatten().chain((0..places.len() as u32).min_by(|&a, &b| depth(a).total_cmp(&depth(b)))).collect()
}
