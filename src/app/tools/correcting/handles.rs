//! The handles of a grab: its middle moves it, and those round that bend it, turn it, scale it and set its reach.

use kurbo::{Point, Vec2};

use crate::app::gesture::Touch;
use crate::app::widgets;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::geom::fit::direction;
use crate::render::sculpt;
use crate::scene::channel::Spec;
use crate::scene::keys::{pair, rounded, vector};
use crate::scene::notes::sculpt::{BEND, RADIUS, SCALE, Sculpt, TURN};

/// The handles stand at the grab's radius from its middle, but within these many grabs of it.
const RING: [f64; 2] = [5.0, 11.0];
/// A handle's radius, and that of the middle, in grabs.
const KNOB: f64 = 1.25;
const MIDDLE: f64 = 2.2;

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Move,
    Bend,
    Turn,
    Scale,
    Reach,
}

impl Handle {
    /// Each with its degrees clockwise from the way that the grab points.
    const ROUND: [(Self, f64); 4] = [(Self::Bend, 0.0), (Self::Turn, 75.0), (Self::Scale, -75.0), (Self::Reach, 145.0)];

    pub fn name(self) -> &'static str {
        match self {
            Self::Move => "Grab",
            Self::Bend => "Bend",
            Self::Turn => "Turn",
            Self::Scale => "Scale",
            Self::Reach => "Reach",
        }
    }

    fn icon(self) -> Icon {
        match self {
            Self::Move => Icon::Move,
            Self::Bend => Icon::Shell,
            Self::Turn => Icon::RotateCw,
            Self::Scale => Icon::Maximize2,
            Self::Reach => Icon::CircleDashed,
        }
    }
}

/// Where each handle of `grab` is. `reach` is how near the pen must come to take something.
fn places(grab: &Sculpt, reach: f64) -> Vec<(Handle, Point)> {
    let middle = sculpt::handle(grab);
    let horn = grab.root.map(|root| direction(grab.place() + vector(grab.by) - vector(root).to_point()));
    let pointing = horn.unwrap_or(Vec2::new(0.0, -1.0)).atan2() + (grab.turn + grab.bend).to_radians();
    let radius = (grab.radius * grab.scale).clamp(RING[0] * reach, RING[1] * reach);
    let round =
        Handle::ROUND.map(|(it, degrees)| (it, middle + Vec2::from_angle(pointing + degrees.to_radians()) * radius));
    round.into_iter().chain([(Handle::Move, middle)]).collect()
}

pub fn under(grab: &Sculpt, point: Point, reach: f64) -> Option<Handle> {
    let radius = |handle: Handle| reach * if handle == Handle::Move { MIDDLE } else { KNOB };
    places(grab, reach).into_iter().find(|&(handle, at)| at.distance(point) <= radius(handle)).map(|(handle, _)| handle)
}

/// The drag of one handle.
pub struct Pull {
    pub handle: Handle,
    /// As it was when the pen came down.
    was: Sculpt,
    /// How far the pen has gone round, which may be more than half a turn, and where it last was.
    degrees: f64,
    last: Option<Point>,
}

impl Pull {
    pub fn new(handle: Handle, was: Sculpt) -> Self {
        Self { handle, was, degrees: 0.0, last: None }
    }

    fn pivot(&self) -> Point {
        let root = self.was.root.filter(|_| self.handle == Handle::Turn);
        root.map_or(sculpt::handle(&self.was), |root| vector(root).to_point())
    }

    pub fn note(&mut self, touch: Touch) {
        let from = self.last.replace(touch.at).unwrap_or(touch.from);
        self.degrees += Touch { from, ..touch }.turn_about(self.pivot());
    }

    /// The grab as the pen now has it.
    pub fn pulled(&self, touch: Touch) -> Sculpt {
        let within = |spec: Spec, value: f64| rounded(value).clamp(*spec.range.start(), *spec.range.end());
        let (mut grab, growth) = (self.was.clone(), touch.growth_about(self.pivot()));
        match self.handle {
            Handle::Move => grab.by = pair(vector(grab.by) + touch.pull()).map(rounded),
            Handle::Bend => grab.bend = within(BEND, touch.snap_degrees(grab.bend + self.degrees).round()),
            Handle::Turn => grab.turn = within(TURN, touch.snap_degrees(grab.turn + self.degrees).round()),
            Handle::Scale => grab.scale = within(SCALE, grab.scale * growth),
            Handle::Reach => grab.radius = within(RADIUS, grab.radius * growth),
        }
        grab
    }
}

pub fn paint(overlay: &Overlay, grab: &Sculpt, pen: Option<Point>) {
    let (hovered, middle) = (pen.and_then(|pen| under(grab, pen, overlay.grab())), sculpt::handle(grab));
    overlay.tie([grab.place(), middle], theme::CORRECTION);
    for (handle, at) in places(grab, overlay.grab()) {
        let (centre, is_hovered) = (overlay.on_screen(at), hovered == Some(handle));
        let color = if is_hovered { theme::BRIGHT } else { theme::CORRECTION };
        if handle == Handle::Move {
            overlay.round_handle(at, color);
            continue;
        }
        overlay.painter.circle(centre, KNOB as f32 * theme::GRAB, theme::WELL.gamma_multiply(0.85), (1.0, color));
        widgets::paint_icon(&overlay.painter, centre, handle.icon(), 12.0, color);
        if is_hovered {
            overlay.tag(at + direction(at - middle) * 3.5 * overlay.grab(), handle.name(), theme::BRIGHT);
        }
    }
}
