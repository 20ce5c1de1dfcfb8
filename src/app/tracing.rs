//! Tracing the character into an obstacle.

use std::path::Path;

use super::editor::Editor;
use crate::assets::trace::trace;
use crate::scene::element::Element;

impl Editor {
    /// Over the play range, so that strokes can still pass her on other frames.
    pub fn trace_character(&mut self) {
        let scene = self.settled();
        let frames: Vec<_> =
            scene.take_span(scene.play_range()).map(|frame| (frame, scene.output_frame(frame))).collect();
        self.start_errand("Tracing", move |watcher| {
            let pieces = trace(&scene, Path::new(""), &frames, |share| {
                (watcher.progress)(share);
                !(watcher.cancelled)()
            })?;
            Ok(Box::new(|editor: &mut Editor| editor.add_traced(pieces)))
        });
    }

    fn add_traced(&mut self, pieces: Vec<Element>) {
        let added = self.apply("Trace", |scene| Vec::from_iter(pieces.into_iter().map(|piece| scene.add(piece))));
        self.select(added.unwrap_or_default());
    }
}
