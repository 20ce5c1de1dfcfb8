//! What each particle carries from one record to the next: its flight, its part in a splash, and its froth.

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::Impact;
use super::flow::{is_steered, lattice_round};
use super::grid::{Means, Squares, blurred, flood, node};
use super::jets::{self, Jets};
use super::scale::Scale;
use super::solids::Solids;
use crate::geom::ease::{approach, smoothstep_between};
use crate::geom::field::{Field, Lattice};
use crate::geom::random;
use crate::stage::space::widen;
use crate::take::record::{Particle, Role};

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
/// A current faster than the first, in px/s on a 1080p canvas, froths by this fraction of the excess.
const RUNNING: (f32, f32) = (250.0, 0.45);
/// Liquid this many steps from a solid clings to it.
const CLINGING: f32 = 1.0;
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
        let mut at = index(self.last[Self::slot(like, self.last.len())])?;
        while self.particles[at].id != like.id {
            at = index(self.earlier[at])?;
        }
        Some(&self.particles[at])
    }
}

/// What the grids need of a particle.
#[derive(Clone, Copy)]
struct Sample {
    at: Vec2,
    /// The acceleration that it has had beyond gravity, and then 1; or zeros if that isn't known.
    push: Vec3,
    /// It lay in a pool or on a solid, and isn't on its way out.
    was_settled: bool,
}

/// Fills in the history of each of `now`. Returns the lattice round them.
pub fn update(
    before: &[Particle],
    now: &mut [Particle],
    impacts: &[Impact],
    solids: &Solids,
    scale: &Scale,
) -> Lattice {
    let before = ById::new(before);
    let fading = 1.0 - approach(std::f32::consts::LN_2 / Particle::FROTH_HALF_LIFE, scale.seconds);
    let inherit = |particle: &mut Particle| inherit(particle, &before, fading, scale);
    let samples: Vec<Sample> = now.par_iter_mut().with_min_len(GRAIN).map(inherit).collect();

    let lattice = lattice_round(samples.iter().map(|sample| sample.at), scale);
    let (mut sums, places) = (Field::filled(lattice, Vec4::ZERO), Squares::of(lattice));
    let share = (scale.spacing / scale.step).powi(2);
    for (index, sample) in samples.iter().filter_map(|sample| Some((places.index(sample.at)?, sample))) {
        sums.values[index] += sample.push.extend(share);
    }
    let support = support(&sums, &solids.touching(lattice, CLINGING * scale.step), scale);
    let is_firm = blurred(&support.map(|support| 1.0 - support)).map(|slack| slack == 0.0);
    let jets = Jets::new(impacts, Means::of(&sums.map(|sum| sum.w), scale.watched), scale);
    let has_weight = smoothstep_between(0.8 * WEIGHTLESS, WEIGHTLESS, scale.gravity.length() / scale.pull);
    let [slow, fast] = ADRIFT.map(|speed| speed * scale.speed);
    now.par_iter_mut().zip(samples).with_min_len(GRAIN).for_each(|(particle, sample)| {
        let borne = match places.index(sample.at) {
            Some(index) if sample.was_settled && is_firm.values[index] => return,
            Some(_) => support.at(widen(sample.at)),
            None => bearing(sample.push, scale),
        };
        let resting = (1.0 - has_weight) * smoothstep_between(fast, slow, Vec2::from(particle.velocity).length());
        let held = if is_steered(particle) { 1.0 } else { borne.max(resting) };
        fly(particle, held, scale.seconds);
        particle.thrown = jets.thrown(particle, held);
    });
    lattice
}

/// Takes over what the particle had a frame ago. `fading` is the fraction of its froth that lasts.
#[inline]
fn inherit(particle: &mut Particle, before: &ById, fading: f32, scale: &Scale) -> Sample {
    let (was, unborn) = (before.find(particle), Particle::default());
    let &Particle { flown, launch, landed, thrown, froth, churned, .. } = was.unwrap_or(&unborn);
    let is_churned = churned > 0.0 || particle.impact > CHURNING * scale.length;
    (particle.flown, particle.landed, particle.thrown) = (flown, landed, thrown);
    particle.launch = if flown > 0.0 { launch } else { particle.velocity };
    let running = Vec2::from(particle.velocity).length() - RUNNING.0 * scale.length;
    let whipped = if particle.role == Role::Free { landed * RUNNING.1 * running } else { 0.0 };
    particle.froth = (froth * fading).max(particle.impact).max(whipped);
    particle.churned = if is_churned && churned < Particle::CHURN_SECONDS { churned + scale.seconds } else { 0.0 };
    let push = was.filter(|was| !is_steered(was) && !is_steered(particle)).map_or(Vec3::ZERO, |was| {
        ((Vec2::from(particle.velocity) - Vec2::from(was.velocity)) / scale.seconds - scale.gravity).extend(1.0)
    });
    let was_settled = flown == 0.0 && thrown == 0.0 && landed == 1.0 && !jets::is_rising(particle, scale);
    Sample { at: particle.position.into(), push, was_settled }
}

fn fly(particle: &mut Particle, held: f32, frame: f32) {
    let seconds = frame.min(particle.age);
    let kept = particle.flown * (1.0 - approach(FORGETTING * held, seconds));
    particle.flown = (kept + seconds * (1.0 - 2.0 * held)).max(0.0);
    let most = seconds / LANDING_SECONDS;
    particle.landed = held.max(particle.landed - most).min(particle.landed + most);
}

/// How far a sum of pushes holds its particles up.
fn bearing(push: Vec3, scale: &Scale) -> f32 {
    let weight = scale.gravity.length().max(WEIGHTLESS * scale.pull);
    smoothstep_between(BEARING[0], BEARING[1], push.truncate().length() / (push.z.max(f32::EPSILON) * weight))
}

/// From 0 to 1 at each node: how far its liquid is held up by a solid, directly or through other liquid. A fountain
/// that piles up on itself pushes on itself, but stands on nothing.
fn support(sums: &Field<Vec4>, touching: &Field<bool>, scale: &Scale) -> Field {
    let (lattice, push) = (sums.lattice, sums.map(Vec4::truncate));
    let blurred = blurred(&push).values;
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
