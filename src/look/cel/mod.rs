//! The cel look: liquid as an effects animator would draw it, in flat shapes and a brush line.
//!
//! A frame depends on its own record alone. It is steady in time because every mark rides on a particle, and has a
//! size that varies smoothly with the liquid round it.

pub(super) mod brush;
mod crossing;
mod crown;
mod dials;
mod drops;
mod edge;
mod flow;
mod foam;
mod hiding;
mod horns;
mod ink;
mod pixels;
mod prop;
mod riders;
mod shine;
mod silhouette;
mod tear;
mod tones;

use std::sync::Arc;

use kurbo::{BezPath, Point};
use rayon::prelude::*;

use super::outline::Outline;
use super::patch::{Density, Patch};
use super::{Layer, Mark, Pass, Subject};
use crate::geom::fit;
use crate::scene::{color::Color, style::Style};
use crate::take::record::Particle;
use brush::Shape;
use crossing::Crossings;
use dials::Dials;
use edge::Surface;
use flow::Flow;
pub use pixels::match_pixel_art;
pub use prop::prop;
use riders::Riders;

pub fn draw(subject: &Subject, style: &Style) -> Vec<Layer> {
    let dials = Dials::of(style, subject);
    let patches = subject.patches(dials.kernel());
    let marks: Vec<Marks> = patches.par_iter().map(|patch| mark_up(patch, subject, &dials)).collect();
    let layers = stack(&marks, style, &dials);
    match dials.pixel {
        Some(side) => {
            layers.into_par_iter().map(|layer| pixels::pixelate(layer, side, subject.scene.world_bounds())).collect()
        }
        None => layers,
    }
}

/// One patch of liquid, and all that the marks need to know of it.
struct Body<'a> {
    density: Density,
    flow: Flow,
    surface: Surface,
    riders: Riders<'a>,
    crossings: Crossings,
}

impl Body<'_> {
    fn clearance(&self, point: Point) -> f64 {
        self.density.walls.clearance.at(point).into()
    }

    fn is_air(&self, point: Point) -> bool {
        self.density.field.at(point) < silhouette::LEVEL * self.density.walls.open.at(point)
    }
}

/// The shapes of one patch, sorted by what they are painted with.
#[derive(Default)]
struct Marks {
    far_wall: Vec<Shape>,
    far_ribs: Vec<Shape>,
    far_line: Vec<Shape>,
    drop_fill: Vec<Shape>,
    drop_glint: Vec<Shape>,
    drop_line: Vec<Shape>,
    fill: Vec<Shape>,
    deep: Vec<Shape>,
    shallows: Vec<Shape>,
    shadow: Vec<Shape>,
    rim: Vec<Shape>,
    flow: Vec<Shape>,
    foam: Vec<Shape>,
    glint: Vec<Shape>,
    cast: Vec<Shape>,
    line: Vec<Shape>,
}

fn mark_up(patch: &Patch, subject: &Subject, dials: &Dials) -> Marks {
    let (mut density, (flow, riders, crossings)) = rayon::join(
        || silhouette::density(patch, subject, dials, |particle| particle.weight),
        || (Flow::of(patch, dials), Riders::among(&patch.particles, dials), Crossings::find(patch, subject, dials)),
    );
    let mut outlines = silhouette::outlines(&density, &flow, &crossings, dials);
    let islands = hiding::islands(&outlines, patch, &density, dials).unwrap_or_else(|| {
        density = silhouette::density(patch, subject, dials, Particle::shown_weight);
        outlines = silhouette::outlines(&density, &flow, &crossings, dials);
        Vec::new()
    });
    let lines = outlines.iter_mut().filter(|outline| outline.area > 0.0).flat_map(Outline::surfaces);
    let crowns: Vec<_> = lines.flat_map(|line| crown::raise(line, &flow, dials)).collect();
    outlines.iter_mut().for_each(|outline| outline.tuck_into(&density.walls));
    let surface =
        Surface::new(outlines.iter_mut().flat_map(Outline::surfaces).map(|line| &*line), &density.walls, &flow, dials);
    let mut body = Body { density, flow, surface, riders, crossings };
    let mut flung = tear::tear_edges(&mut body, dials);
    let foam = foam::whip_up(&mut body, dials);
    for (line, edge) in outlines.iter_mut().flat_map(Outline::surfaces).zip(&body.surface.edges) {
        line.points = edge.drawn();
    }

    let mut marks = Marks { foam, ..Marks::default() };
    let (holes, spray) = rayon::scope(|scope| {
        let Marks { line, deep, shallows, shadow, rim, flow, glint, .. } = &mut marks;
        let body = &body;
        scope.spawn(move |_| *line = body.surface.edges.iter().flat_map(|edge| ink::ink_edge(edge, dials)).collect());
        scope.spawn(move |_| [*deep, *shallows] = tones::deeps(body, dials));
        scope.spawn(move |_| (*shadow, *rim) = (tones::shadows(body, dials), tones::rims(body, dials)));
        scope.spawn(move |_| *flow = [shine::ripples(body, dials), shine::flow_lines(body, dials)].concat());
        scope.spawn(move |_| *glint = shine::glints(body, dials));
        (tear::holes(body, dials), drops::spray(body, dials))
    });
    marks.line.extend(holes.iter().flat_map(|hole| ink::ink_shape(hole, 0.6, dials)));
    marks.fill = outlines.iter().map(Outline::points).chain(holes).collect();
    hiding::rub_out(&islands, &outlines, &mut marks, &mut flung, dials);
    body.crossings.paint(dials, &mut marks);
    drops::paint(&spray, dials, &mut marks);
    drops::paint(&flung, dials, &mut marks);
    crowns.into_iter().for_each(|crown| crown.paint(dials, &mut marks));
    marks
}

/// Fits curves to the shapes, and lays them up from the back to the front.
fn stack(patches: &[Marks], style: &Style, dials: &Dials) -> Vec<Layer> {
    /// A layer's name, pass, colour and shapes, and the earlier layer that clips it.
    type Coat = (&'static str, Pass, Color, fn(&Marks) -> &Vec<Shape>, Option<usize>);
    const FAR_WALL: Option<usize> = Some(0);
    const FILL: Option<usize> = Some(6);
    let coats: [Coat; 16] = [
        ("far wall", Pass::Fill, style.shade, |marks| &marks.far_wall, None),
        ("far wall ribs", Pass::Tones, style.fill, |marks| &marks.far_ribs, FAR_WALL),
        ("far wall line", Pass::Line, style.ink, |marks| &marks.far_line, None),
        ("drops", Pass::Drops, style.fill, |marks| &marks.drop_fill, None),
        ("drop glints", Pass::Drops, style.highlight, |marks| &marks.drop_glint, None),
        ("drop line", Pass::Drops, style.ink, |marks| &marks.drop_line, None),
        ("fill", Pass::Fill, style.fill, |marks| &marks.fill, None),
        ("depths", Pass::Tones, style.shade, |marks| &marks.deep, FILL),
        ("shallows", Pass::Tones, style.fill, |marks| &marks.shallows, FILL),
        ("shadow", Pass::Tones, style.shade, |marks| &marks.shadow, FILL),
        ("rim", Pass::Tones, style.lit, |marks| &marks.rim, FILL),
        ("flow lines", Pass::Tones, style.lit, |marks| &marks.flow, FILL),
        ("cast shadow", Pass::Tones, style.shade, |marks| &marks.cast, FILL),
        ("foam", Pass::Highlights, style.froth, |marks| &marks.foam, FILL),
        ("glints", Pass::Highlights, style.highlight, |marks| &marks.glint, FILL),
        ("line", Pass::Line, style.ink, |marks| &marks.line, None),
    ];
    let curves = |coat: &Coat| {
        let mut path = BezPath::new();
        patches.iter().flat_map(coat.3).for_each(|shape| fit::add_loop(&mut path, shape, 0.35 * dials.unit));
        Arc::new(path)
    };
    let paths: Vec<Arc<BezPath>> = coats.par_iter().map(curves).collect();
    let layer = |((name, pass, color, _, clip), path): (Coat, &Arc<BezPath>)| {
        let layer = Layer::new(name, pass, vec![Mark::fill(path.clone(), color)]);
        if let Some(clip) = clip { layer.inside(&paths[clip]) } else { layer }
    };
    coats.into_iter().zip(&paths).filter(|(_, path)| !path.is_empty()).map(layer).collect()
}
