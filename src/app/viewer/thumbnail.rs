//! Small pictures of other takes: presets and variations.

use std::path::Path;
use std::sync::Arc;

use egui::{Align2, Rect, Response, Sense, TextureHandle, Ui, Vec2, pos2, vec2};
use image::RgbaImage;

pub use super::frame_cache::to_egui;
use crate::app::job::Outcome;
use crate::app::records::Excerpt;
use crate::app::widgets::{self, theme};
use crate::look::{Drawing, View};
use crate::render::{self, PictureCache, Renderer};
use crate::scene::{Frame, Scene};
use crate::take::fork::Stopped;

const LONGEST_SIDE: f64 = 320.0;

/// Simulates `scene` up to a frame of its take and draws that.
pub fn render(scene: Scene, frame: Frame, cancelled: impl Fn() -> bool + Sync) -> Outcome<RgbaImage> {
    let shown = [(scene.output_frame(frame), frame.into())];
    Ok(pictures(scene, &shown, cancelled)?.remove(0))
}

/// The same for these frames of its output.
pub fn render_all(scene: Scene, frames: &[Frame], cancelled: impl Fn() -> bool + Sync) -> Outcome<Vec<RgbaImage>> {
    let shown = Vec::from_iter(frames.iter().map(|&frame| (frame, scene.take_time(frame))));
    pictures(scene, &shown, cancelled)
}

/// `shown` has frames of the output, each with the take's time that it shows.
fn pictures(scene: Scene, shown: &[(Frame, f64)], cancelled: impl Fn() -> bool + Sync) -> Outcome<Vec<RgbaImage>> {
    let view = View::whole(&scene.canvas, LONGEST_SIDE / scene.canvas.bounds().size().max_side());
    let renderer = Renderer::new(Arc::new(scene), Path::new(""), &PictureCache::default());
    let drawings = drawings(&renderer, &Vec::from_iter(shown.iter().map(|&(_, time)| time)), cancelled)?;
    let plates = shown.iter().map(|&(frame, _)| renderer.plate(frame).unwrap_or_default());
    Ok(drawings.iter().zip(plates).map(|(drawing, plate)| render::composite(drawing, &view, plate.as_ref())).collect())
}

/// Simulates the renderer's scene, and draws these times of its take.
pub fn drawings(renderer: &Renderer, times: &[f64], cancelled: impl Fn() -> bool + Sync) -> Outcome<Vec<Drawing>> {
    let take = Excerpt::simulate(renderer.scene(), times, &cancelled)?;
    let draw = |&time: &f64| {
        if cancelled() {
            return Err(Stopped::Cancelled.into());
        }
        let records = take.to_draw(renderer.scene(), time);
        Ok(renderer.draw(time, &records, &renderer.play(time, &records, &cancelled)?))
    };
    times.iter().map(draw).collect()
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
