//! Notices when an edit has moved a hidden piece from where it was chosen.

use std::sync::{Arc, Weak};

use crate::scene::notes::hidden::Hidden;
use crate::take::piece;
use crate::take::record::Record;
use crate::take::worker::Worker;

#[derive(Default)]
pub struct StalePieces(Vec<Check>);

struct Check {
    piece: Hidden,
    /// The record that it was checked against.
    record: Weak<Record>,
    is_stale: bool,
}

impl StalePieces {
    pub fn update(&mut self, hidden: &[Hidden], worker: &Worker) {
        self.0.retain(|check| hidden.contains(&check.piece));
        for piece in hidden {
            let Some(record) = worker.records(piece.frame..=piece.frame).and_then(|mut one| one.pop()) else {
                continue;
            };
            self.0.retain(|check| check.piece != *piece || check.record.as_ptr() == Arc::as_ptr(&record));
            if self.0.iter().all(|check| check.piece != *piece) {
                let is_stale = piece::is_stale(piece, &record);
                self.0.push(Check { piece: piece.clone(), record: Arc::downgrade(&record), is_stale });
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Hidden> {
        self.0.iter().filter(|check| check.is_stale).map(|check| &check.piece)
    }
}
