//! A placed effect is its own scene's drawing, wherever and whenever it is put.

use std::path::Path;
use std::sync::Arc;

use image::{RgbaImage, imageops};
use kurbo::{Point, Rect};
use serde_json::{Value, json};

use crate::look::perspective::Perspective;
use crate::look::tests::scene_of;
use crate::look::{Drawing, Part, Pass, View, raster};
use crate::render::effects::{EffectError, EffectTakes};
use crate::render::{self, PictureCache, Records, Renderer, sides};
use crate::scene::frames::Frames;
use crate::scene::{Frame, Scene};
use crate::take::fork::{Fork, Stopped};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// A blob that falls into a pool and dissolves, on a canvas of 100 x 120.
fn splash() -> Value {
    json!({ "canvas": { "width": 100, "height": 120, "frames": 10 }, "world": { "cell": 4, "margin": 40 },
        "elements": [{ "kind": "body", "path": "M0 95 H100" }, { "kind": "body", "path": "M30 40 h30 v25 h-30 z" }],
        "notes": { "dissolve": { "keys": [{ "frame": 7, "value": 0 }, { "frame": 12, "value": 1 }] } } })
}

/// A square of 20 at the top left, which moves 2 pixels rightwards on each of its 12 frames.
fn square(color: &str) -> Value {
    let offset =
        json!({ "keys": [{ "frame": 1, "value": [0, 0], "ease": "linear" }, { "frame": 13, "value": [24, 0] }] });
    json!({ "canvas": { "width": 60, "height": 20, "frames": 12 }, "elements": [
        { "kind": "skin", "path": "M0 0 h20 v20 h-20 z", "offset": offset, "paint": { "color": color, "line": 0, "shading": 0 } }] })
}

fn placed(of: &str, fields: Value) -> Value {
    merged(json!({ "kind": "effect", "of": of }), fields)
}

fn shot(elements: Value, effects: Value) -> Value {
    json!({ "canvas": { "width": 240, "height": 160, "frames": 24 }, "world": { "gravity": [0, 0], "margin": 20 },
        "elements": elements, "effects": effects })
}

struct Screen {
    renderer: Renderer,
    takes: EffectTakes,
}

impl Screen {
    fn of(document: Value) -> Self {
        Self::sharing(document, &EffectTakes::default())
    }

    fn sharing(document: Value, takes: &EffectTakes) -> Self {
        let renderer = Renderer::new(Arc::new(scene_of(document)), Path::new(""), &PictureCache::default());
        Self { renderer: renderer.with_takes(takes), takes: takes.clone() }
    }

    fn scene(&self) -> &Arc<Scene> {
        self.renderer.scene()
    }

    fn from(&self, time: f64, records: &Records) -> Drawing {
        self.renderer.draw(time, records, &self.renderer.play(time, records, &|| false).unwrap())
    }

    fn drawing(&self, time: f64) -> Drawing {
        let reel = Fork::from_start(self.scene().clone()).reel(|| false).unwrap();
        let records: Result<_, Stopped> = render::window(self.scene(), time).map(reel).collect();
        self.from(time, &Records::Take(records.unwrap()))
    }

    fn looped(&self, [first, last]: [Frame; 2], times: &[f64]) -> Vec<RgbaImage> {
        let mut reel = Fork::from_start(self.scene().clone()).reel(|| false).unwrap();
        let record = |frame| Ok::<_, crate::take::cycle::LoopTooLarge>(reel(frame).unwrap());
        let cycle = render::close_loop(self.scene(), &Frames::between(first, last), record).unwrap();
        let draw = |&time: &f64| self.from(time, &Records::looped(&cycle));
        times.iter().map(|time| raster(&draw(time), &self.view())).collect()
    }

    fn view(&self) -> View {
        View::whole(&self.scene().canvas, 1.0)
    }

    fn picture(&self, time: f64) -> RgbaImage {
        raster(&self.drawing(time), &self.view())
    }
}

/// The box round all that is painted at least half.
fn painted(picture: &RgbaImage) -> Option<Rect> {
    let pixels = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 127);
    pixels.map(|(x, y, _)| Rect::from_origin_size((f64::from(x), f64::from(y)), (1.0, 1.0))).reduce(|a, b| a.union(b))
}

/// The mean difference in alpha.
fn unlike(one: &RgbaImage, other: &RgbaImage) -> f64 {
    let sum: u32 = one.pixels().zip(other.pixels()).map(|(one, other)| u32::from(one[3].abs_diff(other[3]))).sum();
    f64::from(sum) / f64::from(one.width() * one.height())
}

#[test]
fn an_effect_is_the_same_drawings_later_and_elsewhere_and_stays_within_its_walls() {
    let alone = Screen::of(splash());
    let elements = json!([placed("hit", json!({ "offset": [70, 30], "active": [5, 24] }))]);
    let shot = Screen::of(shot(elements, json!({ "hit": splash() })));
    for own in [1.0, 5.5, 9.0] {
        let (wanted, found) = (alone.picture(own), shot.picture(own + 4.0));
        assert!(unlike(&wanted, &imageops::crop_imm(&found, 70, 30, 100, 120).to_image()) < 0.05, "{own}");
        assert_eq!(painted(&found), painted(&wanted).map(|area| area + kurbo::Vec2::new(70.0, 30.0)));
    }
    assert_eq!([4.0, 15.0].map(|time| painted(&shot.picture(time))), [None; 2]);
}

#[test]
fn it_is_turned_scaled_and_mirrored_about_its_pivot_and_carried_by_a_bone() {
    let area = |fields: Value| {
        let bone = json!({ "id": "arm", "kind": "bone", "path": "M0 0 h9", "visible": false, "offset": [10, 20] });
        let fields = merged(json!({ "pivot": [30, 20], "offset": [70, 60] }), fields);
        painted(
            &Screen::of(shot(json!([bone, placed("box", fields)]), json!({ "box": square("#ff0000") }))).picture(2.0),
        )
    };
    assert_eq!(area(json!({})), Some(Rect::new(72.0, 60.0, 92.0, 80.0)));
    assert_eq!(area(json!({ "mirror": true })), Some(Rect::new(108.0, 60.0, 128.0, 80.0)));
    assert_eq!(area(json!({ "scale": 0.5 })), Some(Rect::new(86.0, 70.0, 96.0, 80.0)));
    assert_eq!(area(json!({ "rotation": 90, "mirror": true })), Some(Rect::new(100.0, 88.0, 120.0, 108.0)));
    assert_eq!(area(json!({ "attach": "arm" })), Some(Rect::new(82.0, 80.0, 102.0, 100.0)));
    assert_eq!(area(json!({ "muted": true })), None);
}

#[test]
fn a_depth_takes_its_pivot_across_the_plane() {
    let fields = json!({ "pivot": [10, 20], "offset": [100, 50], "depth": 100 });
    let mut document = shot(json!([placed("box", fields)]), json!({ "box": square("#ff0000") }));
    document["canvas"]["tilt"] = json!(20);
    let (found, view) = (painted(&Screen::of(document).picture(1.0)).unwrap(), Perspective::new(20.0, 240.0));
    assert!(Point::new(found.center().x, found.y1).distance(view.project(Point::new(110.0, 70.0), 100.0)) < 1.0);
    assert!((found.width() - 20.0 * view.scale(100.0)).abs() < 1.0);
}

#[test]
fn an_effect_inside_another_takes_both_placements_and_both_clocks() {
    let inner = placed("box", json!({ "offset": [40, 0], "speed": 4 }));
    let slow = json!({ "canvas": { "fps": 12 }, "elements": [inner] });
    let elements = json!([placed("slow", json!({ "scale": 2, "active": [3, 24] }))]);
    let shot = Screen::of(shot(elements, json!({ "slow": slow, "box": square("#ff0000") })));
    // A 24th of a second on, at four times the speed, the square has moved for four of its frames.
    assert_eq!(painted(&shot.picture(4.0)), Some(Rect::new(96.0, 0.0, 136.0, 40.0)));
}

#[test]
fn a_hundred_placements_cost_one_simulation_and_moving_them_costs_none() {
    let crowd = |shift: f64, effect: Value| {
        let one = |index: i32| json!({ "offset": [shift + f64::from(index), 0], "active": [1 + index % 3, 24] });
        shot(Value::from_iter((0..100).map(|index| placed("hit", one(index)))), json!({ "hit": effect }))
    };
    let first = Screen::of(crowd(0.0, splash()));
    first.drawing(5.0);
    assert_eq!(first.takes.frames_made(), 5);
    Screen::sharing(crowd(9.0, merged(splash(), json!({ "notes": { "dissolve": 0.2 } }))), &first.takes).drawing(4.0);
    assert_eq!(first.takes.frames_made(), 5);
}

#[test]
fn another_seed_gives_another_splash() {
    let crown = json!({ "canvas": { "width": 240, "height": 160 },
        "elements": [{ "kind": "splash", "at": [120, 150], "size": 40 }] });
    for effect in [splash(), crown] {
        let seeded = |seed| shot(json!([placed("hit", json!({ "seed": seed }))]), json!({ "hit": effect }));
        let [one, other, again] = [0, 1, 1].map(|seed| Screen::of(seeded(seed)).picture(7.0));
        assert!(one != other && other == again);
    }
}

#[test]
fn liquid_goes_on_past_an_open_edge_and_has_worn_away_before_its_world_ends() {
    let edges = json!({ "right": "open" });
    let thrown = json!({ "canvas": { "width": 60, "height": 60, "frames": 24 },
        "world": { "cell": 4, "margin": 120, "gravity": [0, 0], "edges": edges },
        "elements": [{ "kind": "body", "path": "M20 20 h20 v20 h-20 z", "velocity": [240, 0] }] });
    let shot = Screen::of(shot(json!([placed("thrown", json!({}))]), json!({ "thrown": thrown })));
    assert!(painted(&shot.picture(7.0)).is_some_and(|area| area.x0 > 60.0 && area.width() > 18.0));
    assert_eq!(painted(&shot.picture(15.0)), None);
}

#[test]
fn liquid_that_will_fall_back_is_drawn_however_far_it_flies() {
    let tossed = json!({ "canvas": { "width": 60, "height": 60 }, "world": { "cell": 4, "margin": 20, "gravity": [0, 800] },
        "elements": [{ "kind": "body", "path": "M20 20 h20 v20 h-20 z", "velocity": [0, -400] }] });
    let shot = Screen::of(shot(json!([placed("up", json!({ "offset": [0, 100] }))]), json!({ "up": tossed })));
    // After half a second its top has risen 400² / (2 · 800) pixels, less up to half a frame's travel.
    let area = painted(&shot.picture(13.0)).unwrap();
    assert!((20.0..29.0).contains(&area.y0) && area.height() > 16.0, "{area}");
}

#[test]
fn an_effect_keeps_its_corrections() {
    let grab = json!({ "frame": 2, "at": [45, 52], "by": [20, -25], "radius": 30 });
    let sculpted = merged(splash(), json!({ "notes": { "sculpts": [grab] } }));
    let shot = Screen::of(shot(json!([placed("hit", json!({ "active": [4, 24] }))]), json!({ "hit": sculpted })));
    let found = imageops::crop_imm(&shot.picture(4.0), 0, 0, 100, 120).to_image();
    assert!(unlike(&found, &Screen::of(sculpted).picture(1.0)) < 0.05);
    assert!(unlike(&found, &Screen::of(splash()).picture(1.0)) > 5.0);
}

#[test]
fn an_effect_rides_on_a_float_between_frames_too() {
    let raft = json!({ "id": "raft", "kind": "float", "path": "M20 60 h30 v20 h-30 z", "velocity": [480, 0], "visible": false });
    let shot = Screen::of(shot(
        json!([raft, placed("box", json!({ "attach": "raft" }))]),
        json!({ "box": square("#ff0000") }),
    ));
    assert_eq!(painted(&shot.picture(3.5)).map(|area| area.x0), Some(2.5 * (20.0 + 2.0)));
}

/// A red effect over a green rig, blue liquid, and a green rig that is in front of that.
fn overlapping(behind: &str) -> Screen {
    let rock = json!({ "kind": "skin", "path": "M100 40 h60 v60 h-60 z", "solid": false,
        "paint": { "color": "#00ff00", "line": 0, "front": true, "shading": 0 } });
    let back_rig = json!({ "kind": "skin", "path": "M0 40 h30 v60 h-30 z", "solid": false,
        "paint": { "color": "#00ff00", "line": 0, "shading": 0 } });
    let water = json!({ "kind": "body", "path": "M50 40 h80 v60 h-80 z" });
    let effect = placed("box", json!({ "scale": 9, "behind": behind }));
    let mut document = shot(json!([effect, water, rock, back_rig]), json!({ "box": square("#ff0000") }));
    document["liquids"] = json!([{ "look": { "kind": "squares", "squares": { "color": "#0000ff" } } }]);
    Screen::of(document)
}

#[test]
fn it_lies_behind_what_it_says_and_in_front_of_the_rest() {
    // Over the rig behind the liquid, the liquid, and the rig in front.
    let seen = |picture: &RgbaImage| [15, 70, 145].map(|x| picture.get_pixel(x, 70).0);
    for (behind, wanted) in [
        ("nothing", [RED, RED, RED]),
        ("solids", [RED, RED, GREEN]),
        ("liquid", [RED, BLUE, GREEN]),
        ("rigs", [GREEN, BLUE, GREEN]),
    ] {
        assert_eq!(seen(&overlapping(behind).picture(1.0)), wanted, "{behind}");
    }
    let hindmost = overlapping("character");
    let [back, front] = sides::split(&hindmost.drawing(1.0), &hindmost.view());
    assert_eq!((seen(&front), front.get_pixel(70, 10)[3], back.get_pixel(70, 10).0), ([GREEN, BLUE, GREEN], 0, RED));
}

#[test]
fn the_base_and_the_effects_passes_stack_up_to_the_picture() {
    let water = json!({ "kind": "body", "path": "M50 40 h80 v60 h-80 z" });
    let elements = json!([
        placed("b", json!({ "offset": [40, 30], "scale": 2, "behind": "liquid" })),
        placed("b", json!({ "offset": [90, 50], "scale": 2.3 })),
        placed("a", json!({ "offset": [110, 70], "scale": 2, "rotation": 20 })),
        water,
    ]);
    let shot = Screen::of(shot(elements, json!({ "a": square("#ff000080"), "b": square("#00ff00") })));
    let (drawing, mut stacked) = (shot.drawing(1.0), RgbaImage::new(240, 160));
    for part in [Part::Base, Part::Effect("a".into()), Part::Effect("b".into())] {
        let pass = raster(&drawing, &View { part, ..shot.view() });
        assert!(painted(&pass).is_some());
        imageops::overlay(&mut stacked, &pass, 0, 0);
    }
    let premultiplied = |pixel: &image::Rgba<u8>| pixel.0.map(|level| u32::from(level) * u32::from(pixel[3]) / 255);
    for (found, wanted) in stacked.pixels().zip(shot.picture(1.0).pixels()) {
        let mut channels = premultiplied(found).into_iter().zip(premultiplied(wanted));
        assert!(channels.all(|(found, wanted)| found.abs_diff(wanted) <= 6), "{found:?} for {wanted:?}");
    }
}

#[test]
fn an_effect_that_runs_over_the_end_of_a_loop_comes_round() {
    let late = shot(json!([placed("box", json!({ "active": [9, 24] }))]), json!({ "box": square("#ff0000") }));
    let lefts = Screen::of(late).looped([1, 14], &[9.0, 14.0, 1.0, 6.0, 7.0]);
    let lefts = Vec::from_iter(lefts.iter().map(|picture| painted(picture).map(|area| area.x0)));
    assert_eq!(lefts, [Some(0.0), Some(10.0), Some(12.0), Some(22.0), None]);
}

#[test]
fn an_effect_that_loops_plays_for_as_long_as_it_is_placed_and_fits_the_shots_loop() {
    let tap = json!({ "canvas": { "width": 60, "height": 100, "frames": 20 },
        "world": { "cell": 4, "margin": 10, "edges": { "bottom": "open" } }, "export": { "loop": true, "frames": "11-18" },
        "elements": [{ "kind": "source", "at": [30, 15], "radius": 8, "velocity": [0, 200] }] });
    let shot = Screen::of(shot(json!([placed("tap", json!({}))]), json!({ "tap": tap })));
    let first = shot.picture(1.0);
    assert!(painted(&first).is_some_and(|area| area.y1 > 90.0) && shot.picture(17.0) == first);
    // Two laps of 8 frames are slowed to fill 18.
    let [start, halfway, next] = &shot.looped([1, 18], &[1.0, 10.0, 2.0])[..] else { unreachable!() };
    assert!(*start == first && *halfway == first && *next != first);
}

#[test]
fn loops_within_loops_that_would_multiply_an_effect_past_the_limit_are_refused() {
    // It lasts 30 laps of its holder, so it shows there 30 times over.
    let lap = |of: &str| {
        json!({ "canvas": { "width": 20, "height": 20, "frames": 2 }, "export": { "loop": true },
            "elements": [placed(of, json!({ "active": [2, 61], "speed": 0.1 }))] })
    };
    let count = |outermost: &str| {
        let effects = json!({ "a": lap("b"), "b": lap("c"), "c": lap("box"), "box": square("#ff0000") });
        let screen = Screen::of(shot(json!([placed(outermost, json!({}))]), effects));
        screen.renderer.play(1.0, &Records::Take(Vec::new()), &|| false).map(drop)
    };
    assert!(count("b").is_ok() && matches!(count("a"), Err(EffectError::TooMany)));
}

#[test]
fn pixel_art_keeps_the_size_of_its_pixels_and_the_shots_grid() {
    let art = merged(splash(), json!({ "liquids": [{ "look": { "cel": { "pixel": 4 } } }] }));
    let fields = |turned: bool| {
        let (scale, rotation) = if turned { (0.7, 25) } else { (1.0, 0) };
        shot(
            json!([placed("art", json!({ "offset": [61, 18.5], "scale": scale, "rotation": rotation }))]),
            json!({ "art": art }),
        )
    };
    let turned = Screen::of(fields(true));
    let (drawing, picture) = (turned.drawing(5.0), turned.picture(5.0));
    assert!(drawing.layers.iter().any(|layer| layer.pass == Pass::Line) && painted(&picture).is_some());
    assert!(picture.enumerate_pixels().all(|(x, y, pixel)| pixel == picture.get_pixel(x / 4 * 4, y / 4 * 4)));
    let moved = imageops::crop_imm(&Screen::of(fields(false)).picture(5.0), 60, 20, 100, 120).to_image();
    assert!(unlike(&moved, &Screen::of(art).picture(5.0)) < 0.5);
}
