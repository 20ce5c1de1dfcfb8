//! The design of one puff at one moment.
//!
//! Lobes of unequal size ride round a lopsided core. They swell as they come over its front and are tucked under
//! behind, so the puff rolls where a fixed shape would only spin. It dies to a bite that grows from behind, and leaves a
//! wisp that curls at its head and trails at its tail.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2};
use kurbo::Rect;

use super::patch::{Bead, Brush, FAR, Lobe, change, choose, max, min, soft_max};
use super::{Dials, Subject, Tone, lighting};
use crate::gas::billows::{Origin, Part, Puff, Tint};
use crate::gas::{Marker, Role};
use crate::geom::ease::smoothstep_between as ease;
use crate::geom::field::{Field, Lattice};
use crate::geom::random;
use crate::stage::space::{rect, widen};

/// How many lobes the smallest puffs have, and the biggest.
const LOBES: [f32; 2] = [3.0, 5.6];
/// The shares of its rim that lobes have in turn.
const SHARES: [f32; 7] = [1.7, 0.75, 1.15, 0.6, 1.4, 0.9, 0.65];
/// A tail is as long as a puff's throw would take it in this many seconds, and no more than this many radii.
const TAIL: [f32; 2] = [0.2, 4.5];
/// The beads in each piece of a wisp.
const BEADS: usize = 30;

pub struct Figure {
    pub at: Vec2,
    pub radius: f32,
    /// Of whatever gave it off.
    pub scale: f32,
    /// A factor on the width of its line.
    pub ink: f32,
    /// The unit vector towards the light.
    pub sunward: Vec2,
    /// How far it has turned, and 1 or -1 for the way that it rolls.
    pub angle: f32,
    pub hand: f32,
    pub wear: f32,
    pub seed: u64,
    /// The core, and then those round it.
    pub lobes: Vec<Lobe>,
    tail: Vec<Bead>,
    bites: Vec<Lobe>,
    wisps: Vec<Vec<Bead>>,
    /// A point of the solid that it lies against, and the normal there.
    wall: Option<(Vec2, Vec2)>,
    gloom: f32,
    /// How far it has come apart into its lobes.
    parted: f32,
    /// The biggest lobes again, which stand before the core and have shadows and lines of their own.
    pub proud: Vec<Lobe>,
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
    let mut figures = Vec::from_iter(puffs.into_iter().filter_map(|(marker, puff)| Figure::new(marker, puff, dials)));
    let discs = Vec::from_iter(figures.iter().map(|it| (it.at, it.radius * ease(0.7, 0.1, it.wear))));
    figures.iter_mut().zip(lighting::gloom(&discs, dials.light)).for_each(|(figure, gloom)| figure.gloom = gloom);
    figures
}

impl Figure {
    fn new(marker: &Marker, puff: &Puff, dials: &Dials) -> Option<Self> {
        // A thin style leaves to ribbons all that they draw, and hollows the rest.
        let (kept, whole) = match puff.origin {
            Origin::Alone => (1.0, 1.0 - 0.5 * dials.thin),
            _ => ((1.0 - dials.thin).sqrt(), 1.0 - 0.3 * dials.thin),
        };
        let wear = 1.0 - (1.0 - puff.wear(marker)) * whole * marker.weight.clamp(0.0, 1.0);
        // Big puffs hollow, but for a few. The rest come apart into lumps, which shrink.
        let hollows = puff.size > random::unit(marker.shape, 0).mul_add(0.45, 0.45);
        let shrunk = 1.0 - 0.3 * wear * wear;
        let radius = marker.radius * puff.swollen(marker) * dials.size * kept * shrunk;
        if !(radius > 0.3 && wear < 1.0) {
            return None;
        }
        let (pressed, normal) = (puff.pressed.length(), puff.pressed.normalize_or_zero());
        let clear = (1.0 - pressed) * Puff::REACH * marker.radius * puff.swollen(marker);
        // However large it is drawn, it must meet a wall gradually.
        let clear = clear + ease(0.15, 0.0, pressed) * 2.0 * radius;
        let mut figure = Self {
            at: marker.position,
            radius,
            scale: marker.scale * dials.size,
            ink: (1.0 - 0.55 * wear)
                * (0.55 + 0.45 * ease(0.0, 14.0 * dials.line, radius))
                * (0.3 * radius / dials.line).min(1.0),
            sunward: (dials.light - marker.position).normalize_or(Vec2::NEG_Y),
            angle: marker.angle,
            hand: puff.hand(),
            wear,
            seed: marker.shape,
            lobes: Vec::new(),
            tail: Vec::new(),
            bites: Vec::new(),
            wisps: Vec::new(),
            wall: (pressed > 0.01).then_some((marker.position - normal * clear, normal)),
            gloom: 0.0,
            parted: 0.0,
            proud: Vec::new(),
        };
        let throw = puff.throw * marker.scale;
        let tail = (-throw * TAIL[0].min(1.5 * marker.age)).clamp_length_max(TAIL[1] * radius);
        figure.grow(puff, tail, dials);
        // What is left goes on turning, the way that it rolled.
        let facing = Vec2::from_angle(figure.hand * (figure.pick(1, -0.6, 0.1) + figure.pick(2, 0.3, 0.9) * wear));
        if hollows {
            figure.bite(facing.rotate(puff.heading), dials);
            figure.fray(facing.rotate(puff.heading), dials);
        } else {
            figure.crumble();
        }
        Some(figure)
    }

    pub fn pick(&self, salt: u64, low: f32, high: f32) -> f32 {
        low.lerp(high, random::unit(self.seed, salt))
    }

    /// Makes its lobes and its tail.
    fn grow(&mut self, puff: &Puff, tail: Vec2, dials: &Dials) {
        let count = (LOBES[0].lerp(LOBES[1], ease(0.25, 1.0, puff.size)) + self.pick(3, 0.0, 1.4)) as u64;
        let share = |lobe: u64| SHARES[((lobe + self.seed % 7) % 7) as usize] * self.pick(10 + lobe, 0.8, 1.2);
        let (total, mut angle) = ((0..count).map(share).sum::<f32>(), self.angle + self.pick(4, 0.0, TAU));
        let crest = Vec2::from_angle(0.6 * self.hand).rotate(puff.heading);
        let streak = ease(0.8, TAIL[1], tail.length() / self.radius);
        let oval = Vec2::from_angle(self.pick(5, 0.0, TAU) + 0.3 * self.angle);
        let (axis, oval) = (tail.normalize_or_zero(), oval * self.pick(6, 0.1, 0.5).sqrt());
        let radius = self.radius * (1.0 - 0.25 * streak);
        let place = |offset: Vec2| {
            let offset = offset + 0.5 * (oval * offset.dot(oval) - oval.perp() * offset.dot(oval.perp()));
            self.at + radius * (offset + 0.8 * streak * axis * offset.dot(axis))
        };
        // Lobes sink into the core as the style gets smoother.
        let relief = 1.1 - 0.35 * dials.smoothness;
        let core = 1.0 - 0.36 * relief;
        let mut lobes = vec![Lobe { at: place(0.06 * crest), radius: core * radius, stretch: 0.3 * streak * axis }];
        let mut proud = Vec::new();
        for lobe in 0..count {
            let span = TAU * share(lobe) / total;
            let way = Vec2::from_angle(angle + 0.5 * span);
            let risen = 0.5 + 0.5 * way.dot(crest);
            let size = (0.12 + 0.31 * span).min(0.54) * (0.82 + 0.26 * risen);
            let out = (0.84 + 0.18 * risen + 0.08 * span.min(1.6)) * self.pick(20 + lobe, 0.95, 1.05);
            let stretch = Vec2::from_angle(-0.5 * self.hand).rotate(way.perp()) * self.pick(30 + lobe, 0.02, 0.1);
            lobes.push(Lobe { at: place(way * (out - size)), radius: size * radius, stretch });
            if share(lobe) > 1.1 && puff.size > 0.5 {
                proud.push(lobes.len() - 1);
            }
            // A ragged style has a small lobe in each crease.
            let (crease, ragged) = (Vec2::from_angle(angle), self.pick(40 + lobe, 0.05, 0.75) - dials.smoothness);
            let size = self.pick(50 + lobe, 0.17, 0.25) * ease(-0.15, 0.1, ragged) * ease(0.45, 0.8, puff.size);
            if size > 0.0 {
                let out = 0.72 + 0.14 * crease.dot(crest).max(-0.5);
                lobes.push(Lobe::round(place(crease * out), size * radius));
            }
            angle += span;
        }
        if let Some((foot, normal)) = self.wall {
            for lobe in &mut lobes {
                let sunk = (0.6 * lobe.radius - (lobe.at - foot).dot(normal)).max(0.0);
                let aside = (lobe.at - self.at).reject_from_normalized(normal) / self.radius;
                lobe.at += (0.8 * normal + 0.7 * aside) * sunk;
            }
        }
        if tail.length() > 0.6 * radius {
            // The tail of one that skims a floor lies along it.
            let drop = self.wall.map_or(Vec2::ZERO, |(foot, normal)| {
                let low = ease(0.0, 0.3, puff.pressed.length()) * ease(0.6, 2.0, tail.length() / radius);
                normal * (low * (foot - self.at - tail).dot(normal))
            });
            let width = 0.8 * radius * ease(0.6, 1.6, tail.length() / radius);
            let bead = |t: f32| (self.at + tail * t + drop * t * (2.0 - t), width * (1.0 - t) * (1.0 - 0.3 * t));
            self.tail = (0..=5_u8).map(|index| bead(f32::from(index) / 5.0)).collect();
        }
        self.proud = proud.into_iter().map(|index| lobes[index]).collect();
        self.lobes = lobes;
    }

    /// Its core goes first, and its lobes part and shrink, the smallest soonest.
    fn crumble(&mut self) {
        let (wear, biggest) = (self.wear, self.lobes[1..].iter().map(|lobe| lobe.radius).fold(0.0, f32::max));
        self.parted = ease(0.0, 0.8, wear);
        for (index, lobe) in self.lobes.iter_mut().enumerate() {
            let lasts = if index == 0 { 0.8 } else { (lobe.radius / biggest).powi(2).mul_add(0.7, 0.3) };
            lobe.radius *= (1.0 - (wear / lasts).powi(2)).max(0.0);
            lobe.at += (lobe.at - self.at) * (0.1 * wear);
        }
        self.tail.iter_mut().for_each(|bead| bead.1 *= 1.0 - self.parted);
        self.lobes.retain(|lobe| lobe.radius > 0.0);
    }

    /// Eats it from behind, or opens a hole in it that breaks out there.
    fn bite(&mut self, facing: Vec2, dials: &Dials) {
        // It must be gone a little sooner if there is a wisp to see.
        let eaten = (self.wear / (1.0 - 0.2 * dials.wisps)).min(1.0);
        if eaten <= 0.0 {
            return;
        }
        let (radius, from) = (self.radius, self.pick(7, 0.35, 1.2));
        let opened = 1.0 - (1.0 - eaten).powf(1.4);
        let side = facing.perp() * self.hand * self.pick(8, 0.0, 0.35);
        let at = self.at + radius * (side - facing * from.lerp(0.1, opened));
        let stretch = Vec2::from_angle(self.pick(9, -0.9, 0.9)).rotate(facing) * 0.16 * (1.0 - eaten);
        self.bites.push(Lobe { at, radius: radius * (1.05 * opened + 0.6 * eaten.powi(4)), stretch });
        self.tail.iter_mut().for_each(|bead| bead.1 *= ease(0.4, 0.0, eaten));
        // A second bite breaks the one clean arc.
        let way = Vec2::from_angle(self.hand * self.pick(60, 0.5, 1.7)).rotate(facing);
        let size = self.pick(61, 0.25, 0.48) * ease(0.1, 0.7, eaten);
        self.bites.push(Lobe::round(at + way * (0.8 * radius * opened), size * radius));
    }

    /// The wisp is a question mark: it curls ever tighter at its head, and its tail snakes away behind.
    fn fray(&mut self, facing: Vec2, dials: &Dials) {
        let amount = ease(0.0, 0.45, dials.wisps - self.pick(62, 0.0, 0.3)) * ease(5.0, 16.0, self.radius);
        if amount * self.wear <= 0.0 {
            return;
        }
        let (tightening, wave) = (self.pick(63, 0.5, 1.1), self.pick(66, 0.0, 1.0) + 1.5 * self.wear);
        let tail = (1.6 + 2.4 * dials.wisps * self.pick(64, 0.5, 1.2)) * ease(-0.25, 0.6, self.wear) * amount;
        let head = self.pick(65, 0.7, 2.1) * ease(0.1, 0.9, self.wear) * amount;
        // Its heading at `s` radii from the front of the puff.
        let turned = |s: f32| match s > 0.0 {
            true => 1.5 * s + 0.5 * tightening * s * s,
            false => 1.6 * (0.95 * s).tanh() + 0.7 * (2.1 * (s + 0.5) + wave).sin() * ease(-0.4, -1.6, s),
        };
        let way = |s: f32| Vec2::from_angle(self.hand * turned(s)).rotate(facing.perp() * self.hand);
        // Two pieces overlap, and part as each shrinks on itself. The tail's goes first.
        let pieces = [([-0.62 * tail, head], 0.125, [0.62, 1.0]), ([-tail, -0.2 * tail], 0.075, [0.55, 0.92])];
        let wisps = pieces.map(|([from, to], girth, [fails, gone]): ([f32; 2], f32, [f32; 2])| {
            let left = ((gone - self.wear) / (gone - fails)).clamp(0.0, 1.0);
            let length = (to - from) * left.powf(0.6);
            let (start, stride) = (from.lerp(to, 0.6) - 0.6 * length, length / BEADS as f32);
            let lead: Vec2 = (0..24_u8).map(|part| way(start * (f32::from(part) + 0.5) / 24.0)).sum();
            let mut offset = facing * (0.55 + 0.25 * self.wear) + lead * (start / 24.0);
            let girth = girth * self.radius * left.powf(0.7) * ease(0.0, 0.2, self.wear) * amount.sqrt();
            let bead = |index: usize| {
                let (at, swollen) = (self.at + self.radius * offset, (index as f32 / BEADS as f32).powf(1.4));
                offset += way(start + (index as f32 + 0.5) * stride) * stride;
                let width = girth * 4.0 * swollen * (1.0 - swollen);
                (at, self.wall.map_or(width, |(foot, normal)| width.min(0.7 * (at - foot).dot(normal))))
            };
            if left > 0.0 { (0..=BEADS).map(bead).collect() } else { Vec::new() }
        });
        self.wisps = wisps.into();
    }

    pub fn bounds(&self) -> Rect {
        let beads = self.wisps.iter().flatten().chain(&self.tail).map(|&(at, width)| Lobe::round(at, width));
        beads.chain(self.lobes.iter().copied()).fold(rect([self.at; 2]), |all, lobe| all.union(lobe.bounds()))
    }

    /// The distance inside it, were it moved by the brush's shift.
    pub fn body(&self, lattice: Lattice, brush: Brush, dials: &Dials) -> Field {
        let (mut field, all) = (Field::filled(lattice, FAR), lattice.bounds());
        let soft = Brush { fillet: self.radius * 0.12 * ease(0.6, 1.0, dials.smoothness), ..brush };
        self.lobes.iter().for_each(|lobe| soft.lobe(&mut field, lobe));
        brush.stroke(&mut field, &self.tail);
        let blunt = 2.0 * lattice.step as f32 + self.radius * 0.1 * dials.smoothness;
        for bite in &self.bites {
            // It starts from below the surface, so that it is not there all at once.
            let radius = bite.radius - max(0.0, blunt - bite.radius);
            let bite = Lobe { at: bite.at + brush.shift, radius, ..*bite };
            let (area, inside) = (bite.bounds().inset(f64::from(self.radius)), bite.distance());
            change(&mut field, area, |node, value| -soft_max(-value, inside(node), blunt));
        }
        if !self.wisps.is_empty() {
            let (mut wisps, fillet) = (
                Field::filled(lattice, FAR),
                0.12 * self.radius * ease(0.0, 0.3, self.wear) * ease(1.0, 0.7, self.wear),
            );
            self.wisps
                .iter()
                .for_each(|wisp| Brush { margin: brush.margin + fillet, ..brush }.stroke(&mut wisps, wisp));
            field.values.iter_mut().zip(wisps.values).for_each(|(value, wisp)| *value = soft_max(*value, wisp, fillet));
        }
        if let Some((foot, normal)) = self.wall {
            let (foot, corner) = (foot + brush.shift, 0.2 * self.radius);
            change(&mut field, all, |node, value| -soft_max(-value, (foot - node).dot(normal), corner));
        }
        field
    }

    /// The distance inside a tone. It need not stop at the body's edge.
    pub fn tone(&self, tone: Tone, lattice: Lattice, brush: Brush, dials: &Dials) -> Option<Field> {
        match tone {
            Tone::Shade => (dials.shadow > 0.0).then(|| self.shade(lattice, brush, dials)),
            Tone::Rim => (dials.rim > 0.0).then(|| self.rim(lattice, brush, dials)),
        }
    }

    /// All but the lobes that catch the light, which are its own, moved towards the light and turned a little.
    fn shade(&self, lattice: Lattice, brush: Brush, dials: &Dials) -> Field {
        let (mut light, radius) = (Field::filled(lattice, FAR), self.radius);
        let depth = dials.shadow * (0.72 + 1.6 * self.gloom * self.gloom);
        let (centre, turn) =
            (self.at + self.sunward * (depth * radius), Vec2::from_angle(0.45 * self.hand * dials.shadow));
        let spare = 0.35 * radius * ease(0.25, 0.0, dials.shadow);
        for (index, lobe) in self.lobes.iter().enumerate() {
            let alone = lobe.at + self.sunward * (0.8 * depth * lobe.radius);
            let at = (centre + turn.rotate(lobe.at - self.at)).lerp(alone, self.parted);
            // A smaller core cuts the scallops deeper.
            let size = if index == 0 { 0.88 } else { 1.0 }.lerp(1.1, self.parted);
            brush.lobe(&mut light, &Lobe::round(at, lobe.radius * size + spare));
        }
        brush.lobe(
            &mut light,
            &Lobe::round(centre + self.sunward * ((0.85 + self.parted) * radius), 1.1 * radius * (1.0 - self.parted)),
        );
        Brush { shift: self.sunward * (0.4 * depth * radius), ..brush }.stroke(&mut light, &self.tail);
        for lobe in &self.proud {
            // It sinks into the puff's own shading as that wears.
            let lobe =
                Lobe { radius: lobe.radius * ease(0.45, 0.1, self.wear) * ease(0.0, 0.2, dials.shadow), ..*lobe };
            let darkward = -(lobe.at - self.at).dot(self.sunward) / radius;
            let depth = dials.shadow * (0.85 + 0.9 * darkward + 1.7 * self.gloom * self.gloom) * lobe.radius;
            let lit = Lobe { at: lobe.at + self.sunward * (1.25 * depth), radius: lobe.radius + 0.25 * depth, ..lobe };
            let (inside, lit, area) = (lobe.distance(), lit.distance(), lobe.bounds().inset(f64::from(brush.margin)));
            if lobe.radius > 0.0 {
                change(&mut light, area, |node, value| choose(inside(node) + 0.5, lit(node), value));
            }
        }
        // The roof of a hollow is in shade too.
        if let Some(bite) = self.bites.first() {
            let roof = dials.shadow * 0.3 * min(bite.radius, radius * (1.0 - self.wear));
            let inside = Lobe { at: bite.at + self.sunward * (1.5 * roof), radius: bite.radius - 0.5 * roof, ..*bite }
                .distance();
            change(&mut light, lattice.bounds(), |node, value| min(value, -inside(node)));
        }
        // A wisp is too thin for two tones. It comes into the light as it comes free.
        let spare = (0.14 * radius + 2.0) * ease(0.25, 0.75, self.wear) - 0.14 * radius * ease(0.5, 0.25, self.wear);
        for wisp in &self.wisps {
            brush.stroke(&mut light, &Vec::from_iter(wisp.iter().step_by(2).map(|&(at, width)| (at, width + spare))));
        }
        light.map(|distance| -distance)
    }

    fn rim(&self, lattice: Lattice, brush: Brush, dials: &Dials) -> Field {
        let width = 0.22 * dials.rim * self.radius * (1.0 - 0.6 * self.wear);
        let spare = width * (0.8 + 1.6 * self.gloom);
        let brush = Brush { shift: -self.sunward * (2.0 * width), margin: brush.margin + spare, ..brush };
        self.body(lattice, brush, dials).map(|distance| -distance - spare)
    }
}
