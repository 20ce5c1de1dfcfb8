//! Full disks, read-only folders and killed exports.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::shot::{PLASH, Shot, assert_mentions};

const ART: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="3"/></svg>"#;
const NOBODY: u32 = 65_534;

/// Every way of writing, and the file that it would replace.
const WRITERS: [(&str, &str); 6] = [
    ("import art.svg --as body -o out/a.plash", "a.plash"),
    ("render shot.plash --frames 1 -o out/a.png", "a.png"),
    ("render shot.plash --frames 1-2 -o out/a.gif", "a.gif"),
    ("render shot.plash --frames 1-2 -o out/a.apng", "a.apng"),
    ("render shot.plash --frames 1-2 -o out/a.json", "a.png"),
    ("dump shot.plash --frames 1 -o out", "0001.csv"),
];

/// Runs each writer as `hindered` makes it, and expects a message and no harm.
fn assert_nothing_is_lost(cause: &str, hindered: impl Fn(&Shot) -> Command) {
    for (arguments, name) in WRITERS {
        let shot = Shot::splash(json!({}));
        shot.write("art.svg", ART);
        fs::create_dir(shot.path("out")).unwrap();
        shot.write(&format!("out/{name}"), "as it was");
        let done = hindered(&shot).args(arguments.split(' ')).output().unwrap();
        fs::set_permissions(shot.path("out"), Permissions::from_mode(0o755)).unwrap();
        assert_eq!(done.status.code(), Some(1), "{arguments}");
        assert_mentions(&String::from_utf8_lossy(&done.stderr), &["out/", "can't be", cause]);
        assert_eq!(shot.names_in("out"), [name]);
        assert_eq!(shot.text(&format!("out/{name}")), "as it was");
    }
}

/// A limit on the size of files makes a write fail part of the way through, as a full disk does, and needs no root.
#[test]
fn a_full_disk_gives_a_message_and_leaves_the_old_file_whole() {
    assert_nothing_is_lost("too large", |shot| {
        let mut command = shot.command("sh");
        command.args(["-c", r#"trap "" XFSZ; ulimit -f 1; exec "$0" "$@""#, PLASH]);
        command
    });
}

#[test]
fn a_read_only_folder_gives_a_message_and_leaves_the_old_file_whole() {
    assert_nothing_is_lost("ermission denied", |shot| {
        fs::set_permissions(shot.path("out"), Permissions::from_mode(0o555)).unwrap();
        if shot.path("out").metadata().unwrap().uid() != 0 {
            return shot.command(PLASH);
        }
        // Nothing is read-only to root, so somebody else runs a copy that they can reach.
        fs::set_permissions(shot.path(""), Permissions::from_mode(0o755)).unwrap();
        shot.tool("install", &["-m", "755", PLASH, "plash"]);
        let mut command = shot.command(shot.path("plash").to_str().unwrap());
        command.uid(NOBODY).gid(NOBODY);
        command
    });
}

#[test]
fn a_read_only_scene_a_newer_one_and_the_scene_itself_are_left_alone() {
    let shot = Shot::splash(json!({ "format": 3, "smoke": [] }));
    let newer = shot.text("shot.plash");
    assert_mentions(&shot.render("a.png", "").unwrap_err(), &["shot.plash", "format 3", "newer Plash"]);
    shot.write("art.svg", ART);
    fs::set_permissions(shot.path("shot.plash"), Permissions::from_mode(0o444)).unwrap();
    let refusal = shot.plash(&["import", "art.svg", "--as", "body", "-o", "shot.plash"]).unwrap_err();
    assert_mentions(&refusal, &["shot.plash", "read-only"]);
    assert!(shot.text("shot.plash") == newer && shot.names_in(".") == ["art.svg", "shot.plash"]);

    shot.write("shot.json", r#"{ "format": 1 }"#);
    for command in ["render", "farm"] {
        assert_mentions(&shot.plash(&[command, "shot.json", "-o", "./shot.json"]).unwrap_err(), &["the scene itself"]);
    }
}

const FLAGS: &str = "--look squares --step 2 --passes picture,matte";

/// A long shot whose export into `out` was stopped by `signal` after a few frames.
fn stopped_by(signal: &str) -> Shot {
    let shot = Shot::splash(json!({ "canvas": { "frames": 240 }, "world": { "cell": 8 } }));
    let mut command = shot.command(PLASH);
    command.args(["render", "shot.plash", "-o", "out/f.###.png"]).args(FLAGS.split(' ')).stderr(Stdio::null());
    // A shell that is already waiting sends the signal sooner than one that must be started.
    let mut export = command.spawn().unwrap();
    let script = format!("until [ -e out/f.007.png ] || ! kill -0 $0; do :; done; kill -{signal} $0");
    shot.tool("sh", &["-c", &script, &export.id().to_string()]);
    assert!(!export.wait().unwrap().success());
    shot
}

fn pictures(shot: &Shot, folder: &str) -> Vec<(String, Vec<u8>)> {
    let named = |name: String| (name.clone(), fs::read(shot.path(&format!("{folder}/{name}"))).unwrap());
    shot.names_in(folder).into_iter().map(named).collect()
}

#[test]
fn a_stopped_export_leaves_whole_frames_and_carries_on_from_them() {
    for signal in ["KILL", "INT"] {
        let shot = stopped_by(signal);
        shot.render("whole/f.###.png", FLAGS).unwrap();
        let (whole, left) = (pictures(&shot, "whole"), pictures(&shot, "out"));
        assert!(left.len() < whole.len() && left.iter().all(|file| file.0.starts_with('.') || whole.contains(file)));
        let first = || shot.path("out/f.001.png").metadata().unwrap().ino();
        let before = first();
        shot.write("out/f.matte.004.png", "spoiled since");
        assert_mentions(&shot.render("out/f.###.png", FLAGS).unwrap(), &["480 files", "carried on"]);
        assert!(first() == before && pictures(&shot, "out") == whole, "{:?}", shot.names_in("out"));
    }
}

#[test]
fn frames_of_a_scene_that_has_changed_since_are_not_kept() {
    let (shot, flags) = (stopped_by("KILL"), FLAGS.replace("squares", "points"));
    assert!(!shot.render("out/f.###.png", &flags).unwrap().contains("carried on"));
    shot.render("whole/f.###.png", &flags).unwrap();
    assert!(pictures(&shot, "out") == pictures(&shot, "whole"));
}
