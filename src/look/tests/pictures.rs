//! Stored pictures of every look, in `tests/pictures`. They show that a drawing has changed, not that it is right.
//!
//! The records are built here, so no change to a solver moves them. After a change that is meant to show, run
//! `PLASH_REMAKE_PICTURES=1 cargo test -p plash-render pictures`, and look at the new pictures before committing them.

use std::path::Path;

use glam::{Vec2 as Pair, Vec4};
use image::Rgba;
use kurbo::{BezPath, Circle, CubicBez, ParamCurve, ParamCurveDeriv};

use super::*;
use crate::geom::fit::direction;
use crate::render::{self, Records};
use crate::sketch::particles::{ParticleSnapshot, Swarm};
use crate::take::Simulation;
use crate::take::record::{FloatPose, Role};

/// Machines may round a sine differently, and so move a soft edge by this many levels.
const TOLERANCE: u8 = 2;
/// The pictures were made on this platform. Elsewhere, rounding can also move the place at which a fitted curve is split.
const MAX_CHANGED_PIXELS: usize = if cfg!(all(target_os = "linux", target_arch = "x86_64")) { 0 } else { 300 };
const REMAKE: &str = "PLASH_REMAKE_PICTURES";
const FRAME: Frame = 5;

fn stage(look: Value, elements: Value) -> Scene {
    let canvas = json!({ "width": 960, "height": 540, "background": "#44444f" });
    scene_of(json!({ "canvas": canvas, "liquids": [{ "look": look }], "elements": elements }))
}

#[track_caller]
fn assert_as_stored(name: &str, scene: &Scene, drawing: &Drawing) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/pictures");
    let file = folder.join(name.replace(' ', "-") + ".png");
    let found = raster(drawing, &View::whole(&scene.canvas, 0.5));
    if std::env::var_os(REMAKE).is_some() {
        found.save(&file).unwrap();
    }
    let stored = image::open(&file).unwrap().into_rgba8();
    assert_eq!(found.dimensions(), stored.dimensions());
    let differs = |(found, stored): &(&Rgba<u8>, &Rgba<u8>)| (0..4).any(|i| found[i].abs_diff(stored[i]) > TOLERANCE);
    let changed = found.pixels().zip(stored.pixels()).filter(differs).count();
    assert!(
        (0..=MAX_CHANGED_PIXELS).contains(&changed),
        "{changed} pixels differ from {file:?}; if they should, run this again with {REMAKE}=1"
    );
}

/// The scene's pictures, which are all `print.png`: four coloured squares and a clear corner.
fn with_print(scene: &Scene) -> Pictures {
    let folder = tempfile::tempdir().unwrap();
    let pixel = |x: u32, y: u32| [60 + 190 * (x / 16) as u8, 200, 40 + 200 * (y / 16) as u8, 255 * u8::from(x + y > 8)];
    RgbaImage::from_fn(32, 32, |x, y| pixel(x, y).into()).save(folder.path().join("print.png")).unwrap();
    Pictures::load(scene, folder.path()).unwrap()
}

fn outline(data: &str) -> Vec<Particle> {
    filling(BezPath::from_svg(data).unwrap())
}

/// A strand that a stroke carries along `curve`, and that passes over others in its second half.
fn strand(curve: CubicBez, width: f64, layer: u8) -> Vec<Particle> {
    let particles = (0..200).flat_map(|row| (-8..=8).map(move |column| (row, column))).map(|(row, column)| {
        let t = f64::from(row) / 200.0;
        let (heading, girth) = (direction(curve.deriv().eval(t).to_vec2()), (4.0 * t * (1.0 - t)).sqrt());
        let at = curve.eval(t) + heading.turn_90() * (f64::from(column) / 16.0 * width * girth);
        Particle {
            id: 1 << 40 | u64::from(layer) << 20 | (17 * row + column + 8) as u64,
            position: [at.x as f32, at.y as f32],
            velocity: [heading.x, heading.y].map(|part| 900.0 * part as f32),
            weight: (girth * width * curve.deriv().eval(t).to_vec2().length() / (3200.0 * 9.0)) as f32,
            age: 1.0,
            role: Role::Strand,
            layer: if t > 0.4 { layer } else { 0 },
            ..Particle::default()
        }
    });
    particles.collect()
}

/// A pool with a splash and a wave that strikes a rock; two strands that cross; gobs and spray.
fn liquid() -> Record {
    let mut particles = outline(
        "M0 540 V380 H90 C130 380 130 330 105 270 C150 300 150 400 230 400 C310 400 310 300 355 275 \
         C330 330 330 380 380 380 H680 C740 380 760 320 800 300 C830 300 840 330 840 400 V540 Z",
    );
    for particle in &mut particles {
        let [x, y] = particle.position;
        let height = ((400.0 - y) / 100.0).max(0.0);
        (particle.age, particle.landed) = (2.0, 1.0);
        if x < 380.0 {
            particle.velocity = [2.5 * (x - 230.0) * height, -350.0 * height];
        } else if x > 700.0 {
            (particle.velocity, particle.impact) = ([60.0, -200.0 * height], 5.0 * (x - 700.0));
            particle.froth = 2.0 * particle.impact;
        }
    }
    particles.extend(strand(CubicBez::new((330.0, 200.0), (500.0, 40.0), (700.0, 60.0), (930.0, 130.0)), 56.0, 1));
    particles.extend(strand(CubicBez::new((560.0, 320.0), (700.0, 260.0), (780.0, 160.0), (760.0, 10.0)), 44.0, 0));
    for (centre, radius) in [((70.0, 70.0), 20.0), ((180.0, 50.0), 12.0), ((280.0, 90.0), 7.0)] {
        let flying = |particle| Particle { velocity: [500.0, -200.0], age: 1.0, role: Role::Gob, ..particle };
        particles.extend(filling(Circle::new(centre, radius)).into_iter().map(flying));
    }
    particles.extend((0..400).map(|index| {
        let number = |which: u64| random::unit(index, which);
        Particle {
            id: 1 << 41 | index,
            position: [20.0 + 280.0 * number(0), 120.0 + 130.0 * number(1)],
            velocity: [1200.0 * (number(0) - 0.5), -500.0 * number(2)],
            weight: 1.0,
            alone: 0.02 + 0.5 * number(3),
            ..Particle::default()
        }
    }));
    let up = [0.0, -1.0];
    let plunge = Impact {
        id: 1,
        at: [230.0, 380.0],
        normal: up,
        axis: up,
        width: 90.0,
        speed: 900.0,
        age: 0.2,
        ..Impact::default()
    };
    Record { impacts: vec![plunge], ..Record::of_liquid(FRAME, SPACING, particles) }
}

fn rock() -> Value {
    json!([{ "kind": "obstacle", "path": "M840 540 V330 L880 280 L960 300 V540 Z", "visible": true }])
}

fn drawing_of(scene: &Scene, record: Record) -> Drawing {
    render::draw(scene, &with_print(scene), FRAME.into(), &Records::Take(vec![Arc::new(record)]))
}

#[test]
fn each_cel_style() {
    for style in ["anime water", "flat cartoon", "ink", "lava", "slime", "pixel art"] {
        let scene = stage(json!({ "cel": { "style": style } }), rock());
        let drawing = drawing_of(&scene, liquid());
        assert_as_stored(&format!("cel {style}"), &scene, &drawing);
        // The picture must have something of each kind of mark.
        let names: Vec<&str> = drawing.layers.iter().map(|layer| layer.name.as_str()).collect();
        let kinds = [
            "drops",
            "fill",
            "depths",
            "shadow",
            "rim",
            "flow lines",
            "cast shadow",
            "foam",
            "glints",
            "line",
            "far splash",
            "near splash",
        ];
        let has = |kind: &&str| names.contains(&&*format!("water {kind}"));
        assert!(style != "anime water" || kinds.iter().all(has), "{names:?}");
    }
}

#[test]
fn each_other_look() {
    for kind in LookKind::ALL.into_iter().filter(|&kind| kind != LookKind::Cel) {
        let scene = stage(json!({ "kind": kind }), rock());
        assert_as_stored(kind.name(), &scene, &drawing_of(&scene, liquid()));
    }
}

#[test]
fn the_dissolve() {
    let mut scene = stage(json!({}), rock());
    scene.notes.dissolve = 0.4.into();
    assert_as_stored("dissolve", &scene, &drawing_of(&scene, liquid()));
}

#[test]
fn solids_and_artwork() {
    let shapes = json!([{ "path": "M620 60 h260 v240 h-260 z", "color": "#c02040" },
                        { "path": "M680 120 h140 l-70 150 z", "color": "#ffe000c0" }]);
    let elements = json!([
        { "kind": "float", "path": "M80 330 h220 l-40 90 h-140 z" },
        { "kind": "obstacle", "path": "M400 540 L470 300 L560 360 L600 540 Z", "visible": true, "color": "#608050" },
        { "kind": "obstacle", "path": "M60 80 Q200 260 380 120", "thickness": 18, "visible": true },
        { "kind": "obstacle", "path": "M700 380 h90 v160 h-90 z" },
        { "kind": "target", "path": "M620 60 h260 v240 h-260 z", "artwork": { "reveal": 0.6, "shapes": shapes } },
    ]);
    let scene = stage(json!({}), elements);
    let (home, centre) = ([190.0, 370.0], [200.0, 400.0]);
    let float =
        FloatPose { key: scene.elements[0].id.key(), home, centre, rotation: 12.0, velocity: [0.0; 2], spin: 0.0 };
    let gathered = outline("M620 60 h260 v240 h-260 z").into_iter().map(|one| Particle { role: Role::Gathered, ..one });
    let particles = gathered.chain(outline("M0 420 H700 V540 H0 Z M790 420 H960 V540 H790 Z")).collect();
    assert_as_stored(
        "solids",
        &scene,
        &drawing_of(&scene, Record { floats: vec![float], ..liquid().with_particles(particles) }),
    );
}

#[test]
fn each_shape_of_particle() {
    let emitter = |shape: &str| {
        let look = json!({ "shape": shape, "picture": "print.png", "turns": true, "blend": true, "sizes": [1, 0.6],
                           "colors": [["#ffd040", "#e03020"], ["#40c0ff"]], "tail": 0.15, "twinkle": 0.2,
                           "halo": if shape.starts_with('s') { 0.3 } else { 0.0 }, "roundness": 0.8, "ink_width": 2 });
        json!({ "kind": "emitter", "at": [0, 0], "look": look })
    };
    let scene = stage(json!({}), ["dot", "streak", "star", "bubble", "bird", "walker", "sprite"].map(emitter).into());
    let mut record = Record { frame: FRAME, ..Record::default() };
    for (element, row) in scene.elements.iter().zip(0..) {
        let particle = |id: u16| {
            let facing = Pair::new(4.0 - f32::from(id), 2.0).normalize();
            ParticleSnapshot {
                id: id.into(),
                position: Pair::new(70.0 + 115.0 * f32::from(id), 45.0 + 75.0 * row as f32),
                velocity: 400.0 * facing,
                facing,
                turn: f32::from(id),
                radius: 20.0,
                age: 0.1 + 0.12 * f32::from(id),
                life: 1.0,
                family: if id % 3 == 2 { u16::MAX } else { 0 },
            }
        };
        let swarm = Swarm { emitter: element.id.clone(), particles: (0..8).map(particle).collect() };
        record.particle_systems.swarms.push(swarm);
    }
    assert_as_stored("particles", &scene, &drawing_of(&scene, record));
}

#[test]
fn each_sort_and_pattern_of_cloth() {
    let sheet = |(index, pattern): (usize, &str)| {
        let path = format!("M{} {} h170 v130 h-170 z", 30 + 235 * (index % 4), 25 + 170 * (index / 4));
        let look =
            if index < 7 { json!({ "pattern": pattern, "pattern_size": 40 }) } else { json!({ "picture": pattern }) };
        json!({ "kind": "cloth", "path": path, "detail": 14, "look": look })
    };
    let patterns = ["plain", "stripes", "bands", "waves", "checks", "dots", "hem", "print.png"];
    let mut elements: Vec<Value> = patterns.into_iter().enumerate().map(sheet).collect();
    elements.extend([
        json!({ "kind": "cloth", "sort": "rope", "path": "M40 400 h400", "width": 22 }),
        json!({ "kind": "cloth", "sort": "rope", "path": "M40 480 h400", "width": 22, "look": { "pattern": "stripes" } }),
        json!({ "kind": "cloth", "sort": "hair", "path": "M540 420 Q700 390 900 470", "width": 34, "locks": 5 }),
    ]);
    let scene = stage(json!({}), elements.into());
    // The first frame has the cloth as it was cut. It is folded here by a formula.
    let mut record = Record { frame: FRAME, ..Simulation::new(Arc::new(scene.clone())).unwrap().record() };
    for drape in &mut record.cloth.drapes {
        for (point, print) in drape.points.iter_mut().zip(&drape.weave.print) {
            let (sin, cos) = libm::sincosf(9.0 * print.x + 2.0 * print.y.min(1.0));
            let fold = if drape.weave.strands.is_empty() { 32.0 * print.y } else { 0.0 };
            let wetness = f32::from(print.y > 0.8 && print.x < 0.4);
            *point = Vec4::new(point.x + fold * cos, point.y + 9.0 * sin, fold * sin, wetness);
        }
    }
    assert_as_stored("cloth", &scene, &drawing_of(&scene, record));
}

#[test]
fn bones_and_skins() {
    let bend = |degrees: f64| json!({ "keys": [{ "frame": 1, "value": 0 }, { "frame": FRAME, "value": degrees }] });
    let limb = |y: u32, skin: Value| {
        let [upper, lower] = [0, 1].map(|index| format!("{y}-{index}"));
        let mut limb = vec![
            json!({ "id": upper, "kind": "bone", "path": format!("M60 {y} h220"), "thickness": 50, "visible": skin.is_null() }),
            json!({ "id": lower, "kind": "bone", "path": format!("M280 {y} h200"), "thickness": 36, "visible": skin.is_null(),
                    "attach": upper, "rotation": bend(-25.0) }),
        ];
        limb.extend(skin.as_object().cloned().map(|mut skin| {
            let path = format!("M50 {} h440 v70 h-440 z", y - 35);
            skin.extend(json!({ "kind": "skin", "path": path, "attach": upper }).as_object().unwrap().clone());
            skin.into()
        }));
        limb
    };
    let piston = json!({ "kind": "bone", "path": "M620 120 l200 90", "thickness": 60, "slide": 70,
                         "paint": { "color": "#60a0c0", "line": 5, "front": true } });
    let limbs =
        [limb(120, Value::Null), limb(290, json!({})), limb(460, json!({ "picture": "print.png" })), vec![piston]];
    let scene = stage(json!({}), limbs.concat().into());
    let particles = outline("M400 160 H860 V230 H400 Z");
    assert_as_stored("rigs", &scene, &drawing_of(&scene, liquid().with_particles(particles)));
}
