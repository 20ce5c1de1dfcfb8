//! What holds for any scene and any edit.

use std::fmt::Debug;
use std::sync::Arc;

use kurbo::{BezPath, ParamCurveNearest, PathEl, Point, Shape};

use super::scenes::random_edit;
use super::*;
use crate::assets::Pictures;
use crate::evaluated::invalidation::first_invalidated;
use crate::evaluated::{Evaluated, Posed};
use crate::render::{self, Records};
use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::{Kind, Source};
use crate::scene::palette::Ready;
use crate::take::record::Record;
use crate::take::{Checkpoint, Simulation, TakeError};

/// Each frame from the one that it stands on, up to the shot's end or to a stop at a stated limit.
fn run(simulation: Result<Simulation, TakeError>, scene: &Scene) -> Vec<(Arc<Record>, Checkpoint)> {
    let mut frames = Vec::new();
    let ended = simulation.and_then(|mut simulation| {
        loop {
            frames.push((Arc::new(simulation.record()), simulation.checkpoint()));
            if simulation.frame() >= scene.canvas.frames {
                return Ok(());
            }
            simulation.advance()?;
        }
    });
    assert!(matches!(ended, Ok(()) | Err(TakeError::TooFast(_))), "{ended:?} in {}", compact(scene));
    frames
}

fn compact(scene: &Scene) -> String {
    serde_json::to_string(scene).unwrap()
}

/// By its text, which leaves no field out.
fn is_finite(thing: &impl Debug) -> bool {
    format!("{thing:?}").split(|letter: char| !letter.is_alphanumeric()).all(|word| word != "NaN" && word != "inf")
}

/// Where the element is solid both as `frame` is reached and as it is left, which differ at a held key.
fn solid_shapes(element: Posed, record: &Record) -> Option<Vec<BezPath>> {
    let frame = record.frame;
    let is_one_loop = |shape: &BezPath| {
        let pieces = shape.iter().filter(|part| matches!(part, PathEl::MoveTo(_))).count();
        pieces == 1 && shape.elements().last() == Some(&PathEl::ClosePath)
    };

    let is_standing = element.is_active(frame - 1) && element.is_active(frame);
    let shapes = match record.floats.iter().find(|pose| pose.key == element.id.key()) {
        Some(pose) if element.is_active(frame - 1) => {
            vec![pose.canvas_from_placed() * element.outline(element.span(element.scene.start())[0])]
        }
        None if element.kind.solidity()?.filled && is_standing && !element.is_afloat() => {
            let at = |frame, fraction| {
                Some(element.canvas_from_drawn(frame, fraction) * element.shape(frame, fraction)?.curves())
            };
            vec![at(frame - 1, 1.0)?, at(frame, 0.0)?]
        }
        _ => return None,
    };
    shapes.iter().all(is_one_loop).then_some(shapes)
}

fn is_deep_in(shape: &BezPath, point: Point, depth: f64) -> bool {
    shape.winding(point) != 0 && shape.segments().all(|edge| edge.nearest(point, 0.01).distance_sq > depth * depth)
}

#[test]
fn a_random_scene_stays_finite_keeps_liquid_out_of_solids_and_can_be_drawn() {
    proptest!(seeded(450), |(scene in random_scene(), instant in 0.0..1.0)| {
        let scene = scene.build();
        let records = Vec::from_iter(run(Simulation::new(scene.clone()), &scene).into_iter().map(|frame| frame.0));
        let evaluated = Evaluated::new(scene.clone());
        for record in &records {
            assert!(is_finite(record), "frame {} of {}", record.frame, compact(&scene));
            for element in evaluated.posed_elements() {
                let Some(shapes) = solid_shapes(element, record) else { continue };
                let places =
                    record.liquid.particles.iter().map(|one| Point::new(one.position[0].into(), one.position[1].into()));
                let is_inside =
                    |&place: &Point| shapes.iter().all(|shape| is_deep_in(shape, place, 0.5 * scene.world.cell));
                let inside = Vec::from_iter(places.filter(is_inside));
                assert!(
                    inside.is_empty(),
                    "{inside:.1?} in {} on frame {} of {}",
                    element.id,
                    record.frame,
                    compact(&scene)
                );
            }
        }
        let time = f64::from(records[0].frame) + instant * (records.len() - 1) as f64;
        let window = render::window(&scene, time).map(|frame| records[(frame - scene.start()) as usize].clone());
        let drawing = render::draw(&scene, &Pictures::default(), time, &Records::Take(window.collect()));
        assert!(is_finite(&drawing), "the drawing at {time} of {}", compact(&scene));
    });
}

#[test]
fn a_random_scene_is_the_same_once_saved_and_loaded() {
    proptest!(seeded(150), |(scene in random_scene())| {
        let scene = scene.build();
        let loaded = parse(&scene.to_json()).unwrap();
        assert!(loaded == *scene && loaded.to_json() == scene.to_json(), "{}", compact(&scene));
        assert_eq!(first_invalidated(&scene, &loaded), None, "{}", compact(&scene));
    });
}

#[test]
fn undo_leads_back_through_any_edits_and_redo_forward() {
    proptest!(seeded(50), |(scene in random_scene(), edits in vec(random_edit(), 1..40))| {
        let mut history = scene.history();
        let mut saved = vec![history.settled().to_json()];
        for edit in edits {
            saved.extend(edit.apply(&mut history).then(|| history.settled().to_json()));
        }
        for earlier in saved.iter().rev().skip(1) {
            history.undo();
            assert_eq!(history.settled().to_json(), *earlier);
        }
        assert!(history.undo_label().is_none());
        saved.iter().for_each(|_| history.redo());
        assert_eq!(Some(history.settled().to_json()), saved.pop());
    });
}

#[test]
fn the_first_use_of_any_material_keeps_the_frames_before_it() {
    let shot = parse(
        r#"{ "canvas": { "width": 320, "height": 180, "frames": 9 }, "world": { "cell": 8, "gravity": [0, 500] },
             "materials": [{ "tension": 1 }], "elements": [{ "kind": "body", "path": "M0 120 L320 150" },
                { "kind": "force", "effect": "wind", "at": [0, 0], "velocity": [60, 0], "everywhere": true }] }"#,
    );
    let before = Arc::new(shot.unwrap());
    let take = run(Simulation::new(before.clone()), &before);
    for ready in Ready::all() {
        let mut after = Scene::clone(&before);
        let mut source = Element::new(ElementId::Number(0), Kind::Source(Source::new([160.0, 80.0], 12.0, [0.0; 2])));
        source.common.active = Some([5, 9]);
        after.add_made_of(source, &ready.fitted_to(&before));
        assert_eq!(first_invalidated(&before, &after), Some(6), "{}", ready.name);
        let after = Arc::new(after);
        let resumed = run(Ok(Simulation::resume(after.clone(), &take[4].1)), &after);
        let scratch = run(Simulation::new(after.clone()), &after);
        let is_same = take[..4].iter().chain(&resumed).map(|frame| &frame.0).eq(scratch.iter().map(|frame| &frame.0));
        assert!(is_same && scratch[8].0 != take[8].0, "{}", ready.name);
    }
}

#[test]
fn resuming_after_each_edit_equals_simulating_the_saved_scene_from_scratch() {
    proptest!(seeded(30), |(scene in random_scene(), edits in vec(random_edit(), 1..8))| {
        let mut history = scene.history();
        let mut take = run(Simulation::new(history.settled().clone()), history.settled());
        for edit in edits {
            let before = history.settled().clone();
            edit.apply(&mut history);
            let after = history.settled();
            if let Some(invalidated) = first_invalidated(&before, after) {
                take.retain(|(record, _)| record.frame < invalidated);
                let resumed = take.pop().map(|(_, checkpoint)| Simulation::resume(after.clone(), &checkpoint));
                take.extend(run(resumed.map_or_else(|| Simulation::new(after.clone()), Ok), after));
            }
            let scratch = run(Simulation::new(Arc::new(parse(&after.to_json()).unwrap())), after);
            let differs = take.iter().zip(&scratch).find(|(one, other)| one.0 != other.0).map(|(one, _)| one.0.frame);
            let is_same = differs.is_none() && take.len() == scratch.len();
            assert!(is_same, "frame {differs:?}, after an edit of {} to {}", compact(&before), compact(after));
        }
    });
}
