//! Notices when an edit has moved a hidden piece, or a splash that has a note, from where it was chosen.

use std::sync::{Arc, Weak};

use crate::render::pick;
use crate::render::splashes::noted;
use crate::scene::Scene;
use crate::scene::look::Look;
use crate::scene::notes::hidden::Hidden;
use crate::scene::notes::splash::SplashNote;
use crate::take::record::Record;
use crate::take::worker::Worker;

#[derive(Default)]
pub struct StalePieces(Vec<Check>);

struct Check {
    piece: Hidden,
    /// The record and the looks that it was checked against.
    record: Weak<Record>,
    looks: Vec<Look>,
    is_stale: bool,
}

impl StalePieces {
    pub fn update(&mut self, scene: &Scene, worker: &Worker) {
        let (hidden, looks) = (&scene.notes.hidden, || scene.materials.iter().map(|material| &material.look));
        self.0.retain(|check| hidden.contains(&check.piece) && check.looks.iter().eq(looks()));
        for piece in hidden {
            let Some(record) = worker.records(piece.frame..=piece.frame).and_then(|mut one| one.pop()) else {
                continue;
            };
            self.0.retain(|check| check.piece != *piece || check.record.as_ptr() == Arc::as_ptr(&record));
            if self.0.iter().all(|check| check.piece != *piece) {
                let (is_stale, looks) = (pick::is_stale(scene, piece, &record), looks().cloned().collect());
                self.0.push(Check { piece: piece.clone(), record: Arc::downgrade(&record), looks, is_stale });
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Hidden> {
        self.0.iter().filter(|check| check.is_stale).map(|check| &check.piece)
    }
}

#[derive(Default)]
pub struct StaleSplashes(pub Vec<SplashNote>);

impl StaleSplashes {
    /// A note whose frame is not simulated just now stays as it was last found.
    pub fn update(&mut self, scene: &Scene, worker: &Worker) {
        let is_stale = |note: &&SplashNote| {
            let frame = noted::checked_on(scene, note);
            let record = worker.records(frame..=frame).and_then(|mut one| one.pop());
            record.map_or_else(|| self.0.contains(note), |record| noted::is_stale(scene, note, &record))
        };
        self.0 = scene.notes.splashes.iter().filter(is_stale).cloned().collect();
    }
}
