//! The halo of a fire: a soft picture of how much flame is near each place.

use std::sync::Arc;

use image::{Rgba, RgbaImage};
use kurbo::{Affine, Rect, Shape};

use super::strands::Strand;
use crate::geom::field::{Field, Lattice};
use crate::look::drawing::Mark;
use crate::look::tuning::settings;
use crate::scene::gas_style::GasStyle;

settings! {
    HALO: Halo {
        /// How far a flame's light reaches, and the step of the picture, in scales.
        reach: f32 = 3.0,
        step: f32 = 0.25,
        most_nodes: f64 = 1e5,
        /// How fast it thickens with the area of flame, and how opaque it can be.
        gain: f32 = 0.42,
        opacity: f32 = 0.9,
    }
}

pub fn draw(strands: &[Strand], bounds: Rect, glow: f32, style: &GasStyle) -> Mark {
    let flames = strands.iter().filter(|strand| strand.tone == 0 && !strand.is_gap && !strand.is_bed);
    let scale = strands.iter().map(|strand| strand.scale).fold(0.0, f32::max);
    let bounds = bounds.inset(f64::from(HALO.reach * scale));
    let lattice = Lattice::covering(bounds, f64::from(HALO.step * scale).max((bounds.area() / HALO.most_nodes).sqrt()));
    let mut light = Field::filled(lattice, 0.0_f32);
    for strand in flames {
        let reach = f64::from(HALO.reach * strand.scale);
        for pair in strand.knots.windows(2) {
            let area = (pair[0].radius + pair[1].radius).max(0.0) * pair[0].at.distance(pair[1].at);
            let centre = kurbo::Point::new(pair[0].at.x.into(), pair[0].at.y.into());
            for (index, node) in lattice.nodes_in(Rect::from_center_size(centre, (2.0 * reach, 2.0 * reach))) {
                let nearness = (1.0 - node.distance_squared(centre) / (reach * reach)).max(0.0) as f32;
                light.values[index] += nearness.powi(3) * area / strand.scale.powi(2);
            }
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
    Mark::Shaded { shape: Arc::new(place.to_path(0.0)), picture: Arc::new(picture), place, moved: Affine::IDENTITY }
}
