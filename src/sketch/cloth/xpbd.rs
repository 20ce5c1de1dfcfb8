//! Extended position-based dynamics (Macklin, Müller and Chentanez 2016), in small steps of one sweep each
//! (Macklin et al. 2019).
//!
//! One Gauss-Seidel sweep leaves a constraint softer than asked, by dt² times half its inverse mass. So the steps are
//! made short enough for that to fit inside the real compliance, and it is then taken off. What is left of the
//! stiffness depends on neither the step nor the mesh.

use glam::DVec3;

use super::fabric::{Bending, Spring, Weight};
use super::piece::{Point, Problem};

/// The most constraints that are projected for a second of the shot. Past it a cloth is softer than its dials say.
const MOST_WORK: f64 = 2e8;
/// The steps suit the median of about this many constraints of each family. Slivers on the rim may stay softer.
const SURVEY: usize = 32;

trait Constraint {
    fn scale(&self) -> f64;
    /// How far a unit of impulse moves it.
    fn inverse_mass(&self, inverse_masses: &[f64]) -> f64;
    /// Moves its points by `effective_mass` times its error, each by its own inverse mass.
    fn project(&self, effective_mass: f64, points: &mut [Point], inverse_masses: &[f64]);
}

/// Constraints of one stiffness.
struct Family<'a, C> {
    members: &'a [C],
    stiffness: f64,
    inverse_masses: &'a [f64],
}

pub fn solve(problem: &Problem, points: &mut [Point]) {
    let Problem { fabric, stiffness, seconds, held, .. } = problem;
    let free = fabric.masses.iter().zip(held).map(|(mass, held)| if held.is_some() { 0.0 } else { mass.recip() });
    let inverse_masses = &free.collect::<Vec<f64>>()[..];
    let threads = Family { members: &fabric.threads, stiffness: stiffness.stretch, inverse_masses };
    let diagonals = Family { members: &fabric.diagonals, stiffness: stiffness.shear, inverse_masses };
    let hinges = Family { members: &fabric.hinges, stiffness: stiffness.bend, inverse_masses };
    let joints = Family { members: &fabric.joints, stiffness: stiffness.bend, inverse_masses };
    let rate = threads.rate().max(diagonals.rate()).max(hinges.rate()).max(joints.rate());
    let count = (seconds * rate.min(MOST_WORK / fabric.len() as f64)).ceil().max(1.0);
    let dt = seconds / count;

    let sweeps = (hinges.sweep(dt), joints.sweep(dt), diagonals.sweep(dt), threads.sweep(dt));
    let kicks: Vec<_> = problem.loads.iter().map(|load| load.kick(dt)).collect();
    let mut starts = vec![DVec3::ZERO; points.len()];
    for index in (1..=count as u32).take_while(|_| !problem.interrupt.poll()) {
        for (((point, start), kick), held) in points.iter_mut().zip(&mut starts).zip(&kicks).zip(held) {
            *start = point.at;
            point.at += dt * held.unwrap_or_else(|| kick(point.velocity));
        }
        sweeps.0(points);
        sweeps.1(points);
        sweeps.2(points);
        sweeps.3(points);
        for contact in &problem.contacts {
            let at = &mut points[contact.point].at;
            let depth = contact.depth(*at, f64::from(index) * dt);
            if depth > 0.0 {
                let braking = contact.braking((*at - starts[contact.point]) / dt, depth / dt, problem.friction);
                *at += contact.normal * depth + braking * dt;
            }
        }
        points.iter_mut().zip(&starts).for_each(|(point, start)| point.velocity = (point.at - *start) * dt.recip());
    }
}

impl<C: Constraint> Family<'_, C> {
    /// The steps that it needs in a second.
    fn rate(&self) -> f64 {
        let surveyed = self.members.iter().step_by(self.members.len() / SURVEY + 1);
        let mut needs: Vec<f64> =
            surveyed.map(|member| member.scale() * member.inverse_mass(self.inverse_masses)).collect();
        needs.sort_by(f64::total_cmp);
        needs.get(needs.len() / 2).map_or(0.0, |need| (0.5 * self.stiffness * need).sqrt())
    }

    fn sweep(&self, dt: f64) -> impl Fn(&mut [Point]) {
        let effective_mass = |member: &C| {
            let (compliance, inverse_mass) =
                (1.0 / (self.stiffness * member.scale() * dt * dt), member.inverse_mass(self.inverse_masses));
            1.0 / (inverse_mass + (compliance - 0.5 * inverse_mass).max(0.0))
        };
        let effective_masses: Vec<f64> = self.members.iter().map(effective_mass).collect();
        move |points| {
            self.members
                .iter()
                .zip(&effective_masses)
                .for_each(|(member, &effective_mass)| member.project(effective_mass, points, self.inverse_masses));
        }
    }
}

impl Constraint for Spring {
    fn scale(&self) -> f64 {
        self.scale
    }

    fn inverse_mass(&self, inverse_masses: &[f64]) -> f64 {
        inverse_masses[self.ends[0] as usize] + inverse_masses[self.ends[1] as usize]
    }

    #[inline]
    fn project(&self, effective_mass: f64, points: &mut [Point], inverse_masses: &[f64]) {
        let ([a, b], span) = (self.ends.map(|end| end as usize), self.span(points));
        let pull = span * (effective_mass * (1.0 - self.length / span.length().max(1e-9)));
        points[a].at += pull * inverse_masses[a];
        points[b].at -= pull * inverse_masses[b];
    }
}

impl<W: Weight, const N: usize> Constraint for Bending<W, N> {
    fn scale(&self) -> f64 {
        self.scale
    }

    fn inverse_mass(&self, inverse_masses: &[f64]) -> f64 {
        self.points
            .iter()
            .zip(self.weights)
            .map(|(&point, weight)| inverse_masses[point as usize] * weight.squared())
            .sum()
    }

    #[inline]
    fn project(&self, effective_mass: f64, points: &mut [Point], inverse_masses: &[f64]) {
        let push = self.deflection(points) * effective_mass;
        for (&point, weight) in self.points.iter().zip(self.weights) {
            points[point as usize].at -= weight.transposed().apply(push * inverse_masses[point as usize]);
        }
    }
}
