//! What each particle carries from one record to the next: its flight, its part in a splash, and its froth.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::Impact;
use super::flow::is_steered;
use super::grid::{Means, Squares, flood, node};
use super::jets::Jets;
use super::scale::Scale;
use crate::geom::ease::{approach, smoothstep_between};
use crate::geom::field::Field;
use crate::geom::random;
use crate::stage::space::widen;
use crate::take::record::Particle;

/// Liquid comes to be held up as what pushes on it goes from one of these fractions of its weight to the other.
const BEARING: [f32; 2] = [0.3, 0.7];
/// Gravity weaker than this fraction of `Scale::pull` can't be told from noise. Liquid is then at rest or in flight by
/// its speed, between these two.
const WEIGHTLESS: f32 = 0.5;
const ADRIFT: [f32; 2] = [80.0, 240.0];
/// The rate at which a flight is forgotten on landing, and the time that a landing takes.
const FORGETTING: f32 = 12.0;
const LANDING_SECONDS: f32 = 0.1;
/// The change of velocity that traps air, in px/s on a 1080p canvas.
const CHURNING: f32 = 260.0;
/// The fewest particles worth a task.
const GRAIN: usize = 4096;

/// Finds a particle by its id. Serial numbers run on, so they fill a table evenly with no hashing.
struct ById<'a> {
    particles: &'a [Particle],
    /// One more than the index of the last particle in each slot, and of the one before each particle in its slot.
    last: Vec<u32>,
    earlier: Vec<u32>,
}

impl<'a> ById<'a> {
    fn new(particles: &'a [Particle]) -> Self {
        let mut last = vec![0; particles.len().next_power_of_two()];
        let link = |(particle, number): (&Particle, u32)| {
            let slot = Self::slot(particle, last.len());
            std::mem::replace(&mut last[slot], number)
        };
        Self { particles, earlier: particles.iter().zip(1..).map(link).collect(), last }
    }

    #[inline]
    fn slot(particle: &Particle, slots: usize) -> usize {
        particle.id.wrapping_add(random::mix(0, particle.maker())) as usize & (slots - 1)
    }

    #[inline]
    fn find(&self, like: &Particle) -> Option<&'a Particle> {
        let index = |number: u32| (number as usize).checked_sub(1);
        let chain =
            std::iter::successors(index(self.last[Self::slot(like, self.last.len())]), |&at| index(self.earlier[at]));
        chain.map(|at| &self.particles[at]).find(|particle| particle.id == like.id)
    }
}

/// Fills in the history of each of `now`. `touching` is whether each node is at a solid.
pub fn update(before: &[Particle], now: &mut [Particle], touching: &Field<bool>, impacts: &[Impact], scale: &Scale) {
    let (before, lattice) = (ById::new(before), touching.lattice);
    let places = Squares::of(lattice);
    let inherit = |particle: &mut Particle| (places.index(particle.position.into()), inherit(particle, &before, scale));
    let pushes: Vec<(Option<usize>, Vec3)> = now.par_iter_mut().with_min_len(GRAIN).map(inherit).collect();

    let (mut fill, mut push) = (Field::filled(lattice, 0.0), Field::filled(lattice, Vec3::ZERO));
    let share = (scale.spacing / scale.step).powi(2);
    for (index, own) in pushes.iter().filter_map(|&(index, own)| Some((index?, own))) {
        fill.values[index] += share;
        push.values[index] += own;
    }
    let (support, jets) = (support(&push, touching, scale), Jets::new(impacts, Means::of(&fill, scale.watched), scale));
    let has_weight = smoothstep_between(0.8 * WEIGHTLESS, WEIGHTLESS, scale.gravity.length() / scale.pull);
    let [slow, fast] = ADRIFT.map(|speed| speed * scale.speed);
    now.par_iter_mut().zip(pushes).with_min_len(GRAIN).for_each(|(particle, (index, own))| {
        let borne = if index.is_some() { support.at(widen(particle.position.into())) } else { bearing(own, scale) };
        let resting = (1.0 - has_weight) * smoothstep_between(fast, slow, Vec2::from(particle.velocity).length());
        let held = if is_steered(particle) { 1.0 } else { borne.max(resting) };
        fly(particle, held, scale.seconds);
        particle.thrown = jets.thrown(particle, held);
    });
}

/// Takes over what the particle had a frame ago. Returns the acceleration that it has had beyond gravity, and then 1;
/// or zeros if that isn't known.
fn inherit(particle: &mut Particle, before: &ById, scale: &Scale) -> Vec3 {
    let (was, seconds) = (before.find(particle), scale.seconds);
    let Particle { flown, launch, landed, thrown, froth, churned, .. } = was.copied().unwrap_or_default();
    let fading = 1.0 - approach(std::f32::consts::LN_2 / Particle::FROTH_HALF_LIFE, seconds);
    let is_churned = churned > 0.0 || particle.impact > CHURNING * scale.length;
    (particle.flown, particle.landed, particle.thrown) = (flown, landed, thrown);
    particle.launch = if flown > 0.0 { launch } else { particle.velocity };
    particle.froth = (froth * fading).max(particle.impact);
    particle.churned = if is_churned && churned < Particle::CHURN_SECONDS { churned + seconds } else { 0.0 };
    was.filter(|was| !is_steered(was) && !is_steered(particle)).map_or(Vec3::ZERO, |was| {
        ((Vec2::from(particle.velocity) - Vec2::from(was.velocity)) / seconds - scale.gravity).extend(1.0)
    })
}

fn fly(particle: &mut Particle, held: f32, frame: f32) {
    let seconds = frame.min(particle.age);
    let kept = particle.flown * (1.0 - approach(FORGETTING * held, seconds));
    particle.flown = (kept + seconds * (1.0 - 2.0 * held)).max(0.0);
    let most = seconds / LANDING_SECONDS;
    particle.landed += (held - particle.landed).clamp(-most, most);
}

/// How far a sum of pushes holds its particles up.
fn bearing(push: Vec3, scale: &Scale) -> f32 {
    let weight = scale.gravity.length().max(WEIGHTLESS * scale.pull);
    smoothstep_between(BEARING[0], BEARING[1], push.truncate().length() / (push.z.max(f32::EPSILON) * weight))
}

/// From 0 to 1 at each node: how far its liquid is held up by a solid, directly or through other liquid. A fountain
/// that piles up on itself pushes on itself, but stands on nothing.
fn support(push: &Field<Vec3>, touching: &Field<bool>, scale: &Scale) -> Field {
    let (lattice, width) = (push.lattice, push.lattice.width);
    // The rim is empty, so a blur may run on from one row into the next.
    let blur = |values: &[Vec3], stride: usize| {
        let or_nil = |index: usize| values.get(index).copied().unwrap_or_default();
        Vec::from_iter(
            (0..values.len()).map(|at| or_nil(at.wrapping_sub(stride)) + 2.0 * values[at] + or_nil(at + stride)),
        )
    };
    let blurred = blur(&blur(&push.values, 1), width);
    let inner = scale.watched.inset(-f64::from(scale.step));
    let is_footing = |&index: &usize| {
        touching.values[index] || push.values[index].z > 0.0 && !inner.contains(widen(node(lattice, index)))
    };
    let mut support = Field::filled(lattice, 0.0);
    flood(lattice, (0..blurred.len()).filter(is_footing), |index| {
        if support.values[index] > 0.0 || blurred[index].z == 0.0 {
            return false;
        }
        support.values[index] = if touching.values[index] { 1.0 } else { bearing(blurred[index], scale) };
        support.values[index] > 0.0
    });
    support
}
