//! Pixel art: the same marks as whole squares of their own colours.

use kurbo::{Affine, BezPath, Rect, Shape};

use crate::look::{Drawing, Layer, Mark, Part, Pass, View, raster};
use crate::scene::{Frame, Scene, color::Color, keys::Keyed, look::LookKind};

/// Redraws `layers` in the squares of the scene's pixel art, if any of its materials is drawn so.
pub fn match_pixel_art(layers: Vec<Layer>, scene: &Scene, frame: Frame) -> Vec<Layer> {
    match pixel_side(scene, frame) {
        Some(side) => layers.into_iter().map(|layer| pixelate(layer, side, scene)).collect(),
        None => layers,
    }
}

/// The side of the scene's pixels, if any of its materials is pixel art on `frame`.
pub fn pixel_side(scene: &Scene, frame: Frame) -> Option<f64> {
    let mut cels = scene.materials.iter().filter(|material| material.look.kind == LookKind::Cel);
    cels.find_map(|material| side(material.pixel(), frame))
}

/// The side of a style's pixels, if its `pixel` dial makes it pixel art on `frame`.
pub fn side(pixel: &Keyed<f64>, frame: Frame) -> Option<f64> {
    Some(pixel.at(frame.into()).round()).filter(|&side| side >= 1.0)
}

/// Redraws `layer`, whose marks are of one colour, as the squares `side` wide that it covers the most of.
pub fn pixelate(layer: Layer, side: f64, scene: &Scene) -> Layer {
    let fills = layer.marks.iter().filter_map(|mark| match mark {
        Mark::Fill { shape, color } if !shape.is_empty() => Some((shape.control_box(), *color)),
        _ => None,
    });
    let Some((bounds, color)) = fills.reduce(|one, other| (one.0.union(other.0), one.1)) else { return layer };
    if scene.canvas.magnified.is_some() {
        return Layer { crisp: true, ..layer };
    }
    let area = bounds.intersect(scene.world_bounds()).scale_from_origin(side.recip()).expand();
    let view = View {
        size: [area.width() as u16, area.height() as u16],
        pixels_from_canvas: Affine::scale(side.recip()).then_translate(-area.origin().to_vec2()),
        background: Color::CLEAR,
        passes: Pass::ALL.into(),
        holdout: false,
        part: Part::Whole,
    };
    let bare = Layer { crisp: true, clip: None, marks: Vec::new(), ..layer.clone() };
    let picture = raster(&Drawing { layers: vec![Layer { crisp: true, ..layer }], ..Drawing::default() }, &view);
    let mut squares = BezPath::new();
    for (y, row) in picture.chunks(4 * picture.width() as usize).enumerate() {
        let (mut x, y) = (area.x0, area.y0 + y as f64);
        for run in row.as_chunks::<4>().0.chunk_by(|one, other| (one[3] > 0) == (other[3] > 0)) {
            if run[0][3] > 0 {
                squares
                    .extend(Rect::new(x, y, x + run.len() as f64, y + 1.0).scale_from_origin(side).path_elements(0.0));
            }
            x += run.len() as f64;
        }
    }
    Layer { marks: vec![Mark::fill(squares, color)], ..bare }
}
