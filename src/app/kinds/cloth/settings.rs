//! The settings of a cloth.

use std::fmt::Debug;

use crate::app::session::files::FileUse;
use crate::app::widgets::form::Form;
use crate::app::widgets::in_words;
use crate::scene::channel::Channels;
use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;
use crate::scene::kinds::cloth::{Cloth, ClothLook, ClothSolver, Hold, Pattern, Sort};

/// Stretch, shear and bend stiffness, and weight.
const FABRICS: [(&str, [f64; 4]); 6] = [
    ("Silk", [7.0, 4.0, 2.5, 1.05]),
    ("Cotton", [7.0, 5.0, 4.0, 1.5]),
    ("Canvas", [8.0, 7.0, 5.5, 2.5]),
    ("Leather", [8.0, 10.0, 7.0, 4.0]),
    ("Paper", [9.0, 10.0, 8.0, 0.8]),
    ("Rubber", [2.0, 4.0, 4.5, 3.0]),
];

pub fn show(form: &mut Form, cloth: &mut Box<Cloth>, id: &ElementId) {
    shape(form, cloth);
    material(form, cloth);
    form.heading("Air, liquid and solids");
    channels(form, cloth, &["wind", "gusts"]);
    form.number("Ripple", "The length of the wind's waves, in pixels.", &mut cloth.ripple, Cloth::RIPPLES);
    channels(form, cloth, &["drag_in_air", "drag_in_liquid"]);
    form.switch("Collides", "Meet obstacles, floats and the walls.", &mut cloth.collide);
    if cloth.collide {
        channels(form, cloth, &["friction"]);
    }
    look(form, cloth, id);
    form.heading("Solver");
    let solvers = [(ClothSolver::Xpbd, "XPBD"), (ClothSolver::Implicit, "Implicit springs")];
    form.choice("Method", "Both hang the same. XPBD is quicker and livelier.", &mut cloth.solver, &solvers);
    form.number("Detail", "The links along a strand, or a sheet's longer side.", &mut cloth.detail, Cloth::DETAILS);
    form.number("Steps a second", "Raise it for very fast motion.", &mut cloth.step_rate, Cloth::STEP_RATES);
}

fn channels(form: &mut Form, cloth: &mut Box<Cloth>, names: &[&str]) {
    form.channels(cloth.channels_mut().into_iter().filter(|channel| names.contains(&channel.spec.name)));
}

/// Each option under its own name.
fn named<T: Debug + Copy, const N: usize>(options: [T; N]) -> [(T, String); N] {
    options.map(|option| (option, format!("{option:?}")))
}

fn shape(form: &mut Form, cloth: &mut Box<Cloth>) {
    form.choice("Sort", "", &mut cloth.sort, &named([Sort::Sheet, Sort::Rope, Sort::Hair]));
    let holds = named([Hold::None, Hold::Start, Hold::Ends, Hold::Corners, Hold::Top, Hold::Left, Hold::Right]);
    form.choice("Held by", "The part that follows its place. Pins can hold any other.", &mut cloth.hold, &holds);
    channels(form, cloth, &["path"]);
    if cloth.sort == Sort::Sheet {
        form.switch("Flat", "Keep it in the picture's plane, like a cut-out.", &mut cloth.flat);
        if !cloth.flat {
            form.number(
                "Gather",
                "Spare width that hangs in pleats, as a fraction.",
                &mut cloth.gather,
                Cloth::GATHERS,
            );
        }
    } else {
        channels(form, cloth, &["width"]);
    }
    if cloth.sort == Sort::Hair {
        form.number("Locks", "", &mut cloth.locks, Cloth::LOCKS);
        form.number("Spread", "How far apart the outermost locks end.", &mut cloth.spread, Cloth::SPREADS);
    }
}

fn material(form: &mut Form, cloth: &mut Box<Cloth>) {
    form.heading("Material");
    if cloth.sort == Sort::Sheet {
        let dials =
            [&mut cloth.stretch_stiffness, &mut cloth.shear_stiffness, &mut cloth.bend_stiffness, &mut cloth.weight];
        let mut values = dials.each_ref().map(|dial| dial.within(form.moment.frame, 0.0));
        if form.choice("Fabric", "Sets the dials below.", &mut values, &FABRICS.map(|(name, set)| (set, name))) {
            dials.into_iter().zip(values).for_each(|(dial, value)| dial.set(form.moment, value));
        }
        channels(form, cloth, &["stretch_stiffness", "shear_stiffness"]);
    } else {
        channels(form, cloth, &["stretch_stiffness"]);
    }
    channels(form, cloth, &["bend_stiffness", "damping", "weight"]);
    form.optional("Can tear", "It breaks where it is stretched too far.", &mut cloth.tears_at, || 0.2.into());
    channels(form, cloth, &["tears_at"]);
}

fn look(form: &mut Form, cloth: &mut Box<Cloth>, id: &ElementId) {
    use Pattern::{Bands, Checks, Dots, Hem, Plain, Stripes, Waves};
    form.heading("Look");
    let look = &mut cloth.look;
    let colors = look.colors().map(|(name, color)| (in_words(name), color));
    form.swatches("Colours", "Rest the pointer on one for its name.", colors);
    form.choice(
        "Pattern",
        "In the trim colour.",
        &mut look.pattern,
        &named([Plain, Stripes, Bands, Waves, Checks, Dots, Hem]),
    );
    if look.pattern != Plain {
        form.number("Pattern size", "In pixels.", &mut look.pattern_size, ClothLook::PATTERN_SIZES);
    }
    let purpose = FileUse::ElementPicture(id.clone(), |kind, file| {
        if let Kind::Cloth(cloth) = kind {
            cloth.look.picture = Some(file);
        }
    });
    form.picture("Printed across a sheet's bounds, or along a strand.", &mut look.picture, "No picture", purpose);
    let has_depth = cloth.sort == Sort::Sheet && !cloth.flat;
    form.channels(look.channels_mut().into_iter().filter(|channel| has_depth || channel.spec.name != "tilt"));
}
