//! The settings of an emitter's look.

use egui::{DragValue, Ui};

use crate::app::session::Action;
use crate::app::session::document::file_name;
use crate::app::session::files::FileUse;
use crate::app::widgets;
use crate::app::widgets::form::{Form, color_button};
use crate::app::widgets::theme::{self, Icon};
use crate::scene::channel::Channels;
use crate::scene::color::Color;
use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;
use crate::scene::kinds::particles::{ParticleLook, ParticleShape};

const SHAPES: [(ParticleShape, &str); 7] = [
    (ParticleShape::Dot, "Dots"),
    (ParticleShape::Streak, "Streaks"),
    (ParticleShape::Star, "Sparkles"),
    (ParticleShape::Bubble, "Rings"),
    (ParticleShape::Bird, "Birds"),
    (ParticleShape::Walker, "People"),
    (ParticleShape::Sprite, "Sprites"),
];

pub fn settings(form: &mut Form, look: &mut ParticleLook, id: &ElementId) {
    form.heading("Look");
    form.choice("Drawn as", "Changing the look needs no new simulation.", &mut look.shape, &SHAPES);
    if look.shape == ParticleShape::Sprite {
        let name = look.picture.as_deref().map_or("Choose a picture…".into(), file_name);
        if form.buttons("Picture", "The colours tint it; white leaves it as it is.", &[&name]).is_some() {
            form.request(Action::ChooseFile(FileUse::ElementPicture(id.clone(), |kind, file| {
                if let Kind::Emitter(emitter) = kind {
                    emitter.look.picture = Some(file);
                }
            })));
        }
        form.switch("Turns", "Keep its right side forward.", &mut look.turns);
    }
    colors(form, look);
    form.row("Size over life", "Factors on the radius, from birth to death.", |ui| {
        ui.spacing_mut().interact_size.x = 1.5 * theme::ROW;
        stops(ui, "Size", &mut look.sizes, |ui, name, size| {
            let field = DragValue::new(size).range(0.0..=ParticleLook::MAX_SIZE).speed(0.02).max_decimals(2);
            ui.add(field.update_while_editing(false)).accessible_name(name).changed()
        })
    });
    let is_streak = look.shape == ParticleShape::Streak;
    form.channels(look.channels_mut().into_iter().filter(|channel| is_streak || channel.spec.name != "tail"));
    form.color("Ink", "Of outlines and wires.", &mut look.ink);
}

fn colors(form: &mut Form, look: &mut ParticleLook) {
    let white = || vec![vec![Color([255; 4])]];
    form.optional(
        "Own colours",
        "Otherwise a secondary has its parent's, and any other is white.",
        &mut look.colors,
        white,
    );
    let Some(rows) = &mut look.colors else { return };
    for (index, row) in rows.iter_mut().enumerate() {
        let label = format!("Colours {}", index + 1);
        form.row(&label, "From birth to death. Each particle, or each burst of secondaries, takes one row.", |ui| {
            ui.spacing_mut().interact_size.x = theme::ROW;
            stops(ui, &format!("{label}, step"), row, color_button)
        });
    }
    form.row("Rows of colours", "", |ui| grow_or_shrink(ui, "Row of colours", rows));
    form.switch("Blend", "Run the colours into each other, rather than change in flat steps.", &mut look.blend);
}

/// A control for each of a list, and buttons to lengthen and shorten it. Says whether anything changed.
fn stops<T: Clone>(
    ui: &mut Ui,
    name: &str,
    stops: &mut Vec<T>,
    control: impl Fn(&mut Ui, &str, &mut T) -> bool,
) -> bool {
    let controls = |ui: &mut Ui| {
        let mut changed = false;
        for (index, stop) in stops.iter_mut().enumerate() {
            changed |= control(ui, &format!("{name} {}", index + 1), stop);
        }
        grow_or_shrink(ui, name, stops) || changed
    };
    ui.horizontal_wrapped(controls).inner
}

fn grow_or_shrink<T: Clone>(ui: &mut Ui, name: &str, list: &mut Vec<T>) -> bool {
    let (count, name) = (list.len(), name.to_lowercase());
    if count < ParticleLook::MAX_STOPS
        && widgets::small_button(ui, Icon::Plus, &format!("Add a {name}"), false).clicked()
    {
        list.extend_from_within(count - 1..);
    }
    if count > 1 && widgets::small_button(ui, Icon::Minus, &format!("Remove the last {name}"), false).clicked() {
        list.pop();
    }
    list.len() != count
}
