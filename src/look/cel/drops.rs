//! Spray: a few of the lone particles as teardrops, which swell out of the liquid and shrink away.

use kurbo::Vec2;

use super::brush::{self, Teardrop};
use super::dials::{Dials, mix, ramp};
use super::riders::{Kind, Rider, space_out};

use super::{Body, Marks, ink};
use crate::geom::fit::direction;

/// Small, medium and large: the share of drops up to each, and its radius in units.
const SIZES: [(f64, f64); 3] = [(0.5, 4.5), (0.84, 8.0), (1.0, 13.0)];

pub fn spray(body: &Body, dials: &Dials) -> Vec<Teardrop> {
    let full = |rider: &Rider| SIZES.iter().find(|size| rider.lot(0) < size.0).map_or(0.0, |size| size.1) * dials.unit;
    let size = |rider: &Rider| {
        if rider.particle.alone == 0.0 || !body.is_air(rider.at) {
            return 0.0;
        }
        let (alone, life) =
            (f64::from(rider.particle.alone), mix(0.5, 1.1, rider.lot(1)) * (0.6 + full(rider) / dials.unit / 10.0));
        let apart = ramp(body.surface.depth(rider.at).abs() / dials.unit, 4.0, 22.0);
        let wanted = ramp(dials.drops - 0.9 * rider.lot(2), 0.0, 0.1);
        apart
            * wanted
            * ramp(alone, -0.04, 0.1)
            * ramp(alone, life, 0.4 * life)
            * ramp(body.clearance(rider.at), 0.0, full(rider))
    };
    let teardrop = |rider: Rider| {
        // Only now, so that a hidden drop makes no room for its neighbours.
        let radius = rider.size * full(&rider) * ramp(rider.particle.shown_weight().into(), 0.0, 0.25);
        let slender = 1.0 + dials.pace(rider.velocity(), 0.0, 800.0) * mix(1.0, 4.0, dials.stretch);
        let tail = -direction(rider.velocity() + Vec2::new(0.0, 1e-3)) * radius * slender;
        Teardrop::straight(rider.at, radius, tail)
    };
    space_out(body.riders.pick(Kind::Drop, 0.0, size), |rider| 2.0 * full(rider) + 12.0 * dials.unit)
        .into_iter()
        .map(teardrop)
        .collect()
}

pub fn paint(drops: &[Teardrop], dials: &Dials, marks: &mut Marks) {
    let is_hidden = |drop: &Teardrop| {
        let middle = drop.head + 0.5 * (drop.tail - direction(drop.tail) * drop.radius);
        dials.hidden.iter().any(|spot| spot.center.distance(middle) <= spot.radius)
    };
    for drop in drops.iter().filter(|drop| drop.radius > 1.2 * dials.unit && !is_hidden(drop)) {
        let (shape, size) = (drop.shape(), drop.radius / dials.unit);
        marks.drop_line.extend(ink::ink_shape(&shape, 0.6 * ramp(size, -2.0, 8.0), dials));
        marks.drop_fill.push(shape);
        let (light, glint) =
            (dials.towards_light(drop.head), drop.radius * ramp(size, 3.0, 6.0) * ramp(dials.shine, 0.0, 0.4));
        if glint > 0.0 {
            marks.drop_glint.push(brush::oval(
                drop.head + light * 0.4 * drop.radius,
                light.turn_90() * 0.42 * glint,
                0.27 * glint,
            ));
        }
    }
}
