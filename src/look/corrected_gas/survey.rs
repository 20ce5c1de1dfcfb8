//! Where smoke and fire are drawn: roughly for each marker, and exactly for each shape and for the whole.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Circle, Point, Rect};
use rayon::prelude::*;

use super::{Bends, Pen, smooth};
use crate::assets::Pictures;
use crate::gas::billows::{self, Origin};
use crate::gas::{Marker, Role, flames};
use crate::geom::contour;
use crate::geom::field::{Field, Lattice};
use crate::geom::polyline::Polyline;
use crate::look::corrected::{Corrected, Sculpted};
use crate::look::tuning::{mark_scale, settings};
use crate::look::{Drawing, Layer, Mark, Pass, Subject, View, raster};
use crate::scene::color::Color;
use crate::scene::{Frame, Scene};
use crate::stage::space::widen;
use crate::take::record::Record;

settings! {
    SURVEY: SurveySettings {
        /// The step on which a silhouette is traced, in pixels at 1080p, unless that takes more nodes than this.
        step: f64 = 1.5,
        most_nodes: f64 = 6e5,
        /// A look with no outline of its own is blurred by this many steps, and ends where this little of it is left.
        blur: f64 = 3.0,
        haze: f32 = 0.12,
        /// In such a look a tracer stands for this much of its scale.
        tracer: f32 = 0.25,
        /// Nothing of a shape lies further from its markers than this many of their radii.
        reach: f32 = 5.0,
        /// How far an outline may stray when it is flattened, in pixels.
        tolerance: f64 = 0.5,
    }
}

/// About the disc that is drawn for `marker`, unless nothing is.
pub fn disc(scene: &Scene, frame: Frame, marker: &Marker) -> Option<Circle> {
    let material = scene.materials.get(usize::from(marker.material)).filter(|_| !marker.hidden)?;
    let [size, thin] = [&material.look.gas.size, &material.look.gas.thin].map(|dial| dial.at(frame.into()) as f32);
    let radius = match marker.role {
        Role::Tracer if !material.has_gas_style() => marker.radius.max(SURVEY.tracer * marker.scale),
        _ if !material.has_gas_style() => 0.0,
        Role::Tracer => 0.0,
        Role::Flame(part) if part.kind == flames::Kind::Gap => 0.0,
        Role::Flame(part) => size * marker.radius * (1.0 - part.burnt(marker)),
        Role::Billow(billows::Part::Puff(puff)) => {
            let kept = if puff.origin == Origin::Alone { 1.0 } else { (1.0 - thin).sqrt() };
            size * marker.radius * kept * puff.swollen(marker) * (1.0 - 0.5 * puff.wear(marker))
        }
        Role::Billow(billows::Part::Knot(_)) => size * marker.radius * thin.sqrt(),
        Role::Billow(_) => 0.0,
        Role::Blast(_) => size * marker.radius,
    };
    Some(Circle::new(widen(marker.position), (radius * marker.weight).into())).filter(|disc| disc.radius > 0.0)
}

pub(super) fn shapes(layer: &Layer) -> impl Iterator<Item = &Arc<BezPath>> {
    layer.marks.iter().filter_map(|mark| if let Mark::Fill { shape, .. } = mark { Some(shape) } else { None })
}

/// Those of the fills.
pub(super) fn outlines(layers: &[Layer]) -> Vec<Polyline> {
    let fills = layers.iter().filter(|layer| layer.pass == Pass::Fill).flat_map(shapes);
    fills.flat_map(|shape| Polyline::flatten_within(shape, SURVEY.tolerance)).collect()
}

/// One flame, puff, ribbon or ember, as it would be drawn alone.
pub struct Figure {
    pub markers: Vec<Marker>,
    /// There are none if it doesn't show.
    pub outlines: Vec<Polyline>,
}

/// The shapes of a gas in the cel look that may reach into `area`.
pub fn figures(
    scene: &Scene,
    frame: Frame,
    markers: &[Marker],
    material: u8,
    bends: &Bends,
    area: Rect,
) -> Vec<Figure> {
    let own = markers.iter().filter(|it| it.material == material && it.role != Role::Tracer && !it.hidden);
    let (mut own, pen) = (Vec::from_iter(own.copied()), Pen::new(scene, frame, material));
    own.sort_by_key(|marker| (marker.shape, marker.copy));
    let size = scene.materials[usize::from(material)].look.gas.size.at(frame.into());
    let is_near = |marker: &Marker| {
        area.inset(size * f64::from(SURVEY.reach * marker.radius)).contains(bends.point(widen(marker.position)))
    };
    let figure = |markers: &[Marker]| {
        let mut outlines = outlines(&pen.draw(markers));
        outlines.iter_mut().flat_map(|line| &mut line.points).for_each(|at| *at = bends.point(*at));
        Figure { markers: markers.into(), outlines }
    };
    let shapes = own.par_chunk_by(|one, other| (one.shape, one.copy) == (other.shape, other.copy));
    shapes.filter(|shape| shape.iter().any(is_near)).map(figure).collect()
}

/// The outlines round all that is drawn of a gas of `record`, but for its glow. They run clockwise round it.
pub fn silhouette(scene: &Scene, frame: Frame, record: &Record, material: u8, bends: &Bends) -> Vec<Polyline> {
    let corrected = &Corrected::default().with(Sculpted { gas: bends.clone(), ..Sculpted::default() });
    let layers = Subject::with(scene, frame, record, |subject| {
        smooth(&Subject { material, corrected, ..*subject }, &Pictures::default())
    });
    let layers = layers.into_iter().filter(|layer| layer.pass != Pass::Glow && !layer.marks.is_empty());
    let layers = Vec::from_iter(layers.map(|layer| Layer { crisp: false, ..layer }));
    let world = scene.world_bounds();
    let area = layers.iter().map(|layer| layer.bounds().unwrap_or(world)).reduce(|all, one| all.union(one));
    let Some(area) = area.map(|area| area.intersect(world)).filter(|area| area.area() > 0.0) else { return Vec::new() };

    let step = (SURVEY.step * mark_scale(&scene.canvas)).max((area.area() / SURVEY.most_nodes).sqrt());
    let step = step.max(area.size().max_side() / f64::from(u16::MAX / 2));
    let lattice = Lattice::covering(area.inset(3.0 * SURVEY.blur * step), step);
    let view = View {
        size: [lattice.width as u16, lattice.height as u16],
        pixels_from_canvas: Affine::translate(Point::ZERO - lattice.bounds().origin()).then_scale(step.recip()),
        background: Color::CLEAR,
        ..View::whole(&scene.canvas, 1.0)
    };
    let pixels = raster(&Drawing { layers, ..Drawing::default() }, &view);
    let mut cover = Field { lattice, values: pixels.pixels().map(|pixel| f32::from(pixel[3]) / 255.0).collect() };
    let material = &scene.materials[usize::from(material)];
    let mut level = 0.5 * cover.values.iter().copied().fold(0.0, f32::max);
    if !material.has_gas_style() {
        cover.blur(SURVEY.blur * step, &Field::filled(lattice, 1.0));
        level = SURVEY.haze;
    }
    let line = |crossings: Vec<contour::Crossing>| Polyline::new(crossings.iter().map(|it| it.at).collect(), true);
    contour::trace(&cover, level).into_iter().map(line).collect()
}
