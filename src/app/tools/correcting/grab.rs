//! The tool that takes hold of a drop, a horn, a splash or any patch of the picture.

use std::sync::{Arc, Weak};

use egui::Key;
use kurbo::{BezPath, Point, Stroke, StrokeOpts};

use super::handles::{self, Handle, Pull};
use super::{paint_line, paint_ring, paint_selected_line, refusal};
use crate::app::gesture::{Gesture, Press, Touch};
use crate::app::session::corrections::{CorrectionId, add_sculpt, sculpt_name};
use crate::app::session::tool_settings::Takes;
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Change, Session};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::viewer::Viewer;
use crate::app::widgets;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::geom::path::Path;
use crate::render::sculpt::{self, Shapes};
use crate::scene::keys::vector;
use crate::scene::notes::correction::Correction;
use crate::scene::notes::paint::Paint;
use crate::scene::notes::sculpt::{Sculpt, SculptKind};
use crate::scene::{Frame, Scene};
use crate::take::record::Record;

pub const TOOL: ToolUi = ToolUi::new(
    Tool::GRAB,
    Icon::Hand,
    "Drag a drop, a horn or any patch of the picture. Ctrl takes a whole splash. The handles bend, turn and scale it.",
    start,
)
.key(Key::U)
.options(Options::Grabbing)
.painting(paint);

/// What a press at `point` would take hold of, as a grab that does nothing yet, and its outline.
fn taken(session: &Session, shapes: &Shapes, point: Point, is_whole: bool) -> Option<(Sculpt, BezPath)> {
    let settings = &session.tool_settings;
    match if is_whole { Takes::Splash } else { settings.correcting.takes } {
        Takes::Part => shapes.grab_at(point, settings.size),
        Takes::Patch => shapes.grab_patch(point, settings.size),
        Takes::Splash => shapes.grab_splash(point),
    }
}

/// The grabs that are on the playhead's frame, from the latest, each with its index.
fn grabs_here(session: &Session) -> impl Iterator<Item = (usize, &Sculpt)> {
    let grabs = session.scene().notes.sculpts.iter().enumerate().rev().filter(|(_, it)| it.kind == SculptKind::Grab);
    grabs.filter(|(_, it)| is_here(session, &it.correction))
}

fn is_here(session: &Session, correction: &Correction) -> bool {
    correction.frame == session.frame_to_correct() && !correction.muted
}

/// The grab that shows its handles, with its index unless it has yet to be added.
fn selected(session: &Session) -> Option<(Option<usize>, &Sculpt)> {
    let is_selected = |&(index, _): &(usize, _)| session.selection.correction == Some(CorrectionId::Sculpt(index));
    let held = session.selection.held.as_ref().filter(|it| it.correction.frame == session.frame_to_correct());
    grabs_here(session).find(is_selected).map(|(index, grab)| (Some(index), grab)).or(held.map(|grab| (None, grab)))
}

/// A handle of the selected grab, or the middle of another.
fn handle_under(session: &Session, point: Point) -> Option<(Option<usize>, &Sculpt, Handle)> {
    let own =
        selected(session).and_then(|(index, grab)| Some((index, grab, handles::under(grab, point, session.grab())?)));
    let other = || grabs_here(session).find(|(_, grab)| sculpt::handle(grab).distance(point) <= session.grab());
    own.or_else(|| other().map(|(index, grab)| (Some(index), grab, Handle::Move)))
}

struct Grab {
    /// Of the sculpt that it changes. Without it, it adds one.
    index: Option<usize>,
    /// `None` until it is known what is under the pen.
    pull: Option<Pull>,
    is_whole: bool,
    shapes: Option<Shapes>,
}

/// The strokes of paint that are on the playhead's frame, from the latest, each with its index.
fn strokes_here(session: &Session) -> impl Iterator<Item = (usize, &Paint)> {
    session.scene().notes.paint.iter().enumerate().rev().filter(|(_, it)| is_here(session, &it.correction))
}

fn stroke_under(session: &Session, point: Point) -> Option<(usize, &Paint)> {
    strokes_here(session).find(|(_, stroke)| stroke.place().distance(point) <= session.grab())
}

fn drag_stroke(index: usize, stroke: &Paint) -> Press {
    let path = stroke.path.clone();
    let drag = Press::drag(move |_, touch| {
        let path = Path::rounded(path.map_points(|at| at + touch.pull()).curves());
        Action::propose("Move paint", move |scene| _ = scene.notes.paint.get_mut(index).map(|it| it.path = path))
    });
    drag.after([Action::Pause, Action::SelectCorrection(CorrectionId::Paint(index))])
}

fn start(session: &Session, touch: Touch) -> Option<Press> {
    if let Some((index, stroke)) = stroke_under(session, touch.at) {
        return Some(drag_stroke(index, stroke));
    }
    let Some((index, grab, handle)) = handle_under(session, touch.at) else {
        let grab = Grab { index: None, pull: None, is_whole: touch.held.command, shapes: None };
        return refusal(session).or_else(|| Some(Press::begin(grab).after(Action::Pause)));
    };
    let select = index.map(|index| Action::SelectCorrection(CorrectionId::Sculpt(index)));
    let press =
        Press::begin(Grab { index, pull: Some(Pull::new(handle, grab.clone())), is_whole: false, shapes: None });
    Some(press.after(Vec::from_iter(select)).after(Action::Pause))
}

impl Grab {
    fn taken(&mut self, session: &Session, touch: Touch) -> Option<Sculpt> {
        self.shapes = self.shapes.take().or_else(|| session.shapes_to_correct());
        taken(session, self.shapes.as_ref()?, touch.from, self.is_whole).map(|(grab, _)| grab)
    }
}

impl Gesture for Grab {
    fn note(&mut self, touch: Touch) {
        self.pull.iter_mut().for_each(|pull| pull.note(touch));
    }

    fn drag(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        if self.pull.is_none() {
            self.pull = self.taken(session, touch).map(|grab| Pull::new(Handle::Move, grab));
        }
        let Some(pull) = &self.pull else { return Vec::new() };
        let (grab, label) = (pull.pulled(touch), pull.handle.name());
        vec![match self.index {
            // Nothing is added until something has moved.
            None if pull.handle == Handle::Reach => Action::Hold(grab),
            None => Action::Propose(add_sculpt(label, grab)),
            Some(index) => Action::Propose(Change::new(label, move |scene| {
                scene.notes.sculpts.get_mut(index).into_iter().for_each(|old| *old = grab.clone());
            })),
        }]
    }

    fn lift(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        match &self.pull {
            Some(_) => Vec::new(),
            None if touch.is_drag => Action::tell("There is nothing there to take hold of.").into(),
            None => self.taken(session, touch).map_or(Action::select([]), Action::Hold).into(),
        }
    }
}

/// What `grab` reaches, where that was before it was moved.
fn paint_reach(overlay: &Overlay, grab: &Sculpt, color: egui::Color32) {
    let Some(root) = grab.root else { return paint_ring(overlay, grab.place(), grab.radius, color) };
    let mut spine = BezPath::new();
    spine.move_to(vector(root).to_point());
    spine.line_to(grab.place());
    let outline = kurbo::stroke(spine, &Stroke::new(2.0 * grab.radius), &StrokeOpts::default(), 0.01 * overlay.grab());
    paint_line(overlay, &outline, color);
    overlay.cross(vector(root).to_point(), color);
}

/// The shapes of a picture, after what it was drawn from.
type KnownShapes = (Weak<Scene>, Weak<Record>, Frame, Arc<Shapes>);

/// What a press at `pen` would take. The picture's shapes are found once for all the places that the pen passes.
fn hovered(overlay: &Overlay, session: &Session, pen: Point) -> Option<(Sculpt, BezPath)> {
    let (ctx, id) = (overlay.painter.ctx(), egui::Id::unique("hovered shapes"));
    let (scene, frame) = (session.settled(), session.frame_to_correct());
    let record = session.records_to_correct()?.of(frame)?;
    let known: Option<KnownShapes> = ctx.data(|data| data.get_temp(id));
    let picture = (Arc::as_ptr(scene), Arc::as_ptr(record), frame);
    let shapes = match known {
        Some((scene, record, frame, shapes)) if (scene.as_ptr(), record.as_ptr(), frame) == picture => shapes,
        _ => Arc::new(session.shapes_to_correct()?),
    };
    ctx.data_mut(|data| data.insert_temp(id, (Arc::downgrade(scene), Arc::downgrade(record), frame, shapes.clone())));
    taken(session, &shapes, pen, ctx.input(|input| input.modifiers.command))
}

fn paint(overlay: &Overlay, session: &Session, _: &Viewer, pen: Option<Point>) {
    if session.transport.playing {
        return;
    }
    paint_selected_line(overlay, session, pen);
    grabs_here(session).for_each(|(_, grab)| overlay.round_handle(sculpt::handle(grab), theme::QUIET));
    strokes_here(session).for_each(|(_, stroke)| overlay.round_handle(stroke.place(), theme::QUIET));
    if let Some((_, grab)) = selected(session) {
        paint_reach(overlay, grab, theme::CORRECTION.gamma_multiply(0.7));
        handles::paint(overlay, grab, pen);
    }
    let is_idle = !widgets::is_pen_down(overlay.painter.ctx());
    let is_free = |&pen: &Point| handle_under(session, pen).is_none() && stroke_under(session, pen).is_none();
    let Some(pen) = pen.filter(|pen| is_idle && is_free(pen)) else { return };
    if let Some((grab, outline)) = hovered(overlay, session, pen) {
        paint_line(overlay, &outline, theme::CORRECTION);
        let beside = overlay.on_screen(pen) + egui::Vec2::splat(2.0 * theme::GRAB);
        widgets::paint_tag(&overlay.painter, beside, egui::Align2::LEFT_TOP, sculpt_name(&grab), theme::TEXT);
    }
}
