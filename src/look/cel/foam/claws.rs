//! Where foam stands out of the liquid: hooked claws that reach forward from a crest, and low billows elsewhere.

use std::f64::consts::PI;

use kurbo::{Point, Vec2};

use super::Amounts;
use super::amount::turn;
use crate::geom::fit::direction;
use crate::look::cel::anchors::{Anchor, MarkKind, Scatter};
use crate::look::cel::brush::{self, Polygon};
use crate::look::cel::dials::Dials;
use crate::look::cel::surface::{SurfacePoint, normals};
use crate::look::cel::{Analysis, ink};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Lengths are in the foam's depths. Each `Lerp` runs from a billow to a claw.
    CLAW: ClawSettings {
        scatter: Scatter = Scatter { kind: MarkKind::Claw, area: 330.0, spacing: 66.0 },
        /// By the anchor's distance from the surface in units, and by how whole the foam is.
        near_edge: Smoothstep = Smoothstep(44.0, 22.0),
        whole: Smoothstep = Smoothstep(0.55, 0.95),
        /// By its clearance from solids, in deviations of the blur.
        clear: Smoothstep = Smoothstep(0.0, 2.0),
        /// By how far the surface turns within this reach: a hollow has none.
        bulging: Smoothstep = Smoothstep(-0.5, 0.1),
        bulge_reach: f64 = 90.0,
        /// It is a claw by how far the place is a crest, or by this fraction of that for its speed alone.
        crest: Smoothstep = Smoothstep(0.1, 0.7),
        speed: Smoothstep = Smoothstep(200.0, 600.0),
        by_speed: f64 = 0.55,
        /// A random factor on its size.
        size: Lerp = Lerp(0.6, 1.15),
        length: Lerp = Lerp(0.22, 1.75),
        radius: Lerp = Lerp(0.4, 0.36),
        /// As a fraction of that.
        tip: Lerp = Lerp(0.85, 0.1),
        /// Its root lies this many of its radii under the surface.
        sunk: f64 = 1.0,
        /// It sets out along the normal and this much of its velocity, which counts up to `full_speed`.
        forward: f64 = 1.05,
        full_speed: f64 = 450.0,
        /// The most that it turns, in radians.
        curl: Lerp = Lerp(0.8, 2.5),
        /// The side to which it turns, by the sine from its heading to the way down.
        side: Smoothstep = Smoothstep(-0.5, 0.5),
        /// By its radius: a small one would only roughen the line.
        large: Smoothstep = Smoothstep(5.0, 16.0),
        min_radius: f64 = 1.5,
        /// A web fills the gap between the surface and this fraction of it.
        web: f64 = 0.55,
        /// The fraction of its width that is in shade, and a factor on that along it.
        shade: Lerp = Lerp(0.0, 0.42),
        shaded: Smoothstep = Smoothstep(0.05, 0.45),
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
        /// By how far it is a claw, less this much at random.
        grown: Smoothstep = Smoothstep(0.2, 0.7),
        random: f64 = 0.6,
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
            let (width, shift) = (1.0 - shade, light * shade);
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
    let unit = dials.unit;
    let size = |_: &Anchor, near: SurfacePoint| CLAW.near_edge.at(near.depth.abs() / unit);
    let scatter = Scatter { spacing: CLAW.scatter.spacing * liquid.foam_scale, ..CLAW.scatter };
    let (mut claws, mut webs) = (Vec::new(), Vec::new());
    for (anchor, near) in liquid.anchors.under(&liquid.surface, scatter, size) {
        let (vertex, amount) = (liquid.surface.vertex(near), amounts[near.edge][near.index]);
        let velocity = vertex.flow.velocity;
        let hooked = CLAW.crest.at(amount.crest).max(CLAW.by_speed * CLAW.speed.at(dials.speed(velocity)));
        let bulging = CLAW.bulging.at(turn(&liquid.surface.edges[near.edge], near.index, CLAW.bulge_reach * unit));
        let size = amount.depth * CLAW.size.at(anchor.random(0)) * anchor.size.sqrt() * CLAW.whole.at(amount.whole);
        let size = size * bulging * CLAW.clear.at(liquid.clearance(vertex.at) / dials.kernel().sigma);
        let size = size * CLAW.large.at(CLAW.radius.at(hooked) * size / unit).sqrt();
        let radius = CLAW.radius.at(hooked) * size;
        if radius < CLAW.min_radius * unit {
            continue;
        }
        let sliding = velocity - vertex.normal * velocity.dot(vertex.normal).min(0.0);
        let heading = direction(vertex.normal + sliding * CLAW.forward / sliding.length().max(CLAW.full_speed * unit));
        let claw = Claw {
            root: vertex.inset(CLAW.sunk * radius) + vertex.tangent() * near.along,
            heading: libm::atan2(heading.y, heading.x),
            length: CLAW.length.at(hooked) * size,
            radii: Lerp(radius, radius * CLAW.tip.at(hooked.sqrt())),
            shade: CLAW.shade.at(hooked * hooked),
            curl: CLAW.curl.at(hooked) * (2.0 * CLAW.side.at(heading.cross(-dials.up())) - 1.0),
        };
        let webbed = claw.spine().into_iter().take((CLAW.web * CLAW.segments as f64) as usize + 1);
        let under = |at: Point| claw.root + vertex.tangent() * (at - claw.root).dot(vertex.tangent());
        webs.push(brush::between(webbed.map(|at| [at, at.lerp(under(at), vertex.normal.dot(dials.up()).max(0.0))])));
        let fingers =
            FINGER.each.into_iter().zip(1..).map(|(finger, index)| {
                claw.finger(finger, FINGER.grown.at(hooked - FINGER.random * anchor.random(index)))
            });
        claws.extend(fingers.filter(|finger| finger.radii.0 > CLAW.min_radius * unit).chain([claw]));
    }
    let shapes: Vec<Polygon> = claws.iter().map(|claw| claw.polygon(Vec2::ZERO)).chain(webs.clone()).collect();
    let white = claws.iter().map(|claw| claw.polygon(dials.towards_light(claw.root)));
    let line = |shape: &Polygon| {
        // Only what lies outside the claw shows.
        let out = 0.5 * CLAW.ink * dials.line;
        let grown = shape.iter().zip(normals(shape, true)).map(|(&at, normal)| at + normal * out).collect();
        ink::ink_polygon(&grown, CLAW.ink, dials)
    };
    Claws { line: shapes.iter().flat_map(line).collect(), white: white.chain(webs).collect(), shade: shapes }
}
