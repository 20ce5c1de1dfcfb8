//! How far gas has run through a shape, by the shortest ways inside it (Dijkstra 1959).

use glam::Vec2;

use crate::directing::ribs::{Rib, Ribs};

/// About this many of a shape's discs pass the gas on.
const RELAYS: usize = 128;
/// A gap counts as this many times its width more than it is.
const LEAP: f32 = 8.0;

/// A point in the disc of a rib, and how far the gas has run on past it. That is negative until it comes.
#[derive(Clone, Copy)]
pub struct Relay<'a> {
    pub at: Vec2,
    pub rib: &'a Rib,
    pub lead: f32,
}

pub struct Front<'a> {
    relays: Vec<Relay<'a>>,
    /// The most that a gap adds to the way.
    toll: f32,
}

impl Relay<'_> {
    /// What is left of its lead once any gap to `rib` is paid for.
    fn lead_for(&self, rib: &Rib, toll: f32) -> f32 {
        let gap = self.rib.at(self.rib.length).distance(rib.at(rib.length)) - self.rib.length - rib.length;
        self.lead - (LEAP * gap).clamp(0.0, toll)
    }
}

impl<'a> Front<'a> {
    pub fn new(ribs: &'a Ribs, sparks: impl Iterator<Item = Relay<'a>>, toll: f32) -> Self {
        let discs = ribs.all.iter().step_by(ribs.all.len() / RELAYS + 1).filter(|rib| rib.length > 0.0);
        let unreached = discs.map(|rib| Relay { at: rib.at(rib.length), rib, lead: f32::NEG_INFINITY });
        let (mut waiting, mut relays) = (Vec::from_iter(sparks.chain(unreached)), Vec::new());
        while let Some(first) = (0..waiting.len()).max_by(|&a, &b| waiting[a].lead.total_cmp(&waiting[b].lead)) {
            let relay = waiting.swap_remove(first);
            for next in &mut waiting {
                next.lead = next.lead.max(relay.lead_for(next.rib, toll) - relay.at.distance(next.at));
            }
            relays.push(relay);
        }
        Self { relays, toll }
    }

    /// The length of the whole way, from where it began to the last place that it will reach.
    pub fn span(&self) -> f32 {
        let reached = || self.relays.iter().map(|relay| relay.lead).filter(|lead| lead.is_finite());
        reached().fold(0.0, f32::max) - reached().reduce(f32::min).unwrap_or(0.0)
    }

    /// How much of a rib's length has gas, if the front is held back there by `lag`.
    pub fn filled(&self, rib: &Rib, lag: f32) -> f32 {
        let lit = self.relays.iter().take_while(|relay| relay.lead > lag);
        lit.map(|relay| rib.length_within(relay.at, (relay.lead_for(rib, self.toll) - lag).max(0.0)))
            .fold(0.0, f32::max)
    }
}
