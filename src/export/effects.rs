//! What the user should know about the effects that an export has played.

use super::{Result, Watcher};
use crate::render::Renderer;
use crate::render::effects::Played;
use crate::render::stale::Note;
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
    for note in Note::all(&scene.notes).filter(|note| (scene.start()..=furthest).contains(&note.frame(scene))) {
        let is_stale = note.is_stale(scene, |frame| effect.record(frame, watcher.cancelled))?;
        notices.extend(is_stale.then(|| note.stale_notice(scene)));
    }
    notices.extend(effect.laps().into_iter().flat_map(|ends| cycle::unclosed(scene, ends)));
    Ok(notices)
}
