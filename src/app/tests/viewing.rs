use super::*;
use crate::app::viewer::thumbnail;

const DROP: &str = r#"{ "kind": "body", "path": "M140 60 h40 v40 h-40 z", "velocity": [0, 300] }"#;

#[test]
fn a_tap_of_space_plays_and_holding_it_pans() {
    let mut desk = Desk::with(&[POOL]);
    let origin = |desk: &Desk| desk.on_screen(&[(0.0, 0.0)])[0];
    let (fitted, middle) = (origin(&desk), desk.rect("Drawing area").center());
    desk.harness.key_down(Key::Space);
    desk.sweep(PLAIN, &[middle, middle + egui::vec2(50.0, 20.0)]);
    desk.harness.key_up(Key::Space);
    desk.rest();
    assert!((origin(&desk) - fitted - egui::vec2(50.0, 20.0)).length() < 1.0);
    assert!(!desk.session().transport.playing && !desk.session().document.is_unsaved());

    let under_pen = |desk: &Desk| desk.session().viewport.canvas_from_screen() * widgets::to_point(middle);
    let (held, zoom) = (under_pen(&desk), desk.session().viewport.zoom);
    desk.harness.hover_at(middle);
    desk.harness.event(Event::Zoom(2.0));
    desk.rest();
    assert!(under_pen(&desk).distance(held) < 0.01 && desk.session().viewport.zoom == 2.0 * zoom);
    desk.key(Key::F);
    assert!(origin(&desk).distance(fitted) < 1.0);

    desk.key(Key::Space);
    desk.wait_until(|desk| desk.frame() > 12);
    desk.wait_until(|desk| desk.frame() < 12);
    desk.key(Key::Space);
    assert!(!desk.session().transport.playing);
}

#[test]
fn panels_keep_their_sizes_whatever_they_show() {
    let mut desk = Desk::with(&[POOL, WHIP, GLASS]);
    let canvas = desk.rect("Drawing area");
    for name in
        ["Row of whip", "Material tab", "Scene tab", "Export tab", "Graph", "Takes", "Dope sheet", "Obstacle", "Erase"]
    {
        desk.click(name);
        desk.pause();
        let now = desk.rect("Drawing area");
        assert!(
            now.min.distance(canvas.min) + now.max.distance(canvas.max) <= 2.0,
            "{name}: {canvas:?} became {now:?}"
        );
    }
}

#[test]
fn an_idle_window_stops_asking_to_be_repainted() {
    let mut desk = Desk::with(&[POOL, WHIP]);
    desk.wait_until(|desk| desk.viewer().simulated() == [[1, 24]]);
    let is_idle =
        |desk: &Desk| desk.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay == Duration::MAX;
    desk.wait_until(|desk| is_idle(desk) && !desk.viewer().is_simulating());
}

#[test]
fn the_canvas_holds_drawings_as_the_export_does() {
    let mut desk = Desk::with(&[DROP]);
    desk.click("Export tab");
    desk.enter("Hold each for", "2");
    let pictures = [3, 4, 5].map(|frame| {
        desk.go_to(frame);
        desk.picture()
    });
    assert!(pictures[0] == pictures[1] && pictures[1] != pictures[2]);
    let drawn = thumbnail::render(Scene::clone(&desk.scene()), 5, || false).unwrap();
    assert!(*pictures[2] == thumbnail::to_egui(&drawn));
}

#[test]
fn a_seamless_loop_is_previewed() {
    let mut desk = Desk::with(&[
        r#"{ "kind": "source", "at": [160, 20], "radius": 10, "velocity": [0, 200] }"#,
        r#"{ "kind": "sink", "path": "M0 150 H320 V180 H0 Z" }"#,
    ]);
    let opening = painted(&desk.picture());
    desk.click("Export tab");
    desk.enter("Frames", "1-8");
    desk.in_one_step(|desk| desk.click("Seamless loop"));
    assert_eq!(desk.scene().play_range(), [1, 8]);
    desk.wait_until(|desk| !desk.viewer().is_closing_loop());
    assert!(painted(&desk.picture()) > opening + 500, "the stream should already run on the loop's first frame");
}

#[test]
fn what_a_loop_cannot_close_is_named_for_as_long_as_it_cannot() {
    let mut desk = Desk::with(&[POOL, &ROCK.replace("\"path\"", "\"active\": [5, 24], \"path\"")]);
    desk.click("Export tab");
    desk.enter("Frames", "1-8");
    desk.click("Seamless loop");
    desk.wait_until(|desk| desk.has("\"rock\" can't close the loop"));
    desk.click("Mute rock");
    desk.wait_until(|desk| !desk.viewer().is_closing_loop());
    desk.rest();
    assert!(!desk.has("close the loop"));
}

#[test]
fn the_onion_skin_shows_drawings_on_both_sides() {
    let mut desk = Desk::with(&[DROP]);
    desk.go_to(2);
    desk.key(Key::N);
    desk.wait_until(|desk| desk.viewer().skins().count() == 3);
    desk.go_to(6);
    desk.wait_until(|desk| desk.viewer().skins().count() == 4);
    desk.key(Key::N);
    assert_eq!(desk.viewer().skins().count(), 0);
}

#[test]
fn a_ghost_runs_ahead_of_the_pen_and_leaves_the_take_alone() {
    let mut desk = Desk::with(&[POOL]);
    desk.wait_until(|desk| desk.viewer().simulated() == [[1, 24]]);
    desk.hold(PLAIN, &desk.on_screen(&[(40.0, 160.0), (200.0, 40.0)]));
    desk.wait_until(|desk| desk.viewer().skins().count() == 3);
    desk.key(Key::Escape);
    desk.lift();
    assert_eq!((desk.viewer().skins().count(), desk.viewer().simulated()), (0, vec![[1, 24]]));
}

#[test]
fn a_draft_is_coarser_but_is_not_an_edit() {
    let mut desk = Desk::with(&[POOL]);
    desk.key(Key::Q);
    desk.picture();
    assert_eq!(desk.viewer().record(1).unwrap().liquid.spacing, 8.0);
    assert!(!desk.session().document.is_unsaved());
}

#[test]
fn a_take_is_picked_from_the_strip() {
    let mut desk = Desk::with(&[POOL, DROP]);
    desk.go_to(12);
    let first = desk.picture();
    desk.click("Takes");
    desk.wait_until(|desk| desk.app().view.timeline.takes.pictures.iter().all(Option::is_some));
    desk.in_one_step(|desk| desk.choose("More takes", "Take 7"));
    assert_eq!(desk.scene().world.seed, 7);
    assert!(desk.picture() != first);
}

#[test]
fn pictures_that_outlive_a_new_stroke_are_what_a_fresh_drawing_gives() {
    let mut desk = Desk::with(&[POOL, DROP]);
    let picture_of = |desk: &mut Desk, frame| {
        desk.apply(Action::StopOn(frame));
        desk.picture()
    };
    let before = [6, 5].map(|frame| picture_of(&mut desk, frame));
    let line = desk.on_screen(&[(40.0, 170.0), (80.0, 140.0), (120.0, 100.0)]);
    desk.sweep(PLAIN, &line);
    let after = [5, 6].map(|frame| picture_of(&mut desk, frame));
    assert!(Arc::ptr_eq(&before[1], &after[0]) && before[0] != after[1]);
    desk.harness.state_mut().view.viewer.forget_pictures();
    assert!(after == [5, 6].map(|frame| picture_of(&mut desk, frame)));
}
