//! The library gives what the command line does.

use serde_json::json;

use crate::shot::{Shot, assert_mentions};

#[test]
fn it_simulates_draws_and_exports_as_the_command_line_does() {
    let shot = Shot::splash(json!({ "world": { "preroll": 2 }, "export": { "step": 2, "scale": 0.5 } }));
    let opened = plash::Shot::open(shot.path("shot.plash")).unwrap();

    let mut take: Vec<plash::Frame> = opened.simulate().map(Result::unwrap).collect();
    assert!(take.iter().map(|frame| frame.number).eq(1..=12));
    shot.plash(&["dump", "shot.plash", "-o", "dump", "--frames", "12"]).unwrap();
    take[11].particles.sort_by_key(|particle| particle.id);
    let table = shot.text("dump/0012.csv");
    let dumped = table.lines().skip(1).map(|row| row.split(',').skip(2).map(|cell| cell.parse().unwrap()).collect());
    let own = take[11].particles.iter().map(|particle| [particle.position, particle.velocity].concat());
    assert!(own.eq(dumped.collect::<Vec<Vec<f32>>>()));

    let mut drawn = Vec::new();
    opened.draw(4..=7, |number, picture| drawn.push((number, picture.width, picture.rgba.clone()))).unwrap();
    let rendered = (4..).zip(shot.frames("--frames 4-7")).map(|(number, frame)| (number, 120, frame.into_raw()));
    assert!(rendered.eq(drawn));

    assert_eq!(opened.export(shot.path("own.gif")).unwrap().files, [shot.path("own.gif")]);
    shot.render("other.gif", "").unwrap();
    assert!(std::fs::read(shot.path("own.gif")).unwrap() == std::fs::read(shot.path("other.gif")).unwrap());
}

#[test]
fn its_errors_name_the_cause_and_a_failed_take_ends() {
    let refusal = plash::Shot::from_json(r#"{ "format": 1, "world": { "cell": 0 } }"#).unwrap_err();
    assert_mentions(&refusal.to_string(), &["world.cell", "1 to 256"]);
    let too_fast = r#"{ "format": 1, "canvas": { "width": 99, "height": 99, "fps": 0.1 },
        "elements": [{ "kind": "stroke", "path": "M9 9 H90", "speed": 50000, "active": [2, 9] }] }"#;
    let shot = plash::Shot::from_json(too_fast).unwrap();
    assert!(shot.simulate().map(|frame| frame.is_ok()).eq([true, true, false]));
    assert_mentions(&shot.draw(0..=3, |_, _| {}).unwrap_err().to_string(), &["0-3", "within 1 to"]);
}
