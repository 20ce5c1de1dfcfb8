//! A save that is killed at any moment leaves the old scene or the new one.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::geom::random;
use crate::scene::Scene;

const KILLS: u64 = 200;
/// Tells the test that it is the copy of itself that saves and is killed.
const VICTIM: &str = "PLASH_TEST_SAVE_FOR_EVER";

/// Long enough that writing one takes several of the disk's blocks.
fn versions() -> [Scene; 2] {
    ["old ", "the new "].map(|word| {
        let mut scene = Scene::default();
        scene.materials[0].name = word.repeat(20_000);
        scene
    })
}

/// Prints how long two saves take, and goes on saving until it is killed or its parent is gone.
fn save_for_ever(file: &Path) {
    let (versions, began) = (versions(), Instant::now());
    let save_both = || versions.iter().for_each(|scene| scene.save(file).unwrap());
    save_both();
    println!("\nseconds: {}", began.elapsed().as_secs_f32());
    let parent = std::thread::spawn(|| std::io::stdin().read_line(&mut String::new()));
    while !parent.is_finished() {
        save_both();
    }
}

#[test]
fn a_killed_save_leaves_the_old_scene_or_the_new() {
    if let Some(file) = std::env::var_os(VICTIM) {
        return save_for_ever(file.as_ref());
    }
    let (folder, versions) = (tempfile::tempdir().unwrap(), versions());
    let (file, files) = (folder.path().join("shot.plash"), || folder.path().read_dir().unwrap().count());
    let (mut found, mut while_writing) = ([0; 2], 0);
    for kill in 0..KILLS {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["a_killed_save_leaves_the_old_scene_or_the_new", "--nocapture"]).env(VICTIM, &file);
        let mut victim = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(victim.stdout.take().unwrap()).lines().map_while(Result::ok);
        let seconds: f32 = lines.find_map(|line| line.strip_prefix("seconds: ")?.parse().ok()).unwrap();
        std::thread::sleep(std::time::Duration::from_secs_f32(seconds * random::unit(9, kill)));
        victim.kill().unwrap();
        victim.wait().unwrap();
        let scene = Scene::load(&file).unwrap();
        found[versions.iter().position(|version| *version == scene).expect("it is one or the other")] += 1;
        while_writing += files() - 1;
    }
    println!("old and new: {found:?}; killed while writing: {while_writing}");
    assert!(found[0] > 0 && found[1] > 0 && while_writing > 0, "the kills missed the saves");
    versions[0].save(&file).unwrap();
    assert_eq!(files(), 1, "a save clears away the drafts of killed ones");
}
