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
