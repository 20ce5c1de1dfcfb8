//! Paint, on a slab of liquid that drifts over a pool, and on a placed splash.

use std::sync::Arc;

use image::RgbaImage;
use kurbo::{Point, Rect, Shape, Vec2};
use serde_json::{Value, json};

use crate::assets::Pictures;
use crate::look::tests::{filling, painted};
use crate::look::{self, Drawing, Mark, Pass};
use crate::render::{self, Records, paint};
use crate::scene::look::LookKind;
use crate::scene::{Frame, Material, Scene};
use crate::take::record::{Particle, Record};

const STYLES: [&str; 6] = ["anime water", "flat cartoon", "ink", "lava", "slime", "pixel art"];
const ON_LIQUID: [&str; 4] = ["foam", "highlights", "holes", "flow_lines"];
/// The frame that strokes are on, and the slab's place then.
const FRAME: Frame = 10;
const SLAB: Rect = Rect::new(100.0, 70.0, 260.0, 150.0);
/// In pixels a frame.
const DRIFT: f32 = 4.0;
const LEVEL: f64 = 240.0;
const GRAVITY: f64 = 600.0;

fn read(style: &str, elements: Value, strokes: Value) -> Result<Scene, String> {
    let scene = json!({
        "format": 2, "canvas": { "width": 480, "height": 270 }, "world": { "gravity": [0, GRAVITY] },
        "materials": [{ "look": { "cel": { "style": style, "boil": 0 } } }],
        "elements": elements, "notes": { "paint": strokes },
    });
    Scene::from_json(&scene.to_string(), "test".as_ref()).map_err(|error| error.to_string())
}

fn shot(strokes: Value) -> Scene {
    read(STYLES[0], json!([]), strokes).unwrap()
}

fn with(mut stroke: Value, fields: Value) -> Value {
    stroke.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    stroke
}

/// Across the middle of the slab.
fn stroke(kind: &str) -> Value {
    json!({ "kind": kind, "frame": FRAME, "before": 3, "after": 5, "path": "M140 110 H220", "radius": 16 })
}

/// One drop, over the slab's front corner.
fn one_drop() -> Value {
    with(stroke("drops"), json!({ "path": "M290 50 h0.1", "radius": 1, "after": 100 }))
}

fn record(frame: Frame) -> Arc<Record> {
    let drifting = |one: Particle| Particle {
        position: [one.position[0] + DRIFT * (frame - FRAME) as f32, one.position[1]],
        velocity: [24.0 * DRIFT, 0.0],
        ..one
    };
    let particles = filling(SLAB).into_iter().map(drifting).chain(filling(Rect::new(0.0, LEVEL, 480.0, 270.0)));
    Arc::new(Record::of_liquid(frame, 3.0, particles.map(|one| Particle { age: frame as f32 / 24.0, ..one }).collect()))
}

fn no_liquid(frame: Frame) -> Arc<Record> {
    Arc::new(Record::of_liquid(frame, 3.0, Vec::new()))
}

fn records(scene: &Scene, time: f64, take: fn(Frame) -> Arc<Record>) -> Records {
    Records::Take(render::frames(scene, time).into_iter().map(take).collect())
}

fn drawing(scene: &Scene, time: f64, take: fn(Frame) -> Arc<Record>) -> Drawing {
    render::draw(scene, &Pictures::default(), time, &records(scene, time, take))
}

fn picture(scene: &Scene, time: f64, take: fn(Frame) -> Arc<Record>) -> RgbaImage {
    painted(scene, &drawing(scene, time, take))
}

fn differences(one: &RgbaImage, other: &RgbaImage) -> Vec<Point> {
    let differing = one.enumerate_pixels().zip(other.pixels()).filter(|((.., one), other)| one != other);
    differing.map(|((x, y, _), _)| Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5)).collect()
}

/// The pixels that the scene's paint changes.
fn changed(scene: &Scene, time: f64, take: fn(Frame) -> Arc<Record>) -> Vec<Point> {
    let mut plain = scene.clone();
    plain.notes.paint.clear();
    differences(&picture(&plain, time, take), &picture(scene, time, take))
}

fn middle(points: &[Point]) -> Point {
    assert!(!points.is_empty());
    (points.iter().map(|point| point.to_vec2()).sum::<Vec2>() / points.len() as f64).to_point()
}

/// The area of the shapes in the layers whose names end so.
fn area(drawing: &Drawing, ending: &str) -> f64 {
    let marks = drawing.layers.iter().filter(|layer| layer.name.ends_with(ending)).flat_map(|layer| &layer.marks);
    marks.map(|mark| if let Mark::Fill { shape, .. } = mark { shape.area() } else { 0.0 }).sum()
}

fn painted_drops(scene: &Scene, time: f64) -> Vec<look::painted::PaintedDrop> {
    render::notes::apply(scene, time, &records(scene, time, record)).2.painted.drops
}

#[test]
fn every_kind_shows_in_every_style_and_changes_nothing_beyond_its_reach() {
    for style in STYLES {
        let plain = picture(&read(style, json!([]), json!([])).unwrap(), FRAME.into(), record);
        let in_the_air = (with(stroke("drops"), json!({ "path": "M140 40 H220" })), 40.0);
        for (stroke, y) in ON_LIQUID.map(|kind| (stroke(kind), 110.0)).into_iter().chain([in_the_air]) {
            let scene = read(style, json!([]), json!([stroke])).unwrap();
            let changed = differences(&plain, &picture(&scene, FRAME.into(), record));
            // Ink, tails and squares of pixel art stand a little past the brush.
            let reach = Rect::new(140.0, y, 220.0, y).inset(16.0 + 12.0);
            assert!(changed.len() > 40, "{style}: {stroke} changes {} pixels", changed.len());
            assert_eq!(changed.iter().find(|&&at| !reach.contains(at)), None, "{style}: {stroke}");
        }
    }
}

#[test]
fn marks_are_in_the_styles_own_colours_and_passes() {
    let style = shot(json!([])).materials[0].look.cel.clone();
    let plain = drawing(&shot(json!([])), FRAME.into(), record);
    let wanted = [
        ("foam", vec![(Pass::Tones, style.lit), (Pass::Highlights, style.froth)]),
        ("highlights", vec![(Pass::Highlights, style.highlight)]),
        ("flow_lines", vec![(Pass::Tones, style.lit)]),
    ];
    for (kind, wanted) in wanted {
        let layers = drawing(&shot(json!([stroke(kind)])), FRAME.into(), record).layers;
        let added = layers.iter().filter(|layer| !plain.layers.contains(layer));
        let tone = |layer: &look::Layer| {
            if let Mark::Fill { color, .. } = layer.marks[0] { Some((layer.pass, color)) } else { None }
        };
        assert_eq!(Vec::from_iter(added.filter_map(tone)), wanted, "{kind}");
    }
    let pierced = picture(&shot(json!([stroke("holes")])), FRAME.into(), record);
    assert_eq!(pierced[(180, 110)][3], 0);
    assert!(
        (100..110).any(|y| pierced[(180, y)][3] > 128 && pierced[(180, y)][1] < style.fill.0[1] - 30),
        "it has no line"
    );
}

#[test]
fn marks_ride_with_the_liquid_and_leave_other_frames_alone() {
    for kind in ON_LIQUID {
        let scene = shot(json!([with(stroke(kind), json!({ "after": 30 }))]));
        let [then, later] = [10.0, 13.5].map(|time| middle(&changed(&scene, time, record)));
        assert!((later - then - Vec2::new(3.5 * f64::from(DRIFT), 0.0)).length() < 1.0, "{kind}: {then} to {later}");
    }
    let strokes = ON_LIQUID.into_iter().chain(["drops"]).map(stroke);
    let (scene, plain) = (shot(strokes.collect()), shot(json!([])));
    for time in [6.0, 16.0] {
        assert!(drawing(&scene, time, record) == drawing(&plain, time, record));
    }
    let muted = shot(json!([with(stroke("foam"), json!({ "muted": true }))]));
    assert!(drawing(&muted, 10.0, record) == drawing(&plain, 10.0, record));
}

#[test]
fn marks_grow_and_shrink_with_no_jump() {
    let in_the_air = with(stroke("drops"), json!({ "path": "M140 40 H220" }));
    let kinds = [("foam", "foam"), ("highlights", "glints"), ("flow_lines", "flow lines"), ("holes", "fill")];
    for (stroke, layer) in kinds.map(|(kind, layer)| (stroke(kind), layer)).into_iter().chain([(in_the_air, "drops")]) {
        let (scene, plain) = (shot(json!([stroke])), shot(json!([])));
        let added = |time: f64| {
            (area(&drawing(&scene, time, record), layer) - area(&drawing(&plain, time, record), layer)).abs()
        };
        let areas = Vec::from_iter((0..=20).map(|step| added(6.0 + 0.2 * f64::from(step))));
        let jump = areas.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max);
        assert!(areas[0] == 0.0 && areas[1] < 0.03 * areas[20] && jump < 0.25 * areas[20], "{layer}: {areas:?}");
    }
}

#[test]
fn drops_come_in_three_sizes_and_take_the_speed_of_the_water_near_them() {
    let drops = painted_drops(&shot(json!([with(stroke("drops"), json!({ "path": "M110 45 H250" }))])), 10.0);
    let count = |radii: std::ops::Range<f64>| drops.iter().filter(|drop| radii.contains(&drop.radius)).count();
    let [small, medium, large] = [1.0..2.5, 2.5..4.2, 4.2..7.0].map(count);
    assert!(small > medium && medium > large && large > 0, "{small}, {medium} and {large}");
    let mean = drops.iter().map(|drop| drop.trajectory.velocity.x).sum::<f64>() / drops.len() as f64;
    assert!((mean / (24.0 * f64::from(DRIFT)) - 1.0).abs() < 0.15, "{mean}");
}

#[test]
fn a_drop_falls_freely_and_ends_in_the_pool_or_at_a_solid() {
    let scene = shot(json!([one_drop()]));
    let places = [10.0, 16.0, 22.0].map(|time| middle(&changed(&scene, time, record)));
    let pull = ((places[2] - places[1]) - (places[1] - places[0])) * 16.0;
    assert!(places[0].distance(Point::new(290.0, 50.0)) < 3.0 && (pull.y / GRAVITY - 1.0).abs() < 0.15, "{places:?}");
    let flown = |drop: &look::painted::PaintedDrop| drop.trajectory.at(drop.seconds).y;
    let sunk = (22..60).map(f64::from).find(|&time| flown(&painted_drops(&scene, time)[0]) > LEVEL + 15.0).unwrap();
    assert!(!changed(&scene, sunk - 3.0, record).is_empty());
    assert_eq!([sunk, sunk + 2.0].map(|time| area(&drawing(&scene, time, record), "drops")), [0.0; 2]);

    let shelf = json!([{ "kind": "obstacle", "path": "M300 110 H480" }]);
    let stopped = read(STYLES[0], shelf, json!([one_drop()])).unwrap();
    assert!(!changed(&stopped, 16.0, record).is_empty() && changed(&stopped, sunk - 3.0, record).is_empty());
}

#[test]
fn rubbing_takes_away_earlier_paint_of_its_kind_and_spares_the_rest() {
    let rub = |kind: &str| with(stroke(kind), json!({ "rub_out": true, "radius": 26 }));
    let clear = |scene: &Scene| {
        let picture = picture(scene, 10.0, record);
        (150..210).flat_map(|x| (100..120).map(move |y| (x, y))).all(|at| picture[at] == picture[(180, 110)])
    };
    for kind in ON_LIQUID {
        let other = if kind == "foam" { "highlights" } else { "foam" };
        assert!(clear(&shot(json!([stroke(kind), rub(kind)]))), "{kind}");
        assert!(!clear(&shot(json!([rub(kind), stroke(kind)]))) && !clear(&shot(json!([stroke(kind), rub(other)]))));
    }
    let rubbed = with(one_drop(), json!({ "rub_out": true, "radius": 6 }));
    assert!(changed(&shot(json!([one_drop(), rubbed])), 20.0, record).is_empty());
}

#[test]
fn the_looks_own_highlights_can_be_rubbed_out() {
    let rub = with(stroke("highlights"), json!({ "rub_out": true, "path": "M0 250 H480", "radius": 30 }));
    let on_the_pool = |mut scene: Scene| {
        scene.materials[0].look.cel.shine = 1.0.into();
        let (picture, white) = (picture(&scene, 11.0, record), scene.materials[0].look.cel.highlight.0);
        picture.enumerate_pixels().filter(|&(_, y, pixel)| y > 200 && pixel.0 == white).count()
    };
    assert!(on_the_pool(shot(json!([]))) > 20);
    assert_eq!(on_the_pool(shot(json!([rub]))), 0);
}

fn with_splash(strokes: Value) -> Scene {
    let splash = json!([{ "kind": "splash", "at": [240, 240], "size": 60, "active": [1, 1] }]);
    read(STYLES[0], splash, strokes).unwrap()
}

#[test]
fn a_splashs_drop_is_rubbed_out_for_its_whole_flight_and_no_other_is() {
    let heads = |frame: Frame| {
        let scene = with_splash(json!([]));
        let (_, records, _) = render::notes::apply(&scene, frame.into(), &Records::Take(vec![no_liquid(frame)]));
        look::splash_drops(&scene, frame, &records[0], &records[0].impacts[0])
    };
    let (number, head) = heads(20).into_iter().max_by(|one, other| one.1.radius.total_cmp(&other.1.radius)).unwrap();
    let path = format!("M{} {} h0.1", head.center.x, head.center.y);
    let rub = json!([{ "kind": "drops", "rub_out": true, "frame": 20, "after": 48, "path": path, "radius": 1 }]);
    let later = heads(24).into_iter().find(|it| it.0 == number).unwrap().1;
    let changed = changed(&with_splash(rub.clone()), 24.0, no_liquid);
    assert!(later.center.distance(head.center) > 3.0 && changed.len() as f64 > later.area());
    assert!(changed.iter().all(|at| at.distance(later.center) < 7.0 * later.radius));
    assert_eq!(picture(&with_splash(rub), 24.0, no_liquid)[(later.center.x as u32, later.center.y as u32)][3], 0);
}

#[test]
fn paint_on_a_splash_rises_with_its_sheet_and_drops_beside_it_fly_out() {
    let dot = |kind: &str, x: f64, y: f64| json!([{ "kind": kind, "frame": 3, "after": 30, "path": format!("M{x} {y} h0.1"), "radius": 10 }]);
    let moved = |scene: &Scene| {
        let [then, later] = [3.0, 6.0].map(|time| middle(&changed(scene, time, no_liquid)));
        later - then
    };
    let (hole, drop) =
        (moved(&with_splash(dot("highlights", 240.0, 205.0))), moved(&with_splash(dot("drops", 310.0, 170.0))));
    assert!(hole.y < -5.0 && drop.x > 5.0 && drop.y < 0.0, "{hole:?} and {drop:?}");
}

#[test]
fn in_a_loop_paint_eases_out_across_the_seam() {
    let still = |_| record(FRAME);
    let lap = Records::Loop { lap: (1..13).map(still).collect(), ends: [1, 13] };
    let glints = |scene: &Scene, time: f64| area(&render::draw(scene, &Pictures::default(), time, &lap), "glints");
    let (scene, plain) = (shot(json!([stroke("highlights")])), shot(json!([])));
    let added = [12.0, 1.0, 4.0].map(|time| glints(&scene, time) - glints(&plain, time));
    assert!(added[0] > added[1] && added[1] > 0.0 && added[2] == 0.0, "{added:?}");
}

#[test]
fn a_stroke_is_stale_once_there_is_nothing_for_it_to_lie_on() {
    let is_stale = |scene: &Scene, take| paint::is_stale(scene, 0, &records(scene, FRAME.into(), take));
    for stroke in ON_LIQUID.map(stroke).into_iter().chain([one_drop()]) {
        assert!(!is_stale(&shot(json!([stroke])), record) && is_stale(&shot(json!([stroke])), no_liquid), "{stroke}");
    }
    assert!(is_stale(&shot(json!([with(stroke("foam"), json!({ "path": "M340 110 H420" }))])), record));
    let on_the_sheet = with(stroke("holes"), json!({ "path": "M220 210 H260" }));
    assert!(!is_stale(&with_splash(json!([on_the_sheet])), no_liquid));
}

#[test]
fn a_stroke_on_liquid_of_another_look_blames_the_look_and_not_an_edit() {
    let mut scene = shot(json!([stroke("foam")]));
    let notice = |scene: &Scene, take| render::corrections::stale_notice(scene, 0, &records(scene, FRAME.into(), take));
    assert!(notice(&scene, no_liquid).unwrap().contains("an edit has moved"));
    let cel = Material { name: "oil".into(), ..scene.materials[0].clone() };
    scene.materials[0].look.kind = LookKind::Metaballs;
    assert!(notice(&scene, record).unwrap().contains("only the cel look draws paint"));
    scene.materials.push(cel);
    assert!(notice(&scene, record).unwrap().contains("no liquid with the cel look is under it"));
}

#[test]
fn a_stroke_of_very_many_pieces_is_refused() {
    let dots = |count| json!([with(stroke("drops"), json!({ "path": "M9 9 h1".repeat(count) }))]);
    assert!(read(STYLES[0], json!([]), dots(16)).is_ok());
    let error = read(STYLES[0], json!([]), dots(17)).unwrap_err();
    assert!(error.contains("notes.paint[0].path") && error.contains("17 pieces"), "{error}");
}

#[test]
fn a_mistake_in_a_stroke_is_named_with_its_place() {
    let mistakes = [
        (json!({ "kind": "smoke" }), "smoke"),
        (json!({ "radius": 0 }), "paint[0].radius"),
        (json!({ "path": "M0 0" }), "paint[0].path"),
        (json!({ "amount": 2 }), "paint[0].amount"),
        (json!({ "rub_out": true, "size": 2 }), "paint[0].size"),
        (json!({ "after": -1 }), "paint[0].after"),
        (json!({ "material": "oil" }), "paint[0].material"),
        (json!({ "colour": "red" }), "colour"),
    ];
    for (fields, place) in mistakes {
        let refusal = read(STYLES[0], json!([]), json!([with(stroke("foam"), fields)])).unwrap_err();
        assert!(refusal.contains(place), "{refusal}");
    }
    assert!(read(STYLES[0], json!([]), vec![stroke("foam"); 1001].into()).unwrap_err().contains("the limit is 1000"));
    let scene = shot(json!([one_drop(), with(stroke("flow_lines"), json!({ "amount": 2, "seed": 3 }))]));
    assert_eq!(Scene::from_json(&scene.to_json(), "saved".as_ref()).unwrap(), scene);
}
