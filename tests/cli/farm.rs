use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::shot::{AWKWARD, PLASH, Shot, assert_mentions};

fn tasks(shot: &Shot) -> Value {
    shot.json("shot.job.json")["steps"][0]["parameterSpace"]["taskParameterDefinitions"][0]["range"].clone()
}

#[test]
fn a_sequence_is_split_into_ranges_and_a_loop_or_a_single_file_is_not() {
    let shot = Shot::splash(json!({ "export": { "frames": "1-6,9-12" } }));
    shot.plash(&["farm", "shot.plash", "--chunk", "4"]).unwrap();
    assert_eq!(tasks(&shot), json!(["1-4", "5-6,9-10", "11-12"]));
    let messages = shot.plash(&["farm", "shot.plash", "--chunk", "4", "--render-to", "../elsewhere/a.gif"]).unwrap();
    assert_mentions(&messages, &["OutputFolder", "elsewhere"]);
    assert_eq!(tasks(&shot), json!(["1-6,9-12"]));
    let shot = Shot::splash(json!({ "export": { "loop": true } }));
    shot.plash(&["farm", "shot.plash", "--chunk", "4"]).unwrap();
    assert_eq!(tasks(&shot), json!(["1-12"]));
}

/// Renders the whole shot, and then each range in a run of its own. Returns the SVG of every frame as one text.
pub fn assert_ranges_equal_the_whole(shot: &Shot, ranges: &[&str]) -> String {
    for format in ["png", "svg"] {
        shot.render(&format!("whole-{format}/f.####.{format}"), "").unwrap();
        for range in ranges {
            shot.render(&format!("ranges-{format}/f.####.{format}"), &format!("--frames {range}")).unwrap();
        }
        assert!(shot.contents(&format!("ranges-{format}")) == shot.contents(&format!("whole-{format}")), "{format}");
    }
    String::from_iter(shot.contents("whole-svg").into_iter().map(|(_, bytes)| String::from_utf8(bytes).unwrap()))
}

#[test]
fn ranges_that_cut_through_a_splash_equal_a_whole_render_from_the_side_and_from_above() {
    for tilt in [0, 20] {
        let shot = Shot::splash(json!({ "canvas": { "frames": 16, "tilt": tilt } }));
        assert!(assert_ranges_equal_the_whole(&shot, &["13-16", "10-12", "1-9"]).contains("near-splash"));
    }
}

#[test]
fn a_take_frozen_in_format_1_goes_on_to_splash_alike_in_any_range() {
    let shot = Shot::splash(json!({}));
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen-1").read_dir().unwrap().flatten() {
        fs::copy(file.path(), shot.path(file.file_name().to_str().unwrap())).unwrap();
    }
    let mut scene = shot.json("shot.plash");
    scene["canvas"]["frames"] = json!(14);
    shot.write("shot.plash", scene.to_string());
    assert!(assert_ranges_equal_the_whole(&shot, &["10-14", "4-9", "1-3"]).contains("near-splash"));
}

#[test]
#[ignore = "needs openjd"]
fn the_job_run_by_openjd_equals_a_single_run() {
    let shot = Shot::splash(json!({ "export": { "step": 2, "start_number": 1001 } }));
    shot.plash(&["farm", "shot.plash", "--chunk", "5", "--render-to", &format!("{AWKWARD}/{AWKWARD}.png")]).unwrap();
    shot.tool("openjd", &["check", "shot.job.json"]);
    shot.tool("openjd", &["run", "shot.job.json", "--step", "Render", "-p", &format!("Plash={PLASH}")]);
    shot.render(&format!("single/{AWKWARD}.png"), "").unwrap();
    assert_eq!((shot.names_in(AWKWARD).len(), shot.names_in(AWKWARD)), (12, shot.names_in("single")));
    assert!(shot.pictures_in(AWKWARD) == shot.pictures_in("single"));
}

/// Every other frame of a thousand, which takes about 2,000 characters to list.
fn sparse() -> (Shot, Vec<String>) {
    let frames = Vec::from_iter((1..1000).step_by(2).map(|frame| frame.to_string()));
    (Shot::splash(json!({ "canvas": { "frames": 1000 }, "export": { "frames": frames.join(",") } })), frames)
}

#[test]
fn no_task_s_list_of_frames_is_longer_than_the_format_allows() {
    let (shot, frames) = sparse();
    shot.run("farm shot.plash --chunk 1000").unwrap();
    let lists: Vec<String> = serde_json::from_value(tasks(&shot)).unwrap();
    assert!(lists.iter().all(|list| list.len() <= 1024) && lists.join(",") == frames.join(","));
    // A single file is one task, which takes its frames from the scene.
    shot.run("farm shot.plash --render-to a.gif").unwrap();
    assert!(tasks(&shot).is_null() && !shot.text("shot.job.json").contains("--frames"));
}

#[test]
#[ignore = "needs openjd"]
fn openjd_accepts_a_job_of_many_scattered_frames() {
    let (shot, _) = sparse();
    for flags in ["--chunk 1000", "--render-to a.gif"] {
        shot.run(&format!("farm shot.plash {flags}")).unwrap();
        shot.tool("openjd", &["check", "shot.job.json"]);
    }
}
