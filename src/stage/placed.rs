//! An element at one moment, in the grid's units.

use glam::Vec2;
use kurbo::{Affine, BezPath, Point, Rect, Shape};

use super::solid::Isometry;
use super::space::{Space, narrow};
use crate::evaluated::Posed;
use crate::geom::path::Path;
use crate::scene::Frame;
use crate::scene::keys::{Keyable, Keyed};

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub element: Posed<'a>,
    pub space: &'a Space,
    pub frame: Frame,
    /// The fraction of the way from `frame` to the next.
    pub t: f64,
}

/// A path and where it is put. Equal figures make equal shapes, so they can key a memo.
#[derive(Clone, PartialEq)]
pub struct Figure {
    path: Path,
    placement: Affine,
}

impl Figure {
    pub fn of_rect(rect: Rect) -> Self {
        Self { path: Path::exact(rect.to_path(0.0)), placement: Affine::IDENTITY }
    }

    pub fn curves(&self) -> BezPath {
        self.placement * self.path.curves()
    }

    /// A box round it, which may be loose.
    pub fn bounds(&self) -> Rect {
        self.placement.transform_rect_bbox(self.path.bounds())
    }
}

impl Placed<'_> {
    pub fn at(self, t: f64) -> Self {
        Self { t, ..self }
    }

    /// Seconds since its first frame.
    pub fn age(&self) -> f32 {
        let scene = self.element.scene;
        ((f64::from(self.frame - self.element.span(scene.start())[0]) + self.t) / scene.canvas.fps) as f32
    }

    pub fn value<T: Keyable>(&self, keyed: &Keyed<T>) -> T {
        keyed.within(self.frame, self.t)
    }

    /// A length of the element's, which grows with its scale, in cells.
    pub fn length(&self, pixels: &Keyed<f64>) -> f64 {
        self.value(pixels) * self.element.scale(self.frame, self.t) / self.space.cell
    }

    pub fn grid_from_drawn(&self) -> Affine {
        self.space.grid_from_canvas() * self.element.canvas_from_drawn(self.frame, self.t)
    }

    /// The path where it stands on the grid.
    pub fn on_grid(&self, path: &Keyed<Path>) -> Figure {
        Figure { path: self.shape(path), placement: self.grid_from_drawn() }
    }

    /// One of its paths, bent if it is a skin's.
    fn shape(&self, path: &Keyed<Path>) -> Path {
        let skinned = self.element.skinned(self.frame, self.t);
        skinned.map_or_else(|| self.value(path), |skinned| Path::exact(skinned.outline()))
    }

    /// The path in a frame that turns and moves with it, and the pose of that frame.
    pub fn in_own_frame(&self, path: &Keyed<Path>) -> (Figure, Isometry) {
        let anchor = self.element.pivot(self.frame, 0.0);
        let placement = Affine::translate(-anchor.to_vec2()).then_scale(self.length(&1.0.into()));
        let pose = Isometry { turn: self.turn(), shift: narrow(self.grid_from_drawn() * anchor) };
        (Figure { path: self.shape(path), placement }, pose)
    }

    pub fn turn(&self) -> Vec2 {
        let (sin, cos) = libm::sincos(self.element.rotation(self.frame, self.t).to_radians());
        narrow(Point::new(cos, sin))
    }

    /// Whether its outline keeps its shape through the frame.
    pub fn is_rigid(&self) -> bool {
        self.element.is_rigid(self.frame)
    }

    pub fn is_still(&self) -> bool {
        self.element.is_still(self.frame)
    }

    /// The top speed of any point of its path during the frame, in cells a frame.
    pub fn top_speed(&self) -> f64 {
        const PROBES: u8 = 4;
        let Some(path) = self.element.kind.path().filter(|_| !self.is_still()) else { return 0.0 };
        // Just inside the frame, where a blended path has one build throughout.
        let points = |probe: u8| {
            let placed = self.at((f64::from(probe) / f64::from(PROBES)).max(1e-9));
            let placement = placed.grid_from_drawn();
            placed.shape(path).points().map(|point| placement * point).collect::<Vec<_>>()
        };
        let poses: Vec<_> = (0..=PROBES).map(points).collect();
        let moves = poses.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(a, b)| (*b - *a).hypot2()));
        moves.fold(0.0, f64::max).sqrt() * f64::from(PROBES)
    }
}
