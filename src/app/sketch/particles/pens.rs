//! The tools that draw emitters and forces.

use kurbo::Shape;

use super::recipes::Recipe;
use crate::app::canvas::draw::{Draw, Maker, closed};
use crate::app::canvas::outlines::ARROW_SECONDS;
use crate::app::command::{Entry, group};
use crate::app::editor::Editor;
use crate::app::pad::{Started, Touch};
use crate::app::toolbox::Tool;
use crate::geom::path::Path;
use crate::scene::keys::Pair;
use crate::scene::kinds::Kind;
use crate::scene::particles::{Effect, Emitter, Force};
use crate::scene::reshape::pair;

/// The radius of a force that is only clicked, in canvas pixels.
const CLICKED_RADIUS: f64 = 200.0;
/// What a wind that is only clicked blows with, in px/s.
const BREEZE: Pair = [400.0, 0.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pen {
    Emitter,
    Beads,
    Flock,
    Crowd,
    Goal,
    Force,
    Wind,
}

pub const TOOLS: &[Entry] = group! {
    Tool(Tool::Particles(Pen::Emitter)), "Emitter", Sparkles;
    Tool(Tool::Particles(Pen::Beads)), "Beads on a wire", Waypoints;
    Tool(Tool::Particles(Pen::Flock)), "Flock", Bird;
    Tool(Tool::Particles(Pen::Crowd)), "Crowd", Users;
    Tool(Tool::Particles(Pen::Goal)), "Crowd's goal", Goal;
    Tool(Tool::Particles(Pen::Force)), "Attractor, repulsor or vortex", Magnet;
    Tool(Tool::Particles(Pen::Wind)), "Wind on particles", Wind;
};

impl Pen {
    /// What its elements are called, where their kind would not tell them apart.
    pub fn name(self) -> &'static str {
        match self {
            Self::Emitter => "emitter",
            Self::Beads => "beads",
            Self::Flock => "flock",
            Self::Crowd => "crowd",
            Self::Goal => "goal",
            Self::Force => "force",
            Self::Wind => "wind",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Emitter => "Click for a point, or draw a line or a shape. Then pick what it emits under Start from.",
            Self::Beads => "Draw the wire. End where you began for a ring.",
            Self::Flock => "Draw round where the birds start. A stroke (B) through them leads them.",
            Self::Crowd => "Draw round where the people stand, and then give them a goal.",
            Self::Goal => "Drag out from where the crowd should go. It finds its way round obstacles.",
            Self::Force => "Drag out from its middle. With Shift it repels, and with Ctrl it is a vortex.",
            Self::Wind => "Drag the way that it blows: the further, the harder.",
        }
    }

    pub fn start(self, editor: &mut Editor, _: Touch) -> Started {
        let make: Maker = match self {
            Self::Emitter => |_, touch, path| {
                let (at, path) =
                    if touch.is_drag { (None, Some(path.into())) } else { (Some(start(touch).into()), None) };
                Some(emitter(Emitter { at, path, ..Recipe::Sparks.emitter() }))
            },
            Self::Beads => |_, _, path| Some(emitter(Emitter { path: Some(path.into()), ..Recipe::Beads.emitter() })),
            Self::Flock => |_, _, path| Some(filling(&path, Recipe::Flock, 30.0)),
            Self::Crowd => |_, _, path| Some(filling(&path, Recipe::Crowd, 50.0)),
            Self::Goal => |_, touch, _| Some(force(Effect::Goal, touch)),
            Self::Force => |_, touch, _| match (touch.held.shift, touch.held.command) {
                (_, true) => Some(force(Effect::Vortex, touch)),
                (true, _) => Some(force(Effect::Repel, touch)),
                _ => Some(force(Effect::Attract, touch)),
            },
            Self::Wind => |_, touch, _| {
                let velocity =
                    if touch.is_drag { pair(((touch.at - touch.from) / ARROW_SECONDS).round()) } else { BREEZE };
                let calm = Force::new(Effect::Wind, start(touch), CLICKED_RADIUS);
                Some(Kind::Force(Force { velocity: velocity.into(), eddies: 100.0.into(), everywhere: true, ..calm }))
            },
        };
        Some(Box::new(Draw::making(editor, make)))
    }
}

fn start(touch: Touch) -> Pair {
    pair(touch.from.to_vec2().round())
}

fn emitter(emitter: Emitter) -> Kind {
    Kind::Emitter(Box::new(emitter))
}

/// As many as fill the shape, about `apart` pixels from each other.
fn filling(path: &Path, recipe: Recipe, apart: f64) -> Kind {
    let shape = closed(path.curves().clone());
    let count = (shape.area().abs() / (apart * apart)).round().clamp(3.0, 2000.0);
    emitter(Emitter { path: Some(Path::rounded(&shape).into()), burst: count.into(), ..recipe.emitter() })
}

fn force(effect: Effect, touch: Touch) -> Kind {
    let radius =
        if touch.is_drag { touch.from.distance(touch.at).round().clamp(1.0, 10_000.0) } else { CLICKED_RADIUS };
    Kind::Force(Force::new(effect, start(touch), radius))
}
