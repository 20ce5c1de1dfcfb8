//! What an export will hold, worked out before anything is simulated.

use std::sync::Arc;

use super::exposure::{self, Exposure};
use super::{ExportError, Result};
use crate::scene::Scene;
use crate::scene::clock::Clock;
use crate::scene::frames::Frames;
use crate::scene::limits::MAX_SIDE;

pub struct Plan {
    pub scene: Arc<Scene>,
    pub frames: Frames,
    pub exposures: Vec<Exposure>,
    /// Width and height, in pixels.
    pub size: [u32; 2],
}

impl Plan {
    pub fn new(scene: Arc<Scene>) -> Result<Self> {
        let settings = &scene.export;
        settings.validate().map_err(|fault| ExportError::Refused(fault.within("export").to_string()))?;
        let (frames, size @ [width, height]) = (scene.exported_frames(), settings.size(&scene.canvas));
        check_output_frames(&scene, &frames)?;
        if settings.looped && frames.has_gaps() {
            return Err(ExportError::Refused(format!("a loop needs one unbroken range of frames, not {frames}")));
        }
        if width.max(height) > MAX_SIDE {
            return Err(ExportError::Refused(format!(
                "the picture would be {width} x {height} pixels; the limit is {MAX_SIDE} a side, so lower the scale or crop it"
            )));
        }
        Ok(Self { exposures: exposure::sheet(&scene, &frames), scene, frames, size })
    }
}

fn check_output_frames(scene: &Scene, frames: &Frames) -> Result<()> {
    match (frames.last(), scene.last_frame(Clock::Output)) {
        _ if scene.notes.retime.is_none() => check_frames(scene, frames),
        (last, end) if last > end => Err(ExportError::Refused(format!(
            "frame {last} is past the end of the retimed shot; choose frames from 1 to {end}, or move the last key of notes.retime"
        ))),
        _ => Ok(()),
    }
}

pub fn check_frames(scene: &Scene, frames: &Frames) -> Result<()> {
    let (last, end) = (frames.last(), scene.canvas.frames);
    if last <= end {
        return Ok(());
    }
    let cause =
        format!("frame {last} is past the end of the shot; choose frames from 1 to {end}, or raise canvas.frames");
    Err(ExportError::Refused(cause))
}
