use std::path::Path;
use std::sync::Arc;

use fearless_simd::dispatch;
use serde_json::{Value, json};

use super::*;
use crate::liquid::{Liquid, Solver};
use crate::numerics::multigrid::direct::Direct;
use crate::numerics::region::Faces;
use crate::scene::Scene;
use crate::stage::evaluator::StageEvaluator;

/// A solver just after the first sub-step, a tenth of a frame, in a walled 640 x 480 box with a cell of 5. The
/// liquid is ideal, so no friction follows the projection.
fn stepped(elements: Value) -> (Solver, Stage) {
    let scene = json!({ "format": 1, "canvas": { "width": 640, "height": 480 }, "world": { "cell": 5, "edges": { "top": "wall" } }, "liquids": [{ "viscosity": 0 }], "elements": elements });
    let mut evaluator = StageEvaluator::new(Arc::new(Scene::from_json(&scene.to_string(), Path::new("test")).unwrap()));
    let (mut solver, mut liquid, mut stage) =
        (Solver::new(evaluator.space.clone()), Liquid::default(), evaluator.stage(1, [0.0, 0.1], &[]));
    evaluator.fills(1).iter().for_each(|fill| liquid.add_body(fill, &stage.obstacles, &evaluator.space, 0.0).unwrap());
    solver.step(&mut liquid, &mut stage, &mut |_, _| {}, &Interrupt::never()).unwrap();
    (solver, stage)
}

fn churning() -> Value {
    json!([
        { "kind": "body", "path": "M0 200 C200 0 400 400 640 150", "spin": 40, "velocity": [150, 0] },
        { "kind": "obstacle", "path": "M200 380 L330 300 L380 430 Z" },
        { "kind": "obstacle", "path": "M500 100 L470 400", "thickness": 1 },
    ])
}

#[test]
fn pressure_in_a_still_pool_is_gravity_times_depth() {
    let rock = json!({ "kind": "obstacle", "path": "M100 480 L300 330 L520 480 Z" });
    let (solver, stage) = stepped(json!([{ "kind": "body", "path": "M0 180 H640" }, rock]));
    let (level, top) = (&solver.projector.matrix.multigrid.levels[0], solver.space.point((0.0, 180.0).into()).y);
    assert!(level.unknowns().count() > 6000);
    for cell in level.unknowns() {
        let depth = (cell / level.stride) as f32 + 0.5 - top;
        assert!((solver.projector.pressure.solve.solution()[cell] / (stage.gravity.y * stage.dt) - depth).abs() < 0.01);
    }
}

#[test]
fn projection_leaves_no_divergence() {
    let (solver, _) = stepped(churning());
    let (grid, level) = (&solver.grid, &solver.projector.matrix.multigrid.levels[0]);
    let worst = |velocity: &Faces| {
        let flux = |axis: usize, face: usize| grid.walls.open[axis][face] * velocity[axis][face];
        let divergence = |cell: usize| flux(0, cell + 1) - flux(0, cell) + flux(1, cell + grid.stride) - flux(1, cell);
        level.unknowns().map(|cell| divergence(cell).abs()).fold(0.0, f32::max)
    };
    assert!(worst(&grid.before) > 30.0);
    assert!(worst(&grid.velocity) < 5e-3 * worst(&grid.before), "{} is left", worst(&grid.velocity));
}

#[test]
fn multigrid_agrees_with_the_direct_solve_in_a_few_iterations() {
    let sealed = json!([{ "kind": "body", "path": "M0 0 H640 V480 H0 Z", "spin": 40 }]);
    for elements in [churning(), sealed] {
        let Projector { matrix, crowding: mut pressure, .. } = stepped(elements).0.projector;
        let level = matrix.finest();
        let mut right = vec![0.0; level.leak.len()];
        level.unknowns().for_each(|cell| right[cell] = crate::geom::random::signed(7, cell as u64));
        matrix.sealed.balance(&mut right, &[]);
        let mut exact = vec![0.0; right.len()];
        let energy = Direct::new(level).unwrap().solve(level, &right, &mut exact);

        pressure.vectors.residual[0].copy_from_slice(&right);
        let stop = StoppingCriteria { min_energy_drop: 1e-9 * energy, ..StoppingCriteria::after(100) };
        let iterations = dispatch!(fearless_simd::Level::baseline(), simd => pressure.run(simd, &matrix, &Coupling::default(), stop, &Interrupt::never()));
        let largest = |of: &dyn Fn(usize) -> f32| level.unknowns().map(|cell| of(cell).abs()).fold(0.0, f32::max);
        assert!(largest(&|cell| pressure.solution()[cell] - exact[cell]) < 2e-3 * largest(&|cell| exact[cell]));
        assert!(iterations <= 16, "{iterations} iterations");
    }
}
