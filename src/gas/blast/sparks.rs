//! What an explosion throws: sparks, and burning debris that lays a tapering trail of soot.

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::Part;
use super::blaze::Blaze;
use super::bounds::{confine, nearness};
use super::charge::Charge;
use crate::gas::billows::{NewPuff, Tint, between, solids};
use crate::gas::marker::{Marker, Role};
use crate::gas::step::{Emitted, Step};
use crate::geom::ease::approach;
use crate::geom::random;
use crate::stage::burst::Ray;

/// Lengths are in radii of the fireball.
const SPARKS: u64 = 48;
const SPARK_RANGE: [f32; 2] = [1.5, 2.3];
const SPARK_RADIUS: [f32; 2] = [0.018, 0.045];
const SPARK_DRAG: [f32; 2] = [4.0, 10.0];
/// In the fire's lives.
const SPARK_LIFE: [f32; 2] = [0.35, 1.3];
/// The streamers of the longest spikes in turn, and the debris that flies between them. Each has its range, its drag,
/// and the radius of its trail at the root.
const STREAMERS: [[f32; 3]; 4] = [[2.25, 11.0, 0.25], [1.85, 13.0, 0.22], [1.6, 15.0, 0.19], [1.45, 16.0, 0.16]];
const DEBRIS: [[f32; 3]; 3] = [[2.7, 5.0, 0.13], [2.4, 5.5, 0.11], [2.1, 6.0, 0.09]];
/// No trail shows until the flash has had this many seconds to itself.
const FLASH: f32 = 0.045;
/// A trail starts this far out, and ends at this much of the range.
const ROOT: f32 = 0.8;
const TIP: f32 = 0.95;
/// The scale of its puffs.
const SCALE: f32 = 0.3;
/// Its puffs are this many radii apart, none is smaller than this, and they have these sizes in turn.
const BEADING: f32 = 0.85;
const FINEST: f32 = 0.03;
const BEADS: [f32; 5] = [1.15, 0.8, 1.0, 0.72, 0.95];
/// Only that of a tiny body that flies very fast could need more.
const MOST_BEADS: u8 = 80;
/// At its root and at its tip: how fast a puff cools, and how much of the soot's life it has.
const CHILL: [f32; 2] = [1.3, 2.0];
const TRAIL_LIFE: [f32; 2] = [0.36, 0.15];
/// Once its throw is spent a spark falls at this many radii a second, and debris at this many, and takes this much of the air's velocity.
const FALL: [f32; 2] = [0.5, 2.2];
const AIR_SHARE: f32 = 0.35;
/// How much of its speed towards a solid it has as it bounces off.
const BOUNCE: f32 = 0.25;

/// Its marker's scale is the radius of its fireball.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spark {
    /// What is left of its throw, in scales a second, and the rate at which it loses that.
    throw: Vec2,
    drag: f32,
    /// In scales: how far it is thrown in all, and how far out the next puff of its trail lies.
    range: f32,
    next: f32,
    /// The radius of its trail at the root, in scales. It is 0 if it has none.
    pub girth: f32,
    /// Its scale over the distance to a solid straight ahead, and to one behind.
    pub nearness: [f32; 2],
    /// The seconds that the soot of its explosion lasts.
    soot_life: f32,
    laid: u8,
}

pub fn throw(charge: &Charge, emitted: &mut Emitted) {
    let (life, pace) = (charge.step.gas(charge.material).life, charge.pace());
    let mut launch = |key: u64, way: Vec2, radius: f32, life: f32, spark: Spark| {
        let (scale, range, drag) = (
            charge.radius,
            spark.range * charge.stretch.sqrt().lerp(charge.stretch, 0.5 * charge.narrowness()),
            spark.drag * pace,
        );
        if charge.is_buried(way * scale) {
            return;
        }
        let throw = way * (range * drag) + charge.velocity / scale;
        let spark =
            Spark { throw, range: throw.length() / drag, drag, next: ROOT, soot_life: charge.soot_life(), ..spark };
        let marker = Marker::new(key, 0, charge.material, Role::Blast(Part::Spark(spark)));
        let (position, velocity) = (charge.heart, throw * scale);
        emitted.parcels.push(Marker { position, velocity, radius: radius * scale, scale, life, ..marker }.into());
    };
    for index in (0..SPARKS).filter(|&index| charge.keeps(index)) {
        let key = random::mix(charge.key, 1000 + index);
        let (way, size) =
            (charge.way((index as f32 + random::unit(key, 3)) / SPARKS as f32), random::unit(key, 4).powi(2));
        let spark =
            Spark { range: between(SPARK_RANGE, key, 5), drag: between(SPARK_DRAG, key, 6), ..Spark::default() };
        launch(key, way, SPARK_RADIUS[0].lerp(SPARK_RADIUS[1], size), life * between(SPARK_LIFE, key, 7), spark);
    }
    let (mut rays, up) = (Vec::from_iter(&charge.rays), charge.step.gas(charge.material).buoyancy.normalize_or_zero());
    // Of two spikes alike, that which goes up is the better seen.
    let merit =
        |ray: &Ray| ray.size + 0.2 * ray.way.dot(up) + 0.2 * random::unit(charge.key, ray.way.x.to_bits().into());
    rays.sort_by(|one, other| merit(other).total_cmp(&merit(one)));
    let streamers = rays.iter().map(|ray| ray.way).zip(STREAMERS);
    let debris = (0..).map(|index| {
        let way = charge.way((random::unit(charge.key, 1) + 0.38 * index as f32).fract());
        (way + 0.9 * up * (1.0 - charge.narrowness())).normalize_or(way)
    });
    for ((way, [range, drag, girth]), salt) in
        streamers.chain(debris.zip(DEBRIS)).zip(2000..).filter(|(_, salt)| charge.keeps(*salt))
    {
        let key = random::mix(charge.key, salt);
        let spark = Spark { range: range * between([0.9, 1.1], key, 5), drag, girth, ..Spark::default() };
        launch(key, way, SPARK_RADIUS[1], life * between([5.0, 6.0], key, 7) / drag, spark);
    }
}

impl Spark {
    pub(super) fn velocity(&self, marker: &Marker, step: &Step) -> Vec2 {
        let (dt, down) = (step.stage.dt, step.stage.gravity.normalize_or_zero());
        let drift = down * (FALL[usize::from(self.girth > 0.0)] * marker.scale)
            + AIR_SHARE * step.air.velocity(marker.material, marker.position);
        self.throw * (marker.scale * approach(self.drag, dt) / (self.drag * dt))
            + drift * approach(0.5 * self.drag, marker.age + 0.5 * dt)
    }

    pub(super) fn tend(mut self, marker: &Marker, step: &Step, emitted: &mut Emitted) -> Self {
        self.throw *= 1.0 - approach(self.drag, step.stage.dt);
        let (distance, normal) = step.clearance(marker.position);
        if distance < 1.0 {
            self.throw -= normal * ((1.0 + BOUNCE) * self.throw.dot(normal).min(0.0));
        }
        self.nearness = nearness(marker, step);
        while self.laid < MOST_BEADS
            && self.girth > 0.0
            && marker.age > FLASH
            && self.next < self.range * approach(self.drag, marker.age).min(TIP)
        {
            self.lay(marker, step, emitted);
        }
        self
    }

    fn lay(&mut self, marker: &Marker, step: &Step, emitted: &mut Emitted) {
        let (key, along) = (random::mix(marker.id, self.laid.into()), (self.next - ROOT) / (TIP * self.range - ROOT));
        let size = self.girth.lerp(FINEST, along) * BEADS[usize::from(self.laid) % BEADS.len()];
        let age = (marker.age + libm::log1pf(-self.next / self.range) / self.drag).max(0.0);
        // It slows as it goes, so the puff lies less far back than its age alone would say.
        let back = libm::expm1f(self.drag * age) / libm::expm1f(self.drag * step.stage.dt) * step.stage.dt;
        let (way, radius) = (marker.velocity.normalize_or_zero(), size * marker.scale);
        let at = marker.position - marker.velocity * back + way.perp() * (0.25 * radius * random::signed(key, 8));
        let at = solids::walk(marker.position, at, step);
        let life = self.soot_life * TRAIL_LIFE[0].lerp(TRAIL_LIFE[1], along) * between([0.9, 1.1], key, 9);
        let (material, velocity) = (marker.material, way * marker.scale);
        let new = NewPuff { key, material, tint: Tint::Soot, at, velocity, radius, life };
        emitted.parcels.push(new.shaped(|own, puff| {
            let (outward, chill) = (way * self.next, CHILL[0].lerp(CHILL[1], along));
            puff.blaze =
                Some(Blaze { heat: 0.85, outward, freedom: 1.0, breadth: SCALE.recip(), chill, ..Blaze::default() });
            (own.age, own.scale, own.weight) = (age.min(marker.age - FLASH), SCALE * marker.scale, marker.weight);
            (puff.size, puff.widest, puff.depth) = (0.75 * size / SCALE, f32::EPSILON, -1.0 - self.next);
            (puff.swell, puff.settle, puff.dying) = (0.07, 1.6 * self.soot_life, 0.6 * life);
            confine(puff, own, step);
        }));
        (self.next, self.laid) = (self.next + BEADING * size, self.laid + 1);
    }
}
