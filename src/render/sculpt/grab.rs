//! What a grab does to each point of its frame.
//!
//! Its falloff ends at its radius, so that nothing beyond moves at all. It doesn't keep area, as an elastic field would:
//! a horn that is pulled must not drain the water round it.

use kurbo::{Point, Rect, Vec2};

use crate::geom::ease::smoothstep;
use crate::geom::fit::direction;
use crate::look::corrected::Moved;
use crate::look::tuning::{Smoothstep, settings};
use crate::scene::keys::vector;
use crate::scene::notes::sculpt::Sculpt;

settings! {
    /// Places run from 0 at the root to 1 at the tip.
    HORN: HornSettings {
        /// It leaves its root as it did, and has taken up a turn and a new thickness by the second place.
        taken_up: Smoothstep = Smoothstep(-0.1, 0.7),
        /// It is stretched fully from here on.
        stretched: f64 = 0.3,
        /// One that is drawn out thickens as this power of its length, or it would be a wire.
        thickening: f64 = 0.45,
        /// A curl tightens towards the tip: the angle goes as this power of the place.
        curl: f64 = 2.4,
        /// The curl is followed in this many steps.
        steps: u32 = 8,
    }
}

/// A sweep takes this many steps for each width of its soft rim that it covers, and no more than this in all.
const SWEEP_STEPS: [f64; 2] = [4.0, 48.0];

#[derive(Clone, Copy)]
pub struct Grab {
    pub at: Point,
    pub root: Option<Point>,
    pub radius: f64,
    softness: f64,
    by: Vec2,
    /// Radians.
    turn: f64,
    bend: f64,
    growth: f64,
}

impl Grab {
    pub fn of(sculpt: &Sculpt) -> Option<Self> {
        let &Sculpt { radius, softness, .. } = sculpt;
        let (at, root) = (vector(sculpt.at?).to_point(), sculpt.root.map(|root| vector(root).to_point()));
        let (turn, bend) = (sculpt.turn.to_radians(), sculpt.bend.to_radians());
        Some(Self { at, root, radius, softness, by: vector(sculpt.by), turn, bend, growth: libm::log(sculpt.scale) })
    }

    /// From the point that is grabbed, or from the line of the horn.
    pub fn distance(&self, point: Point) -> f64 {
        let root = self.root.unwrap_or(self.at);
        let axis = self.at - root;
        let along = ((point - root).dot(axis) / axis.hypot2().max(f64::EPSILON)).clamp(0.0, 1.0);
        (point - root - axis * along).length()
    }

    /// How firmly `point` is held, from 0 to 1.
    pub fn hold(&self, point: Point) -> f64 {
        let is_past_root = self.root.is_some_and(|root| (point - root).dot(self.at - root) <= 0.0);
        let inside = (self.radius - self.distance(point)) / (self.softness * self.radius).max(f64::EPSILON);
        if is_past_root { 0.0 } else { smoothstep(inside) }
    }

    /// What `weight` of the grab does to a point that it holds by `hold`. Angles are eased, not places, so that what
    /// turns keeps its size on the way.
    pub fn moved(&self, point: Point, hold: f64, weight: f64) -> Moved {
        match self.root {
            Some(root) => self.horn(root, point, weight) * hold,
            None => self.patch(point, hold * weight),
        }
    }

    /// Round all that it moves, from where and to where.
    pub fn area(&self) -> Rect {
        let (root, growth) = (self.root.unwrap_or(self.at), libm::exp(self.growth).max(1.0));
        let reach = (self.radius + self.at.distance(root)) * growth;
        let slack = if self.root.is_some() { self.by.length() * (1.0 + growth) } else { self.radius };
        Rect::from_points(root, root + self.by).inset(reach + slack)
    }

    /// How far `point` goes as `weight` of the grab is made little by little. What lies ahead is pushed on, so that no
    /// line crosses another. `hold` says how firmly a place is held before the grab moves.
    pub fn swept(&self, point: Point, hold: impl Fn(Point) -> f64, weight: f64) -> Vec2 {
        if self.root.is_some() {
            return self.moved(point, hold(point), weight).by;
        }
        let way = self.by.length() + self.radius * (self.turn.abs() + self.bend.abs() + self.growth.abs());
        let steps = (SWEEP_STEPS[0] * way / (self.softness * self.radius + 1.0)).ceil().clamp(1.0, SWEEP_STEPS[1]);
        let end = (0..steps as u32).map(|step| weight * f64::from(step) / steps).fold(point, |point, done| {
            let local = point - self.by * done;
            // What it holds stays in its grip as it grows.
            let held = hold(self.at.lerp(local, libm::exp(-self.growth.max(0.0) * done)));
            if held > 0.0 { point + self.patch(local, held * weight / steps).by } else { point }
        });
        end - point
    }

    /// With no root, it bends about a line that runs up through `at`.
    fn patch(&self, point: Point, share: f64) -> Moved {
        let (offset, growth) = (point - self.at, self.growth * share);
        let bend = self.bend * share * -offset.y / self.radius;
        let chord = Moved { turn: self.turn * share + 0.5 * bend, ..Moved::default() };
        let by = chord.turned(offset) * libm::exp(growth) - offset + self.by * share;
        Moved { by, turn: self.turn * share + bend, growth, gain: 0.0 }
    }

    fn horn(&self, root: Point, point: Point, weight: f64) -> Moved {
        let (axis, length) = (direction(self.at - root), self.at.distance(root));
        let rotated = |vector: Vec2, turn: f64| Moved { turn, ..Moved::default() }.turned(vector);
        let tip = rotated(self.at - root, self.turn) * libm::exp(self.growth) + self.by;
        let turned = rotated(axis, self.turn);
        let turn = weight * (self.turn + libm::atan2(turned.cross(tip), turned.dot(tip)));
        let (place, aside) = ((point - root).dot(axis) / length, (point - root).dot(axis.turn_90()));
        let taken_up = HORN.taken_up.at(place) * smoothstep(place / HORN.stretched);
        let growth = self.growth + HORN.thickening * (libm::log(tip.length() / length) - self.growth).max(0.0);
        let (growth, on_horn) = (growth * weight * taken_up, place.clamp(0.0, 1.0));

        let ramp = |place: f64| match place < HORN.stretched {
            true => 0.5 * place * place / HORN.stretched,
            false => place - 0.5 * HORN.stretched,
        };
        let new_length = length + weight * (tip.length() - length);
        // A horn that is pushed down sinks evenly, or its foot would pass its middle.
        let stretched = if new_length > length { ramp(on_horn) / ramp(1.0) } else { on_horn };
        let along = length * on_horn + (new_length - length) * stretched;
        let curl = |along: f64| weight * self.bend * libm::pow(along / new_length.max(f64::EPSILON), HORN.curl);
        let stride = along / f64::from(HORN.steps);
        let spine: Vec2 = match self.bend {
            0.0 => axis * along,
            _ => (0..HORN.steps).map(|step| rotated(axis, curl(stride * (f64::from(step) + 0.5))) * stride).sum(),
        };
        let beyond = (axis * (place - on_horn) * length + axis.turn_90() * aside) * libm::exp(growth);
        let to = root + rotated(spine + rotated(beyond, curl(along)), turn * taken_up);
        Moved { by: to - point, turn: turn * taken_up + curl(along), growth, gain: 0.0 }
    }
}
