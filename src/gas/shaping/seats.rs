//! Where in a mould a marker sits, and where there is room for more.

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::{Bond, Mould};
use crate::directing::Trail;
use crate::directing::ribs::{Place, Rib};
use crate::gas::step::{Parcel, Step};
use crate::geom::ease::approach;
use crate::geom::random;

/// A thick part has rows of seats this many of the widest radius apart.
const ROWS: f32 = 1.2;
/// Seats are filled in order of size, to so many steps in an octave.
const GRADES: f32 = 3.0;
/// A marker that trails goes this much of the way with its seat, and makes up the rest at this rate each second.
const TRAILING: [f32; 2] = [0.65, 12.0];
/// One in a pose goes all the way, and only smooths over a change in its rib.
const POSED: [f32; 2] = [1.0, 40.0];

/// A disc that touches the outline from inside, or lies further in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Seat {
    /// Its mould's.
    pub key: u64,
    pub place: Place,
    /// Its radius is this share of its rib or of `widest`, whichever is less, but no less than `least`.
    pub share: f32,
    pub widest: f32,
    pub least: f32,
    /// From the outline to its edge, where there is room.
    pub inset: f32,
    /// The speed at which it goes round the outline.
    pub drift: f32,
    /// Whether its marker lags a little behind a mould that moves.
    pub trails: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Disc {
    pub at: Vec2,
    pub radius: f32,
}

/// How discs are packed into a mould.
pub struct Packing {
    /// The range of their shares, and the limits on their radii.
    pub shares: [f32; 2],
    pub widest: f32,
    pub least: f32,
    /// A shorter rib has no seat.
    pub narrowest: f32,
    /// No part of the outline is left further from a disc than this, and this many of that disc's radii.
    pub gap: [f32; 2],
    /// Nor is any seat's centre left further from a disc's than this many of its radii.
    pub apart: f32,
    pub most: usize,
}

impl Seat {
    pub(super) fn midway(self, other: Self) -> Self {
        let turns = (other.place.t - self.place.t).round();
        Self { place: Place { t: self.place.t.midpoint(other.place.t - turns), ..self.place }, ..self }
    }

    /// On a rib of which this share is `filled`.
    fn disc(&self, rib: &Rib, filled: f32) -> Disc {
        let radius = (self.share * rib.length.min(self.widest)).max(self.least * filled);
        Disc { at: rib.at((radius + self.inset).min(rib.length)), radius }
    }
}

impl Mould {
    pub fn disc(&self, seat: &Seat) -> Disc {
        self.rib(seat.place).map_or_else(Disc::default, |(rib, filled, _)| seat.disc(&rib, filled))
    }

    /// Takes a seat through the sub-step. Returns the velocity of its marker, unless its part of the shape has gone.
    pub(super) fn ride(&self, seat: &mut Seat, from: Vec2, dt: f32) -> Option<Vec2> {
        seat.place = self.ribs.along(seat.place, seat.drift * dt);
        let (rib, filled, velocity) = self.rib(seat.place)?;
        let (way, [share, rate]) =
            (seat.disc(&rib, filled).at - from, if self.motion.is_some() { POSED } else { TRAILING });
        Some(if seat.trails { (velocity * share).lerp(way / dt, approach(rate, dt)) } else { way / dt })
    }

    /// Puts a new marker in a seat.
    pub fn seat(&self, mut parcel: Parcel, seat: Seat, step: &Step) -> Parcel {
        let velocity = self.rib(seat.place).map_or(Vec2::ZERO, |it| it.2).clamp_length_max(self.top_speed(step));
        let marker = &mut parcel.marker;
        (marker.position, marker.velocity, marker.trail) = (self.disc(&seat).at, velocity, Trail::new(self.key, 0.0));
        Parcel { bond: Bond::Seated(seat), ..parcel }
    }

    /// The seats that would pack it, along with the discs that are `taken`. The largest come first.
    pub fn vacancies(&mut self, mut taken: Vec<Disc>, packing: &Packing, step: &Step) -> Vec<Seat> {
        let (key, &Packing { shares, widest, least, narrowest, gap, apart, most }) = (self.new_key(step), packing);
        let (mut tried, [low, high]) = (Vec::new(), step.space.world);
        let ribs = self.ribs.all.iter().zip(&self.filled).enumerate();
        for (index, (rib, &length)) in ribs.filter(|&(_, (rib, &filled))| filled > 0.0 && rib.length > narrowest) {
            let (rib, filled, place) = (Rib { length, ..*rib }, length / rib.length, self.ribs.place(index));
            let rows = ((length - widest).max(0.0) / (ROWS * widest)).ceil() as u64;
            for row in 0..=rows {
                let chance = random::mix(key, (index as u64) << 16 | row);
                let (share, inset) = (shares[0].lerp(shares[1], random::unit(chance, 0)), row as f32 * ROWS * widest);
                let seat = Seat { key: self.key, place, share, widest, least, inset, ..Seat::default() };
                let (disc, grade) = (seat.disc(&rib, filled), -GRADES * libm::log2f(length.min(widest)));
                if disc.at.distance(disc.at.clamp(low, high)) < 2.0 * disc.radius {
                    tried.push(((grade.floor() as i32, row, chance), seat, disc, rib.foot));
                }
            }
        }
        tried.sort_unstable_by_key(|it| it.0);
        let mut seats = Vec::new();
        for (_, seat, disc, foot) in tried {
            let reaches = |at: Vec2, factor: f32, more: f32| {
                taken.iter().any(|it| it.at.distance_squared(at) <= (factor * it.radius + more).powi(2))
            };
            let is_packed =
                reaches(disc.at, apart, 0.15 * least) && (seat.inset > 0.0 || reaches(foot, 1.0 + gap[1], gap[0]));
            if !is_packed && taken.len() < most && step.has_room_at(disc.at) {
                taken.push(disc);
                seats.push(seat);
            }
        }
        seats
    }

    /// Up to `count` seats of no size, spread through what is filled.
    pub fn scattered(&mut self, count: usize, step: &Step) -> Vec<Seat> {
        let (key, mut total) = (self.new_key(step), 0.0);
        let sums = Vec::from_iter(self.ribs.all.iter().zip(&self.filled).map(|(rib, filled)| {
            total += rib.width * filled;
            total
        }));
        let seat = |index: u64| {
            let rib = sums.partition_point(|&sum| sum < total * random::unit(key, 2 * index)).min(sums.len() - 1);
            let inset = self.filled[rib] * random::unit(key, 2 * index + 1);
            Seat { key: self.key, place: self.ribs.place(rib), inset, trails: true, ..Seat::default() }
        };
        (0..count as u64).map(seat).filter(|seat| step.has_room_at(self.disc(seat).at)).collect()
    }
}

impl Step<'_> {
    /// Whether a mould may put gas at a place.
    pub fn has_room_at(&self, at: Vec2) -> bool {
        let is_sunk = self.stage.sinks.iter().any(|sink| sink.covers(at, 0.0));
        !is_sunk && self.clearance(at).0 > 0.0 && (self.current)(at).1 < 0.5
    }
}
