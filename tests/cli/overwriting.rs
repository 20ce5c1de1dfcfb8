//! What a command may replace, and what it must leave alone.

use std::fs;
use std::process::Stdio;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::shot::{ART, PLASH, Shot, assert_mentions};

fn painting() -> RgbaImage {
    RgbaImage::from_pixel(4, 4, Rgba([255, 0, 0, 255]))
}

/// Expects a refusal that mentions `parts`, and that no file in the folder changes, comes or goes.
#[track_caller]
fn assert_refused(shot: &Shot, arguments: &str, parts: &[&str]) {
    let before = shot.contents(".");
    assert_mentions(&shot.run(arguments).unwrap_err(), parts);
    assert!(shot.contents(".") == before, "{arguments} left {:?}", shot.names_in("."));
}

#[test]
fn a_scene_or_a_frozen_take_is_never_replaced_by_another_command() {
    let shot = Shot::splash(json!({}));
    shot.write("art.svg", ART);
    shot.write("other.plash", shot.text("shot.plash"));
    shot.write("other.json", shot.text("shot.plash"));
    shot.write("newer.json", r#"{ "format": 99 }"#);
    shot.write("notes.json", r#"{ "mine": true }"#);
    shot.run("freeze other.plash --through 1").unwrap();
    let store = shot.json("other.plash")["frozen"]["file"].as_str().unwrap().to_owned();
    assert_refused(&shot, "import art.svg --as body -o other.plash", &["other.plash", "there already"]);
    assert_refused(&shot, &format!("import art.svg --as body -o {store}"), &["there already"]);
    assert_refused(&shot, "farm shot.plash -o other.plash", &["other.plash is a scene"]);
    assert_refused(&shot, &format!("farm shot.plash -o {store}"), &["is a frozen take"]);
    assert_refused(&shot, "farm shot.plash -o notes.json", &["notes.json", "Plash didn't write it"]);
    assert_refused(&shot, "render shot.plash -o other.json", &["other.json", "scene"]);
    assert_refused(&shot, "render shot.plash -o newer.json", &["newer.json", "scene"]);
    for _ in 0..2 {
        shot.run("farm shot.plash -o job.json").unwrap();
    }
}

#[test]
fn no_export_replaces_a_picture_that_the_scene_names() {
    let square = "M20 20 h40 v40 h-40 Z";
    let with = |element: Value| json!({ "elements": [element] });
    for changes in [
        json!({ "liquids": [{ "look": { "kind": "sprites", "sprites": { "picture": "art.png" } } }] }),
        json!({ "liquids": [{ "look": { "kind": "cel", "sprites": { "picture": "art.png" } } }] }),
        with(json!({ "kind": "emitter", "at": [9, 9], "look": { "shape": "sprite", "picture": "art.png" } })),
        with(json!({ "kind": "cloth", "path": square, "look": { "picture": "art.png" } })),
        with(json!({ "kind": "skin", "path": square, "picture": "./art.png" })),
    ] {
        // Plash itself made the picture, so only its place in the scene protects it.
        let (maker, shot) = (Shot::splash(json!({})), Shot::splash(changes));
        maker.render("art.png", "--frames 1").unwrap();
        fs::copy(maker.path("art.png"), shot.path("art.png")).unwrap();
        for output in ["art.json", "art.png"] {
            assert_refused(&shot, &format!("render shot.plash --frames 1 -o {output}"), &["art.png", "scene reads"]);
        }
    }
}

#[test]
fn a_sibling_is_replaced_only_if_plash_wrote_it() {
    let shot = Shot::splash(json!({ "export": { "frames": "1-2", "atlas": { "max_size": 250, "split": true } } }));
    for (output, flags, sibling) in [
        ("a.json", "", "a.png"),
        ("b.json", "", "b.tres"),
        ("c.json", "", "c.sheet2.png"),
        ("d.json", "--passes picture,line", "d.line.json"),
        ("e.png", "--passes line", "e.line.0002.png"),
        ("f.svg", "--passes line", "f.line.0001.svg"),
        ("g.gif", "--passes picture,matte", "g.matte.gif"),
        ("h.apng", "--passes picture,matte", "h.matte.apng"),
    ] {
        match image::ImageFormat::from_path(sibling) {
            Ok(_) => painting().save(shot.path(sibling)).unwrap(),
            Err(_) => shot.write(sibling, "mine"),
        }
        let arguments = format!("render shot.plash -o {output} {flags}");
        assert_refused(&shot, &arguments, &[sibling, "Plash didn't write it"]);
        fs::remove_file(shot.path(sibling)).unwrap();
        shot.run(&arguments).unwrap();
        assert!(shot.path(sibling).exists());
        shot.run(&arguments).unwrap();
    }
}

#[test]
fn a_second_export_to_the_same_files_is_refused_at_once() {
    let shot = Shot::splash(json!({ "canvas": { "frames": 100_000 } }));
    for (first, second, apart) in [
        (
            "render shot.plash -o a/f.gif",
            "render shot.plash --frames 1 -o a/f.gif",
            "render shot.plash --frames 1 -o a/g.gif",
        ),
        (
            "render shot.plash --frames 2,99999 -o a/#.png",
            "render shot.plash --frames 1-2 -o a/../a/#.png",
            "render shot.plash --frames 1 -o a/#.png",
        ),
        ("dump shot.plash --frames 2,99999 -o a", "dump shot.plash --frames 2 -o a", "dump shot.plash --frames 1 -o a"),
    ] {
        let mut running = shot.command(PLASH).args(first.split(' ')).stderr(Stdio::null()).spawn().unwrap();
        shot.wait_for(&mut running, || shot.names_in("a").iter().any(|name| name.starts_with(".plash-writing")));
        let (refused, allowed) = (shot.run(second), shot.run(apart));
        running.kill().unwrap();
        running.wait().unwrap();
        assert_mentions(&refused.unwrap_err(), &["another export"]);
        allowed.unwrap();
        // What the killed one left is no obstacle.
        shot.run(second).unwrap();
        fs::remove_dir_all(shot.path("a")).unwrap();
    }
}

#[test]
fn a_read_only_file_is_kept() {
    for (arguments, name) in [
        ("render shot.plash --frames 1-2 -o a.#.png", "a.2.png"),
        ("render shot.plash --frames 1-2 -o a.gif", "a.gif"),
        ("render shot.plash --frames 1-2 -o a.json", "a.tres"),
        ("dump shot.plash --frames 1-2 -o .", "0002.csv"),
        ("farm shot.plash", "shot.job.json"),
        ("freeze shot.plash --through 2", "shot.plash"),
    ] {
        let shot = Shot::splash(json!({}));
        shot.run(arguments).unwrap();
        let mut permissions = shot.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(shot.path(name), permissions).unwrap();
        assert_refused(&shot, &arguments.replace("through 2", "through 3"), &[name, "read-only"]);
    }
}

#[cfg(unix)]
#[test]
fn an_export_and_a_freeze_go_through_a_link_and_keep_it() {
    use std::os::unix::fs::symlink;

    let shot = Shot::splash(json!({}));
    fs::create_dir(shot.path("links")).unwrap();
    shot.write("real.gif", "old");
    for (link, target) in [("a.gif", "real.gif"), ("a.1.png", "new.png"), ("a.plash", "shot.plash")] {
        symlink(format!("../{target}"), shot.path("links").join(link)).unwrap();
    }
    shot.render("links/a.gif", "--frames 1").unwrap();
    shot.render("links/a.#.png", "--frames 1").unwrap();
    assert_eq!(["real.gif", "new.png"].map(|name| shot.picture(name).width()), [240, 240]);

    shot.run("freeze links/a.plash --through 2").unwrap();
    let store = shot.json("shot.plash")["frozen"]["file"].as_str().unwrap().to_owned();
    assert!(store.starts_with("shot.") && shot.path(&store).is_file(), "{store}");
    ["check shot.plash", "check links/a.plash"].iter().for_each(|arguments| drop(shot.run(arguments).unwrap()));
    assert_eq!(shot.names_in("links"), ["a.1.png", "a.gif", "a.plash"]);
    assert!(shot.names_in("links").iter().all(|name| shot.path("links").join(name).is_symlink()));

    symlink("shot.plash", shot.path("trap.gif")).unwrap();
    assert_mentions(&shot.render("trap.gif", "").unwrap_err(), &["trap.gif is a scene"]);
}

#[test]
fn what_an_earlier_export_or_dump_left_is_named() {
    let shot = Shot::splash(json!({ "export": { "frames": "1" } }));
    for (output, left) in
        [("a.#.png", "a.line.1.png"), ("b.gif", "b.line.gif"), ("c.json", "c.line.png, c.line.json, c.line.tres")]
    {
        assert!(!shot.render(output, "--passes picture,line").unwrap().contains("note"));
        assert_mentions(&shot.render(output, "").unwrap(), &[&format!("not touched: {left}\n")]);
    }
    assert!(!shot.run("dump shot.plash -o d --frames 1-3").unwrap().contains("note"));
    assert_mentions(&shot.run("dump shot.plash -o d --frames 1").unwrap(), &["not touched: d/0002.csv, d/0003.csv\n"]);
}
