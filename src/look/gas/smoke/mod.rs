//! Smoke: puffs that are shaded and inked as one mass, and ribbons behind them.

mod brush;
mod crowd;
mod figure;
mod ink;

mod paint;
mod ribbons;

mod sheet;
#[cfg(test)]
mod tests;
mod wisp;

use kurbo::BezPath;

use super::Subject;
use crate::gas::billows::Tint;
use crate::look::drawing::{Layer, Mark, Pass};
use crate::scene::color::Color;
use crate::scene::gas_style::GasStyle;
use crate::stage::space::narrow;

/// A style's dials on one frame.
struct Dials {
    light: glam::Vec2,
    size: f32,
    smoothness: f32,
    shadow: f32,
    rim: f32,
    wisps: f32,
    thin: f32,
    /// In canvas pixels.
    line: f32,
}

/// The flat colours that lie on the fill, from the lowest up. Each is a field that `Figure::tone` gives.
#[derive(Clone, Copy, PartialEq)]
enum Tone {
    Shade,
    Rim,
}

/// The shapes of some smoke. Tones may run past the fill, which clips them.
#[derive(Default)]
struct Painting {
    fill: BezPath,
    tones: [BezPath; Tone::ALL.len()],
    outline: BezPath,
    /// The tapered lines.
    strokes: BezPath,
}

impl Tone {
    const ALL: [Self; 2] = [Self::Shade, Self::Rim];

    fn layer(self, tint: Tint, style: &GasStyle) -> (&'static str, Pass, Color) {
        match (self, tint) {
            (Self::Rim, Tint::Smoke) => ("rim", Pass::Highlights, style.lit),
            (Self::Rim, Tint::Soot) => ("rim", Pass::Highlights, blend(style.soot, style.lit, 0.4)),
            (Self::Rim, Tint::Steam) => ("rim", Pass::Highlights, blend(style.steam, Color([255; 4]), 0.8)),
            (Self::Shade, Tint::Smoke) => ("shade", Pass::Tones, style.shade),
            (Self::Shade, Tint::Soot) => ("shade", Pass::Tones, style.soot),
            (Self::Shade, Tint::Steam) => ("shade", Pass::Tones, blend(style.steam, style.shade, 0.4)),
        }
    }
}

impl Painting {
    fn join(mut self, other: Self) -> Self {
        self.fill.extend(other.fill);
        self.tones.iter_mut().zip(other.tones).for_each(|(all, one)| all.extend(one));
        self.outline.extend(other.outline);
        self.strokes.extend(other.strokes);
        self
    }

    fn layers(self, noun: &str, tint: Tint, style: &GasStyle) -> Vec<Layer> {
        let (color, ink) = match tint {
            Tint::Smoke => (style.smoke, style.ink),
            Tint::Soot => (blend(style.soot, style.smoke, 0.25), blend(style.soot, Color([0, 0, 0, 255]), 0.5)),
            Tint::Steam => (style.steam, blend(style.ink, style.steam, 0.35)),
        };
        let layer = |name: &str, pass, shapes: Vec<BezPath>, color| {
            let marks = shapes.into_iter().filter(|shape| !shape.is_empty()).map(|shape| Mark::fill(shape, color));
            Layer::new(&format!("{noun} {name}"), pass, marks.collect())
        };
        let clip = &self.fill.clone().into();
        let mut layers = vec![layer("fill", Pass::Fill, vec![self.fill], color)];
        for (tone, shape) in Tone::ALL.into_iter().zip(self.tones) {
            let (name, pass, color) = tone.layer(tint, style);
            layers.push(layer(name, pass, vec![shape], color).inside(clip));
        }
        layers.push(layer("line", Pass::Line, vec![self.outline, self.strokes], ink));
        layers.retain(|layer| !layer.marks.is_empty());
        layers
    }
}

/// `t` of the way from one colour to another, and as opaque as the first.
fn blend(Color(one): Color, Color(other): Color, t: f32) -> Color {
    let mix = |index: usize| (f32::from(one[index]) * (1.0 - t) + f32::from(other[index]) * t).round() as u8;
    Color([mix(0), mix(1), mix(2), one[3]])
}

pub(super) fn draw(subject: &Subject) -> Vec<Layer> {
    let style = subject.style;
    let [size, smoothness, shadow, rim, wisps, thin] =
        [&style.size, &style.smoothness, &style.shadow, &style.rim, &style.wisps, &style.thin]
            .map(|dial| subject.dial(dial) as f32);
    let (light, line) = (narrow(subject.light()), subject.width(&style.line) as f32);
    let dials = &Dials { light, size, smoothness, shadow, rim, wisps, thin, line };
    let mut layers = ribbons::paint(subject, dials).layers("ribbon", Tint::Smoke, style);
    for (tint, noun) in [(Tint::Soot, "soot"), (Tint::Smoke, "puff"), (Tint::Steam, "steam")] {
        layers.extend(sheet::paint(figure::figures(subject, tint, dials), dials).layers(noun, tint, style));
    }
    layers
}
