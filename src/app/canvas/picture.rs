//! The frame itself, with its onion skin, ghost and velocities, and a word on what state it is in.

use std::collections::BTreeMap;

use egui::{Align2, Color32, Painter, Rect, TextureHandle, pos2, vec2};
use kurbo::{Point, Vec2};

use super::ink::Ink;
use crate::app::editor::Editor;
use crate::app::toolbox::Tool;
use crate::app::viewer::Viewer;
use crate::app::{theme, widgets};
use crate::scene::clock::Clock;
use crate::scene::{Edge, Scene};
use crate::take::record::Record;

const CHECKER_SIDE: f32 = 12.0;
const STALE_OPACITY: f32 = 0.6;
/// Points between velocity arrows.
const ARROW_SPACING: f64 = 22.0;

pub fn paint(ink: &Ink, editor: &Editor, viewer: &Viewer) {
    let scene = editor.scene();
    let page = ink.camera.rect_on_screen(scene.canvas.bounds());
    let lay = |texture: &TextureHandle, tint: Color32, repeats: egui::Vec2| {
        ink.painter.image(texture.id(), page, Rect::from_min_size(pos2(0.0, 0.0), repeats), tint);
    };
    lay(&viewer.checker, Color32::WHITE, page.size() / (2.0 * CHECKER_SIDE));
    if let Some(texture) = viewer.picture() {
        let opacity = if viewer.is_noticeably_stale(editor) { STALE_OPACITY } else { 1.0 };
        lay(texture, Color32::WHITE.gamma_multiply(opacity), vec2(1.0, 1.0));
    }
    viewer.skins().for_each(|(texture, tint)| lay(texture, tint, vec2(1.0, 1.0)));
    paint_walls(ink, &scene, page);
    if viewer.touching().any(|frame| frame == editor.transport.position()) {
        let border = ink.camera.rect_on_screen(scene.export.region(&scene.canvas));
        ink.painter.rect_stroke(border, 0, (2.0, theme::WARNING), egui::StrokeKind::Outside);
    }
    if let Some(record) = viewer.record(editor.transport.frame).filter(|_| editor.preferences.velocity) {
        paint_velocities(ink, &record, 1.0 / scene.canvas.fps);
    }
    if scene.elements.is_empty() && scene.reference.is_none() {
        paint_welcome(&ink.painter, editor.toolbox.tool);
    }
}

fn paint_walls(ink: &Ink, scene: &Scene, page: Rect) {
    let (edges, rim) = (scene.world.edges, page.expand(1.5));
    let corners = [rim.left_top(), rim.right_top(), rim.right_bottom(), rim.left_bottom()];
    for (index, edge) in [edges.top, edges.right, edges.bottom, edges.left].into_iter().enumerate() {
        if edge == Edge::Wall {
            ink.painter
                .line_segment([corners[index], corners[(index + 1) % 4]], (3.0, theme::QUIET.gamma_multiply(0.6)));
        }
    }
}

/// The mean velocity in each square of a grid, as the way that it goes in one frame.
fn paint_velocities(ink: &Ink, record: &Record, seconds: f64) {
    let (side, visible) = (ARROW_SPACING / ink.camera.zoom, ink.camera.visible());
    let mut squares: BTreeMap<[i32; 2], (Vec2, Vec2, f64)> = BTreeMap::new();
    for particle in &record.particles {
        let [place, velocity] = [particle.position, particle.velocity].map(|[x, y]| Vec2::new(x.into(), y.into()));
        if visible.contains(place.to_point()) {
            let sums = squares.entry([place.x, place.y].map(|along| (along / side).floor() as i32)).or_default();
            *sums = (sums.0 + place, sums.1 + velocity, sums.2 + 1.0);
        }
    }
    for (places, velocities, count) in squares.into_values() {
        let from: Point = (places / count).to_point();
        let [from, to] = [from, from + velocities * seconds / count].map(|point| ink.camera.on_screen(point));
        ink.painter.arrow(from, to - from, (1.0, theme::KEY));
    }
}

fn paint_welcome(painter: &Painter, tool: Tool) {
    let middle = painter.clip_rect().center();
    let (title, more) = match tool {
        Tool::Stroke => {
            ("Draw a line, and water follows it", "Or draw a pool first (L), or drop an SVG or a picture here.")
        }
        _ => ("An empty scene", tool.hint()),
    };
    painter.text(middle, Align2::CENTER_BOTTOM, title, theme::LARGE_TEXT, theme::TEXT);
    painter.text(middle + vec2(0.0, theme::GAP), Align2::CENTER_TOP, more, theme::BODY_TEXT, theme::QUIET);
}

/// Tags in the corner for whatever makes the canvas differ from an export of the scene as it is.
pub fn paint_status(painter: &Painter, editor: &Editor, viewer: &Viewer) {
    let failure = viewer.failure();
    let frozen = editor.settled().frozen.as_ref().map(|frozen| format!("Frozen through {}", frozen.through));
    let border = viewer.border_warning().map(|warning| widgets::in_sentence(&warning));
    let tags = [
        (viewer.is_noticeably_stale(editor) && failure.is_none()).then_some(("Catching up…", theme::TEXT)),
        failure.as_deref().map(|message| (message, theme::WARNING)),
        viewer.is_closing_loop().then_some(("Closing the loop…", theme::TEXT)),
        border.as_deref().map(|warning| (warning, theme::WARNING)),
        frozen.as_deref().map(|frozen| (frozen, theme::FROZEN)),
        viewer.is_following_a_piece().then_some(("Following the drop…", theme::TEXT)),
        viewer.has_stale_pieces().then_some(("A hidden piece is stale", theme::WARNING)),
        (editor.transport.clock == Clock::Take).then_some(("The take, as simulated", theme::SIMULATED)),
        editor.is_draft().then_some(("Draft", theme::WARNING)),
        (!editor.solo.is_empty()).then_some(("Solo", theme::WARNING)),
        editor.auto_key.then_some(("Auto-key", theme::PAST)),
    ];
    let mut corner = painter.clip_rect().left_top() + vec2(theme::GAP, theme::GAP);
    for (text, color) in tags.into_iter().flatten() {
        corner.y = widgets::paint_tag(painter, corner, Align2::LEFT_TOP, text, color).bottom() + 2.0;
    }
}
