//! Makes the file of a frozen take.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::Index;
use super::blocks::Writer;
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
}

/// Stores the take through `through` beside `scene_file`, and returns what the scene must say to use it. Frames that
/// are frozen already stay as they are. `progress` is told the fraction that is done.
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
    let (folder, unfrozen) = (scene_file.parent().unwrap_or(&scene_file), Scene { frozen: None, ..scene.clone() });
    // A store has the solvers' state only on its last frame, so a shorter one must be simulated, and checked.
    let is_shorter = scene.frozen.as_ref().is_some_and(|frozen| frozen.through > through);
    let mut longer = is_shorter.then(|| Simulation::new(Arc::new(scene.clone()))).transpose()?;
    let mut simulation = Simulation::new(Arc::new(if is_shorter { &unfrozen } else { scene }.clone()))?;

    // Its name is known only once it is whole.
    let unnamed = Frozen::file_beside(&scene_file, 0);
    let claim = disk::Claim::new([&unnamed]).map_err(io::Error::from)?;
    let mut draft = claim.draft(&unnamed).map_err(io::Error::from)?;
    let (mut writer, mut frames) = (Writer::new(&mut draft)?, Vec::new());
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
        progress(frames.len() as f32 / (through - scene.start() + 1) as f32);
    }
    let index = Index {
        written_by: concat!("Plash ", env!("CARGO_PKG_VERSION")).into(),
        scene: unfrozen.with_relative_links(folder).to_json(),
        frames,
        checkpoint: writer.add(&simulation.checkpoint().states)?,
        has_impacts: true,
    };
    let checksum = writer.finish(&index)?.checksum;
    let file = draft.finish().and_then(|whole| whole.publish_as(Frozen::file_beside(&scene_file, checksum)));
    Ok(Frozen { through, file: file.map_err(io::Error::from)?, checksum })
}

/// A record without what was found in it afterwards. Another version may find other impacts in the same motion.
pub(super) fn as_simulated(record: &Record) -> Record {
    let particles = record.liquid.particles.iter().map(Particle::without_history).collect();
    Record { impacts: Vec::new(), ..record.with_particles(particles) }
}
