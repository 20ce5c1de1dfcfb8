//! From the exposure sheet to finished cels: simulates, draws and frames each, in every pass.

use super::cel::{Cel, Plate};
use super::exposure::Exposure;
use super::playback::Playback;
use super::{Job, Plan, Result, Watcher, border, pipeline};
use crate::assets::reference::Footage;
use crate::look;
use crate::scene::frames::Frames;
use crate::scene::pass::ExportPass;
use crate::scene::reference::Reference;

/// Cels are encoded on any thread, and written in order, an exposure's passes together. Returns notices for the user.
pub fn develop<Encoded: Send>(
    job: &Job,
    plan: &Plan,
    due: Vec<&Exposure>,
    watcher: Watcher,
    encode: impl Fn(&Cel) -> Result<Encoded> + Sync,
    mut write: impl FnMut(&Exposure, Vec<Encoded>) -> Result<()> + Send,
) -> Result<Vec<String>> {
    let (scene, passes, mut notices) = (&*plan.scene, &plan.scene.export.passes, Vec::new());
    let footage = exported_footage(job, &mut notices);
    let window = |exposure: &&Exposure| look::window_at(scene, exposure.drawn);
    let furthest = due.iter().map(|exposure| *window(exposure).end()).max().unwrap_or(1);
    let meter = pipeline::Meter::new(watcher, scene, &Frames::between(1, furthest), due.len());
    let mut playback = Playback::new(&plan.scene, scene.export.looped.then_some(&plan.frames), &meter)?;
    playback.expect(due.iter().map(window));
    let mut touching = Vec::new();
    pipeline::run(
        due.into_iter().map(|exposure| Ok((exposure, playback.records(window(&exposure))?))),
        plan.size[0] as usize * plan.size[1] as usize * 4 * passes.len(),
        |(exposure, records)| {
            let drawing = look::draw_at(scene, job.pictures, exposure.drawn, &records);
            let plate = footage
                .as_ref()
                .map(|(reference, footage)| Plate::exported(scene, reference, footage, exposure.frames[0]))
                .transpose()?;
            let cel = |pass| Cel::new(scene, &drawing, plate.as_ref(), pass, exposure.frames[0]);
            let touches = scene.export.clear_border && border::is_touched(&drawing, &cel(ExportPass::Picture).view);
            Ok((exposure, touches, passes.iter().map(|&pass| encode(&cel(pass))).collect::<Result<Vec<_>>>()?))
        },
        |(exposure, touches, encoded)| {
            touching.extend(exposure.frames.iter().filter(|_| touches));
            write(exposure, encoded)?;
            meter.step()
        },
    )?;
    notices.extend(playback.notices().chain(border::warning(touching)));
    Ok(notices)
}

fn exported_footage<'a>(job: &'a Job, notices: &mut Vec<String>) -> Option<(&'a Reference, Footage)> {
    let has_picture = job.scene.export.passes.contains(&ExportPass::Picture);
    let is_needed = |reference: &&Reference| reference.exported && has_picture || job.scene.has_liquid_behind();
    let reference = job.scene.reference.as_ref().filter(is_needed)?;
    let found = Footage::find(reference, job.folder).map_err(|missing| notices.push(missing.to_string()));
    Some((reference, found.ok()?))
}
