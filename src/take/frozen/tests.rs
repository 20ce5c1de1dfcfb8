//! Frozen takes store the solvers' state by its field names, so a rename in a solver would lose work in silence.

use std::collections::BTreeSet;

use ciborium::Value;

use super::*;
use crate::take::Simulation;
use crate::take::impact::{Finder, Impact};

/// The name of every field in `value`, after that of the field that it is in.
fn names(value: &Value, parent: &str, found: &mut BTreeSet<String>) {
    for item in value.as_array().into_iter().flatten() {
        names(item, parent, found);
    }
    for (name, field) in value.as_map().into_iter().flatten() {
        let name = name.as_text().unwrap_or(parent);
        found.insert(format!("{parent}.{name}"));
        names(field, name, found);
    }
}

/// Those that are in the sample's state, and are gone once that is read and written again.
fn lost_names(sample: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(sample);
    let take = FrozenTake::open(&Scene::load(&folder.join("shot.plash")).unwrap()).unwrap().unwrap();
    take.verify().unwrap();
    let [stored, kept] =
        [take.reader.read(take.index.checkpoint, "").unwrap(), Value::serialized(&take.states().unwrap()).unwrap()];
    let [mut before, mut after] = [BTreeSet::new(), BTreeSet::new()];
    names(&stored, "", &mut before);
    names(&kept, "", &mut after);
    before.difference(&after).cloned().collect()
}

#[test]
fn a_store_of_format_1_loses_no_field_but_those_that_its_upgrade_moves() {
    let moved = [".frame", ".sketches", "particles.broods", "particles.systems", "sketches.", "systems."];
    let mut lost = lost_names("frozen-1");
    lost.retain(|name| !moved.iter().any(|moved| name.starts_with(moved)));
    assert_eq!(lost, [""; 0]);
}

#[test]
fn a_store_of_format_2_loses_no_field() {
    assert_eq!(lost_names("frozen-2"), [""; 0]);
}

fn records(scene: &Scene, last: Frame) -> Vec<Record> {
    let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
    let first = simulation.record();
    let later = (scene.start()..last).map(|_| simulation.advance().map(|()| simulation.record()).unwrap());
    [first].into_iter().chain(later).collect()
}

#[test]
fn the_samples_of_old_formats_get_the_history_that_a_finder_gives_their_records() {
    for sample in ["frozen-1", "frozen-2"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(sample);
        let scene = Scene::load(&folder.join("shot.plash")).unwrap();
        let take = FrozenTake::open(&scene).unwrap().unwrap();
        let mut before = Record { frame: scene.start(), ..Record::default() };
        for read in records(&scene, take.through()) {
            let mut stored = take.record(read.frame).unwrap();
            Finder::new(Arc::new(scene.clone())).complete(&before, &mut stored);
            assert!(read == stored);
            before = stored;
        }
        assert!(before.liquid.particles.iter().any(|particle| particle.landed > 0.0));
    }
}

#[test]
fn a_store_keeps_its_impacts_and_one_that_has_none_is_given_those_of_the_take() {
    let text = r#"{ "format": 2, "canvas": { "width": 240, "height": 180 }, "world": { "cell": 4 }, "elements": [
        { "kind": "body", "path": "M0 140 H240" }, { "kind": "float", "path": "M100 60 h30 v30 h-30 z", "density": 3 }] }"#;
    let (scene, folder) = (Scene::from_json(text, Path::new("test")).unwrap(), tempfile::TempDir::new().unwrap());
    let (live, through) = (records(&scene, 12), 9);
    assert!(!live[through - 1].impacts.is_empty());
    let read_back = |has_impacts: bool, stored: &dyn Fn(&Record) -> Record| {
        let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
        (1..through).for_each(|_| simulation.advance().unwrap());
        let file = folder.path().join(format!("{has_impacts}.plashtake"));
        let mut writer = blocks::Writer::new(File::create(&file).unwrap()).unwrap();
        let frames = live[..through].iter().map(|record| writer.add(&stored(record).store()).unwrap()).collect();
        let checkpoint = writer.add(&simulation.checkpoint().states).unwrap();
        let index = Index {
            effects: Vec::new(),
            written_by: String::new(),
            scene: scene.to_json(),
            frames,
            checkpoint,
            has_impacts,
        };
        let frozen = Frozen { through: through as Frame, file, checksum: writer.finish(&index).unwrap().checksum };
        records(&Scene { frozen: Some(frozen), ..scene.clone() }, 12)
    };
    assert!(read_back(false, &freeze::as_simulated) == live);
    let renamed = |record: &Record| Record {
        impacts: record.impacts.iter().map(|impact| Impact { id: 7, ..*impact }).collect(),
        ..record.clone()
    };
    assert_eq!(read_back(true, &renamed)[11].impacts[0].id, 7);
}
