//! The particles on one frame, as the looks and the app read them.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::birth::Brood;
use super::breed::Class;
use super::integrate::Phase;
use super::mote::Mote;
use super::pairs::Pairs;
use super::step::Step;
use super::system::System;
use crate::scene::element::ElementId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// One for each emitter that has begun.
    pub swarms: Vec<Swarm>,
    pub energy: Energy,
    /// The `ElementId::key` of each stroke that carries any of them.
    pub holding: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swarm {
    pub emitter: ElementId,
    /// In the order of their birth.
    pub specks: Vec<Speck>,
}

/// Lengths are canvas pixels and times are seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speck {
    /// Kept for life, and below 2^53.
    pub id: u64,
    pub position: Vec2,
    pub velocity: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    /// Radians a second, clockwise.
    pub turn: f32,
    pub radius: f32,
    pub age: f32,
    pub life: f32,
    /// A lot that all the children of one parent share.
    pub family: u16,
}

/// In px²/s², for particles whose mean mass is 1. Height counts from the middle of the canvas's bottom edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Energy {
    pub kinetic: f64,
    pub potential: f64,
}

impl Record {
    pub(super) fn of(broods: &[Brood], systems: &[System]) -> Self {
        let motes = || systems.iter().flat_map(|system| &system.motes);
        let mut counts = vec![0; broods.len()];
        motes().for_each(|mote| counts[usize::from(mote.brood)] += 1);
        let swarm = |(brood, count): (&Brood, usize)| Swarm {
            emitter: brood.emitter.clone(),
            specks: Vec::with_capacity(count),
        };
        let mut swarms: Vec<Swarm> = broods.iter().zip(counts).map(swarm).collect();
        for &Mote { id, phase: Phase { position, velocity }, facing, turn, radius, age, life, brood, family, .. } in
            motes()
        {
            let speck = Speck { id, position, velocity, facing, turn, radius, age, life, family };
            swarms[usize::from(brood)].specks.push(speck);
        }
        let sum = |part: fn(&Energy) -> f64| systems.iter().map(|system| part(&system.energy)).sum();
        let holding = systems.iter().flat_map(|system| &system.holding).copied().collect();
        Self { swarms, holding, energy: Energy { kinetic: sum(|it| it.kinetic), potential: sum(|it| it.potential) } }
    }

    pub fn count(&self) -> usize {
        self.swarms.iter().map(|swarm| swarm.specks.len()).sum()
    }

    pub fn bytes(&self) -> usize {
        self.count() * size_of::<Speck>()
    }
}

impl Energy {
    pub(super) fn of(motes: &[Mote], step: &Step, pairs: &mut Pairs) -> Self {
        let canvas = &step.scene.canvas;
        let (gravity, ground) = (step.gravity(), Vec2::new(0.5 * canvas.width as f32, canvas.height as f32));
        let state: Vec<Phase> = motes.iter().map(|mote| mote.phase).collect();
        let pulls = pairs.pulls(step, motes, &state);
        let (mut sum, mut total) = (Self::default(), 0.0);
        for (index, mote) in motes.iter().enumerate() {
            let (breed, Phase { position, velocity }) = (mote.breed(step.breeds), mote.phase);
            let mass = f64::from(match step.class {
                Class::Gravity => breed.ways.mass,
                Class::Clump => 1.0,
                _ => mote.radius * mote.radius,
            });
            let fields = step.fields.iter().filter(|field| field.acts_on(breed.group));
            let potential = breed.heaviness * gravity.dot(ground - position)
                + fields.map(|field| field.potential(position)).sum::<f32>()
                + pulls.get(index).map_or(0.0, |pull| 0.5 * pull.potential);
            sum.kinetic += mass * f64::from(0.5 * velocity.length_squared());
            sum.potential += mass * f64::from(potential);
            total += mass;
        }
        let scale = if total > 0.0 { motes.len() as f64 / total } else { 0.0 };
        Self { kinetic: sum.kinetic * scale, potential: sum.potential * scale }
    }

    pub fn total(self) -> f64 {
        self.kinetic + self.potential
    }
}
