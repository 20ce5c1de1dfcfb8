use super::*;
use crate::geom::nodes;

fn with_selected(name: &str) -> Desk {
    let mut desk = Desk::with(&[POOL, WHIP, ROCK]);
    desk.click(&format!("Row of {name}"));
    desk.key(Key::V);
    desk
}

fn node_count(desk: &Desk, name: &str) -> usize {
    nodes::chains(&desk.posed(name).line(1).unwrap())[0].nodes.len()
}

#[test]
fn handles_move_scale_and_turn_about_a_pivot_that_can_be_placed() {
    let mut desk = with_selected("rock");
    let grab = desk.session().viewport.grab();
    desk.in_one_step(|desk| desk.draw(&[(110.0, 100.0), (140.0, 90.0)]));
    desk.assert_bounds("rock", [130.0, 80.0, 190.0, 120.0]);
    desk.in_one_step(|desk| desk.draw(&[(190.0 + grab, 120.0 + grab), (175.0 + grab / 2.0, 110.0 + grab / 2.0)]));
    desk.assert_bounds("rock", [145.0, 90.0, 175.0, 110.0]);
    desk.in_one_step(|desk| desk.draw_holding(CTRL, &[(160.0, 100.0), (160.0, 110.0)]));
    desk.assert_bounds("rock", [145.0, 90.0, 175.0, 110.0]);
    desk.in_one_step(|desk| desk.draw_holding(SHIFT, &[(160.0, 90.0 - 3.5 * grab), (220.0, 112.0)]));
    desk.assert_bounds("rock", [160.0, 95.0, 180.0, 125.0]);
}

#[test]
fn a_sources_arrow_sets_its_velocity() {
    let mut desk = Desk::with(&[r#"{ "kind": "source", "at": [100, 50], "radius": 10, "velocity": [300, 0] }"#]);
    desk.key(Key::V);
    desk.draw(&[(100.0, 50.0)]);
    desk.in_one_step(|desk| desk.draw(&[(160.0, 50.0), (100.0, 130.0)]));
    let Kind::Source(source) = desk.element("source").kind else { panic!() };
    assert_eq!(*source.velocity.first(), [0.0, 400.0]);
}

#[test]
fn a_box_selects_many_to_duplicate_mirror_and_delete() {
    let mut desk = with_selected("pool");
    desk.draw(&[(20.0, 20.0), (120.0, 100.0)]);
    assert_eq!(desk.session().selection.elements, ["whip", "rock"].map(|name| desk.element(name).id).into());
    desk.in_one_step(|desk| desk.click("Mirror left to right"));
    desk.assert_bounds("rock", [160.0, 90.0, 220.0, 130.0]);
    desk.in_one_step(|desk| desk.click("Mirror top to bottom"));
    desk.assert_bounds("whip", [60.0, 130.0, 260.0, 130.0]);
    desk.in_one_step(|desk| desk.chord(CTRL, Key::D));
    assert_eq!(desk.names(), ["pool", "whip", "rock", "whip 2", "rock 2"]);
    desk.in_one_step(|desk| desk.key(Key::Delete));
    assert_eq!(desk.names(), ["pool", "whip", "rock"]);
}

#[test]
fn elements_paste_into_another_scene_with_their_liquid() {
    let mut from = Desk::with(&[]);
    from.click("Material tab");
    from.click("Make a copy");
    from.draw(&[(40.0, 40.0), (200.0, 40.0)]);
    from.harness.event(Event::Copy);
    from.harness.step();
    let [egui::OutputCommand::CopyText(text)] = &from.harness.output().platform_output.commands[..] else { panic!() };
    let mut to = Desk::with(&[POOL]);
    to.in_one_step(|desk| {
        desk.harness.event(Event::Paste(text.clone()));
        desk.rest();
    });
    assert_eq!(to.stroke("water 2 stroke"), from.stroke("water 2 stroke"));
    assert_eq!(to.scene().material_index("water 2"), Some(1));
}

#[test]
fn nodes_are_moved_added_smoothed_and_removed() {
    let mut desk = with_selected("whip");
    desk.key(Key::A);
    desk.in_one_step(|desk| (0..2).for_each(|_| desk.draw(&[(160.0, 60.0)])));
    assert_eq!(node_count(&desk, "whip"), 3);
    desk.in_one_step(|desk| desk.draw(&[(160.0, 60.0), (160.0, 20.0)]));
    desk.assert_bounds("whip", [60.0, 20.0, 260.0, 60.0]);
    desk.in_one_step(|desk| (0..2).for_each(|_| desk.draw(&[(160.0, 20.0)])));
    let handles = |desk: &Desk| nodes::chains(&desk.posed("whip").line(1).unwrap())[0].nodes[1].handles;
    let ahead = handles(&desk)[1];
    desk.in_one_step(|desk| desk.draw(&[ahead.into(), (190.0, 40.0)]));
    assert!(handles(&desk)[0].y < 10.0, "the other handle swings with it");
    desk.in_one_step(|desk| desk.draw_holding(CTRL, &[(160.0, 20.0)]));
    assert_eq!(node_count(&desk, "whip"), 2);
}

#[test]
fn a_line_is_redrawn_in_part_and_reversed() {
    let mut desk = with_selected("whip");
    desk.key(Key::R);
    desk.in_one_step(|desk| desk.draw(&[(120.0, 60.0), (140.0, 20.0), (180.0, 20.0), (200.0, 60.0)]));
    desk.assert_bounds("whip", [60.0, 20.0, 260.0, 60.0]);
    desk.in_one_step(|desk| desk.chord(SHIFT, Key::R));
    assert_eq!(desk.stroke("whip").path.first().points().next(), Some((260.0, 60.0).into()));
}

#[test]
fn redrawing_a_closed_shape_replaces_the_side_that_was_drawn_over() {
    // The top has far more nodes than the rest.
    let ripples = "l10 -6 l10 6 ".repeat(10);
    let mut desk = Desk::with(&[&format!(r#"{{ "kind": "target", "path": "M60 80 {ripples} V150 H60 Z" }}"#)]);
    desk.key(Key::R);
    desk.in_one_step(|desk| desk.draw(&[(60.0, 90.0), (90.0, 40.0), (230.0, 40.0), (260.0, 90.0)]));
    let shape = desk.posed("target").outline(1);
    assert!([(160.0, 50.0), (160.0, 80.0), (160.0, 145.0)].into_iter().all(|point| shape.contains(point.into())));
}

#[test]
fn width_and_speed_are_dragged_at_a_point() {
    let mut desk = with_selected("whip");
    desk.key(Key::W);
    desk.in_one_step(|desk| desk.draw(&[(180.0, 50.0), (180.0, 40.0)]));
    let width = desk.stroke("whip").width_along;
    assert!((width.at(0.6) - 2.0).abs() < 0.05 && width.at(0.2) == 1.0, "{width:?}");
    desk.click("Drag speed");
    desk.in_one_step(|desk| desk.draw(&[(100.0, 52.0), (100.0, 57.0)]));
    let speed = desk.stroke("whip").speed_along;
    assert!(speed.at(0.2) < 0.8 && speed.at(0.6) == 1.0, "{speed:?}");
}

#[test]
fn a_keyed_shape_blends_between_its_poses() {
    let mut desk = with_selected("whip");
    desk.go_to(5);
    desk.in_one_step(|desk| desk.click("Key Shape"));
    desk.go_to(9);
    desk.click("Edit its nodes");
    desk.in_one_step(|desk| desk.draw(&[(260.0, 60.0), (260.0, 20.0)]));
    desk.go_to(7);
    desk.assert_bounds("whip", [60.0, 40.0, 260.0, 60.0]);
}

#[test]
fn auto_key_makes_a_move_whose_keys_can_be_dragged_on_the_canvas() {
    let mut desk = with_selected("rock");
    desk.click("Auto-key");
    desk.go_to(11);
    desk.in_one_step(|desk| desk.draw(&[(110.0, 100.0), (210.0, 100.0)]));
    desk.in_one_step(|desk| desk.draw(&[(130.0, 110.0), (130.0, 30.0)]));
    desk.assert_bounds("rock", [200.0, 90.0, 260.0, 130.0]);
    desk.go_to(6);
    desk.assert_bounds("rock", [150.0, 50.0, 210.0, 90.0]);
}
