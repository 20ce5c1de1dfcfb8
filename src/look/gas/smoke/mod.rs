//! Smoke: puffs that are shaded and inked as one mass, and ribbons behind them.

mod brush;
mod crowd;
mod fate;
mod figure;
mod gaps;
mod heat;
mod ink;
mod paint;
mod ribbons;
mod scallops;
mod sheet;
mod shred;
mod streamer;
#[cfg(test)]
mod tests;

use kurbo::{BezPath, Shape};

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
    heat: f32,
    /// In canvas pixels.
    line: f32,
}

/// The flat colours that lie on the fill, from the lowest up. Each is a field that `Figure::tone` gives.
#[derive(Clone, Copy, PartialEq)]
enum Tone {
    Shade,
    Rim,
    /// Of the fire in an explosion.
    Dull,
    Outer,
    Flame,
    Inner,
    Core,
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
    const ALL: [Self; 7] = [Self::Shade, Self::Rim, Self::Dull, Self::Outer, Self::Flame, Self::Inner, Self::Core];

    fn layer(self, tint: Tint, style: &GasStyle) -> (&'static str, Pass, Color) {
        match (self, tint) {
            (Self::Dull, _) => ("firelight", Pass::Tones, blend(style.soot, style.outer, 0.42)),
            (Self::Outer, _) => ("flame", Pass::Tones, style.outer),
            (Self::Flame, _) => ("flame middle", Pass::Tones, style.flame),
            (Self::Inner, _) => ("flame inner", Pass::Tones, style.inner),
            (Self::Core, _) => ("flame core", Pass::Highlights, style.core),
            (Self::Rim, Tint::Smoke) => ("rim", Pass::Highlights, style.lit),
            (Self::Rim, Tint::Soot) => {
                ("rim", Pass::Highlights, blend(style.soot, style.lit, (soot_light(style) + 0.15).min(1.0)))
            }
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

    fn layers(self, noun: &str, tint: Tint, subject: &Subject) -> Vec<Layer> {
        let style = subject.style;
        let (color, ink) = match tint {
            Tint::Smoke => (style.smoke, style.ink),
            Tint::Soot => {
                (blend(style.soot, style.smoke, soot_light(style)), blend(style.soot, Color([0, 0, 0, 255]), 0.5))
            }
            Tint::Steam => (style.steam, blend(style.ink, style.steam, 0.35)),
        };
        let layer = |name: &str, pass, shapes: Vec<BezPath>, color| {
            let marks = shapes.into_iter().filter(|shape| !shape.is_empty()).map(|shape| Mark::fill(shape, color));
            Layer::new(&format!("{noun} {name}"), pass, marks.collect())
        };
        let clip = &std::sync::Arc::new(self.fill.clone());
        let hot = self.tones[Tone::Outer as usize].clone();
        let mut layers = vec![layer("fill", Pass::Fill, vec![self.fill], color)];
        for (tone, shape) in Tone::ALL.into_iter().zip(self.tones) {
            let (name, pass, color) = tone.layer(tint, style);
            layers.push(layer(name, pass, vec![shape], color).inside(clip));
        }
        let lines = vec![self.outline, self.strokes];
        if hot.is_empty() {
            layers.push(layer("line", Pass::Line, lines, ink));
        } else {
            // Through fire the line is traced in a shade of the fire's own colour, unless flames are inked too.
            let inked = (subject.dial(&style.flame_line) / subject.dial(&style.line).max(1e-3)).min(1.0) as f32;
            let mut cold = clip.control_box().inset(4.0 * subject.width(&style.line)).to_path(0.0);
            cold.extend(hot.reverse_subpaths());
            layers.push(layer("line", Pass::Line, lines.clone(), ink).inside(&cold.into()));
            layers.push(
                layer("flame line", Pass::Line, lines, blend(style.outer, ink, inked.max(0.2))).inside(&hot.into()),
            );
        }
        layers.retain(|layer| !layer.marks.is_empty());
        layers
    }
}

/// How far the lit side of soot is towards the colour of smoke, so that it stands out from its shade nearly as smoke's does.
fn soot_light(style: &GasStyle) -> f32 {
    let [soot, shade, smoke] = [style.soot, style.shade, style.smoke]
        .map(|Color([r, g, b, _])| f32::from(r) + 2.0 * f32::from(g) + f32::from(b));
    ((smoke - shade) / (smoke - soot).max(1.0)).clamp(0.3, 1.0).powf(1.25)
}

/// `t` of the way from one colour to another, and as opaque as the first.
fn blend(Color(one): Color, Color(other): Color, t: f32) -> Color {
    let mix = |index: usize| (f32::from(one[index]) * (1.0 - t) + f32::from(other[index]) * t).round() as u8;
    Color([mix(0), mix(1), mix(2), one[3]])
}

/// The layers that go behind flames, and the steam that hides them.
pub(super) fn draw(subject: &Subject) -> [Vec<Layer>; 2] {
    let style = subject.style;
    let [size, smoothness, shadow, rim, wisps, thin, heat] =
        [&style.size, &style.smoothness, &style.shadow, &style.rim, &style.wisps, &style.thin, &style.heat]
            .map(|dial| subject.dial(dial) as f32);
    let (light, line) = (narrow(subject.light()), subject.width(&style.line) as f32);
    let dials = &Dials { light, size, smoothness, shadow, rim, wisps, thin, heat, line };
    let puffs = |tint, noun| sheet::paint(figure::figures(subject, tint, dials), dials).layers(noun, tint, subject);
    let behind = [
        ribbons::paint(subject, dials).layers("ribbon", Tint::Smoke, subject),
        puffs(Tint::Soot, "soot"),
        puffs(Tint::Smoke, "puff"),
    ];
    [behind.into_iter().flatten().collect(), puffs(Tint::Steam, "steam")]
}
