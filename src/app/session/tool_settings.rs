//! The settings that the tools draw with.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::workspace::Tool;
use crate::scene::kinds::Stroke;
use crate::scene::kinds::splash::SplashSort;
use crate::scene::notes::paint::PaintKind;
use crate::scene::notes::sculpt::SculptKind;
use crate::scene::{Canvas, Frame};

/// What each step of `[` or `]` multiplies the size by.
const SIZE_STEP: f64 = 1.2;
/// A canvas no larger than this, and no wider than it is high, is a sprite's.
const LARGEST_SPRITE: u32 = 512;
/// The height of canvas that the usual size and speed are scaled from for a sprite.
const USUAL_HEIGHT: f64 = 720.0;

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
            (false, _) => Self::Carry,
        }
    }

    /// Gives a stroke the settings that make it this brush's.
    pub fn apply_to(self, stroke: &mut Stroke) {
        if (self == Self::Nudge) != (Self::of(stroke) == Self::Nudge) {
            let plain = Stroke::new(stroke.path.first().clone());
            [stroke.pull, stroke.lift, stroke.wildness] = match self {
                Self::Nudge => [0.0.into(), 0.0.into(), 0.0.into()],
                Self::Carry | Self::Pour => [plain.pull, plain.lift, plain.wildness],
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

/// What the grab tool takes hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    /// The drop or the horn under the pen, or else a patch.
    Part,
    Patch,
    Splash,
}

/// The settings of the tools that draw on the result.
#[derive(Clone, PartialEq)]
pub struct Correcting {
    pub takes: Takes,
    /// Swell, thin or smooth, and how much a stroke does.
    pub shaping: SculptKind,
    pub strength: f64,
    pub marks: PaintKind,
    pub rub_out: bool,
    /// A stroke of paint's `size` and `amount`.
    pub mark_size: f64,
    pub amount: f64,
}

impl Default for Correcting {
    fn default() -> Self {
        let (takes, shaping, marks) = (Takes::Part, SculptKind::Swell, PaintKind::Drops);
        Self { takes, shaping, strength: 0.5, marks, rub_out: false, mark_size: 1.0, amount: 1.0 }
    }
}

#[derive(Clone, PartialEq)]
pub struct ToolSettings {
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
    /// Whether the profile tool drags speed rather than width.
    pub drags_speed: bool,
    pub splash_sort: SplashSort,
    pub correcting: Correcting,
    pub auto_key: bool,
    /// The tools that have been switched from their own `draws_from_start`.
    pub switched: HashSet<Tool>,
}

impl Default for ToolSettings {
    fn default() -> Self {
        Self {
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
            drags_speed: false,
            splash_sort: SplashSort::Crown,
            correcting: Correcting::default(),
            auto_key: false,
            switched: HashSet::new(),
        }
    }
}

impl ToolSettings {
    pub const SIZES: RangeInclusive<f64> = 2.0..=1000.0;
    pub const SPEEDS: RangeInclusive<f64> = 10.0..=20_000.0;

    /// Whether the tool's elements are there from the start, rather than from the frame that they are drawn on.
    pub fn draws_from_start(&self, tool: Tool) -> bool {
        tool.draws_from_start != self.switched.contains(&tool)
    }

    pub fn set_draws_from_start(&mut self, tool: Tool, from_start: bool) {
        _ = if from_start == tool.draws_from_start { self.switched.remove(&tool) } else { self.switched.insert(tool) };
    }

    /// For a scene that has just been opened. On a sprite's canvas, the usual brush would cover half the picture and
    /// cross it in a few frames.
    pub(super) fn reset_for(&mut self, canvas: &Canvas) {
        let is_sprite = canvas.height <= LARGEST_SPRITE && canvas.width <= canvas.height;
        let (usual, scale) = (Self::default(), if is_sprite { f64::from(canvas.height) / USUAL_HEIGHT } else { 1.0 });
        self.size = (usual.size * scale).round().max(*Self::SIZES.start());
        self.speed = (usual.speed * scale).round().max(*Self::SPEEDS.start());
        (self.brush, self.auto_key) = (None, false);
    }

    pub fn resize(&mut self, steps: f64) {
        // The half pixel keeps rounding from undoing a step at the smallest sizes.
        let size = (self.size * SIZE_STEP.powf(steps) + 0.5 * steps).round();
        self.size = size.clamp(*Self::SIZES.start(), *Self::SIZES.end());
    }
}
