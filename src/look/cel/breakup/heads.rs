//! A slice of liquid in free fall keeps the shape that it was made with. So a dropped ball is given a tail, and the
//! flat front of a stream a round head, each as one comma.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use kurbo::{Shape, Vec2};

use super::Flight;
use super::commas::Comma;
use crate::geom::fit::direction;
use crate::look::cel::dials::Dials;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Subject, position, velocity};
use crate::scene::kinds::Kind;
use crate::take::record::Particle;

settings! {
    HEAD: HeadSettings {
        /// Either grows by its age, and goes by wear and by the dissolve.
        grown: Smoothstep = Smoothstep(0.0, 0.15),
        unworn: Smoothstep = Smoothstep(0.4, 0.1),
        undissolved: Smoothstep = Smoothstep(0.15, 0.0),
        /// A ball: by its radius, since a small one is a gob; and by how far its area is from that of a disc that the
        /// animator drew. Its own shape can't say, since that is lost as it lands.
        large: Smoothstep = Smoothstep(24.0, 36.0),
        alike: Smoothstep = Smoothstep(0.3, 0.12),
        /// The least area of a disc, over that of a circle with the same perimeter. A square has 0.79.
        round: f64 = 0.93,
        /// Its tail in radii, by speed times `stretch`.
        fast: Smoothstep = Smoothstep(50.0, 1000.0),
        tail: Lerp = Lerp(0.8, 3.0),
        /// A stream: how much a particle counts, by its distance from the front.
        front: Smoothstep = Smoothstep(30.0, 0.0),
        /// The head's radius in the stream's half-widths, and the most; its tail in radii.
        swell: f64 = 1.45,
        max_radius: f64 = 60.0,
        neck: f64 = 5.0,
        /// It is centred this many radii behind the front, as that is drawn.
        sunk: f64 = 0.3,
        /// By the area of the front, in squares of its width. It shrinks as that lands.
        whole: Smoothstep = Smoothstep(0.0, 0.15),
    }
}

/// Weighted means over some particles.
struct Lump {
    area: f64,
    centre: Vec2,
    velocity: Vec2,
    /// The variance of their places across the motion.
    spread: f64,
    size: f64,
}

impl Lump {
    fn of(flights: &[&Flight], weight: impl Fn(&Particle) -> f64, dials: &Dials) -> Option<Self> {
        let weight = |flight: &Flight| {
            let Particle { weight: own, landed, .. } = *flight.particle;
            weight(flight.particle) * flight.first * f64::from(own * (1.0 - landed))
        };
        let weighed = Vec::from_iter(flights.iter().map(|&flight| (flight, weight(flight))).filter(|it| it.1 > 0.0));
        let total = Some(weighed.iter().map(|it| it.1).sum::<f64>()).filter(|&total| total > 0.0)?;
        let mean = |of: &dyn Fn(&Flight) -> Vec2| weighed.iter().map(|it| of(it.0) * it.1).sum::<Vec2>() / total;
        let (centre, velocity) = (mean(&|it| position(it.particle).to_vec2()), mean(&|it| velocity(it.particle)));
        let spread = mean(&|it| {
            let (offset, way) = (position(it.particle).to_vec2() - centre, direction(velocity));
            Vec2::new(offset.cross(way).powi(2), 0.0)
        });
        let Vec2 { x: age, y: wear } = mean(&|it| Vec2::new(it.particle.age.into(), it.wear));
        let size = HEAD.grown.at(age) * HEAD.unworn.at(wear);
        Some(Self { area: total * dials.spacing.powi(2), centre, velocity, spread: spread.x, size })
    }
}

/// One for each body or source that has liquid on its first flight.
pub fn heads(flights: &[Flight], subject: &Subject, dials: &Dials) -> Vec<Comma> {
    let left = HEAD.undissolved.at(subject.scene.notes.dissolve.within(subject.frame, 0.0));
    let mut by_maker = BTreeMap::<u64, Vec<&Flight>>::new();
    for flight in flights.iter().filter(|flight| flight.first > 0.0) {
        by_maker.entry(flight.particle.maker()).or_default().push(flight);
    }
    if by_maker.is_empty() {
        return Vec::new();
    }
    // How many particles each has, in the air or not, and the age of the oldest.
    let mut made: BTreeMap<u64, (f64, f32)> = by_maker.keys().map(|&maker| (maker, (0.0, 0.0))).collect();
    for particle in subject.particles() {
        if let Some((count, oldest)) = made.get_mut(&particle.maker()) {
            (*count, *oldest) = (*count + 1.0, oldest.max(particle.age));
        }
    }
    let discs = discs(subject);
    let head = |(maker, own): (&u64, &Vec<&Flight>)| match (own[0].is_of_a_body, made[maker]) {
        (true, (count, _)) => ball(own, count * dials.spacing.powi(2), &discs, left, dials),
        (false, (_, oldest)) => front(own, oldest, left, dials),
    };
    by_maker.iter().filter_map(head).filter(|comma| comma.radius() > 0.0).collect()
}

/// The areas of the scene's round bodies.
fn discs(subject: &Subject) -> Vec<f64> {
    let bodies = subject.scene.posed_elements().filter(|element| matches!(element.kind, Kind::Body(_)));
    let outlines = bodies.map(|body| body.outline(body.span(subject.scene.start())[0]));
    let measures = outlines.map(|outline| (outline.area().abs(), outline.perimeter(0.1)));
    measures.filter(|(area, around)| 4.0 * PI * area > HEAD.round * around * around).map(|(area, _)| area).collect()
}

/// `whole` is the body's area, with what has landed.
fn ball(flights: &[&Flight], whole: f64, discs: &[f64], left: f64, dials: &Dials) -> Option<Comma> {
    let alike = discs.iter().map(|disc| HEAD.alike.at((whole / disc - 1.0).abs())).reduce(f64::max)?;
    let Lump { area, centre, velocity, size, .. } = Lump::of(flights, |_| 1.0, dials)?;
    let size = size * left * alike * HEAD.large.at((whole / PI).sqrt() / dials.unit);
    let radius = size * (area / PI).sqrt();
    let tail = radius * HEAD.tail.at(HEAD.fast.at(dials.speed(velocity) * dials.stretch));
    Some(Comma::straight(flights[0].particle, centre.to_point(), velocity, [radius, tail], dials))
}

fn front(flights: &[&Flight], oldest: f32, left: f64, dials: &Dials) -> Option<Comma> {
    let behind = |particle: &Particle| f64::from(oldest - particle.age) * dials.speed(velocity(particle));
    let Lump { area, centre, velocity, spread, size } = Lump::of(flights, |it| HEAD.front.at(behind(it)), dials)?;
    let half_width = (3.0 * spread).sqrt().max(dials.spacing);
    let whole = HEAD.whole.at(area / (2.0 * half_width).powi(2));
    let radius = (HEAD.swell * half_width).min(HEAD.max_radius * dials.unit) * size * left * whole;
    let head = centre.to_point() + direction(velocity) * (dials.kernel().smear - HEAD.sunk * radius) * size;
    let tail = (HEAD.neck * radius).min(velocity.length() * f64::from(oldest) * 0.5);
    let leader = flights.iter().max_by(|one, other| one.particle.age.total_cmp(&other.particle.age))?;
    Some(Comma::straight(leader.particle, head, velocity, [radius, tail], dials))
}
