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

    /// All that can be felt between two corners.
    pub fn near(&self, [low, high]: [Vec2; 2]) -> Nearby<'_> {
        let is_near = |solid: &&Solid| solid.reach[0].cmple(high).all() && solid.reach[1].cmpge(low).all();
        Nearby { still: self.still.as_ref(), moving: self.moving.iter().filter(is_near).collect() }
    }

    /// The same solids, held where the sub-step leaves them.
    pub fn at_end(&self) -> Self {
        Self { still: self.still.clone(), moving: self.moving.iter().map(Solid::at_end).collect() }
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

#[derive(PartialEq)]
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
    Barriers { still: (!outlines.is_empty()).then(solid), moving: Vec::new() }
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
    /// Poses `elements` from their own moment to `until`, a later fraction of the same frame.
    pub fn pose<'a>(
        &mut self,
        elements: impl Iterator<Item = Placed<'a>>,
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
        let (mut still, mut moving) = (Vec::new(), Vec::new());
        for placed in elements {
            let Some(path) = placed.element.kind.path() else { continue };
            let is_afloat = placed.element.is_afloat();
            let stays = placed.is_still() && thickness(&placed).is_none_or(|keyed| keyed.is_still(placed.frame));
            // A moving solid is sampled on another lattice, and an instant must not depend on what happens after it.
            if !is_afloat && (stays || placed.t == until) {
                still.push(shape(&placed, placed.on_grid(path)));
                continue;
            }
            let clip = clip(&placed, path);
            let [start, end] = [placed, placed.at(until)].map(|placed| {
                let (figure, pose) = placed.in_own_frame(path);
                (sdf(vec![shape(&placed, figure)], clip), pose)
            });
            let mut solid = Solid::new([start.0, end.0], [start.1, end.1]);
            solid.is_afloat = is_afloat;
            moving.push(solid);
        }
        Barriers { still: (!still.is_empty()).then(|| Solid::still(sdf(still, space.bounds()))), moving }
    }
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
