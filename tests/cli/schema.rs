//! The schema, as another's validator reads it.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::shot::{PLASH, Shot};

/// Prints, for each scene, the first thing that is wrong with it.
const VALIDATE: &str = "
import json, jsonschema
schema, scenes = (json.load(open(name, encoding='utf-8')) for name in ['schema.json', 'scenes.json'])
jsonschema.Draft202012Validator.check_schema(schema)
errors = (next(jsonschema.Draft202012Validator(schema).iter_errors(scene), None) for scene in scenes)
print(json.dumps([error and f'{error.json_path}: {error.message}' for error in errors]))";

fn faults(shot: &Shot, scenes: &[Value]) -> Vec<Option<String>> {
    shot.write("schema.json", shot.tool(PLASH, &["schema"]));
    shot.write("scenes.json", json!(scenes).to_string());
    serde_json::from_slice(&shot.tool("python3", &["-c", VALIDATE])).unwrap()
}

#[test]
#[ignore = "needs Python's jsonschema"]
fn every_preset_and_sample_fits_the_schema() {
    let folders = ["presets", "tests"].map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "plash"));
    let files = Vec::from_iter(files.filter(|file| !file.to_string_lossy().contains("format-1")));
    let scenes = Vec::from_iter(files.iter().map(|file| serde_json::from_slice(&fs::read(file).unwrap()).unwrap()));
    assert!(scenes.len() > 20);
    for (file, fault) in files.iter().zip(faults(&Shot::splash(json!({})), &scenes)) {
        assert_eq!(fault, None, "{}", file.display());
    }
}

#[test]
#[ignore = "needs Python's jsonschema"]
fn the_schema_refuses_the_mistakes_that_plash_does_and_at_their_place() {
    let element = |fields: Value| json!({ "format": 2, "elements": [fields] });
    let (scenes, places): (Vec<Value>, Vec<&str>) = [
        (json!({ "format": 3 }), "$.format"),
        (json!({ "format": 2, "wrold": {} }), "wrold"),
        (json!({ "format": 2, "canvas": { "background": "blue" } }), "$.canvas.background"),
        (json!({ "format": 2, "export": { "passes": ["gloss"] } }), "$.export.passes[0]"),
        (json!({ "format": 2, "materials": [{ "look": { "cel": { "style": "lager" } } }] }), "cel.style"),
        (json!({ "format": 2, "materials": [{ "swirl": 2 }] }), "$.materials[0]"),
        (json!({ "format": 2, "materials": [{ "kind": "fire", "tension": 2 }] }), "$.materials[0]"),
        (element(json!({ "kind": "smoke" })), "$.elements[0].kind"),
        (element(json!({ "kind": "stroke" })), "path"),
        (element(json!({ "kind": "source", "at": [1, 2], "speed": 3 })), "speed"),
        (element(json!({ "kind": "source", "at": { "keys": [{ "frame": 1, "value": 2 }] } })), "$.elements[0].at"),
    ]
    .into_iter()
    .unzip();
    let shot = Shot::splash(json!({}));
    for ((scene, place), fault) in scenes.iter().zip(places).zip(faults(&shot, &scenes)) {
        shot.write("shot.plash", scene.to_string());
        assert!(shot.plash(&["check", "shot.plash"]).is_err(), "{scene}");
        assert!(fault.as_ref().is_some_and(|fault| fault.contains(place)), "{scene}: {fault:?}");
    }
}
