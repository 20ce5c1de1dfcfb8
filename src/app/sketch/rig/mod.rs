//! The panel and tools of rigs.

mod bones;
mod overlay;
mod pose;
mod rows;
mod shapes;

use egui::Ui;
use kurbo::{ParamCurveNearest, Point};
pub use overlay::paint;
pub use rows::{attachment, rows, use_picture};

use crate::app::canvas::select::within_reach;
use crate::app::command::{Command, Entry, group};
use crate::app::editor::Editor;
use crate::app::inspector::element;
use crate::app::inspector::form::Form;
use crate::app::pad::{Started, Touch};
use crate::app::theme;
use crate::app::toolbox::Tool;
use crate::app::viewer::Viewer;
use crate::scene::Scene;
use crate::scene::element::Element;
use crate::scene::kinds::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pen {
    Bones,
    Pose,
    Goal,
    GoalPath,
    Skin,
    BlendShape,
    Attach,
}

pub const TOOLS: &[Entry] = group! {
    Tool(Tool::Rig(Pen::Bones)), "Bones", Bone;
    Tool(Tool::Rig(Pen::Pose)), "Pose", Hand;
    Tool(Tool::Rig(Pen::Goal)), "IK goal", LocateFixed;
    Tool(Tool::Rig(Pen::GoalPath)), "Path for a goal", Route;
    Tool(Tool::Rig(Pen::Skin)), "Skin", Shirt;
    Tool(Tool::Rig(Pen::BlendShape)), "Blend shape", Drama;
    Tool(Tool::Rig(Pen::Attach)), "Attach", Paperclip;
};

impl Pen {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Bones => "Draw from the root outwards; each corner is a joint. Start on a bone to go on from it.",
            Self::Pose => "Drag a bone to turn or slide it, or a goal to make its chain reach. Shift snaps the angle.",
            Self::Goal => "Click the bone whose tip should reach, or drag from it to where the goal belongs.",
            Self::GoalPath => "Draw the way for the selected goal, or for the nearest tip. It sets off on this frame.",
            Self::Skin => "Draw round some bones. They bend the shape, and it is drawn in their place.",
            Self::BlendShape => "Select a skin, and draw it again as it should become. Key its amount to blend.",
            Self::Attach => "Drag from anything to the bone, float or obstacle that should carry it, or to nothing.",
        }
    }

    /// Whether it draws a line, as the liquid's tools do, and so shares their options.
    pub fn draws_shapes(self) -> bool {
        matches!(self, Self::GoalPath | Self::Skin | Self::BlendShape)
    }

    pub fn start(self, editor: &mut Editor, touch: Touch) -> Started {
        // A rig that moved under the pen could not be drawn on.
        editor.transport.playing = false;
        match self {
            Self::Bones => bones::start(editor, touch),
            Self::Pose => pose::start(editor, touch),
            Self::Goal => pose::start_goal(editor, touch),
            Self::GoalPath => shapes::start_path(editor, touch),
            Self::Skin => shapes::start_skin(editor),
            Self::BlendShape => shapes::start_blend_shape(editor, touch),
            Self::Attach => pose::start_attaching(editor, touch),
        }
    }
}

/// The options of the tools that draw no shape.
pub fn options(ui: &mut Ui, editor: &mut Editor) {
    for command in [Command::Mirror, Command::Flip, Command::Duplicate, Command::Delete] {
        command.button(ui, editor, theme::ROW);
    }
}

pub fn panel(form: &mut Form, scene: &mut Scene, viewer: &Viewer) {
    if !form.editor.selection.is_empty() {
        return element::show(form, scene, viewer);
    }
    form.heading("Making a rig");
    form.note("1. Draw its bones, from the root outwards.");
    form.note("2. Draw a skin round them, if they shouldn't show.");
    form.note("3. Give a hand or a foot an IK goal, and attach what it holds.");
    form.note("4. Turn on auto-key, go to another frame, and pose it.");
}

/// The bone that `point` is on, or within a grab of.
fn bone_under<'a>(editor: &Editor, scene: &'a Scene, point: Point) -> Option<&'a Element> {
    let frame = editor.transport.frame;
    let gaps = within_reach(scene).filter_map(|element| {
        let Kind::Bone(bone) = &element.kind else { return None };
        let gap = element.axis(frame)?.nearest(point, 1e-3).distance_sq.sqrt();
        let radius = 0.5 * bone.thickness.within(frame, 0.0) * element.scale(frame, 0.0);
        (gap <= radius.max(1.5 * editor.camera.grab())).then_some((element, gap))
    });
    gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(element, _)| element)
}

/// The bone whose tip is nearest to `point`, and that tip.
fn nearest_tip<'a>(editor: &Editor, scene: &'a Scene, point: Point) -> Option<(&'a Element, Point)> {
    let tips = within_reach(scene).filter_map(|element| Some((element, element.axis(editor.transport.frame)?.p1)));
    tips.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)))
}

/// A press on a joint means the bone that ends there.
fn tip_under<'a>(editor: &Editor, scene: &'a Scene, point: Point) -> Option<(&'a Element, Point)> {
    nearest_tip(editor, scene, point).filter(|(_, tip)| tip.distance(point) <= 1.5 * editor.camera.grab())
}
