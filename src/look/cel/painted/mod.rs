//! Painted marks, in the look's own shapes and colours.
//!
//! They are laid on finished layers, so they work alike on the simulated liquid, a splash's sheet and a pool's plane, and
//! change nothing beyond their reach. `coats` finds each fill with its tones and line, `slivers` and `foam` shape the
//! marks, and `rubbing` takes marks away. Painted `drops` have layers of their own.

mod coats;
pub mod drops;
mod foam;
mod rubbing;
mod slivers;

use super::dials::Dials;
use super::{HOLE_INK, ink};
use crate::look::painted::PaintedStroke;
use crate::look::{Layer, Pass, Subject};
use crate::scene::notes::paint::PaintKind;
use crate::scene::style::Style;
use coats::Coat;

/// `layers`, which are the subject's and not yet pixel art, with every stroke on them.
pub fn apply(layers: Vec<Layer>, subject: &Subject, style: &Style, dials: &Dials) -> Vec<Layer> {
    let strokes = subject.corrected.painted.strokes.iter();
    let strokes = Vec::from_iter(strokes.filter(|it| it.material.is_none_or(|only| only == subject.material)));
    if strokes.is_empty() {
        return layers;
    }
    let (mut coats, world) = (Coat::all(layers), subject.scene.world_bounds());
    for stroke in strokes {
        let mut under = Vec::from_iter(coats.iter_mut().filter(|coat| coat.is_near(stroke.bounds(), dials)));
        match stroke.rub_out {
            _ if under.is_empty() => {}
            true => rubbing::rub_out(&mut under, stroke, dials, world),
            false => paint(&mut under, stroke, style, dials, world),
        }
    }
    coats.into_iter().flat_map(Coat::into_layers).collect()
}

fn paint(coats: &mut [&mut Coat], stroke: &PaintedStroke, style: &Style, dials: &Dials, world: kurbo::Rect) {
    let mut lay = |name: &str, pass, tone: &dyn Fn(&Coat) -> _, shapes: &[_]| {
        let shape = coats::curves(shapes, dials);
        coats.iter_mut().for_each(|coat| coat.lay(name, pass, tone(coat), &shape));
    };
    // A pale splash is filled with the lit tone.
    let lighter = |coat: &Coat| if coat.color() == Some(style.lit) { style.froth } else { style.lit };
    match stroke.kind {
        PaintKind::Drops => {}
        PaintKind::Foam => {
            let [wash, white] = foam::foam(stroke, dials, world);
            lay("wash", Pass::Tones, &|_| style.lit, &wash);
            lay("foam", Pass::Highlights, &|_| style.froth, &white);
        }
        PaintKind::Highlights => lay("glints", Pass::Highlights, &|_| style.highlight, &slivers::glints(stroke, dials)),
        PaintKind::FlowLines => lay("flow lines", Pass::Tones, &lighter, &slivers::flow_lines(stroke, dials)),
        PaintKind::Holes => {
            let holes = slivers::holes(stroke, dials, world);
            let line = holes.iter().flat_map(|hole| {
                let weight = HOLE_INK * slivers::ink_weight(hole, dials);
                ink::ink_polygon(&hole.iter().rev().copied().collect(), weight, dials)
            });
            let line = coats::curves(&Vec::from_iter(line), dials);
            coats.iter_mut().for_each(|coat| coat.pierce(&holes, &line, style.ink, world));
        }
    }
}
