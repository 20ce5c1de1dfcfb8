//! Targets and poses give gas a shape.
//!
//! Gas is too short-lived to be herded into one, so each is a `mould` that renews what fills it. By its `calling`, loose gas streams
//! to it and is taken in, and the mould fills from there. Flames, puffs and tracers are born in its `seats`, ride on its
//! outline, and die in their time, as all markers do. A pose's outline comes from `posing`.

mod calling;
mod front;
mod mould;
mod posing;
mod seats;
#[cfg(test)]
mod tests;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::step::{Emitted, Parcel, Step};
use super::{Role, billows, flames, tracers};
use crate::geom::ease::{approach, smoothstep};
use crate::stage::pose::Cue;
pub use mould::Mould;
pub use seats::{Disc, Packing, Seat};

/// A target lets go over this many seconds, and no pose over fewer than this.
const RELEASE: f32 = 0.25;
const LEAST_RELEASE: f32 = 0.1;
/// What is let go loses its velocity at this rate each second.
const COASTING: f32 = 1.5;

/// What a mould has to do with a marker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Bond {
    #[default]
    Loose,
    /// It is on its way to the mould with this key. Once it is there, it has the index of the rib that it touches.
    Called {
        key: u64,
        rib: Option<u32>,
    },
    Seated(Seat),
    /// It was let go with this velocity, which gives way to the air's over so many seconds.
    Eased {
        velocity: Vec2,
        seconds: f32,
        left: f32,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Moulds(Vec<Mould>);

impl Bond {
    pub fn seat(&self) -> Option<&Seat> {
        if let Self::Seated(seat) = self { Some(seat) } else { None }
    }

    /// That of a marker midway between two of one shape.
    pub fn midway(self, other: Self) -> Self {
        match (self, other) {
            (Self::Seated(seat), Self::Seated(other)) => Self::Seated(seat.midway(other)),
            _ => self,
        }
    }
}

impl Moulds {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(Mould::bytes).sum()
    }

    fn with_key(&self, key: u64) -> Option<&Mould> {
        self.0.iter().find(|mould| mould.key == key)
    }

    /// Adds poses on the take's first frame, which have no way to go.
    pub(super) fn place(&mut self, cues: &[Cue], step: &Step) {
        self.0.extend(cues.iter().map(|cue| posing::mould(cue, None, &mut [], &[], step)));
    }

    /// Moves each mould to where it stands as the sub-step ends, and lets go of what is in those that have ended.
    pub(super) fn advance(&mut self, parcels: &mut [Parcel], step: &Step) {
        let mut before = std::mem::take(&mut self.0);
        let mut take = |is_it: &dyn Fn(&Mould) -> bool| before.iter().position(is_it).map(|index| before.remove(index));
        let targets = Vec::from_iter(step.stage.shapes.iter().map(|target| take(&|it| it.key == target.key)));
        let is_of =
            |cue: &Cue, mould: &Mould| mould.pose().is_some_and(|key| key == cue.key || Some(key) == cue.previous);
        let poses = Vec::from_iter(step.stage.poses.iter().map(|cue| take(&|it| is_of(cue, it))));
        before.iter().for_each(|ended| let_go(ended, parcels, step));
        let lasting = Vec::from_iter(targets.iter().chain(&poses).flatten().map(|mould| mould.key));

        for (target, mould) in step.stage.shapes.iter().zip(targets) {
            let mut mould = mould.unwrap_or_else(|| Mould::new(target.key, RELEASE));
            mould.follow(target, step);
            self.0.push(mould);
        }
        for (cue, mould) in step.stage.poses.iter().zip(poses) {
            self.0.push(posing::mould(cue, mould, parcels, &lasting, step));
        }
    }

    /// The velocity of a parcel through the sub-step, given the one that it would have if it were `free`.
    pub(super) fn steer(&self, parcel: &mut Parcel, free: Vec2, step: &Step) -> Vec2 {
        let dt = step.stage.dt;
        match &mut parcel.bond {
            Bond::Seated(seat) => {
                let ridden = self.with_key(seat.key).and_then(|mould| mould.ride(seat, parcel.marker.position, dt));
                if ridden.is_none() {
                    loosen(parcel, RELEASE, step);
                }
                ridden.unwrap_or(free)
            }
            Bond::Eased { velocity, seconds, left } if *left > 0.0 => {
                (*velocity, *left) = (*velocity * (1.0 - approach(COASTING, dt)), *left - dt);
                free.lerp(*velocity, smoothstep(*left / *seconds))
            }
            _ => calling::call(parcel, free, &self.0, step),
        }
    }

    /// Spreads what fills each mould, tends what is seated in it, and fills its empty seats.
    pub(super) fn tend(&mut self, parcels: &mut [Parcel], step: &Step, emitted: &mut Emitted) {
        for mould in &mut self.0 {
            calling::receive(mould, parcels, step, emitted);
            fill(mould, parcels, step, emitted);
        }
    }
}

fn fill(mould: &mut Mould, parcels: &mut [Parcel], step: &Step, emitted: &mut Emitted) {
    let Some(material) = mould.material else { return };
    let is_seated = |parcel: &&mut Parcel| parcel.bond.seat().is_some_and(|seat| seat.key == mould.key);
    let (tracers, mut drawn): (Vec<_>, Vec<_>) =
        parcels.iter_mut().filter(is_seated).partition(|parcel| parcel.marker.role == Role::Tracer);
    tracers::mould(mould, material, tracers.len(), step, emitted);
    let tend = if step.is_fire(material) { flames::moulded::tend } else { billows::moulded::tend };
    tend(mould, material, &mut drawn, step, emitted);
}

fn let_go(mould: &Mould, parcels: &mut [Parcel], step: &Step) {
    for parcel in parcels.iter_mut().filter(|parcel| parcel.bond.seat().is_some_and(|seat| seat.key == mould.key)) {
        parcel.marker.velocity = parcel.marker.velocity.clamp_length_max(mould.top_speed(step));
        loosen(parcel, mould.release.max(LEAST_RELEASE), step);
    }
}

fn loosen(parcel: &mut Parcel, seconds: f32, step: &Step) {
    parcel.bond = Bond::Eased { velocity: parcel.marker.velocity, seconds, left: seconds };
    match parcel.marker.role {
        Role::Flame(_) => flames::moulded::unseat(parcel, seconds, step),
        Role::Billow(_) => billows::moulded::unseat(parcel, seconds, step),
        Role::Tracer | Role::Blast(_) => parcel.marker.life += seconds,
    }
}
