//! The mist of a hard impact: billows of white spray that are thrown out from its foot.
//!
//! Like a splash sheet, it is a closed-form function of the impact and its age. This file aims its parts, and `billow`,
//! `boil` and `tongue` shape them.

mod billow;
mod boil;
mod tongue;

use std::f64::consts::TAU;

use kurbo::{BezPath, Point, Vec2};
use rayon::prelude::*;

use super::dials::Dials;
use super::splash::sculpted::Warp;
use super::splash::{Launch, Screens};
use super::{foam, pixels};
use crate::geom::{fit::direction, random};
use crate::look::perspective::Perspective;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Layer, Mark, Pass, Subject};
use crate::scene::style::Style;
use crate::take::impact::{Impact, ImpactKind};

settings! {
    /// Lengths are in the mist's reach, and times in the time to fall that far from rest.
    MIST: MistSettings {
        /// Its reach is a gain × width^(1 − `speed_power`) × (speed² / g)^`speed_power`, at most this many units.
        speed_power: f64 = 0.6,
        max_reach: f64 = 700.0,
        /// The gain for a fan, and for a fall from its first blow to a series of them.
        fan_reach: f64 = 1.35,
        fall_reach: Lerp = Lerp(0.8, 1.25),
        /// A series, by the number of blows within this many widths and these seconds before.
        series: Smoothstep = Smoothstep(0.0, 1.6),
        near: f64 = 1.8,
        lately: f64 = 1.25,
        /// A single fall has mist only by the height of its splash, in units.
        tall: Smoothstep = Smoothstep(600.0, 900.0),
        /// A factor on its area: by the impact's speed and width in units, by `foam`, and by the scale of the foam.
        fast: Smoothstep = Smoothstep(400.0, 900.0),
        wide: Smoothstep = Smoothstep(15.0, 75.0),
        dial: Smoothstep = Smoothstep(0.15, 0.75),
        large: Smoothstep = Smoothstep(0.45, 0.9),
        /// A billow shrinks away, by its length in units.
        long_enough: Smoothstep = Smoothstep(25.0, 90.0),
        /// From a short billow to a long one.
        life: Lerp = Lerp(1.0, 1.75),
    }
}

settings! {
    /// One blow throws its billows together, behind its sheet.
    BURST: BurstSettings {
        /// For each: the radians from the axis, its length, and when it sets out.
        billows: [[f64; 3]; 2] = [[0.95, 1.0, 0.02], [-1.05, 0.72, 0.06]],
        /// At random: radians added, and a factor on the length.
        aim: Lerp = Lerp(-0.14, 0.14),
        length: Lerp = Lerp(0.85, 1.1),
        /// A crown's lie this many times as far from its axis, to show beside it.
        crown_spread: f64 = 1.3,
        /// How far out they start, in the foot's widths.
        foot: f64 = 0.3,
    }
}

settings! {
    /// Under a waterfall, parts set out one after another, all round its foot. Each array is for the three shapes.
    CHURN: ChurnSettings {
        /// How many each blow throws, and the seconds that they are spread over.
        count: [u64; 3] = [2, 16, 46],
        seconds: f64 = 1.0,
        /// A factor on their lives.
        life: [f64; 3] = [0.9, 0.5, 0.95],
        /// At random: the radians from upright of one at the side, and its length.
        aim: [Lerp; 3] = [Lerp(1.1, 1.35), Lerp(0.4, 0.75), Lerp(0.6, 1.5)],
        length: [Lerp; 3] = [Lerp(0.75, 1.25), Lerp(0.3, 0.46), Lerp(0.27, 0.6)],
        /// A factor on the length of one straight in front, which must not hide the fall.
        in_front: f64 = 0.58,
        /// How far out they start, in the foot's widths.
        foot: [f64; 3] = [0.55, 0.62, 0.68],
        /// The sine of the angle towards the viewer past which they are of the front rank.
        front: f64 = 0.72,
        /// They stand upright: this is the weight of gravity against the surface's own slope.
        levelling: f64 = 3.0,
        /// By the cosine between the surface's normal and the way up: a jet on a wall makes none.
        level: Smoothstep = Smoothstep(0.55, 0.8),
        /// By its width in units: a wide fall churns, however little liquid there is.
        wide: Smoothstep = Smoothstep(40.0, 90.0),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Billow,
    Tongue,
    Boil,
}

/// The parts of one rank run together into one shape.
#[derive(Clone, Copy, PartialEq)]
enum Rank {
    /// Billows are behind all else.
    Air,
    Far,
    Near,
    Front,
}

/// The mist of one impact.
struct Bank {
    screens: Screens,
    launch: Launch,
    reach: f64,
    /// The seconds that times are counted in.
    beat: f64,
    /// From 0 to 1: how far it is a burst, and how far one of a series that falls into a pool.
    burst: f64,
    kept_up: f64,
}

/// Where a part of it is thrown, and when.
struct Throw {
    shape: Shape,
    key: u64,
    rank: Rank,
    foot: Point,
    up: Vec2,
    /// Clockwise from `up`, in radians.
    angle: f64,
    length: f64,
    /// In its own lives.
    age: f64,
}

/// The layers behind a material's splashes, and those in front of them.
pub fn draw(subject: &Subject, style: &Style) -> [Vec<Layer>; 2] {
    let (dials, view) = (&Dials::of(style, subject), Perspective::of(subject.scene, subject.frame));
    let impacts = Vec::from_iter(subject.now.impacts.iter().filter(|impact| impact.material == subject.material));
    if impacts.is_empty() || MIST.dial.at(dials.foam) == 0.0 {
        return Default::default();
    }
    let large = MIST.large.at(foam::scale(subject, dials.unit));
    let banks = Vec::from_iter(impacts.iter().filter_map(|it| Bank::of(it, &impacts, large, subject, dials)));
    let throws = banks.iter().flat_map(|bank| {
        let throws = [Shape::Billow, Shape::Tongue, Shape::Boil].map(|shape| bank.churn(shape, view.squash, dials));
        let throws = bank.burst().chain(throws.into_iter().flatten());
        throws.filter(|it| it.length > 0.0 && it.age > 0.0 && it.age < 1.0).map(|throw| (throw, &bank.screens))
    });
    let shapes = |(throw, screens): (Throw, &Screens)| match throw.shape {
        Shape::Billow => (Rank::Air, billow::shapes(&throw, screens, dials)),
        Shape::Boil => (throw.rank, boil::shapes(&throw, screens, dials)),
        Shape::Tongue => (throw.rank, tongue::shapes(&throw, screens, dials)),
    };
    let shapes: Vec<(Rank, [BezPath; 2])> = Vec::from_iter(throws).into_par_iter().map(shapes).collect();
    let ranks =
        [(Rank::Air, "high mist"), (Rank::Far, "far mist"), (Rank::Near, "near mist"), (Rank::Front, "front mist")];
    let [air, far, near, front] = ranks.map(|(rank, name)| {
        let tones = [(name.to_string(), style.lit), (format!("{name} light"), style.froth)];
        let layers = tones.into_iter().zip(0..).filter_map(|((name, color), tone): (_, usize)| {
            let path = BezPath::from_iter(shapes.iter().filter(|it| it.0 == rank).flat_map(|it| it.1[tone].iter()));
            (!path.is_empty()).then(|| Layer::new(&name, Pass::Drops, vec![Mark::fill(path, color)]))
        });
        let pixelated = |layer| match dials.pixel {
            Some(side) => pixels::pixelate(layer, side, subject.scene),
            None => layer,
        };
        Vec::from_iter(layers.map(pixelated))
    });
    [[air, far].concat(), [near, front].concat()]
}

impl Bank {
    /// `large` is a factor on its area, by how much liquid there is.
    fn of(impact: &Impact, all: &[&Impact], large: f64, subject: &Subject, dials: &Dials) -> Option<Self> {
        let size = MIST.dial.at(dials.foam)
            * MIST.fast.at(impact.speed / dials.unit)
            * MIST.wide.at(impact.width / dials.unit);
        let launch = (size > 0.0 && !impact.shape.hidden).then(|| Launch::of(impact, subject.scene, subject.frame))?;
        let launch = Warp::of(impact, subject).carried(launch);
        let (gain, burst, kept_up) = match impact.kind {
            ImpactKind::Surge => (MIST.fan_reach, 1.0, 0.0),
            ImpactKind::Plunge | ImpactKind::Splat => {
                let kept_up = kept_up(impact, all);
                let in_pool = f64::from(impact.kind == ImpactKind::Plunge) * CHURN.level.at(launch.up.dot(dials.up()));
                let burst = MIST.tall.at(launch.height / dials.unit) * (1.0 - kept_up);
                (MIST.fall_reach.at(kept_up), burst, kept_up * in_pool)
            }
        };
        let size = size * large.max(kept_up * CHURN.wide.at(impact.width / dials.unit));
        let pull = Launch::pull(subject.scene, subject.frame);
        let froude = impact.speed * impact.speed / (pull * impact.width);
        let natural = (gain * impact.width * libm::pow(froude, MIST.speed_power)).min(MIST.max_reach * dials.unit);
        let scale = Perspective::of(subject.scene, subject.frame).scale(impact.depth);
        // It must be over while the blows before it are still known.
        let longest = (Impact::LONGEST_LIFE - MIST.lately - CHURN.seconds) / MIST.life.1;
        let reach = natural * (size * impact.shape.height).sqrt() * scale * (1.0 - launch.dissolved);
        (reach * (burst + kept_up) > 0.0).then(|| Self {
            screens: Screens::of_every_wall(&launch, reach, subject.solids),
            launch,
            reach,
            beat: (2.0 * natural / pull).sqrt().min(longest),
            burst,
            kept_up,
        })
    }

    fn key(&self, index: u64) -> u64 {
        random::mix(random::mix(!self.launch.impact.id, self.launch.impact.shape.seed.into()), index)
    }

    fn burst(&self) -> impl Iterator<Item = Throw> {
        let launch = &self.launch;
        let spread = if launch.impact.kind == ImpactKind::Surge { 1.0 } else { BURST.crown_spread };
        let hand = (random::chance(self.key(0), 2) - 0.5).signum();
        BURST.billows.into_iter().zip(0..).map(move |([angle, length, birth], index)| {
            let key = self.key(index);
            let angle = hand * spread * angle + BURST.aim.at(random::chance(key, 0));
            Throw {
                shape: Shape::Billow,
                key,
                rank: Rank::Air,
                foot: launch.foot + launch.across() * (BURST.foot * launch.width * libm::sin(angle)),
                up: launch.up,
                angle: angle + libm::atan(launch.lean),
                length: self.reach * self.burst.sqrt() * length * BURST.length.at(random::chance(key, 1)),
                age: (launch.impact.age / self.beat - birth) / MIST.life.at(length),
            }
        })
    }

    fn churn(&self, shape: Shape, squash: f64, dials: &Dials) -> impl Iterator<Item = Throw> {
        let launch = &self.launch;
        let up = direction(launch.up + dials.up() * CHURN.levelling);
        // It stays under the fall, though the current carries each blow away.
        let middle =
            launch.foot - up.turn_90() * Vec2::from(<(f64, f64)>::from(launch.impact.carried)).dot(up.turn_90());
        let (first, which) = (random::chance(self.key(0), 3), shape as usize);
        let count = if self.kept_up > 0.0 { CHURN.count[which] } else { 0 };
        (0..count).map(move |index| {
            let key = random::mix(self.key(index), !(shape as u64));
            let (towards, aside) = libm::sincos(TAU * (first + GOLDEN_TURN * index as f64));
            // Billows are painted behind the rest, so they keep to the far side.
            let towards = if shape == Shape::Billow { -towards.abs() } else { towards };
            let birth = CHURN.seconds * (index as f64 + random::chance(key, 2)) / count as f64;
            let length =
                CHURN.length[which].at(random::chance(key, 1).powi(2)) * Lerp(1.0, CHURN.in_front).at(towards.max(0.0));
            let out = up.turn_90() * aside + Vec2::new(0.0, squash * towards);
            let splay = if shape == Shape::Billow { 1.0 } else { aside.abs().sqrt() };
            Throw {
                shape,
                key,
                rank: [Rank::Far, Rank::Near, Rank::Front]
                    [usize::from(towards > 0.0) + usize::from(towards > CHURN.front)],
                foot: middle + out * (CHURN.foot[which] * launch.width),
                up,
                angle: CHURN.aim[which].at(random::chance(key, 0)) * splay.copysign(aside),
                length: self.reach * self.kept_up.sqrt() * length,
                age: (launch.impact.age - birth) / (self.beat * CHURN.life[which] * MIST.life.at(length)),
            }
        })
    }
}

/// The golden angle, in turns. Steps of it spread evenly round a circle.
const GOLDEN_TURN: f64 = 0.381_966;

/// From 0 for a single blow to 1 for one of a series, as under a waterfall.
fn kept_up(impact: &Impact, all: &[&Impact]) -> f64 {
    let is_near =
        |other: &Impact| (other.at[0] - impact.at[0]).hypot(other.at[1] - impact.at[1]) < MIST.near * impact.width;
    let is_lately = |other: &Impact| other.age > impact.age && other.age < impact.age + MIST.lately;
    let before = all.iter().filter(|other| other.depth == impact.depth && is_near(other) && is_lately(other));
    if impact.is_stream { MIST.series.at(before.count() as f64) } else { 0.0 }
}
