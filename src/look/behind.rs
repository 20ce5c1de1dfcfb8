//! Which part of a drawing lies behind the character.
//!
//! The liquid is drawn once, whole, and then cut. Drawn in two halves, a strand would have a seam where it passes from
//! one to the other.

use kurbo::{BezPath, Point, Rect};

use super::place;
use crate::geom::field::{Field, Lattice};
use crate::geom::{contour, fit};
use crate::scene::Scene;
use crate::scene::kinds::Kind;
use crate::scene::stretches::Stretches;
use crate::take::record::{Particle, Record};

/// The blur that closes the gaps between particles, in spacings.
const BLUR: f64 = 1.6;
/// A body of liquid ends, ink line and all, where its blurred cover falls to this.
const EDGE: f32 = 0.2;
/// How far from its particles a look may put a mark, as a share of the canvas.
const REACH: f64 = 0.06;
/// Keeps the lattice in bounds where particles are tiny and far apart.
const MOST_STEPS: f64 = 1024.0;

/// The strokes that have stretches behind her, by `ElementId::key`.
pub struct Behind<'a>(Vec<(u64, &'a Stretches)>);

impl<'a> Behind<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let marked = scene.elements.iter().filter_map(|element| match &element.kind {
            Kind::Stroke(stroke) if !stroke.behind.0.is_empty() => Some((element.id.key(), &stroke.behind)),
            _ => None,
        });
        Self(marked.collect())
    }

    #[inline]
    pub fn has(&self, particle: &Particle) -> bool {
        self.0.iter().any(|(stroke, stretches)| {
            particle.trail.share_of(*stroke).is_some_and(|share| stretches.around(share.into()).is_some())
        })
    }

    /// A shape round all that is drawn of the liquid behind. Where both kinds overlap, that in front wins; out in the
    /// air, where only drops and torn edges are drawn, the nearer kind does.
    pub fn region(&self, scene: &Scene, record: &Record) -> Option<BezPath> {
        let behind = record.particles.iter().filter(|particle| self.has(particle));
        let bounds =
            behind.map(|particle| Rect::from_origin_size(place(particle), (0.0, 0.0))).reduce(|a, b| a.union(b))?;
        let sigma = BLUR * f64::from(record.spacing);
        let reach = REACH * scene.canvas.bounds().size().max_side() + 2.0 * sigma;
        let area = bounds.inset(reach);
        let lattice = Lattice::covering(area, (sigma / 1.4).max(area.size().max_side() / MOST_STEPS));

        let [mut front, mut back] = [(); 2].map(|()| Field::filled(lattice, 0.0));
        let (share, inner) = ((record.spacing / lattice.step as f32).powi(2), area.inset(-lattice.step));
        for particle in record.particles.iter().filter(|particle| inner.contains(place(particle))) {
            let cover = if self.has(particle) { &mut back } else { &mut front };
            cover.deposit(place(particle), share * particle.weight);
        }
        let [to_front, to_back] = [&front, &back].map(distances);
        let open = Field::from_fn(lattice, |node| f32::from(area.contains(node)));
        [&mut front, &mut back].into_iter().for_each(|cover| cover.blur(sigma, &open));

        let depth = |index: usize| {
            let nearer = (to_front[index].min(reach as f32) - to_back[index]) / (4.0 * sigma) as f32;
            (EDGE - front.values[index]).min(nearer.max(back.values[index] - EDGE))
        };
        let mut region = BezPath::new();
        for line in contour::trace(&Field { lattice, values: (0..open.values.len()).map(depth).collect() }, 0.0) {
            let points: Vec<Point> = line.iter().map(|crossing| crossing.at).collect();
            fit::add_loop(&mut region, &points, 0.1 * lattice.step);
        }
        Some(region)
    }
}

/// From each node to the nearest with any cover, by a chamfer sweep each way (Borgefors 1986).
fn distances(cover: &Field) -> Vec<f32> {
    let (width, step) = (cover.lattice.width, cover.lattice.step as f32);
    let mut gaps: Vec<f32> = cover.values.iter().map(|&cover| if cover > 0.0 { 0.0 } else { 1e9 }).collect();
    let diagonal = std::f32::consts::SQRT_2 * step;
    let neighbours = [(1, step), (width - 1, diagonal), (width, step), (width + 1, diagonal)];
    for _ in 0..2 {
        for row in 1..cover.lattice.height {
            for index in row * width + 1..(row + 1) * width - 1 {
                gaps[index] = neighbours.iter().fold(gaps[index], |gap, (back, way)| gap.min(gaps[index - back] + way));
            }
        }
        gaps.reverse();
    }
    gaps
}
