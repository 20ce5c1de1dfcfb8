use std::f64::consts::PI;

use kurbo::{Point, Shape};

use super::*;
use crate::scene::color::Color;

/// A page 108 units square lands on the default canvas at ten pixels a unit, 420 from the left.
fn imported(kind: ImportAs, content: &str) -> Result<Imported, String> {
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="5mm" height="5mm" viewBox="0 0 108 108">{content}</svg>"#
    );
    convert(&svg, "art", kind, &Scene::default())
}

fn kinds_of(kind: ImportAs, content: &str) -> Vec<Kind> {
    imported(kind, content).unwrap().elements.into_iter().map(|element| element.kind).collect()
}

fn curves(kind: &Kind) -> &BezPath {
    kind.path().unwrap().first().curves()
}

#[test]
fn a_body_has_the_area_that_the_file_paints() {
    let square = r#"<rect width="40" height="40""#;
    for (area, content) in [
        (PI * 900.0, r#"<circle cx="50" cy="50" r="30"/>"#.into()),
        (2300.0, format!(r#"{square}/><path d="M10 10V50H50V10Z"/>"#)),
        (1200.0, r#"<path fill-rule="evenodd" d="M0 0H40V40H0Z M10 10H30V30H10Z"/>"#.into()),
        (PI * 240.0, r#"<circle cx="50" cy="50" r="30" fill="none" stroke="red" stroke-width="4"/>"#.into()),
        (160.0, r#"<path d="M10 9H90" stroke="red" stroke-width="4" stroke-dasharray="10"/>"#.into()),
        (1600.0, format!(r#"<style>.a{{opacity:0}}</style><rect class="a" width="99" height="99"/>{square}/>"#)),
        (400.0, format!(r#"{square} x="-20" y="88"/>"#)),
        (
            PI * 100.0,
            format!(
                r##"<g transform="translate(9 9)">{square} clip-path="url(#c)"/></g><clipPath id="c"><circle r="20"/></clipPath>"##
            ),
        ),
        (
            1500.0,
            format!(
                r##"<mask id="m">{square} fill="white"/><rect width="10" height="10"/></mask>{square} mask="url(#m)"/>"##
            ),
        ),
        (
            400.0,
            format!(
                r##"<defs>{square} id="r"/></defs><use href="#r" transform="translate(50 50) rotate(30) scale(0.5)"/>"##
            ),
        ),
    ] {
        let found = curves(&kinds_of(ImportAs::Body, &content)[0]).area().abs() / 100.0;
        assert!((found / area - 1.0).abs() < 2e-3, "{found} for {area}: {content}");
    }
}

#[test]
fn a_circle_is_centred_on_the_canvas_in_a_few_curves() {
    let body = &kinds_of(ImportAs::Body, r#"<circle cx="54" cy="54" r="30"/>"#)[0];
    assert!(curves(body).bounding_box().center().distance(Point::new(960.0, 540.0)) < 0.1);
    assert!(curves(body).segments().count() <= 16, "{}", curves(body).segments().count());
}

#[test]
fn unfilled_lines_stay_lines_for_strokes_and_obstacles() {
    let content = r#"<polyline points="90 10 50 40 10 10" fill="none" stroke="red" stroke-width="5"/><rect y="60" width="9" height="9"/>"#;
    let [Kind::Stroke(line), Kind::Stroke(_outline)] = &kinds_of(ImportAs::Stroke, content)[..] else { panic!() };
    assert_eq!(
        (line.path.first().curves().to_svg().as_str(), *line.width.first()),
        ("M1320,100 L920,400 L520,100", 50.0)
    );
    let [Kind::Obstacle(block), Kind::Obstacle(wall)] = &kinds_of(ImportAs::Obstacle, content)[..] else { panic!() };
    assert!(block.filled && !wall.filled);
    assert_eq!((&wall.path, *wall.thickness.first()), (&line.path, 50.0));
}

#[test]
fn a_target_keeps_its_shapes_and_colours() {
    let content =
        r##"<rect width="50" height="50" fill="#123456"/><circle cx="25" cy="25" r="9" fill="white" opacity="0.2"/>"##;
    let [Kind::Target(Target { artwork: Some(artwork), .. })] = &kinds_of(ImportAs::Target, content)[..] else {
        panic!()
    };
    let colors: Vec<Color> = artwork.shapes.iter().map(|patch| patch.color).collect();
    assert_eq!(colors, [Color([0x12, 0x34, 0x56, 255]), Color([255, 255, 255, 51])]);
}

#[test]
fn what_cannot_be_used_is_named() {
    let text = r#"<text y="20">Splish <tspan>splash</tspan></text><image href="photo.png" width="9" height="9"/>"#;
    let notices = imported(ImportAs::Body, &format!(r#"{text}<circle r="9"/>"#)).unwrap().notices;
    assert!(notices[0].contains("Splish splash") && notices[1].contains("pictures"), "{notices:?}");
    let refusal = imported(ImportAs::Body, text).unwrap_err();
    assert!(refusal.contains("paints no shape") && refusal.contains("convert it to paths"), "{refusal}");
    assert!(imported(ImportAs::Body, r#"<circle r="1e9"/>"#).unwrap_err().contains("reaches over"));
    assert!(imported(ImportAs::Body, r#"<path d="M5 5 A1e30 6 0 1 1 9 20"/>"#).unwrap_err().contains("too large"));
}
