use glam::Vec2;
use kurbo::Shape;
use serde_json::json;

use crate::gas::billows::{NewPuff, Tint};
use crate::gas::blast::{Blaze, Part, Point};
use crate::gas::{Marker, Role};
use crate::look::drawing::{Layer, Mark, Pass};
use crate::look::gas::draw;
use crate::look::tests::gas_records;
use crate::scene::Scene;
use crate::stage::burst::towards;

const MIDDLE: Vec2 = Vec2::new(900.0, 500.0);

fn drawn(style: &str, markers: &[Marker]) -> Vec<Layer> {
    let json = format!(
        r#"{{ "format": 2, "materials": [{{ "kind": "fire", "look": {{ "gas": {{ "style": "{style}" }} }} }}] }}"#
    );
    draw(&Scene::from_json(&json, "blast".as_ref()).unwrap(), 1, 0, markers)
}

fn area(layers: &[Layer], name: &str) -> f64 {
    let marks = layers.iter().filter(|layer| layer.name == name && layer.pass != Pass::Line).flat_map(|it| &it.marks);
    marks.map(|mark| if let Mark::Fill { shape, .. } = mark { shape.area().abs() } else { 0.0 }).sum()
}

fn lump(heat: f32) -> Marker {
    let mut blaze = Blaze::default();
    (blaze.heat, blaze.outward, blaze.breadth) = (heat, Vec2::X * 0.6, 2.0);
    let new = NewPuff { key: 5, tint: Tint::Soot, at: MIDDLE, radius: 100.0, life: 9.0, ..NewPuff::default() };
    new.shaped(|marker, puff| (marker.age, puff.blaze) = (1.0, Some(blaze))).marker
}

#[test]
fn a_lump_cools_through_each_tone_in_turn_with_no_pop() {
    let names = ["soot flame core", "soot flame inner", "soot flame middle", "soot flame", "soot firelight"];
    let shares = |step: u8| {
        let layers = drawn("anime fire", &[lump(1.0 - f32::from(step) / 100.0)]);
        names.map(|name| (area(&layers, name) / area(&layers, "soot fill")).min(1.0))
    };
    let shares = Vec::from_iter((4..=100).map(shares));
    let gone = [0, 1, 2, 3, 4].map(|tone| shares.iter().position(|it| it[tone] == 0.0).unwrap());
    assert!(gone.is_sorted() && gone[0] > 20 && gone[3] > gone[0] + 25, "{gone:?}");
    for pair in shares.windows(2) {
        assert!((0..5).all(|tone| (-0.02..0.12).contains(&(pair[0][tone] - pair[1][tone]))), "{pair:?}");
    }
}

#[test]
fn only_what_is_hot_glows() {
    let glows = |style, heat| drawn(style, &[lump(heat)]).iter().any(|layer| layer.pass == Pass::Glow);
    assert!(glows("magic", 0.8) && !glows("magic", 0.0) && !glows("anime fire", 0.8));
}

#[test]
fn a_flash_grows_from_nothing_and_thins_to_nothing() {
    let size = |age: f32, weight: f32| {
        let points = (0..7_u8).map(|index| {
            let (mut point, angle) = (Point::default(), 0.9 * f32::from(index));
            (point.tip, point.notch) = (1.5 * towards(angle), 0.5 * towards(angle + 0.45));
            let marker = Marker::new(1, index.into(), 0, Role::Blast(Part::Point(point)));
            Marker { position: MIDDLE, radius: 100.0, scale: 100.0, age, life: 1.0, weight, ..marker }
        });
        area(&drawn("anime fire", &Vec::from_iter(points)), "flash")
    };
    let full = size(0.4, 1.0);
    assert!(full > 10_000.0 && size(0.08, 1.0).max(size(0.97, 1.0)) < 0.02 * full && size(0.4, 0.0) == 0.0);
}

#[test]
fn nothing_is_drawn_beyond_a_thin_wall() {
    let bomb =
        json!({ "kind": "body", "path": "M440 400 a40 40 0 0 0 80 0 a40 40 0 0 0 -80 0", "burst": { "speed": 700 } });
    for path in ["M600 -900 V1500", "M-900 450 H600 V-900", "M380 -900 V1500 M600 -900 V1500"] {
        let wall = json!({ "kind": "obstacle", "path": path, "thickness": 20 });
        let edges = json!({ "left": "open", "right": "open", "top": "open", "bottom": "open" });
        let scene = json!({
            "format": 2, "canvas": { "width": 960, "height": 540, "frames": 24 }, "world": { "cell": 12, "edges": edges },
            "materials": [{ "kind": "fire" }], "elements": [bomb, wall],
        });
        let scene = Scene::from_json(&scene.to_string(), "wall".as_ref()).unwrap();
        let mut furthest = 0.0_f64;
        for (frame, record) in (1..).zip(gas_records(&scene)).filter(|(frame, _)| *frame < 9 || frame % 4 == 0) {
            for layer in draw(&scene, frame, 0, &record.markers).iter().filter(|layer| layer.pass == Pass::Fill) {
                for mark in &layer.marks {
                    let Mark::Fill { shape, .. } = mark else { continue };
                    furthest = furthest.max(shape.bounding_box().x1);
                    assert!(furthest < 610.0, "{path}: {} reaches {furthest} on frame {frame}", layer.name);
                }
            }
        }
        assert!(furthest > 585.0, "{path}: {furthest}");
    }
}
