use std::cmp::Ordering;
use std::fs;

use serde_json::json;

use crate::shot::{Shot, assert_mentions};

fn dumped(shot: &Shot, scene: &str) -> Result<Vec<String>, String> {
    shot.plash(&["dump", scene, "-o", "dump"])?;
    Ok(shot.names_in("dump").iter().map(|name| shot.text(&format!("dump/{name}"))).collect())
}

fn store(shot: &Shot) -> String {
    shot.json("shot.plash")["frozen"]["file"].as_str().unwrap().into()
}

#[test]
fn a_frozen_scene_exports_the_same_from_any_folder_and_a_farm_takes_the_store_along() {
    let shot = Shot::splash(json!({}));
    let (numbers, pictures) = (dumped(&shot, "shot.plash"), shot.frames("--frames 7-10"));
    shot.plash(&["freeze", "shot.plash", "--through", "8"]).unwrap();
    assert!(shot.frames("--frames 7-10") == pictures);
    shot.plash(&["farm", "shot.plash"]).unwrap();
    let parameters = shot.json("shot.job.json")["parameterDefinitions"].clone();
    assert!(parameters.as_array().unwrap().iter().any(|one| one["default"] == store(&shot) && one["dataFlow"] == "IN"));

    fs::create_dir(shot.path("moved")).unwrap();
    for name in [store(&shot), "shot.plash".into()] {
        fs::rename(shot.path(&name), shot.path("moved").join(&name)).unwrap();
    }
    assert!(dumped(&shot, "moved/shot.plash") == numbers);
}

#[test]
fn every_command_refuses_to_replace_frozen_frames_until_the_scene_is_unfrozen() {
    let shot = Shot::splash(json!({}));
    assert_mentions(&shot.plash(&["freeze", "shot.plash", "--through", "13"]).unwrap_err(), &["13", "1 to 12"]);
    shot.plash(&["freeze", "shot.plash"]).unwrap();
    assert_mentions(&shot.render("a.gif", "--seed 2").unwrap_err(), &["alters frame 1", "unfreeze"]);
    shot.render("a.gif", "--look points --step 2").unwrap();

    let (name, mut bytes) = (store(&shot), fs::read(shot.path(&store(&shot))).unwrap());
    bytes[100] ^= 1;
    shot.write(&name, bytes);
    for command in ["check shot.plash", "dump shot.plash -o dump", "render shot.plash -o b.gif", "freeze shot.plash"] {
        let complaint = shot.plash(&command.split(' ').collect::<Vec<_>>()).unwrap_err();
        assert_mentions(&complaint, &[&name, "damaged", "frame 1"]);
    }
    fs::remove_file(shot.path(&name)).unwrap();
    assert_mentions(&shot.plash(&["farm", "shot.plash"]).unwrap_err(), &[&name, "is missing"]);
    shot.plash(&["unfreeze", "shot.plash"]).unwrap();
    shot.render("b.gif", "--seed 2").unwrap();
}

/// Never change `tests/frozen-*`: stores like them are on people's disks.
#[test]
fn a_store_of_each_format_gives_its_approved_frames_and_goes_on_from_them() {
    // The second has sources, so it gains liquid.
    for (sample, growth) in [("frozen-1", Ordering::Equal), ("frozen-2", Ordering::Greater)] {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(sample);
        let (shot, approved) = (Shot::splash(json!({})), fs::read_to_string(folder.join("frame-4.csv")).unwrap());
        shot.plash(&["dump", folder.join("shot.plash").to_str().unwrap(), "-o", "dump"]).unwrap();
        assert_eq!(shot.text("dump/0004.csv"), approved);
        let later = shot.text("dump/0006.csv");
        assert!(later != approved && later.lines().count().cmp(&approved.lines().count()) == growth);
    }
}
