//! Splashes on their own, from impacts that are made for the purpose.

use std::sync::Arc;

use image::RgbaImage;
use kurbo::{BezPath, ParamCurve, PathEl, Rect, Shape};
use serde_json::{Value, json};

use super::pattern::Pattern;
use super::{Half, Launch};
use crate::assets::Pictures;
use crate::geom::{contour, random};
use crate::look::tests::{area, is_near, scene_of};
use crate::look::{self, Drawing, Mark, Pass, View, raster};
use crate::scene::Scene;
use crate::scene::notes::splash::SplashShape;
use crate::take::impact::{Impact, ImpactKind};
use crate::take::record::{Particle, Record};

const KINDS: [ImpactKind; 3] = [ImpactKind::Plunge, ImpactKind::Splat, ImpactKind::Surge];
const FOOT: [f64; 2] = [960.0, 900.0];

/// A floor runs under the foot.
fn scene(liquid: Value, mut elements: Vec<Value>) -> Scene {
    elements.push(json!({ "kind": "obstacle", "path": "M-100 900 H2020 V1100 H-100 Z" }));
    scene_of(json!({ "liquids": [liquid], "elements": elements }))
}

fn plain() -> Scene {
    scene(json!({}), Vec::new())
}

fn impact(id: u64, kind: ImpactKind) -> Impact {
    let up = [0.0, -1.0];
    Impact { id, kind, at: FOOT, normal: up, axis: up, width: 150.0, speed: 1200.0, ..Impact::default() }
}

fn drawn(scene: &Scene, impact: Impact, lives: f64) -> Drawing {
    drawn_on(scene, &[(impact, lives)], |_| f64::INFINITY)
}

/// Impacts of these ages in lives, on liquid with that surface.
fn drawn_on(scene: &Scene, impacts: &[(Impact, f64)], surface: impl Fn(f64) -> f64) -> Drawing {
    let places = (60..260).flat_map(|x| (60..200).map(move |y| [6.0 * x as f32, 6.0 * y as f32]));
    let wet = places.filter(|&[x, y]| f64::from(y) > surface(x.into())).zip(0..);
    let particles =
        wet.map(|(position, id)| Particle { id, position, landed: 1.0, weight: 1.0, ..Particle::default() });
    let aged = |&(impact, lives): &(Impact, f64)| Impact { age: lives * Launch::of(&impact, scene, 1).life, ..impact };
    let record =
        Record { impacts: impacts.iter().map(aged).collect(), ..Record::of_liquid(1, 6.0, particles.collect()) };
    look::draw(scene, &Pictures::default(), 1, &[Arc::new(record)])
}

fn picture(scene: &Scene, drawing: &Drawing) -> RgbaImage {
    raster(drawing, &View::whole(&scene.canvas, 0.25))
}

/// The outlines of the layers whose names end so.
fn outlines(drawing: &Drawing, ending: &str) -> Vec<BezPath> {
    let marks = drawing.layers.iter().filter(|layer| layer.name.ends_with(ending)).flat_map(|layer| &layer.marks);
    let parts = marks.flat_map(|mark| match mark {
        Mark::Fill { shape, .. } => shape.elements().split_inclusive(|part| *part == PathEl::ClosePath),
        _ => unreachable!(),
    });
    parts.map(|parts| parts.iter().copied().collect()).collect()
}

fn bounds(drawing: &Drawing) -> Rect {
    let all = [outlines(drawing, "splash"), outlines(drawing, "splash drops")].concat();
    all.iter().map(Shape::bounding_box).reduce(|all, one| all.union(one)).unwrap()
}

#[test]
fn the_cells_of_a_pattern_tile_its_sheet() {
    for id in 0..200 {
        let size = |which| 20.0 * 60_f64.powf(random::unit(id, which).into());
        let launch = Launch::of(
            &Impact { width: size(0), speed: 3.0 * size(1), ..impact(id, KINDS[id as usize % 3]) },
            &plain(),
            1,
        );
        let pattern = Pattern::of(&launch, Half::BOTH[id as usize % 2]);
        let cells =
            pattern.cells.iter().map(|cell| Vec::from_iter(cell.corners.iter().map(|&knot| pattern.knots[knot].at)));
        assert!(is_near(cells.map(|corners| contour::area(&corners)).sum(), 2.0, 1e-6), "{id}");
        assert!(pattern.knots.iter().filter(|knot| knot.rank.is_some()).count() >= 2, "{id}");
    }
}

#[test]
fn a_sheet_opens_whole_then_tears_then_beads_and_leaves_nothing() {
    for (id, kind) in (0..6).zip(KINDS.into_iter().cycle()) {
        let at = |lives| drawn(&plain(), impact(id, kind), lives);
        let holes = |drawing| outlines(&drawing, "far splash").iter().filter(|piece| piece.area() < -100.0).count();
        assert!(holes(at(0.1)) == 0 && holes(at(0.35)) >= 3, "{id}: {} holes", holes(at(0.35)));
        let beaded = at(1.0);
        let mut sizes = Vec::from_iter(outlines(&beaded, "splash drops").iter().map(|drop| drop.area().sqrt()));
        sizes.sort_by(f64::total_cmp);
        assert!(outlines(&beaded, "splash").iter().all(|landing| landing.bounding_box().y0 > 820.0), "{id}");
        assert!(sizes.len() >= 20 && sizes[sizes.len() - 1] > 2.5 * sizes[sizes.len() / 3], "{id}: {sizes:?}");
        assert!([0.0, 4.0].into_iter().all(|lives| at(lives).layers.is_empty()), "{id}");
    }
}

#[test]
fn its_height_goes_as_a_power_of_the_froude_number_and_half_of_it_comes_in_a_seventh_of_its_life() {
    for (id, (width, speed)) in (0..).zip([(150.0, 1200.0), (150.0, 1800.0), (75.0, 1200.0), (300.0, 900.0)]) {
        let stated = 1.25 * f64::powf(width, 0.6) * f64::powf(speed * speed / 2000.0, 0.4);
        let height = |lives| {
            let sheet =
                outlines(&drawn(&plain(), Impact { width, speed, ..impact(id, ImpactKind::Plunge) }, lives), "splash");
            sheet.iter().map(|piece| FOOT[1] - piece.bounding_box().y0).fold(0.0, f64::max)
        };
        assert!(is_near(height(0.5), stated, 0.3), "{} for {stated}", height(0.5));
        assert!(height(0.14) > 0.5 * height(0.5) && is_near(height(0.62), height(0.5), 0.1));
    }
}

#[test]
fn no_two_are_alike() {
    let scene = plain();
    let pictures =
        Vec::from_iter((0..5).map(|id| picture(&scene, &drawn(&scene, impact(id, ImpactKind::Plunge), 0.45))));
    for (index, one) in pictures.iter().enumerate() {
        for other in &pictures[..index] {
            let count = |join: fn(u8, u8) -> u8| {
                one.pixels().zip(other.pixels()).filter(|(a, b)| join(a[3], b[3]) > 127).count() as f64
            };
            assert!(count(u8::min) < 0.65 * count(u8::max));
        }
    }
}

#[test]
fn it_follows_its_slant_and_its_notes() {
    let (scene, usual) = (plain(), impact(2, ImpactKind::Plunge));
    let noted = |shape| bounds(&drawn(&scene, Impact { shape, ..usual }, 0.45));
    let (before, shape) = (noted(SplashShape::default()), SplashShape::default());
    assert!(is_near(noted(SplashShape { height: 1.5, ..shape }).height() / before.height(), 1.5, 0.1));
    assert!(is_near(noted(SplashShape { width: 1.5, ..shape }).width() / before.width(), 1.5, 0.1));
    assert!(noted(SplashShape { lean: -25.0, ..shape }).center().x < before.center().x - 60.0);
    assert!(
        bounds(&drawn(&scene, Impact { axis: [0.5, -0.866], ..usual }, 0.45)).center().x > before.center().x + 60.0
    );
    let left =
        |tear| area(&picture(&scene, &drawn(&scene, Impact { shape: SplashShape { tear, ..shape }, ..usual }, 0.4)));
    assert!(left(-1.0) > 1.1 * left(0.0) && left(0.0) > 1.1 * left(1.0));
    assert!(drawn(&scene, Impact { shape: SplashShape { hidden: true, ..shape }, ..usual }, 0.4).layers.is_empty());
}

#[test]
fn thick_liquid_throws_a_slow_whole_sheet_and_honey_none() {
    let (water, usual) = (plain(), impact(3, ImpactKind::Plunge));
    let [slime, honey] = [6, 10].map(|viscosity| scene(json!({ "viscosity": viscosity }), Vec::new()));
    assert!(Launch::of(&usual, &slime, 1).life > 1.3 * Launch::of(&usual, &water, 1).life);
    let drawing = drawn(&slime, usual, 0.6);
    let as_long = 0.15 * Launch::of(&usual, &water, 1).life / Launch::of(&usual, &slime, 1).life;
    assert!(bounds(&drawn(&slime, usual, as_long)).height() < 0.85 * bounds(&drawn(&water, usual, 0.15)).height());
    assert!(outlines(&drawing, "far splash").iter().all(|piece| piece.area() > -100.0));
    assert!(drawn(&honey, usual, 0.6).layers.is_empty());
}

#[test]
fn thick_liquid_rises_sheds_gobs_and_draws_back() {
    let slime = scene(json!({ "viscosity": 6.5 }), Vec::new());
    for id in 0..4 {
        let sheet = |lives| {
            let pieces = outlines(&drawn(&slime, impact(id, ImpactKind::Splat), lives), "far splash");
            let (rooted, gobs): (Vec<_>, Vec<_>) =
                pieces.iter().map(Shape::bounding_box).partition(|piece| piece.y1 > FOOT[1] - 5.0);
            (rooted.iter().map(|piece| FOOT[1] - piece.y0).fold(0.0, f64::max), gobs.len())
        };
        let [(young, none), (grown, _), (sunk, gobs)] = [0.1, 0.4, 0.85].map(sheet);
        assert!(young < 0.55 * grown && sunk < 0.45 * grown, "{id}: {young} {grown} {sunk}");
        assert!(none == 0 && gobs >= 2, "{id}: {gobs}");
    }
}

#[test]
fn a_fan_stands_on_its_crest_as_that_rises() {
    let scene = plain();
    for peak in [40.0, 160.0] {
        let surface = |x: f64| FOOT[1] - peak + 0.5 * (x - FOOT[0]).abs();
        let drawing = drawn_on(&scene, &[(impact(2, ImpactKind::Surge), 0.3)], surface);
        let sheet = outlines(&drawing, "far splash");
        let curves = sheet.iter().flat_map(BezPath::segments);
        let ends = Vec::from_iter(curves.flat_map(|curve| (0..8).map(move |t| curve.eval(f64::from(t) / 8.0))));
        for aside in [-70.0, 0.0, 70.0] {
            let x = FOOT[0] + aside;
            let root = ends.iter().filter(|at| (at.x - x).abs() < 30.0).map(|at| at.y - surface(at.x));
            let root = root.fold(f64::MIN, f64::max);
            assert!((0.0..40.0).contains(&root), "{peak} {aside}: {root}");
        }
    }
}

/// A pool at 600, with a pit down to the floor.
fn pitted(x: f64) -> f64 {
    (920.0 - 0.012 * (x - FOOT[0]).powi(2)).max(600.0)
}

#[test]
fn a_crater_is_filled_in_with_its_pool_and_sinks_back_evenly() {
    let (scene, crown) = (plain(), Impact { at: [FOOT[0], 600.0], ..impact(3, ImpactKind::Plunge) });
    let depth = |lives: f64| {
        let pools = outlines(&drawn_on(&scene, &[(crown, lives)], pitted), "fill");
        let is_wet = |y: &i32| pools.iter().any(|pool| pool.contains((FOOT[0], f64::from(*y)).into()));
        (pools.len(), (500..900).find(is_wet).unwrap_or(900))
    };
    let depths = Vec::from_iter((8..=22).map(|step| depth(0.05 * f64::from(step))));
    assert!(depths[0].0 == 1 && (590..620).contains(&depths[0].1) && depths[14] == (2, 900), "{depths:?}");
    assert!(depths.windows(2).all(|pair| (-2..70).contains(&(pair[1].1 - pair[0].1))), "{depths:?}");
}

#[test]
fn a_second_splash_in_a_crater_stands_on_the_pool_in_front() {
    let first = Impact { at: [FOOT[0], 600.0], ..impact(3, ImpactKind::Plunge) };
    for kind in [ImpactKind::Plunge, ImpactKind::Splat] {
        let second = Impact { at: [FOOT[0], 860.0], width: 70.0, speed: 900.0, ..impact(4, kind) };
        let both = drawn_on(&plain(), &[(first, 0.4), (second, 0.2)], pitted);
        let collars = Vec::from_iter(outlines(&both, "near splash foam").iter().map(|it| it.bounding_box().y1));
        assert!(collars.len() == 2 && collars.iter().all(|&foot| foot < 650.0), "{collars:?}");
    }
}

#[test]
fn a_small_splash_goes_down_with_the_trough_that_it_stands_in() {
    let small = Impact { at: [FOOT[0], 600.0], width: 20.0, speed: 450.0, ..impact(5, ImpactKind::Plunge) };
    let [level, sunk] = [600.0, 660.0].map(|surface| bounds(&drawn_on(&plain(), &[(small, 0.3)], |_| surface)));
    assert!((sunk.y0 - level.y0 - 60.0).abs() < 8.0 && (sunk.y1 - level.y1 - 60.0).abs() < 8.0, "{level:?} {sunk:?}");
}

#[test]
fn a_splat_flies_on_level_past_the_edge_of_a_ledge_and_over_a_bump() {
    let ledge = json!({ "kind": "obstacle", "path": "M800 600 H1120 V660 H800 Z" });
    let bump = json!({ "kind": "obstacle", "path": "M1100 900 L1140 860 L1180 900 Z" });
    for id in 0..4 {
        let splat = impact(id, ImpactKind::Splat);
        let open = bounds(&drawn(&plain(), splat, 0.4));
        let raised = Impact { at: [FOOT[0], 600.0], ..splat };
        let on_ledge = bounds(&drawn(&scene(json!({}), vec![ledge.clone()]), raised, 0.4));
        assert!(on_ledge.y1 < 670.0 && is_near(on_ledge.width(), open.width(), 0.05), "{on_ledge:?}");
        let [open, bumpy] = [plain(), scene(json!({}), vec![bump.clone()])].map(|it| bounds(&drawn(&it, splat, 1.1)));
        assert!(is_near(bumpy.width(), open.width(), 0.05), "{bumpy:?} {open:?}");
    }
}

#[test]
fn no_column_rebounds_under_a_second_blow() {
    let (scene, first) = (plain(), impact(4, ImpactKind::Plunge));
    let life = Launch::of(&first, &scene, 1).life;
    let has_column = |aside: f64| {
        let second = Impact { id: 5, at: [FOOT[0] + aside, FOOT[1]], age: 0.7 * life, ..first };
        let impacts = vec![Impact { age: 1.2 * life, ..first }, second];
        let record = Record { impacts, ..Record::of_liquid(1, 3.0, Vec::new()) };
        !outlines(&look::draw(&scene, &Pictures::default(), 1, &[Arc::new(record)]), "splash column").is_empty()
    };
    assert!(!has_column(20.0) && has_column(500.0));
}

#[test]
fn it_stays_in_a_glass_and_under_a_ceiling() {
    let wall = |path| json!({ "kind": "obstacle", "path": path, "thickness": 12 });
    let (glass, roofed) =
        (scene(json!({}), vec![wall("M800 100 V900 M1120 100 V900")]), scene(json!({}), vec![wall("M300 680 H1600")]));
    for (id, kind) in (0..).zip(KINDS) {
        for lives in [0.2, 0.5, 0.8, 1.1] {
            let [within, under] = [&glass, &roofed].map(|scene| bounds(&drawn(scene, impact(id, kind), lives)));
            assert!(
                within.x0 > 775.0 && within.x1 < 1145.0 && under.y0 > 655.0,
                "{kind:?} {lives}: {within:?} {under:?}"
            );
        }
    }
}

#[test]
fn drops_land_with_small_splashes_and_a_column_rebounds_only_from_liquid() {
    let scene = plain();
    for kind in KINDS {
        let usual = impact(4, kind);
        let launch =
            |lives| Launch::of(&Impact { age: lives * Launch::of(&usual, &scene, 1).life, ..usual }, &scene, 1);
        let (early, late) = (launch(1.5).landings(), launch(2.0).landings());
        assert!(launch(0.8).landings().is_empty() && (late.len() >= 3) == (kind != ImpactKind::Surge));
        for landing in early {
            let later = late.iter().find(|later| later.id == landing.id).unwrap();
            assert!(later.at == landing.at && is_near(later.age - landing.age, 0.5 * launch(0.0).life, 1e-6));
            assert!(Launch::of(&landing, &scene, 1).height < 0.4 * launch(0.0).height);
        }
        assert_eq!(outlines(&drawn(&scene, usual, 1.3), "splash column").is_empty(), kind != ImpactKind::Plunge);
    }
}

/// In a 200th of its life, no paint comes or goes more than 24 px from the paint before or after.
#[test]
fn nothing_pops() {
    for (id, kind, steps) in [(5, ImpactKind::Plunge, 440), (6, ImpactKind::Surge, 200)] {
        let scene = plain();
        let view = View { passes: vec![Pass::Fill, Pass::Drops], ..View::whole(&scene.canvas, 0.25) };
        let at = |step: u32| raster(&drawn(&scene, impact(id, kind), f64::from(step) / 200.0), &view);
        let stray = |one: &RgbaImage, other: &RgbaImage| {
            let is_near_paint = |x: u32, y: u32| {
                let round =
                    (x.saturating_sub(6)..x + 7).flat_map(|x| (y.saturating_sub(6)..y + 7).map(move |y| (x, y)));
                round.into_iter().any(|(x, y)| other.get_pixel_checked(x, y).is_some_and(|pixel| pixel[3] > 0))
            };
            16 * one
                .enumerate_pixels()
                .filter(|(x, y, pixel)| pixel[3] > 127 && other[(*x, *y)][3] == 0 && !is_near_paint(*x, *y))
                .count()
        };
        let mut before = at(1);
        for step in 2..=steps {
            let now = at(step);
            assert!(stray(&now, &before) + stray(&before, &now) <= 100, "{kind:?} at {step}");
            before = now;
        }
    }
}

#[test]
fn any_impact_draws_finite_shapes_in_every_style() {
    for (id, style) in
        (0..90).zip(["anime water", "flat cartoon", "ink", "lava", "slime", "pixel art"].into_iter().cycle())
    {
        let chance = |which| f64::from(random::unit(id, which));
        let mut scene =
            scene(json!({ "look": { "cel": { "style": style } }, "viscosity": 8.0 * chance(0).powi(3) }), Vec::new());
        scene.world.gravity = [[0.0, 2000.0], [0.0, 0.0], [-3000.0, 500.0]][id as usize / 6 % 3].into();
        scene.canvas.tilt = 40.0 * (id / 18 % 2) as f64;
        let turned = |which| [(6.3 * chance(which)).cos(), (6.3 * chance(which)).sin()];
        let shape = SplashShape {
            height: 0.1 + 3.9 * chance(1),
            width: 0.1 + 3.9 * chance(2),
            tear: 2.0 * chance(3) - 1.0,
            ..SplashShape::default()
        };
        let (width, speed) = (3000_f64.powf(chance(4)), 20_000_f64.powf(chance(5)));
        let odd = Impact {
            width,
            speed,
            normal: turned(6),
            axis: turned(7),
            shape,
            ..impact(id, KINDS[id as usize / 5 % 3])
        };
        assert!(outlines(&drawn(&scene, odd, 2.2 * chance(8)), "").iter().all(BezPath::is_finite), "{id}");
    }
}
