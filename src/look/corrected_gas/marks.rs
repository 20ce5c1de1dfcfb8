//! Highlights, flow lines and holes that the pen has painted on smoke or fire.

use std::f64::consts::PI;
use std::sync::Arc;

use kurbo::BezPath;

use super::{spliced, survey};
use crate::geom::polyline::Polyline;
use crate::geom::random::{chance, mix};
use crate::look::cel::brush::{self, Polygon};
use crate::look::cel::plane::Cut;
use crate::look::corrected::Touched;
use crate::look::painted::{PaintedStroke, grown, rubbed};
use crate::look::tuning::{Lerp, mark_scale, settings};
use crate::look::{Layer, Mark, Pass, Subject};
use crate::scene::gas_style::GasStyle;
use crate::scene::notes::paint::PaintKind;

settings! {
    /// Half-widths are in the brush's radius, and other lengths in pixels at 1080p.
    MARK: MarkSettings {
        highlight: f64 = 0.4,
        hole: f64 = 0.55,
        /// A mark is at least this many half-widths long, and has a point this often.
        shortest: f64 = 3.5,
        stride: f64 = 4.0,
        most_points: f64 = 400.0,
        /// Each of a flame's tones draws back from a hole by this much more than the one round it.
        rim: f64 = 0.14,
        /// Flow lines are this far apart and this wide, and each takes a random part of the stroke's length.
        apart: f64 = 16.0,
        most_lines: f64 = 24.0,
        line: f64 = 3.6,
        length: Lerp = Lerp(0.45, 0.9),
    }
}

/// The layers of the subject's gas, with the strokes that lie on it.
pub fn paint(layers: Vec<Layer>, subject: &Subject) -> Vec<Layer> {
    let strokes = subject.corrected.painted.on_gas.iter().filter(|stroke| stroke.material == Some(subject.material));
    let (strokes, touched) = (Vec::from_iter(strokes), Touched::default());
    if strokes.is_empty() {
        return layers;
    }
    let style = &subject.scene.materials[usize::from(subject.material)].look.gas;
    let painter = Painter { subject, style, unit: mark_scale(&subject.scene.canvas) };
    touched.add(strokes.iter().map(|stroke| stroke.bounds().inset(stroke.radius * stroke.size.max(1.0))));
    let painted = strokes.into_iter().fold(layers.clone(), |layers, stroke| painter.stroke(layers, stroke));
    spliced(layers, painted, &touched, subject)
}

struct Painter<'a> {
    subject: &'a Subject<'a>,
    style: &'a GasStyle,
    unit: f64,
}

impl Painter<'_> {
    /// Each fill, with the tones and the line that follow it, is painted by itself.
    fn stroke(&self, layers: Vec<Layer>, stroke: &PaintedStroke) -> Vec<Layer> {
        let masses = layers.chunk_by(|_, next| !matches!(next.pass, Pass::Fill | Pass::Glow));
        let is_spared = |mass: &[Layer]| mass[0].pass != Pass::Fill || mass[0].name.ends_with("embers");
        masses.flat_map(|mass| if is_spared(mass) { mass.into() } else { self.mass(mass.into(), stroke) }).collect()
    }

    fn mass(&self, mut layers: Vec<Layer>, stroke: &PaintedStroke) -> Vec<Layer> {
        let (style, fill, half) = (self.style, layers[0].clone(), stroke.radius * stroke.size);
        let Some(clip) = survey::shapes(&fill).next() else { return layers };
        let (is_flame, grown) = (fill.name == "flame", grown(stroke.weight, stroke.key));
        let under_line = layers.iter().position(|layer| layer.pass == Pass::Line).unwrap_or(layers.len());
        let mut add = |name: &str, pass, shapes: Vec<Polygon>, color| {
            let shape = BezPath::from_iter(shapes.into_iter().flat_map(|it| Polyline::new(it, true).to_curves()));
            let (name, marks) = (format!("{} painted {name}", fill.name), vec![Mark::fill(shape, color)]);
            layers.insert(under_line, Layer { name, pass, marks, clip: Some(Arc::clone(clip)), ..fill.clone() });
        };
        match (stroke.kind, stroke.rub_out) {
            (PaintKind::Highlights, false) => {
                let shape = self.spindle(stroke, [0.0, 1.0], 0.0, MARK.highlight * half * grown, 0.0);
                add("highlights", Pass::Highlights, vec![shape], if is_flame { style.core } else { style.lit });
            }
            (PaintKind::FlowLines, false) => {
                add("lines", Pass::Line, self.flow_lines(stroke), if is_flame { style.outer } else { style.ink });
            }
            (PaintKind::Holes, false) => {
                let hole = |wider: f64| self.spindle(stroke, [0.0, 1.0], 0.0, MARK.hole * half * grown, wider * grown);
                let line = if is_flame { &style.flame_line } else { &style.line }.at(self.subject.frame.into());
                if line > 0.0 {
                    add("hole line", Pass::Line, vec![hole(line * self.unit)], style.ink);
                }
                let rims = |(layer, tone): (Layer, u8)| {
                    let rim = if is_flame && layer.pass != Pass::Line { MARK.rim * half } else { 0.0 };
                    self.cut(layer, hole(rim * f64::from(tone.min(3))))
                };
                return layers.into_iter().zip(0..).flat_map(rims).collect();
            }
            (PaintKind::Highlights, true) => {
                let band = self.spindle(stroke, [0.0, 1.0], 0.0, 0.0, stroke.radius * rubbed(stroke.weight));
                let rub = |it: Layer| if it.pass == Pass::Highlights { self.cut(it, band.clone()) } else { vec![it] };
                return layers.into_iter().flat_map(rub).collect();
            }
            // These act on markers, or on other strokes.
            (PaintKind::Drops | PaintKind::Foam, _) | (PaintKind::FlowLines | PaintKind::Holes, true) => {}
        }
        layers
    }

    fn cut(&self, layer: Layer, hole: Polygon) -> Vec<Layer> {
        let everywhere = layer.bounds().unwrap_or_default().inset(MARK.stride);
        Cut::new(&[hole], everywhere).layers(vec![layer])
    }

    fn flow_lines(&self, stroke: &PaintedStroke) -> Vec<Polygon> {
        let count =
            (2.0 * stroke.radius * stroke.amount / (MARK.apart * self.unit)).round().clamp(1.0, MARK.most_lines);
        let line = |index: u64| {
            let key = mix(stroke.key, index);
            let (length, aside) = (MARK.length.at(chance(key, 0)), (2.0 * index as f64 + 1.0) / count - 1.0);
            let (from, half) = ((1.0 - length) * chance(key, 1), 0.5 * MARK.line * self.unit * stroke.size);
            self.spindle(stroke, [from, from + length], aside * stroke.radius, half * grown(stroke.weight, key), 0.0)
        };
        (0..count as u64).map(line).collect()
    }

    /// A shape that is pointed at both ends, between two fractions of a stroke, with a `margin` all round it.
    fn spindle(&self, stroke: &PaintedStroke, [from, to]: [f64; 2], aside: f64, half: f64, margin: f64) -> Polygon {
        let length = stroke.length.max(MARK.shortest * half).max(stroke.radius);
        let [from, to] = [from, to].map(|part| 0.5 * stroke.length + (part - 0.5) * length);
        let count = ((to - from + 2.0 * margin) / (MARK.stride * self.unit)).clamp(16.0, MARK.most_points).ceil();
        // Closer together towards the ends, where it bends most.
        let places = (0..=count as u32).map(|index| 0.5 - 0.5 * libm::cos(PI * f64::from(index) / count));
        let places = Vec::from_iter(places.map(|t| Lerp(from - margin, to + margin).at(t)));
        let width = |index: usize| {
            let (along, t) = (places[index], ((places[index] - from) / (to - from)).clamp(0.0, 1.0));
            let past = (from - along).max(along - to).max(0.0);
            let own = half * libm::sin(PI * libm::pow(t, 0.8)).max(0.0);
            2.0 * stroke.hold(along) * (own + (margin * margin - past * past).max(0.0).sqrt())
        };
        brush::stroke(&Vec::from_iter(places.iter().map(|&along| stroke.place(along, aside))), width)
    }
}
