//! Small pictures of other takes: presets and variations.

use std::path::Path;
use std::sync::Arc;

use egui::{Align2, Rect, Response, Sense, TextureHandle, Ui, Vec2, pos2, vec2};
use image::RgbaImage;

pub use super::frame_cache::to_egui;
use crate::app::job::Outcome;
use crate::app::widgets::{self, theme};
use crate::look::View;
use crate::render::{self, PictureCache, Records, Renderer};
use crate::scene::{Frame, Scene};
use crate::take::fork::Fork;

const LONGEST_SIDE: f64 = 320.0;

/// Simulates `scene` up to a frame of its take and draws that.
pub fn render(scene: Scene, frame: Frame, cancelled: impl Fn() -> bool + Sync) -> Outcome<RgbaImage> {
    let scene = Arc::new(scene);
    let reel = Fork::from_start(scene.clone()).reel(&cancelled)?;
    let records = render::window(&scene, frame.into()).map(reel).collect::<Result<Vec<_>, _>>()?;
    let renderer = Renderer::new(scene.clone(), Path::new(""), &PictureCache::default());
    let view = View::whole(&scene.canvas, LONGEST_SIDE / scene.canvas.bounds().size().max_side());
    let plate = renderer.plate(scene.output_frame(frame)).unwrap_or_default();
    let records = Records::Take(records);
    let effects = renderer.play(frame.into(), &records, &cancelled)?;
    Ok(render::composite(&renderer.draw(frame.into(), &records, &effects), &view, plate.as_ref()))
}

/// A thumbnail to click, with its name on it.
pub fn card(ui: &mut Ui, size: Vec2, name: &str, picture: Option<&TextureHandle>, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_chosen, name));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, theme::RADIUS, theme::CHECKER[0]);
    match picture {
        Some(picture) => {
            let fitted = picture.resolution_vec2() * (size / picture.resolution_vec2()).min_elem();
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(picture.id(), Rect::from_center_size(rect.center(), fitted), whole, theme::BRIGHT);
        }
        None => widgets::paint_icon(&painter, rect.center(), theme::Icon::Hourglass, 16.0, theme::QUIET),
    }
    widgets::paint_tag(&painter, rect.left_top() + vec2(3.0, 3.0), Align2::LEFT_TOP, name, theme::TEXT);
    if is_chosen || response.hovered() {
        painter.rect_stroke(rect, theme::RADIUS, (2.0, theme::ACCENT), egui::StrokeKind::Inside);
    }
    response
}
