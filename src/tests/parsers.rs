//! Damaged input is refused, or read as something that survives being written. It never causes a panic.

use serde_json::{Value, json};

use super::*;
use crate::assets::svg::{self, ImportAs};
use crate::format::presets::PRESETS;
use crate::geom::path::Path;
use crate::scene::frames::Frames;
use crate::scene::style::Style;

const NUMBERS: [&str; 12] = [
    "0",
    "-0",
    "-1",
    "0.5",
    "1e-320",
    "1e30",
    "1e308",
    "1e999",
    "65536",
    "2147483647",
    "-2147483648",
    "18446744073709551616",
];
const MARKS: [&str; 16] = [",", "-", "+", ".", "\"", "[", "}", "#", " ", "\n", "é", "\u{feff}", "\0", "Z", "M", "A"];

/// The text with a few parts cut, repeated or replaced.
fn damaged(text: &str, dice: &mut Dice) -> String {
    let mut text = text.to_owned();
    for _ in 0..=dice.below(3) {
        let from = text.floor_char_boundary(dice.below(text.len() + 1));
        let to = text.floor_char_boundary(from + dice.below(12));
        let digit = text[from..].find(|letter: char| letter.is_ascii_digit()).map_or(from, |at| from + at);
        let digits = text[digit..].bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
        match dice.below(6) {
            0 => text.replace_range(from..to, ""),
            1 => text.insert_str(to, &text[from..to].repeat(1 + dice.below(3))),
            2 => text.insert_str(from, dice.pick(&MARKS)),
            _ => text.replace_range(digit..digit + digits, dice.pick(&NUMBERS)),
        }
    }
    text
}

fn any_part<'a>(value: &'a mut Value, dice: &mut Dice) -> &'a mut Value {
    let count = value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len())).unwrap_or(0);
    if count == 0 || dice.one_in(12) {
        return value;
    }
    let part = match value {
        Value::Object(fields) => fields.values_mut().nth(dice.below(count)).unwrap(),
        items => &mut items[dice.below(count)],
    };
    any_part(part, dice)
}

/// Still JSON, with one value in a place where another belongs.
fn reshuffled(text: &str, dice: &mut Dice) -> String {
    let mut document: Value = serde_json::from_str(text).unwrap();
    let other = any_part(&mut document, dice).clone();
    let part = any_part(&mut document, dice);
    let keyed = json!({ "keys": [{ "frame": 3, "value": part }, { "frame": -2, "value": part, "ease": "hold" }] });
    let fewer = part.as_array().map_or(Value::Null, |items| items[..items.len() / 2].into());
    *part = dice.pick(&[other, keyed, fewer, json!([part, part]), json!({}), json!(""), json!(0), json!(1 << 30)]);
    document.to_string()
}

#[test]
fn a_damaged_scene_is_refused_or_read_as_one_that_saves_and_loads_the_same() {
    let mut samples = Vec::from_iter(PRESETS.iter().map(|preset| preset.scene().to_json()));
    samples.extend(FROZEN.map(String::from).into_iter().cycle().take(PRESETS.len()));
    for_seeds(5000, |dice| {
        let damage = dice.pick(&[damaged, reshuffled]);
        match parse(&damage(&dice.pick(&samples), dice)) {
            Ok(scene) => assert_eq!(parse(&scene.to_json()), Ok(scene)),
            Err(refusal) => assert!(refusal.starts_with("test.plash:"), "{refusal}"),
        }
    });
}

#[test]
fn damaged_path_data_is_refused_or_read_to_its_end() {
    let sample = "M1,2 L30 4 5 6h7V8.5c1 2 3-4 5 6s1 2 3 4Q1 2 3 4t5 6A20 30 15 0 1 50 60z m1e1 .5 3 3a5 5 0 1010 0";
    for_seeds(20_000, |dice| {
        let data = damaged(sample, dice) + " L77 88";
        if let Ok(path) = Path::try_from(data.clone()) {
            assert_eq!(path.points().last(), Some((77.0, 88.0).into()), "{data}");
        }
    });
}

#[test]
fn a_damaged_list_of_frames_is_refused_or_rises() {
    for_seeds(20_000, |dice| {
        if let Ok(frames) = damaged("1-24, 30,12-40,7", dice).parse::<Frames>() {
            assert!(frames.first() >= 1 && frames.iter().is_sorted_by(|one, next| one < next), "{frames}");
            assert_eq!(frames.to_string().parse(), Ok(frames));
        }
    });
}

#[test]
fn a_damaged_style_is_refused_or_fit_for_a_scene() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.plashstyle");
    for_seeds(1000, |dice| {
        let damage = dice.pick(&[damaged, reshuffled]);
        std::fs::write(&file, damage(include_str!("../../presets/styles/lava.plashstyle"), dice)).unwrap();
        if let Ok(style) = Style::load(&file) {
            let mut scene = Scene::default();
            scene.materials[0].look.cel = style;
            assert_eq!(parse(&scene.to_json()), Ok(scene));
        }
    });
}

#[test]
fn damaged_artwork_is_refused_or_makes_a_scene_that_loads() {
    let sample = r##"<?xml version="1.0" encoding="UTF-8"?><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 30">
        <linearGradient id="g"><stop offset="0" stop-color="red"/><stop offset="1" stop-opacity="0.5"/></linearGradient>
        <clipPath id="c"><circle cx="20" cy="15" r="12"/></clipPath><mask id="m"><rect width="30" height="20" fill="white"/></mask>
        <g transform="matrix(1 0.1 0 1 2 3)" clip-path="url(#c)"><path id="p" d="M5 5 C9 0 30 0 35 9 A8 6 0 1 1 9 20Z" fill="url(#g)"/></g>
        <use href="#p" transform="scale(0.5) rotate(20)" mask="url(#m)" opacity="0.7"/>
        <path d="M2 25 Q20 12 38 27" fill="none" stroke="blue" stroke-width="2" stroke-dasharray="6 3" stroke-dashoffset="1" stroke-miterlimit="4"/></svg>"##;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.svg");
    for_seeds(500, |dice| {
        std::fs::write(&file, damaged(sample, dice)).unwrap();
        if let Ok(imported) = svg::import(&file, dice.pick(&ImportAs::ALL), &Scene::default()) {
            let scene = Scene { elements: imported.elements, ..Scene::default() };
            assert_eq!(parse(&scene.to_json()), Ok(scene));
        }
    });
}
