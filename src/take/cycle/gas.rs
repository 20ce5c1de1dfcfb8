//! Loops smoke and fire. Each shape that begins in the lap is shown at all its ages at once.

use super::lap::LapClock;
use super::{Lap, Looper};
use crate::gas::air::Density;
use crate::gas::{self, Marker};
use crate::geom::ease::smoothstep;
use crate::take::record::Record;

/// The slack, in frames, with which a birth counts as on a frame, since ages are sums of rounded steps.
const BIRTH_SLACK: f32 = 0.013;

pub struct GasLoop {
    clock: LapClock,
    frames: Vec<Vec<Marker>>,
    /// Those of the frames that follow the lap. It begins with these, and fades to its own.
    overrun: Vec<Vec<Density>>,
    is_pending: bool,
}

impl Looper for GasLoop {
    type Snapshot = gas::Record;

    fn new(lap: &Lap) -> Self {
        Self { clock: lap.clock, frames: vec![Vec::new(); lap.clock.length], overrun: Vec::new(), is_pending: false }
    }

    fn follow(&mut self, time: usize, record: &Record) {
        let LapClock { length, fps } = self.clock;
        let is_of_lap = |it: &&Marker| (0.0..length as f32).contains(&(time as f32 - it.shape_age * fps + BIRTH_SLACK));
        let (frame, copy) = (&mut self.frames[time % length], (time / length) as u8);
        if copy == 1 {
            self.overrun.push(record.gas.densities.clone());
        }
        let count = frame.len();
        frame.extend(record.gas.markers.iter().filter(is_of_lap).map(|marker| Marker { copy, ..*marker }));
        self.is_pending = frame.len() > count;
    }

    fn is_pending(&self) -> bool {
        self.is_pending
    }

    fn size(&self) -> usize {
        self.frames.iter().map(Vec::len).sum()
    }

    fn close(self, lap: &Lap) -> Vec<gas::Record> {
        let densities = |time: usize| {
            let (own, t) = (&lap.records[time].gas.densities, smoothstep(time as f32 / self.overrun.len() as f32));
            self.overrun.get(time).map_or_else(|| own.clone(), |later| Density::between(later, own, t))
        };
        let frames = self.frames.into_iter().zip(0..lap.records.len());
        frames.map(|(markers, time)| gas::Record { markers, densities: densities(time) }).collect()
    }
}
