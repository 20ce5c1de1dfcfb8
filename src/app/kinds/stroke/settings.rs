//! The settings of a stroke.

use crate::app::session::Action;
use crate::app::session::tool_settings::Brush;
use crate::app::session::workspace::Tool;
use crate::app::viewer::Viewer;
use crate::app::viewer::survey::speed_factor_to_arrive_on;
use crate::app::widgets;
use crate::app::widgets::form::Form;
use crate::evaluated::Posed;
use crate::scene::Frame;
use crate::scene::channel::Channels;
use crate::scene::kinds::{Profile, Stroke};

/// For a stroke that catches nothing.
pub fn offer_to_pour(form: &mut Form, stroke: &mut Stroke) {
    if !stroke.feed {
        form.note("Start it in some of its material, make it last longer, or let it pour its own.");
        if widgets::main_button(form.ui, "Make it pour").clicked() {
            Brush::Pour.apply_to(stroke);
            form.mark_changed("Brush");
        }
    }
}

/// Gas has no weight to be freed of, and no speed of its own to keep.
pub fn show(form: &mut Form, stroke: &mut Stroke, is_of_gas: bool) {
    let mut brush = Brush::of(stroke);
    if form.choice("Brush", brush.describe().1, &mut brush, &Brush::ALL.map(|brush| (brush, brush.describe().0))) {
        brush.apply_to(stroke);
    }
    form.channels(stroke.channels_mut().into_iter().filter(|channel| !is_of_gas || channel.spec.name != "lift"));
    if !is_of_gas {
        form.switch("Only turns", "Turn the flow, but leave it the speed that it has.", &mut stroke.keep_speed);
    }
    for (is_speed, profile) in [(false, &mut stroke.width_along), (true, &mut stroke.speed_along)] {
        let (label, names) = match is_speed {
            true => ("Speed along it", ["Vary speed", "Even out"]),
            false => ("Width along it", ["Vary width", "Even out"]),
        };
        match form.buttons(
            label,
            "Drag it at any point, on the canvas.",
            &names[..1 + usize::from(!profile.0.is_empty())],
        ) {
            Some(0) => {
                form.request(form.session.change_tool_settings(|settings| settings.drags_speed = is_speed));
                form.request(Action::SetTool(Tool::PROFILE));
            }
            Some(_) => {
                *profile = Profile::default();
                form.mark_changed(label);
            }
            None => {}
        }
    }
    let names = &["Mark where", "Nowhere"][..1 + usize::from(!stroke.behind.0.is_empty())];
    match form.buttons("Behind her", "Drag along the stretches that pass behind the character.", names) {
        Some(0) => form.request(Action::SetTool(Tool::BEHIND)),
        Some(_) => {
            stroke.behind.0.clear();
            form.mark_changed("Behind the character");
        }
        None => {}
    }
    form.number("Layer", "Where strokes cross, the higher passes over the lower.", &mut stroke.layer, -1000..=1000);
    form.switch("Collides", "Run into other strands, and itself, rather than pass over.", &mut stroke.collide);
}

pub fn timing(form: &mut Form, stroke: &mut Stroke, element: Posed, viewer: &Viewer) {
    if let Some(factor) = arrival(form, stroke, element, viewer) {
        stroke.speed.change_all(|speed| (speed * factor).round());
    }
    let help = "The frames that the line takes to appear. At 0 it is whole from the start.";
    form.number("Draws on over", help, &mut stroke.draw_on, 0.0..=10_000.0);
}

/// Returns what to multiply the speed by, if the frame of arrival was changed.
fn arrival(form: &mut Form, stroke: &Stroke, element: Posed, viewer: &Viewer) -> Option<f64> {
    let (label, help) = ("Arrives on", "When its head reaches the end of the line. Changing it sets the speed.");
    let longest = viewer.survey.timings(&element.id).iter().max_by(|a, b| a.length.total_cmp(&b.length));
    let Some(mut frame) = longest.and_then(|timing| timing.arrival) else {
        // The row stays, so that those under it don't jump.
        form.row(label, help, |ui| {
            ui.weak(if longest.is_some() { "Never" } else { "…" });
            false
        });
        return None;
    };
    let soonest = element.span(form.session.scene().start())[0] + (stroke.draw_on.ceil() as Frame).max(1);
    let is_changed = form.number(label, help, &mut frame, soonest..=soonest + 500);
    is_changed.then(|| speed_factor_to_arrive_on(form.session, viewer.worker(), element, frame))?
}
