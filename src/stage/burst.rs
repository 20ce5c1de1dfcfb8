//! The flight that takes each bit of a bursting body to its place in a star.
//!
//! Liquid can't expand, so a push outwards would only be undone by pressure. Instead each wedge of the body is
//! poured, area for area, into a spike: a web at the middle, a neck, and a heavy head. From there the heads fly on as
//! drops, and the webs open into a ring.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec2;

use crate::geom::ease::smoothstep;
use crate::geom::random;
use crate::scene::kinds::burst::Burst;

/// In radii of the body: how far the webs stay joined, and the lengths of the shortest spike and the longest.
const CORE: f32 = 0.8;
const LENGTHS: [f32; 2] = [1.2, 2.6];
/// The slices in which a spike's area is summed.
const SLICES: usize = 64;
/// A step round the circle of sizes that never puts two like spikes side by side.
const GOLDEN_STEP: f32 = 0.381_966;
/// The fraction of a spike's unevenness that comes from its rank round the circle, and that which is random.
const SIZE_MIX: [f32; 2] = [0.8, 0.2];
/// A spike's part of the body goes with its size plus this.
const MIN_GIRTH: f32 = 0.25;
/// At full unevenness, in half-widths of its wedge.
const MAX_LEAN: f32 = 0.4;
/// A narrow fan is laid out as if its body had up to this many times the area.
const MAX_CROWDING: f32 = 4.0;
/// Fractions of the burst's speed: that of the web, what the very middle adds, and what the smallest head adds and
/// a full-sized one adds again.
const WEB_SPEED: f32 = 0.17;
const MIDDLE_SPEED: f32 = 0.08;
const HEAD_SPEED: [f32; 2] = [0.03, 0.15];
/// The radius of a head, over the root of its spike's area.
const HEAD_RADIUS: f32 = 0.33;
/// The distance over which a web's width falls to 1/e, in radii of the body.
const WEB_FALLOFF: f32 = 0.22;
/// Behind its middle, a head narrows to `NECK` of its width, by `SHOULDER` · exp(−`NECK_FALLOFF` · distance²).
const NECK: f32 = 0.3;
const SHOULDER: f32 = 0.7;
const NECK_FALLOFF: f32 = 0.25;
/// Web turns into head from this many radii of the body out, until this many radii of the head from the tip, and
/// over at least this far.
const BLEND_START: f32 = 0.6;
const BLEND_END: f32 = 3.0;
const MIN_BLEND: f32 = 0.2;

pub struct Star {
    speed: f32,
    spikes: Vec<Spike>,
    /// In radians: the middle of the fan, and its width.
    heading: f32,
    spread: f32,
}

struct Spike {
    /// Its wedge of the body, in fractions of the whole turn.
    wedge: [f32; 2],
    /// From 0 to 1.
    size: f32,
    /// How far its tip bends aside, in half-widths of its wedge.
    lean: f32,
}

/// A spike, for what can expand and so need only be thrown along it.
pub struct Ray {
    pub way: Vec2,
    /// From 0 to 1.
    pub size: f32,
    pub half_angle: f32,
}

/// A particle keeps `velocity`, and moves by `shaping` as well for the first `seconds`.
#[derive(Clone, Copy, Default)]
pub struct BurstFlight {
    pub velocity: Vec2,
    pub shaping: Vec2,
    pub seconds: f32,
}

impl Star {
    /// `speed` is the burst's in the grid's units, and `rotation` the body's in degrees.
    pub fn new(burst: &Burst, speed: f32, rotation: f64, key: u64) -> Self {
        let (unevenness, first) = (burst.unevenness as f32, random::unit(key, 0));
        let size = |index: u32| {
            let rank = (first + index as f32 * GOLDEN_STEP).fract();
            1.0 - unevenness * (SIZE_MIX[0] * rank + SIZE_MIX[1] * random::unit(random::mix(key, 1), index.into()))
        };
        let girth = |index: u32| MIN_GIRTH + size(index);
        let (total, mut reached) = ((0..burst.spikes).map(girth).sum::<f32>(), 0.0);
        let spikes = (0..burst.spikes).map(|index| {
            let from = reached;
            reached += girth(index) / total;
            let lean = MAX_LEAN * unevenness * random::signed(random::mix(key, 2), index.into());
            Spike { wedge: [from, reached], size: size(index), lean }
        });
        let roll = if burst.spread < 360.0 { 0.0 } else { TAU * random::unit(key, 3) };
        let heading = (burst.direction + rotation).to_radians() as f32 - FRAC_PI_2 + roll;
        Self { speed, spikes: spikes.collect(), heading, spread: burst.spread.to_radians() as f32 }
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// In radians: the middle of the fan, and its width.
    pub fn fan(&self) -> [f32; 2] {
        [self.heading, self.spread]
    }

    pub fn rays(&self) -> impl Iterator<Item = Ray> {
        self.spikes.iter().map(|&Spike { wedge: [from, to], size, lean }| {
            let half_angle = 0.5 * self.spread * (to - from);
            let way = towards(self.heading + 0.5 * self.spread * (from + to - 1.0) + lean * half_angle);
            Ray { way, size, half_angle }
        })
    }

    /// A flight for each of `sites`, which stand for `area` each.
    pub fn flights(&self, centre: Vec2, sites: &[Vec2], area: f32) -> Vec<BurstFlight> {
        // A narrow fan has to be longer to hold the same liquid.
        let radius = (sites.len() as f32 * area / PI * (TAU / self.spread).min(MAX_CROWDING)).sqrt();
        let seconds = (LENGTHS[1] - 1.0) * radius / self.speed;
        let mut wedges: Vec<Vec<(usize, f32)>> = vec![Vec::new(); self.spikes.len()];
        for (index, site) in sites.iter().enumerate() {
            let turn =
                ((libm::atan2f(site.y - centre.y, site.x - centre.x) - self.heading) / TAU + 0.5).rem_euclid(1.0);
            let spike = self.spikes.partition_point(|spike| spike.wedge[1] <= turn).min(self.spikes.len() - 1);
            let [from, to] = self.spikes[spike].wedge;
            wedges[spike].push((index, 2.0 * (turn - from) / (to - from) - 1.0));
        }
        let mut flights = vec![BurstFlight::default(); sites.len()];
        for (spike, mut members) in self.spikes.iter().zip(wedges) {
            members.sort_by_key(|&(index, _)| sites[index].distance_squared(centre).to_bits());
            let ([from, to], count) = (spike.wedge, members.len() as f32);
            let outline = SpikeOutline::new(spike, 0.5 * self.spread * (to - from), count * area / (radius * radius));
            let (axis, lean) = (self.heading + 0.5 * self.spread * (from + to - 1.0), spike.lean * outline.half_angle);
            for (rank, (index, side)) in members.into_iter().enumerate() {
                let out = outline.enclosing((rank as f32 + 0.5) / count);
                let (aside, in_head) = (side * outline.half_width(out) / out, outline.in_head(out));
                let place = centre + radius * out * towards(axis + aside + lean * out / outline.length);
                // The very middle leaves faster than the web round it, so a hole opens with a thick rim.
                let speed_factor = WEB_SPEED
                    + MIDDLE_SPEED * (1.0 - out / CORE).max(0.0)
                    + in_head * (HEAD_SPEED[0] + HEAD_SPEED[1] * spike.size);
                let velocity = self.speed * speed_factor * towards(axis + aside + (lean - aside) * in_head);
                flights[index] =
                    BurstFlight { velocity, shaping: (place - sites[index]) / seconds - velocity, seconds };
            }
        }
        flights
    }
}

/// The shape of one spike, in radii of the body.
struct SpikeOutline {
    half_angle: f32,
    length: f32,
    head: f32,
    /// The area from the middle to the end of each slice.
    areas: Vec<f32>,
}

impl SpikeOutline {
    fn new(spike: &Spike, half_angle: f32, liquid: f32) -> Self {
        let length = LENGTHS[0] + (LENGTHS[1] - LENGTHS[0]) * spike.size;
        let mut outline = Self { half_angle, length, head: HEAD_RADIUS * liquid.sqrt(), areas: vec![0.0] };
        for slice in 0..SLICES {
            let area = outline.areas[slice] + outline.half_width(length * (slice as f32 + 0.5) / SLICES as f32);
            outline.areas.push(area);
        }
        outline
    }

    fn half_width(&self, out: f32) -> f32 {
        let web = self.half_angle * CORE * libm::expf((CORE - out) / WEB_FALLOFF);
        let behind_head = (self.length - out) / self.head - 1.0;
        let (head, neck) = match behind_head < 0.0 {
            true => ((1.0 - behind_head * behind_head).max(0.0).sqrt(), 0.0),
            false => (NECK + SHOULDER * libm::expf(-NECK_FALLOFF * behind_head * behind_head), NECK),
        };
        (self.head * head).max(web + self.head * neck).min(self.half_angle * out)
    }

    /// How far out it holds this fraction of its area.
    fn enclosing(&self, fraction: f32) -> f32 {
        let area = fraction * self.areas[SLICES];
        let slice = self.areas[1..SLICES].partition_point(|&reached| reached <= area);
        let within = (area - self.areas[slice]) / (self.areas[slice + 1] - self.areas[slice]).max(1e-9);
        (self.length * (slice as f32 + within) / SLICES as f32).max(1e-6)
    }

    /// From 0 in the web to 1 in the head.
    fn in_head(&self, out: f32) -> f32 {
        smoothstep((out - BLEND_START) / (self.length - BLEND_END * self.head - BLEND_START).max(MIN_BLEND))
    }
}

/// The unit vector at an angle, with the same bits on every machine.
pub fn towards(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}
