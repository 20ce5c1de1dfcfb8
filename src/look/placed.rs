//! Takes the layers of an effect from its own canvas to that of the shot.

use std::collections::HashMap;
use std::sync::Arc;

use image::RgbaImage;
use kurbo::{Affine, BezPath, Circle, Point, Rect};

use super::cel::plane::Cut;
use super::warp::Warp;
use super::{Layer, Mark, Pass};
use crate::scene::{Edge, Scene};

/// Liquid is drawn on into a wall, so that it has no line there. On its own canvas that part is out of sight.
pub fn within_walls(layers: Vec<Layer>, scene: &Scene) -> Vec<Layer> {
    if !scene.has_material() {
        return layers;
    }
    let (edges, canvas) = (scene.world.edges, scene.canvas.bounds());
    let far = scene.world_bounds().inset(canvas.size().max_side());
    let beyond = [
        (edges.left, Rect { x1: canvas.x0, ..far }),
        (edges.right, Rect { x0: canvas.x1, ..far }),
        (edges.top, Rect { y1: canvas.y0, ..far }),
        (edges.bottom, Rect { y0: canvas.y1, ..far }),
    ];
    let corners = |Rect { x0, y0, x1, y1 }| [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from).to_vec();
    let walls = beyond.into_iter().filter(|&(edge, _)| edge == Edge::Wall).map(|(_, wall)| corners(wall));
    let cut = Cut::new(&Vec::from_iter(walls), far);
    // A glow would end in a hard line.
    let runs = layers.chunk_by(|one, next| (one.pass == Pass::Glow) == (next.pass == Pass::Glow));
    runs.flat_map(|run| if run[0].pass == Pass::Glow { run.into() } else { cut.layers(run.into()) }).collect()
}

/// Of a similarity, which may mirror.
pub fn scale_of(transform: Affine) -> f64 {
    transform.determinant().abs().sqrt()
}

/// Moves layers by a similarity, which may mirror. Shapes that were shared still are.
pub struct Placer {
    transform: Affine,
    scale: f64,
    /// By the address of the original, which is held so that no other can take that address.
    shapes: HashMap<*const BezPath, [Arc<BezPath>; 2]>,
}

impl Placer {
    pub fn new(transform: Affine) -> Self {
        Self { transform, scale: scale_of(transform), shapes: HashMap::new() }
    }

    pub fn shape(&mut self, shape: &Arc<BezPath>) -> Arc<BezPath> {
        let moved = || [shape.clone(), Arc::new(self.transform * &**shape)];
        self.shapes.entry(Arc::as_ptr(shape)).or_insert_with(moved)[1].clone()
    }

    pub fn layer(&mut self, layer: &Layer) -> Layer {
        let marks = layer.marks.iter().map(|mark| self.mark(mark)).collect();
        Layer { clip: layer.clip.as_ref().map(|clip| self.shape(clip)), marks, ..layer.clone() }
    }

    fn mark(&mut self, mark: &Mark) -> Mark {
        let (transform, scale) = (self.transform, self.scale);
        match mark {
            Mark::Fill { shape, color } => Mark::fill(self.shape(shape), *color),
            Mark::Stroke { path, width, color } => {
                Mark::Stroke { path: self.shape(path), width: width * scale, color: *color }
            }
            Mark::Discs { discs, color } => {
                let discs = discs.iter().map(|disc| Circle::new(transform * disc.center, disc.radius * scale));
                Mark::Discs { discs: discs.collect(), color: *color }
            }
            Mark::Sprites { picture, width, centres } => {
                let stamp = |centre: &Point| transform * centred(picture, *width).then_translate(centre.to_vec2());
                Mark::Stamps { picture: picture.clone(), places: centres.iter().map(stamp).collect() }
            }
            Mark::Stamps { picture, places } => {
                Mark::Stamps { picture: picture.clone(), places: places.iter().map(|&it| transform * it).collect() }
            }
            Mark::Shaded { shape, picture, place, moved } => {
                let (shape, moved) = (self.shape(shape), transform * *moved);
                Mark::Shaded { shape, picture: picture.clone(), place: *place, moved }
            }
            Mark::Warped(warp) => {
                Mark::Warped(Warp { places: warp.places.iter().map(|&at| transform * at).collect(), ..warp.clone() })
            }
        }
    }
}

/// From a picture's pixels to a copy that is `width` wide, about the origin.
fn centred(picture: &RgbaImage, width: f64) -> Affine {
    let middle = Point::new(picture.width().into(), picture.height().into()).to_vec2() / 2.0;
    Affine::translate(-middle).then_scale(width / f64::from(picture.width()))
}
