//! What a PNG sequence costs, beside its two halves.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;

use crate::export::cel::Cel;
use crate::export::{self, Watcher};
use crate::render::effects::Playing;
use crate::render::{self, PictureCache, Records, Renderer};
use crate::scene::Scene;
use crate::scene::pass::ExportPass;
use crate::take::Simulation;

/// Prints the milliseconds a frame of simulating alone, of drawing and encoding alone, and of whole exports. Each has
/// every core.
pub fn compare(name: &str) -> Result<(), Box<dyn Error>> {
    let scene = Arc::new(Scene { export: Default::default(), ..Scene::open(name.as_ref())? });
    let (pictures, folder) = (PictureCache::default(), tempfile::tempdir()?);
    let renderer = Renderer::new(scene.clone(), folder.path(), &pictures);
    let per_frame = |started: Instant| 1e3 * started.elapsed().as_secs_f64() / f64::from(scene.canvas.frames);

    let (started, mut simulation) = (Instant::now(), Simulation::new(scene.clone())?);
    let mut records = vec![Arc::new(simulation.record())];
    while simulation.frame() < scene.canvas.frames {
        simulation.advance()?;
        records.push(Arc::new(simulation.record()));
    }
    let (simulating, started) = (per_frame(started), Instant::now());
    (1..scene.canvas.frames + 1).into_par_iter().with_max_len(1).for_each(|frame| {
        let window =
            render::window(&scene, frame.into()).map(|frame| records[(frame - scene.start()) as usize].clone());
        let drawing = renderer.draw(frame.into(), &Records::Take(window.collect()), &Playing::default());
        black_box(export::png::encode(&Cel::new(&scene, &drawing, None, &ExportPass::Picture, frame).pixels()));
    });
    let drawing = per_frame(started);
    drop(records);

    let export = |scale: f64| {
        let (mut scene, started) = (Scene::clone(&scene), Instant::now());
        scene.export.scale = scale;
        let renderer = Renderer::new(Arc::new(scene), folder.path(), &pictures);
        let watcher = Watcher { progress: &|_| {}, cancelled: &|| false };
        export::run(&renderer, &folder.path().join(format!("{scale}/####.png")), watcher).map(|_| per_frame(started))
    };
    let (whole, doubled) = (export(1.0)?, export(2.0)?);
    println!(
        "{name:<16} simulate {simulating:5.1}   draw and encode {drawing:5.1}   export {whole:5.1} ({:.2} of the slower)   \
         at twice the size {doubled:5.1} ({:.2})",
        whole / simulating.max(drawing),
        doubled / whole,
    );
    Ok(())
}
