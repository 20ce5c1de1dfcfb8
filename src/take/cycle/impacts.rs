//! Loops impacts. Each that strikes during the lap lives out its life, round the seam and for as many laps as it takes.

use std::collections::HashSet;

use glam::DVec2;

use super::liquid::drift_of_all;
use super::{Lap, Looper};
use crate::take::impact::Impact;

pub struct ImpactLoop;

impl Looper for ImpactLoop {
    type Snapshot = Vec<Impact>;

    fn new(_: &Lap) -> Self {
        Self
    }

    fn close(self, lap: &Lap) -> Vec<Vec<Impact>> {
        let (mut frames, mut drift) = (vec![Vec::new(); lap.clock.length], None);
        let mut known: HashSet<u64> = lap.records[0].impacts.iter().map(|impact| impact.id).collect();
        for (time, record) in lap.records.iter().enumerate() {
            for impact in record.impacts.iter().filter(|impact| known.insert(impact.id)) {
                // It stands on the surface as the loop shows it.
                let (drift, at) = (drift.get_or_insert_with(|| drift_of_all(lap)), DVec2::from(impact.at));
                let at = (at + (drift.at(at.as_vec2()) * lap.clock.progress(time)).as_dvec2()).into();
                let ages = (0..).map(|frames| impact.age + f64::from(frames) / lap.scene.canvas.fps);
                for (time, age) in (time..).zip(ages.take_while(|&age| age < Impact::LONGEST_LIFE)) {
                    frames[time % lap.clock.length].push(Impact { at, age, ..*impact });
                }
            }
        }
        // In a take the oldest come first, and splashes overlap in that order.
        frames.iter_mut().for_each(|impacts| impacts.sort_by(|one, other| other.age.total_cmp(&one.age)));
        frames
    }
}
