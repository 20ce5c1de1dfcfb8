//! The tools that make elements.

use kurbo::{BezPath, Circle, Ellipse, Line, Point, Rect, Shape, Vec2};

use super::outlines::ARROW_SECONDS;
use super::trace::Trace;
use crate::app::editor::Editor;
use crate::app::pad::{Gesture, Touch};
use crate::app::sketch::particles::Pen;
use crate::app::toolbox::{Brush, Figure, Tool};
use crate::geom::path::Path;
use crate::scene::element::{Element, ElementId};
use crate::scene::float::Float;
use crate::scene::kinds::{Body, Kind, Obstacle, Sink, Source, Stroke, Target};
use crate::scene::reshape::pair;
use crate::scene::validate::MAX_FRAMES;
use crate::scene::{Frame, Scene};

/// What a source squirts with when it is only clicked, in px/s.
const TRICKLE: Vec2 = Vec2::new(0.0, 300.0);

pub struct Draw {
    tool: Tool,
    /// Where the playhead was when the pen came down. Playback may have gone on since.
    frame: Frame,
    trace: Trace,
    make: Option<Maker>,
}

/// Makes a sketch's element from the line drawn so far; a click draws a disc of the toolbox's size.
pub type Maker = fn(&Editor, Touch, Path) -> Option<Kind>;

impl Draw {
    pub fn new(editor: &Editor) -> Self {
        Self { tool: editor.toolbox.tool, frame: editor.transport.frame, trace: Trace::default(), make: None }
    }

    pub fn making(editor: &Editor, make: Maker) -> Self {
        Self { make: Some(make), ..Self::new(editor) }
    }

    fn line(&self, editor: &Editor, scene: &Scene, touch: Touch) -> BezPath {
        if !touch.is_drag {
            let disc = Circle::new(touch.from, 0.5 * editor.toolbox.size);
            return if self.tool == Tool::Stroke { BezPath::new() } else { disc.to_path(0.1) };
        }
        // Liquid finds the smallest gap, so an end near the edge is meant to be on it.
        let snap = |point| match self.tool {
            Tool::Stroke => point,
            _ => snapped(point, scene.canvas.bounds(), 1.5 * editor.camera.grab()),
        };
        let (from, pull) = (snap(touch.from), touch.at - touch.from);
        let square = Vec2::new(pull.x.signum(), pull.y.signum()) * pull.x.abs().max(pull.y.abs());
        let frame = Rect::from_points(from, if touch.held.shift { from + square } else { snap(touch.at) });
        match editor.toolbox.figure {
            Figure::Freehand => self.trace.curves(editor, self.tool != Tool::Stroke, snap),
            Figure::Line if touch.held.shift => Line::new(from, snap(from + compass(pull))).to_path(0.1),
            Figure::Line => Line::new(from, snap(touch.at)).to_path(0.1),
            Figure::Rectangle => frame.to_path(0.1),
            Figure::Ellipse => closed(Ellipse::from_rect(frame).to_path(0.1)),
        }
    }

    fn kind(&self, editor: &Editor, scene: &Scene, touch: Touch) -> Option<Kind> {
        if self.tool == Tool::Source {
            let velocity = if touch.is_drag { (touch.at - touch.from) / ARROW_SECONDS } else { TRICKLE };
            let (at, radius) = (pair(touch.from.to_vec2().round()), 0.5 * editor.toolbox.size);
            return Some(Kind::Source(Source::new(at, radius, pair(velocity.round()))));
        }
        let line = self.line(editor, scene, touch);
        let path = Some(Path::rounded(&line)).filter(|_| line.segments().next().is_some())?;
        if let Some(make) = self.make {
            return make(editor, touch, path);
        }
        Some(match self.tool {
            Tool::Float => Kind::Float(Float::new(Path::rounded(&closed(line)))),
            Tool::Body => Kind::Body(Body::new(path)),
            Tool::Sink => Kind::Sink(Sink { path: path.into() }),
            Tool::Obstacle => Kind::Obstacle(Obstacle::new(path)),
            Tool::Target => Kind::Target(Target {
                path: Path::rounded(&closed(line)).into(),
                reach: None,
                material: None,
                artwork: None,
            }),
            _ => Kind::Stroke(self.stroke(editor, scene, path)),
        })
    }

    fn stroke(&self, editor: &Editor, scene: &Scene, path: Path) -> Stroke {
        let toolbox = &editor.toolbox;
        let mut stroke = Stroke { speed: toolbox.speed.into(), width: toolbox.size.into(), ..Stroke::new(path) };
        toolbox.brush(scene).shape(&mut stroke);
        stroke.keep_speed = toolbox.keep_speed && toolbox.brush(scene) == Brush::Nudge;
        if toolbox.figure == Figure::Freehand && toolbox.speed_from_pace {
            stroke.speed_along = self.trace.pace();
        }
        if toolbox.figure == Figure::Freehand && toolbox.width_from_pressure {
            stroke.width_along = self.trace.pressure();
        }
        if toolbox.draw_on {
            stroke.draw_on = (self.trace.seconds() * scene.canvas.fps).round().max(1.0);
        }
        stroke
    }
}

impl Gesture for Draw {
    fn note(&mut self, touch: Touch) {
        self.trace.add(touch);
    }

    fn drag(&mut self, editor: &mut Editor, touch: Touch) {
        let scene = editor.settled();
        let Some(mut kind) = self.kind(editor, &scene, touch) else { return };
        let makes_liquid = kind.makes_liquid();
        if let Some(liquid) = kind.material_mut().filter(|_| makes_liquid && editor.liquid > 0) {
            *liquid = Some(scene.materials[editor.liquid].name.clone());
        }
        let is_from_start = editor.toolbox.whole_shot.contains(&self.tool) || self.frame == 1;
        let span = match &kind {
            Kind::Stroke(stroke) => [self.frame, self.frame + editor.toolbox.lasts.max(stroke.draw_on as Frame) - 1],
            _ => [if is_from_start { scene.start() } else { self.frame }, MAX_FRAMES],
        };
        let label = format!("Draw {}", kind.name());
        let mut element = Element::new(ElementId::Number(0), kind);
        element.set_span(span, scene.start());
        if let Tool::Particles(pen) = self.tool {
            element.common.name = pen.name().into();
        }
        if let Some(id) = editor.propose(&label, |scene| scene.add(element)) {
            editor.select([id]);
        }
    }

    fn lift(&mut self, editor: &mut Editor, touch: Touch) {
        if !touch.is_drag {
            self.drag(editor, touch);
        }
        let (before, after) = (editor.settled(), editor.scene());
        let is_first_scribble =
            matches!(self.tool, Tool::Stroke | Tool::Particles(Pen::Emitter)) && before.elements.is_empty();
        if before != after && (is_first_scribble || editor.transport.playing) {
            editor.transport.play_from(self.frame);
        }
    }
}

pub fn closed(mut curves: BezPath) -> BezPath {
    if curves.elements().last().is_some_and(|last| *last != kurbo::PathEl::ClosePath) {
        curves.close_path();
    }
    curves
}

/// The nearest of the eight directions, with the same length.
pub fn compass(pull: Vec2) -> Vec2 {
    let eighth = std::f64::consts::FRAC_PI_4;
    Vec2::from_angle((pull.atan2() / eighth).round() * eighth) * pull.hypot()
}

fn snapped(point: Point, canvas: Rect, reach: f64) -> Point {
    let snap =
        |value: f64, edges: [f64; 2]| edges.into_iter().find(|edge| (value - edge).abs() < reach).unwrap_or(value);
    Point::new(snap(point.x, [canvas.x0, canvas.x1]), snap(point.y, [canvas.y0, canvas.y1]))
}
