//! Decoded pictures, kept from one renderer to the next for as long as their files stay the same.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::assets::Pictures;
use crate::assets::picture::{self, Picture, PictureError};
use crate::assets::reference::{Footage, MissingReference};
use crate::disk::{self, Stamp};
use crate::scene::reference::Reference;
use crate::scene::{Frame, Scene};

/// It holds only what the latest scene draws, and one picture of its reference. Clones share their contents.
#[derive(Clone, Debug, Default)]
pub struct PictureCache(Arc<Mutex<Entries>>);

#[derive(Debug, Default)]
struct Entries {
    pictures: HashMap<Version, Picture>,
    /// Footage that is one animated file holds its own decoded pictures.
    animation: Option<(Version, Footage)>,
    /// Threads that want the same picture wait for the first to decode it.
    reference: Option<(Version, Arc<OnceLock<Decoded>>)>,
}

type Decoded = Result<Picture, PictureError>;

/// A file as it is now.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Version(PathBuf, Option<Stamp>);

impl Version {
    fn of(file: &Path) -> Self {
        Self(file.into(), disk::stamp(file))
    }
}

impl PictureCache {
    pub(super) fn pictures(&self, scene: &Scene, folder: &Path) -> (Pictures, Vec<PictureError>) {
        let mut entries = self.entries();
        let old = std::mem::take(&mut entries.pictures);
        Pictures::load_with(scene, folder, |file| {
            let version = Version::of(file);
            let picture = old.get(&version).cloned().map_or_else(|| picture::load(file), Ok)?;
            entries.pictures.insert(version, picture.clone());
            Ok(picture)
        })
    }

    pub(super) fn footage(&self, reference: &Reference, folder: &Path) -> Result<Footage, MissingReference> {
        let (found, version) = (Footage::find(reference, folder)?, Version::of(&folder.join(&reference.file)));
        let mut entries = self.entries();
        let footage = entries.animation.take().filter(|(known, _)| *known == version).map_or(found, |(_, kept)| kept);
        entries.animation = footage.is_animated().then(|| (version, footage.clone()));
        Ok(footage)
    }

    pub(super) fn reference_picture(
        &self,
        footage: &Footage,
        reference: &Reference,
        fps: f64,
        frame: Frame,
    ) -> Decoded {
        let decode = || footage.picture(reference, fps, frame);
        if footage.is_animated() {
            return decode();
        }
        let version = Version::of(footage.file(reference, frame));
        let slot = {
            let latest = &mut self.entries().reference;
            latest.take_if(|(known, _)| *known != version);
            latest.get_or_insert_with(|| (version, Arc::default())).1.clone()
        };
        slot.get_or_init(decode).clone()
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
