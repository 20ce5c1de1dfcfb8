//! In-betweens of particle sketches.

use super::Tween;
use crate::sketch::particles::{ParticleSnapshot, Record, Swarm};

impl Tween {
    pub fn swarms(self, before: &Record, after: &Record) -> Vec<Swarm> {
        let swarm = |later: &Swarm| {
            let earlier = before.swarms.iter().find(|earlier| earlier.emitter == later.emitter);
            let particles = self.particles(earlier.map_or(&[], |earlier| &earlier.particles), &later.particles);
            Swarm { emitter: later.emitter.clone(), particles }
        };
        after.swarms.iter().map(swarm).collect()
    }

    fn particles(self, before: &[ParticleSnapshot], after: &[ParticleSnapshot]) -> Vec<ParticleSnapshot> {
        let mut by_id: Vec<(u64, usize)> = after.iter().zip(0..).map(|(later, index)| (later.id, index)).collect();
        by_id.sort_unstable();
        let mut is_new = vec![true; after.len()];
        let old = before.iter().map(|particle| {
            let same_id = by_id[by_id.partition_point(|&(id, _)| id < particle.id)..].iter();
            // A loop shows one particle at several ages.
            let successor = (same_id.take_while(|&&(id, _)| id == particle.id).map(|&(_, index)| index))
                .find(|&index| (after[index].age - particle.age - self.seconds).abs() < 0.5 * self.seconds);
            successor.into_iter().for_each(|index| is_new[index] = false);
            successor.map_or_else(|| self.dying(particle), |index| self.particle(particle, &after[index]))
        });
        let mut particles: Vec<ParticleSnapshot> = old.collect();
        let new = after.iter().zip(is_new).filter(|&(_, is_new)| is_new);
        particles.extend(
            new.map(|(particle, _)| coasted(particle, (self.fraction - 1.0) * self.seconds)).filter(|it| it.age >= 0.0),
        );
        particles
    }

    fn particle(self, from: &ParticleSnapshot, to: &ParticleSnapshot) -> ParticleSnapshot {
        ParticleSnapshot {
            position: self.arc([from.position, from.velocity], [to.position, to.velocity]),
            velocity: from.velocity.lerp(to.velocity, self.fraction),
            facing: from.facing.lerp(to.facing, self.fraction).normalize_or(to.facing),
            turn: self.mix(from.turn, to.turn),
            age: self.mix(from.age, to.age),
            ..*from
        }
    }

    /// It lasts until whatever is born of its death appears, and shrinks, since it may have ended on a wall.
    fn dying(self, particle: &ParticleSnapshot) -> ParticleSnapshot {
        let seconds = (self.fraction * self.seconds).min(particle.life - particle.age);
        ParticleSnapshot { radius: particle.radius * (1.0 - self.fraction), ..coasted(particle, seconds) }
    }
}

fn coasted(particle: &ParticleSnapshot, seconds: f32) -> ParticleSnapshot {
    ParticleSnapshot {
        position: particle.position + particle.velocity * seconds,
        age: particle.age + seconds,
        ..*particle
    }
}
