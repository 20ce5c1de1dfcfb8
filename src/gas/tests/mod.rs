//! Gas on its own, with no liquid and no floats.

use std::sync::Arc;

use serde_json::{Value, json};

use super::air::Solver;
use super::{Gas, Record, Surroundings};
use crate::interrupt::Interrupt;
use crate::scene::{Frame, Scene};
use crate::stage::evaluator::StageEvaluator;

/// 960 x 540, and open on every side.
pub fn scene(material: Value, elements: Value) -> Scene {
    let edges = json!({ "left": "open", "right": "open", "top": "open", "bottom": "open" });
    let scene = json!({
        "format": 2, "canvas": { "width": 960, "height": 540 }, "world": { "cell": 12, "edges": edges },
        "materials": [material], "elements": elements,
    });
    Scene::from_json(&scene.to_string(), "test".as_ref()).unwrap()
}

/// The record of each frame up to `last`.
pub fn run(scene: &Scene, last: Frame) -> Vec<Record> {
    let (mut gas, mut solver, interrupt) = (Gas::default(), Solver::default(), &Interrupt::never());
    let evaluator = &mut StageEvaluator::for_gas(Arc::new(scene.clone()));
    let record = |frame| {
        evaluator.carry(frame, 0.0, &[]);
        let around = &mut Surroundings { frame: frame - 1, evaluator, floats: &[], wetness: &|_| 0.0, interrupt };
        if frame > scene.start() {
            gas.advance(&mut solver, around).unwrap();
        }
        around.frame = frame;
        gas.appear(&mut solver, around).unwrap();
        gas.record(&evaluator.space)
    };
    (scene.start()..=last).map(record).collect()
}

#[test]
fn a_gas_with_nothing_to_give_it_off_stays_empty() {
    assert!(run(&scene(json!({ "kind": "smoke" }), json!([])), 3).iter().all(|record| *record == Record::default()));
}
