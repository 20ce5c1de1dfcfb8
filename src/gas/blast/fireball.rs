//! Lays out a fireball: a few big lumps, lesser ones that bud from them, and the hot cores between.

use glam::{FloatExt, Vec2};

use super::blaze::{Blaze, grown};
use super::charge::Charge;
use crate::gas::billows::{NewPuff, Tint, between, solids};
use crate::gas::step::{Emitted, Parcel};
use crate::geom::random;
use crate::stage::burst::towards;

/// The radii of the big lumps, in radii of the fireball.
const BIG: [f32; 8] = [0.56, 0.52, 0.47, 0.43, 0.39, 0.35, 0.31, 0.28];
/// They lie between these shares of its reach. In a narrow cone they start from the third.
const OUT: [f32; 3] = [0.5, 0.68, 0.18];
/// Each is the best of so many places (Mitchell 1991).
const CANDIDATES: u64 = 14;
/// The buds of a big lump: each one's radius and distance in that lump's radii, and its bearing from outwards.
const BUDS: [[f32; 3]; 3] = [[0.55, 0.8, 0.75], [0.34, 0.92, -0.6], [0.42, 0.85, -1.9]];
/// So many big lumps have a cheek, of this much of their radius, this much as far out.
const CHEEKS: usize = 3;
const CHEEK: [f32; 2] = [0.62, 0.68];
/// The radii of the cores, and how far they lie towards a big lump.
const CORES: [f32; 4] = [0.62, 0.42, 0.36, 0.3];
const CORE_OUT: [f32; 2] = [0.2, 0.55];
/// It stands on a floor that is within this many radii.
const GROUNDED: f32 = 0.5;
/// The lumps of a stem: how far up each is, its radius, and its share of the rise. Those of a skirt: how far out, and its
/// radius.
const STEM: [[f32; 3]; 4] = [[0.08, 0.4, 0.0], [0.22, 0.33, 0.3], [0.38, 0.33, 0.6], [0.52, 0.36, 0.9]];
const SKIRT: [[f32; 2]; 4] = [[0.6, 0.26], [1.0, 0.25], [1.28, 0.18], [1.48, 0.11]];
/// For each rank: how fast it cools, how much of the soot's life it has, and how far forward it is.
const CHILL: [[f32; 2]; 5] = [[0.62, 0.95], [0.9, 1.3], [0.45, 0.6], [0.8, 1.0], [0.7, 0.9]];
const LIFE: [[f32; 2]; 5] = [[0.75, 1.0], [0.55, 0.85], [0.65, 0.85], [0.5, 0.6], [0.52, 0.6]];
const DEPTH: [[f32; 2]; 5] = [[0.3, 0.6], [0.1, 0.8], [0.0, 0.2], [0.8, 1.0], [-0.3, -0.1]];
/// The lowest lumps have this much less life.
const FOOT_LIFE: f32 = 0.25;
/// The seconds in which a lump swells from nothing, and the shares of its life in which it takes to the air, and dies.
const SWELL: f32 = 0.1;
const SETTLE: f32 = 1.6;
const DYING: [f32; 2] = [0.4, 0.6];
/// For each rank, a lump's scale in its own radii. One that is large against that hollows, and the rest shrink.
const HOLLOWING: [[f32; 2]; 5] = [[0.9, 1.6], [1.0, 2.8], [3.0, 3.0], [2.0, 3.0], [1.1, 2.4]];
/// The least scale, in radii of the fireball.
const LEAST_SCALE: f32 = 0.2;
/// With the most smoke, lumps are this much bigger.
const SOOTINESS: f32 = 0.15;

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Big,
    Bud,
    Core,
    /// It bulges towards the viewer, and leaves fire showing in the cracks round it.
    Cheek,
    /// Of a stem or a skirt. It stays behind as the rest rises, and is gone before it would be left alone.
    Foot,
}

/// As it is once the fireball has its size.
#[derive(Clone, Copy)]
struct Lump {
    rank: Rank,
    offset: Vec2,
    radius: f32,
    freedom: f32,
}

pub fn pack(charge: &Charge, emitted: &mut Emitted) {
    let mut lumps = big_lumps(charge);
    let middle = lumps.iter().map(|lump| lump.offset).sum::<Vec2>() / BIG.len() as f32;
    for (index, Lump { offset, radius, .. }) in lumps.clone().into_iter().enumerate() {
        let key = random::mix(charge.key, 100 + index as u64);
        let (outward, hand) = ((offset - middle).normalize_or(Vec2::X), random::signed(key, 0).signum());
        for (&[size, out, bearing], salt) in BUDS.iter().zip(1..).take(BUDS.len() - index / 3) {
            let way = towards(hand * bearing + 0.35 * random::signed(key, salt)).rotate(outward);
            let radius_of_bud = radius * size * between([0.8, 1.2], key, 10 + salt);
            lumps.push(Lump::new(Rank::Bud, offset + way * (out * radius), radius_of_bud));
        }
        let cheek = middle + (offset - middle + outward.perp() * (0.6 * hand * radius)) * CHEEK[1];
        lumps.extend((index < CHEEKS).then_some(Lump::new(Rank::Cheek, cheek, CHEEK[0] * radius)));
        lumps.extend(CORES.get(index).map(|size| {
            Lump::new(
                Rank::Core,
                (0.6 * middle).lerp(offset, between(CORE_OUT, key, 20) * (index as f32).min(1.0)),
                size * charge.radius * (1.0 - 0.3 * charge.narrowness()),
            )
        }));
    }
    lumps.extend(feet(charge));
    let shown = lumps.into_iter().zip(200..).filter(|(lump, _)| !charge.is_buried(lump.offset));
    emitted.parcels.extend(shown.map(|(lump, index)| lump.parcel(random::mix(charge.key, index), charge)));
}

/// On a floor it has a stem, and a skirt each side. An aimed one has a stem anywhere.
fn feet(charge: &Charge) -> Vec<Lump> {
    let (radius, up) = (charge.radius, charge.step.gas(charge.material).buoyancy.normalize_or(Vec2::NEG_Y));
    let floor = solids::surface(charge.heart, GROUNDED * radius, charge.step).filter(|floor| floor.0.dot(up) > 0.5);
    let is_aimed = charge.narrowness() > 0.5;
    let (root, axis, girth) = match floor {
        _ if is_aimed => (Vec2::ZERO, charge.way(0.5) * charge.stretch.sqrt(), 0.65),
        Some((normal, height)) => (-normal * height, normal, 1.0),
        None => return Vec::new(),
    };
    let stem = STEM.map(|[out, size, freedom]| {
        let bent = axis.perp() * (0.2 * size * random::signed(charge.key, out.to_bits().into()));
        Lump { freedom, ..Lump::new(Rank::Foot, root + (axis * out + bent) * radius, girth * size * radius) }
    });
    let sides = [-1.0, 1.0_f32].into_iter().filter(|_| !is_aimed);
    let skirts = sides.flat_map(|side| {
        let length = between([0.85, 1.15], charge.key, side.to_bits().into());
        SKIRT.map(|[out, size]| {
            let offset = root + (axis.perp() * (side * out * length) + axis * (0.4 * size)) * radius;
            Lump { freedom: 0.0, ..Lump::new(Rank::Bud, offset, size * length * radius) }
        })
    });
    stem.into_iter().chain(skirts).collect()
}

fn big_lumps(charge: &Charge) -> Vec<Lump> {
    let (mut lumps, narrowness) = (Vec::<Lump>::new(), charge.narrowness());
    for (size, index) in BIG.into_iter().zip(1..) {
        let candidate = |attempt: u64| {
            let key = random::mix(random::mix(charge.key, index), attempt);
            let (way, out) =
                (charge.way(random::unit(key, 0)), between([OUT[0].lerp(OUT[2], narrowness), OUT[1]], key, 1));
            // A cone is thin at its root.
            let radius = size * charge.radius * 1.0.lerp(0.15 + out, narrowness);
            let wanted = way * (out * charge.reach(way));
            let offset = charge.clear(wanted);
            let gaps = lumps.iter().map(|other| other.offset.distance(offset) - other.radius);
            let room = gaps.fold(charge.radius, f32::min) - offset.distance(wanted);
            (room + 0.2 * offset.length() * size, Lump::new(Rank::Big, offset, radius))
        };
        lumps.extend((0..CANDIDATES).map(candidate).max_by(|one, other| one.0.total_cmp(&other.0)).map(|best| best.1));
    }
    lumps
}

impl Lump {
    fn new(rank: Rank, offset: Vec2, radius: f32) -> Self {
        Self { rank, offset, radius, freedom: 1.0 }
    }

    fn parcel(self, key: u64, charge: &Charge) -> Parcel {
        let (&Charge { material, velocity, .. }, rank) = (charge, self.rank as usize);
        let (gas, start) = (charge.step.gas(material), grown(0.0));
        let (offset, up) = (charge.clear(self.offset), gas.buoyancy.normalize_or_zero());
        let lowness = (0.5 - offset.dot(up) / charge.radius).clamp(0.0, 1.0);
        let lasting = if self.rank == Rank::Core { 2.0 * gas.life } else { charge.soot_life() };
        let life = lasting * between(LIFE[rank], key, 10) * (1.0 - FOOT_LIFE * lowness);
        let (at, radius) = (charge.heart + offset * start, self.radius * start * (1.0 + SOOTINESS * gas.smoke));
        NewPuff { key, material, tint: Tint::Soot, at, velocity, radius, life }.shaped(|marker, puff| {
            let (outward, pace, is_core) = (offset * start / charge.radius, charge.pace(), self.rank == Rank::Core);
            let scale = (self.radius * between(HOLLOWING[rank], key, 13)).max(LEAST_SCALE * charge.radius);
            let (chill, breadth) = (between(CHILL[rank], key, 11), charge.radius / scale);
            puff.blaze = Some(Blaze {
                heat: 1.0,
                outward,
                is_core,
                freedom: self.freedom,
                breadth,
                chill,
                pace,
                ..Blaze::default()
            });
            puff.size = (self.radius / (0.42 * charge.radius)).min(1.0);
            (marker.scale, puff.widest, puff.depth) = (scale, f32::EPSILON, between(DEPTH[rank], key, 12));
            (puff.swell, puff.settle, puff.dying) =
                (SWELL / pace, SETTLE * lasting / self.freedom.max(0.4), between(DYING, key, 14) * life);
            puff.clockwise = offset.perp_dot(gas.buoyancy.normalize_or(Vec2::NEG_Y)) < 0.0;
        })
    }
}
