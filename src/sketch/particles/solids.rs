//! Obstacles, sinks and the world's edges, as round particles meet them.

use std::f32::consts::TAU;

use glam::Vec2;

use super::integrate::Phase;
use super::particle::{Particle, bearing};
use super::settings::EmitterSettings;
use crate::scene::Scene;
use crate::stage::Stage;
use crate::stage::sdf::BAND;
use crate::stage::solid::Solid;
use crate::stage::space::{FURTHEST, Space, has_escaped, is_within, narrow};

/// The largest disc that one sample of a distance field can test, in cells. A larger is tested as a ring of them.
const PROBE: f32 = BAND - 1.0;

pub struct Solids<'a> {
    stage: &'a Stage,
    /// Each obstacle as it moves through the step, and as the step leaves it.
    obstacles: Vec<(&'a Solid, Solid)>,
    walls: [Vec2; 2],
    /// The canvas and its margin on every side, since one that is not solid flies on past a wall.
    range: [Vec2; 2],
    cell: f32,
    /// The canvas's corner on the grid.
    origin: Vec2,
}

/// A impact against a solid.
#[derive(Clone, Copy)]
pub struct Hit {
    pub normal: Vec2,
    pub speed: f32,
}

impl<'a> Solids<'a> {
    pub fn new(stage: &'a Stage, space: &Space, scene: &Scene) -> Self {
        let range = scene.canvas.bounds().inset(scene.world.margin);
        let on_canvas = |corners: [Vec2; 2]| corners.map(|corner| Vec2::from(space.canvas_point(corner)));
        Self {
            stage,
            obstacles: stage.obstacles.iter().map(|solid| (solid, solid.at_end())).collect(),
            walls: on_canvas(space.walls),
            range: [(range.x0, range.y0), (range.x1, range.y1)].map(|corner| narrow(corner.into())),
            cell: space.cell as f32,
            origin: narrow(space.grid_from_canvas() * kurbo::Point::ZERO),
        }
    }

    #[inline]
    fn on_grid(&self, at: Vec2) -> Vec2 {
        at / self.cell + self.origin
    }

    /// The distance to the nearest obstacle as the step ends, which is never told as more than `horizon`.
    #[inline]
    pub fn distance(&self, at: Vec2) -> f32 {
        self.obstacles.iter().map(|(_, held)| held.distance(self.on_grid(at))).fold(BAND, f32::min) * self.cell
    }

    /// Whether no obstacle lies on the `way` from `at`, as the step ends.
    pub fn is_open(&self, at: Vec2, way: Vec2) -> bool {
        self.obstacles.iter().all(|(_, held)| held.sweep(self.on_grid(at), self.on_grid(at + way)).is_none())
    }

    pub fn horizon(&self) -> f32 {
        PROBE * self.cell
    }

    /// The distance to the nearest obstacle or wall and the way out from it, if that is within the horizon.
    #[inline]
    pub fn nearest(&self, at: Vec2) -> Option<(f32, Vec2)> {
        if self.is_clear(at - self.horizon(), at + self.horizon()) {
            return None;
        }
        let ([low, high], on_grid) = (self.walls, self.on_grid(at));
        let walls =
            [(at.x - low.x, Vec2::X), (at.y - low.y, Vec2::Y), (high.x - at.x, -Vec2::X), (high.y - at.y, -Vec2::Y)];
        let obstacles = self.obstacles.iter().filter_map(|(_, held)| {
            let distance = held.distance(on_grid);
            (distance < PROBE).then(|| (distance * self.cell, normal(held, on_grid)))
        });
        walls.into_iter().filter(|wall| wall.0 < self.horizon()).chain(obstacles).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Whether a particle that moved between two places met a sink.
    #[inline]
    pub fn is_sunk(&self, from: Vec2, to: Vec2) -> bool {
        self.stage.sinks.iter().any(|sink| sink.sweep(self.on_grid(from), self.on_grid(to)).is_some())
    }

    #[inline]
    pub fn is_in_range(&self, at: Vec2) -> bool {
        is_within(self.range, at)
    }

    /// Whether a particle is out of range, and neither its velocity nor a steady `acceleration` leads back.
    pub fn has_escaped(&self, Phase { position, velocity }: Phase, acceleration: Vec2) -> bool {
        has_escaped(self.range, FURTHEST as f32, position, velocity, acceleration)
    }

    /// Whether a newborn is on a part of its emitter's path that overshoots a wall, and is not aimed back in.
    pub fn overshoots(&self, Phase { position, velocity }: Phase, settings: &EmitterSettings) -> bool {
        let outward = |at: Vec2| at - at.max(self.walls[0]).min(self.walls[1]);
        let is_past = outward(position).cmpne(Vec2::ZERO) & outward(settings.centre).cmpeq(Vec2::ZERO);
        settings.emitter.path.is_some() && (is_past & (outward(position) * velocity).cmpge(Vec2::ZERO)).any()
    }

    /// Whether a box is nowhere near a wall or an obstacle, as most are.
    #[inline]
    fn is_clear(&self, low: Vec2, high: Vec2) -> bool {
        let is_apart =
            |reach: &[Vec2; 2]| (self.on_grid(high).cmplt(reach[0]) | self.on_grid(low).cmpgt(reach[1])).any();
        (low.cmpge(self.walls[0]) & high.cmple(self.walls[1])).all()
            && self.obstacles.iter().all(|(solid, _)| is_apart(&solid.reach))
    }

    /// Stops a particle that has moved from `before` at whatever it met, and returns the hardest impact.
    #[inline]
    pub fn meet(&self, particle: &mut Particle, settings: &EmitterSettings, before: Phase) -> Option<Hit> {
        if self.is_clear(
            before.position.min(particle.phase.position) - particle.radius,
            before.position.max(particle.phase.position) + particle.radius,
        ) {
            return None;
        }
        let acceleration = (particle.phase.velocity - before.velocity) / self.stage.dt;
        let mut collision =
            Collision { settings, from: before.position, acceleration, dt: self.stage.dt, hardest: None };
        self.clear(particle, &mut collision, false);
        // In a corner, the way out of one side leads into the other.
        if collision.hardest.is_some() && !self.obstacles.is_empty() {
            self.confine(particle, settings, particle.phase.position);
        }
        collision.hardest
    }

    /// Takes back what of a shove from `from`, after the step, went into a solid.
    #[inline]
    pub fn confine(&self, particle: &mut Particle, settings: &EmitterSettings, from: Vec2) {
        self.clear(particle, &mut Collision { settings, from, acceleration: Vec2::ZERO, dt: 0.0, hardest: None }, true);
    }

    #[inline(always)]
    fn clear(&self, particle: &mut Particle, collision: &mut Collision, is_held: bool) {
        let inside = particle.phase.position.min(self.walls[1] - particle.radius).max(self.walls[0] + particle.radius);
        if inside != particle.phase.position {
            let shove = inside - particle.phase.position;
            for shove in [shove * Vec2::X, shove * Vec2::Y].into_iter().filter(|&shove| shove != Vec2::ZERO) {
                collision.strike(&mut particle.phase, shove, shove.normalize_or_zero(), Vec2::ZERO);
            }
        }
        let radius = particle.radius / self.cell;
        for (moving, held) in &self.obstacles {
            let (from, to) = (self.on_grid(collision.from), self.on_grid(particle.phase.position));
            let swept = if is_held { held } else { *moving }.sweep(from, to);
            let at = swept.as_ref().map_or(to, |contact| contact.at);
            let touch = overlap(held, at, radius).or(swept.map(|contact| (0.0, contact.normal)));
            if let Some((depth, normal)) = touch {
                let surface = moving.travel(from - normal * radius.min(PROBE)) * (self.cell / self.stage.dt);
                collision.strike(&mut particle.phase, (at + normal * depth - to) * self.cell, normal, surface);
            }
        }
    }
}

fn normal(solid: &Solid, at: Vec2) -> Vec2 {
    let rise = |axis: Vec2| solid.distance(at + 0.2 * axis) - solid.distance(at - 0.2 * axis);
    Vec2::new(rise(Vec2::X), rise(Vec2::Y)).normalize_or_zero()
}

/// How deep a disc lies in a solid, and the way out. In cells.
#[inline]
fn overlap(solid: &Solid, centre: Vec2, radius: f32) -> Option<(f32, Vec2)> {
    if (centre + radius).cmplt(solid.reach[0]).any() || (centre - radius).cmpgt(solid.reach[1]).any() {
        return None;
    }
    let touch = |at: Vec2| {
        Some(radius.min(PROBE) - solid.distance(at))
            .filter(|&depth| depth > 0.0)
            .map(|depth| (depth, normal(solid, at)))
    };
    if radius <= PROBE {
        return touch(centre);
    }
    let count = (TAU * (radius - PROBE)).ceil().clamp(12.0, 256.0);
    let spokes = (0..count as u32).map(|index| bearing(index as f32 / count));
    // A probe that has crossed a thin wall would pull the rest through after it.
    let touches =
        spokes.filter_map(|spoke| touch(centre + spoke * (radius - PROBE)).filter(|it| it.1.dot(spoke) < 0.0));
    touches.max_by(|a, b| a.0.total_cmp(&b.0))
}

/// One particle's meetings with solids in one step.
struct Collision<'a> {
    settings: &'a EmitterSettings<'a>,
    from: Vec2,
    acceleration: Vec2,
    /// The length of the step; 0 for a shove, which takes no time and gives no rebound.
    dt: f32,
    hardest: Option<Hit>,
}

impl Collision<'_> {
    /// Newton's restitution and Coulomb's friction, against a surface that moves at `surface`.
    fn strike(&mut self, phase: &mut Phase, shove: Vec2, normal: Vec2, surface: Vec2) {
        phase.position += shove;
        let relative = phase.velocity - surface;
        let approach = -relative.dot(normal);
        if approach <= 0.0 {
            return;
        }
        // The speed gained below the surface was never really gained. Keeping it would make every bounce higher.
        let pressure = (-self.acceleration.dot(normal)).max(0.0);
        let speed = (approach * approach - 2.0 * pressure * shove.dot(normal).max(0.0)).max(0.0).sqrt();
        let rebound =
            if self.dt > 0.0 && speed > 2.0 * pressure * self.dt { self.settings.bounce * speed } else { 0.0 };
        let (sliding, grip) = (relative + normal * approach, self.settings.friction * (approach + rebound));
        phase.velocity += normal * (approach + rebound) - sliding.clamp_length_max(grip);
        if rebound == 0.0 && sliding.length() < grip {
            phase.position -= (phase.position - self.from - surface * self.dt).reject_from_normalized(normal);
        }
        if self.hardest.is_none_or(|hit| hit.speed < speed) {
            self.hardest = Some(Hit { normal, speed });
        }
    }
}
