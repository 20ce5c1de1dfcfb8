//! Files that a scene refers to. None of them shapes the take.

mod built_in;
pub mod picture;
pub mod reference;
pub mod svg;
pub mod trace;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::scene::Scene;
use picture::{Picture, PictureError};

/// The pictures that a scene names, by the path that it names them with. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Pictures(BTreeMap<PathBuf, Picture>);

impl Pictures {
    /// Reads every picture. `folder` is the scene file's, which relative paths start from.
    pub fn load(scene: &Scene, folder: &Path) -> Result<Self, PictureError> {
        let named = scene.materials.iter().filter_map(|liquid| liquid.look.sprites.picture.as_ref());
        let mut elements = scene.elements.clone();
        let named = named.chain(elements.iter_mut().flat_map(|element| element.kind.links()).map(|path| &*path));
        named.map(|path| Ok((path.clone(), picture::load(&folder.join(path))?))).collect::<Result<_, _>>().map(Self)
    }

    pub fn names(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    pub fn get(&self, path: &Path) -> Option<&Picture> {
        self.0.get(path)
    }
}
