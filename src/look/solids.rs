//! The obstacles as they stand on one frame.

use kurbo::{BezPath, Stroke, StrokeOpts};

use super::{Layer, Mark, Pass};
use crate::geom::polyline::Polyline;
use crate::scene::{Frame, Scene, color::Color, kinds::Kind};

const PAINT: Color = Color([0x5b, 0x60, 0x70, 0xff]);

pub struct Solids {
    pieces: Vec<Piece>,
}

struct Piece {
    shape: BezPath,
    visible: bool,
}

impl Solids {
    pub fn at(scene: &Scene, frame: Frame) -> Self {
        let mut pieces = Vec::new();
        for element in scene.elements.iter().filter(|element| element.is_active(frame)) {
            let Kind::Obstacle(obstacle) = &element.kind else { continue };
            let (mut solid, mut lines) = (BezPath::new(), BezPath::new());
            for line in Polyline::flatten(&element.outline(&scene.canvas, frame)) {
                if line.closed && obstacle.filled { &mut solid } else { &mut lines }.extend(line.to_curves());
            }
            let pen = Stroke::new(obstacle.thickness.at(frame.into()));
            let shapes = [solid, kurbo::stroke(lines, &pen, &StrokeOpts::default(), 0.05)];
            let shapes = shapes.into_iter().filter(|shape| !shape.is_empty());
            pieces.extend(shapes.map(|shape| Piece { shape, visible: obstacle.visible }));
        }
        Self { pieces }
    }

    pub fn painted(&self) -> Option<Layer> {
        let visible = self.pieces.iter().filter(|piece| piece.visible);
        let marks: Vec<Mark> = visible.map(|piece| Mark::fill(piece.shape.clone(), PAINT)).collect();
        (!marks.is_empty()).then(|| Layer::new("obstacles", Pass::Obstacles, marks))
    }

    pub fn into_shapes(self) -> Vec<BezPath> {
        self.pieces.into_iter().map(|piece| piece.shape).collect()
    }
}
