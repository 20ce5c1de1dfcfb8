//! The design of one puff at one moment.

use glam::{FloatExt, Vec2};
use kurbo::Rect;

use super::brush::{Bead, Lobe};
use super::crowd::{self, Disc, Setting};
use super::fate::fray;
use super::scallops::scallops;
use super::streamer::streamers;
use super::{Dials, Subject};
use crate::gas::billows::{Origin, Part, Puff, Strain, Tint};
use crate::gas::blast::Blaze;
use crate::gas::{Marker, Role};
use crate::geom::ease::smoothstep_between as ease;
use crate::geom::field::Field;
use crate::geom::random;
use crate::stage::space::widen;

/// A tail is as long as a puff's throw would take it in this many seconds, and no more than this many radii.
const TAIL: [f32; 2] = [0.2, 4.5];
/// At its longest the puff has this strain. One that skims a floor has a point ahead too, this much as long.
const STREAK: f32 = 0.35;
const NOSE: f32 = 0.9;
/// A puff frays as it dies if its radius is more than about this many scales for its size. A smothered one only shrinks.
const FRAYS: [f32; 2] = [0.48, 0.7];

#[derive(Default)]
pub struct Figure {
    pub at: Vec2,
    pub radius: f32,
    /// Of whatever gave it off.
    pub scale: f32,
    /// The unit vector towards the light.
    pub sunward: Vec2,
    pub gloom: f32,
    /// How far it has turned, and 1 or -1 for the way that it rolls.
    pub angle: f32,
    pub hand: f32,
    pub wear: f32,
    pub seed: u64,
    /// The core, and then those round it.
    pub lobes: Vec<Lobe>,
    /// Its tail, and the spines of its shreds.
    pub strokes: Vec<Vec<Bead>>,
    pub hole: Option<Lobe>,
    /// The half-width of its thickest part, in radii.
    pub girth: f32,
    pub wall: Option<Wall>,
    /// Only a lump of an explosion has one.
    pub second_wall: Option<Wall>,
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

/// The puffs of one tint, from the front to the back, with any streamers before them.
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
    let figures = settings.filter_map(|((marker, puff), setting)| Figure::new(marker, puff, setting, dials));
    let streamers = if tint == Tint::Smoke { streamers(subject, dials) } else { Vec::new() };
    streamers.into_iter().chain(figures).collect()
}

/// A thin style frays puffs that have no ribbon, and so does a note or a loop that lowers their weight.
fn wear(marker: &Marker, puff: &Puff, dials: &Dials) -> f32 {
    let hollowed = if puff.origin == Origin::Alone { 0.55 * dials.thin } else { 0.0 };
    1.0 - (1.0 - puff.wear(marker)) * (1.0 - hollowed) * marker.weight.clamp(0.0, 1.0)
}

impl Figure {
    /// It has no shape yet.
    pub fn plain(marker: &Marker, at: Vec2, radius: f32, dials: &Dials) -> Self {
        Self {
            at,
            radius,
            scale: marker.scale * dials.size,
            sunward: (dials.light - at).normalize_or(Vec2::NEG_Y),
            angle: marker.angle,
            seed: marker.shape,
            girth: 1.0,
            ..Self::default()
        }
    }

    fn new(marker: &Marker, puff: &Puff, Setting { gloom, shown }: Setting, dials: &Dials) -> Option<Self> {
        let (wear, full) = (wear(marker, puff, dials), marker.radius * puff.swollen(marker));
        // Ribbons take over from their puffs, and first at the root.
        let rooted = ease(0.0, 0.9 * dials.thin * marker.life + f32::EPSILON, marker.age).sqrt();
        let kept = match puff.origin {
            Origin::Alone => 1.0,
            Origin::Mould => 1.0 - dials.thin.powi(3),
            _ => (1.0 - dials.thin.powi(3)) * rooted,
        };
        let frays = ease(FRAYS[0], FRAYS[1], marker.radius / (marker.scale * puff.size.max(0.1)))
            * ease(3.0, 9.0, marker.radius);
        let shrunk = (1.0 - wear * wear).lerp(1.0, ease(0.8, 1.0, frays));
        let radius = full * dials.size * kept * shrunk * shown;
        if !(radius > 0.5 && wear < 1.0) {
            return None;
        }
        let (normal, pressed) = puff.pressed.normalize_and_length();
        // However large it is drawn, it must meet a wall gradually.
        let clear = (1.0 - pressed) * Puff::REACH * full + ease(0.15, 0.0, pressed) * 4.0 * radius;
        let wall = Wall { foot: marker.position - normal * clear, normal, curvature: puff.bend / marker.scale };
        let (hand, blaze, wall) = (puff.hand(), puff.blaze, (pressed > 0.01).then_some(wall));
        let mut figure = Self { gloom, hand, wear, blaze, wall, ..Self::plain(marker, marker.position, radius, dials) };
        figure.second_wall = blaze.and_then(|blaze| {
            let normal = blaze.cornered.try_normalize()?;
            Some(Wall {
                foot: marker.position - normal * (marker.scale / blaze.cornered.length()),
                normal,
                curvature: 0.0,
            })
        });
        let streaks = if puff.origin == Origin::Trail { 0.0 } else { ease(0.2, 0.5, puff.size) };
        let tail = (-puff.throw * marker.scale * TAIL[0].min(1.5 * marker.age)).clamp_length_max(TAIL[1] * radius);
        let tail = tail * streaks * ease(0.5, 0.1, wear);
        let streak = Strain::along(tail.normalize_or_zero(), STREAK * ease(0.8, TAIL[1], tail.length() / radius));
        let (core, scallops) = scallops(&figure, puff, puff.strain + streak, dials);
        if wear * frays > 0.0 {
            fray(&mut figure, puff, (core, scallops), wear * frays, dials);
        } else {
            figure.lobes = [core].into_iter().chain(scallops.into_iter().map(|scallop| scallop.lobe)).collect();
        }
        figure.add_tail(tail, pressed, puff.swollen(marker));
        Some(figure)
    }

    /// The width of its line. One that was as bold on a sliver would leave it nothing but ink.
    pub fn line(&self, dials: &Dials) -> f32 {
        let thickness = self.radius * self.girth;
        (dials.line * (0.6 + 0.4 * ease(0.0, 14.0 * dials.line, thickness)) * (1.0 - 0.4 * self.wear))
            .min(0.22 * thickness)
    }

    pub fn pick(&self, salt: u64, low: f32, high: f32) -> f32 {
        low.lerp(high, random::unit(self.seed, salt))
    }

    /// Squashes what would lie in its wall back out, and sideways.
    pub fn on_this_side(&self, point: Vec2) -> Vec2 {
        let Some(wall @ Wall { normal, .. }) = self.wall else { return point };
        let sunk = (0.1 * self.radius - wall.clearance(point)).max(0.0);
        point + (0.8 * normal + 0.5 * (point - self.at).reject_from_normalized(normal) / self.radius) * sunk
    }

    fn add_tail(&mut self, tail: Vec2, pressed: f32, swollen: f32) {
        let length = tail.length() / self.radius;
        // The tail of one that skims a floor lies along it.
        let low = ease(0.0, 0.3, pressed) * ease(0.6, 2.0, length);
        let drop =
            self.wall.map_or(Vec2::ZERO, |wall| -wall.normal * (low * wall.clearance(self.at + tail).min(self.radius)));
        let width = 0.55 * self.radius * ease(0.6, 1.6, length);
        let bead = |t: f32| (self.at + tail * t + drop * t * (2.0 - t), width * (1.0 - t) * (1.0 - 0.2 * t));
        if width > 0.0 {
            let nose = -NOSE * low * ease(1.0, 0.3, swollen) * (tail + 0.7 * drop);
            let point = |t: f32| (self.at + nose * t, width * (1.0 - t) * (1.0 - 0.4 * t));
            let ts = (0..=6_u8).map(|index| f32::from(index) / 6.0);
            self.strokes.push(ts.clone().rev().map(point).chain(ts.map(bead)).collect());
        }
    }

    fn beads(&self) -> impl Iterator<Item = Lobe> {
        let beads = self.strokes.iter().flatten().map(|&(at, width)| Lobe::round(at, width));
        self.lobes.iter().copied().chain(beads)
    }

    pub fn bounds(&self) -> Rect {
        self.beads().map(|lobe| lobe.bounds()).reduce(|all, next| all.union(next)).unwrap_or_default()
    }

    /// Whether it lies wholly inside the shape of which this is the distance.
    pub fn is_within(&self, cover: &Field) -> bool {
        self.beads().all(|lobe| cover.at(widen(lobe.at)) > lobe.radius * lobe.strain.amount().exp() + 1.0)
    }
}
