//! The canvas: the picture, what is drawn over it, and the tools that work on it.

mod behind;
pub mod camera;
pub mod draw;
mod guides;
pub mod handles;
pub mod ink;
pub mod outlines;
mod picture;
mod reshape;
pub mod select;
pub mod trace;

use egui::{CursorIcon, Key, PointerButton, Response, Sense, Ui};
use ink::Ink;

use super::editor::Editor;
use super::notes::{framing, hide};
use super::pad::{Pad, Started, Touch, dragging};
use super::theme;
use super::toolbox::Tool;
use super::viewer::Viewer;

/// Wheel travel, in points, that doubles the zoom.
const WHEEL_PER_DOUBLING: f32 = 180.0;

#[derive(Default)]
pub struct Canvas {
    pad: Pad,
}

impl Canvas {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, viewer: &mut Viewer) {
        let viewport = ui.available_rect_before_wrap();
        // The rim belongs to the panels' resize handles.
        let area = viewport.shrink(ui.style().interaction.resize_grab_radius_side + 1.0);
        let response = ui.allocate_rect(area, Sense::drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Drawing area"));
        editor.camera.place(viewport, editor.scene().canvas.bounds());
        navigate(ui, &response, editor);
        let (camera, is_panning) = (editor.camera, ui.input(|input| input.key_down(Key::Space)));
        self.pad.follow(
            ui,
            area,
            editor,
            |place| camera.on_canvas(place),
            |editor, touch| match is_panning {
                true => pan(touch),
                false => guides::grab(editor, touch).or_else(|| start(editor, touch)),
            },
        );

        viewer.update(editor);
        let ink = Ink { painter: ui.painter_at(viewport), camera: editor.camera };
        picture::paint(&ink, editor, viewer);
        self.paint_overlays(&ink, editor, viewer, response.hover_pos().filter(|_| !is_panning));
        picture::paint_status(&ink.painter, editor, viewer);
        response.on_hover_cursor(match editor.toolbox.tool {
            _ if is_panning => CursorIcon::Grab,
            Tool::Select | Tool::Nodes | Tool::Camera | Tool::Reference => CursorIcon::Default,
            _ => CursorIcon::Crosshair,
        });
        if let Some(remedy) = editor.notices.show(ui.ctx(), viewport) {
            remedy.run(editor);
        }
    }

    fn paint_overlays(&self, ink: &Ink, editor: &Editor, viewer: &Viewer, pen: Option<egui::Pos2>) {
        let (scene, frame) = (editor.scene(), editor.transport.frame);
        let shows_all = editor.preferences.outlines;
        for element in &scene.elements {
            // While it plays, the liquid is what is being judged.
            let is_in_hand =
                editor.selection.contains(&element.id) && (!editor.transport.playing || self.pad.is_active());
            if (shows_all && !element.common.muted) || (is_in_hand && self.pad.is_active()) {
                outlines::paint(ink, &scene, element, frame, is_in_hand);
            }
            if shows_all && is_in_hand {
                handles::paint_motion_path(ink, element);
            }
            if viewer.is_dry(&element.id) && !self.pad.is_active() {
                outlines::paint_dry(ink, &scene, element, frame);
            }
        }
        match (editor.toolbox.tool, pen) {
            (Tool::Select, _) => handles::paint(ink, editor, &scene),
            (Tool::Nodes, _) => reshape::paint_nodes(ink, editor, &scene),
            (Tool::Swell, _) => reshape::paint_swell(ink, editor, &scene, pen.map(|pen| ink.camera.on_canvas(pen))),
            (Tool::Stroke | Tool::Body | Tool::Source, Some(pen)) => {
                let radius = 0.5 * editor.toolbox.size * ink.camera.zoom;
                ink.painter.circle_stroke(pen, radius as f32, (1.0, theme::QUIET));
            }
            _ => {}
        }
        super::sketch::paint(ink, editor, viewer);
        behind::paint(ink, editor, &scene, pen.map(|pen| ink.camera.on_canvas(pen)));
        framing::paint(ink, editor, &scene);
        hide::paint(ink, editor, viewer);
        guides::paint(ink, editor, &scene);
        self.pad.paint(&ink.painter);
    }
}

fn start(editor: &mut Editor, touch: Touch) -> Started {
    match editor.toolbox.tool {
        Tool::Select => select::start(editor, touch),
        Tool::Nodes => reshape::start_on_nodes(editor, touch),
        Tool::Redraw => Some(Box::<reshape::Redraw>::default()),
        Tool::Swell => reshape::start_swell(editor, touch),
        Tool::Behind => behind::start(editor, touch),
        Tool::Erase => Some(Box::<select::Erase>::default()),
        Tool::Hide => Some(Box::new(hide::Hide::new(editor))),
        Tool::Camera | Tool::Reference => framing::start(editor, touch),
        Tool::Particles(pen) => pen.start(editor, touch),
        Tool::Cloth(pen) => pen.start(editor, touch),
        Tool::Rig(pen) => pen.start(editor, touch),
        _ => Some(Box::new(draw::Draw::new(editor))),
    }
}

fn pan(touch: Touch) -> Started {
    let mut last = touch.screen;
    dragging(move |editor, touch| editor.camera.pan(touch.screen - std::mem::replace(&mut last, touch.screen)))
}

/// The wheel and a pinch zoom; the other mouse buttons and sideways scrolling pan.
fn navigate(ui: &Ui, response: &Response, editor: &mut Editor) {
    if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
        editor.camera.pan(response.drag_delta());
    }
    let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
    if response.hovered() && (scroll != egui::Vec2::ZERO || pinch != 1.0) {
        editor.camera.pan(egui::vec2(scroll.x, 0.0));
        editor.camera.zoom_by((pinch * (scroll.y / WHEEL_PER_DOUBLING).exp2()).into(), response.hover_pos());
    }
}
