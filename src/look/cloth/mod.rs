//! Cloth as a cel animator would draw it: flat colours, a wash of shadow in the folds, and an ink line.

mod depth;
mod pattern;
mod sheet;
mod strand;
mod surface;

use std::sync::Arc;

use kurbo::{BezPath, Point, Stroke, StrokeOpts, Vec2};

use super::tuning::canvas_scale;
use super::{Layer, Mark, Pass, cel};
use crate::assets::Pictures;
use crate::assets::picture::Picture;
use crate::evaluated::{Evaluated, Posed};
use crate::geom::fit;
use crate::scene::Frame;
use crate::scene::color::Color;
use crate::scene::kinds::Kind;
use crate::scene::kinds::cloth::{Cloth, Sort};
use crate::sketch;

/// How far a fitted curve may stray from its points, in pixels.
const TOLERANCE: f64 = 0.2;
/// The line is scaled with the canvas, but by no less than this.
const MIN_LINE_SCALE: f64 = 0.4;
/// A second line lies under the cloth, this many of its widths further from the light.
const LINE_SHIFT: f64 = 0.55;
/// The weight of the line round a sheet or a rope.
const OUTLINE_WEIGHT: f64 = 0.8;

/// In the order of the scene's list.
pub fn draw(scene: &Evaluated, pictures: &Pictures, frame: Frame, record: &sketch::cloth::Record) -> Vec<Layer> {
    let mut layers = Vec::new();
    for element in scene.posed_elements().filter(|element| element.is_active(frame)) {
        let (Kind::Cloth(cloth), Some(drape)) = (&element.kind, record.drape(&element.id)) else {
            continue;
        };
        let mut painter = ClothPainter::new(scene, element, cloth, pictures, frame);
        match cloth.sort {
            Sort::Sheet => sheet::draw(&mut painter, drape),
            Sort::Rope | Sort::Hair => strand::draw(&mut painter, drape),
        }
        layers.extend(painter.layers);
    }
    cel::match_pixel_art(layers, scene, frame)
}

/// One cloth's settings on one frame, and its layers so far.
struct ClothPainter<'a> {
    scene: &'a Evaluated,
    element: Posed<'a>,
    cloth: &'a Cloth,
    frame: Frame,
    picture: Option<&'a Picture>,
    /// The ink line's width on the canvas.
    line: f64,
    shadow: f64,
    rim: f64,
    /// The way to the light that the first liquid is drawn by.
    light: Vec2,
    layers: Vec<Layer>,
}

impl<'a> ClothPainter<'a> {
    fn new(scene: &'a Evaluated, element: Posed<'a>, cloth: &'a Cloth, pictures: &'a Pictures, frame: Frame) -> Self {
        let (look, canvas) = (&cloth.look, scene.canvas.bounds());
        let [across, down] = scene.materials[0].light().within(frame, 0.0);
        Self {
            scene,
            element,
            cloth,
            frame,
            picture: look.picture.as_ref().and_then(|file| pictures.get(file)),
            line: look.line.within(frame, 0.0) * canvas_scale(&scene.canvas).max(MIN_LINE_SCALE),
            shadow: look.shadow.within(frame, 0.0),
            rim: look.rim.within(frame, 0.0),
            light: fit::direction(Point::new(across * canvas.width(), down * canvas.height()) - canvas.center()),
            layers: Vec::new(),
        }
    }

    fn add(&mut self, part: &str, mark: Mark, clip: Option<&Arc<BezPath>>) {
        let layer = Layer::new(&format!("{} {part}", self.element.title()), Pass::Cloth, vec![mark]);
        self.layers.push(Layer { clip: clip.cloned(), ..layer });
    }

    fn fill(&mut self, part: &str, shape: impl Into<Arc<BezPath>>, color: Color, clip: Option<&Arc<BezPath>>) {
        let shape = shape.into();
        if !shape.is_empty() && color.0[3] > 0 {
            self.add(part, Mark::fill(shape, color), clip);
        }
    }

    /// The ink round `body`, in two parts. The first goes under it, and makes the line heavier on the shaded side.
    fn outline(&self, body: &BezPath, weight: f64) -> [BezPath; 2] {
        if self.line == 0.0 {
            return Default::default();
        }
        let line = kurbo::stroke(body, &Stroke::new(weight * self.line), &StrokeOpts::default(), TOLERANCE);
        [kurbo::Affine::translate(-LINE_SHIFT * self.line * self.light) * &line, line]
    }
}

/// Closed lines as a few curves.
fn curves(loops: impl IntoIterator<Item = Vec<Point>>) -> BezPath {
    let mut path = BezPath::new();
    loops.into_iter().for_each(|points| fit::add_loop(&mut path, &points, TOLERANCE));
    path
}

#[cfg(test)]
mod tests;
