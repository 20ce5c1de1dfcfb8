//! What an export will hold, worked out before anything is simulated.

use std::path::PathBuf;
use std::sync::Arc;

use super::exposure::{self, Exposure};
use super::output::Output;
use super::{ExportError, Result};
use crate::evaluated::Evaluated;
use crate::render::{Plate, Renderer, effects};
use crate::scene::clock::Clock;
use crate::scene::frames::Frames;
use crate::scene::limits::MAX_SIDE;
use crate::scene::pass::ExportPass;
use crate::scene::{Frame, Scene};
use crate::stage::inert::{self, Inert};

pub struct Plan<'a> {
    pub renderer: &'a Renderer,
    pub scene: &'a Arc<Scene>,
    pub frames: Frames,
    pub exposures: Vec<Exposure>,
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// Whether any pass shows the reference, or is cut by it.
    uses_reference: bool,
}

impl<'a> Plan<'a> {
    pub fn new(renderer: &'a Renderer) -> Result<Self> {
        let (scene, settings) = (renderer.scene(), &renderer.scene().export);
        let checked = settings.validate().and_then(|()| scene.check_effect_passes());
        checked.map_err(|fault| ExportError::Refused(fault.within("export").to_string()))?;
        let (frames, size @ [width, height]) = (scene.exported_frames(), settings.size(&scene.canvas));
        check_output_frames(scene, &frames)?;
        if settings.looped && frames.has_gaps() {
            return Err(ExportError::Refused(format!("a loop needs one unbroken range of frames, not {frames}")));
        }
        if width.max(height) > MAX_SIDE {
            return Err(ExportError::Refused(format!(
                "the picture would be {width} x {height} pixels; the limit is {MAX_SIDE} a side, so lower the scale or crop it"
            )));
        }
        let uses_reference = uses_reference(scene);
        if let Some(missing) = renderer.missing().find(|missing| uses_reference || !missing.is_reference()) {
            return Err(missing.clone().into());
        }
        let exposures = exposure::sheet(scene, &frames, uses_reference && renderer.reference_moves());
        effects::check_count(scene, exposures.iter().map(|it| it.drawn), settings.looped.then_some(&frames))?;
        let plan = Self { renderer, scene, frames, exposures, size, uses_reference };
        // A reference that can't be decoded is found now, not after the pre-roll.
        plan.plate(plan.frames.first())?;
        Ok(plan)
    }

    /// What the user should know, as far as that needs no simulation.
    pub fn notices(&self) -> Vec<String> {
        let gaps = self.renderer.gaps().filter(|_| self.uses_reference);
        inert_notices(self.scene).into_iter().chain(gaps).collect()
    }

    pub fn plate(&self, frame: Frame) -> Result<Option<Plate>> {
        Ok(if self.uses_reference { self.renderer.exported_plate(frame)? } else { None })
    }

    /// The file of a sequence that shows `frame`.
    pub fn file(&self, output: &Output, frame: Frame) -> PathBuf {
        output.numbered(self.scene.export.start_number.map_or(frame, |number| number + frame - self.frames.first()))
    }

    /// Every frame of a sequence, or the one file of any other format.
    pub fn files(&self, output: &Output) -> Vec<PathBuf> {
        match output.format.is_sequence() {
            true => self.frames.iter().map(|frame| self.file(output, frame)).collect(),
            false => vec![output.path()],
        }
    }

    /// What one picture takes in memory.
    pub fn picture_bytes(&self) -> usize {
        4 * self.size[0] as usize * self.size[1] as usize
    }
}

/// A notice for each element that can have no effect, in the scene and in the effects that it places.
pub fn inert_notices(scene: &Arc<Scene>) -> Vec<String> {
    let mut notices = own_inert_notices(scene);
    for name in scene.effects_within(scene).names() {
        let inner = scene.effect_alone(name).into_iter().flat_map(|effect| own_inert_notices(&Arc::new(effect)));
        notices.extend(inner.map(|notice| format!("effects.{name}.{notice}")));
    }
    notices
}

fn own_inert_notices(scene: &Arc<Scene>) -> Vec<String> {
    let notice = |Inert { id, reason }| {
        let index = scene.elements.iter().position(|element| element.id == id)?;
        Some(format!("elements[{index}] ({:?}) has no effect: {reason}", scene.elements[index].title()))
    };
    inert::find(&Evaluated::new(scene.clone())).into_iter().filter_map(notice).collect()
}

fn uses_reference(scene: &Scene) -> bool {
    let Some(reference) = &scene.reference else { return false };
    scene.export.passes.iter().any(|pass| match pass {
        ExportPass::Picture => reference.exported || scene.has_liquid_behind(),
        ExportPass::Only(_) | ExportPass::Matte | ExportPass::Base | ExportPass::Effect(_) => scene.has_liquid_behind(),
        ExportPass::Back | ExportPass::Front => false,
    })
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
