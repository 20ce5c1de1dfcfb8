//! The time of each stage of the solver.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use crate::scene::Scene;
use crate::take::Simulation;

/// Simulates a scene or preset, with `cells` cells across it if given, and prints where the time went.
pub fn stages(scene: &str, cells: Option<u32>, particles_per_cell: Option<u32>) -> Result<(), Box<dyn Error>> {
    let (name, mut scene) = (scene, Scene::open(Path::new(scene))?);
    scene.world.cell = cells.map_or(scene.world.cell, |cells| f64::from(scene.canvas.width) / f64::from(cells));
    scene.world.particles_per_cell = particles_per_cell.unwrap_or(scene.world.particles_per_cell);
    scene.validate()?;
    let (frames, world) = (scene.canvas.frames - scene.start(), scene.world.clone());
    let mut simulation = Simulation::new(Arc::new(scene))?;
    let started = Instant::now();
    for _ in 0..frames {
        simulation.advance()?;
    }
    let (total, timings) = (started.elapsed(), &simulation.solver.timings);
    let per_frame = |seconds: f64| 1e3 * seconds / f64::from(frames);
    println!(
        "{name}, cell {:.2}, {} particles a cell: {} particles, {:.1} sub-steps a frame, {:.1} pressure iterations each",
        world.cell,
        world.particles_per_cell,
        timings.particle_steps / timings.steps.max(1),
        timings.steps as f64 / f64::from(frames),
        simulation.solver.pressure_iterations() as f64 / timings.steps as f64,
    );
    for (stage, time) in timings.stages.iter().chain(&[("total", total)]) {
        let each = time.as_nanos() as f64 / timings.particle_steps as f64;
        println!("  {stage:<13}{:9.3} ms a frame {each:7.1} ns a particle and step", per_frame(time.as_secs_f64()));
    }
    Ok(())
}
