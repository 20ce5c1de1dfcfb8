//! Fire as it is drawn.

use kurbo::{BezPath, ParamCurveNearest, Point, Rect, Shape};
use serde_json::{Value, json};

use super::gas_records;
use crate::gas::flames::{Kind, Part};
use crate::gas::{Marker, Record};
use crate::look::{Drawing, Layer, Mark, Pass, View, gas, raster};
use crate::scene::{Frame, Scene};

const TONES: [&str; 4] = ["flame", "flame middle", "flame inner", "flame core"];
/// Any two tones differ by more than this in some channel, and a slightly moved edge doesn't.
const TONE_STEP: u8 = 48;
const LOOP: &str = "M80 420 C300 500 600 380 610 220 C620 60 400 60 390 200 C380 380 700 460 880 300";

struct Shot {
    scene: Scene,
    records: Vec<Record>,
}

impl Shot {
    fn new(elements: Value, fps: u32, last: Frame) -> Self {
        let edges = json!({ "left": "open", "right": "open", "top": "open", "bottom": "open" });
        let canvas = json!({ "width": 960, "height": 540, "fps": fps, "frames": last });
        let scene = json!({
            "format": 2, "canvas": canvas, "world": { "cell": 16, "edges": edges },
            "materials": [{ "kind": "fire" }], "elements": elements,
        });
        let scene = Scene::from_json(&scene.to_string(), "fire".as_ref()).unwrap();
        Self { records: gas_records(&scene), scene }
    }

    fn layers(&self, frame: Frame) -> Vec<Layer> {
        gas::draw(&self.scene, frame, 0, &self.records[frame as usize - 1].markers)
    }

    fn shape(&self, frame: Frame, name: &str) -> BezPath {
        shape(&self.layers(frame), name)
    }
}

fn shape(layers: &[Layer], name: &str) -> BezPath {
    match layers.iter().find(|layer| layer.name == name).map(|layer| &layer.marks[0]) {
        Some(Mark::Fill { shape, .. }) => (**shape).clone(),
        _ => BezPath::new(),
    }
}

fn campfire(last: Frame) -> Value {
    json!({ "kind": "source", "at": [480, 470], "radius": 45, "active": [1, last] })
}

fn points(area: Rect, step: usize) -> impl Iterator<Item = Point> {
    let along = move |from: f64, to: f64| (from as i32..to as i32).step_by(step).map(|it| f64::from(it) + 0.37);
    along(area.y0, area.y1).flat_map(move |y| along(area.x0, area.x1).map(move |x| Point::new(x, y)))
}

#[test]
fn tones_nest_in_few_curves_on_an_anchored_base() {
    let shot = Shot::new(json!([campfire(48)]), 24, 48);
    for frame in (24..=48).step_by(6) {
        let layers = shot.layers(frame);
        let tones = TONES.map(|name| shape(&layers, name));
        assert!((tones[0].bounding_box().y1 - 515.0).abs() < 4.0, "{:?}", tones[0].bounding_box());
        assert!(tones[3].contains(Point::new(480.0, 470.0)));
        for pair in tones.windows(2) {
            assert!(points(pair[1].bounding_box(), 5).all(|at| pair[0].contains(at) || !pair[1].contains(at)));
            assert!(pair[1].area() < 0.8 * pair[0].area() && pair[0].segments().count() < 110);
        }
    }
}

/// The most by which any tone moves from one frame to the next, as the radius in pixels of the largest square patch
/// that changes.
fn largest_change(shot: &Shot) -> u32 {
    let view = View::whole(&shot.scene.canvas, 0.5);
    let picture = |frame| {
        let layers = shot.layers(frame).into_iter().filter(|layer| TONES.contains(&&*layer.name));
        raster(&Drawing { layers: layers.collect(), ..Drawing::default() }, &view)
    };
    let (mut before, mut largest) = (picture(1), 0);
    for after in (2..=shot.scene.canvas.frames).map(picture) {
        // The side of the largest changed square that ends at each pixel.
        let (width, mut sides) = (after.width() as usize, vec![0; after.len() / 4]);
        for (index, (one, other)) in before.pixels().zip(after.pixels()).enumerate().skip(width + 1) {
            if one.0.iter().zip(other.0).any(|(one, other)| one.abs_diff(other) > TONE_STEP) {
                sides[index] = 1 + sides[index - 1].min(sides[index - width]).min(sides[index - width - 1]);
                largest = largest.max(sides[index]);
            }
        }
        before = after;
    }
    largest
}

#[test]
#[ignore = "it draws hundreds of frames"]
fn nothing_pops_in_slow_motion_from_nothing_to_nothing() {
    let whip = json!({ "kind": "stroke", "path": "M100 300 C300 100 500 500 700 250", "feed": true, "width": 60, "speed": 700, "active": [1, 120] });
    let sink = json!({ "kind": "sink", "path": "M300 250 H660 V300 H300 Z" });
    for elements in [json!([campfire(200)]), json!([campfire(200), sink]), json!([whip])] {
        let shot = Shot::new(elements.clone(), 240, 660);
        assert!(shot.shape(2, TONES[0]).area() < 100.0 && shot.layers(660).is_empty());
        let largest = largest_change(&shot);
        assert!(largest <= 9, "{largest} in {elements}");
    }
}

#[test]
fn a_flame_spreads_under_a_roof_and_never_shows_through_it() {
    let roof = json!({ "kind": "obstacle", "path": "M280 340 H680", "thickness": 20 });
    let shot = Shot::new(json!([campfire(48), roof]), 24, 48);
    let boxes = Vec::from_iter((12..=48).step_by(3).map(|frame| shot.shape(frame, TONES[0])));
    assert!(boxes.iter().all(|flame| points(Rect::new(330.0, 200.0, 630.0, 330.0), 4).all(|at| !flame.contains(at))));
    let all = boxes.iter().map(Shape::bounding_box).reduce(|all, one| all.union(one)).unwrap();
    assert!(all.x0 < 340.0 && all.x1 > 620.0, "{all:?}");
}

#[test]
fn at_a_crossing_the_later_strand_is_drawn_whole_over_the_earlier() {
    let shot = Shot::new(json!([{ "kind": "stroke", "path": LOOP, "feed": true, "width": 50 }]), 24, 36);
    let is_trunk = |marker: &&Marker| Part::of(marker).is_some_and(|part| part.kind == Kind::Trunk);
    let markers = &Vec::from_iter(shot.records[35].markers.iter().filter(is_trunk).copied());
    let key = shot.scene.elements[0].id.key();
    let later = Vec::from_iter(markers.iter().filter(|it| it.trail.t_on(key) > Some(0.5)).copied());
    let earlier = Vec::from_iter(markers.iter().filter(|it| it.trail.t_on(key) < Some(0.5)).copied());
    let [both, over, under] = [markers, &later, &earlier].map(|markers| gas::draw(&shot.scene, 36, 0, markers));
    let (cover, hidden) = (shape(&over, TONES[0]), shape(&under, TONES[1]));
    let crossing =
        points(Rect::new(400.0, 280.0, 620.0, 440.0), 2).filter(|&at| cover.contains(at) && hidden.contains(at));
    let (own, drawn) = (shape(&over, TONES[1]), shape(&both, TONES[1]));
    let rim = Vec::from_iter(crossing.filter(|&at| !own.contains(at)));
    let kept = rim.iter().filter(|&&at| !drawn.contains(at)).count();
    assert!(rim.len() > 50 && kept * 10 > rim.len() * 9, "{kept} of {}", rim.len());
}

#[test]
fn a_body_appears_as_it_was_drawn_and_burns_away() {
    let letter = "M150 500 L300 100 H400 L550 500 H460 L430 400 H270 L240 500 Z M295 320 H405 L350 180 Z";
    let shot = Shot::new(json!([{ "kind": "body", "path": letter }]), 24, 60);
    let (drawn, flame) = (BezPath::from_svg(letter).unwrap(), shot.shape(1, TONES[0]));
    let outside = |one: &BezPath, other: &BezPath| {
        let count = points(drawn.bounding_box(), 4).filter(|&at| one.contains(at) && !other.contains(at)).count();
        (16 * count) as f64 / drawn.area().abs()
    };
    // Tongues stand on it from the first frame.
    let (bare, tongues) = (outside(&drawn, &flame), outside(&flame, &drawn));
    assert!(bare < 0.02 && tongues < 0.08, "{bare} {tongues}");
    assert!(shot.shape(12, TONES[0]).bounding_box().y0 < 50.0 && shot.layers(60).is_empty());
}

#[test]
fn less_weight_wears_a_fire_away() {
    let shot = Shot::new(json!([campfire(30)]), 24, 30);
    let [whole, half, trace, none] = [1.0, 0.5, 0.05, 0.0].map(|weight| {
        let markers = Vec::from_iter(shot.records[29].markers.iter().map(|marker| Marker { weight, ..*marker }));
        gas::draw(&shot.scene, 30, 0, &markers)
    });
    let [whole, half, trace] = [whole, half, trace].map(|layers| shape(&layers, TONES[0]).area());
    assert!(none.is_empty() && trace < 0.02 * whole && (0.2..0.7).contains(&(half / whole)), "{whole} {half} {trace}");
}

#[test]
fn each_dial_does_what_it_says() {
    let mut shot = Shot::new(json!([campfire(48)]), 24, 48);
    let style = shot.scene.materials[0].look.gas.clone();
    let mut areas = |dial: &str, values: [f64; 2], name: &str| {
        values.map(|value| {
            let mut fields = serde_json::to_value(&style).unwrap();
            fields[dial] = value.into();
            shot.scene.materials[0].look.gas = serde_json::from_value(fields).unwrap();
            [30, 36, 42, 48].map(|frame| shot.shape(frame, name).area()).iter().sum::<f64>()
        })
    };
    for (dial, values, name, factor) in [
        ("size", [0.7, 1.4], "flame", 1.5),
        ("heat", [0.0, 1.0], "flame core", 4.0),
        ("holes", [1.0, 0.0], "flame", 1.02),
        ("smoothness", [0.0, 1.0], "flame", 1.02),
        ("embers", [0.0, 1.0], "hot embers", f64::MAX),
        ("flame_line", [3.0, 9.0], "flame line", 2.5),
    ] {
        let [less, more] = areas(dial, values, name);
        assert!(more > factor * less, "{dial}: {less} {more}");
    }
    assert!(shot.layers(48).iter().all(|layer| layer.pass != Pass::Glow));
    shot.scene.materials[0].look.gas.glow = 1.0.into();
    assert_eq!(shot.layers(48)[0].pass, Pass::Glow);
}

#[test]
fn the_core_sways_in_a_base_that_breathes() {
    let shot = Shot::new(json!([campfire(48)]), 24, 48);
    // The middle and the width of a tone, across the source.
    let across = |frame, tone: usize| {
        let tone = shot.shape(frame, TONES[tone]);
        let inside = Vec::from_iter((400..560).map(f64::from).filter(|&x| tone.contains(Point::new(x, 480.3))));
        [inside.iter().sum::<f64>() / inside.len() as f64, inside.len() as f64]
    };
    let range = |value: &dyn Fn(Frame) -> f64| {
        let values = Vec::from_iter((24..=48).step_by(2).map(value));
        values.iter().copied().fold(f64::MIN, f64::max) - values.iter().copied().fold(f64::MAX, f64::min)
    };
    let (sway, breath) = (range(&|it| across(it, 3)[0] - across(it, 0)[0]), range(&|it| across(it, 0)[1]));
    assert!(sway > 10.0 && breath > 6.0, "{sway} {breath}");
}

#[test]
fn ink_goes_round_embers_and_is_nowhere_thicker_than_its_dial() {
    let mut shot = Shot::new(json!([campfire(48)]), 24, 48);
    let style = &mut shot.scene.materials[0].look.gas;
    (style.flame_line, style.holes, style.embers) = (8.0.into(), 1.0.into(), 1.0.into());
    let reach = 0.5 * 8.0 * crate::look::tuning::mark_scale(&shot.scene.canvas) + 0.3;
    for layers in [36, 42, 48].map(|frame| shot.layers(frame)) {
        let (line, flame) = (shape(&layers, "flame line"), shape(&layers, TONES[0]));
        let is_near = |at| flame.segments().any(|it| it.nearest(at, 0.05).distance_sq < reach * reach);
        assert!(points(line.bounding_box(), 5).filter(|&at| line.contains(at)).all(is_near));
        assert!(!line.is_empty() && !shape(&layers, "ember line").is_empty());
    }
}
