//! The frames of the camera and of the reference on the canvas: drag to move, corners to scale, the knob to turn.

use egui::{Align2, Key};
use kurbo::{Affine, BezPath, Point, Rect, Shape};

use crate::app::gesture::{Press, Touch};
use crate::app::session::notices::{Notice, Remedy, Topic};
use crate::app::session::workspace::{Tool, Toolbar};
use crate::app::session::{Action, Session};
use crate::app::tool_ui::{Cursor, Options, ToolUi};
use crate::app::viewer::Viewer;
use crate::app::widgets;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::edit::keying::{Keys, Moment};
use crate::scene::clock::Clock;
use crate::scene::keys::{Keyed, Pair, pair, vector};
use crate::scene::notes::camera::Camera;
use crate::scene::{Frame, Scene};

/// Without Shift, the camera turns in steps of this many degrees.
const FINE_TURN: f64 = 0.25;
/// How near the pen must come to a corner or the knob, in grabs.
const REACH: f64 = 1.5;
const REFERENCE_SCALES: [f64; 2] = [0.01, 100.0];

pub const CAMERA: ToolUi = ToolUi::new(
    Tool::new("Camera", Toolbar::Notes),
    Icon::Video,
    "Drag to pan. Corners zoom, and the knob turns. With auto-key, each change is a move.",
    start_camera,
)
.key(Key::C)
.options(Options::AutoKey)
.cursor(Cursor::Arrow)
.painting(paint_camera);

pub const REFERENCE: ToolUi = ToolUi::new(
    Tool::new("Place the reference", Toolbar::Notes),
    Icon::ImagePlay,
    "Drag to move the reference, and its corners to scale it. With auto-key, each change is a move.",
    start_reference,
)
.shift_key(Key::C)
.options(Options::AutoKey)
.cursor(Cursor::Arrow)
.painting(paint_reference);

/// A rectangle, and where it has been carried on the canvas.
struct Gate {
    rect: Rect,
    placed: Affine,
}

impl Gate {
    fn of_camera(scene: &Scene, frame: Frame) -> Self {
        Self { rect: scene.export.region(&scene.canvas), placed: scene.canvas_from_picture(frame) }
    }

    fn of_reference(scene: &Scene, frame: Frame) -> Option<Self> {
        let rect = scene.reference.as_ref()?.place(&scene.canvas, [scene.canvas.width, scene.canvas.height], frame);
        Some(Self { rect, placed: Affine::IDENTITY })
    }

    fn has_corner_near(&self, point: Point, reach: f64) -> bool {
        self.corners().iter().any(|corner| corner.distance(point) <= reach)
    }

    fn paint_handles(&self, overlay: &Overlay) {
        overlay.outline(&self.outline(), (1.5, theme::ACCENT));
        self.corners().into_iter().for_each(|corner| overlay.square_handle(corner, theme::BRIGHT));
        overlay.cross(self.middle(), theme::BRIGHT);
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

fn start_camera(session: &Session, touch: Touch) -> Option<Press> {
    let (gate, reach) = (Gate::of_camera(session.settled(), session.transport.output), REACH * session.grab());
    let (zooms, turns) = (gate.has_corner_near(touch.at, reach), gate.knob().distance(touch.at) <= reach);
    let (moment, middle) = (session.moment_on(Clock::Output), gate.middle());
    let drag = Press::drag(move |_, touch| {
        Action::propose("Move the camera", move |scene| {
            let camera = &mut scene.notes.camera;
            if zooms {
                scale(&mut camera.zoom, moment, touch.growth_about(middle).recip(), Camera::ZOOMS);
            } else if turns {
                let turn = touch.snap_degrees(camera.turn.within(moment.frame, 0.0) + touch.turn_about(middle));
                camera.turn.set(moment, (turn / FINE_TURN).round() * FINE_TURN);
            } else {
                shift(&mut camera.pan, moment, touch);
            }
        })
    });
    Some(drag.after(Action::Pause))
}

fn start_reference(session: &Session, touch: Touch) -> Option<Press> {
    let Some(gate) = Gate::of_reference(session.settled(), session.transport.output) else {
        let notice = Notice::warning("The scene has no reference yet.").with_remedy(Remedy::ChooseReference);
        return Some(Press::only(Action::Warn(Topic::NeedsReference, notice)));
    };
    let scales = gate.has_corner_near(touch.at, REACH * session.grab());
    let (moment, middle) = (session.moment_on(Clock::Output), gate.middle());
    let drag = Press::drag(move |_, touch| {
        Action::propose("Place the reference", move |scene| match &mut scene.reference {
            Some(reference) if scales => {
                scale(&mut reference.scale, moment, touch.growth_about(middle), REFERENCE_SCALES)
            }
            Some(reference) => shift(&mut reference.offset, moment, touch),
            None => {}
        })
    });
    Some(drag.after(Action::Pause))
}

fn shift(offset: &mut Keyed<Pair>, moment: Moment, touch: Touch) {
    offset.set(moment, pair(vector(offset.within(moment.frame, 0.0)) + touch.pull()));
}

fn scale(value: &mut Keyed<f64>, moment: Moment, factor: f64, [least, most]: [f64; 2]) {
    let scaled = (1000.0 * value.within(moment.frame, 0.0) * factor).round() / 1000.0;
    value.set(moment, scaled.clamp(least, most));
}

/// Shades what the export leaves out, whatever tool is in hand.
pub fn paint_shade(overlay: &Overlay, session: &Session) {
    let scene = session.scene();
    let (camera, has_camera) =
        (Gate::of_camera(scene, session.transport.output), scene.notes.camera != Camera::default());
    if has_camera || scene.export.crop.is_some() {
        let mut outside = scene.canvas.bounds().union(camera.outline().bounding_box()).to_path(0.1);
        outside.extend(camera.outline().reverse_subpaths());
        overlay.fill(&outside, theme::SHADE);
    }
    if has_camera {
        overlay.outline(&camera.outline(), (1.0, theme::TEXT));
        let corner = overlay.on_screen(camera.corners()[3]) + egui::vec2(3.0, -3.0);
        widgets::paint_tag(&overlay.painter, corner, Align2::LEFT_BOTTOM, "Camera", theme::TEXT);
    }
}

fn paint_camera(overlay: &Overlay, session: &Session, _: &Viewer, _: Option<Point>) {
    let (scene, gate) = (session.scene(), Gate::of_camera(session.scene(), session.transport.output));
    gate.paint_handles(overlay);
    overlay.line(&[gate.corners()[0].midpoint(gate.corners()[1]), gate.knob()], (1.0, theme::ACCENT));
    overlay.round_handle(gate.knob(), theme::ACCENT);
    overlay.motion_path(&scene.notes.camera.pan.frames(), |frame| Gate::of_camera(scene, frame).middle());
}

fn paint_reference(overlay: &Overlay, session: &Session, _: &Viewer, _: Option<Point>) {
    if let Some(gate) = Gate::of_reference(session.scene(), session.transport.output) {
        gate.paint_handles(overlay);
    }
}
