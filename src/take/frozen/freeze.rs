//! Makes the file of a frozen take.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::blocks::Writer;
use super::effects::{FrozenEffects, Reach, played};
use super::{FrozenError, FrozenTake, Index};
use crate::disk;
use crate::scene::frozen::Frozen;
use crate::scene::{Frame, Scene};
use crate::take::record::{Particle, Record};
use crate::take::{Simulation, TakeError};

#[derive(Debug, thiserror::Error)]
pub enum FreezeError {
    #[error("freezing was cancelled")]
    Cancelled,
    #[error("frame {0} is not in the shot; freeze through a frame from 1 to {1}")]
    NoSuchFrame(Frame, Frame),
    #[error(
        "this Plash simulates frame {0} differently from the one that froze it, so it can't give up only the later \
         frames; keep them, or unfreeze the whole take"
    )]
    Unrepeatable(Frame),
    #[error("the frozen take can't be written beside the scene: {0}")]
    Unwritable(#[from] io::Error),
    #[error(transparent)]
    Refused(#[from] disk::WriteError),
    #[error(transparent)]
    Take(#[from] TakeError),
    #[error("in the effect {0:?}, {1}")]
    InEffect(String, TakeError),
}

/// Stores the take through `through` beside `scene_file`, and returns what the scene must say to use it. Frames that
/// are frozen already stay as they are. The effects that have begun by then are stored too, to their ends.
/// `progress` is told the fraction that is done.
pub fn freeze(
    scene: &Scene,
    through: Frame,
    scene_file: &Path,
    progress: &dyn Fn(f32),
    cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Frozen, FreezeError> {
    if !(1..=scene.canvas.frames).contains(&through) {
        return Err(FreezeError::NoSuchFrame(through, scene.canvas.frames));
    }
    // The store would be of no use, since the scene could not be saved to name it.
    disk::check_writable(scene_file)?;
    let scene_file = std::path::absolute(scene_file)?;
    let folder = scene_file.parent().unwrap_or(&scene_file);
    // A store has the solvers' state only on its last frame, so a shorter one must be simulated, and checked.
    let (longer, kept) = match FrozenTake::open(scene).map_err(TakeError::from)? {
        Some(take) if take.through() > through => (Some(take), None),
        take => (None, take),
    };
    let own = Part { scene: Arc::new(scene.clone()), through, kept, longer };
    let effects = effect_parts(scene, through).map_err(TakeError::from)?;

    // Its name is known only once it is whole.
    let unnamed = Frozen::file_beside(&scene_file, 0);
    let claim = disk::Claim::new([&unnamed]).map_err(io::Error::from)?;
    let mut draft = claim.draft(&unnamed).map_err(io::Error::from)?;
    let mut writer = Writer::new(&mut draft)?;
    let total: Frame = effects.iter().map(|(_, part)| part).chain([&own]).map(Part::frames).sum();
    let mut done = 0;
    let mut step = || {
        done += 1;
        progress(done as f32 / total as f32);
    };
    let mut index = own.write(&mut writer, folder, &mut step, cancelled)?;
    for (name, part) in effects {
        index.effects.push(part.write(&mut writer, folder, &mut step, cancelled).map_err(|error| match error {
            FreezeError::Take(cause) => FreezeError::InEffect(name, cause),
            error => error,
        })?);
    }
    let checksum = writer.finish(&index)?.checksum;
    let file = draft.finish().and_then(|whole| whole.publish_as(Frozen::file_beside(&scene_file, checksum)));
    Ok(Frozen { through, file: file.map_err(io::Error::from)?, checksum })
}

/// Those that are frozen already keep all their frames. Each has its effect's name.
fn effect_parts(shot: &Scene, through: Frame) -> Result<Vec<(String, Part)>, FrozenError> {
    let frozen = FrozenEffects::open(shot)?;
    let part = |Reach { name, effect, last }| {
        let kept = frozen.take_of(&effect)?;
        let through = kept.as_ref().map_or(last, |take| take.through().max(last));
        Ok((name, Part { scene: effect, through, kept, longer: None }))
    };
    played(shot, through).into_iter().map(part).collect()
}

/// One of the takes in a store.
struct Part {
    scene: Arc<Scene>,
    through: Frame,
    /// Its frames that are frozen already.
    kept: Option<Arc<FrozenTake>>,
    /// Frozen frames that run on past `through`.
    longer: Option<Arc<FrozenTake>>,
}

impl Part {
    fn frames(&self) -> Frame {
        self.through - self.scene.start() + 1
    }

    /// `step` is called after each frame.
    fn write(
        self,
        writer: &mut Writer<impl io::Write>,
        folder: &Path,
        step: &mut dyn FnMut(),
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Index, FreezeError> {
        let Self { scene, through, kept, longer } = self;
        let mut longer = longer.map(|take| Simulation::reading(scene.clone(), Some(take))).transpose()?;
        let (mut simulation, mut frames) = (Simulation::reading(scene.clone(), kept)?, Vec::new());
        for frame in scene.start()..=through {
            if cancelled() || frame > simulation.frame() && !simulation.advance_unless(cancelled)? {
                return Err(FreezeError::Cancelled);
            }
            let mut record = simulation.shared_record();
            if let Some(approved) = &mut longer {
                if frame > approved.frame() {
                    approved.advance()?;
                }
                if as_simulated(&approved.shared_record()) != as_simulated(&record) {
                    return Err(FreezeError::Unrepeatable(frame));
                }
                record = approved.shared_record();
            }
            frames.push(writer.add(&record.store())?);
            step();
        }
        Ok(Index {
            written_by: concat!("Plash ", env!("CARGO_PKG_VERSION")).into(),
            scene: Scene { frozen: None, ..scene.without_effects() }.with_relative_links(folder).to_json(),
            frames,
            checkpoint: writer.add(&simulation.checkpoint().states)?,
            has_impacts: true,
            effects: Vec::new(),
        })
    }
}

/// A record without what was found in it afterwards. Another version may find other impacts in the same motion.
pub(super) fn as_simulated(record: &Record) -> Record {
    let particles = record.liquid.particles.iter().map(Particle::without_history).collect();
    Record { impacts: Vec::new(), ..record.with_particles(particles) }
}
