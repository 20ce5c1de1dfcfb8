//! Many small shapes as one liquid outline. Their coverage is blurred a little before it is traced, which rounds the
//! joints and pinches off what is thin, as surface tension does.

use ab_glyph_rasterizer::{Rasterizer, point};
use kurbo::{Point, Rect, Vec2};

use crate::geom::contour;
use crate::geom::field::{Field, Lattice};
use crate::look::cel::brush::Polygon;

/// The deviation of the blur, in steps of the lattice.
const BLUR: f64 = 1.0;
/// The core is traced on a lattice this many times as coarse, where the blurred coverage has this level.
const CORE_STEPS: usize = 2;
const CORE_LEVEL: f32 = 0.88;
/// Shapes that span more steps than this are traced in longer ones.
const MAX_STEPS: f64 = 2048.0;
/// On a fine lattice an outline keeps a point for about this many units, but at least this many points.
const STRIDE: f64 = 2.0;
const MIN_POINTS: usize = 16;

#[derive(Default)]
pub struct Union {
    /// Of shapes that all run clockwise, so that they add up.
    edges: Vec<[Point; 2]>,
}

pub struct Coverage(Field);

impl Union {
    /// `polygon` runs clockwise.
    pub fn add(&mut self, polygon: &[Point]) {
        self.edges.extend(polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]));
    }

    /// What lies between two lines of as many points. It is added as triangles, each turned clockwise, so it may fold.
    pub fn add_band(&mut self, one: &[Point], other: &[Point], closed: bool) {
        let count = one.len();
        let triangles = (0..count - usize::from(!closed)).flat_map(|index| {
            let next = (index + 1) % count;
            [[other[index], one[index], one[next]], [other[index], one[next], other[next]]]
        });
        for [a, b, c] in triangles {
            let [b, c] = if (b - a).cross(c - a) < 0.0 { [c, b] } else { [b, c] };
            // An edge that the last triangle runs back along adds nothing.
            for edge in [[a, b], [c, a], [b, c]] {
                let recent = self.edges.len().saturating_sub(3);
                match self.edges[recent..].iter().position(|&[from, to]| [to, from] == edge) {
                    Some(index) => drop(self.edges.swap_remove(recent + index)),
                    None => self.edges.push(edge),
                }
            }
        }
    }

    /// `None` if nothing of it lies in `within`.
    pub fn coverage(&self, step: f64, margin: f64, within: Rect) -> Option<Coverage> {
        let bounds =
            self.edges.iter().map(|&[from, to]| Rect::from_points(from, to)).reduce(|all, one| all.union(one))?;
        let bounds = Some(bounds.intersect(within)).filter(|bounds| bounds.area() > 0.0)?;
        let step = step.max(bounds.size().max_side() / MAX_STEPS);
        let lattice = Lattice::covering(bounds.inset(margin + 4.0 * step), step);
        let (mut rasterizer, origin) = (Rasterizer::new(lattice.width, lattice.height), lattice.bounds().origin());
        let on_lattice = |at: Point| {
            let at = (Point::new(at.x.clamp(bounds.x0, bounds.x1), at.y.clamp(bounds.y0, bounds.y1)) - origin) / step;
            point(at.x as f32, at.y as f32)
        };
        self.edges.iter().for_each(|&[from, to]| rasterizer.draw_line(on_lattice(from), on_lattice(to)));
        let mut field = Field::filled(lattice, 0.0);
        rasterizer.for_each_pixel(|index, covered| field.values[index] = covered.min(1.0));
        field.blur(BLUR * step, &Field::filled(lattice, 1.0));
        Some(Coverage(field))
    }
}

impl Coverage {
    /// Clockwise round liquid.
    pub fn outlines(&self, unit: f64) -> Vec<Polygon> {
        let stride = (STRIDE * unit / self.0.lattice.step) as usize;
        let thinned =
            |line: Polygon| line.iter().step_by(stride.min(line.len() / MIN_POINTS).max(1)).copied().collect();
        traced(&self.0, 0.5).into_iter().map(thinned).collect()
    }

    /// Round what lies more than about `depth` inside the outlines, moved by `shift`.
    pub fn core(&self, depth: f64, shift: Vec2) -> Vec<Polygon> {
        let fine = self.0.lattice;
        let lattice = Lattice::covering(fine.bounds(), CORE_STEPS as f64 * fine.step);
        let mut field = Field::from_fn(lattice, |node| self.0.at(node - shift));
        field.blur(depth, &Field::filled(lattice, 1.0));
        traced(&field, CORE_LEVEL)
    }
}

/// Each point is averaged with its neighbours, which takes out the lattice's ripple.
fn traced(field: &Field, level: f32) -> Vec<Polygon> {
    let smoothed = |line: Vec<contour::Crossing>| {
        let at = |index: usize| line[index % line.len()].at;
        (0..line.len()).map(|index| at(index).midpoint(at(index + 2)).midpoint(at(index + 1))).collect::<Polygon>()
    };
    contour::trace(field, level).into_iter().map(smoothed).collect()
}
