//! Approved frames: stored, used in place of the solver, and never replaced unasked.

use std::fs;

use tempfile::TempDir;

use super::*;
use crate::edit::Edit;
use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;
use crate::take::frozen::{FrozenTake, freeze};

const THROUGH: Frame = 8;

/// One of everything that has state: a pool with pressure, a stroke with gobs, a target and a float.
fn busy() -> Scene {
    Scene::clone(&scene(json!({
        "canvas": { "frames": 16 },
        "world": { "cell": 12, "preroll": 2 },
        "elements": [
            body("M0 280 H480"),
            { "kind": "stroke", "id": "whip", "path": "M60 320 C100 100 200 80 260 140", "width": 50, "active": [1, 12] },
            { "kind": "target", "path": rect(360.0, 120.0, 420.0, 170.0), "active": [4, 14] },
            { "kind": "float", "path": rect(280.0, 240.0, 330.0, 275.0) },
        ],
    })))
}

pub(super) fn frozen(scene: &Scene, through: Frame, folder: &TempDir) -> Scene {
    let frozen = freeze(scene, through, &folder.path().join("shot.plash"), &|_| {}, &|| false).unwrap();
    Scene { frozen: Some(frozen), ..scene.clone() }
}

pub(super) fn records(scene: &Scene) -> Result<Vec<Record>, String> {
    let mut simulation = Simulation::new(Arc::new(scene.clone())).map_err(|error| error.to_string())?;
    let mut records = vec![simulation.record()];
    while simulation.frame() < scene.canvas.frames {
        simulation.advance().map_err(|error| error.to_string())?;
        records.push(simulation.record());
    }
    Ok(records)
}

fn late_drop(frame: Frame) -> impl Fn(&mut Scene) {
    move |edited| {
        let drop = json!({ "kind": "body", "path": disc(400.0, 40.0, 20.0), "active": [frame, frame] });
        edited.merge(&scene(json!({ "elements": [drop] })));
    }
}

#[test]
fn a_swell_and_a_pour_go_on_from_a_frozen_take_with_the_same_bits() {
    let tap = json!({ "kind": "source", "at": [240, 100], "radius": 12, "velocity": [0, 900], "active": [1, 4] });
    let plain = Scene::clone(&scene(json!({
        "canvas": { "frames": 16 },
        "world": { "cell": 10, "edges": { "left": "sea", "right": "sea" }, "swell": { "period": 0.8 } },
        "elements": [body("M0 260 H480"), tap],
    })));
    let folder = TempDir::new().unwrap();
    assert!(records(&frozen(&plain, THROUGH, &folder)).unwrap() == records(&plain).unwrap());
}

#[test]
fn a_frozen_take_is_the_take_and_later_frames_go_on_from_it() {
    let (folder, mut plain) = (TempDir::new().unwrap(), busy());
    let mut approved = frozen(&plain, THROUGH, &folder);
    [&mut plain, &mut approved].into_iter().for_each(late_drop(THROUGH + 1));
    assert!(records(&approved) == records(&plain));

    let mut simulation = Simulation::new(Arc::new(approved)).unwrap();
    record_of(&mut simulation, THROUGH);
    assert_eq!(simulation.media.liquid.solver.timings.steps, 0);
}

#[test]
fn freezing_further_or_less_far_keeps_the_frames_and_the_older_file() {
    let (folder, plain) = (TempDir::new().unwrap(), busy());
    let first = frozen(&plain, THROUGH, &folder);
    for through in [12, 3] {
        assert!(records(&frozen(&first, through, &folder)) == records(&plain));
    }
    assert!(records(&first) == records(&plain));
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}

#[test]
fn only_an_edit_that_would_change_a_frozen_frame_is_refused() {
    let folder = TempDir::new().unwrap();
    let approved = frozen(&busy(), THROUGH, &folder);
    let refusal = |change: &dyn Fn(&mut Scene)| Edit::new("", &approved, change).err().map(|fault| fault.cause);
    assert!(refusal(&late_drop(THROUGH)).unwrap().contains("from frame 8, which is frozen through frame 8"));
    assert!(refusal(&|scene| scene.world.seed = 2).is_some());
    assert_eq!(refusal(&late_drop(THROUGH + 1)), None);
    assert_eq!(refusal(&|scene| (scene.world.seed, scene.frozen) = (2, None)), None);
    let restyle = |scene: &mut Scene| {
        (scene.export.step, scene.canvas.frames, scene.materials[0].look.cel.line) = (2.0.into(), 99, 9.0.into());
        let whip = scene.element_mut(&ElementId::Text("whip".into())).map(|element| &mut element.kind);
        let Some(Kind::Stroke(whip)) = whip else { panic!("there is no whip") };
        whip.behind.0.push([0.2, 0.4]);
    };
    assert_eq!(refusal(&restyle), None);
}

#[test]
fn a_store_that_is_missing_damaged_or_another_is_reported() {
    let folder = TempDir::new().unwrap();
    let approved = frozen(&busy(), THROUGH, &folder);
    let file = approved.frozen.clone().unwrap().file;
    let good = fs::read(&file).unwrap();
    let complaint = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        let complaint = records(&approved).map(drop).unwrap_err();
        assert!(complaint.contains(file.to_str().unwrap()) && complaint.contains("unfreeze"), "{complaint}");
        assert_eq!(fs::read(&file).unwrap(), bytes);
        complaint
    };
    for place in (0..good.len()).step_by(good.len() / 23).chain(good.len() - 32..good.len()) {
        let mut bytes = good.clone();
        bytes[place] ^= 0x10;
        assert!(complaint(&bytes).contains("is damaged"), "byte {place}");
        assert!(complaint(&good[..place]).contains("is damaged"), "cut at {place}");
    }
    assert!(complaint(&[&good[..12], &[7, 0, 0, 0], &good[16..]].concat()).contains("has format 7"));
    let other = frozen(&busy(), THROUGH + 1, &folder).frozen.unwrap().file;
    assert!(complaint(&fs::read(other).unwrap()).contains("is not the one"));

    fs::write(&file, &good).unwrap();
    let mut changed = approved.clone();
    late_drop(5)(&mut changed);
    assert!(records(&changed).map(drop).unwrap_err().contains("alters frame 5"));
    fs::remove_file(&file).unwrap();
    assert!(FrozenTake::open(&approved).err().unwrap().to_string().contains("is missing"));
}

#[test]
fn a_cancelled_freeze_leaves_nothing_behind() {
    let (folder, done) = (TempDir::new().unwrap(), std::sync::Mutex::new(0.0));
    let (report, is_cancelled) = (|fraction| *done.lock().unwrap() = fraction, || *done.lock().unwrap() > 0.5);
    let cancelled = freeze(&busy(), THROUGH, &folder.path().join("a"), &report, &is_cancelled);
    assert!(cancelled.is_err() && folder.path().read_dir().unwrap().count() == 0);
}
