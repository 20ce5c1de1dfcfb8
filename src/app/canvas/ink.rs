//! Paints overlays, given in canvas pixels. Fills with holes and ribbons of varying width are meshed by lyon.

use egui::epaint::Vertex;
use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, pos2};
use kurbo::{BezPath, Point, Vec2};
use lyon::tessellation::{
    BuffersBuilder, FillOptions, FillTessellator, FillVertex, StrokeOptions, StrokeTessellator, StrokeVertex,
    VertexBuffers,
};

use super::camera::Camera;
use crate::app::theme;
use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;

pub struct Ink {
    pub painter: Painter,
    pub camera: Camera,
}

impl Ink {
    fn on_screen(&self, points: &[Point]) -> Vec<Pos2> {
        points.iter().map(|&point| self.camera.on_screen(point)).collect()
    }

    fn lyon_point(&self, point: Point) -> lyon::math::Point {
        let place = self.camera.on_screen(point);
        lyon::math::point(place.x, place.y)
    }

    pub fn line(&self, points: &[Point], stroke: impl Into<Stroke>) {
        self.painter.line(self.on_screen(points), stroke.into());
    }

    pub fn outline(&self, curves: &BezPath, stroke: impl Into<Stroke> + Copy) {
        for piece in Polyline::flatten(curves) {
            let shape = if piece.closed { Shape::closed_line } else { Shape::line };
            self.painter.add(shape(self.on_screen(&piece.points), stroke.into()));
        }
    }

    /// Fills the closed pieces of `curves`.
    pub fn fill(&self, curves: &BezPath, color: Color32) {
        let mut path = lyon::path::Path::builder();
        for piece in Polyline::flatten(curves).iter().filter(|piece| piece.closed) {
            let points: Vec<_> = piece.points.iter().map(|&point| self.lyon_point(point)).collect();
            path.add_polygon(lyon::path::Polygon { points: &points, closed: true });
        }
        let mut mesh = VertexBuffers::new();
        let mut output = BuffersBuilder::new(&mut mesh, |vertex: FillVertex| vertex.position());
        if FillTessellator::new().tessellate_path(&path.build(), &FillOptions::non_zero(), &mut output).is_ok() {
            self.mesh(mesh, color);
        }
    }

    /// A band through points, each with its own radius.
    pub fn ribbon(&self, mut spine: impl Iterator<Item = (Point, f64)>, color: Color32) {
        let width = |radius: f64| [(2.0 * radius * self.camera.zoom) as f32];
        let mut path = lyon::path::Path::builder_with_attributes(1);
        let Some((start, radius)) = spine.next() else { return };
        path.begin(self.lyon_point(start), &width(radius));
        spine.for_each(|(point, radius)| _ = path.line_to(self.lyon_point(point), &width(radius)));
        path.end(false);
        let options = StrokeOptions::default().with_variable_line_width(0).with_line_join(lyon::path::LineJoin::Round);
        let mut mesh = VertexBuffers::new();
        let mut output = BuffersBuilder::new(&mut mesh, |vertex: StrokeVertex| vertex.position());
        if StrokeTessellator::new().tessellate_path(&path.build(), &options, &mut output).is_ok() {
            self.mesh(mesh, color);
        }
    }

    fn mesh(&self, mesh: VertexBuffers<lyon::math::Point, u32>, color: Color32) {
        let vertices = mesh.vertices.iter().map(|at| Vertex::untextured(pos2(at.x, at.y), color)).collect();
        self.painter.add(Mesh { vertices, indices: mesh.indices, ..Mesh::default() });
    }

    pub fn arrowhead(&self, tip: Point, heading: Vec2, stroke: impl Into<Stroke>) {
        let back = direction(heading) * 0.9 * self.camera.grab();
        self.line(&[tip - back + back.turn_90() * 0.6, tip, tip - back - back.turn_90() * 0.6], stroke);
    }

    pub fn arrow(&self, from: Point, to: Point, stroke: impl Into<Stroke> + Copy) {
        self.line(&[from, to], stroke);
        self.arrowhead(to, to - from, stroke);
    }

    pub fn round_handle(&self, at: Point, fill: Color32) {
        self.painter.circle(self.camera.on_screen(at), theme::HANDLE, fill, (1.0, theme::WELL));
    }

    pub fn square_handle(&self, at: Point, fill: Color32) {
        let square = Rect::from_center_size(self.camera.on_screen(at), egui::Vec2::splat(2.0 * theme::HANDLE));
        self.painter.rect(square, 0, fill, (1.0, theme::WELL), egui::StrokeKind::Middle);
    }

    pub fn cross(&self, at: Point, color: Color32) {
        let centre = self.camera.on_screen(at);
        self.painter.circle_stroke(centre, theme::HANDLE, (1.0, color));
        for arm in [egui::Vec2::X, egui::Vec2::Y].map(|axis| axis * theme::GRAB) {
            self.painter.line_segment([centre - arm, centre + arm], (1.0, color));
        }
    }
}
