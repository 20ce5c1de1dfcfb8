//! The Sketch tab: a panel each for particles, cloth and rigs.

use super::{element, energy};
use crate::app::session::Action;
use crate::app::session::workspace::{Sketch, Toolbar};
use crate::app::viewer::Viewer;
use crate::app::widgets::form::Form;
use crate::app::{kinds, tools};
use crate::scene::Scene;
use crate::scene::kinds::Kind;
use crate::scene::kinds::particles::{Integrator, Stepping};

const INTEGRATORS: [(Integrator, &str); 7] = [
    (Integrator::Verlet, "Verlet (usual)"),
    (Integrator::ExplicitEuler, "Explicit Euler"),
    (Integrator::SymplecticEuler, "Symplectic Euler"),
    (Integrator::ImplicitEuler, "Implicit Euler"),
    (Integrator::Midpoint, "Midpoint"),
    (Integrator::Rk4, "Runge-Kutta 4"),
    (Integrator::Adaptive, "Adaptive"),
];

/// Opens its panel, with its first tool in hand.
pub fn open(sketch: Sketch) -> Action {
    Action::all(tools::on(Toolbar::Sketch(sketch)).next().map(|first| Action::SetTool(first.tool)))
}

pub fn show(form: &mut Form, scene: &mut Scene, viewer: &Viewer) {
    let (shown, mut clicked) = (form.session.workspace.sketch, None);
    form.ui.horizontal(|ui| {
        for sketch in Sketch::ALL {
            let button = ui.selectable_label(shown == sketch, format!("{sketch:?}"));
            clicked = clicked.or(button.accessible_name(format!("{sketch:?} panel")).clicked().then_some(sketch));
        }
    });
    clicked.into_iter().for_each(|sketch| form.request(open(sketch)));
    if shown == Sketch::Particles && scene.elements.iter().any(|element| matches!(element.kind, Kind::Emitter(_))) {
        energy::plot(form.ui, form.session, viewer);
        stepping(form, &mut scene.world.particles);
        if let Some(added) = kinds::emitter::add_secondary(form, scene) {
            form.request(Action::select([added]));
        }
    } else if form.session.selection.elements.is_empty() {
        return introduce(form, shown);
    }
    element::show(form, scene, viewer);
}

fn introduce(form: &mut Form, sketch: Sketch) {
    match sketch {
        Sketch::Particles => {
            form.note("Click the canvas for a fountain of sparks, or draw a line or a shape to emit from.")
        }
        Sketch::Cloth => form.note(
            "Draw a sheet, a rope or a tuft of hair with the tools on the left, and pin it where it should hang.",
        ),
        Sketch::Rigs => {
            form.heading("Making a rig");
            form.note("1. Draw its bones, from the root outwards.");
            form.note("2. Draw a skin round them, if they shouldn't show.");
            form.note("3. Give a hand or a foot an IK goal, and attach what it holds.");
            form.note("4. Turn on auto-key, go to another frame, and pose it.");
        }
    }
}

fn stepping(form: &mut Form, stepping: &mut Stepping) {
    let help = "How all particles are stepped. Verlet keeps energy; explicit Euler gains it; implicit Euler loses it.";
    form.choice("Integrator", help, &mut stepping.integrator, &INTEGRATORS);
    form.optional(
        "Own steps",
        "Otherwise it takes as many as the forces and contacts need.",
        &mut stepping.steps,
        || 4,
    );
    if let Some(steps) = &mut stepping.steps {
        form.number("Steps a frame", "", steps, 1..=Stepping::MAX_STEPS);
    }
}
