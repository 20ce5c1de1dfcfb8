//! Flames, as four nested flat tones.
//!
//! Each `chain` of markers is drawn as a `tongue`, and beds and bodies as `discs`, some with `licks`. They become `strands`
//! of knots, a set for each tone. Their `field` is a smooth union less the gaps, and its `outline` is faired between
//! sharp tips.

mod chain;
mod discs;
mod embers;
mod field;
mod licks;
mod outline;
mod strands;
mod tongue;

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
        /// Steps of the lattice to the scale of a flame, in a small drawing and in a busy one, and the longest in pixels.
        steps: [f64; 2] = [16.0, 9.0],
        longest: f64 = 4.5,
        /// How many nodes flames cover, as a rule, and the most in a lattice.
        usual_nodes: f64 = 6.0e4,
        most_nodes: f64 = 1.5e6,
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
    let clusters = clusters(subject.shapes().map(|shape| strands::of(shape, dials)));
    let painted = clusters.into_par_iter().map(|it| paint(it, dials, subject)).collect::<Vec<_>>();
    let joined = |part: &dyn Fn(&Painted) -> &BezPath| BezPath::from_iter(painted.iter().flat_map(part));
    let [ink, cool, hot] = embers::draw(subject, dials);
    // Over a flame an ember would look like dirt.
    let fills = [
        ("embers", Pass::Fill, cool, style.flame),
        ("hot embers", Pass::Fill, hot, style.inner),
        ("ember line", Pass::Line, ink, style.ink),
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
fn clusters(shapes: impl Iterator<Item = Vec<Strand>>) -> Vec<Cluster> {
    let mut clusters: Vec<Cluster> = Vec::new();
    for strands in shapes {
        let bounds = strands.iter().map(|strand| strand.bounds()).reduce(|all, one| all.union(one));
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
    let step =
        (area / GRAIN.usual_nodes).sqrt().clamp(scale / GRAIN.steps[0], usual / GRAIN.steps[1]).min(GRAIN.longest);
    let step = step.max((bounds.area() / GRAIN.most_nodes).sqrt());
    let fields = field::tones(&strands, Lattice::covering(bounds, step), usual as f32, dials);
    let glow = glow::draw(&Vec::from_iter(strands.iter().flat_map(Strand::lamps)), dials.glow, subject);
    let mut traced: [[BezPath; 2]; TONES] = Default::default();
    traced.par_iter_mut().enumerate().for_each(|(tone, shapes)| {
        let line = if tone == 0 { dials.line.into() } else { 0.0 };
        *shapes = outline::trace(&fields[tone], scale, dials.smoothness.into(), line);
    });
    Painted { line: std::mem::take(&mut traced[0][1]), tones: traced.map(|[edge, _]| edge), glow }
}
