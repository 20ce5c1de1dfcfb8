//! Loops floats: each moves as it was simulated, less its drift, and rises and falls as the liquid round it is made to.

use glam::{DVec2, Vec2};

use super::liquid::drift_of_all;
use super::{Lap, Looper};
use crate::geom::similar::nearest_turn;
use crate::scene::keys::Keyable;
use crate::take::record::{FloatPose, Record};

pub struct FloatLoop;

impl Looper for FloatLoop {
    type Snapshot = Vec<FloatPose>;

    fn new(_: &Lap) -> Self {
        Self
    }

    fn close(self, lap: &Lap) -> Vec<Vec<FloatPose>> {
        lap.floats.clone()
    }
}

/// The floats on each frame of the lap. One that is there at only one end of it stays as it is.
pub fn eased(lap: &Lap) -> Vec<Vec<FloatPose>> {
    let (clock, [first, last]) = (lap.clock, lap.ends());
    let drift = (!last.floats.is_empty()).then(|| drift_of_all(lap));
    let drift_at = |pose: &FloatPose| {
        drift.as_ref().map_or(Vec2::ZERO, |drift| drift.at(DVec2::from(pose.centre).as_vec2())).as_dvec2()
    };
    let without_drift = |record: &Record, key: u64, t: f64| {
        let [pose, start, end] = [record, first, last].map(|it| it.floats.iter().find(|pose| pose.key == key));
        let (pose, start, end) = (pose?, start?, end?);
        let gap = DVec2::from(start.centre) - DVec2::from(end.centre);
        Some(FloatPose {
            centre: (DVec2::from(pose.centre) + (gap + drift_at(pose) - drift_at(end)) * t).into(),
            rotation: pose.rotation + nearest_turn(start.rotation - end.rotation) * t,
            velocity: (DVec2::from(pose.velocity) + gap / f64::from(clock.seconds())).into(),
            ..*pose
        })
    };
    let shown = |time: usize, pose: &FloatPose| {
        let own = without_drift(&lap.records[time], pose.key, clock.progress(time).into()).unwrap_or(*pose);
        let Some(after) = lap.after.get(time).and_then(|after| without_drift(after, pose.key, 1.0)) else { return own };
        let left = 1.0 - f64::from(clock.handed_over(time));
        FloatPose {
            centre: own.centre.blend(&after.centre, left),
            rotation: own.rotation + nearest_turn(after.rotation - own.rotation) * left,
            velocity: own.velocity.blend(&after.velocity, left),
            spin: own.spin.blend(&after.spin, left),
            ..own
        }
    };
    (0..clock.length).map(|time| lap.records[time].floats.iter().map(|pose| shown(time, pose)).collect()).collect()
}
