//! Poses the elements that make liquid: bodies and sources.

use glam::Vec2;
use kurbo::{Point, Rect, Shape};

use super::burst::{Flight, Star};
use super::placed::Placed;
use super::space::{narrow, widen};
use crate::geom::polyline::Polyline;
use crate::geom::sites::{Sites, bounds_of};
use crate::geom::{random, shore};
use crate::scene::Scene;
use crate::scene::kinds::{Body, Source};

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
        let mut outlines =
            shore::close(&(placement * placed.value(&body.path).curves()), scene.canvas.bounds(), body.flip);
        outlines.iter_mut().flat_map(|line| &mut line.points).for_each(|point| *point = grid_from_canvas * *point);
        // One lattice for all bodies, so that two that touch leave no seam.
        let through = grid_from_canvas * Point::new(0.5 * scene.world.spacing(), 0.5 * scene.world.spacing());
        let world = Rect::from_points(widen(space.world[0]), widen(space.world[1]));
        let key = placed.element.id.key();
        let star = body.burst.as_ref().map(|burst| {
            let rotation = placed.element.rotation(placed.frame, placed.share);
            Star::new(burst, space.length(burst.speed), rotation, random::mix(scene.world.seed, key))
        });
        Self {
            key,
            star,
            liquid: liquid_made(scene, placed),
            lattice: Sites::covering(bounds_of(&outlines).intersect(world), through, space.spacing.into()),
            outlines,
            velocity: space.vector(placed.value(&body.velocity)),
            spin: placed.value(&body.spin).to_radians() as f32,
            pivot: space.point(placement * placed.element.pivot(placed.frame, 0.0)),
        }
    }

    pub fn area(&self) -> f64 {
        self.outlines.iter().map(|outline| outline.to_curves().area()).sum::<f64>().abs()
    }

    pub fn site_count(&self) -> usize {
        self.lattice.runs_inside(&self.outlines).into_iter().map(|(_, columns)| columns.len()).sum()
    }

    pub fn sites(&self) -> impl Iterator<Item = Vec2> {
        self.lattice.points_inside(&self.outlines).map(narrow)
    }

    /// A flight for each of `sites`, or none if it doesn't burst.
    pub fn flights(&self, sites: &[Vec2]) -> Vec<Flight> {
        let area = self.lattice.spacing.powi(2) as f32;
        self.star.as_ref().map_or_else(Vec::new, |star| star.flights(self.pivot, sites, area))
    }

    pub fn velocity_at(&self, at: Vec2) -> Vec2 {
        self.velocity + self.spin * (at - self.pivot).perp()
    }

    /// The gradients of the velocity's two components.
    pub fn velocity_gradients(&self) -> [Vec2; 2] {
        [Vec2::new(0.0, -self.spin), Vec2::new(self.spin, 0.0)]
    }
}

/// A source through one sub-step. Each pair holds its start and its end.
pub struct Nozzle {
    pub key: u64,
    pub liquid: u8,
    pub at: [Vec2; 2],
    pub velocity: [Vec2; 2],
    pub radius: f32,
    pub flow: Flow,
}

pub enum Flow {
    /// Cells of area a second.
    Stream(f64),
    /// Whole discs a second.
    Blobs(f64),
}

impl Nozzle {
    /// Half the width of a stream that leaves at `velocity`; `None` if the nozzle is too narrow for it, so that the
    /// liquid wells up all over the disc.
    pub fn half_width(&self, velocity: Vec2) -> Option<f32> {
        let Flow::Stream(rate) = self.flow else { return None };
        Some(0.5 * rate as f32 / velocity.length()).filter(|&half_width| half_width <= 1.05 * self.radius)
    }

    pub(super) fn pose(placed: &Placed, until: f64, source: &Source, scene: &Scene) -> Self {
        let (space, ends, middle) =
            (placed.space, [*placed, placed.at(until)], placed.at(0.5 * (placed.share + until)));
        let at = ends.map(|placed| {
            let [x, y] = placed.value(&source.at);
            narrow(placed.grid_from_drawn() * Point::new(x, y))
        });
        let own = ends.map(|placed| placed.turn().rotate(space.vector(placed.value(&source.velocity))));
        let motion = (at[1] - at[0]) * (scene.canvas.fps / (until - placed.share)) as f32;
        let radius = middle.length(&source.radius);
        let flow = match (&source.blobs, &source.rate) {
            (Some(blobs), _) => Flow::Blobs(middle.value(blobs)),
            (None, Some(rate)) => Flow::Stream(middle.value(rate) / (space.cell * space.cell)),
            (None, None) => Flow::Stream(radius * f64::from(own[0].length() + own[1].length())),
        };
        Self {
            key: placed.element.id.key(),
            liquid: liquid_made(scene, placed),
            at,
            velocity: own.map(|own| own + motion * middle.value(&source.inherit) as f32),
            radius: radius as f32,
            flow,
        }
    }
}

/// The liquid that an element names.
pub(super) fn liquid_named(scene: &Scene, placed: &Placed) -> Option<u8> {
    placed.element.kind.material().and_then(|name| scene.material_index(name)).map(|index| index as u8)
}

fn liquid_made(scene: &Scene, placed: &Placed) -> u8 {
    liquid_named(scene, placed).unwrap_or(0)
}
