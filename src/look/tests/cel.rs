//! The cel look, on simulated shots at 1080p and on shapes made for the purpose.

use std::collections::HashSet;
use std::sync::LazyLock;

use kurbo::{BezPath, Circle, ParamCurve, ParamCurveArclen, ParamCurveCurvature, ParamCurveDeriv};

use super::*;
use crate::scene::style::Style;
use crate::take::{Simulation, record::Role};

struct Shot {
    scene: Scene,
    records: Vec<Arc<Record>>,
}

impl Shot {
    fn of(elements: Value, frames: Frame) -> Self {
        let scene = scene_of(json!({ "world": { "cell": 8 }, "elements": elements }));
        let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
        let mut next = |_| {
            let record = Arc::new(simulation.record());
            simulation.advance().unwrap();
            record
        };
        Self { records: (0..frames).map(&mut next).collect(), scene }
    }

    fn drawing(&self, frame: Frame, style: Value) -> Drawing {
        let mut scene = self.scene.clone();
        scene.materials[0].look.cel = serde_json::from_value(style).unwrap();
        draw(&scene, &Pictures::default(), frame, &self.records[..frame as usize])
    }

    fn picture(&self, frame: Frame, style: Value) -> RgbaImage {
        painted(&self.scene, &self.drawing(frame, style))
    }
}

const POOL: &str = "M0 840 H1920";
/// The frame on which the splash stands highest.
const CROWNED: Frame = 13;

static SPLASH: LazyLock<Shot> = LazyLock::new(|| {
    let drop =
        json!({ "kind": "body", "path": "M880 500 a80 80 0 1 0 160 0 a80 80 0 1 0 -160 0Z", "velocity": [0, 1100] });
    Shot::of(json!([{ "kind": "body", "path": POOL }, drop]), 30)
});
static CALM: LazyLock<Shot> = LazyLock::new(|| Shot::of(json!([{ "kind": "body", "path": POOL }]), 30));

/// The shapes of the layer of that name, if there is one.
pub fn layer(drawing: &Drawing, name: &str) -> BezPath {
    match drawing.layers.iter().find(|layer| layer.name == format!("water {name}")).map(|layer| &layer.marks[0]) {
        Some(Mark::Fill { shape, .. }) => BezPath::clone(shape),
        _ => BezPath::new(),
    }
}

pub fn pieces(path: &BezPath) -> Vec<BezPath> {
    let closed = path.elements().split_inclusive(|part| *part == kurbo::PathEl::ClosePath);
    closed.map(|parts| parts.iter().copied().collect()).collect()
}

fn changed(one: &RgbaImage, other: &RgbaImage) -> f64 {
    one.pixels().zip(other.pixels()).filter(|(one, other)| one != other).count() as f64
}

fn moving(particles: Vec<Particle>, velocity: [f32; 2]) -> Vec<Particle> {
    particles.into_iter().map(|particle| Particle { velocity, role: Role::Strand, age: 1.0, ..particle }).collect()
}

/// How often the bend changes sides between corners, and the length of outline that is in the picture. A curve of
/// over 2000 px radius counts as straight.
fn inflections(outline: &BezPath, canvas: Rect) -> (f64, f64) {
    let (mut count, mut length) = (0.0, 0.0);
    for piece in pieces(outline) {
        let (mut side, mut heading) = (0.0, Vec2::ZERO);
        for curve in piece.segments().map(|curve| curve.to_cubic()).filter(|curve| canvas.contains(curve.eval(0.5))) {
            if heading.dot(curve.deriv().start().to_vec2().normalize()) < 0.95 {
                side = 0.0;
            }
            for bend in (1..10).map(|step| curve.curvature(f64::from(step) / 10.0)).filter(|bend| bend.abs() > 5e-4) {
                count += f64::from(bend * side < 0.0);
                side = bend;
            }
            heading = curve.deriv().end().to_vec2().normalize();
            length += curve.arclen(0.1);
        }
    }
    (count, length)
}

#[test]
fn a_splash_has_at_most_five_inflections_in_a_thousand_pixels() {
    let wave = BezPath::from_svg("M0 50 Q50 0 100 50 T200 50 T300 50 L300 90 Z").unwrap();
    assert_eq!(inflections(&wave, Rect::new(0.0, 0.0, 400.0, 100.0)).0, 2.0);

    let measure = |frame| inflections(&layer(&SPLASH.drawing(frame, json!({})), "fill"), SPLASH.scene.canvas.bounds());
    let (count, length) = (6..=30).map(measure).fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    println!("{:.1} inflections in 1000 px", 1000.0 * count / length);
    assert!(1000.0 * count / length <= 5.0);
}

#[test]
fn a_resting_surface_is_flat_within_two_pixels() {
    let fill = raster(
        &CALM.drawing(30, json!({})),
        &View { passes: vec![Pass::Fill], ..View::whole(&CALM.scene.canvas, 1.0) },
    );
    let depths = (0..1920).map(|x| (0..1080).map(|y| f64::from(fill[(x, y)][3]) / 255.0).sum::<f64>());
    let (least, most) = depths.fold((f64::MAX, 0.0_f64), |(least, most), depth| (least.min(depth), most.max(depth)));
    println!("from {least:.2} to {most:.2} px deep");
    assert!(most - least <= 2.0 && (most - 240.0).abs() < 4.0);
}

#[test]
fn a_resting_pool_holds_still_unless_its_line_boils() {
    let share = |style: Value| {
        let [one, other] = [28, 29].map(|frame| CALM.picture(frame, style.clone()));
        changed(&one, &other) / area(&one)
    };
    let (still, boiling) = (share(json!({})), share(json!({ "boil": 1 })));
    println!("{:.3}% of the pixels change, and {:.1}% with boil", 100.0 * still, 100.0 * boiling);
    assert!(still <= 0.01 && boiling > 0.01);
}

#[test]
fn a_splash_has_a_sheet_and_foam_and_a_calm_pool_neither() {
    let (splash, calm) = (SPLASH.drawing(CROWNED, json!({})), CALM.drawing(30, json!({})));
    let [far, near] = ["far splash", "near splash"].map(|name| layer(&splash, name).bounding_box());
    assert!(far.y0 < 500.0 && far.x0 < 800.0 && far.x1 > 1120.0, "{far:?}");
    assert!(near.y0 > far.y0 && layer(&splash, "fill").contains(Point::new(960.0, 870.0)), "{near:?}");
    assert!(layer(&splash, "near splash foam").area() > 2000.0);
    assert!(layer(&SPLASH.drawing(30, json!({})), "foam").area() > 2000.0);
    assert!(["far splash", "foam", "drops"].iter().all(|name| layer(&calm, name).is_empty()));
    assert!(["depths", "rim", "flow lines", "glints"].iter().all(|name| !layer(&calm, name).is_empty()));
}

#[test]
fn every_dial_changes_the_picture_and_can_be_keyed() {
    let plain = SPLASH.picture(CROWNED, json!({}));
    for channel in crate::scene::channel::Channels::channels(&Style::default()).iter().map(|channel| channel.spec) {
        let value = match channel.name {
            "light" => json!([1.5, 0]),
            "size" | "boil" | "pixel" => json!(0.5 * channel.range.end()),
            _ => json!(0),
        };
        let first = &serde_json::to_value(Style::default()).unwrap()[channel.name];
        let keys =
            json!({ channel.name: { "keys": [{ "frame": 1, "value": first }, { "frame": CROWNED, "value": value }] } });
        assert!(changed(&SPLASH.picture(CROWNED, keys), &plain) > 200.0, "{}", channel.name);
    }
}

#[test]
fn the_drawing_is_the_same_on_any_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| SPLASH.drawing(20, json!({})))
    };
    // Simulated here, since a pool's thread must not wait for it.
    LazyLock::force(&SPLASH);
    assert!(on(1) == on(3));
}

#[test]
fn pixel_art_is_whole_squares_of_the_styles_own_colours() {
    let mut style: Style = serde_json::from_value(json!({ "style": "pixel art" })).unwrap();
    let palette: HashSet<[u8; 4]> = style.colors().iter().map(|(_, color)| color.0).chain([[0; 4]]).collect();
    let picture = SPLASH.picture(CROWNED, json!({ "style": "pixel art" }));
    assert_eq!(picture.pixels().map(|pixel| pixel.0).collect::<HashSet<_>>(), palette);
    assert!(picture.enumerate_pixels().all(|(x, y, pixel)| *pixel == picture[(x / 4 * 4, y / 4 * 4)]));
}

#[test]
fn the_shadow_and_the_heavy_line_lie_away_from_the_light() {
    for (light, away) in [([-5, 0], 1.0), ([5, 0], -1.0)] {
        let scene = canvas(1920, 1080, json!({ "cel": { "light": light } }));
        let drawing = drawn(&scene, filling(Circle::new((500.0, 300.0), 60.0)));
        let side = |name| (layer(&drawing, name).bounding_box().center().x - 500.0) * away;
        assert!(side("shadow") > 10.0 && side("rim") < -10.0 && side("glints") < -10.0);
        let line = raster(&drawing, &View { passes: vec![Pass::Line], ..View::whole(&scene.canvas, 1.0) });
        let width =
            |way: f64| (0..90).map(|x| f64::from(line[((500.0 + way * f64::from(x)) as u32, 300)][3])).sum::<f64>();
        assert!(width(away) > 1.3 * width(-away));
    }
}

#[test]
fn a_fast_strand_tears_and_its_marks_travel_with_it() {
    let scene = canvas(1920, 1080, json!({}));
    let resting = filling(Rect::new(200.0, 460.0, 1500.0, 540.0));
    let fast = moving(resting.clone(), [1200.0, 0.0]);
    let later = fast.iter().map(|particle| Particle { shift: [50.0, 0.0], ..*particle }).collect();
    let [resting, fast, later] = [resting, fast, later].map(|particles| drawn(&scene, particles));
    let holes = |drawing| -> Vec<Point> {
        let holes = pieces(&layer(drawing, "fill")).into_iter().filter(|piece| piece.area() < -100.0);
        holes.map(|hole| hole.bounding_box().center()).collect()
    };
    let height = |drawing| layer(drawing, "fill").bounding_box().height();
    assert!(holes(&resting).is_empty() && height(&resting) < 88.0);
    assert!(holes(&fast).len() >= 2 && height(&fast) > 100.0, "{:?} {}", holes(&fast), height(&fast));
    for hole in holes(&fast) {
        assert!(holes(&later).iter().any(|other| other.distance(hole + Vec2::new(50.0, 0.0)) < 4.0));
    }
    let (fill, glints) = (layer(&fast, "fill"), layer(&fast, "glints"));
    assert!(!glints.is_empty() && !layer(&fast, "flow lines").is_empty());
    assert!(glints.segments().all(|curve| pieces(&fill)[0].contains(curve.start())));
}

#[test]
fn no_holes_open_in_liquid_that_runs_along_the_floor() {
    for depth in [40.0, 60.0, 80.0] {
        let running = moving(filling(Rect::new(200.0, 1080.0 - depth, 1700.0, 1080.0)), [1200.0, 0.0]);
        let drawing = drawn(&canvas(1920, 1080, json!({ "cel": { "tear": 1 } })), running);
        assert!(pieces(&layer(&drawing, "fill")).iter().all(|piece| piece.area() > -100.0));
    }
}

#[test]
fn a_strand_that_passes_over_another_has_its_own_line_and_no_seam() {
    let scene = canvas(1920, 1080, json!({ "cel": { "tear": 0 } }));
    let inked = |layer: u8| {
        let mut upper = moving(filling(Rect::new(200.0, 460.0, 1000.0, 540.0)), [1200.0, 0.0]);
        for particle in upper.iter_mut().filter(|particle| (440.0..760.0).contains(&particle.position[0])) {
            particle.layer = layer;
        }
        upper.extend(moving(filling(Rect::new(560.0, 100.0, 640.0, 900.0)), [0.0, 1200.0]));
        let line = raster(&drawn(&scene, upper), &View { passes: vec![Pass::Line], ..View::whole(&scene.canvas, 1.0) });
        let across = (560..640).filter(|&x| (452..466).any(|y| line[(x, y)][3] > 127)).count();
        (across, (250..950).filter(|&x| line[(x, 500)][3] > 0).count())
    };
    assert_eq!(inked(1), (80, 0));
    assert!(inked(0).0 < 30);
}

#[test]
fn spray_is_teardrops_of_several_sizes_that_point_along_their_motion_and_shrink_away() {
    let open = json!({ "margin": 3000, "edges": { "right": "open", "bottom": "open" } });
    let scene = scene_of(json!({ "world": open }));
    let drops = |alone: f32| {
        let lone = |id: u64| Particle {
            id,
            position: [100.0 + 80.0 * (id % 50) as f32, 100.0 + 80.0 * (id / 50) as f32],
            velocity: [900.0, 0.0],
            weight: 1.0,
            alone,
            ..Particle::default()
        };
        layer(&drawn(&scene, (0..1500).map(lone).collect()), "drops")
    };
    let young: Vec<Rect> = pieces(&drops(0.15)).iter().map(Shape::bounding_box).collect();
    let sizes: HashSet<u32> = young.iter().map(|drop| drop.height().round() as u32).collect();
    assert!([9, 16, 26].iter().all(|size| sizes.contains(size)), "{sizes:?}");
    // The head is on the particle, and the tail behind it.
    assert!(
        young
            .iter()
            .all(|drop| drop.width() > 1.5 * drop.height() && (drop.x1 - 0.5 * drop.height() - 19.0) % 80.0 < 2.0)
    );
    let areas: Vec<f64> = (4..60).map(|frame| drops(frame as f32 / 24.0).area()).collect();
    assert!(areas.windows(2).all(|pair| (-0.01..0.2).contains(&((pair[0] - pair[1]) / areas[0]))), "{areas:?}");
    assert_eq!(areas.last(), Some(&0.0));
}

#[test]
fn a_flying_gob_has_a_heavy_head_and_a_thin_tail() {
    let mut sausage = filling(kurbo::RoundedRect::new(450.0, 486.0, 550.0, 514.0, 14.0));
    sausage.iter_mut().for_each(|particle| particle.velocity = [900.0, 0.0]);
    let scene = canvas(1920, 1080, json!({}));
    let drawing = drawn(&scene, sausage);
    let (bounds, picture) = (layer(&drawing, "fill").bounding_box(), painted(&scene, &drawing));
    let width =
        |share: f64| (0..1080).filter(|&y| picture[((bounds.x0 + share * bounds.width()) as u32, y)][3] > 0).count();
    assert!(width(0.8) > 2 * width(0.2), "{} against {}", width(0.8), width(0.2));
}
