//! What drawing a frame costs, beside what rasterising its finished shapes does.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use crate::assets::Pictures;
use crate::look::{self, View};
use crate::render::{self, Records};
use crate::scene::{Frame, Scene, look::LookKind};
use crate::take::Simulation;

/// Every sixth frame is timed, this many times over, and its best time counts.
const TRIES: usize = 3;

pub fn every_look(name: &str) -> Result<(), Box<dyn Error>> {
    looks(name, &LookKind::ALL)
}

pub fn cel_look(name: &str) -> Result<(), Box<dyn Error>> {
    looks(name, &[LookKind::Cel])
}

/// Prints, for each of these looks, the times of the mean frame of a scene or preset, and of the costliest to draw.
fn looks(name: &str, kinds: &[LookKind]) -> Result<(), Box<dyn Error>> {
    let mut scene = Scene::open(name.as_ref())?;
    let start = Instant::now();
    let mut simulation = Simulation::new(Arc::new(scene.clone()))?;
    let mut records = vec![Arc::new(simulation.record())];
    while simulation.frame() < scene.canvas.frames.min(72) {
        simulation.advance()?;
        records.push(Arc::new(simulation.record()));
    }
    let simulating = 1000.0 * start.elapsed().as_secs_f64() / records.len() as f64;
    let frames: Vec<_> = (1..=simulation.frame()).step_by(6).collect();
    let view = View::whole(&scene.canvas, 1.0);
    let ([width, height], threads) = (view.size, rayon::current_num_threads());
    println!("{name}, {width} x {height}, {threads} threads, simulate {simulating:.1} ms");
    for &kind in kinds {
        scene.materials.iter_mut().for_each(|liquid| liquid.look.kind = kind);
        let time = |&frame: &Frame| {
            let window = render::window(&scene, frame.into());
            let records = Records::Take(window.map(|it| records[(it - scene.start()) as usize].clone()).collect());
            let draw = || render::draw(&scene, &Pictures::default(), frame.into(), &records);
            let finished = draw();
            [milliseconds(draw), milliseconds(|| look::raster(&finished, &view))]
        };
        let times: Vec<[f64; 2]> = frames.iter().map(time).collect();
        report(kind.name(), [0, 1].map(|part| times.iter().map(|it| it[part]).sum::<f64>() / times.len() as f64));
        if let Some((frame, &costliest)) = frames.iter().zip(&times).max_by(|a, b| a.1[0].total_cmp(&b.1[0])) {
            report(&format!("  frame {frame}"), costliest);
        }
    }
    Ok(())
}

fn report(label: &str, [drawing, rasterising]: [f64; 2]) {
    let ratio = drawing / rasterising;
    println!("  {label:10} draw {drawing:6.1} ms   rasterise {rasterising:6.1} ms   ratio {ratio:4.1}");
}

fn milliseconds<T>(work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        1000.0 * start.elapsed().as_secs_f64()
    };
    (0..TRIES).map(once).fold(f64::MAX, f64::min)
}
