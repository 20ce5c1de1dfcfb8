//! One puff: how it is made, and how it drifts, swells and rolls.

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::trail::FITTING;
use super::{Draught, Part, Strain, Swirl, between, climb, feel, solids};
use crate::gas::blast::Blaze;
use crate::gas::marker::{Marker, Role};
use crate::gas::steering::Held;
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::ease::{approach, smoothstep, smoothstep_between};
use crate::geom::random;

/// One that has shrunk to this many pixels is gone.
const SPECK: f32 = 0.3;
/// The seconds in which a puff swells from nothing, unless it is hurried.
pub(super) const SWELL: f32 = 0.25;
/// The part of its life that it spends dying.
const DYING: [f32; 2] = [0.36, 0.52];
/// It loses the speed that it was thrown with at this rate, each second.
pub(super) const DRAG: f32 = 6.5;
/// It climbs at this much of its `lift` through air that is on the move, and through air that its heat has yet to stir.
const CLIMB: [f32; 2] = [0.15, 1.15];
/// It feels the air this many radii out.
pub(super) const FEELERS: f32 = 0.6;
/// A full-sized puff widens by this much of the way that it rises, and by this many scales in a life, up to a limit.
const ENTRAINMENT: f32 = 0.135;
const SPREAD: f32 = 0.9;
pub(super) const WIDEST: f32 = 4.0;
/// Wind mixes it as this much of the same rise would.
const GUSTINESS: f32 = 0.5;
/// A loose one ages this much faster if it is under the first of these radii in pixels, and no faster from the second.
const DRYING: f32 = 1.1;
const CRUMB: [f64; 2] = [24.0, 60.0];
/// The rate at which it comes round to face the way that it goes, each second.
const VEERING: f32 = 3.0;

/// Which of a style's colours it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Tint {
    #[default]
    Smoke,
    Soot,
    Steam,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// No ribbon goes with it, so a thin style must still draw it.
    #[default]
    Alone,
    Source,
    Stroke,
    /// It lays a trail along its stroke.
    Leader,
    Trail,
    /// A target or a pose made it.
    Mould,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Puff {
    pub tint: Tint,
    pub origin: Origin,
    /// Whether it rolls clockwise in still air.
    pub clockwise: bool,
    /// A sink has it.
    pub is_sunk: bool,
    /// Among its fellows, about 1 for the biggest. Small ones are plainer, and die as mere streaks.
    pub size: f32,
    /// It never grows past this many scales.
    pub widest: f32,
    /// In seconds: how long it takes to swell from nothing, to give itself up to the air, and at last to erode.
    pub swell: f32,
    pub settle: f32,
    pub dying: f32,
    /// Of two puffs, that with the greater depth less age is in front.
    pub depth: f32,
    /// The unit vector that it faces. It erodes from behind.
    pub heading: Vec2,
    /// In scales a second: what is left of its throw, and how its neighbours and solids push it.
    pub throw: Vec2,
    pub push: Vec2,
    /// Points away from the solid that it is pressed on. Its length is 0 at [`Self::REACH`] radii, and 1 on the solid.
    pub pressed: Vec2,
    /// How fast that solid curves away from it, in radians a scale.
    pub bend: f32,
    pub strain: Strain,
    /// How fast it rolls, in radians a second, and how fast its path turns, in radians a scale.
    pub spin: f32,
    pub veer: f32,
    /// From 0 while it is in a mass to 1 once it touches none of it.
    pub loose: f32,
    pub swirl: Swirl,
    pub draught: Draught,
    /// Of a lump of an explosion.
    pub blaze: Option<Blaze>,
}

/// A puff to give off, in cells and seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct NewPuff {
    /// Differs for every puff, and seeds its character.
    pub key: u64,
    pub material: u8,
    pub tint: Tint,
    pub at: Vec2,
    /// Through the air. It is spent in about a third of a second, and draws a pointed tail while it is fast.
    pub velocity: Vec2,
    /// It swells to this at once, and then slowly widens as it rises.
    pub radius: f32,
    pub life: f32,
}

impl NewPuff {
    /// Its parcel, once `shape` has changed what it will.
    pub fn shaped(self, shape: impl FnOnce(&mut Marker, &mut Puff)) -> Parcel {
        let Self { key, material, tint, at, velocity, radius, life } = self;
        let radius = radius.max(f32::EPSILON);
        let mut marker = Marker {
            position: at,
            velocity,
            radius,
            scale: radius,
            life,
            ..Marker::new(key, 0, material, Role::Tracer)
        };
        let mut puff = Puff {
            tint,
            clockwise: random::unit(key, 1) < 0.5,
            size: 1.0,
            widest: WIDEST,
            swell: SWELL.min(0.3 * life),
            dying: life * between(DYING, key, 2),
            depth: 0.1 * random::signed(key, 3),
            heading: velocity.normalize_or(Vec2::NEG_Y),
            ..Puff::default()
        };
        shape(&mut marker, &mut puff);
        puff.throw = velocity / marker.scale;
        Marker { role: Role::Billow(Part::Puff(puff)), shape_age: marker.age, ..marker }.into()
    }
}

impl Puff {
    /// Nothing of its body lies further out than this many radii.
    pub const REACH: f32 = 1.25;

    pub(super) fn mix(self, later: Self, t: f32) -> Self {
        Self {
            depth: self.depth.lerp(later.depth, t),
            heading: self.heading.lerp(later.heading, t).normalize_or(self.heading),
            throw: self.throw.lerp(later.throw, t),
            pressed: self.pressed.lerp(later.pressed, t),
            bend: self.bend.lerp(later.bend, t),
            strain: self.strain.lerp(later.strain, t),
            loose: self.loose.lerp(later.loose, t),
            veer: self.veer.lerp(later.veer, t),
            blaze: self.blaze.zip(later.blaze).map(|(blaze, later)| blaze.mix(later, t)),
            ..self
        }
    }

    /// 1 if it rolls clockwise, and else -1.
    pub fn hand(&self) -> f32 {
        if self.clockwise { 1.0 } else { -1.0 }
    }

    /// How much of its radius it has swollen to: fast out, and slow to finish.
    pub fn swollen(&self, marker: &Marker) -> f32 {
        let left = 1.0 - (marker.age / self.swell.max(f32::EPSILON)).clamp(0.0, 1.0);
        1.0 - left * left
    }

    /// From 0 while it is whole to 1 as its life ends.
    pub fn wear(&self, marker: &Marker) -> f32 {
        (1.0 - (marker.life - marker.age) / self.dying.max(f32::EPSILON)).clamp(0.0, 1.0)
    }

    /// Brings its end so many seconds nearer.
    pub(super) fn hasten(&self, marker: &mut Marker, seconds: f32) {
        // Its prime passes first, so that its death is not too quick to be seen.
        let prime = (marker.life - marker.age - self.dying).max(0.0);
        marker.life -= seconds.min(prime).max(0.4 * seconds);
    }

    /// How far it has given itself up to the air and the crowd.
    pub fn settled(&self, marker: &Marker) -> f32 {
        if marker.age < self.settle { smoothstep(marker.age / self.settle) } else { 1.0 }
    }

    /// From 1 while it is small to 0 at its widest.
    pub(super) fn room_to_grow(&self, marker: &Marker) -> f32 {
        (1.0 - marker.radius / (self.widest * marker.scale)).max(0.0)
    }

    pub(super) fn velocity(&self, marker: &Marker, air: Vec2, step: &Step) -> Vec2 {
        if self.is_sunk {
            return Vec2::ZERO;
        }
        let air = air.lerp(feel(marker, FEELERS * marker.radius, step).0, 0.75);
        let air = self.draught.carry(marker.scale, air + climb(marker, air, CLIMB, step), step.air.wind());
        let air = self.swirl.carry(marker, air);
        air * self.settled(marker) + (self.throw + self.push) * marker.scale
    }

    pub(super) fn tend(mut self, parcel: &mut Parcel, step: &Step, emitted: &mut Emitted) -> Self {
        let guide = parcel.held.guide(step);
        match (guide, parcel.held) {
            (Some(guide), Held::Stroke { t, .. }) => self.ride(&mut parcel.marker, guide, t, step, emitted),
            _ => self.drift(&mut parcel.marker, step),
        }
        let marker = &mut parcel.marker;
        let veering = if guide.is_some() { FITTING } else { VEERING * self.settled(marker) };
        self.roll(marker, veering, step);
        self.push = solids::press(&mut self, marker, step);
        self.is_sunk |= solids::swallow(marker, self.is_sunk, step);
        if marker.radius * (step.space.cell as f32) < SPECK {
            marker.life = 0.0;
        }
        self
    }

    fn drift(&mut self, marker: &mut Marker, step: &Step) {
        let dt = step.stage.dt;
        self.throw *= 1.0 - approach(DRAG, dt);
        self.draught.slow(self.pressed, dt);
        let crumb = smoothstep_between(step.space.length(CRUMB[1]), step.space.length(CRUMB[0]), marker.radius);
        // A stream wears away only from its oldest end.
        let streaming = if self.origin == Origin::Trail { 1.0 } else { self.draught.share };
        let crumb = crumb * (1.0 - streaming * smoothstep(1.0 - 3.0 * self.wear(marker)));
        self.hasten(marker, DRYING * dt * self.loose * crumb * (1.0 + 3.0 * smoothstep(1.0 - 8.0 * self.wear(marker))));

        let (wind, vigour) = (step.air.wind(), self.widest / WIDEST);
        let rising = (marker.velocity - wind).length() + GUSTINESS * wind.length();
        let widening =
            ENTRAINMENT * rising * self.settled(marker) + SPREAD * vigour * vigour * marker.scale / marker.life;
        // One that has been smothered stays small, and a mere crumb dries up.
        let size = (0.2 + 0.8 * self.size).min(2.0 * marker.radius / marker.scale - 0.45);
        marker.radius += dt
            * widening
            * if size > 0.0 { size * self.room_to_grow(marker) * (1.0 - self.wear(marker)) } else { size };
    }
}
