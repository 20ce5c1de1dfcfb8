//! Smoke and fire in any look, with a director's notes.
//!
//! What a note does to markers is drawn afresh, and spliced into the plain drawing. `bends` then deform that, `marks`
//! are painted on it, and only then is it cut into the squares of pixel art. `survey` tells the pen what is where.

mod bends;
mod marks;
pub mod survey;

use std::borrow::Cow;
use std::collections::HashSet;

use kurbo::Rect;
use rayon::prelude::*;

use super::corrected::Touched;
use super::corrected::splice::Windows;
use super::tuning::mark_scale;
use super::{Layer, Pass, Subject, draw_material, gas, pixelate};
use crate::assets::Pictures;
use crate::gas::{Marker, Role, flames};
use crate::geom::sites::bounds_of;
use crate::scene::look::LookKind;
use crate::scene::{Frame, Scene};
use crate::stage::space::widen;
use crate::take::record::Record;
pub use bends::{Bend, Bends};

/// The indices of the gases from the back: the smokes and then the fires, each in the scene's order.
pub fn in_order(scene: &Scene) -> Vec<u8> {
    let gases = scene.materials.iter().zip(0..).filter(|(material, _)| material.is_gas());
    let (fires, smokes): (Vec<_>, Vec<_>) = gases.partition(|(material, _)| material.is_fire());
    smokes.into_iter().chain(fires).map(|(_, index)| index).collect()
}

pub(super) fn draw(subject: &Subject, pictures: &Pictures) -> Vec<Layer> {
    let layers = |material: u8| {
        let subject = &Subject { material, ..*subject };
        let style = &subject.scene.materials[usize::from(material)].look.gas;
        let side = style.pixel.at(subject.frame.into()).round();
        let in_pixels = |layer: Layer| if layer.crisp { pixelate(layer, side, subject.scene) } else { layer };
        subject.named(smooth(subject, pictures).into_iter().map(in_pixels).collect())
    };
    in_order(subject.scene).into_par_iter().flat_map_iter(layers).collect()
}

/// The subject's gas with its notes. If it is pixel art, its layers are only marked as crisp.
fn smooth(subject: &Subject, pictures: &Pictures) -> Vec<Layer> {
    let (material, now) = (&subject.scene.materials[usize::from(subject.material)], subject.now);
    let bends = subject.corrected.sculpted.gas.of(subject.material);
    match material.look.kind {
        LookKind::Cel => marks::paint(bent(noted(subject), &bends), subject),
        LookKind::Soft => bends.layers(draw_material(subject, pictures)),
        LookKind::Metaballs | LookKind::Squares | LookKind::Sprites | LookKind::Points => {
            let now = &Record::of_liquid(now.frame, now.liquid.spacing, now.tracer_particles().collect());
            bends.layers(draw_material(&Subject { now, ..*subject }, pictures))
        }
    }
}

/// Draws markers in the cel look.
struct Pen<'a> {
    scene: Cow<'a, Scene>,
    frame: Frame,
    material: u8,
}

impl<'a> Pen<'a> {
    fn new(scene: &'a Scene, frame: Frame, material: u8) -> Self {
        let mut scene = Cow::Borrowed(scene);
        // A magnified scene leaves pixel art for its caller to cut into squares.
        if scene.materials[usize::from(material)].pixel().at(frame.into()).round() >= 1.0 {
            scene.to_mut().canvas.magnified.get_or_insert(1.0);
        }
        Self { scene, frame, material }
    }

    fn draw(&self, markers: &[Marker]) -> Vec<Layer> {
        gas::draw(&self.scene, self.frame, self.material, markers)
    }
}

/// The subject's markers as the notes have left them. Away from the shapes that differ, it is exactly as with none.
fn noted(subject: &Subject) -> Vec<Layer> {
    let (pen, noted) = (Pen::new(subject.scene, subject.frame, subject.material), &subject.now.gas.markers);
    let plain = subject.corrected.plain_gas.as_deref().unwrap_or(noted);
    let differing = noted.iter().enumerate().filter(|&(index, it)| it.hidden || plain.get(index) != Some(it));
    let own = differing.filter(|(_, marker)| marker.material == subject.material && marker.role != Role::Tracer);
    let changed: HashSet<_> = own.map(|(_, marker)| (marker.shape, marker.copy)).collect();
    if changed.is_empty() {
        return pen.draw(plain);
    }
    let (shown, touched) = (Vec::from_iter(noted.iter().filter(|marker| !marker.hidden).copied()), Touched::default());
    let draw = |markers: &[Marker]| {
        let alone = Vec::from_iter(markers.iter().filter(|it| changed.contains(&(it.shape, it.copy))).copied());
        let gaps = alone.iter().filter(|it| flames::Part::of(it).is_some_and(|part| part.kind == flames::Kind::Gap));
        touched
            .add(gaps.map(|gap| Rect::from_origin_size(widen(gap.position), (0.0, 0.0)).inset(f64::from(gap.radius))));
        let outlines = survey::outlines(&pen.draw(&alone));
        touched.add(outlines.iter().map(|line| bounds_of([line])));
        pen.draw(markers)
    };
    let (before, after) = rayon::join(|| draw(plain), || draw(&shown));
    spliced(before, after, &touched, subject)
}

/// `after` round what is `touched`, and `before` elsewhere. A glow has no outline to cut, and reaches only so far.
fn spliced(before: Vec<Layer>, after: Vec<Layer>, touched: &Touched, subject: &Subject) -> Vec<Layer> {
    // A splice would make one shape of a layer's marks, and that is painted a little differently where they meet.
    let apart = |layers: &[Layer]| {
        let marks = layers
            .iter()
            .filter(|layer| layer.pass != Pass::Glow)
            .flat_map(|layer| layer.marks.iter().map(|mark| Layer { marks: vec![mark.clone()], ..layer.clone() }));
        Vec::from_iter(marks)
    };
    let windows = Windows::round(&[touched], mark_scale(&subject.scene.canvas), 1.0);
    let mut layers = windows.layers(&apart(&before), &apart(&after));
    for index in (0..after.len()).filter(|&index| after[index].pass == Pass::Glow) {
        let is_under = |layer: &Layer| after[..index].iter().any(|under| under.name == layer.name);
        layers.insert(layers.iter().rposition(is_under).map_or(0, |last| last + 1), after[index].clone());
    }
    layers
}

/// A tone that is squeezed must not run out of its fill.
fn bent(layers: Vec<Layer>, bends: &Bends) -> Vec<Layer> {
    if bends.is_empty() {
        return layers;
    }
    let (mut layers, mut fill) = (bends.layers(layers), None);
    for layer in &mut layers {
        match layer.pass {
            Pass::Fill => fill = survey::shapes(layer).next().cloned(),
            Pass::Tones | Pass::Highlights => layer.clip = layer.clip.take().or_else(|| fill.clone()),
            _ => {}
        }
    }
    layers
}
