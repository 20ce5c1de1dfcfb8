//! What a scene knows of its approved frames: how far they go, and the file that holds them.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::difference::first_invalidated;
use super::validate::{Fault, MAX_FRAMES, in_range};
use super::{Frame, Scene};
use crate::disk;
use crate::format::FileError;

pub const EXTENSION: &str = "plashtake";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Frozen {
    /// The last frame that is frozen.
    pub through: Frame,
    /// On disk it is relative to the scene. Loading makes it absolute, so that the take needs nothing but the scene.
    pub file: PathBuf,
    /// Tells that file from any other.
    pub checksum: u32,
}

impl Frozen {
    /// The place of the `Fault` with which an edit of frozen frames is refused.
    pub const PLACE: &str = "frozen";

    /// Each store has a name of its own, so freezing again, and undoing that, never costs an approved one.
    pub fn file_beside(scene_file: &Path, checksum: u32) -> PathBuf {
        scene_file.with_extension(format!("{checksum:08x}.{EXTENSION}"))
    }

    pub(super) fn validate(&self) -> Result<(), Fault> {
        in_range("through", self.through, &(1..=MAX_FRAMES))
    }

    pub fn anchor(&mut self, scene_file: &Path) {
        let file = scene_file.parent().unwrap_or(Path::new("")).join(&self.file);
        self.file = std::path::absolute(&file).unwrap_or(file);
    }

    /// One that is missing keeps its old name, since it must not stand in the way of saving.
    fn carry_to(&mut self, scene_file: &Path) -> io::Result<()> {
        let beside = std::path::absolute(Self::file_beside(scene_file, self.checksum))?;
        if !beside.exists() && self.file.is_file() {
            let (mut copy, hidden) = disk::open_draft(&beside)?;
            io::copy(&mut File::open(&self.file)?, &mut copy)?;
            copy.sync_all()?;
            drop(copy);
            hidden.persist(&beside)?;
        }
        let file = if beside.exists() { &beside } else { &self.file };
        self.file = beside.parent().and_then(|folder| file.strip_prefix(folder).ok()).unwrap_or(file).into();
        Ok(())
    }
}

impl Scene {
    /// The scene as it is to be saved in `file`, with its frozen take copied to lie beside that, unless it does already.
    pub fn with_frozen_take_beside(mut self, file: &Path) -> Result<Self, FileError> {
        let carried = self.frozen.iter_mut().try_for_each(|frozen| frozen.carry_to(file));
        carried.map_err(|error| FileError::new(file, format!("can't be saved with its frozen take: {error}")))?;
        Ok(self)
    }

    /// Refuses a change to `edited` that would spoil frames which stay frozen.
    pub fn spare_frozen_frames(&self, edited: &Self) -> Result<(), Fault> {
        let Some(Frozen { through, .. }) = self.frozen.as_ref().and(edited.frozen.as_ref()) else { return Ok(()) };
        match first_invalidated(self, edited).filter(|spoiled| spoiled <= through) {
            None => Ok(()),
            Some(spoiled) => Err(Fault::new(
                Frozen::PLACE,
                format!("It would change the take from frame {spoiled}, which is frozen through frame {through}."),
            )),
        }
    }
}
