use std::f64::consts::PI;

use kurbo::{Point, Shape};

use super::*;

/// A page 108 units square lands on the default canvas at ten pixels a unit, 420 from the left.
fn page(content: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="216" height="216" viewBox="0 0 108 108">{content}</svg>"#)
}

fn imported(kind: ImportAs, content: &str) -> Result<Imported, String> {
    convert(&page(content), "art", kind, &Scene::default())
}

/// What a body made of it covers, in the page's units.
fn outline(content: &str) -> BezPath {
    let Imported { elements, notices } =
        imported(ImportAs::Body, content).unwrap_or_else(|it| panic!("{it}: {content}"));
    assert!(notices.is_empty(), "{notices:?}: {content}");
    Affine::translate((-420.0, 0.0)).then_scale(0.1) * curves(&elements[0].kind)
}

fn colors(content: &str) -> Vec<[u8; 4]> {
    let [Kind::Target(Target { artwork: Some(artwork), .. })] = &kinds_of(ImportAs::Target, content)[..] else {
        panic!()
    };
    artwork.shapes.iter().map(|patch| patch.color.0).collect()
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
    assert_eq!(colors(content), [[0x12, 0x34, 0x56, 255], [255, 255, 255, 51]]);
}

#[test]
fn colours_are_those_that_a_browser_shows() {
    let (red, green, black) = ([255, 0, 0, 255], [0, 128, 0, 255], [0, 0, 0, 255]);
    for (wanted, sheet, attributes) in [
        (red, "", r#"style="fill:#f00;fill:color(display-p3 1 0 0)""#),
        ([250, 250, 250, 255], "", r#"fill="none" stroke="color(display-p3 0.9804 0.9804 0.9804)""#),
        (red, "", r#"fill="oklch(0.628 0.2577 29.234)""#),
        ([255, 0, 0, 51], "", r#"fill="rgb(255 0 0 / 20%)""#),
        (green, "", r#"style="FILL: light-dark(rgb(0, 128, 0), red)""#),
        (red, "", r##"fill="var(--fill-0, #FF0000)""##),
        (green, ":root { --ink: var(--ink-500); --ink-500: green }", r#"fill="var(--ink, red)""#),
        (red, "svg { --a: var(--b); --b: var(--a) }", r#"fill="var(--a, var(--c, rgb(255, 0, 0)))""#),
        (green, "svg { fill: green }", r#"fill="red" style="fill: var(--none)""#),
        (black, "svg { fill: green } rect { fill: initial }", ""),
        (green, "#a { fill: green } rect.b { fill: red }", r#"id="a" class="b" fill="red""#),
        (green, "rect { fill: green !important }", r#"style="fill: red""#),
        (
            green,
            "rect { color: green; fill: currentcolor } @media (prefers-color-scheme: dark) { rect { fill: red } }",
            "",
        ),
        (green, "@media screen { circle, svg > rect { /* a note */ fill: green } }", ""),
    ] {
        let content = format!(r#"<style>{sheet}</style><rect x="9" y="9" width="50" height="50" {attributes}/>"#);
        assert_eq!(colors(&content), [wanted], "{content}");
        assert!(imported(ImportAs::Target, &content).unwrap().notices.is_empty(), "{content}");
    }
    let icon = r##"<symbol id="s"><rect width="9" height="9" fill="var(--c, black)"/></symbol>
        <use href="#s" style="--c: red"/><use href="#s" x="20" style="--c: green"/><use href="#s" x="40"/>"##;
    assert_eq!(colors(icon), [red, green, black]);
}

#[test]
fn css_places_a_shape_as_a_browser_does() {
    for (wanted, style) in [
        ([40.0, 20.0, 50.0, 40.0], "transform: translate(60px, 10px) rotate(90deg)"),
        ([64.0, 10.0, 84.0, 20.0], "transform: translateX(50%)"),
        ([78.0, 88.0, 98.0, 98.0], "transform: rotate(0.5turn); transform-origin: center"),
        ([15.0, 5.0, 25.0, 25.0], "transform: rotate(90deg); transform-origin: center; transform-box: fill-box"),
        ([30.0, 10.0, 70.0, 30.0], "transform: translate(100%) scale(2); transform-box: fill-box"),
        ([25.0, 17.0, 65.0, 27.0], "scale: 2 1; translate: 5px 7px"),
        ([10.0, 10.0, 60.0, 20.0], "width: 50px"),
        ([9.0, 9.0, 31.0, 21.0], "stroke: red; stroke-width: 4; vector-effect: non-scaling-stroke"),
    ] {
        let Rect { x0, y0, x1, y1 } =
            outline(&format!(r#"<rect x="10" y="10" width="20" height="10" style="{style}"/>"#)).bounding_box();
        let found = [x0, y0, x1, y1];
        assert!(found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 0.02), "{found:?}: {style}");
    }
}

/// Masks, patterns, fades, filters and pictures, each with the area that is at least half opaque.
fn rendered_cases() -> Vec<(f64, String)> {
    let square = r#"<rect x="10" y="10" width="80" height="80""#;
    let masked = |mask: String| format!(r##"{mask}{square} mask="url(#m)"/>"##);
    let filtered = |filter: &str| {
        format!(
            r##"<filter id="f" x="-1" y="-1" width="3" height="3">{filter}</filter><rect x="30" y="30" width="20" height="20" filter="url(#f)"/>"##
        )
    };
    let grey = r#"<linearGradient id="g"><stop stop-color="white"/><stop offset="1"/></linearGradient>"#;
    let fade = r#"<linearGradient id="g" gradientUnits="userSpaceOnUse" x1="10" x2="90"><stop/><stop offset="1" stop-opacity="0"/></linearGradient>"#;
    let mut png = std::io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_fn(80, 80, |x, _| [255, 255, 255, 255 * u8::from(x < 20)].into());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let png = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, png.into_inner());
    let image = format!(r#"<image x="10" y="10" width="80" height="80" href="data:image/png;base64,{png}"/>"#);
    vec![
        (3200.0, masked(format!(r##"{grey}<mask id="m">{square} fill="url(#g)"/></mask>"##))),
        (2000.0, masked(format!(r#"<mask id="m" maskUnits="userSpaceOnUse" x="0" y="0" width="35" height="108">{square} fill="white"/></mask>"#))),
        (800.0, masked(r#"<mask id="m"><path d="M0 50H108" stroke="white" stroke-width="10"/></mask>"#.into())),
        (1600.0, masked(r#"<mask id="m" maskContentUnits="objectBoundingBox"><rect width=".5" height=".5" fill="white"/></mask>"#.into())),
        (1600.0, masked(format!(r#"<mask id="m">{image}</mask>"#))),
        (
            6400.0 - PI * 400.0,
            masked(r##"<filter id="f" filterUnits="userSpaceOnUse" x="0" y="0" width="108" height="108"><feFlood flood-color="white" result="back"/><feBlend in="SourceGraphic" in2="back"/></filter>
                <mask id="m"><g style="filter:url(#f)"><circle cx="50" cy="50" r="20"/></g></mask>"##.into()),
        ),
        (3200.0, format!(r##"<pattern id="p" patternUnits="userSpaceOnUse" x="10" width="20" height="108"><rect width="10" height="108"/></pattern>{square} fill="url(#p)"/>"##)),
        (800.0, format!(r##"{fade}<g transform="translate(70 5) rotate(90) scale(0.5)">{square} fill="url(#g)"/></g>"##)),
        (400.0, format!(r##"{fade}<g transform="translate(3 9)"><path d="M10 50H90" stroke="url(#g)" stroke-width="10"/></g>"##)),
        (400.0, filtered(r#"<feOffset dx="15"/>"#)),
        (700.0, filtered(r#"<feOffset dx="10" dy="10"/><feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge>"#)),
        (400.0, filtered(r#"<feOffset dx="9"/><feComponentTransfer><feFuncA type="linear" slope="0.3"/></feComponentTransfer><feBlend in="SourceGraphic"/>"#)),
        (1600.0, image),
    ]
}

#[test]
fn masks_patterns_fades_filters_and_pictures_paint_what_is_half_opaque() {
    for (area, content) in rendered_cases() {
        let found = outline(&content).area().abs();
        assert!((found / area - 1.0).abs() < 0.01, "{found} for {area}: {content}");
    }
    let faint = r##"<mask id="m"><rect width="30" height="30" fill="#333"/></mask><rect width="99" height="99" mask="url(#m)"/>"##;
    assert!((outline(faint).area().abs() - 900.0).abs() < 3.0);
}

#[test]
#[ignore = "needs rsvg-convert"]
fn librsvg_paints_the_same_pixels() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("art.svg");
    for (_, content) in rendered_cases() {
        std::fs::write(&file, page(&content)).unwrap();
        let png = std::process::Command::new("rsvg-convert").arg(&file).output().unwrap().stdout;
        let (theirs, ours) = (image::load_from_memory(&png).unwrap().into_rgba8(), outline(&content));
        // Two pixels to a unit. One that an edge runs through could go either way.
        let is_ours = |x: u32, y: u32| ours.contains(Point::new(0.5 * f64::from(x) + 0.25, 0.5 * f64::from(y) + 0.25));
        let is_theirs = |x: u32, y: u32| theirs[(x, y)][3] > 127;
        let is_wrong = |&(x, y): &(u32, u32)| {
            [(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
                .iter()
                .all(|&(u, v)| is_theirs(u, v) != is_ours(x, y))
        };
        assert_eq!((1..215).flat_map(|x| (1..215).map(move |y| (x, y))).filter(is_wrong).count(), 0, "{content}");
    }
}

#[test]
fn shapes_under_a_mask_or_a_shadow_keep_their_colours_and_lines_stay_lines() {
    let shapes = r#"<rect width="30" height="30" fill="red"/><path d="M10 50H90" stroke="blue" stroke-width="5"/>"#;
    for effect in [r##"mask="url(#m)""##, r#"style="filter: drop-shadow(2px 2px 1px #0004)""#] {
        let content = format!(r#"<mask id="m"><circle r="80" fill="white"/></mask><g {effect}>{shapes}</g>"#);
        assert_eq!(colors(&content), [[255, 0, 0, 255], [0, 0, 255, 255]]);
        let [Kind::Stroke(line), Kind::Stroke(_outline)] = &kinds_of(ImportAs::Stroke, &content)[..] else { panic!() };
        assert_eq!(line.path.first().curves().to_svg(), "M520,500 L1320,500");
    }
}

#[test]
fn what_a_browser_shows_and_an_import_lacks_is_named() {
    for (named, content) in [
        ("clip-path: inset(5px)", r#"<rect width="20" height="20" style="clip-path: inset(5px)"/>"#),
        ("stroke-width: calc(1px + 2%)", r#"<path d="M0 5H9" stroke="red" style="stroke-width: calc(1px + 2%)"/>"#),
        ("fill: color-mix(", r#"<g fill="color-mix(in srgb, red, blue)"/>"#),
        ("transform: rotateX(30deg)", r#"<g style="transform: rotateX(30deg)"/>"#),
        ("circle:nth-child(2)", "<style>circle:nth-child(2) { fill: none }</style>"),
        ("@media (min-width: 9px)", "<style>@media (min-width: 9px) { circle { fill: none } }</style>"),
        ("@import", "<style>@import 'theme.css';</style>"),
        ("animation: spin", "<style>circle { animation: spin 1s }</style>"),
        ("animations", r#"<animate attributeName="opacity" to="0"/>"#),
        ("HTML", r#"<foreignObject width="9" height="9"/>"#),
        ("other files", r#"<use href="icons.svg#drop"/>"#),
        ("unreadable pictures", r#"<image width="9" height="9" href="data:image/png;base64,AAAA"/>"#),
    ] {
        let notices = imported(ImportAs::Body, &format!(r#"{content}<circle r="9"/>"#)).unwrap().notices;
        assert!(notices.len() == 1 && notices[0].contains(named), "{notices:?}");
    }
}

#[test]
fn what_cannot_be_used_is_named() {
    let text = r#"<text y="20">Splish <tspan>splash</tspan></text><image href="photo.png" width="9" height="9"/>"#;
    let notices = imported(ImportAs::Body, &format!(r#"{text}<circle r="9"/>"#)).unwrap().notices;
    assert!(notices[0].contains("Splish splash") && notices[1].contains("pictures"), "{notices:?}");
    let refusal = imported(ImportAs::Body, text).unwrap_err();
    assert!(refusal.contains("paints no shape") && refusal.contains("convert it to paths"), "{refusal}");
    assert!(imported(ImportAs::Body, r#"<circle r="1e38" filter="blur(1px)"/>"#).unwrap_err().contains("too large"));
    assert!(imported(ImportAs::Body, r#"<circle r="1e9"/>"#).unwrap_err().contains("reaches over"));
    assert!(imported(ImportAs::Body, r#"<path d="M5 5 A1e30 6 0 1 1 9 20"/>"#).unwrap_err().contains("too large"));
}
