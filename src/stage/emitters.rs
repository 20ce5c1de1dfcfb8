//! Poses the elements that make liquid: bodies and sources.

use std::cell::LazyCell;

use glam::Vec2;
use kurbo::{Point, Rect, Shape};

use super::barriers::Barriers;
use super::burst::{BurstFlight, Star};
use super::placed::Placed;
use super::space::{FURTHEST, Space, narrow, rect, widen};
use crate::geom::polyline::Polyline;
use crate::geom::random;
use crate::geom::shore::Shore;
use crate::geom::sites::{Sites, bounds_of};
use crate::scene::Scene;
use crate::scene::kinds::{Body, Source};

/// A source that is given no velocity and no rate makes as much as if it ran at this speed, in px/s.
pub const WELLING_SPEED: f64 = 150.0;

pub const GOLDEN: f64 = 0.618_033_988_749_894_9;
/// A stream may be this much wider than its nozzle before it wells up, so that rounding decides nothing.
const OVERFLOW: f32 = 1.05;

/// A body of liquid, on the frame that it appears.
pub struct Fill {
    pub key: u64,
    pub liquid: u8,
    outlines: Vec<Polyline>,
    lattice: Sites,
    velocity: Vec2,
    /// Radians a second.
    spin: f32,
    pivot: Vec2,
    star: Option<Star>,
}

impl Fill {
    pub(super) fn pose(placed: &Placed, body: &Body, scene: &Scene) -> Self {
        let (space, placement) = (placed.space, placed.element.canvas_from_drawn(placed.frame, 0.0));
        let grid_from_canvas = space.grid_from_canvas();
        let solids = LazyCell::new(|| placed.solids(space.bounds()));
        let shore = Shore {
            frame: scene.canvas.bounds(),
            flip: body.flip,
            step: scene.world.spacing().max(0.5 * space.cell),
            is_solid: &|at| solids.iter().any(|solid| solid.distance(space.point(at)) <= 0.0),
        };
        let mut outlines = shore.close(&(placement * placed.value(&body.path).curves()));
        outlines.iter_mut().flat_map(|line| &mut line.points).for_each(|point| *point = grid_from_canvas * *point);
        // One lattice for all bodies, so that two that touch leave no seam.
        let through = grid_from_canvas * Point::new(0.5 * scene.world.spacing(), 0.5 * scene.world.spacing());
        let (bounds, velocity) = (bounds_of(&outlines), space.vector(placed.value(&body.velocity)));
        let gravity = space.vector(placed.value(&scene.world.gravity));
        // What is drawn wholly off the canvas flies in from any distance. A pool ends with the world.
        let is_off_canvas = !bounds.overlaps(rect(space.canvas));
        let region = rect(if is_off_canvas { catchment(space, [velocity, gravity]) } else { space.world });
        let key = placed.element.id.key();
        let star = body.burst.as_ref().map(|burst| {
            let rotation = placed.element.rotation(placed.frame, placed.t);
            Star::new(burst, space.length(burst.speed), rotation, random::mix(scene.world.seed, key))
        });
        Self {
            key,
            star,
            liquid: liquid_made(scene, placed),
            lattice: Sites::covering(bounds.intersect(region), through, space.spacing.into()),
            outlines,
            velocity,
            spin: placed.value(&body.spin).to_radians() as f32,
            pivot: space.point(placement * placed.element.pivot(placed.frame, 0.0)),
        }
    }

    /// Still liquid in an outline on the grid.
    pub(super) fn at_rest(key: u64, liquid: u8, outline: Polyline, space: &Space) -> Self {
        let (outlines, through) = (vec![outline], widen(space.canvas[0] + 0.5 * space.spacing));
        let lattice = Sites::covering(bounds_of(&outlines), through, space.spacing.into());
        Self { key, liquid, outlines, lattice, velocity: Vec2::ZERO, spin: 0.0, pivot: Vec2::ZERO, star: None }
    }

    pub fn outlines(&self) -> &[Polyline] {
        &self.outlines
    }

    pub fn area(&self) -> f64 {
        self.outlines.iter().map(|outline| outline.to_curves().area()).sum::<f64>().abs()
    }

    pub fn bounds(&self) -> Rect {
        bounds_of(&self.outlines)
    }

    pub fn contains(&self, at: Vec2) -> bool {
        self.outlines.iter().map(|outline| outline.to_curves().winding(widen(at))).sum::<i32>() != 0
    }

    pub fn site_count(&self) -> usize {
        self.lattice.runs_inside(&self.outlines).into_iter().map(|(_, columns)| columns.len()).sum()
    }

    pub fn sites(&self) -> impl Iterator<Item = Vec2> + use<> {
        self.lattice.points_inside(&self.outlines).map(narrow)
    }

    /// A flight for each of `sites`, or none if it doesn't burst.
    pub fn flights(&self, sites: &[Vec2]) -> Vec<BurstFlight> {
        let area = self.lattice.spacing.powi(2) as f32;
        self.star.as_ref().map_or_else(Vec::new, |star| star.flights(self.pivot, sites, area))
    }

    pub fn star(&self) -> Option<&Star> {
        self.star.as_ref()
    }

    pub fn velocity_at(&self, at: Vec2) -> Vec2 {
        self.velocity + self.spin * (at - self.pivot).perp()
    }

    /// The gradients of the velocity's two components.
    pub fn velocity_gradients(&self) -> [Vec2; 2] {
        [Vec2::new(0.0, -self.spin), Vec2::new(self.spin, 0.0)]
    }
}

/// The corners of the world, moved far out on each open side from which one of `motions` leads in.
fn catchment(space: &Space, motions: [Vec2; 2]) -> [Vec2; 2] {
    let ([low, high], far) = (space.world, space.length(FURTHEST));
    let leads = |way: f32| (motions[0] * way).max(motions[1] * way).cmpgt(Vec2::ZERO);
    [
        Vec2::select(leads(1.0), (low - far).max(space.walls[0]), low),
        Vec2::select(leads(-1.0), (high + far).min(space.walls[1]), high),
    ]
}

/// A source through one sub-step. Each pair holds its start and its end.
#[derive(Clone, Copy)]
pub struct Nozzle {
    pub key: u64,
    pub liquid: u8,
    pub at: [Vec2; 2],
    pub velocity: [Vec2; 2],
    pub radius: f32,
    pub emission: Emission,
    /// For a gas: its `rate` over what such a nozzle gives by itself, or 1 if it has none.
    pub output: f32,
    /// For a fire that liquid has put out: its steam, as a share of a whole plume.
    pub steam: f32,
    /// Seconds since it opened, as the sub-step starts.
    pub age: f32,
}

#[derive(Clone, Copy)]
pub enum Emission {
    /// Cells of area a second.
    Stream(f64),
    /// Whole discs a second.
    Blobs(f64),
}

impl Nozzle {
    /// Half the width of a stream that leaves at `velocity`; `None` if the nozzle is too narrow for it, so that the
    /// liquid wells up all over the disc.
    pub fn half_width(&self, velocity: Vec2) -> Option<f32> {
        let Emission::Stream(rate) = self.emission else { return None };
        Some(0.5 * rate as f32 / velocity.length()).filter(|&half_width| half_width <= OVERFLOW * self.radius)
    }

    /// The nozzle where its liquid comes out. One that is aimed in from behind a wall is piped through the wall, and
    /// a stream that starts just inside a solid leaves from the surface. `None` if no liquid can get to the world.
    pub(super) fn outlet(&self, obstacles: &Barriers, gravity: Vec2, space: &Space) -> Option<Self> {
        let (at, velocity) = (self.at[0], self.velocity[0]);
        let heading = velocity.normalize_or_zero();
        let half_width = self.half_width(velocity);
        let moved = |distance: f32| Self { at: self.at.map(|at| at + heading * distance), ..*self };
        if space.to_walls(at) < 0.0 {
            let touches = (space.to_walls(at) > -self.radius).then_some(*self);
            // A whole disc needs room, or half of it would be squashed against the wall.
            let inset = if half_width.is_some() { 0.5 * space.spacing } else { self.radius };
            return distance_to_enter([space.walls[0] + inset, space.walls[1] - inset], at, heading)
                .map(moved)
                .or(touches);
        }
        if !space.contains(at) {
            let nearest = at + (at.clamp(space.world[0], space.world[1]) - at).clamp_length_max(self.radius);
            return (!space.is_lost(nearest, velocity, gravity)).then_some(*self);
        }
        if half_width.is_none() || obstacles.is_open(at, space) {
            return Some(*self);
        }
        let mut distances = (1..=(self.radius / space.spacing) as u32).map(|steps| steps as f32 * space.spacing);
        Some(distances.find(|&distance| obstacles.is_open(at + heading * distance, space)).map_or(*self, moved))
    }

    pub(super) fn pose(placed: &Placed, until: f64, source: &Source, scene: &Scene) -> Self {
        let (space, ends, middle) = (placed.space, [*placed, placed.at(until)], placed.at(0.5 * (placed.t + until)));
        let at = ends.map(|placed| {
            let [x, y] = placed.value(&source.at);
            narrow(placed.grid_from_drawn() * Point::new(x, y))
        });
        let own = ends.map(|placed| placed.turn().rotate(space.vector(placed.value(&source.velocity))));
        let motion = (at[1] - at[0]) * (scene.canvas.fps / (until - placed.t)) as f32;
        let radius = middle.length(&source.radius);
        let emission = match (&source.blobs, &source.rate) {
            (Some(blobs), _) => Emission::Blobs(middle.value(blobs)),
            (None, Some(rate)) => Emission::Stream(middle.value(rate) / (space.cell * space.cell)),
            (None, None) if source.wells_up() => Emission::Stream(2.0 * radius * WELLING_SPEED / space.cell),
            (None, None) => Emission::Stream(radius * f64::from(own[0].length() + own[1].length())),
        };
        let usual = 2.0 * radius * f64::from(own[0].length()).max(WELLING_SPEED / space.cell) * space.cell * space.cell;
        Self {
            key: placed.element.id.key(),
            liquid: liquid_made(scene, placed),
            at,
            velocity: own.map(|own| own + motion * middle.value(&source.inherit) as f32),
            radius: radius as f32,
            emission,
            output: source.rate.as_ref().map_or(1.0, |rate| (middle.value(rate) / usual.max(1e-9)) as f32),
            steam: 0.0,
            age: placed.age(),
        }
    }
}

/// `count` evenly spread points of a disc, in a sunflower's spiral (Vogel 1979).
pub fn disc(count: f64, radius: f32) -> Vec<Vec2> {
    let count = count.round().max(1.0);
    let seed = |index: u32| {
        let (sin, cos) = libm::sincosf(std::f32::consts::TAU * (f64::from(index) * GOLDEN).fract() as f32);
        Vec2::new(cos, sin) * radius * ((f64::from(index) + 0.5) / count).sqrt() as f32
    };
    (0..count as u32).map(seed).collect()
}

/// How far a ray goes before it is inside a box, if it ever is (the slab method of Kay and Kajiya 1986).
fn distance_to_enter([low, high]: [Vec2; 2], from: Vec2, heading: Vec2) -> Option<f32> {
    let (mut enters, mut leaves) = (0.0_f32, f32::INFINITY);
    for axis in 0..2 {
        let [a, b] = [low, high].map(|side| (side[axis] - from[axis]) / heading[axis]);
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    (enters.is_finite() && enters <= leaves).then_some(enters)
}

/// The liquid that an element names.
pub(super) fn liquid_named(scene: &Scene, placed: &Placed) -> Option<u8> {
    placed.element.kind.material().and_then(|name| scene.material_index(name)).map(|index| index as u8)
}

fn liquid_made(scene: &Scene, placed: &Placed) -> u8 {
    liquid_named(scene, placed).unwrap_or(0)
}
