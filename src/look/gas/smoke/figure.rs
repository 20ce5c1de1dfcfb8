//! The design of one puff at one moment.
//!
//! Its outline is a ring of creases with a scallop between each two. They ride round it, opening as they come over its
//! front and closing as they are tucked under, so the puff rolls where a fixed shape would only spin. It dies to a bite
//! that grows from behind, while the scallops melt into the sweep of a wisp.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2};
use kurbo::Rect;

use super::brush::{Bead, Lobe};
use super::crowd::{self, Disc, Setting};
use super::{Dials, Subject, wisp};
use crate::gas::billows::{Origin, Part, Puff, Tint};
use crate::gas::blast::Blaze;
use crate::gas::{Marker, Role};
use crate::geom::ease::smoothstep_between as ease;
use crate::geom::field::Field;
use crate::geom::random;
use crate::stage::space::{rect, widen};

/// How many scallops the smallest puffs have, and the biggest.
const SCALLOPS: [f32; 2] = [4.4, 8.6];
/// The shares of the rim that they have in turn. In a smooth style those under 1 close up.
const SHARES: [f32; 9] = [1.75, 0.7, 1.15, 1.45, 0.6, 0.85, 1.6, 1.05, 0.75];
/// The ring of creases, in radii.
pub const RING: f32 = 0.8;
/// The angle at which two scallops meet, in radians, in a ragged style and in a smooth one.
const CREASE: [f32; 2] = [1.75, 1.25];
/// A scallop is this much wider at the front, and as much narrower behind.
const OPENING: f32 = 0.3;
/// A tail is as long as a puff's throw would take it in this many seconds, and no more than this many radii.
const TAIL: [f32; 2] = [0.2, 4.5];
/// A puff hollows as it dies if its radius is more than about this many scales. A smaller one shrinks.
const HOLLOWS: [f32; 2] = [0.6, 0.95];
/// This many of them open a hole. The rest are scooped out.
const HOLED: f32 = 0.25;
/// It has lost this much of its radius by then, in any case.
const SHRINKAGE: f32 = 0.2;
/// The lumps of an explosion die close together, so their wisps are only this long.
const SOOT_WISPS: f32 = 0.8;

pub struct Figure {
    pub at: Vec2,
    pub radius: f32,
    /// Of whatever gave it off.
    pub scale: f32,
    /// A factor on the width of its line.
    pub ink: f32,
    /// The unit vector towards the light.
    pub sunward: Vec2,
    pub gloom: f32,
    /// How far it has turned, and 1 or -1 for the way that it rolls.
    pub angle: f32,
    pub hand: f32,
    pub wear: f32,
    seed: u64,
    /// The core, and then those round it.
    pub lobes: Vec<Lobe>,
    pub tail: Vec<Bead>,
    pub bite: Option<Lobe>,
    pub wisps: Vec<Vec<Bead>>,
    pub wall: Option<Wall>,
    pub blaze: Option<Blaze>,
}

/// The solid that a puff lies against, as a parabola.
#[derive(Clone, Copy)]
pub struct Wall {
    foot: Vec2,
    normal: Vec2,
    curvature: f32,
}

impl Wall {
    /// How far `point` is clear of it.
    #[inline(always)]
    pub fn clearance(self, point: Vec2) -> f32 {
        let along = (point - self.foot).perp_dot(self.normal);
        (point - self.foot).dot(self.normal) + 0.5 * self.curvature * along * along
    }
}

/// The puffs of one tint, from the front to the back.
pub fn figures(subject: &Subject, tint: Tint, dials: &Dials) -> Vec<Figure> {
    let world = subject.scene.world_bounds();
    let world = world.inset(0.5 * world.size().max_side());
    let mut puffs = Vec::from_iter(subject.markers.iter().filter_map(|&marker| match &marker.role {
        Role::Billow(Part::Puff(puff)) if puff.tint == tint && world.contains(widen(marker.position)) => {
            Some((marker, puff))
        }
        _ => None,
    }));
    puffs.sort_by(|one, other| (other.1.depth - other.0.age).total_cmp(&(one.1.depth - one.0.age)));
    let discs = Vec::from_iter(puffs.iter().map(|(marker, puff)| {
        let whole = ease(0.7, 0.1, wear(marker, puff, dials));
        Disc {
            at: marker.position,
            radius: marker.radius * puff.swollen(marker) * dials.size,
            whole,
            depth: puff.depth - marker.age,
        }
    }));
    let settings = puffs.into_iter().zip(crowd::settings(&discs, dials.light));
    settings.filter_map(|((marker, puff), setting)| Figure::new(marker, puff, setting, dials)).collect()
}

/// A thin style hollows puffs that have no ribbon, and so does a note or a loop that lowers their weight.
fn wear(marker: &Marker, puff: &Puff, dials: &Dials) -> f32 {
    let hollowed = if puff.origin == Origin::Alone { 0.55 * dials.thin } else { 0.0 };
    1.0 - (1.0 - puff.wear(marker)) * (1.0 - hollowed) * marker.weight.clamp(0.0, 1.0)
}

impl Figure {
    fn new(marker: &Marker, puff: &Puff, Setting { gloom, shown }: Setting, dials: &Dials) -> Option<Self> {
        let (wear, full) = (wear(marker, puff, dials), marker.radius * puff.swollen(marker));
        // Ribbons take over from their puffs, and first at the root.
        let rooted = ease(0.0, 0.9 * dials.thin * marker.life + f32::EPSILON, marker.age).sqrt();
        let kept = match puff.origin {
            Origin::Alone => 1.0,
            Origin::Mould => 1.0 - dials.thin.powi(3),
            _ => (1.0 - dials.thin.powi(3)) * rooted,
        };
        let hollows =
            ease(HOLLOWS[0], HOLLOWS[1], full / marker.scale * (0.4 + 0.75 * puff.size)) * ease(8.0, 26.0, full);
        let shrunk = 1.0 - wear * wear * SHRINKAGE.lerp(1.0, ease(1.0, 0.5, hollows));
        let radius = full * dials.size * kept * shrunk * shown;
        if !(radius > 0.5 && wear < 1.0) {
            return None;
        }
        let (normal, pressed) = puff.pressed.normalize_and_length();
        // However large it is drawn, it must meet a wall gradually.
        let clear = (1.0 - pressed) * Puff::REACH * full + ease(0.15, 0.0, pressed) * 4.0 * radius;
        let boldness = (0.6 + 0.4 * ease(0.0, 14.0 * dials.line, radius)) * (0.25 * radius / dials.line).min(1.0);
        let mut figure = Self {
            at: marker.position,
            radius,
            scale: marker.scale * dials.size,
            ink: (1.0 - 0.5 * wear) * boldness,
            sunward: (dials.light - marker.position).normalize_or(Vec2::NEG_Y),
            gloom,
            angle: marker.angle,
            hand: puff.hand(),
            wear,
            seed: marker.shape,
            lobes: Vec::new(),
            tail: Vec::new(),
            bite: None,
            blaze: puff.blaze,
            wisps: Vec::new(),
            wall: (pressed > 0.01).then_some(Wall {
                foot: marker.position - normal * clear,
                normal,
                curvature: puff.bend / marker.scale,
            }),
        };
        let streaks = if puff.origin == Origin::Trail { 0.0 } else { ease(0.2, 0.5, puff.size) };
        let tail = (-puff.throw * marker.scale * TAIL[0].min(1.5 * marker.age)).clamp_length_max(TAIL[1] * radius);
        let tail = tail * streaks * ease(0.5, 0.1, wear);

        // What is left goes on turning, the way that it rolled.
        let turn = figure.hand * (figure.pick(1, -0.6, 0.1) + figure.pick(2, 0.3, 1.1) * wear);
        let facing = Vec2::from_angle(turn).rotate(puff.heading);
        figure.add_lobes(puff, tail, facing, ease(0.3, 0.8, hollows), dials);
        figure.add_tail(tail, pressed);
        figure.add_bite(facing, wear * ease(0.0, 0.5, hollows), dials);
        figure.wisps =
            wisp::wisps(&figure, facing, ease(0.3, 1.0, hollows) * puff.blaze.map_or(1.0, |_| SOOT_WISPS), dials);
        Some(figure)
    }

    pub fn pick(&self, salt: u64, low: f32, high: f32) -> f32 {
        low.lerp(high, random::unit(self.seed, salt))
    }

    /// If it `hollows`, its scallops melt from the back to the front, just before the bite reaches them.
    fn add_lobes(&mut self, puff: &Puff, tail: Vec2, facing: Vec2, hollows: f32, dials: &Dials) {
        let count = (SCALLOPS[0].lerp(SCALLOPS[1], ease(0.2, 1.0, puff.size)) + self.pick(3, 0.0, 1.9)) as u64;
        let shares = Vec::from_iter((0..count).map(|scallop| {
            let share = SHARES[((scallop + self.seed % 9) % 9) as usize];
            let open = if share < 1.0 && count > 5 { ease(0.35 + share, share - 0.1, dials.smoothness) } else { 1.0 };
            (share * self.pick(100 + scallop, 0.85, 1.15)).powf(1.25 - 0.6 * dials.smoothness) * open
        }));

        let relief_until = |wear: f32| 1.0 - hollows * ease(wear - 0.25, wear, self.wear);
        let relief = relief_until(0.5);
        let (axis, streak) = (tail.normalize_or_zero(), ease(0.8, TAIL[1], tail.length() / self.radius));
        let oval = Vec2::from_angle(self.pick(5, 0.0, TAU) + 0.3 * self.angle);
        let ovals = [(oval, self.pick(6, 0.02, 0.16) * relief), (axis, 0.3 * streak)];
        let (crest, ring) = (0.6 * self.hand + puff.heading.to_angle(), RING * self.radius * (0.95 + 0.05 * relief));
        let crease = |angle: f32| {
            let way = Vec2::from_angle(angle + OPENING * (angle - crest).sin());
            let squash = |way: Vec2, (axis, by): (Vec2, f32)| {
                way + by * (axis * way.dot(axis) - axis.perp() * way.dot(axis.perp()))
            };
            self.on_this_side(self.at + ovals.into_iter().fold(way, squash) * ring)
        };
        let (total, mut angle) = (shares.iter().sum::<f32>(), self.angle + self.pick(4, 0.0, TAU));
        let mut lobes = vec![Lobe::round(self.at, ring * (0.97 - ovals[0].1 - ovals[1].1))];
        for (share, salt) in shares.into_iter().zip(20..).filter(|&(share, _)| share > 0.01) {
            let [from, to] = [crease(angle), crease(angle + TAU * share / total)];
            angle += TAU * share / total;
            let (span, chord) = (2.0 * (0.5 * from.distance(to) / ring).min(1.0).asin(), to - from);
            let relief = relief_until(0.6 + 0.28 * facing.dot(-chord.perp().normalize_or_zero()));
            let bulge = CREASE[0].lerp(CREASE[1], dials.smoothness) * self.pick(salt, 0.85, 1.15) * relief;
            let (sin, cos) = (0.5 * (span + bulge * (1.0 - 0.1 * span) * (1.2 - 0.2 * puff.size)).max(0.01)).sin_cos();
            lobes.push(Lobe::round(from.midpoint(to) + chord.perp() * (0.5 * cos / sin), 0.5 * chord.length() / sin));
        }
        self.lobes = lobes;
    }

    /// Squashes what would lie in its wall back out, and sideways.
    fn on_this_side(&self, point: Vec2) -> Vec2 {
        let Some(wall @ Wall { normal, .. }) = self.wall else { return point };
        let sunk = (0.1 * self.radius - wall.clearance(point)).max(0.0);
        point + (0.8 * normal + 0.5 * (point - self.at).reject_from_normalized(normal) / self.radius) * sunk
    }

    fn add_tail(&mut self, tail: Vec2, pressed: f32) {
        let length = tail.length() / self.radius;
        // The tail of one that skims a floor lies along it.
        let low = ease(0.0, 0.3, pressed) * ease(0.6, 2.0, length);
        let drop =
            self.wall.map_or(Vec2::ZERO, |wall| -wall.normal * (low * wall.clearance(self.at + tail).min(self.radius)));
        let width = 0.55 * self.radius * ease(0.6, 1.6, length);
        let bead = |t: f32| (self.at + tail * t + drop * t * (2.0 - t), width * (1.0 - t) * (1.0 - 0.2 * t));
        if width > 0.0 {
            self.tail = (0..=6_u8).map(|index| bead(f32::from(index) / 6.0)).collect();
        }
    }

    /// Eats it from behind, or opens a hole in it that soon breaks out there.
    fn add_bite(&mut self, facing: Vec2, wear: f32, dials: &Dials) {
        // It must be gone a little sooner if there is a wisp to see.
        let eaten = (wear / (1.0 - 0.15 * dials.wisps)).min(1.0);
        let (opened, back) = (1.0 - (1.0 - eaten).powf(1.5), self.pick(7, 0.3, 0.6));
        let [from, size] = if self.pick(11, 0.0, 1.0) < HOLED { [0.5, 0.0] } else { [1.7, 0.62] };
        let side = facing.perp() * self.hand * self.pick(8, -0.1, 0.4) * (1.0 - 0.8 * opened);
        let at = self.at + self.radius * (side - facing * from.lerp(back, ease(-0.6, 0.6, opened).mul_add(2.0, -1.0)));
        let stretch = Vec2::from_angle(self.pick(9, -0.9, 0.9)).rotate(facing) * 0.25 * (1.0 - opened);
        let radius = self.radius
            * size
                .lerp(back + 0.9, if size > 0.0 { eaten.powf(1.6) } else { 0.6 * opened.sqrt() + 0.4 * eaten * eaten });
        self.bite = (eaten > 0.0).then_some(Lobe { at, radius, stretch });
    }

    pub fn bounds(&self) -> Rect {
        let beads = self.wisps.iter().flatten().chain(&self.tail).map(|&(at, width)| Lobe::round(at, width));
        beads.chain(self.lobes.iter().copied()).fold(rect([self.at; 2]), |all, lobe| all.union(lobe.bounds()))
    }

    /// Whether it lies wholly inside the shape of which this is the distance.
    pub fn is_within(&self, cover: &Field) -> bool {
        let is_plain = self.wisps.is_empty() && self.tail.is_empty();
        is_plain && self.lobes.iter().all(|lobe| cover.at(widen(lobe.at)) > lobe.radius + 1.0)
    }
}
