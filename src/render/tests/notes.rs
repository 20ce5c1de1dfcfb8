//! Hiding and dissolving, on a simulated splash.

use std::sync::{Arc, LazyLock};

use kurbo::{Circle, Point, Rect, Shape};
use serde_json::json;

use crate::assets::Pictures;
use crate::look::tests::{area, canvas, filling, is_near, painted, record, scene_of};
use crate::look::{Drawing, Mark};
use crate::render::pick::{Choice, follow};
use crate::render::{self, Records, dissolve};
use crate::scene::look::LookKind;
use crate::scene::notes::hidden::Hidden;
use crate::scene::{Frame, Scene};
use crate::take::Simulation;
use crate::take::piece::{self, Miss};
use crate::take::record::Record;

const FRAMES: Frame = 16;

/// A drop that raises a crown, and two gobs that are thrown over the pool. The first lands clear of the spray.
static SPLASH: LazyLock<(Scene, Vec<Arc<Record>>)> = LazyLock::new(|| {
    let disc = |x: f64, y: f64, radius: f64, velocity: [f64; 2]| json!({ "kind": "body", "path": Circle::new((x, y), radius).to_path(0.1).to_svg(), "velocity": velocity });
    let elements = [
        json!({ "kind": "body", "path": "M0 420 H960" }),
        disc(620.0, 330.0, 45.0, [0.0, 900.0]),
        disc(80.0, 300.0, 16.0, [60.0, -200.0]),
        disc(880.0, 200.0, 16.0, [0.0, -300.0]),
    ];
    let canvas = json!({ "width": 960, "height": 540, "frames": FRAMES });
    let scene = scene_of(json!({ "canvas": canvas, "world": { "cell": 6 }, "elements": elements }));
    let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
    let records = (0..FRAMES + 40).map(|_| (Arc::new(simulation.record()), simulation.advance().unwrap()).0);
    (scene, records.collect())
});

fn take(frame: Frame) -> Result<Arc<Record>, Miss> {
    Ok(SPLASH.1[frame as usize - 1].clone())
}

fn drawing(scene: &Scene, time: f64) -> Drawing {
    let records = render::window(scene, time).map(|frame| take(frame).unwrap());
    render::draw(scene, &Pictures::default(), time, &Records::Take(records.collect()))
}

fn in_look(kind: LookKind) -> Scene {
    let mut scene = SPLASH.0.clone();
    scene.materials[0].look.kind = kind;
    scene
}

fn click(scene: &Scene, frame: Frame, at: Point) -> Result<Hidden, Miss> {
    follow(scene, frame.into(), &Choice::Click { at, reach: 6.0 }, take)
}

/// The pixels that hiding `piece` changes.
fn changes(scene: &Scene, piece: &Hidden, time: f64) -> Vec<Point> {
    let mut hiding = scene.clone();
    hiding.notes.hidden.push(piece.clone());
    let [before, after] = [scene, &hiding].map(|scene| painted(scene, &drawing(scene, time)));
    let changed = before.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != after[(x, y)]);
    changed.map(|(x, y, _)| Point::new(x.into(), y.into())).collect()
}

#[test]
fn hiding_a_drop_changes_no_pixel_away_from_it_in_any_look() {
    for kind in LookKind::ALL {
        let scene = in_look(kind);
        let piece = click(&scene, 4, Point::new(87.0, 290.0)).unwrap();
        // It falls the 104 pixels to the pool in 0.44 s, and a look may join the two a frame sooner.
        assert!(matches!(piece.flight, [1, 10 | 11]), "{kind:?}: {:?}", piece.flight);
        for frame in 1..=FRAMES {
            let [x, y] = piece::middle(&take(frame).unwrap(), &piece.particles).unwrap();
            let changed = changes(&scene, &piece, frame.into());
            assert_eq!(changed.len() > 400, piece.is_in_flight(frame), "{kind:?} on {frame}");
            let furthest = changed.iter().map(|pixel| pixel.distance(Point::new(x, y))).fold(0.0, f64::max);
            assert!(furthest < 70.0, "{kind:?} on {frame}: a pixel {furthest} away");
        }
    }
}

#[test]
fn a_click_on_the_pool_or_on_nothing_hides_nothing() {
    let scene = in_look(LookKind::Cel);
    assert_eq!(click(&scene, 4, Point::new(100.0, 480.0)), Err(Miss::MainBody));
    assert_eq!(click(&scene, 4, Point::new(300.0, 50.0)), Err(Miss::NothingThere));
}

fn dissolved(kind: LookKind, amount: f64) -> Scene {
    let mut scene = in_look(kind);
    scene.notes.dissolve = amount.into();
    scene
}

#[test]
fn a_dissolve_only_takes_away_and_ends_at_zero_alpha_in_every_look() {
    for kind in LookKind::ALL {
        let scenes = [0.0, 0.01, 0.25, 0.5, 0.75, 1.0].map(|amount| dissolved(kind, amount));
        let areas = scenes.map(|scene| area(&painted(&scene, &drawing(&scene, 9.0))));
        assert!(is_near(areas[1], areas[0], 0.02), "{kind:?} jumps as it starts: {areas:?}");
        assert!(areas[1..].windows(2).all(|pair| pair[1] < pair[0]) && areas[5] == 0.0, "{kind:?}: {areas:?}");
    }
}

#[test]
fn a_dissolve_opens_holes_then_leaves_drops_and_never_fades() {
    let count = |amount: f64| {
        let scene = dissolved(LookKind::Cel, amount);
        let drawing = drawing(&scene, 9.0);
        let picture = painted(&scene, &drawing);
        let is_faded =
            |(x, y): (u32, u32)| (0..25).all(|index| (1..255).contains(&picture[(x + index % 5, y + index / 5)][3]));
        assert!(!(0..535).flat_map(|y| (0..955).map(move |x| (x, y))).any(is_faded), "at {amount}");
        let fill = drawing.layers.iter().find(|layer| layer.name == "water fill").unwrap();
        let Mark::Fill { shape, .. } = &fill.marks[0] else { panic!("the fill is not flat") };
        let outlines = || shape.elements().split_inclusive(|part| *part == kurbo::PathEl::ClosePath);
        [1.0, -1.0].map(|side| outlines().filter(|outline| side * outline.area() > 0.0).count())
    };
    let [[pieces, holes], [_, lace], [drops, late_holes]] = [0.0, 0.3, 0.75].map(count);
    assert!(
        lace >= holes + 4 && drops >= pieces + 8 && late_holes == 0,
        "{pieces} {holes} {lace} {drops} {late_holes}"
    );
}

#[test]
fn holes_travel_with_the_liquid() {
    let mut scene = canvas(960, 540, json!({ "kind": "points" }));
    scene.notes.dissolve = 0.4.into();
    let left = |shift: f32| {
        let mut particles = filling(Rect::new(100.0, 100.0, 500.0, 400.0));
        particles.iter_mut().for_each(|particle| particle.position[0] += shift);
        let thinned = dissolve::dissolved(&record(particles), &scene, 0.4);
        thinned.liquid.particles.iter().map(|particle| particle.id).collect::<std::collections::BTreeSet<_>>()
    };
    let (here, there) = (left(0.0), left(217.0));
    assert!(here.len() > 2000 && here.symmetric_difference(&there).count() < here.len() / 50);
}
