//! One billow of mist: a scalloped head on a tail that tapers back to the impact. It shoots out as a streak, slows and
//! curls over. Then it lets go of its foot and is hollowed from underneath, to a crescent and then to nothing.
//!
//! Its lobes stand on a spiral, and its underside lies between that spiral and its chord.

use std::f64::consts::PI;

use kurbo::{Affine, BezPath, Circle, Point, Vec2};

use super::{MIST, Throw};
use crate::geom::fit::{self, direction};
use crate::geom::random;
use crate::look::cel::dials::Dials;
use crate::look::cel::splash::Screens;
use crate::look::cel::{TOLERANCE, brush};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Times are in its lives. A place on its spiral runs from 0 at the foot to 1 under the head.
    BILLOW: BillowSettings {
        /// It covers all but e^(−`drag` t) of its length by t, and creeps on by this much in its life.
        drag: f64 = 6.5,
        creep: f64 = 0.2,
        /// How far it sinks, in lengths.
        sag: f64 = 0.12,
        /// From a streak to a round head: the radians that its spiral turns through, and a factor on its breadth.
        slowed: Smoothstep = Smoothstep(0.03, 0.4),
        turn: Lerp = Lerp(3.5, 4.3),
        breadth: Lerp = Lerp(0.5, 0.88),
        /// The spiral's heading goes as this power of the place.
        curl: f64 = 2.8,
        /// Its tail and its tip close on this place.
        last: f64 = 0.72,
        letting_go: Smoothstep = Smoothstep(0.22, 1.15),
        uncurling: Smoothstep = Smoothstep(0.5, 1.15),
        /// How far its underside lies towards the chord: by its age, and from its tail to its tip.
        full: Smoothstep = Smoothstep(1.0, 0.12),
        belly: Smoothstep = Smoothstep(-0.75, 0.9),
        /// Its white keeps this many units from the edge. It is shaded for this much of its thickness, by how far its
        /// underside is turned from the light.
        rim: f64 = 2.2,
        shade: Lerp = Lerp(0.14, 0.3),
    }
}

settings! {
    LOBE: LobeSettings {
        /// The places at which they meet, and how far each strays at random.
        creases: [f64; 9] = [0.0, 0.22, 0.33, 0.47, 0.56, 0.73, 0.85, 0.93, 1.0],
        stray: f64 = 0.027,
        /// Its height over its chord, and the power of the sine that is its profile.
        bulge: f64 = 0.32,
        round: f64 = 1.3,
        /// Factors on that: by the place, by the way from the tail and from the tip, and by the age.
        grown: Smoothstep = Smoothstep(0.1, 0.6),
        ends: [Smoothstep; 2] = [Smoothstep(0.0, 0.2), Smoothstep(1.0, 0.94)],
        flattened: Smoothstep = Smoothstep(1.0, 0.55),
        points: u32 = 12,
    }
}

settings! {
    SPECK: SpeckSettings {
        /// With `drops` at 1.
        count: f64 = 7.0,
        /// In units, by the square of a random number. It is at most this many of the billow's lengths.
        radius: Lerp = Lerp(3.0, 9.0),
        largest: f64 = 0.025,
        /// At random: the place that it leaves, and how far it flies from there, in lengths.
        place: Lerp = Lerp(0.5, 0.92),
        flight: Lerp = Lerp(0.12, 0.3),
        born: Smoothstep = Smoothstep(0.0, 0.15),
        /// It shrinks from this age, and is gone at a random one.
        shrinking: f64 = 0.55,
        gone: Lerp = Lerp(0.8, 1.0),
        /// In its radii, from a streak's to a slow billow's.
        tail: Lerp = Lerp(5.0, 1.9),
        /// The fraction of its radius that is white.
        white: f64 = 0.72,
    }
}

const STRIDES: usize = 64;

pub struct Billow<'a> {
    throw: &'a Throw,
    screens: &'a Screens,
    spiral: Vec<Point>,
    /// 1 if it curls clockwise, and otherwise -1.
    side: f64,
    slowed: f64,
}

impl<'a> Billow<'a> {
    pub fn new(throw: &'a Throw, screens: &'a Screens, dials: &Dials) -> Self {
        let &Throw { age, length, up, foot, angle, .. } = throw;
        let (slowed, side) = (BILLOW.slowed.at(age), angle.signum());
        let mut spiral = vec![Point::ZERO];
        for index in 0..STRIDES {
            let place = (index as f64 + 0.5) / STRIDES as f64;
            let (sin, cos) = libm::sincos(BILLOW.turn.at(slowed) * libm::pow(place, BILLOW.curl));
            spiral.push(spiral[index] + Vec2::new(cos, sin));
        }
        let head = on(&spiral, BILLOW.last).to_vec2();
        let (sin, cos) = libm::sincos(angle);
        let flown = length * (1.0 - libm::exp(-BILLOW.drag * age) + BILLOW.creep * age);
        let along = (up * cos + up.turn_90() * sin) * flown;
        let across = along.turn_90() * (side * BILLOW.breadth.at(slowed) * MIST.long_enough.at(length / dials.unit));
        let origin = foot - dials.up() * (BILLOW.sag * length * age * age);
        let canvas_from_spiral = Affine::new([along.x, along.y, across.x, across.y, origin.x, origin.y])
            * Affine::new([head.x, head.y, -head.y, head.x, 0.0, 0.0]).inverse();
        spiral.iter_mut().for_each(|point| *point = canvas_from_spiral * *point);
        Self { throw, screens, spiral, side, slowed }
    }

    fn at(&self, place: f64) -> Point {
        on(&self.spiral, place)
    }

    fn outwards(&self, place: f64) -> Vec2 {
        let stride = 1.0 / STRIDES as f64;
        direction(self.at(place - stride) - self.at(place + stride)).turn_90() * self.side
    }

    /// Pairs of points on its back and its underside, from its tail to its tip.
    fn sides(&self, dials: &Dials) -> Vec<[Point; 2]> {
        let &Throw { age, key, length, .. } = self.throw;
        let tail = BILLOW.last * BILLOW.letting_go.at(age);
        let tip = Lerp(1.0, BILLOW.last).at(BILLOW.uncurling.at(age));
        let crease = |index: usize| {
            let stray = LOBE.stray * f64::from(random::signed(key, 8 + index as u64));
            LOBE.creases[index] + if index == 0 || index + 1 == LOBE.creases.len() { 0.0 } else { stray }
        };
        let bulge = LOBE.bulge * LOBE.flattened.at(age) * MIST.long_enough.at(length / dials.unit);
        let mut sides = vec![[self.at(tail); 2]];
        for [from, to] in (1..LOBE.creases.len()).map(|index| [crease(index - 1), crease(index)]) {
            for step in 1..=LOBE.points {
                let (sin, cos) = libm::sincos(PI * f64::from(step) / f64::from(LOBE.points));
                let place = Lerp(from, to).at(0.5 - 0.5 * cos);
                let (at, along) = (self.at(place), (place - tail) / (tip - tail));
                let height = bulge * self.at(from).distance(self.at(to)) * libm::pow(sin.max(0.0), LOBE.round);
                let height = height * LOBE.grown.at(place) * LOBE.ends[0].at(along) * LOBE.ends[1].at(along);
                let chord = self.at(tail).lerp(self.at(tip), along);
                let under = at.lerp(chord, BILLOW.full.at(age) * BILLOW.belly.at(along));
                sides.extend((along > 0.0 && along < 1.0).then(|| [at + self.outwards(place) * height, under]));
            }
        }
        sides.push([self.at(tip); 2]);
        sides
    }

    /// The whole of it, and the part that is white.
    pub fn shapes(&self, dials: &Dials) -> [BezPath; 2] {
        let sides = self.sides(dials);
        let lit = self.outwards(BILLOW.last).dot(dials.towards_light(self.throw.foot));
        let white = |&[back, under]: &[Point; 2]| {
            let rim = (BILLOW.rim * dials.unit / back.distance(under).max(f64::EPSILON)).min(0.5);
            [back.lerp(under, rim), under.lerp(back, BILLOW.shade.at(0.5 - 0.5 * lit).max(rim))]
        };
        let outlines = [brush::between(sides.iter().copied()), brush::between(sides.iter().map(white))];
        let mut paths = outlines.map(|mut outline| {
            let mut path = BezPath::new();
            outline.iter_mut().for_each(|point| *point = self.screens.stop(*point));
            outline.dedup();
            fit::add_loop(&mut path, &outline, TOLERANCE * dials.unit);
            path
        });
        self.add_specks(dials, &mut paths);
        paths
    }

    fn add_specks(&self, dials: &Dials, paths: &mut [BezPath; 2]) {
        let (count, &Throw { age, key, length, foot, .. }) = (SPECK.count * dials.drops, self.throw);
        for index in 0..count.ceil() as u64 {
            let random = |which| random::chance(random::mix(!key, index), which);
            let full = (SPECK.radius.at(random(0).powi(2)) * dials.unit).min(SPECK.largest * length);
            let alive = SPECK.born.at(age) * Smoothstep(SPECK.gone.at(random(1)), SPECK.shrinking).at(age);
            let place = SPECK.place.at(random(2));
            let at = self.at(place) + self.outwards(place) * (length * SPECK.flight.at(random(3)) * age.sqrt());
            let radius = full * alive * (count - index as f64).min(1.0);
            let Circle { center, radius } = self.screens.keep_in(Circle::new(at, radius));
            let ahead = direction(direction(at - foot) - dials.up() * (2.0 * age * age));
            for (path, size) in paths.iter_mut().zip([1.0, SPECK.white]).filter(|_| radius > 0.0) {
                add_speck(path, center, ahead * (radius * size), SPECK.tail.at(self.slowed));
            }
        }
    }
}

fn on(spiral: &[Point], place: f64) -> Point {
    let strides = place.clamp(0.0, 1.0) * STRIDES as f64;
    let index = (strides as usize).min(STRIDES - 1);
    spiral[index].lerp(spiral[index + 1], strides - index as f64)
}

/// A teardrop of three curves, clockwise. `nose` is from its middle to its front, and `tail` is in radii.
fn add_speck(path: &mut BezPath, centre: Point, nose: Vec2, tail: f64) {
    let at = |ahead: f64, aside: f64| centre + nose * ahead + nose.turn_90() * aside;
    path.move_to(at(-tail, 0.0));
    path.quad_to(at(-0.7, -1.0), at(0.0, -1.0));
    path.curve_to(at(4.0 / 3.0, -1.0), at(4.0 / 3.0, 1.0), at(0.0, 1.0));
    path.quad_to(at(-0.7, 1.0), at(-tail, 0.0));
    path.close_path();
}
