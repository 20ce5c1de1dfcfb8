//! Spray: a few of the lone particles as teardrops, which swell out of the liquid and shrink away.

use kurbo::{Circle, Vec2};

use super::anchors::{Anchor, MarkKind, Onset, space_out};
use super::brush::{self, Teardrop};
use super::dials::Dials;
use super::{Analysis, Marks, ink};
use crate::geom::fit::direction;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    SPRAY: SpraySettings {
        onset: Onset = Onset { latest: 0.9, growth: 0.1 },
        /// Small, medium and large: the fraction of drops up to each, and its radius.
        sizes: [(f64, f64); 3] = [(0.5, 4.5), (0.84, 8.0), (1.0, 13.0)],
        /// By the density and by the flow's coverage. Its distance from the surface would jump as a speck formed.
        in_air: Smoothstep = Smoothstep(0.4, 0.12),
        apart: Smoothstep = Smoothstep(0.5, 0.15),
        /// It swells while it is alone for this many seconds and this fraction of its flight, so that spray which keeps
        /// touching other liquid doesn't twinkle.
        birth: [f64; 2] = [0.12, 0.4],
        /// By the fraction of its life that has passed: the seconds that it has been alone, or this much of its flight.
        aging: f64 = 0.7,
        alive: Smoothstep = Smoothstep(1.0, 0.4),
        /// Its life is a random number of seconds, times `life_base` + its radius / `life_radius`.
        life: Lerp = Lerp(0.5, 1.1),
        life_base: f64 = 0.6,
        life_radius: f64 = 10.0,
        /// It keeps this many radii and this many units clear.
        clear_radii: f64 = 2.0,
        clear: f64 = 12.0,
        /// The tail's length past a circle's, in radii: the product of terms for speed and `stretch`.
        tail_speed: Smoothstep = Smoothstep(0.0, 800.0),
        tail: Lerp = Lerp(1.0, 4.0),
    }
}

settings! {
    /// How any drop is painted, whether it is spray or flies from a hook or a crown.
    DROP: DropSettings {
        min_radius: f64 = 1.2,
        /// Between two frames a hidden one may stray this far outside its trail.
        hiding: f64 = 6.0,
        /// Its line's weight, and a factor on that by its radius.
        ink: f64 = 0.6,
        inked: Smoothstep = Smoothstep(-2.0, 8.0),
        /// Its glint's size, by its radius and by `shine`.
        glinting: Smoothstep = Smoothstep(3.0, 6.0),
        glint_dial: Smoothstep = Smoothstep(0.0, 0.4),
        /// In radii: how far the glint lies towards the light, and its own two radii.
        glint_offset: f64 = 0.4,
        glint: [f64; 2] = [0.42, 0.27],
    }
}

/// Added to a velocity, so that a drop at rest has a direction.
pub const DOWNWARD_NUDGE: Vec2 = Vec2::new(0.0, 1e-3);

pub fn spray(liquid: &Analysis, dials: &Dials) -> Vec<Teardrop> {
    let unit = dials.unit;
    let full_radius =
        |anchor: &Anchor| SPRAY.sizes.iter().find(|size| anchor.random(0) < size.0).map_or(0.0, |size| size.1) * unit;
    let size = |anchor: &Anchor| {
        if anchor.particle.alone == 0.0 {
            return 0.0;
        }
        let (alone, radius) = (f64::from(anchor.particle.alone), full_radius(anchor));
        let flown = f64::from(anchor.particle.flown);
        let life = SPRAY.life.at(anchor.random(1)) * (SPRAY.life_base + radius / unit / SPRAY.life_radius);
        SPRAY.in_air.at(liquid.density.field.at(anchor.at).into())
            * SPRAY.apart.at(liquid.flow.at(anchor.at).coverage)
            * SPRAY.onset.at(dials.drops, anchor.random(2))
            * Smoothstep(0.0, SPRAY.birth[0] + SPRAY.birth[1] * flown).at(alone)
            * SPRAY.alive.times(life).at(alone.max(SPRAY.aging * flown))
            * Smoothstep(0.0, radius).at(liquid.clearance(anchor.at))
    };
    let teardrop = |anchor: Anchor| {
        // Hiding acts only after the spacing, so that hiding one drop doesn't let its neighbours grow.
        let radius = anchor.size * full_radius(&anchor) * f64::from(!anchor.particle.hidden);
        let tail_radii = 1.0 + SPRAY.tail_speed.at(dials.speed(anchor.velocity())) * SPRAY.tail.at(dials.stretch);
        Teardrop::straight(anchor.at, radius, -direction(anchor.velocity() + DOWNWARD_NUDGE) * radius * tail_radii)
    };
    let clearance = |anchor: &Anchor| SPRAY.clear_radii * full_radius(anchor) + SPRAY.clear * unit;
    space_out(liquid.anchors.pick(MarkKind::Drop, 0.0, size), clearance).into_iter().map(teardrop).collect()
}

pub fn paint(drops: &[Teardrop], dials: &Dials, marks: &mut Marks) {
    let drops = Vec::from_iter(drops.iter().filter(|drop| drop.radius > DROP.min_radius * dials.unit));
    // A spot hides one drop, and not those that pass by it.
    let nearest = |spot: &Circle| {
        let middle = |drop: &Teardrop| drop.head + 0.5 * (drop.tail - direction(drop.tail) * drop.radius);
        let gaps = drops.iter().map(|drop| spot.center.distance(middle(drop))).enumerate();
        let near = gaps.filter(|&(_, gap)| gap <= spot.radius + DROP.hiding * dials.unit);
        near.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(index, _)| index)
    };
    let hidden = Vec::from_iter(dials.hidden.iter().filter_map(nearest));
    for (_, drop) in drops.iter().enumerate().filter(|(index, _)| !hidden.contains(index)) {
        let (polygon, size) = (drop.polygon(), drop.radius / dials.unit);
        marks.drop_line.extend(ink::ink_polygon(&polygon, DROP.ink * DROP.inked.at(size), dials));
        marks.drop_fill.push(polygon);
        let glint = drop.radius * DROP.glinting.at(size) * DROP.glint_dial.at(dials.shine);
        if glint > 0.0 {
            let (light, [major, minor]) = (dials.towards_light(drop.head), DROP.glint);
            let centre = drop.head + light * DROP.glint_offset * drop.radius;
            marks.drop_glint.push(brush::oval(centre, light.turn_90() * major * glint, minor * glint));
        }
    }
}
