//! How long the canvas takes to follow the pen while a sculpt is made.

use std::error::Error;
use std::sync::Arc;

use kurbo::{BezPath, Point, Shape};

use super::look::milliseconds;
use crate::assets::Pictures;
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::look::{self, Drawing, Mark, Pass, View};
use crate::render::{self, Records, sculpt};
use crate::scene::notes::correction::Correction;
use crate::scene::notes::sculpt::{Sculpt, SculptKind};
use crate::scene::{Frame, Scene};
use crate::take::Simulation;

/// Prints the time to pick each kind of sculpt on one frame of a scene or preset, and to draw and rasterise a move of it.
pub fn sculpting(name: &str, frame: Frame) -> Result<(), Box<dyn Error>> {
    let scene = Scene::open(name.as_ref())?;
    let mut simulation = Simulation::new(Arc::new(scene.clone()))?;
    while simulation.frame() < frame {
        simulation.advance()?;
    }
    let (time, records) = (f64::from(frame), &Records::Take(vec![Arc::new(simulation.record())]));
    let (view, draw) =
        (View::whole(&scene.canvas, 1.0), |scene: &Scene| render::draw(scene, &Pictures::default(), time, records));
    let a_move = |sculpts: Vec<Sculpt>| {
        let mut scene = scene.clone();
        scene.notes.sculpts.extend(sculpts);
        milliseconds(|| look::raster(&draw(&scene), &view))
    };
    let drawing = draw(&scene);
    let top = top_of(&drawing, "fill").ok_or("it has no liquid")?;
    let tip = top_of(&drawing, "far splash").unwrap_or(top);
    let line = Path::exact(BezPath::from_svg(&format!("M{} {} q80 -200 160 0", top.x - 80.0, top.y + 20.0))?);
    let along = |kind| sculpt::along(&scene, time, records, kind, line.clone(), 100.0);
    let kinds: [(&str, &dyn Fn() -> Option<Sculpt>); 5] = [
        ("horn", &|| {
            Some(Sculpt { by: [20.0, -90.0], bend: 90.0, ..sculpt::grab_at(&scene, time, records, tip, 100.0)?.0 })
        }),
        ("splash", &|| Some(Sculpt { by: [200.0, 0.0], ..sculpt::grab_splash(&scene, time, records, tip)?.0 })),
        ("patch", &|| Some(Sculpt { by: [60.0, -120.0], ..Sculpt::grab(Correction::on(frame), top, 250.0) })),
        ("edge", &|| along(SculptKind::Edge)),
        ("swell", &|| along(SculptKind::Swell)),
    ];
    println!(
        "{name}, frame {frame}, {} threads: {:.1} ms with no sculpt",
        rayon::current_num_threads(),
        a_move(Vec::new())
    );
    for (kind, pick) in kinds {
        let Some(sculpt) = pick() else { continue };
        println!("  {kind:8} pick {:5.1} ms   a move {:5.1} ms", milliseconds(pick), a_move(vec![sculpt]));
    }
    println!("  all at once              a move {:5.1} ms", a_move(kinds.iter().filter_map(|kind| kind.1()).collect()));
    Ok(())
}

/// Just inside the highest point of the largest outline of the layers whose names end so.
fn top_of(drawing: &Drawing, ending: &str) -> Option<Point> {
    let layers = drawing.layers.iter().filter(|layer| layer.pass == Pass::Fill && layer.name.ends_with(ending));
    let outlines = layers.flat_map(|layer| &layer.marks).flat_map(|mark| match mark {
        Mark::Fill { shape, .. } => Polyline::flatten(shape),
        _ => Vec::new(),
    });
    let largest = outlines.max_by_key(|outline| outline.to_curves().area() as i64)?;
    Some(largest.points.into_iter().min_by(|one, other| one.y.total_cmp(&other.y))? + (0.0, 4.0))
}
