//! Some frames of a take that the canvas doesn't play.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::job::Outcome;
use crate::render::{self, Records};
use crate::scene::{Frame, Scene};
use crate::take::fork::Fork;
use crate::take::record::Record;

/// With none, it stands for the take of a scene in which nothing is simulated.
#[derive(Default)]
pub struct Excerpt(BTreeMap<Frame, Arc<Record>>);

impl Excerpt {
    /// Simulates `scene`, and keeps only what it takes to draw these times.
    pub fn simulate(scene: &Arc<Scene>, times: &[f64], cancelled: impl Fn() -> bool + Sync) -> Outcome<Self> {
        let frames = BTreeSet::from_iter(times.iter().flat_map(|&time| render::frames(scene, time)));
        let mut reel = Fork::from_start(scene.clone()).reel(cancelled)?;
        frames.into_iter().map(|frame| Ok((frame, reel(frame)?))).collect::<Outcome<_>>().map(Self)
    }

    pub fn record(&self, scene: &Scene, frame: Frame) -> Arc<Record> {
        let empty = || Arc::new(Record::of_liquid(frame, scene.world.spacing() as f32, Vec::new()));
        self.0.get(&frame).cloned().unwrap_or_else(empty)
    }

    pub fn to_draw(&self, scene: &Scene, time: f64) -> Records {
        Records::Take(render::frames(scene, time).into_iter().map(|frame| self.record(scene, frame)).collect())
    }
}
