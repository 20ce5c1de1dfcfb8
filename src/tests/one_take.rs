//! A take has the same bits wherever it is frozen, resumed or interrupted.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

use super::scenes::every_kind;
use super::*;
use crate::edit::Edit;
use crate::edit::history::History;
use crate::scene::Frame;
use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;
use crate::take::Simulation;
use crate::take::frozen::freeze;
use crate::take::record::Record;

/// The records from the frame that it stands on to the shot's end, or to a stop at a stated limit.
fn records(mut simulation: Simulation, scene: &Scene) -> Vec<Record> {
    let mut records = vec![simulation.record()];
    while simulation.frame() < scene.canvas.frames && simulation.advance().is_ok() {
        records.push(simulation.record());
    }
    records
}

/// Each frame is begun, interrupted at one of its polls, and begun again from its checkpoint.
fn interrupted(scene: &Arc<Scene>, count: usize, at_poll: usize) -> Vec<Record> {
    let mut simulation = Simulation::new(scene.clone()).unwrap();
    let mut records = vec![simulation.record()];
    while records.len() < count {
        let (checkpoint, polls, last) =
            (simulation.checkpoint(), AtomicUsize::new(0), (at_poll + 7 * records.len()) % 40);
        // It asks only once, as a playhead that is dragged away and back does.
        if !simulation.advance_unless(&|| polls.fetch_add(1, Ordering::Relaxed) == last).unwrap() {
            simulation = Simulation::resume(scene.clone(), &checkpoint);
            simulation.advance().unwrap();
        }
        records.push(simulation.record());
    }
    records
}

/// Frozen through one frame, and then through a later one.
fn frozen_twice(scene: &Scene, [first, last]: [Frame; 2], folder: &TempDir) -> Scene {
    [first, last.min(first + 2)].into_iter().fold(scene.clone(), |scene, through| {
        let frozen = freeze(&scene, through, &folder.path().join("shot.plash"), &|_| {}, &|| false).unwrap();
        Scene { frozen: Some(frozen), ..scene }
    })
}

/// `choice` picks the polls at which it is interrupted, and the frame through which it is frozen.
fn assert_one_take(scene: &Arc<Scene>, choice: usize) {
    let whole = records(Simulation::new(scene.clone()).unwrap(), scene);
    let check = |other: Vec<Record>, how: &str| {
        let differs = whole.iter().zip(&other).find(|(one, other)| one != other).map(|(one, _)| one.frame);
        assert!(differs.is_none() && other.len() == whole.len(), "{how}, frame {differs:?} of {}", scene.to_json());
    };
    check(interrupted(scene, whole.len(), choice), "interrupted");
    if let Some(last) = whole.last().map(|record| record.frame).filter(|&last| last >= 1) {
        let folder = TempDir::new().unwrap();
        let frozen = Arc::new(frozen_twice(scene, [1 + choice as Frame % last, last], &folder));
        check(records(Simulation::new(frozen).unwrap(), scene), "frozen");
    }
}

#[test]
fn every_kind_on_every_kind_of_carrier_has_one_take() {
    let (parts, mut carried) = (every_kind(), BTreeSet::new());
    // A float, an obstacle on a float, a keyed obstacle, a bone, and a skin.
    for carrier in ["raft", "mast", "rock", "forearm", "sleeve"].map(|name| ElementId::Text(name.into())) {
        let mut history = History::new(parts.clone());
        for index in 0..parts.elements.len() {
            let attach = |scene: &mut Scene| scene.elements[index].common.attach = Some(carrier.clone());
            Edit::new("", history.settled(), attach).into_iter().for_each(|edit| history.propose(edit));
            history.commit();
        }
        let scene = history.settled();
        carried.extend(scene.carried_by(&carrier).iter().map(|element| element.kind.name()));
        [1, 4].into_iter().for_each(|choice| assert_one_take(scene, choice));
    }
    assert_eq!(carried, Kind::NAMES.iter().copied().collect());
}

#[test]
fn a_random_scene_has_one_take() {
    proptest!(seeded(40), |(scene in random_scene(), choice in 0..1000_usize)| assert_one_take(&scene.build(), choice));
}
