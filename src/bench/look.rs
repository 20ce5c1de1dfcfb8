//! What drawing a frame costs, beside what rasterising its finished shapes does.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use crate::assets::Pictures;
use crate::look::{self, View};
use crate::scene::{Scene, look::LookKind};
use crate::take::Simulation;

/// Every sixth frame is timed, this many times over, and its best time counts.
const TRIES: usize = 3;

/// Prints, for each look, the mean time of a frame of a scene or preset.
pub fn looks(name: &str) -> Result<(), Box<dyn Error>> {
    let mut scene = Scene::open(name.as_ref())?;
    let mut simulation = Simulation::new(Arc::new(scene.clone()))?;
    let mut records = vec![Arc::new(simulation.record())];
    while simulation.frame() < scene.canvas.frames.min(72) {
        simulation.advance()?;
        records.push(Arc::new(simulation.record()));
    }
    let frames: Vec<_> = (1..=simulation.frame()).step_by(6).collect();
    let view = View::whole(&scene.canvas, 1.0);
    println!("{name}, {} x {}, {} threads", view.size[0], view.size[1], rayon::current_num_threads());
    for kind in LookKind::ALL {
        scene.materials.iter_mut().for_each(|liquid| liquid.look.kind = kind);
        let (mut drawing, mut rasterising) = (0.0, 0.0);
        for &frame in &frames {
            let so_far = &records[..=(frame - scene.start()) as usize];
            let draw = || look::draw(&scene, &Pictures::default(), frame, so_far);
            let finished = draw();
            drawing += milliseconds(draw) / frames.len() as f64;
            rasterising += milliseconds(|| look::raster(&finished, &view)) / frames.len() as f64;
        }
        let ratio = drawing / rasterising;
        println!("  {:10} draw {drawing:6.1} ms   rasterise {rasterising:6.1} ms   ratio {ratio:4.1}", kind.name());
    }
    Ok(())
}

fn milliseconds<T>(work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        1000.0 * start.elapsed().as_secs_f64()
    };
    (0..TRIES).map(once).fold(f64::MAX, f64::min)
}
