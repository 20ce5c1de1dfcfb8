//! What sources, solids, sinks and forces do to the density and to tracers.

use glam::{IVec2, Vec2};
use serde_json::{Value, json};

use super::{Run, run, scene};
use crate::gas::air::Density;
use crate::gas::{Marker, Record, Role};
use crate::scene::{Edge, Frame};

/// It stays where it is put.
fn heavy() -> Value {
    json!({ "kind": "smoke", "buoyancy": 0, "swirl": 0, "life": 10 })
}

fn source(at: [i32; 2], mut more: Value) -> Value {
    (more["kind"], more["at"], more["radius"]) = (json!("source"), json!(at), json!(30));
    more
}

fn puff() -> Value {
    json!({ "kind": "body", "path": "M440 230 h80 v80 h-80 z" })
}

fn force(effect: &str, at: [i32; 2], mut more: Value) -> Value {
    (more["kind"], more["effect"], more["at"]) = (json!("force"), json!(effect), json!(at));
    more
}

fn slide(frames: [Frame; 2], by: [i32; 2]) -> Value {
    json!({ "keys": [{ "frame": frames[0], "value": [0, 0], "ease": "linear" }, { "frame": frames[1], "value": by }] })
}

fn last(material: Value, elements: Value, frame: Frame) -> Record {
    Run::new(&scene(material, elements)).until(frame)
}

fn tracers(record: &Record) -> impl Iterator<Item = &Marker> {
    record.markers.iter().filter(|marker| marker.role == Role::Tracer)
}

fn mean(record: &Record, of: impl Fn(&Marker) -> Vec2) -> Vec2 {
    tracers(record).map(of).sum::<Vec2>() / tracers(record).count() as f32
}

/// The integral of density over the places for which `counts` holds, in px².
fn amount(record: &Record, counts: impl Fn(Vec2) -> bool) -> f32 {
    let of = |gas: &Density| {
        let cells = (0..gas.size.y as i32).flat_map(|y| (0..gas.size.x as i32).map(move |x| IVec2::new(x, y)));
        let counted = cells.filter(|cell| counts(gas.origin + cell.as_vec2() * gas.cell));
        counted.map(|cell| gas.at(cell).x * gas.cell * gas.cell).sum::<f32>()
    };
    record.densities.iter().map(of).sum()
}

#[test]
fn nothing_passes_a_thin_roof_on_a_grid_of_any_spacing() {
    for cell in [8, 12, 20, 60] {
        let roof = json!({ "kind": "obstacle", "path": "M-900 90 L1860 366", "thickness": 1 });
        let gas = json!({ "kind": "smoke", "buoyancy": 4000, "cooling": 0, "life": 10, "cell": cell });
        let record = last(gas, json!([roof, source([480, 420], json!({ "velocity": [0, -900] }))]), 40);
        let height = |at: Vec2| 180.0 + 0.1 * at.x - at.y;
        assert!(amount(&record, |at| height(at) > -120.0) > 2000.0, "{cell}");
        assert_eq!(amount(&record, |at| height(at) > 0.0), 0.0, "{cell}");
        assert!(tracers(&record).all(|tracer| height(tracer.position) < 0.0), "{cell}");
    }
}

#[test]
fn a_thin_vessel_takes_its_smoke_with_it() {
    let vessel = json!({ "kind": "obstacle", "path": "M400 190 h160 v160 h-160 z", "filled": false, "thickness": 2, "offset": slide([2, 14], [300, 60]) });
    let records = run(&scene(heavy(), json!([vessel, puff()])), 16);
    let is_inside = |at: Vec2| (at - Vec2::new(780.0, 330.0)).abs().max_element() < 80.0;
    assert_eq!(amount(&records[15], |at| !is_inside(at)), 0.0);
    assert!(amount(&records[15], is_inside) > 0.7 * amount(&records[0], |_| true));
}

#[test]
fn walls_hold_gas_and_an_open_edge_lets_it_out() {
    let left = |top: Edge| {
        let mut scene = scene(json!({ "kind": "smoke", "buoyancy": 9000, "cooling": 0, "life": 40 }), json!([puff()]));
        let edges = &mut scene.world.edges;
        (edges.top, edges.left, edges.right) = (top, top, top);
        let records = run(&scene, 96);
        let [first, last] = [&records[0], &records[95]];
        [amount(last, |_| true) / amount(first, |_| true), tracers(last).count() as f32 / tracers(first).count() as f32]
    };
    let ([held, held_tracers], [open, open_tracers]) = (left(Edge::Wall), left(Edge::Open));
    assert!(held > 0.5 && held_tracers == 1.0 && open < 0.1 && open_tracers < 0.1, "{held} {open} {open_tracers}");
}

#[test]
fn a_passing_paddle_leaves_a_pair_of_eddies() {
    let paddle =
        json!({ "kind": "obstacle", "path": "M380 230 v80", "thickness": 30, "offset": slide([2, 14], [240, 0]) });
    let mut run = Run::new(&scene(heavy(), json!([paddle, puff()])));
    run.until(20);
    let spin = |y: i32| {
        let places =
            (0..400).map(|index| kurbo::Point::new((400 + index % 20 * 20).into(), (y + index / 20 * 6).into()));
        places.map(|at| run.gas.air.vorticity(0, run.evaluator.space.point(at))).sum::<f32>() * 120.0
    };
    // The paddle has stopped, and would leave no circulation in air that slipped past it.
    assert!(spin(150) < -10_000.0 && spin(276) > 10_000.0, "{} {}", spin(150), spin(276));
}

#[test]
fn gas_drifts_at_the_speed_of_a_wind_that_blows_everywhere() {
    let wind = |group| force("wind", [0, 0], json!({ "everywhere": true, "velocity": [240, 0], "group": group }));
    let mut blown = scene(heavy(), json!([wind(""), puff()]));
    (blown.world.edges.left, blown.world.edges.bottom) = (Edge::Wall, Edge::Wall);
    let mut run = Run::new(&blown);
    let record = run.until(25);
    assert!(mean(&record, |it| it.position).distance(Vec2::new(720.0, 270.0)) < 10.0);
    assert!(amount(&record, |at| (at.x - 720.0).abs() < 80.0) > 0.95 * amount(&record, |_| true));
    assert_eq!(run.gas.air.velocity(0, run.evaluator.space.world[0]), Vec2::new(20.0, 0.0));
    assert_eq!(last(heavy(), json!([wind("leaves"), puff()]), 6), last(heavy(), json!([puff()]), 6));
}

#[test]
fn each_force_moves_gas_its_own_way() {
    let velocity = |force: Value| mean(&last(heavy(), json!([force, puff()]), 5), |it| it.velocity);
    for (force, way) in [
        (force("attract", [680, 270], json!({})), Vec2::X),
        (force("repel", [680, 270], json!({})), Vec2::NEG_X),
        (force("vortex", [380, 270], json!({})), Vec2::Y),
        (force("wind", [480, 270], json!({ "velocity": [0, -600] })), Vec2::NEG_Y),
    ] {
        let found = velocity(force);
        assert!(found.dot(way) > 50.0 && found.perp_dot(way).abs() < 0.5 * found.dot(way), "{way} {found}");
    }
    let rise = |grip: i32| {
        let drag = force("drag", [0, 0], json!({ "everywhere": true, "grip": grip }));
        -mean(&last(json!({ "kind": "smoke" }), json!([drag, puff()]), 12), |it| it.velocity).y
    };
    assert!(rise(20) < 0.25 * rise(0));
}

#[test]
fn a_body_sets_off_with_its_own_velocity() {
    let mut body = puff();
    body["velocity"] = json!([400, 0]);
    let found = mean(&last(heavy(), json!([body]), 2), |it| it.velocity);
    assert!((300.0..=420.0).contains(&found.x) && found.y.abs() < 20.0, "{found}");
}

#[test]
fn a_swung_source_leaves_no_gaps() {
    let record = last(heavy(), json!([source([100, 270], json!({ "offset": slide([1, 3], [700, 0]) }))]), 3);
    for x in (250..770).step_by(24) {
        assert!(amount(&record, |at| (at.x - x as f32).abs() <= 12.0) > 24.0 * 40.0, "{x}");
    }
}

#[test]
fn a_sources_rate_and_blobs_say_how_much_it_gives() {
    let given = |more: Value| amount(&last(heavy(), json!([source([480, 270], more)]), 25), |_| true);
    let (usual, disc) = (2.0 * 30.0 * 150.0, given(json!({})));
    assert!((disc / (std::f32::consts::PI * 900.0) - 1.0).abs() < 0.1, "{disc}");
    assert_eq!(given(json!({ "rate": 0 })), 0.0);
    assert!((given(json!({ "rate": 0.5 * usual })) / disc - 0.5).abs() < 0.03);
    let surplus = given(json!({ "rate": usual + 30_000.0 })) - disc;
    assert!((surplus / 30_000.0 - 1.0).abs() < 0.25, "{surplus}");

    let records = run(&scene(heavy(), json!([source([480, 270], json!({ "blobs": 2 }))])), 25);
    let counts = [2, 12, 14, 24].map(|index| tracers(&records[index]).count());
    assert_eq!(counts, [1, 1, 2, 2].map(|blobs| blobs * counts[0].max(1)));
}

#[test]
fn a_thin_sink_takes_all_that_reaches_it() {
    let sink = json!({ "kind": "sink", "path": "M400 -200 V740" });
    let record = last(heavy(), json!([sink, source([200, 270], json!({ "velocity": [1500, 0] }))]), 30);
    assert!(amount(&record, |at| (340.0..400.0).contains(&at.x)) > 500.0);
    assert!(amount(&record, |at| at.x > 400.0) < 10.0);
    assert!(tracers(&record).all(|tracer| tracer.position.x < 400.0));
}

#[test]
fn gases_of_one_spacing_share_their_air() {
    let moved = |cell: Option<f64>| {
        let mut scene = scene(heavy(), json!([puff(), source([330, 270], json!({ "velocity": [900, 0] }))]));
        scene.materials.push(crate::scene::Material { name: "jet".into(), cell, ..scene.materials[0].clone() });
        let crate::scene::kinds::Kind::Source(source) = &mut scene.elements[1].kind else { unreachable!() };
        source.material = Some("jet".into());
        let mut record = Run::new(&scene).until(12);
        assert_eq!(Vec::from_iter(record.densities.iter().map(|it| it.material)), [0, 1]);
        record.markers.retain(|marker| marker.material == 0);
        mean(&record, |it| it.position).x - 480.0
    };
    assert!(moved(None) > 20.0 && moved(Some(16.0)).abs() < 5.0);
}

#[test]
fn density_lasts_about_as_long_as_tracers_and_then_nothing_is_kept() {
    let mut run =
        Run::new(&scene(json!({ "kind": "smoke", "buoyancy": 100, "cooling": 0, "life": 1 }), json!([puff()])));
    let [first, late, after] = [1, 21, 36].map(|frame| run.until(frame));
    assert!(
        tracers(&late).count() == tracers(&first).count() && amount(&late, |_| true) > 0.05 * amount(&first, |_| true)
    );
    assert!(tracers(&after).count() == 0 && after.densities.is_empty());
    run.until(100);
    assert!(run.gas.is_empty() && run.gas.bytes() == 0);
}

#[test]
fn a_huge_source_has_few_tracers_and_an_empty_canvas_adds_nothing() {
    let huge = json!({ "kind": "source", "at": [480, 270], "radius": 2000 });
    assert!(tracers(&last(heavy(), json!([huge]), 13)).count() <= 500);
    let bytes = |side: u32| {
        let mut scene = scene(heavy(), json!([source([480, 480], json!({}))]));
        (scene.canvas.width, scene.canvas.height) = (side, side);
        let mut run = Run::new(&scene);
        run.until(5);
        run.gas.bytes()
    };
    assert_eq!(bytes(1200), bytes(8000));
}
