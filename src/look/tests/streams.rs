//! Falls, whips and what rises beside a splash, in the cel look, on flows that are worked out from formulas.

use kurbo::{BezPath, ParamCurve};

use super::breakup::{islands, stream, water};
use super::cel::layer;
use super::foam::{bounds, covered, largest_step, pieces, sparse};
use super::*;
use crate::take::impact::{Impact, ImpactKind};
use crate::take::record::Role;

const POOL: Rect = Rect::new(0.0, 800.0, 1920.0, 1080.0);
const UP: [f64; 2] = [0.0, -1.0];
const RADIUS: f64 = 300.0;
const HUB: Point = Point::new(960.0, 700.0);

fn blow(kind: ImpactKind) -> Impact {
    Impact {
        kind,
        is_stream: true,
        at: [960.0, 800.0],
        normal: UP,
        axis: UP,
        width: 140.0,
        speed: 1200.0,
        ..Impact::default()
    }
}

fn struck(impacts: Vec<Impact>, spacing: f32, particles: Vec<Particle>) -> Drawing {
    draw(&water(), &Pictures::default(), 1, &[Arc::new(Record { impacts, ..Record::of_liquid(0, spacing, particles) })])
}

/// Liquid that a stroke carries straight down from y = 60, when it has run on by `moved`.
fn carried_fall(moved: f32) -> Vec<Particle> {
    let carried = |it: Particle| Particle {
        position: [it.position[0], it.position[1] + moved],
        velocity: [0.0, 1200.0],
        age: 1.0,
        role: Role::Strand,
        ..it
    };
    let all = filling(Rect::new(880.0, 0.0, 1040.0, 1080.0)).into_iter().map(carried);
    all.filter(|it| it.position[1] > 60.0).collect()
}

/// Liquid that leaves y = 60 this wide, and thins as it gains speed.
fn free_fall(width: f32) -> Vec<Particle> {
    let thinned =
        |it: Particle| Particle { position: [960.0 + it.position[0] * 700.0 / it.velocity[1], it.position[1]], ..it };
    stream([0.0, 60.0], [0.0, 700.0], width, 0.66).into_iter().map(thinned).collect()
}

/// A whip 80 px wide that runs clockwise over the top of a circle.
fn whip(speed: f64) -> Vec<Particle> {
    let carried = |it: Particle| {
        let Vec2 { x, y } = (position(&it) - HUB).normalize().turn_90() * speed;
        Particle { velocity: [x as f32, y as f32], age: 1.0, role: Role::Strand, ..it }
    };
    let is_on = |it: &Particle| (position(it).distance(HUB) - RADIUS).abs() < 40.0;
    filling(Rect::new(600.0, 340.0, 1320.0, HUB.y)).into_iter().filter(is_on).map(carried).collect()
}

#[test]
fn a_fall_is_glassy_at_its_lip_and_white_and_frayed_lower_down() {
    for particles in [carried_fall(0.0), free_fall(260.0)] {
        let drawing = drawn(&water(), particles);
        let white = |rows: std::ops::Range<f64>| {
            let is_in = |piece: &&BezPath| rows.contains(&piece.bounding_box().center().y);
            pieces(&drawing, " claws").iter().filter(is_in).map(Shape::area).sum::<f64>()
        };
        assert!(
            white(0.0..200.0) < 300.0 && white(600.0..1000.0) > 8000.0,
            "{} {}",
            white(0.0..200.0),
            white(600.0..1000.0)
        );
        let streaks = bounds(&drawing, " claws").union(bounds(&drawing, "claw shade"));
        let fill = layer(&drawing, "fill");
        let is_frayed = |piece: &&BezPath| !fill.contains(piece.segments().next().unwrap().start());
        let frayed = pieces(&drawing, " claws").iter().filter(is_frayed).count();
        assert!(frayed >= 2 && streaks.y0 > 60.0, "{frayed} {streaks:?}");
    }
}

#[test]
fn the_streaks_of_a_fall_travel_down_with_it() {
    let [now, later] = [0.0, 21.0].map(|moved| {
        let ends = pieces(&drawn(&water(), carried_fall(moved)), " claws").into_iter().map(|it| it.bounding_box());
        Vec::from_iter(ends.map(|it| Point::new(it.center().x, it.y1 - f64::from(moved))))
    });
    let low = Vec::from_iter(now.iter().filter(|end| (600.0..1000.0).contains(&end.y)));
    let kept = low.iter().filter(|end| later.iter().any(|it| it.distance(***end) < 6.0)).count();
    assert!(low.len() >= 8 && 10 * kept >= 8 * low.len(), "{kept} of {}", low.len());
}

#[test]
fn a_pour_and_a_dropped_block_take_in_no_air() {
    let dropped = |it| Particle { velocity: [0.0, 1400.0], flown: 0.7, age: 0.7, ..it };
    let block = filling(Rect::new(800.0, 200.0, 1100.0, 900.0)).into_iter().map(dropped).collect();
    for particles in [free_fall(44.0), block] {
        let drawing = drawn(&water(), particles);
        assert_eq!((covered(&drawing, " claws"), islands(&drawing).len()), (0.0, 1));
    }
}

#[test]
fn a_fast_whip_keeps_its_line_and_sheds_outside_its_bend_and_behind_its_tail() {
    let drawing = drawn(&water(), whip(1300.0));
    let drops = Vec::from_iter(pieces(&drawing, " drops").iter().map(|drop| drop.bounding_box().center()));
    let outside = drops.iter().filter(|at| at.y < HUB.y && at.distance(HUB) > RADIUS + 55.0).count();
    let inside = drops.iter().filter(|at| at.y < HUB.y && at.distance(HUB) < RADIUS - 55.0).count();
    let behind = drops.iter().filter(|at| at.y > HUB.y && at.x < HUB.x).count();
    assert!(outside >= 4 + inside && behind >= 1, "{outside} outside, {inside} inside, {behind} behind");

    let fill = layer(&drawing, "fill");
    let is_crossed = |degrees: &i32| {
        let way = Vec2::from_angle(-f64::from(*degrees).to_radians());
        // A hole may take half of its width.
        (-40..40).filter(|&out| fill.contains(HUB + way * (RADIUS + f64::from(out)))).count() > 30
    };
    assert!((10..160).all(|degrees| is_crossed(&degrees)));
    assert!(pieces(&drawn(&water(), whip(120.0)), " drops").is_empty());
}

#[test]
fn mist_is_thrown_fast_finishes_slowly_and_thins() {
    let at = |frame: u32| {
        struck(vec![Impact { age: f64::from(frame) / 24.0, ..blow(ImpactKind::Surge) }], 4.0 * SPACING, sparse(POOL))
    };
    let drawings = Vec::from_iter((0..40).map(at).filter(|drawing| covered(drawing, " mist") > 500.0));
    let reach = |index: usize| 800.0 - bounds(&drawings[index], " mist").y0;
    let (count, highest) = (drawings.len(), (0..drawings.len()).map(reach).fold(0.0, f64::max));
    assert!(count >= 18 && reach(count / 4) > 0.65 * highest, "{count}: {} of {highest}", reach(count / 4));
    let largest = |index: usize| {
        let areas = pieces(&drawings[index], " mist").into_iter().map(|piece| piece.area());
        areas.fold(0.0, f64::max)
    };
    assert!(largest(5 * count / 6) < 0.3 * largest(count / 3), "{} {}", largest(5 * count / 6), largest(count / 3));
}

#[test]
fn mist_is_a_low_bank_round_its_foot_and_ends_as_specks() {
    let at = |age: f64| struck(vec![Impact { age, ..blow(ImpactKind::Surge) }], 4.0 * SPACING, sparse(POOL));
    let (bank, foot) = (at(0.4), Point::new(960.0, 800.0));
    let (extent, puffs) = (bounds(&bank, " mist"), pieces(&bank, " mist"));
    assert!(extent.width() > 1.8 * (foot.y - extent.y0), "{extent:?}");
    let heaviest = puffs.iter().max_by(|one, other| one.area().total_cmp(&other.area())).unwrap();
    assert!(heaviest.bounding_box().center().distance(foot) < 0.25 * extent.width());

    let each = (10..48).map(|frame| pieces(&at(f64::from(frame) / 24.0), " mist"));
    let mut thinned = each.filter(|pieces| pieces.iter().all(|piece| piece.area() < 600.0));
    assert!(thinned.next().is_some_and(|specks| specks.len() >= 8));
}

#[test]
fn white_water_needs_a_pool_and_not_a_wall_or_a_floor() {
    let white = |kind, normal: [f64; 2]| {
        let nth =
            |id: u32| Impact { id: id.into(), age: 0.3 + 0.5 * f64::from(id), normal, axis: normal, ..blow(kind) };
        covered(&struck((0..4).map(nth).collect(), 4.0 * SPACING, sparse(POOL)), "front mist")
    };
    assert!(white(ImpactKind::Plunge, UP) > 2000.0);
    assert_eq!([white(ImpactKind::Plunge, [-1.0, 0.0]), white(ImpactKind::Splat, UP)], [0.0; 2]);
}

#[test]
fn drops_that_fall_in_one_place_make_no_white_water() {
    let nth =
        |id: u32| Impact { id: id.into(), age: 0.3 * f64::from(id), is_stream: false, ..blow(ImpactKind::Plunge) };
    assert_eq!(covered(&struck((1..4).map(nth).collect(), 4.0 * SPACING, sparse(POOL)), " mist"), 0.0);
}

#[test]
fn white_water_stands_round_a_waterfall_between_its_blows() {
    let at = |step: u32| {
        let nth = |id: u32| Impact {
            id: id.into(),
            age: f64::from(step) / 48.0 + 0.7 * f64::from(id),
            ..blow(ImpactKind::Plunge)
        };
        let drawing = struck((0..4).map(nth).collect(), 4.0 * SPACING, sparse(POOL));
        (covered(&drawing, "near mist") + covered(&drawing, "front mist")).sqrt()
    };
    let sizes = Vec::from_iter((0..34).map(at));
    assert!(sizes.iter().all(|&size| size > 90.0) && largest_step(&sizes) < 15.0, "{sizes:?}");
}

#[test]
fn a_horn_beside_a_crown_is_worn_down_and_a_wave_there_is_not() {
    let top = |width: f64, ages: &[f64]| {
        let raised = filling(Rect::new(1200.0, 620.0, 1200.0 + width, 800.0));
        let resting = |it| Particle { age: 5.0, landed: 1.0, ..it };
        let pool = filling(Rect::new(600.0, 800.0, 1600.0, 900.0));
        let impacts = ages.iter().map(|&age| Impact { age, ..blow(ImpactKind::Plunge) }).collect();
        let drawing = struck(impacts, SPACING, raised.into_iter().chain(pool).map(resting).collect());
        800.0 - layer(&drawing, "fill").bounding_box().y0
    };
    let [alone, horn, wave] = [top(24.0, &[]), top(24.0, &[0.5]), top(260.0, &[0.5])];
    assert!(alone > 175.0 && horn < 70.0 && wave > 170.0, "{alone}, {horn} and {wave}");
}
