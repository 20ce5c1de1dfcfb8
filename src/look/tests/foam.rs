//! Foam, mist and bubbles, and the meeting of two liquids, on shapes made for the purpose.

use kurbo::{BezPath, Circle};

use super::*;
use crate::take::Simulation;
use crate::take::impact::{Impact, ImpactKind};

const POOL: Rect = Rect::new(0.0, 800.0, 1920.0, 1080.0);

fn film() -> Scene {
    canvas(1920, 1080, json!({}))
}

/// The closed pieces of every layer whose name ends so.
pub fn pieces(drawing: &Drawing, name: &str) -> Vec<BezPath> {
    let marks = drawing.layers.iter().filter(|layer| layer.name.ends_with(name)).flat_map(|layer| &layer.marks);
    let paths = marks.filter_map(|mark| if let Mark::Fill { shape, .. } = mark { Some(shape) } else { None });
    let closed = paths.flat_map(|path| path.elements().split_inclusive(|part| *part == kurbo::PathEl::ClosePath));
    closed.map(|parts| parts.iter().copied().collect()).collect()
}

pub fn covered(drawing: &Drawing, name: &str) -> f64 {
    pieces(drawing, name).iter().map(Shape::area).sum()
}

pub fn bounds(drawing: &Drawing, name: &str) -> Rect {
    pieces(drawing, name).iter().map(Shape::bounding_box).reduce(|all, one| all.union(one)).unwrap_or_default()
}

/// Liquid that was struck hard `seconds` ago.
fn struck(shape: impl Shape, seconds: f32) -> Vec<Particle> {
    let froth = 600.0 * 0.5_f32.powf(seconds / Particle::FROTH_HALF_LIFE);
    filling(shape).into_iter().map(|particle| Particle { froth, age: 1.0, ..particle }).collect()
}

pub fn largest_step(values: &[f64]) -> f64 {
    values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max)
}

#[test]
fn foam_is_one_mass_that_opens_into_lace_and_thins_away() {
    let drawings = Vec::from_iter((0..27).map(|step| drawn(&film(), struck(POOL, step as f32 / 12.0))));
    let count = |drawing, sign: f64| pieces(drawing, " foam").iter().filter(|it| sign * it.area() > 60.0).count();
    assert_eq!((count(&drawings[0], 1.0), count(&drawings[0], -1.0) < 8), (1, true));
    let most_holes = drawings.iter().map(|drawing| count(drawing, -1.0)).max().unwrap();
    assert!(most_holes >= 20, "{most_holes}");
    let areas = Vec::from_iter(drawings.iter().map(|drawing| covered(drawing, " foam")));
    assert!(areas[12] > 0.1 * areas[0] && areas[26] == 0.0 && largest_step(&areas) < 0.15 * areas[0], "{areas:?}");
}

#[test]
fn the_holes_in_foam_travel_with_the_liquid() {
    let raft = struck(Rect::new(300.0, 800.0, 1500.0, 1080.0), 0.9);
    let later = raft.iter().map(|particle| Particle { shift: [37.0, 0.0], ..*particle }).collect();
    let [now, later] = [raft, later].map(|particles| {
        let holes = pieces(&drawn(&film(), particles), " foam").into_iter().filter(|piece| piece.area() < -100.0);
        Vec::from_iter(holes.map(|hole| hole.bounding_box().center()))
    });
    let kept = now.iter().filter(|&&hole| later.iter().any(|it| it.distance(hole + Vec2::new(37.0, 0.0)) < 4.0));
    assert!(now.len() >= 6 && 10 * kept.count() >= 8 * now.len(), "{now:?} {later:?}");
}

#[test]
fn a_running_crest_has_claws_ahead_and_lace_behind_and_a_standing_one_neither() {
    let wave = BezPath::from_svg("M0 900 H700 C850 900 860 680 960 680 S1070 900 1220 900 H1920 V1080 H0 Z").unwrap();
    let running = |speed: f32| {
        let particles =
            filling(&wave).into_iter().map(|it| Particle { velocity: [speed, 0.0], age: 1.0, landed: 1.0, ..it });
        drawn(&film(), particles.collect())
    };
    assert!(["claws", " foam"].iter().all(|name| pieces(&running(0.0), name).is_empty()));
    for way in [1.0, -1.0] {
        let drawing = running(700.0 * way as f32);
        let ahead = |name| (bounds(&drawing, name).center().x - 960.0) * way;
        assert!(bounds(&drawing, "claws").y0 < 660.0, "{:?}", bounds(&drawing, "claws"));
        assert!(
            ahead(" foam") < -60.0 && ahead("claws") > ahead(" foam") + 40.0,
            "{} {}",
            ahead(" foam"),
            ahead("claws")
        );
    }
}

#[test]
fn a_drink_has_far_less_foam_than_a_sea() {
    let depth = |shape: Rect| {
        let picture = picture(&film(), struck(shape, 0.0));
        let is_white = |x, y| picture[(x, y)].0.iter().all(|&level| level > 240);
        (900..1020).flat_map(|x| (800..1080).filter(move |&y| is_white(x, y))).count() as f64 / 120.0
    };
    let (sea, drink) = (depth(POOL), depth(Rect::new(840.0, 800.0, 1080.0, 1080.0)));
    assert!(sea > 35.0 && (8.0..0.5 * sea).contains(&drink), "{sea} and {drink} px deep");
}

#[test]
fn bubbles_of_many_sizes_swell_rise_and_end_at_the_surface() {
    let at = |step: u32| {
        let is_churned = |particle: &Particle| Circle::new((960.0, 980.0), 90.0).contains(position(particle));
        let churned = |it: Particle| Particle { churned: if is_churned(&it) { step as f32 / 12.0 } else { 0.0 }, ..it };
        drawn(&film(), filling(Rect::new(700.0, 800.0, 1220.0, 1080.0)).into_iter().map(churned).collect())
    };
    let drawings = Vec::from_iter((0..=30).map(at));
    let discs = |drawing| Vec::from_iter(pieces(drawing, "bubbles").iter().map(Shape::area).filter(|&area| area > 0.0));
    let sizes = discs(&drawings[6]);
    let [least, most] = [f64::min, f64::max].map(|pick| sizes.iter().copied().reduce(pick).unwrap());
    assert!(sizes.len() >= 5 && most > 4.0 * least, "{sizes:?}");
    assert!(bounds(&drawings[18], "bubbles").y1 < bounds(&drawings[6], "bubbles").y1 - 40.0);
    assert!(drawings.iter().all(|drawing| discs(drawing).is_empty() || bounds(drawing, "bubbles").y0 > 795.0));
    let widths = Vec::from_iter(drawings.iter().map(|drawing| discs(drawing).iter().sum::<f64>().sqrt()));
    assert!(widths[0] == 0.0 && widths[30] == 0.0 && largest_step(&widths) < 0.45 * widths[6], "{widths:?}");
}

#[test]
fn a_small_pocket_of_air_is_no_hole_and_a_large_one_opens_by_degrees() {
    let seen_through = |radius: f64| {
        let mut particles = filling(Rect::new(700.0, 600.0, 1220.0, 1080.0));
        particles.retain(|particle| position(particle).distance(Point::new(960.0, 850.0)) > radius);
        let picture = picture(&film(), particles);
        ((850..1070).flat_map(|x| (740..960).map(move |y| (x, y))).filter(|&at| picture[at][3] < 255).count() as f64
            / PI)
            .sqrt()
    };
    let radii = Vec::from_iter((4..=20).map(|step| seen_through(4.0 * f64::from(step))));
    assert!(
        radii[..4].iter().all(|&radius| radius == 0.0) && radii[16] > 72.0 && largest_step(&radii) < 13.0,
        "{radii:?}"
    );
}

#[test]
fn a_wave_on_a_rock_and_a_waterfall_raise_mist_which_swells_and_thins_away() {
    let mist = |kind, speed: f64, ages: &[f64]| {
        let up = [0.0, -1.0];
        let blow = Impact { kind, at: [960.0, 800.0], normal: up, axis: up, width: 140.0, speed, ..Impact::default() };
        let impacts =
            ages.iter().zip(0..).map(|(&age, id)| Impact { id, age, is_stream: ages.len() > 1, ..blow }).collect();
        let record = Record { impacts, ..Record::of_liquid(0, 4.0 * SPACING, sparse(POOL)) };
        covered(&draw(&film(), &Pictures::default(), 1, &[Arc::new(record)]), " mist")
    };
    let areas = Vec::from_iter((0..60).map(|frame| mist(ImpactKind::Surge, 1200.0, &[f64::from(frame) / 24.0])));
    let most = areas.iter().copied().fold(0.0, f64::max);
    assert!(most > 20_000.0 && areas[0] == 0.0 && areas[59] == 0.0 && largest_step(&areas) < 0.22 * most, "{areas:?}");
    assert!(mist(ImpactKind::Plunge, 1200.0, &[0.1, 0.4, 0.7, 1.0, 1.3]) > 20_000.0);
    assert_eq!([mist(ImpactKind::Plunge, 1200.0, &[0.4]), mist(ImpactKind::Surge, 300.0, &[0.4])], [0.0; 2]);
}

#[test]
fn mist_keeps_to_its_side_of_a_wall_whether_thin_or_filled() {
    let [thin, filled] = ["M1020 -200 V1200", "M1020 -200 V1200 H1050 V-200 Z"]
        .map(|path| scene_of(json!({ "elements": [{ "kind": "obstacle", "path": path, "thickness": 20 }] })));
    let up = [0.0, -1.0];
    let blow = Impact {
        kind: ImpactKind::Surge,
        at: [960.0, 800.0],
        normal: up,
        axis: up,
        width: 140.0,
        speed: 1200.0,
        ..Impact::default()
    };
    for (age, walled) in [(0.4, &thin), (0.7, &thin), (0.4, &filled), (0.7, &filled)] {
        let record = Arc::new(Record {
            impacts: vec![Impact { age, ..blow }],
            ..Record::of_liquid(0, 4.0 * SPACING, sparse(POOL))
        });
        let [free, kept] = [&film(), walled]
            .map(|scene| bounds(&draw(scene, &Pictures::default(), 1, std::slice::from_ref(&record)), " mist"));
        assert!(free.x1 > 1060.0 && kept.x1 < 1030.0 && kept.x0 < 900.0, "{free:?} {kept:?}");
    }
}

/// One particle in sixteen.
pub fn sparse(shape: impl Shape) -> Vec<Particle> {
    filling(shape).into_iter().filter(|particle| particle.id & (3 << 20 | 3) == 0).collect()
}

#[test]
fn two_liquids_meet_with_no_slivers_and_one_line() {
    let scene = scene_of(json!({
        "canvas": { "width": 960, "height": 540 },
        "liquids": [
            { "name": "water", "look": { "cel": { "ink": "#ff0000" } } },
            { "name": "oil", "density": 0.8, "look": { "cel": { "style": "slime" } } },
        ],
        "elements": [
            { "kind": "body", "path": "M0 250 H960" },
            { "kind": "body", "liquid": "oil", "path": "M0 250 H960 V310 H0 Z" },
            { "kind": "body", "liquid": "oil", "path": "M200 420 H420 V500 H200 Z M600 380 L800 520 H560 Z" },
        ],
    }));
    let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
    for frame in 1..=24 {
        if frame % 4 == 0 {
            let picture = painted(&scene, &draw(&scene, &Pictures::default(), frame, &[Arc::new(simulation.record())]));
            let deep =
                || picture.enumerate_pixels().filter(|&(x, y, _)| (10..950).contains(&x) && (300..530).contains(&y));
            assert_eq!(deep().filter(|(.., pixel)| pixel[3] < 250).count(), 0, "slivers on frame {frame}");
            assert_eq!(deep().filter(|(.., pixel)| pixel[0] > 200 && pixel[1] < 60).count(), 0, "on frame {frame}");
            assert!(deep().filter(|(.., pixel)| pixel.0[..3] == [0x1d, 0x4a, 0x1e]).count() > 500);
        }
        simulation.advance().unwrap();
    }
}

#[test]
fn a_holdout_hides_the_far_half_of_a_splash_and_spares_the_near() {
    let scene = scene_of(json!({ "elements": [{ "kind": "obstacle", "path": "M940 500 H980 V760 H940 Z" }] }));
    let up = [0.0, -1.0];
    let impact = Impact {
        at: [960.0, 800.0],
        normal: up,
        axis: up,
        width: 140.0,
        speed: 1200.0,
        age: 0.25,
        is_placed: true,
        ..Impact::default()
    };
    let drawing =
        draw(&scene, &Pictures::default(), 1, &[Arc::new(Record { impacts: vec![impact], ..Record::default() })]);
    let over_the_post = |layers: Vec<Layer>, holdout| {
        let picture =
            raster(&Drawing { layers, ..drawing.clone() }, &View { holdout, ..View::whole(&scene.canvas, 1.0) });
        (945..975).flat_map(|x| (505..755).map(move |y| (x, y))).filter(|&at| picture[at][3] > 127).count()
    };
    let near = over_the_post(drawing.layers.iter().filter(|layer| layer.before_solids).cloned().collect(), false);
    let [whole, held_out] = [false, true].map(|holdout| over_the_post(drawing.layers.clone(), holdout));
    assert!(near > 0 && held_out == near && whole > near, "{near} near, {held_out} held out, {whole} in all");
}
