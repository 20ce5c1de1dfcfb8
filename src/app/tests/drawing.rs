use super::*;
use crate::app::session::tool_settings::Brush;

#[test]
fn the_first_scribble_pours_and_plays_from_its_frame() {
    let mut desk = Desk::with(&[]);
    desk.go_to(5);
    desk.in_one_step(|desk| desk.draw(&[(40.0, 120.0), (120.0, 60.0), (260.0, 50.0)]));
    assert!(desk.stroke("stroke").feed && desk.session().transport.playing);
    assert_eq!(desk.element("stroke").common.active, Some([5, 18]));
    desk.wait_until(|desk| desk.frame() > 6);
    desk.go_to(8);
    assert!(painted(&desk.picture()) > 500);
}

#[test]
fn each_brush_sets_its_strokes_fields() {
    let mut desk = Desk::with(&[POOL]);
    desk.in_one_step(|desk| desk.draw(&[(40.0, 160.0), (200.0, 40.0)]));
    assert_eq!(Brush::of(&desk.stroke("stroke")), Brush::Carry);
    desk.click("Nudge brush");
    desk.click("Pen");
    desk.click("A nudge only turns the flow");
    desk.key(Key::Escape);
    desk.key(Key::OpenBracket);
    desk.draw(&[(60.0, 160.0), (200.0, 60.0)]);
    let nudge = desk.stroke("stroke 2");
    assert_eq!([nudge.pull, nudge.lift, nudge.wildness, nudge.width].map(|dial| *dial.first()), [0.0, 0.0, 0.0, 66.0]);
    assert!(nudge.collide && nudge.keep_speed && !nudge.feed);
    desk.key(Key::Num3);
    desk.draw(&[(80.0, 160.0), (200.0, 80.0)]);
    assert_eq!(Brush::of(&desk.stroke("stroke 3")), Brush::Pour);
}

#[test]
fn pace_pressure_and_the_gestures_time_shape_a_stroke() {
    let mut desk = Desk::with(&[POOL]);
    for name in [
        "Pen",
        "Speed follows the pen's pace",
        "Width follows the pen's pressure",
        "Draws itself on, as fast as it was drawn",
    ] {
        desk.click(name);
    }
    desk.key(Key::Escape);
    let places = desk.on_screen(&Vec::from_iter((0..=30).map(|step| (20.0 + 0.3 * f64::from(step * step), 60.0))));
    desk.hold(PLAIN, &places[..1]);
    for (step, &pos) in places.iter().enumerate() {
        let (device_id, id, force) = (egui::TouchDeviceId(0), egui::TouchId(0), Some(1.0 - step as f32 / 30.0));
        let touch = Event::Touch { device_id, id, phase: egui::TouchPhase::Move, pos, force };
        desk.harness.input_mut().events.extend([touch, Event::PointerMoved(pos)]);
        desk.harness.step();
    }
    desk.lift();
    let stroke = desk.stroke("stroke");
    assert!(stroke.speed_along.at(0.9) > 2.0 * stroke.speed_along.at(0.1), "{:?}", stroke.speed_along);
    assert!(stroke.width_along.at(0.1) > 2.0 * stroke.width_along.at(0.9), "{:?}", stroke.width_along);
    assert!((11.0..=13.0).contains(&stroke.draw_on), "half a second is 12 frames, not {}", stroke.draw_on);
}

#[test]
fn each_tool_draws_its_kind_in_one_step() {
    let mut desk = Desk::with(&[]);
    desk.click("Body");
    desk.in_one_step(|desk| desk.draw(&[(2.0, 140.0), (160.0, 140.0), (318.0, 140.0)]));
    desk.assert_bounds("body", [0.0, 140.0, 320.0, 180.0]);
    desk.go_to(6);
    desk.in_one_step(|desk| desk.draw(&[(100.0, 50.0)]));
    desk.assert_bounds("body 2", [60.0, 10.0, 140.0, 90.0]);
    assert_eq!(desk.element("body 2").span(1)[0], 6);

    desk.click("Source");
    desk.in_one_step(|desk| desk.draw(&[(200.0, 50.0), (240.0, 50.0)]));
    let Kind::Source(source) = desk.element("source").kind else { panic!() };
    assert_eq!((*source.at.first(), *source.velocity.first()), ([200.0, 50.0], [200.0, 0.0]));

    for (tool, figure, name) in
        [("Obstacle", "Line", "obstacle"), ("Sink", "Rectangle", "sink"), ("Target", "Ellipse", "target")]
    {
        desk.click(tool);
        desk.click(figure);
        desk.in_one_step(|desk| desk.draw(&[(30.0, 30.0), (200.0, 20.0), (90.0, 70.0)]));
        desk.assert_bounds(name, [30.0, 30.0, 90.0, 70.0]);
    }
    let area = |name| desk.posed(name).line(1).unwrap().area().abs();
    assert!((area("target") / area("sink") - std::f64::consts::FRAC_PI_4).abs() < 0.01);
    assert_eq!(desk.element("obstacle").common.active, None);
}

#[test]
fn a_freehand_shape_closes_when_it_ends_near_its_start() {
    let mut desk = Desk::with(&[]);
    desk.key(Key::O);
    desk.draw(&[(100.0, 50.0), (160.0, 50.0), (160.0, 110.0), (100.0, 110.0), (100.0, 53.0)]);
    desk.draw(&[(200.0, 50.0), (200.0, 110.0), (260.0, 110.0), (260.0, 50.0)]);
    let is_closed = |name| desk.posed(name).line(1).unwrap().to_svg().ends_with('Z');
    assert!(is_closed("obstacle") && !is_closed("obstacle 2"));
}

#[test]
fn escape_cancels_a_gesture_for_good() {
    let mut desk = Desk::with(&[POOL]);
    let (before, places) = (desk.scene(), desk.on_screen(&[(40.0, 160.0), (200.0, 40.0), (260.0, 90.0)]));
    desk.hold(PLAIN, &places[..2]);
    assert_eq!(desk.session().scene().elements.len(), 2);
    desk.key(Key::Escape);
    desk.harness.hover_at(places[2]);
    desk.lift();
    assert_eq!((desk.scene(), desk.session().document.history.undo_label()), (before, None));
}

#[test]
fn a_whole_gesture_within_one_frame_of_the_window_is_kept() {
    let mut desk = Desk::with(&[POOL]);
    let places = desk.on_screen(&[(40.0, 160.0), (150.0, 40.0), (260.0, 160.0)]);
    let button = |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: PLAIN };
    let events = [
        button(places[0], true),
        Event::PointerMoved(places[1]),
        Event::PointerMoved(places[2]),
        button(places[2], false),
    ];
    desk.harness.input_mut().events.extend(events);
    desk.rest();
    desk.assert_bounds("stroke", [40.0, 40.0, 260.0, 160.0]);
}

#[test]
fn drawing_while_it_plays_starts_on_the_frame_where_the_pen_came_down() {
    let mut desk = Desk::with(&[POOL]);
    desk.key(Key::Space);
    desk.wait_until(|desk| (3..9).contains(&desk.frame()));
    let places = desk.on_screen(&[(40.0, 160.0), (200.0, 40.0)]);
    desk.hold(PLAIN, &places[..1]);
    let began = desk.frame();
    desk.wait_until(|desk| desk.frame() > began + 2);
    desk.harness.hover_at(places[1]);
    desk.lift();
    assert_eq!(desk.element("stroke").span(1)[0], began);
    assert!(desk.session().transport.playing);
}

#[test]
fn the_eraser_takes_what_it_crosses_or_clicks_and_spares_what_is_locked() {
    let mut desk = Desk::with(&[POOL, WHIP, ROCK, GLASS]);
    desk.click("Lock glass");
    desk.key(Key::E);
    desk.in_one_step(|desk| desk.draw(&[(130.0, 30.0), (130.0, 110.0), (20.0, 110.0)]));
    assert_eq!(desk.names(), ["pool", "glass"]);
    desk.in_one_step(|desk| desk.draw(&[(200.0, 165.0)]));
    assert_eq!(desk.names(), ["glass"]);
}

#[test]
fn a_stroke_that_catches_nothing_says_so_and_can_be_made_to_pour() {
    let mut desk = Desk::with(&[POOL]);
    desk.draw(&[(40.0, 30.0), (200.0, 30.0)]);
    desk.wait_until(|desk| desk.has("has no effect") && desk.has("Make it pour"));
    desk.rest();
    desk.in_one_step(|desk| desk.click("Make it pour"));
    desk.wait_until(|desk| desk.viewer().simulated() == [[1, 24]]);
    desk.rest();
    assert!(!desk.viewer().is_dry(&desk.element("stroke").id));
}

#[test]
fn a_line_across_a_cup_fills_it_to_that_line() {
    let cup = r#"{ "kind": "obstacle", "path": "M120 60 V140 H200 V60", "thickness": 6 }"#;
    // One overshoots both walls, and one stops short of them.
    for line in [[(112.0, 100.0), (160.0, 101.0), (209.0, 100.0)], [(126.0, 100.0), (160.0, 101.0), (194.0, 100.0)]] {
        let mut desk = Desk::with(&[cup]);
        desk.key(Key::L);
        desk.in_one_step(|desk| desk.draw(&line));
        desk.picture();
        desk.rest();
        let record = desk.viewer().record(1).unwrap();
        let is_in_cup = |[x, y]: [f32; 2]| (120.0..200.0).contains(&x) && (99.0..140.0).contains(&y);
        assert!(
            record.liquid.particles.iter().all(|particle| is_in_cup(particle.position)) && !desk.has("has no effect")
        );
        let area = record.liquid.particles.len() as f32 * record.liquid.spacing.powi(2);
        assert!((area / (74.0 * 37.0) - 1.0).abs() < 0.15, "{area}");
    }
}

#[test]
fn an_element_that_can_have_no_effect_says_why_until_it_is_moved() {
    let mut desk = Desk::with(&[ROCK, r#"{ "kind": "source", "at": [130, 110], "radius": 6 }"#]);
    desk.click("Row of source");
    desk.rest();
    assert!(desk.has("has no effect") && desk.has("inside a solid"));
    desk.enter("At y", "40");
    desk.rest();
    assert!(!desk.has("has no effect"));
}

#[test]
fn random_pen_and_key_events_never_break_the_scene_or_its_undo() {
    use crate::geom::random::{mix, unit};
    let keys = [
        Key::V,
        Key::A,
        Key::R,
        Key::W,
        Key::B,
        Key::L,
        Key::S,
        Key::O,
        Key::T,
        Key::E,
        Key::K,
        Key::M,
        Key::I,
        Key::Period,
        Key::End,
        Key::Delete,
        Key::Escape,
        Key::Num6,
        Key::Num4,
    ];
    let mut desk = Desk::with(&[POOL, WHIP, ROCK, GLASS]);
    let before = desk.scene();
    let area = desk.rect("Drawing area").union(desk.rect("Span of glass"));
    for step in 0..150 {
        let held = [PLAIN, PLAIN, SHIFT, CTRL][(mix(step, 0) % 4) as usize];
        desk.chord(if held == CTRL { PLAIN } else { held }, keys[(mix(step, 1) % keys.len() as u64) as usize]);
        let place = |index: u64| area.lerp_inside(egui::vec2(unit(step, 2 * index + 3), unit(step, 2 * index + 4)));
        desk.sweep(held, &Vec::from_iter((0..=mix(step, 2) % 3).map(place)));
        desk.scene().validate().unwrap();
    }
    let history = &mut desk.harness.state_mut().session.document.history;
    let steps = std::iter::from_fn(|| history.undo_label().is_some().then(|| history.undo())).count();
    assert!(steps > 30, "{steps}");
    assert_eq!(desk.scene(), before);
}
