//! Eases liquid that stays, so that it ends a lap as it began it.
//!
//! Its drift is taken out over the lap, which leaves it with nearly the outline that it began with. The lap then opens with
//! the particles that the take goes on to, which hand their weight over to the lap's own.

use std::collections::HashMap;

use glam::Vec2;

use super::drift::Drift;
use super::movers::Movers;
use crate::take::cycle::Lap;
use crate::take::record::Particle;

/// How long liquid that arrives takes to be eased like the rest, so that a stream stays joined to its pool.
const JOINING_SECONDS: f32 = 0.25;

/// `staying` has the particles that stay on each frame of the lap, and on the frames after it over which to hand over.
/// `movers` has as many frames.
pub fn close(lap: &Lap, movers: &[Movers], staying: Vec<Vec<Particle>>) -> Vec<Vec<Particle>> {
    let (clock, spacing) = (lap.clock, lap.records[0].liquid.spacing);
    let drift = drift(lap, [0, clock.length].map(|time| (&movers[time], &staying[time][..])));

    let mut arrivals = HashMap::new();
    let mut frames = Vec::from_iter(staying.into_iter().enumerate().map(|(time, particles)| {
        particles.iter().for_each(|particle| _ = arrivals.entry(particle.id).or_insert(time));
        let eased = movers[time].filled(particles, spacing).into_iter().map(|(particle, holder)| {
            let arrival = arrivals.get(&particle.id).filter(|&&arrival| arrival > 0);
            let joined = arrival.map_or(1.0, |arrival| (time - arrival) as f32 / (JOINING_SECONDS * clock.fps));
            (drift.apply(particle, clock.progress(time).min(1.0) * joined.min(1.0)), holder)
        });
        let shown = eased.filter(|(particle, holder)| !movers[time].covers(particle, *holder));
        Vec::from_iter(shown.map(|(particle, _)| particle))
    }));
    let after = frames.split_off(clock.length);
    for (time, (own, after)) in frames.iter_mut().zip(after).enumerate() {
        *own = hand_over(after, own, clock.handed_over(time), spacing);
    }
    frames
}

/// From the solids and the liquid at the start of the lap, and those at its end.
pub fn drift(lap: &Lap, ends: [(&Movers, &[Particle]); 2]) -> Drift {
    let spacing = lap.records[0].liquid.spacing;
    let [starts, ends] = ends.map(|(movers, particles)| {
        Vec::from_iter(movers.filled(particles.to_vec(), spacing).into_iter().map(|(particle, _)| particle))
    });
    Drift::between(&ends, &starts, spacing, lap.scene.world_bounds())
}

/// The liquid when the fraction `t` of its weight has gone from one set of particles to another. A particle that both have
/// at nearly one place stays one particle.
fn hand_over(from: Vec<Particle>, to: &[Particle], t: f32, spacing: f32) -> Vec<Particle> {
    let index: HashMap<u64, usize> = to.iter().zip(0..).map(|(particle, index)| (particle.id, index)).collect();
    let mut shown = Vec::from_iter(to.iter().map(|&particle| Particle { weight: particle.weight * t, ..particle }));
    for old in from {
        let (at, weight) = (Vec2::from(old.position), old.weight * (1.0 - t));
        match index.get(&old.id).map(|&index| &mut shown[index]) {
            Some(new) if at.distance(new.position.into()) < spacing => {
                (new.position, new.weight) = ((at + (Vec2::from(new.position) - at) * t).into(), new.weight + weight);
            }
            _ => shown.push(Particle { weight, ..old }),
        }
    }
    shown
}
