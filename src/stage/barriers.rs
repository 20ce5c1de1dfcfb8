//! Poses obstacles, bones, skins and sinks as solids.

use glam::Vec2;
use kurbo::Rect;

use super::memo::Memo;
use super::placed::{Figure, Placed};
use super::sdf::{Sdf, SolidOutline};
use super::solid::Solid;
use super::space::{Space, widen};
use crate::evaluated::Posed;
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::scene::keys::Keyed;
use crate::scene::kinds::Kind;

/// Just over half a cell's diagonal: with this half-thickness no cell is open to both sides of a wall.
pub const THINNEST_WALL: f64 = 0.72;
/// Enough that a sweep can't stride over a sink's line.
pub const THINNEST_SINK: f64 = 0.4;

/// A distance is right only this far inside the part of a solid that is rasterised, in cells.
pub(super) const PROBE_MARGIN: f64 = 3.0;
/// A face takes a moving solid's velocity within this many cells of it.
const MOVER_REACH: f32 = 2.0;

/// The solids of one role.
#[derive(Clone, Default)]
pub struct Barriers {
    /// All that stand still through the frame, as one.
    pub still: Option<Solid>,
    pub moving: Vec<Solid>,
    /// Those among them that grip or wet, again.
    finished: Vec<(Solid, Finish)>,
}

/// What a solid's surface does to liquid. Each is from 0 to 1.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Finish {
    pub grip: f32,
    pub wetness: f32,
}

impl Barriers {
    pub fn iter(&self) -> impl Iterator<Item = &Solid> {
        self.still.iter().chain(&self.moving)
    }

    pub fn is_empty(&self) -> bool {
        self.still.is_none() && self.moving.is_empty()
    }

    /// Whether `at` is in the world and in none of them, as the sub-step starts.
    pub fn is_open(&self, at: Vec2, space: &Space) -> bool {
        space.contains(at) && self.iter().all(|solid| solid.distance(at) > 0.0)
    }

    /// As far from one place towards another as they allow.
    pub fn stop(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.iter().fold(to, |to, solid| solid.sweep(from, to).map_or(to, |hit| hit.at))
    }

    /// All that can be felt between two corners.
    pub fn near(&self, [low, high]: [Vec2; 2]) -> Nearby<'_> {
        let is_near = |solid: &&Solid| solid.reach[0].cmple(high).all() && solid.reach[1].cmpge(low).all();
        Nearby { still: self.still.as_ref(), moving: self.moving.iter().filter(is_near).collect() }
    }

    pub fn has_finishes(&self) -> bool {
        !self.finished.is_empty()
    }

    /// That of a solid within `reach` of `at`, if one grips or wets.
    pub fn finish_at(&self, at: Vec2, reach: f32) -> Option<Finish> {
        self.finished.iter().find(|(solid, _)| solid.covers(at, -reach)).map(|&(_, finish)| finish)
    }

    /// The same solids, held where the sub-step leaves them.
    pub fn at_end(&self) -> Self {
        let finished = self.finished.iter().map(|(solid, finish)| (solid.at_end(), *finish)).collect();
        Self { still: self.still.clone(), moving: self.moving.iter().map(Solid::at_end).collect(), finished }
    }
}

/// Some of the solids, so that a place is not measured against every one.
pub struct Nearby<'a> {
    still: Option<&'a Solid>,
    moving: Vec<&'a Solid>,
}

impl<'a> Nearby<'a> {
    pub fn iter(&self) -> impl Iterator<Item = &'a Solid> {
        self.still.iter().chain(&self.moving).copied()
    }

    /// The moving solid that closes a face at `at`, unless a still one is nearer.
    pub fn mover_at(&self, at: Vec2, space: &Space) -> Option<&'a Solid> {
        let distances = self.moving.iter().map(|&solid| (solid.distance(at), solid));
        let (distance, solid) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let to_still = self.still.iter().fold(space.to_walls(at), |nearest, still| nearest.min(still.distance(at)));
        (distance < to_still.min(MOVER_REACH)).then_some(solid)
    }
}

#[derive(Clone, PartialEq)]
struct PlacedShape {
    figure: Figure,
    filled: bool,
    radius: f64,
}

impl PlacedShape {
    fn outline(&self) -> SolidOutline {
        let lines = Polyline::flatten_within(&self.figure.curves(), 0.01);
        SolidOutline { lines, filled: self.filled, radius: self.radius }
    }
}

/// The part within `clip` of some `elements`, as they stand at their own moment.
pub(super) fn at_rest<'a>(elements: impl Iterator<Item = Placed<'a>>, clip: Rect) -> Barriers {
    let shapes = elements.filter_map(|placed| Some(shape(&placed, placed.on_grid(placed.element.kind.path()?))));
    let is_near = |shape: &PlacedShape| shape.figure.bounds().inset(shape.radius + THINNEST_WALL).overlaps(clip);
    let outlines: Vec<SolidOutline> = shapes.filter(is_near).map(|shape| shape.outline()).collect();
    let solid = || Solid::still(Sdf::new(&outlines, THINNEST_WALL, clip.inset(1.0)).into());
    Barriers { still: (!outlines.is_empty()).then(solid), ..Barriers::default() }
}

impl Placed<'_> {
    /// The part within `clip` of the scene's solids on this frame, but for those that only the take can place: floats
    /// that have set off, and what rides on them.
    pub(super) fn solids(&self, clip: Rect) -> Barriers {
        let (scene, frame) = (self.element.scene, self.frame);
        let is_known = |element: &Posed| match matches!(element.kind, Kind::Float(_)) {
            true => element.span(scene.start())[0] == frame,
            false => element.kind.solidity().is_some() && (frame == scene.start() || !element.is_afloat()),
        };
        let elements = scene.posed_elements().filter(|element| element.is_active(frame)).filter(is_known);
        at_rest(elements.map(|element| Placed { element, space: self.space, frame, t: 0.0 }), clip)
    }

    /// Whether `at` is in the world, and in none of those.
    pub(super) fn is_open(&self, at: Vec2) -> bool {
        let clip = Rect::from_points(widen(at), widen(at)).inset(PROBE_MARGIN);
        self.space.contains(at) && self.solids(clip).is_open(at, self.space)
    }
}

/// Rasterises each shape once, for as long as it keeps that shape.
#[derive(Default)]
pub struct BarrierEvaluator {
    sdfs: Memo<(Vec<PlacedShape>, Rect), Sdf>,
}

impl BarrierEvaluator {
    /// Poses `elements` from their own moment to `until`, a later fraction of the same frame. `slabs` are solid too.
    pub fn pose<'a>(
        &mut self,
        elements: impl Iterator<Item = Placed<'a>>,
        slabs: &[Rect],
        until: f64,
        space: &Space,
        least: f64,
    ) -> Barriers {
        self.sdfs.age();
        let mut sdf = |shapes: Vec<PlacedShape>, clip: Rect| {
            self.sdfs.get((shapes, clip), |(shapes, clip)| {
                Sdf::new(&shapes.iter().map(PlacedShape::outline).collect::<Vec<_>>(), least, *clip)
            })
        };
        let slab = |&rect| PlacedShape { figure: Figure::of_rect(rect), filled: true, radius: 0.0 };
        let (mut still, mut moving, mut finished) = (Vec::from_iter(slabs.iter().map(slab)), Vec::new(), Vec::new());
        let mut still_by_finish: Vec<(Vec<PlacedShape>, Finish)> = Vec::new();
        for placed in elements {
            let Some(path) = placed.element.kind.path() else { continue };
            let (is_afloat, finish) = (placed.element.is_afloat(), finish(&placed));
            let stays = placed.is_still() && thickness(&placed).is_none_or(|keyed| keyed.is_still(placed.frame));
            // A moving solid is sampled on another lattice, and an instant must not depend on what happens after it.
            if !is_afloat && (stays || placed.t == until) {
                let shape = shape(&placed, placed.on_grid(path));
                match still_by_finish.iter_mut().find(|(_, shared)| Some(*shared) == finish) {
                    Some((shapes, _)) => shapes.push(shape.clone()),
                    None => still_by_finish.extend(finish.map(|finish| (vec![shape.clone()], finish))),
                }
                still.push(shape);
                continue;
            }
            let clip = clip(&placed, path);
            let [start, end] = [placed, placed.at(until)].map(|placed| {
                let (figure, pose) = placed.in_own_frame(path);
                (sdf(vec![shape(&placed, figure)], clip), pose)
            });
            let mut solid = Solid::new([start.0, end.0], [start.1, end.1]);
            solid.is_afloat = is_afloat;
            finished.extend(finish.map(|finish| (solid.clone(), finish)));
            moving.push(solid);
        }
        let mut joined = |shapes| Solid::still(sdf(shapes, space.bounds()));
        finished.extend(still_by_finish.into_iter().map(|(shapes, finish)| (joined(shapes), finish)));
        Barriers { still: (!still.is_empty()).then(|| joined(still)), moving, finished }
    }
}

fn finish(placed: &Placed) -> Option<Finish> {
    let Kind::Obstacle(obstacle) = &placed.element.kind else { return None };
    let [grip, wetness] = [&obstacle.grip, &obstacle.wetness].map(|keyed| placed.value(keyed) as f32);
    (grip > 0.0 || wetness > 0.0).then_some(Finish { grip, wetness })
}

fn thickness<'a>(placed: &Placed<'a>) -> Option<&'a Keyed<f64>> {
    placed.element.original.kind.solidity()?.thickness
}

fn shape(placed: &Placed, figure: Figure) -> PlacedShape {
    let hollow = placed.element.kind.solidity().is_some_and(|solidity| !solidity.filled);
    PlacedShape {
        figure,
        filled: !hollow,
        radius: thickness(placed).map_or(0.0, |thickness| 0.5 * placed.length(thickness)),
    }
}

/// The part of its own frame that the grid can see, in steps so coarse that it seldom changes.
fn clip(placed: &Placed, path: &Keyed<Path>) -> Rect {
    let grid = placed.space.bounds();
    let seen = placed.in_own_frame(path).1.affine().inverse().transform_rect_bbox(grid.inflate(16.0, 16.0));
    let step = 0.5 * grid.size().max_side();
    seen.scale_from_origin(1.0 / step).expand().scale_from_origin(step)
}
