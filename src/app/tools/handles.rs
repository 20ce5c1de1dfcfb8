//! The handles on a selection: scale, turn, pivot, throw, and the keys on its motion path.

use kurbo::{Point, Rect, Shape};

use crate::app::gesture::hit::{anchor, bounds_of_selection};
use crate::app::gesture::{Press, Touch};
use crate::app::kinds::{self, motion_keys, velocity_arrow};
use crate::app::session::{Action, Change, Session};
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme;
use crate::edit::keying::Moment;
use crate::edit::reshape::PosedMut;
use crate::evaluated::Evaluated;
use crate::scene::Frame;

#[derive(Clone, Copy)]
enum Handle {
    Scale,
    Turn,
    Pivot,
    Throw,
    Key(Frame),
}

struct Handles {
    frame: Rect,
    /// What the selection turns and scales about.
    centre: Point,
    handles: Vec<(Handle, Point)>,
}

impl Handles {
    fn of(session: &Session, scene: &Evaluated) -> Option<Self> {
        // A splash has handles of its own.
        if session.selected_splash().is_some() {
            return None;
        }
        let (grab, now) = (session.grab(), session.frame());
        let frame = bounds_of_selection(session, scene)?.inflate(grab, grab);
        let corners = [(frame.x0, frame.y0), (frame.x1, frame.y0), (frame.x1, frame.y1), (frame.x0, frame.y1)];
        let mut handles: Vec<_> = corners.map(|corner| (Handle::Scale, corner.into())).into();
        handles.push((Handle::Turn, Point::new(frame.center().x, frame.y0 - 2.5 * grab)));
        let mut centre = frame.center();
        if let [element] = session.selected(scene).collect::<Vec<_>>()[..] {
            centre = anchor(element, now);
            handles.push((Handle::Pivot, centre));
            let tip = velocity_arrow(element, now).filter(|[from, to]| from.distance(*to) > grab);
            handles.extend(tip.map(|[_, to]| (Handle::Throw, to)));
            handles.extend(motion_keys(element).into_iter().map(|frame| (Handle::Key(frame), element.anchor(frame))));
        }
        Some(Self { frame, centre, handles })
    }
}

pub fn grab(session: &Session, touch: Touch) -> Option<Press> {
    let Handles { centre, handles, .. } = Handles::of(session, session.evaluated_settled())?;
    // The pivot lies in the middle, where a drag is nearly always meant to move the whole.
    let offered = handles.into_iter().filter(|(handle, _)| matches!(handle, Handle::Pivot) == touch.held.command);
    let (handle, place) = offered.min_by(|a, b| a.1.distance(touch.at).total_cmp(&b.1.distance(touch.at)))?;
    let drag = Press::drag(move |session, touch| Action::Propose(change(session, handle, centre, touch)));
    (touch.held.command || place.distance(touch.at) <= session.grab()).then(|| drag.after(Action::Pause))
}

fn change(session: &Session, handle: Handle, centre: Point, touch: Touch) -> Change {
    // Its depth takes a placed effect's pivot across the plane.
    let in_slice = session.selected_placement().map_or(centre, |element| element.anchor(session.frame()));
    match handle {
        Handle::Scale => session.change_placement("Scale", move |element, moment| {
            element.turn_and_scale(moment, in_slice, 0.0, touch.growth_about(centre));
        }),
        Handle::Turn => session.change_placement("Turn", move |element, moment| {
            element.turn_and_scale(moment, in_slice, touch.snap_degrees(touch.turn_about(centre)), 1.0);
        }),
        Handle::Pivot => {
            session.change_selected("Move the pivot", move |element, moment| element.move_pivot(moment.frame, touch.at))
        }
        Handle::Throw => session.change_selected("Velocity", move |element, moment| throw(element, moment, touch.at)),
        Handle::Key(frame) => session.change_selected("Move a key", move |element, _| {
            element.shift(Moment { frame, key_from: None }, touch.at - touch.from);
        }),
    }
}

fn throw(element: &mut PosedMut, moment: Moment, towards: Point) {
    let Some(was) = element.before.posed(&element.id) else { return };
    let Some([from, _]) = velocity_arrow(was, moment.frame) else { return };
    let rotation = was.rotation(moment.frame, 0.0);
    kinds::ui_mut(&mut element.kind).set_velocity(moment, (towards - from) / kinds::arrow_seconds(was), rotation);
}

pub fn paint(overlay: &Overlay, session: &Session) {
    let Some(Handles { frame, handles, .. }) = Handles::of(session, session.evaluated()) else { return };
    let line = (1.0, theme::ACCENT);
    overlay.outline(&frame.to_path(0.1), line);
    for (handle, at) in handles {
        match handle {
            Handle::Scale => overlay.square_handle(at, theme::BRIGHT),
            Handle::Turn => {
                overlay.line(&[Point::new(at.x, frame.y0), at], line);
                overlay.round_handle(at, theme::ACCENT);
            }
            Handle::Pivot => overlay.cross(at, theme::BRIGHT),
            Handle::Throw => overlay.round_handle(at, theme::BRIGHT),
            Handle::Key(_) => {}
        }
    }
}
