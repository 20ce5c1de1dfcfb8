//! The cel look: liquid as an effects animator would draw it, in flat shapes and a brush line.
//!
//! A frame depends on its own record alone. It is steady in time because every mark is anchored to a particle, and has
//! a size that varies smoothly with the liquid round it.
//!
//! Each kind of mark has a struct of settings at the top of its file. Lengths there are in `Dials::unit`s, areas in
//! their squares, and speeds and impacts in units a second. A `Smoothstep` is a factor on the mark's size, unless its
//! comment says otherwise, and a name in backticks is one of the style's dials.

mod anchors;
mod breakup;
pub(super) mod brush;
mod bubbles;
mod crossing;
mod dials;
mod drops;
mod fall;
mod flow;
mod foam;
mod gob;
mod hiding;
mod ink;
mod meeting;
pub(super) mod mist;
mod painted;
mod pixels;
pub(super) mod plane;
mod prop;
mod relief;
mod shine;
mod silhouette;
mod slits;
mod smoothing;
pub(super) mod splash;
mod surface;
mod tear;
mod tones;
mod whip;

use std::sync::Arc;

use kurbo::{BezPath, Point};
use rayon::prelude::*;

use super::cluster::{Cluster, Density};
use super::outline::LiquidOutline;
use super::{Layer, Mark, Pass, Subject};
use crate::geom::fit;
use crate::scene::{color::Color, style::Style};
use crate::take::record::Particle;
use anchors::Anchors;
use breakup::Breakup;
pub use breakup::as_drawn;
pub use breakup::sculpted::{Blur, Piece, pieces};
use brush::Polygon;
use crossing::Crossings;
use dials::Dials;
use flow::FlowField;
pub use pixels::{match_pixel_art, pixel_side, pixelate};
pub use prop::prop;
use splash::Infill;
use surface::FreeSurface;

/// How far a fitted curve may stray from its points, in units.
const TOLERANCE: f64 = 0.35;
/// The weight of the line round a hole.
const HOLE_INK: f64 = 0.6;

pub fn draw(subject: &Subject, style: &Style) -> Vec<Layer> {
    let dials = Dials::of(style, subject);
    let breakup = Breakup::of(subject, &dials).sculpted(subject);
    let infills = Infill::all(subject, |_| true);
    let markers = Vec::from_iter(infills.iter().flat_map(|infill| infill.markers(&dials)));
    let clusters = meeting::clusters(breakup.particles(subject).chain(&markers), subject, &dials);
    let foam_scale = foam::scale(subject, dials.unit);
    let mut marks: Vec<Marks> =
        clusters.par_iter().map(|it| marks_of(it, &breakup, &infills, subject, &dials, foam_scale)).collect();
    let mut spray = Marks::default();
    drops::paint(&breakup.drops, &dials, &mut spray);
    marks.push(spray);
    let layers = painted::apply(stack(&marks, style, &dials), subject, style, &dials);
    let layers = [painted::drops::layers(subject, style, &dials), layers].concat();
    match dials.pixel {
        Some(side) => layers.into_par_iter().map(|layer| pixels::pixelate(layer, side, subject.scene)).collect(),
        None => layers,
    }
}

/// One cluster of liquid, and all that the marks need to know of it.
struct Analysis<'a> {
    density: Density,
    flow: FlowField,
    surface: FreeSurface,
    anchors: Anchors<'a>,
    crossings: Crossings,
    /// A factor on the size of foam.
    foam_scale: f64,
    foam: foam::Amounts,
    /// For each edge, from 0 to 1, how far it is that of a pocket of air.
    pockets: Vec<f64>,
}

impl Analysis<'_> {
    fn clearance(&self, point: Point) -> f64 {
        self.density.walls.clearance.at(point).into()
    }

    fn is_air(&self, point: Point) -> bool {
        self.density.field.at(point) < silhouette::LEVEL * self.density.walls.open.at(point)
    }
}

/// The shapes of one cluster, sorted by what they are painted with.
#[derive(Default)]
struct Marks {
    drop_fill: Vec<Polygon>,
    drop_glint: Vec<Polygon>,
    drop_line: Vec<Polygon>,
    fill: Vec<Polygon>,
    deep: Vec<Polygon>,
    shallows: Vec<Polygon>,
    shadow: Vec<Polygon>,
    rim: Vec<Polygon>,
    flow: Vec<Polygon>,
    foam: foam::Foam,
    bubbles: Vec<Polygon>,
    pockets: Vec<Polygon>,
    glint: Vec<Polygon>,
    cast: Vec<Polygon>,
    line: Vec<Polygon>,
}

fn marks_of(
    cluster: &Cluster,
    breakup: &Breakup,
    infills: &[Infill],
    subject: &Subject,
    dials: &Dials,
    foam_scale: f64,
) -> Marks {
    let commas = breakup.commas_in(cluster);
    let infills = Vec::from_iter(infills.iter().filter(|infill| infill.is_in(cluster)));
    let in_craters = Vec::from_iter(infills.iter().flat_map(|infill| infill.anchors(dials)));
    let anchors = || {
        let own =
            Anchors::among(&cluster.particles, |at| infills.iter().map(|it| it.shows(at, dials)).product(), dials);
        own.join(Anchors::among(&Vec::from_iter(&in_craters), |_| 1.0, dials))
    };
    let density_by = |weight: fn(&Particle) -> f32| {
        let mut own = commas.join(silhouette::density(cluster, subject, dials, weight), dials, weight);
        infills.iter().for_each(|infill| infill.stamp(&mut own, dials));
        meeting::run_under(own, cluster, subject, dials)
    };
    let (mut density, (flow, anchors, crossings)) = rayon::join(
        || density_by(|particle| particle.weight),
        || (FlowField::of(cluster, dials), anchors(), Crossings::find(cluster, subject, dials)),
    );
    slits::cut(&mut density, &flow, &anchors, &crossings, dials);
    let mut outlines = silhouette::outlines(&density, &flow, &crossings, subject, dials);
    let islands = hiding::islands(&outlines, cluster, &density, dials).unwrap_or_else(|| {
        density = density_by(Particle::shown_weight);
        slits::cut(&mut density, &flow, &anchors, &crossings, dials);
        outlines = silhouette::outlines(&density, &flow, &crossings, subject, dials);
        Vec::new()
    });
    outlines.iter_mut().for_each(|outline| outline.tuck_into(&density.walls));
    let surface = FreeSurface::new(
        outlines.iter_mut().flat_map(LiquidOutline::surfaces).map(|line| &*line),
        &density.walls,
        &flow,
        dials,
    );
    let mut liquid =
        Analysis { density, flow, surface, anchors, crossings, foam_scale, foam: Vec::new(), pockets: Vec::new() };
    let mut flung = tear::tear_edges(&mut liquid, subject.corrected.sculpted.guides(subject.material), dials);
    (liquid.foam, liquid.pockets) = (foam::amounts(&liquid, cluster, subject, dials), bubbles::pockets(&liquid, dials));
    for (line, edge) in outlines.iter_mut().flat_map(LiquidOutline::surfaces).zip(&liquid.surface.edges) {
        line.points = edge.drawn();
    }

    let mut marks = Marks::default();
    let (holes, spray) = rayon::scope(|scope| {
        let Marks { line, deep, shallows, shadow, rim, flow, glint, foam, .. } = &mut marks;
        let liquid = &liquid;
        scope.spawn(move |_| *line = liquid.surface.edges.iter().flat_map(|edge| ink::ink_edge(edge, dials)).collect());
        scope.spawn(move |_| [*deep, *shallows] = tones::deeps(liquid, dials));
        scope.spawn(move |_| (*shadow, *rim) = (tones::shadows(liquid, dials), tones::rims(liquid, dials)));
        scope.spawn(move |_| *flow = [shine::ripples(liquid, dials), shine::flow_lines(liquid, dials)].concat());
        scope.spawn(move |_| *glint = shine::glints(liquid, dials));
        scope.spawn(move |_| *foam = foam::foam(liquid, dials));
        (tear::holes(liquid, dials), drops::spray(liquid, dials))
    });
    marks.line.extend(holes.iter().flat_map(|hole| ink::ink_polygon(hole, HOLE_INK, dials)));
    marks.fill = outlines.iter().map(LiquidOutline::points).chain(holes).collect();
    fall::paint(&liquid, dials, &mut marks);
    flung.extend(whip::shed(&liquid, dials));
    hiding::erase(&islands, &outlines, &mut marks, &mut flung, dials);
    commas.paint_overlaps(&liquid, dials, &mut marks);
    bubbles::paint(&liquid, subject, dials, &mut marks);
    liquid.crossings.paint(dials, &mut marks);
    drops::paint(&spray, dials, &mut marks);
    drops::paint(&flung, dials, &mut marks);
    marks
}

/// Fits curves to the shapes, and stacks them from the back to the front.
fn stack(clusters: &[Marks], style: &Style, dials: &Dials) -> Vec<Layer> {
    /// A layer's name, pass, colour and shapes, and the earlier layer that clips it.
    type Recipe = (&'static str, Pass, Color, fn(&Marks) -> &Vec<Polygon>, Option<usize>);
    const FILL: Option<usize> = Some(5);
    let recipes: [Recipe; 19] = [
        ("drops", Pass::Drops, style.fill, |marks| &marks.drop_fill, None),
        ("drop glints", Pass::Drops, style.highlight, |marks| &marks.drop_glint, None),
        ("drop line", Pass::Drops, style.ink, |marks| &marks.drop_line, None),
        ("claw line", Pass::Line, style.ink, |marks| &marks.foam.claws.line, None),
        ("pockets", Pass::Fill, style.lit, |marks| &marks.pockets, None),
        ("fill", Pass::Fill, style.fill, |marks| &marks.fill, None),
        ("depths", Pass::Tones, style.shade, |marks| &marks.deep, FILL),
        ("shallows", Pass::Tones, style.fill, |marks| &marks.shallows, FILL),
        ("shadow", Pass::Tones, style.shade, |marks| &marks.shadow, FILL),
        ("rim", Pass::Tones, style.lit, |marks| &marks.rim, FILL),
        ("flow lines", Pass::Tones, style.lit, |marks| &marks.flow, FILL),
        ("cast shadow", Pass::Tones, style.shade, |marks| &marks.cast, FILL),
        ("bubbles", Pass::Highlights, style.lit, |marks| &marks.bubbles, FILL),
        ("wash", Pass::Tones, style.lit, |marks| &marks.foam.wash, FILL),
        ("foam", Pass::Highlights, style.froth, |marks| &marks.foam.white, FILL),
        ("glints", Pass::Highlights, style.highlight, |marks| &marks.glint, FILL),
        ("line", Pass::Line, style.ink, |marks| &marks.line, None),
        ("claw shade", Pass::Tones, style.lit, |marks| &marks.foam.claws.shade, None),
        ("claws", Pass::Highlights, style.froth, |marks| &marks.foam.claws.white, None),
    ];
    let curves = |recipe: &Recipe| {
        let mut path = BezPath::new();
        clusters.iter().flat_map(recipe.3).for_each(|shape| fit::add_loop(&mut path, shape, TOLERANCE * dials.unit));
        Arc::new(path)
    };
    let paths: Vec<Arc<BezPath>> = recipes.par_iter().map(curves).collect();
    let layer = |((name, pass, color, _, clip), path): (Recipe, &Arc<BezPath>)| {
        let layer = Layer::new(name, pass, vec![Mark::fill(path.clone(), color)]);
        if let Some(clip) = clip { layer.inside(&paths[clip]) } else { layer }
    };
    recipes.into_iter().zip(&paths).filter(|(_, path)| !path.is_empty()).map(layer).collect()
}
