//! How each kind of element is drawn, shown and edited. A kind has a file here with its `KindUi` and its `TOOLS`, and
//! a line in the table below.

mod body;
mod cloth;
pub mod effect;
pub mod emitter;
mod float;
mod force;
mod obstacle;
mod pin;
pub mod pose;
mod rig;
mod sink;
mod source;
pub mod splash;
pub mod stroke;
mod target;

use egui::Color32;
use kurbo::{BezPath, Point, Vec2};

use super::gesture::draw::{AIR_ARROW_SECONDS, ARROW_SECONDS};
use super::session::Session;
use super::tool_ui::ToolUi;
use super::viewer::Viewer;
use super::widgets::form::Form;
use super::widgets::overlay::Overlay;
use super::widgets::theme::{self, Icon};
use crate::evaluated::Posed;
use crate::scene::{Depth, Frame, Scene};

use crate::edit::keying::{Keys, Moment};
use crate::scene::fields::Fields;
use crate::scene::keys::{Keyed, Pair, pair, vector};
use crate::scene::kinds::Kind;

macro_rules! kinds {
    ($($kind:ident => $tools:expr,)*) => {
        /// The tools that draw each kind, in the order of the toolbars.
        pub const TOOLS: &[&[ToolUi]] = &[$($tools),*];

        pub fn ui(kind: &Kind) -> &dyn KindUi {
            match kind { $(Kind::$kind(fields) => fields,)* }
        }

        pub fn ui_mut(kind: &mut Kind) -> &mut dyn KindUi {
            match kind { $(Kind::$kind(fields) => fields,)* }
        }
    };
}

kinds! {
    Stroke => stroke::TOOLS,
    Body => body::TOOLS,
    Source => source::TOOLS,
    Sink => sink::TOOLS,
    Obstacle => obstacle::TOOLS,
    Target => target::TOOLS,
    Pose => pose::TOOLS,
    Float => float::TOOLS,
    Splash => splash::TOOLS,
    Effect => &[],
    Emitter => emitter::TOOLS,
    Force => force::TOOLS,
    Cloth => cloth::TOOLS,
    Pin => pin::TOOLS,
    Bone => rig::bone::TOOLS,
    Goal => rig::goal::TOOLS,
    Skin => rig::skin::TOOLS,
    Morph => rig::morph::TOOLS,
}

/// Wherever a method is given `element`, it is the one whose kind this is, as the session has it.
pub trait KindUi: Fields {
    /// What stands for its kind.
    fn icon(&self) -> Icon;

    /// Of its outline, its icon and its bar.
    fn color(&self) -> Color32;

    /// Its own rows in the inspector. Its name, time and place are shown for it.
    fn settings(&mut self, form: &mut Form, _element: Posed) {
        form.channels(self.channels_mut());
    }

    /// More rows, under the heading "Time".
    fn time_settings(&mut self, _form: &mut Form, _element: Posed, _viewer: &Viewer) {}

    /// What goes under its outline, wherever that is shown.
    fn paint(&self, _overlay: &Overlay, _outline: &Outline) {}

    /// What goes over all the outlines. It is called for every element that isn't muted, even with outlines off.
    fn paint_guides(&self, _overlay: &Overlay, _session: &Session, _element: Posed) {}

    /// Where its velocity's arrow starts, and that velocity on the canvas. The arrow's tip is a handle.
    fn velocity(&self, _element: Posed, _frame: Frame) -> Option<(Point, Vec2)> {
        None
    }

    /// `rotation` is the element's, in degrees.
    fn set_velocity(&mut self, _moment: Moment, _on_canvas: Vec2, _rotation: f64) {}

    /// The frames on which a place of its own is keyed. They are handles on its motion path, unless its offset has keys.
    fn place_keys(&self) -> Vec<Frame> {
        Vec::new()
    }

    /// Whether it acts on its first frame only.
    fn acts_once(&self) -> bool {
        false
    }

    /// What the list of materials calls naming none.
    fn unnamed_material(&self) -> &'static str {
        "Any"
    }
}

/// An element's outline, as the canvas is about to draw it.
pub struct Outline<'a> {
    pub session: &'a Session,
    pub viewer: &'a Viewer,
    pub element: Posed<'a>,
    pub curves: &'a BezPath,
    /// The kind's colour, fainter while it is neither selected nor acting.
    pub color: Color32,
    pub is_selected: bool,
    /// On the playhead's frame.
    pub is_acting: bool,
}

/// The rows for how far something lies in front of the slice.
fn depth(form: &mut Form, depth: &mut Depth) {
    let help = "Pixels towards the viewer.";
    match depth {
        Depth::At(depth) => form.number("Depth", help, depth, Depth::RANGE),
        Depth::Between(ends) => form.numbers("Depth", help, ends.each_mut(), Depth::RANGE),
    };
    let (mut varies, [one, other]) = (matches!(depth, Depth::Between(_)), depth.ends());
    if form.switch("Depth varies", "Its seed then picks a depth between two.", &mut varies) {
        *depth = if varies { Depth::Between([one, other]) } else { Depth::At(0.5 * (one + other)) };
    }
}

/// From where an element throws or blows things, to where they would soon be.
pub fn velocity_arrow(element: Posed, frame: Frame) -> Option<[Point; 2]> {
    ui(&element.kind).velocity(element, frame).map(|(from, velocity)| [from, from + velocity * arrow_seconds(element)])
}

pub fn arrow_seconds(element: Posed) -> f64 {
    let makes_gas = element.kind.makes_material() && element.scene.material_of(&element.kind).is_gas();
    if makes_gas || matches!(element.kind, Kind::Force(_)) { AIR_ARROW_SECONDS } else { ARROW_SECONDS }
}

/// What stands for an element in the dope sheet.
pub fn icon(scene: &Scene, kind: &Kind) -> Icon {
    if let Kind::Body(_) = kind { theme::material_icon(scene.material_of(kind).kind) } else { ui(kind).icon() }
}

/// The frames on which an element's place is keyed.
pub fn motion_keys(element: Posed) -> Vec<Frame> {
    let offset = &element.common.offset;
    if offset.keys().is_empty() { ui(&element.kind).place_keys() } else { offset.frames() }
}

/// A velocity that turns with its element, as it is on the canvas.
fn turned_velocity(velocity: &Keyed<Pair>, element: Posed, frame: Frame) -> Vec2 {
    rotated(vector(velocity.within(frame, 0.0)), element.rotation(frame, 0.0))
}

fn set_turned_velocity(velocity: &mut Keyed<Pair>, moment: Moment, on_canvas: Vec2, rotation: f64) {
    velocity.set(moment, pair(rotated(on_canvas, -rotation).round()));
}

fn rotated(vector: Vec2, degrees: f64) -> Vec2 {
    (kurbo::Affine::rotate(degrees.to_radians()) * vector.to_point()).to_vec2()
}
