//! One cloth in motion.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::contact::{self, Contact};
use super::fabric::{Fabric, Stiffness};
use super::grip::Grips;
use super::load::{Load, Wind};
use super::weave::Weave;
use super::{ClothStep, Drape, implicit, load, tear, xpbd};
use crate::evaluated::Posed;
use crate::interrupt::Interrupt;
use crate::scene::Frame;
use crate::scene::element::ElementId;
use crate::scene::kinds::cloth::{Cloth, ClothSolver, Sort};

/// A gathered sheet has this many links to a pleat.
const PLEAT: f64 = 7.0;
/// The slope of the ripple that every sheet starts with. A perfectly flat one could never buckle.
const LEAST_PLEAT: f64 = 0.02;
/// How fast a damping of 1 evens out the velocities of neighbours, in px²/s.
const INNER_FRICTION: f64 = 8000.0;
/// How far wet spreads, in pixels, and how fast.
const WICK_REACH: f64 = 300.0;
const WICK_SPEED: f64 = 250.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Piece {
    pub id: ElementId,
    pub weave: Arc<Weave>,
    pub points: Vec<Point>,
    pub grips: Grips,
    wind: Wind,
    /// Worked out from the weave when it is first needed.
    #[serde(skip)]
    fabric: Option<Arc<Fabric>>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Point {
    pub at: DVec3,
    pub velocity: DVec3,
    /// From 0 to 1.
    pub wet: f32,
}

/// All that a solver is told of one step.
pub struct Problem<'a> {
    pub fabric: &'a Fabric,
    pub stiffness: Stiffness,
    pub seconds: f64,
    pub loads: Vec<Load>,
    /// For each point that is held, the velocity that takes it to its place.
    pub held: Vec<Option<DVec3>>,
    pub contacts: Vec<Contact>,
    pub friction: f64,
    pub interrupt: &'a Interrupt<'a>,
}

impl Piece {
    /// The cloth at rest, as it is drawn on `frame`.
    pub fn cut(element: Posed, cloth: &Cloth, frame: Frame, seed: u64) -> Self {
        let (drawn, placement) = (cloth.path.within(frame, 0.0), element.canvas_from_drawn(frame, 0.0));
        let mut weave = Weave::of(cloth, drawn.curves(), placement, seed);
        let mut points: Vec<Point> =
            weave.rest.iter().map(|at| Point { at: at.extend(0.0), ..Point::default() }).collect();
        if cloth.sort == Sort::Sheet && !cloth.flat {
            let [x, y, ..] = placement.as_coeffs();
            pleat(&mut weave, &mut points, DVec2::new(x, y).normalize(), cloth.gather);
        }
        let grips = Grips::new(cloth, &weave, &points, drawn.curves(), placement);
        Self { id: element.id.clone(), weave: weave.into(), points, grips, wind: Wind::default(), fabric: None }
    }

    pub(super) fn step(&mut self, step: &ClothStep) {
        let fabric = self.fabric.get_or_insert_with(|| Fabric::of(&self.weave, step.cloth.sort).into()).clone();
        let held = self.grips.velocities(step, &self.points);
        let problem = Problem {
            fabric: &fabric,
            stiffness: Stiffness::of(step, &self.weave),
            seconds: step.seconds(),
            loads: load::loads(step, &self.weave, &self.wind, &mut self.points),
            contacts: contact::near(step, &self.points, &held),
            held,
            friction: step.value(&step.cloth.friction),
            interrupt: step.interrupt,
        };
        let before = self.points.clone();
        match step.cloth.solver {
            ClothSolver::Xpbd => xpbd::solve(&problem, &mut self.points),
            ClothSolver::Implicit => implicit::solve(&problem, &mut self.points),
        }
        contact::stop_tunnelling(step, &before, &mut self.points, &problem.held);
        self.rub(&fabric, INNER_FRICTION * step.value(&step.cloth.damping) * step.seconds());
        self.wick(&fabric, step.seconds());
        self.wind.blow(step);
        if let Some(limit) = &step.cloth.tears_at
            && tear::tear(&mut self.weave, &mut self.points, &fabric, step.value(limit))
        {
            self.fabric = None;
        }
    }

    /// Friction between threads. It calms jitter, and keeps momentum.
    fn rub(&mut self, fabric: &Fabric, amount: f64) {
        for thread in &fabric.threads {
            let [a, b] = thread.ends.map(|end| end as usize);
            let fraction = amount / (amount + thread.length * thread.length) / (fabric.masses[a] + fabric.masses[b]);
            let slip = (self.points[b].velocity - self.points[a].velocity) * fraction;
            self.points[a].velocity += slip * fabric.masses[b];
            self.points[b].velocity -= slip * fabric.masses[a];
        }
    }

    /// Wet spreads along the threads, and fades as it goes.
    fn wick(&mut self, fabric: &Fabric, seconds: f64) {
        for spring in fabric.threads.iter().chain(&fabric.diagonals) {
            let [a, b] = spring.ends.map(|end| end as usize);
            let (wetter, drier) = if self.points[a].wet > self.points[b].wet { (a, b) } else { (b, a) };
            let lacking = self.points[wetter].wet - self.points[drier].wet - (spring.length / WICK_REACH) as f32;
            if lacking > 0.0 {
                self.points[drier].wet += lacking * (WICK_SPEED * seconds / spring.length).min(1.0) as f32;
            }
        }
    }

    pub fn drape(&self) -> Drape {
        let points = self.points.iter().map(|point| point.at.as_vec3().extend(point.wet)).collect();
        Drape { id: self.id.clone(), weave: self.weave.clone(), points }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.points[..]) + self.weave.bytes()
    }
}

/// Widens the weave along `across` by `gather`, and folds the points to and fro so that it still fits.
fn pleat(weave: &mut Weave, points: &mut [Point], across: DVec2, gather: f64) {
    let pleats = (weave.size.x / (PLEAT * weave.spacing)).round().max(1.0);
    // A sine wave whose greatest slope is this is very nearly 1 + gather times as long as its axis.
    let slope = (gather * (4.0 + 3.0 * gather)).sqrt().max(LEAST_PLEAT);
    let depth = slope * weave.size.x / (pleats * TAU);
    for ((rest, point), print) in weave.rest.iter_mut().zip(points).zip(&weave.print) {
        point.at.z = depth * libm::sin(TAU * pleats * f64::from(print.x));
        *rest += across * (gather * weave.size.x * f64::from(print.x));
    }
    weave.size.x *= 1.0 + gather;
}
