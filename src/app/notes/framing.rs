//! The frames of the camera and of the reference on the canvas: drag to move, corners to scale, the knob to turn.

use egui::Align2;
use kurbo::{Affine, BezPath, Point, Rect, Shape};

use crate::app::canvas::draw::compass;
use crate::app::canvas::ink::Ink;
use crate::app::command::Command;
use crate::app::editor::Editor;
use crate::app::pad::{Started, Touch, dragging};
use crate::app::toolbox::Tool;
use crate::app::{theme, widgets};
use crate::scene::clock::Clock;
use crate::scene::keying::{Keys, Moment};
use crate::scene::keys::{Keyed, Pair};
use crate::scene::notes::camera::Camera;
use crate::scene::reshape::{pair, vector};
use crate::scene::{Frame, Scene};

const TURN_SNAP: f64 = 15.0;

/// A rectangle, and where it has been carried on the canvas.
struct Gate {
    rect: Rect,
    placed: Affine,
}

impl Gate {
    fn of_camera(scene: &Scene, frame: Frame) -> Self {
        Self { rect: scene.export.region(&scene.canvas), placed: scene.canvas_from_picture(frame) }
    }

    fn in_hand(editor: &Editor, scene: &Scene) -> Option<Self> {
        let (frame, canvas) = (editor.transport.output, &scene.canvas);
        match editor.toolbox.tool {
            Tool::Camera => Some(Self::of_camera(scene, frame)),
            Tool::Reference => {
                let rect = scene.reference.as_ref()?.place(canvas, [canvas.width, canvas.height], frame);
                Some(Self { rect, placed: Affine::IDENTITY })
            }
            _ => None,
        }
    }

    fn middle(&self) -> Point {
        self.placed * self.rect.center()
    }

    fn corners(&self) -> [Point; 4] {
        let Rect { x0, y0, x1, y1 } = self.rect;
        [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(|corner| self.placed * Point::from(corner))
    }

    fn outline(&self) -> BezPath {
        self.placed * self.rect.to_path(0.1)
    }

    /// Inside the frame, where it is in view even when the frame fills the canvas.
    fn knob(&self) -> Point {
        self.middle().lerp(self.corners()[0].midpoint(self.corners()[1]), 0.8)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Handle {
    Move,
    Scale,
    Turn,
}

pub fn start(editor: &mut Editor, touch: Touch) -> Started {
    let Some(gate) = Gate::in_hand(editor, &editor.settled()) else {
        editor.notices.offer("The scene has no reference yet.".into(), "Choose…", Command::ChooseReference);
        return None;
    };
    let is_camera = editor.toolbox.tool == Tool::Camera;
    let is_near = |handle: Point| handle.distance(touch.at) <= 1.5 * editor.camera.grab();
    let handle = match gate.corners().into_iter().any(is_near) {
        true => Handle::Scale,
        false if is_camera && is_near(gate.knob()) => Handle::Turn,
        false => Handle::Move,
    };
    editor.transport.playing = false;
    let (moment, middle) = (editor.moment_on(Clock::Output), gate.middle());
    dragging(move |editor, touch| {
        let (was, is, pull) = (touch.from - middle, touch.at - middle, touch.at - touch.from);
        let growth = is.hypot().max(1e-6) / was.hypot().max(1e-6);
        let shift = |offset: &mut Keyed<Pair>| {
            let pull = if touch.held.shift { compass(pull) } else { pull };
            offset.set(moment, pair(vector(offset.within(moment.frame, 0.0)) + pull));
        };
        editor.propose(if is_camera { "Move the camera" } else { "Place the reference" }, |scene| {
            let camera = &mut scene.notes.camera;
            match (handle, scene.reference.as_mut().filter(|_| !is_camera)) {
                (Handle::Scale, Some(reference)) => scale(&mut reference.scale, moment, growth, [0.01, 100.0]),
                (_, Some(reference)) => shift(&mut reference.offset),
                (Handle::Move, None) => shift(&mut camera.pan),
                (Handle::Scale, None) => scale(&mut camera.zoom, moment, growth.recip(), Camera::ZOOMS),
                (Handle::Turn, None) => {
                    let turn = camera.turn.within(moment.frame, 0.0) + was.cross(is).atan2(was.dot(is)).to_degrees();
                    let snap = if touch.held.shift { TURN_SNAP } else { 0.25 };
                    camera.turn.set(moment, (turn / snap).round() * snap);
                }
            }
        });
    })
}

fn scale(value: &mut Keyed<f64>, moment: Moment, factor: f64, [least, most]: [f64; 2]) {
    let scaled = (1000.0 * value.within(moment.frame, 0.0) * factor).round() / 1000.0;
    value.set(moment, scaled.clamp(least, most));
}

/// Shades what the export leaves out, and shows the handles of the frame in hand.
pub fn paint(ink: &Ink, editor: &Editor, scene: &Scene) {
    let (camera, has_camera) =
        (Gate::of_camera(scene, editor.transport.output), scene.notes.camera != Camera::default());
    if has_camera || scene.export.crop.is_some() {
        let mut outside = scene.canvas.bounds().union(camera.outline().bounding_box()).to_path(0.1);
        outside.extend(camera.outline().reverse_subpaths());
        ink.fill(&outside, theme::SHADE);
    }
    if has_camera {
        ink.outline(&camera.outline(), (1.0, theme::TEXT));
        let corner = ink.camera.on_screen(camera.corners()[3]) + egui::vec2(3.0, -3.0);
        widgets::paint_tag(&ink.painter, corner, Align2::LEFT_BOTTOM, "Camera", theme::TEXT);
    }
    let Some(gate) = Gate::in_hand(editor, scene) else { return };
    ink.outline(&gate.outline(), (1.5, theme::ACCENT));
    gate.corners().into_iter().for_each(|corner| ink.square_handle(corner, theme::BRIGHT));
    ink.cross(gate.middle(), theme::BRIGHT);
    if editor.toolbox.tool == Tool::Camera {
        ink.line(&[gate.corners()[0].midpoint(gate.corners()[1]), gate.knob()], (1.0, theme::ACCENT));
        ink.round_handle(gate.knob(), theme::ACCENT);
        paint_pan(ink, scene);
    }
}

/// A dot for each frame, so that their spacing shows the ease.
fn paint_pan(ink: &Ink, scene: &Scene) {
    let keys = scene.notes.camera.pan.frames();
    let [first, .., last] = keys[..] else { return };
    let middle = |frame| ink.camera.on_screen(Gate::of_camera(scene, frame).middle());
    for frame in (first..=last).step_by(1 + (last - first) as usize / 500) {
        ink.painter.circle_filled(middle(frame), 1.5, theme::KEY);
    }
    keys.into_iter().for_each(|frame| widgets::paint_diamond(&ink.painter, middle(frame), theme::KEY, theme::WELL));
}
