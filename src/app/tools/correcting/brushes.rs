//! The corrections that are a line of the pen: brushes that shape an outline, a redrawn edge, and paint.

use std::cell::OnceCell;

use egui::Key;
use kurbo::{BezPath, Point};

use super::{paint_ring, paint_selected_line, refusal};
use crate::app::gesture::pen_path::PenPath;
use crate::app::gesture::{Feedback, Gesture, Press, Touch};
use crate::app::session::corrections::{CorrectionId, add_paint, add_sculpt};
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Change, Session};
use crate::app::tool_ui::{Cursor, Options, ToolUi};
use crate::app::viewer::Viewer;
use crate::app::widgets;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::geom::path::Path;
use crate::render::sculpt::Shapes;
use crate::scene::Scene;
use crate::scene::look::LookKind;
use crate::scene::notes::correction::Correction;
use crate::scene::notes::paint::{Paint, PaintKind};
use crate::scene::notes::sculpt::SculptKind;

/// The seconds for which paint eases in and out. Drops live longer than other marks, and what is rubbed out longest.
const PAINT_EASES: [f64; 2] = [0.17, 0.5];
const DROP_EASES: [f64; 2] = [0.17, 1.0];
const RUBBING_EASES: [f64; 2] = [0.35, 2.0];
/// A click is a line this long, in pixels.
const DOT: f64 = 0.1;

pub const SHAPE: ToolUi = ToolUi::new(
    Tool::SHAPE,
    Icon::Brush,
    "Brush along an outline to swell, thin or smooth it. Shift swaps swelling and thinning.",
    |session, touch| {
        let kind = match session.tool_settings.correcting.shaping {
            SculptKind::Swell if touch.held.shift => SculptKind::Thin,
            SculptKind::Thin if touch.held.shift => SculptKind::Swell,
            kind => kind,
        };
        start(session, Marking::Sculpt(kind))
    },
)
.shift_key(Key::U)
.options(Options::Shaping)
.cursor(Cursor::Brush)
.painting(|overlay, session, _, pen| paint_selected_line(overlay, session, pen));

pub const EDGE: ToolUi = ToolUi::new(
    Tool::EDGE,
    Icon::PencilLine,
    "Draw the line that the outline should have. Start and end on the outline that it has now.",
    |session, _| start(session, Marking::Sculpt(SculptKind::Edge)),
)
.shift_key(Key::E)
.options(Options::Edge)
.painting(paint_edge);

pub const PAINT: ToolUi = ToolUi::new(
    Tool::PAINT,
    Icon::Paintbrush,
    "Paint drops in the air, or foam, highlights, holes and flow lines on what is drawn. Shift rubs them out.",
    |session, touch| {
        let settings = &session.tool_settings.correcting;
        start(session, Marking::Paint { kind: settings.marks, rub_out: settings.rub_out != touch.held.shift })
    },
)
.key(Key::Y)
.options(Options::Painting)
.cursor(Cursor::Brush)
.painting(|overlay, session, _, pen| paint_selected_line(overlay, session, pen));

#[derive(Clone, Copy)]
enum Marking {
    Sculpt(SculptKind),
    Paint { kind: PaintKind, rub_out: bool },
}

struct Line {
    marking: Marking,
    pen: PenPath,
    shapes: OnceCell<Option<Shapes>>,
}

fn start(session: &Session, marking: Marking) -> Option<Press> {
    let line = Line { marking, pen: PenPath::default(), shapes: OnceCell::new() };
    refusal(session).or_else(|| Some(Press::begin(line).after(Action::Pause)))
}

impl Line {
    fn path(&self, session: &Session, touch: Touch) -> Path {
        let mut curves = if touch.is_drag { self.pen.curves(session, false, |end| end) } else { BezPath::new() };
        if curves.segments().next().is_none() {
            curves = BezPath::new();
            curves.move_to(touch.from);
            curves.line_to(touch.from + (DOT, 0.0));
        }
        Path::rounded(&curves)
    }

    /// `None` if there is no outline for it to change.
    fn change(&self, session: &Session, touch: Touch) -> Option<Change> {
        let (scene, settings, path) = (session.settled(), &session.tool_settings, self.path(session, touch));
        let chosen = session.records_to_correct().and(Some(&settings.correcting))?;
        let shapes = || self.shapes.get_or_init(|| session.shapes_to_correct()).as_ref();
        match self.marking {
            Marking::Sculpt(SculptKind::Edge) => {
                let edge = shapes()?.along(SculptKind::Edge, path, settings.size);
                Some(add_sculpt("Redraw an edge", edge.filter(|_| touch.is_drag)?))
            }
            Marking::Sculpt(kind) => {
                let mut stroke = shapes()?.along(kind, path, 0.5 * settings.size)?;
                stroke.strength = chosen.strength;
                Some(add_sculpt(&widgets::in_sentence(kind.name()), stroke))
            }
            Marking::Paint { kind, rub_out } => {
                let correction = eased(scene, Correction::on(session.frame_to_correct()), kind, rub_out);
                let mut paint = Paint { rub_out, ..Paint::new(correction, kind, path, 0.5 * settings.size) };
                if !rub_out {
                    paint.seed = scene.notes.paint.iter().map(|it| it.seed.wrapping_add(1)).max().unwrap_or(0);
                    paint.size = chosen.mark_size;
                    paint.amount = if kind.is_strewn() { chosen.amount } else { paint.amount };
                }
                Some(add_paint(&format!("{} {}", if rub_out { "Rub out" } else { "Paint" }, kind.name()), paint))
            }
        }
    }

    /// What to say when the line has come to nothing.
    fn advice(&self, scene: &Scene) -> &'static str {
        match self.marking {
            Marking::Sculpt(SculptKind::Edge) => "No outline is within reach of that line. Start and end on one.",
            Marking::Sculpt(_) => "There is no outline under that stroke.",
            Marking::Paint { .. } if scene.materials.iter().all(|it| it.look.kind != LookKind::Cel) => {
                "Paint is drawn by the cel look. Choose it on the Material tab."
            }
            Marking::Paint { kind: PaintKind::Drops, rub_out: false } => {
                "Drops are painted in the air, near liquid, gas or a splash that they can fly with."
            }
            Marking::Paint { .. } => "There is no liquid or gas under that stroke.",
        }
    }
}

fn eased(scene: &Scene, correction: Correction, kind: PaintKind, rub_out: bool) -> Correction {
    let seconds = match (rub_out, kind == PaintKind::Drops) {
        (true, _) => RUBBING_EASES,
        (false, true) => DROP_EASES,
        (false, false) => PAINT_EASES,
    };
    let [before, after] = seconds.map(|it| ((it * scene.canvas.fps).round() as i32).min(Correction::LONGEST_EASE));
    Correction { before, after, ..correction }
}

impl Gesture for Line {
    fn note(&mut self, touch: Touch) {
        self.pen.add(touch);
    }

    fn drag(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        vec![self.change(session, touch).map_or(Action::Withdraw, Action::Propose)]
    }

    fn lift(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        if session.records_to_correct().is_none() {
            return vec![Action::Withdraw, Action::tell("This frame has yet to be simulated.")];
        }
        let advice = self.advice(session.settled());
        let give_up = move || vec![Action::Withdraw, Action::tell(advice)];
        let Some(change) = self.change(session, touch) else { return give_up() };
        let check = move |session: &Session| {
            let painted = session.selection.correction.filter(|id| matches!(id, CorrectionId::Paint(_)));
            let is_stale = |(id, records): (CorrectionId, _)| id.is_stale(session.scene(), records);
            if painted.zip(session.records_to_correct()).is_some_and(is_stale) { give_up() } else { Vec::new() }
        };
        Action::Propose(change.then(Action::deferred(check))).into()
    }

    fn feedback(&self) -> Feedback {
        match self.marking {
            Marking::Sculpt(SculptKind::Edge) => Feedback::Trail,
            Marking::Sculpt(_) | Marking::Paint { .. } => Feedback::None,
        }
    }
}

fn paint_edge(overlay: &Overlay, session: &Session, _: &Viewer, pen: Option<Point>) {
    paint_selected_line(overlay, session, pen);
    if let Some(pen) = pen.filter(|_| !session.has_proposal()) {
        paint_ring(overlay, pen, session.tool_settings.size, theme::QUIET.gamma_multiply(0.5));
    }
}
