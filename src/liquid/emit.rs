//! Makes liquid: bodies, streams and blobs.

use std::collections::HashSet;

use glam::{IVec2, Vec2};

use super::collide::Collider;
use super::particles::{Motion, ParticleState, Particles, Tag};
use super::{MAX_PARTICLES, SolveError};
use crate::geom::random;
use crate::stage::Stage;
use crate::stage::barriers::Barriers;
use crate::stage::burst::BurstFlight;
use crate::stage::emitters::{Emission, Fill, GOLDEN, Nozzle, disc};
use crate::stage::space::Space;

/// Steps whose multiples fill a square evenly, as those of the golden ratio fill a line (Roberts 2018).
const PLASTIC: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
/// A body leaves out each site that is within this many spacings of a particle.
const TAKEN: f32 = 0.9;

pub fn make_room(particles: &Particles, more: f64) -> Result<(), SolveError> {
    if particles.len() as f64 + more > MAX_PARTICLES as f64 { Err(SolveError::TooManyParticles) } else { Ok(()) }
}

/// Fills a body's shape, except where there is solid or liquid already.
pub fn fill(
    particles: &mut Particles,
    fill: &Fill,
    obstacles: &Barriers,
    space: &Space,
    time: f64,
) -> Result<(), SolveError> {
    make_room(particles, fill.site_count() as f64)?;
    let Some(first) = fill.sites().next() else { return Ok(()) };
    let on_lattice = |at: Vec2| (at - first) / space.spacing;
    let mut taken: HashSet<IVec2> = HashSet::new();
    let (low, high) = fill.sites().fold((first, first), |(low, high), site| (low.min(site), high.max(site)));
    let is_near = |at: &Vec2| at.cmpgt(low - space.spacing).all() && at.cmplt(high + space.spacing).all();
    for at in particles.living().map(|(motion, _)| motion.position).filter(is_near).map(on_lattice) {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|step| at.floor() + step);
        taken.extend(corners.into_iter().filter(|site| site.distance(at) < TAKEN).map(|site| site.as_ivec2()));
    }
    let no_sinks = Barriers::default();
    let (collider, maker) = (Collider::new(obstacles, &no_sinks, 1.0, space), particles.enrol(fill.key));
    let sites: Vec<Vec2> = fill.sites().filter(|&site| !taken.contains(&on_lattice(site).round().as_ivec2())).collect();
    let mut flights = fill.flights(&sites).into_iter();
    for site in sites {
        let mut motion =
            Motion { position: site, velocity: fill.velocity_at(site), gradients: fill.velocity_gradients() };
        let mut tag = Tag { liquid: fill.liquid, ..Tag::default() };
        if let Some(BurstFlight { velocity, shaping, seconds }) = flights.next() {
            motion.velocity += velocity;
            (tag.state, tag.holder) = (ParticleState::Gob { shaping, time_left: seconds }, Tag::NO_HOLDER);
        }
        launch(particles, maker, (motion, tag), site, &collider, time);
    }
    Ok(())
}

/// Adds a particle that is born at its position and has since flown to `to`, unless it is born in a solid.
pub fn launch(
    particles: &mut Particles,
    maker: usize,
    (mut motion, mut tag): (Motion, Tag),
    to: Vec2,
    collider: &Collider,
    born: f64,
) {
    if !collider.is_in_solid(motion.position) {
        collider.carry(&mut motion, &mut tag, to);
        if tag.state != ParticleState::Gone {
            return particles.add(maker, motion, tag, born);
        }
    }
    particles.maker(maker).made += 1;
}

/// Adds what a source made during the sub-step. Each particle has its own moment of birth, so there are no puffs.
pub fn pour(
    particles: &mut Particles,
    nozzle: &Nozzle,
    stage: &Stage,
    collider: &Collider,
    space: &Space,
) -> Result<(), SolveError> {
    let (maker, dt) = (particles.enrol(nozzle.key), f64::from(stage.dt));
    let area = f64::from(space.spacing * space.spacing);
    let (due, each) = match nozzle.emission {
        Emission::Stream(rate) => (rate * dt / area, 1.0),
        Emission::Blobs(rate) => (rate * dt, std::f64::consts::PI * f64::from(nozzle.radius * nozzle.radius) / area),
    };
    // The first is due at once. The allowance keeps one that is due just as the sub-step ends for the next.
    let first = -particles.maker(maker).owed;
    let count = (due - first - 1e-4).ceil().max(0.0);
    particles.maker(maker).owed += due - count;
    make_room(particles, count * each)?;

    let key = random::mix(stage.seed, nozzle.key);
    let blob = if count > 0.0 && matches!(nozzle.emission, Emission::Blobs(_)) {
        disc(each, nozzle.radius)
    } else {
        Vec::new()
    };
    for index in 0..count as u64 {
        let t = ((first + index as f64) / due).clamp(0.0, 1.0) as f32;
        let (at, velocity) = (nozzle.at[0].lerp(nozzle.at[1], t), nozzle.velocity[0].lerp(nozzle.velocity[1], t));
        let flown = (1.0 - t) * stage.dt;
        let now = velocity + stage.gravity * flown;
        let in_stream = match nozzle.emission {
            Emission::Stream(_) => Some(place_in_stream(key, particles.maker(maker).made, nozzle, velocity)),
            Emission::Blobs(_) => None,
        };
        for offset in blob.iter().copied().chain(in_stream) {
            let particle = (Motion::new(at + offset, now), Tag { liquid: nozzle.liquid, ..Tag::default() });
            let born = stage.time + f64::from(t) * dt;
            launch(particles, maker, particle, at + offset + 0.5 * (velocity + now) * flown, collider, born);
        }
    }
    Ok(())
}

/// Where in the nozzle the particle with this serial number is born.
fn place_in_stream(key: u64, serial: u64, nozzle: &Nozzle, velocity: Vec2) -> Vec2 {
    let spread = |step: f64, salt: u64| (serial as f64 * step + f64::from(random::unit(key, salt))).fract() as f32;
    if let Some(half_width) = nozzle.half_width(velocity) {
        return velocity.normalize().perp() * half_width * (2.0 * spread(GOLDEN, 0) - 1.0);
    }
    let (sin, cos) = libm::sincosf(std::f32::consts::TAU * spread(PLASTIC[0], 1));
    Vec2::new(cos, sin) * nozzle.radius * spread(PLASTIC[1], 2).sqrt()
}
