//! Extended position-based dynamics (Macklin, Müller and Chentanez 2016), in small steps of one sweep each
//! (Macklin et al. 2019).
//!
//! One Gauss-Seidel sweep leaves a constraint softer than asked, by dt² times half its inverse mass. So the steps are
//! made short enough for that to fit inside the real compliance, and it is then taken off. What is left of the
//! stiffness depends on neither the step nor the mesh.

use glam::DVec3;

use super::fabric::{Bend, Spring, Weight};
use super::piece::{Point, Problem};

/// The most constraints that are projected for a second of the shot. Past it a cloth is softer than its dials say.
const MOST_WORK: f64 = 2e8;
/// The steps suit the median of about this many constraints of each family. Slivers on the rim may stay softer.
const SURVEY: usize = 32;

trait Constraint {
    fn share(&self) -> f64;
    /// How far a unit of impulse moves it.
    fn mobility(&self, lightness: &[f64]) -> f64;
    /// Moves its points by `gain` times its error, each by its own inverse mass.
    fn project(&self, gain: f64, points: &mut [Point], lightness: &[f64]);
}

/// Constraints of one stiffness.
struct Family<'a, C> {
    members: &'a [C],
    stiffness: f64,
    lightness: &'a [f64],
}

pub fn solve(problem: &Problem, points: &mut [Point]) {
    let Problem { fabric, stiffness, seconds, held, .. } = problem;
    let free = fabric.masses.iter().zip(held).map(|(mass, held)| if held.is_some() { 0.0 } else { mass.recip() });
    let lightness = &free.collect::<Vec<f64>>()[..];
    let threads = Family { members: &fabric.threads, stiffness: stiffness.stretch, lightness };
    let diagonals = Family { members: &fabric.diagonals, stiffness: stiffness.shear, lightness };
    let hinges = Family { members: &fabric.hinges, stiffness: stiffness.bend, lightness };
    let joints = Family { members: &fabric.joints, stiffness: stiffness.bend, lightness };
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
        let mut needs: Vec<f64> = surveyed.map(|member| member.share() * member.mobility(self.lightness)).collect();
        needs.sort_by(f64::total_cmp);
        needs.get(needs.len() / 2).map_or(0.0, |need| (0.5 * self.stiffness * need).sqrt())
    }

    fn sweep(&self, dt: f64) -> impl Fn(&mut [Point]) {
        let gain = |member: &C| {
            let (compliance, mobility) =
                (1.0 / (self.stiffness * member.share() * dt * dt), member.mobility(self.lightness));
            1.0 / (mobility + (compliance - 0.5 * mobility).max(0.0))
        };
        let gains: Vec<f64> = self.members.iter().map(gain).collect();
        move |points| {
            self.members.iter().zip(&gains).for_each(|(member, &gain)| member.project(gain, points, self.lightness));
        }
    }
}

impl Constraint for Spring {
    fn share(&self) -> f64 {
        self.share
    }

    fn mobility(&self, lightness: &[f64]) -> f64 {
        lightness[self.ends[0] as usize] + lightness[self.ends[1] as usize]
    }

    #[inline]
    fn project(&self, gain: f64, points: &mut [Point], lightness: &[f64]) {
        let ([a, b], span) = (self.ends.map(|end| end as usize), self.span(points));
        let pull = span * (gain * (1.0 - self.length / span.length().max(1e-9)));
        points[a].at += pull * lightness[a];
        points[b].at -= pull * lightness[b];
    }
}

impl<W: Weight, const N: usize> Constraint for Bend<W, N> {
    fn share(&self) -> f64 {
        self.share
    }

    fn mobility(&self, lightness: &[f64]) -> f64 {
        self.points.iter().zip(self.weights).map(|(&point, weight)| lightness[point as usize] * weight.squared()).sum()
    }

    #[inline]
    fn project(&self, gain: f64, points: &mut [Point], lightness: &[f64]) {
        let push = self.deflection(points) * gain;
        for (&point, weight) in self.points.iter().zip(self.weights) {
            points[point as usize].at -= weight.transposed().apply(push * lightness[point as usize]);
        }
    }
}
