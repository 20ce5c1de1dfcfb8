//! What the user should know about the effects that an export has played.

use super::{Result, Watcher};
use crate::render::effects::Played;
use crate::render::splashes::noted;
use crate::render::{self, Records, Renderer, pick, sculpt};
use crate::take::cycle;

/// Each names its effect.
pub fn notices(renderer: &Renderer, watcher: Watcher) -> Result<Vec<String>> {
    let mut notices = Vec::new();
    for effect in renderer.played() {
        let name = format!("the effect {:?}", effect.name);
        if renderer.scene().frozen.is_some() && !effect.is_frozen() {
            notices.push(format!(
                "{name} is not in the frozen take as it is now, and was simulated; freeze again to keep it"
            ));
        }
        let seed = if effect.seed == 0 { String::new() } else { format!(" with seed {}", effect.seed) };
        notices.extend(of_notes(&effect, watcher)?.into_iter().map(|notice| format!("in {name}{seed}, {notice}")));
    }
    notices.dedup();
    Ok(notices)
}

/// Its stale notes, as far as it has been shown, and what its loops can't close.
fn of_notes(effect: &Played, watcher: Watcher) -> Result<Vec<String>> {
    let (scene, furthest, mut notices) = (&effect.scene, effect.furthest(), Vec::new());
    let record = |frame| effect.record(frame, watcher.cancelled);
    for piece in scene.notes.hidden.iter().filter(|piece| piece.frame <= furthest) {
        notices.extend(pick::is_stale(scene, piece, &record(piece.frame)?).then(|| piece.stale_notice()));
    }
    for note in scene.notes.splashes.iter().filter(|note| noted::checked_on(scene, note) <= furthest) {
        let is_stale = noted::is_stale(scene, note, &*record(noted::checked_on(scene, note))?);
        notices.extend(is_stale.then(|| note.stale_notice()));
    }
    for (index, sculpt) in scene.notes.sculpts.iter().enumerate() {
        let frame = sculpt.correction.frame;
        if !sculpt.correction.muted && (scene.start()..=furthest).contains(&frame) {
            let records = render::frames(scene, frame.into()).into_iter().map(record);
            let records = Records::Take(records.collect::<std::result::Result<_, _>>()?);
            notices.extend(sculpt::is_stale(scene, index, &records).then(|| sculpt.stale_notice()));
        }
    }
    notices.extend(effect.laps().into_iter().flat_map(|ends| cycle::unclosed(scene, ends)));
    Ok(notices)
}
