//! The poses that act in a sub-step.

use super::space::Space;
use crate::evaluated::key_poses::KeyPose;
use crate::geom::polyline::Polyline;

/// A pose, on the way to it.
pub struct Cue {
    pub key: u64,
    /// The key of the pose that the way starts from.
    pub previous: Option<u64>,
    /// On the grid.
    pub line: Polyline,
    /// How long the way takes, and the fractions of it that lie behind as the sub-step starts and ends.
    pub seconds: f32,
    pub progress: [f32; 2],
    /// In seconds.
    pub release: f32,
    pub flow: f32,
    pub material: Option<u8>,
}

impl Cue {
    /// From one time to another, in frames.
    pub(super) fn new(pose: &KeyPose, times: [f64; 2], fps: f64, space: &Space) -> Self {
        let (frames, grid_from_canvas) = (f64::from(pose.frame - pose.from), space.grid_from_canvas());
        let points = pose.line.points.iter().map(|&point| grid_from_canvas * point).collect();
        Self {
            key: pose.key,
            previous: pose.previous,
            line: Polyline::new(points, pose.line.closed),
            seconds: (frames / fps) as f32,
            progress: times.map(|time| ((time - f64::from(pose.from)) / frames.max(1.0)) as f32),
            release: (f64::from(pose.release) / fps) as f32,
            flow: pose.flow as f32,
            material: pose.material.map(|index| index as u8),
        }
    }
}
