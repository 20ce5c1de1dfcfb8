//! Cloth measured against formulas, with both solvers.

use std::sync::Arc;

use glam::{Vec2, Vec4Swizzles};
use serde_json::{Value, json};

use super::weave::edges;
use super::{Drape, State};
use crate::evaluated::invalidation::first_invalidated;
use crate::scene::{Frame, Scene};
use crate::take::Simulation;
use crate::take::cycle::{Cycle, LoopTooLarge};

const SOLVERS: [&str; 2] = ["xpbd", "implicit"];
const GRAVITY: f32 = 2000.0;

fn with(mut fields: Value, more: Value) -> Value {
    fields.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    fields
}

/// A rope that is as limp as can be, in no air, and soon at rest.
fn rope(path: &str, more: Value) -> Value {
    let limp =
        json!({ "kind": "cloth", "sort": "rope", "path": path, "bend_stiffness": 0, "drag_in_air": 0, "damping": 6 });
    with(limp, more)
}

fn sheet(more: Value) -> Value {
    with(json!({ "kind": "cloth", "path": "M200 100 h200 v200 h-200 z", "detail": 10 }), more)
}

fn keys(frames: [Frame; 2], values: [Value; 2]) -> Value {
    json!({ "keys": [{ "frame": frames[0], "value": values[0] }, { "frame": frames[1], "value": values[1] }] })
}

fn read(elements: Value) -> Result<Arc<Scene>, String> {
    let scene = json!({ "format": 1, "canvas": { "width": 800, "height": 800 }, "world": { "cell": 10 }, "elements": elements });
    Scene::from_json(&scene.to_string(), "test".as_ref()).map(Arc::new).map_err(|error| error.to_string())
}

fn run(simulation: &mut Simulation, frame: Frame) -> Drape {
    while simulation.frame() < frame {
        simulation.advance().unwrap();
    }
    simulation.record().cloth.drapes[0].clone()
}

fn drape(elements: Value, frame: Frame) -> Drape {
    run(&mut Simulation::new(read(elements).unwrap()).unwrap(), frame)
}

fn tip(drape: &Drape) -> Vec2 {
    drape.points.last().unwrap().xy()
}

fn middle(drape: &Drape) -> Vec2 {
    drape.points.iter().map(|point| point.xy()).sum::<Vec2>() / drape.points.len() as f32
}

fn lowest(drape: &Drape) -> f32 {
    drape.points.iter().map(|point| point.y).fold(f32::MIN, f32::max)
}

#[track_caller]
fn assert_near(found: f32, right: f32, tolerance: f32, case: impl std::fmt::Debug) {
    assert!((found - right).abs() <= tolerance, "{case:?}: {found} is not within {tolerance} of {right}");
}

#[test]
fn a_rope_hangs_as_a_catenary() {
    // 500 px of rope over a span of 400: 2a·sinh(200 / a) = 500.
    let a = 169.1_f32;
    assert_near(2.0 * a * (200.0 / a).sinh(), 500.0, 0.05, "the parameter");
    for solver in SOLVERS {
        let more = json!({ "hold": "ends", "stretch_stiffness": 10, "solver": solver });
        for point in drape(json!([rope("M200 100 L400 250 L600 100", more)]), 72).points {
            let curve = 100.0 + a * ((200.0 / a).cosh() - ((point.x - 400.0) / a).cosh());
            assert_near(point.y, curve, 0.6, solver);
        }
    }
}

#[test]
fn a_hanging_rope_stretches_as_its_dial_says_at_any_step_and_detail() {
    for (solver, dial) in SOLVERS.into_iter().flat_map(|solver| [(solver, 3), (solver, 7)]) {
        let stretch = GRAVITY * 500.0 * 500.0 / (2.0 * 1e6 * 2_f32.powi(dial));
        for (step_rate, detail) in [(48, 32), (240, 32), (3000, 32), (240, 64)] {
            let more = json!({ "stretch_stiffness": dial, "solver": solver, "step_rate": step_rate, "detail": detail });
            let case = (solver, dial, step_rate, detail);
            // Damping is implicit, and so takes this fraction of gravity with it in a long step.
            let felt = if solver == "implicit" { 1.0 / (1.0 + 6.0 / step_rate as f32) } else { 1.0 };
            assert_near(
                tip(&drape(json!([rope("M400 50 v500", more)]), 60)).y - 550.0,
                felt * stretch,
                0.04 * stretch,
                case,
            );
        }
    }
}

#[test]
fn a_hanging_sheet_stretches_as_a_rope_does() {
    for (solver, step_rate) in SOLVERS.into_iter().flat_map(|solver| [(solver, 240), (solver, 960)]) {
        let more = json!({ "hold": "top", "flat": true, "stretch_stiffness": 4, "shear_stiffness": 0, "damping": 6,
                           "solver": solver, "step_rate": step_rate });
        let stretch = GRAVITY * 200.0 * 200.0 / (2.0 * 16e6);
        let hung = drape(json!([sheet(more)]), 36);
        // Averaged over its height, it has sunk two thirds as far as its hem.
        assert_near(middle(&hung).y - 200.0, 0.65 * stretch, 0.04 * stretch, (solver, step_rate));
    }
}

#[test]
fn a_sheet_held_by_its_side_shears_as_its_dial_says() {
    for solver in SOLVERS {
        let more = json!({ "path": "M200 100 h60 v400 h-60 z", "detail": 40, "hold": "left", "flat": true, "damping": 6,
                           "stretch_stiffness": 9, "shear_stiffness": 4, "bend_stiffness": 0, "solver": solver });
        let sag = GRAVITY * 60.0 * 60.0 / (2.0 * 16e5);
        assert_near(lowest(&drape(json!([sheet(more)]), 30)) - 500.0, sag, 0.08 * sag, solver);
    }
}

#[test]
fn a_lock_of_hair_droops_as_a_cantilever_at_any_step() {
    for (solver, step_rate) in SOLVERS.into_iter().flat_map(|solver| [(solver, 240), (solver, 2400)]) {
        let more = json!({ "sort": "hair", "locks": 1, "bend_stiffness": 7, "detail": 20, "solver": solver, "step_rate": step_rate });
        // gL⁴ / 8B, from the middle of the link that is held.
        let droop = 292.5_f32.powi(4) / (8.0 * 2.0 * 300_f32.powi(3));
        assert_near(
            tip(&drape(json!([rope("M100 100 h300", more)]), 60)).y - 100.0,
            droop,
            0.05 * droop,
            (solver, step_rate),
        );
    }
}

#[test]
fn hair_keeps_the_curl_that_it_was_drawn_with_and_turns_with_its_root() {
    for solver in SOLVERS {
        let more = json!({ "sort": "hair", "locks": 1, "bend_stiffness": 10, "detail": 12, "solver": solver,
                           "pivot": [400, 400], "rotation": keys([1, 12], [json!(0), json!(90)]) });
        let turned = drape(json!([rope("M400 400 Q400 300 500 300", more)]), 48);
        assert!(tip(&turned).distance(Vec2::new(500.0, 500.0)) < 3.0, "{solver}: {}", tip(&turned));
    }
}

#[test]
fn a_loose_rope_falls_freely_and_damping_sets_its_top_speed() {
    for solver in SOLVERS {
        let fallen = |damping: f32, frame| {
            let more = json!({ "hold": "none", "damping": damping, "solver": solver });
            middle(&drape(json!([rope("M300 50 h200", more)]), frame)).y - 50.0
        };
        assert_near(fallen(0.0, 13), 0.5 * GRAVITY * 0.25, 2.5, solver);
        assert_near(24.0 * (fallen(10.0, 25) - fallen(10.0, 24)), GRAVITY / 10.0, 1.0, solver);
    }
}

#[test]
fn a_rope_slides_down_a_slope_by_coulombs_law() {
    let ramp = json!({ "kind": "obstacle", "path": "M0 100 L800 700 V800 H0 Z" });
    for (solver, grip) in SOLVERS.into_iter().flat_map(|solver| [(solver, 0.0), (solver, 0.4), (solver, 1.0)]) {
        let more =
            json!({ "hold": "none", "damping": 0, "friction": grip, "width": 10, "detail": 8, "solver": solver });
        let slid = middle(&drape(json!([rope("M103 171 l80 60", more), ramp]), 13)).distance(Vec2::new(143.0, 201.0));
        assert_near(slid, 0.5 * GRAVITY * (0.6 - 0.8 * grip as f32).max(0.0) * 0.25, 4.0, (solver, grip));
    }
}

#[test]
fn cloth_comes_to_rest_on_the_thinnest_wall_however_it_falls() {
    for solver in SOLVERS {
        let wall = json!({ "kind": "obstacle", "path": "M0 700 H800", "thickness": 0 });
        let more = json!({ "hold": "none", "drag_in_air": 0, "damping": 0, "step_rate": 24, "solver": solver });
        assert_near(lowest(&drape(json!([sheet(more), wall]), 40)), 690.0, 4.0, solver);
    }
}

#[test]
fn a_moving_obstacle_sweeps_a_rope_along() {
    let paddle = json!({ "kind": "obstacle", "path": "M200 300 V600", "offset": keys([1, 24], [json!([0, 0]), json!([300, 0])]) });
    assert!(tip(&drape(json!([rope("M300 100 v400", json!({})), paddle]), 36)).x > 500.0);
}

#[test]
fn a_pin_takes_hold_on_its_first_frame_follows_its_keys_and_lets_go() {
    for solver in SOLVERS {
        let pin = json!({ "kind": "pin", "path": "M400 402 h0", "active": [6, 30], "offset": keys([6, 20], [json!([0, 0]), json!([200, -200])]) });
        let scene = read(json!([rope("M400 100 v300", json!({ "solver": solver })), pin])).unwrap();
        let mut simulation = Simulation::new(scene).unwrap();
        let taken = tip(&run(&mut simulation, 6));
        assert!(tip(&run(&mut simulation, 31)).distance(taken + Vec2::new(200.0, -200.0)) < 0.01, "{solver}");
        assert!(tip(&run(&mut simulation, 100)).distance(taken) < 10.0, "{solver}");
    }
}

#[test]
fn a_rope_goes_with_what_it_is_attached_to_and_so_does_a_pin() {
    let raft = json!({ "kind": "float", "id": "raft", "path": "M380 80 h40 v40 h-40 z" });
    for elements in [
        json!([rope("M400 100 h200", json!({ "attach": "raft", "collide": false })), raft]),
        json!([rope("M400 100 h200", json!({ "hold": "none", "collide": false })), raft, { "kind": "pin", "path": "M400 100 h0", "attach": "raft" }]),
    ] {
        assert_near(drape(elements, 13).points[0].y, 100.0 + 0.5 * GRAVITY * 0.25, 12.0, "it falls with the raft");
    }
}

#[test]
fn each_hold_keeps_just_its_own_points_still() {
    for (hold, count) in
        [("none", 0), ("start", 1), ("ends", 2), ("corners", 2), ("top", 11), ("left", 11), ("right", 11)]
    {
        let [first, later] = [1, 6].map(|frame| drape(json!([sheet(json!({ "hold": hold }))]), frame));
        let still = first.points.iter().zip(&later.points).filter(|(a, b)| a.distance(**b) < 1e-3);
        assert_eq!(still.count(), count, "{hold}");
    }
}

#[test]
fn wind_lifts_a_flag_and_keeps_it_waving() {
    for solver in SOLVERS {
        let flag = |wind: u32| {
            let scene = read(json!([sheet(json!({ "hold": "left", "wind": [wind, 0], "solver": solver }))])).unwrap();
            let mut simulation = Simulation::new(scene).unwrap();
            [48, 52].map(|frame| run(&mut simulation, frame))
        };
        let ([limp, _], [flying, later]) = (flag(0), flag(1500));
        assert!(lowest(&flying) < lowest(&limp) - 20.0 && middle(&flying).x > middle(&limp).x + 15.0, "{solver}");
        assert!(flying.points.iter().zip(&later.points).any(|(a, b)| (a.z - b.z).abs() > 10.0), "{solver}");
    }
}

#[test]
fn a_jet_pushes_a_rope_aside_and_wets_it_unless_its_drag_is_off() {
    let jet = json!({ "kind": "source", "at": [300, 340], "radius": 40, "velocity": [1000, 0] });
    let [pushed, left] =
        [1, 0].map(|drag| drape(json!([rope("M400 100 v300", json!({ "drag_in_liquid": drag })), jet]), 20));
    assert!(tip(&pushed).x > 470.0 && (tip(&left).x - 400.0).abs() < 0.01, "{} {}", tip(&pushed), tip(&left));
    assert!(left.points[0].w == 0.0 && left.points[26].w > 0.8);
}

#[test]
fn a_light_rope_floats_and_a_heavy_one_sinks() {
    let pool = json!({ "kind": "body", "path": "M0 650 H800" });
    let [light, heavy] = [0.4, 3.0].map(|weight| {
        let more = json!({ "hold": "none", "weight": weight, "damping": 0, "detail": 8 });
        middle(&drape(json!([rope("M300 720 h200", more), pool]), 36)).y
    });
    assert_near(light, 650.0, 10.0, "light");
    assert_near(heavy, 793.0, 3.0, "heavy");
}

fn pulled_apart(cloth: Value) -> Value {
    let pull = keys([1, 24], [json!([0, 0]), json!([300, 0])]);
    json!([cloth, { "kind": "pin", "id": 1, "path": "M400 90 V310", "offset": pull }])
}

#[test]
fn a_rope_snaps_and_a_sheet_rips_in_two_without_losing_any() {
    for solver in SOLVERS {
        let more = json!({ "hold": "left", "tears_at": 0.2, "solver": solver });
        assert!(drape(pulled_apart(rope("M200 100 h200", more.clone())), 30).weave.strands.len() > 1, "{solver}");
        let Drape { weave, points, .. } = drape(pulled_apart(sheet(more)), 30);
        assert!(weave.triangles.len() == 200 && points.len() > 121, "{solver}");
        let longest =
            edges(&weave.triangles).into_iter().map(|edge| edge.ends.map(|end| points[end as usize].truncate()));
        assert!(longest.map(|[a, b]| a.distance(b)).all(|length| length < 40.0), "{solver}: it still spans the gap");
    }
    assert_eq!(drape(pulled_apart(sheet(json!({ "hold": "left" }))), 30).points.len(), 121);
}

#[test]
fn a_blend_across_a_tear_runs_from_one_frame_to_the_other() {
    let scene = read(pulled_apart(sheet(json!({ "hold": "left", "tears_at": 0.2 })))).unwrap();
    let mut simulation = Simulation::new(scene).unwrap();
    let [whole, torn] = [2, 20].map(|frame| super::Record { drapes: vec![run(&mut simulation, frame)] });
    let corners = |record: &super::Record| {
        let Drape { weave, points, .. } = &record.drapes[0];
        weave.triangles.iter().flatten().map(|&corner| points[corner as usize]).collect::<Vec<_>>()
    };
    assert_eq!(corners(&whole.blend(&torn, 0.0)), corners(&whole));
    assert!(corners(&whole.blend(&torn, 1.0)).iter().zip(corners(&torn)).all(|(a, b)| a.distance(b) < 1e-3));
}

#[test]
fn a_looped_flag_moves_no_further_across_the_seam_than_elsewhere() {
    let mut simulation =
        Simulation::new(read(json!([sheet(json!({ "hold": "left", "wind": [600, 0] }))])).unwrap()).unwrap();
    let take = |frame| {
        run(&mut simulation, frame);
        Ok::<_, LoopTooLarge>(Arc::new(simulation.record()))
    };
    let cycle = Cycle::close(&Arc::default(), 1..=20, take).unwrap();
    let stride = |frame: Frame| {
        let [from, to] = [frame, frame + 1].map(|frame| cycle.record(frame).cloth.drapes[0].points.clone());
        from.iter().zip(to).map(|(from, to)| from.distance(to)).sum::<f32>()
    };
    assert!(stride(20) < 1.2 * stride(19).max(stride(1)));
}

#[test]
fn resuming_gives_the_same_bits_even_from_a_saved_state() {
    for solver in SOLVERS {
        let flag = sheet(json!({ "hold": "left", "tears_at": 0.2, "wind": [600, 0], "solver": solver }));
        let scene = read(pulled_apart(flag)).unwrap();
        let mut straight = Simulation::new(scene.clone()).unwrap();
        run(&mut straight, 10);
        let mut resumed = Simulation::resume(scene.clone(), &straight.checkpoint());
        let wanted = run(&mut straight, 16);
        assert_eq!(run(&mut resumed, 16), wanted);

        let (mut state, mut evaluator) = (State::default(), crate::stage::evaluator::StageEvaluator::new(scene));
        for frame in 1..16 {
            let (liquid, interrupt) = (&Default::default(), &crate::interrupt::Interrupt::never());
            let around = &mut crate::sketch::Surroundings {
                frame,
                evaluator: &mut evaluator,
                liquid,
                air: &Default::default(),
                floats: &[],
                interrupt,
            };
            state.appear(around).and_then(|()| state.advance(around)).unwrap();
            let mut bytes = Vec::new();
            ciborium::into_writer(&state, &mut bytes).unwrap();
            state = ciborium::from_reader(&bytes[..]).unwrap();
        }
        assert_eq!(state.record(&evaluator).drapes, [wanted]);
    }
}

#[test]
fn an_edit_invalidates_only_what_it_can_change() {
    let scene = |more| read(json!([with(sheet(json!({ "id": 1, "active": [5, 40] })), more)])).unwrap();
    let invalidated = |more| first_invalidated(&scene(json!({})), &scene(more));
    assert_eq!(invalidated(json!({ "look": { "fill": "#00ff00", "line": 9, "pattern": "dots" } })), None);
    assert_eq!(invalidated(json!({ "detail": 12 })), Some(5));
    let gale = json!({ "wind": keys([12, 20], [json!([0, 0]), json!([900, 0])]) });
    assert_eq!(invalidated(gale.clone()), Some(13));
    let [calm, blown] = [json!({}), gale].map(|more| run(&mut Simulation::new(scene(more)).unwrap(), 12));
    assert_eq!(calm, blown);
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let tufts = "M0 0 h50".repeat(10);
    for (more, wanted) in [
        (json!({ "detail": 500 }), "elements[0].detail: 500 is out of range"),
        (json!({ "look": { "line": 90 } }), "elements[0].look.line: 90 is out of range"),
        (json!({ "hold": "middle" }), "unknown variant `middle`"),
        (json!({ "sort": "hair", "path": tufts, "locks": 64, "detail": 64 }), "41600 points; the limit is 20000"),
    ] {
        let error = read(json!([sheet(more)])).unwrap_err();
        assert!(error.contains(wanted), "{error}");
    }
}
