//! In-betweens, made from the records on either side.

mod gas;
mod particles;
mod strands;

use glam::Vec2;
use rayon::prelude::*;

use super::record::{FloatPose, Particle, Record, Role};
use crate::geom::similar::nearest_turn;
use crate::scene::Scene;
use strands::Strand;

/// The take `fraction` of the way from one record to the next.
pub fn between(before: &Record, after: &Record, fraction: f64, scene: &Scene) -> Record {
    let seconds = scene.canvas.fps.recip();
    let fall = scene.world.gravity.within(before.frame, fraction).map(|pull| (-0.5 * pull * seconds * seconds) as f32);
    let span = Tween { fraction: fraction as f32, seconds: seconds as f32, fall: fall.into() };
    Record::between([before, after], span, scene)
}

/// A moment within one frame.
#[derive(Clone, Copy)]
pub struct Tween {
    pub fraction: f32,
    /// The length of the frame.
    seconds: f32,
    /// How free fall bows from its chord.
    fall: Vec2,
}

impl Tween {
    pub fn mix(self, from: f32, to: f32) -> f32 {
        from + (to - from) * self.fraction
    }

    /// The place on the arc between two places, each with its velocity. Free fall gives its parabola exactly.
    pub fn arc(self, [from, leaving]: [Vec2; 2], [to, arriving]: [Vec2; 2]) -> Vec2 {
        let (bow, chord) = (0.5 * (leaving - arriving) * self.seconds, (to - from).abs());
        // Only gravity may carry it past either end. If it has struck something, that would be through the wall.
        let bow = bow.clamp((-chord).min(self.fall), chord.max(self.fall));
        from.lerp(to, self.fraction) + bow * (self.fraction * (1.0 - self.fraction))
    }

    pub(super) fn liquid(self, [before, after]: [&Record; 2], scene: &Scene) -> Vec<Particle> {
        let is_steered =
            before.liquid.particles.iter().chain(&after.liquid.particles).any(|it| it.role == Role::Strand);
        let strands = if is_steered { Strand::all(scene, before, after) } else { Vec::new() };
        let (before, after) = (&before.liquid.particles, &after.liquid.particles);
        let mut by_id: Vec<(u64, usize)> = after.iter().zip(0..).map(|(later, index)| (later.id, index)).collect();
        by_id.par_sort_unstable();
        let successor = |particle: &Particle| {
            let from = &by_id[by_id.partition_point(|&(id, _)| id < particle.id)..];
            let mut same_id = from.iter().take_while(|&&(id, _)| id == particle.id).map(|&(_, index)| index);
            // A loop shows one particle at several ages, and each goes on to the place that it is heading for.
            let heading_for = Vec2::from(particle.position) + Vec2::from(particle.velocity) * self.seconds;
            let first = same_id.next()?;
            let gap = |index: usize| heading_for.distance_squared(after[index].position.into());
            let nearest = same_id.fold(first, |best, index| if gap(index) < gap(best) { index } else { best });
            (after[nearest].age > particle.age - self.seconds).then_some(nearest)
        };
        let successors: Vec<Option<usize>> = before.par_iter().map(successor).collect();
        let mut is_new = vec![true; after.len()];
        successors.iter().flatten().for_each(|&index| is_new[index] = false);
        let old = before.iter().zip(successors).map(|(particle, successor)| match successor {
            Some(index) => {
                let (ends, mixed) = ([particle, &after[index]], self.carried(particle, &after[index]));
                strands.iter().find_map(|strand| strand.carried(self, ends, mixed)).unwrap_or(mixed)
            }
            None => coasted(particle, self.fraction * self.seconds, 1.0 - self.fraction),
        });
        let new = after.iter().zip(is_new).filter_map(|(particle, is_new)| {
            // One that was born within the frame appears whole on its own birth; one that a loop brings in grows.
            let left = if particle.age > 1.5 * self.seconds { self.fraction } else { 1.0 };
            let new = coasted(particle, (self.fraction - 1.0) * self.seconds, left);
            let on_its_stroke = || strands.iter().find_map(|strand| strand.fed(self, particle, new)).unwrap_or(new);
            is_new.then(on_its_stroke).filter(|new| new.age >= 0.0)
        });
        old.chain(new).collect()
    }

    pub(super) fn float(self, from: &FloatPose, to: &FloatPose) -> FloatPose {
        let narrow = |pair: [f64; 2]| Vec2::from(pair.map(|number| number as f32));
        let [leaving, arriving] = [from, to].map(|end| [end.centre, end.velocity].map(narrow));
        // At the seam of a loop it may be whole turns back.
        let expected = 0.5 * (from.spin + to.spin) * f64::from(self.seconds);
        let turn = expected + nearest_turn(to.rotation - from.rotation - expected);
        let rotation = from.rotation + turn * f64::from(self.fraction);
        FloatPose { centre: self.arc(leaving, arriving).as_dvec2().into(), rotation, ..*from }
    }

    fn carried(self, from: &Particle, to: &Particle) -> Particle {
        let [leaving, arriving] = [from, to].map(|end| [end.position, end.velocity].map(Vec2::from));
        Particle {
            position: self.arc(leaving, arriving).into(),
            velocity: leaving[1].lerp(arriving[1], self.fraction).into(),
            shift: [0, 1].map(|axis| self.mix(from.shift[axis], to.shift[axis])),
            weight: self.mix(from.weight, to.weight),
            age: self.mix(from.age, to.age),
            alone: self.mix(from.alone, to.alone),
            impact: self.mix(from.impact, to.impact),
            flown: self.mix(from.flown, to.flown),
            launch: [0, 1].map(|axis| self.mix(from.launch[axis], to.launch[axis])),
            landed: self.mix(from.landed, to.landed),
            thrown: self.mix(from.thrown, to.thrown),
            froth: self.mix(from.froth, to.froth),
            churned: self.mix(from.churned, to.churned.max(from.churned)),
            ..*if self.fraction < 0.5 { from } else { to }
        }
    }
}

/// A particle that only one of the records has, `seconds` on, with `left` of its weight.
fn coasted(particle: &Particle, seconds: f32, left: f32) -> Particle {
    let position = Vec2::from(particle.position) + Vec2::from(particle.velocity) * seconds;
    Particle { position: position.into(), age: particle.age + seconds, weight: particle.weight * left, ..*particle }
}

#[cfg(test)]
mod tests;
