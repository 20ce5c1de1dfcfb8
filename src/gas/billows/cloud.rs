//! A body of smoke: a cloud of the shape that was drawn, or the poof into which it bursts.

use std::f32::consts::PI;

use glam::Vec2;
use kurbo::Rect;

use super::puff::{DRAG, NewPuff};
use super::spout::life_for;
use super::{between, solids};
use crate::gas::step::{Emitted, Step};
use crate::geom::field::{Field, Lattice};
use crate::geom::{random, sweep};
use crate::stage::burst::{Ray, Star, towards};
use crate::stage::emitters::Fill;
use crate::stage::space::{narrow, widen};

/// A body is this many seconds old on the frame that it appears, since an impact has no in-between.
const HEAD_START: f32 = 0.045;
const SWELL: f32 = 0.16;
/// A cloud keeps its shape for about this much of its life, and its middle has this much of the life of its rim.
const SETTLE: f32 = 0.7;
const CORE_LIFE: f32 = 0.3;
/// The largest disc and the smallest, in radii of a round body of the same area, and of the largest disc that fits.
const LARGEST: [f32; 2] = [0.32, 0.46];
const SMALLEST: f32 = 0.3;
/// No disc is centred within this many radii of another.
const PACKING: f32 = 1.0;
/// A poof's longest spike goes as far as its speed would in this many seconds.
const FLIGHT: f32 = 0.25;
/// Its heads have this much of the life of the gas.
const BURST_LIFE: f32 = 0.85;
/// The puffs of a spike from its head: how far each is thrown, and its size.
const SPIKE: [[f32; 2]; 4] = [[1.0, 1.0], [0.7, 0.68], [0.46, 0.5], [1.45, 0.22]];
/// On a floor, a spike keeps this much of its rise, and goes this much further.
const SKIM: [f32; 2] = [0.2, 1.5];

pub fn fill(fill: &Fill, step: &Step, emitted: &mut Emitted) {
    let sites = Vec::from_iter(fill.sites().filter(|&at| step.stage.obstacles.is_open(at, step.space)));
    let radius = (sites.len() as f32 / PI).sqrt() * step.space.spacing;
    let middle =
        if sites.is_empty() { narrow(fill.bounds().center()) } else { sites.iter().sum::<Vec2>() / sites.len() as f32 };
    let body = Body { middle, fill, step, key: step.key(fill.key, 0x5b2), radius: radius.max(step.space.spacing) };
    match fill.star() {
        Some(star) => body.burst(star, emitted),
        None if sites.is_empty() => {}
        None => body.cloud(&sites, emitted),
    }
}

struct Body<'a> {
    fill: &'a Fill,
    step: &'a Step<'a>,
    key: u64,
    /// Of a round body of the same area.
    radius: f32,
    middle: Vec2,
}

impl Body<'_> {
    fn puff(&self, key: u64, at: Vec2, throw: Vec2, radius: f32, life: f32) -> NewPuff {
        let (material, velocity) = (self.fill.liquid, throw + self.fill.velocity_at(at));
        NewPuff { key, material, at, velocity, radius, life: life * self.step.gas(material).life, ..NewPuff::default() }
    }

    /// Packs discs from the thickest part outwards, so that each is about as wide as the shape is there.
    fn cloud(&self, sites: &[Vec2], emitted: &mut Emitted) {
        let depths = &depths(sites, self.step.space.spacing);
        let mut sites = Vec::from_iter(sites.iter().map(|&at| (at, depths.at(widen(at)))));
        sites.sort_by(|one, other| other.1.total_cmp(&one.1));
        let deepest = sites[0].1.max(0.5 * self.step.space.spacing);
        let (largest, middle) = (deepest.min(LARGEST[1] * self.radius), self.middle);
        // How far each node is outside the discs so far, where that is under the smallest radius.
        let (mut bare, smallest) = (depths.map(|_| f32::MAX), SMALLEST * largest);
        for (&(at, depth), index) in sites.iter().zip(0..) {
            let node = depths.lattice.corners(widen(at)).into_iter().max_by(|one, other| one.1.total_cmp(&other.1));
            if node.is_some_and(|(node, _)| bare.values[node] < if depth < smallest { smallest } else { 0.0 }) {
                continue;
            }
            let key = random::mix(self.key, index);
            let radius = depth.min(between(LARGEST, key, 7) * self.radius).max(0.7 * smallest);
            let reach = f64::from(2.0 * (PACKING * radius + smallest));
            for (node, place) in depths.lattice.nodes_in(Rect::from_center_size(widen(at), (reach, reach))) {
                bare.values[node] = bare.values[node].min(narrow(place).distance(at) - PACKING * radius);
            }
            let (size, buried) =
                (radius / largest, (depth - largest).max(0.0) / (0.7 * (deepest - largest)).max(0.3 * largest));
            let life = life_for(size, key) * (1.0 - (1.0 - CORE_LIFE) * buried.min(1.0));
            let outward = (at - middle) / self.radius.max(at.distance(middle));
            let new = self.puff(key, at, outward * (0.45 * DRAG * largest), radius * between([1.1, 1.3], key, 8), life);
            emitted.parcels.push(new.shaped(|marker, puff| {
                (marker.age, marker.scale, puff.size) = (HEAD_START, largest, size);
                (puff.swell, puff.settle, puff.clockwise) = (0.5 * SWELL, SETTLE * new.life / life, outward.x > 0.0);
                puff.dying = 0.65 * new.life;
                puff.heading = (outward + 0.3 * towards(7.0 * random::unit(key, 9))).normalize_or(Vec2::NEG_Y);
                puff.depth += 0.5 * depth / deepest;
            }));
        }
    }

    fn burst(&self, star: &Star, emitted: &mut Emitted) {
        let (middle, flight) = (self.middle, FLIGHT * star.speed());
        let ground = solids::surface(middle, 1.5 * self.radius, self.step);
        let ground = ground.filter(|&(normal, _)| star.rays().any(|ray| ray.way.dot(normal).abs() < 0.6));
        let floor = ground.map(|(normal, _)| normal);
        let scale = 0.6 * self.radius + 0.2 * flight;
        for (Ray { way, size: length, half_angle }, spike) in star.rays().zip(0..) {
            let (mut way, mut girth) = (way, (2.4 * half_angle).sqrt().clamp(0.5, 1.1) * (0.45 + 0.65 * length));
            if let Some(normal) = floor {
                let rise = way.dot(normal);
                way = (way - normal * rise) * SKIM[1] + normal * (SKIM[0] * rise.max(0.0));
                girth = (0.75 + 0.4 * length) * (1.1 - 0.8 * rise * rise);
            }
            for ([thrown, size], index) in SPIKE.into_iter().zip(0..) {
                let key = random::mix(random::mix(self.key, spike), index);
                let size = size * girth * between([0.85, 1.15], key, 4);
                let aside = way.perp() * (0.4 * half_angle.min(0.4) * random::signed(key, 6));
                let throw = (way + aside) * (thrown * (0.55 + 0.45 * length) * flight * DRAG);
                let life = life_for(size, key) * BURST_LIFE * thrown.min(1.0);
                // Dust is raised from the floor itself.
                let drop =
                    ground.map_or(Vec2::ZERO, |(normal, height)| normal * (0.25 * size * scale - height).min(0.0));
                let at = middle + drop + way * (0.6 * thrown * self.radius);
                let at = solids::walk(middle, at + throw * (0.5 * HEAD_START), self.step);
                let new = self.puff(key, at, throw, size * scale, life);
                emitted.parcels.push(new.shaped(|marker, puff| {
                    (marker.age, marker.scale, puff.size) = (HEAD_START, scale, size);
                    (puff.swell, puff.settle, puff.dying) = (SWELL, SETTLE * new.life, 0.62 * new.life);
                    puff.clockwise = way.perp().dot(floor.unwrap_or(Vec2::Y)) > 0.0;
                    if let Some(normal) = floor {
                        (puff.swell, puff.pressed) = (2.4 * SWELL, 0.5 * normal);
                    }
                }));
            }
        }
        if floor.is_none() {
            let core = self.puff(self.key, middle, Vec2::ZERO, 1.15 * self.radius.max(scale), 0.14);
            emitted.parcels.push(core.shaped(|marker, puff| {
                puff.depth += 0.3;
                (marker.age, puff.swell, puff.dying, puff.size) = (HEAD_START, 0.5 * SWELL, 0.8 * core.life, 0.4);
            }));
        }
    }
}

/// How far inside the shape each place is.
fn depths(sites: &[Vec2], spacing: f32) -> Field {
    let bounds =
        sites.iter().fold(Rect::from_points(widen(sites[0]), widen(sites[0])), |all, &at| all.union_pt(widen(at)));
    let mut inside = Field::filled(Lattice::covering(bounds.inset(2.0 * f64::from(spacing)), spacing.into()), 0.0);
    sites.iter().for_each(|&at| inside.deposit(widen(at), 1.0));
    sweep::distance(&inside, 0.45)
}
