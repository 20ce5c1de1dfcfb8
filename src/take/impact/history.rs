//! What each particle carries from one record to the next: its flight, its part in a splash, and its froth.

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::Impact;
use super::flow::{Flow, is_steered, lattice_round};
use super::grid::{Squares, blurred, flood, node};
use super::ids::{self, IdTable};
use super::jets::{self, Jets};
use super::scale::Scale;
use super::solids::Solids;
use crate::geom::ease::{approach, smoothstep_between};
use crate::geom::field::{Field, Lattice};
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
/// The same in a pose that stands on something, by the speed at which liquid pitches over: a lip is white, and a neck that
/// rears is clear.
const PITCHING: (f32, f32) = (130.0, 0.8);
/// The weight of a speed upwards, which counts against that.
const RISING: f32 = 0.6;
/// Liquid this many steps from a solid clings to it.
const CLINGING: f32 = 1.0;
/// A square was a pocket of air if it was emptier than the first, and those within `POCKET` steps were fuller than the
/// second. Liquid that fills it has trapped some.
const TRAPPING: [f32; 2] = [0.25, 0.72];
const POCKET: f32 = 3.5;
/// The fewest particles worth a task.
const GRAIN: usize = 4096;

/// The liquid of the record before.
pub struct Earlier<'a> {
    pub particles: &'a [Particle],
    pub ids: &'a IdTable,
    pub flow: &'a Flow,
}

/// What the grids need of a particle.
#[derive(Clone, Copy)]
struct Sample {
    at: Vec2,
    /// The acceleration that it has had beyond gravity, if that is known.
    push: Vec2,
    is_push_known: bool,
    /// It lay in a pool or on a solid.
    was_settled: bool,
    is_rising: bool,
    hash: u32,
}

/// What all particles share in one frame.
struct Inheritance<'a> {
    earlier: &'a Earlier<'a>,
    /// The fraction of its froth that lasts.
    fading: f32,
    per_second: f32,
    scale: &'a Scale,
}

/// What `blurred` makes of ones.
const WHOLE: f32 = 16.0;

/// Fills in the history of each of `now`. Returns the lattice round them, and the table of their ids.
pub fn update(
    earlier: &Earlier,
    now: &mut [Particle],
    impacts: &[Impact],
    solids: &Solids,
    scale: &Scale,
) -> (Lattice, IdTable) {
    let fading = 1.0 - approach(std::f32::consts::LN_2 / Particle::FROTH_HALF_LIFE, scale.seconds);
    let inheritance = Inheritance { earlier, fading, per_second: scale.seconds.recip(), scale };
    let samples: Vec<Sample> = now.par_iter_mut().with_min_len(GRAIN).map(|one| inheritance.pass_on(one)).collect();

    let lattice = lattice_round(samples.iter().map(|sample| sample.at), scale);
    let (mut sums, places) = (Field::filled(lattice, Vec4::ZERO), Squares::of(lattice));
    let (share, mut is_stirred) = ((scale.spacing / scale.step).powi(2), vec![false; sums.values.len()]);
    for sample in &samples {
        let Some(index) = places.index(sample.at) else { continue };
        sums.values[index] += sample.weighed().extend(share);
        is_stirred[index] |= sample.is_rising | !sample.was_settled;
    }
    let support = support(&sums, &solids.touching(lattice, CLINGING * scale.step), scale);
    let (round, fill) = (blurred(&support).values, sums.map(|sum| sum.w));
    let is_stirred = |index: usize| is_stirred[index] || fill.values[index] > 0.0 && round[index] < WHOLE;
    let (jets, is_trapping) = (Jets::new(impacts, &fill, is_stirred, scale), trapping(&fill, earlier.flow, scale));
    let has_weight = smoothstep_between(0.8 * WEIGHTLESS, WEIGHTLESS, scale.gravity.length() / scale.pull);
    let [slow, fast] = ADRIFT.map(|speed| speed * scale.speed);
    let finish = |particle: &mut Particle, sample: &Sample| {
        let square = places.index(sample.at);
        if square.is_some_and(|index| is_trapping[index]) && particle.churned == 0.0 {
            particle.churned = scale.seconds;
        }
        if particle.role == Role::Posed {
            particle.froth =
                particle.froth.max(square.map_or(0.0, |index| round[index] / WHOLE) * pitched(particle, scale));
        }
        let mut held = match square {
            Some(index) if round[index] == WHOLE && sample.was_settled && !jets.is_in(index) => return,
            Some(index) if round[index] == WHOLE || round[index] == 0.0 => round[index] / WHOLE,
            Some(_) => places.sample(&support.values, sample.at),
            None => bearing(sample.weighed(), scale),
        };
        if is_steered(particle) {
            held = 1.0;
        } else if has_weight < 1.0 {
            held =
                held.max((1.0 - has_weight) * smoothstep_between(fast, slow, Vec2::from(particle.velocity).length()));
        }
        fly(particle, held, scale.seconds);
        particle.thrown = jets.thrown(particle, square, held);
    };
    now.par_chunks_mut(GRAIN).zip(samples.par_chunks(GRAIN)).for_each(|(particles, samples)| {
        particles.iter_mut().zip(samples).for_each(|(particle, sample)| finish(particle, sample));
    });
    (lattice, IdTable::new(samples.iter().map(|sample| sample.hash)))
}

impl Sample {
    /// Its push and then 1, or zeros.
    #[inline]
    fn weighed(&self) -> Vec3 {
        self.push.extend(f32::from(self.is_push_known))
    }
}

impl Inheritance<'_> {
    /// Gives a particle what it had a frame ago.
    #[inline]
    fn pass_on(&self, particle: &mut Particle) -> Sample {
        let (scale, velocity, unborn) = (self.scale, Vec2::from(particle.velocity), Particle::default());
        let was = self.earlier.ids.find(particle, self.earlier.particles);
        let &Particle { flown, launch, landed, thrown, froth, churned, .. } = was.unwrap_or(&unborn);
        let is_churned = (churned > 0.0) | (particle.impact > CHURNING * scale.length);
        (particle.flown, particle.landed, particle.thrown) = (flown, landed, thrown);
        particle.launch = if flown > 0.0 { launch } else { particle.velocity };
        let running = velocity.length() - RUNNING.0 * scale.length;
        let whipped = if particle.role == Role::Free { landed * RUNNING.1 * running } else { 0.0 };
        particle.froth = (froth * self.fading).max(particle.impact).max(whipped);
        particle.churned = if is_churned & (churned < Particle::CHURN_SECONDS) { churned + scale.seconds } else { 0.0 };
        let free = was.filter(|was| !is_steered(was) && !is_steered(particle));
        let push = free.map(|was| (velocity - Vec2::from(was.velocity)) * self.per_second - scale.gravity);
        // A pose bears its liquid's weight, and passes that on to whatever it stands on.
        let push = push.or((particle.role == Role::Posed).then_some(-scale.gravity));
        Sample {
            at: particle.position.into(),
            push: push.unwrap_or_default(),
            is_push_known: push.is_some(),
            was_settled: (flown == 0.0) & (thrown == 0.0) & (landed == 1.0),
            is_rising: jets::is_rising(particle, scale),
            hash: ids::hash(particle),
        }
    }
}

/// The froth of posed liquid that goes forward, and more so down.
#[inline]
fn pitched(particle: &Particle, scale: &Scale) -> f32 {
    let velocity = Vec2::from(particle.velocity);
    let (across, down) = (velocity.perp_dot(scale.up).abs(), -velocity.dot(scale.up));
    PITCHING.1 * (across + (RISING * down).max(down).min(across) - PITCHING.0 * scale.length)
}

#[inline]
fn fly(particle: &mut Particle, held: f32, frame: f32) {
    let seconds = frame.min(particle.age);
    let kept = if held > 0.0 { 1.0 - approach(FORGETTING * held, seconds) } else { 1.0 };
    particle.flown = (particle.flown * kept + seconds * (1.0 - 2.0 * held)).max(0.0);
    let most = seconds * LANDING_SECONDS.recip();
    particle.landed = held.max(particle.landed - most).min(particle.landed + most);
}

/// Whether each square has closed on a pocket of air since `before`. That leaves bubbles, however gently it is done.
fn trapping(fill: &Field, before: &Flow, scale: &Scale) -> Vec<bool> {
    let (was, shared) = (&before.squares, fill.lattice.bounds().intersect(before.squares.lattice.bounds()));
    let ([columns, rows], [old_columns, old_rows]) = (fill.lattice.within(shared), was.lattice.within(shared));
    let mut is_trapping = vec![false; fill.values.len()];
    for (row, old_row) in rows.zip(old_rows) {
        for (column, old_column) in columns.clone().zip(old_columns.clone()) {
            let index = row * fill.lattice.width + column;
            let is_deep = || {
                let (sum, count) = before.standing.roughly(node(fill.lattice, index), Vec2::splat(POCKET * scale.step));
                sum > TRAPPING[1] * count
            };
            is_trapping[index] = fill.values[index] > 2.0 * TRAPPING[0]
                && was.values[old_row * was.lattice.width + old_column].all().fill < TRAPPING[0]
                && is_deep();
        }
    }
    is_trapping
}

/// How far a sum of pushes holds its particles up.
fn bearing(push: Vec3, scale: &Scale) -> f32 {
    let weight = scale.gravity.length().max(WEIGHTLESS * scale.pull);
    smoothstep_between(BEARING[0], BEARING[1], push.truncate().length() / (push.z.max(f32::EPSILON) * weight))
}

/// From 0 to 1 at each node: how far its liquid is held up by a solid, directly or through other liquid. A fountain
/// that piles up on itself pushes on itself, but stands on nothing.
fn support(sums: &Field<Vec4>, touching: &Field<bool>, scale: &Scale) -> Field {
    let (lattice, round) = (sums.lattice, blurred(sums).values);
    let [columns, rows] = lattice.within(scale.watched.inset(-f64::from(scale.step)));
    let mut footings = Vec::new();
    for (row, (sums, touching)) in
        sums.values.chunks(lattice.width).zip(touching.values.chunks(lattice.width)).enumerate()
    {
        let is_outside = |column: usize| !rows.contains(&row) || !columns.contains(&column);
        let is_footing = |&column: &usize| touching[column] || is_outside(column) && sums[column].z > 0.0;
        footings.extend((0..lattice.width).filter(is_footing).map(|column| row * lattice.width + column));
    }
    let mut is_open = Vec::from_iter(round.iter().map(|sum| sum.z > 0.0));
    let mut support = Field::filled(lattice, 0.0);
    flood(lattice, footings, |index| {
        std::mem::take(&mut is_open[index]) && {
            support.values[index] = if touching.values[index] { 1.0 } else { bearing(round[index].truncate(), scale) };
            support.values[index] > 0.0
        }
    });
    support
}
