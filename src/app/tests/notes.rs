use super::*;
use crate::edit::keying::Keys;
use crate::scene::clock::Clock;

const DROP: &str = r#"{ "kind": "body", "name": "drop", "path": "M150 20 h20 v20 h-20 z" }"#;

impl Desk {
    /// The take's time on each frame of the output.
    fn times(&self) -> Vec<f64> {
        let scene = self.scene();
        (1..=scene.last_frame(Clock::Output)).map(|frame| scene.take_time(frame)).collect()
    }

    fn seek(&mut self, position: Frame) {
        self.enter("Current frame", &position.to_string());
    }

    /// The painted pixels above the pool.
    fn painted_in_the_air(&mut self) -> usize {
        let picture = self.picture();
        picture.pixels()[..picture.width() * picture.height() * 3 / 4].iter().filter(|pixel| pixel.a() > 0).count()
    }

    fn hide(&mut self, gesture: &[(f64, f64)]) {
        self.key(Key::X);
        self.in_one_step(|desk| {
            desk.draw(gesture);
            desk.wait_until(|desk| !desk.scene().notes.hidden.is_empty());
        });
    }
}

#[test]
fn a_drawing_is_held_without_simulating_again() {
    let mut desk = Desk::with(&[POOL, DROP]);
    desk.wait_until(|desk| desk.viewer().simulated() == [[1, 24]]);
    let record = desk.viewer().record(20).unwrap();
    let [peak, next] = [6, 7].map(|frame| (desk.seek(frame), desk.picture()).1);
    desk.seek(6);
    desk.click("Notes tab");
    desk.in_one_step(|desk| desk.enter("Hold", "3"));
    desk.in_one_step(|desk| desk.chord(SHIFT, Key::H));
    assert_eq!(desk.times()[4..11], [5.0, 6.0, 6.0, 6.0, 6.0, 7.0, 8.0]);
    desk.seek(9);
    assert!(desk.picture() == peak && desk.has("frame 9 of 27") && desk.has("frame 6 of 24"));
    desk.key(Key::Period);
    assert!(desk.picture() == next && desk.frame() == 7);
    assert!(Arc::ptr_eq(&record, &desk.viewer().record(20).unwrap()));
}

#[test]
fn the_speed_changes_and_time_reverses_in_a_click() {
    let mut desk = Desk::with(&[DROP]);
    desk.click("Notes tab");
    desk.in_one_step(|desk| desk.click("+20%"));
    assert_eq!((desk.times().len(), desk.times()[19]), (20, 24.0));
    desk.in_one_step(|desk| desk.enter("Shot speed", "25"));
    assert_eq!(desk.times()[..3], [1.0, 1.25, 1.5]);
    let pictures = [21, 22, 25].map(|frame| (desk.seek(frame), desk.picture()).1);
    assert!(pictures[0] != pictures[1] && pictures[1] != pictures[2]);
    desk.in_one_step(|desk| desk.click("Reverse"));
    assert_eq!(desk.times()[..2], [24.0, 23.75]);
    desk.in_one_step(|desk| desk.click("Reset"));
    assert_eq!(desk.scene().notes.retime, None);
}

#[test]
fn each_ruler_scrubs_its_own_clock_and_edits_land_on_theirs() {
    let mut desk = Desk::with(&[WHIP]);
    desk.click("Notes tab");
    desk.enter("Shot speed", "50");
    let clocks = |desk: &Desk| (desk.session().transport.output, desk.frame(), desk.session().transport.clock);
    let place = |desk: &Desk, ruler: &str| desk.rect(ruler).shrink(6.0).lerp_inside(egui::vec2(10.5 / 47.0, 0.5));
    desk.sweep(PLAIN, &[place(&desk, "The take's ruler")]);
    assert_eq!(clocks(&desk), (21, 11, Clock::Take));
    desk.sweep(PLAIN, &[place(&desk, "Ruler")]);
    assert_eq!(clocks(&desk), (11, 6, Clock::Output));
    desk.click("Key Zoom");
    desk.click("Key Dissolve");
    assert_eq!((desk.scene().notes.camera.zoom.frames(), desk.scene().notes.dissolve.frames()), (vec![11], vec![6]));
}

#[test]
fn drawings_are_picked_along_the_take_or_evenly_and_given_lengths() {
    let mut desk = Desk::with(&[DROP]);
    for frame in [9, 3, 15] {
        desk.seek(frame);
        desk.key(Key::J);
    }
    desk.in_one_step(|desk| desk.enter("Drawing 2 length", "3"));
    desk.in_one_step(|desk| desk.enter("Drawing 3 frame", "15.5"));
    desk.in_one_step(|desk| desk.click("Remove drawing 1"));
    assert_eq!(desk.times(), [9.0, 9.0, 9.0, 15.5, 15.5]);
    desk.click("Reset");
    desk.in_one_step(|desk| desk.click("Evenly"));
    let picks = desk.scene().picks().unwrap();
    assert_eq!((picks.len(), picks[0].time, picks[11].time), (12, 1.0, 24.0));
}

#[test]
fn a_click_hides_a_drop_until_it_lands_and_another_brings_it_back() {
    let mut desk = Desk::with(&[POOL, DROP]);
    desk.seek(3);
    desk.hide(&[(160.0, 32.0)]);
    let [first, last] = desk.scene().notes.hidden[0].flight;
    assert!(first == 1 && (15..=17).contains(&last), "it lands 0.66 s in, not on {last}");
    for frame in [1, 12, 3] {
        desk.seek(frame);
        assert_eq!(desk.painted_in_the_air(), 0);
    }
    desk.in_one_step(|desk| desk.draw(&[(160.0, 32.0)]));
    assert!(desk.painted_in_the_air() > 200);
    desk.pause();
    desk.draw(&[(40.0, 170.0)]);
    desk.wait_until(|desk| desk.has("main body"));
    assert!(desk.scene().notes.hidden.is_empty());
}

#[test]
fn a_lassoed_piece_goes_stale_with_an_earlier_edit_and_not_with_a_later_one() {
    let mut desk = Desk::with(&[POOL, DROP, WHIP]);
    desk.seek(3);
    desk.hide(&[(130.0, 8.0), (190.0, 8.0), (190.0, 52.0), (130.0, 52.0)]);
    assert_eq!(desk.painted_in_the_air(), 0);
    desk.click("Mute whip");
    desk.picture();
    assert!(!desk.has("stale"));
    desk.click("Row of drop");
    desk.enter("Velocity x", "200");
    desk.wait_until(|desk| desk.has("on frame 3 is stale"));
    desk.click("Show the notes");
    assert!(desk.has("Piece 1: stale"));
    desk.in_one_step(|desk| desk.click("Bring back piece 1"));
}

#[test]
fn a_shot_is_made_to_grow_from_nothing_and_end_on_nothing() {
    let mut desk = Desk::with(&[POOL]);
    desk.click("Notes tab");
    desk.seek(14);
    let whole = painted(&desk.picture());
    desk.in_one_step(|desk| desk.click("Go to nothing"));
    desk.seek(6);
    desk.in_one_step(|desk| desk.click("Grow on"));
    let [first, middle, late, last] = [1, 14, 19, 24].map(|frame| (desk.seek(frame), painted(&desk.picture())).1);
    assert!((first, middle, last) == (0, whole, 0) && (1..whole).contains(&late), "{first} {middle} {late} {last}");
}

#[test]
fn the_camera_is_zoomed_turned_and_panned_on_the_canvas() {
    let mut desk = Desk::with(&[POOL]);
    desk.key(Key::C);
    desk.in_one_step(|desk| desk.draw(&[(320.0, 180.0), (240.0, 135.0)]));
    desk.in_one_step(|desk| desk.draw_holding(SHIFT, &[(160.0, 54.0), (196.0, 54.0)]));
    desk.chord(SHIFT, Key::K);
    desk.seek(12);
    desk.in_one_step(|desk| desk.draw(&[(150.0, 100.0), (210.0, 80.0)]));
    let camera = desk.scene().notes.camera.clone();
    assert!((camera.zoom.first() - 2.0).abs() < 0.02 && *camera.turn.first() == 45.0, "{camera:?}");
    let [x, y] = camera.pan.at(12.0);
    assert!(camera.pan.frames() == [1, 12] && (x - 60.0).hypot(y + 20.0) < 0.5, "{camera:?}");
    assert!(desk.has("Key of camera on 12"));
}

#[test]
fn the_reference_is_moved_and_scaled_on_the_canvas() {
    let mut desk = Desk::with(&[POOL]);
    let picture = desk.folder.path().join("plate.png");
    image::RgbaImage::new(16, 9).save(&picture).unwrap();
    desk.drop_file(&picture);
    desk.chord(SHIFT, Key::C);
    desk.chord(SHIFT, Key::K);
    desk.seek(8);
    desk.in_one_step(|desk| desk.draw(&[(320.0, 180.0), (240.0, 135.0)]));
    desk.in_one_step(|desk| desk.draw(&[(150.0, 100.0), (110.0, 100.0)]));
    let reference = desk.scene().reference.clone().unwrap();
    assert_eq!((reference.scale.frames(), reference.offset.frames()), (vec![1, 8], vec![1, 8]));
    assert!((reference.scale.at(8.0) - 0.5).abs() < 0.01 && (reference.offset.at(8.0)[0] + 40.0).abs() < 0.5);
}
