//! A soft cloud of how much there is at each place.

use std::sync::Arc;

use image::{Rgba, RgbaImage};
use kurbo::{Affine, Shape};

use super::{Layer, Mark, Pass, Subject, position};
use crate::geom::field::{Field, Lattice};
use crate::scene::color::Color;
use crate::scene::look::Soft;

/// The step of the lattice that a liquid is measured on, in particle spacings.
const STEP: f64 = 2.0;

pub fn draw(subject: &Subject, settings: &Soft) -> Vec<Layer> {
    let step = STEP * subject.spacing();
    let lattice = Lattice::covering(subject.scene.world_bounds().inset(3.0 * step), step);
    let mut density = Field::filled(lattice, 0.0);
    let inside = subject.shown().filter(|particle| subject.scene.world_bounds().contains(position(particle)));
    inside.for_each(|particle| density.deposit(position(particle), particle.weight / (STEP * STEP) as f32));
    density.blur(step, &Field::filled(lattice, 1.0));
    let (opacity, Color([red, green, blue, alpha])) =
        (settings.opacity.at(subject.frame.into()) as f32, settings.color);
    let picture = RgbaImage::from_fn(lattice.width as u32, lattice.height as u32, |x, y| {
        let cover = 1.0 - libm::expf(-opacity * density.values[y as usize * lattice.width + x as usize]);
        Rgba([red, green, blue, (f32::from(alpha) * cover).round() as u8])
    });
    let (place, picture) = (lattice.bounds(), Arc::new(picture));
    let mark = Mark::Shaded { shape: Arc::new(place.to_path(0.0)), picture, place, moved: Affine::IDENTITY };
    vec![Layer::new("density", Pass::Fill, vec![mark])]
}
