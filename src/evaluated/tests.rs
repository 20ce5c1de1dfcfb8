use std::collections::BTreeSet;

use kurbo::{ParamCurveNearest, Point, Shape, Vec2};
use serde_json::{Value, json};

use super::invalidation::first_invalidated;
use super::*;
use crate::edit::Edit;
use crate::edit::reshape::PosedMut;
use crate::scene::Frame;

/// Two links of 100 along x from the origin, with `changes` laid over them by id, and its other entries added.
fn read(changes: Value) -> Result<Scene, String> {
    let mut by_id = json!({
        "upper": { "kind": "bone", "path": "M0 0 H100", "solid": false },
        "lower": { "kind": "bone", "path": "M100 0 H200", "solid": false, "attach": "upper" },
    });
    for (id, fields) in changes.as_object().unwrap() {
        fields.as_object().unwrap().iter().for_each(|(name, value)| by_id[id][name] = value.clone());
    }
    by_id.as_object_mut().unwrap().iter_mut().for_each(|(id, fields)| fields["id"] = id.as_str().into());
    let document = json!({ "format": 2, "elements": Vec::from_iter(by_id.as_object().unwrap().values()) });
    Scene::from_json(&document.to_string(), "arm".as_ref()).map_err(|error| error.to_string())
}

fn arm(changes: Value) -> Evaluated {
    Evaluated::new(read(changes).unwrap())
}

fn id(name: &str) -> ElementId {
    ElementId::Text(name.into())
}

fn get<'a>(scene: &'a Evaluated, name: &str) -> Posed<'a> {
    scene.posed(&id(name)).unwrap()
}

fn tip(scene: &Evaluated, name: &str, frame: Frame) -> Point {
    get(scene, name).axis(frame).unwrap().p1
}

fn linear(keys: &[(Frame, Value)]) -> Value {
    json!({ "keys": Vec::from_iter(keys.iter().map(|(frame, value)| json!({ "frame": frame, "value": value, "ease": "linear" }))) })
}

fn goal(x: f64, y: f64) -> Value {
    json!({ "kind": "goal", "bone": "lower", "at": [x, y] })
}

fn with(mut element: Value, name: &str, value: Value) -> Value {
    element[name] = value;
    element
}

fn sleeve() -> Value {
    json!({ "kind": "skin", "path": "M-10 -20 H210 V20 H-10 Z", "attach": "upper" })
}

#[track_caller]
fn assert_at(found: Point, right: (f64, f64)) {
    assert!(found.distance(right.into()) < 0.05, "{found:?} is not {right:?}");
}

#[test]
fn bones_turn_and_slide_in_their_parents_frame_and_keep_to_their_limits() {
    let bent = arm(json!({ "upper": { "rotation": 90 }, "lower": { "rotation": -120, "limits": [-90, 10] } }));
    assert_at(tip(&bent, "lower", 1), (100.0, 100.0));
    let drawn_out =
        arm(json!({ "upper": { "rotation": 90, "scale": 2 }, "lower": { "slide": 80, "limits": [0, 30] } }));
    assert_at(tip(&drawn_out, "lower", 1), (0.0, 460.0));
}

#[test]
fn a_goal_gives_the_textbook_angles_by_every_solver_and_blends_with_the_keys() {
    for solver in ["two_link", "damped_least_squares", "ccd", "fabrik"] {
        for (bend, right) in [("clockwise", [53.13, 73.74]), ("anticlockwise", [126.87, -73.74])] {
            let goal = with(with(goal(0.0, 160.0), "solver", json!(solver)), "bend", json!(bend));
            let scene = arm(json!({ "goal": with(goal, "strength", linear(&[(1, json!(1)), (3, json!(0))])) }));
            for (frame, strength) in [(1, 1.0), (2, 0.5), (3, 0.0)] {
                let angles = ["upper", "lower"].map(|name| get(&scene, name).joint_value(frame).unwrap());
                assert!(angles.iter().zip(right).all(|(a, b)| (a - b * strength).abs() < 0.01), "{solver}: {angles:?}");
            }
        }
    }
}

#[test]
fn a_goal_follows_its_path_at_an_even_pace_and_laps_a_closed_one() {
    let along = linear(&[(1, json!(0)), (17, json!(2))]);
    let scene =
        arm(json!({ "goal": { "kind": "goal", "bone": "lower", "path": "M50 0 h80 v80 h-80 z", "along": along } }));
    for (frame, right) in [(1, (50.0, 0.0)), (2, (90.0, 0.0)), (4, (130.0, 40.0)), (13, (130.0, 80.0))] {
        assert_at(tip(&scene, "lower", frame), right);
    }
}

#[test]
fn an_aimed_hand_keeps_its_angle_and_what_it_carries_follows() {
    let scene = arm(json!({
        "hand": { "kind": "bone", "path": "M200 0 H230", "attach": "lower" },
        "cup": { "kind": "obstacle", "path": "M230 0 v-40", "attach": "hand" },
        "goal": { "kind": "goal", "bone": "hand", "at": [60, 120], "aim": 90, "solver": "two_link" },
    }));
    assert_at(tip(&scene, "lower", 1), (60.0, 90.0));
    assert_at(get(&scene, "cup").outline(1).current_position().unwrap(), (100.0, 120.0));
}

#[test]
fn an_aim_that_the_wrist_cannot_keep_gives_way_to_the_goal() {
    let scene = arm(json!({
        "hand": { "kind": "bone", "path": "M200 0 H230", "attach": "lower", "limits": [-20, 20] },
        "goal": { "kind": "goal", "bone": "hand", "at": [60, 120], "aim": 0 },
    }));
    assert_at(tip(&scene, "hand", 1), (60.0, 120.0));
    assert!(get(&scene, "hand").joint_value(1).unwrap().abs() < 20.001);
}

#[test]
fn each_branch_of_a_tree_reaches_its_own_goal_and_a_goal_can_ride_on_the_trunk() {
    let scene = arm(json!({
        "upper": { "rotation": 90 },
        "hand": { "kind": "bone", "path": "M200 0 H300", "attach": "lower" },
        "thigh": { "kind": "bone", "path": "M100 0 v100", "attach": "upper" },
        "shin": { "kind": "bone", "path": "M100 100 v100", "attach": "thigh" },
        "wave": { "kind": "goal", "bone": "hand", "at": [120, 150] },
        "step": { "kind": "goal", "bone": "shin", "at": [150, 110], "attach": "upper" },
    }));
    assert_at(tip(&scene, "upper", 1), (0.0, 100.0));
    assert_at(tip(&scene, "hand", 1), (120.0, 150.0));
    assert_at(tip(&scene, "shin", 1), (-110.0, 150.0));
}

#[test]
fn a_skin_keeps_its_girth_at_a_bent_joint_only_with_dual_quaternions() {
    for (blend, radius) in [("dual_quaternion", 20.0), ("linear", 20.0 * 50.0_f64.to_radians().cos())] {
        let scene = arm(json!({ "lower": { "rotation": 100 }, "skin": with(sleeve(), "blend", json!(blend)) }));
        let (skin, joint) = (get(&scene, "skin"), Point::new(100.0, 0.0));
        let places = skin.skinned(1, 0.0).unwrap().places([(100.0, -20.0), (210.0, 0.0)].map(Point::from).into_iter());
        assert!((places[0].distance(joint) - radius).abs() < 0.05, "{blend}: {places:?}");
        assert_at(places[1], (joint + 110.0 * Vec2::from_angle(100.0_f64.to_radians())).into());
        let outline = skin.outline(1);
        assert!(outline.segments().any(|side| side.nearest(places[0], 1e-6).distance_sq < 0.01));
    }
}

#[test]
fn blend_shapes_add_up_before_the_bones_bend_them() {
    let scene = arm(json!({
        "upper": { "rotation": 90 },
        "skin": sleeve(),
        "long": { "kind": "morph", "path": "M-10 -20 H310 V20 H-10 Z", "attach": "skin", "amount": 0.5 },
        "fat": { "kind": "morph", "path": "M-10 -60 H210 V20 H-10 Z", "attach": "skin", "amount": 0.25, "active": [2, 2] },
    }));
    for (frame, right) in [(1, 20.0), (2, 30.0)] {
        let bounds = get(&scene, "skin").outline(frame).bounding_box();
        assert_at(Point::new(bounds.x1, bounds.y1), (right, 260.0));
    }
}

#[test]
fn a_rider_follows_its_float_and_leaves_with_it() {
    let scene =
        arm(json!({ "boat": { "kind": "float", "path": "M-9 -9 h18 v18 h-18 z" }, "upper": { "attach": "boat" } }));
    let key = id("boat").key();
    let pose = FloatPose { key, centre: [50.0, 0.0], rotation: 90.0, velocity: [48.0, 0.0], ..FloatPose::default() };
    let posed = scene.at(5.0, &[pose]);
    assert_at(tip(&posed, "lower", 5), (50.0, 200.0));
    assert_at(tip(&posed, "lower", 6), (52.0, 200.0));
    assert!(get(&posed, "lower").is_active(5) && !get(&scene.at(5.0, &[]), "lower").is_active(5));
}

#[test]
fn unsound_references_are_refused_with_their_place() {
    let float = json!({ "kind": "float", "path": "M0 0 h9 v9 z" });
    let other = json!({ "kind": "bone", "path": "M0 50 h90" });
    let ring = json!({
        "other": other,
        "mine": with(goal(9.0, 9.0), "attach", json!("other")),
        "theirs": { "kind": "goal", "bone": "other", "at": [0, 0], "attach": "upper" },
    });
    for (changes, wanted) in [
        (json!({ "upper": { "attach": "neck" } }), "elements[0].attach: no element has the id neck"),
        (json!({ "upper": { "attach": "lower" } }), "elements[0].attach: it would carry"),
        (json!({ "upper": { "attach": "upper" } }), "elements[0].attach: it would carry"),
        (ring, "attach: it would carry"),
        (json!({ "skin": sleeve(), "upper": { "attach": "skin" } }), "the skin skin can't carry it"),
        (json!({ "a": float, "b": with(float.clone(), "attach", json!("a")) }), "elements[3].attach: a float can't"),
        (json!({ "goal": with(goal(0.0, 0.0), "attach", json!("upper")) }), "elements[2].attach: a goal can't"),
        (json!({ "goal": with(goal(0.0, 0.0), "bone", json!("goal")) }), "elements[2].bone: goal is not a bone"),
        (json!({ "goal": { "kind": "goal", "bone": "upper", "at": [0, 0], "solver": "two_link" } }), "two_link needs"),
        (json!({ "goal": { "kind": "goal", "bone": "upper" } }), "elements[2].at: a goal needs"),
        (json!({ "lower": { "limits": [10, -10] } }), "elements[1].limits[1]: -10 is out of range"),
    ] {
        let error = read(changes).unwrap_err();
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn shapes_and_bones_with_no_size_pose_without_harm() {
    let scene = arm(json!({
        "lower": { "path": "M100 0 h5 h-5" },
        "goal": goal(0.0, 0.0),
        "skin": with(sleeve(), "path", json!("M0 0 H200")),
        "dot": with(sleeve(), "path", json!("M5 5 L5 5")),
    }));
    assert!(scene.posed_elements().all(|element| element.outline(1).is_finite()));
}

#[test]
fn an_edit_invalidates_the_take_only_through_what_the_rig_carries() {
    let turn = |to: i32| json!({ "rotation": linear(&[(10, json!(0)), (20, json!(to))]) });
    let cup = json!({ "kind": "obstacle", "path": "M200 0 v-40", "attach": "lower" });
    let drop = json!({ "kind": "body", "path": "M200 0 h9 v9 z", "attach": "lower", "active": [15, 15] });
    let late_goal = with(goal(9.0, 9.0), "active", json!([30, 40]));
    let morph = json!({ "kind": "morph", "path": "M0 0 h9 v9 z", "attach": "skin", "active": [7, 9] });
    for (before, after, right) in [
        (json!({ "upper": turn(30) }), json!({ "upper": turn(60), "goal": goal(9.0, 9.0) }), None),
        (json!({ "cup": cup, "upper": turn(30) }), json!({ "cup": cup, "upper": turn(60) }), Some(11)),
        (json!({ "drop": drop, "upper": turn(30) }), json!({ "drop": drop, "upper": turn(60) }), Some(15)),
        (json!({ "cup": cup }), json!({ "cup": cup, "goal": late_goal }), Some(31)),
        (json!({ "cup": cup }), json!({ "cup": cup, "upper": { "visible": false, "muted": true } }), None),
        (json!({ "skin": sleeve() }), json!({ "skin": sleeve(), "lower": turn(60) }), Some(11)),
        (json!({ "skin": sleeve() }), json!({ "skin": sleeve(), "morph": morph }), Some(8)),
        (json!({ "skin": sleeve() }), json!({ "skin": with(sleeve(), "paint", json!({ "front": true })) }), None),
    ] {
        assert_eq!(first_invalidated(&arm(before.clone()), &arm(after.clone())), right, "{before} to {after}");
        assert_eq!(first_invalidated(&arm(after), &arm(before)), right);
    }
}

#[test]
fn removing_attaching_and_copying_keep_references_whole_and_things_in_place() {
    let cup = json!({ "kind": "obstacle", "path": "M200 0 v-40", "attach": "lower" });
    let scene = arm(json!({ "upper": { "scale": 1.5 }, "cup": cup, "goal": goal(40.0, 170.0) }));
    let rim = |scene: &Evaluated| get(scene, "cup").outline(1).current_position().unwrap();
    let edited = |change: &dyn Fn(&mut Scene)| Edit::new("Edit", &scene, change).unwrap().scene().clone();

    let shortened = edited(&|scene| scene.elements.retain(|element| element.id != id("lower")));
    assert_eq!((get(&shortened, "cup").carrier(), get(&shortened, "goal").driven_bone()), (Some(&id("upper")), None));
    let freed = edited(&|into| PosedMut::new(into.element_mut(&id("cup")).unwrap(), &scene).attach_to(None, 1));
    assert_at(rim(&freed), rim(&scene).into());

    let all = BTreeSet::from_iter(scene.elements.iter().map(|element| element.id.clone()));
    let doubled = edited(&|into| _ = into.merge(&scene.excerpt(&all)));
    assert!(doubled.moved_by(&doubled.elements[4].id).is_disjoint(&all));
    assert_eq!(doubled.posed_at(6).outline(1), get(&scene, "cup").outline(1));
    assert_eq!(Scene::from_json(&doubled.to_json(), "saved".as_ref()).unwrap(), *doubled);
}

#[test]
fn a_mirrored_rig_strikes_the_mirrored_pose() {
    let changes =
        json!({ "lower": { "limits": [-20, 140] }, "goal": with(goal(30.0, 90.0), "bend", json!("clockwise")) });
    let scene = arm(changes);
    let mirror = |scene: &mut Scene| scene.elements.iter_mut().for_each(|element| element.mirror(Point::ZERO, true));
    let (mirrored, elbow) = (Edit::new("Mirror", &scene, mirror).unwrap().scene().clone(), tip(&scene, "upper", 1));
    assert_at(tip(&mirrored, "upper", 1), (-elbow.x, elbow.y));
    assert_at(tip(&mirrored, "lower", 1), (-30.0, 90.0));
}

#[test]
fn a_rigs_weights_are_solved_for_once_however_often_the_scene_is_evaluated() {
    let binding = |scene: &Evaluated| scene.rigging.bindings[2].clone().unwrap();
    let [straight, bent, softer] = [(0, 0.5), (40, 0.5), (0, 0.6)].map(|(rotation, softness)| {
        arm(json!({ "lower": { "rotation": rotation }, "skin": with(sleeve(), "softness", json!(softness)) }))
    });
    assert!(Arc::ptr_eq(&binding(&straight), &binding(&bent)) && !Arc::ptr_eq(&binding(&straight), &binding(&softer)));
}

#[test]
fn rigs_that_goals_tie_into_too_long_a_line_are_refused_in_any_order() {
    let rig = |index: u32| {
        let mut goal = json!({ "kind": "goal", "id": 1000 + index, "bone": index, "at": [5, 5] });
        if index > 0 {
            goal["attach"] = json!(index - 1);
        }
        [json!({ "kind": "bone", "id": index, "path": "M0 0 H9" }), goal]
    };
    let refusal =
        |elements: Vec<Value>| Scene::from_json(&json!({ "elements": elements }).to_string(), "rigs".as_ref()).err();
    assert!(refusal((0..20).flat_map(rig).collect()).is_none());
    assert!(refusal((0..200).flat_map(rig).collect()).unwrap().to_string().contains("limit of 64"));
    assert!(refusal((0..200).rev().flat_map(rig).collect()).unwrap().to_string().contains("limit of 64"));
}
