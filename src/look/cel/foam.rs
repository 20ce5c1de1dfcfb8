//! White water, where liquid has been struck and on crests. It dies away as it is drawn by hand: round holes open
//! in it and grow until only lace is left.

use kurbo::{Point, Rect};

use super::Body;
use super::brush::Shape;
use super::dials::{Dials, mix, ramp};
use super::riders::{Kind, Rider, space_out};
use crate::geom::field::{Field, Lattice};
use crate::geom::{contour, polyline::Polyline};
use crate::look::outline;

/// The froth at which foam ends.
const LEVEL: f32 = 0.25;

pub fn foam(body: &Body, dials: &Dials) -> Vec<Shape> {
    let unit = dials.unit;
    let mut froth = Field::from_fn(body.flow.lattice(), |node| froth_at(node, body, dials) as f32);
    froth.blur(0.8 * froth.lattice.step, &Field::filled(froth.lattice, 1.0));
    let frothy = froth.lattice.nodes().zip(&froth.values).filter(|(_, froth)| **froth > LEVEL);
    let Some(bounds) = frothy.map(|(node, _)| Rect::from_points(node, node)).reduce(|one, other| one.union(other))
    else {
        return Vec::new();
    };
    let lattice = Lattice::covering(bounds.inset(froth.lattice.step), dials.kernel().step);
    // Roughly the distance into the foam.
    let mut inside = Field::from_fn(lattice, |node| (froth.at(node) - LEVEL) * 60.0 * unit as f32);

    let radius = |rider: &Rider| mix(9.0, 26.0, rider.lot(0).powi(2)) * unit;
    let near_foam = |rider: Rider<'_>| ramp(froth.at(rider.at()).into(), 0.02, 0.1);
    let bubbles = body.riders.pick(Kind::Lace, 420.0).into_iter().map(|rider| (rider.sized(near_foam(rider)), ()));
    for (rider, ()) in space_out(bubbles, |rider| 0.6 * radius(rider)) {
        let radius = rider.size * radius(&rider) * mix(1.25, 0.0, ramp(froth.at(rider.at()).into(), 0.15, 0.95));
        let reach = Rect::from_points(rider.at(), rider.at()).inset(radius + 2.0 * lattice.step);
        lattice.nodes_in(reach).filter(|_| radius > 2.0 * unit).for_each(|(index, node)| {
            inside.values[index] = inside.values[index].min((node.distance(rider.at()) - radius) as f32);
        });
    }
    let shape = |contour: Vec<contour::Crossing>| {
        let mut line = Polyline::new(contour.into_iter().map(|crossing| crossing.at).collect(), true);
        (contour::area(&line.points).abs() > 25.0 * unit * unit).then(|| {
            outline::smooth(&mut line, 0.8 * lattice.step, 0.6 * lattice.step);
            line.points
        })
    };
    contour::trace(&inside, 0.0).into_iter().filter_map(shape).collect()
}

/// From 0 in clear liquid to 1 in solid white.
fn froth_at(node: Point, body: &Body, dials: &Dials) -> f64 {
    let Some(spot) = body.surface.nearest(node).filter(|spot| (-30.0..110.0).contains(&(spot.depth / dials.unit)))
    else {
        return 0.0;
    };
    let vertex = body.surface.vertex(spot);
    let motion = if spot.depth > 0.0 { body.flow.at(node) } else { vertex.motion };
    let struck = ramp(dials.foam * motion.impact / dials.unit, 60.0, 420.0);
    let rising = ramp(vertex.motion.velocity.dot(dials.up()) / dials.unit, 0.0, 400.0);
    let crest = dials.foam * 1.5 * rising * ramp(vertex.girth / dials.unit, 26.0, 6.0);
    let held = motion.carried.max(motion.gathered);
    (struck * ramp(spot.depth / dials.unit, mix(30.0, 110.0, struck), 0.0)).max(crest) * (1.0 - held)
}
