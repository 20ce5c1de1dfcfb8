use serde_json::json;

use crate::shot::{PLASH, Shot, assert_mentions};

fn rows(table: &str) -> Vec<Vec<f64>> {
    table.lines().skip(1).map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
}

#[test]
fn dump_lists_particles_by_id_and_they_fall_freely() {
    let shot = Shot::splash(json!({ "elements": [{ "kind": "body", "path": "M100 10 h40 v20 h-40 Z" }] }));
    shot.plash(&["dump", "shot.plash", "-o", "new/folder", "--frames", "7,1"]).unwrap();
    assert_eq!(shot.names_in("new/folder"), ["0001.csv", "0007.csv"]);
    let [first, later] = ["0001", "0007"].map(|name| shot.text(&format!("new/folder/{name}.csv")));
    assert!(first.starts_with("id,liquid,x,y,vx,vy\n"));
    let (first, later) = (rows(&first), rows(&later));
    assert!(first.len() == 200 && first.is_sorted_by(|one, other| one[0] < other[0]));
    for (before, after) in first.iter().zip(&later) {
        assert_eq!(before[0], after[0]);
        assert!((after[5] - 900.0 * 0.25).abs() < 2.0, "{after:?}");
    }
}

#[test]
fn a_seed_gives_another_take_and_a_thread_count_does_not() {
    let shot = Shot::splash(json!({}));
    let usual = shot.frame(12, "--threads 1");
    assert!(usual == shot.frame(12, "--threads 5 --seed 1"));
    assert!(usual != shot.frame(12, "--seed 2"));
}

#[test]
fn every_listed_preset_works_in_place_of_a_file() {
    let shot = Shot::splash(json!({}));
    let list = String::from_utf8(shot.tool(PLASH, &["presets"])).unwrap();
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        shot.plash(&["check", name]).unwrap();
    }
    shot.plash(&["render", "dam-break", "--frames", "1", "--scale", "0.1"]).unwrap();
    assert_eq!(shot.picture("exports/dam-break/dam-break.0001.png").dimensions(), (192, 108));
    assert_mentions(&shot.plash(&["check", "dam-brake"]).unwrap_err(), &["dam-brake", "dam-break"]);
}

#[test]
fn bad_flags_are_refused_by_name_before_anything_is_written() {
    let shot = Shot::splash(json!({}));
    for (output, flags, parts) in [
        ("out/f.tiff", "", &["f.tiff", ".png", ".webm"][..]),
        ("out/f.png", "--frames 9-3", &["--frames", "9-3", "1-24"]),
        ("out/f.png", "--frames 1-13", &["frame 13", "1 to 12"]),
        ("out/f.png", "--frames 1,3 --loop", &["loop", "unbroken"]),
        ("out/f.png", "--scale 0", &["--scale", "0.001"]),
        ("out/f.png", "--scale NaN", &["--scale"]),
        ("out/f.png", "--scale 64 --crop 0,0,999,9", &["63936 x 576", "16384"]),
        ("out/f.png", "--crop 1,2,3", &["--crop", "width"]),
        ("out/f.png", "--step 0", &["--step", "from 1"]),
        ("out/f.png", "--start-number -1", &["--start-number", "from 0"]),
        ("out/f.png", "--look oil", &["--look", "metaballs"]),
        ("out/f.png", "--passes line,line", &["--passes", "once"]),
        ("out/f.png", "--threads 0", &["--threads"]),
        ("shot.plash/f.png", "", &["shot.plash/f.0001.png", "can't be written"]),
    ] {
        assert_mentions(&shot.render(output, flags).unwrap_err(), parts);
    }
    assert_eq!(shot.names_in("."), ["shot.plash"]);
}

#[test]
fn check_names_the_place_of_a_bad_setting() {
    for (changes, parts) in [
        (json!({ "export": { "step": 1.5 } }), &["shot.plash:", "export.step", "whole number"][..]),
        (json!({ "export": { "atlas": { "max_size": 0 } } }), &["export.atlas.max_size", "16384"]),
        (json!({ "export": { "frames": "1-99" } }), &["frame 99", "1 to 12"]),
        (json!({ "export": { "output": "a.bmp" } }), &["a.bmp", ".gif"]),
        (json!({ "reference": { "file": "a.png", "opacity": 50 } }), &["reference.opacity", "0 to 1"]),
    ] {
        assert_mentions(&Shot::splash(changes).plash(&["check", "shot.plash"]).unwrap_err(), parts);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_export_keeps_the_old_file_leaves_no_draft_and_dies_by_the_signal() {
    use std::os::unix::process::ExitStatusExt;

    let shot = Shot::splash(json!({ "canvas": { "frames": 100_000 } }));
    shot.write("old.gif", "as it was");
    let before = shot.contents(".");
    for (arguments, signal) in
        [("render shot.plash -o old.gif", 2), ("render shot.plash -o old.gif", 15), ("freeze shot.plash", 2)]
    {
        let mut command = shot.command(PLASH);
        let mut running = command.args(arguments.split(' ')).stderr(std::process::Stdio::null()).spawn().unwrap();
        shot.wait_for(&mut running, || shot.names_in(".").len() > before.len());
        shot.tool("sh", &["-c", &format!("kill -{signal} {}", running.id())]);
        assert_eq!(running.wait().unwrap().signal(), Some(signal));
        assert!(shot.contents(".") == before, "{arguments} left {:?}", shot.names_in("."));
    }
}
