use std::path::Path;

use serde_json::Value;

use super::presets::PRESETS;
use crate::scene::Scene;
use crate::scene::kinds::Kind;

const FROZEN: [&str; 2] =
    [include_str!("../../tests/format-1.plash"), include_str!("../../tests/format-1-every-kind.plash")];

/// Like those of format 1, it never changes.
const FORMAT_2: &str = include_str!("../../tests/format-2.plash");

fn parse(text: &str) -> Result<Scene, String> {
    Scene::from_json(text, Path::new("a.plash")).map_err(|error| error.to_string())
}

fn assert_holds(saved: &Value, given: &Value, place: &str) {
    match given {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| assert_holds(&saved[name], field, &format!("{place}.{name}")));
        }
        Value::Array(items) => {
            (0..items.len()).for_each(|index| assert_holds(&saved[index], &items[index], &format!("{place}[{index}]")));
        }
        Value::Number(number) => assert_eq!(saved.as_f64(), number.as_f64(), "{place}"),
        _ => assert_eq!(saved, given, "{place}"),
    }
}

#[test]
fn the_samples_of_each_format_open_whole() {
    for sample in FROZEN.into_iter().chain([FORMAT_2]) {
        let saved = serde_json::to_value(parse(sample).unwrap()).unwrap();
        let renamed =
            [("\"format\": 1", "\"format\": 2"), ("\"liquids\":", "\"materials\":"), ("\"liquid\":", "\"material\":")];
        let given = renamed.into_iter().fold(sample.to_owned(), |text, (old, new)| text.replace(old, new));
        assert_holds(&saved, &serde_json::from_str(&given).unwrap(), "");
    }
    assert_eq!(Scene { schema: None, ..parse(FORMAT_2).unwrap() }, parse(FROZEN[1]).unwrap());
}

#[test]
fn a_scene_with_no_format_reads_with_either_name_for_its_materials() {
    let text =
        r#"{ "liquids": [{}, { "name": "oil" }], "elements": [{ "kind": "source", "at": [0, 0], "liquid": "oil" }] }"#;
    let scene = parse(text).unwrap();
    assert_eq!((scene.format, scene.materials.len(), scene.elements[0].kind.material()), (2, 2, Some("oil")));
    assert_eq!(parse(&text.replace("liquid", "material")).unwrap(), scene);
}

#[test]
fn an_error_in_format_1_names_the_place_that_the_file_has() {
    let too_many = format!("\"liquids\": [{}{{}}]", "{},".repeat(16));
    for (line, wanted) in [
        (r#""liquids": [{}, { "name": "oil", "density": 0 }]"#, "a.plash:3:45: liquids[1].density: 0 is out of range"),
        (r#""liquids": [{ "look": { "kind": "oil" } }]"#, "a.plash:3:37: liquids[0].look.kind: unknown variant"),
        (
            r#""elements": [{ "kind": "source", "at": [0, 0], "liquid": "lava" }]"#,
            "a.plash:3:63: elements[0].liquid: no",
        ),
        (r#""liquids": [{}], "materials": [{}]"#, "liquids: `materials` is its newer name"),
        (&too_many, "liquids: there are 17"),
    ] {
        let error = parse(&format!("{{\n\"format\": 1,\n{line}\n}}")).unwrap_err();
        assert!(error.contains(wanted), "{error}");
    }
    assert!(parse(r#"{ "format": 2, "liquids": [] }"#).unwrap_err().contains("`materials`"));
    assert!(parse(r#"{ "format": 2, "materials": [{ "kind": "smog" }] }"#).unwrap_err().contains("materials[0].kind"));
}

#[test]
fn what_makes_no_sense_for_a_kind_of_material_is_refused_at_its_place() {
    let beside_fire = |element: &str| format!(r#""materials": [{{ "kind": "fire" }}], "elements": [{element}]"#);
    let swell = r#""materials": [{ "kind": "fire" }], "world": { "edges": { "left": "sea" }, "swell": {} }"#;
    for (line, wanted) in [
        (r#""materials": [{ "kind": "fire", "tension": 2 }]"#.into(), "3:44: materials[0].tension: it is for liquid,"),
        (r#""materials": [{ "cell": 9 }]"#.into(), "materials[0].cell: it is for smoke or fire,"),
        (r#""materials": [{ "kind": "smoke", "smoke": 1 }]"#.into(), "materials[0].smoke: it is for fire,"),
        (beside_fire(r#"{ "kind": "splash", "at": [0, 0] }"#), "elements[0].material: the kind of \"fire\" is fire"),
        (beside_fire(r#"{ "kind": "emitter", "born": "spray", "material": "fire" }"#), "only a liquid gives off spray"),
        (swell.into(), "world.swell: only a liquid"),
    ] {
        let error = parse(&format!("{{\n\"format\": 2,\n{line}\n}}")).unwrap_err();
        assert!(error.contains(wanted), "{error}");
    }
    assert!(parse(&format!("{{ {} }}", beside_fire(r#"{ "kind": "emitter", "born": "spray" }"#))).is_ok());
}

#[test]
fn an_element_without_an_id_gets_the_one_that_it_always_got() {
    let mut document: Value = serde_json::from_str(FROZEN[1]).unwrap();
    for element in document["elements"].as_array_mut().unwrap() {
        element.as_object_mut().unwrap().retain(|field, _| !["id", "attach", "bone"].contains(&field.as_str()));
    }
    let saved = serde_json::to_value(parse(&document.to_string()).unwrap()).unwrap();
    let ids = saved["elements"].as_array().unwrap().iter().map(|element| element["id"].as_u64().unwrap());
    // As the first release gave them. Randomness uses ids, so other ids would be another take of the same file.
    assert_eq!(ids.sum::<u64>(), 90_499_544_317);
}

#[test]
fn a_saved_scene_loads_as_the_same_scene_and_saves_as_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("-é 100% #1.plash");
    for scene in PRESETS.iter().map(|preset| preset.scene()).chain([parse(FROZEN[0]).unwrap()]) {
        scene.save(&file).unwrap();
        let loaded = Scene::load(&file).unwrap();
        assert_eq!((loaded.to_json(), loaded), (scene.to_json(), scene));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn windows_line_ends_a_byte_order_mark_and_needless_points_change_nothing() {
    let plain = "{\n\"format\": 2,\n\"canvas\": { \"width\": 100 },\n\"elements\": [{ \"kind\": \"source\", \"at\": [5, 5], \"active\": [-2, 9] }]\n}";
    let typed = plain.replace('\n', "\r\n").replace("2,\r", "2.0,\r").replace("100", "1e2").replace("-2", "-2.0");
    assert_eq!(parse(&format!("\u{feff}{typed}")).unwrap(), parse(plain).unwrap());
}

#[test]
fn comments_trailing_commas_short_colours_and_a_schema_read() {
    let typed = r##"// Shot 12, "the pond"
        { "$schema": "./plash.schema.json", "format": 2, /* crème,
          brûlée */ "canvas": { "background": "#Fa08", },
          "elements": [{ "kind": "obstacle", "name": "a // b, ] /* c", "path": "M0 0 H9", "color": "#fff", }, # the last
          ], }"##;
    let scene = parse(typed).unwrap();
    assert_eq!(scene.canvas.background.0, [0xff, 0xaa, 0x00, 0x88]);
    assert_eq!(scene.elements[0].common.name, "a // b, ] /* c");
    assert!(matches!(&scene.elements[0].kind, Kind::Obstacle(it) if it.color.unwrap().0 == [255; 4]));
    assert!(scene.to_json().contains(r#""$schema": "./plash.schema.json""#));
}

#[test]
fn an_error_after_a_comment_keeps_its_line_and_column() {
    let error = |above: &str| parse(&format!("{{ \"format\": 2,{above}\"canvas\": {{ \"fps\": 0 }} }}")).unwrap_err();
    assert_eq!(error(" /* one\n two\r\n */ "), error("\n\n    "));
    assert!(error(" // one\n// two\n").starts_with("a.plash:3:"));
}

#[test]
fn every_eased_value_keeps_to_its_range() {
    use crate::edit::Edit;
    use crate::edit::history::History;
    use crate::scene::channel::{Channel, ChannelMut, Value, ValueMut};
    use crate::scene::keys::{Ease, Key, Keyed};

    fn wild<T>(from: T, to: T) -> Keyed<T> {
        let ease = Ease::Bezier([0.3, -4.0, 0.7, 5.0]);
        Keyed::from_keys([Key { frame: 1, value: from, ease }, Key { frame: 11, value: to, ease }])
    }
    let scene = Scene { frozen: None, ..parse(FROZEN[1]).unwrap() };
    let edit = Edit::new("", &scene, |scene| {
        for owner in scene.owners() {
            for ChannelMut { spec, value } in scene.channels_mut(&owner) {
                let range = &spec.range;
                match value {
                    ValueMut::Number(keyed) => *keyed = wild(*range.start(), *range.end()),
                    ValueMut::Pair(keyed) => *keyed = wild([*range.start(); 2], [*range.end(); 2]),
                    ValueMut::Path(_) => {}
                }
            }
        }
    });
    let mut history = History::new(scene);
    history.propose(edit.unwrap());
    let edited = Scene::clone(history.proposed());
    for scene in [parse(&edited.to_json()).unwrap(), edited] {
        for owner in scene.owners() {
            for Channel { spec, value } in scene.channels(&owner) {
                let ends = match value {
                    Value::Number(keyed) => [3.0, 9.0].map(|frame| keyed.at(frame)),
                    Value::Pair(keyed) => [3.0, 9.0].map(|frame| keyed.at(frame)[1]),
                    Value::Path(_) => continue,
                };
                assert_eq!(ends, [*spec.range.start(), *spec.range.end()], "{} of {owner:?}", spec.name);
            }
        }
    }
}

#[test]
fn an_ease_overshoots_as_far_as_the_range_allows_in_any_look() {
    let size = r#"{ "keys": [{ "frame": 1, "value": 3, "ease": { "bezier": [0.5, 5, 0.5, 5] } }, { "frame": 3, "value": 4 }] }"#;
    let looks = format!(r#""points": {{ "size": {size} }}, "sprites": {{ "size": {size} }}"#);
    let look = parse(&format!(r#"{{ "format": 2, "materials": [{{ "look": {{ {looks} }} }}] }}"#))
        .unwrap()
        .materials
        .remove(0)
        .look;
    assert_eq!(look.points.size.at(2.0), 4.0);
    assert!((look.sprites.size.at(2.0) - 6.875).abs() < 1e-6);
}

#[test]
fn keywords_read_in_any_case_and_names_keep_theirs() {
    let mut typed = FROZEN[1].replace("\"id\": \"pool\"", "\"id\": \"pool\", \"name\": \"Body\"");
    let plain = parse(&typed).unwrap();
    for (field, word) in
        [("kind", "emitter"), ("kind", "metaballs"), ("ease", "linear"), ("left", "wall"), ("hold", "left")]
    {
        let pair = |word: &str| format!("\"{field}\": \"{word}\"");
        assert!(typed.contains(&pair(word)));
        typed = typed.replace(&pair(word), &pair(&word.to_uppercase()));
    }
    assert_eq!(parse(&typed.replace("\"rigs\"", "\"Rigs\"")).unwrap(), plain);
    assert_eq!(plain.elements[0].common.name, "Body");
}

#[test]
fn an_error_names_the_line_the_field_and_what_is_allowed() {
    let source = |fields: &str| format!(r#""elements": [{{ "kind": "source", "at": [0, 0], {fields} }}]"#);
    for (line, parts) in [
        (r#""world": { "gravty": [0, 1] }"#.into(), ["a.plash:3:", "world.gravty", "`gravity`"]),
        (r#""canvas": { "width": 10.5 }"#.into(), ["a.plash:3:", "canvas.width", "whole number"]),
        (r#""canvas": { "background": "blue" }"#.into(), ["a.plash:3:", "canvas.background", "#rrggbb"]),
        (r#""canvas": { "fps": 1, "fps": 2 }"#.into(), ["line 3", "canvas.fps", "twice"]),
        (r##""canvas": { "background": #fff }"##.into(), ["line 3", "at `#fff }`", "double quotes"]),
        (r#""canvas": { "fps": NaN }"#.into(), ["line 3", "at `NaN }`", "no NaN"]),
        (r#""canvas": { "fps": 1 / 2 }"#.into(), ["a.plash:3:22", "lone `/`", "// or /*"]),
        (source(r#""radius": "wide""#), ["a.plash:3:", "elements[0].radius", "expected a number, or { \"keys\""]),
        (r#""world": { "cell": "6" }"#.into(), ["a.plash:3:", "world.cell", "expected a number"]),
        (r#""world": { "seed": -1 }"#.into(), ["a.plash:3:", "world.seed", "from 0 up"]),
        (source(r#""raduis": 4"#), ["a.plash:3:", "elements[0].raduis", "`radius`"]),
        (
            source(r#""radius": { "keys": [{ "frame": 1, "value": 0 }] }"#),
            ["a.plash:3:", "radius.keys[0].value", "0.5 to"],
        ),
    ] {
        let error = parse(&format!("{{\n\"format\": 2,\n{line}\n}}")).unwrap_err();
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
    assert!(parse(r#"{ "format": 3, "novelty": true }"#).unwrap_err().contains("newer Plash"));
}
