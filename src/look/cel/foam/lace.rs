//! Oval holes that open in foam as it ages, and press on each other until only lace is left.
//!
//! Each hole has a claim on the places round it, which is 1 on its own outline and grows without bound inside. A place
//! is open where one claim beats 1 and all the others together, each counted `stubborn` times. So two holes leave a
//! strand between them, and three a knot. As `stubborn` falls, the strands part at their waists and the knots shrink.

use glam::{Vec3, vec3};
use kurbo::{Point, Rect, Vec2};

use super::Amounts;
use crate::geom::field::Field;
use crate::look::cel::Analysis;
use crate::look::cel::anchors::{Anchor, MarkKind, space_out};
use crate::look::cel::dials::Dials;
use crate::look::cel::relief::Relief;
use crate::look::position;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    LACE: LaceSettings {
        /// The area of liquid for each hole.
        area: f64 = 600.0,
        /// About the distance that they keep from each other, across the surface.
        spacing: f64 = 24.0,
        /// By the square of a random number: its radius across the surface when it is fully open.
        radius: Lerp = Lerp(15.0, 27.0),
        /// It is this many times as long.
        length: f64 = 2.1,
        /// By its depth in the foam's depths.
        inside: Smoothstep = Smoothstep(1.35, 0.95),
        /// Its radius is at most its depth, and this many more when the foam has all but gone.
        overreach: f64 = 14.0,
        /// It starts to open when the foam is this whole, at random, and deep ones this much sooner for each of the foam's depths.
        start: Lerp = Lerp(0.55, 0.95),
        sooner: f64 = 0.22,
        /// By how much less whole the foam is than that.
        opening: Smoothstep = Smoothstep(0.0, 0.6),
        min_radius: f64 = 0.6,
        /// From foam that has gone to whole foam, and the factor on that for the wash.
        stubborn: Lerp = Lerp(0.45, 4.5),
        wash_stubborn: f64 = 1.9,
        /// A hole in the wash has the claim of one this fraction as wide.
        wash_radius: f64 = 0.86,
        /// A claim ends this many radii out.
        reach: f64 = 1.9,
        /// About how far the outline moves as a claim doubles four times.
        slope: f64 = 16.0,
    }
}

struct Hole {
    centre: Point,
    /// Along the surface, at length 1.
    along: Vec2,
    radius: f64,
    stubborn: f64,
}

pub struct Lace {
    holes: Vec<Hole>,
    unit: f64,
}

impl Lace {
    pub fn of<'a>(liquid: &Analysis<'a>, amounts: &Amounts, dials: &Dials) -> Self {
        let unit = dials.unit * liquid.foam_scale.sqrt();
        let hole = |anchor: Anchor| {
            let centre = position(anchor.particle);
            let near = liquid.surface.nearest(centre)?;
            let amount = Some(amounts[near.edge][near.index]).filter(|amount| amount.depth > 0.0)?;
            let deep = near.depth / amount.depth;
            let open = LACE.opening.at(LACE.start.at(anchor.random(0)) + LACE.sooner * deep - amount.whole);
            let widest = near.depth + LACE.overreach * unit * (1.0 - amount.whole).powi(2);
            let radius =
                (LACE.radius.at(anchor.random(1).powi(2)) * unit * open.sqrt()).min(widest) * anchor.size.sqrt();
            let (along, stubborn) = (liquid.surface.vertex(near).tangent(), LACE.stubborn.at(amount.whole));
            (radius > LACE.min_radius * unit).then_some(Hole { centre, along, radius, stubborn })
        };
        let in_foam = |anchor: &Anchor| {
            let near = liquid.surface.nearest(anchor.at);
            near.map_or(0.0, |it| LACE.inside.at(it.depth / amounts[it.edge][it.index].depth.max(f64::EPSILON)))
        };
        // They are spaced in a picture that is squeezed along the level, where they are round.
        let level = dials.up().turn_90();
        let squeezed = |mut anchor: Anchor<'a>| {
            anchor.at -= level * anchor.at.to_vec2().dot(level) * (1.0 - LACE.length.recip());
            anchor
        };
        let anchors = liquid.anchors.pick(MarkKind::Lace, LACE.area * liquid.foam_scale, in_foam);
        let anchors = space_out(anchors.into_iter().map(squeezed).collect(), |_| 0.5 * LACE.spacing * unit);
        Self { holes: anchors.into_iter().filter_map(hole).collect(), unit }
    }

    /// Cuts the holes out of two reliefs that have one lattice.
    pub fn open(&self, wash: &mut Relief, white: &mut Relief) {
        let lattice = white.0.lattice;
        // The greatest claim, and the sum of the others, each times its hole's `stubborn`; then that of the greatest.
        let mut claims = Field::filled(lattice, Vec3::ZERO);
        let floor = LACE.reach.powi(-2) as f32;
        for hole in &self.holes {
            let (major, minor) = (hole.along * LACE.length, hole.along.turn_90());
            let half = Vec2::new(major.x.hypot(minor.x), major.y.hypot(minor.y)) * LACE.reach * hole.radius;
            let [columns, rows] = lattice.within(Rect::from_points(hole.centre - half, hole.centre + half));
            let axes = [hole.along / LACE.length, minor].map(|axis| axis / hole.radius);
            let [u_step, v_step] = axes.map(|axis| (axis.x * lattice.step) as f32);
            for row in rows {
                let [u, v] = axes.map(|axis| axis.dot(lattice.node(columns.start, row) - hole.centre) as f32);
                for (node, column) in claims.values[row * lattice.width..][columns.clone()].iter_mut().zip(0..) {
                    let (u, v) = (u + u_step * column as f32, v + v_step * column as f32);
                    let claim = (((u * u + v * v + f32::EPSILON).recip() - floor).max(0.0) / (1.0 - floor)).powi(2);
                    let weighed = claim * hole.stubborn as f32;
                    *node =
                        if claim > node.x { vec3(claim, node.y + node.z, weighed) } else { *node + Vec3::Y * weighed };
                }
            }
        }
        let slope = (LACE.slope * self.unit) as f32;
        let layers = [(white, 1.0, 1.0), (wash, LACE.wash_radius.powi(-4) as f32, LACE.wash_stubborn as f32)];
        for (Relief(field), least, stubborn) in layers {
            for (value, claim) in field.values.iter_mut().zip(&claims.values).filter(|(_, claim)| claim.x > 0.0) {
                *value = value.min(slope * (((least + stubborn * claim.y) / claim.x).sqrt().sqrt() - 1.0));
            }
        }
    }
}
