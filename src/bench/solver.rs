//! The time of each stage of the solver.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use crate::liquid::particles::{Motion, Tag};
use crate::scene::Scene;
use crate::take::Simulation;
use crate::take::record::Record;

/// Simulates a scene or preset, with `cells` cells across it if given, and prints where the time went.
pub fn stages(
    scene: &str,
    cells: Option<u32>,
    particles_per_cell: Option<u32>,
    frames: Option<u32>,
) -> Result<(), Box<dyn Error>> {
    let (name, mut scene) = (scene, Scene::open(Path::new(scene))?);
    scene.world.cell = cells.map_or(scene.world.cell, |cells| f64::from(scene.canvas.width) / f64::from(cells));
    scene.world.particles_per_cell = particles_per_cell.unwrap_or(scene.world.particles_per_cell);
    scene.canvas.frames = frames.map_or(Ok(scene.canvas.frames), |frames| (frames + 1).try_into())?;
    scene.validate()?;
    let (frames, world) = (scene.canvas.frames - scene.start(), scene.world.clone());
    let scene = Arc::new(scene);
    let mut simulation = Simulation::new(scene.clone())?;
    let first_area = area(&scene, &simulation.record());
    let started = Instant::now();
    for _ in 0..frames {
        simulation.advance()?;
    }
    let (total, timings) = (started.elapsed(), &simulation.media.liquid.solver.timings);
    let per_frame = |seconds: f64| 1e3 * seconds / f64::from(frames);
    println!(
        "{name}, cell {:.2}, {} particles a cell: {} particles, {:.1} sub-steps a frame, {:.1} pressure iterations each",
        world.cell,
        world.particles_per_cell,
        timings.particle_steps / timings.steps.max(1),
        timings.steps as f64 / f64::from(frames),
        simulation.media.liquid.solver.pressure_iterations() as f64 / timings.steps as f64,
    );
    for (stage, time) in timings.stages.iter().chain(&[("total", total)]) {
        let each = time.as_nanos() as f64 / timings.particle_steps as f64;
        println!("  {stage:<13}{:9.3} ms a frame {each:7.1} ns a particle and step", per_frame(time.as_secs_f64()));
    }
    let last = simulation.record();
    let copy = copy_nanoseconds(last.liquid.particles.len());
    let copies = total.as_nanos() as f64 / timings.particle_steps as f64 / copy;
    println!("  a sub-step is {copies:.0} plain copies of the particles ({copy:.1} ns each)");
    println!("  the liquid covers {first_area:.0} cells at first, and {:.0} at last", area(&scene, &last));
    Ok(())
}

/// Simulates a plume of smoke in a closed box with `cells` cells across it, and prints what that took.
pub fn plume(cells: u32) -> Result<(), Box<dyn Error>> {
    const FRAMES: u32 = 96;
    let scene = serde_json::json!({
        "format": 2, "canvas": { "width": 1024, "height": 1024 },
        "world": { "cell": 1024.0 / f64::from(cells), "edges": { "top": "wall" } },
        "materials": [{ "kind": "smoke", "buoyancy": 1024, "cooling": 0, "life": 10 }],
        "elements": [{ "kind": "source", "at": [512, 922], "radius": 51 }],
    });
    let mut simulation = Simulation::new(Arc::new(Scene::from_json(&scene.to_string(), Path::new("plume"))?))?;
    let started = Instant::now();
    for _ in 0..FRAMES {
        simulation.advance()?;
    }
    let (each, markers) =
        (1e3 * started.elapsed().as_secs_f64() / f64::from(FRAMES), simulation.record().gas.markers.len());
    println!("a plume, {cells} cells across: {each:.3} ms a frame, {markers} markers at last");
    Ok(())
}

/// The time that one thread takes to copy a particle's motion and tag, among `count` of them.
fn copy_nanoseconds(count: usize) -> f64 {
    let from = vec![1u8; count * (size_of::<Motion>() + size_of::<Tag>())];
    let mut to = from.clone();
    let once = |_| {
        let started = Instant::now();
        black_box(&mut to).copy_from_slice(&from);
        started.elapsed().as_nanos() as f64 / count as f64
    };
    (0..20).map(once).fold(f64::MAX, f64::min)
}

/// The cells of the canvas whose 3 x 3 neighbourhood, cut off at its edges, is over half full.
fn area(scene: &Scene, record: &Record) -> f64 {
    let cell = scene.world.cell;
    let [columns, rows] =
        [scene.canvas.width, scene.canvas.height].map(|side| (f64::from(side) / cell).round() as usize);
    let mut counts = vec![0; columns * rows];
    for particle in &record.liquid.particles {
        let [x, y] = particle.position.map(|at| (f64::from(at) / cell) as usize);
        counts[y.min(rows - 1) * columns + x.min(columns - 1)] += 1;
    }
    let near = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
    let is_liquid = |index: &usize| {
        let (across, down) = (near(index % columns, columns), near(index / columns, rows));
        let sum: usize = down.clone().flat_map(|y| &counts[y * columns..][across.clone()]).sum();
        2 * sum > scene.world.particles_per_cell as usize * across.len() * down.len()
    };
    (0..counts.len()).filter(is_liquid).count() as f64
}
