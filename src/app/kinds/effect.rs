//! Placed effects.

use egui::Color32;

use super::KindUi;
use crate::app::session::{Action, Change};
use crate::app::viewer::Viewer;
use crate::app::widgets::form::Form;
use crate::app::widgets::theme::Icon;
use crate::edit::keying::Keys;
use crate::evaluated::Posed;
use crate::scene::channel::Channels;
use crate::scene::keys::{Ease, Keyed};
use crate::scene::kinds::effect::{Behind, PlacedEffect, SPEEDS};
use crate::scene::notes::TAKE_TIMES;

pub const COLOR: Color32 = Color32::from_rgb(0xc9, 0xa7, 0xff);

const ORDERS: [(Option<Behind>, &str); 6] = [
    (None, "By its depth"),
    (Some(Behind::Nothing), "In front of all"),
    (Some(Behind::Solids), "Behind solids"),
    (Some(Behind::Liquid), "Behind materials"),
    (Some(Behind::Rigs), "Behind rigs and cloth"),
    (Some(Behind::Character), "Behind the character"),
];

impl KindUi for PlacedEffect {
    fn icon(&self) -> Icon {
        Icon::Component
    }

    fn color(&self) -> Color32 {
        COLOR
    }

    fn settings(&mut self, form: &mut Form, element: Posed) {
        effect(form, self, element);
        form.heading("This copy");
        if let Some(label) = form.text("Label", "What the dope sheet calls this copy.", element.title()) {
            form.request(Action::Edit(Change::of_element("Label", &element.id, |copy| copy.common.name = label)));
        }
        form.switch("Mirrored", "Left to right, about its pivot.", &mut self.mirror);
        form.number(
            "Seed",
            "Another number gives another take. 0 is the effect as it was made.",
            &mut self.seed,
            0..=u32::MAX,
        );
        if form.buttons("", "", &["Reseed"]).is_some() {
            self.seed = self.seed.wrapping_add(1);
            form.mark_changed("Reseed");
        }
        form.choice("Order", "Each choice is behind all those above it too.", &mut self.behind, &ORDERS);
        if element.scene.placed_effects().count() > 1
            && let Some(button) = form.buttons("", "", &["To front", "To back"])
        {
            let (id, index) = (element.id.clone(), [usize::MAX, 0][button]);
            form.request(Action::edit("Reorder", move |scene| scene.reorder(&id, index)));
        }
        super::depth(form, &mut self.depth);
    }

    fn time_settings(&mut self, form: &mut Form, element: Posed, _: &Viewer) {
        if self.retime.is_none() {
            form.number("Speed", "2 is twice as fast. Stretching its bar sets this too.", &mut self.speed, SPEEDS);
            form.number("From its frame", "The effect's own frame that is shown first.", &mut self.start, TAKE_TIMES);
        }
        let help = "Key the effect's frame, to hold it, ease it or play it backwards.";
        form.optional("Own timing", help, &mut self.retime, || present_timing(element));
        form.channels(self.channels_mut());
    }
}

/// The rows that are about the effect itself, and so about every copy.
fn effect(form: &mut Form, placed: &mut PlacedEffect, element: Posed) {
    let (session, name) = (form.session, placed.of.clone());
    let copies = session.whole().placements_of(&name);
    if session.whole().effects.len() > 1 {
        let names = Vec::from_iter(session.whole().effects.names().map(|name| (name.to_owned(), name)));
        let mut chosen = name.clone();
        if form.choice("Plays", "Another effect takes its place, on the same spot.", &mut chosen, &names) {
            form.request(Action::Edit(session.swapping_effect(&element.id, chosen)));
        }
    }
    if let Some(new) =
        form.text("Name", "Every copy shares it. It names the effect's pass, and its file in the library.", &name)
    {
        let old = name.clone();
        form.request(Action::Edit(
            Change::new("Rename an effect", move |whole| _ = whole.rename_effect(&old, new.trim())).of_whole(),
        ));
    }
    let label = if copies > 1 { format!("{copies} copies") } else { "One copy".into() };
    let help = "Every copy follows an edit. A copy that is made unique no longer does.";
    match form.buttons(&label, help, &["Edit in place", "Make unique"][..copies.clamp(1, 2)]) {
        Some(0) => form.request(Action::Enter(element.id.clone())),
        Some(_) => form.request(Action::Edit(session.making_unique())),
        None => {}
    }
    if form.buttons("", "", &["Add to my library"]).is_some() {
        form.request(Action::AddToLibrary(name));
    }
}

/// Two keys that play it just as it plays now.
fn present_timing(element: Posed) -> Keyed<f64> {
    let mut curve = Keyed::from(1.0);
    let (Some(timing), Some(bar)) = (element.scene.effect_timing(element.original), element.scene.bar(&element.id))
    else {
        return curve;
    };
    for frame in bar {
        curve.put_value(frame, timing.run_on(frame.into()).min(*TAKE_TIMES.end()));
        curve.set_ease(frame, Ease::Linear);
    }
    curve
}
