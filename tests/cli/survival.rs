//! Full disks, read-only folders and killed exports.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::shot::{ART, PLASH, Shot, assert_mentions};

const NOBODY: u32 = 65_534;

/// Every way of writing but freezing, and a file that it makes.
const WRITERS: [(&str, &str); 7] = [
    ("import art.svg --as body -o out/a.plash", "a.plash"),
    ("render shot.plash --frames 1 -o out/a.png", "a.png"),
    ("render shot.plash --frames 1-2 -o out/a.gif", "a.gif"),
    ("render shot.plash --frames 1-2 -o out/a.apng", "a.apng"),
    ("render shot.plash --frames 1-2 -o out/a.json", "a.png"),
    ("dump shot.plash --frames 1 -o out", "0001.csv"),
    ("farm shot.plash -o out/a.json", "a.json"),
];

/// A shot, and in `out` what the writer made of it before its take was changed. An import replaces nothing.
fn written_once(arguments: &str) -> Shot {
    let shot = Shot::splash(json!({}));
    shot.write("art.svg", ART);
    fs::create_dir(shot.path("out")).unwrap();
    if !arguments.starts_with("import") {
        shot.run(arguments).unwrap();
    }
    shot.write("shot.plash", shot.text("shot.plash").replace("M0 120", "M0 100"));
    shot
}

/// Runs each writer as `hindered` makes it, and expects a message and no harm.
fn assert_nothing_is_lost(cause: &str, hindered: impl Fn(&Shot) -> Command) {
    for (arguments, _) in WRITERS {
        let shot = written_once(arguments);
        let before = shot.contents("out");
        let done = hindered(&shot).args(arguments.split(' ')).output().unwrap();
        fs::set_permissions(shot.path("out"), Permissions::from_mode(0o755)).unwrap();
        assert_eq!(done.status.code(), Some(1), "{arguments}");
        assert_mentions(&String::from_utf8_lossy(&done.stderr), &["out/", "can't be", cause]);
        assert!(shot.contents("out") == before, "{arguments} left {:?}", shot.names_in("out"));
    }
}

/// Plash, on a disk that answers these system calls with an error.
fn refusing(shot: &Shot, calls: &str, error: &str) -> Command {
    let mut command = shot.command("strace");
    let options = format!("-f -o /dev/null -e trace={calls} -e inject={calls}:error={error}");
    command.args(options.split(' ')).arg(PLASH);
    command
}

#[test]
#[ignore = "needs strace"]
fn a_disk_that_refuses_to_flush_lock_or_set_permissions_is_written_to() {
    let freeze = ("freeze shot.plash --through 2", "../shot.plash");
    for (arguments, name) in WRITERS.into_iter().chain([freeze]) {
        let shot = written_once(arguments);
        let file = || shot.path("out").join(name).metadata().map(|found| found.ino()).ok();
        let (before, mut command) = (file(), refusing(&shot, "fsync,fdatasync,fchmod,flock", "EOPNOTSUPP"));
        let done = command.args(arguments.split(' ')).output().unwrap();
        assert!(done.status.success(), "{arguments}: {}", String::from_utf8_lossy(&done.stderr));
        assert!(file() != before && shot.names_in("out").iter().all(|name| !name.starts_with('.')), "{arguments}");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_flush_that_loses_bytes_leaves_the_old_file_whole() {
    let arguments = "render shot.plash --frames 1-2 -o out/a.json";
    let shot = written_once(arguments);
    let before = shot.contents("out");
    let done = refusing(&shot, "fsync", "EIO").args(arguments.split(' ')).output().unwrap();
    assert!(done.status.code() == Some(1) && shot.contents("out") == before);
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
fn a_newer_scene_and_the_scene_itself_are_left_alone() {
    let shot = Shot::splash(json!({ "format": 99, "smoke": [] }));
    let newer = shot.contents(".");
    for arguments in ["render shot.plash -o a.png", "freeze shot.plash"] {
        assert_mentions(&shot.run(arguments).unwrap_err(), &["shot.plash", "format 99", "newer Plash"]);
    }
    assert!(shot.contents(".") == newer);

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

#[test]
fn a_stopped_export_leaves_whole_frames_and_carries_on_from_them() {
    for signal in ["KILL", "INT"] {
        let shot = stopped_by(signal);
        shot.render("whole/f.###.png", FLAGS).unwrap();
        let (whole, left) = (shot.contents("whole"), shot.contents("out"));
        assert!(left.len() < whole.len() && left.iter().all(|file| file.0.starts_with('.') || whole.contains(file)));
        let first = || shot.path("out/f.001.png").metadata().unwrap().ino();
        let before = first();
        shot.write("out/f.matte.004.png", "spoiled since");
        assert_mentions(&shot.render("out/f.###.png", FLAGS).unwrap(), &["480 files", "carried on"]);
        assert!(first() == before && shot.contents("out") == whole, "{:?}", shot.names_in("out"));
    }
}

#[test]
fn frames_of_a_scene_that_has_changed_since_are_not_kept() {
    let (shot, flags) = (stopped_by("KILL"), FLAGS.replace("squares", "points"));
    assert!(!shot.render("out/f.###.png", &flags).unwrap().contains("carried on"));
    shot.render("whole/f.###.png", &flags).unwrap();
    assert!(shot.contents("out") == shot.contents("whole"));
}
