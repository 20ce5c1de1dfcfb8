//! Data flows one way.

use std::path::Path;

/// As ARCHITECTURE.md lists them.
const ROOMS: [&str; 14] = [
    "geom", "disk", "scene", "assets", "stage", "liquid", "floats", "sketch", "take", "look", "render", "export",
    "app", "cli",
];

/// Each file's name and its code, without tests.
fn sources(path: &Path) -> Vec<(String, String)> {
    if path.file_stem().is_some_and(|name| name == "tests") {
        Vec::new()
    } else if path.is_dir() {
        path.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect()
    } else {
        let text = std::fs::read_to_string(path).unwrap();
        vec![(path.display().to_string(), text.split("#[cfg(test)]\nmod tests {").next().unwrap().into())]
    }
}

#[test]
fn a_room_imports_only_from_those_above_it() {
    for (index, room) in ROOMS.into_iter().enumerate() {
        for (file, code) in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(room)) {
            let below = ROOMS[index + 1..].iter().find(|below| code.contains(&format!("crate::{below}::")));
            assert_eq!(below, None, "in {file}");
            assert!(room == "app" || !code.contains("egui::"), "{file} uses egui");
        }
    }
}
