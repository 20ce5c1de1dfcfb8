//! The settings that the tools draw with.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::workspace::Tool;
use crate::scene::kinds::Stroke;
use crate::scene::kinds::splash::SplashSort;
use crate::scene::notes::paint::PaintKind;
use crate::scene::notes::sculpt::SculptKind;
use crate::scene::palette::{Handling, Ready};
use crate::scene::{Canvas, Frame, MaterialKind, Scene};

/// What each step of `[` or `]` multiplies the size by.
const SIZE_STEP: f64 = 1.2;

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
            Self::Nudge => ("Nudge", "Pushes the material under the line along it, and leaves the rest alone."),
            Self::Carry => ("Carry", "Picks material up and takes it along the whole line."),
            Self::Pour => ("Pour", "Makes its own material and takes it along the whole line."),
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
    /// The frames for which a new stroke takes material in.
    pub lasts: Frame,
    /// Whether a new body flies apart.
    pub bursts: bool,
    /// The handling that those four started from, and each other one with what they were left at.
    usual: Handling,
    put_aside: Vec<[Handling; 2]>,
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
        let usual @ Handling { size, speed, lasts, bursts, .. } = Ready::of_kind(MaterialKind::default()).handling;
        Self {
            brush: None,
            figure: Figure::Freehand,
            size,
            speed,
            lasts,
            bursts,
            usual,
            put_aside: Vec::new(),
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

    /// For a scene that has just been opened.
    pub(super) fn reset_for(&mut self, scene: &Scene) {
        let ready = Ready::like(&scene.materials[0]);
        self.take_up(ready, ready.handling_on(&scene.canvas));
        (self.put_aside, self.auto_key) = (Vec::new(), false);
    }

    /// Changes to the settings for a material that handles like `ready`, as they were last left.
    pub(super) fn suit(&mut self, ready: &Ready, canvas: &Canvas) {
        if ready.handling != self.usual {
            let left =
                Handling { size: self.size, speed: self.speed, lasts: self.lasts, bursts: self.bursts, ..self.usual };
            self.put_aside.push([self.usual, left]);
            let kept = self.put_aside.extract_if(.., |[usual, _]| *usual == ready.handling).last();
            self.take_up(ready, kept.map_or_else(|| ready.handling_on(canvas), |[_, left]| left));
        }
    }

    fn take_up(&mut self, ready: &Ready, handling: Handling) {
        self.size = handling.size.clamp(*Self::SIZES.start(), *Self::SIZES.end());
        self.speed = handling.speed.clamp(*Self::SPEEDS.start(), *Self::SPEEDS.end());
        (self.lasts, self.bursts, self.brush, self.usual) = (handling.lasts, handling.bursts, None, ready.handling);
    }

    pub fn resize(&mut self, steps: f64) {
        // The half pixel keeps rounding from undoing a step at the smallest sizes.
        let size = (self.size * SIZE_STEP.powf(steps) + 0.5 * steps).round();
        self.size = size.clamp(*Self::SIZES.start(), *Self::SIZES.end());
    }
}
