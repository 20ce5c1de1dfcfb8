//! What the pen does between coming down and lifting, and what it finds on the canvas.

pub mod again;
mod area;
pub mod draw;
pub mod hit;
pub mod pen_path;
pub mod splash;

use egui::{Modifiers, Pos2};
use kurbo::{Point, Vec2};

use super::session::{Action, Session};
use crate::scene::Frame;
pub use area::GestureArea;

/// Shift snaps a turn to this many degrees.
pub const TURN_SNAP: f64 = 15.0;

#[derive(Clone, Copy)]
pub struct Touch {
    /// In the area's own units.
    pub at: Point,
    /// Where the pen came down, in the same units.
    pub from: Point,
    pub screen: Pos2,
    pub time: f64,
    /// From 0 to 1, where the system reports it.
    pub pressure: Option<f32>,
    pub held: Modifiers,
    pub is_drag: bool,
    pub is_double: bool,
}

impl Touch {
    /// From where the pen came down. With Shift, it keeps to the nearest of the eight directions.
    pub fn pull(&self) -> Vec2 {
        let (pull, eighth) = (self.at - self.from, std::f64::consts::FRAC_PI_4);
        if self.held.shift { Vec2::from_angle((pull.atan2() / eighth).round() * eighth) * pull.hypot() } else { pull }
    }

    /// The degrees, clockwise, that the pen has gone round `centre`, within half a turn.
    pub fn turn_about(&self, centre: Point) -> f64 {
        let (was, is) = (self.from - centre, self.at - centre);
        was.cross(is).atan2(was.dot(is)).to_degrees()
    }

    /// How many times further from `centre` the pen is than where it came down.
    pub fn growth_about(&self, centre: Point) -> f64 {
        self.at.distance(centre).max(1e-6) / self.from.distance(centre).max(1e-6)
    }

    /// With Shift, to a multiple of `TURN_SNAP`.
    pub fn snap_degrees(&self, degrees: f64) -> f64 {
        if self.held.shift { (degrees / TURN_SNAP).round() * TURN_SNAP } else { degrees }
    }

    /// How many whole frames a drag along the timeline has gone.
    pub fn frames(&self) -> Frame {
        (self.at.x - self.from.x).round() as Frame
    }
}

/// What happens between putting the pen down and lifting it. It yields at most one undo step.
pub trait Gesture {
    /// Every point that the pen passes.
    fn note(&mut self, _touch: Touch) {}

    /// Once a pass while the pen moves.
    fn drag(&mut self, _session: &Session, _touch: Touch) -> Vec<Action> {
        Vec::new()
    }

    fn lift(&mut self, _session: &Session, _touch: Touch) -> Vec<Action> {
        Vec::new()
    }

    fn feedback(&self) -> Feedback {
        Feedback::None
    }
}

/// What is drawn after the pen during a drag.
#[derive(Clone, Copy)]
pub enum Feedback {
    None,
    Box,
    Trail,
}

/// What putting the pen down does at once, and the gesture that it begins.
#[derive(Default)]
pub struct Press {
    actions: Vec<Action>,
    gesture: Option<Box<dyn Gesture>>,
}

impl Press {
    pub fn begin(gesture: impl Gesture + 'static) -> Self {
        Self { actions: Vec::new(), gesture: Some(Box::new(gesture)) }
    }

    pub fn only(actions: impl Into<Vec<Action>>) -> Self {
        Self::default().after(actions)
    }

    pub fn drag<A: Into<Vec<Action>>>(drag: impl FnMut(&Session, Touch) -> A + 'static) -> Self {
        Self::begin(Drag(drag, Feedback::None))
    }

    /// A drag that shows a box.
    pub fn drag_box<A: Into<Vec<Action>>>(drag: impl FnMut(&Session, Touch) -> A + 'static) -> Self {
        Self::begin(Drag(drag, Feedback::Box))
    }

    /// The same, with `actions` done first.
    pub fn after(mut self, actions: impl Into<Vec<Action>>) -> Self {
        self.actions.splice(..0, actions.into());
        self
    }
}

struct Drag<F>(F, Feedback);

impl<A: Into<Vec<Action>>, F: FnMut(&Session, Touch) -> A> Gesture for Drag<F> {
    fn drag(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        self.0(session, touch).into()
    }

    fn feedback(&self) -> Feedback {
        self.1
    }
}
