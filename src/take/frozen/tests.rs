//! Frozen takes store the solvers' state by its field names, so a rename in a solver would lose work in silence.

use std::collections::BTreeSet;

use ciborium::Value;

use super::*;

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
