//! A take that branches off another, for previews and variations.

use std::sync::Arc;

use super::record::Record;
use super::{Checkpoint, Simulation, TakeError};
use crate::scene::{Frame, Scene};

pub struct Fork {
    pub(super) scene: Arc<Scene>,
    /// Where it branches off; without one it runs from the start.
    pub(super) checkpoint: Option<Arc<Checkpoint>>,
}

impl Fork {
    pub fn from_start(scene: Arc<Scene>) -> Self {
        Self { scene, checkpoint: None }
    }

    pub(super) fn frame(&self) -> Frame {
        self.checkpoint.as_ref().map_or(self.scene.start(), |checkpoint| checkpoint.frame())
    }

    pub(super) fn begin(&self) -> Result<Simulation, TakeError> {
        match &self.checkpoint {
            Some(checkpoint) => Ok(Simulation::resume(self.scene.clone(), checkpoint)),
            None => Simulation::new(self.scene.clone()),
        }
    }

    /// A function that simulates on to each frame that it is asked for. The frames must not go back.
    pub fn reel<C: Fn() -> bool + Sync>(
        &self,
        cancelled: C,
    ) -> Result<impl FnMut(Frame) -> Reeled + use<C>, TakeError> {
        let mut simulation = self.begin()?;
        Ok(move |frame| {
            while simulation.frame() < frame {
                if !simulation.advance_unless(&cancelled)? {
                    return Err(Stopped::Cancelled);
                }
            }
            Ok(simulation.shared_record())
        })
    }
}

type Reeled = Result<Arc<Record>, Stopped>;

#[derive(Debug, thiserror::Error)]
pub enum Stopped {
    #[error("the simulation was cancelled")]
    Cancelled,
    #[error(transparent)]
    Failed(#[from] TakeError),
}
