//! Where foam stands out of the liquid: hooked claws that reach forward from a crest, and low billows elsewhere.

use std::f64::consts::PI;

use kurbo::{Point, Vec2};

use super::Amounts;
use super::roots::{self, Root};
use crate::geom::fit::direction;
use crate::look::cel::brush::{self, Polygon};
use crate::look::cel::dials::Dials;
use crate::look::cel::surface::normals;
use crate::look::cel::{Analysis, ink};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Lengths are in the foam's depths. Each `Lerp` runs from a billow to a claw.
    CLAW: ClawSettings {
        /// By how whole the foam is, and by its clearance from solids in deviations of the blur.
        whole: Smoothstep = Smoothstep(0.55, 0.95),
        clear: Smoothstep = Smoothstep(0.0, 2.0),
        length: Lerp = Lerp(0.22, 1.75),
        radius: Lerp = Lerp(0.4, 0.34),
        /// As a fraction of that.
        tip: Lerp = Lerp(0.85, 0.1),
        /// Its root lies this many of its radii under the surface.
        sunk: f64 = 1.0,
        /// It sets out along the normal and this much of its velocity, which counts up to `full_speed`.
        forward: f64 = 0.95,
        full_speed: f64 = 450.0,
        /// The most that it turns, in radians.
        curl: Lerp = Lerp(0.8, 2.3),
        /// The side to which it turns, by the sine from its heading to the way down.
        side: Smoothstep = Smoothstep(-0.5, 0.5),
        /// By its radius: a small one would only roughen the line.
        large: Smoothstep = Smoothstep(5.0, 16.0),
        min_radius: f64 = 1.5,
        /// A web fills the gap between the surface and this fraction of it.
        web: f64 = 0.55,
        /// The fraction of its width that is in shade, and factors on that by how far it is a claw, and along it.
        shade: f64 = 0.42,
        shading: Smoothstep = Smoothstep(0.5, 1.0),
        shaded: Smoothstep = Smoothstep(0.15, 0.5),
        /// Its white is this much wider than that, so that no hairline of shade shows round it.
        bleed: f64 = 0.05,
        segments: usize = 14,
        tip_segments: usize = 8,
        ink: f64 = 0.8,
    }
}

settings! {
    /// The lesser fingers on the back of a claw.
    FINGER: FingerSettings {
        /// For each: how far along the claw it starts, its size, and the radians by which it parts from it.
        each: [[f64; 3]; 2] = [[0.3, 0.6, 0.75], [0.58, 0.38, 0.6]],
        /// By the claw's size in the foam's depths.
        grown: [Smoothstep; 2] = [Smoothstep(0.45, 0.9), Smoothstep(0.8, 1.2)],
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
            let (ahead, radius) = (towards(self.heading_at(t)), self.radii.at(t));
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

    fn finger(&self, [t, size, parting]: [f64; 3], grown: f64) -> Self {
        let index = (t * CLAW.segments as f64) as usize;
        let radius = (size * self.radii.0).min(self.radii.at(t)) * grown.sqrt();
        Self {
            root: self.spine()[index],
            heading: self.heading_at(t) - parting * self.curl / CLAW.curl.1,
            length: self.length * size * grown,
            radii: Lerp(radius, radius * self.radii.1 / self.radii.0),
            curl: self.curl * size.sqrt(),
            ..*self
        }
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
    let (unit, mut claws, mut webs) = (dials.unit, Vec::new(), Vec::new());
    for Root { vertex, amount, hooked, size: share } in roots::all(liquid, amounts, dials) {
        let velocity = vertex.flow.velocity;
        let clear = CLAW.clear.at(liquid.clearance(vertex.at) / dials.kernel().sigma);
        let size = share * amount.depth * CLAW.whole.at(amount.whole) * clear;
        let size = size * CLAW.large.at(CLAW.radius.at(hooked) * size / unit).sqrt();
        let radius = CLAW.radius.at(hooked) * size;
        if radius < CLAW.min_radius * unit {
            continue;
        }
        let sliding = velocity - vertex.normal * velocity.dot(vertex.normal).min(0.0);
        let heading = direction(vertex.normal + sliding * CLAW.forward / sliding.length().max(CLAW.full_speed * unit));
        let claw = Claw {
            root: vertex.inset(CLAW.sunk * radius),
            heading: libm::atan2(heading.y, heading.x),
            length: CLAW.length.at(hooked) * size,
            radii: Lerp(radius, radius * CLAW.tip.at(hooked.sqrt())),
            shade: CLAW.shade * CLAW.shading.at(hooked),
            curl: CLAW.curl.at(hooked) * (2.0 * CLAW.side.at(heading.cross(-dials.up())) - 1.0),
        };
        let webbed = claw.spine().into_iter().take((CLAW.web * CLAW.segments as f64) as usize + 1);
        let under = |at: Point| claw.root + vertex.tangent() * (at - claw.root).dot(vertex.tangent());
        webs.push(brush::between(webbed.map(|at| [at, at.lerp(under(at), vertex.normal.dot(dials.up()).max(0.0))])));
        let fingers = FINGER.each.into_iter().zip(FINGER.grown);
        let fingers = fingers.map(|(finger, grown)| claw.finger(finger, grown.at(share * hooked)));
        claws.extend(fingers.filter(|finger| finger.radii.0 > CLAW.min_radius * unit).chain([claw]));
    }
    let shapes: Vec<Polygon> = claws.iter().map(|claw| claw.polygon(Vec2::ZERO)).collect();
    let white = claws.iter().map(|claw| claw.polygon(dials.towards_light(claw.root)));
    let line = |shape: &Polygon| {
        // Only what lies outside the claw shows.
        let out = 0.5 * CLAW.ink * dials.line;
        let grown = shape.iter().zip(normals(shape, true)).map(|(&at, normal)| at + normal * out).collect();
        ink::ink_polygon(&grown, CLAW.ink, dials)
    };
    Claws {
        line: shapes.iter().chain(&webs).flat_map(line).collect(),
        white: white.chain(webs).collect(),
        shade: shapes,
    }
}
