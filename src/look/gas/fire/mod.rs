//! Flames, as four nested flat tones.
//!
//! Each `chain` of markers becomes `strands` of knots, a set for each tone. Their `field` is a smooth union less the gaps, and its
//! `outline` is faired between sharp tips.

mod chain;
mod embers;
mod field;
mod outline;
mod strands;

use kurbo::{BezPath, Rect};
use rayon::prelude::*;

use super::{Subject, glow};
use crate::geom::field::Lattice;
use crate::look::drawing::{Layer, Mark, Pass};
use crate::look::tuning::settings;
use strands::Strand;
pub(super) use strands::admitted;

/// From the outside in.
const TONES: usize = 4;

settings! {
    /// How finely a fire is traced.
    GRAIN: Grain {
        /// Steps of the lattice to the scale of its smallest flame, and the longest step in pixels.
        steps: f64 = 16.0,
        longest: f64 = 4.5,
        /// How many nodes flames cover, as a rule, and the most in a lattice.
        usual_nodes: f64 = 2.5e5,
        most_nodes: f64 = 1.5e6,
        /// The shares of an ink line that lie outside the flame and inside it.
        line: [f32; 2] = [0.65, 0.35],
    }
}

/// The style's dials on one frame.
#[derive(Clone, Copy)]
struct Dials {
    size: f32,
    smoothness: f32,
    heat: f32,
    holes: f32,
    embers: f32,
    glow: f32,
    /// In pixels.
    line: f32,
}

/// Flames that touch, or nearly.
struct Cluster {
    bounds: Rect,
    strands: Vec<Strand>,
}

#[derive(Default)]
struct Painted {
    tones: [BezPath; TONES],
    line: BezPath,
    glow: Option<Mark>,
}

pub(super) fn draw(subject: &Subject) -> Vec<Layer> {
    let (style, dial) = (subject.style, |dial| subject.dial(dial) as f32);
    let dials = &Dials {
        size: dial(&style.size),
        smoothness: dial(&style.smoothness),
        heat: dial(&style.heat),
        holes: dial(&style.holes),
        embers: dial(&style.embers),
        glow: dial(&style.glow),
        line: subject.width(&style.flame_line) as f32,
    };
    let clusters = clusters(subject.shapes().map(|shape| strands::of(shape, dials)), dials);
    let painted = clusters.into_par_iter().map(|it| paint(it, dials, subject)).collect::<Vec<_>>();
    let joined = |part: &dyn Fn(&Painted) -> &BezPath| BezPath::from_iter(painted.iter().flat_map(part));
    let [cool, hot] = embers::draw(subject, dials);
    // Over a flame an ember would look like dirt.
    let fills = [
        ("embers", Pass::Fill, cool, style.flame),
        ("hot embers", Pass::Fill, hot, style.inner),
        ("flame", Pass::Fill, joined(&|it| &it.tones[0]), style.outer),
        ("flame middle", Pass::Tones, joined(&|it| &it.tones[1]), style.flame),
        ("flame inner", Pass::Tones, joined(&|it| &it.tones[2]), style.inner),
        ("flame core", Pass::Highlights, joined(&|it| &it.tones[3]), style.core),
        ("flame line", Pass::Line, joined(&|it| &it.line), style.ink),
    ];
    let glow = Layer::new("glow", Pass::Glow, painted.iter().filter_map(|it| it.glow.clone()).collect());
    let fills = fills.into_iter().filter(|(_, _, shape, _)| !shape.is_empty());
    let fills = fills.map(|(part, pass, shape, color)| Layer::new(part, pass, vec![Mark::fill(shape, color)]));
    Some(glow).filter(|glow| !glow.marks.is_empty()).into_iter().chain(fills).collect()
}

/// Gathers the strands of each shape.
fn clusters(shapes: impl Iterator<Item = Vec<Strand>>, dials: &Dials) -> Vec<Cluster> {
    let mut clusters: Vec<Cluster> = Vec::new();
    for strands in shapes {
        let bounds = strands.iter().map(|strand| strand.bounds(dials)).reduce(|all, one| all.union(one));
        let Some(mut cluster) = bounds.map(|bounds| Cluster { bounds, strands }) else { continue };
        while let Some(index) = clusters.iter().position(|other| other.bounds.overlaps(cluster.bounds)) {
            let mut other = clusters.swap_remove(index);
            other.strands.append(&mut cluster.strands);
            cluster = Cluster { bounds: other.bounds.union(cluster.bounds), strands: other.strands };
        }
        clusters.push(cluster);
    }
    clusters
}

fn paint(Cluster { bounds, mut strands }: Cluster, dials: &Dials, subject: &Subject) -> Painted {
    let bounds = bounds.intersect(subject.scene.world_bounds());
    let scale = strands.iter().map(|strand| f64::from(strand.scale)).fold(f64::MAX, f64::min);
    if bounds.is_zero_area() {
        return Painted::default();
    }
    // A smooth union depends a little on its order, which must stay the same from frame to frame.
    strands.sort_by_key(|strand| (strand.tone, strand.is_gap, !strand.is_bed, strand.key));
    let area: f64 = strands.iter().map(|strand| f64::from(strand.area())).sum();
    let weighted: f64 = strands.iter().map(|strand| f64::from(strand.area() * strand.scale)).sum();
    let usual = scale.max(weighted / area.max(1.0));
    // It suits the smallest flames, unless they lie among so many large ones that it would cost too much.
    let step = (area / GRAIN.usual_nodes).sqrt().clamp(scale / GRAIN.steps, usual / GRAIN.steps).min(GRAIN.longest);
    let step = step.max((bounds.area() / GRAIN.most_nodes).sqrt());
    let fields = field::tones(&strands, Lattice::covering(bounds, step), usual as f32, dials);
    let trace = |tone: usize, level: f32| outline::trace(&fields[tone], level, scale, dials.smoothness.into());
    let mut line = BezPath::new();
    if dials.line > 0.0 {
        line = trace(0, -GRAIN.line[0] * dials.line);
        line.extend(trace(0, GRAIN.line[1] * dials.line).reverse_subpaths());
    }
    let glow = glow::draw(&Vec::from_iter(strands.iter().flat_map(Strand::lamps)), dials.glow, subject);
    let mut tones: [BezPath; TONES] = Default::default();
    tones.par_iter_mut().enumerate().for_each(|(tone, shape)| *shape = trace(tone, 0.0));
    Painted { tones, line, glow }
}
