//! Reads and writes `.plashstyle` files.

use std::path::Path;

use super::json::{self, FileError, JsonText};
use super::lenient::read;
use crate::scene::channel::Channels;
use crate::scene::limits::check_channels;
use crate::scene::style::Style;

const MAX_MEGABYTES: u64 = 1;

impl Style {
    pub fn load(file: &Path) -> Result<Self, FileError> {
        let (source, fields) = JsonText::parse(&json::read(file, MAX_MEGABYTES)?, file)?;
        let style = read(&fields.into()).and_then(|style: Self| check_channels(style.channels()).map(|()| style));
        style.map_err(|fault| source.blame(fault))
    }

    pub fn save(&self, file: &Path) -> Result<(), FileError> {
        json::save(self, file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    fn with_style(json: &str) -> Result<Style, String> {
        let scene = format!(r#"{{ "format": 2, "materials": [{{ "look": {{ "cel": {json} }} }}] }}"#);
        let scene = Scene::from_json(&scene, "shot.plash".as_ref()).map_err(|error| error.to_string())?;
        Ok(scene.materials[0].look.cel.clone())
    }

    #[test]
    fn every_ready_style_survives_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("mine").with_extension(Style::EXTENSION);
        for (name, style) in Style::ready() {
            style.save(&file).unwrap();
            assert_eq!(Style::load(&file).unwrap(), style, "{name}");
        }
        std::fs::write(&file, r#"{ "foam": 7 }"#).unwrap();
        assert!(
            Style::load(&file).unwrap_err().to_string().ends_with("foam: 7 is out of range; it may be from 0 to 1")
        );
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
