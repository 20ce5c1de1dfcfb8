//! Loops cloth: the lap starts as the frames after its end, and fades into its own.

use super::{Lap, Looper};
use crate::geom::ease::smoothstep;
use crate::sketch::cloth::{self, Drape};
use crate::take::record::Record;

const FADE_SECONDS: f32 = 0.75;

pub struct ClothLoop {
    length: usize,
    /// In frames. It is 0 where the loop eases solids: cloth that hangs from one must be eased as that is.
    fade: usize,
    /// The frames after the lap, as far as the fade goes.
    after: Vec<cloth::Record>,
}

impl Looper for ClothLoop {
    type Snapshot = cloth::Record;

    fn new(lap: &Lap) -> Self {
        let fades = !lap.records[0].cloth.drapes.is_empty() && !lap.is_eased();
        let fade = if fades { lap.clock.length.min((FADE_SECONDS * lap.clock.fps).ceil() as usize) } else { 0 };
        Self { length: lap.clock.length, fade, after: Vec::new() }
    }

    fn follow(&mut self, time: usize, record: &Record) {
        if time >= self.length && self.is_pending() {
            self.after.push(record.cloth.clone());
        }
    }

    fn is_pending(&self) -> bool {
        self.after.len() < self.fade
    }

    fn close(self, lap: &Lap) -> Vec<cloth::Record> {
        let closed = |time: usize| {
            let own = &lap.records[time].cloth;
            match self.after.get(time) {
                Some(after) => own.blend(after, 1.0 - smoothstep(time as f32 / self.fade as f32)),
                None if self.fade == 0 => {
                    cloth::Record { drapes: own.drapes.iter().map(|drape| without_drift(drape, lap, time)).collect() }
                }
                None => own.clone(),
            }
        };
        (0..self.length).map(closed).collect()
    }
}

fn without_drift(drape: &Drape, lap: &Lap, time: usize) -> Drape {
    let mut drape = drape.clone();
    if let [Some(start), Some(end)] = lap.ends().map(|record| record.cloth.drape(&drape.id)) {
        for (point, (start, end)) in drape.points.iter_mut().zip(start.points.iter().zip(&end.points)) {
            *point += (start - end) * lap.clock.progress(time);
            point.w = point.w.clamp(0.0, 1.0);
        }
    }
    drape
}
