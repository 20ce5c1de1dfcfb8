//! Where poses shape the liquid. Claws are kept in proportion there, so that the silhouette is the one that was drawn.

use kurbo::{Point, Rect};

use crate::evaluated::key_poses::KeyPose;
use crate::geom::contour;
use crate::geom::ease::smoothstep;
use crate::geom::sites::bounds_of;
use crate::look::Subject;
use crate::look::tuning::{Smoothstep, settings};

settings! {
    POSED: PosedSettings {
        /// At full `foam`, claws are no larger than those of foam this deep, over the root of the pose's area.
        depth: f64 = 0.19,
        /// By the distance from its bounds, over their longer side.
        near: Smoothstep = Smoothstep(0.7, 0.2),
        /// By the seconds since its motion began, and since that ended.
        taking: Smoothstep = Smoothstep(0.0, 0.15),
        keeping: Smoothstep = Smoothstep(0.7, 0.35),
    }
}

/// The poses that act now, or have just let go.
pub struct Posing(Vec<Restraint>);

struct Restraint {
    bounds: Rect,
    depth: f64,
    weight: f64,
}

impl Posing {
    pub fn of(subject: &Subject, foam: f64) -> Self {
        let (poses, frame, fps) = (subject.scene.key_poses(), subject.frame, subject.scene.canvas.fps);
        let measure = |pose: &KeyPose| (bounds_of([&pose.line]), contour::area(&pose.line.points).abs().sqrt());
        let restraint = |pose: &KeyPose| {
            let (since, past) = (f64::from(frame - pose.from), f64::from(frame - pose.frame));
            let previous = poses.iter().find(|other| Some(other.key) == pose.previous);
            let is_over = past > 0.0 && poses.iter().any(|other| other.previous == Some(pose.key));
            let taken = if previous.is_some() || past >= 0.0 { 1.0 } else { POSED.taking.at(since / fps) };
            let ((was, was_size), (will, will_size)) = (measure(previous.unwrap_or(pose)), measure(pose));
            let t = if past >= 0.0 { 1.0 } else { smoothstep(since / (since - past)) };
            let corners = [|it: Rect| it.origin(), |it: Rect| Point::new(it.x1, it.y1)];
            let [low, high] = corners.map(|corner| corner(was).lerp(corner(will), t));
            let depth = POSED.depth * foam * (was_size + t * (will_size - was_size));
            let weight = taken * POSED.keeping.at(past / fps);
            (!is_over).then_some(Restraint { bounds: Rect::from_points(low, high), depth, weight })
        };
        let acts = |pose: &&KeyPose| {
            frame >= pose.first_effect() && POSED.keeping.at(f64::from(frame - pose.frame) / fps) > 0.0
        };
        Self(poses.iter().filter(acts).filter_map(restraint).collect())
    }

    /// From 0 to 1, how far the liquid at a place has its shape from a pose.
    pub fn at(&self, at: Point) -> f64 {
        self.0.iter().map(|restraint| restraint.at(at)).fold(0.0, f64::max)
    }

    /// The fraction of their size that claws lose at a place where the foam is `depth` deep.
    pub fn taming(&self, at: Point, depth: f64) -> f64 {
        let loss = |it: &Restraint| it.at(at) * (1.0 - it.depth / depth.max(it.depth).max(1e-9));
        self.0.iter().map(loss).fold(0.0, f64::max)
    }
}

impl Restraint {
    fn at(&self, at: Point) -> f64 {
        let Rect { x0, y0, x1, y1 } = self.bounds;
        let gap = at.distance(Point::new(at.x.clamp(x0, x1), at.y.clamp(y0, y1)));
        self.weight * POSED.near.at(gap / self.bounds.size().max_side().max(1.0))
    }
}
