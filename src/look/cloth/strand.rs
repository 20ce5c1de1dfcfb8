//! Ropes, and locks of hair.

use std::f64::consts::PI;
use std::sync::Arc;

use kurbo::{BezPath, Point, Vec2};

use super::{Easel, curves};
use crate::assets::picture::Picture;
use crate::geom::{fit::direction, random};
use crate::look::Mark;
use crate::look::cel::brush;
use crate::look::warp::Warp;
use crate::scene::kinds::cloth::{Pattern, Sort};
use crate::sketch::cloth::Drape;

/// Each link is drawn as 2 to this power of pieces.
const ROUNDINGS: u32 = 2;
/// The most twists or stripes that one strand is drawn with.
const MOST_MARKS: f64 = 2000.0;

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
    /// The share of the way along the strand.
    share: f64,
}

impl Rib {
    fn across(&self, side: f64) -> Point {
        self.at + self.half * side
    }
}

pub fn draw(easel: &mut Easel, drape: &Drape) {
    let (cloth, look, is_hair) = (easel.cloth, &easel.cloth.look, easel.cloth.sort == Sort::Hair);
    let width = cloth.width.within(easel.frame, 0.0) * easel.element.scale(easel.frame, 0.0);
    let girth = |share: f64| if is_hair { width * lock_girth(share) } else { width };
    let ribbons: Vec<Ribbon> = drape.weave.strands.iter().map(|strand| Ribbon::of(drape, strand, girth)).collect();
    if is_hair {
        // The tuft is inked as one shape, from behind. Inside it, lines only part the tips.
        let tuft = curves(ribbons.iter().map(Ribbon::outline));
        easel.outline(&tuft, 1.4).into_iter().for_each(|ink| easel.fill("weight", ink, look.ink, None));
    }
    for (ribbon, strand) in ribbons.iter().zip(&drape.weave.strands) {
        let body = Arc::new(curves([ribbon.outline()]));
        let (inside, number) = (Some(&body), drape.weave.print[strand[0] as usize].y as u32);
        let ([under, line], shine) = match is_hair {
            true => ([BezPath::new(), curves(ribbon.partings(0.7 * easel.line, number))], ribbon.gleam(easel.rim)),
            false => (easel.outline(&body, 0.8), ribbon.shade(-easel.light, 0.55 * easel.rim)),
        };
        let is_behind = is_hair && (cloth.locks - number % cloth.locks).is_multiple_of(3);
        easel.fill("weight", under, look.ink, None);
        easel.fill("fill", body.clone(), if is_behind { look.back } else { look.fill }, None);
        easel.fill("pattern", curves(ribbon.pattern(look.pattern, look.pattern_size)), look.trim, inside);
        if let Some(picture) = easel.picture {
            easel.add("picture", Mark::Warped(ribbon.printed(picture.clone())), inside);
        }
        let shadow = easel.shadow * if is_hair { 0.5 } else { 0.8 };
        easel.fill("shadow", curves(ribbon.shade(easel.light, shadow)), look.shade, inside);
        easel.fill("light", curves(shine), look.lit, inside);
        if !is_hair && easel.line > 0.0 && look.pattern == Pattern::Plain && easel.picture.is_none() {
            easel.fill("twist", curves(ribbon.twists(width, 0.65 * easel.line)), look.ink, inside);
        }
        easel.fill("line", line, look.ink, None);
    }
}

/// A lock swells from its root, and comes to a point.
fn lock_girth(share: f64) -> f64 {
    (0.45 + 2.2 * share).min(1.0 + 0.25 * share) * (1.0 - share * share)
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
            let cuts = stops.windows(2).flat_map(|ends| [0.25, 0.75].map(|share| ends[0].lerp(ends[1], share)));
            stops = [stops[0]].into_iter().chain(cuts).chain([stops[stops.len() - 1]]).collect();
        }
        let place = |index: usize| Point::new(stops[index].x, stops[index].y);
        let rib = |index: usize| {
            let heading = direction(place((index + 1).min(stops.len() - 1)) - place(index.saturating_sub(1)));
            Rib { at: place(index), half: heading.turn_90() * (0.5 * width(stops[index].z)), share: stops[index].z }
        };
        Self { ribs: (0..stops.len()).map(rib).collect(), length }
    }

    /// Past an end, the end.
    fn at(&self, share: f64) -> Rib {
        let next = self.ribs.partition_point(|rib| rib.share < share).clamp(1, self.ribs.len() - 1);
        let (a, b) = (self.ribs[next - 1], self.ribs[next]);
        let part = ((share - a.share) / (b.share - a.share)).clamp(0.0, 1.0);
        Rib { at: a.at.lerp(b.at, part), half: a.half.lerp(b.half, part), share }
    }

    /// With round ends.
    fn outline(&self) -> Vec<Point> {
        let cap = |rib: &Rib, way: f64| {
            let (at, half) = (rib.at, rib.half * way);
            (1..8)
                .map(|step| libm::sincos(PI * f64::from(step) / 8.0))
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
                let turned = (0.15 - 2.0 * side * direction(rib.half).dot(light)).clamp(-0.1, 1.0);
                [rib.across(1.3 * side), rib.across(side * (1.0 - 1.4 * amount * turned))]
            }))
        };
        if amount > 0.0 { vec![band(-1.0), band(1.0)] } else { Vec::new() }
    }

    /// The streak of light on a lock.
    fn gleam(&self, amount: f64) -> Vec<Vec<Point>> {
        let sides = (-8..=8).map(|step| f64::from(step) / 8.0).map(|place| {
            let (rib, girth) = (self.at(0.36 + 0.2 * place), 0.7 * amount * (1.0 - place * place));
            [rib.across(-girth), rib.across(girth)]
        });
        if amount > 0.0 { vec![brush::between(sides)] } else { Vec::new() }
    }

    /// A line up each side of a lock, which sets in somewhere past its root.
    fn partings(&self, line: f64, number: u32) -> Vec<Vec<Point>> {
        let parting = |(salt, side): (u64, f64)| {
            let start = 0.12 + 0.35 * f64::from(random::unit(number.into(), salt));
            let ribs = &self.ribs[self.ribs.partition_point(|rib| rib.share < start)..];
            let spine: Vec<Point> = ribs.iter().map(|rib| rib.across(side)).collect();
            brush::stroke(&spine, |index| line * (4.0 * (ribs[index].share - start)).min(1.0))
        };
        if line > 0.0 { [(0, -1.0), (1, 1.0)].map(parting).into() } else { Vec::new() }
    }

    /// The shares at which marks `period` pixels apart lie.
    fn marks(&self, period: f64) -> (impl Iterator<Item = f64> + use<>, f64) {
        let step = (period / self.length).max(MOST_MARKS.recip());
        let [first, last] = [0, self.ribs.len() - 1].map(|index| (self.ribs[index].share / step) as i32);
        ((first..=last).map(move |number| f64::from(number) * step), step)
    }

    /// The lines between a rope's plies.
    fn twists(&self, width: f64, line: f64) -> Vec<Vec<Point>> {
        let (shares, step) = self.marks(width.max(5.0 * line));
        let twist = |share: f64| {
            let spine: Vec<Point> = (0..=8)
                .map(|index| f64::from(index) / 8.0)
                .map(|part| self.at(share + 1.2 * step * part).across(-libm::cos(PI * part)))
                .collect();
            brush::stroke(&spine, |index| line * (0.5 + 0.07 * index as f64))
        };
        shares.map(twist).collect()
    }

    /// A hem is a dipped tip, bands run along the strand, and every other pattern winds round it.
    fn pattern(&self, pattern: Pattern, size: f64) -> Vec<Vec<Point>> {
        let patch = |from: f64, to: f64, slant: f64, girth: f64| {
            let within = self.ribs.iter().map(|rib| rib.share).filter(|share| (from..to).contains(share));
            let shares = [from].into_iter().chain(within).chain([to]);
            brush::between(shares.map(|share| [self.at(share).across(-girth), self.at(share + slant).across(girth)]))
        };
        let (shares, step) = self.marks(size);
        let slant = 2.0 * self.at(0.3).half.length() / self.length;
        match pattern {
            Pattern::Plain => Vec::new(),
            Pattern::Hem => vec![patch(1.0 - step.min(1.0), 1.0, slant, 1.3)],
            Pattern::Bands => vec![patch(0.0, 1.0, 0.0, 0.33)],
            _ => shares.map(|share| patch(share, share + 0.5 * step, slant, 1.3)).collect(),
        }
    }

    fn printed(&self, picture: Picture) -> Warp {
        let places = self.ribs.iter().flat_map(|rib| [-1.0, 1.0].map(|side| rib.across(side))).collect();
        let sources = self.ribs.iter().flat_map(|rib| [0.0, 1.0].map(|side| Point::new(rib.share, side))).collect();
        let triangles = (0..2 * self.ribs.len() as u32 - 2).map(|first| [first, first + 1, first + 2]).collect();
        Warp { picture, sources, places, triangles }
    }
}
