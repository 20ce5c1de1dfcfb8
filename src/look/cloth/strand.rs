//! Ropes, and locks of hair.

use std::f64::consts::PI;
use std::sync::Arc;

use kurbo::{BezPath, Point, Vec2};

use super::{ClothPainter, OUTLINE_WEIGHT, curves};
use crate::assets::picture::Picture;
use crate::geom::{fit::direction, random};
use crate::look::Mark;
use crate::look::cel::brush;
use crate::look::tuning::settings;
use crate::look::warp::Warp;
use crate::scene::kinds::cloth::{Pattern, Sort};
use crate::sketch::cloth::Drape;

/// Each link is drawn as 2 to this power of pieces.
const ROUNDINGS: u32 = 2;
/// The most twists or stripes that one strand is drawn with.
const MAX_MARKS: f64 = 2000.0;
/// The segments of a round end, of a twist, and of each half of a gleam.
const SEGMENTS: i32 = 8;
/// Tones and patterns run this many half-widths out from the middle, for the clip to trim.
const BLEED: f64 = 1.3;

settings! {
    /// The band of shadow or light along each side of a strand.
    SIDE_TONE: SideToneSettings {
        /// A side is `bias` turned from the light, plus `gain` times the cosine, but no less than `min`.
        bias: f64 = 0.15,
        gain: f64 = 2.0,
        min: f64 = -0.1,
        /// In half-widths, when it is fully turned.
        depth: f64 = 1.4,
    }
}

settings! {
    ROPE: RopeSettings {
        /// Factors on the dials.
        shadow: f64 = 0.8,
        rim: f64 = 0.55,
        twist_weight: f64 = 0.65,
        /// Twists lie a rope's width apart, but at least this many of their own.
        min_twist_period: f64 = 5.0,
        /// In periods.
        twist_length: f64 = 1.2,
        /// A twist's width at its start, and what each point adds.
        twist_taper: [f64; 2] = [0.5, 0.07],
        /// Stripes slant by the strand's width at this `t`.
        slant_at: f64 = 0.3,
        /// In half-widths.
        band: f64 = 0.33,
    }
}

settings! {
    HAIR: HairSettings {
        /// Factors on the dials.
        shadow: f64 = 0.5,
        gleam_width: f64 = 0.7,
        outline_weight: f64 = 1.4,
        parting_weight: f64 = 0.7,
        /// One lock in this many has the colour of the back.
        dark_lock: u32 = 3,
        /// A lock's width is the lesser of these two lines, each a + b t, times 1 - t².
        root: [f64; 2] = [0.45, 2.2],
        body: [f64; 2] = [1.0, 0.25],
        /// The `t` of the gleam's middle, and half its length.
        gleam_at: f64 = 0.36,
        gleam_reach: f64 = 0.2,
        /// The least `t` at which a parting starts, how much later it may at random, and how fast it widens.
        parting_start: f64 = 0.12,
        parting_spread: f64 = 0.35,
        parting_growth: f64 = 4.0,
    }
}

/// A strand as a band of varying width.
struct Ribbon {
    ribs: Vec<Rib>,
    /// At rest, of the whole strand that it may have been torn from.
    length: f64,
}

#[derive(Clone, Copy)]
struct Rib {
    at: Point,
    /// From the middle to the right side.
    half: Vec2,
    /// The fraction of the way along the strand.
    t: f64,
}

impl Rib {
    fn across(&self, side: f64) -> Point {
        self.at + self.half * side
    }
}

pub fn draw(painter: &mut ClothPainter, drape: &Drape) {
    let (cloth, look, is_hair) = (painter.cloth, &painter.cloth.look, painter.cloth.sort == Sort::Hair);
    let width = cloth.width.within(painter.frame, 0.0) * painter.element.scale(painter.frame, 0.0);
    let width_at = |t: f64| if is_hair { width * lock_width(t) } else { width };
    let ribbons: Vec<Ribbon> = drape.weave.strands.iter().map(|strand| Ribbon::of(drape, strand, width_at)).collect();
    if is_hair {
        // The tuft is inked as one shape, from behind. Inside it, lines only part the tips.
        let tuft = curves(ribbons.iter().map(Ribbon::outline));
        painter
            .outline(&tuft, HAIR.outline_weight)
            .into_iter()
            .for_each(|ink| painter.fill("weight", ink, look.ink, None));
    }
    for (ribbon, strand) in ribbons.iter().zip(&drape.weave.strands) {
        let body = Arc::new(curves([ribbon.outline()]));
        let (inside, number) = (Some(&body), drape.weave.print[strand[0] as usize].y as u32);
        let ([under, line], shine) = match is_hair {
            true => (
                [BezPath::new(), curves(ribbon.partings(HAIR.parting_weight * painter.line, number))],
                ribbon.gleam(painter.rim),
            ),
            false => (painter.outline(&body, OUTLINE_WEIGHT), ribbon.shade(-painter.light, ROPE.rim * painter.rim)),
        };
        let is_behind = is_hair && (cloth.locks - number % cloth.locks).is_multiple_of(HAIR.dark_lock);
        painter.fill("weight", under, look.ink, None);
        painter.fill("fill", body.clone(), if is_behind { look.back } else { look.fill }, None);
        painter.fill("pattern", curves(ribbon.pattern(look.pattern, look.pattern_size)), look.trim, inside);
        if let Some(picture) = painter.picture {
            painter.add("picture", Mark::Warped(ribbon.printed(picture.clone())), inside);
        }
        let shadow = painter.shadow * if is_hair { HAIR.shadow } else { ROPE.shadow };
        painter.fill("shadow", curves(ribbon.shade(painter.light, shadow)), look.shade, inside);
        painter.fill("light", curves(shine), look.lit, inside);
        if !is_hair && painter.line > 0.0 && look.pattern == Pattern::Plain && painter.picture.is_none() {
            painter.fill("twist", curves(ribbon.twists(width, ROPE.twist_weight * painter.line)), look.ink, inside);
        }
        painter.fill("line", line, look.ink, None);
    }
}

/// A lock swells from its root, and comes to a point.
fn lock_width(t: f64) -> f64 {
    let [root, body] = [HAIR.root, HAIR.body].map(|[a, b]| a + b * t);
    root.min(body) * (1.0 - t * t)
}

impl Ribbon {
    fn of(Drape { weave, points, .. }: &Drape, strand: &[u32], width: impl Fn(f64) -> f64) -> Self {
        let stop = |&index: &u32| points[index as usize].truncate().with_z(weave.print[index as usize].x).as_dvec3();
        let mut stops: Vec<_> = strand.iter().map(stop).collect();
        let last = stops.len() - 1;
        // A loop ends on the point that it began with.
        if stops[last].z == 0.0 {
            stops[last].z = 1.0;
        }
        let rest = strand.windows(2).map(|ends| weave.rest[ends[0] as usize].distance(weave.rest[ends[1] as usize]));
        let length = rest.sum::<f64>() / (stops[last].z - stops[0].z);
        // Chaikin 1974, with the ends kept.
        for _ in 0..ROUNDINGS {
            let cuts = stops.windows(2).flat_map(|ends| [0.25, 0.75].map(|t| ends[0].lerp(ends[1], t)));
            stops = [stops[0]].into_iter().chain(cuts).chain([stops[stops.len() - 1]]).collect();
        }
        let place = |index: usize| Point::new(stops[index].x, stops[index].y);
        let rib = |index: usize| {
            let heading = direction(place((index + 1).min(stops.len() - 1)) - place(index.saturating_sub(1)));
            Rib { at: place(index), half: heading.turn_90() * (0.5 * width(stops[index].z)), t: stops[index].z }
        };
        Self { ribs: (0..stops.len()).map(rib).collect(), length }
    }

    /// Past an end, the end.
    fn at(&self, t: f64) -> Rib {
        let next = self.ribs.partition_point(|rib| rib.t < t).clamp(1, self.ribs.len() - 1);
        let (a, b) = (self.ribs[next - 1], self.ribs[next]);
        let part = ((t - a.t) / (b.t - a.t)).clamp(0.0, 1.0);
        Rib { at: a.at.lerp(b.at, part), half: a.half.lerp(b.half, part), t }
    }

    /// With round ends.
    fn outline(&self) -> Vec<Point> {
        let cap = |rib: &Rib, way: f64| {
            let (at, half) = (rib.at, rib.half * way);
            (1..SEGMENTS)
                .map(|step| libm::sincos(PI * f64::from(step) / f64::from(SEGMENTS)))
                .map(move |(sin, cos)| at + half * cos + half.turn_90() * sin)
        };
        let (left, right) = (self.ribs.iter().map(|rib| rib.across(-1.0)), self.ribs.iter().map(|rib| rib.across(1.0)));
        left.chain(cap(&self.ribs[self.ribs.len() - 1], -1.0))
            .chain(right.rev())
            .chain(cap(&self.ribs[0], 1.0))
            .collect()
    }

    /// A band along each side, wherever that side is turned from `light`.
    fn shade(&self, light: Vec2, amount: f64) -> Vec<Vec<Point>> {
        let band = |side: f64| {
            brush::between(self.ribs.iter().map(|rib| {
                let turned =
                    (SIDE_TONE.bias - SIDE_TONE.gain * side * direction(rib.half).dot(light)).clamp(SIDE_TONE.min, 1.0);
                [rib.across(BLEED * side), rib.across(side * (1.0 - SIDE_TONE.depth * amount * turned))]
            }))
        };
        if amount > 0.0 { vec![band(-1.0), band(1.0)] } else { Vec::new() }
    }

    /// The streak of light on a lock.
    fn gleam(&self, amount: f64) -> Vec<Vec<Point>> {
        let sides = (-SEGMENTS..=SEGMENTS).map(|step| f64::from(step) / f64::from(SEGMENTS)).map(|place| {
            let (rib, half) =
                (self.at(HAIR.gleam_at + HAIR.gleam_reach * place), HAIR.gleam_width * amount * (1.0 - place * place));
            [rib.across(-half), rib.across(half)]
        });
        if amount > 0.0 { vec![brush::between(sides)] } else { Vec::new() }
    }

    /// A line up each side of a lock, which sets in somewhere past its root.
    fn partings(&self, line: f64, number: u32) -> Vec<Vec<Point>> {
        let parting = |(salt, side): (u64, f64)| {
            let start = HAIR.parting_start + HAIR.parting_spread * random::chance(number.into(), salt);
            let ribs = &self.ribs[self.ribs.partition_point(|rib| rib.t < start)..];
            let spine: Vec<Point> = ribs.iter().map(|rib| rib.across(side)).collect();
            brush::stroke(&spine, |index| line * (HAIR.parting_growth * (ribs[index].t - start)).min(1.0))
        };
        if line > 0.0 { [(0, -1.0), (1, 1.0)].map(parting).into() } else { Vec::new() }
    }

    /// The `t` of each of some marks that are `period` pixels apart, and the step between them.
    fn marks(&self, period: f64) -> (impl Iterator<Item = f64> + use<>, f64) {
        let step = (period / self.length).max(MAX_MARKS.recip());
        let [first, last] = [0, self.ribs.len() - 1].map(|index| (self.ribs[index].t / step) as i32);
        ((first..=last).map(move |number| f64::from(number) * step), step)
    }

    /// The lines between a rope's plies.
    fn twists(&self, width: f64, line: f64) -> Vec<Vec<Point>> {
        let (ts, step) = self.marks(width.max(ROPE.min_twist_period * line));
        let twist = |t: f64| {
            let spine: Vec<Point> = (0..=SEGMENTS)
                .map(|index| f64::from(index) / f64::from(SEGMENTS))
                .map(|part| self.at(t + ROPE.twist_length * step * part).across(-libm::cos(PI * part)))
                .collect();
            brush::stroke(&spine, |index| line * (ROPE.twist_taper[0] + ROPE.twist_taper[1] * index as f64))
        };
        ts.map(twist).collect()
    }

    /// A hem is a dipped tip, bands run along the strand, and every other pattern winds round it.
    fn pattern(&self, pattern: Pattern, size: f64) -> Vec<Vec<Point>> {
        let patch = |from: f64, to: f64, slant: f64, half: f64| {
            let within = self.ribs.iter().map(|rib| rib.t).filter(|t| (from..to).contains(t));
            let ts = [from].into_iter().chain(within).chain([to]);
            brush::between(ts.map(|t| [self.at(t).across(-half), self.at(t + slant).across(half)]))
        };
        let (ts, step) = self.marks(size);
        let slant = 2.0 * self.at(ROPE.slant_at).half.length() / self.length;
        match pattern {
            Pattern::Plain => Vec::new(),
            Pattern::Hem => vec![patch(1.0 - step.min(1.0), 1.0, slant, BLEED)],
            Pattern::Bands => vec![patch(0.0, 1.0, 0.0, ROPE.band)],
            Pattern::Stripes | Pattern::Waves | Pattern::Checks | Pattern::Dots => {
                ts.map(|t| patch(t, t + 0.5 * step, slant, BLEED)).collect()
            }
        }
    }

    fn printed(&self, picture: Picture) -> Warp {
        let places = self.ribs.iter().flat_map(|rib| [-1.0, 1.0].map(|side| rib.across(side))).collect();
        let sources = self.ribs.iter().flat_map(|rib| [0.0, 1.0].map(|side| Point::new(rib.t, side))).collect();
        let triangles = (0..2 * self.ribs.len() as u32 - 2).map(|first| [first, first + 1, first + 2]).collect();
        Warp { picture, sources, places, triangles }
    }
}
