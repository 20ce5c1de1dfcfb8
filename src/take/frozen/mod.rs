//! The approved frames of a take, in a file beside the scene. They are read, never simulated again, so they stay as
//! they were approved whatever becomes of the solver.

mod blocks;
mod columns;
mod effects;
mod format_1;
mod freeze;
mod rows;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::media::{Record, States};
use crate::evaluated::invalidation::first_invalidated;
use crate::scene::frozen::Frozen;
use crate::scene::{Frame, Scene};
use blocks::{Block, FORMAT, Reader};
pub use columns::Columns;
pub use effects::FrozenEffects;
pub use freeze::freeze;
pub use rows::Rows;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the frozen take {} {flaw}; {}, or unfreeze the scene to simulate it anew", .file.display(), .flaw.remedy())]
pub struct FrozenError {
    file: PathBuf,
    flaw: Flaw,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
enum Flaw {
    #[error("is missing")]
    Missing,
    #[error("can't be read ({0})")]
    Unreadable(String),
    #[error("is damaged ({0})")]
    Damaged(String),
    #[error("has format {0}, and this Plash reads up to format {FORMAT}")]
    Newer(u32),
    #[error("is not the one that the scene was frozen with")]
    Another,
    #[error("was made before a change to the scene that alters frame {0}")]
    Outdated(Frame),
}

impl Flaw {
    fn remedy(&self) -> &'static str {
        match self {
            Self::Missing | Self::Unreadable(_) | Self::Damaged(_) | Self::Another => "put a good copy there",
            Self::Newer(_) => "use a newer Plash",
            Self::Outdated(_) => "take that change back",
        }
    }
}

impl From<io::Error> for Flaw {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::Unreadable(error.to_string()) }
    }
}

#[derive(Serialize, Deserialize)]
struct Index {
    /// The version of Plash, for people.
    written_by: String,
    /// The scene file as it was. A hash of it could not tell a harmless change from one that invalidates a frame.
    scene: String,
    /// From the first frame of the pre-roll on.
    frames: Vec<Block>,
    /// The solvers' state on the last of them.
    checkpoint: Block,
    /// Whether the frames hold their impacts and their particles' history. If not, those are found as they are read.
    #[serde(default)]
    has_impacts: bool,
    /// The takes of the scene's effects, whose blocks are in the same file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    effects: Vec<Index>,
}

impl Index {
    fn approved(&self) -> Result<Scene, Flaw> {
        Scene::from_json(&self.scene, Path::new("its scene")).map_err(|error| Flaw::Unreadable(error.to_string()))
    }
}

pub struct FrozenTake {
    frozen: Frozen,
    first: Frame,
    reader: Arc<Reader>,
    index: Index,
}

impl FrozenTake {
    /// `None` for a scene that isn't frozen. It checks that the file is this scene's, but reads no frame yet.
    pub fn open(scene: &Scene) -> Result<Option<Arc<Self>>, FrozenError> {
        let open = |frozen: &Frozen| Self::read_index(scene, frozen).map_err(|flaw| blame(frozen, flaw));
        scene.frozen.as_ref().map(|frozen| open(frozen).map(Arc::new)).transpose()
    }

    fn read_index(scene: &Scene, frozen: &Frozen) -> Result<Self, Flaw> {
        let (reader, index) = open_file(frozen)?;
        let approved = index.approved()?;
        let first = approved.start();
        if index.frames.len() != (first..=frozen.through).count() {
            return Err(Flaw::Another);
        }
        match first_invalidated(&approved, scene).filter(|&invalidated| invalidated <= frozen.through) {
            Some(invalidated) => Err(Flaw::Outdated(invalidated)),
            None => Ok(Self { frozen: frozen.clone(), first, reader, index }),
        }
    }

    /// The takes of the effects in a store, each with the scene that it was made from.
    fn effects_in(frozen: &Frozen) -> Result<Vec<(Scene, Arc<Self>)>, Flaw> {
        let (reader, index) = open_file(frozen)?;
        let open = |index: Index| {
            let approved = index.approved()?;
            let first = approved.start();
            let frozen = Frozen { through: first + index.frames.len() as Frame - 1, ..frozen.clone() };
            Ok((approved, Arc::new(Self { frozen, first, reader: reader.clone(), index })))
        };
        index.effects.into_iter().filter(|index| !index.frames.is_empty()).map(open).collect()
    }

    /// Tells its frames from those of any other take, whichever file they are in.
    pub fn checksum(&self) -> u32 {
        let blocks = self.index.frames.iter().chain([&self.index.checkpoint]);
        crc32fast::hash(&Vec::from_iter(blocks.flat_map(|block| block.checksum.to_le_bytes())))
    }

    pub fn through(&self) -> Frame {
        self.frozen.through
    }

    pub(super) fn has_impacts(&self) -> bool {
        self.index.has_impacts
    }

    /// Reads the whole file, to find any damage.
    pub fn verify(&self) -> Result<(), FrozenError> {
        (self.first..=self.through()).try_for_each(|frame| self.record(frame).map(drop))?;
        self.states().map(drop)
    }

    pub(super) fn record(&self, frame: Frame) -> Result<Record, FrozenError> {
        let read = || {
            let (block, what) = (self.index.frames[(frame - self.first) as usize], format!("frame {frame}"));
            let stored = match self.reader.format {
                1 => self.reader.read::<format_1::OldFrame>(block, &what)?.upgrade(),
                _ => self.reader.read(block, &what)?,
            };
            Record::restore(frame, stored).ok_or_else(|| Flaw::Damaged(format!("{what} has columns that don't fit")))
        };
        read().map_err(|flaw| blame(&self.frozen, flaw))
    }

    /// The solvers' state on the last frame.
    pub(super) fn states(&self) -> Result<States, FrozenError> {
        let (block, what) = (self.index.checkpoint, "the state of its last frame");
        let read = || match self.reader.format {
            1 => {
                let upgraded = self.reader.read::<format_1::OldStates>(block, what)?.upgrade();
                upgraded.map_err(|error| Flaw::Damaged(format!("{what} can't be decoded: {error}")))
            }
            _ => self.reader.read(block, what),
        };
        read().map_err(|flaw| blame(&self.frozen, flaw))
    }
}

fn open_file(frozen: &Frozen) -> Result<(Arc<Reader>, Index), Flaw> {
    let reader = Reader::new(File::open(&frozen.file)?)?;
    let index = reader.read(reader.index, "its index")?;
    if reader.index.checksum == frozen.checksum { Ok((Arc::new(reader), index)) } else { Err(Flaw::Another) }
}

fn blame(frozen: &Frozen, flaw: Flaw) -> FrozenError {
    FrozenError { file: frozen.file.clone(), flaw }
}

#[cfg(test)]
mod tests;
