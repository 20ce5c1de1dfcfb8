//! The settings of a force.

use super::named;
use crate::app::inspector::form::Form;
use crate::scene::channel::Channels;
use crate::scene::kinds::Kind;
use crate::scene::particles::{Effect, Force};

const EFFECTS: [(Effect, &str); 6] = [
    (Effect::Attract, "Attracts"),
    (Effect::Repel, "Repels"),
    (Effect::Vortex, "Swirls"),
    (Effect::Wind, "Blows"),
    (Effect::Drag, "Slows"),
    (Effect::Goal, "Is a crowd's goal"),
];

pub fn settings(form: &mut Form, force: &mut Force) {
    form.choice("Effect", "What it does to particles.", &mut force.effect, &named(&EFFECTS));
    form.channels(force.channels_mut());
    if matches!(force.effect, Effect::Vortex | Effect::Wind | Effect::Drag) {
        form.switch("Everywhere", "Otherwise it fades past its circle.", &mut force.everywhere);
    }
    choose_group(form, ("Acts on", "All particles"), "Give an emitter a group to list it here.", &mut force.group);
}

/// One of the groups that the scene's emitters are in, or none.
pub fn choose_group(form: &mut Form, (label, none): (&str, &str), help: &str, group: &mut String) {
    let scene = form.editor.scene();
    let mut groups: Vec<&String> = (scene.elements.iter())
        .filter_map(|element| if let Kind::Emitter(emitter) = &element.kind { Some(&emitter.group) } else { None })
        .filter(|group| !group.is_empty())
        .collect();
    groups.sort();
    groups.dedup();
    let options = [(String::new(), none.into())].into_iter().chain(groups.iter().map(|&it| (it.clone(), it.clone())));
    form.choice(label, help, group, &Vec::from_iter(options));
    if !group.is_empty() && !groups.contains(&&*group) {
        form.ui.colored_label(crate::app::theme::WARNING, format!("No emitter is in the group {group:?}."));
    }
}
