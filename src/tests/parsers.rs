//! Damaged input is refused, or read as something that survives being written. It never causes a panic.

use proptest::sample::select;
use serde_json::{Value, json};

use super::*;
use crate::assets::svg::{self, ImportAs};
use crate::format::presets::PRESETS;
use crate::geom::path::Path;
use crate::scene::Material;
use crate::scene::frames::Frames;
use crate::scene::{Edge, Swell};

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

#[derive(Clone, Debug)]
enum Typo {
    Cut,
    Repeat(usize),
    Insert(&'static str),
    Renumber(&'static str),
}

/// Each typo has its place, and the length of the text that it may affect.
type Typos = Vec<(Index, usize, Typo)>;

fn typos() -> impl Strategy<Value = Typos> {
    let typo = prop_oneof![
        1 => Just(Typo::Cut),
        1 => (1..4_usize).prop_map(Typo::Repeat),
        1 => select(MARKS.to_vec()).prop_map(Typo::Insert),
        3 => select(NUMBERS.to_vec()).prop_map(Typo::Renumber),
    ];
    vec((any::<Index>(), 0..12_usize, typo), 1..4)
}

fn mistyped(text: &str, typos: &Typos) -> String {
    let mut text = text.to_owned();
    for (place, length, typo) in typos {
        let from = text.floor_char_boundary(place.index(text.len() + 1));
        let to = text.floor_char_boundary(from + length);
        let digit = text[from..].find(|letter: char| letter.is_ascii_digit()).map_or(from, |at| from + at);
        let digits = text[digit..].bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
        match typo {
            Typo::Cut => text.replace_range(from..to, ""),
            Typo::Repeat(times) => text.insert_str(to, &text[from..to].repeat(*times)),
            Typo::Insert(mark) => text.insert_str(from, mark),
            Typo::Renumber(number) => text.replace_range(digit..digit + digits, number),
        }
    }
    text
}

#[derive(Clone, Debug)]
enum Damage {
    Typos(Typos),
    /// It is still JSON, with one value in a place where another belongs. Each way down has an index for each level.
    Misplaced {
        source: Vec<Index>,
        target: Vec<Index>,
        choice: Index,
    },
}

fn damage() -> impl Strategy<Value = Damage> {
    let way = || vec(any::<Index>(), 1..9);
    let misplaced = |(source, target, choice)| Damage::Misplaced { source, target, choice };
    prop_oneof![typos().prop_map(Damage::Typos), (way(), way(), any::<Index>()).prop_map(misplaced)]
}

fn part<'a>(value: &'a mut Value, way: &[Index]) -> &'a mut Value {
    let count = value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len())).unwrap_or(0);
    let Some((step, rest)) = way.split_first().filter(|_| count > 0) else { return value };
    match value {
        Value::Object(fields) => part(fields.values_mut().nth(step.index(count)).unwrap(), rest),
        items => part(&mut items[step.index(count)], rest),
    }
}

impl Damage {
    fn of(&self, text: &str) -> String {
        let (source, target, choice) = match self {
            Self::Typos(typos) => return mistyped(text, typos),
            Self::Misplaced { source, target, choice } => (source, target, choice),
        };
        let mut document: Value = serde_json::from_str(text).unwrap();
        let other = part(&mut document, source).clone();
        let part = part(&mut document, target);
        let keyed = json!({ "keys": [{ "frame": 3, "value": part }, { "frame": -2, "value": part, "ease": "hold" }] });
        let fewer = part.as_array().map_or(Value::Null, |items| items[..items.len() / 2].into());
        let choices = [other, keyed, fewer, json!([part, part]), json!({}), json!(""), json!(0), json!(1 << 30)];
        *part = choice.get(&choices).clone();
        document.to_string()
    }
}

#[test]
fn a_damaged_scene_is_refused_or_read_as_one_that_saves_and_loads_the_same() {
    let mut samples = Vec::from_iter(PRESETS.iter().map(|preset| preset.scene().to_json()));
    samples.extend(FROZEN.map(String::from).into_iter().cycle().take(PRESETS.len()));
    let mut at_sea = scenes::every_kind();
    (at_sea.world.edges.left, at_sea.world.swell) = (Edge::Sea, Some(Swell::default()));
    samples.extend(std::iter::repeat_n(at_sea.to_json(), PRESETS.len() / 4));
    proptest!(seeded(5000), |(sample in any::<Index>(), damage in damage())| {
        match parse(&damage.of(sample.get::<String>(&samples))) {
            Ok(scene) => assert_eq!(parse(&scene.to_json()), Ok(scene)),
            Err(refusal) => assert!(refusal.starts_with("test.plash:"), "{refusal}"),
        }
    });
}

#[test]
fn damaged_path_data_is_refused_or_read_to_its_end() {
    let sample = "M1,2 L30 4 5 6h7V8.5c1 2 3-4 5 6s1 2 3 4Q1 2 3 4t5 6A20 30 15 0 1 50 60z m1e1 .5 3 3a5 5 0 1010 0";
    proptest!(seeded(20_000), |(typos in typos())| {
        let data = mistyped(sample, &typos) + " L77 88";
        if let Ok(path) = Path::try_from(data.clone()) {
            assert_eq!(path.points().last(), Some((77.0, 88.0).into()), "{data}");
        }
    });
}

#[test]
fn a_damaged_list_of_frames_is_refused_or_rises() {
    proptest!(seeded(20_000), |(typos in typos())| {
        if let Ok(frames) = mistyped("1-24, 30,12-40,7", &typos).parse::<Frames>() {
            assert!(frames.first() >= 1 && frames.iter().is_sorted_by(|one, next| one < next), "{frames}");
            assert_eq!(frames.to_string().parse(), Ok(frames));
        }
    });
}

#[test]
fn a_damaged_style_is_refused_or_fit_for_a_scene() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.plashstyle");
    proptest!(seeded(1000), |(damage in damage())| {
        std::fs::write(&file, damage.of(include_str!("../../presets/styles/lava.plashstyle"))).unwrap();
        if let Ok(material) = Material::default().with_style_from(&file) {
            let scene = Scene { materials: vec![material], ..Scene::default() };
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
    proptest!(seeded(500), |(typos in typos(), role in select(ImportAs::ALL.to_vec()))| {
        std::fs::write(&file, mistyped(sample, &typos)).unwrap();
        if let Ok(imported) = svg::import(&file, role, &Scene::default()) {
            let scene = Scene { elements: imported.elements, ..Scene::default() };
            assert_eq!(parse(&scene.to_json()), Ok(scene));
        }
    });
}
