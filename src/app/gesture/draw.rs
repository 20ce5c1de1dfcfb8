//! The gesture of every tool that draws a new element.

use std::rc::Rc;

use kurbo::{BezPath, Circle, Ellipse, Line, Point, Rect, Shape, Vec2};

use super::pen_path::PenPath;
use super::{Gesture, Press, Touch};
use crate::app::session::tool_settings::Figure;
use crate::app::session::{Action, Change, Session};
use crate::geom::path::Path;
use crate::scene::element::{Element, ElementId};
use crate::scene::keys::{Pair, pair};
use crate::scene::kinds::Kind;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::{Frame, Scene};

/// A velocity's arrow reaches as far as it would go in this long.
pub const ARROW_SECONDS: f64 = 0.2;
/// The same for wind and gas, which are slower.
pub const AIR_ARROW_SECONDS: f64 = 1.0;
/// An end within this many grabs of the canvas's edge is put on it.
const EDGE_SNAP: f64 = 1.5;
/// How closely circles and ellipses are followed, in canvas pixels.
const TOLERANCE: f64 = 0.1;

/// What has been drawn so far.
pub struct Drawn<'a> {
    pub session: &'a Session,
    pub touch: Touch,
    pub pen: &'a PenPath,
    /// For a click, a disc of the tool's size.
    pub path: Path,
}

impl Drawn<'_> {
    pub fn size(&self) -> f64 {
        self.session.tool_settings.size
    }

    /// Where the pen came down, in whole pixels.
    pub fn start(&self) -> Pair {
        pair(self.touch.from.to_vec2().round())
    }

    /// The velocity that makes the drag in `seconds`, or `clicked` for a click.
    pub fn velocity_or(&self, seconds: f64, clicked: Pair) -> Pair {
        if self.touch.is_drag { pair(((self.touch.at - self.touch.from) / seconds).round()) } else { clicked }
    }

    /// None for a click.
    pub fn line(&self) -> Option<Path> {
        self.touch.is_drag.then(|| self.path.clone())
    }

    pub fn closed(&self) -> Path {
        Path::exact(closed(self.path.curves().clone()))
    }
}

/// Makes the element of what has been drawn, if that is enough for one.
pub type Maker = fn(&Drawn) -> Option<Kind>;
/// Joins a new element to the rest of the scene, and says what to select.
type Fit = Rc<dyn Fn(&mut Scene, ElementId) -> ElementId>;

pub struct Draw {
    make: Maker,
    /// Where the playhead was when the pen came down. Playback may have gone on since.
    frame: Frame,
    pen: PenPath,
    name: &'static str,
    is_outline: bool,
    plays_if_first: bool,
    fit: Option<Fit>,
}

impl Draw {
    pub fn new(session: &Session, make: Maker) -> Self {
        let (frame, pen) = (session.frame(), PenPath::default());
        Self { make, frame, pen, name: "", is_outline: true, plays_if_first: false, fit: None }
    }

    /// For elements that their kind's name would not tell apart.
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// For a way to go rather than an outline: it never closes, nor snaps to the canvas's edges.
    pub fn open(self) -> Self {
        Self { is_outline: false, ..self }
    }

    /// If it is the scene's first element, the shot plays as the pen lifts.
    pub fn playing_if_first(self) -> Self {
        Self { plays_if_first: true, ..self }
    }

    /// `fit` is called when the pen lifts.
    pub fn fitted(self, fit: impl Fn(&mut Scene, ElementId) -> ElementId + 'static) -> Self {
        Self { fit: Some(Rc::new(fit)), ..self }
    }

    pub fn begin(self) -> Option<Press> {
        Some(Press::begin(self))
    }

    fn line(&self, session: &Session, touch: Touch) -> BezPath {
        if !touch.is_drag {
            return Circle::new(touch.from, 0.5 * session.tool_settings.size).to_path(TOLERANCE);
        }
        // Liquid finds the smallest gap, so an end near the edge is meant to be on it.
        let reach = if self.is_outline { EDGE_SNAP * session.grab() } else { 0.0 };
        let snap = |point| snapped(point, session.settled().canvas.bounds(), reach);
        let (from, pull) = (snap(touch.from), touch.at - touch.from);
        let square = Vec2::new(pull.x.signum(), pull.y.signum()) * pull.x.abs().max(pull.y.abs());
        let bounds = Rect::from_points(from, if touch.held.shift { from + square } else { snap(touch.at) });
        match session.tool_settings.figure {
            Figure::Freehand => self.pen.curves(session, self.is_outline, snap),
            Figure::Line if touch.held.shift => Line::new(from, snap(from + touch.pull())).to_path(TOLERANCE),
            Figure::Line => Line::new(from, snap(touch.at)).to_path(TOLERANCE),
            Figure::Rectangle => bounds.to_path(TOLERANCE),
            Figure::Ellipse => closed(Ellipse::from_rect(bounds).to_path(TOLERANCE)),
        }
    }

    fn element(&self, session: &Session, touch: Touch) -> Option<Element> {
        let (scene, settings, line) = (session.settled(), &session.tool_settings, self.line(session, touch));
        line.segments().next()?;
        let kind = (self.make)(&Drawn { session, touch, pen: &self.pen, path: Path::rounded(&line) })?;
        let span = if let Kind::Stroke(stroke) = &kind {
            [self.frame, self.frame + settings.lasts.max(stroke.draw_on as Frame) - 1]
        } else if let Kind::Pose(pose) = &kind {
            [self.frame - pose.lead, self.frame]
        } else if !matches!(kind, Kind::Splash(_)) && (self.frame == 1 || settings.draws_from_start(session.tool())) {
            [scene.start(), MAX_FRAMES]
        } else {
            [self.frame, MAX_FRAMES]
        };
        let mut element = Element::new(ElementId::Number(0), kind);
        element.set_span(span, scene.start());
        element.common.name = self.name.into();
        Some(element)
    }

    fn propose(&self, session: &Session, touch: Touch, fit: Option<Fit>) -> Vec<Action> {
        let Some(element) = self.element(session, touch) else { return Vec::new() };
        let label = format!("Draw {}", element.kind.name());
        let material = Some(session.material()).filter(|it| element.kind.can_be_made_of(it));
        let material = material.unwrap_or_else(|| session.liquid());
        let add = move |scene: &mut Scene| {
            let id = scene.add_made_of(element, &material);
            [if let Some(fit) = fit { fit(scene, id) } else { id }]
        };
        Action::Propose(Change::adding(label, add).then(Action::SpareSelection)).into()
    }
}

impl Gesture for Draw {
    fn note(&mut self, touch: Touch) {
        self.pen.add(touch);
    }

    fn drag(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        self.propose(session, touch, None)
    }

    fn lift(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        let is_proposed = touch.is_drag && self.fit.is_none();
        let mut actions = if is_proposed { Vec::new() } else { self.propose(session, touch, self.fit.clone()) };
        // A gas shows next to nothing on its first frame.
        let plays_if_first = self.plays_if_first
            || self.element(session, touch).is_some_and(|it| it.kind.makes_material()) && session.material().is_gas();
        if session.transport.playing || (plays_if_first && session.settled().elements.is_empty()) {
            let replay = Action::PlayFrom(self.frame);
            actions.push(Action::deferred(|session| Vec::from_iter(session.has_proposal().then_some(replay))));
        }
        actions
    }
}

fn closed(mut curves: BezPath) -> BezPath {
    if curves.elements().last().is_some_and(|last| *last != kurbo::PathEl::ClosePath) {
        curves.close_path();
    }
    curves
}

fn snapped(point: Point, canvas: Rect, reach: f64) -> Point {
    let snap =
        |value: f64, edges: [f64; 2]| edges.into_iter().find(|edge| (value - edge).abs() < reach).unwrap_or(value);
    Point::new(snap(point.x, [canvas.x0, canvas.x1]), snap(point.y, [canvas.y0, canvas.y1]))
}
