//! The tool that takes hold of a drop, a horn, a splash or any patch of the picture.

use std::sync::Arc;

use egui::Key;
use kurbo::{BezPath, Circle, Point, Shape, Stroke, StrokeOpts};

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
use crate::render::sculpt;
use crate::scene::keys::{rounded, vector};
use crate::scene::notes::correction::Correction;
use crate::scene::notes::sculpt::{Sculpt, SculptKind};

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
fn taken(session: &Session, point: Point, is_whole: bool) -> Option<(Sculpt, BezPath)> {
    let (scene, time, records) = (session.settled(), session.time_shown(), session.records_to_correct()?);
    let (settings, point) = (&session.tool_settings, Point::new(rounded(point.x), rounded(point.y)));
    let part = || sculpt::grab_at(scene, time, records, point, settings.size);
    match if is_whole { Takes::Splash } else { settings.correcting.takes } {
        Takes::Part => part(),
        Takes::Patch => part().map(|_| {
            let patch = Sculpt::grab(Correction::on(session.frame_to_correct()), point, settings.size);
            (patch, Circle::new(point, settings.size).to_path(0.01 * session.grab()))
        }),
        Takes::Splash => sculpt::grab_splash(scene, time, records, point),
    }
}

/// The grabs that are on the playhead's frame, from the latest, each with its index.
fn grabs_here(session: &Session) -> impl Iterator<Item = (usize, &Sculpt)> {
    let grabs = session.scene().notes.sculpts.iter().enumerate().rev().filter(|(_, it)| it.kind == SculptKind::Grab);
    grabs.filter(|(_, it)| it.correction.frame == session.frame_to_correct() && !it.correction.muted)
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
}

fn start(session: &Session, touch: Touch) -> Option<Press> {
    let Some((index, grab, handle)) = handle_under(session, touch.at) else {
        let grab = Grab { index: None, pull: None, is_whole: touch.held.command };
        return refusal(session).or_else(|| Some(Press::begin(grab).after(Action::Pause)));
    };
    let select = index.map(|index| Action::SelectCorrection(CorrectionId::Sculpt(index)));
    let press = Press::begin(Grab { index, pull: Some(Pull::new(handle, grab.clone())), is_whole: false });
    Some(press.after(Vec::from_iter(select)).after(Action::Pause))
}

impl Gesture for Grab {
    fn note(&mut self, touch: Touch) {
        self.pull.iter_mut().for_each(|pull| pull.note(touch));
    }

    fn drag(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        if self.pull.is_none() {
            self.pull = taken(session, touch.from, self.is_whole).map(|(grab, _)| Pull::new(Handle::Move, grab));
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
            None => taken(session, touch.from, self.is_whole)
                .map_or(Action::select([]), |(grab, _)| Action::Hold(grab))
                .into(),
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

/// What is under the resting pen is found once.
fn hovered(overlay: &Overlay, session: &Session, pen: Point) -> Option<(Sculpt, BezPath)> {
    let (ctx, id, settings) = (overlay.painter.ctx(), egui::Id::unique("hovered grab"), &session.tool_settings);
    let (is_whole, record) = (ctx.input(|input| input.modifiers.command), &session.record_shown.as_ref()?.record);
    let picture = (Arc::as_ptr(session.settled()).addr(), Arc::as_ptr(record).addr(), session.time_shown());
    let question = (pen, is_whole, settings.size, settings.correcting.takes, picture);
    let known: Option<(_, Option<(Sculpt, BezPath)>)> = ctx.data(|data| data.get_temp(id));
    let grab = match known {
        Some((asked, grab)) if question.eq(&asked) => grab,
        _ => taken(session, pen, is_whole),
    };
    ctx.data_mut(|data| data.insert_temp(id, (question, grab.clone())));
    grab
}

fn paint(overlay: &Overlay, session: &Session, _: &Viewer, pen: Option<Point>) {
    if session.transport.playing {
        return;
    }
    paint_selected_line(overlay, session, pen);
    grabs_here(session).for_each(|(_, grab)| overlay.round_handle(sculpt::handle(grab), theme::QUIET));
    if let Some((_, grab)) = selected(session) {
        paint_reach(overlay, grab, theme::CORRECTION.gamma_multiply(0.7));
        handles::paint(overlay, grab, pen);
    }
    let is_idle = !widgets::is_pen_down(overlay.painter.ctx());
    let Some(pen) = pen.filter(|&pen| is_idle && handle_under(session, pen).is_none()) else { return };
    if let Some((grab, outline)) = hovered(overlay, session, pen) {
        paint_line(overlay, &outline, theme::CORRECTION);
        let beside = overlay.on_screen(pen) + egui::Vec2::splat(2.0 * theme::GRAB);
        widgets::paint_tag(&overlay.painter, beside, egui::Align2::LEFT_TOP, sculpt_name(&grab), theme::TEXT);
    }
}
