//! The limits of a scene, and the check that it keeps to them.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use super::channel::{COORDINATE, Channel, Channels, Value};
use super::element::Element;
use super::keys::{Ease, Keyed};
use super::{Frame, Material, Scene};
use crate::geom::path::{MAX_POINTS, Path};

pub const MAX_SIDE: u32 = 16_384;
pub const MAX_FRAMES: Frame = 100_000;
const MAX_CELLS: f64 = 8e6;
pub const MAX_MATERIALS: usize = 16;
pub const MAX_ELEMENTS: usize = 2_000;
const FRAMES: RangeInclusive<Frame> = -MAX_FRAMES..=MAX_FRAMES;
/// Of a Bézier handle's time, and of its change.
const HANDLES: [RangeInclusive<f64>; 2] = [0.0..=1.0, -4.0..=5.0];

/// A value that a scene may not have: where it is, what is wrong and what is allowed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Fault {
    pub place: String,
    pub cause: String,
}

impl Fault {
    pub fn new(place: &str, cause: impl Into<String>) -> Self {
        Self { place: place.into(), cause: cause.into() }
    }

    /// The same fault, seen from the thing that holds it under the name `outer`.
    pub fn within(self, outer: &str) -> Self {
        let dot = if self.place.is_empty() || self.place.starts_with('[') { "" } else { "." };
        Self { place: format!("{outer}{dot}{}", self.place), ..self }
    }
}

pub fn in_range<T: PartialOrd + Display>(place: &str, value: T, range: &RangeInclusive<T>) -> Result<(), Fault> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Fault::new(place, format!("{value} is out of range; it may be from {} to {}", range.start(), range.end())))
}

pub fn at_most(place: &str, count: usize, most: usize, things: &str) -> Result<(), Fault> {
    if count <= most {
        Ok(())
    } else {
        Err(Fault::new(place, format!("there are {count} {things}; the limit is {most}, so use fewer")))
    }
}

impl Scene {
    pub fn validate(&self) -> Result<(), Fault> {
        in_range("canvas.width", self.canvas.width, &(1..=MAX_SIDE))?;
        in_range("canvas.height", self.canvas.height, &(1..=MAX_SIDE))?;
        in_range("canvas.fps", self.canvas.fps, &(0.1..=1000.0))?;
        in_range("canvas.frames", self.canvas.frames, &(1..=MAX_FRAMES))?;
        self.check_world().map_err(|fault| fault.within("world"))?;
        self.export.validate().map_err(|fault| fault.within("export"))?;
        self.reference
            .iter()
            .try_for_each(|reference| reference.validate().map_err(|fault| fault.within("reference")))?;
        self.frozen.iter().try_for_each(|frozen| frozen.validate().map_err(|fault| fault.within("frozen")))?;
        self.notes.validate().map_err(|fault| fault.within("notes"))?;
        self.timeline.check().map_err(|fault| fault.within("timeline"))?;
        if self.materials.is_empty() {
            return Err(Fault::new("materials", "a scene needs at least one material"));
        }
        at_most("materials", self.materials.len(), MAX_MATERIALS, "materials")?;
        for (index, material) in self.materials.iter().enumerate() {
            self.check_material(index, material).map_err(|fault| fault.within(&format!("materials[{index}]")))?;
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
        self.check_references()
    }

    fn check_world(&self) -> Result<(), Fault> {
        let world = &self.world;
        in_range("cell", world.cell, &(1.0..=256.0))?;
        in_range("particles_per_cell", world.particles_per_cell, &(1..=64))?;
        in_range("margin", world.margin, &(0.0..=10_000.0))?;
        in_range("preroll", world.preroll, &(0..=10_000))?;
        world.particles.validate().map_err(|fault| fault.within("particles"))?;
        let area = self.world_bounds().area();
        if area / (world.cell * world.cell) > MAX_CELLS {
            let least = ((area / MAX_CELLS).sqrt() * 10.0).ceil() / 10.0;
            let cause = format!("the grid would have over {MAX_CELLS} cells; use a cell of {least} or more");
            return Err(Fault::new("cell", cause));
        }
        check_channels(world.channels())
    }

    fn check_material(&self, index: usize, material: &Material) -> Result<(), Fault> {
        if self.material_index(&material.name) != Some(index) {
            return Err(Fault::new(
                "name",
                format!("{:?} is an earlier material's name; each needs its own", material.name),
            ));
        }
        material.look.validate().map_err(|fault| fault.within("look"))?;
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
        element.kind.check(self)?;
        check_channels(element.channels())
    }
}

pub fn check_channels(channels: Vec<Channel>) -> Result<(), Fault> {
    channels.into_iter().try_for_each(|Channel { spec, value }| {
        let number = |&number: &f64| in_range("", number, &spec.range);
        let checked = match value {
            Value::Number(keyed) => check_keyed(keyed, number),
            Value::Pair(keyed) => check_keyed(keyed, |pair| pair.iter().try_for_each(number)),
            Value::Path(keyed) => check_keyed(keyed, check_path),
        };
        checked.map_err(|fault| fault.within(spec.name))
    })
}

pub fn check_path(path: &Path) -> Result<(), Fault> {
    if path.curves().segments().next().is_none() {
        return Err(Fault::new("", "the path draws nothing; it needs at least one line or curve"));
    }
    at_most("", path.points().count(), MAX_POINTS, "nodes and handles")?;
    path.points().flat_map(|point| [point.x, point.y]).try_for_each(|number| in_range("", number, &COORDINATE))
}

fn check_keyed<T>(keyed: &Keyed<T>, check: impl Fn(&T) -> Result<(), Fault>) -> Result<(), Fault> {
    let keys = match keyed {
        Keyed::Fixed(value) => return check(value),
        Keyed::Keys { keys, .. } if keys.is_empty() => {
            return Err(Fault::new("keys", "there must be at least one key"));
        }
        Keyed::Keys { keys, .. } => keys,
    };
    let mut earliest = -MAX_FRAMES;
    for (index, key) in keys.iter().enumerate() {
        let check_key = || {
            in_range("frame", key.frame, &(earliest..=MAX_FRAMES))?;
            check(&key.value).map_err(|fault| fault.within("value"))?;
            let Ease::Bezier(handles) = key.ease else { return Ok(()) };
            handles.into_iter().zip(HANDLES.iter().cycle()).enumerate().try_for_each(|(index, (handle, range))| {
                in_range("", handle, range).map_err(|fault| fault.within(&format!("ease.bezier[{index}]")))
            })
        };
        check_key().map_err(|fault| fault.within(&format!("keys[{index}]")))?;
        earliest = key.frame + 1;
    }
    Ok(())
}
