//! Where foam stands out of the liquid: hooked claws that reach forward from a crest, and low billows elsewhere.

use std::f64::consts::PI;

use kurbo::{Point, Vec2};

use super::Amounts;
use super::roots::{self, Root};
use crate::look::cel::brush::{self, Polygon};
use crate::look::cel::dials::Dials;
use crate::look::cel::{Analysis, ink};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Lengths are in the foam's depths. Each `Lerp` runs from a billow to a claw.
    CLAW: ClawSettings {
        /// By how whole the foam is, and by its clearance from solids in deviations of the blur.
        whole: Smoothstep = Smoothstep(0.55, 0.95),
        clear: Smoothstep = Smoothstep(0.0, 2.0),
        length: Lerp = Lerp(0.2, 2.0),
        radius: Lerp = Lerp(0.42, 0.52),
        /// As a fraction of that. It thins as this power of the way along it, so it stays fat for long.
        tip: Lerp = Lerp(0.85, 0.17),
        thinning: f64 = 1.5,
        /// Its root lies this many of its radii under the surface, and this many of its lengths back along it.
        sunk: f64 = 0.85,
        back: f64 = 0.25,
        /// How far it turns, in radians.
        curl: Lerp = Lerp(0.8, 2.05),
        /// From a sharp crest to a round one: the radians by which it leans from the normal, and a factor on its curl.
        lean: Lerp = Lerp(0.36, 0.85),
        uncurled: Lerp = Lerp(1.0, 0.6),
        /// By its radius: a small one would only roughen the line.
        large: Smoothstep = Smoothstep(5.0, 16.0),
        min_radius: f64 = 1.5,
        /// The fraction of its width that is in shade, and factors on that by how far it is a claw, and along it.
        shade: f64 = 0.36,
        shading: Smoothstep = Smoothstep(0.5, 1.0),
        shaded: Smoothstep = Smoothstep(0.2, 0.6),
        /// Its white is this much wider than that, so that no hairline of shade shows round it.
        bleed: f64 = 0.03,
        segments: usize = 16,
        tip_segments: usize = 6,
        ink: f64 = 0.8,
    }
}

settings! {
    /// The round lobes on the back of a claw, which make it part of the mass.
    KNUCKLE: KnuckleSettings {
        /// For each: how far along the claw it is; then its radius and how far out it lies, in the claw's radii there.
        each: [[f64; 3]; 2] = [[0.0, 0.7, 0.75], [0.25, 0.7, 0.58]],
    }
}

/// A tapering arc that turns ever more tightly.
#[derive(Clone, Copy)]
struct Claw {
    root: Point,
    heading: f64,
    length: f64,
    /// At the root and at the tip.
    radii: Lerp,
    /// Clockwise, in radians.
    curl: f64,
    shade: f64,
}

impl Claw {
    fn heading_at(&self, t: f64) -> f64 {
        self.heading + self.curl * t * t
    }

    fn radius_at(&self, t: f64) -> f64 {
        self.radii.at(libm::pow(t, CLAW.thinning))
    }

    fn spine(&self) -> Vec<Point> {
        let pieces = CLAW.segments as f64;
        let step = |at: &mut Point, index: usize| {
            *at += towards(self.heading_at((index as f64 + 0.5) / pieces)) * self.length / pieces;
            Some(*at)
        };
        [self.root].into_iter().chain((0..CLAW.segments).scan(self.root, step)).collect()
    }

    /// Less its shade, unless the way to the `light` is zero.
    fn polygon(&self, light: Vec2) -> Polygon {
        let spine = self.spine();
        // A half-disc closes each end.
        let cap = |end: usize, t: f64, way: f64, index: usize| {
            let (sin, cos) = libm::sincos(0.5 * PI * index as f64 / CLAW.tip_segments as f64);
            let (ahead, radius) = (towards(self.heading_at(t)), self.radius_at(t));
            let shade = self.shade * CLAW.shaded.at(t) * light.length();
            let (width, shift) = (1.0 - shade + CLAW.bleed * light.length(), light * shade);
            [1.0, -1.0]
                .map(|side| spine[end] + ((ahead * way * sin + ahead.turn_90() * side * cos) * width + shift) * radius)
        };
        let sides = (0..=CLAW.segments).map(|index| cap(index, index as f64 / CLAW.segments as f64, 1.0, 0));
        let root = (1..=CLAW.tip_segments).rev().map(|index| cap(0, 0.0, -1.0, index));
        let tip = (1..=CLAW.tip_segments).map(|index| cap(CLAW.segments, 1.0, 1.0, index));
        let mut polygon = brush::between(root.chain(sides).chain(tip));
        polygon.dedup_by(|one, other| one.distance_squared(*other) < 1e-9);
        polygon
    }

    fn knuckle(&self, spine: &[Point], [t, size, out]: [f64; 3]) -> Polygon {
        let (back, radius) = (-towards(self.heading_at(t)).turn_90() * self.curl.signum(), self.radius_at(t));
        let centre = spine[(t * CLAW.segments as f64) as usize] + back * (out * radius);
        brush::oval(centre, back * (size * radius), size * radius)
    }
}

fn towards(angle: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(angle);
    Vec2::new(cos, sin)
}

#[derive(Default)]
pub struct Claws {
    pub line: Vec<Polygon>,
    /// The whole of them, in the colour of their shade.
    pub shade: Vec<Polygon>,
    pub white: Vec<Polygon>,
}

pub fn claws(liquid: &Analysis, amounts: &Amounts, dials: &Dials) -> Claws {
    let (unit, mut claws) = (dials.unit, Claws::default());
    for Root { vertex, amount, hooked, lean, round, size } in roots::all(liquid, amounts, dials) {
        let clear = CLAW.clear.at(liquid.clearance(vertex.at) / dials.kernel().sigma);
        let size = size * amount.depth * (1.0 - amount.tamed) * CLAW.whole.at(amount.whole) * clear;
        let size = size * CLAW.large.at(CLAW.radius.at(hooked) * size / unit).sqrt();
        let (radius, length) = (CLAW.radius.at(hooked) * size, CLAW.length.at(hooked) * size);
        if radius < CLAW.min_radius * unit {
            continue;
        }
        let claw = Claw {
            root: vertex.inset(CLAW.sunk * radius) - vertex.tangent() * (CLAW.back * length * lean),
            heading: libm::atan2(vertex.normal.y, vertex.normal.x) + CLAW.lean.at(round) * lean,
            length,
            radii: Lerp(radius, radius * CLAW.tip.at(hooked.sqrt())),
            shade: CLAW.shade * CLAW.shading.at(hooked),
            curl: CLAW.curl.at(hooked) * CLAW.uncurled.at(round) * lean,
        };
        let (shape, spine) = (claw.polygon(Vec2::ZERO), claw.spine());
        let knuckles = KNUCKLE.each.into_iter().filter(|_| hooked == 1.0).map(|it| claw.knuckle(&spine, it));
        let knuckles = Vec::from_iter(knuckles);
        claws.line.extend(knuckles.iter().chain([&shape]).flat_map(|it| ink::ink_outside(it, CLAW.ink, dials)));
        claws.white.extend(knuckles.into_iter().chain([claw.polygon(dials.towards_light(claw.root))]));
        claws.shade.extend((claw.shade > 0.0).then_some(shape));
    }
    claws
}
