//! Forces on particles and gases.

use egui::{Color32, Key};
use kurbo::{Point, Vec2};

use super::{KindUi, Outline, set_turned_velocity, turned_velocity};
use crate::app::gesture::Touch;
use crate::app::gesture::draw::{AIR_ARROW_SECONDS, Draw, Drawn};
use crate::app::session::workspace::{Sketch, Tool, Toolbar};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::widgets::form::Form;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::Icon;
use crate::edit::keying::Moment;
use crate::evaluated::Posed;
use crate::scene::channel::Channels;
use crate::scene::fields::Fields;
use crate::scene::keys::Pair;
use crate::scene::kinds::Kind;
use crate::scene::kinds::particles::{Effect, Force};
use crate::scene::{Frame, MaterialKind};

const EFFECTS: [(Effect, &str); 6] = [
    (Effect::Attract, "Attracts"),
    (Effect::Repel, "Repels"),
    (Effect::Vortex, "Swirls"),
    (Effect::Wind, "Blows"),
    (Effect::Drag, "Slows"),
    (Effect::Goal, "Is a crowd's goal"),
];

const TOOLBAR: Toolbar = Toolbar::Sketch(Sketch::Particles);
const GASES: &[MaterialKind] = &[MaterialKind::Smoke, MaterialKind::Fire];
/// The radius of a force that is only clicked, in canvas pixels.
const CLICKED_RADIUS: f64 = 200.0;
/// What a wind that is only clicked blows with, in px/s.
const BREEZE: Pair = [400.0, 0.0];

pub const TOOLS: &[ToolUi] = &[
    ToolUi::new(
        Tool::new("Crowd's goal", TOOLBAR),
        Icon::Goal,
        "Drag out from where the crowd should go. It finds its way round obstacles.",
        |session, _| Draw::new(session, |drawn| circle(drawn, Effect::Goal)).named("goal").begin(),
    ),
    ToolUi::new(
        Tool::new("Attractor, repulsor or vortex", TOOLBAR),
        Icon::Magnet,
        "Drag out from its middle. With Shift it repels, and with Ctrl it is a vortex.",
        |session, _| Draw::new(session, by_held_keys).named("force").begin(),
    ),
    wind_tool(Tool::new("Wind on particles", TOOLBAR)),
    wind_tool(Tool::new("Wind", Toolbar::Material).drawing_from_start().only_for(GASES)).shift_key(Key::W),
];

const fn wind_tool(tool: Tool) -> ToolUi {
    let hint = "Drag the way that it blows: the further, the harder. It blows smoke, fire and particles.";
    ToolUi::new(tool, Icon::Wind, hint, |session, _| Draw::new(session, wind).named("wind").begin())
        .options(Options::FirstFrame)
}

fn circle(drawn: &Drawn, effect: Effect) -> Option<Kind> {
    let Touch { from, at, is_drag, .. } = drawn.touch;
    let radius = if is_drag { from.distance(at).round().clamp(1.0, 10_000.0) } else { CLICKED_RADIUS };
    Some(Kind::Force(Force::new(effect, drawn.start(), radius)))
}

fn by_held_keys(drawn: &Drawn) -> Option<Kind> {
    match (drawn.touch.held.shift, drawn.touch.held.command) {
        (_, true) => circle(drawn, Effect::Vortex),
        (true, false) => circle(drawn, Effect::Repel),
        (false, false) => circle(drawn, Effect::Attract),
    }
}

fn wind(drawn: &Drawn) -> Option<Kind> {
    let (velocity, calm) =
        (drawn.velocity_or(AIR_ARROW_SECONDS, BREEZE).into(), Force::new(Effect::Wind, drawn.start(), CLICKED_RADIUS));
    Some(Kind::Force(Force { velocity, eddies: 100.0.into(), everywhere: true, ..calm }))
}

impl KindUi for Force {
    fn icon(&self) -> Icon {
        if self.effect == Effect::Wind { Icon::Wind } else { Icon::Magnet }
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0x8f, 0xe0, 0x9a)
    }

    fn settings(&mut self, form: &mut Form, _: Posed) {
        form.choice("Effect", "What it does to particles, smoke and fire.", &mut self.effect, &EFFECTS);
        form.channels(self.channels_mut());
        if matches!(self.effect, Effect::Vortex | Effect::Wind | Effect::Drag) {
            form.switch("Everywhere", "Otherwise it fades past its circle.", &mut self.everywhere);
        }
        choose_group(
            form,
            ("Acts on", "Particles and gases"),
            "Give an emitter a group to list it here.",
            &mut self.group,
        );
    }

    /// Arrows round it, that show what it does.
    fn paint(&self, overlay: &Overlay, outline: &Outline) {
        let frame = outline.session.frame();
        let Some(disc) = self.disc(frame, 0.0).filter(|_| outline.is_acting) else { return };
        let (placement, stroke) = (outline.element.canvas_from_drawn(frame, 0.0), (1.5, outline.color));
        for spoke in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(Vec2::from) {
            let [inner, rim] = [0.6, 1.0].map(|fraction| placement * (disc.center + spoke * (fraction * disc.radius)));
            match self.effect {
                Effect::Attract => overlay.arrow(rim, inner, stroke),
                Effect::Repel => overlay.arrow(inner, rim, stroke),
                Effect::Vortex => {
                    overlay.arrowhead(rim, (rim - inner).turn_90() * self.spin.within(frame, 0.0), stroke)
                }
                Effect::Goal => overlay.line(&[inner, rim], stroke),
                Effect::Wind | Effect::Drag => {}
            }
        }
    }

    fn velocity(&self, element: Posed, frame: Frame) -> Option<(Point, Vec2)> {
        (self.effect == Effect::Wind).then(|| (element.anchor(frame), turned_velocity(&self.velocity, element, frame)))
    }

    fn set_velocity(&mut self, moment: Moment, on_canvas: Vec2, rotation: f64) {
        set_turned_velocity(&mut self.velocity, moment, on_canvas, rotation);
    }
}

/// One of the groups that the scene's emitters are in, or none.
pub fn choose_group(form: &mut Form, (label, none): (&str, &str), help: &str, group: &mut String) {
    let scene = form.session.scene();
    let mut groups: Vec<&String> = (scene.elements.iter())
        .filter_map(|element| if let Kind::Emitter(emitter) = &element.kind { Some(&emitter.group) } else { None })
        .filter(|group| !group.is_empty())
        .collect();
    groups.sort();
    groups.dedup();
    let options =
        [(String::new(), none.to_owned())].into_iter().chain(groups.iter().map(|&it| (it.clone(), it.clone())));
    form.choice(label, help, group, &Vec::from_iter(options));
    if !group.is_empty() && !groups.contains(&&*group) {
        form.warning(&format!("No emitter is in the group {group:?}."));
    }
}
