//! Paints overlays, given in canvas pixels. Fills with holes and ribbons of varying width are meshed by lyon.

use egui::epaint::Vertex;
use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, TextureHandle, pos2};
use kurbo::{BezPath, Point, Vec2};
use lyon::tessellation::{
    BuffersBuilder, FillOptions, FillTessellator, FillVertex, StrokeOptions, StrokeTessellator, StrokeVertex,
    VertexBuffers,
};

use super::theme;
use crate::app::session::viewport::Viewport;
use crate::app::widgets;
use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;
use crate::scene::Frame;

/// How far outside the canvas's area a dashed line is followed, in points.
const FURTHEST_DASH: f32 = 4000.0;
const MOST_DOTS: usize = 500;

pub struct Overlay {
    pub painter: Painter,
    pub viewport: Viewport,
}

impl Overlay {
    pub fn on_screen(&self, point: Point) -> Pos2 {
        widgets::to_pos(self.viewport.screen_from_canvas() * point)
    }

    pub fn rect_on_screen(&self, rect: kurbo::Rect) -> Rect {
        Rect::from_two_pos(self.on_screen(rect.origin()), self.on_screen(Point::new(rect.x1, rect.y1)))
    }

    /// Lays `texture` over `rect`, this many times across and down.
    pub fn image(&self, texture: &TextureHandle, rect: kurbo::Rect, repeats: egui::Vec2, color: Color32) {
        let corner = |(across, down): (f32, f32)| Vertex {
            pos: self.on_screen(
                rect.origin() + Vec2::new(f64::from(across) * rect.width(), f64::from(down) * rect.height()),
            ),
            uv: pos2(across * repeats.x, down * repeats.y),
            color,
        };
        let vertices = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(corner).into();
        self.painter.add(Mesh { vertices, indices: vec![0, 1, 2, 0, 2, 3], texture_id: texture.id() });
    }

    /// The size of a handle's reach, in canvas pixels. Marks measured in it keep their size on the screen.
    pub fn grab(&self) -> f64 {
        self.viewport.grab()
    }

    fn all_on_screen(&self, points: &[Point]) -> Vec<Pos2> {
        points.iter().map(|&point| self.on_screen(point)).collect()
    }

    fn lyon_point(&self, point: Point) -> lyon::math::Point {
        let place = self.on_screen(point);
        lyon::math::point(place.x, place.y)
    }

    pub fn line(&self, points: &[Point], stroke: impl Into<Stroke>) {
        self.painter.line(self.all_on_screen(points), stroke.into());
    }

    pub fn outline(&self, curves: &BezPath, stroke: impl Into<Stroke> + Copy) {
        for piece in Polyline::flatten(curves) {
            let shape = if piece.closed { Shape::closed_line } else { Shape::line };
            self.painter.add(shape(self.all_on_screen(&piece.points), stroke.into()));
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
        let width = |radius: f64| [(2.0 * radius * self.viewport.zoom) as f32];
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
        let back = direction(heading) * 0.9 * self.grab();
        self.line(&[tip - back + back.turn_90() * 0.6, tip, tip - back - back.turn_90() * 0.6], stroke);
    }

    pub fn arrow(&self, from: Point, to: Point, stroke: impl Into<Stroke> + Copy) {
        self.line(&[from, to], stroke);
        self.arrowhead(to, to - from, stroke);
    }

    pub fn round_handle(&self, at: Point, fill: Color32) {
        self.painter.circle(self.on_screen(at), theme::HANDLE, fill, (1.0, theme::WELL));
    }

    pub fn square_handle(&self, at: Point, fill: Color32) {
        let square = Rect::from_center_size(self.on_screen(at), egui::Vec2::splat(2.0 * theme::HANDLE));
        self.painter.rect(square, 0, fill, (1.0, theme::WELL), egui::StrokeKind::Middle);
    }

    pub fn tag(&self, at: Point, text: &str, color: Color32) {
        widgets::paint_tag(&self.painter, self.on_screen(at), Align2::CENTER_CENTER, text, color);
    }

    /// A tag that is moved into view, and off the `others`. Returns where it is.
    pub fn tag_in_view(&self, at: Point, text: &str, color: Color32, others: &[Rect]) -> Rect {
        let size = self.painter.layout_no_wrap(text.into(), theme::SMALL_TEXT, color).size()
            + 2.0 * egui::Vec2::splat(theme::GAP);
        let centres = self.painter.clip_rect().shrink2(0.5 * size);
        let mut centre = self.on_screen(at).min(centres.max).max(centres.min);
        let step = if centre.y < centres.center().y { size.y } else { -size.y };
        while others.iter().any(|other| other.intersects(Rect::from_center_size(centre, size))) {
            centre.y += step;
        }
        widgets::paint_tag(&self.painter, centre, Align2::CENTER_CENTER, text, color)
    }

    /// Dashed.
    pub fn tie(&self, ends: [Point; 2], color: Color32) {
        // A far end would make millions of dashes.
        let near = self.painter.clip_rect().expand(FURTHEST_DASH);
        self.painter.extend(Shape::dashed_line(
            &ends.map(|end| near.clamp(self.on_screen(end))),
            (1.0, color),
            4.0,
            4.0,
        ));
    }

    /// A dot for each frame between the keys, so that their spacing shows the ease, and a diamond for each key.
    pub fn motion_path(&self, keys: &[Frame], place: impl Fn(Frame) -> Point) {
        let [first, .., last] = keys[..] else { return };
        let path = Vec::from_iter((first..=last).step_by(1 + (last - first) as usize / MOST_DOTS).map(&place));
        self.line(&path, (1.0, theme::KEY.gamma_multiply(0.6)));
        path.iter().for_each(|&point| _ = self.painter.circle_filled(self.on_screen(point), 1.5, theme::KEY));
        for &frame in keys {
            widgets::paint_diamond(&self.painter, self.on_screen(place(frame)), theme::KEY, theme::WELL);
        }
    }

    pub fn cross(&self, at: Point, color: Color32) {
        let centre = self.on_screen(at);
        self.painter.circle_stroke(centre, theme::HANDLE, (1.0, color));
        for arm in [egui::Vec2::X, egui::Vec2::Y].map(|axis| axis * theme::GRAB) {
            self.painter.line_segment([centre - arm, centre + arm], (1.0, color));
        }
    }
}
