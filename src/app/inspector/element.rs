//! The settings of the selected element.

use crate::app::commands::{Command, Effect};
use crate::app::viewer::Viewer;
use crate::app::widgets::form::{Form, element_choices};
use crate::app::{kinds, widgets};
use crate::edit::reshape::PosedMut;
use crate::evaluated::Evaluated;
use crate::scene::Scene;
use crate::scene::channel::Channels;
use crate::scene::element::Element;
use crate::scene::keys::pair;
use crate::scene::kinds::Kind;
use crate::scene::limits::MAX_FRAMES;

pub fn show(form: &mut Form, scene: &mut Scene, viewer: &Viewer) {
    let (before, selection) = (form.session.evaluated(), &form.session.selection.elements);
    let Some((element, was)) = selection.first().and_then(|id| scene.element_mut(id).zip(before.posed(id))) else {
        return form
            .note("Nothing is selected. Draw something, or pick an element or a splash with the select tool (V).");
    };
    if selection.len() > 1 {
        form.note(&format!(
            "{} elements are selected. Move, turn, scale or retime them together, or select one to see its settings.",
            selection.len()
        ));
        let entry = Command::Effect(Effect::Make).entry();
        if widgets::labelled_button(form.ui, entry.icon, "Make them an effect").clicked() {
            form.request(entry.command.action());
        }
        return;
    }
    form.heading(element.kind.name());
    // A placed effect starts with its effect's name instead, and has its own among the settings of the copy.
    if element.effect().is_none()
        && let Some(name) = form.text("Name", "", element.title())
    {
        element.common.name = name;
    }
    if let Some(warning) = viewer.no_effect(element) {
        form.warning(&warning);
    }
    if element.common.locked {
        form.switch("Locked", "Safe from every tool.", &mut element.common.locked);
        return;
    }
    if let (true, Kind::Stroke(stroke)) = (viewer.is_dry(&element.id), &mut element.kind) {
        kinds::stroke::offer_to_pour(form, stroke);
    }
    form.moment = form.moment.for_element(element);
    kinds::ui_mut(&mut element.kind).settings(form, was);
    choose_material(form, &mut element.kind, before);
    timing(form, element, before);
    kinds::ui_mut(&mut element.kind).time_settings(form, was, viewer);
    form.heading("Place");
    attachment(form, element, before);
    form.channels(element.common.channels_mut());
    // A placed effect has no middle to go back to.
    if element.effect().is_none() || element.common.pivot.is_none() {
        let centre = pair(element.pivot(form.moment.frame, 0.0).to_vec2());
        form.optional("Own pivot", "Otherwise it turns about its middle.", &mut element.common.pivot, || centre.into());
    }
}

fn choose_material(form: &mut Form, kind: &mut Kind, scene: &Scene) {
    let fitting = scene.materials.iter().filter(|material| kind.can_be_made_of(material));
    let named = fitting.map(|material| (Some(material.name.clone()), material.name.as_str()));
    let options = Vec::from_iter([(None, kinds::ui(kind).unnamed_material())].into_iter().chain(named));
    if let Some(name) = kind.material_mut().filter(|name| scene.materials.len() > 1 || name.is_some()) {
        form.choice("Made of", "The material that it makes or steers. The palette has more.", name, &options);
    }
}

fn timing(form: &mut Form, element: &mut Element, scene: &Scene) {
    form.heading("Time");
    if let Kind::Pose(_) = element.kind {
        return;
    }
    let (mut first, last) = (scene.effect_span(element)[0], element.span(scene.start())[1]);
    // A splash plays itself out.
    let has_end = !matches!(element.kind, Kind::Splash(_));
    let mut end = (has_end && last < MAX_FRAMES).then_some(last);
    let was = (first, end);
    form.number(
        "Starts on",
        "What acts on a frame changes the frames after it.",
        &mut first,
        scene.start()..=end.unwrap_or(MAX_FRAMES),
    );
    if has_end {
        form.optional("Has an end", "Otherwise it lasts to the end of the shot.", &mut end, || {
            scene.canvas.frames.max(first)
        });
    }
    if let Some(last) = &mut end {
        form.number("Ends on", "", last, first..=MAX_FRAMES - 1);
    }
    if (first, end) != was {
        element.set_span([first, end.unwrap_or(MAX_FRAMES)], scene.start());
    }
}

/// Shown only where there is something that could carry it.
fn attachment(form: &mut Form, element: &mut Element, scene: &Evaluated) {
    let mut chosen = element.carrier().cloned();
    let options = element_choices("Nothing", scene.possible_carriers(element));
    let help = "It goes wherever this goes, from where it is on this frame.";
    if options.len() > 1 && form.choice("Attached to", help, &mut chosen, &options) {
        PosedMut::new(element, scene).attach_to(chosen.as_ref(), form.moment.frame);
    }
}
