//! The handles on a selection: scale, turn, pivot, throw, and the keys on its motion path.

use kurbo::{Point, Rect, Shape, Vec2};

use super::ink::Ink;
use super::outlines::{ARROW_SECONDS, turned, velocity_arrow};
use super::select::bounds_of_selection;
use crate::app::editor::Editor;
use crate::app::pad::{Started, Touch, dragging};
use crate::app::{theme, widgets};
use crate::scene::element::Element;
use crate::scene::keying::{Keys, Moment};
use crate::scene::kinds::Kind;
use crate::scene::reshape::pair;
use crate::scene::rig::Goal;
use crate::scene::{Frame, Scene};

const TURN_SNAP: f64 = 15.0;

#[derive(Clone, Copy)]
enum Handle {
    Scale,
    Turn,
    Pivot,
    Throw,
    Key(Frame),
}

struct Layout {
    frame: Rect,
    /// What the selection turns and scales about.
    centre: Point,
    handles: Vec<(Handle, Point)>,
}

impl Layout {
    fn of(editor: &Editor, scene: &Scene) -> Option<Self> {
        let (grab, now) = (editor.camera.grab(), editor.transport.frame);
        let frame = bounds_of_selection(editor, scene)?.inflate(grab, grab);
        let corners = [(frame.x0, frame.y0), (frame.x1, frame.y0), (frame.x1, frame.y1), (frame.x0, frame.y1)];
        let mut handles: Vec<_> = corners.map(|corner| (Handle::Scale, corner.into())).into();
        handles.push((Handle::Turn, Point::new(frame.center().x, frame.y0 - 2.5 * grab)));
        let mut centre = frame.center();
        if let [element] = editor.selected(scene).collect::<Vec<_>>()[..] {
            centre = element.anchor(now);
            handles.push((Handle::Pivot, centre));
            let tip = velocity_arrow(element, now).filter(|(from, to)| from.distance(*to) > grab);
            handles.extend(tip.map(|(_, to)| (Handle::Throw, to)));
            handles.extend(motion_keys(element).into_iter().map(|frame| (Handle::Key(frame), element.anchor(frame))));
        }
        Some(Self { frame, centre, handles })
    }
}

/// The frames on which its place is keyed.
fn motion_keys(element: &Element) -> Vec<Frame> {
    match &element.kind {
        Kind::Source(source) if element.common.offset.keys().is_empty() => source.at.frames(),
        Kind::Goal(Goal { at: Some(at), .. }) if element.common.offset.keys().is_empty() => at.frames(),
        _ => element.common.offset.frames(),
    }
}

pub fn grab(editor: &mut Editor, scene: &Scene, touch: Touch) -> Started {
    let Layout { centre, handles, .. } = Layout::of(editor, scene)?;
    // The pivot lies in the middle, where a drag is nearly always meant to move the whole.
    let offered = handles.into_iter().filter(|(handle, _)| matches!(handle, Handle::Pivot) == touch.held.command);
    let (handle, place) = offered.min_by(|a, b| a.1.distance(touch.at).total_cmp(&b.1.distance(touch.at)))?;
    if place.distance(touch.at) > editor.camera.grab() && !touch.held.command {
        return None;
    }
    editor.transport.playing = false;
    dragging(move |editor, touch| {
        let (was, is) = (touch.from - centre, touch.at - centre);
        match handle {
            Handle::Scale => editor.propose_placement("Scale", |element, moment| {
                element.turn_and_scale(moment, centre, 0.0, is.hypot() / was.hypot().max(1e-6));
            }),
            Handle::Turn => editor.propose_placement("Turn", |element, moment| {
                let degrees = was.cross(is).atan2(was.dot(is)).to_degrees();
                let degrees = if touch.held.shift { (degrees / TURN_SNAP).round() * TURN_SNAP } else { degrees };
                element.turn_and_scale(moment, centre, degrees, 1.0);
            }),
            Handle::Pivot => editor.propose_for_selection("Move the pivot", |element, moment| {
                element.move_pivot(moment.frame, touch.at);
            }),
            Handle::Throw => {
                editor.propose_for_selection("Velocity", |element, moment| throw(element, moment, touch.at))
            }
            Handle::Key(frame) => editor.propose_for_selection("Move a key", |element, _| {
                element.shift(Moment { frame, key_from: None }, touch.at - touch.from);
            }),
        }
    })
}

fn throw(element: &mut Element, moment: Moment, towards: Point) {
    let Some((from, _)) = velocity_arrow(element, moment.frame) else { return };
    let velocity: Vec2 = (towards - from) / ARROW_SECONDS;
    let own = pair(turned(velocity, -element.rotation(moment.frame, 0.0)).round());
    match &mut element.kind {
        Kind::Body(body) => body.velocity.set(moment, pair(velocity.round())),
        Kind::Source(source) => source.velocity.set(moment, own),
        Kind::Emitter(emitter) => emitter.velocity.set(moment, own),
        Kind::Force(force) => force.velocity.set(moment, own),
        _ => {}
    }
}

pub fn paint(ink: &Ink, editor: &Editor, scene: &Scene) {
    let Some(Layout { frame, handles, .. }) = Layout::of(editor, scene) else { return };
    let line = (1.0, theme::ACCENT);
    ink.outline(&frame.to_path(0.1), line);
    for (handle, at) in handles {
        match handle {
            Handle::Scale => ink.square_handle(at, theme::BRIGHT),
            Handle::Turn => {
                ink.line(&[Point::new(at.x, frame.y0), at], line);
                ink.round_handle(at, theme::ACCENT);
            }
            Handle::Pivot => ink.cross(at, theme::BRIGHT),
            Handle::Throw => ink.round_handle(at, theme::BRIGHT),
            Handle::Key(_) => {}
        }
    }
}

/// A dot for each frame, so that their spacing shows the ease.
pub fn paint_motion_path(ink: &Ink, element: &Element) {
    let keys = motion_keys(element);
    let [first, .., last] = keys[..] else { return };
    let frames = (first..=last).step_by(1 + (last - first) as usize / 500);
    let path: Vec<Point> = frames.map(|frame| element.anchor(frame)).collect();
    ink.line(&path, (1.0, theme::KEY.gamma_multiply(0.6)));
    path.iter().for_each(|&point| _ = ink.painter.circle_filled(ink.camera.on_screen(point), 1.5, theme::KEY));
    for frame in keys {
        widgets::paint_diamond(&ink.painter, ink.camera.on_screen(element.anchor(frame)), theme::KEY, theme::WELL);
    }
}
