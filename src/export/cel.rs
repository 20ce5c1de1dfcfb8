//! One pass of one drawing, framed as the export's settings ask.

use std::borrow::Cow;

use image::RgbaImage;

use super::bleed::bleed;
use crate::look::{Drawing, Layer, Part, Pass, View};
use crate::render::sides::{self, Side};
use crate::render::{Plate, composite, framing, silhouette};
use crate::scene::color::Color;
use crate::scene::pass::ExportPass;
use crate::scene::{Frame, Scene};

pub struct Cel<'a> {
    pub drawing: Cow<'a, Drawing>,
    pub view: View,
    pub plate: Option<Cow<'a, Plate>>,
    /// Only what lies on this side of the character.
    pub side: Option<Side>,
}

impl<'a> Cel<'a> {
    pub fn new(scene: &Scene, drawing: &'a Drawing, plate: Option<&'a Plate>, pass: &ExportPass, frame: Frame) -> Self {
        let view = |passes: &[Pass], background| View { passes: passes.into(), background, ..framing(scene, frame) };
        let hole = || plate.map(|plate| Cow::Owned(plate.unpainted()));
        let on_clear = |passes: &[Pass]| Self {
            drawing: Cow::Borrowed(drawing),
            view: view(passes, Color::CLEAR),
            plate: None,
            side: None,
        };
        let only =
            |part| Self { view: View { part, ..view(&Pass::ALL, Color::CLEAR) }, plate: hole(), ..on_clear(&[]) };
        let is_all_behind = scene.reference.as_ref().is_some_and(|reference| reference.in_front);
        match pass {
            ExportPass::Picture => {
                let view = view(&Pass::ALL, scene.canvas.background);
                Self { view, plate: plate.map(Cow::Borrowed), ..on_clear(&[]) }
            }
            ExportPass::Back if is_all_behind => on_clear(&Pass::ALL),
            ExportPass::Front if is_all_behind => on_clear(&[]),
            ExportPass::Back => Self { side: Some(Side::Back), ..on_clear(&Pass::ALL) },
            ExportPass::Front => Self { side: Some(Side::Front), ..on_clear(&Pass::ALL) },
            ExportPass::Only(pass) => Self { plate: hole(), ..on_clear(&[*pass]) },
            ExportPass::Base => only(Part::Base),
            ExportPass::Effect(name) => only(Part::Effect(name.clone())),
            ExportPass::Matte => {
                let shade = |layer: &Layer| silhouette(layer, if layer.pass.is_liquid() { u8::MAX } else { 0 });
                let layers = drawing.layers.iter().filter(|layer| layer.pass != Pass::Glow).map(shade).collect();
                let matte = Drawing { layers, ..drawing.clone() };
                let view = view(&Pass::ALL, Color([0, 0, 0, 255]));
                Self { drawing: Cow::Owned(matte), view, plate: hole(), side: None }
            }
        }
    }

    /// sRGB with straight alpha, and colour bled under the clear pixels.
    pub fn pixels(&self) -> RgbaImage {
        let mut pixels = match self.side.map(|side| (side, sides::split(&self.drawing, &self.view))) {
            Some((Side::Back, [pixels, _]) | (Side::Front, [_, pixels])) => pixels,
            None => composite(&self.drawing, &self.view, self.plate.as_deref()),
        };
        bleed(&mut pixels);
        pixels
    }
}
