//! Deforms what is drawn. A flame or a puff may be far larger than a brush, so moving its markers would not do.

use std::sync::Arc;

use image::{RgbaImage, imageops};
use kurbo::{Affine, BezPath, Circle, CubicBez, ParamCurve, PathEl, PathSeg, Point, Rect, Shape, Vec2};
use rayon::prelude::*;

use crate::assets::picture::Picture;
use crate::look::tuning::settings;
use crate::look::warp::Warp;
use crate::look::{Layer, Mark, Pass};

settings! {
    /// Lengths are in pixels.
    FIT: FitSettings {
        /// A curve is halved until it is no longer than this, so that no bend slips between the points that are tried.
        longest: f64 = 20.0,
        /// It is halved further while it strays by more than this, down to this length.
        tolerance: f64 = 0.15,
        shortest: f64 = 0.4,
        /// The side of a square of the mesh that bends a picture, and the most of its pixels that it grows by.
        mesh: f64 = 8.0,
        growth: f64 = 1024.0,
        /// The steps in which a point is traced back.
        steps_back: u32 = 24,
    }
}

/// A smooth displacement of one gas's drawing.
pub trait Bend: Send + Sync {
    fn material(&self) -> u8;

    /// Round all that it moves, from where and to where.
    fn area(&self) -> Rect;

    fn by(&self, at: Point) -> Vec2;

    /// Whether it dies away gently enough to bend a glow, which it would otherwise tear.
    fn is_broad(&self) -> bool;
}

/// In the order that they act in.
#[derive(Clone, Default)]
pub struct Bends(pub Vec<Arc<dyn Bend>>);

impl Bends {
    pub fn of(&self, material: u8) -> Self {
        Self(self.0.iter().filter(|bend| bend.material() == material).cloned().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn point(&self, at: Point) -> Point {
        self.0.iter().fold(at, |at, bend| if bend.area().contains(at) { at + bend.by(at) } else { at })
    }

    /// About where what is drawn at `at` came from. Half steps keep the search from swinging where it is stretched.
    pub fn source(&self, at: Point) -> Point {
        let tries = std::iter::successors(Some(at), |&from| Some(from + 0.5 * (at - self.point(from))));
        let misses = tries.take(FIT.steps_back as usize).map(|from| (from, self.point(from).distance(at)));
        misses.min_by(|one, other| one.1.total_cmp(&other.1)).map_or(at, |best| best.0)
    }

    pub(super) fn layers(&self, mut layers: Vec<Layer>) -> Vec<Layer> {
        if self.is_empty() {
            return layers;
        }
        let broad = Self(self.0.iter().filter(|bend| bend.is_broad()).cloned().collect());
        // A fill is also the clip of its tones.
        let mut known: Vec<[Arc<BezPath>; 2]> = Vec::new();
        let mut bend = |shape: &mut Arc<BezPath>| {
            let index = known.iter().position(|[plain, _]| plain == shape).unwrap_or_else(|| {
                known.push([shape.clone(), Arc::new(self.path(shape))]);
                known.len() - 1
            });
            *shape = known[index][1].clone();
        };
        for layer in &mut layers {
            let bends = if layer.pass == Pass::Glow { &broad } else { self };
            layer.clip.iter_mut().for_each(&mut bend);
            for mark in &mut layer.marks {
                let is_haze = mark.is_haze();
                match mark {
                    Mark::Shaded { shape, picture, place, .. } if is_haze => {
                        (*picture, *place) = bends.picture(picture, *place).unwrap_or((picture.clone(), *place));
                        *shape = Arc::new(place.to_path(0.0));
                    }
                    Mark::Fill { shape, .. } | Mark::Stroke { path: shape, .. } | Mark::Shaded { shape, .. } => {
                        bend(shape)
                    }
                    Mark::Discs { discs, .. } => {
                        discs.iter_mut().for_each(|Circle { center, .. }| *center = self.point(*center));
                    }
                    Mark::Sprites { centres, .. } => centres.iter_mut().for_each(|at| *at = self.point(*at)),
                    Mark::Stamps { .. } | Mark::Warped(_) => {}
                }
            }
        }
        layers
    }

    fn reaches(&self, area: Rect) -> bool {
        self.0.iter().any(|bend| bend.area().overlaps(area))
    }

    /// Curves that nothing moves stay as they are.
    fn path(&self, path: &BezPath) -> BezPath {
        let mut parts = Vec::new();
        for outline in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
            parts.extend(outline[0].end_point().map(|start| Err(PathEl::MoveTo(self.point(start)))));
            parts.extend(kurbo::segments(outline.iter().copied()).map(Ok));
            parts.extend(outline.last().filter(|last| **last == PathEl::ClosePath).copied().map(Err));
        }
        let bent = |part: Result<PathSeg, PathEl>| part.map_or_else(|other| vec![other], |curve| self.curve(curve));
        BezPath::from_vec(parts.into_par_iter().flat_map_iter(bent).collect())
    }

    fn curve(&self, curve: PathSeg) -> Vec<PathEl> {
        let CubicBez { p0, p1, p2, p3 } = curve.to_cubic();
        let hull = Rect::from_points(p0, p3).union_pt(p1).union_pt(p2);
        if !self.reaches(hull) {
            return vec![curve.as_path_el()];
        }
        let length = hull.size().max_side();
        if length <= FIT.longest {
            let plain = [p0, curve.eval(1.0 / 3.0), curve.eval(2.0 / 3.0), p3, curve.eval(0.5)];
            let bent @ [a, b, c, d, middle] = plain.map(|at| self.point(at));
            // The cubic that passes through the first four.
            let handle = |end: Point, near: Point, far: Point, other: Point| {
                end + 3.0 * (near - end) - 1.5 * (far - end) + (other - end) / 3.0
            };
            let fitted = CubicBez::new(a, handle(a, b, c, d), handle(d, c, b, a), d);
            if bent == plain {
                return vec![curve.as_path_el()];
            } else if fitted.eval(0.5).distance(middle) <= FIT.tolerance {
                return vec![PathSeg::from(fitted).as_path_el()];
            } else if length <= FIT.shortest {
                return vec![PathEl::LineTo(d)];
            }
        }
        let halves = <[PathSeg; 2]>::from(curve.subdivide());
        let bent = halves.map(|half| self.curve(half)).concat();
        let is_still = bent.len() == 2 && bent.iter().zip(halves).all(|(bent, half)| *bent == half.as_path_el());
        if is_still { vec![curve.as_path_el()] } else { bent }
    }

    /// A soft picture that lay over `place`, and where it lies now. Its pixels stay on their grid.
    fn picture(&self, picture: &Picture, place: Rect) -> Option<(Picture, Rect)> {
        let whole = Rect::new(0.0, 0.0, picture.width().into(), picture.height().into());
        let canvas_from_pixels = Affine::scale_non_uniform(place.width() / whole.x1, place.height() / whole.y1)
            .then_translate(place.origin().to_vec2());
        let areas = self.0.iter().map(|bend| bend.area()).reduce(|all, one| all.union(one))?;
        let area = canvas_from_pixels.inverse().transform_rect_bbox(areas).expand().intersect(whole.inset(FIT.growth));
        let (taken, grown) = (Some(area.inset(1.0).intersect(whole)).filter(|it| it.area() > 0.0)?, whole.union(area));

        let squares = |pixels: f64| (pixels * place.width() / whole.x1 / FIT.mesh).clamp(1.0, pixels).ceil() as u32;
        let [columns, rows] = [taken.width(), taken.height()].map(squares);
        let node = |index: u32| {
            let [across, down] = [index % (columns + 1), index / (columns + 1)].map(f64::from);
            taken.origin() + (taken.width() * across / f64::from(columns), taken.height() * down / f64::from(rows))
        };
        let nodes = Vec::from_iter((0..(columns + 1) * (rows + 1)).map(node));
        let corners = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
        let warp = Warp {
            picture: picture.clone(),
            sources: nodes.iter().map(|node| Point::new(node.x / whole.x1, node.y / whole.y1)).collect(),
            places: nodes.par_iter().map(|&node| self.point(canvas_from_pixels * node)).collect(),
            triangles: corners
                .flat_map(|at| [[at, at + 1, at + columns + 1], [at + 1, at + columns + 2, at + columns + 1]])
                .collect(),
        };
        let area_from_canvas = canvas_from_pixels.inverse().then_translate(-area.origin().to_vec2());
        let (bent, window) = warp.pixels(area_from_canvas, [area.width() as u16, area.height() as u16])?;

        let mut all = RgbaImage::new(grown.width() as u32, grown.height() as u32);
        let mut paste = |part: &RgbaImage, corner: Point| {
            imageops::replace(&mut all, part, (corner.x - grown.x0) as i64, (corner.y - grown.y0) as i64);
        };
        paste(picture, Point::ZERO);
        paste(&RgbaImage::new(area.width() as u32, area.height() as u32), area.origin());
        paste(&bent, area.origin() + window.origin().to_vec2());
        Some((all.into(), canvas_from_pixels.transform_rect_bbox(grown)))
    }
}
