//! A picture bent over a mesh of triangles.

use image::{Rgba, RgbaImage};
use kurbo::{Affine, Point, Rect, Vec2};

use crate::assets::picture::Picture;

/// Where a pixel is sampled: a turned grid, so that edges of every slope get four shades.
const SAMPLES: [Vec2; 4] =
    [Vec2::new(0.375, 0.125), Vec2::new(0.875, 0.375), Vec2::new(0.625, 0.875), Vec2::new(0.125, 0.625)];
/// The picture is halved until it has no more of its pixels than this across each one painted, or it would sparkle.
const MAX_DETAIL: f64 = 1.5;
/// Rows are painted this many at a time, which bounds the memory that their samples take.
const BAND: f64 = 64.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Warp {
    pub picture: Picture,
    /// For each point, its place in the picture, from (0, 0) at the top left to (1, 1). Past that the rim repeats.
    pub sources: Vec<Point>,
    /// For each point, its place on the canvas.
    pub places: Vec<Point>,
    /// Indices of points. A later triangle covers an earlier one; either side of it may face up.
    pub triangles: Vec<[u32; 3]>,
}

/// Red, green and blue times alpha, and alpha.
type Premultiplied = [u8; 4];

impl Warp {
    /// The part that falls in an image of `size`, with straight alpha, and the whole pixels that it covers there.
    /// Each sample belongs to just one of two triangles that fraction an edge, so no seam shows, even if see-through.
    pub fn pixels(&self, pixels_from_canvas: Affine, size: [u16; 2]) -> Option<(Picture, Rect)> {
        let places: Vec<Point> = self.places.iter().map(|&place| pixels_from_canvas * place).collect();
        let page = Rect::new(0.0, 0.0, size[0].into(), size[1].into());
        let all = self.triangles.iter().map(|&triangle| bounds(corners(&places, triangle)));
        let window = Some(all.reduce(|all, one| all.union(one))?.intersect(page)).filter(|rect| rect.area() >= 1.0)?;
        let texture = Texture::new(&self.picture, self.fraction_per_pixel(&places));
        let mut image = Vec::with_capacity(4 * window.area() as usize);
        for top in (window.y0 as u32..window.y1 as u32).step_by(BAND as usize).map(f64::from) {
            let band = Rect { y0: top, y1: (top + BAND).min(window.y1), ..window };
            let mut samples = vec![[Premultiplied::default(); 4]; band.area() as usize];
            for &triangle in &self.triangles {
                paint(&mut samples, band, corners(&places, triangle), corners(&self.sources, triangle), &texture);
            }
            image.extend(samples.into_iter().flat_map(resolve));
        }
        Some((RgbaImage::from_raw(window.width() as u32, window.height() as u32, image)?.into(), window))
    }

    /// The fraction of the picture's area that one pixel shows, on average.
    fn fraction_per_pixel(&self, places: &[Point]) -> f64 {
        let area = |points: &[Point]| -> f64 {
            let all = self.triangles.iter().map(|&triangle| corners(points, triangle));
            all.map(|[a, b, c]| (b - a).cross(c - a).abs()).sum()
        };
        area(&self.sources) / area(places).max(1.0)
    }
}

fn corners(points: &[Point], triangle: [u32; 3]) -> [Point; 3] {
    triangle.map(|index| points[index as usize])
}

fn bounds([a, b, c]: [Point; 3]) -> Rect {
    Rect::from_points(a, b).union_pt(c).expand()
}

fn paint(
    samples: &mut [[Premultiplied; 4]],
    band: Rect,
    [a, b, c]: [Point; 3],
    sources: [Point; 3],
    texture: &Texture,
) {
    let (area, within) = ((b - a).cross(c - a), bounds([a, b, c]).intersect(band));
    if within.is_zero_area() || area.abs() < 1e-9 {
        return;
    }
    // Both triangles at an edge measure from the same end of it, so they round alike and never both take a sample.
    let edges = [(a, b), (b, c), (c, a)].map(|(from, to)| {
        let in_order = (from.x, from.y) < (to.x, to.y);
        let (from, to) = if in_order { (from, to) } else { (to, from) };
        (from, to - from, in_order == (area > 0.0))
    });
    let covers = |at: Point| edges.iter().all(|&(from, along, side)| (along.cross(at - from) >= 0.0) == side);
    let source_from_pixel = frame(sources) * frame([a, b, c]).inverse();
    for y in within.y0 as usize..within.y1 as usize {
        let row = &mut samples[(y - band.y0 as usize) * band.width() as usize..];
        for x in within.x0 as usize..within.x1 as usize {
            let corner = Point::new(x as f64, y as f64);
            let covered = SAMPLES.map(|sample| covers(corner + sample));
            if let Some(first) = covered.iter().position(|&covered| covered) {
                // The pixel's middle may lie far outside a sliver.
                let at = corner + if covered == [true; 4] { Vec2::new(0.5, 0.5) } else { SAMPLES[first] };
                let front = texture.at(source_from_pixel * at);
                let taken = row[x - band.x0 as usize].iter_mut().zip(covered).filter(|(_, covered)| *covered);
                taken.for_each(|(back, _)| *back = over(*back, front));
            }
        }
    }
}

/// From the unit triangle to this one.
fn frame([a, b, c]: [Point; 3]) -> Affine {
    Affine::new([b.x - a.x, b.y - a.y, c.x - a.x, c.y - a.y, a.x, a.y])
}

fn times(value: u8, fraction: u8) -> u8 {
    ((u32::from(value) * u32::from(fraction) + 127) / 255) as u8
}

fn over(back: Premultiplied, front: Premultiplied) -> Premultiplied {
    std::array::from_fn(|channel| front[channel].saturating_add(times(back[channel], u8::MAX - front[3])))
}

fn sums(four: [Premultiplied; 4]) -> [u32; 4] {
    std::array::from_fn(|channel| four.iter().map(|one| u32::from(one[channel])).sum())
}

/// The mean of a pixel's samples, with straight alpha.
fn resolve(samples: [Premultiplied; 4]) -> [u8; 4] {
    let [red, green, blue, alpha] = sums(samples);
    let [red, green, blue] = [red, green, blue].map(|sum| ((255 * sum + alpha / 2) / alpha.max(1)).min(255) as u8);
    [red, green, blue, ((alpha + 2) / 4) as u8]
}

/// A picture made ready for sampling. Weighting by alpha keeps what lies under clear pixels out of every blend.
struct Texture {
    size: [usize; 2],
    texels: Vec<Premultiplied>,
}

impl Texture {
    fn new(picture: &Picture, fraction_per_pixel: f64) -> Self {
        let weighted = |&Rgba([red, green, blue, alpha]): &Rgba<u8>| [red, green, blue, 255].map(|c| times(c, alpha));
        let size = [picture.width(), picture.height()].map(|side| side as usize);
        let mut texture = Self { size, texels: picture.pixels().map(weighted).collect() };
        while texture.texels.len() > 1 && texture.texels.len() as f64 * fraction_per_pixel > MAX_DETAIL * MAX_DETAIL {
            texture = texture.halved();
        }
        texture
    }

    fn halved(&self) -> Self {
        let size = self.size.map(|side| side.div_ceil(2));
        let mean = |x: usize, y: usize| sums(self.square(2 * x, 2 * y)).map(|sum| ((sum + 2) / 4) as u8);
        Self { size, texels: (0..size[0] * size[1]).map(|index| mean(index % size[0], index / size[0])).collect() }
    }

    /// The two by two texels from this one on.
    fn square(&self, x: usize, y: usize) -> [Premultiplied; 4] {
        let [width, height] = self.size;
        let (right, below) = ((x + 1).min(width - 1), (y + 1).min(height - 1));
        [(x, y), (right, y), (x, below), (right, below)].map(|(x, y)| self.texels[y * width + x])
    }

    fn at(&self, source: Point) -> Premultiplied {
        let split = |fraction: f64, side: usize| {
            let place = (fraction * side as f64 - 0.5).clamp(0.0, side as f64 - 1.0);
            (place as usize, (place - (place as usize) as f64) as f32)
        };
        let ((x, right), (y, down)) = (split(source.x, self.size[0]), split(source.y, self.size[1]));
        let square = self.square(x, y);
        std::array::from_fn(|channel| {
            let [a, b, c, d] = square.map(|texel| f32::from(texel[channel]));
            let (top, bottom) = (a + (b - a) * right, c + (d - c) * right);
            (top + (bottom - top) * down + 0.5) as u8
        })
    }
}

#[cfg(test)]
mod tests {
    use kurbo::Shape;

    use super::*;
    use crate::geom::{mesh::Mesh, random};

    fn over_a_square(picture: RgbaImage, mut bend: impl FnMut(Point) -> Point) -> Warp {
        let Mesh { points, triangles } = Mesh::fill(&Rect::new(0.0, 0.0, 80.0, 80.0).to_path(0.1), 8.0);
        let sources = points.iter().map(|point| (point.to_vec2() / 80.0).to_point()).collect();
        Warp { picture: picture.into(), sources, places: points.into_iter().map(&mut bend).collect(), triangles }
    }

    #[test]
    fn a_see_through_picture_shows_no_seams() {
        let mut count = 0;
        let warp = over_a_square(RgbaImage::from_pixel(4, 4, Rgba([255, 0, 0, 128])), |point| {
            count += 1;
            // Eighths of a pixel, so that edges run right through samples.
            point + (Vec2::new(random::unit(1, count).into(), random::unit(2, count).into()) * 24.0).round() / 8.0
        });
        let (pixels, place) = warp.pixels(Affine::IDENTITY, [100, 100]).unwrap();
        assert!(place.x0 < 1.5 && place.y0 < 1.5);
        assert!((4..78).all(|y| (4..78).all(|x| pixels[(x, y)].0 == [255, 0, 0, 128])));
    }

    #[test]
    fn a_mirrored_mesh_gives_the_mirrored_picture() {
        let picture = RgbaImage::from_fn(80, 80, |x, y| Rgba([3 * x as u8, 3 * y as u8, 0, 255]));
        let warp = over_a_square(picture.clone(), |point| Point::new(80.0 - point.x, point.y));
        let (pixels, _) = warp.pixels(Affine::IDENTITY, [80, 80]).unwrap();
        let wanted = image::imageops::flip_horizontal(&picture);
        assert!(pixels.iter().zip(wanted.iter()).all(|(found, wanted)| found.abs_diff(*wanted) <= 1));
        assert_eq!(warp.pixels(Affine::translate((500.0, 0.0)), [80, 80]), None);
    }

    #[test]
    fn fine_stripes_seen_from_afar_are_grey() {
        let stripes = RgbaImage::from_fn(512, 512, |x, _| Rgba([255 * (x % 2) as u8, 0, 0, 255]));
        let (pixels, _) = over_a_square(stripes, |point| point).pixels(Affine::IDENTITY, [80, 80]).unwrap();
        assert!(pixels.pixels().all(|pixel| pixel[0].abs_diff(128) <= 1));
    }
}
