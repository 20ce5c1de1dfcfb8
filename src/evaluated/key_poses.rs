//! The scene's poses on the canvas, joined into motions.

use kurbo::Rect;

use super::{Evaluated, Posed};
use crate::geom::polyline::Polyline;
use crate::geom::random;
use crate::geom::sites::bounds_of;
use crate::scene::Frame;
use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;

/// Unless it says otherwise, a pose follows one that is at most this many seconds earlier.
const LONGEST_WAIT: f64 = 2.0;
/// The gap between the two may be this fraction of the larger. It may be more if that and the gap together are within
/// `LEAP` of the canvas's longer side, so that a small shape can fly.
const STRIDE: f64 = 0.4;
const LEAP: f64 = 0.55;
/// The gap is crossed at no more than this many of those sides a second.
const TOP_SPEED: f64 = 0.75;

/// One piece of a pose's path. It holds all that the take knows of the pose.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyPose {
    pub element: ElementId,
    /// Its own, among all pieces of all poses.
    pub key: u64,
    /// On the canvas.
    pub line: Polyline,
    pub frame: Frame,
    /// It acts on the motion from this frame on. That is `frame` itself only on the take's first.
    pub from: Frame,
    /// The key of the one that it follows.
    pub previous: Option<u64>,
    pub release: Frame,
    pub flow: f64,
    pub material: Option<usize>,
}

impl KeyPose {
    /// The first frame whose record it changes.
    pub fn first_effect(&self) -> Frame {
        self.frame.min(self.from + 1)
    }
}

impl Evaluated {
    /// By frame. One that a float carries stays where it was drawn, since the take must know of it beforehand.
    pub fn key_poses(&self) -> &[KeyPose] {
        self.rigging.key_poses.get_or_init(|| {
            let scene = Self { floats: None, poses: self.fresh_poses(), ..self.clone() };
            let mut all: Vec<Candidate> = scene.posed_elements().flat_map(pieces).collect();
            all.sort_by_key(|it| (it.pose.frame, it.pose.key));
            join(&mut all, self);
            all.into_iter().map(|it| it.pose).collect()
        })
    }
}

struct Candidate {
    pose: KeyPose,
    bounds: Rect,
    follows: Option<bool>,
    is_followed: bool,
}

fn pieces(element: Posed) -> Vec<Candidate> {
    let (Kind::Pose(pose), start) = (&element.kind, element.scene.start()) else { return Vec::new() };
    let line = element.line(pose.frame).filter(|_| pose.frame >= start && element.is_active(pose.frame));
    let piece = |(line, index): (Polyline, u64)| Candidate {
        bounds: bounds_of([&line]),
        pose: KeyPose {
            element: element.id.clone(),
            key: random::mix(element.id.key(), index),
            line,
            frame: pose.frame,
            from: element.span(start)[0],
            previous: None,
            release: pose.release,
            flow: pose.flow,
            material: pose.material.as_deref().and_then(|name| element.scene.material_index(name)),
        },
        follows: pose.follows,
        is_followed: false,
    };
    Polyline::flatten(&line.unwrap_or_default()).into_iter().zip(0..).map(piece).collect()
}

/// Frame by frame, each takes the nearest earlier pose that nothing follows yet. So no pose changes how earlier ones are
/// joined.
fn join(all: &mut [Candidate], scene: &Evaluated) {
    let (side, fps) = (scene.canvas.bounds().size().max_side(), scene.canvas.fps);
    let mut first = 0;
    while first < all.len() {
        let end = all.partition_point(|it| it.pose.frame <= all[first].pose.frame);
        let pairs = (0..first).filter(|&earlier| !all[earlier].is_followed);
        let pairs = pairs.flat_map(|earlier| (first..end).map(move |later| (earlier, later)));
        let mut pairs: Vec<_> =
            pairs.filter(|&(earlier, later)| may_follow(&all[earlier], &all[later], side, fps)).collect();
        let distance = |&(earlier, later): &(usize, usize)| {
            all[earlier].bounds.center().distance_squared(all[later].bounds.center())
        };
        pairs.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
        for (earlier, later) in pairs {
            if !all[earlier].is_followed && all[later].pose.previous.is_none() {
                all[earlier].is_followed = true;
                (all[later].pose.previous, all[later].pose.from) =
                    (Some(all[earlier].pose.key), all[earlier].pose.frame);
            }
        }
        first = end;
    }
}

fn may_follow(earlier: &Candidate, later: &Candidate, side: f64, fps: f64) -> bool {
    let (one, other) = (earlier.bounds, later.bounds);
    let seconds = f64::from(later.pose.frame - earlier.pose.frame) / fps;
    let gap = (one.x0 - other.x1).max(other.x0 - one.x1).max(one.y0 - other.y1).max(other.y0 - one.y1);
    let size = one.size().max_side().max(other.size().max_side());
    let reach = (STRIDE * size).max(LEAP * side - size).min(TOP_SPEED * side * seconds);
    let is_recent = seconds <= LONGEST_WAIT || later.pose.from <= earlier.pose.frame;
    earlier.pose.material.unwrap_or(0) == later.pose.material.unwrap_or(0)
        && later.follows.unwrap_or(is_recent && gap <= reach)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::evaluated::invalidation::first_invalidated;
    use crate::scene::Scene;

    fn hump(id: u32, x: u32, frame: Frame) -> Value {
        json!({ "id": id, "kind": "pose", "path": format!("M{x} 900 l300 -300 l300 300"), "frame": frame })
    }

    fn scene(elements: &[Value]) -> Scene {
        Scene::from_json(&json!({ "format": 2, "elements": elements }).to_string(), "poses".as_ref()).unwrap()
    }

    fn starts(elements: &[Value]) -> Vec<Frame> {
        Evaluated::new(scene(elements)).key_poses().iter().map(|pose| pose.from).collect()
    }

    #[test]
    fn poses_in_a_row_are_one_motion_and_those_apart_are_two() {
        assert_eq!(starts(&[hump(1, 0, 20), hump(2, 200, 40), hump(3, 500, 45)]), [8, 20, 40]);
        assert_eq!(starts(&[hump(1, 0, 20), hump(2, 1200, 24), hump(3, 100, 40), hump(4, 1100, 44)]), [8, 12, 20, 24]);
        assert_eq!(starts(&[hump(1, 0, 20), hump(2, 0, 90)]), [8, 78]);
        let (mut joined, mut parted) = (hump(2, 1200, 90), hump(2, 0, 40));
        (joined["follows"], parted["follows"]) = (true.into(), false.into());
        assert_eq!([starts(&[hump(1, 0, 20), joined]), starts(&[hump(1, 0, 20), parted])], [[8, 20], [8, 28]]);
    }

    #[test]
    fn an_edit_invalidates_from_the_pose_before_or_from_the_lead() {
        let both = scene(&[hump(1, 0, 20), hump(2, 200, 40)]);
        let first = |elements: &[Value]| first_invalidated(&both, &scene(elements));
        assert_eq!(first(&[hump(2, 200, 40), hump(1, 0, 20)]), None);
        assert_eq!(first(&[hump(1, 0, 20), hump(2, 250, 44)]), Some(21));
        assert_eq!(first(&[hump(1, 0, 20)]), Some(21));
        assert_eq!(first(&[hump(1, 0, 20), hump(2, 200, 40), hump(3, 300, 50)]), Some(41));
        assert_eq!(first(&[hump(1, 10, 20), hump(2, 200, 40)]), Some(9));
        assert_eq!(first(&[hump(1, 0, 1), hump(2, 200, 40)]), Some(1));
    }
}
