//! The document: plain data, and the only thing that is saved or undone.

mod arrange;
pub mod artwork;
pub mod attach;
pub mod burst;
pub mod channel;
pub mod clock;
pub mod cloth;
pub mod color;
pub mod difference;
pub mod edit;
pub mod element;
pub mod export;
mod family;
pub mod float;
pub mod frames;
pub mod frozen;
pub mod history;
pub mod identity;
pub mod keying;
pub mod keys;
mod kind;
pub mod kinds;
pub mod look;
mod mount;
pub mod notes;
pub mod particles;
pub mod pass;
pub mod reference;
pub mod reshape;
pub mod rig;
mod simulated;
pub mod sprite;
pub mod stretches;
pub mod style;
pub mod timeline;
pub mod track;
pub mod validate;

use kurbo::Rect;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use channel::{DENSITY, DIAL, Section, Spec, channels};
use color::Color;
use element::{Element, ElementId};
use export::Export;
use frozen::Frozen;
use keys::{Keyed, Pair};
use look::Look;
use notes::Notes;
use reference::Reference;
use timeline::Timeline;

/// Frames count from 1; those of the pre-roll are 0 and below.
pub type Frame = i32;

/// The version of the scene file that this build writes.
pub const FORMAT: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// Where an editor finds the schema of the file. Plash only keeps it.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    pub format: u32,
    pub canvas: Canvas,
    pub world: World,
    pub materials: Vec<Material>,
    // Read one by one by the loader, so that an error can name the field inside an element.
    #[serde(deserialize_with = "elements_are_read_later")]
    pub elements: Vec<Element>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<Reference>,
    #[serde(skip_serializing_if = "element::is_default")]
    pub notes: Notes,
    #[serde(skip_serializing_if = "element::is_default")]
    pub export: Export,
    #[serde(skip_serializing_if = "element::is_default")]
    pub timeline: Timeline,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frozen: Option<Frozen>,
}

fn elements_are_read_later<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<Element>, D::Error> {
    Vec::<IgnoredAny>::deserialize(list).map(|_| Vec::new())
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            schema: None,
            format: FORMAT,
            canvas: Canvas::default(),
            world: World::default(),
            materials: vec![Material::default()],
            elements: Vec::new(),
            reference: None,
            notes: Notes::default(),
            export: Export::default(),
            timeline: Timeline::default(),
            frozen: None,
        }
    }
}

impl Scene {
    /// The frame on which the simulation starts.
    pub fn start(&self) -> Frame {
        1 - self.world.preroll as Frame
    }

    pub fn element(&self, id: &ElementId) -> Option<&Element> {
        self.elements.iter().find(|element| element.id == *id)
    }

    pub fn material_index(&self, name: &str) -> Option<usize> {
        self.materials.iter().position(|material| material.name == name)
    }

    /// Where liquid can be: the canvas, and the margin past each open edge.
    pub fn world_bounds(&self) -> Rect {
        let Edges { left, right, top, bottom } = self.world.edges;
        let past = |edge: Edge| if edge == Edge::Open { self.world.margin } else { 0.0 };
        let canvas = self.canvas.bounds();
        Rect::new(-past(left), -past(top), canvas.x1 + past(right), canvas.y1 + past(bottom))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Canvas {
    pub width: u32,
    pub height: u32,
    pub fps: f64,
    pub frames: Frame,
    pub background: Color,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { width: 1920, height: 1080, fps: 24.0, frames: 72, background: Color::CLEAR }
    }
}

impl Canvas {
    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width.into(), self.height.into())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct World {
    /// The grid's spacing, in pixels.
    pub cell: f64,
    pub particles_per_cell: u32,
    pub gravity: Keyed<Pair>,
    pub seed: u64,
    /// How far the world goes on past an open edge, in pixels.
    pub margin: f64,
    pub edges: Edges,
    /// Frames simulated before frame 1.
    pub preroll: u32,
    #[serde(skip_serializing_if = "element::is_default")]
    pub particles: particles::Stepping,
}

channels! {
    World {
        gravity => Spec::new("Gravity", -100_000.0..=100_000.0)
            .tooltip("Rightwards and downwards, in pixels a second each second."),
    }
}

impl Default for World {
    fn default() -> Self {
        Self {
            cell: 6.0,
            particles_per_cell: 4,
            gravity: [0.0, 2000.0].into(),
            seed: 1,
            margin: 300.0,
            edges: Edges::default(),
            preroll: 0,
            particles: particles::Stepping::default(),
        }
    }
}

impl World {
    /// The side of the square that one particle stands for, in pixels.
    pub fn spacing(&self) -> f64 {
        self.cell / f64::from(self.particles_per_cell).sqrt()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Edges {
    pub left: Edge,
    pub right: Edge,
    pub top: Edge,
    pub bottom: Edge,
}

impl Default for Edges {
    fn default() -> Self {
        Self { left: Edge::Wall, right: Edge::Wall, top: Edge::Open, bottom: Edge::Wall }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    Wall,
    Open,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Material {
    pub name: String,
    pub kind: MaterialKind,
    /// A dial from 0 to 10: transfer damping up to 4, real viscosity above.
    pub viscosity: Keyed<f64>,
    /// A dial from 0 to 10.
    pub tension: Keyed<f64>,
    /// Relative to water.
    pub density: Keyed<f64>,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MaterialKind {
    Liquid,
}

channels! {
    Material {
        viscosity => Spec::new("Thickness", DIAL).under(Section::Physics)
            .tooltip("Viscosity. 1 is water; above 4 it clings and folds like honey."),
        tension => Spec::new("Beading", DIAL).under(Section::Physics)
            .tooltip("Surface tension: it rounds drops and holds them together."),
        density => Spec::new("Density", DENSITY).slider(0.05..=3.0).under(Section::Physics)
            .tooltip("Water is 1. What is lighter than its liquid rises."),
        look,
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: "water".into(),
            kind: MaterialKind::Liquid,
            viscosity: 1.0.into(),
            tension: 0.0.into(),
            density: 1.0.into(),
            look: Look::default(),
        }
    }
}
