//! A drawing in two parts, one behind the character and one in front.

use image::RgbaImage;

use super::silhouette;
use crate::look::{self, Drawing, Layer, Mark, Pass, View};
use crate::scene::color::Color;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Back,
    Front,
}

/// Layers that are `grey` where the drawing is behind the character, and the opposite grey over the solids that are painted on top.
pub fn stencil(drawing: &Drawing, grey: u8) -> Vec<Layer> {
    let region = drawing.behind.iter().map(|region| Mark::fill(region.clone(), Color([grey, grey, grey, 255])));
    let on_top = drawing.layers.iter().rev().filter(|layer| !layer.before_solids);
    let on_top = on_top.take_while(|layer| !layer.pass.is_liquid());
    let region = Layer::new("behind", Pass::Fill, region.collect());
    [region].into_iter().chain(on_top.map(|layer| silhouette(layer, !grey))).collect()
}

/// The back and the front, on clear. The front over the back is the whole drawing, with no seam along the cut.
pub fn split(drawing: &Drawing, view: &View) -> [RgbaImage; 2] {
    let mut back = look::raster(drawing, &View { background: Color::CLEAR, ..view.clone() });
    let mut front = back.clone();
    let on_black = View { background: Color([0, 0, 0, 255]), passes: Pass::ALL.into(), holdout: false, ..view.clone() };
    let stencil = look::raster(&Drawing { layers: stencil(drawing, 255), ..Drawing::default() }, &on_black);
    for ((back, front), behind) in back.pixels_mut().zip(front.pixels_mut()).zip(stencil.pixels()) {
        if behind[0] == 0 {
            back[3] = 0;
            continue;
        }
        let whole = u32::from(back[3]);
        let in_front = (whole * u32::from(255 - behind[0]) + 127) / 255;
        // Solves whole = front + back * (1 - front) for the back's alpha.
        let through = (255 - in_front).max(1);
        (front[3], back[3]) = (in_front as u8, (((whole - in_front) * 255 + through / 2) / through) as u8);
    }
    [back, front]
}
