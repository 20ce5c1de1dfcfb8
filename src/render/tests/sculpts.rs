//! Sculpts, checked on the pixels of simulated shots.

use std::sync::{Arc, LazyLock};

use image::RgbaImage;
use kurbo::{BezPath, Circle, ParamCurveNearest, Point, Rect, Shape, Vec2};
use serde_json::{Value, json};

use crate::assets::Pictures;
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::geom::random::chance;
use crate::look::tests::{painted, scene_of};
use crate::look::{Drawing, Mark, Pass, position};
use crate::render::{self, Records, sculpt};
use crate::scene::frames::Frames;
use crate::scene::look::LookKind;
use crate::scene::notes::correction::Correction;
use crate::scene::notes::sculpt::{Holds, Sculpt, SculptKind, SplashPart};
use crate::scene::{Frame, Scene};
use crate::take::Simulation;
use crate::take::cycle::LoopTooLarge;
use crate::take::record::Record;

pub(super) struct Shot {
    pub(super) scene: Scene,
    records: Vec<Arc<Record>>,
}

impl Shot {
    pub(super) fn of(scene: Scene, last: Frame) -> Self {
        let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
        let records = (scene.start()..=last).map(|_| (Arc::new(simulation.record()), simulation.advance().unwrap()).0);
        Self { records: records.collect(), scene }
    }

    pub(super) fn with(gravity: f64, elements: Value, last: Frame) -> Self {
        let (canvas, world) = (json!({ "width": 960, "height": 540 }), json!({ "cell": 6, "gravity": [0, gravity] }));
        Self::of(scene_of(json!({ "canvas": canvas, "world": world, "elements": elements })), last)
    }

    pub(super) fn record(&self, frame: Frame) -> Arc<Record> {
        self.records[(frame - self.scene.start()) as usize].clone()
    }

    fn records(&self, scene: &Scene, time: f64) -> Records {
        Records::Take(render::frames(scene, time).into_iter().map(|frame| self.record(frame)).collect())
    }

    pub(super) fn drawing(&self, scene: &Scene, time: f64) -> Drawing {
        render::draw(scene, &Pictures::default(), time, &self.records(scene, time))
    }

    pub(super) fn picture(&self, scene: &Scene, time: f64) -> RgbaImage {
        painted(scene, &self.drawing(scene, time))
    }

    pub(super) fn sculpted(&self, sculpts: impl Into<Vec<Sculpt>>) -> Scene {
        let mut scene = self.scene.clone();
        scene.notes.sculpts = sculpts.into();
        scene.validate().unwrap();
        scene
    }

    /// Of the particles within `area`.
    fn middle(&self, frame: Frame, area: Rect) -> Point {
        let record = self.record(frame);
        let places = Vec::from_iter(record.liquid.particles.iter().map(position).filter(|&at| area.contains(at)));
        (places.iter().map(|at| at.to_vec2()).sum::<Vec2>() / places.len() as f64).to_point()
    }

    /// How far the middle of the paint in `area` is moved.
    fn shift(&self, scene: &Scene, time: f64, area: Rect) -> Vec2 {
        let mut plain = scene.clone();
        plain.notes.sculpts.clear();
        middle(&self.picture(scene, time), area) - middle(&self.picture(&plain, time), area)
    }

    fn shapes(&self, scene: &Scene, frame: Frame) -> sculpt::Shapes {
        sculpt::Shapes::of(&Arc::new(scene.clone()), frame, &self.records(scene, frame.into())).unwrap()
    }

    pub(super) fn along(&self, scene: &Scene, frame: Frame, kind: SculptKind, data: &str, radius: f64) -> Sculpt {
        let path = Path::exact(BezPath::from_svg(data).unwrap());
        self.shapes(scene, frame).along(kind, path, radius).unwrap()
    }

    fn grab_at(&self, frame: Frame, pen: Point) -> Sculpt {
        self.shapes(&self.scene, frame).grab_at(pen, 50.0).unwrap().0
    }
}

fn disc(x: f64, y: f64, radius: f64, velocity: [f64; 2]) -> Value {
    json!({ "kind": "body", "path": Circle::new((x, y), radius).to_path(0.1).to_svg(), "velocity": velocity })
}

const LEFT: Rect = Rect::new(0.0, 0.0, 480.0, 540.0);
const CANVAS: Rect = Rect::new(0.0, 0.0, 960.0, 540.0);

/// Two blobs that drift, and a small one beside the right one.
static BLOBS: LazyLock<Shot> = LazyLock::new(|| {
    let blobs = [(150.0, 22.0), (650.0, 22.0), (705.0, 12.0)].map(|(x, radius)| disc(x, 300.0, radius, [72.0, -48.0]));
    Shot::with(0.0, json!(blobs), 26)
});

/// A drop that raises a crown in a pool. Its left end is still calm.
static CROWN: LazyLock<Shot> = LazyLock::new(|| {
    Shot::with(1500.0, json!([{ "kind": "body", "path": "M0 420 H960" }, disc(660.0, 365.0, 38.0, [0.0, 750.0])]), 20)
});

pub(super) fn grab(frame: Frame, at: Point, by: [f64; 2], radius: f64) -> Sculpt {
    Sculpt { by, ..Sculpt::grab(Correction::on(frame), at, radius) }
}

pub(super) fn covered(picture: &RgbaImage, area: Rect) -> impl Iterator<Item = Point> {
    let all = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 127);
    all.map(|(x, y, _)| Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5)).filter(move |&at| area.contains(at))
}

pub(super) fn middle(picture: &RgbaImage, area: Rect) -> Point {
    (covered(picture, area).map(Point::to_vec2).sum::<Vec2>() / covered(picture, area).count() as f64).to_point()
}

/// Round the pixels that differ.
pub(super) fn changed(one: &RgbaImage, other: &RgbaImage) -> Option<Rect> {
    let differing = one.enumerate_pixels().filter(|&(x, y, pixel)| other.get_pixel(x, y) != pixel);
    let squares = differing.map(|(x, y, _)| Rect::from_origin_size((f64::from(x), f64::from(y)), (1.0, 1.0)));
    squares.reduce(|all, one| all.union(one))
}

/// The outlines of the layers whose names end so.
pub(super) fn outlines(drawing: &Drawing, ending: &str) -> BezPath {
    let fills = drawing.layers.iter().filter(|layer| matches!(layer.pass, Pass::Fill | Pass::Drops));
    let layers = fills.filter(|layer| layer.name.ends_with(ending));
    let shape = |mark: &Mark| if let Mark::Fill { shape, .. } = mark { shape.elements().to_vec() } else { Vec::new() };
    layers.flat_map(|layer| &layer.marks).flat_map(shape).collect()
}

/// How far the worst point of `line` is from `outlines`, but for its ends, which may overshoot and be trimmed.
pub(super) fn miss(line: &Path, outlines: &BezPath) -> f64 {
    let gap = |at: Point| outlines.segments().map(|side| side.nearest(at, 0.01).distance_sq).fold(f64::MAX, f64::min);
    Polyline::flatten(line.curves())[0].resampled(60)[4..56].iter().copied().map(gap).fold(0.0, f64::max).sqrt()
}

#[test]
fn in_every_look_a_grab_lands_on_its_frame_eases_either_side_and_spares_the_rest() {
    let (shot, by) = (&*BLOBS, Vec2::new(70.0, -30.0));
    for kind in LookKind::ALL {
        let mut scene = shot.sculpted([grab(10, shot.middle(10, LEFT), [by.x, by.y], 60.0)]);
        scene.materials[0].look.kind = kind;
        let plain = Scene { notes: Default::default(), ..scene.clone() };
        for (time, weight) in [(3.0, 0.0), (6.5, 0.5), (10.0, 1.0), (13.5, 0.5), (17.0, 0.0)] {
            let [before, after] = [&plain, &scene].map(|scene| shot.picture(scene, time));
            let shift = middle(&after, LEFT) - middle(&before, LEFT);
            assert!((shift - by * weight).length() < 1.0, "{kind:?} {time} {shift:?}");
            assert!(changed(&before, &after).is_none_or(|area| weight > 0.0 && area.x1 < 330.0), "{kind:?} {time}");
        }
    }
}

#[test]
fn two_grabs_of_one_blob_are_keys_with_no_overshoot() {
    let shot = &*BLOBS;
    for (ease, wanted) in [(6, [40.0, 60.0]), (9, [40.0, -50.0]), (4, [40.0, 60.0])] {
        let eased = |sculpt: Sculpt| Sculpt {
            correction: Correction { before: ease, after: ease, ..sculpt.correction.clone() },
            ..sculpt
        };
        let first = eased(grab(10, shot.middle(10, LEFT), [40.0, 60.0], 60.0));
        let shown = Vec2::new(40.0, 60.0) * first.correction.weight(16.0);
        let second = eased(grab(16, shot.middle(16, LEFT) + shown, [wanted[0] - shown.x, wanted[1] - shown.y], 60.0));
        let scene = shot.sculpted([first, second]);
        let shifts = Vec::from_iter((10..=16).map(|frame| shot.shift(&scene, frame.into(), LEFT)));
        assert!((shifts[0] - Vec2::new(40.0, 60.0)).length() < 1.0, "{ease} {shifts:?}");
        assert!((shifts[6] - Vec2::new(wanted[0], wanted[1])).length() < 1.0, "{ease} {shifts:?}");
        let least = if ease > 4 { 39.0 } else { 33.0 };
        assert!(shifts.iter().all(|it| (least..41.0).contains(&it.x) && (-51.0..61.0).contains(&it.y)), "{shifts:?}");
    }
}

#[test]
fn a_second_grab_on_a_frame_acts_on_what_the_first_has_drawn() {
    let (shot, at) = (&*BLOBS, BLOBS.middle(10, LEFT));
    let scene = shot.sculpted([grab(10, at, [150.0, 0.0], 50.0), grab(10, at + (150.0, 0.0), [0.0, 90.0], 50.0)]);
    assert!((shot.shift(&scene, 10.0, LEFT) - Vec2::new(150.0, 90.0)).length() < 1.0);
    assert!(!sculpt::is_stale(&scene, 1, &shot.records(&scene, 10.0)));
    let mut muted = scene.clone();
    muted.notes.sculpts[0].correction.muted = true;
    assert!(sculpt::is_stale(&muted, 1, &shot.records(&muted, 10.0)));
    assert_eq!(shot.drawing(&muted, 10.0), shot.drawing(&shot.scene, 10.0));
}

#[test]
fn a_grab_of_one_piece_leaves_its_neighbour_and_one_of_all_takes_it_whole() {
    let (shot, beside) = (&*BLOBS, Rect::new(712.0, 0.0, 960.0, 540.0));
    let piece = Sculpt { by: [0.0, 120.0], radius: 80.0, ..shot.grab_at(10, (680.0, 280.0).into()) };
    assert_eq!((piece.holds, piece.root), (Holds::Piece, None));
    assert!(shot.shift(&shot.sculpted([piece.clone()]), 10.0, beside).length() < 0.5);
    let all = shot.sculpted([Sculpt { holds: Holds::All, softness: 1.0, ..piece }]);
    assert!((shot.shift(&all, 10.0, beside) - Vec2::new(0.0, 120.0)).length() < 1.0);
}

#[test]
fn a_piece_that_is_scaled_stays_solid_and_has_the_area_asked_for() {
    let shot = &*BLOBS;
    let area = |scale: f64| {
        let mut scene =
            shot.sculpted([Sculpt { scale, turn: 50.0, ..grab(10, shot.middle(10, LEFT), [0.0; 2], 60.0) }]);
        scene.materials[0].look.kind = LookKind::Squares;
        covered(&shot.picture(&scene, 10.0), LEFT).count() as f64
    };
    for scale in [0.6, 3.5] {
        let ratio = area(scale) / area(1.0) / (scale * scale);
        assert!((ratio - 1.0).abs() < 0.08, "{scale} {ratio}");
    }
}

#[test]
fn outside_its_reach_no_sculpt_changes_a_pixel_of_the_same_pool_or_crown() {
    let shot = &*CROWN;
    for seed in 0..12 {
        let mut plain = shot.scene.clone();
        plain.materials[0].look.kind = [LookKind::Cel, LookKind::Squares, LookKind::Cel, LookKind::Metaballs][seed % 4];
        let random = |key: u64, low: f64, high: f64| low + (high - low) * chance(seed as u64, key);
        let (at, by) = (Point::new(random(0, 60.0, 400.0), 422.0), [random(1, -25.0, 25.0), random(2, -40.0, 15.0)]);
        let line = format!("M{} 420 q30 {} 60 0", at.x - 30.0, 2.0 * by[1]);
        let sculpt = match seed % 6 {
            0 | 1 => Sculpt { turn: random(3, -20.0, 20.0), ..grab(8, at, by, 40.0) },
            2 => shot.along(&plain, 8, SculptKind::Edge, &line, 30.0),
            3 => shot.along(&plain, 8, SculptKind::Swell, &line, 30.0),
            4 => Sculpt { by, ..shot.grab_at(8, tallest(shot, 8)) },
            _ => shot.along(&plain, 8, SculptKind::Thin, &line, 30.0),
        };
        let reach = Rect::from_points(sculpt.place(), sculpt.root.map_or(at, |root| Point::new(root[0], root[1])));
        let mut scene = plain.clone();
        scene.notes.sculpts.push(sculpt);
        let [before, after] = [&plain, &scene].map(|scene| shot.picture(scene, 8.0));
        let area = changed(&before, &after).unwrap();
        assert!(reach.inset(190.0).contains_rect(area), "{seed}: {area:?} round {reach:?}");
    }
}

/// A point just inside the tip of the far half's tallest horn.
fn tallest(shot: &Shot, frame: Frame) -> Point {
    let far = Polyline::flatten(&outlines(&shot.drawing(&shot.scene, frame.into()), "far splash"));
    let sheet = far.iter().max_by(|one, other| one.length().total_cmp(&other.length())).unwrap();
    *sheet.points.iter().min_by(|one, other| one.y.total_cmp(&other.y)).unwrap() + (0.0, 3.0)
}

#[test]
fn a_horn_is_found_under_the_pen_and_grows_from_its_root_while_the_near_half_stays() {
    let (shot, tip) = (&*CROWN, tallest(&CROWN, 8));
    let horn = Sculpt { by: [0.0, -60.0], ..shot.grab_at(8, tip) };
    assert!(matches!(horn.holds, Holds::Splash(held) if held.part == SplashPart::Far), "{horn:?}");
    assert!(horn.correction.after > 12, "it would be seen to go back: {horn:?}");
    assert!(horn.root.is_some_and(|root| root[1] > tip.y + 15.0) && horn.place().distance(tip) < 12.0, "{horn:?}");
    let [before, after] = [&shot.scene, &shot.sculpted([horn])].map(|scene| shot.drawing(scene, 8.0));
    let [was, is] = [&before, &after].map(|drawing| outlines(drawing, "far splash").bounding_box());
    assert!((was.y0 - is.y0 - 60.0).abs() < 6.0 && (was.y1 - is.y1).abs() < 0.5, "{was:?} {is:?}");
    assert!((outlines(&before, "near splash").area() - outlines(&after, "near splash").area()).abs() < 0.01);
}

/// The bounds of each outline in the layers whose names end so.
fn pieces(drawing: &Drawing, endings: &[&str]) -> Vec<Rect> {
    let lines = endings.iter().flat_map(|ending| Polyline::flatten(&outlines(drawing, ending)));
    lines.map(|line| line.to_curves().bounding_box()).collect()
}

#[test]
fn a_grab_keeps_hold_of_the_same_water_as_the_pool_heaves_under_it() {
    let (shot, tip) = (&*CROWN, tallest(&CROWN, 8));
    let mut horn = Sculpt { by: [0.0, -100.0], ..shot.grab_at(8, tip) };
    horn.correction.after = 500;
    let scenes = [shot.scene.clone(), shot.sculpted([horn])];
    for frame in 8..=18 {
        let [plain, sculpted] = scenes
            .each_ref()
            .map(|scene| pieces(&shot.drawing(scene, frame.into()), &["far splash", "far splash drops"]));
        let top = |own: &[Rect], other: &[Rect]| {
            let is_own = |piece: &&Rect| other.iter().all(|it| it.center().distance(piece.center()) > 2.0);
            own.iter().filter(is_own).map(|piece| piece.y0).fold(f64::MAX, f64::min)
        };
        let raised = top(&plain, &sculpted) - top(&sculpted, &plain);
        assert!((80.0..125.0).contains(&raised), "{raised} on {frame}");
    }
}

#[test]
fn a_piece_that_has_left_the_lace_is_grabbed_as_a_drop() {
    let mut tried = 0;
    for frame in 13..=15 {
        let shapes = CROWN.shapes(&CROWN.scene, frame);
        let mut parted = pieces(&CROWN.drawing(&CROWN.scene, frame.into()), &["far splash"]);
        parted.retain(|bounds| bounds.size().max_side() < 25.0 && bounds.size().min_side() > 6.0 && bounds.y1 < 370.0);
        for bounds in parted {
            let grab = shapes.grab_at(bounds.center(), 50.0).unwrap().0;
            assert!(matches!(grab.holds, Holds::Splash(held) if matches!(held.part, SplashPart::Drop(_))), "{grab:?}");
            tried += 1;
        }
    }
    assert!(tried >= 3, "{tried}");
}

#[test]
fn a_whole_splash_moves_with_its_drops_and_leaves_the_pool() {
    let shot = &*CROWN;
    let (whole, _) = shot.shapes(&shot.scene, 8).grab_splash(tallest(shot, 8)).unwrap();
    let scene = shot.sculpted([Sculpt { by: [-300.0, 0.0], ..whole }]);
    let shift = shot.shift(&scene, 8.0, CANVAS.with_size((960.0, 370.0)));
    assert!((shift - Vec2::new(-300.0, 0.0)).length() < 3.0, "{shift:?}");
    assert_eq!(outlines(&shot.drawing(&scene, 8.0), "fill"), outlines(&shot.drawing(&shot.scene, 8.0), "fill"));
}

#[test]
fn a_redrawn_edge_takes_its_line_where_it_gains_and_where_it_is_cut_back() {
    let shot = &*CROWN;
    for data in [
        "M100 420 C150 420 160 380 200 320 C190 370 200 420 260 420",
        "M100 420 C140 420 140 470 180 470 S220 420 260 420",
    ] {
        let edge = shot.along(&shot.scene, 8, SculptKind::Edge, data, 30.0);
        let (line, scene) = (edge.path.clone().unwrap(), shot.sculpted([edge]));
        let fill = outlines(&shot.drawing(&scene, 8.0), "fill");
        assert!(miss(&line, &fill) < 2.0, "{data}: {}", miss(&line, &fill));
        assert_eq!(Polyline::flatten(&fill).iter().filter(|it| it.points.iter().any(|at| at.x < 300.0)).count(), 1);
    }
}

#[test]
fn a_redrawn_edge_of_a_sheet_takes_its_line() {
    let (shot, tip) = (&*CROWN, tallest(&CROWN, 6));
    let far = Polyline::flatten(&outlines(&shot.drawing(&shot.scene, 6.0), "far splash"));
    let sheet = far.iter().max_by(|one, other| one.length().total_cmp(&other.length())).unwrap().resampled(2000);
    let top = (0..sheet.len()).min_by_key(|&index| sheet[index].distance(tip) as u64).unwrap();
    let [from, to] = [sheet.len() - 1, 1].map(|way| {
        (0..sheet.len()).map(|step| sheet[(top + way * step) % sheet.len()]).find(|at| at.distance(tip) > 25.0).unwrap()
    });
    let data = format!(
        "M{} {} C{} {} {} {} {} {}",
        from.x,
        from.y,
        tip.x - 20.0,
        tip.y - 45.0,
        tip.x + 20.0,
        tip.y - 45.0,
        to.x,
        to.y
    );
    let edge = shot.along(&shot.scene, 6, SculptKind::Edge, &data, 30.0);
    let (line, scene) = (edge.path.clone().unwrap(), shot.sculpted([edge]));
    let miss = miss(&line, &outlines(&shot.drawing(&scene, 6.0), "far splash"));
    assert!(miss < 2.0, "{miss}");
}

#[test]
fn a_sheet_stays_inside_a_hollow_edge() {
    let (shot, tip) = (&*CROWN, tallest(&CROWN, 6));
    let [x, y] = [tip.x, tip.y];
    let hook = format!("M{} {} c0 -50 40 -80 85 -70 c-45 15 -45 50 -40 80", x - 20.0, y + 25.0);
    let edge = shot.along(&shot.scene, 6, SculptKind::Edge, &hook, 40.0);
    let sheet = outlines(&shot.drawing(&shot.sculpted([edge]), 6.0), "far splash");
    assert!(sheet.contains(tip + (15.0, -20.0)) && !sheet.contains(tip + (48.0, -22.0)));
}

#[test]
fn a_closed_edge_brings_a_near_outline_onto_it() {
    let shot = &*BLOBS;
    let line = Path::exact(kurbo::Ellipse::new(shot.middle(10, LEFT), (32.0, 18.0), 0.4).to_path(0.05));
    let scene = shot.sculpted([Sculpt::edge(Correction::on(10), line.clone(), 20.0)]);
    assert!(miss(&line, &outlines(&shot.drawing(&scene, 10.0), "fill")) < 1.5);
}

#[test]
fn brushes_swell_thin_and_smooth() {
    let shot = &*CROWN;
    let height = |scene: &Scene, x: f64| {
        let column = covered(&shot.picture(scene, 8.0), Rect::new(x, 300.0, x + 1.0, 540.0)).count();
        column as f64 - 120.0
    };
    let stroke = |scene: &Scene, kind| Sculpt { strength: 1.0, ..shot.along(scene, 8, kind, "M150 420 H250", 50.0) };
    let [swollen, thinned] =
        [SculptKind::Swell, SculptKind::Thin].map(|kind| shot.sculpted([stroke(&shot.scene, kind)]));
    let level = height(&shot.scene, 200.0);
    assert!(
        (height(&swollen, 200.0) - level - 20.0).abs() < 4.0 && (height(&thinned, 200.0) - level + 20.0).abs() < 4.0
    );
    let mut bumpy = shot.sculpted([Sculpt { softness: 1.0, ..grab(8, (200.0, 420.0).into(), [0.0, -22.0], 24.0) }]);
    let bump = height(&bumpy, 200.0) - level;
    bumpy.notes.sculpts.push(stroke(&bumpy, SculptKind::Smooth));
    assert!(bump > 12.0 && height(&bumpy, 200.0) - level < 0.7 * bump, "{bump} {}", height(&bumpy, 200.0) - level);
}

fn jet(last: Frame) -> Shot {
    let source = json!({ "kind": "source", "at": [100, 270], "radius": 14, "velocity": [300, 0] });
    Shot::with(0.0, json!([source]), last)
}

#[test]
fn liquid_that_is_born_after_a_grab_stays_joined_to_what_it_held() {
    let shot = jet(18);
    let mut scene = shot.sculpted([Sculpt { softness: 0.0, ..grab(12, (160.0, 270.0).into(), [0.0, -70.0], 160.0) }]);
    scene.materials[0].look.kind = LookKind::Squares;
    for frame in [13.0, 14.0, 16.0] {
        assert_eq!(Polyline::flatten(&outlines(&shot.drawing(&scene, frame), "fill")).len(), 1, "{frame}");
    }
}

#[test]
fn in_a_loop_a_grab_eases_round_the_seam() {
    let shot = Shot::with(1500.0, json!([{ "kind": "body", "path": "M0 500 H960" }]), 30);
    let scene = Arc::new(shot.sculpted([grab(2, (300.0, 500.0).into(), [0.0, -50.0], 60.0)]));
    let cycle = render::close_loop(&scene, &Frames::between(1, 16), |frame| Ok::<_, LoopTooLarge>(shot.record(frame)));
    let records = Records::looped(&cycle.unwrap());
    let level = covered(&shot.picture(&shot.scene, 2.0), CANVAS).next().unwrap().y;
    for (frame, weight) in [(2.0, 1.0), (1.0, 0.945), (16.0, 0.802), (14.0, 0.394), (10.0, 0.0)] {
        let picture = painted(&scene, &render::draw(&scene, &Pictures::default(), frame, &records));
        let top = covered(&picture, CANVAS).next().unwrap().y;
        assert!((level - top - 50.0 * weight).abs() < 4.0, "{frame} {top}");
    }
}

#[test]
fn a_frame_needs_the_records_of_the_corrections_that_bear_on_it_and_no_others() {
    let at = Point::new(100.0, 100.0);
    let scene = BLOBS.sculpted([10, 20, 60].map(|frame| grab(frame, at, [1.0; 2], 9.0)));
    let frames = |time| render::frames(&scene, time);
    assert_eq!([frames(3.0), frames(3.5), frames(25.0)], [vec![3], vec![3, 4, 10], vec![10, 20, 25]]);
    assert_eq!((frames(40.0), render::window(&scene, 55.0)), (vec![40], 55..=60));
}

#[test]
fn a_sculpt_is_stale_once_what_it_was_drawn_on_has_gone() {
    let (shot, tip) = (&*CROWN, tallest(&CROWN, 8));
    let edge = shot.along(&shot.scene, 8, SculptKind::Edge, "M100 420 q50 -60 100 0", 30.0);
    let scene = shot.sculpted([shot.grab_at(8, tip), edge, grab(8, tip, [5.0; 2], 20.0)]);
    for index in 0..3 {
        assert!(!sculpt::is_stale(&scene, index, &shot.records(&scene, 5.0)), "{index}");
        assert!(sculpt::is_stale(&scene, index, &BLOBS.records(&scene, 5.0)), "{index}");
    }
}

#[test]
fn a_grab_moves_an_emitters_particles() {
    let emitter =
        json!({ "kind": "emitter", "path": "M200 200 h40", "per_second": 90, "velocity": [0, 0], "outward": 0 });
    let shot = Shot::with(0.0, json!([emitter]), 9);
    let scene = shot.sculpted([Sculpt { softness: 0.0, ..grab(8, (220.0, 200.0).into(), [100.0, 50.0], 200.0) }]);
    assert!((shot.shift(&scene, 8.0, CANVAS) - Vec2::new(100.0, 50.0)).length() < 1.0);
}
