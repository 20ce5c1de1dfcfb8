//! Flames.
//!
//! Whatever burns is a `burner`. On the beats of its own clock it pays out chains of markers (`emission`), as its
//! `schedule` says: tongues, the gaps that open in them, and embers. They climb (`motion`), `sway`, keep their
//! `clearance` from solids, and leave `smoke`.
//!
//! A source is a `hearth` of one burner or a few. A `whip` is a train of them along a stroke, which throw off tongues
//! that `curl`, and a `body` is a crowd of them.

mod body;
mod burner;
mod clearance;
mod curl;
mod emission;
mod hearth;
mod motion;
pub(super) mod moulded;
mod schedule;
mod smoke;
mod sway;
#[cfg(test)]
mod tests;
mod whip;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub(super) use body::{fill, medial_discs};
pub(super) use motion::{slip, velocity};

use super::marker::{Marker, Role};
use super::step::{Emitted, Parcel, Step};

/// What the look needs to know of a flame's marker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Part {
    pub kind: Kind,
    /// Its place in its chain, from 0 at the tip to 1 at the tail. Of a bed, it is unused.
    pub along: f32,
    /// The seconds that it takes to burn, which are the last of its life. So a shorter life puts a flame out.
    pub span: f32,
    /// A factor on how far its inner tones reach.
    pub heat: f32,
    /// From the middle line of its fire to it, in scales.
    pub aside: Vec2,
    /// The way that its fire streams. The tips of tongues turn that way, the more the longer this is, up to 1.
    pub axis: Vec2,
    /// The most that its radius may be, in scales, so that it shows through no solid.
    pub clearance: f32,
    /// How far along strokes it has come, in scales. Where two flames overlap and this is far apart, the one with more
    /// passes over the other.
    pub depth: f32,
    /// A target or a pose made it.
    pub is_moulded: bool,
    /// Of fuel: the age from which its tones lick out along its `axis`. Only a few discs do.
    pub licks_from: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A disc of fire, which grows through its first `span`.
    Bed,
    /// One of the discs that make up a body.
    Fuel,
    /// A tongue in the middle of a fire. It doesn't burn away while a stroke holds it.
    #[default]
    Trunk,
    Tongue,
    /// A tongue with a fine root.
    Fringe,
    /// A tongue that a whip throws off.
    Curl,
    /// A tongue so small that a smooth style leaves it out.
    Flicker,
    /// A hole in whatever flames it meets.
    Gap,
    Ember,
    /// It is not drawn or recorded.
    Burner,
}

/// What only the solver needs to know of it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Flight {
    /// A burner's beats so far. For any other marker, the beats since its birth.
    clock: f32,
    /// Beats a second.
    tempo: f32,
    /// The velocity that it was given, as far as it still has it.
    thrown: Vec2,
    /// The way across its fire.
    side: Vec2,
    sway: sway::Sway,
    curl: curl::Curl,
    /// Of a burner, the speed that it has lately had, in its flames' own paces. They keep what it was at their birth.
    stoking: f32,
    /// How much its scale grows for each length that it is thrown.
    flare: f32,
    /// Of a trunk that a stroke feeds, or the burner on it: its radius, in half-widths of the stroke.
    girth: f32,
    /// Of a burner, what it burns. Of a bed, its burner.
    fuel: burner::Fuel,
    /// The burner that it has yet to put on a stroke that takes it.
    carried: Option<burner::Fuel>,
    /// Of a burner: it is a low fire beside another, and has only plain tongues.
    is_skirt: bool,
    /// It has had its chance to leave smoke.
    has_smoked: bool,
}

impl Part {
    /// The clearance of a marker that is near nothing.
    const AMPLE_CLEARANCE: f32 = 100.0;

    pub fn new(kind: Kind, span: f32) -> Self {
        Self {
            kind,
            along: 0.0,
            span,
            heat: 1.0,
            aside: Vec2::ZERO,
            axis: Vec2::ZERO,
            clearance: Self::AMPLE_CLEARANCE,
            depth: 0.0,
            is_moulded: false,
            licks_from: None,
        }
    }

    pub fn of(marker: &Marker) -> Option<&Self> {
        if let Role::Flame(part) = &marker.role { Some(part) } else { None }
    }

    /// From 0 while `marker` is fresh to 1 as it is removed.
    pub fn burnt(&self, marker: &Marker) -> f32 {
        (1.0 - (marker.life - marker.age) / self.span).clamp(0.0, 1.0)
    }

    pub fn mix(self, later: Self, t: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * t;
        let (span, heat) = (mix(self.span, later.span), mix(self.heat, later.heat));
        Self {
            span,
            heat,
            aside: self.aside.lerp(later.aside, t),
            axis: self.axis.lerp(later.axis, t),
            clearance: mix(self.clearance, later.clearance),
            depth: mix(self.depth, later.depth),
            ..self
        }
    }
}

impl Parcel {
    fn kind(&self) -> Option<Kind> {
        Part::of(&self.marker).map(|part| part.kind)
    }

    fn depth(&self) -> f32 {
        Part::of(&self.marker).map_or(0.0, |part| part.depth)
    }

    /// Changes its part, if it is a flame.
    fn alter(&mut self, change: impl FnOnce(&mut Part)) {
        if let Role::Flame(part) = &mut self.marker.role {
            change(part);
        }
    }

    /// Whether it is the burner of a source or of a stroke's mouth.
    pub(super) fn is_fed(&self) -> bool {
        self.is_burner() && matches!(self.flight.fuel, burner::Fuel::Source(_) | burner::Fuel::Mouth(_))
    }

    pub(super) fn is_burner(&self) -> bool {
        self.kind() == Some(Kind::Burner)
    }
}

/// Tends those that have just moved, and gives off new ones.
pub(super) fn step(parcels: &mut [Parcel], step: &Step, emitted: &mut Emitted) {
    let (mut flames, first) =
        (Vec::from_iter(parcels.iter_mut().filter(|it| it.kind().is_some())), emitted.parcels.len());
    for parcel in &mut flames {
        if !parcel.is_burner() {
            motion::age(parcel, step);
        }
        whip::hold(parcel, step, emitted);
        smoke::step(parcel, step, emitted);
    }
    burner::step(&mut flames, step, emitted);
    flames.extend(emitted.parcels[first..].iter_mut().filter(|it| it.kind().is_some()));
    clearance::step(&mut flames, step);
}
