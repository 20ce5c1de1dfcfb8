//! The settings of an emitter.

use super::look;
use super::recipes::Recipe;
use crate::app::kinds::force::choose_group;
use crate::app::widgets::form::Form;
use crate::scene::channel::{ChannelMut, Channels, Section};
use crate::scene::element::{Element, ElementId};
use crate::scene::keys::pair;
use crate::scene::kinds::Kind;
use crate::scene::kinds::particles::{Behaviour, Born, Clump, Crowd, Dies, Emitter, Flock, Gravity};
use crate::scene::limits::MAX_FRAMES;
use crate::scene::{Depth, Scene};

const BIRTHS: [(Born, &str); 8] = [
    (Born::Here, "Here"),
    (Born::Outline, "On its outline"),
    (Born::Wire, "As beads on it"),
    (Born::Death, "Where others die"),
    (Born::Impact, "Where others hit"),
    (Born::Trail, "Behind others"),
    (Born::Spray, "As liquid's spray"),
    (Born::Bubbles, "Inside liquid"),
];

const DEATHS: [(Dies, &str); 5] = [
    (Dies::OfAge, "Only of age"),
    (Dies::OnImpact, "On hitting a solid or liquid"),
    (Dies::InAir, "On leaving liquid"),
    (Dies::InLiquid, "On entering liquid"),
    (Dies::AtGoal, "At a goal"),
];

const USUAL_DEPTH: Depth = Depth::Between([-400.0, 400.0]);

/// Where a secondary's marker goes, from its parent's pivot.
const BESIDE: kurbo::Vec2 = kurbo::Vec2::new(40.0, -40.0);

pub fn show(form: &mut Form, emitter: &mut Emitter, id: &ElementId) {
    start_from(form, emitter);
    birth(form, emitter);
    form.heading("Launch");
    form.channels(emitter.section_mut(Section::Launch));

    form.heading("Life and size");
    form.optional("Ages", "Otherwise they last, and keep their first size and colour.", &mut emitter.life, || {
        2.0.into()
    });
    let ages = emitter.life.is_some();
    form.channels(
        emitter.section_mut(Section::Body).into_iter().filter(|channel| ages || channel.spec.name != "life_varies"),
    );
    form.choice("They die", "", &mut emitter.dies, &DEATHS);
    look::settings(form, &mut emitter.look, id);

    form.heading("Motion");
    form.channels(emitter.section_mut(Section::Motion));
    form.switch("Meet solids", "Bounce off obstacles and walls.", &mut emitter.solid);
    form.switch("Meet each other", "Bounce off others of the same behaviour that do too.", &mut emitter.collide);
    form.channels(emitter.section_mut(Section::Contact));
    if emitter.born != Born::Wire {
        behaviour(form, &mut emitter.behaviour);
    }
    if let Some(group) = form.text("Group", "What forces and secondary emitters know them by.", &emitter.group) {
        emitter.group = group;
    }
}

fn needs_path(born: Born) -> bool {
    matches!(born, Born::Outline | Born::Wire)
}

fn start_from(form: &mut Form, emitter: &mut Emitter) {
    let offered = Recipe::PRIMARY.into_iter().filter(|&recipe| emitter.path.is_some() || recipe != Recipe::Beads);
    let options = [(None, "Choose…".into())].into_iter().chain(offered.map(|recipe| (Some(recipe), recipe.name())));
    let mut chosen = None;
    form.choice("Start from", "Replaces all its settings but its place.", &mut chosen, &Vec::from_iter(options));
    if let Some(recipe) = chosen {
        let (at, path, group) = (emitter.at.take(), emitter.path.take(), std::mem::take(&mut emitter.group));
        *emitter = Emitter { at, path, group, ..recipe.emitter() };
        if emitter.path.is_some() && matches!(recipe, Recipe::Stars | Recipe::Clumps) {
            emitter.scatter = 20.0.into();
        } else if emitter.path.is_none() && recipe == Recipe::Crowd {
            emitter.scatter = 300.0.into();
        }
    }
}

fn birth(form: &mut Form, emitter: &mut Emitter) {
    form.heading("Birth");
    let births: Vec<_> = BIRTHS.into_iter().filter(|&(born, _)| emitter.path.is_some() || !needs_path(born)).collect();
    if form.choice("Born", "Spray and bubbles keep within its shape, if it has one.", &mut emitter.born, &births) {
        if emitter.born == Born::Wire {
            emitter.behaviour = Behaviour::Free;
        } else if emitter.path.is_none() {
            emitter.at.get_or_insert_default();
        }
    }
    let born = emitter.born;
    if born.is_of_particles() {
        choose_group(form, ("Of the group", "None"), "Whose deaths, impacts or trails.", &mut emitter.of);
    }
    let applies = |channel: &ChannelMut| match channel.spec.name {
        "per_second" => !matches!(born, Born::Death | Born::Impact),
        "burst" => born != Born::Trail && !born.is_of_liquid(),
        "threshold" => born == Born::Impact || born.is_of_liquid(),
        _ => true,
    };
    form.channels(emitter.section_mut(Section::Birth).into_iter().filter(applies));
    if born.is_in_place() {
        let help = "The frames from one burst to the next. At 0 there is only the first.";
        form.number("Burst every", help, &mut emitter.every, 0..=MAX_FRAMES as u32);
    }
    let help = "Spread them towards the viewer and away, and let them splash where they land.";
    form.optional("In depth", help, &mut emitter.depth, || USUAL_DEPTH);
    if let Some(depth) = &mut emitter.depth {
        let mut ends = depth.ends();
        if form.numbers("Depth", "The farthest and the nearest, in pixels.", ends.each_mut(), Depth::RANGE) {
            *depth = Depth::from_ends(ends);
        }
    }
}

fn behaviour(form: &mut Form, behaviour: &mut Behaviour) {
    let usual = [
        (Behaviour::Free, "Ignore each other"),
        (Behaviour::Gravity(Gravity::default()), "Pull like stars"),
        (Behaviour::Clump(Clump::default()), "Clump"),
        (Behaviour::Flock(Flock::default()), "Flock like birds"),
        (Behaviour::Crowd(Crowd::default()), "Walk as a crowd"),
    ];
    let options =
        usual.map(|(usual, name)| (if usual.name() == behaviour.name() { behaviour.clone() } else { usual }, name));
    form.choice("Behaviour", "Stars, birds and walkers usually want a heaviness of 0.", behaviour, &options);
    form.channels(behaviour.channels_mut());
}

/// Offers to give the selected emitter a secondary one, and returns the new one if a button is clicked.
pub fn add_secondary(form: &mut Form, scene: &mut Scene) -> Option<ElementId> {
    let id = form.session.selection.elements.first().filter(|_| form.session.selection.elements.len() == 1)?.clone();
    let at = pair((form.session.evaluated().posed(&id)?.anchor(form.moment.frame) + BESIDE).to_vec2());
    let parent = scene.element_mut(&id).filter(|element| !element.common.locked)?;
    let title = parent.title().to_owned();
    let Kind::Emitter(parent) = &mut parent.kind else { return None };
    let help = "A new emitter, whose particles are born of this one's.";
    let clicked = form.buttons("Add secondary", help, &["Death", "Impact", "Trail"])?;
    let recipe = [Recipe::Burst, Recipe::Splash, Recipe::Glitter][clicked];
    if parent.group.is_empty() {
        parent.group = title;
    }
    let mut child = Emitter { at: Some(at.into()), of: parent.group.clone(), ..recipe.emitter() };
    // A fountain's hundreds of deaths a second would each be a whole firework.
    if recipe == Recipe::Burst && *parent.per_second.first() > 10.0 {
        [child.burst, child.outward] = [4.0.into(), 250.0.into()];
    }
    let mut element = Element::new(ElementId::Number(0), Kind::Emitter(Box::new(child)));
    element.common.name = recipe.name().to_lowercase();
    form.mark_changed("Add a secondary emitter");
    Some(scene.add(element))
}
