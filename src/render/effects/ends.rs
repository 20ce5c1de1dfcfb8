//! Where an effect's world ends. That is out of sight on its own canvas, but may be in full view in the shot.

use std::sync::Arc;

use kurbo::Point;

use crate::geom::ease::smoothstep_between;
use crate::look::position;
use crate::render::notes::Records;
use crate::scene::{Frame, Scene};
use crate::take::record::{Particle, Record};

/// Liquid wears away over this part of the margin, so that none is left to vanish at its end.
const WEARING: [f64; 2] = [0.4, 0.95];
/// With no liquid to simulate, splashes are drawn this many lengths of the canvas past its edges.
const SPLASH_ROOM: f64 = 2.0;

/// Wears away what nears the end of the world, on the frames that `time` is on or between.
pub fn wear(records: &mut Records, scene: &Scene, time: f64) {
    for frame in time.floor() as Frame..=time.ceil() as Frame {
        if let Some(record) = records.of_mut(frame) {
            *record = worn(record.clone(), scene);
        }
    }
}

fn worn(record: Arc<Record>, scene: &Scene) -> Arc<Record> {
    let (canvas, world) = (scene.canvas.bounds(), scene.world_bounds());
    let left = |Point { x, y }: Point| {
        let past = |at: f64, edge: f64, end: f64| if end == edge { 0.0 } else { (at - edge) / (end - edge) };
        let across = past(x, canvas.x0, world.x0).max(past(x, canvas.x1, world.x1));
        let down = past(y, canvas.y0, world.y0).max(past(y, canvas.y1, world.y1));
        1.0 - smoothstep_between::<f64>(WEARING[0], WEARING[1], across.max(down)) as f32
    };
    let particles = record.liquid.particles.iter();
    if particles.clone().all(|particle| left(position(particle)) == 1.0) {
        return record;
    }
    let worn = particles.map(|particle| Particle { weight: particle.weight * left(position(particle)), ..*particle });
    Arc::new(record.with_particles(worn.filter(|particle| particle.weight > 0.0).collect()))
}

/// Opens the world of an effect that is only splashes, for drawing it. They know nothing of its ends.
pub fn make_room(scene: &mut Scene) {
    if scene.elements.iter().all(|element| !element.kind.acts() || element.common.muted) {
        scene.world.margin = scene.world.margin.max(SPLASH_ROOM * scene.canvas.bounds().size().max_side());
    }
}
