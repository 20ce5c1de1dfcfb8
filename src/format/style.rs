//! Reads and writes `.plashstyle` files.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::json::{self, FileError, JsonText};
use super::lenient::read;
use crate::scene::Material;
use crate::scene::channel::Channels;
use crate::scene::gas_style::GasStyle;
use crate::scene::limits::{Fault, check_channels};
use crate::scene::style::Style;

const MAX_MEGABYTES: u64 = 1;

impl Material {
    /// The same material in the style of a file, which must be for its kind.
    pub fn with_style_from(mut self, file: &Path) -> Result<Self, FileError> {
        let (source, fields) = JsonText::parse(&json::read(file, MAX_MEGABYTES)?, file)?;
        let (fields, name) = (&Value::from(fields), &self.name);
        let misfit = |meant| FileError::new(file, format!("it is a style for {meant}, which {name:?} is not"));
        match (self.is_gas(), style::<Style>(fields), style::<GasStyle>(fields)) {
            (false, Ok(style), _) => self.look.cel = style,
            (true, _, Ok(style)) => self.look.gas = style,
            (false, _, Ok(_)) => return Err(misfit("fire or smoke")),
            (true, Ok(_), _) => return Err(misfit("a liquid")),
            (false, Err(fault), _) | (true, _, Err(fault)) => return Err(source.blame(fault)),
        }
        Ok(self)
    }

    pub fn save_style(&self, file: &Path) -> Result<(), FileError> {
        if self.is_gas() { json::save(&self.look.gas, file) } else { json::save(&self.look.cel, file) }
    }
}

fn style<S: DeserializeOwned + Channels>(fields: &Value) -> Result<S, Fault> {
    read(fields).and_then(|style: S| check_channels(style.channels()).map(|()| style))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::look::Look;
    use crate::scene::{MaterialKind, Scene};

    fn with_style(json: &str) -> Result<Style, String> {
        let scene = format!(r#"{{ "format": 2, "materials": [{{ "look": {{ "cel": {json} }} }}] }}"#);
        let scene = Scene::from_json(&scene, "shot.plash".as_ref()).map_err(|error| error.to_string())?;
        Ok(scene.materials[0].look.cel.clone())
    }

    #[test]
    fn every_ready_style_survives_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("mine").with_extension(Style::EXTENSION);
        let (water, fire) = (Material::default(), Material::of_kind(MaterialKind::Fire));
        let in_look = |look: Look, plain: &Material| Material { look, ..plain.clone() };
        let liquids = Style::ready().map(|(_, cel)| (in_look(Look { cel, ..Look::default() }, &water), &water, &fire));
        let gases = GasStyle::ready().map(|(_, gas)| (in_look(Look { gas, ..Look::default() }, &fire), &fire, &water));
        for (styled, plain, other) in liquids.chain(gases) {
            styled.save_style(&file).unwrap();
            assert_eq!(plain.clone().with_style_from(&file).unwrap(), styled);
            let refusal = other.clone().with_style_from(&file).unwrap_err().to_string();
            assert!(refusal.contains("it is a style for") && refusal.contains(&other.name), "{refusal}");
        }
        std::fs::write(&file, r#"{ "foam": 7 }"#).unwrap();
        let error = water.with_style_from(&file).unwrap_err().to_string();
        assert!(error.ends_with("foam: 7 is out of range; it may be from 0 to 1"));
    }

    #[test]
    fn a_given_field_wins_over_the_named_style() {
        let lava = Style::ready().find(|(name, _)| *name == "lava").unwrap().1;
        assert_eq!(with_style(r#"{ "line": 9, "style": "lava" }"#), Ok(Style { line: 9.0.into(), ..lava }));
        assert_eq!(with_style("{}"), Ok(Style::default()));
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        for (json, wanted) in [
            (r#"{ "style": "lager" }"#, "there are [\"anime water\""),
            (r#"{ "fome": 1 }"#, "unknown field `fome`"),
            (r#"{ "fill": "blue" }"#, "materials[0].look.cel.fill: \"blue\" is not a colour"),
            (r#"{ "tear": 2 }"#, "materials[0].look.cel.tear: 2 is out of range"),
        ] {
            let error = with_style(json).unwrap_err();
            assert!(error.contains(wanted), "{error}");
        }
    }
}
