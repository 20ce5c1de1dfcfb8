//! The solids and walls as they move from one record to the next, in canvas pixels.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, Vec2};
use kurbo::{Affine, Point, Rect};

use super::grid::square;
use crate::geom::field::{Field, Lattice};
use crate::geom::polyline::Polyline;
use crate::scene::{Frame, Scene};
use crate::stage::barriers::{Barriers, THINNEST_WALL};
use crate::stage::evaluator::StageEvaluator;
use crate::stage::sdf::{BAND, Sdf, SolidOutline};
use crate::stage::solid::{Isometry, Solid};
use crate::stage::space::{Space, narrow, rect, widen};
use crate::take::record::FloatPose;

/// A ray has met a solid this many of the solver's cells from it. It strides no less far.
const TOUCH: f32 = 0.2;

/// Poses the solids from the scene and the records alone, since a frozen frame has no solver.
pub struct SolidPoser {
    pub evaluator: StageEvaluator,
    /// Each float about its centre, by its key.
    hulls: HashMap<u64, Option<Arc<Sdf>>>,
}

pub struct Solids {
    barriers: Barriers,
    space: Space,
    /// The canvas's corner on the solver's grid, and the pixels to a cell.
    origin: Vec2,
    cell: f32,
    seconds: f32,
}

/// Where something that moves meets a solid, as both stand at the start of the frame.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub at: Vec2,
    pub normal: Vec2,
    /// The solid's own.
    pub velocity: Vec2,
}

/// A solid on a ray.
#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: f32,
    pub velocity: Vec2,
}

impl SolidPoser {
    pub fn new(scene: Arc<Scene>) -> Self {
        Self { evaluator: StageEvaluator::new(scene), hulls: HashMap::new() }
    }

    /// From one frame to the same or the next, each with its floats.
    pub fn between(&mut self, [first, last]: [Frame; 2], [before, now]: [&[FloatPose]; 2]) -> Solids {
        self.evaluator.carry(first, 0.0, before);
        let mut barriers = self.evaluator.obstacles(first, [0.0, f64::from(last - first)]);
        barriers.moving.extend(before.iter().filter_map(|from| {
            let to = now.iter().find(|to| to.key == from.key)?;
            let hull = self.hulls.entry(from.key).or_insert_with(|| hull(&self.evaluator, from)).clone()?;
            Some(Solid::new([hull.clone(), hull], [from, to].map(|pose| isometry(pose, &self.evaluator.space))))
        }));
        let (space, seconds) = (self.evaluator.space.clone(), self.evaluator.scene.canvas.fps.recip() as f32);
        Solids { barriers, origin: space.point(Point::ZERO), cell: space.cell as f32, space, seconds }
    }
}

fn hull(StageEvaluator { scene, space, .. }: &StageEvaluator, pose: &FloatPose) -> Option<Arc<Sdf>> {
    let as_placed = scene.at(scene.start().into(), &[]);
    let element = as_placed.posed_elements().find(|element| element.id.key() == pose.key)?;
    let own_from_canvas = Affine::scale(space.cell.recip()).pre_translate((-pose.home[0], -pose.home[1]).into());
    let outline = own_from_canvas * element.outline(element.span(scene.start())[0]);
    let mut lines = Polyline::flatten_within(&outline, 0.1);
    lines.iter_mut().for_each(|line| line.closed = true);
    let seen = Rect::ZERO.inset(space.bounds().size().max_side());
    Some(Arc::new(Sdf::new(&[SolidOutline { lines, filled: true, radius: 0.0 }], THINNEST_WALL, seen)))
}

fn isometry(pose: &FloatPose, space: &Space) -> Isometry {
    let (sin, cos) = libm::sincos(pose.rotation.to_radians());
    Isometry { turn: DVec2::new(cos, sin).as_vec2(), shift: space.point(Point::new(pose.centre[0], pose.centre[1])) }
}

impl Solids {
    fn on_grid(&self, at: Vec2) -> Vec2 {
        at / self.cell + self.origin
    }

    fn bounds(&self, solid: &Solid) -> Rect {
        rect(solid.reach.map(|corner| (corner - self.origin) * self.cell))
    }

    fn velocity(&self, solid: &Solid, at: Vec2) -> Vec2 {
        solid.travel(self.on_grid(at)) * (self.cell / self.seconds)
    }

    /// Whether each node is within `reach` of a solid or a wall, as the frame ends.
    pub fn touching(&self, lattice: Lattice, reach: f32) -> Field<bool> {
        // A distance is known only a few cells from a solid.
        let reach = (reach / self.cell).min(BAND - TOUCH);
        let mut field = Field::filled(lattice, true);
        let clear = rect(self.space.walls.map(|corner| (corner - self.origin) * self.cell))
            .intersect(lattice.bounds().inset(f64::from(reach * self.cell)));
        let [columns, rows] = lattice.within(clear.inset(-f64::from(reach * self.cell)));
        rows.for_each(|row| field.values[row * lattice.width..][columns.clone()].fill(false));
        for solid in self.barriers.at_end().iter() {
            for (index, node) in lattice.nodes_in(self.bounds(solid)) {
                field.values[index] |= solid.distance(self.on_grid(narrow(node))) < reach;
            }
        }
        field
    }

    fn is_past_walls(&self, at: Vec2) -> bool {
        self.space.to_walls(self.on_grid(at)) < 0.0
    }

    pub fn covers(&self, at: Vec2) -> bool {
        self.is_past_walls(at) || self.barriers.iter().any(|solid| solid.covers(self.on_grid(at), 0.0))
    }

    /// That of a moving solid whose bounds come within `reach`.
    pub fn velocity_near(&self, at: Vec2, reach: f32) -> Option<Vec2> {
        let near = self.barriers.moving.iter().filter(|solid| self.bounds(solid).overlaps(square(at, reach)));
        let gap = |solid: &&Solid| solid.distance(self.on_grid(at));
        near.min_by(|one, other| gap(one).total_cmp(&gap(other))).map(|solid| self.velocity(solid, at))
    }

    pub fn any_moves(&self) -> bool {
        !self.barriers.moving.is_empty()
    }

    /// Where a ray enters each solid or wall that it begins outside, with the velocity of that place.
    pub fn hits(&self, from: Vec2, ray: Vec2) -> impl Iterator<Item = Hit> {
        self.each().filter(move |&solid| self.distance(solid, self.on_grid(from)) >= 0.0).filter_map(move |solid| {
            let at = self.march(solid, from, ray)?;
            let velocity = solid.map_or(Vec2::ZERO, |solid| self.velocity(solid, at));
            Some(Hit { distance: at.distance(from), velocity })
        })
    }

    /// The same for the moving solids that it meets before any still one, with the velocity that each would give `at`.
    pub fn movers(&self, from: Vec2, ray: Vec2, at: Vec2) -> Vec<Hit> {
        let outside = self.barriers.moving.iter().filter(|solid| !solid.covers(self.on_grid(from), 0.0));
        let hit = |solid: &Solid| {
            let met = self.march(Some(solid), from, ray).filter(|&met| !self.is_parted(from, met))?;
            Some(Hit { distance: met.distance(from), velocity: self.velocity(solid, at) })
        };
        outside.filter_map(hit).collect()
    }

    /// Whether a solid that stands still lies between two places.
    pub fn is_parted(&self, from: Vec2, to: Vec2) -> bool {
        self.barriers.still.as_ref().is_some_and(|still| self.march(Some(still), from, to - from).is_some())
    }

    /// Those that move at `speed` or more.
    fn fast(&self, speed: f32) -> impl Iterator<Item = &Solid> {
        self.barriers.moving.iter().filter(move |solid| solid.furthest_travel() * self.cell >= speed * self.seconds)
    }

    pub fn bounds_of_fast(&self, speed: f32) -> Option<Rect> {
        self.fast(speed).map(|solid| self.bounds(solid)).reduce(|all, one| all.union(one))
    }

    /// Each node whose square has some of a solid that moves at `speed` or more: its index, how much, and how fast.
    pub fn fast_squares(&self, lattice: Lattice, speed: f32) -> impl Iterator<Item = (usize, f32, Vec2)> {
        self.fast(speed).flat_map(move |solid| {
            lattice.nodes_in(self.bounds(solid)).filter_map(move |(index, node)| {
                let depth = -solid.distance(self.on_grid(narrow(node))) * self.cell / lattice.step as f32;
                let is_known = -depth * (lattice.step as f32) < (BAND - TOUCH) * self.cell;
                (is_known && depth > -0.5).then(|| (index, (0.5 + depth).min(1.0), self.velocity(solid, narrow(node))))
            })
        })
    }

    /// How far it is from `from` along `way` to a solid or a wall, up to `most`.
    pub fn room(&self, from: Vec2, way: Vec2, most: f32) -> f32 {
        let hits = self.each().filter_map(|solid| self.march(solid, from, way * most));
        hits.map(|at| at.distance(from)).fold(most, f32::min)
    }

    /// How far it is from solid to solid through `at`, or more than `most`.
    pub fn span(&self, at: Vec2, way: Vec2, most: f32) -> f32 {
        self.room(at, way, most) + self.room(at, -way, most)
    }

    /// The first that is met within `seconds`, or `beyond` pixels further, by what is at `from` with this `velocity`.
    pub fn meeting(&self, from: Vec2, velocity: Vec2, seconds: f32, beyond: f32) -> Option<Meeting> {
        let near = square(from, velocity.length() * seconds + beyond);
        let meet = |solid: Option<&Solid>| {
            let own = match solid {
                Some(solid) if !self.bounds(solid).overlaps(near) => return None,
                Some(solid) => self.velocity(solid, from),
                None => Vec2::ZERO,
            };
            let way = (velocity - own).try_normalize()?;
            let at = self.march(solid, from, (velocity - own) * seconds + way * beyond)?;
            // From a little way off, so that the far side of a thin solid has no say.
            let outside = self.on_grid(at) - way;
            let slope =
                |axis: Vec2| self.distance(solid, outside + 0.5 * axis) - self.distance(solid, outside - 0.5 * axis);
            let normal = Vec2::from(Vec2::AXES.map(slope)).try_normalize()?;
            Some(Meeting { at, normal, velocity: own })
        };
        self.each().filter_map(meet).min_by(|a, b| a.at.distance_squared(from).total_cmp(&b.at.distance_squared(from)))
    }

    /// `None` stands for the walls.
    fn each(&self) -> impl Iterator<Item = Option<&Solid>> {
        self.barriers.iter().map(Some).chain([None])
    }

    fn distance(&self, solid: Option<&Solid>, on_grid: Vec2) -> f32 {
        solid.map_or_else(|| self.space.to_walls(on_grid), |solid| solid.distance(on_grid))
    }

    /// Where a ray first enters a solid: the sphere tracing of Hart 1996.
    fn march(&self, solid: Option<&Solid>, from: Vec2, ray: Vec2) -> Option<Vec2> {
        let (start, (way, length)) = (self.on_grid(from), (ray / self.cell).normalize_and_length());
        if solid.is_some_and(|solid| !self.bounds(solid).overlaps(Rect::from_points(widen(from), widen(from + ray)))) {
            return None;
        }
        let mut gone = 0.0;
        while gone < length {
            let clearance = self.distance(solid, start + way * gone);
            if clearance < 0.0 {
                return Some(from + way * ((gone + clearance).max(0.0) * self.cell));
            }
            gone += clearance.max(TOUCH);
        }
        None
    }
}
