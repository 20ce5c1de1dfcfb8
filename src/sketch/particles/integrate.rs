//! Seven ways to take one step of x'' = a(x, v). They know nothing of what gives the acceleration.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::scene::kinds::particles::Integrator;

/// The adaptive method halves a step until two answers agree to this many pixels, but no more often than this.
const TOLERANCE: f32 = 0.01;
const MOST_HALVINGS: u8 = 5;
/// The implicit method stops when no velocity is further than this from its answer, in px/s.
const SETTLED: f32 = 1e-3;
const MOST_ITERATIONS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    pub position: Vec2,
    pub velocity: Vec2,
}

impl Phase {
    #[inline]
    fn moved(&self, velocity: Vec2, acceleration: Vec2, seconds: f32) -> Self {
        Self { position: self.position + velocity * seconds, velocity: self.velocity + acceleration * seconds }
    }
}

/// The acceleration of each particle in a state of the whole system.
pub type Accelerations<'a> = dyn FnMut(&[Phase]) -> Vec<Vec2> + 'a;

/// The state `h` seconds after `now`.
pub fn step(integrator: Integrator, now: &[Phase], h: f32, accelerate: &mut Accelerations) -> Vec<Phase> {
    match integrator {
        Integrator::ExplicitEuler => along(now, now, &accelerate(now), h),
        Integrator::SymplecticEuler => kick_and_drift(now, &accelerate(now), h),
        Integrator::ImplicitEuler => implicit_euler(now, h, accelerate),
        Integrator::Midpoint => {
            let middle = along(now, now, &accelerate(now), 0.5 * h);
            along(now, &middle, &accelerate(&middle), h)
        }
        Integrator::Verlet => verlet(now, h, accelerate),
        Integrator::Rk4 => runge_kutta(now, h, accelerate),
        Integrator::Adaptive => {
            let whole = runge_kutta(now, h, accelerate);
            refine(now, &whole, h, accelerate, MOST_HALVINGS)
        }
    }
}

/// Goes on from `now` at the rates found at `probe`.
fn along(now: &[Phase], probe: &[Phase], accelerations: &[Vec2], h: f32) -> Vec<Phase> {
    let rates = probe.iter().zip(accelerations);
    now.iter().zip(rates).map(|(now, (probe, &acceleration))| now.moved(probe.velocity, acceleration, h)).collect()
}

fn kick_and_drift(now: &[Phase], accelerations: &[Vec2], h: f32) -> Vec<Phase> {
    now.iter().zip(accelerations).map(|(now, &kick)| now.moved(now.velocity + kick * h, kick, h)).collect()
}

/// Velocity Verlet. The second kick sees a predicted velocity, which keeps it second order under drag.
fn verlet(now: &[Phase], h: f32, accelerate: &mut Accelerations) -> Vec<Phase> {
    let before = accelerate(now);
    let predict = |(now, &kick): (&Phase, &Vec2)| now.moved(now.velocity + kick * (0.5 * h), kick, h);
    let mut next: Vec<Phase> = now.iter().zip(&before).map(predict).collect();
    let after = accelerate(&next);
    for (next, (before, after)) in next.iter_mut().zip(before.iter().zip(after)) {
        next.velocity += (after - before) * (0.5 * h);
    }
    next
}

fn runge_kutta(now: &[Phase], h: f32, accelerate: &mut Accelerations) -> Vec<Phase> {
    let (mut probe, mut rates) = (now.to_vec(), vec![Phase::default(); now.len()]);
    for (weight, ahead) in [(1.0, 0.5), (2.0, 0.5), (2.0, 1.0), (1.0, 0.0)] {
        let accelerations = accelerate(&probe);
        for (sum, (probe, &acceleration)) in rates.iter_mut().zip(probe.iter().zip(&accelerations)) {
            *sum = sum.moved(probe.velocity, acceleration, weight);
        }
        probe = along(now, &probe, &accelerations, ahead * h);
    }
    now.iter().zip(rates).map(|(now, sum)| now.moved(sum.position, sum.velocity, h / 6.0)).collect()
}

/// Step doubling: two half steps are set against the `whole` one, and each is halved again while they differ.
fn refine(now: &[Phase], whole: &[Phase], h: f32, accelerate: &mut Accelerations, halvings: u8) -> Vec<Phase> {
    let half = runge_kutta(now, 0.5 * h, accelerate);
    let both = runge_kutta(&half, 0.5 * h, accelerate);
    let agree = |(one, other): (&Phase, &Phase)| {
        one.position.distance(other.position) + h * one.velocity.distance(other.velocity) < TOLERANCE
    };
    if halvings == 0 || whole.iter().zip(&both).all(agree) {
        return both;
    }
    let half = refine(now, &half, 0.5 * h, accelerate, halvings - 1);
    let rest = runge_kutta(&half, 0.5 * h, accelerate);
    refine(&half, &rest, 0.5 * h, accelerate, halvings - 1)
}

/// Solves a = law(x + h·v + h²·a, v + h·a) for the acceleration at the step's end. Plain iteration diverges on just
/// the stiff forces that the method is for, so each move is scaled by a secant (Barzilai and Borwein 1988).
fn implicit_euler(now: &[Phase], h: f32, accelerate: &mut Accelerations) -> Vec<Phase> {
    let mut residual_of = |guess: &[Vec2]| -> Vec<Vec2> {
        accelerate(&kick_and_drift(now, guess, h)).into_iter().zip(guess).map(|(found, guess)| found - guess).collect()
    };
    let mut guess = vec![Vec2::ZERO; now.len()];
    let (mut residual, mut stride) = (residual_of(&guess), 1.0);
    for _ in 0..MOST_ITERATIONS {
        guess.iter_mut().zip(&residual).for_each(|(guess, residual)| *guess += residual * stride);
        let next = residual_of(&guess);
        if next.iter().all(|residual| h * residual.length() < SETTLED) {
            break;
        }
        let (alignment, change) = residual.iter().zip(&next).fold((0.0, 0.0), |(alignment, change), (&was, &is)| {
            (alignment + f64::from(was.dot(was - is)), change + f64::from(was.distance_squared(is)))
        });
        stride = if alignment > 0.0 { (stride * (alignment / change) as f32).min(1.0) } else { 0.5 * stride };
        residual = next;
    }
    kick_and_drift(now, &guess, h)
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: Phase = Phase { position: Vec2::new(100.0, 0.0), velocity: Vec2::ZERO };

    /// An oscillator with ω = 1, so that h is hω.
    fn swing(integrator: Integrator, h: f32, steps: usize, damping: f32) -> Phase {
        let mut accelerate = |state: &[Phase]| vec![-state[0].position - damping * state[0].velocity];
        (0..steps).fold(START, |now, _| step(integrator, &[now], h, &mut accelerate)[0])
    }

    /// As a fraction of what it started with.
    fn energy(phase: Phase) -> f32 {
        (phase.position.length_squared() + phase.velocity.length_squared()) / START.position.length_squared()
    }

    fn is_stable(integrator: Integrator, h: f32) -> bool {
        energy(swing(integrator, h, 2000, 0.0)) < 1e4
    }

    #[test]
    fn symplectic_euler_and_verlet_are_stable_just_below_two() {
        for integrator in [Integrator::SymplecticEuler, Integrator::Verlet] {
            assert!(is_stable(integrator, 1.99) && !is_stable(integrator, 2.01), "{integrator:?}");
        }
    }

    #[test]
    fn rk4_is_stable_up_to_the_root_of_eight() {
        assert!(is_stable(Integrator::Rk4, 2.82) && !is_stable(Integrator::Rk4, 2.84));
    }

    #[test]
    fn explicit_euler_multiplies_energy_by_one_plus_h_squared_and_implicit_euler_divides_it() {
        for h in [0.05_f32, 0.5, 3.0, 20.0] {
            let factor = (1.0 + h * h).powi(2);
            let [gained, lost] =
                [Integrator::ExplicitEuler, Integrator::ImplicitEuler].map(|method| energy(swing(method, h, 2, 0.0)));
            assert!((gained / factor - 1.0).abs() < 1e-4, "{gained} at {h}");
            assert!((lost * factor - 1.0).abs() < 1e-2, "{lost} at {h}");
        }
    }

    #[test]
    fn each_integrator_shows_its_order_on_a_damped_oscillator() {
        let (damping, seconds) = (0.4_f32, 2.0_f32);
        let (decay, rate) = (0.5 * damping, (1.0 - 0.25 * damping * damping).sqrt());
        let (size, (sin, cos)) = (100.0 * (-decay * seconds).exp(), (rate * seconds).sin_cos());
        let exact = Vec2::new(size * (cos + decay / rate * sin), -size * sin / rate);
        let orders = [
            (Integrator::ExplicitEuler, 64, 1.0),
            (Integrator::SymplecticEuler, 64, 1.0),
            (Integrator::ImplicitEuler, 64, 1.0),
            (Integrator::Midpoint, 32, 2.0),
            (Integrator::Verlet, 32, 2.0),
            (Integrator::Rk4, 6, 4.0),
        ];
        for (integrator, steps, order) in orders {
            let [coarse, fine] = [steps, 2 * steps].map(|steps| {
                let end = swing(integrator, seconds / steps as f32, steps, damping);
                Vec2::new(end.position.x, end.velocity.x).distance(exact)
            });
            let found = (coarse / fine).log2();
            assert!((found - order).abs() < 0.12, "{integrator:?} is of order {found}");
        }
    }

    #[test]
    fn the_adaptive_method_is_accurate_where_rk4_blows_up_and_cheap_where_it_need_not_work() {
        let run = |h: f32| {
            let mut calls = 0;
            let end = step(Integrator::Adaptive, &[START], h, &mut |state| {
                calls += 1;
                vec![-state[0].position]
            });
            assert!((end[0].position.x - 100.0 * h.cos()).abs() < 0.02);
            calls
        };
        assert_eq!(run(0.05), 12);
        assert!(run(5.0) > 100);
    }

    #[test]
    fn implicit_euler_solves_springs_of_very_different_stiffness_together() {
        let stiffness = [0.5, 40.0];
        let mut accelerate =
            |state: &[Phase]| state.iter().zip(stiffness).map(|(phase, k)| -k * phase.position).collect();
        let end = step(Integrator::ImplicitEuler, &[START; 2], 1.0, &mut accelerate);
        for (phase, k) in end.iter().zip(stiffness) {
            assert!((phase.position.x - 100.0 / (1.0 + k)).abs() < 0.01, "{phase:?}");
        }
    }
}
