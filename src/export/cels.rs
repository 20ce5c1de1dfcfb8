//! From the exposure sheet to finished cels: simulates, draws and frames each, in every pass.

use super::cel::Cel;
use super::exposure::Exposure;
use super::playback::Playback;
use super::{Plan, Result, Watcher, pipeline};
use crate::render::{self, border};

/// Cels are encoded on any thread, and written in order, an exposure's passes together. Returns notices for the user.
pub fn render_cels<Encoded: Send>(
    plan: &Plan,
    due: Vec<&Exposure>,
    watcher: Watcher,
    encode: impl Fn(&Cel) -> Result<Encoded> + Sync,
    mut write: impl FnMut(&Exposure, Vec<Encoded>) -> Result<()> + Send,
) -> Result<Vec<String>> {
    let (scene, passes) = (plan.scene, &plan.scene.export.passes);
    let window = |exposure: &&Exposure| render::window(scene, exposure.drawn);
    let furthest = due.iter().map(|exposure| *window(exposure).end()).max().unwrap_or(1);
    let progress = pipeline::Progress::new(watcher, scene, furthest, due.len());
    let mut playback = Playback::new(scene, scene.export.looped.then_some(&plan.frames), &progress)?;
    playback.expect(due.iter().map(window));
    let mut touching = Vec::new();
    pipeline::run(
        due.into_iter().map(|exposure| Ok((exposure, playback.records(window(&exposure))?))),
        plan.picture_bytes() * passes.len(),
        |(exposure, records)| {
            let (drawing, frame) = (plan.renderer.draw(exposure.drawn, &records), exposure.frames[0]);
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
    Ok(plan.notices().into_iter().chain(playback.notices()).chain(border::warning(touching)).collect())
}
