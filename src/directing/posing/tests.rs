use glam::Vec2;
use kurbo::{BezPath, Point};

use super::outline::Outline;
use super::{Passage, Survey};
use crate::geom::contour;
use crate::geom::polyline::Polyline;
use crate::stage::pose::Cue;
use crate::stage::space::widen;

const WORLD: [Vec2; 2] = [Vec2::ZERO, Vec2::new(200.0, 110.0)];
const LEVEL: f32 = 84.0;
const SWELL: &str = "M8 84 C32 82 46 64 62 64 C76 64 78 82 96 84";
const CURL: &str = "M30 84 C66 80 72 30 106 28 C124 28 134 40 134 52 C126 43 114 41 107 48 C96 60 104 84 128 84";

/// The passages through `paths`, half a second each, over a pool or with none.
fn passages(paths: &[&str], has_pool: bool) -> Vec<Passage> {
    let sites = (0..400 * 52).map(|site| Vec2::new((site % 400) as f32, (site / 400) as f32));
    let pool = sites.filter(|_| has_pool).map(|site| (0.5 * site + 0.25 + LEVEL * Vec2::Y, Vec2::ZERO, 0));
    let is_solid = |at: Vec2| at.y > WORLD[1].y;
    let survey = Survey::new(pool, 0.25, WORLD, Vec2::Y, &is_solid);
    let mut passages: Vec<Passage> = Vec::new();
    for path in paths {
        let line = Polyline::flatten_within(&BezPath::from_svg(path).unwrap(), 0.01).remove(0);
        let (key, previous, progress, material) = Default::default();
        let cue = Cue { key, previous, line, seconds: 0.5, progress, release: 0.0, flow: 0.0, material };
        passages.push(Passage::new(&cue, passages.last(), &survey));
    }
    passages
}

fn area(outline: &Outline) -> f32 {
    contour::area(&Vec::from_iter(outline.0.iter().map(|vertex| widen(vertex.at)))) as f32
}

fn crosses_itself(outline: &Outline) -> bool {
    let straddles = |one: usize, other: usize| {
        let side = |index: usize| outline.edge(one).perp_dot(outline.at(index) - outline.at(one));
        side(other) * side(other + 1) < -1e-4
    };
    (0..outline.len()).any(|one| (0..one).any(|other| straddles(one, other) && straddles(other, one)))
}

#[test]
fn a_bar_that_swings_round_keeps_its_area() {
    let bar = |degrees: f64| {
        let turn = kurbo::Affine::rotate_about(degrees.to_radians(), Point::new(100.0, 50.0));
        (turn * BezPath::from_svg("M60 47 H140 V53 H60 Z").unwrap()).to_svg()
    };
    let swing = passages(&[&bar(0.0), &bar(0.0), &bar(70.0)], false).remove(2);
    // Vertices that went straight would lose a third of it.
    (0..=10).for_each(|step| assert!((area(&swing.outline(0.1 * step as f32)) / 480.0 - 1.0).abs() < 0.06, "{step}"));
}

#[test]
fn the_crest_of_a_swell_becomes_the_lip_of_a_curl_and_nothing_crosses() {
    let curling = passages(&[SWELL, CURL], true).remove(1);
    let [swell, curl] = [0.0, 1.0].map(|progress| curling.outline(progress));
    let lip = (0..curl.len()).min_by_key(|&index| curl.at(index).distance(Vec2::new(134.0, 52.0)).to_bits()).unwrap();
    assert!(swell.at(lip).distance(Vec2::new(65.0, 64.0)) < 6.0, "{}", swell.at(lip));
    assert!((0..=20).all(|step| !crosses_itself(&curling.outline(0.05 * step as f32))));
}

#[test]
fn the_outline_leaves_a_pose_as_fast_as_it_came() {
    let [rising, curling] = &passages(&[SWELL, CURL], true)[..] else { unreachable!() };
    let top = |passage: &Passage, progress: f32| passage.outline(progress).bounds()[0].y;
    let (came, leaves) = (top(rising, 0.99) - top(rising, 1.0), top(curling, 0.0) - top(curling, 0.01));
    assert!(came > 0.1 && (leaves / came - 1.0).abs() < 0.2, "{came} and {leaves}");
}

#[test]
fn an_upright_spout_rises_straight() {
    let spout = passages(&["M90 94 C92 60 97 40 100 40 C103 40 108 60 110 94"], true).remove(0);
    for step in 2..=10 {
        let outline = spout.outline(0.1 * step as f32);
        let top = outline.0.iter().min_by(|one, other| one.at.y.total_cmp(&other.at.y)).unwrap();
        assert!((top.at.x - 100.0).abs() < 2.0, "{step}: {}", top.at);
    }
}

#[test]
fn the_flow_moves_the_surface_and_has_no_divergence_above_the_pool() {
    let (curling, dt) = (passages(&[SWELL, CURL], true).remove(1), 0.01);
    let stride = curling.stride([0.8, 0.82], dt);
    let cells = (0..200 * 78).map(|cell| Vec2::new((cell % 200) as f32, (cell / 200) as f32) + 0.5);
    let inside = Vec::from_iter(cells.filter(|&at| stride.regions[0].distance(at) < -0.5));
    let divergence = |at: Vec2| {
        (0..2)
            .map(|axis| {
                stride.velocity(at + 0.5 * Vec2::AXES[axis])[axis] - stride.velocity(at - 0.5 * Vec2::AXES[axis])[axis]
            })
            .sum::<f32>()
    };
    let made: f32 = inside.iter().map(|&at| divergence(at)).sum();
    let growth = (area(&curling.outline(0.82)) - area(&curling.outline(0.8))) / dt;
    assert!(made.abs() < 0.2 * growth, "{made} of {growth}");
    let slip =
        |at: Vec2| (stride.regions[1].distance(at + stride.velocity(at) * dt) - stride.regions[0].distance(at)).abs();
    let slips = Vec::from_iter(inside.into_iter().filter(|&at| stride.regions[0].distance(at) > -1.5).map(slip));
    assert!(
        slips.iter().sum::<f32>() < 0.12 * slips.len() as f32,
        "{}",
        slips.iter().sum::<f32>() / slips.len() as f32
    );
}

#[test]
fn a_careless_drawing_gives_the_outline_that_was_meant() {
    let clean = passages(&["M60 84 L80 40 L120 40 L140 84 Z"], true).remove(0).region();
    for careless in [
        "M140 84 L120 40 L80 40 L60 84 Z",
        "M60 84 L80 40 L120 40 L140 84",
        "M140 84 L120 40 L80 40 L60 84 L58 88",
        "M62 80 L80 40 L120 40 L138 80 Z",
        "M62 80 L80 40 L120 40 L138 80 L70 81",
        "M60 84 L80 40 L120 40 L140 84 L60 84 L80 40 L100 40",
        "M60 84 L80 40 L110 40 L100 50 L100 40 L120 40 L140 84 Z",
    ] {
        let region = passages(&[careless], true).remove(0).region();
        let cells = (0..90 * 50).map(|cell| Vec2::new((55 + cell % 90) as f32, (36 + cell / 90) as f32) + 0.5);
        let wrong = cells.filter(|&at| (region.distance(at) < 0.0) != (clean.distance(at) < 0.0)).count();
        assert!(wrong < 90, "{careless}: {wrong}");
    }
}

#[test]
fn a_line_that_slopes_a_little_way_into_the_pool_digs_no_trough() {
    let region = passages(&["M30 87 L60 83 L100 50 L140 83 L170 87"], true).remove(0).region();
    assert!([32.5, 167.5].into_iter().all(|x| region.distance(Vec2::new(x, LEVEL + 1.5)) < 0.0));
}

#[test]
fn the_water_of_a_swell_is_slower_than_its_crest_and_that_of_a_breaker_keeps_up() {
    let shared = |path: &str, top: Vec2| {
        let moved = (kurbo::Affine::translate((20.0, 0.0)) * BezPath::from_svg(path).unwrap()).to_svg();
        let stride = passages(&[path, &moved], true).remove(1).stride([0.98, 1.0], 0.01);
        stride.velocity(top + 20.0 * Vec2::X).x / 40.0
    };
    let swell = shared("M20 84 C50 84 55 68 80 68 C105 68 110 84 140 84", Vec2::new(80.0, 70.0));
    let breaker = shared(CURL, Vec2::new(110.0, 33.0));
    assert!((0.1..0.7).contains(&swell) && (0.85..1.15).contains(&breaker), "{swell} and {breaker}");
}
