//! The halo of a fire: a soft picture of how much flame is near each place.

use std::sync::Arc;

use glam::Vec2;
use image::{Rgba, RgbaImage};
use kurbo::{Affine, Shape};

use super::Subject;
use crate::geom::field::{Field, Lattice};
use crate::look::drawing::Mark;
use crate::look::tuning::settings;
use crate::stage::space::{narrow, rect};

settings! {
    HALO: Halo {
        /// How far a flame's light reaches, and the step of the picture, in scales.
        reach: f32 = 3.0,
        step: f32 = 0.11,
        most_nodes: f64 = 1.2e4,
        /// How fast it thickens with the area of flame, and how opaque it can be.
        gain: f32 = 0.42,
        opacity: f32 = 0.9,
    }
}

/// A bit of flame.
pub struct Lamp {
    pub at: Vec2,
    pub area: f32,
    pub scale: f32,
}

pub fn draw(lamps: &[Lamp], glow: f32, subject: &Subject) -> Option<Mark> {
    let reach = |lamp: &Lamp| rect([lamp.at - HALO.reach * lamp.scale, lamp.at + HALO.reach * lamp.scale]);
    let bounds = lamps.iter().map(reach).reduce(|all, one| all.union(one)).filter(|_| glow > 0.0)?;
    let (scale, style) = (lamps.iter().map(|lamp| lamp.scale).fold(0.0, f32::max), subject.style);
    let lattice = Lattice::covering(bounds, f64::from(HALO.step * scale).max((bounds.area() / HALO.most_nodes).sqrt()));
    let mut light = Field::filled(lattice, 0.0_f32);
    for lamp in lamps {
        for (index, node) in lattice.nodes_in(reach(lamp)) {
            let nearness = (1.0 - narrow(node).distance_squared(lamp.at) / (HALO.reach * lamp.scale).powi(2)).max(0.0);
            light.values[index] += nearness.powi(3) * lamp.area / lamp.scale.powi(2);
        }
    }
    let picture = RgbaImage::from_fn(lattice.width as u32, lattice.height as u32, |x, y| {
        let cover = 1.0 - libm::expf(-HALO.gain * light.values[y as usize * lattice.width + x as usize]);
        let [outer, flame] = [style.outer, style.flame].map(|color| color.0.map(f32::from));
        let mut color: [f32; 4] = std::array::from_fn(|it| outer[it] + (flame[it] - outer[it]) * 0.5 * cover);
        color[3] *= HALO.opacity * glow * cover;
        Rgba(color.map(|channel| channel.round() as u8))
    });
    let place = lattice.bounds();
    Some(Mark::Shaded {
        shape: Arc::new(place.to_path(0.0)),
        picture: Arc::new(picture),
        place,
        moved: Affine::IDENTITY,
    })
}
