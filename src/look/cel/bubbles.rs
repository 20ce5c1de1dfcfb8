//! Air in the liquid: bubbles that rise from where it was churned, and pockets too small to be seen through.

use std::f64::consts::TAU;

use kurbo::{Point, Vec2};

use super::anchors::{Anchor, MarkKind, Onset};
use super::brush::{self, Polygon};
use super::dials::Dials;
use super::surface::{SurfaceEdge, SurfaceVertex};
use super::{Analysis, Marks};
use crate::geom::{contour, random};
use crate::look::Subject;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::take::impact::{Impact, ImpactKind};
use crate::take::record::Particle;

settings! {
    /// Most set out from a particle as that is churned, and rise through the liquid that carries it.
    BUBBLE: BubbleSettings {
        /// The area of churned liquid for each.
        area: f64 = 1500.0,
        onset: Onset = Onset { latest: 0.8, growth: 0.2 },
        /// By the cube of a random number, so that most are small.
        radius: Lerp = Lerp(3.5, 17.0),
        min_radius: f64 = 0.8,
        /// By the seconds since it was churned, and by those as a fraction of the most.
        born: Smoothstep = Smoothstep(0.1, 0.45),
        alive: Smoothstep = Smoothstep(1.0, 0.75),
        /// It rises at this times the square root of its radius, as real ones do (Davies and Taylor 1950).
        speed: f64 = 27.0,
        /// From side to side: in radii, and in turns a second, at random.
        sway: f64 = 0.55,
        sway_rate: Lerp = Lerp(1.3, 2.2),
        /// How much wider than tall it is, and how much that varies as it sways.
        flat: f64 = 0.08,
        wobble: f64 = 0.1,
        /// By its depth in radii.
        under: Smoothstep = Smoothstep(0.6, 2.6),
        /// By its clearance from solids, in deviations of the blur.
        clear: Smoothstep = Smoothstep(0.0, 2.0),
        /// By its radius: a large one is a ring, which is this fraction open and thinnest towards the light.
        hollow: Smoothstep = Smoothstep(3.0, 7.5),
        opening: f64 = 0.76,
        off_centre: f64 = 0.11,
        /// In radii: how far its glint lies towards the light, and the glint's own two radii.
        glint_offset: f64 = 0.42,
        glint: [f64; 2] = [0.3, 0.18],
    }
}

settings! {
    /// The air that a plunge drives down. Lengths are in the geometric mean of its width and `usual_width`.
    PLUNGE: PlungeSettings {
        usual_width: f64 = 110.0,
        /// The most bubbles, and factors on that by its width and its speed in units.
        count: f64 = 20.0,
        wide: Smoothstep = Smoothstep(-20.0, 150.0),
        fast: Smoothstep = Smoothstep(250.0, 900.0),
        /// At random: where each sets out, and after how many seconds.
        spread: f64 = 1.5,
        depth: Lerp = Lerp(0.7, 1.9),
        delay: Lerp = Lerp(0.1, 0.9),
    }
}

settings! {
    /// A hole in thick liquid has liquid behind it.
    POCKET: PocketSettings {
        /// By the square root of its area: how much of its width is seen through.
        open: Smoothstep = Smoothstep(52.0, 120.0),
        /// By the mean half-width of the liquid round it.
        walled: Smoothstep = Smoothstep(14.0, 30.0),
        /// By the mean seconds that the liquid within this reach of it has flown: a flying sheet has true holes.
        unflown: Smoothstep = Smoothstep(0.15, 0.03),
        reach: f64 = 25.0,
    }
}

/// Where a bubble would be if it didn't rise.
struct Source {
    at: Point,
    key: u64,
    /// In seconds.
    age: f64,
    size: f64,
}

pub fn paint(liquid: &Analysis, subject: &Subject, dials: &Dials, marks: &mut Marks) {
    let churned = liquid.anchors.pick(MarkKind::Bubble, BUBBLE.area, |it| f64::from(it.particle.churned > 0.0));
    let churned = churned.into_iter().map(|Anchor { particle, at, size, .. }| Source {
        at,
        key: random::mix(dials.seed, particle.id),
        age: particle.churned.into(),
        size,
    });
    let unit = dials.unit * liquid.foam_scale.sqrt().sqrt();
    for Source { at, key, age, size } in churned.chain(under_plunges(subject, dials)) {
        let random = |which| random::chance(key, which);
        let full = BUBBLE.radius.at(random(1).powi(3));
        let (sway, wobble) = libm::sincos(TAU * (random(2) + age * BUBBLE.sway_rate.at(random(3))));
        let risen = dials.up() * BUBBLE.speed * full.sqrt() * age * unit;
        let at = at + risen + dials.up().turn_90() * BUBBLE.sway * full * unit * sway;
        let radius = full
            * unit
            * size
            * BUBBLE.born.at(age)
            * BUBBLE.alive.at(age / f64::from(Particle::CHURN_SECONDS))
            * BUBBLE.onset.at(dials.foam, random(0))
            * BUBBLE.clear.at(liquid.clearance(at) / dials.kernel().sigma)
            * BUBBLE.under.at(liquid.surface.depth(at) / (full * unit));
        if radius > BUBBLE.min_radius * unit && !liquid.is_air(at) {
            bubble(at, radius, 1.0 + BUBBLE.flat + BUBBLE.wobble * wobble, dials, marks);
        }
    }
    for (edge, &closed) in liquid.surface.edges.iter().zip(&liquid.pockets).filter(|(_, closed)| **closed > 0.0) {
        marks.pockets.extend(pocket(edge, closed, dials));
    }
}

fn under_plunges<'a>(subject: &'a Subject, dials: &'a Dials) -> impl Iterator<Item = Source> {
    let is_plunge = |it: &&Impact| it.kind == ImpactKind::Plunge && it.material == subject.material && it.depth == 0.0;
    subject.now.impacts.iter().filter(is_plunge).filter(|impact| !impact.shape.hidden).flat_map(move |impact| {
        let count =
            PLUNGE.count * PLUNGE.wide.at(impact.width / dials.unit) * PLUNGE.fast.at(impact.speed / dials.unit);
        let (axis, foot) = (Vec2::new(impact.normal[0], impact.normal[1]), impact.foot());
        (0..count as u64).map(move |index| {
            let key = random::mix(impact.id, index);
            let random = |which| random::chance(key, which);
            let offset = axis.turn_90() * PLUNGE.spread * (random(4) - 0.5) - axis * PLUNGE.depth.at(random(5));
            let reach = (impact.width * PLUNGE.usual_width * dials.unit).sqrt();
            Source { at: foot + offset * reach, key, age: impact.age - PLUNGE.delay.at(random(6)), size: 1.0 }
        })
    })
}

fn bubble(at: Point, radius: f64, width: f64, dials: &Dials, marks: &mut Marks) {
    let oval = |at: Point, radius: f64| brush::oval(at, Vec2::new(radius * width, 0.0), radius / width);
    marks.bubbles.push(oval(at, radius));
    let (hollow, light) = (radius * BUBBLE.hollow.at(radius / dials.unit), dials.towards_light(at));
    if hollow > 0.0 {
        marks
            .bubbles
            .push(oval(at + light * BUBBLE.off_centre * hollow, BUBBLE.opening * hollow).into_iter().rev().collect());
        let [major, minor] = BUBBLE.glint.map(|size| size * hollow);
        marks.glint.push(brush::oval(at + light * BUBBLE.glint_offset * radius, light.turn_90() * major, minor));
    }
}

/// For each edge, from 0 to 1, how far it is that of a pocket, and not a surface that is open to the air.
pub fn pockets(liquid: &Analysis, dials: &Dials) -> Vec<f64> {
    let pocket = |edge: &SurfaceEdge| {
        let area = if edge.closed { -contour::area(&edge.drawn()) } else { 0.0 };
        let closed = if area > 0.0 { 1.0 - POCKET.open.at(area.sqrt() / dials.unit) } else { 0.0 };
        if closed == 0.0 {
            return 0.0;
        }
        let mean =
            |of: fn(&SurfaceVertex) -> f64| edge.vertices.iter().map(of).sum::<f64>() / edge.vertices.len() as f64;
        let centre = Point::new(mean(|vertex| vertex.at.x), mean(|vertex| vertex.at.y));
        let is_near = |anchor: &Anchor| anchor.at.distance(centre) < area.sqrt() + POCKET.reach * dials.unit;
        let near = liquid.anchors.pick(MarkKind::Bubble, 0.0, |anchor| f64::from(is_near(anchor)));
        let flown = near.iter().map(|anchor| f64::from(anchor.particle.flown)).sum::<f64>() / near.len().max(1) as f64;
        closed
            * POCKET.walled.at(mean(|vertex| vertex.half_width) / dials.unit)
            * POCKET.unflown.at(flown)
            * (1.0 - mean(|vertex| (vertex.flow.carried + vertex.flow.gathered + vertex.flow.thrown).min(1.0)))
    };
    liquid.surface.edges.iter().map(pocket).collect()
}

/// The far side of a pocket, with an opening in it unless it is wholly `closed`.
fn pocket(edge: &SurfaceEdge, closed: f64, dials: &Dials) -> Vec<Polygon> {
    let hole = edge.drawn();
    let centre = (hole.iter().map(|at| at.to_vec2()).sum::<Vec2>() / hole.len() as f64).to_point();
    // It runs on under the liquid, so that no background shows between the two.
    let whole = edge.vertices.iter().rev().map(|vertex| vertex.drawn() - vertex.normal * dials.kernel().step).collect();
    let opening = (closed < 1.0).then(|| hole.iter().map(|&at| at.lerp(centre, closed)).collect());
    [whole].into_iter().chain(opening).collect()
}
