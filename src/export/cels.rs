//! From the exposure sheet to finished cels: simulates, draws and frames each, in every pass.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::cel::Cel;
use super::exposure::Exposure;
use super::playback::Playback;
use super::{Plan, Result, Watcher, effects, pipeline};
use crate::render::corrections::stale_notice;
use crate::render::{self, border};
use crate::scene::Scene;
use crate::scene::notes::correction::Correction;

/// Cels are encoded on any thread, and written in order, an exposure's passes together. Returns notices for the user.
pub fn render_cels<'a, Encoded: Send>(
    plan: &Plan,
    due: Vec<&'a Exposure>,
    watcher: Watcher,
    encode: impl Fn(&Cel) -> Result<Encoded> + Sync,
    mut write: impl FnMut(&Exposure, Vec<Encoded>) -> Result<()> + Send,
) -> Result<Vec<String>> {
    let (scene, passes) = (plan.scene, &plan.scene.export.passes);
    let window = |exposure: &&Exposure| render::frames(scene, exposure.drawn);
    let furthest = due.iter().flat_map(window).max().unwrap_or(1);
    let progress = pipeline::Progress::new(watcher, scene, furthest, due.len());
    let mut playback = Playback::new(scene, scene.export.looped.then_some(&plan.frames), &progress)?;
    playback.expect(due.iter().map(window));
    let corrections = corrections_to_check(scene, &due);
    let stale = Mutex::new(BTreeMap::new());
    let mut touching = Vec::new();
    let simulate = |exposure: &'a Exposure| {
        let records = playback.records(window(&exposure))?;
        Ok((exposure, plan.renderer.play(exposure.drawn, &records, watcher.cancelled)?, records))
    };
    pipeline::run(
        due.into_iter().map(simulate),
        plan.picture_bytes() * passes.len(),
        |(exposure, playing, records)| {
            let (drawing, frame) = (plan.renderer.draw(exposure.drawn, &records, &playing), exposure.frames[0]);
            let checked = corrections.iter().filter(|(_, time)| *time == exposure.drawn).map(|&(index, _)| index);
            let found =
                Vec::from_iter(checked.filter_map(|index| Some((index, stale_notice(scene, index, &records)?))));
            stale.lock().unwrap_or_else(PoisonError::into_inner).extend(found);
            let plate = plan.plate(frame)?;
            let touches = scene.export.clear_border && border::is_touched(scene, &drawing, frame);
            let encoded = passes.iter().map(|pass| encode(&Cel::new(scene, &drawing, plate.as_ref(), pass, frame)));
            Ok((exposure, touches, encoded.collect::<Result<Vec<_>>>()?))
        },
        |(exposure, touches, encoded)| {
            touching.extend(exposure.frames.iter().filter(|_| touches));
            write(exposure, encoded)?;
            progress.step()
        },
    )?;
    let stale = stale.into_inner().unwrap_or_else(PoisonError::into_inner).into_values();
    let notices = plan.notices().into_iter().chain(playback.notices()).chain(stale);
    Ok(notices.chain(effects::notices(plan.renderer, watcher)?).chain(border::warning(touching)).collect())
}

/// The index of each correction that shows in the export, with the first time that it does.
fn corrections_to_check(scene: &Scene, due: &[&Exposure]) -> Vec<(usize, f64)> {
    let first_shown = |(index, correction): (usize, &Correction)| {
        Some((index, due.iter().map(|exposure| exposure.drawn).find(|&time| correction.weight(time) > 0.0)?))
    };
    scene.notes.corrections().enumerate().filter_map(first_shown).collect()
}
