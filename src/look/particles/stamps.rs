//! Particles as copies of a picture.

use std::sync::Arc;

use image::RgbaImage;
use kurbo::Affine;

use super::Batch;
use crate::assets::picture::Picture;
use crate::look::Mark;
use crate::look::sprites::{MAX_DETAIL, shrunk};
use crate::sketch::particles::ParticleSnapshot;

/// Each copy is as wide as its particle. One that `turns` has its right side forward.
pub fn marks(picture: &Picture, turns: bool, batches: &[Batch]) -> Vec<Mark> {
    let largest = batches.iter().flat_map(|(_, batch)| batch).map(|&(_, radius)| radius).fold(0.5, f64::max);
    let picture = shrunk(picture, (MAX_DETAIL * 2.0 * largest).ceil() as u32);
    let (width, height) = (f64::from(picture.width()), f64::from(picture.height()));
    let place = |&(particle, radius): &(&ParticleSnapshot, f64)| {
        let facing = if turns { particle.facing } else { glam::Vec2::X };
        let [x, y] = facing.to_array().map(|part| f64::from(part) * 2.0 * radius / width);
        let placed = Affine::new([x, y, -y, x, particle.position.x.into(), particle.position.y.into()]);
        placed.pre_translate((-0.5 * width, -0.5 * height).into())
    };
    let stamps = |(color, batch): &Batch| {
        let mut tinted = RgbaImage::clone(&picture);
        for (channel, tint) in tinted.iter_mut().zip(color.0.into_iter().cycle()) {
            *channel = (u16::from(*channel) * u16::from(tint) / 255) as u8;
        }
        Mark::Stamps { picture: Arc::new(tinted), places: batch.iter().map(place).collect() }
    };
    batches.iter().map(stamps).collect()
}
