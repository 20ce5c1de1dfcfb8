//! The files that a scene names. On disk they are relative to the scene; while it is edited they are absolute,
//! so that saving it elsewhere, and undoing past that, breaks none of them.

use std::path::{Component, Path, PathBuf};

use super::Scene;

impl Scene {
    fn links(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let sprites = self.liquids.iter_mut().filter_map(|liquid| liquid.look.sprites.picture.as_mut());
        let of_elements = self.elements.iter_mut().flat_map(|element| element.kind.links());
        sprites
            .chain(of_elements)
            .chain(self.reference.as_mut().map(|reference| &mut reference.file))
            .chain(&mut self.export.output)
            // The pictures of presets are in the program, not in any folder.
            .filter(|link| !link.starts_with("preset:"))
    }

    pub fn with_absolute_links(mut self, folder: &Path) -> Self {
        self.links().for_each(|link| *link = folder.join(&link));
        self
    }

    pub fn with_relative_links(mut self, folder: &Path) -> Self {
        self.links().for_each(|link| *link = relative(link, folder));
        self
    }
}

/// The way from `folder` to `file`; `file` itself if there is none, as between two drives.
fn relative(file: &Path, folder: &Path) -> PathBuf {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file.into();
    }
    folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared)).collect()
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
}
