use glam::Vec2;
use image::RgbaImage;
use kurbo::{PathEl, Shape};
use serde_json::{Value, json};

use crate::gas::billows::{Knot, NewPuff, Origin, Part, Puff, Tint};
use crate::gas::{Marker, Role};
use crate::geom::random;
use crate::look::{Drawing, Layer, Mark, View, gas, raster};
use crate::scene::Scene;

const MIDDLE: Vec2 = Vec2::new(480.0, 270.0);

fn styled(style: Value) -> Scene {
    let material = json!({ "kind": "smoke", "look": { "gas": style } });
    let scene =
        json!({ "format": 2, "canvas": { "width": 960, "height": 540 }, "materials": [material], "elements": [] });
    Scene::from_json(&scene.to_string(), "test".as_ref()).unwrap()
}

/// It lives for a second.
fn puff(key: u64, age: f32) -> Marker {
    shaped(key, age, |_| {})
}

fn shaped(key: u64, age: f32, shape: impl FnOnce(&mut Puff)) -> Marker {
    let new = NewPuff { key: random::mix(key, 0), at: MIDDLE, radius: 80.0, life: 1.0, ..NewPuff::default() };
    Marker { age, ..new.shaped(|_, puff| shape(puff)).marker }
}

/// A wave up the page, which lives for a second.
fn ribbon(age: f32) -> Vec<Marker> {
    let knot = |index: u8| {
        let (mut knot, along) = (Knot::default(), f32::from(index));
        (knot.along, knot.swell, knot.dying) = (0.5 * along, 0.1, 0.6);
        let position = Vec2::new(200.0 + 30.0 * (0.3 * along).sin(), 50.0 + 12.0 * along);
        Marker {
            position,
            radius: 8.0,
            scale: 24.0,
            age,
            life: 1.0,
            ..Marker::new(9, index.into(), 0, Role::Billow(Part::Knot(knot)))
        }
    };
    (0..36).map(knot).collect()
}

fn picture(scene: &Scene, markers: &[Marker], scale: f64) -> RgbaImage {
    let layers = gas::draw(scene, 1, 0, markers);
    raster(&Drawing { layers, ..Drawing::default() }, &View::whole(&scene.canvas, scale))
}

fn area(layers: &[Layer], name: &str) -> f64 {
    let marks = layers.iter().filter(|layer| layer.name.ends_with(name)).flat_map(|layer| &layer.marks);
    marks.map(|mark| if let Mark::Fill { shape, .. } = mark { shape.area() } else { f64::NAN }).sum()
}

fn places(picture: &RgbaImage, wanted: impl Fn([u8; 4]) -> bool) -> Vec<Vec2> {
    let found = picture.enumerate_pixels().filter(|(_, _, pixel)| wanted(pixel.0));
    found.map(|(x, y, _)| Vec2::new(x as f32, y as f32)).collect()
}

#[test]
fn the_shadow_lies_away_from_the_light_and_the_rim_towards_it() {
    for (light, sunward) in [([-5.0, 0.5], Vec2::NEG_X), ([5.0, 0.5], Vec2::X), ([0.5, 5.0], Vec2::Y)] {
        let scene = styled(json!({ "light": light, "rim": 1 }));
        let (picture, style) = (picture(&scene, &[puff(3, 0.4)], 1.0), &scene.materials[0].look.gas);
        let [shade, rim] = [style.shade, style.lit].map(|color| {
            let places = places(&picture, |pixel| pixel == color.0);
            (places.iter().sum::<Vec2>() / places.len() as f32 - MIDDLE).dot(sunward)
        });
        assert!(shade < -25.0 && rim > 25.0, "{shade} {rim}");
    }
}

#[test]
fn a_puff_grows_from_nothing_and_erodes_to_nothing_with_no_pop() {
    let scene = styled(json!({ "wisps": 1 }));
    for key in 0..12 {
        let areas = Vec::from_iter(
            (0..=120_u8).map(|step| area(&gas::draw(&scene, 1, 0, &[puff(key, f32::from(step) / 120.0)]), "fill")),
        );
        let most = areas.iter().copied().fold(0.0, f64::max);
        assert!(areas[0] == 0.0 && areas[119] < 0.02 * most && areas[120] == 0.0 && most > 15_000.0);
        assert!(areas.array_windows().all(|[one, next]| (one - next).abs() < 0.07 * most), "{areas:?}");
    }
}

#[test]
fn puffs_die_in_several_ways() {
    let scene = styled(json!({ "line": 0 }));
    // The pieces of one that is so worn, and the holes in them.
    let parts = |key: u64, wear: f32| {
        let layers = gas::draw(&scene, 1, 0, &[Marker { weight: 1.0 - wear, ..puff(key, 0.4) }]);
        let Mark::Fill { shape, .. } = &layers[0].marks[0] else { panic!("every mark is a fill") };
        let loops = shape.elements().split_inclusive(|element| *element == PathEl::ClosePath);
        [1.0, -1.0].map(|sign| loops.clone().filter(|it| sign * it.area() > 0.0).count())
    };
    let (mut pieces, holed) = ([0; 8], (0..30).filter(|&key| parts(key, 0.2)[1] > 0).count());
    (0..30).for_each(|key| pieces[parts(key, 0.5)[0]] += 1);
    assert!(holed >= 2 && pieces[1] >= 3 && pieces[2] + pieces[3] >= 12, "{holed} {pieces:?}");
}

#[test]
fn a_lower_weight_wears_a_puff_away() {
    let scene = styled(json!({}));
    let areas = [1.0, 0.6, 0.3, 0.07, 0.0]
        .map(|weight| area(&gas::draw(&scene, 1, 0, &[Marker { weight, ..puff(1, 0.4) }]), "fill"));
    assert!(areas.is_sorted_by(|one, next| one > next) && areas[3] < 0.03 * areas[0] && areas[4] == 0.0, "{areas:?}");
}

#[test]
fn no_two_puffs_are_alike_and_each_tint_has_its_own_colour() {
    let scene = styled(json!({}));
    assert_ne!(gas::draw(&scene, 1, 0, &[puff(1, 0.4)]), gas::draw(&scene, 1, 0, &[puff(2, 0.4)]));
    let [smoke, soot, steam] = [Tint::Smoke, Tint::Soot, Tint::Steam]
        .map(|tint| picture(&scene, &[shaped(0, 0.4, |puff| puff.tint = tint)], 0.25).get_pixel(115, 58).0[1]);
    assert!(soot < smoke && smoke < steam, "{soot} {smoke} {steam}");
}

#[test]
fn smoke_is_a_few_opaque_layers_thick_or_thin() {
    let puffs = (0..6_u8).map(|key| Marker {
        position: MIDDLE + 30.0 * f32::from(key),
        ..shaped(key.into(), 0.4, |puff| puff.origin = Origin::Source)
    });
    let markers = Vec::from_iter(puffs.chain(ribbon(0.4)));
    for (thin, nouns) in [(0.0, &["puff"][..]), (0.5, &["ribbon", "puff"]), (1.0, &["ribbon"])] {
        let scene = styled(json!({ "thin": thin }));
        let layers = gas::draw(&scene, 1, 0, &markers);
        let fills = Vec::from_iter(layers.iter().filter_map(|layer| layer.name.strip_suffix(" fill")));
        assert!(fills == nouns && layers.len() <= 3 * nouns.len());
        let picture = picture(&scene, &markers, 1.0);
        let [solid, any] = [254, 0].map(|alpha| places(&picture, |pixel| pixel[3] > alpha).len());
        assert!(solid > 1000 && 10 * solid > 7 * any, "{solid} of {any}");
    }
}

#[test]
fn a_ribbon_grows_from_nothing_and_narrows_to_nothing() {
    let scene = styled(json!({ "thin": 1 }));
    let areas = [0.0, 0.4, 0.8, 0.99].map(|age| area(&gas::draw(&scene, 1, 0, &ribbon(age)), "fill"));
    assert!(areas[0] == 0.0 && areas[1] > areas[2] && areas[2] > 0.0 && areas[3] < 0.02 * areas[1], "{areas:?}");
}

#[test]
fn a_puff_flattens_on_a_roof_and_does_not_show_through_it() {
    let scene = styled(json!({ "size": 1.5, "wisps": 1 }));
    let pressed = Vec2::Y * (1.0 - 50.0 / (80.0 * Puff::REACH));
    for age in [0.4, 0.7, 0.85] {
        let picture = picture(&scene, &[shaped(2, age, |puff| puff.pressed = pressed)], 1.0);
        let top = places(&picture, |pixel| pixel[3] > 0).iter().map(|at| at.y).fold(f32::MAX, f32::min);
        assert!(top > MIDDLE.y - 55.0 && (age > 0.5 || top < MIDDLE.y - 45.0), "{top}");
    }
}
