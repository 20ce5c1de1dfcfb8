//! Brings the JSON of an older scene up to the present format. Nothing else knows of older ones.

use serde_json::{Map, Value};

use super::lenient::read;
use crate::scene::FORMAT;
use crate::scene::limits::Fault;

/// The fields that an upgrade has renamed: the place of each now, and in the file.
#[derive(Default)]
pub struct Renames(Vec<[String; 2]>);

/// A scene that names no format is of format 1.
pub fn upgrade(document: &mut Map<String, Value>) -> Result<Renames, Fault> {
    let format: u64 = document.get("format").map_or(Ok(1), read).map_err(|fault| fault.within("format"))?;
    if format > FORMAT.into() {
        let cause = format!("format {format} is from a newer Plash; this one reads up to format {FORMAT}");
        return Err(Fault::new("format", cause));
    }
    if format == 0 {
        return Err(Fault::new("format", format!("there is no format 0; write {FORMAT}")));
    }
    let mut renames = Renames::default();
    if format < 2 {
        liquids_become_materials(document, &mut renames)?;
    }
    document.insert("format".into(), FORMAT.into());
    Ok(renames)
}

fn liquids_become_materials(document: &mut Map<String, Value>, renames: &mut Renames) -> Result<(), Fault> {
    renames.rename(document, "", ["liquids", "materials"])?;
    let elements = document.get_mut("elements").and_then(Value::as_array_mut).into_iter().flatten();
    for (index, element) in elements.enumerate() {
        if let Value::Object(fields) = element {
            renames.rename(fields, &format!("elements[{index}]."), ["liquid", "material"])?;
        }
    }
    Ok(())
}

impl Renames {
    /// `within` is the place of `fields`, with its dot.
    fn rename(&mut self, fields: &mut Map<String, Value>, within: &str, [old, new]: [&str; 2]) -> Result<(), Fault> {
        let Some(value) = fields.shift_remove(old) else { return Ok(()) };
        if fields.insert(new.into(), value).is_some() {
            return Err(Fault::new(&format!("{within}{old}"), format!("`{new}` is its newer name; keep one of them")));
        }
        self.0.push([new, old].map(|name| format!("{within}{name}")));
        Ok(())
    }

    /// A fault of the upgraded scene, at the place that the file has for it.
    pub fn as_written(&self, fault: Fault) -> Fault {
        let place = self.0.iter().find_map(|[new, old]| {
            let rest = fault.place.strip_prefix(new.as_str())?;
            (rest.is_empty() || rest.starts_with(['.', '['])).then(|| format!("{old}{rest}"))
        });
        Fault { place: place.unwrap_or(fault.place), ..fault }
    }
}
