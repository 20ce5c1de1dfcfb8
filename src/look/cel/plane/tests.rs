//! The view from above, measured on its pixels.

use std::sync::Arc;

use image::RgbaImage;
use kurbo::{Affine, Circle, Point, Rect, Shape};
use serde_json::{Value, json};

use super::columns::Columns;
use crate::assets::Pictures;
use crate::look::perspective::Perspective;
use crate::look::tests::{area, filling, is_near, painted, record, scene_of};
use crate::look::{Drawing, Pass, Subject, View, draw, plane_level, raster};
use crate::scene::{Edge, Scene, color::Color, style::Style};
use crate::take::impact::{Impact, ImpactKind};
use crate::take::record::{Particle, Record};

fn tilted(tilt: f64, elements: Value) -> Scene {
    let mut scene = scene_of(json!({ "canvas": { "width": 640, "height": 360 }, "elements": elements }));
    scene.canvas.tilt = tilt;
    scene
}

fn drawn(scene: &Scene, record: Arc<Record>) -> Drawing {
    draw(scene, &Pictures::default(), 1, &[record])
}

fn only(scene: &Scene, drawing: &Drawing, name: &str) -> RgbaImage {
    let layers = drawing.layers.iter().filter(|layer| layer.name == name).cloned().collect();
    painted(scene, &Drawing { layers, ..Drawing::default() })
}

fn extent(picture: &RgbaImage) -> Rect {
    let inked = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 127);
    let squares = inked.map(|(x, y, _)| Rect::from_origin_size((f64::from(x), f64::from(y)), (1.0, 1.0)));
    squares.reduce(|all, one| all.union(one)).unwrap_or_default()
}

fn lake() -> Vec<Particle> {
    filling(Rect::new(0.0, 240.0, 640.0, 360.0))
}

fn splash(age: f64) -> Arc<Record> {
    let up = [0.0, -1.0];
    let impact = Impact {
        at: [320.0, 240.0],
        normal: up,
        axis: up,
        width: 30.0,
        speed: 120.0,
        age,
        is_placed: true,
        ..Impact::default()
    };
    Arc::new(Record { impacts: vec![impact], ..Record::default() })
}

#[test]
fn a_patch_with_no_limit_to_its_slack_is_a_circle() {
    let columns = Columns::across(400.0, 2.0);
    let slack = Vec::from_iter((0..200).map(|column| if (51..150).contains(&column) { 1e6 } else { 0.0 }));
    for (column, reach) in columns.reaches(&slack, Perspective::default()).into_iter().enumerate() {
        let circle = (1e4 - (columns.x(column) - 201.0).powi(2)).max(0.0).sqrt();
        assert!((reach - circle).abs() < 0.1, "{column}: {reach} against {circle}");
    }
}

#[test]
fn a_lake_fills_the_foreground_and_hides_its_cavity_and_its_horizon_holds_still() {
    let (scene, cavity) = (tilted(20.0, json!([])), Circle::new((320.0, 240.0), 45.0));
    let thrown = |particle: Particle| match cavity.contains(crate::look::position(&particle)) {
        true => Particle { position: [particle.position[0], particle.position[1] - 220.0], flown: 1.0, ..particle },
        false => particle,
    };
    let [calm, struck] = [lake(), lake().into_iter().map(thrown).collect()].map(|it| drawn(&scene, record(it)));
    let plane = extent(&only(&scene, &calm, "water plane"));
    assert!(plane.y0 < 150.0 && plane.y1 == 360.0 && plane.width() == 640.0, "{plane:?}");
    assert!((extent(&only(&scene, &struck, "water plane")).y0 - plane.y0).abs() <= 1.0);
    assert_eq!(area(&only(&scene, &calm, "water line")), 0.0);
    assert!(extent(&only(&scene, &struck, "water line")).y1 < 240.0);
    assert!(painted(&scene, &struck).enumerate_pixels().all(|(_, y, pixel)| y < 160 || pixel[3] == 255));
    let level = plane_level(&scene, 1, &record(lake()), Point::new(100.0, 180.0)).unwrap();
    assert!((level - 240.0).abs() < 4.0 && plane_level(&scene, 1, &record(lake()), Point::new(100.0, 20.0)).is_none());
}

#[test]
fn the_horizon_of_a_sea_holds_still_while_a_wave_carries_liquid_away() {
    let mut scene = tilted(20.0, json!([{ "kind": "body", "path": "M0 240 H640" }]));
    (scene.world.edges.left, scene.world.edges.right) = (Edge::Sea, Edge::Sea);
    let horizon = |scene: &Scene, liquid| extent(&only(scene, &drawn(scene, record(liquid)), "water plane")).y0;
    let [calm, ebbed] = [lake(), filling(Rect::new(0.0, 260.0, 640.0, 360.0))].map(|it| horizon(&scene, it));
    assert!((calm - ebbed).abs() <= 1.0, "{calm} {ebbed}");
    assert!((calm - horizon(&tilted(20.0, json!([])), lake())).abs() <= 4.0, "{calm}");
}

/// The area of the layer `name` when `impacts` have struck a lake.
fn on_a_lake(impacts: Vec<Impact>, name: &str) -> f64 {
    let (scene, record) = (tilted(20.0, json!([])), Record { impacts, ..Record::clone(&record(lake())) });
    area(&only(&scene, &drawn(&scene, record.into()), name))
}

fn dive(age: f64) -> Impact {
    Impact { is_placed: false, width: 50.0, speed: 500.0, ..splash(age).impacts[0] }
}

#[test]
fn a_heavy_plunge_leaves_white_water_that_thins_away_and_a_drop_leaves_none() {
    let [first, full, thin, last] = [0.02, 1.0, 3.1, 3.58].map(|age| on_a_lake(vec![dive(age)], "water plane lace"));
    assert!(first < 5.0 && full > 1000.0 && thin < 0.5 * full && last < 5.0, "{first} {full} {thin} {last}");
    assert_eq!(on_a_lake(vec![Impact { width: 8.0, ..dive(1.0) }], "water plane lace"), 0.0);
}

#[test]
fn the_hidden_jet_of_a_crater_leaves_no_mark_where_it_falls_back_but_a_second_blow_does() {
    let rings = |later: &[Impact]| on_a_lake([&[dive(2.0)], later].concat(), "water rings");
    let jet = Impact { id: 2, width: 20.0, speed: 150.0, ..dive(0.2) };
    assert_eq!(rings(&[jet]), rings(&[]));
    assert!(rings(&[Impact { speed: 500.0, ..jet }]) > rings(&[]));
    assert!(rings(&[Impact { at: [100.0, 240.0], ..jet }]) > rings(&[]));
}

#[test]
fn the_lips_of_a_crater_are_hidden_while_its_crown_stands_for_them_but_not_what_a_source_throws() {
    let scene = tilted(20.0, json!([]));
    let lips = [250.0, 370.0].map(|x| filling(Rect::new(x, 200.0, x + 20.0, 240.0))).concat();
    let shown = |impacts: Vec<Impact>, age: f32| {
        let curl = filling(Rect::new(370.0, 180.0, 420.0, 200.0));
        let curl = curl.into_iter().map(|particle| Particle { age, flown: 0.2, launch: [0.0, -200.0], ..particle });
        let record = Record { impacts, ..Record::clone(&record([lake(), lips.clone(), curl.collect()].concat())) };
        area(&only(&scene, &drawn(&scene, record.into()), "water fill"))
    };
    let [bare, crowned, fountain] = [shown(vec![], 5.0), shown(vec![dive(0.4)], 5.0), shown(vec![dive(0.4)], 0.2)];
    assert!(bare > 300.0 && crowned == 0.0 && fountain > 100.0, "{bare} {crowned} {fountain}");
}

#[test]
fn a_crown_on_the_slope_of_a_wave_stands_upright_on_the_plane() {
    let scene = tilted(20.0, json!([]));
    let [level, sloping] = [[0.0, -1.0], [0.6, -0.8]].map(|normal| {
        let plunge = Impact { is_placed: false, speed: 500.0, normal, axis: normal, ..splash(0.15).impacts[0] };
        painted(&scene, &drawn(&scene, Record { impacts: vec![plunge], ..Record::clone(&record(lake())) }.into()))
    });
    assert!(level.pixels().zip(sloping.pixels()).filter(|(one, other)| one != other).count() < 50);
}

#[test]
fn a_drink_is_an_ellipse_as_wide_as_its_glass_and_as_tall_as_the_tilt_says() {
    for tilt in [15.0, 35.0] {
        let scene = tilted(tilt, json!([{ "kind": "obstacle", "path": "M240 100 V300 H400 V100", "thickness": 4 }]));
        let drawing = drawn(&scene, record(filling(Rect::new(243.0, 180.0, 397.0, 297.0))));
        let plane = extent(&only(&scene, &drawing, "water plane"));
        assert!(is_near(plane.width(), 156.0, 0.06), "{plane:?}");
        assert!(is_near(plane.height() / plane.width(), f64::to_radians(tilt).sin(), 0.12), "{plane:?}");
    }
}

#[test]
fn a_drink_keeps_its_level_and_its_ellipse_inside_a_glass_that_leans() {
    for degrees in [-9.0, -3.0, 2.0, 6.0, 14.0, 30.0] {
        let turn = Affine::rotate_about(f64::to_radians(degrees), Point::new(320.0, 200.0));
        let [a, b, c, d] =
            [(250.0, 80.0), (258.0, 300.0), (382.0, 300.0), (390.0, 80.0)].map(|it| turn * Point::from(it));
        let path = format!("M{} {} L{} {} L{} {} L{} {}", a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y);
        let scene = tilted(20.0, json!([{ "kind": "obstacle", "path": path, "thickness": 4, "visible": true }]));
        let inside = kurbo::BezPath::from_svg("M253 80 L261 297 H379 L387 80 Z").map(|it| turn * it).unwrap();
        let drink = filling(inside).into_iter().filter(|it| it.position[1] > 170.0);
        let drawing = drawn(&scene, record(drink.collect()));
        let [top, side, glass] =
            ["water plane", "water plane side", "obstacle glass"].map(|it| only(&scene, &drawing, it));
        let plane = extent(&top);
        assert!(plane.width() > 120.0 && (plane.center().y - 170.0).abs() < 5.0, "{degrees}: {plane:?}");
        assert!(is_near(plane.height() / plane.width(), f64::to_radians(20.0).sin(), 0.2), "{degrees}: {plane:?}");
        let spilt = side.pixels().zip(glass.pixels()).filter(|(side, glass)| side[3] > 127 && glass[3] == 0).count();
        let Point { x, y } = turn * Point::new(320.0, 310.0);
        assert!(spilt < 150 && side.get_pixel(x as u32, y as u32)[3] == 255, "{degrees}: {spilt}");
    }
}

#[test]
fn a_drink_that_climbs_the_wall_of_a_leaning_mug_does_not_show_through_its_handle() {
    let mug = json!({ "kind": "obstacle", "id": "mug", "path": "M320 80 L220 260 L320 315 L420 135", "thickness": 4, "visible": true });
    let handle =
        json!({ "kind": "obstacle", "path": "M300 116 C220 80 190 190 250 206", "thickness": 16, "attach": "mug" });
    let inside = kurbo::BezPath::from_svg("M321 85 L224 259 L319 311 L375 210 Z").unwrap();
    let scene = tilted(20.0, json!([handle, mug]));
    let drawing = drawn(&scene, record(filling(inside)));
    let [side, glass] = ["water plane side", "obstacle glass"].map(|name| only(&scene, &drawing, name));
    let spilt = side.pixels().zip(glass.pixels()).filter(|(side, glass)| side[3] > 127 && glass[3] == 0).count();
    assert!(area(&side) > 2000.0 && spilt < 100, "{spilt}");
}

#[test]
fn a_round_bowl_is_drawn_as_the_ball_that_it_is_half_of_and_holds_its_liquid() {
    let bowl =
        json!([{ "kind": "obstacle", "path": "M200 140 A120 120 0 0 0 440 140", "thickness": 4, "visible": true }]);
    let (scene, liquid) = (tilted(30.0, bowl), filling(Circle::new((320.0, 140.0), 117.0)));
    let drawing = drawn(&scene, record(liquid.into_iter().filter(|it| it.position[1] > 180.0).collect()));
    let [glass, side] = ["obstacle glass", "water plane side"].map(|name| only(&scene, &drawing, name));
    // Heights are not foreshortened, so it is an ellipse that is √(1 + squash²) as tall.
    for aside in [0_u32, 30, 60, 90] {
        let bottom = |picture: &RgbaImage| (0..360).rfind(|&y| picture.get_pixel(320 + aside, y)[3] > 40).unwrap();
        let ellipse = 140.0 + (1.25 * f64::from(120 * 120 - aside * aside)).sqrt();
        assert!([&glass, &side].iter().all(|it| (f64::from(bottom(it)) - ellipse).abs() < 3.0), "{aside}");
    }
}

#[test]
fn a_film_that_trails_from_a_puddle_is_not_drawn_as_a_thread() {
    let scene = tilted(25.0, json!([{ "kind": "obstacle", "path": "M80 201 H560 V215 H80 Z", "visible": true }]));
    for every in [2, 3, 4, 6] {
        let film = filling(Rect::new(120.0, 198.0, 340.0, 201.0)).into_iter().step_by(every);
        let liquid = film.chain(filling(Rect::new(340.0, 192.0, 500.0, 201.0)));
        let plane = only(&scene, &drawn(&scene, record(liquid.collect())), "water plane");
        let heights = (0..640).map(|x| (0..360).filter(|&y| plane.get_pixel(x, y)[3] > 0).count());
        let thin = heights.filter(|height| (1..5).contains(height)).count();
        assert!(area(&plane) > 2000.0 && thin < 30, "{every}: {thin}");
    }
}

#[test]
fn a_plunge_that_rides_up_on_a_heap_stays_on_the_level_of_the_sea() {
    let mut scene = tilted(20.0, json!([{ "kind": "body", "path": "M0 240 H640" }]));
    (scene.world.edges.left, scene.world.edges.right) = (Edge::Sea, Edge::Sea);
    for (top, lifted) in [(240.0, 60.0), (225.0, 110.0), (260.0, 160.0)] {
        let plunge = Impact { is_placed: false, carried: [0.0, -lifted], ..splash(0.4).impacts[0] };
        let now = record(filling(Rect::new(0.0, top, 640.0, 360.0)));
        let foot = Subject::with(&scene, 1, &now, |subject| super::Planes::of(subject).settled(&plunge).foot());
        assert!((foot.y - 240.0).abs() < 2.0, "{top}: {foot:?}");
    }
}

#[test]
fn a_puddle_grows_with_its_volume_and_keeps_to_its_table() {
    let scene = tilted(25.0, json!([{ "kind": "obstacle", "path": "M80 201 H560 V215 H80 Z", "visible": true }]));
    let areas = [(40.0, 3.0), (120.0, 3.0), (120.0, 9.0), (239.0, 12.0)].map(|(half, thickness)| {
        let drawing = drawn(&scene, record(filling(Rect::new(320.0 - half, 201.0 - thickness, 320.0 + half, 201.0))));
        let [puddle, table] = ["water plane", "floor"].map(|name| only(&scene, &drawing, name));
        let spilt = puddle.pixels().zip(table.pixels()).filter(|(puddle, table)| puddle[3] > 127 && table[3] == 0);
        assert!((spilt.count() as f64) < 0.04 * area(&puddle));
        area(&puddle)
    });
    assert!(areas[0] > 500.0 && areas.windows(2).all(|pair| pair[1] > 1.15 * pair[0]), "{areas:?}");
}

#[test]
fn a_spill_keeps_growing_evenly_as_it_runs_out_of_the_picture() {
    let scene = tilted(20.0, json!([]));
    let areas = Vec::from_iter((0..8).map(|step| {
        let half = 300.0 + 8.0 * f64::from(step);
        let is_in = |it: &Particle| 360.0 - it.position[1] < 0.12 * (half as f32 - (it.position[0] - 320.0).abs());
        let spill = filling(Rect::new(0.0, 330.0, 640.0, 360.0)).into_iter().filter(is_in).collect();
        area(&only(&scene, &drawn(&scene, record(spill)), "water plane"))
    }));
    assert!(areas[0] > 5000.0 && areas.windows(2).all(|pair| is_near(pair[1], pair[0], 0.15)), "{areas:?}");
}

#[test]
fn a_post_is_cut_at_an_elliptical_waterline_and_leaves_the_lake_whole() {
    let scene = tilted(
        30.0,
        json!([{ "kind": "obstacle", "path": "M290 360 V150 L320 120 L350 150 V360 Z", "visible": true }]),
    );
    let beside = lake().into_iter().filter(|particle| (particle.position[0] - 320.0).abs() > 30.0);
    let drawing = drawn(&scene, record(beside.collect()));
    let post = only(&scene, &drawing, "obstacle");
    let bottom = |x: u32| (0..360).rfind(|&y| post.get_pixel(x, y)[3] > 127).unwrap() as f64;
    assert!((bottom(320) - 255.0).abs() < 5.0 && bottom(292) < bottom(320) - 6.0, "{} {}", bottom(320), bottom(292));
    assert!(area(&only(&scene, &drawing, "water plane foam")) > 500.0);
    assert_eq!(only(&scene, &drawing, "water plane").get_pixel(320, 359)[3], 255);
    let holdout = View { holdout: true, ..View::whole(&scene.canvas, 1.0) };
    assert_eq!([200, 300].map(|y| raster(&drawing, &holdout).get_pixel(320, y)[3]), [0, 255]);
}

#[test]
fn a_crest_over_a_reef_flares_into_the_lake() {
    let scene = tilted(20.0, json!([{ "kind": "obstacle", "path": "M260 362 L280 300 H360 L380 362 Z" }]));
    let reef = Rect::new(270.0, 300.0, 370.0, 360.0);
    let liquid = [lake(), filling(Rect::new(305.0, 140.0, 335.0, 240.0))].concat().into_iter();
    let drawing = drawn(&scene, record(liquid.filter(|it| !reef.contains(crate::look::position(it))).collect()));
    let flare = extent(&only(&scene, &drawing, "water ridges"));
    assert!(flare.x0 < 300.0 && flare.x1 > 340.0, "{flare:?}");
}

#[test]
fn rings_spread_as_a_power_of_time_in_the_proportions_of_the_view() {
    let scene = tilted(30.0, json!([]));
    let rings = |age: f64| only(&scene, &drawn(&scene, splash(age)), "water rings");
    let [early, late] = [0.12, 0.36].map(|age| extent(&rings(age)));
    assert!(is_near(late.height() / late.width(), 0.5, 0.2), "{late:?}");
    // They start just outside the foot, and the brush adds to their width.
    let travel = |rings: Rect| 0.5 * rings.width() - 20.0;
    assert!(is_near(travel(late) / travel(early), 3f64.powf(0.62), 0.2), "{early:?} {late:?}");
    let side = tilted(0.0, json!([]));
    assert!(drawn(&side, splash(0.3)).layers.iter().all(|layer| !layer.name.contains("ring")));
}

#[test]
fn a_splat_leaves_a_ring_on_a_table_but_none_in_the_air() {
    let table = json!([{ "kind": "obstacle", "path": "M80 240 H560 V255 H80 Z", "visible": true }]);
    let splat = Impact { kind: ImpactKind::Splat, is_placed: false, width: 10.0, ..splash(0.1).impacts[0] };
    let has_rings = |scene: Scene| {
        let drawing = drawn(&scene, Record { impacts: vec![splat], ..Record::default() }.into());
        drawing.layers.iter().any(|layer| layer.name == "water rings")
    };
    assert_eq!([table, json!([])].map(|elements| has_rings(tilted(25.0, elements))), [true, false]);
}

#[test]
fn a_splat_on_the_bed_of_a_lake_is_hidden_by_its_plane() {
    let splat = Impact {
        kind: ImpactKind::Splat,
        at: [320.0, 358.0],
        is_placed: false,
        speed: 500.0,
        ..splash(0.15).impacts[0]
    };
    let has_splash = |liquid| {
        let now = Record { impacts: vec![splat], ..Record::clone(&record(liquid)) };
        drawn(&tilted(20.0, json!([])), now.into()).layers.iter().any(|layer| layer.name.contains("splash"))
    };
    assert_eq!([Vec::new(), lake()].map(has_splash), [true, false]);
}

#[test]
fn rings_grow_from_nothing_and_thin_to_nothing() {
    let scene = tilted(30.0, json!([]));
    let ink = |step: u32| {
        let drawing = drawn(&scene, splash(f64::from(step) / 100.0));
        let rings = drawing.layers.iter().filter(|layer| layer.name == "water rings").flat_map(|layer| &layer.marks);
        rings.map(|mark| if let crate::look::Mark::Fill { shape, .. } = mark { shape.area() } else { 0.0 }).sum::<f64>()
    };
    let inks = Vec::from_iter((0..400).map(ink));
    let most = inks.iter().copied().fold(0.0, f64::max);
    assert!(most > 500.0 && inks[0] == 0.0 && inks[399] == 0.0);
    assert!(inks.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.12 * most), "{inks:?}");
}

#[test]
fn a_slight_tilt_changes_the_side_view_slightly() {
    let [side, tipped] =
        [0.0, 0.2].map(|tilt| tilted(tilt, json!([]))).map(|it| painted(&it, &drawn(&it, record(lake()))));
    let changed = side.pixels().zip(tipped.pixels()).filter(|(one, other)| one != other).count();
    assert!((changed as f64) < 0.12 * area(&side), "{changed}");
}

#[test]
fn with_gravity_sideways_no_liquid_lies_level() {
    let mut scene = tilted(20.0, json!([]));
    scene.world.gravity = [2000.0, 0.0].into();
    assert!(drawn(&scene, record(lake())).layers.iter().all(|layer| !layer.name.contains("plane")));
}

#[test]
fn a_lake_in_pixel_art_keeps_to_whole_squares_of_its_palette() {
    let mut scene = tilted(20.0, json!([]));
    let (_, mut style) = Style::ready().find(|(name, _)| *name == "pixel art").unwrap();
    scene.materials[0].look.cel = style.clone();
    let jet = filling(Rect::new(300.0, 100.0, 330.0, 240.0));
    let drawing = drawn(&scene, record([lake(), jet].concat()));
    assert!(drawing.layers.iter().any(|layer| layer.pass == Pass::Line));
    let (picture, palette) = (painted(&scene, &drawing), Vec::from_iter(style.colors().into_iter().map(|it| *it.1)));
    for (x, y, pixel) in picture.enumerate_pixels() {
        assert!(
            pixel == picture.get_pixel(x / 4 * 4, y / 4 * 4) && (pixel[3] == 0 || palette.contains(&Color(pixel.0)))
        );
    }
}

#[test]
fn the_tilt_changes_nothing_that_is_simulated() {
    assert_eq!(tilted(30.0, json!([])).simulated(), tilted(0.0, json!([])).simulated());
}

#[test]
fn china_hides_a_splash_inside_it_and_glass_does_not() {
    let changed = |color: &str| {
        let cup = json!({ "kind": "obstacle", "path": "M220 80 V340 H420 V80", "thickness": 6, "visible": true, "color": color });
        let (scene, up) = (tilted(15.0, json!([cup])), [0.0, -1.0]);
        let impact = Impact {
            at: [320.0, 300.0],
            normal: up,
            axis: up,
            width: 40.0,
            speed: 500.0,
            age: 0.2,
            ..Impact::default()
        };
        let [calm, struck] = [Vec::new(), vec![impact]].map(|impacts| {
            let drink = record(filling(Rect::new(223.0, 300.0, 417.0, 337.0)));
            painted(&scene, &drawn(&scene, Arc::new(Record { impacts, ..Record::clone(&drink) })))
        });
        calm.pixels().zip(struck.pixels()).filter(|(one, other)| one != other).count()
    };
    assert!(changed("#fdf8ee") == 0 && changed("#fdf8ee80") > 500);
}
