//! Files that a scene refers to. None of them shapes the take.

mod animation;
mod built_in;
pub mod picture;
pub mod reference;
pub mod svg;
pub mod trace;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::scene::Scene;
use crate::scene::element::Element;
use crate::scene::kinds::Kind;
use crate::scene::kinds::particles::ParticleShape;
use crate::scene::look::LookKind;
use picture::{Picture, PictureError};

/// The pictures that a scene names, by the path that it names them with. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Pictures(BTreeMap<PathBuf, Picture>);

impl Pictures {
    /// Reads the pictures that are drawn, each with `load`, and says why it had to leave any out. `folder` is the scene
    /// file's, which relative paths start from.
    pub fn load_with(
        scene: &Scene,
        folder: &Path,
        mut load: impl FnMut(&Path) -> Result<Picture, PictureError>,
    ) -> (Self, Vec<PictureError>) {
        let mut unreadable = Vec::new();
        let pictures = named(scene).into_iter().filter(|&(_, is_drawn)| is_drawn).filter_map(|(path, _)| {
            let picture = load(&folder.join(&path)).map_err(|error| unreadable.push(error)).ok()?;
            Some((path, picture))
        });
        (Self(pictures.collect()), unreadable)
    }

    /// Reads every picture that is drawn, or fails.
    #[cfg(test)]
    pub fn load(scene: &Scene, folder: &Path) -> Result<Self, PictureError> {
        let (pictures, unreadable) = Self::load_with(scene, folder, picture::load);
        unreadable.into_iter().next().map_or(Ok(pictures), Err)
    }

    pub fn get(&self, path: &Path) -> Option<&Picture> {
        self.0.get(path)
    }
}

/// All that the scene names, drawn or not.
pub fn picture_files(scene: &Scene) -> impl Iterator<Item = PathBuf> {
    named(scene).into_keys()
}

/// Each picture of the looks and elements of the scene and its effects, and whether any of them draws it.
fn named(scene: &Scene) -> BTreeMap<PathBuf, bool> {
    let mut named = BTreeMap::new();
    let mut name = |path: &PathBuf, is_drawn: bool| *named.entry(path.clone()).or_default() |= is_drawn;
    let placed = scene.effects_within(scene);
    let effects = scene.effects.iter().map(|(title, effect)| (&**effect, placed.get(title).is_some()));
    for (scene, is_shown) in [(scene, true)].into_iter().chain(effects) {
        for look in scene.materials.iter().map(|material| &material.look) {
            look.sprites.picture.iter().for_each(|path| name(path, is_shown && look.kind == LookKind::Sprites));
        }
        for element in &scene.elements {
            element.kind.links().into_iter().for_each(|path| name(path, is_shown && draws_its_picture(element)));
        }
    }
    named
}

/// True unless it is known not to, so that a new kind's picture is never left out.
fn draws_its_picture(element: &Element) -> bool {
    let is_unused = matches!(&element.kind, Kind::Emitter(emitter) if emitter.look.shape != ParticleShape::Sprite)
        || matches!(&element.kind, Kind::Skin(skin) if !skin.visible);
    !element.common.muted && !is_unused
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn scene(look: &str, elements: Value) -> Scene {
        let liquids = json!([{ "look": { "kind": look, "sprites": { "picture": "drop.png" } } }]);
        let text = json!({ "format": 1, "liquids": liquids, "elements": elements }).to_string();
        Scene::from_json(&text, "test".as_ref()).unwrap()
    }

    #[test]
    fn a_missing_picture_blanks_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let elements = json!([
            { "kind": "cloth", "path": "M0 0 h9 v9 h-9 z", "look": { "picture": "flag.png" } },
            { "kind": "skin", "path": "M0 0 h9 v9 h-9 z", "picture": "arm.png" },
            { "kind": "emitter", "at": [0, 0], "look": { "shape": "sprite", "picture": "spark.png" } },
        ]);
        let (scene, names) = (scene("sprites", elements), ["drop.png", "flag.png", "arm.png", "spark.png"]);
        for missing in names {
            names.iter().for_each(|name| image::RgbaImage::new(1, 1).save(folder.path().join(name)).unwrap());
            std::fs::remove_file(folder.path().join(missing)).unwrap();
            let (pictures, unreadable) = Pictures::load_with(&scene, folder.path(), picture::load);
            assert!(names.iter().all(|name| pictures.get(name.as_ref()).is_some() == (*name != missing)));
            assert!(unreadable.len() == 1 && unreadable[0].to_string().contains(missing), "{unreadable:?}");
            assert!(Pictures::load(&scene, folder.path()).is_err());
        }
    }

    #[test]
    fn a_picture_that_nothing_draws_may_be_missing() {
        let elements = json!([
            { "kind": "cloth", "path": "M0 0 h9 v9 h-9 z", "look": { "picture": "flag.png" }, "muted": true },
            { "kind": "skin", "path": "M0 0 h9 v9 h-9 z", "picture": "arm.png", "visible": false },
            { "kind": "emitter", "at": [0, 0], "look": { "shape": "dot", "picture": "spark.png" } },
        ]);
        let folder = tempfile::tempdir().unwrap();
        let scene = scene("cel", elements);
        assert!(Pictures::load(&scene, folder.path()).is_ok() && picture_files(&scene).count() == 4);
    }
}
