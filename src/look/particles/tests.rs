use std::f32::consts::PI;
use std::path::Path;

use glam::Vec2;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use super::*;
use crate::look::{Drawing, View, raster};
use crate::scene::Scene;
use crate::sketch::particles::Swarm;

/// In the middle of a 100 x 100 canvas, going down, with `spent` of its life gone.
fn particle(spent: f32) -> ParticleSnapshot {
    let (position, velocity) = (Vec2::splat(50.0), Vec2::new(0.0, 400.0));
    ParticleSnapshot {
        id: 1,
        position,
        velocity,
        facing: Vec2::Y,
        turn: 0.0,
        radius: 10.0,
        age: spent,
        life: 1.0,
        family: 0,
    }
}

fn picture_in(folder: &Path, look: Value, particle: ParticleSnapshot) -> RgbaImage {
    let emitter = json!({ "kind": "emitter", "at": [0, 0], "look": look });
    let document = json!({ "format": 1, "canvas": { "width": 100, "height": 100 }, "elements": [emitter] });
    let scene = Scene::from_json(&document.to_string(), Path::new("test")).unwrap();
    let mut record = sketch::particles::Record::default();
    record.swarms.push(Swarm { emitter: scene.elements[0].id.clone(), particles: vec![particle] });
    let layers = draw(&Evaluated::new(scene.clone()), &Pictures::load(&scene, folder).unwrap(), 1, &record, |_| false);
    let view = View { passes: vec![Pass::Particles], ..View::whole(&scene.canvas, 1.0) };
    raster(&Drawing { layers, ..Drawing::default() }, &view)
}

fn picture(look: Value, particle: ParticleSnapshot) -> RgbaImage {
    picture_in(Path::new(""), look, particle)
}

fn area(picture: &RgbaImage) -> f32 {
    picture.pixels().map(|pixel| f32::from(pixel[3]) / 255.0).sum()
}

#[test]
fn size_and_colour_follow_a_life() {
    let look = |blend: bool| json!({ "sizes": [1, 3], "colors": [["#ff0000", "#0000ff"]], "blend": blend });
    for (spent, radius, color) in [(0.0, 10.0, [255, 0, 0, 255]), (0.75, 25.0, [0, 0, 255, 255])] {
        let drawn = picture(look(false), particle(spent));
        assert!((area(&drawn) / (PI * radius * radius) - 1.0).abs() < 0.01);
        assert_eq!(drawn[(50, 50)].0, color);
    }
    let Rgba([red, _, blue, _]) = picture(look(true), particle(0.5))[(50, 50)];
    assert!(red.abs_diff(blue) < 20 && red > 110);
}

#[test]
fn a_family_picks_its_row_of_colours() {
    let look = json!({ "colors": [["#ff0000"], ["#00ff00"]] });
    assert_eq!(picture(look, ParticleSnapshot { family: 40_000, ..particle(0.0) })[(50, 50)].0, [0, 255, 0, 255]);
}

#[test]
fn a_secondary_has_its_parents_colours_unless_it_has_its_own() {
    let elements = json!([
        { "kind": "emitter", "at": [0, 0], "group": "rain", "look": { "colors": [["#0000ff"]] } },
        { "kind": "emitter", "born": "impact", "of": "rain", "group": "splash" },
        { "kind": "emitter", "born": "trail", "of": "splash" },
        { "kind": "emitter", "born": "death", "of": "rain", "look": { "colors": [["#ffffff"]] } },
        { "kind": "emitter", "born": "death", "of": "ring", "group": "ring" },
    ]);
    let scene = Scene::from_json(&json!({ "format": 1, "elements": elements }).to_string(), Path::new("test")).unwrap();
    let found = scene.elements.iter().map(|element| match &element.kind {
        Kind::Emitter(emitter) => colors(&scene, emitter)[0][0],
        _ => unreachable!(),
    });
    let blue = Color([0, 0, 255, 255]);
    assert_eq!(found.collect::<Vec<_>>(), [blue, blue, blue, WHITE, WHITE]);
}

#[test]
fn a_streak_trails_behind_as_far_as_the_particle_came_and_bends_with_its_path() {
    let look = json!({ "shape": "streak", "tail": 0.1 });
    let straight = picture(look.clone(), particle(0.5));
    let rows: Vec<u32> = (0..100).filter(|&row| straight[(50, row)][3] > 0).collect();
    assert!(rows[0].abs_diff(10) <= 1 && rows[rows.len() - 1].abs_diff(59) <= 1, "{rows:?}");
    // Going down and turning clockwise, it came from the left.
    let bent = picture(look, ParticleSnapshot { turn: 10.0, ..particle(0.5) });
    assert!(bent[(39, 21)][3] > 0 && bent[(50, 15)][3] == 0);
}

#[test]
fn every_shape_takes_ink_and_a_halo() {
    for shape in ["dot", "streak", "star", "bubble", "bird", "walker", "sprite"] {
        let [plain, inked, glowing] = [(0, 0), (2, 0), (0, 1)].map(|(ink, halo)| {
            area(&picture(json!({ "shape": shape, "ink_width": ink, "halo": halo }), particle(0.5)))
        });
        assert!(plain > 50.0 && inked > plain + 50.0 && glowing > plain + 50.0, "{shape}: {plain} {inked} {glowing}");
    }
}

#[test]
fn a_sprite_is_tinted_and_turns_its_right_side_forward() {
    let folder = tempfile::tempdir().unwrap();
    let right_half = RgbaImage::from_fn(16, 16, |x, _| Rgba([255, 255, 255, if x < 8 { 0 } else { 255 }]));
    right_half.save(folder.path().join("half.png")).unwrap();
    let look = json!({ "shape": "sprite", "picture": "half.png", "turns": true, "colors": [["#00ff00"]] });
    let drawn = picture_in(folder.path(), look, particle(0.0));
    assert_eq!((drawn[(45, 55)].0, drawn[(55, 45)][3]), ([0, 255, 0, 255], 0));
    assert!((area(&drawn) - 200.0).abs() < 4.0);
}
