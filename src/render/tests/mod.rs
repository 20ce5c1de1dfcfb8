//! The renderer's pictures: read once, read again when they change, and named when they are missing.

mod commas;
mod effects;
mod gases;
mod hooks;
mod notes;
mod paint;
mod poses;
mod sculpts;
mod slivers;
mod slow_motion;
mod splashes;

use image::{Rgba, RgbaImage};
use serde_json::json;

use super::*;
use crate::look::tests::scene_of;

fn with_pictures() -> Arc<Scene> {
    let liquids = json!([{ "look": { "kind": "sprites", "sprites": { "picture": "drop.png" } } }]);
    Arc::new(scene_of(json!({ "liquids": liquids, "reference": { "file": "set.png" } })))
}

fn save(folder: &Path, name: &str, side: u32) {
    RgbaImage::from_pixel(side, side, Rgba([9; 4])).save(folder.join(name)).unwrap();
}

#[test]
fn a_picture_is_decoded_once_until_its_file_changes() {
    let (folder, cache) = (tempfile::tempdir().unwrap(), PictureCache::default());
    let decoded = |frame| {
        let renderer = Renderer::new(with_pictures(), folder.path(), &cache);
        [renderer.pictures.get("drop.png".as_ref()).unwrap().clone(), renderer.plate(frame).unwrap().unwrap().picture]
    };
    ["drop.png", "set.png"].iter().for_each(|name| save(folder.path(), name, 2));
    let (first, second) = (decoded(1), decoded(2));
    assert!(first.iter().zip(&second).all(|(one, other)| Arc::ptr_eq(one, other)));
    ["drop.png", "set.png"].iter().for_each(|name| save(folder.path(), name, 90));
    assert_eq!(decoded(2).map(|picture| picture.width()), [90, 90]);
}

#[test]
fn missing_files_are_named_and_are_found_once_they_are_back() {
    let (folder, cache) = (tempfile::tempdir().unwrap(), PictureCache::default());
    let renderer = || Renderer::new(with_pictures(), folder.path(), &cache);
    let missing = Vec::from_iter(renderer().missing().map(|error| (error.is_reference(), error.to_string())));
    assert!(
        matches!(&missing[..], [(false, one), (true, other)] if one.contains("drop.png") && other.contains("set.png"))
    );
    assert!(renderer().plate(1).unwrap().is_none());
    ["drop.png", "set.png"].iter().for_each(|name| save(folder.path(), name, 2));
    assert_eq!(renderer().missing().count(), 0);
}
