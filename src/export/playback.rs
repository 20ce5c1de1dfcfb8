//! The records that an export draws from: the take as it is simulated, or a loop made from it.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::pipeline::Meter;
use super::{ExportError, Result};
use crate::scene::frames::Frames;
use crate::scene::{Frame, Scene};
use crate::take::Simulation;
use crate::take::cycle::Cycle;
use crate::take::record::Record;

pub enum Playback<'a> {
    Straight(Box<Reel<'a>>),
    Looped(Cycle),
}

impl<'a> Playback<'a> {
    pub fn new(scene: &Arc<Scene>, looped: Option<&Frames>, meter: &'a Meter<'a>) -> Result<Self> {
        let mut reel = Reel { simulation: Simulation::new(scene.clone())?, recent: VecDeque::new(), meter };
        Ok(match looped {
            Some(frames) => {
                let range = frames.first()..=frames.last();
                Self::Looped(Cycle::close(range, scene.canvas.fps, |frame| reel.record(frame))?)
            }
            None => Self::Straight(Box::new(reel)),
        })
    }

    /// Neither end of `window` may lie before that of the last call.
    pub fn records(&mut self, window: RangeInclusive<Frame>) -> Result<Vec<Arc<Record>>> {
        match self {
            Self::Straight(reel) => reel.records(window),
            Self::Looped(cycle) => Ok(window.map(|frame| cycle.record(frame)).collect()),
        }
    }
}

/// A simulation that only runs forwards, and remembers the last window of records.
pub struct Reel<'a> {
    simulation: Simulation,
    recent: VecDeque<Arc<Record>>,
    meter: &'a Meter<'a>,
}

impl Reel<'_> {
    fn records(&mut self, window: RangeInclusive<Frame>) -> Result<Vec<Arc<Record>>> {
        self.recent.retain(|record| window.contains(&record.frame));
        for frame in window.skip(self.recent.len()) {
            let record = self.record(frame)?;
            self.recent.push_back(record);
        }
        Ok(self.recent.iter().cloned().collect())
    }

    fn record(&mut self, frame: Frame) -> Result<Arc<Record>> {
        let Self { simulation, meter, .. } = self;
        while simulation.frame() < frame {
            if !simulation.advance_unless(meter.watcher.cancelled)? {
                return Err(ExportError::Cancelled);
            }
            meter.step()?;
        }
        Ok(Arc::new(simulation.record()))
    }
}
