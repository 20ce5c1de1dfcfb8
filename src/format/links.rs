//! The files that a scene names. On disk they are relative to the scene; while it is edited they are absolute,
//! so that saving it elsewhere, and undoing past that, breaks none of them.

use std::path::{Path, PathBuf};

use crate::scene::Scene;

impl Scene {
    fn links_mut(&mut self) -> Vec<&mut PathBuf> {
        let sprites = self.materials.iter_mut().filter_map(|material| material.look.sprites.picture.as_mut());
        let of_elements = self.elements.iter_mut().flat_map(|element| element.kind.links_mut());
        sprites
            .chain(of_elements)
            .chain(self.reference.as_mut().map(|reference| &mut reference.file))
            .chain(&mut self.export.output)
            .chain(self.effects.values_mut().flat_map(Self::links_mut))
            // The pictures of presets are in the program, not in any folder.
            .filter(|link| !link.starts_with("preset:"))
            .collect()
    }

    pub fn with_absolute_links(mut self, folder: &Path) -> Self {
        self.links_mut().into_iter().for_each(|link| *link = folder.join(&link));
        self
    }

    pub fn with_relative_links(mut self, folder: &Path) -> Self {
        self.links_mut()
            .into_iter()
            .for_each(|link| *link = pathdiff::diff_paths(&link, folder).unwrap_or_else(|| link.clone()));
        self
    }

    /// Puts `/`, which every system reads, in place of `separator`.
    pub(super) fn with_slashes_for(mut self, separator: char) -> Self {
        let respell = |link: &mut PathBuf| {
            if let Some(text) = link.to_str() {
                *link = text.replace(separator, "/").into();
            }
        };
        self.links_mut().into_iter().for_each(respell);
        self.frozen_takes_mut().for_each(|frozen| respell(&mut frozen.file));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_follow_a_scene_that_is_saved_elsewhere() {
        let mut scene = Scene::default();
        scene.export.output = Some("out/a.####.png".into());
        let opened = scene.clone().with_absolute_links(Path::new("/film/shot"));
        assert_eq!(opened.clone().with_relative_links(Path::new("/film/shot")), scene);
        let moved = opened.with_relative_links(Path::new("/film/old/v1"));
        assert_eq!(moved.export.output, Some("../../shot/out/a.####.png".into()));
    }

    #[test]
    fn links_from_windows_read_as_folders_and_are_saved_with_slashes() {
        let text = r#"{ "format": 2, "reference": { "file": "..\\plates\\sky.png" },
            "materials": [{ "look": { "sprites": { "picture": "art\\drop.png" } } }],
            "elements": [{ "kind": "skin", "path": "M0 0 h9 v9 z", "picture": "art\\face.png" }],
            "export": { "output": "out\\a.####.png" },
            "frozen": { "through": 1, "file": "takes\\a.plashtake", "checksum": 7 } }"#;
        let scene = Scene::from_json(text, "a.plash".as_ref()).unwrap();
        assert_eq!(scene.reference.as_ref().unwrap().file.iter().count(), 3);
        let saved = scene.to_json();
        for link in ["../plates/sky.png", "art/drop.png", "art/face.png", "out/a.####.png", "takes/a.plashtake"] {
            assert!(saved.contains(&format!("\"{link}\"")), "{link} is not in {saved}");
        }
    }

    #[test]
    fn a_link_that_this_system_joined_is_saved_with_slashes() {
        let mut scene = Scene::default();
        scene.export.output = Some(Path::new("out").join("a.gif"));
        assert!(scene.to_json().contains("\"out/a.gif\""));
    }
}
