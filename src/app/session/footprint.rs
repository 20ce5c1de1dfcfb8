//! Where a placed effect has drawn, by which it is picked.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use kurbo::{Affine, Point, Rect};

use super::Session;
use crate::evaluated::{Evaluated, Posed};
use crate::look::{self, Drawing, Layer, View};
use crate::render::effects::canvas_from_effect;
use crate::scene::element::ElementId;
use crate::scene::{Canvas, Scene};

/// A footprint has at most this many cells along its longer side,
const MOST_CELLS: f64 = 96.0;
/// and the canvas this many.
const CELLS_IN_CANVAS: f64 = 240.0;
/// The least alpha that counts as paint.
const FAINTEST: u8 = 8;

/// A coarse mask of whatever was drawn, so it serves any material in any look.
pub struct Footprint {
    pub placement: ElementId,
    /// It is kept in the effect's own pixels, and so follows a drag at once, before the picture does.
    effect_from_cells: Affine,
    columns: usize,
    cells: Vec<bool>,
    /// Round the cells that are painted.
    painted: Rect,
}

impl Footprint {
    /// One for each placed effect that shows in the drawing of `time`, from the back.
    pub fn all(scene: &Arc<Scene>, time: f64, drawing: &Drawing) -> Arc<[Self]> {
        let (mut order, mut layers) = (Vec::new(), BTreeMap::<&ElementId, Vec<Layer>>::new());
        for (origin, layer) in drawing.layers.iter().filter_map(|layer| Some((layer.effect.as_ref()?, layer))) {
            order.extend((!layers.contains_key(&origin.element)).then_some(&origin.element));
            layers.entry(&origin.element).or_default().push(layer.clone());
        }
        let scene = LazyCell::new(|| Evaluated::new(scene.clone()));
        order.into_iter().filter_map(|id| Self::of(scene.posed(id)?, time, layers.remove(id)?)).collect()
    }

    /// Of `layers`, which `placement` has drawn at `time`, unless none of them shows.
    fn of(placement: Posed, time: f64, layers: Vec<Layer>) -> Option<Self> {
        let canvas = placement.scene.canvas.bounds();
        let canvas_from_effect = canvas_from_effect(placement, time.floor() as _, time - time.floor());
        let (canvas_from_cells, columns, cells) = mask(layers, canvas)?;
        let effect_from_cells = canvas_from_effect.inverse() * canvas_from_cells;
        let painted = painted(columns, &cells)?;
        Some(Self { placement: placement.id.clone(), effect_from_cells, columns, cells, painted })
    }
}

/// Where the cells lie, how many make a row, and whether each is painted.
fn mask(layers: Vec<Layer>, within: Rect) -> Option<(Affine, usize, Vec<bool>)> {
    let boxes = layers.iter().filter(|layer| !layer.marks.is_empty()).map(|layer| layer.bounds().unwrap_or(within));
    let area = Some(boxes.reduce(|all, one| all.union(one))?.intersect(within)).filter(|area| area.area() > 0.0)?;
    let cell = (area.size().max_side() / MOST_CELLS).max(within.size().max_side() / CELLS_IN_CANVAS);
    let canvas_from_cells = Affine::scale(cell).then_translate(area.origin().to_vec2());
    let view = View {
        size: [area.width(), area.height()].map(|side| (side / cell).ceil() as u16),
        pixels_from_canvas: canvas_from_cells.inverse(),
        ..View::whole(&Canvas::default(), 1.0)
    };
    let layers = layers.into_iter().map(|layer| Layer { crisp: false, ..layer }).collect();
    let pixels = look::raster(&Drawing { layers, ..Drawing::default() }, &view);
    Some((canvas_from_cells, pixels.width() as usize, pixels.pixels().map(|pixel| pixel[3] >= FAINTEST).collect()))
}

fn painted_cells(columns: usize, cells: &[bool]) -> impl Iterator<Item = Rect> {
    let painted = cells.iter().enumerate().filter(|(_, is_painted)| **is_painted);
    painted
        .map(move |(index, _)| Rect::from_origin_size(((index % columns) as f64, (index / columns) as f64), (1.0, 1.0)))
}

fn painted(columns: usize, cells: &[bool]) -> Option<Rect> {
    painted_cells(columns, cells).reduce(|all, one| all.union(one))
}

impl Session {
    fn footprint(&self, placement: Posed) -> Option<(&Footprint, Affine)> {
        let footprint = self.footprints.iter().find(|footprint| footprint.placement == placement.id)?;
        let time = self.time_shown();
        let canvas_from_effect = canvas_from_effect(placement, time.floor() as _, time - time.floor());
        Some((footprint, canvas_from_effect * footprint.effect_from_cells))
    }

    /// The box round what a placed effect draws under the playhead.
    pub fn drawn_bounds(&self, placement: Posed) -> Option<Rect> {
        self.footprint(placement).map(|(footprint, placed)| placed.transform_rect_bbox(footprint.painted))
    }

    /// Whether a placed effect draws anything within reach of `point`.
    pub fn draws_at(&self, placement: Posed, point: Point) -> bool {
        self.footprint(placement).is_some_and(|(Footprint { columns, cells, painted, .. }, placed)| {
            let (at, reach) = (placed.inverse() * point, self.grab() / placed.determinant().abs().sqrt());
            let is_near = |cell: Rect| cell.inflate(reach, reach).contains(at);
            is_near(*painted) && painted_cells(*columns, cells).any(is_near)
        })
    }
}
