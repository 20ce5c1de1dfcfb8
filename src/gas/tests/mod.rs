//! Gas on its own, with no liquid and no floats.

mod elements;
mod extremes;
mod strokes;
mod trust;

use std::sync::Arc;

use glam::Vec2;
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

/// A take of gas alone.
pub struct Run {
    pub gas: Gas,
    pub solver: Solver,
    pub evaluator: StageEvaluator,
    /// Stands in for liquid: its velocity and its fill on a frame.
    pub liquid: Box<dyn Fn(Frame, Vec2) -> (Vec2, f32) + Sync>,
    /// The one that comes next.
    frame: Frame,
}

impl Run {
    pub fn new(scene: &Scene) -> Self {
        let evaluator = StageEvaluator::for_gas(Arc::new(scene.clone()));
        Self {
            gas: Gas::default(),
            solver: Solver::default(),
            evaluator,
            liquid: Box::new(|_, _| (Vec2::ZERO, 0.0)),
            frame: scene.start(),
        }
    }

    /// Goes on to `last`, and gives its record.
    pub fn until(&mut self, last: Frame) -> Record {
        let (Self { gas, solver, evaluator, liquid, frame: next }, interrupt) = (self, &Interrupt::never());
        for frame in *next..=last {
            evaluator.carry(frame, 0.0, &[]);
            let current = &|at| liquid(frame, at);
            let around = &mut Surroundings { frame: frame - 1, evaluator, floats: &[], current, interrupt };
            if frame > around.evaluator.scene.start() {
                gas.advance(solver, around).unwrap();
            }
            around.frame = frame;
            gas.appear(solver, around).unwrap();
        }
        *next = last + 1;
        gas.record(&evaluator.space)
    }
}

/// The record of each frame up to `last`.
pub fn run(scene: &Scene, last: Frame) -> Vec<Record> {
    let mut run = Run::new(scene);
    (scene.start()..=last).map(|frame| run.until(frame)).collect()
}

#[test]
fn a_gas_with_nothing_to_give_it_off_stays_empty() {
    assert!(run(&scene(json!({ "kind": "smoke" }), json!([])), 3).iter().all(|record| *record == Record::default()));
}
