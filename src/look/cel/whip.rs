//! What a stroke carries keeps to its line, but sheds commas from the outside of a fast bend, and from its tail.
//!
//! Each comma rides with a particle, which sheds one after another by its age.

use kurbo::{Line, ParamCurveNearest, Point, Vec2};

use super::Analysis;
use super::anchors::{Anchor, MarkKind, Onset};
use super::brush::Teardrop;
use super::dials::Dials;
use super::flow::FlowField;
use crate::geom::{fit::direction, random};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    WHIP: WhipSettings {
        /// By the fraction of the liquid that is carried, and by its speed.
        carried: Smoothstep = Smoothstep(0.3, 0.9),
        fast: Smoothstep = Smoothstep(350.0, 900.0),
        /// A bend is measured this far either way. By the acceleration that holds the liquid in it.
        bend_reach: f64 = 55.0,
        bend: Smoothstep = Smoothstep(1200.0, 4500.0),
        /// By how near the place is to the bend's outer edge.
        outer: Smoothstep = Smoothstep(-0.15, 0.35),
        /// The tail is looked for upstream in this many strides, by the coverage there.
        tail_strides: usize = 3,
        tail_stride: f64 = 70.0,
        followed: Smoothstep = Smoothstep(0.0, 0.3),
        /// By how far it has come, since liquid that has just been made has nothing behind it either.
        travelled: Smoothstep = Smoothstep(240.0, 400.0),
    }
}

settings! {
    SHED: ShedSettings {
        /// The area of liquid for each, and which show by `tear` and `drops`.
        area: f64 = 900.0,
        onset: Onset = Onset { latest: 1.0, growth: 0.1 },
        /// At random, in seconds.
        life: Lerp = Lerp(0.4, 0.7),
        /// By the cube of a random number.
        radius: Lerp = Lerp(5.0, 18.0),
        /// By the fraction of its life.
        born: Smoothstep = Smoothstep(0.0, 0.15),
        alive: Smoothstep = Smoothstep(1.0, 0.35),
        /// In its radii: by the same, and a factor by `stretch`.
        tail: Lerp = Lerp(11.0, 4.0),
        stretch: Lerp = Lerp(0.4, 1.4),
        /// It keeps this fraction of the whip's speed, at random, and falls under this fraction of gravity.
        speed: Lerp = Lerp(0.6, 0.9),
        gravity: f64 = 0.35,
        /// One from the tail strays by up to this many radians.
        stray: f64 = 0.16,
        strides: usize = 6,
        /// By the gap between two, in the sum of their radii. This fraction of a tail counts.
        apart: Smoothstep = Smoothstep(0.7, 1.7),
        body: f64 = 0.6,
        /// By the coverage where it left, and by its clearance from solids along its way.
        left: Smoothstep = Smoothstep(0.0, 0.3),
        clear: Smoothstep = Smoothstep(0.0, 25.0),
    }
}

/// From 0 to 1: how far the liquid at `anchor` is part of a fast whip.
fn whipping(anchor: &Anchor, flow: &FlowField, dials: &Dials) -> f64 {
    let fast = WHIP.fast.at(dials.speed(anchor.velocity()));
    if fast > 0.0 { fast * WHIP.carried.at(flow.at(anchor.at).carried) } else { 0.0 }
}

/// From 0 to 1: how hard liquid is flung outwards there.
fn flung(at: Point, velocity: Vec2, flow: &FlowField, dials: &Dials) -> f64 {
    let reach = WHIP.bend_reach * dials.unit;
    let heading = |stride: f64| flow.upstream(at, velocity, stride).nth(1).map_or(Vec2::ZERO, |step| step.heading);
    let outwards = (heading(0.5 * reach) - heading(-0.5 * reach)) / (1.5 * reach);
    let edge = flow.across(at, direction(velocity), dials.unit).outwards;
    WHIP.bend.at(outwards.length() * velocity.hypot2() / dials.unit) * WHIP.outer.at(edge.dot(direction(outwards)))
}

/// From 0 to 1 at the very end: how near `anchor` is to the tail.
fn trailing(anchor: &Anchor, flow: &FlowField, dials: &Dials) -> f64 {
    let behind = flow.upstream(anchor.at, anchor.velocity(), WHIP.tail_stride * dials.unit).take(WHIP.tail_strides);
    let followed = behind.map(|step| WHIP.followed.at(step.flow.coverage)).sum::<f64>() / WHIP.tail_strides as f64;
    (1.0 - followed) * WHIP.travelled.at(f64::from(anchor.particle.age) * dials.speed(anchor.velocity()))
}

pub fn shed(liquid: &Analysis, dials: &Dials) -> Vec<Teardrop> {
    let (flow, unit) = (&liquid.flow, dials.unit);
    let wanted = |anchor: &Anchor| SHED.onset.at(dials.runny * (dials.tear + dials.drops).min(1.1), anchor.random(0));
    let anchors = liquid.anchors.pick(MarkKind::Shed, SHED.area, |it| wanted(it) * whipping(it, flow, dials));
    let comma = |anchor: &Anchor| {
        let life = SHED.life.at(anchor.random(1));
        let lives = f64::from(anchor.particle.age) / life + anchor.random(2);
        let random = |which| random::chance(random::mix(anchor.particle.id ^ dials.seed, lives as u64), which);
        let (age, speed) = (lives.fract(), anchor.velocity().length());
        let (seconds, kept) = (age * life, SHED.speed.at(random(0)));
        // Where its particle was as it left.
        let start = flow.upstream(anchor.at, anchor.velocity(), speed * seconds / SHED.strides as f64);
        let start = start.take(SHED.strides).last()?;
        let from_bend = SHED.left.at(start.flow.coverage) * flung(start.at, start.heading * speed, flow, dials);
        let from_tail = trailing(anchor, flow, dials);
        let size = anchor.size * from_bend.max(from_tail) * SHED.born.at(age) * SHED.alive.at(age);
        let stray = start.heading.turn_90() * (SHED.stray * from_tail * (2.0 * random(1) - 1.0));
        let (velocity, pull) = ((start.heading + stray) * (speed * kept), dials.gravity * SHED.gravity);
        let path = |seconds: f64| start.at + velocity * seconds + pull * (0.5 * seconds * seconds);
        let clearance =
            (1..=SHED.strides).map(|step| liquid.clearance(path(seconds * step as f64 / SHED.strides as f64)));
        let size = size.sqrt() * SHED.clear.at(clearance.fold(f64::MAX, f64::min) / unit);
        let radius = SHED.radius.at(random(2).powi(3)) * unit * size;
        let length = radius * SHED.tail.at(age) * SHED.stretch.at(dials.stretch);
        let tail = -direction(velocity + pull * seconds) * length;
        (radius > 0.0).then(|| Teardrop::straight(path(seconds), radius, tail))
    };
    let mut commas: Vec<Teardrop> = Vec::new();
    for (mut comma, anchor) in anchors.iter().filter_map(|anchor| Some((comma(anchor)?, anchor))) {
        let room = commas.iter().map(|earlier| room(&comma, earlier)).product::<f64>();
        (comma.radius, comma.tail) = (comma.radius * room, comma.tail * room);
        commas.extend((comma.radius > 0.0 && !anchor.particle.hidden).then_some(comma));
    }
    commas
}

/// A factor on the size of `comma`, which keeps it off one that came before it.
fn room(comma: &Teardrop, earlier: &Teardrop) -> f64 {
    let [own, theirs] = [comma, earlier].map(|it| Line::new(it.head, it.head + SHED.body * it.tail));
    let gap = own.nearest(earlier.head, 0.0).distance_sq.min(theirs.nearest(comma.head, 0.0).distance_sq).sqrt();
    Lerp(1.0, SHED.apart.at(gap / (comma.radius + earlier.radius))).at((2.0 * earlier.radius / comma.radius).min(1.0))
}
