//! Tapered slits that open along the flow, low in a fall.
//!
//! They are cut from the density, so one that reaches the edge splits a strand from it, with a line and tones of its own.

use std::f64::consts::PI;

use super::anchors::{Anchor, Anchors, MarkKind, Onset, space_out};
use super::crossing::Crossings;
use super::dials::Dials;
use super::fall::Fall;
use super::flow::FlowField;
use super::relief::Capsule;
use super::silhouette::LEVEL;
use crate::geom::fit::direction;
use crate::look::cluster::Density;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    SLIT: SlitSettings {
        /// The area of liquid for each, and about the distance that they keep from each other.
        area: f64 = 2200.0,
        spacing: f64 = 42.0,
        /// By `tear`.
        onset: Onset = Onset { latest: 0.8, growth: 0.2 },
        /// By the air in the fall.
        air: Smoothstep = Smoothstep(0.25, 0.8),
        /// By the liquid's width: a thin strand must not be cut through.
        wide: Smoothstep = Smoothstep(30.0, 60.0),
        /// At random. Its width goes as sin(π x^`skew`) from its front, and it heals where that times its size is small.
        half_width: Lerp = Lerp(6.0, 12.0),
        length: Lerp = Lerp(170.0, 320.0),
        skew: f64 = 0.75,
        shut: Smoothstep = Smoothstep(0.35, 0.0),
        strides: usize = 6,
        /// The density rises from 0 to 1 across its edge in this many deviations of the blur.
        edge: f64 = 2.0,
    }
}

pub fn cut(density: &mut Density, flow: &FlowField, anchors: &Anchors, crossings: &Crossings, dials: &Dials) {
    let (unit, edge) = (dials.unit, SLIT.edge * dials.kernel().sigma);
    let size = |anchor: &Anchor| {
        let wanted = SLIT.onset.at(dials.tear, anchor.random(0));
        if wanted == 0.0 {
            return 0.0;
        }
        let width = || flow.across(anchor.at, direction(anchor.velocity()), unit).width / unit;
        Fall::at(anchor, flow, dials).map_or(0.0, |fall| wanted * SLIT.air.at(fall.air) * SLIT.wide.at(width()))
    };
    for anchor in space_out(anchors.pick(MarkKind::Slit, SLIT.area, size), |_| 0.5 * SLIT.spacing * unit) {
        let course = flow.course(anchor.at, anchor.velocity(), SLIT.length.at(anchor.random(1)) * unit, SLIT.strides);
        // A radius this far under 0 leaves the density as it is, so a slit starts as a dent in it.
        let (shut, open) = (-f64::from(1.0 - LEVEL) * edge, SLIT.half_width.at(anchor.random(2)) * unit);
        let crossed = (0..=SLIT.strides).map(|end| crossings.nearness(course.at(end as f64 / SLIT.strides as f64)));
        let full = anchor.size * (1.0 - crossed.fold(0.0, f64::max));
        let radius = |x: f64| {
            let size = full * libm::sin(PI * libm::pow(x, SLIT.skew));
            open * size + shut * SLIT.shut.at(size)
        };
        for stride in 0..SLIT.strides {
            let places = [stride, stride + 1].map(|end| end as f64 / SLIT.strides as f64);
            let part = Capsule { ends: places.map(|x| course.at(x)), radii: places.map(radius) };
            let lower = |value: f32, depth: f32| value.min((LEVEL - depth / edge as f32).max(0.0));
            part.combine(&mut density.field, -shut, lower);
        }
    }
}
