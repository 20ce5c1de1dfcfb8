//! The frame itself, with its onion skin, ghost and velocities, and a word on what state it is in.

use std::collections::BTreeMap;

use egui::{Align2, Color32, Painter, TextureHandle, vec2};
use kurbo::{Point, Rect, Shape, Vec2};

use super::breadcrumb;
use crate::app::session::Session;
use crate::app::session::workspace::Tool;
use crate::app::tool_ui::ToolUi;
use crate::app::viewer::Viewer;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::{self, theme};
use crate::app::{kinds, tools};
use crate::scene::clock::Clock;
use crate::scene::{Edge, Material, Scene};
use crate::take::record::Record;

const CHECKER_SIDE: f32 = 12.0;
const STALE_OPACITY: f32 = 0.6;
/// Of the veil over the shot, round an effect that is open.
const VEIL_OPACITY: f32 = 0.55;
/// Points between velocity arrows.
const ARROW_SPACING: f64 = 22.0;

/// The shot's canvas, and while an effect is open, the rest of the shot on it.
pub fn paint_ground(overlay: &Overlay, session: &Session, viewer: &Viewer, backdrop: Option<&TextureHandle>) {
    let overlay = Overlay { painter: overlay.painter.clone(), viewport: overlay.viewport.of_shot() };
    let page = session.shot_canvas().bounds();
    overlay.image(&viewer.checker, page, overlay.rect_on_screen(page).size() / (2.0 * CHECKER_SIDE), Color32::WHITE);
    if let Some(backdrop) = backdrop {
        overlay.image(backdrop, page, vec2(1.0, 1.0), Color32::WHITE);
        overlay.painter.rect_filled(overlay.rect_on_screen(page), 0.0, theme::PANEL.gamma_multiply(VEIL_OPACITY));
    }
}

pub fn paint(overlay: &Overlay, session: &Session, viewer: &Viewer) {
    let scene = session.scene();
    let lay = |texture: &TextureHandle, tint| overlay.image(texture, scene.canvas.bounds(), vec2(1.0, 1.0), tint);
    if let Some(texture) = viewer.picture() {
        let opacity = if viewer.is_catching_up { STALE_OPACITY } else { 1.0 };
        lay(texture, Color32::WHITE.gamma_multiply(opacity));
    }
    viewer.skins().for_each(|(texture, tint)| lay(texture, tint));
    if session.is_inside() {
        overlay.outline(&scene.canvas.bounds().to_path(0.1), (1.0, kinds::effect::COLOR.gamma_multiply(0.6)));
    }
    paint_walls(overlay, scene);
    if viewer.touching().any(|frame| frame == session.transport.position()) {
        let border = scene.export.region(&scene.canvas).inset(1.0 / overlay.viewport.zoom);
        overlay.outline(&border.to_path(0.1), (2.0, theme::WARNING));
    }
    if let Some(record) = viewer.record(session.frame()).filter(|_| session.preferences.velocity) {
        paint_velocities(overlay, &record, 1.0 / scene.canvas.fps);
    }
    if scene.elements.is_empty() && scene.reference.is_none() {
        paint_welcome(&overlay.painter, tools::in_hand(session), &session.material());
    }
}

fn paint_walls(overlay: &Overlay, scene: &Scene) {
    let (edges, Rect { x0, y0, x1, y1 }) =
        (scene.world.edges, scene.canvas.bounds().inset(1.5 / overlay.viewport.zoom));
    let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(|corner| overlay.on_screen(corner.into()));
    for (index, edge) in [edges.top, edges.right, edges.bottom, edges.left].into_iter().enumerate() {
        if edge == Edge::Wall {
            overlay
                .painter
                .line_segment([corners[index], corners[(index + 1) % 4]], (3.0, theme::QUIET.gamma_multiply(0.6)));
        }
    }
}

/// The mean velocity in each square of a grid, as the way that it goes in one frame.
fn paint_velocities(overlay: &Overlay, record: &Record, seconds: f64) {
    let (side, visible) = (ARROW_SPACING / overlay.viewport.zoom, overlay.viewport.visible());
    let mut squares: BTreeMap<[i32; 2], (Vec2, Vec2, f64)> = BTreeMap::new();
    for particle in record.liquid.particles.iter().copied().chain(record.tracer_particles()) {
        let [place, velocity] = [particle.position, particle.velocity].map(|[x, y]| Vec2::new(x.into(), y.into()));
        if visible.contains(place.to_point()) {
            let sums = squares.entry([place.x, place.y].map(|along| (along / side).floor() as i32)).or_default();
            *sums = (sums.0 + place, sums.1 + velocity, sums.2 + 1.0);
        }
    }
    for (places, velocities, count) in squares.into_values() {
        let from: Point = (places / count).to_point();
        let [from, to] = [from, from + velocities * seconds / count].map(|point| overlay.on_screen(point));
        overlay.painter.arrow(from, to - from, (1.0, theme::KEY));
    }
}

fn paint_welcome(painter: &Painter, tool: &ToolUi, material: &Material) {
    let middle = painter.clip_rect().center();
    let (title, more) = if tool.tool == Tool::STROKE {
        let more = match material.is_gas() {
            true => "Or click with a source (S) for one that stays, or with a body (L) for a burst.",
            false => "Or draw a pool first (L), pick fire or smoke on the left, or open the library (Ctrl+L).",
        };
        (format!("Draw a line, and {} follows it", material.name), more)
    } else {
        ("An empty scene".into(), tool.hint_for(material.kind))
    };
    painter.text(middle, Align2::CENTER_BOTTOM, title, theme::LARGE_TEXT, theme::TEXT);
    painter.text(middle + vec2(0.0, theme::GAP), Align2::CENTER_TOP, more, theme::BODY_TEXT, theme::QUIET);
}

/// Tags in the corner for whatever makes the canvas differ from an export of the scene as it is.
pub fn paint_status(painter: &Painter, session: &Session, viewer: &Viewer) {
    let failure = viewer.failure();
    let frozen = session.settled().frozen.as_ref().map(|frozen| format!("Frozen through {}", frozen.through));
    let border = viewer.border_warning().map(|warning| widgets::in_sentence(&warning));
    let tags = [
        (viewer.is_catching_up && failure.is_none()).then_some(("Catching up…", theme::TEXT)),
        failure.as_deref().map(|message| (message, theme::WARNING)),
        viewer.is_closing_loop().then_some(("Closing the loop…", theme::TEXT)),
        border.as_deref().map(|warning| (warning, theme::WARNING)),
        frozen.as_deref().map(|frozen| (frozen, theme::FROZEN)),
        session.document.tasks.is_hiding().then_some(("Following the drop…", theme::TEXT)),
        viewer.has_stale_pieces().then_some(("A hidden piece is stale", theme::WARNING)),
        viewer.has_stale_splashes().then_some(("A note on a splash is stale", theme::WARNING)),
        viewer.has_stale_corrections().then_some(("A correction is stale", theme::WARNING)),
        (session.transport.clock == Clock::Take).then_some(("The take, as simulated", theme::SIMULATED)),
        session.is_draft().then_some(("Draft", theme::WARNING)),
        (!session.preview.solo.is_empty()).then_some(("Solo", theme::WARNING)),
        session.tool_settings.auto_key.then_some(("Auto-key", theme::PAST)),
    ];
    let mut corner = painter.clip_rect().left_top() + vec2(theme::GAP, theme::GAP);
    corner.y += if session.is_inside() { breadcrumb::HEIGHT } else { 0.0 };
    for (text, color) in tags.into_iter().flatten() {
        corner.y = widgets::paint_tag(painter, corner, Align2::LEFT_TOP, text, color).bottom() + 2.0;
    }
}
