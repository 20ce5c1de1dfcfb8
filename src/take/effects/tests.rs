use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::take::frozen::freeze;

fn read(document: &Value) -> Scene {
    Scene::from_json(&document.to_string(), "test".as_ref()).unwrap()
}

fn falling() -> Value {
    json!({ "canvas": { "width": 80, "height": 80, "frames": 20 }, "world": { "margin": 20 },
        "elements": [{ "id": 1, "kind": "body", "path": "M20 10 h30 v30 h-30 z" }] })
}

fn whole(scene: &Scene) -> Vec<Arc<Record>> {
    let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
    let first = simulation.shared_record();
    let later = (1..20).map(|_| simulation.advance().map(|()| simulation.shared_record()).unwrap());
    [first].into_iter().chain(later).collect()
}

fn take_of(takes: &EffectTakes, effect: &Value) -> EffectTake {
    takes.take_of(&Scene::default(), &Arc::new(read(effect))).unwrap()
}

fn record(take: &EffectTake, frame: Frame) -> Arc<Record> {
    take.record(frame, &|| false).unwrap()
}

#[test]
fn scenes_that_simulate_alike_share_a_take_and_an_edit_keeps_the_frames_before_it() {
    let (takes, mut edited) = (EffectTakes::default(), falling());
    record(&take_of(&takes, &edited), 20);
    edited["notes"] = json!({ "dissolve": 0.5 });
    edited["materials"] = json!([{ "name": "ink", "look": { "kind": "points" } }]);
    (1..=20).for_each(|frame| drop(record(&take_of(&takes, &edited), frame)));
    assert_eq!(takes.frames_made(), 20);

    let late = json!({ "kind": "body", "path": "M50 0 h20 v20 h-20 z", "active": [18, 20] });
    edited["elements"].as_array_mut().unwrap().push(late);
    assert_eq!(record(&take_of(&takes, &edited), 20), whole(&read(&edited))[19]);
    assert_eq!(takes.frames_made(), 20 + 3);
}

#[test]
fn a_take_is_the_same_in_any_order_within_any_budget_and_from_any_thread() {
    let wanted = whole(&read(&falling()));
    for budget in [0, 4 * wanted[0].bytes(), usize::MAX / 2] {
        let takes = EffectTakes::default();
        takes.set_budget(budget);
        let take = take_of(&takes, &falling());
        let is_right = |frame: Frame| record(&take, frame) == wanted[frame as usize - 1];
        assert!([20, 3, 11, 10, 19, 1].into_iter().all(is_right));
        assert!([18, 2, 17, 9, 9, 20, 5].into_par_iter().all(is_right));
        let one_of_each = Simulation::new(Arc::new(read(&falling()))).unwrap().checkpoint().bytes() * 3;
        assert!(takes.bytes() <= budget + one_of_each, "{} for {budget}", takes.bytes());
    }
}

#[test]
fn an_interrupted_take_loses_only_the_frame_that_it_was_on() {
    let (takes, polls) = (EffectTakes::default(), AtomicUsize::new(0));
    let take = take_of(&takes, &falling());
    let mut stops = 0;
    let last = loop {
        // Once a frame has been made, it stops a little way into the next.
        let (made, _) = (takes.frames_made(), polls.store(0, Ordering::Relaxed));
        match take.record(20, &|| takes.frames_made() > made && polls.fetch_add(1, Ordering::Relaxed) > 1) {
            Ok(record) => break record,
            Err(_) => stops += 1,
        }
    };
    assert_eq!((last, takes.frames_made()), (whole(&read(&falling())).remove(19), 20));
    assert!(stops > 10, "{stops}");
}

#[test]
fn freezing_a_shot_freezes_each_take_of_its_effects_once() {
    let placed = |of: &str, seed: u32, first: Frame| json!({ "kind": "effect", "of": of, "seed": seed, "active": [first, first + 9] });
    let pair = json!({ "canvas": { "width": 80, "height": 80 }, "elements": [placed("drop", 7, 1)] });
    let elements = [placed("drop", 0, 1), placed("twin", 0, 3), placed("pair", 0, 2), placed("drop", 9, 6)];
    let mut shot = read(&json!({ "canvas": { "width": 80, "height": 80, "frames": 30 }, "elements": elements,
        "effects": { "drop": falling(), "twin": falling(), "pair": pair } }));
    let folder = tempfile::tempdir().unwrap();
    let frozen = |shot: &Scene, through| freeze(shot, through, &folder.path().join("a.plash"), &|_| {}, &|| false);
    shot.frozen = Some(frozen(&shot, 4).unwrap());

    let (takes, drop) = (EffectTakes::default(), shot.effects.get("drop").unwrap().clone());
    let take = |shot: &Scene, effect: &Arc<Scene>| takes.take_of(shot, effect).unwrap();
    let through = |shot: &Scene, seed| take(shot, &drop.reseeded(seed)).frozen.map(|frozen| frozen.through());
    assert_eq!([0, 7, 9].map(|seed| through(&shot, seed)), [Some(11), Some(11), None]);
    assert_eq!(FrozenEffects::open(&shot).unwrap().takes().count(), 3);
    assert!((1..=20).map(|frame| record(&take(&shot, &drop), frame)).eq(whole(&drop)));

    let mut changed = Scene::clone(&drop);
    changed.notes.dissolve = 0.5.into();
    assert!(take(&shot, &Arc::new(changed.clone())).is_frozen());
    changed.world.cell = 5.0;
    assert!(!take(&shot, &Arc::new(changed)).is_frozen());

    shot.frozen = Some(frozen(&shot, 8).unwrap());
    assert_eq!([0, 7, 9].map(|seed| through(&shot, seed)), [Some(11); 3]);
    std::fs::remove_file(&shot.frozen.as_ref().unwrap().file).unwrap();
    let lost = EffectTakes::default().take_of(&shot, &drop).err().unwrap();
    assert!(lost.to_string().contains("is missing"), "{lost}");
}
