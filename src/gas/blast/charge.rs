//! Where a body explodes from, how hard, and how far that can reach each way.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2};

use crate::gas::billows::solids;
use crate::gas::flames::medial_discs;
use crate::gas::step::Step;
use crate::geom::ease::smoothstep_between;
use crate::geom::random;
use crate::stage::burst::{Ray, Star, towards};
use crate::stage::emitters::Fill;

const SALT: u64 = 0x626c_6173;
/// A fireball's radius is this many of its charge's, and as far as the burst's speed goes in this many seconds.
const SIZE: [f32; 2] = [1.3, 0.17];
/// A thin part of a body has a share of that speed: its thickness over the body's length, to this power.
const THINNING: f32 = 0.75;
/// Charges are this many radii apart.
const SPACING: f32 = 1.25;
const MOST_CHARGES: usize = 24;
/// A fireball that is hemmed in, or aimed, goes up to this many times as far where it can.
const MOST_STRETCH: f32 = 2.2;
const BEARINGS: u8 = 24;
/// How far it bulges towards its longest spike, and falls short at its shortest.
const BULGE: [f32; 2] = [0.72, 1.12];
/// The life of a fire whose explosions keep the usual pace.
const USUAL_LIFE: f32 = 0.75;
/// Soot lasts this many of the fire's lives, with no smoke and with the most.
const SOOT_LIFE: [f32; 2] = [2.5, 4.6];

pub struct Charge<'a> {
    pub step: &'a Step<'a>,
    pub key: u64,
    pub material: u8,
    pub heart: Vec2,
    pub velocity: Vec2,
    /// Of its fireball in the open.
    pub radius: f32,
    pub rays: Vec<Ray>,
    /// In radians: the middle of its fan, and its width.
    pub fan: [f32; 2],
    pub stretch: f32,
    /// The hearts and radii of the body's other charges.
    others: Vec<(Vec2, f32)>,
}

pub fn charges<'a>(fill: &Fill, star: &Star, step: &'a Step<'a>) -> Vec<Charge<'a>> {
    let half_length = 0.5 * fill.bounds().size().max_side() as f32;
    let size = |thickness: f32| {
        let share = libm::powf((1.3 * thickness / half_length).min(1.0), THINNING);
        SIZE[0] * thickness + SIZE[1] * star.speed() * share
    };
    let discs = medial_discs(fill.outlines(), step);
    let least = 0.6 * discs.first().map_or(0.0, |disc| size(disc.1));
    let discs = Vec::from_iter(discs.into_iter().filter_map(|(at, thickness)| {
        Some((unburied(at, thickness, step)?, size(thickness))).filter(|&(_, radius)| radius > 0.7 * least)
    }));
    let spaced = |spacing: f32| {
        discs.iter().fold(Vec::<(Vec2, f32)>::new(), |mut kept, &(at, radius)| {
            if kept.iter().all(|other| other.0.distance(at) > spacing * other.1.midpoint(radius)) {
                kept.push((at, radius.max(least) * (spacing / SPACING).sqrt()));
            }
            kept
        })
    };
    let tries = std::iter::successors(Some(SPACING), |spacing| Some(1.3 * spacing));
    let seats = tries.map(spaced).find(|seats| seats.len() <= MOST_CHARGES).unwrap_or_default();
    let charge = |(index, &(heart, radius)): (usize, &(Vec2, f32))| {
        let (key, fan) = (random::mix(step.key(fill.key, SALT), index as u64), star.fan());
        let turn = if index > 0 && fan[1] > 0.99 * TAU { towards(TAU * random::unit(key, 0)) } else { Vec2::X };
        let rays = star.rays().map(|ray| Ray { way: turn.rotate(ray.way), ..ray }).collect();
        let others = [&seats[..index], &seats[index + 1..]].concat();
        let (material, velocity) = (fill.liquid, fill.velocity_at(heart));
        let charge = Charge { step, key, material, heart, velocity, radius, rays, fan, stretch: 1.0, others };
        Charge { stretch: charge.openness().max(1e-3).sqrt().recip().min(MOST_STRETCH), ..charge }
    };
    seats.iter().enumerate().map(charge).collect()
}

/// The nearest place to `at` that is in the open, if that is within `reach`.
fn unburied(at: Vec2, reach: f32, step: &Step) -> Option<Vec2> {
    let ring = |out: u8| (0..BEARINGS).map(move |way| at + bearing(way) * (reach * f32::from(out) / 8.0));
    (0..=8).flat_map(ring).find(|&at| step.clearance(at).0 > 0.5)
}

fn bearing(index: u8) -> Vec2 {
    towards(TAU * f32::from(index) / f32::from(BEARINGS))
}

impl Charge<'_> {
    /// The way that lies this `fraction` of the way across its fan.
    pub fn way(&self, fraction: f32) -> Vec2 {
        towards(self.fan[0] + self.fan[1] * (fraction - 0.5))
    }

    /// From 0 if it goes off all round to 1 if it is a narrow cone.
    pub fn narrowness(&self) -> f32 {
        smoothstep_between(0.55 * TAU, 0.1 * TAU, self.fan[1])
    }

    /// As much of an `offset` from its heart as solids allow.
    pub fn clear(&self, offset: Vec2) -> Vec2 {
        // The world's walls come first, or a way that dips under the floor would pass beneath what stands on it.
        let [low, high] = self.step.space.walls;
        solids::walk(self.heart, (self.heart + offset).clamp(low, high), self.step) - self.heart
    }

    /// The share of a whole fireball's area that it has room for.
    fn openness(&self) -> f32 {
        let open = |index| self.clear(self.way(f32::from(index) / f32::from(BEARINGS)) * self.radius).length_squared();
        (0..BEARINGS).map(open).sum::<f32>() / f32::from(BEARINGS) / self.radius.powi(2) * self.fan[1] / TAU
    }

    /// How far its fireball would reach this way if nothing were there.
    pub fn reach(&self, way: Vec2) -> f32 {
        let nearest = self.rays.iter().max_by(|one, other| one.way.dot(way).total_cmp(&other.way.dot(way)));
        self.radius * self.stretch * BULGE[0].lerp(BULGE[1], nearest.map_or(0.0, |ray| ray.size))
    }

    /// Whether an `offset` from its heart is deep in another charge's fireball.
    pub fn is_buried(&self, offset: Vec2) -> bool {
        self.others.iter().any(|&(heart, radius)| heart.distance(self.heart + offset) < 0.6 * radius)
    }

    /// Picks the sparks that it throws. Charges in a row share theirs, or they would bristle.
    pub fn keeps(&self, salt: u64) -> bool {
        random::unit(!self.key, salt).powi(2) * ((1 + self.others.len()) as f32) < 1.0
    }

    /// A factor on how fast it all happens.
    pub fn pace(&self) -> f32 {
        (USUAL_LIFE / self.step.gas(self.material).life).sqrt().clamp(0.4, 2.0)
    }

    pub fn soot_life(&self) -> f32 {
        let gas = self.step.gas(self.material);
        gas.life * SOOT_LIFE[0].lerp(SOOT_LIFE[1], gas.smoke)
    }
}
