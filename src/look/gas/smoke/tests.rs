use glam::Vec2;
use image::RgbaImage;
use kurbo::Shape;
use serde_json::{Value, json};

use crate::gas::billows::{NewPuff, Tint};
use crate::gas::tests::{run, scene};
use crate::gas::{Marker, Record};
use crate::look::{Drawing, Layer, Mark, View, gas, raster};
use crate::scene::Scene;

const MIDDLE: Vec2 = Vec2::new(480.0, 270.0);

fn styled(style: Value, elements: Value) -> Scene {
    scene(json!({ "kind": "smoke", "life": 1.5, "cell": 20, "look": { "gas": style } }), elements)
}

/// It lives for a second.
fn puff(key: u64, age: f32) -> Marker {
    Marker { age, ..NewPuff { key, at: MIDDLE, radius: 80.0, life: 1.0, ..NewPuff::default() }.parcel().marker }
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
        let scene = styled(json!({ "light": light, "rim": 1 }), json!([]));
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
    let scene = styled(json!({ "wisps": 1 }), json!([]));
    for key in 0..4 {
        let areas = Vec::from_iter(
            (0..=120_u8).map(|step| area(&gas::draw(&scene, 1, 0, &[puff(key, f32::from(step) / 120.0)]), "fill")),
        );
        let most = areas.iter().copied().fold(0.0, f64::max);
        assert!(areas[0] == 0.0 && areas[119] < 0.02 * most && areas[120] == 0.0 && most > 15_000.0);
        assert!(areas.array_windows().all(|[one, next]| (one - next).abs() < 0.07 * most), "{areas:?}");
    }
}

#[test]
fn a_lower_weight_wears_a_puff_away() {
    let scene = styled(json!({}), json!([]));
    let areas = [1.0, 0.6, 0.3, 0.02, 0.0]
        .map(|weight| area(&gas::draw(&scene, 1, 0, &[Marker { weight, ..puff(1, 0.4) }]), "fill"));
    assert!(areas.is_sorted_by(|one, next| one > next) && areas[3] < 0.03 * areas[0] && areas[4] == 0.0, "{areas:?}");
}

#[test]
fn no_two_puffs_are_alike_and_each_tint_has_its_own_colour() {
    let scene = styled(json!({}), json!([]));
    assert_ne!(gas::draw(&scene, 1, 0, &[puff(1, 0.4)]), gas::draw(&scene, 1, 0, &[puff(2, 0.4)]));
    let [smoke, soot, steam] = [Tint::Smoke, Tint::Soot, Tint::Steam].map(|tint| {
        let marker = NewPuff { tint, at: MIDDLE, radius: 80.0, life: 1.0, ..NewPuff::default() }.parcel().marker;
        picture(&scene, &[Marker { age: 0.4, ..marker }], 0.25).get_pixel(115, 58).0[1]
    });
    assert!(soot < smoke && smoke < steam, "{soot} {smoke} {steam}");
}

#[test]
fn a_plume_is_a_few_opaque_layers_and_ends_in_nothing_thick_or_thin() {
    let source = json!([{ "kind": "source", "at": [480, 480], "radius": 30, "active": [1, 24] }]);
    let records = run(&styled(json!({}), source.clone()), 64);
    assert_eq!(records[63].markers, Record::default().markers);
    for (thin, nouns) in [(0.0, &["puff"][..]), (0.5, &["ribbon", "puff"]), (1.0, &["ribbon"])] {
        let scene = styled(json!({ "thin": thin }), source.clone());
        let layers = gas::draw(&scene, 1, 0, &records[23].markers);
        let fills = Vec::from_iter(layers.iter().filter_map(|layer| layer.name.strip_suffix(" fill")));
        assert!(fills == nouns && layers.len() <= 3 * nouns.len());
        let picture = picture(&scene, &records[23].markers, 1.0);
        let [solid, any] = [254, 0].map(|alpha| places(&picture, |pixel| pixel[3] > alpha).len());
        assert!(solid > 1000 && 2 * solid > any, "{solid} of {any}");
    }
}

#[test]
fn smoke_spreads_under_a_roof_and_does_not_show_through_it() {
    let roof = json!({ "kind": "obstacle", "path": "M0 360 H960", "thickness": 2 });
    let scene = styled(json!({}), json!([roof, { "kind": "source", "at": [480, 480], "radius": 35 }]));
    let shown = |record: &Record| places(&picture(&scene, &record.markers, 0.25), |pixel| pixel[3] > 0);
    let all = Vec::from_iter(run(&scene, 48).iter().step_by(3).flat_map(shown).map(|at| 4.0 * at));
    let (low, high) = (all.iter().copied().fold(Vec2::MAX, Vec2::min), all.iter().copied().fold(Vec2::MIN, Vec2::max));
    assert!((356.0..384.0).contains(&low.y) && high.x - low.x > 250.0, "{low} {high}");
}
