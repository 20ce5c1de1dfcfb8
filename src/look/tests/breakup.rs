//! Flying liquid in the cel look, on flights that are worked out from formulas.

use kurbo::Circle;

use super::cel::{layer, pieces};
use super::*;

const GRAVITY: f32 = 2000.0;

fn open_air(material: Value, elements: Value) -> Scene {
    scene_of(json!({ "world": { "gravity": [0, GRAVITY] }, "liquids": [material], "elements": elements }))
}

pub fn water() -> Scene {
    open_air(json!({}), json!([]))
}

/// What has left a nozzle `width` wide in the last `seconds`, in free fall. Its ids count up as a source's do.
pub fn stream(nozzle: [f32; 2], launch: [f32; 2], width: f32, seconds: f32) -> Vec<Particle> {
    let [nozzle, launch, gravity] = [nozzle, launch, [0.0, GRAVITY]].map(glam::Vec2::from);
    let (across, interval) = ((width / SPACING) as u64, SPACING / launch.length());
    let particle = |id: u64| {
        let flown = seconds - interval * ((id / across) as f32 + 0.5 * random::unit(id, 0));
        let aside = launch.normalize().perp() * (SPACING * (id % across) as f32 - 0.5 * width);
        Particle {
            id,
            position: (nozzle + aside + launch * flown + 0.5 * gravity * flown * flown).into(),
            velocity: (launch + gravity * flown).into(),
            launch: launch.into(),
            weight: 1.0,
            age: flown,
            flown,
            ..Particle::default()
        }
    };
    (0..across * (seconds / interval) as u64).map(particle).collect()
}

fn jet() -> Vec<Particle> {
    stream([200.0, 1000.0], [900.0, -1500.0], 48.0, 1.3)
}

pub fn islands(drawing: &Drawing) -> Vec<kurbo::BezPath> {
    pieces(&layer(drawing, "fill")).into_iter().filter(|piece| piece.area() > 0.0).collect()
}

#[test]
fn a_jet_leaves_its_nozzle_whole_then_fans_out_into_pieces_of_three_sizes() {
    let drawing = drawn(&water(), jet());
    let (fill, drops) = (layer(&drawing, "fill"), pieces(&layer(&drawing, "drops")));
    assert!(jet().iter().filter(|one| (0.02..0.1).contains(&one.flown)).all(|one| fill.contains(position(one))));

    let areas: Vec<f64> = islands(&drawing).iter().map(Shape::area).collect();
    let count = |range: std::ops::Range<f64>| areas.iter().filter(|area| range.contains(area)).count();
    assert!(count(1200.0..6000.0) >= 2 && count(200.0..1200.0) >= 5 && drops.len() >= 10, "{areas:?} {}", drops.len());

    let from_the_slice = |piece: &kurbo::BezPath| {
        let middle = piece.bounding_box().center();
        jet().iter().map(|one| position(one).distance(middle)).fold(f64::MAX, f64::min)
    };
    assert!(islands(&drawing).iter().filter(|piece| from_the_slice(piece) > 50.0).count() >= 4);
}

#[test]
fn a_pour_a_thick_jet_and_a_jet_with_no_tear_or_drops_each_stay_in_one_piece() {
    let pour = stream([500.0, 100.0], [200.0, 700.0], 48.0, 0.45);
    let untorn = open_air(json!({ "look": { "cel": { "tear": 0, "drops": 0 } } }), json!([]));
    for (scene, particles) in
        [(water(), pour), (open_air(json!({ "viscosity": 9 }), json!([])), jet()), (untorn, jet())]
    {
        let drawing = drawn(&scene, particles);
        assert_eq!((islands(&drawing).len(), layer(&drawing, "drops").is_empty()), (1, true));
    }
}

#[test]
fn a_jet_beads_in_flat_cartoon_and_strings_in_slime() {
    let count =
        |style| islands(&drawn(&open_air(json!({ "look": { "cel": { "style": style } } }), json!([])), jet())).len();
    assert!(count("flat cartoon") >= 5 && count("slime") == 1, "{} and {}", count("flat cartoon"), count("slime"));
}

#[test]
fn a_shape_that_is_dropped_stays_whole_and_one_that_is_flung_breaks_up() {
    let count = |rise: f32, age: f32| {
        let (launch, flown) = ([0.0, -rise], 0.9);
        let fly = |particle| Particle { velocity: [0.0, GRAVITY * flown - rise], launch, flown, age, ..particle };
        let drawing = drawn(&water(), filling(Circle::new((900.0, 400.0), 70.0)).into_iter().map(fly).collect());
        islands(&drawing).len() + pieces(&layer(&drawing, "drops")).len()
    };
    let [dropped, flung, flung_later] = [count(-1800.0, 0.9), count(1500.0, 0.9), count(-1800.0, 2.0)];
    assert!(dropped == 1 && flung >= 5 && flung_later >= 5, "{dropped}, {flung} and {flung_later}");
}

#[test]
fn no_piece_fans_through_a_wall() {
    let wall = json!([{ "kind": "obstacle", "path": "M1020 0 V1080", "thickness": 6 }]);
    let reach = |scene: Scene| {
        let drawing = drawn(&scene, stream([960.0, 1000.0], [0.0, -1900.0], 48.0, 0.8));
        layer(&drawing, "fill").bounding_box().union(layer(&drawing, "drops").bounding_box()).x1
    };
    assert!(reach(water()) > 1060.0 && reach(open_air(json!({}), wall)) < 1024.0);
}

#[test]
fn the_jet_of_an_impact_gives_way_to_its_splash_as_far_as_the_crown_dial_says() {
    let horn = filling(Rect::new(940.0, 500.0, 970.0, 900.0));
    let top = |thrown: f32, crown: f64| {
        let throw = |one: &Particle| Particle { thrown: thrown * (900.0 - one.position[1]) / 400.0, ..*one };
        let particles = horn.iter().map(throw).chain(filling(Rect::new(700.0, 900.0, 1200.0, 1080.0))).collect();
        let scene = open_air(json!({ "look": { "cel": { "crown": crown } } }), json!([]));
        layer(&drawn(&scene, particles), "fill").bounding_box().y0
    };
    assert_eq!(top(1.0, 0.0), top(0.0, 1.0));
    assert!(top(1.0, 0.0) < 505.0 && top(1.0, 0.6) > 540.0 && top(1.0, 1.0) > top(1.0, 0.6) + 40.0);
}

#[test]
fn hiding_a_comma_leaves_every_other_piece_as_it_was() {
    let before = islands(&drawn(&water(), jet()));
    let shown = as_drawn(&water(), 1, &record(jet()));
    let riders = |shape: &kurbo::BezPath| {
        let inside = shown.liquid.particles.iter().filter(|one| shape.contains(position(one)));
        inside.map(|one| one.id).collect::<std::collections::BTreeSet<u64>>()
    };
    let lone: Vec<_> = before.iter().filter(|shape| riders(shape).len() == 1).take(4).collect();
    assert_eq!(lone.len(), 4);
    for comma in lone {
        let ids = riders(comma);
        let hiding = jet().into_iter().map(|one| Particle { hidden: ids.contains(&one.id), ..one }).collect();
        let others: Vec<_> = before.iter().filter(|shape| *shape != comma).cloned().collect();
        assert!(islands(&drawn(&water(), hiding)) == others);
    }
}

#[test]
fn a_falling_ball_has_a_tail_and_a_pour_has_a_round_head_and_a_thin_end() {
    let widths = |particles: Vec<Particle>| {
        let ball = json!([{ "kind": "body", "path": Circle::new((900.0, 100.0), 70.0).to_path(0.1).to_svg() }]);
        let fill = layer(&drawn(&open_air(json!({}), ball), particles), "fill");
        let Rect { x0, x1, y0, y1 } = fill.bounding_box();
        move |y: f64| {
            (x0 as i32..x1 as i32)
                .filter(|&x| fill.contains(Point::new(x.into(), if y > 0.0 { y0 + y } else { y1 + y })))
                .count()
        }
    };
    let fall = |particle| Particle { velocity: [0.0, 1400.0], flown: 0.7, age: 0.7, ..particle };
    let ball = widths(filling(Circle::new((900.0, 500.0), 70.0)).into_iter().map(fall).collect());
    assert!(2 * ball(40.0) < ball(-40.0), "{} and {}", ball(40.0), ball(-40.0));

    let running = stream([500.0, 100.0], [0.0, 800.0], 48.0, 0.45);
    let shut_off = widths(running.iter().copied().filter(|one| one.age > 0.22).collect());
    let running = widths(running);
    assert!(running(-28.0) > running(-200.0) + 8, "{} and {}", running(-28.0), running(-200.0));
    assert!(running(60.0) >= 40 && shut_off(25.0) < 28, "{} and {}", running(60.0), shut_off(25.0));
}

#[test]
fn a_piece_that_breaks_off_eases_into_its_teardrop() {
    let scene = scene_of(json!({ "world": { "gravity": [0, 0] } }));
    let moving = |particle| Particle { velocity: [900.0, 0.0], ..particle };
    let (strand, gob) = (filling(Rect::new(100.0, 520.0, 900.0, 600.0)), filling(Circle::new((500.0, 500.0), 20.0)));
    // How far back its tail reaches, clear of the strand, as it is lifted away a pixel at a time.
    let tail = |lift: i32| -> i32 {
        let lifted = gob.iter().map(|one| Particle { shift: [0.0, -lift as f32], ..*one });
        let fill = layer(&drawn(&scene, strand.iter().copied().chain(lifted).map(moving).collect()), "fill");
        (380..500).find(|&x| (460 - lift..505 - lift).any(|y| fill.contains(Point::new(x.into(), y.into())))).unwrap()
    };
    let tails = Vec::from_iter((0..56).map(tail));
    assert!(tails[0] - tails[55] >= 24, "{tails:?}");
    assert!(tails.windows(2).all(|pair| (pair[0] - pair[1]).abs() <= 12), "{tails:?}");
}
