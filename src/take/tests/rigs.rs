use super::*;

fn arm(rotation: Value) -> [Value; 2] {
    [
        json!({ "kind": "bone", "id": "upper", "path": "M240 60 V180", "solid": false }),
        json!({ "kind": "bone", "id": "lower", "path": "M240 180 V330", "attach": "upper", "solid": false, "rotation": rotation }),
    ]
}

#[test]
fn a_hand_carries_a_cup_of_liquid_to_its_goal_without_spilling() {
    let [upper, lower] = arm(json!(0));
    let hand = json!({ "kind": "bone", "id": "hand", "path": "M240 330 h-10", "attach": "lower", "solid": false });
    let goal = json!({ "kind": "goal", "bone": "hand", "aim": 0, "at": keys(&[(1, json!([230, 300])), (20, json!([110, 200]))]) });
    let cup = json!({ "kind": "obstacle", "path": "M190 240 V330 H270 V240", "attach": "hand" });
    let drink = json!({ "kind": "body", "path": rect(195.0, 295.0, 265.0, 325.0), "attach": "hand" });
    let records = take(json!({ "elements": [upper, lower, hand, goal, cup, drink] }), 24);
    let in_cup =
        |particle: &Particle| (at(particle) - Vec2::new(110.0, 155.0)).abs().cmplt(Vec2::new(40.0, 45.0)).all();
    assert!(records[0].liquid.particles.len() > 150);
    assert_eq!(count(&records[23], in_cup), records[0].liquid.particles.len());
}

#[test]
fn a_hose_sprays_the_way_that_its_bone_points() {
    let [upper, lower] = arm(json!(90));
    let hose = json!({ "kind": "source", "at": [240, 280], "radius": 9, "velocity": [0, 300], "attach": "lower" });
    let records = take(json!({ "world": { "gravity": [0, 0] }, "elements": [upper, lower, hose] }), 5);
    assert_near(mean(&records[4], velocity).distance(Vec2::new(-300.0, 0.0)), 0.0, 10.0);
    assert_near(mean(&records[4], at).distance(Vec2::new(115.0, 180.0)), 0.0, 6.0);
}

#[test]
fn a_bone_or_a_bending_skin_sweeps_liquid_before_it_only_if_it_is_solid() {
    let swing = keys(&[(1, json!(0)), (7, json!(50))]);
    let skin = json!({ "kind": "skin", "path": rect(220.0, 50.0, 260.0, 340.0), "attach": "upper" });
    let swept = |bone_is_solid: bool, skin_is_solid: bool| {
        let ([upper, mut lower], mut skin) = (arm(swing.clone()), skin.clone());
        (lower["solid"], skin["solid"]) = (bone_is_solid.into(), skin_is_solid.into());
        let elements = json!([upper, lower, skin, body(disc(185.0, 290.0, 20.0))]);
        let records = take(json!({ "world": { "gravity": [0, 0] }, "elements": elements }), 6);
        assert_eq!(records[5].liquid.particles.len(), records[0].liquid.particles.len());
        mean(&records[5], at) - mean(&records[0], at)
    };
    assert_near(swept(false, false).length(), 0.0, 0.5);
    assert!(swept(true, false).x < -40.0 && swept(false, true).x < -40.0);
}

#[test]
fn a_source_on_a_float_goes_with_it_and_a_checkpoint_changes_nothing() {
    let boat = json!({ "kind": "float", "id": "boat", "path": rect(40.0, 200.0, 100.0, 230.0), "velocity": [480, 0] });
    let funnel = json!({ "kind": "source", "at": [70, 150], "radius": 9, "velocity": [0, -120], "attach": "boat" });
    let scene = scene(json!({ "world": { "gravity": [0, 0] }, "elements": [boat, funnel] }));
    let mut simulation = Simulation::new(scene.clone()).unwrap();
    record_of(&mut simulation, 5);
    let mut resumed = Simulation::resume(scene, &simulation.checkpoint());
    let record = record_of(&mut simulation, 11);
    assert_near(quantile(&record, 1.0, |particle| at(particle).x), 270.0, 12.0);
    assert_eq!(record_of(&mut resumed, 11), record);
}

#[test]
fn a_rig_gives_the_same_bits_in_any_order_of_the_list_and_up_to_the_frame_of_an_edit() {
    let elements = |last: i32| {
        let [upper, lower] = arm(json!(0));
        let mut at = keys(&[(1, json!([240, 320])), (4, json!([200, 300])), (8, json!([last, 300]))]);
        // A smooth stretch is shaped by the key after it too.
        at["keys"][0]["ease"] = "linear".into();
        let goal = json!({ "kind": "goal", "bone": "lower", "at": at, "solver": "fabrik" });
        let skin = json!({ "kind": "skin", "path": rect(225.0, 50.0, 255.0, 340.0), "attach": "upper" });
        vec![upper, lower, goal, skin, body(rect(120.0, 290.0, 360.0, 360.0))]
    };
    let [straight, edited] = [200, 280].map(|last| json!({ "elements": elements(last) }));
    let records = take(straight.clone(), 6);
    assert_eq!(take(json!({ "elements": Vec::from_iter(elements(200).into_iter().rev()) }), 6), records);
    assert_eq!(crate::evaluated::invalidation::first_invalidated(&scene(straight), &scene(edited.clone())), Some(5));
    let edited = take(edited, 5);
    assert!(edited[..4] == records[..4] && edited[4] != records[4]);
}
