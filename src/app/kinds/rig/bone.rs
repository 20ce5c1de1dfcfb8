//! Bones, and the tool that draws chains and trees of them.

use egui::Color32;
use kurbo::{Line, Point, Shape};

use super::{TOOLBAR, guide_color, paint_rows, pose, tip_under};
use crate::app::gesture::hit::bone_under;
use crate::app::gesture::{Feedback, Gesture, Press, Touch};
use crate::app::kinds::KindUi;
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Change, Session};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::widgets::form::Form;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::evaluated::Posed;
use crate::geom::fit::direction;
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::geom::similar;
use crate::scene::channel::{COORDINATE, Channels};
use crate::scene::element::Element;
use crate::scene::keys::Keyed;
use crate::scene::kinds::Kind;
use crate::scene::kinds::rig::Bone;
use crate::scene::{Frame, Scene};

/// A line that strays further than this from straight, in grabs, has a joint there.
const CORNER: f64 = 2.0;

pub const TOOLS: &[ToolUi] = &[
    ToolUi::new(
        Tool::new("Bones", TOOLBAR),
        Icon::Bone,
        "Draw from the root outwards; each corner is a joint. Start on a bone to go on from it.",
        start,
    )
    .options(Options::Selection),
    pose::TOOL,
];

struct DrawBones {
    parent: Option<Element>,
    points: Vec<Point>,
}

fn start(session: &Session, touch: Touch) -> Option<Press> {
    let scene = session.evaluated_settled();
    let (parent, from) = match tip_under(session, scene, touch.at) {
        Some((parent, tip)) => (Some(parent), tip),
        None => (bone_under(session, scene, touch.at), touch.at),
    };
    Some(
        Press::begin(DrawBones { parent: parent.map(|parent| parent.original.clone()), points: vec![from] })
            .after(Action::Pause),
    )
}

impl Gesture for DrawBones {
    fn note(&mut self, touch: Touch) {
        self.points.extend(touch.is_drag.then_some(touch.at));
    }

    fn drag(&mut self, session: &Session, _: Touch) -> Vec<Action> {
        let (frame, reach, parent) = (session.frame(), CORNER * session.grab(), self.parent.clone());
        let mut joints = Polyline::corners(&self.points, reach);
        joints.dedup_by(|one, other| one.distance(*other) < 0.25 * reach);
        let like = if let Some(Element { kind: Kind::Bone(bone), .. }) = &parent {
            bone.clone()
        } else {
            Bone::new(Path::exact(Line::new(self.points[0], self.points[0]).to_path(0.1)))
        };
        let add = move |scene: &mut Scene| {
            scene.add_bones(&joints, parent.as_ref().map(|parent| &parent.id), &like, frame).pop()
        };
        Action::Propose(Change::adding("Draw bones", add)).into()
    }

    fn lift(&mut self, _: &Session, touch: Touch) -> Vec<Action> {
        Vec::from_iter((!touch.is_drag).then(|| Action::select(self.parent.take().map(|parent| parent.id))))
    }

    fn feedback(&self) -> Feedback {
        Feedback::Trail
    }
}

impl KindUi for Bone {
    fn icon(&self) -> Icon {
        Icon::Bone
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xf0, 0xe2, 0xb6)
    }

    fn settings(&mut self, form: &mut Form, element: Posed) {
        form.channels(self.channels_mut());
        joint_rows(form, self, element);
        paint_rows(form, &mut self.solid, &mut self.visible, &mut self.paint);
    }

    fn paint_guides(&self, overlay: &Overlay, session: &Session, element: Posed) {
        let Some(color) = guide_color(session, element) else { return };
        paint_bone(overlay, element, self, session.frame(), color);
        if session.is_selected(&element) {
            paint_limits(overlay, element, self, session.frame());
        }
    }
}

fn joint_rows(form: &mut Form, bone: &mut Bone, element: Posed) {
    let (mut slides, axis) = (bone.slide.is_some(), bone.axis(form.moment.frame, 0.0));
    let travel = [0.0, axis.p0.distance(axis.p1).round()];
    let help = "A pin turns by the bone's rotation. A slide moves along the bone.";
    if form.choice("Joint", help, &mut slides, &[(false, "Pin"), (true, "Slide")]) {
        (bone.slide, bone.limits) = (slides.then(Keyed::default), slides.then_some(travel));
    }
    let usual = if slides { travel } else { [-90.0, 90.0] };
    form.optional("Limited", "Neither keys nor goals take it past its limits.", &mut bone.limits, || usual);
    if let Some([least, most]) = &mut bone.limits {
        let help = if slides { "In pixels from where it was drawn." } else { "In degrees from the way it was drawn." };
        form.number("At least", help, least, *COORDINATE.start()..=*most);
        form.number("At most", help, most, *least..=*COORDINATE.end());
    }
    if form.buttons("Whole rig", "To copy, mirror or retime it.", &["Select all of it"]).is_some() {
        form.request(Action::select(form.session.scene().moved_by(&element.id)));
    }
}

/// A wedge from its joint to its tip. A pin is round, and a slide square.
fn paint_bone(overlay: &Overlay, element: Posed, bone: &Bone, frame: Frame, color: Color32) {
    let Some(Line { p0: head, p1: tip }) = element.axis(frame) else { return };
    let half = direction(tip - head) * (0.15 * head.distance(tip)).min(0.9 * overlay.grab());
    let wedge = vec![head, head + 1.5 * half + half.turn_90(), tip, head + 1.5 * half - half.turn_90()];
    let wedge = Polyline::new(wedge, true).to_curves();
    overlay.fill(&wedge, theme::WELL.gamma_multiply(0.45));
    overlay.outline(&wedge, (1.2, color));
    match bone.slide {
        Some(_) => overlay.square_handle(head, color),
        None => overlay.round_handle(element.anchor(frame), color),
    }
}

/// The fan through which it may turn, or the stretch over which its joint may slide.
fn paint_limits(overlay: &Overlay, element: Posed, bone: &Bone, frame: Frame) {
    let (Some(limits), Some(value), Some(axis)) = (bone.limits, element.joint_value(frame), element.axis(frame)) else {
        return;
    };
    let ([least, most], joint) = (limits.map(|limit| limit - value), element.anchor(frame));
    if bone.slide.is_some() {
        let along = direction(axis.p1 - axis.p0) * element.scale(frame, 0.0);
        return overlay.line(&[joint + along * least, joint + along * most], (3.0, theme::KEY));
    }
    let sweep = (most - least).min(360.0);
    let spoke = |step: u8| similar::about(joint, (least + sweep * f64::from(step) / 48.0).to_radians(), 0.4) * axis.p1;
    let fan = Polyline::new((0..=48).map(spoke).chain([joint]).collect(), true).to_curves();
    overlay.fill(&fan, theme::KEY.gamma_multiply(0.2));
    overlay.outline(&fan, (1.0, theme::KEY));
}
