//! A drawing in two parts, one behind the character and one in front.

use std::sync::Arc;

use image::RgbaImage;
use kurbo::{BezPath, Rect, Shape};

use super::silhouette;
pub use crate::look::drawing::Side;
use crate::look::drawing::Tier;
use crate::look::{self, Drawing, Layer, Mark, Part, Pass, View};
use crate::scene::color::Color;

/// Stands for the whole canvas and all round it.
const EVERYWHERE: Rect = Rect::new(-1e6, -1e6, 1e6, 1e6);
/// Round an effect that is behind the character, in canvas pixels. It takes in the soft edge at any usual scale.
const MARGIN: f64 = 8.0;

/// Layers that are `grey` where the drawing is behind the character, and the opposite grey over what is painted on top.
pub fn stencil(drawing: &Drawing, grey: u8) -> Vec<Layer> {
    let flat = |shapes: Vec<Arc<BezPath>>| {
        let marks = shapes.into_iter().map(|shape| Mark::fill(shape, Color([grey, grey, grey, 255])));
        Layer::new("behind", Pass::Fill, marks.collect())
    };
    let side = |layer: &Layer| layer.effect.as_ref().and_then(|origin| origin.side);
    let mut stencil = Vec::new();
    // An effect that is behind her is behind all the rest as well, so it shows only where none of that does.
    if let Some(last) = drawing.layers.iter().rposition(|layer| side(layer) == Some(Side::Back)) {
        let hindmost = drawing.layers.iter().filter(|layer| side(layer) == Some(Side::Back));
        let area = |layer: &Layer| Arc::new(layer.bounds().unwrap_or(EVERYWHERE).inset(MARGIN).to_path(0.0));
        stencil.push(flat(hindmost.map(area).collect()));
        stencil.extend(drawing.layers[last + 1..].iter().map(|layer| silhouette(layer, !grey)));
    }
    stencil.push(flat(Vec::from_iter(drawing.behind.clone())));
    let own = drawing.layers.iter().rev().filter(|layer| !layer.before_solids && layer.effect.is_none());
    let effects = drawing.layers.iter().filter(|layer| side(layer) == Some(Side::Front) && layer.tier == Tier::Solids);
    let on_top = own.take_while(|layer| !layer.pass.is_liquid()).chain(effects);
    stencil.extend(on_top.map(|layer| silhouette(layer, !grey)));
    stencil
}

/// The back and the front, on clear. The front over the back is the whole drawing, with no seam along the cut.
pub fn split(drawing: &Drawing, view: &View) -> [RgbaImage; 2] {
    let mut back = look::raster(drawing, &View { background: Color::CLEAR, ..view.clone() });
    let mut front = back.clone();
    let on_black = View {
        background: Color([0, 0, 0, 255]),
        passes: Pass::ALL.into(),
        holdout: false,
        part: Part::Whole,
        ..view.clone()
    };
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
