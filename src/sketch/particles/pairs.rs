//! The forces between particles that have a potential.

use glam::Vec2;

use super::breed::Class;
use super::clump;
use super::integrate::Phase;
use super::mote::Mote;
use super::step::Step;
use super::tree::{self, Body, Pull};

/// Remembers its last answer, since one step of Verlet begins where the last one ended. It serves one frame.
#[derive(Default)]
pub struct Pairs {
    asked: Vec<(u64, Vec2)>,
    pulls: Vec<Pull>,
}

impl Pairs {
    /// One for each particle, or none if their class has no such force.
    pub fn pulls(&mut self, step: &Step, motes: &[Mote], state: &[Phase]) -> &[Pull] {
        let Step { class, breeds, interrupt, .. } = *step;
        let asked = || motes.iter().zip(state).map(|(mote, phase)| (mote.id, phase.position));
        if matches!(class, Class::Gravity | Class::Clump) && !asked().eq(self.asked.iter().copied()) {
            let body = |(mote, phase): (&Mote, &Phase)| {
                let ways = &mote.breed(breeds).ways;
                Body { at: phase.position, mass: ways.mass, softening: ways.softening * ways.softening }
            };
            self.asked = asked().collect();
            self.pulls = match class {
                Class::Gravity => tree::pulls(&motes.iter().zip(state).map(body).collect::<Vec<_>>(), interrupt),
                _ => clump::pulls(motes, state, breeds, interrupt),
            };
        }
        &self.pulls
    }
}
