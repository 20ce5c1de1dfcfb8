//! The mist of a hard impact: flat, lobed clouds that roll out from its foot and thin away to specks.
//!
//! Like a splash sheet, it is a closed-form function of the impact and its age.

use std::f64::consts::{PI, TAU};

use kurbo::{BezPath, Circle, Point, Vec2};
use rayon::prelude::*;

use super::brush::{self, Polygon};
use super::dials::Dials;
use super::relief::{Capsule, Relief};
use super::splash::Launch;
use super::splash::Screens;
use super::{TOLERANCE, foam, pixels};
use crate::geom::{fit, random};
use crate::look::perspective::Perspective;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Layer, Mark, Pass, Subject};
use crate::scene::style::Style;
use crate::take::impact::{Impact, ImpactKind};

settings! {
    /// Lengths are in the mist's reach, and times in the time to fall that far from rest.
    MIST: MistSettings {
        /// Its reach is a gain × width^(1 − `speed_power`) × (speed² / g)^`speed_power`, at most this many units.
        speed_power: f64 = 0.7,
        max_reach: f64 = 520.0,
        /// The gain for a fan, and for a fall from its first blow to a series of them.
        fan_reach: f64 = 0.7,
        fall_reach: Lerp = Lerp(0.6, 1.15),
        /// A series, by the number of blows within this many widths and these seconds before.
        series: Smoothstep = Smoothstep(0.3, 2.0),
        near: f64 = 1.8,
        lately: f64 = 1.25,
        /// A single fall has mist only by the height of its splash, in units.
        tall: Smoothstep = Smoothstep(500.0, 800.0),
        /// A factor on its area: by the impact's speed and width in units, by `foam`, and by the scale of the foam.
        fast: Smoothstep = Smoothstep(400.0, 900.0),
        wide: Smoothstep = Smoothstep(15.0, 75.0),
        dial: Smoothstep = Smoothstep(0.15, 0.75),
        large: Smoothstep = Smoothstep(0.45, 0.9),
        clouds: u64 = 8,
        /// At random: when a cloud sets out, and how long it lasts.
        birth: Lerp = Lerp(0.03, 0.45),
        life: Lerp = Lerp(1.4, 1.9),
        /// It covers all but e^(−`drag` t) of its way in t of its own life.
        drag: f64 = 3.0,
        /// At random: how far it rolls out and how far it climbs; and how far it drifts up in its life.
        out: Lerp = Lerp(0.25, 0.9),
        climb: Lerp = Lerp(0.0, 0.2),
        drift: f64 = 0.06,
        /// Under a series it keeps low, and lies level: this is the weight of gravity against the surface's own slope.
        low: Lerp = Lerp(1.0, 0.3),
        levelling: f64 = 3.0,
        /// One behind a fan climbs this many times as far.
        fan_climb: f64 = 2.6,
        /// From one that rolls out the furthest to one that stays, and the factor for one in front.
        radius: Lerp = Lerp(0.13, 0.3),
        near_radius: f64 = 0.5,
        /// By its age in its own lives.
        born: Smoothstep = Smoothstep(-0.3, 0.3),
        swell: Lerp = Lerp(0.8, 1.2),
        min_radius: f64 = 1.5,
    }
}

settings! {
    /// Lengths are in the cloud's radii, and times in its lives.
    CLOUD: CloudSettings {
        /// The discs that fill it: each is this far across, with this radius.
        cores: [[f64; 2]; 3] = [[0.0, 0.72], [-0.7, 0.52], [0.7, 0.52]],
        lobes: u64 = 8,
        /// At random.
        lobe: Lerp = Lerp(0.22, 0.56),
        /// How far from its middle they lie, across and up, and the radians that they roll in its life.
        ring: [f64; 2] = [1.25, 0.5],
        roll: f64 = 1.5,
        /// A factor on that, from a cloud that has gone to a whole one, so that it stays one mass.
        huddle: Lerp = Lerp(0.3, 1.0),
        /// Each lobe shrinks away over this time, and is gone at a random one. The cores go last.
        shrinking: f64 = 0.45,
        gone: Lerp = Lerp(0.7, 1.0),
        /// A row of lobes with these radii, at random, joins it to the foot, and draws in by its age.
        stem_lobes: u64 = 5,
        stem: Lerp = Lerp(0.45, 0.85),
        drawn_in: Smoothstep = Smoothstep(0.5, 0.95),
        /// The lit part of each lobe: its size, and how far it lies towards the light, in the lobe's radii.
        lit: f64 = 0.8,
        lit_offset: f64 = 0.15,
        /// Of its lattice, and the most of them to a side.
        step: f64 = 0.08,
        max_steps: f64 = 80.0,
    }
}

settings! {
    SPECK: SpeckSettings {
        /// For each cloud, with `drops` at 1.
        count: f64 = 14.0,
        /// In units, by the square of a random number.
        radius: Lerp = Lerp(2.2, 6.0),
        /// How far it flies from the cloud's middle, in the cloud's radii, at random.
        flight: Lerp = Lerp(1.3, 2.8),
        born: Smoothstep = Smoothstep(0.05, 0.3),
        alive: Smoothstep = Smoothstep(1.0, 0.75),
    }
}

/// The mist of one impact.
struct Bank {
    screens: Screens,
    launch: Launch,
    reach: f64,
    age: f64,
    kept_up: f64,
}

struct Cloud<'a> {
    screens: &'a Screens,
    key: u64,
    is_near: bool,
    foot: Point,
    centre: Point,
    radius: f64,
    up: Vec2,
    /// The way that it rolls, and shorter for one that rolls towards the viewer or away.
    out: Vec2,
    /// In its own lives.
    age: f64,
}

/// The layers behind a material's splashes, and those in front of them.
pub fn draw(subject: &Subject, style: &Style) -> [Vec<Layer>; 2] {
    let (dials, view) = (&Dials::of(style, subject), Perspective::of(subject.scene, subject.frame));
    let impacts = Vec::from_iter(subject.now.impacts.iter().filter(|impact| impact.material == subject.material));
    if impacts.is_empty() {
        return Default::default();
    }
    let wanted = MIST.dial.at(dials.foam) * MIST.large.at(foam::scale(subject, dials.unit));
    let pull = Launch::pull(subject.scene, subject.frame);
    let banks = impacts.iter().filter_map(|impact| {
        let size = wanted * MIST.fast.at(impact.speed / dials.unit) * MIST.wide.at(impact.width / dials.unit);
        let launch = (size > 0.0 && !impact.shape.hidden).then(|| Launch::of(impact, subject.scene, subject.frame))?;
        let kept_up = kept_up(impact, &impacts);
        let (gain, raised) = match impact.kind {
            ImpactKind::Surge => (MIST.fan_reach, 1.0),
            ImpactKind::Plunge | ImpactKind::Splat => {
                (MIST.fall_reach.at(kept_up), kept_up.max(MIST.tall.at(launch.height / dials.unit)))
            }
        };
        let froude = impact.speed * impact.speed / (pull * impact.width);
        let natural = (gain * impact.width * libm::pow(froude, MIST.speed_power)).min(MIST.max_reach * dials.unit);
        let reach = natural * (size * raised * impact.shape.height).sqrt() * view.scale(impact.depth);
        let longest = (Impact::LONGEST_LIFE - MIST.lately) / (MIST.birth.1 + MIST.life.1);
        let age = impact.age / (2.0 * natural / pull).sqrt().min(longest);
        Some(Bank {
            screens: Screens::round(&launch, subject.solids),
            launch,
            reach: reach * (1.0 - launch.dissolved),
            age,
            kept_up,
        })
    });
    let banks = Vec::from_iter(banks);
    let clouds =
        banks.iter().flat_map(|bank| (0..MIST.clouds).filter_map(move |it| Cloud::of(bank, it, view.squash, dials)));
    let (near, far): (Vec<Cloud>, Vec<Cloud>) =
        clouds.filter(|cloud| cloud.radius > MIST.min_radius * dials.unit).partition(|cloud| cloud.is_near);
    [("far mist", far), ("near mist", near)].map(|(name, clouds)| {
        let shapes: Vec<[Vec<Polygon>; 2]> = clouds.par_iter().map(|cloud| cloud.shapes(dials)).collect();
        let tones = [(name.to_string(), style.lit), (format!("{name} light"), style.froth)];
        let layers = tones.into_iter().zip(0..).filter_map(|((name, color), tone): (_, usize)| {
            let mut path = BezPath::new();
            shapes.iter().flat_map(|it| &it[tone]).for_each(|it| fit::add_loop(&mut path, it, TOLERANCE * dials.unit));
            (!path.is_empty()).then(|| Layer::new(&name, Pass::Drops, vec![Mark::fill(path, color)]))
        });
        let pixelated = |layer| match dials.pixel {
            Some(side) => pixels::pixelate(layer, side, subject.scene),
            None => layer,
        };
        layers.map(pixelated).collect()
    })
}

/// From 0 for a single blow to 1 for one of a series, as under a waterfall.
fn kept_up(impact: &Impact, all: &[&Impact]) -> f64 {
    let is_near =
        |other: &Impact| (other.at[0] - impact.at[0]).hypot(other.at[1] - impact.at[1]) < MIST.near * impact.width;
    let is_lately = |other: &Impact| other.age > impact.age && other.age < impact.age + MIST.lately;
    let before = all.iter().filter(|other| other.depth == impact.depth && is_near(other) && is_lately(other));
    MIST.series.at(before.count() as f64)
}

impl<'a> Cloud<'a> {
    fn of(
        &Bank { ref launch, ref screens, reach, age, kept_up }: &'a Bank,
        index: u64,
        squash: f64,
        dials: &Dials,
    ) -> Option<Self> {
        let key = random::mix(random::mix(!launch.impact.id, launch.impact.shape.seed.into()), index);
        let random = |which| f64::from(random::unit(key, which));
        let age = (age - MIST.birth.at(random(0))) / MIST.life.at(random(1));
        if !(0.0..1.0).contains(&age) {
            return None;
        }
        let (towards, aside) = libm::sincos(TAU * (index as f64 + random(2)) / MIST.clouds as f64);
        let (gone, far) = (1.0 - libm::exp(-MIST.drag * age), random(3));
        let is_fan = launch.impact.kind == ImpactKind::Surge;
        let is_near = towards > 0.0 && !is_fan && kept_up > 0.0;
        let radius = reach
            * MIST.radius.at(1.0 - far * aside.abs())
            * if is_near { MIST.near_radius } else { 1.0 }
            * (2.0 * MIST.born.at(age) - 1.0)
            * MIST.swell.at(age);
        let out = 0.5 * launch.width + reach * MIST.out.at(far) * gone;
        let climb = MIST.climb.at(random(4)) * if is_fan { MIST.fan_climb } else { f64::from(!is_near) };
        let up = fit::direction(launch.up + dials.up() * MIST.levelling * kept_up);
        let centre = launch.foot
            + up.turn_90() * aside * out
            + up * (reach * climb * gone + 0.5 * radius) * if is_fan { 1.0 } else { MIST.low.at(kept_up) }
            + dials.up() * reach * MIST.drift * age
            + Vec2::new(0.0, squash * towards * out);
        Some(Self { screens, key, is_near, foot: launch.foot, centre, radius, up, out: up.turn_90() * aside, age })
    }

    fn random(&self, which: u64, index: u64) -> f64 {
        random::unit(random::mix(self.key, which), index).into()
    }

    /// A factor on the radius of a part that is `gone` at that age.
    fn left(&self, gone: f64) -> f64 {
        Smoothstep(gone, gone - CLOUD.shrinking).at(self.age)
    }

    fn lobes(&self) -> impl Iterator<Item = Circle> {
        let left = move |index| self.left(CLOUD.gone.at(self.random(0, index)));
        let lobe = move |index: u64| {
            let turn = TAU * (index as f64 + 0.5 * self.random(1, index)) / CLOUD.lobes as f64;
            let (sin, cos) = libm::sincos(turn + CLOUD.roll * self.age * self.up.cross(self.out));
            let offset = self.up.turn_90() * sin * CLOUD.ring[0] + self.up * cos * CLOUD.ring[1];
            Circle::new(
                self.centre + offset * self.radius * CLOUD.huddle.at(self.left(1.0)),
                self.radius * CLOUD.lobe.at(self.random(2, index)) * left(index),
            )
        };
        let cores = CLOUD.cores.into_iter().map(move |[across, radius]| {
            Circle::new(
                self.centre + self.up.turn_90() * across * self.radius * self.left(1.0),
                radius * self.radius * self.left(1.0),
            )
        });
        (0..CLOUD.lobes).map(lobe).chain(cores)
    }

    /// The whole of it, and the part that is lit.
    fn shapes(&self, dials: &Dials) -> [Vec<Polygon>; 2] {
        let (light, left) = (dials.towards_light(self.centre), self.left(1.0));
        let start = self.foot.lerp(self.centre, CLOUD.drawn_in.at(self.age));
        let stem = (0..CLOUD.stem_lobes).map(|index| {
            let at = start.lerp(self.centre, (index as f64 + 0.5 * self.random(6, index)) / CLOUD.stem_lobes as f64);
            Circle::new(at, CLOUD.stem.at(self.random(7, index)) * self.radius * left)
        });
        let lobes = self.lobes().chain(stem).map(|lobe| self.screens.keep_in(lobe));
        let shapes = Vec::from_iter(lobes.map(|lobe| Capsule::disc(lobe.center, lobe.radius)));
        let bounds = shapes.iter().map(Capsule::bounds).reduce(|all, one| all.union(one)).unwrap_or_default();
        [(1.0, 0.0), (CLOUD.lit, CLOUD.lit_offset)].map(|(size, offset)| {
            let mut relief =
                Relief::over(bounds, (CLOUD.step * self.radius).max(bounds.size().max_side() / CLOUD.max_steps));
            for Capsule { ends, radii } in &shapes {
                let ends = [0, 1].map(|end| ends[end] + light * offset * radii[end]);
                relief.add(&Capsule { ends, radii: radii.map(|radius| size * radius) });
            }
            relief.outlines().into_iter().chain(self.specks(size, dials)).collect()
        })
    }

    fn specks(&self, size: f64, dials: &Dials) -> impl Iterator<Item = Polygon> {
        let (count, life) = (SPECK.count * dials.drops, SPECK.born.at(self.age) * SPECK.alive.at(self.age));
        (0..count.ceil() as u64).map(move |index| {
            let (sin, cos) = libm::sincos(PI * (self.random(3, index) - 0.5));
            let flown = self.radius * SPECK.flight.at(self.random(4, index)) * self.age.sqrt();
            let at = self.centre + (self.up * cos + self.up.turn_90() * sin + 0.5 * self.out) * flown;
            let full = (SPECK.radius.at(self.random(5, index).powi(2)) * dials.unit).min(CLOUD.lobe.0 * self.radius);
            let radius = full * size * life * (count - index as f64).min(1.0);
            let speck = self.screens.keep_in(Circle::new(at, radius));
            brush::oval(speck.center, Vec2::new(speck.radius, 0.0), speck.radius)
        })
    }
}
