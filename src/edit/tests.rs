//! Retiming, and the other notes.

use kurbo::Point;
use serde_json::{Value, json};

use super::retime::Pick;
use crate::scene::clock::Clock;
use crate::scene::notes::hidden::Ids;
use crate::scene::{Frame, Scene};

fn load(frames: Frame, notes: Value) -> Result<Scene, String> {
    let document = json!({ "format": 2, "canvas": { "frames": frames }, "notes": notes });
    Scene::from_json(&document.to_string(), "test".as_ref()).map_err(|error| error.to_string())
}

fn plain(frames: Frame) -> Scene {
    load(frames, json!({})).unwrap()
}

fn times(scene: &Scene) -> Vec<f64> {
    scene.validate().unwrap();
    (1..=scene.last_frame(Clock::Output)).map(|frame| scene.take_time(frame)).collect()
}

#[test]
fn a_hold_moves_the_later_drawings_along_and_can_be_taken_back() {
    let mut scene = plain(6);
    scene.hold(3, 4);
    assert_eq!(times(&scene), [1.0, 2.0, 3.0, 3.0, 3.0, 3.0, 4.0, 5.0, 6.0]);
    scene.hold(9, 2);
    scene.hold(5, 1);
    assert_eq!(times(&scene), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 6.0]);
    assert_eq!(scene.canvas.frames, 6);
}

#[test]
fn an_odd_hold_on_twos_keeps_the_same_drawings() {
    let mut scene = plain(8);
    scene.export.step = 2.0.into();
    scene.hold(4, 3);
    assert_eq!(times(&scene), [1.0, 1.0, 3.0, 3.0, 3.0, 5.0, 5.0, 7.0, 7.0]);
}

#[test]
fn a_change_of_speed_keeps_both_ends_and_all_outside_its_range() {
    let mut scene = plain(7);
    scene.hasten([1, 7], 1.2);
    assert_eq!(times(&scene), [1.0, 2.2, 3.4, 4.6, 5.8, 7.0]);
    assert!((scene.speed([1, 6]) - 1.2).abs() < 1e-9);

    let mut scene = plain(5);
    scene.timeline.play = Some([2, 3]);
    scene.hasten([2, 3], 0.25);
    assert_eq!(times(&scene), [1.0, 2.0, 2.25, 2.5, 2.75, 3.0, 4.0, 5.0]);
    assert_eq!(scene.play_range(), [2, 6]);
}

#[test]
fn reversing_mirrors_the_drawings_and_their_holds() {
    for range @ [first, last] in [[1, 12], [2, 9], [5, 5], [5, 12]] {
        let mut scene = plain(9);
        scene.hold(4, 4);
        let mut expected = times(&scene);
        expected[first as usize - 1..last as usize].reverse();
        scene.reverse_time(range);
        assert_eq!(times(&scene), expected, "{range:?}");
    }
}

#[test]
fn picked_drawings_keep_their_order_and_lengths() {
    let mut scene = plain(24);
    [9.0, 2.0, 20.0, 5.5, 20.0].into_iter().for_each(|time| scene.toggle_pick(time, 2));
    scene.hold(3, 1);
    let picks = [(2.0, 2), (5.5, 1), (9.0, 2)].map(|(time, length)| Pick { time, length });
    assert_eq!(scene.picks().unwrap(), picks);
    assert_eq!((scene.output_frame(8), scene.take_span([1, 3])), (4, 2..=6));
}

#[test]
fn a_lap_is_the_same_part_of_the_take_at_any_speed() {
    for (last, value) in [(32, 16.5), (16, 16.0), (8, 15.0)] {
        let keys = json!([{ "frame": 1, "value": 1, "ease": "linear" }, { "frame": last, "value": value }]);
        let scene = load(16, json!({ "retime": { "keys": keys } })).unwrap();
        assert_eq!(scene.lap(&scene.exported_frames()), 1..=16);
    }
}

#[test]
fn a_dissolve_is_complete_on_an_in_between_whichever_way_time_runs() {
    let mut scene = plain(20);
    scene.set_picks(&[1.5, 6.0, 9.0, 17.5].map(|time| Pick { time, length: 1 }));
    scene.dissolve_between(3, 4);
    scene.dissolve_between(2, 1);
    assert_eq!(
        times(&scene).iter().map(|&time| scene.notes.dissolve.at(time)).collect::<Vec<_>>(),
        [1.0, 0.0, 0.0, 1.0]
    );
}

#[test]
fn the_camera_zooms_and_turns_about_the_middle_of_its_frame() {
    let scene = load(1, json!({ "camera": { "pan": [100, 0], "zoom": 2, "turn": 90 } })).unwrap();
    let right_edge = scene.canvas_from_picture(1) * Point::new(1920.0, 540.0);
    assert!(right_edge.distance(Point::new(1060.0, 1020.0)) < 1e-9);
}

#[test]
fn ids_are_written_as_runs() {
    let ids = Ids::of([9, 3, 4, 5, 4, 1 << 52]).unwrap();
    assert_eq!(String::from(ids.clone()), "3-5,9,4503599627370496");
    assert_eq!(String::from(ids.clone()).parse(), Ok(ids.clone()));
    assert_eq!((0..11).filter(|&id| ids.contains(id)).collect::<Vec<_>>(), [3, 4, 5, 9]);
}

#[test]
fn bad_notes_are_refused_by_place() {
    let piece =
        |ids: &str, flight| json!({ "hidden": [{ "particles": ids, "flight": flight, "frame": 1, "at": [0, 0] }] });
    for (notes, place) in [
        (json!({ "retime": 2 }), "notes.retime"),
        (json!({ "retime": { "keys": [{ "frame": 0, "value": 1 }] } }), "notes.retime.keys[0].frame"),
        (json!({ "retime": { "keys": [{ "frame": 1, "value": -4 }] } }), "notes.retime.keys[0].value"),
        (json!({ "dissolve": 1.5 }), "notes.dissolve"),
        (json!({ "camera": { "zoom": 0 } }), "notes.camera.zoom"),
        (piece("9-3", [1, 2]), "notes.hidden[0].particles"),
        (piece("3", [5, 2]), "notes.hidden[0].flight[1]"),
    ] {
        let error = load(4, notes).unwrap_err();
        assert!(error.contains(place), "{error}");
    }
}
