//! Checks a whole scene.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::canvas::Canvas;
use super::channel::Channels;
use super::document::Scene;
use super::element::Element;
use super::hierarchy::Hierarchy;
use super::limits::{Fault, MAX_ELEMENTS, MAX_FRAMES, MAX_MATERIALS, MAX_SIDE, at_most, check_channels, in_range};
use super::material::{Material, MaterialKind};
use super::time::Frame;

const MAX_CELLS: f64 = 8e6;
const FRAMES: RangeInclusive<Frame> = -MAX_FRAMES..=MAX_FRAMES;
impl Scene {
    pub fn validate(&self) -> Result<(), Fault> {
        self.check_own_parts()?;
        self.check_effects()
    }

    /// All but its effects.
    pub(super) fn check_own_parts(&self) -> Result<(), Fault> {
        in_range("canvas.width", self.canvas.width, &(1..=MAX_SIDE))?;
        in_range("canvas.height", self.canvas.height, &(1..=MAX_SIDE))?;
        in_range("canvas.fps", self.canvas.fps, &(0.1..=1000.0))?;
        in_range("canvas.frames", self.canvas.frames, &(1..=MAX_FRAMES))?;
        in_range("canvas.tilt", self.canvas.tilt, &(0.0..=Canvas::MAX_TILT))?;
        self.check_world().map_err(|fault| fault.within("world"))?;
        self.export.validate().map_err(|fault| fault.within("export"))?;
        self.reference
            .iter()
            .try_for_each(|reference| reference.validate().map_err(|fault| fault.within("reference")))?;
        self.frozen.iter().try_for_each(|frozen| frozen.validate().map_err(|fault| fault.within("frozen")))?;
        self.notes.validate(&self.materials).map_err(|fault| fault.within("notes"))?;
        self.timeline.check().map_err(|fault| fault.within("timeline"))?;
        if self.materials.is_empty() {
            return Err(Fault::new("materials", "a scene needs at least one material"));
        }
        at_most("materials", self.materials.len(), MAX_MATERIALS, "materials")?;
        for (index, material) in self.materials.iter().enumerate() {
            self.check_material(index, material).map_err(|fault| fault.within(&format!("materials[{index}]")))?;
        }
        if self.world.swell.is_some() && self.materials.iter().all(|it| it.kind != MaterialKind::Liquid) {
            return Err(Fault::new("world.swell", "only a liquid can be a sea's pool, and the scene has none"));
        }
        at_most("elements", self.elements.len(), MAX_ELEMENTS, "elements")?;
        let mut ids = HashSet::new();
        for (index, element) in self.elements.iter().enumerate() {
            let checked = if ids.insert(&element.id) {
                self.check_element(element)
            } else {
                Err(Fault::new("id", format!("{} is an earlier element's id; each needs its own", element.id)))
            };
            checked.map_err(|fault| fault.within(&format!("elements[{index}]")))?;
        }
        Hierarchy::of(&self.elements).map(drop)
    }

    fn check_world(&self) -> Result<(), Fault> {
        let world = &self.world;
        in_range("particles_per_cell", world.particles_per_cell, &(1..=64))?;
        in_range("margin", world.margin, &(0.0..=10_000.0))?;
        in_range("preroll", world.preroll, &(0..=10_000))?;
        world.particles.validate().map_err(|fault| fault.within("particles"))?;
        world.check_swell()?;
        self.check_cell(world.cell)?;
        check_channels(world.channels())
    }

    fn check_cell(&self, cell: f64) -> Result<(), Fault> {
        in_range("cell", cell, &(1.0..=256.0))?;
        let area = self.world_bounds().area();
        if area / (cell * cell) > MAX_CELLS {
            let least = ((area / MAX_CELLS).sqrt() * 10.0).ceil() / 10.0;
            let cause = format!("the grid would have over {MAX_CELLS} cells; use a cell of {least} or more");
            return Err(Fault::new("cell", cause));
        }
        Ok(())
    }

    fn check_material(&self, index: usize, material: &Material) -> Result<(), Fault> {
        if self.material_index(&material.name) != Some(index) {
            return Err(Fault::new(
                "name",
                format!("{:?} is an earlier material's name; each needs its own", material.name),
            ));
        }
        material.look.validate().map_err(|fault| fault.within("look"))?;
        material.cell.map_or(Ok(()), |cell| self.check_cell(cell))?;
        check_channels(material.channels())
    }

    fn check_element(&self, element: &Element) -> Result<(), Fault> {
        if let Some([first, last]) = element.common.active {
            in_range("active", first, &FRAMES).and(in_range("active", last, &FRAMES))?;
            if first > last {
                return Err(Fault::new(
                    "active",
                    format!("it ends on {last}, before it starts on {first}; write [first, last]"),
                ));
            }
        }
        if let Some(name) = element.kind.material().filter(|name| self.material_index(name).is_none()) {
            let names: Vec<&str> = self.materials.iter().map(|material| material.name.as_str()).collect();
            return Err(Fault::new("material", format!("no material is named {name:?}; the scene has {names:?}")));
        }
        let Material { name, kind, .. } = self.material_of(&element.kind);
        if let Some(reason) = element.kind.refusal(*kind) {
            return Err(Fault::new("material", format!("the kind of {name:?} is {}, and {reason}", kind.name())));
        }
        element.kind.check()?;
        check_channels(element.channels())
    }
}
