//! Where claws and billows stand on the surface.
//!
//! A billow rides with a particle. A claw can't, since liquid passes through a crest in a few frames. A row of them stands
//! where the crest faces a certain way, and so travels with the wave for as long as that lasts. On a posed
//! lip, which may face any way, they are counted back from its tip.

use kurbo::{Point, Vec2};

use super::crest::{beside, turn};
use super::{Amount, Amounts};
use crate::look::cel::Analysis;
use crate::look::cel::anchors::{Anchor, MarkKind, Scatter};
use crate::look::cel::dials::{Dials, noise};
use crate::look::cel::surface::{SurfaceEdge, SurfacePoint, SurfaceVertex};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    BILLOW: BillowSettings {
        scatter: Scatter = Scatter { kind: MarkKind::Billow, area: 330.0, spacing: 66.0 },
        /// By the anchor's distance from the surface.
        near_edge: Smoothstep = Smoothstep(60.0, 22.0),
        /// By how far the surface turns within this reach: a hollow has none.
        bulging: Smoothstep = Smoothstep(-0.5, 0.1),
        reach: f64 = 90.0,
        /// By how far the place is a crest, which has claws instead.
        off_crest: Smoothstep = Smoothstep(1.9, 0.2),
        /// At random.
        size: Lerp = Lerp(0.6, 1.15),
        /// It is up to this much of a claw, by its speed along the surface.
        hooked: f64 = 0.2,
        speed: Smoothstep = Smoothstep(0.0, 600.0),
    }
}

settings! {
    ROW: RowSettings {
        /// It is centred where the surface faces this many radians forward of straight up.
        facing: f64 = 0.6,
        /// For each claw: how many radians further forward it faces; then how far on along the surface it stands on a sharp
        /// crest, and its size, both in the foam's depths.
        claws: [[f64; 3]; 3] = [[0.0, 0.0, 1.15], [0.52, 0.72, 0.8], [1.0, 1.2, 0.55]],
        /// On a round crest they stand further apart, by its radius, up to this.
        max_radius: f64 = 260.0,
        /// How far it is round, by that radius in the foam's depths.
        round: Smoothstep = Smoothstep(1.2, 3.0),
        /// The surface's normals are averaged over this distance.
        blur: f64 = 48.0,
        /// By how far those turn in 100 units. A claw is born and dies where they stop turning.
        turning: Smoothstep = Smoothstep(0.05, 0.45),
        /// By how far the place is a crest, and by its speed forward.
        crest: Smoothstep = Smoothstep(0.1, 0.75),
        speed: Smoothstep = Smoothstep(50.0, 300.0),
        /// Each swells and shrinks by this fraction as the wave runs on, over about this distance.
        breath: f64 = 0.22,
        breath_length: f64 = 260.0,
    }
}

settings! {
    LIP: LipSettings {
        /// A tip, by the radians between the surface over this reach before it and after it.
        sharp: Smoothstep = Smoothstep(0.4, 0.9),
        reach: f64 = 70.0,
        /// For each claw, in the foam's depths: how far back from the tip it stands, and its size.
        claws: [[f64; 2]; 4] = [[0.35, 0.65], [1.35, 0.95], [2.75, 1.1], [4.1, 0.65]],
        /// By the speed at which the tip goes forward.
        speed: Smoothstep = Smoothstep(20.0, 200.0),
        /// How far they lean and curl, beside those of a row. They stand side by side, and must not hook into each other.
        lean: f64 = 0.72,
    }
}

pub struct Root {
    pub vertex: SurfaceVertex,
    pub amount: Amount,
    /// 0 for a billow, and 1 for a claw.
    pub hooked: f64,
    /// From -1 to 1: how far it leans along its edge, and curls that way.
    pub lean: f64,
    /// From 0 on a sharp crest to 1 on a round one.
    pub round: f64,
    /// In the foam's depths.
    pub size: f64,
}

pub fn all(liquid: &Analysis, amounts: &Amounts, dials: &Dials) -> Vec<Root> {
    let mut roots = billows(liquid, amounts, dials);
    for (edge, amounts) in liquid.surface.edges.iter().zip(amounts) {
        if amounts.iter().any(|amount| ROW.crest.at(amount.crest) > 0.0) {
            let normals = mean_normals(edge, dials);
            roots.extend(row(edge, amounts, &normals, dials).into_iter().chain(lips(edge, amounts, &normals, dials)));
        }
    }
    roots
}

fn billows(liquid: &Analysis, amounts: &Amounts, dials: &Dials) -> Vec<Root> {
    let size = |_: &Anchor, near: SurfacePoint| BILLOW.near_edge.at(near.depth.abs() / dials.unit);
    let scatter = Scatter { spacing: BILLOW.scatter.spacing * liquid.foam_scale, ..BILLOW.scatter };
    let root = |(anchor, near): (Anchor, SurfacePoint)| {
        let (edge, amount) = (&liquid.surface.edges[near.edge], amounts[near.edge][near.index]);
        let vertex = edge.interpolate(near.index, near.along)?;
        let size = BILLOW.size.at(anchor.random(0))
            * anchor.size.sqrt()
            * BILLOW.bulging.at(turn(edge, near.index, BILLOW.reach * dials.unit))
            * BILLOW.off_crest.at(amount.crest)
            * (1.0 - amount.posed);
        let sliding = vertex.flow.velocity.dot(vertex.tangent()) / dials.unit;
        let lean = BILLOW.speed.at(sliding.abs()).copysign(sliding);
        Some(Root { vertex, amount, hooked: BILLOW.hooked * lean.abs(), lean, round: 0.0, size })
    };
    liquid.anchors.under(&liquid.surface, scatter, size).into_iter().filter_map(root).collect()
}

fn mean_normals(edge: &SurfaceEdge, dials: &Dials) -> Vec<Vec2> {
    let mean = |of: fn(Vec2) -> f64| {
        edge.blurred(edge.vertices.iter().map(|vertex| of(vertex.normal)).collect(), ROW.blur * dials.unit)
    };
    mean(|it| it.x).into_iter().zip(mean(|it| it.y)).map(Vec2::from).collect()
}

/// A factor on the size of a claw that stands at `at`.
fn breath(number: u64, at: Point, dials: &Dials) -> f64 {
    1.0 + ROW.breath * noise(dials.seed ^ number, at, ROW.breath_length * dials.unit)
}

fn row(edge: &SurfaceEdge, amounts: &[Amount], normals: &[Vec2], dials: &Dials) -> Vec<Root> {
    let mut roots = Vec::new();
    for way in [1.0, -1.0] {
        let (forward, (sin, cos)) = (dials.up().turn_90() * way, libm::sincos(ROW.facing));
        let facing = dials.up() * cos + forward * sin;
        // The vertex before each centre, how far past that it lies, the crest's radius and the row's size.
        let centre = |index: usize| {
            let [before, after] = [index, edge.step(index, 1)?].map(|index| facing.cross(normals[index]));
            let curvature = (after - before) / edge.stride;
            let size = ROW.turning.at(curvature * 100.0 * dials.unit)
                * ROW.crest.at(amounts[index].crest)
                * (1.0 - amounts[index].posed)
                * ROW.speed.at(edge.vertices[index].flow.velocity.dot(forward) / dials.unit);
            let is_centre = before < 0.0 && after >= 0.0 && normals[index].dot(facing) > 0.0;
            is_centre.then(|| (index, edge.stride * before / (before - after), curvature.recip(), size))
        };
        for (centre, past, radius, full) in (0..normals.len()).filter_map(centre) {
            let (amount, radius) = (amounts[centre], radius.min(ROW.max_radius * dials.unit));
            let round = ROW.round.at(radius / amount.depth.max(f64::EPSILON));
            let root = |([angle, ahead, size], number): ([f64; 3], u64)| {
                let distance = Lerp(ahead * amount.depth * full, angle * radius).at(round);
                let vertex = edge.interpolate(centre, past + way * distance)?;
                let size = size * full * breath(number, vertex.at, dials);
                let (sin, cos) = libm::sincos(ROW.facing + angle);
                let vertex = SurfaceVertex { normal: dials.up() * cos + forward * sin, ..vertex };
                Some(Root { vertex, amount, hooked: 1.0, lean: way, round, size })
            };
            roots.extend(ROW.claws.into_iter().zip(0..).filter_map(root));
        }
    }
    roots
}

fn lips(edge: &SurfaceEdge, amounts: &[Amount], normals: &[Vec2], dials: &Dials) -> Vec<Root> {
    if amounts.iter().all(|amount| amount.posed == 0.0) {
        return Vec::new();
    }
    let (reach, mut roots) = (LIP.reach * dials.unit, Vec::new());
    let bend = |index: usize| {
        let ([before, after], here) = (beside(edge, index, reach), edge.vertices[index].at);
        let (came, goes) = (here - before.at, after.at - here);
        libm::atan2(came.cross(goes), came.dot(goes))
    };
    let turns = edge.blurred((0..amounts.len()).map(bend).collect(), 0.5 * reach);
    for (tip, &sharpest) in turns.iter().enumerate() {
        let [before, after] = [-1, 1].map(|by| edge.step(tip, by).map_or(f64::INFINITY, |index| turns[index]));
        let forward = beside(edge, tip, 0.5 * reach)[0].flow.velocity.dot(dials.up().turn_90()) / dials.unit;
        let full = LIP.sharp.at(sharpest) * LIP.speed.at(forward.abs()) * amounts[tip].posed;
        if full == 0.0 || sharpest < before || sharpest <= after {
            continue;
        }
        // The peak of a parabola through the three, so that claws don't hop from vertex to vertex.
        let (past, way) = (0.5 * edge.stride * (before - after) / (before - 2.0 * sharpest + after), forward.signum());
        let index_at = |along: f64| edge.step(tip, (along / edge.stride).round() as isize);
        let depth = index_at(-way * reach).map_or(0.0, |index| amounts[index].depth * (1.0 - amounts[index].tamed));
        let root = |([back, size], number): ([f64; 2], u64)| {
            let along = past - way * back * depth;
            let (vertex, index) = (edge.interpolate(tip, along)?, index_at(along)?);
            let (amount, normal) = (amounts[index], normals[index].normalize());
            let size = size * full * ROW.crest.at(amount.crest) * breath(number, vertex.at, dials);
            Some(Root {
                vertex: SurfaceVertex { normal, ..vertex },
                amount,
                hooked: 1.0,
                lean: LIP.lean * way,
                round: 0.0,
                size,
            })
        };
        roots.extend(LIP.claws.into_iter().zip(0..).filter_map(root));
    }
    roots
}
