//! Sources of fire flinch as liquid strikes them, and recover. One that is soaked through stays out until it is shut.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::{SALT, spraying, steam, submersion};
use crate::gas::billows::solids;
use crate::gas::marker::Marker;
use crate::gas::step::{Emitted, Step};
use crate::geom::ease::approach;
use crate::geom::random;
use crate::stage::emitters::{Emission, Nozzle};

/// A source is soaked through by liquid of this much of its disc's area, or in this many seconds under liquid.
const DOUSING: f32 = 0.3;
const DROWNING: f32 = 0.08;
/// It dries this much each second, and has lost this much of its radius just before it goes out.
const DRYING: f32 = 0.6;
const FLINCH: f32 = 0.6;
/// Its size follows at this rate each second.
const WINCING: f32 = 18.0;
/// What would strike it within this many seconds is counted, up to this speed in pixels a second.
const NOTICE: f32 = 0.04;
const FASTEST: f64 = 2500.0;
/// Liquid is sampled at no more than so many places each way from it.
const SAMPLES: f32 = 20.0;
/// It gives this many puffs as it is soaked through, from the first radius to the second in its own radii.
const PUFFS: f32 = 11.0;
const PUFF_RADIUS: [f32; 2] = [0.25, 1.4];
/// They burst out to each side in turn, this hard.
const SPLAY: f32 = 0.7;
/// Once it is out it steams for this many seconds, from this share of a whole plume.
const SMOULDERING: f32 = 2.0;
const PLUME: f32 = 0.55;

/// The sources that are wet.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Soakings(Vec<Soaking>);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Soaking {
    key: u64,
    /// From 0 while it is dry to 1 once it is out, and the same as far as it shows yet.
    soaked: f32,
    shown: f32,
    /// All that it has ever been soaked by.
    total: f32,
    /// The seconds since it went out.
    out_for: f32,
}

impl Soakings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Wets and dries each source of fire through the sub-step.
    pub fn soak(&mut self, step: &Step, emitted: &mut Emitted) {
        let is_alight = |it: &&Nozzle| step.is_fire(it.liquid) && it.output > 0.0 && it.radius > 0.0;
        let soaked = step.stage.nozzles.iter().filter(is_alight).map(|nozzle| {
            let known = self.0.iter().find(|soaking| soaking.key == nozzle.key);
            known.map_or(Soaking { key: nozzle.key, ..Soaking::default() }, |it| *it).soak(nozzle, step, emitted)
        });
        self.0 = soaked.filter(|soaking| soaking.soaked > 0.0 || soaking.shown > 1e-3).collect();
    }

    /// Turns down the nozzles that are wet, and has those that are out give steam instead.
    pub fn damp(&self, nozzles: &mut [Nozzle]) {
        for nozzle in nozzles {
            match self.0.iter().find(|soaking| soaking.key == nozzle.key) {
                Some(Soaking { soaked: 1.0.., out_for, .. }) => {
                    (nozzle.emission, nozzle.output, nozzle.velocity) = (Emission::Stream(0.0), 0.0, [Vec2::ZERO; 2]);
                    nozzle.steam = PLUME * (1.0 - out_for / SMOULDERING).max(0.0).powi(2);
                }
                Some(soaking) => nozzle.radius *= 1.0 - FLINCH * soaking.shown,
                None => {}
            }
        }
    }
}

impl Soaking {
    fn soak(mut self, nozzle: &Nozzle, step: &Step, emitted: &mut Emitted) -> Self {
        let (&Nozzle { liquid: material, at: [_, position], radius, .. }, dt) = (nozzle, step.stage.dt);
        if self.soaked >= 1.0 {
            return Self { out_for: self.out_for + dt, ..self };
        }
        let rate =
            submersion((step.current)(position).1) / DROWNING + flux(nozzle, step) / (DOUSING * PI * radius * radius);
        let gain = (rate * dt).min(1.0);
        for puff in (self.total * PUFFS).round() as u64..((self.total + gain) * PUFFS).round() as u64 {
            let key = random::mix(random::mix(step.key(nozzle.key, SALT), puff), nozzle.age.to_bits().into());
            // A few drops give only small ones.
            let size = (self.soaked + gain).min(1.0) * (0.4 + 0.6 * random::unit(key, 0));
            let (fire, puff_radius) = (
                Marker { material, position, scale: radius, ..Marker::default() },
                PUFF_RADIUS[0].lerp(PUFF_RADIUS[1], size),
            );
            let outward = step.gas(material).buoyancy.normalize_or_zero().perp()
                * (SPLAY * size * [-1.0, 1.0][puff as usize % 2]);
            emitted.parcels.push(steam(key, &fire, radius * puff_radius, 0.3 + 0.7 * size, outward, step));
        }
        (self.total, self.soaked) = (self.total + gain, (self.soaked + (rate - DRYING) * dt).clamp(0.0, 1.0));
        Self { shown: self.shown.lerp(self.soaked, approach(WINCING, dt)), ..self }
    }
}

/// The area of liquid that strikes a source each second. What is below its middle, or behind a solid, is not counted.
fn flux(&Nozzle { at: [from, to], radius, liquid, .. }: &Nozzle, step: &Step) -> f32 {
    let (reach, up) =
        (radius + NOTICE * step.space.length(FASTEST), step.gas(liquid).buoyancy.normalize_or(Vec2::NEG_Y));
    let (stride, motion) = ((reach / SAMPLES).max(1.0), (to - from) / step.stage.dt);
    let count = (reach / stride) as i32;
    let offsets =
        (0..count).flat_map(|row| (-count..=count).map(move |column| Vec2::new(row as f32 + 0.5, column as f32)));
    let coming = |offset: Vec2| {
        let (velocity, fill) = (step.current)(to + offset);
        let (way, speed) = Some(velocity - motion).filter(|_| fill > 0.0)?.normalize_and_length();
        let is_due = (0.0..speed * NOTICE).contains(&-offset.dot(way)) && offset.perp_dot(way).abs() < radius;
        let strikes = to + offset.reject_from_normalized(way) + up;
        (is_due && solids::walk(to + offset, strikes, step).distance(strikes) < 0.5 * radius)
            .then(|| fill * spraying(velocity, step))
    };
    offsets.filter_map(|offset| coming(up.rotate(offset * stride))).sum::<f32>() * stride * stride / NOTICE
}
