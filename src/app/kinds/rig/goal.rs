//! Goals for inverse kinematics, and the tools that place them and draw their paths.

use egui::Color32;
use kurbo::{Circle, Line, Point, Shape, Vec2};

use super::{TOOLBAR, bone_or_tip_under, guide_color, nearest_tip};
use crate::app::gesture::draw::{Draw, Maker};
use crate::app::gesture::{Gesture, Press, Touch};
use crate::app::kinds::KindUi;
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Change, Session};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::widgets::form::{Form, element_choices};
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::Icon;
use crate::edit::keying::Keys;
use crate::edit::reshape::PosedMut;
use crate::evaluated::{Evaluated, Posed};
use crate::geom::ik::{Bend, IkSolver};
use crate::geom::path::Path;
use crate::scene::Frame;
use crate::scene::channel::Channels;
use crate::scene::element::{Element, ElementId};
use crate::scene::keys::{Ease, Key, Keyed, pair, rounded};
use crate::scene::kinds::Kind;
use crate::scene::kinds::rig::Goal;

/// How long a goal takes over a new path, unless the shot ends sooner.
const PATH_SECONDS: f64 = 2.0;

pub const TOOLS: &[ToolUi] = &[
    ToolUi::new(
        Tool::new("IK goal", TOOLBAR),
        Icon::LocateFixed,
        "Click the bone whose tip should reach, or drag from it to where the goal belongs.",
        start_goal,
    )
    .options(Options::Selection),
    ToolUi::new(
        Tool::new("Path for a goal", TOOLBAR),
        Icon::Route,
        "Draw the way for the selected goal, or for the nearest tip. It sets off on this frame.",
        start_path,
    ),
];

struct NewGoal {
    bone: ElementId,
    tip: Point,
}

fn start_goal(session: &Session, touch: Touch) -> Option<Press> {
    let Some(bone) = bone_or_tip_under(session, touch.at) else {
        return Some(Press::only(Action::tell("Start on the bone that should reach for the goal.")));
    };
    Some(Press::begin(NewGoal { bone: bone.id.clone(), tip: bone.axis(session.frame())?.p1 }).after(Action::Pause))
}

impl Gesture for NewGoal {
    fn drag(&mut self, _: &Session, touch: Touch) -> Vec<Action> {
        let at = pair(if touch.is_drag { touch.at } else { self.tip }.to_vec2());
        let goal = Kind::Goal(Goal { at: Some(at.into()), ..Goal::new(Some(self.bone.clone())) });
        Action::Propose(Change::adding("Add a goal", |scene| [scene.add(Element::new(ElementId::Number(0), goal))]))
            .into()
    }

    fn lift(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        self.drag(session, touch).into_iter().chain([Action::SetTool(Tool::POSE)]).collect()
    }
}

fn start_path(session: &Session, touch: Touch) -> Option<Press> {
    let (scene, frame) = (session.evaluated_settled(), session.frame());
    let Some((nearest, _)) = nearest_tip(session, scene, touch.at) else {
        return Some(Press::only(Action::tell("Draw some bones first.")));
    };
    let bone = nearest.id.clone();
    let free = |goal: &Posed| matches!(goal.kind, Kind::Goal(_)) && !goal.common.locked;
    let of_bone = || scene.posed_elements().filter(free).find(|goal| goal.driven_bone() == Some(&bone));
    let old = session.selected(scene).find(free).or_else(of_bone).map(|goal| goal.id.clone());
    let last = (frame + (PATH_SECONDS * scene.canvas.fps) as Frame).min(scene.canvas.frames).max(frame + 1);
    let goal: Maker = |drawn| Some(Kind::Goal(Goal { path: Some(drawn.line()?.into()), ..Goal::new(None) }));
    let before = scene.clone();
    let draw = Draw::new(session, goal).fitted(move |scene, new| {
        let line =
            scene.element(&new).and_then(|goal| Some(goal.kind.path()?.first().curves().clone())).unwrap_or_default();
        let kept = old.clone().unwrap_or(new.clone());
        scene.elements.retain(|element| element.id != new || element.id == kept);
        if let Some(element) = scene.element_mut(&kept) {
            let path = Path::rounded(&(PosedMut::new(element, &before).carriage(frame).inverse() * line));
            let common = &mut element.common;
            (common.offset, common.rotation, common.pivot) = Default::default();
            common.scale = 1.0.into();
            if let Kind::Goal(goal) = &mut element.kind {
                let keys = [(frame, 0.0), (last, 1.0)].map(|(frame, value)| Key { frame, value, ease: Ease::Smooth });
                (goal.at, goal.path, goal.along) = (None, Some(path.into()), Keyed::from_keys(keys));
                goal.bone.get_or_insert(bone.clone());
            }
        }
        kept
    });
    Some(Press::begin(draw).after(Action::Pause))
}

impl KindUi for Goal {
    fn icon(&self) -> Icon {
        Icon::LocateFixed
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0x8c, 0xe6, 0x7a)
    }

    fn settings(&mut self, form: &mut Form, element: Posed) {
        form.channels(self.channels_mut());
        goal_rows(form, self, element, form.session.evaluated());
    }

    /// A sight, tied to its bone's tip where that falls short.
    fn paint_guides(&self, overlay: &Overlay, session: &Session, element: Posed) {
        let frame = session.frame();
        let (Some(color), Some(at)) = (guide_color(session, element), element.goal_point(frame)) else { return };
        let color = color.gamma_multiply(if element.is_active(frame) { 1.0 } else { 0.35 });
        if let Some(axis) = element.driven_bone().and_then(|id| session.evaluated().posed(id)?.axis(frame)) {
            overlay.tie([axis.p1, at], color);
        }
        overlay.outline(&Circle::new(at, 1.2 * overlay.grab()).to_path(0.1), (1.5, color));
        overlay.cross(at, color);
    }

    fn place_keys(&self) -> Vec<Frame> {
        self.at.as_ref().map_or_else(Vec::new, Keys::frames)
    }
}

fn goal_rows(form: &mut Form, goal: &mut Goal, element: Posed, scene: &Evaluated) {
    let (frame, bones) = (form.moment.frame, scene.elements.iter().filter(|it| matches!(it.kind, Kind::Bone(_))));
    form.choice("Reached by", "The bone whose tip goes to it.", &mut goal.bone, &element_choices("No bone", bones));
    let (mut follows, here) = (goal.path.is_some(), goal.point(frame, 0.0));
    if form.switch("Follows a path", "Draw one with the path tool, and key how far along it is.", &mut follows) {
        let line = Path::rounded(&Line::new(here, here + Vec2::new(200.0, 0.0)).to_path(0.1));
        (goal.at, goal.path) =
            if follows { (None, Some(line.into())) } else { (Some(pair(here.to_vec2()).into()), None) };
        goal.along = Keyed::default();
    }
    let turned = goal.bone.as_ref().and_then(|id| scene.posed(id)).map_or(0.0, |bone| bone.rotation(frame, 0.0));
    let help = "The last bone keeps an angle of its own, as a hand keeps a cup level.";
    form.optional("Aims its bone", help, &mut goal.aim, || rounded(turned - element.rotation(frame, 0.0)).into());
    form.optional("Own length", "Otherwise it moves every bone back to a fork or the root.", &mut goal.chain, || 2);
    if let Some(chain) = &mut goal.chain {
        form.number("Bones it moves", "Counting back from the one that reaches.", chain, Goal::CHAINS);
    }
    let solvers = [
        (None, "Automatic"),
        (Some(IkSolver::TwoLink), "Two-link, exact"),
        (Some(IkSolver::DampedLeastSquares), "Damped least squares"),
        (Some(IkSolver::Ccd), "CCD"),
        (Some(IkSolver::Fabrik), "FABRIK"),
    ];
    let help = "Least squares spreads the bend, CCD curls the tip, and FABRIK drags the chain like a rope.";
    form.choice("Solver", help, &mut goal.solver, &solvers);
    let bends =
        [(None, "As it is bent"), (Some(Bend::Clockwise), "Clockwise"), (Some(Bend::Anticlockwise), "Anticlockwise")];
    form.choice("Bend", "The way that its elbows turn, going from the root to the tip.", &mut goal.bend, &bends);
}
