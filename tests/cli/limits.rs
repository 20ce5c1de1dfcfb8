//! Input past a stated limit is refused by name, with little memory and little work.
#![cfg(target_os = "linux")]

use std::io::Write;

use serde_json::{Value, json};

use crate::shot::{PLASH, Shot, assert_mentions};

/// The refusal of a run that may map 2 GB. One that sets to work instead is stopped after ten seconds of processor time.
fn refusal(shot: &Shot, arguments: &str) -> String {
    let capped = r#"ulimit -v 2097152; ulimit -t 10; exec "$0" "$@""#;
    let done = shot.command("sh").args(["-c", capped, PLASH]).args(arguments.split(' ')).output().unwrap();
    let messages = String::from_utf8_lossy(&done.stderr).into_owned();
    assert_eq!(done.status.code(), Some(1), "{arguments}: {messages}");
    messages
}

const RENDER: &str = "render shot.plash -o out/f.png --threads 2";

fn with_element(element: Value) -> Value {
    json!({ "elements": [element] })
}

#[test]
fn a_scene_past_a_limit_is_refused_at_once() {
    let tap = json!({ "kind": "source", "at": [9, 9] });
    let pool = json!({ "kind": "body", "path": "M0 120 H1920" });
    let fine = json!({ "cell": 1, "particles_per_cell": 64 });
    let body = |path: String| with_element(json!({ "kind": "body", "path": path }));
    for (changes, parts) in [
        (json!({ "canvas": { "width": 1_000_000 } }), &["canvas.width", "16384"][..]),
        (json!({ "canvas": { "frames": 2_000_000_000 } }), &["canvas.frames", "100000"]),
        (json!({ "canvas": { "width": 16_000, "height": 16_000 } }), &["8000000 cells", "use a cell of 5.8"]),
        (json!({ "liquids": vec![json!({}); 200_000] }), &["liquids: there are 200000", "limit is 16"]),
        (json!({ "elements": vec![tap; 50_000] }), &["50000 elements", "limit is 2000"]),
        (body(format!("M0 0{}", " l1 1".repeat(2_000_000))), &["elements[0].path", "100000 nodes", "simplify"]),
        (body("M0 0 L900000 0".into()), &["elements[0].path", "-100000 to 100000"]),
        (with_element(json!({ "kind": "source", "at": [9, 9], "rate": 1e12 })), &["rate", "100000000"]),
        (with_element(json!({ "kind": "stroke", "path": "M0 0 H9", "speed": 1e9 })), &["speed", "50000"]),
        (
            json!({ "canvas": { "width": 1920, "height": 1080 }, "world": fine, "elements": [pool] }),
            &["4000000 particles", "larger cell"],
        ),
    ] {
        assert_mentions(&refusal(&Shot::splash(changes), RENDER), parts);
    }
}

#[test]
fn a_file_past_a_limit_is_refused_at_once() {
    let shot =
        Shot::splash(json!({ "liquids": [{ "look": { "kind": "sprites", "sprites": { "picture": "wide.png" } } }] }));
    image::GrayImage::new(9000, 1).save(shot.path("wide.png")).unwrap();
    assert_mentions(&refusal(&shot, RENDER), &["wide.png", "8192 pixels"]);
    std::fs::File::create(shot.path("vast.plash")).unwrap().set_len(8 << 30).unwrap();
    assert_mentions(&refusal(&shot, "check vast.plash"), &["vast.plash", "64 MB"]);
    shot.write("list.plash", format!(r#"{{ "format": 1, "elements": [{}0] }}"#, "0,".repeat(30_000_000)));
    assert_mentions(&refusal(&shot, "check list.plash"), &["list.plash", "2000000 values"]);
    shot.write("deep.plash", format!(r#"{{ "format": 1, "world": {}"#, "[".repeat(100_000)));
    assert_mentions(&refusal(&shot, "check deep.plash"), &["deep.plash", "recursion limit"]);
}

#[test]
fn artwork_past_a_limit_is_refused_at_once() {
    let shot = Shot::splash(json!({}));
    let svg = |content: String| format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{content}</svg>"#);
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&vec![b' '; 40 << 20]).unwrap();
    for (bytes, parts) in [
        (packed.finish().unwrap(), &["32 MB"][..]),
        (svg(r#"<circle r="4"/>"#.repeat(20_000)).into(), &["20000 shapes", "10000", "unite"]),
        (svg("<g/>".repeat(2_000_000)).into(), &["200000 XML nodes"]),
        (svg("<g>".repeat(50_000) + &"</g>".repeat(50_000)).into(), &["nested", "limit"]),
        (svg(format!(r#"<path d="M0 0{}"/>"#, " 9 1 1 9".repeat(200_000))).into(), &["400001 nodes", "300000"]),
    ] {
        shot.write("art.svg", bytes);
        assert_mentions(&refusal(&shot, "import art.svg --as body -o art.plash"), parts);
    }
}

#[test]
fn a_shot_that_outgrows_a_limit_stops_there_and_keeps_its_frames() {
    let flood = json!({ "kind": "source", "at": [80, 60], "velocity": [0, 100], "rate": 1e8, "active": [3, 9] });
    let shot = Shot::splash(json!({ "world": { "cell": 1, "particles_per_cell": 64 }, "elements": [flood] }));
    assert_mentions(&refusal(&shot, RENDER), &["frame 4", "4000000 particles", "larger cell"]);
    let frames = shot.names_in("out").into_iter().filter(|name| !name.starts_with('.'));
    assert!(frames.eq(["f.0001.png", "f.0002.png", "f.0003.png"]));
}

#[test]
fn an_export_that_would_run_out_of_memory_is_refused_at_once() {
    let puddle = json!([{ "kind": "body", "path": "M0 15950 H16000" }]);
    let vast = json!({ "canvas": { "width": 16_000, "height": 16_000 }, "world": { "cell": 6 }, "elements": puddle });
    let shot = Shot::splash(vast);
    for arguments in [&format!("{RENDER} --scale 0.05"), "dump shot.plash -o out --threads 2", "freeze shot.plash"] {
        assert_mentions(&refusal(&shot, arguments), &["MB of memory", "larger cell"]);
    }
    let shot = Shot::splash(json!({ "canvas": { "width": 256, "height": 256 } }));
    assert_mentions(&refusal(&shot, &format!("{RENDER} --scale 64")), &["MB of memory", "lower the scale"]);
    assert_mentions(&refusal(&shot, "render shot.plash -o a.json --scale 64"), &["16384 x 16384", "8192"]);
}

#[test]
fn a_loop_that_would_hold_too_many_particles_is_refused_at_once() {
    let canvas = json!({ "width": 1920, "height": 1080, "frames": 2000 });
    let shot = Shot::splash(json!({ "canvas": canvas, "elements": [{ "kind": "body", "path": "M0 900 H1920" }] }));
    assert_mentions(&refusal(&shot, &format!("{RENDER} --loop")), &["a loop may hold", "fewer frames"]);
}
