//! The tools, and the settings that they draw with.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::sketch::{Family, cloth, particles, rig};
use crate::scene::kinds::{Kind, Stroke};
use crate::scene::{Canvas, Frame, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tool {
    Select,
    Nodes,
    Redraw,
    Swell,
    Behind,
    Stroke,
    Body,
    Source,
    Sink,
    Obstacle,
    Target,
    Float,
    Particles(particles::Pen),
    Cloth(cloth::Pen),
    Rig(rig::Pen),
    Erase,
    Hide,
    Camera,
    Reference,
}

impl Tool {
    pub const EDITING: [Self; 5] = [Self::Select, Self::Nodes, Self::Redraw, Self::Swell, Self::Behind];
    pub const MAKING: [Self; 7] =
        [Self::Stroke, Self::Body, Self::Source, Self::Sink, Self::Obstacle, Self::Target, Self::Float];

    pub fn hint(self) -> &'static str {
        match self {
            Self::Select => {
                "Drag to move, or to box things in. Corners scale, the knob turns, Ctrl+drag moves the pivot."
            }
            Self::Nodes => {
                "Drag a node or handle. Double-click a line to add a node, a node for a corner. Ctrl+click removes."
            }
            Self::Redraw => {
                "Draw over part of a line to replace it. Start on the line and leave it to give it a new end."
            }
            Self::Swell => "Press on a stroke, and drag away from its line or towards it.",
            Self::Behind => {
                "Drag along a stroke where it passes behind the character. Shift+drag or click to undo that."
            }
            Self::Stroke => "Draw the way that the liquid should go. It sets off on this frame.",
            Self::Body => "Draw from wall to wall for a pool, or round a shape. Click for a drop.",
            Self::Source => "Drag from the nozzle the way that it should squirt: the further, the faster.",
            Self::Sink => "Draw a shape that swallows liquid, or a line that it can't cross alive.",
            Self::Obstacle => "Draw a wall or a vessel. End where you began for a solid shape.",
            Self::Target => "Draw a shape for the liquid to gather into.",
            Self::Float => "Draw a shape that floats or sinks. Click for a ball.",
            Self::Particles(pen) => pen.hint(),
            Self::Cloth(pen) => pen.hint(),
            Self::Rig(pen) => pen.hint(),
            Self::Hide => {
                "Click a drop, or lasso a piece, to hide it for its whole flight. Click its mark to bring it back."
            }
            Self::Camera => "Drag to pan. Corners zoom, and the knob turns. With auto-key, each change is a move.",
            Self::Reference => {
                "Drag to move the reference, and its corners to scale it. With auto-key, each change is a move."
            }
            Self::Erase => "Click or sweep over what should go.",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Brush {
    Nudge,
    Carry,
    Pour,
}

impl Brush {
    pub const ALL: [Self; 3] = [Self::Nudge, Self::Carry, Self::Pour];

    /// Its name, and what it does.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Nudge => ("Nudge", "Pushes the liquid under the line along it, and leaves the rest to gravity."),
            Self::Carry => ("Carry", "Picks liquid up and takes it along the whole line."),
            Self::Pour => ("Pour", "Makes its own liquid and takes it along the whole line."),
        }
    }

    pub fn of(stroke: &Stroke) -> Self {
        match (stroke.feed, *stroke.pull.first() + *stroke.lift.first()) {
            (true, _) => Self::Pour,
            (false, 0.0) => Self::Nudge,
            _ => Self::Carry,
        }
    }

    /// Gives a stroke the settings that make it this brush's.
    pub fn shape(self, stroke: &mut Stroke) {
        if (self == Self::Nudge) != (Self::of(stroke) == Self::Nudge) {
            let plain = Stroke::new(stroke.path.first().clone());
            [stroke.pull, stroke.lift, stroke.wildness] = match self {
                Self::Nudge => [0.0.into(), 0.0.into(), 0.0.into()],
                _ => [plain.pull, plain.lift, plain.wildness],
            };
            (stroke.collide, stroke.keep_speed) = (self == Self::Nudge, false);
        }
        stroke.feed = self == Self::Pour;
    }
}

/// What a drag draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Freehand,
    Line,
    Rectangle,
    Ellipse,
}

impl Figure {
    pub const ALL: [Self; 4] = [Self::Freehand, Self::Line, Self::Rectangle, Self::Ellipse];
}

pub struct Toolbox {
    pub tool: Tool,
    /// Whose panel and tools the Sketch tab shows.
    pub family: Family,
    /// Until one is chosen, the scene decides.
    pub brush: Option<Brush>,
    pub figure: Figure,
    /// A stroke's width, and a drop's or a nozzle's, in canvas pixels.
    pub size: f64,
    pub speed: f64,
    /// The frames for which a new stroke takes liquid in.
    pub lasts: Frame,
    /// From 0 to 1.
    pub steadying: f64,
    pub keep_speed: bool,
    pub speed_from_pace: bool,
    pub width_from_pressure: bool,
    pub draw_on: bool,
    /// Whether the swell tool drags speed rather than width.
    pub swell_speed: bool,
    /// The tools whose elements are there from the start, rather than from the frame that they are drawn on.
    pub whole_shot: HashSet<Tool>,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            tool: Tool::Stroke,
            family: Family::Particles,
            brush: None,
            figure: Figure::Freehand,
            size: 80.0,
            speed: 1200.0,
            lasts: 14,
            steadying: 0.3,
            keep_speed: false,
            speed_from_pace: false,
            width_from_pressure: false,
            draw_on: false,
            swell_speed: false,
            whole_shot: [Tool::Obstacle, Tool::Sink].into(),
        }
    }
}

impl Toolbox {
    pub const SIZES: RangeInclusive<f64> = 2.0..=1000.0;

    /// With nothing to carry, a scribble should still make water.
    pub fn brush(&self, scene: &Scene) -> Brush {
        let has_load = scene
            .elements
            .iter()
            .any(|element| matches!(element.kind, Kind::Body(_) | Kind::Source(_) | Kind::Emitter(_)));
        self.brush.unwrap_or(if has_load { Brush::Carry } else { Brush::Pour })
    }

    /// On a sprite's canvas, the usual brush would cover half the picture and cross it in a few frames.
    pub fn suit(&mut self, canvas: &Canvas) {
        let (usual, is_sprite) =
            (Self::default(), canvas.width.max(canvas.height) <= 512 && canvas.width <= canvas.height);
        let scale = if is_sprite { f64::from(canvas.height) / 720.0 } else { 1.0 };
        (self.size, self.speed) = ((usual.size * scale).round().max(2.0), (usual.speed * scale).round().max(10.0));
    }

    pub fn resize(&mut self, steps: f64) {
        let size = (self.size * 1.2_f64.powf(steps) + 0.5 * steps).round();
        self.size = size.clamp(*Self::SIZES.start(), *Self::SIZES.end());
    }
}
