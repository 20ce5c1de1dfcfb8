//! Reads and writes `.plash` files.

use std::path::{MAIN_SEPARATOR, Path};

use serde_json::{Map, Value};

use super::json::{self, FileError, JsonText, MAX_MEGABYTES};
use super::lenient::{read, read_with};
use super::nested::read_with_effects;
use crate::scene::element::{Common, Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::limits::{Fault, MAX_ELEMENTS, MAX_MATERIALS, at_most};
use crate::scene::{Material, Scene, WrittenMaterial, identity};

impl Scene {
    pub fn load(file: &Path) -> Result<Self, FileError> {
        let mut scene = Self::from_bytes(&json::read(file, MAX_MEGABYTES)?, file)?;
        scene.frozen_takes_mut().for_each(|frozen| frozen.anchor(file));
        Ok(scene)
    }

    /// Reads and validates a scene of any format. `file` only names it in errors.
    pub fn from_json(text: &str, file: &Path) -> Result<Self, FileError> {
        Self::from_bytes(text.as_bytes(), file)
    }

    /// Every scene enters here.
    fn from_bytes(bytes: &[u8], file: &Path) -> Result<Self, FileError> {
        let (source, document) = JsonText::parse(bytes, file)?;
        let mut scene = read_with_effects(document, read_scene).map_err(|fault| source.blame(fault))?;
        scene.confine_eases();
        scene.effects.values_mut().for_each(Self::confine_eases);
        Ok(scene.with_slashes_for('\\'))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.clone().with_slashes_for(MAIN_SEPARATOR)).expect("a scene is plain data")
            + "\n"
    }

    /// Writes only what can be opened again.
    pub fn save(&self, file: &Path) -> Result<(), FileError> {
        self.validate().map_err(|fault| FileError::new(file, fault))?;
        json::save(&self.clone().with_slashes_for(MAIN_SEPARATOR), file)
    }
}

fn read_scene(document: Map<String, Value>) -> Result<Scene, Fault> {
    // Counted before they are read, which would take long.
    for (list, most) in [("materials", MAX_MATERIALS), ("elements", MAX_ELEMENTS)] {
        at_most(list, document.get(list).and_then(Value::as_array).map_or(0, Vec::len), most, list)?;
    }
    let document = Value::Object(document);
    // By themselves first, so that an error can name the field that belongs to another kind.
    for (index, fields) in document["materials"].as_array().into_iter().flatten().enumerate() {
        let material = read::<WrittenMaterial>(fields).and_then(Material::try_from);
        material.map_err(|fault| fault.within(&format!("materials[{index}]")))?;
    }
    let mut scene: Scene = read(&document)?;
    let mut lacking = Vec::new();
    for (index, fields) in document["elements"].as_array().into_iter().flatten().enumerate() {
        scene.elements.push(read_element(fields).map_err(|fault| fault.within(&format!("elements[{index}]")))?);
        if fields.get("id").is_none() {
            lacking.push(index);
        }
    }
    identity::assign(&mut scene.elements, &lacking);
    Ok(scene)
}

fn read_element(fields: &Value) -> Result<Element, Fault> {
    let mut own: Map<String, Value> = read(fields)?;
    let id =
        own.shift_remove("id").map_or(Ok(ElementId::Number(0)), |id| read(&id).map_err(|fault| fault.within("id")))?;
    let kind = own.shift_remove("kind");
    own.retain(|name, _| !Common::FIELDS.contains(&name.as_str()));
    let own = Value::Object(own);
    let word = kind.as_ref().and_then(Value::as_str).unwrap_or_default();
    let Some(name) = Kind::NAMES.iter().find(|name| name.eq_ignore_ascii_case(word)) else {
        let found = kind.map_or("it is missing".into(), |kind| format!("{kind} is unknown"));
        return Err(Fault::new("kind", format!("{found}; the kinds are {}", Kind::NAMES.join(", "))));
    };
    let kind = read_with(&own, |fields| Kind::deserialize_as(name, fields)).map_err(|mut fault| {
        if fault.cause.starts_with("unknown field") {
            fault.cause += &format!(", or one that every element takes: id, {}", Common::FIELDS.join(", "));
        }
        fault
    })?;
    Ok(Element { id, kind, common: read(fields)? })
}
