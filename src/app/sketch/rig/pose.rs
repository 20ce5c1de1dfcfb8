//! The tools that pose bones, give them goals, and attach things to them.

use kurbo::Point;

use super::{bone_under, tip_under};
use crate::app::canvas::select::{line_under, under, within_reach};
use crate::app::editor::Editor;
use crate::app::pad::{Gesture, Started, Touch, dragging};
use crate::app::toolbox::Tool;
use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;
use crate::geom::similar;
use crate::scene::Scene;
use crate::scene::element::{Element, ElementId};
use crate::scene::keying::Moment;
use crate::scene::kinds::Kind;
use crate::scene::reshape::{pair, rounded};
use crate::scene::rig::Goal;

const TURN_SNAP: f64 = 15.0;
/// The places on a goal's path that a drag can choose from.
const STOPS: usize = 1000;

pub fn start(editor: &mut Editor, touch: Touch) -> Started {
    let (scene, frame) = (editor.settled(), editor.transport.frame);
    let is_under =
        |goal: &&Element| goal.goal_point(frame).is_some_and(|at| at.distance(touch.at) <= 1.5 * editor.camera.grab());
    let bone =
        tip_under(editor, &scene, touch.at).map(|(bone, _)| bone).or_else(|| bone_under(editor, &scene, touch.at));
    // To turn a bone that a goal rules would show nothing, so the drag goes to the goal.
    let ruler = || scene.element(bone?.ruling_goal(frame)?).filter(|goal| !goal.common.locked);
    let taken = within_reach(&scene).find(is_under).or_else(ruler).or(bone);
    editor.select(taken.map(|element| element.id.clone()));
    match taken? {
        goal @ Element { kind: Kind::Goal(_), .. } => drag_goal(goal.goal_point(frame)?),
        bone => drag_bone(bone, editor, touch),
    }
}

fn drag_goal(from: Point) -> Started {
    dragging(move |editor, touch| {
        let to = from + (touch.at - touch.from);
        editor.propose_for_selection("Move a goal", |element, moment| move_goal(element, moment, to));
    })
}

/// To `to`, or along its path as near to that as it can go.
fn move_goal(element: &mut Element, moment: Moment, to: Point) {
    let (frame, to) = (moment.frame, element.canvas_from_drawn(moment.frame, 0.0).inverse() * to);
    match &mut element.kind {
        Kind::Goal(Goal { path: Some(path), along, .. }) => {
            let Some(line) = Polyline::flatten(path.within(frame, 0.0).curves()).into_iter().next() else { return };
            let gaps = line.resampled(STOPS + 1).into_iter().map(|stop| stop.distance(to)).enumerate();
            let share = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(stop, _)| stop as f64 / STOPS as f64);
            let laps = if line.closed { (along.within(frame, 0.0) - share).round() } else { 0.0 };
            along.set(moment, laps + share);
        }
        _ => {
            let by = element.canvas_from_drawn(frame, 0.0) * to - element.goal_point(frame).unwrap_or(to);
            element.shift(moment, by);
        }
    }
}

/// Forward kinematics: it turns about its joint, or slides along itself, after the pen.
fn drag_bone(element: &Element, editor: &Editor, touch: Touch) -> Started {
    let frame = editor.transport.frame;
    let (joint, was, axis) = (element.anchor(frame), element.joint_value(frame)?, element.axis(frame)?);
    let along = direction(axis.p1 - axis.p0) / element.scale(frame, 0.0);
    let (mut turned, first) = (0.0, touch.at - joint);
    dragging(move |editor, touch| {
        turned = similar::unwound(similar::angle(first, touch.at - joint), turned);
        let degrees = was + turned.to_degrees();
        let degrees = if touch.held.shift { (degrees / TURN_SNAP).round() * TURN_SNAP } else { degrees };
        editor.propose_for_selection("Pose", |element, moment| {
            let Kind::Bone(bone) = &mut element.kind else { return };
            let [least, most] = bone.limits.unwrap_or([f64::MIN, f64::MAX]);
            match &mut bone.slide {
                Some(slide) => slide.set(moment, rounded(was + (touch.at - touch.from).dot(along)).clamp(least, most)),
                None => element.common.rotation.set(moment, rounded(degrees).clamp(least, most)),
            }
        });
    })
}

struct NewGoal {
    bone: ElementId,
    tip: Point,
}

pub fn start_goal(editor: &mut Editor, touch: Touch) -> Started {
    let scene = editor.settled();
    let bone =
        tip_under(editor, &scene, touch.at).map(|(bone, _)| bone).or_else(|| bone_under(editor, &scene, touch.at));
    if bone.is_none() {
        editor.notices.tell("Start on the bone that should reach for the goal.");
    }
    Some(Box::new(NewGoal { bone: bone?.id.clone(), tip: bone?.axis(editor.transport.frame)?.p1 }))
}

impl Gesture for NewGoal {
    fn drag(&mut self, editor: &mut Editor, touch: Touch) {
        let at = pair(if touch.is_drag { touch.at } else { self.tip }.to_vec2());
        let goal = Kind::Goal(Goal { at: Some(at.into()), ..Goal::new(Some(self.bone.clone())) });
        let added = editor.propose("Add a goal", |scene| scene.add(Element::new(ElementId::Number(0), goal)));
        editor.select(added);
    }

    fn lift(&mut self, editor: &mut Editor, touch: Touch) {
        self.drag(editor, touch);
        editor.toolbox.tool = Tool::Rig(super::Pen::Pose);
    }
}

struct Attach(Element);

pub fn start_attaching(editor: &mut Editor, touch: Touch) -> Started {
    let element = under(editor, &editor.settled(), touch.at)?.clone();
    editor.select([element.id.clone()]);
    Some(Box::new(Attach(element)))
}

impl Gesture for Attach {
    fn drag(&mut self, _: &mut Editor, _: Touch) {}

    fn lift(&mut self, editor: &mut Editor, touch: Touch) {
        if !touch.is_drag {
            return;
        }
        let (mut fitting, frame) = (Scene::clone(&editor.settled()), editor.transport.frame);
        fitting.elements = editor.settled().possible_carriers(&self.0).cloned().collect();
        let carrier = line_under(editor, &fitting, touch.at, editor.camera.grab())
            .or_else(|| bone_under(editor, &fitting, touch.at))
            .or_else(|| under(editor, &fitting, touch.at));
        editor.propose_for_selection("Attach", |element, _| element.attach_to(carrier, frame));
        if editor.scene() != editor.settled() {
            let state = carrier.map_or("free".into(), |carrier| format!("carried by {}", carrier.title()));
            editor.notices.tell(format!("{} is now {state}.", self.0.title()));
        }
    }

    fn has_trail(&self) -> bool {
        true
    }
}
