//! The two stars with which an explosion opens, and the shove that it gives the air.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::Part;
use super::charge::Charge;
use crate::gas::air::Inflow;
use crate::gas::billows::{between, solids};
use crate::gas::marker::{Marker, Role};
use crate::gas::step::{Emitted, Step};
use crate::geom::ease::smoothstep;
use crate::geom::random;
use crate::stage::burst::towards;

/// A flash is this many seconds old on the frame that it appears, since an impact has no in-between.
const HEAD_START: f32 = 0.02;
/// The seconds that the star behind the fireball lasts, and the one in front.
const LIVES: [f32; 2] = [0.175, 0.1];
/// In the fireball's reach: the shortest spike and the longest, a lesser point between two spikes, and a notch.
const SPIKE: [f32; 2] = [1.1, 1.9];
const LESSER: [f32; 2] = [0.8, 1.1];
const NOTCH: [f32; 2] = [0.5, 0.68];
/// There is a lesser point for about so many radians of half a spike's wedge.
const LESSER_GAP: [f32; 2] = [0.2, 0.42];
/// The star in front has this many points, of these lengths in turn, and notches this deep.
const GLINT: [f32; 8] = [1.3, 0.55, 0.9, 0.6, 1.15, 0.5, 0.8, 0.62];
const GLINT_NOTCH: f32 = 0.33;
/// Behind an aimed burst there are points this long.
const BACKFIRE: f32 = 0.3;
/// A line that ends within this many cells of where it was going is not stopped.
const GRAZE: f32 = 0.5;
/// Air swells in a disc of this many radii, by this many times a fireball's area at the usual expansion.
const DISC: f32 = 0.55;
const SHOVE: f32 = 1.3;

/// One point of a star, whose marker is at the star's middle. Those of a star are in clockwise order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Point {
    /// At the star's fullest, in scales: its tip, and the notch that follows it.
    pub tip: Vec2,
    pub notch: Vec2,
    /// Whether its star is in front of the fireball.
    pub is_glint: bool,
    /// Whether a solid keeps its tip from growing any further.
    pub is_stopped: bool,
    /// One point of each explosion pushes the air.
    shoves: bool,
}

pub fn light(charge: &Charge, emitted: &mut Emitted) {
    let (mut tips, key) = (Vec::new(), random::mix(charge.key, 0xf1a5));
    for (ray, salt) in charge.rays.iter().zip(0..) {
        let length = charge.radius * charge.stretch * SPIKE[0].lerp(SPIKE[1], ray.size * ray.size);
        tips.push(ray.way * length);
        let lessers = (ray.half_angle / between(LESSER_GAP, key, salt)) as u64;
        // They may reach no further round than the next spike.
        let next = charge.rays[(salt as usize + 1) % charge.rays.len()].way;
        let gap = libm::atan2f(ray.way.perp_dot(next), ray.way.dot(next)).rem_euclid(TAU).min(2.0 * ray.half_angle);
        tips.extend((1..=lessers).map(|index| {
            let key = random::mix(key, 100 * salt + index);
            let way =
                towards(gap * (index as f32 + 0.2 * random::signed(key, 0)) / (lessers + 1) as f32).rotate(ray.way);
            way * (charge.radius * charge.stretch * between(LESSER, key, 1))
        }));
    }
    let (behind, first) = (TAU - charge.fan[1], charge.fan[0] + 0.5 * charge.fan[1]);
    let count = ((behind - 0.5) / 0.8) as u64;
    tips.extend((0..count).map(|index| {
        let length = BACKFIRE * charge.radius * between([0.8, 1.4], key, 300 + index);
        towards(first + behind * (index as f32 + 0.5) / count as f32) * length
    }));
    star(&tips, key, false, charge, emitted);

    let turn = charge.fan[0] + random::signed(key, 400) * (1.0 - charge.narrowness());
    let glint = GLINT.into_iter().zip(0_u8..).map(|(length, index)| {
        let way = towards(turn + TAU * (f32::from(index) + 0.2 * random::signed(key, 500 + u64::from(index))) / 8.0);
        way * (length * charge.radius * 1.0.lerp(0.75 + 0.4 * way.dot(charge.way(0.5)), charge.narrowness()))
    });
    star(&Vec::from_iter(glint), random::mix(key, 1), true, charge, emitted);
}

fn star(tips: &[Vec2], key: u64, is_glint: bool, charge: &Charge, emitted: &mut Emitted) {
    let (scale, pace) = (charge.radius, charge.pace());
    let notches = Vec::from_iter(tips.iter().enumerate().map(|(index, &tip)| {
        let (next, salt) = (tips[(index + 1) % tips.len()], 600 + index as u64);
        let depth = if is_glint { GLINT_NOTCH } else { between(NOTCH, key, salt) * charge.stretch };
        let depth = (depth * scale).min(0.68 * tip.length().min(next.length()));
        charge.clear((next.normalize_or_zero() - tip.normalize_or_zero()).perp().normalize_or_zero() * -depth)
    }));
    for (index, &tip) in tips.iter().enumerate() {
        let roots = [notches[index], notches[(index + tips.len() - 1) % tips.len()]];
        let stop = stop(tip, roots, charge);
        let (tip, notch, is_stopped) = (stop.unwrap_or(tip) / scale, roots[0] / scale, stop.is_some());
        let point = Point { tip, notch, is_glint, is_stopped, shoves: index == 0 && !is_glint };
        let marker = Marker::new(key, index as u64, charge.material, Role::Blast(Part::Point(point)));
        let (age, life) = (HEAD_START / pace, LIVES[usize::from(is_glint)] / pace);
        let position = charge.heart;
        emitted.parcels.push(Marker { position, radius: scale, scale, age, shape_age: age, life, ..marker }.into());
    }
}

/// Where a `tip` must end, if it would meet a solid as it grows, or its sides would on their way from its `roots`.
fn stop(tip: Vec2, roots: [Vec2; 2], charge: &Charge) -> Option<Vec2> {
    let is_near = |one: Vec2, other: Vec2| one.distance(other) < GRAZE;
    let fits = |&tip: &Vec2| {
        let end = charge.heart + tip;
        roots.iter().all(|&root| is_near(solids::walk(charge.heart + 0.97 * root, end, charge.step), end))
    };
    let longest = tip * Point::GROWTH[1];
    if is_near(charge.clear(longest), longest) && fits(&longest) {
        return None;
    }
    let shorter = std::iter::successors(Some(charge.clear(tip)), |&tip| Some(0.92 * tip));
    Some(shorter.take(24).find(fits).unwrap_or_default())
}

impl Point {
    /// A tip has this much of its length as its star's life starts, and as it ends.
    pub const GROWTH: [f32; 2] = [0.85, 1.25];

    /// What it does to the air in the sub-step that has just passed.
    pub(super) fn swell(&self, marker: &Marker, step: &Step) -> Option<Inflow> {
        let (&Marker { material, position: at, age, life, .. }, dt) = (marker, step.stage.dt);
        let done = |age: f32| smoothstep(age / life);
        let force = SHOVE * (0.7 + step.gas(material).expansion) / (DISC * DISC);
        let divergence = force * (done(age) - done(age - dt)) / dt;
        let radius = DISC * marker.scale;
        self.shoves.then_some(Inflow { material, at, radius, divergence, density: 1.0, heat: 1.0, ..Inflow::default() })
    }
}
