//! Sources and fed strokes give off smoke to a beat that follows the flow, so that it is as close-set at any speed.

use std::collections::HashMap;

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::puff::{DRAG, NewPuff, Origin, Tint, WIDEST};
use super::{Draught, Part, between, lift, ribbon, solids};
use crate::directing::Trail;
use crate::gas::marker::{Marker, Role};
use crate::gas::steering::{Held, point_on};
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::ease::smoothstep_between;
use crate::geom::random;
use crate::scene::MaterialKind;
use crate::stage::emitters::{Emission, Nozzle};
use crate::stage::guide::Guide;

/// There is a beat each time that the flow has gone this many radii, within these limits each second.
pub const SPACING: f32 = 0.45;
const TEMPO: [f32; 2] = [4.0, 360.0];
/// A source that would beat faster than this has fewer puffs, by up to this factor, and they grow wider.
const EASY_TEMPO: f32 = 9.0;
const SPARSEST: f32 = 1.9;
/// Big, medium and small. Each bar of the beat starts with a big one, and plays the rest from a place of its own.
const BAR: u64 = 5;
const BIG: [f32; 2] = [0.9, 1.1];
const LESSER: [f32; 7] = [0.45, 0.78, 0.34, 0.66, 0.85, 0.4, 0.6];
/// A puff has swollen by the time that it has gone this many radii.
const SWELLING_WAY: f32 = 1.5;
/// So it starts this many radii back in its source.
const SETBACK: f32 = 0.45;
/// Bars take turns as a billow, its shoulder and a waist. These are the factors on their sizes, and on how wide they grow.
const SURGE: [[f32; 2]; 7] = [[1.35, 1.3], [0.8, 0.62], [0.68, 0.45], [1.2, 1.15], [0.68, 0.5], [1.1, 0.9], [0.7, 0.5]];
/// In a stream that a draught drives, sizes and lives are this much nearer the greatest, so that it holds together.
const EVENING: f32 = 0.4;
/// Between these radii in pixels a source becomes too broad to need that.
const BROAD: [f64; 2] = [60.0, 240.0];
/// Its puffs spend this much of their lives dying, and are this many times as far apart.
const STREAM_DYING: f32 = 0.3;
const STREAM_SPACING: f32 = 1.3;
/// A bar's big puff is in front of those of about this many beats after it.
const PRECEDENCE: f32 = 7.0;
/// Billows are thrown to each side in turn, by this many radii.
const SWAY: f32 = 0.6;
/// The size of each puff of a chuff, and how many radii it lies ahead and aside.
const CHUFF: [[f32; 3]; 5] =
    [[1.25, 0.2, 0.0], [0.75, -0.1, 0.75], [0.55, -0.3, -0.8], [0.45, -0.9, 0.2], [0.28, -1.4, -0.1]];
/// A chuff is thrown at least this many radii, and a stream by this much of its source's velocity.
const CHUFF_THROW: f32 = 1.2;
const STREAM_THROW: f32 = 0.3;
/// A stroke lays a new trail this many times in a life.
const TRAILS: f32 = 3.5;
/// The steam of a fire that has been put out lasts this many of its lives.
const STEAM_LIFE: f32 = 2.6;
/// Tells an emitter's ribbons from its puffs.
const RIBBONS: u64 = 0x7269_6262_6f6e;
/// The depth from each stroke to the next above it.
const STROKE_DEPTH: f32 = 1000.0;

/// An unseen marker that keeps an emitter's beat while it is open.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spout {
    /// The number of the next beat, and how much of a beat there is to wait for it.
    next: u64,
    wait: f32,
}

impl Spout {
    /// An emitter that is shut and opened again must not number two beats alike.
    fn opened_at(age: f32) -> Self {
        Self { next: (age * TEMPO[1]) as u64 * BAR, wait: 0.0 }
    }
}

struct Emitter {
    material: u8,
    at: Vec2,
    age: f32,
}

/// Where smoke leaves an emitter on one beat.
pub struct Beat<'a> {
    /// The emitter's.
    pub key: u64,
    pub number: u64,
    pub material: u8,
    pub at: Vec2,
    pub radius: f32,
    /// The velocity at which smoke leaves the emitter behind.
    pub flow: Vec2,
    /// The time from the beat to the end of the sub-step, and to the next beat.
    pub age: f32,
    pub period: f32,
    pub guide: Option<&'a Guide>,
}

impl Beat<'_> {
    /// Puts what is given off where it stands as the sub-step ends, so many radii back and to the side.
    pub fn place(&self, mut parcel: Parcel, [setback, across]: [f32; 2], step: &Step) -> Parcel {
        let marker = &mut parcel.marker;
        (marker.age, marker.shape_age) = (self.age, marker.shape_age + self.age);

        let offset = self.flow.normalize_or(Vec2::NEG_Y).rotate(Vec2::new(-setback, across) * self.radius);
        marker.position = solids::walk(self.at, self.at + offset, step);
        if let Some(guide) = self.guide {
            let place =
                guide.profile.place_after(guide.profile.section(step.inlet(guide)).trip + guide.speed * self.age);
            let t = place / guide.profile.centreline.end();
            (marker.position, marker.trail) = (point_on(guide, place, across), Trail::new(guide.element_key, t));
            (marker.velocity, parcel.held) = (self.flow, Held::Stroke { key: guide.key, t, across });
        }
        parcel
    }

    /// The seconds in which the flow goes this many radii.
    pub fn time_to_go(&self, radii: f32) -> f32 {
        self.period * radii / SPACING
    }

    fn chuff(&self, velocity: Vec2, step: &Step, emitted: &mut Emitted) {
        let (chuff, &Self { material, radius, .. }) = (random::mix(!self.key, self.number), self);
        let ahead = velocity.normalize_or(lift(material, radius, step).normalize_or(Vec2::NEG_Y));
        let hand = if self.number.is_multiple_of(2) { 1.0 } else { -1.0 };
        for ([size, forward, aside], index) in CHUFF.into_iter().zip(0..) {
            let key = random::mix(chuff, index);
            let size = size * between([0.85, 1.15], key, 4);
            let way = ahead * (CHUFF_THROW + forward) + ahead.perp() * (hand * aside + 0.2 * random::signed(key, 6));
            let life = step.gas(material).life * life_for(size, key);
            let velocity = STREAM_THROW * velocity + way * radius * DRAG;
            let new = NewPuff { key, material, at: self.at, velocity, radius, life, ..NewPuff::default() };
            emitted.parcels.push(new.shaped(|marker, puff| {
                (marker.radius, marker.age) = (size * radius, self.age);
                (puff.size, puff.clockwise) = (size.min(1.0), hand * aside >= 0.0);
            }));
        }
    }

    /// The puff of a stream.
    fn puff(
        &self,
        throw: Vec2,
        draught: Draught,
        step: &Step,
        adjust: impl FnOnce(&mut Marker, &mut super::Puff),
    ) -> Parcel {
        let (key, bar) = (random::mix(self.key, self.number), random::mix(!self.key, self.number / BAR));
        let size = match self.number % BAR {
            0 => between(BIG, key, 4),
            beat => LESSER[((beat + bar % 7) % 7) as usize] * between([0.9, 1.1], key, 4),
        };
        // Each big puff is in the middle of its bar's surge, and a plume starts with a billow.
        let surge = (self.number + BAR / 2) / BAR;
        let [swell, growth] = SURGE[((surge + 3 * (self.key % 2) * u64::from(surge > 1)) % 7) as usize];
        let size = size * swell * between([0.9, 1.1], !self.key, surge);
        let [narrow, broad] = BROAD.map(|pixels| step.space.length(pixels));
        let even = EVENING * draught.share * smoothstep_between(broad, narrow, self.radius);
        let (size, growth) = (size.lerp(1.1, even), growth.lerp(1.5, even) * draught.growth);
        let turn = if self.number.is_multiple_of(BAR) { surge } else { self.number };
        let hand = if turn % 2 == self.key % 2 { 1.0 } else { -1.0 };
        let throw =
            throw + self.flow.normalize_or_zero().perp() * (hand * SWAY * DRAG * self.radius * (size - 0.7).max(0.0));
        let life = step.gas(self.material).life * life_for(size, key).lerp(1.0, even);
        let new =
            NewPuff { key, material: self.material, velocity: throw, radius: self.radius, life, ..NewPuff::default() };
        let parcel = new.shaped(|marker, puff| {
            // However sparse they are, the smallest must touch.
            marker.radius *= (0.68 * self.flow.length() * self.period / self.radius).clamp(0.32, 1.2) + 0.6 * size;
            (puff.size, puff.clockwise, puff.origin) = (size.min(1.2), hand > 0.0, Origin::Source);
            (puff.heading, puff.swell) =
                (self.flow.normalize_or(Vec2::NEG_Y), self.time_to_go(SWELLING_WAY).min(0.3 * life));
            puff.widest = WIDEST * (1.1 * EASY_TEMPO * self.period).sqrt().recip().clamp(0.6, 2.2) * growth;
            (puff.draught, puff.dying) = (draught, puff.dying.lerp(STREAM_DYING * life, draught.share));
            // A jet is as narrow as its nozzle at first, and swells at once so that it is not beaded there.
            marker.radius *= 1.0 - 0.35 * draught.jet;
            puff.swell *= 1.0 - 0.3 * draught.jet;
            puff.depth += PRECEDENCE * self.period * size;
            adjust(marker, puff);
        });
        self.place(parcel, [SETBACK, hand * (0.85 - 0.5 * size) * swell * between([0.5, 1.0], key, 6)], step)
    }
}

fn tempo_of(speed: f32, radius: f32) -> f32 {
    (speed / (SPACING * radius)).clamp(TEMPO[0], TEMPO[1])
}

/// The part of its gas's life that a puff has. Small ones go first, and leave the big ones room to come apart.
pub fn life_for(size: f32, key: u64) -> f32 {
    (0.58 + 0.42 * size).min(1.0) * between([0.72, 1.05], key, 5)
}

/// The spouts of the last sub-step, by their shapes.
struct Spouts<'a> {
    open: HashMap<u64, &'a mut Marker>,
    step: &'a Step<'a>,
}

impl Spouts<'_> {
    /// The number of each of an emitter's beats in this sub-step, and the seconds from it to the end of that.
    fn beats(
        &mut self,
        key: u64,
        &Emitter { material, at, age }: &Emitter,
        tempo: f32,
        emitted: &mut Emitted,
    ) -> Vec<(u64, f32)> {
        let (dt, mut fresh) = (self.step.stage.dt, Marker::new(key, 0, material, Role::Tracer));
        let known = self.open.remove(&fresh.shape);
        let is_new = known.is_none();
        let marker = known.unwrap_or(&mut fresh);
        let mut spout = if let Role::Billow(Part::Spout(spout)) = marker.role { spout } else { Spout::opened_at(age) };
        let mut beats = Vec::new();
        while spout.wait < tempo * dt {
            beats.push((spout.next, dt - spout.wait / tempo));
            (spout.next, spout.wait) = (spout.next + 1, spout.wait + 1.0);
        }
        spout.wait -= tempo * dt;
        (marker.role, marker.position, marker.velocity) = (Role::Billow(Part::Spout(spout)), at, Vec2::ZERO);
        marker.life = marker.age + 1.0;
        emitted.parcels.extend(is_new.then(|| Parcel::from(fresh)));
        beats
    }

    fn source(&mut self, nozzle: &Nozzle, emitted: &mut Emitted) {
        let (step, &Nozzle { liquid: material, at: [from, to], radius, .. }) = (self.step, nozzle);
        let (key, dt, own) = (step.key(nozzle.key, 0x5b0), step.stage.dt, nozzle.velocity[1]);
        // One that is turned down gives a thinner plume.
        let radius = radius * nozzle.output.clamp(0.04, 1.0).sqrt();
        let (air, motion) = (step.air.velocity(material, to), (to - from) / dt);
        // The beats of what has this radius, and leaves at this velocity.
        let mut beats = |key: u64, radius: f32, velocity: Vec2, tempo: Option<f32>, emitted: &mut Emitted| {
            let flow = velocity - motion;
            let tempo = tempo.unwrap_or(tempo_of(flow.length(), radius));
            self.beats(key, &Emitter { material, at: to, age: nozzle.age }, tempo, emitted).into_iter().map(
                move |(number, age)| {
                    let at = to.lerp(from, age / dt);
                    let at = solids::walk(at, at + velocity * age, step);
                    Beat { key, number, material, at, radius, flow, age, period: tempo.recip(), guide: None }
                },
            )
        };
        let velocity = air + 0.6 * lift(material, radius, step) + STREAM_THROW * own;
        if let Emission::Blobs(rate) = nozzle.emission {
            for beat in beats(key, radius, air, Some((rate as f32).clamp(0.0, TEMPO[1])), emitted) {
                beat.chuff(own, step, emitted);
            }
        } else {
            let draught = Draught::of(nozzle, radius, step);
            let velocity = velocity.lerp(draught.carry(radius, air, step.air.wind()), draught.share);
            let throw = STREAM_THROW * (1.0 - draught.share) * own;
            let tempo = tempo_of((velocity - motion).length(), radius);
            let tempo = tempo / (tempo / EASY_TEMPO).sqrt().clamp(1.0, SPARSEST);
            let beats = beats(key, radius, velocity, Some(tempo / 1.0.lerp(STREAM_SPACING, draught.share)), emitted);
            emitted.parcels.extend(beats.map(|beat| beat.puff(throw, draught, step, |_, _| {})));
        }
        let scale = ribbon::scale(radius, step);
        let velocity = ribbon::flow(&Marker { material, position: to, scale, ..Marker::default() }, air, step);
        for beat in beats(random::mix(key, RIBBONS), scale, velocity, None, emitted) {
            ribbon::give_off(&beat, radius, step, emitted);
        }
    }

    /// `level` counts the strokes up to it.
    fn stroke(&mut self, guide: &Guide, level: usize, emitted: &mut Emitted) {
        let (step, material, profile) = (self.step, guide.liquid.unwrap_or(0), &guide.profile);
        let (key, (at, tangent), radius) = (step.key(guide.key, 0x5b1), profile.centreline.frame(0.0), profile.radius);
        let tempo = tempo_of(guide.speed, radius);
        let trail_beats = ((tempo * step.gas(material).life / TRAILS) as u64 / BAR + 1) * BAR;
        let flow = tangent * guide.speed;
        for (number, age) in self.beats(key, &Emitter { material, at, age: guide.age }, tempo, emitted) {
            let beat = Beat { key, number, material, at, radius, flow, age, period: tempo.recip(), guide: Some(guide) };
            ribbon::give_off(&beat, radius, step, emitted);
            // What a stroke carries is drawn out by its speed, so fewer puffs will do, unless it outruns the beat.
            if number % 2 == 0 || guide.speed > 1.3 * SPACING * radius * tempo || number % trail_beats == 0 {
                emitted.parcels.push(beat.puff(Vec2::ZERO, Draught::default(), step, |marker, puff| {
                    puff.origin = if number % trail_beats == 0 { Origin::Leader } else { Origin::Stroke };
                    (puff.size, marker.life, puff.dying) =
                        (0.75 + 0.25 * puff.size, 0.45 * marker.life, 0.5 * puff.dying);
                    puff.depth = STROKE_DEPTH * level as f32 + guide.speed * age / radius + 2.0 * puff.size;
                }));
            }
        }
    }
}

/// A fire's own life is too short for a plume.
fn turn_to_steam(marker: &mut Marker) {
    match &mut marker.role {
        Role::Billow(Part::Puff(puff)) => (puff.tint, puff.dying) = (Tint::Steam, STEAM_LIFE * puff.dying),
        Role::Billow(Part::Knot(knot)) => knot.dying *= STEAM_LIFE,
        _ => return,
    }
    marker.life *= STEAM_LIFE;
}

pub fn give_off(parcels: &mut [Parcel], step: &Step, emitted: &mut Emitted) {
    let markers = parcels.iter_mut().map(|parcel| &mut parcel.marker);
    let open = markers.filter(|marker| matches!(marker.role, Role::Billow(Part::Spout(_))));
    let mut spouts = Spouts { open: open.map(|marker| (marker.shape, marker)).collect(), step };
    let is_smoke = |material: u8| step.gas(material).kind == MaterialKind::Smoke;
    for nozzle in
        step.stage.nozzles.iter().filter(|nozzle| is_smoke(nozzle.liquid) && nozzle.radius > 0.0 && nozzle.output > 0.0)
    {
        spouts.source(nozzle, emitted);
    }
    for nozzle in step.stage.nozzles.iter().filter(|nozzle| nozzle.steam > 0.0) {
        let first = emitted.parcels.len();
        spouts.source(&Nozzle { output: nozzle.steam, ..*nozzle }, emitted);
        emitted.parcels[first..].iter_mut().for_each(|parcel| turn_to_steam(&mut parcel.marker));
    }
    for (guide, level) in step.stage.guides.iter().zip(1..) {
        if guide.feed && guide.open && guide.strength > 0.0 && is_smoke(guide.liquid.unwrap_or(0)) {
            spouts.stroke(guide, level, emitted);
        }
    }
    spouts.open.into_values().for_each(|closed| closed.life = 0.0);
}
