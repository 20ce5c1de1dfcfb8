//! Keeps a scene's frozen take beside it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::FileError;
use crate::disk;
use crate::scene::Scene;
use crate::scene::frozen::{EXTENSION, Frozen};

impl Frozen {
    /// Each store has a name of its own, so freezing again, and undoing that, never costs an approved one. Where
    /// `scene_file` is a symbolic link, the store lies beside the scene that it leads to.
    pub fn file_beside(scene_file: &Path, checksum: u32) -> PathBuf {
        disk::follow_links(scene_file).with_extension(format!("{checksum:08x}.{EXTENSION}"))
    }

    /// Makes `file` absolute. A scene that is opened through a symbolic link may have its store beside either name.
    pub fn anchor(&mut self, scene_file: &Path) {
        let beside = |scene_file: &Path| scene_file.parent().unwrap_or(Path::new("")).join(&self.file);
        let beside_link = Some(beside(scene_file)).filter(|file| file.exists());
        let file = beside_link.unwrap_or_else(|| beside(&disk::follow_links(scene_file)));
        self.file = std::path::absolute(&file).unwrap_or(file);
    }

    /// One that is missing keeps its old name, since it must not stand in the way of saving.
    fn carry_to(&mut self, scene_file: &Path) -> io::Result<()> {
        let beside = std::path::absolute(Self::file_beside(scene_file, self.checksum))?;
        if !beside.exists() && self.file.is_file() {
            let claim = disk::Claim::new([&beside])?;
            let mut copy = claim.draft(&beside)?;
            io::copy(&mut File::open(&self.file)?, &mut copy)?;
            copy.finish()?.publish()?;
        }
        let file = if beside.exists() { &beside } else { &self.file };
        self.file = beside.parent().and_then(|folder| file.strip_prefix(folder).ok()).unwrap_or(file).into();
        Ok(())
    }
}

impl Scene {
    /// Its own, and that of any scene that was frozen before it became an effect.
    pub(super) fn frozen_takes_mut(&mut self) -> impl Iterator<Item = &mut Frozen> {
        self.frozen.iter_mut().chain(self.effects.values_mut().flat_map(|effect| &mut effect.frozen))
    }

    /// The scene as it is to be saved in `file`, with its frozen take copied to lie beside that, unless it does already.
    pub fn with_frozen_take_beside(mut self, file: &Path) -> Result<Self, FileError> {
        let carried = self.frozen_takes_mut().try_for_each(|frozen| frozen.carry_to(file));
        carried.map_err(|error| FileError::new(file, format!("can't be saved with its frozen take: {error}")))?;
        Ok(self)
    }
}
