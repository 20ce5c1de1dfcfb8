//! The scene as a whole.

use std::collections::BTreeMap;

use kurbo::{Affine, Rect, Vec2};
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use super::canvas::Canvas;
use super::defaults::is_default;
use super::element::Element;
use super::export::Export;
use super::frozen::Frozen;
use super::id::ElementId;
use super::kinds::Kind;
use super::kinds::effect::Behind;
use super::material::Material;
use super::notes::Notes;
use super::notes::camera::Camera;
use super::reference::Reference;
use super::table::Table;
use super::time::Frame;
use super::timeline::Timeline;
use super::world::{Edge, Edges, World};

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
    /// The scenes that elements of the kind `effect` play, by name.
    // The loader lifts those that a file has inside others into this table, so they have none of their own.
    #[serde(skip_serializing_if = "Table::is_empty", deserialize_with = "effects_are_read_later")]
    #[schemars(with = "BTreeMap<String, Scene>")]
    pub effects: Table<Scene>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<Reference>,
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Notes,
    #[serde(skip_serializing_if = "is_default")]
    pub export: Export,
    #[serde(skip_serializing_if = "is_default")]
    pub timeline: Timeline,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frozen: Option<Frozen>,
}

fn elements_are_read_later<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<Element>, D::Error> {
    Vec::<IgnoredAny>::deserialize(list).map(|_| Vec::new())
}

fn effects_are_read_later<'de, D: Deserializer<'de>>(table: D) -> Result<Table<Scene>, D::Error> {
    BTreeMap::<String, IgnoredAny>::deserialize(table).map(|_| Table::default())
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
            effects: Table::default(),
            reference: None,
            notes: Notes::default(),
            export: Export::default(),
            timeline: Timeline::default(),
            frozen: None,
        }
    }
}

impl Scene {
    /// What the app starts a new shot with. `default` is what a file gets for the fields that it leaves out.
    pub fn blank() -> Self {
        let edges = Edges { left: Edge::Sea, right: Edge::Sea, ..Edges::default() };
        Self { world: World { edges, ..World::default() }, ..Self::default() }
    }

    /// The frame on which the simulation starts.
    pub fn start(&self) -> Frame {
        1 - self.world.preroll as Frame
    }

    pub fn element(&self, id: &ElementId) -> Option<&Element> {
        self.elements.iter().find(|element| element.id == *id)
    }

    pub fn element_mut(&mut self, id: &ElementId) -> Option<&mut Element> {
        self.elements.iter_mut().find(|element| element.id == *id)
    }

    pub fn material_index(&self, name: &str) -> Option<usize> {
        self.materials.iter().position(|material| material.name == name)
    }

    /// The index of the material that an element makes, given the one that it names.
    pub fn material_made(&self, name: Option<&str>) -> usize {
        name.and_then(|name| self.material_index(name)).unwrap_or(0)
    }

    /// The one that an element names, or else the first.
    pub fn material_of(&self, kind: &Kind) -> &Material {
        &self.materials[self.material_made(kind.material())]
    }

    /// Whether anything in it makes liquid or gas. A target makes the gas that it names.
    pub fn has_material(&self) -> bool {
        let is_target_of_gas = |kind: &Kind| {
            matches!(kind, Kind::Target(_)) && kind.material().is_some() && self.material_of(kind).is_gas()
        };
        self.elements.iter().any(|it| !it.common.muted && (it.kind.makes_material() || is_target_of_gas(&it.kind)))
    }

    /// The frame from which the take knows of a material: that of the first element to name it. Until then it can be
    /// added, changed or removed for nothing. The first material needs no naming.
    pub fn debut(&self, material: usize) -> Option<Frame> {
        let name = &self.materials.get(material)?.name;
        let acting = self.elements.iter().filter(|element| !element.common.muted && element.kind.acts());
        let firsts = acting.filter(|it| it.kind.material() == Some(name)).map(|it| it.span(self.start())[0]);
        if material == 0 { Some(self.start()) } else { firsts.min() }
    }

    /// Whether the reference stands between some of the liquid and the eye.
    pub fn has_liquid_behind(&self) -> bool {
        let is_marked = |element: &Element| {
            matches!(&element.kind, Kind::Stroke(stroke) if !stroke.behind.0.is_empty())
                || element.effect().is_some_and(|placed| placed.behind == Some(Behind::Character))
        };
        let mut elements = self.elements.iter().chain(self.effects.values().flat_map(|effect| &effect.elements));
        elements.any(|element| !element.common.muted && is_marked(element))
    }

    /// Where the camera has carried the exported region, on a frame of the output.
    pub fn canvas_from_picture(&self, frame: Frame) -> Affine {
        let Camera { pan, zoom, turn } = &self.notes.camera;
        let zoom = zoom.within(frame, 0.0);
        let ([x, y], (sin, cos)) = (pan.within(frame, 0.0), libm::sincos(turn.within(frame, 0.0).to_radians()));
        let lens = Affine::new([cos / zoom, sin / zoom, -sin / zoom, cos / zoom, 0.0, 0.0]);
        let middle = self.export.region(&self.canvas).center();
        lens.then_translate(middle - lens * middle + Vec2::new(x, y))
    }

    /// Where material can be: the canvas, and the margin past each edge that is not a wall.
    pub fn world_bounds(&self) -> Rect {
        let Edges { left, right, top, bottom } = self.world.edges;
        let past = |edge: Edge| self.world.margin_past(edge);
        let canvas = self.canvas.bounds();
        Rect::new(-past(left), -past(top), canvas.x1 + past(right), canvas.y1 + past(bottom))
    }
}
