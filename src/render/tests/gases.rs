//! A director's notes on smoke and fire, checked on the pixels of simulated shots.

use std::sync::{Arc, LazyLock};

use image::RgbaImage;
use kurbo::{BezPath, Circle, Point, Rect, Shape, Vec2};
use serde_json::{Value, json};

use super::sculpts::{Shot, changed, covered, grab, middle, miss, outlines};
use crate::assets::Pictures;
use crate::geom::path::Path;
use crate::look::tests::{area, painted};
use crate::look::{self, Pass, View};
use crate::render::pick::{self, Choice};
use crate::render::stale::Note;
use crate::render::{self, Records, sides};
use crate::scene::frames::Frames;
use crate::scene::look::LookKind;
use crate::scene::notes::correction::Correction;
use crate::scene::notes::paint::{Paint, PaintKind};
use crate::scene::notes::sculpt::{Sculpt, SculptKind};
use crate::scene::{Frame, Scene};
use crate::take::cycle::LoopTooLarge;
use crate::take::piece::Miss;

const LEFT: Rect = Rect::new(0.0, 0.0, 400.0, 450.0);
const RIGHT: Rect = Rect::new(400.0, 0.0, 800.0, 450.0);
const FRAME: Frame = 20;
/// By then only ribbons, which are not drawn, are left of a loop round that frame.
const LAST: Frame = 90;

fn scene(materials: Value, elements: Value) -> Scene {
    let edges = json!({ "left": "open", "right": "open", "top": "open", "bottom": "open" });
    let scene = json!({
        "format": 2, "canvas": { "width": 800, "height": 450, "frames": 80 }, "world": { "cell": 16, "edges": edges },
        "materials": materials, "elements": elements,
    });
    Scene::from_json(&scene.to_string(), "test".as_ref()).unwrap()
}

/// Two fires or two plumes, one on each side.
fn pair(kind: &str) -> Shot {
    let source = |x: f64| json!({ "kind": "source", "at": [x, 380], "radius": 30 });
    let material = json!({ "kind": kind, "life": 0.7, "look": { "gas": { "embers": 0, "glow": 0 } } });
    Shot::of(scene(json!([material]), json!([source(160.0), source(640.0)])), LAST)
}

static SHOTS: LazyLock<[Shot; 2]> = LazyLock::new(|| ["fire", "smoke"].map(pair));

fn path(data: &str) -> Path {
    Path::exact(BezPath::from_svg(data).unwrap())
}

fn plain(shot: &Shot, time: f64) -> RgbaImage {
    shot.picture(&shot.scene, time)
}

fn is_stale(shot: &Shot, scene: &Scene, note: Note) -> bool {
    note.is_stale(scene, |frame| Ok::<_, ()>(shot.record(frame))).unwrap()
}

/// The right-hand edge of the left one, at a height.
fn edge(picture: &RgbaImage, y: f64) -> Point {
    covered(picture, Rect { y0: y, y1: y + 1.0, ..LEFT }).last().unwrap()
}

#[test]
fn a_whole_fire_or_plume_moves_with_all_that_it_gives_off_and_spares_the_other() {
    let by = Vec2::new(70.0, -20.0);
    for shot in &*SHOTS {
        let scene = shot.sculpted([grab(FRAME, (160.0, 270.0).into(), [by.x, by.y], 260.0)]);
        for (time, weight) in [(13.0, 0.0), (16.5, 0.5), (20.0, 1.0), (23.5, 0.5), (27.0, 0.0)] {
            let (before, after) = (plain(shot, time), shot.picture(&scene, time));
            let shift = middle(&after, LEFT) - middle(&before, LEFT);
            assert!((shift - by * weight).length() < 1.5, "{time} {shift:?}");
            assert!(changed(&before, &after).is_none_or(|area| weight > 0.0 && area.x1 < LEFT.x1), "{time}");
        }
        assert!(!is_stale(shot, &scene, Note::Sculpt(0)));
        assert!(is_stale(shot, &shot.sculpted([grab(FRAME, (400.0, 400.0).into(), [9.0; 2], 40.0)]), Note::Sculpt(0)));
    }
}

#[test]
fn a_patch_takes_the_outline_exactly_where_it_is_dragged_and_changes_nothing_further_off() {
    // Puffs move whole and are drawn afresh, so one that was behind may come to stand further out.
    for (shot, (reach, beyond)) in SHOTS.iter().zip([(50.0, 2.0), (140.0, 20.0)]) {
        let (before, by) = (plain(shot, 20.0), Vec2::new(45.0, 0.0));
        let at = edge(&before, 350.0);
        let after = shot.picture(&shot.sculpted([grab(FRAME, at, [by.x, by.y], 30.0)]), 20.0);
        assert!((-2.0..beyond).contains(&(edge(&after, 350.0) - at - by).x), "{:?} from {at:?}", edge(&after, 350.0));
        // The rasteriser may round a soft edge the other way.
        let near = Rect::from_points(at, at + by).inset(reach);
        let is_same = |x, y| before[(x, y)].0.iter().zip(after[(x, y)].0).all(|(one, other)| one.abs_diff(other) <= 1);
        assert!(
            before.enumerate_pixels().all(|(x, y, _)| near.contains(Point::new(x.into(), y.into())) || is_same(x, y))
        );
    }
}

#[test]
fn in_every_look_a_grab_moves_gas_and_only_near_it() {
    let shot = &SHOTS[1];
    for kind in LookKind::ALL {
        let mut scene = shot.sculpted([grab(FRAME, (160.0, 340.0).into(), [40.0, 0.0], 130.0)]);
        scene.materials[0].look.kind = kind;
        let plain = Scene { notes: Default::default(), ..scene.clone() };
        let [before, after] = [&plain, &scene].map(|scene| shot.picture(scene, 20.0));
        let across = |picture: &RgbaImage| {
            let pixels = picture
                .enumerate_pixels()
                .filter(|it| it.0 < 400)
                .map(|(x, _, it)| [x, 1].map(|x| f64::from(x * u32::from(it[3]))));
            let [sum, total] = pixels.fold([0.0; 2], |all, one| [all[0] + one[0], all[1] + one[1]]);
            sum / total
        };
        assert!(
            (20.0..42.0).contains(&(across(&after) - across(&before))),
            "{kind:?} {}",
            across(&after) - across(&before)
        );
        assert!(changed(&before, &after).unwrap().x1 < 500.0, "{kind:?}");
    }
}

#[test]
fn a_redrawn_edge_lands_on_its_line_and_brushes_swell_and_thin() {
    for shot in &*SHOTS {
        let mut bare = shot.scene.clone();
        bare.materials[0].look.gas.line = 0.0.into();
        let before = shot.picture(&bare, 20.0);
        let (from, to) = (edge(&before, 385.0), edge(&before, 315.0));
        let line = format!("M{} {} C260 370 250 330 {} {}", from.x, from.y, to.x, to.y);
        let with = |kind, line: &str| Scene {
            notes: shot.sculpted([shot.along(&bare, FRAME, kind, line, 25.0)]).notes,
            ..bare.clone()
        };
        let drawing = shot.drawing(&with(SculptKind::Edge, &line), 20.0);
        let missed = miss(&path(&line), &outlines(&drawing, ""));
        assert!(missed < 1.5, "{missed}");
        let line = format!("M{} {} L{} {}", from.x, from.y, to.x, to.y);
        let gain = |kind| area(&shot.picture(&with(kind, &line), 20.0)) - area(&before);
        assert!(gain(SculptKind::Swell) > 80.0 && gain(SculptKind::Thin) < -80.0);
    }
}

#[test]
fn a_bend_rises_with_its_flames_and_shows_on_every_lap_of_a_loop() {
    let shot = &SHOTS[0];
    let scene = Arc::new(shot.sculpted([grab(FRAME, edge(&plain(shot, 20.0), 330.0), [25.0, 0.0], 30.0)]));
    let height = |time: f64| changed(&plain(shot, time), &shot.picture(&scene, time)).unwrap().center().y;
    assert!(height(22.0) < height(20.0) - 10.0 && height(20.0) < height(19.0));

    let take = |frame: Frame| Ok::<_, LoopTooLarge>(shot.record(frame.min(LAST)));
    let lap = Records::looped(&render::close_loop(&scene, &Frames::between(20, 31), take).unwrap());
    let picture = |scene: &Scene, time: f64| painted(scene, &render::draw(scene, &Pictures::default(), time, &lap));
    assert!(picture(&scene, 19.5) == picture(&scene, 31.5) && picture(&scene, 31.5) != picture(&shot.scene, 31.5));
}

#[test]
fn slow_motion_has_no_pop_on_a_frame_or_at_the_seam_of_a_loop() {
    for shot in &*SHOTS {
        let (scene, take) =
            (Arc::new(shot.scene.clone()), |frame: Frame| Ok::<_, LoopTooLarge>(shot.record(frame.min(LAST))));
        let lap = Records::looped(&render::close_loop(&scene, &Frames::between(20, 31), take).unwrap());
        let picture = |time: f64| painted(&scene, &render::draw(&scene, &Pictures::default(), time, &lap));
        let step = |from: f64, to: f64| {
            picture(from)
                .pixels()
                .zip(picture(to).pixels())
                .filter(|(one, other)| one[3].abs_diff(other[3]) > 127)
                .count()
        };
        for frame in [25.0, 31.0, 32.0] {
            let most = step(frame - 0.5, frame) / 12;
            assert!(step(frame - 0.01, frame) < most && step(frame, frame + 0.01) < most, "{frame}");
        }
    }
}

#[test]
fn a_click_hides_a_shape_and_a_lasso_several_for_life_and_nothing_else() {
    for shot in &*SHOTS {
        let before = plain(shot, 20.0);
        let hide = |choice| pick::follow(&shot.scene, 20.0, &choice, |frame| Ok::<_, Miss>(shot.record(frame)));
        let top = covered(&before, LEFT).next().unwrap() + (0.0, 3.0);
        let lasso = Circle::new((160.0, 250.0), 170.0).to_path(0.1);
        let lost = [Choice::Click { at: top, reach: 4.0 }, Choice::Lasso(lasso)].map(|choice| {
            let mut scene = shot.scene.clone();
            scene.notes.hidden.push(hide(choice).unwrap());
            let ([first, last], after) = (scene.notes.hidden[0].flight, shot.picture(&scene, 20.0));
            assert!(changed(&before, &after).unwrap().x1 < LEFT.x1);
            assert!(first < FRAME && last < 80, "{first} {last}");
            let is_there = |frame| {
                shot.record(frame).gas.markers.iter().any(|it| scene.notes.hidden[0].particles.contains(it.shape))
            };
            assert!(is_there(first) && is_there(last) && !is_there(last + 1));
            assert!(!is_stale(shot, &scene, Note::Hidden(0)));
            area(&before) - area(&after)
        });
        assert!(lost[0] > 5.0 && lost[1] > lost[0], "{lost:?}");
        assert_eq!(hide(Choice::Click { at: (400.0, 400.0).into(), reach: 4.0 }), Err(Miss::NothingThere));
    }
}

#[test]
fn the_dissolve_erodes_gas_to_nothing_and_never_fades_it() {
    for shot in &*SHOTS {
        let areas = [0.0, 0.01, 0.3, 0.6, 1.0].map(|amount| {
            let mut scene = shot.scene.clone();
            scene.notes.dissolve = amount.into();
            let picture = shot.picture(&scene, 20.0);
            assert!(amount == 1.0 || picture.pixels().filter(|it| it[3] == 255).count() as f64 > 0.4 * area(&picture));
            area(&picture)
        });
        assert!(areas[1] > 0.99 * areas[0] && areas[1..].is_sorted_by(|one, next| one > next), "{areas:?}");
        assert!(areas[3] > 0.03 * areas[0] && areas[4] == 0.0, "{areas:?}");
    }
}

#[test]
fn paint_adds_to_gas_and_takes_from_it_and_spares_the_rest() {
    let (inside, beside) = ("M160 385 L160 335", "M270 380 L290 280");
    let strokes = [
        (PaintKind::Drops, false, beside, 1),
        (PaintKind::Foam, false, beside, 1),
        (PaintKind::Foam, true, inside, -1),
        (PaintKind::Holes, false, inside, -1),
        (PaintKind::Highlights, false, inside, 0),
        (PaintKind::FlowLines, false, inside, 0),
    ];
    for (shot, (kind, rub_out, line, sign)) in SHOTS.iter().flat_map(|shot| strokes.map(|stroke| (shot, stroke))) {
        let mut scene = shot.scene.clone();
        scene.notes.paint.push(Paint { rub_out, ..Paint::new(Correction::on(FRAME), kind, path(line), 24.0) });
        let (before, after) = (plain(shot, 20.0), shot.picture(&scene, 20.0));
        assert!(changed(&before, &after).unwrap().x1 < LEFT.x1 && !is_stale(shot, &scene, Note::Paint(0)), "{kind:?}");
        assert_eq!(((area(&after) - area(&before)) / 15.0).trunc().clamp(-1.0, 1.0) as i32, sign, "{kind:?}");
        scene.notes.paint[0].path = path("M400 440 h1");
        assert_eq!(is_stale(shot, &scene, Note::Paint(0)), line == inside, "{kind:?}");
    }
}

#[test]
fn gas_from_a_marked_stretch_is_behind_the_character() {
    for kind in ["fire", "smoke"] {
        let stroke =
            json!({ "kind": "stroke", "path": "M0 300 H800", "feed": true, "width": 40, "behind": [[0, 0.5]] });
        let shot = Shot::of(scene(json!([{ "kind": kind }]), json!([stroke])), 16);
        let [back, front] = sides::split(&shot.drawing(&shot.scene, 16.0), &View::whole(&shot.scene.canvas, 1.0));
        let [left, right] = [Rect { x1: 280.0, ..LEFT }, Rect { x0: 520.0, ..RIGHT }];
        assert!(covered(&back, left).count() > 3000 && covered(&front, right).count() > 3000, "{kind}");
        assert_eq!([covered(&front, left).count(), covered(&back, right).count()], [0; 2], "{kind}");
    }
}

#[test]
fn water_lies_before_fire_and_fire_before_smoke_and_a_plane_cuts_neither() {
    let materials =
        json!([{ "name": "water" }, { "name": "fire", "kind": "fire" }, { "name": "smoke", "kind": "smoke" }]);
    let source = |material: &str| json!({ "kind": "source", "material": material, "at": [400, 300], "radius": 40 });
    let mut scene =
        scene(materials, json!([{ "kind": "body", "path": "M0 350 H800" }, source("fire"), source("smoke")]));
    (scene.world.edges, scene.canvas.tilt) = (Default::default(), 25.0);
    let shot = Shot::of(scene, 6);
    let layers =
        |scene: &Scene| shot.drawing(scene, 6.0).layers.into_iter().filter(|it| it.tier == look::drawing::Tier::Liquid);
    let mut order = Vec::from_iter(layers(&shot.scene).map(|layer| layer.name.split(' ').next().unwrap().to_owned()));
    order.dedup();
    assert_eq!(order, ["smoke", "fire", "water"]);
    let mut level = shot.scene.clone();
    level.canvas.tilt = 0.0;
    let gas = |scene| Vec::from_iter(layers(scene).filter(|it| !it.name.starts_with("water") && it.pass == Pass::Fill));
    assert!(gas(&shot.scene) == gas(&level));
}

#[test]
fn a_closed_edge_draws_gas_to_its_line_all_round() {
    let ball = Circle::new((400.0, 250.0), 70.0);
    let shot = Shot::of(
        scene(json!([{ "kind": "smoke" }]), json!([{ "kind": "body", "path": ball.to_path(0.1).to_svg() }])),
        6,
    );
    let pose = Rect::from_center_size(ball.center, (170.0, 150.0)).to_rounded_rect(50.0).to_path(0.1);
    let scene = shot.sculpted([Sculpt::edge(Correction::on(6), Path::exact(pose.clone()), 80.0)]);
    let picture = shot.picture(&scene, 6.0);
    let outside = covered(&picture, LEFT.union(RIGHT)).filter(|&at| !pose.contains(at)).count() as f64;
    assert!(outside < pose.perimeter(0.1) && area(&picture) > 0.93 * pose.area().abs(), "{outside} {}", area(&picture));
}
