//! Loops impacts. Each that strikes during the lap lives out its life, round the seam and for as many laps as it takes.
//! It rides with the solids as the loop shows them.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::DVec2;

use super::liquid::drift_of_all;
use super::{Lap, Looper};
use crate::take::impact::{Impact, Ride};
use crate::take::record::Record;

/// The rate at which an impact stops drifting, once the records have run out.
const SLOWING: f64 = 2.0;

pub struct ImpactLoop;

impl Looper for ImpactLoop {
    type Snapshot = Vec<Impact>;

    fn new(_: &Lap) -> Self {
        Self
    }

    fn close(self, lap: &Lap) -> Vec<Vec<Impact>> {
        let (mut frames, seconds) = (vec![Vec::new(); lap.clock.length], lap.scene.canvas.fps.recip());
        let liquid_drift = LazyCell::new(|| drift_of_all(lap));
        let rides = LazyCell::new(|| Ride::round_loop(lap.eased.original(), lap.first, &lap.floats));
        let drifts = |record: &Arc<Record>| HashMap::from_iter(record.impacts.iter().map(|one| (one.id, one.drift)));
        let drifts: Vec<HashMap<u64, [f64; 2]>> = lap.with_handover().map(drifts).collect();
        let mut known: HashSet<u64> = lap.records[0].impacts.iter().map(|impact| impact.id).collect();
        for (born, record) in lap.records.iter().enumerate() {
            for mut impact in record.impacts.iter().copied().filter(|impact| known.insert(impact.id)) {
                // It stands on the surface as the loop shows it.
                let (at, first_age) = (DVec2::from(impact.at), impact.age);
                impact.at = (at + (liquid_drift.at(at.as_vec2()) * lap.clock.progress(born)).as_dvec2()).into();
                let mut time = born;
                while impact.age < Impact::LONGEST_LIFE {
                    frames[time % lap.clock.length].push(impact);
                    impact.age = first_age + (time + 1 - born) as f64 * seconds;
                    rides[time % lap.clock.length].carry(&mut impact);
                    time += 1;
                    let slowed = impact.drift.map(|speed| speed / (1.0 + SLOWING * seconds));
                    impact.drift = drifts.get(time).and_then(|drifts| drifts.get(&impact.id)).map_or(slowed, |it| *it);
                }
            }
        }
        // In a take the oldest come first, and splashes overlap in that order.
        frames.iter_mut().for_each(|impacts| impacts.sort_by(|one, other| other.age.total_cmp(&one.age)));
        frames
    }
}
