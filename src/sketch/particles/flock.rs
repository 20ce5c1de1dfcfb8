//! The boids of Reynolds 1987: each keeps its distance, matches its flockmates' motion, and makes for their middle.

use glam::Vec2;
use rayon::prelude::*;

use super::breed::{Breed, Ways};
use super::mote::{Lot, Mote, Urge};
use super::neighbours::Neighbours;
use super::solids::Solids;
use crate::geom::random;
use crate::interrupt::Interrupt;

/// A boid minds a sample of about this many, as a starling does, so a dense flock costs no more than a thin one.
const MINDED: usize = 32;
/// It keeps others between these shares of its sight away. If all wanted the same, a flock would set like a crystal.
const ROOM: [f32; 2] = [0.2, 0.4];
/// The rate of each urge at its full setting, each second.
const SEPARATION: f32 = 16.0;
const ALIGNMENT: f32 = 8.0;
const COHESION: f32 = 6.0;
const WANDER: f32 = 5.0;
const CRUISING: f32 = 2.5;
const DODGING: f32 = 14.0;
/// How far it looks ahead for solids, in seconds and at most in probes.
const FORESIGHT: (f32, u32) = (0.45, 10);

pub fn urge(motes: &[Mote], breeds: &[Breed], solids: &Solids, urges: &mut [Urge], interrupt: &Interrupt) {
    let sight = motes.iter().map(|mote| mote.breed(breeds).ways.sight).fold(0.0, f32::max);
    let grid = |reach: f32| Neighbours::new(motes.iter().map(|mote| mote.phase.position), reach);
    let (far, near) = rayon::join(|| grid(sight), || grid(ROOM[1] * sight));
    let seen: Vec<(Vec2, u16)> = motes.iter().map(|mote| (mote.phase.velocity, mote.brood)).collect();
    urges.par_iter_mut().zip(motes).enumerate().with_min_len(256).for_each(|(own, (urge, mote))| {
        if interrupt.poll_at(own) {
            return;
        }
        let (breed, at, velocity) = (mote.breed(breeds), mote.phase.position, mote.phase.velocity);
        let Ways { cruise, sight, separation, alignment, cohesion, wander, .. } = breed.ways;
        let lot = random::mix(mote.id, mote.age.to_bits().into());

        let (mut mates, mut middle, mut motion, mut crowding) = (0.0_f32, Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        far.around(own, at, MINDED, lot, |other, way| {
            let (theirs, brood) = seen[other];
            if way.length_squared() < sight * sight && breeds[usize::from(brood)].group == breed.group {
                (mates, middle, motion) = (mates + 1.0, middle + way, motion + theirs - velocity);
            }
        });
        let room = sight * (ROOM[0] + (ROOM[1] - ROOM[0]) * mote.lot(Lot::Room).abs());
        near.around(own, at, MINDED, lot, |_, way| {
            crowding -= way * (way.length().max(1e-3).recip() - room.recip()).max(0.0);
        });

        let heading = velocity.normalize_or(mote.facing);
        urge.push +=
            (motion * (ALIGNMENT * alignment) + middle * (COHESION * cohesion * cruise / sight)) / mates.max(1.0);
        urge.push += crowding.clamp_length_max(2.0) * (SEPARATION * separation * cruise);
        urge.push += heading.perp() * (WANDER * wander * cruise * whim(mote));
        urge.towards(heading * (cruise * (1.0 + 0.1 * mote.lot(Lot::Pace))), CRUISING);
        if breed.emitter.solid {
            urge.push += dodge(at, velocity, solids) * (DODGING * velocity.length());
        }
    });
}

/// From -1 to 1, changing smoothly about twice a second.
fn whim(mote: &Mote) -> f32 {
    let beat = 2.0 * mote.age + mote.lot(Lot::Whim) + 1.0;
    let [last, next] = [0, 1].map(|later| random::signed(!mote.id, beat as u64 + later));
    last + (next - last) * beat.fract()
}

/// The way to swerve from the first solid ahead: the nearer it is, the harder, up to 1.
fn dodge(at: Vec2, velocity: Vec2, solids: &Solids) -> Vec2 {
    let ahead = (velocity * FORESIGHT.0).clamp_length_max(1.8 * solids.horizon() * FORESIGHT.1 as f32);
    let probes = (ahead.length() / (1.8 * solids.horizon())).ceil().max(1.0);
    let swerve = (0..=probes as u32).map(|probe| probe as f32 / probes).find_map(|share| {
        let (_, away) = solids.nearest(at + ahead * share).filter(|(_, away)| away.dot(velocity) < 0.0)?;
        let aside = velocity.perp().normalize_or_zero();
        Some((0.3 * away + aside * aside.dot(away).signum()) * (1.0 - 0.8 * share) * -away.dot(velocity.normalize()))
    });
    swerve.unwrap_or_default()
}
