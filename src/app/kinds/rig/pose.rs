//! The tool that poses bones and moves goals.

use kurbo::Point;

use super::bone_or_tip_under;
use crate::app::gesture::hit::within_reach;
use crate::app::gesture::{Press, Touch};
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Session};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::widgets::theme::Icon;
use crate::edit::keying::Moment;
use crate::edit::reshape::PosedMut;
use crate::evaluated::Posed;
use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;
use crate::geom::similar;
use crate::scene::Frame;
use crate::scene::element::Element;
use crate::scene::keys::rounded;
use crate::scene::kinds::Kind;
use crate::scene::kinds::rig::Goal;

/// The places on a goal's path that a drag can choose from.
const STOPS: usize = 1000;

pub const TOOL: ToolUi = ToolUi::new(
    Tool::POSE,
    Icon::Hand,
    "Drag a bone to turn or slide it, or a goal to make its chain reach. Shift snaps the angle.",
    start,
)
.options(Options::Selection);

fn start(session: &Session, touch: Touch) -> Option<Press> {
    let (scene, frame) = (session.evaluated_settled(), session.frame());
    let is_under =
        |goal: &Posed| goal.goal_point(frame).is_some_and(|at| at.distance(touch.at) <= 1.5 * session.grab());
    let bone = bone_or_tip_under(session, touch.at);
    // Turning a bone that a goal drives would show nothing, so the drag goes to the goal.
    let driver = || bone?.ruling_goal(frame).filter(|goal| !goal.common.locked);
    let taken = within_reach(scene).find(is_under).or_else(driver).or(bone);
    let drag =
        taken.and_then(|taken| taken.goal_point(frame).map(drag_goal).or_else(|| drag_bone(taken, frame, touch)));
    Some(drag.unwrap_or_default().after([Action::Pause, Action::select(taken.map(|element| element.id.clone()))]))
}

fn drag_goal(from: Point) -> Press {
    Press::drag(move |session, touch| {
        let to = from + (touch.at - touch.from);
        Action::Propose(session.change_selected("Move a goal", move |element, moment| move_goal(element, moment, to)))
    })
}

/// To `to`, or along its path as near to that as it can go.
fn move_goal(element: &mut PosedMut, moment: Moment, to: Point) {
    let frame = moment.frame;
    let as_drawn = element.canvas_from_drawn(frame).inverse() * to;
    let Kind::Goal(Goal { path: Some(path), along, .. }) = &mut element.kind else {
        let at = element.before.posed(&element.id).and_then(|goal| goal.goal_point(frame));
        return element.shift(moment, to - at.unwrap_or(to));
    };
    let Some(line) = Polyline::flatten(path.within(frame, 0.0).curves()).into_iter().next() else { return };
    let gaps = line.resampled(STOPS + 1).into_iter().map(|stop| stop.distance(as_drawn)).enumerate();
    let fraction = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(stop, _)| stop as f64 / STOPS as f64);
    let laps = if line.closed { (along.within(frame, 0.0) - fraction).round() } else { 0.0 };
    along.set(moment, laps + fraction);
}

/// Forward kinematics: it turns about its joint, or slides along itself, after the pen.
fn drag_bone(element: Posed, frame: Frame, touch: Touch) -> Option<Press> {
    let (joint, was, axis) = (element.anchor(frame), element.joint_value(frame)?, element.axis(frame)?);
    let along = direction(axis.p1 - axis.p0) / element.scale(frame, 0.0);
    let (mut turned, first) = (0.0, touch.at - joint);
    Some(Press::drag(move |session, touch| {
        turned = similar::unwound(similar::angle(first, touch.at - joint), turned);
        let degrees = touch.snap_degrees(was + turned.to_degrees());
        Action::Propose(session.change_selected("Pose", move |element, moment| {
            let Element { kind: Kind::Bone(bone), common, .. } = &mut *element.element else { return };
            let [least, most] = bone.limits.unwrap_or([f64::MIN, f64::MAX]);
            match &mut bone.slide {
                Some(slide) => slide.set(moment, rounded(was + (touch.at - touch.from).dot(along)).clamp(least, most)),
                None => common.rotation.set(moment, rounded(degrees).clamp(least, most)),
            }
        }))
    }))
}
