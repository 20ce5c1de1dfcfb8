//! Why a pose may have no effect.

use kurbo::Rect;

use super::{IN_SOLID, NO_AREA, OFF_CANVAS, Survey};
use crate::evaluated::Posed;
use crate::geom::polyline::Polyline;
use crate::geom::sites::{Sites, bounds_of};
use crate::scene::kinds::{Kind, Pose};
use crate::stage::space::{narrow, rect};

/// About this many points across its shape are tried.
const PROBES: f64 = 24.0;

impl Survey<'_> {
    pub(super) fn pose(&self, element: Posed, pose: &Pose) -> Option<String> {
        let (frame, start) = (pose.frame, self.scene.start());
        if frame < start {
            return Some(format!("its frame, {frame}, is before the first, {start}"));
        } else if !element.is_active(frame) {
            return Some(format!("its frame, {frame}, is outside its active span"));
        }
        let keys = self.scene.key_poses();
        let is_joined = |key| keys.iter().any(|other| other.previous == Some(key));
        let mut own = keys.iter().filter(|key| key.element == element.id);
        let Some(from) = own.clone().map(|key| key.from).min() else { return Some(NO_AREA.into()) };
        if from > self.scene.canvas.frames {
            return Some(format!("it starts on frame {from}, after the last, {}", self.scene.canvas.frames));
        } else if own.any(|key| key.previous.is_some() || is_joined(key.key)) {
            return None;
        }
        let placed = self.placed(element, frame);
        let lines = placed.lines();
        let bounds = bounds_of(&lines);
        // An open line is a band of gas, or else the surface of a pool.
        let may_be_a_pool = |maker: Posed| !matches!(maker.kind, Kind::Pose(_)) && !self.is_gas(maker);
        let needs_no_area =
            lines.iter().any(|line| !line.closed) && (self.is_gas(element) || self.makers(element).any(may_be_a_pool));
        let reason = if !bounds.overlaps(rect(self.space.world)) {
            OFF_CANVAS
        } else if bounds.size().max_side() < self.space.spacing.into() {
            "it is too small for one particle; draw it larger, or use a smaller cell"
        } else if needs_no_area {
            return None;
        } else if self.lacks_area(element) {
            "it encloses no area, and there is no pool under it; draw a closed shape"
        } else {
            let (seen, mut inside) = (bounds.intersect(self.space.bounds()), probes(lines, bounds).peekable());
            let solids = placed.solids(seen);
            inside.peek()?;
            inside.all(|at| solids.iter().any(|solid| solid.distance(at) <= 0.0)).then_some(IN_SOLID)?
        };
        Some(reason.into())
    }
}

fn probes(mut lines: Vec<Polyline>, bounds: Rect) -> impl Iterator<Item = glam::Vec2> {
    lines.iter_mut().for_each(|line| line.closed = true);
    Sites::covering(bounds, bounds.center(), bounds.size().max_side() / PROBES).points_inside(&lines).map(narrow)
}
