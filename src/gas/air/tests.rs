//! The air alone, against experiments and formulas.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde_json::{Value, json};

use super::blocks::{SIDE, between};
use super::cloud::SWELL;
use super::*;
use crate::scene::{Frame, Scene};
use crate::stage::evaluator::StageEvaluator;

/// The side of a cell in pixels.
const CELL: f32 = 10.0;

/// Air that is stepped once a frame. Places are in cells from the canvas's corner.
struct Tunnel {
    air: Air,
    solver: Solver,
    evaluator: StageEvaluator,
}

impl Tunnel {
    /// `edges` are the left, right, top and bottom.
    fn new(cells: [u32; 2], edges: [&str; 4], material: Value, elements: Value) -> Self {
        let [width, height] = cells.map(|cells| cells * CELL as u32);
        let edges = json!({ "left": edges[0], "right": edges[1], "top": edges[2], "bottom": edges[3] });
        let scene = json!({
            "format": 2, "canvas": { "width": width, "height": height, "frames": 1000 },
            "world": { "cell": CELL, "edges": edges }, "materials": [material], "elements": elements,
        });
        let scene = Arc::new(Scene::from_json(&scene.to_string(), "test".as_ref()).unwrap());
        Self { air: Air::default(), solver: Solver::default(), evaluator: StageEvaluator::for_gas(scene) }
    }

    fn open(material: Value) -> Self {
        Self::new([128, 128], ["open"; 4], material, json!([]))
    }

    fn place(&self, x: f32, y: f32) -> Vec2 {
        self.evaluator.space.canvas[0] + Vec2::new(x, y)
    }

    fn velocity(&self, x: f32, y: f32) -> Vec2 {
        self.air.velocity(0, self.place(x, y))
    }

    /// It does nothing but have the air solved everywhere.
    fn everywhere(&self) -> Inflow {
        Inflow { at: self.place(0.0, 0.0), radius: 1e4, ..Inflow::default() }
    }

    fn hot_disc(&self, radius: f32) -> Inflow {
        Inflow { at: self.place(64.0, 64.0), radius, density: 1.0, heat: 1.0, ..Inflow::default() }
    }

    fn act(&mut self, work: fn(&mut Solver, &mut Air, &Given), frame: Frame, inflows: &[Inflow], wetness: f32) {
        self.evaluator.carry(frame, 0.0, &[]);
        let (stage, space) = (&self.evaluator.stage(frame, [0.0, 1.0], &[]), &self.evaluator.space);
        let given = Given {
            inflows,
            watched: &[],
            stage,
            space,
            current: &|_| (Vec2::ZERO, wetness),
            interrupt: &Interrupt::never(),
        };
        work(&mut self.solver, &mut self.air, &given);
    }

    fn add(&mut self, inflow: Inflow) {
        self.act(Solver::add, 1, &[inflow], 0.0);
    }

    fn run(&mut self, frames: RangeInclusive<Frame>, inflows: &[Inflow]) {
        frames.for_each(|frame| self.act(Solver::step, frame, inflows, 0.0));
    }

    /// The integral of density.
    fn amount(&self) -> f32 {
        self.air.flows[0].clouds[0].density.iter().sum()
    }
}

fn smoke() -> Value {
    json!({ "kind": "smoke" })
}

#[track_caller]
fn assert_near(found: f32, right: f32, tolerance: f32) {
    assert!((found - right).abs() <= tolerance, "{found} is not within {tolerance} of {right}");
}

/// Ghia, Ghia and Shin 1982, tables I and II, with y up: u along the upright middle line, and v along the level one.
#[test]
fn the_lid_driven_cavity_at_re_100_is_as_ghia_found() {
    const U: [[f32; 2]; 8] = [
        [0.0547, -0.03717],
        [0.1719, -0.10150],
        [0.2813, -0.15662],
        [0.4531, -0.21090],
        [0.6172, -0.13641],
        [0.7344, 0.00332],
        [0.8516, 0.23151],
        [0.9531, 0.68717],
    ];
    const V: [[f32; 2]; 8] = [
        [0.0625, 0.09233],
        [0.1563, 0.16077],
        [0.2344, 0.17527],
        [0.5, 0.05454],
        [0.8047, -0.24533],
        [0.8594, -0.22445],
        [0.9063, -0.16914],
        [0.9531, -0.08864],
    ];
    let (side, speed) = (32.0, 12.0);
    let slide =
        json!([{ "frame": 1, "value": [0, 0], "ease": "linear" }, { "frame": 961, "value": [40.0 * speed * CELL, 0] }]);
    let lid = json!({ "kind": "obstacle", "path": "M-5000 -60 H400 V0 H-5000 Z", "offset": { "keys": slide } });
    let mut cavity = Tunnel::new([32, 32], ["wall", "wall", "open", "wall"], smoke(), json!([lid]));
    cavity.solver.friction = Friction { viscosity: speed * side / 100.0, roughness: 0.0 };
    cavity.run(1..=900, &[cavity.everywhere()]);
    let errors = U.map(|[y, u]| cavity.velocity(0.5 * side, (1.0 - y) * side).x / speed - u).into_iter();
    let errors = errors.chain(V.map(|[x, v]| -cavity.velocity(x * side, 0.5 * side).y / speed - v));
    let worst = errors.map(f32::abs).fold(0.0, f32::max);
    assert!(worst < 0.02, "{worst}");
}

/// Williamson 1989 fits St = 0.1816 − 3.3265 / Re + 0.00016 Re.
#[test]
fn a_cylinder_at_re_150_sheds_eddies_at_williamsons_rate() {
    let (diameter, speed) = (12.0, 24.0);
    let cylinder = json!({ "kind": "obstacle", "path": "M440 600 A60 60 0 0 1 560 600 A60 60 0 0 1 440 600 Z" });
    let wind =
        json!({ "kind": "force", "effect": "wind", "at": [0, 0], "everywhere": true, "velocity": [speed * CELL, 0] });
    let mut tunnel = Tunnel::new([160, 120], ["wall", "open", "open", "open"], smoke(), json!([cylinder, wind]));
    tunnel.solver.friction = Friction { viscosity: speed * diameter / 150.0, roughness: 0.0 };
    let nudge = Inflow { at: tunnel.place(62.0, 60.0), radius: 5.0, acceleration: Vec2::Y * 60.0, ..Inflow::default() };
    tunnel.run(1..=24, &[tunnel.everywhere(), nudge]);
    tunnel.run(25..=300, &[tunnel.everywhere()]);
    let sway = Vec::from_iter((301..=600).map(|frame| {
        tunnel.run(frame..=frame, &[tunnel.everywhere()]);
        tunnel.velocity(80.0, 60.0).y
    }));
    let rises = Vec::from_iter((1..sway.len()).filter(|&index| sway[index - 1] < 0.0 && sway[index] >= 0.0));
    let period = (rises[rises.len() - 1] - rises[0]) as f32 / (rises.len() - 1) as f32 / 24.0;
    assert_near(diameter / (period * speed), 0.183, 0.0183);
    assert!(sway.iter().any(|&sideways| sideways > 0.3 * speed));
}

#[test]
fn projection_leaves_no_divergence() {
    let mut tunnel =
        Tunnel::new([128, 128], ["wall"; 4], json!({ "kind": "smoke", "buoyancy": 2000, "life": 2 }), json!([]));
    let jet = Inflow { velocity: Vec2::new(40.0, 0.0), grip: 50.0, ..tunnel.hot_disc(6.0) };
    tunnel.run(1..=30, &[jet, tunnel.everywhere()]);
    let (flow, corner) = (&tunnel.air.flows[0], tunnel.air.flows[0].grid.to_own(tunnel.place(0.0, 0.0)).as_ivec2());
    let change = |axis: usize, cell: IVec2| {
        flow.blocks.value(&flow.velocity[axis], cell + IVec2::AXES[axis])
            - flow.blocks.value(&flow.velocity[axis], cell)
    };
    let worst =
        between([corner, corner + 127]).map(|cell| (change(0, cell) + change(1, cell)).abs()).fold(0.0, f32::max);
    assert!(flow.top_speed > 40.0 && worst < 0.002 * flow.top_speed, "{worst}");
}

#[test]
fn it_is_stable_at_any_step() {
    for seconds in [0.001, 0.1, 1.0, 100.0] {
        let mut tunnel =
            Tunnel::open(json!({ "kind": "fire", "buoyancy": 100_000, "swirl": 50, "expansion": 1, "life": 60 }));
        let inflows = &[Inflow { fuel: 1.0, ..tunnel.hot_disc(8.0) }];
        let stage = &Stage { dt: seconds, ..tunnel.evaluator.stage(1, [0.0, 1.0], &[]) };
        let (space, interrupt) = (&tunnel.evaluator.space, &Interrupt::never());
        for _ in 0..25 {
            tunnel.solver.step(
                &mut tunnel.air,
                &Given { inflows, watched: &[], stage, space, current: &|_| (Vec2::ZERO, 0.0), interrupt },
            );
        }
        let Flow { velocity, clouds, .. } = &tunnel.air.flows[0];
        assert!(velocity.iter().flatten().all(|part| part.abs() <= stages::MAX_SPEED), "{seconds}");
        assert!(clouds[0].density.iter().chain(&clouds[0].heat).all(|value| (0.0..=1.0).contains(value)), "{seconds}");
    }
}

#[test]
fn heat_is_lost_at_the_cooling_rate() {
    let mut tunnel = Tunnel::open(json!({ "kind": "smoke", "buoyancy": 0, "cooling": 1.5, "life": 10 }));
    tunnel.add(tunnel.hot_disc(8.0));
    tunnel.run(1..=24, &[]);
    assert_near(tunnel.air.heat(0, tunnel.place(64.0, 64.0)), libm::expf(-1.5), 1e-3);
}

/// A cylinder's added mass is that of the fluid which it displaces.
#[test]
fn a_hot_disc_sets_off_at_half_its_buoyancy() {
    let mut tunnel = Tunnel::open(json!({ "kind": "smoke", "buoyancy": 240, "cooling": 0, "swirl": 0 }));
    tunnel.add(tunnel.hot_disc(10.0));
    tunnel.run(1..=4, &[]);
    let right = -0.5 * 240.0 / CELL * 4.0 / 24.0;
    assert_near(tunnel.velocity(64.0, 64.0).y, right, 0.06 * -right);
}

#[test]
fn fuel_swells_by_its_expansion_as_it_burns() {
    let amount = |expansion: f32| {
        let mut tunnel =
            Tunnel::open(json!({ "kind": "fire", "buoyancy": 0, "swirl": 0, "life": 60, "expansion": expansion }));
        tunnel.add(Inflow { heat: 0.0, fuel: 1.0, ..tunnel.hot_disc(16.0) });
        tunnel.run(1..=6, &[]);
        assert!(tunnel.air.heat(0, tunnel.place(64.0, 64.0)) > 0.5);
        tunnel.run(7..=24, &[]);
        tunnel.amount()
    };
    assert_near(libm::logf(amount(0.3) / amount(0.0)), 0.3 * SWELL, 0.09);
}

#[test]
fn air_leaves_a_swelling_disc_as_fast_as_it_is_made() {
    let mut tunnel = Tunnel::open(json!({ "kind": "smoke", "buoyancy": 0, "swirl": 0 }));
    tunnel.run(1..=2, &[Inflow { divergence: 3.0, ..tunnel.hot_disc(8.0) }]);
    assert_near(tunnel.velocity(80.0, 64.0).x, 3.0 * 8.0 * 8.0 / (2.0 * 16.0), 0.2);
}

#[test]
fn a_sealed_room_is_squeezed_evenly_by_what_swells_in_it() {
    let mut tunnel =
        Tunnel::new([32, 32], ["wall"; 4], json!({ "kind": "smoke", "buoyancy": 0, "swirl": 0 }), json!([]));
    tunnel.run(1..=200, &[Inflow { at: tunnel.place(16.0, 16.0), divergence: 5.0, ..tunnel.hot_disc(4.0) }]);
    let at_rim = 0.5 * 5.0 * 4.0 * (1.0 - std::f32::consts::PI * 16.0 / 1024.0);
    assert_near(tunnel.air.flows[0].top_speed, at_rim, 0.15 * at_rim);
}

#[test]
fn liquid_takes_a_fires_heat() {
    let mut tunnel = Tunnel::open(json!({ "kind": "fire" }));
    tunnel.act(Solver::step, 1, &[Inflow { fuel: 1.0, ..tunnel.hot_disc(8.0) }], 1.0);
    tunnel.run(2..=3, &[]);
    assert_eq!(tunnel.air.heat(0, tunnel.place(64.0, 64.0)), 0.0);
}

#[test]
fn solving_only_near_the_gas_changes_its_rise_little() {
    let speed = |is_whole: bool| {
        let mut tunnel = Tunnel::new([256, 256], ["open"; 4], json!({ "kind": "smoke", "swirl": 0 }), json!([]));
        let inflows = [Inflow { at: tunnel.place(128.0, 140.0), ..tunnel.hot_disc(4.0) }, tunnel.everywhere()];
        tunnel.run(1..=30, &inflows[..=usize::from(is_whole)]);
        (tunnel.velocity(128.0, 132.0).y, tunnel.air.flows[0].blocks.iter().count() * SIDE * SIDE)
    };
    let ((near, cells), (whole, _)) = (speed(false), speed(true));
    assert_near(near, whole, 0.1 * -whole);
    assert!(cells < 256 * 256 / 4);
}

#[test]
fn densities_blend_where_each_lies() {
    let frame = |x: f32| {
        let mut tunnel = Tunnel::open(smoke());
        tunnel.add(Inflow { at: tunnel.place(x, 64.0), ..tunnel.hot_disc(4.0) });
        tunnel.air.densities(&tunnel.evaluator.space)
    };
    let (before, after) = (frame(20.0), frame(100.0));
    let at = |all: Vec<Density>, x: f32| all[0].at(((Vec2::new(x, 64.0) * CELL - all[0].origin) / CELL).as_ivec2()).x;
    for (x, right) in [(20.0, 0.75), (60.0, 0.0), (100.0, 0.25)] {
        assert_near(at(Density::between(&before, &after, 0.25), x), right, 0.01);
    }
    assert_near(at(Density::between(&[], &after, 0.25), 100.0), 0.25, 0.01);
    assert!(before[0].is_sound() && !Density::default().is_sound());
    let mut widened = before[0].clone();
    widened.size.x += 1;
    assert!(!widened.is_sound());
}
