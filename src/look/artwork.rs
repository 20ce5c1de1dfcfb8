//! A target's own artwork, which takes over from the gathered material like a rising tide.

use std::borrow::Cow;
use std::sync::Arc;

use kurbo::{BezPath, Point, Rect, Shape};

use super::{Layer, Mark, Pass, position};
use crate::evaluated::Evaluated;
use crate::gas::Marker;
use crate::geom::ease::{smoothstep, smoothstep_between};
use crate::scene::Frame;
use crate::scene::kinds::Kind;
use crate::take::record::{Particle, Record, Role};

/// The height and the length of the waves on the tide, in pixels.
const SWELL: f64 = 10.0;
const WAVELENGTH: f64 = 220.0;
/// How far liquid reaches in under the artwork, so that its cut edge never shows, in pixels.
const OVERLAP: f64 = 30.0;
/// Gas that is above the artwork dies away from this fraction of the tide on.
const LAST_GAS: f64 = 0.8;

/// One target's artwork, at least partly shown.
pub struct Reveal {
    pub layer: Layer,
    /// The liquid gathered here is no longer drawn.
    replaced: Rect,
    /// Its `ElementId::key`, and how far the tide has risen, from 0 to 1.
    key: u64,
    fraction: f64,
}

impl Reveal {
    /// How much is left of a marker of gas. What the target made goes under the tide, and the last of it as that is full.
    fn spared(&self, marker: &Marker) -> f64 {
        let top = f64::from(marker.position.y - marker.radius);
        let left = smoothstep((self.replaced.y0 - top) / OVERLAP) * smoothstep_between(1.0, LAST_GAS, self.fraction);
        if marker.trail.t_on(self.key).is_some() { left } else { 1.0 }
    }
}

pub fn reveals(scene: &Evaluated, frame: Frame) -> Vec<Reveal> {
    let reveals = scene.posed_elements().filter(|element| element.is_active(frame)).filter_map(|element| {
        let Kind::Target(target) = &element.kind else { return None };
        let artwork = target.artwork.as_ref()?;
        let fraction = Some(artwork.reveal.within(frame, 0.0)).filter(|&fraction| fraction > 0.0)?;
        let placed = element.canvas_from_drawn(frame, 0.0);
        let marks = artwork.shapes.iter().map(|patch| Mark::fill(placed * patch.path.curves(), patch.color));
        let area = element.outline(frame).bounding_box().inflate(OVERLAP, OVERLAP);
        let level = area.y1 - fraction * (area.height() + OVERLAP);
        let clip = (fraction < 1.0).then(|| Arc::new(tide(area, level)));
        let layer = Layer { clip, ..Layer::new("artwork", Pass::Fill, marks.collect()) };
        Some(Reveal { layer, replaced: Rect { y0: level + OVERLAP, ..area }, key: element.id.key(), fraction })
    });
    reveals.collect()
}

/// The records without the liquid and the gas that artwork has replaced.
pub fn uncovered<'a>(records: &'a [Arc<Record>], reveals: &[Reveal]) -> Cow<'a, [Arc<Record>]> {
    if reveals.is_empty() {
        return records.into();
    }
    let is_replaced = |particle: &Particle| {
        particle.role == Role::Gathered && reveals.iter().any(|reveal| reveal.replaced.contains(position(particle)))
    };
    let thinned = records.iter().map(|record| {
        let mut record = Record::clone(record);
        record.liquid.particles.retain(|particle| !is_replaced(particle));
        for marker in &mut record.gas.markers {
            marker.weight *= reveals.iter().map(|reveal| reveal.spared(marker)).product::<f64>() as f32;
        }
        Arc::new(record)
    });
    thinned.collect()
}

/// The part of `area` under a wave, which travels sideways as its level rises.
fn tide(area: Rect, level: f64) -> BezPath {
    let mut x = area.x0 - level.rem_euclid(WAVELENGTH);
    let mut shape = BezPath::new();
    shape.move_to((x, area.y1 + SWELL));
    shape.line_to((x, level));
    while x < area.x1 {
        for swell in [SWELL, -SWELL] {
            shape.quad_to(
                Point::new(x + WAVELENGTH / 4.0, level + 2.0 * swell),
                Point::new(x + WAVELENGTH / 2.0, level),
            );
            x += WAVELENGTH / 2.0;
        }
    }
    shape.line_to((x, area.y1 + SWELL));
    shape.close_path();
    shape
}
