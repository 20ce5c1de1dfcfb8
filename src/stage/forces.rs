//! The scene's forces at one moment, in canvas pixels and seconds. Particles and gas both feel them.

use glam::Vec2;

use super::space::{Space, narrow, widen};
use crate::evaluated::{Evaluated, Posed};
use crate::geom::random;
use crate::scene::Frame;
use crate::scene::keys::vector;
use crate::scene::kinds::Kind;
use crate::scene::kinds::particles::{Effect, Force};

/// A Plummer sphere pulls hardest at 0.71 of its radius, with 1 / this of its mass over its radius squared.
const PEAK: f32 = 2.598;
/// The size of the wind's eddies, over its radius, and the seconds in which one gives way to the next.
const EDDY: (f32, f64) = (0.8, 0.9);
/// Eddies this fast have all of a wind's grip on air.
const FULL_GUSTS: f32 = 200.0;
/// The rate at which a wind dies down once nothing drives it, each second.
const CALMING: f32 = 1.0;

/// The hash of a group's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group(u64);

impl Group {
    /// `None` for no name.
    pub fn named(name: &str) -> Option<Self> {
        (!name.is_empty()).then(|| Self(random::hash_bytes(name.as_bytes())))
    }
}

pub struct ForceField {
    pub effect: Effect,
    pub at: Vec2,
    pub radius: f32,
    everywhere: bool,
    group: Option<Group>,
    /// Negative for a repulsor.
    acceleration: f32,
    velocity: Vec2,
    /// The keys of the eddies that are fading and rising, each with its speed.
    eddies: [(u64, f32); 2],
    /// Radians a second.
    spin: f32,
    grip: f32,
}

impl ForceField {
    /// In the order of their ids, since a sum must not depend on the order of the scene's list.
    pub fn all(scene: &Evaluated, frame: Frame, t: f64) -> Vec<Self> {
        let active = scene.posed_elements().filter(|element| element.is_active(frame));
        let mut forces: Vec<(Posed, &Force)> = active
            .filter_map(
                |element| if let Kind::Force(force) = &element.original.kind { Some((element, force)) } else { None },
            )
            .collect();
        forces.sort_by_key(|(element, _)| &element.original.id);
        forces.into_iter().map(|(element, force)| Self::pose(element, force, scene, frame, t)).collect()
    }

    fn pose(element: Posed, force: &Force, scene: &Evaluated, frame: Frame, t: f64) -> Self {
        let (placement, scale) = (element.canvas_from_drawn(frame, t), element.scale(frame, t));
        let turned = placement.with_translation(kurbo::Vec2::ZERO) * vector(force.velocity.within(frame, t)).to_point();
        let [radius, acceleration, eddies, spin, grip] =
            [&force.radius, &force.acceleration, &force.eddies, &force.spin, &force.grip]
                .map(|keyed| keyed.within(frame, t) as f32);
        let age = (f64::from(frame) + t) / scene.canvas.fps / EDDY.1;
        let key = |later: i64| random::mix(scene.world.seed ^ element.id.key(), (age.floor() as i64 + later) as u64);
        let rising = (age - age.floor()) as f32;
        let is_blowing = force.effect == Effect::Wind;
        let eddies = if is_blowing { eddies } else { 0.0 };
        Self {
            effect: force.effect,
            at: narrow(placement * vector(force.at.within(frame, t)).to_point()),
            radius: (radius * scale as f32).max(1.0),
            everywhere: force.everywhere,
            group: Group::named(&force.group),
            acceleration: if force.effect == Effect::Repel { -acceleration } else { acceleration },
            velocity: if is_blowing { narrow(turned) / scale as f32 } else { Vec2::ZERO },
            eddies: [(key(0), eddies * (1.0 - rising).sqrt()), (key(1), eddies * rising.sqrt())],
            spin: spin.to_radians(),
            grip: grip.max(0.0),
        }
    }

    #[inline]
    pub fn acts_on(&self, group: Option<Group>) -> bool {
        self.group.is_none() || self.group == group
    }

    pub fn is_everywhere(&self) -> bool {
        self.everywhere
    }

    /// Whether all that it does is in the `ambient_wind`.
    pub fn is_steady_wind(&self) -> bool {
        self.effect == Effect::Wind && self.everywhere && self.eddies.iter().all(|eddy| eddy.1 == 0.0)
    }

    /// That of a particle.
    #[inline]
    pub fn acceleration(&self, at: Vec2, velocity: Vec2, space: &Space) -> Vec2 {
        match self.effect {
            Effect::Attract | Effect::Repel => self.pull(at),
            Effect::Vortex => {
                // Bending their paths round the eye holds particles in, where the air alone would fling them out.
                let way = self.way(at);
                let turning = way.perp_dot(velocity) / (self.radius * way.length_squared()).max(1e-6);
                let turning = turning.abs().min(self.spin.abs());
                (self.grip * (self.whirl(at) - velocity) + way * (turning * turning * self.radius)) * self.within(at)
            }
            Effect::Wind | Effect::Drag => (self.air(at, space) - velocity) * self.grip_at(at),
            Effect::Goal => Vec2::ZERO,
        }
    }

    /// To its centre, in radii.
    #[inline]
    fn way(&self, from: Vec2) -> Vec2 {
        (self.at - from) / self.radius
    }

    /// Level over most of the disc, a half at its rim, and nothing to speak of at twice that.
    #[inline]
    fn within(&self, at: Vec2) -> f32 {
        let squared = self.way(at).length_squared();
        if self.everywhere { 1.0 } else { 1.0 / (1.0 + (squared * squared) * (squared * squared)) }
    }

    #[inline]
    pub fn grip_at(&self, at: Vec2) -> f32 {
        self.grip * self.within(at)
    }

    /// An attractor's or a repulsor's acceleration.
    #[inline]
    pub fn pull(&self, at: Vec2) -> Vec2 {
        let (way, squared) = (self.way(at), self.way(at).length_squared());
        way * (PEAK * self.acceleration / ((1.0 + squared) * (1.0 + squared).sqrt()))
    }

    /// The velocity of a vortex's air.
    #[inline]
    pub fn whirl(&self, at: Vec2) -> Vec2 {
        -self.way(at).perp() * (self.spin * self.radius)
    }

    /// The velocity of a wind.
    #[inline]
    pub fn air(&self, at: Vec2, space: &Space) -> Vec2 {
        self.velocity + self.eddies(at, space)
    }

    #[inline]
    pub fn eddies(&self, at: Vec2, space: &Space) -> Vec2 {
        let size = EDDY.0 * self.radius / space.cell as f32;
        let eddy = |&(key, speed): &(u64, f32)| space.swirl(key, space.point(widen(at)), size) * speed;
        self.eddies.iter().filter(|eddy| eddy.1 > 0.0).map(eddy).sum()
    }

    /// The rate at which air takes up a wind's eddies: its grip, less as they fade to nothing.
    pub fn gusting_rate(&self) -> f32 {
        self.grip * (Vec2::new(self.eddies[0].1, self.eddies[1].1).length() / FULL_GUSTS).min(1.0)
    }

    /// For each unit of mass. Only attractors and repulsors have any.
    pub fn potential(&self, at: Vec2) -> f32 {
        let squared = self.at.distance_squared(at) / (self.radius * self.radius);
        match self.effect {
            Effect::Attract | Effect::Repel => -PEAK * self.acceleration * self.radius / (1.0 + squared).sqrt(),
            _ => 0.0,
        }
    }

    /// The steps a second that follow it well.
    pub fn steps_needed(&self) -> f32 {
        match self.effect {
            Effect::Attract | Effect::Repel => 3.0 * (PEAK * self.acceleration.abs() / self.radius).sqrt(),
            Effect::Vortex => self.grip + 4.0 * self.spin.abs(),
            Effect::Wind | Effect::Drag => self.grip,
            Effect::Goal => 0.0,
        }
    }
}

/// The steady velocity that the winds and drags that act everywhere lead to, in cells a second, and the rate at which
/// air takes it up.
pub fn ambient_wind(forces: &[ForceField], space: &Space) -> (Vec2, f32) {
    let ambient = forces.iter().filter(|it| it.everywhere && matches!(it.effect, Effect::Wind | Effect::Drag));
    let (push, grip) =
        ambient.fold((Vec2::ZERO, 0.0), |(push, grip), it| (push + it.velocity * it.grip, grip + it.grip));
    let rate = f32::max(grip, CALMING);
    (push / (rate * space.cell as f32), rate)
}
