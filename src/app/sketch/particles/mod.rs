//! The panel and tools of particle sketches.

mod emitter;
mod energy;
mod force;
mod look;
mod pens;
mod recipes;

use kurbo::Vec2;

use crate::app::canvas::ink::Ink;
use crate::app::editor::Editor;
use crate::app::inspector::element;
use crate::app::inspector::form::Form;
use crate::app::theme;
use crate::app::viewer::Viewer;
use crate::scene::Scene;
use crate::scene::element::Element;
use crate::scene::kinds::Kind;
use crate::scene::particles::{Effect, Integrator, Stepping};
pub use pens::{Pen, TOOLS};

const INTEGRATORS: [(Integrator, &str); 7] = [
    (Integrator::Verlet, "Verlet (usual)"),
    (Integrator::ExplicitEuler, "Explicit Euler"),
    (Integrator::SymplecticEuler, "Symplectic Euler"),
    (Integrator::ImplicitEuler, "Implicit Euler"),
    (Integrator::Midpoint, "Midpoint"),
    (Integrator::Rk4, "Runge-Kutta 4"),
    (Integrator::Adaptive, "Adaptive"),
];

/// The options of a choice, as a form takes them.
fn named<T: Clone>(options: &[(T, &str)]) -> Vec<(T, String)> {
    options.iter().map(|(option, name)| (option.clone(), (*name).into())).collect()
}

pub fn panel(form: &mut Form, scene: &mut Scene, viewer: &Viewer) {
    if scene.elements.iter().any(|element| matches!(element.kind, Kind::Emitter(_))) {
        energy::plot(form.ui, form.editor, viewer);
        stepping(form, &mut scene.world.particles);
    } else if form.editor.selection.is_empty() {
        return form.note("Click the canvas for a fountain of sparks, or draw a line or a shape to emit from.");
    }
    let added = emitter::add_secondary(form, scene);
    element::show(form, scene, viewer);
    if let Some(id) = added {
        form.editor.select([id]);
    }
}

fn stepping(form: &mut Form, stepping: &mut Stepping) {
    let help = "How all particles are stepped. Verlet keeps energy; explicit Euler gains it; implicit Euler loses it.";
    form.choice("Integrator", help, &mut stepping.integrator, &named(&INTEGRATORS));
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

/// Shows the settings of an emitter or a force, and says whether `kind` was one.
pub fn settings(form: &mut Form, kind: &mut Kind) -> bool {
    match kind {
        Kind::Emitter(fields) => emitter::settings(form, fields),
        Kind::Force(fields) => force::settings(form, fields),
        _ => return false,
    }
    true
}

/// Arrows round each force, that show what it does.
pub fn paint(ink: &Ink, editor: &Editor, _: &Viewer) {
    let (scene, frame) = (editor.scene(), editor.transport.frame);
    let is_shown = |element: &&Element| editor.preferences.outlines && element.is_active(frame);
    for element in scene.elements.iter().filter(is_shown) {
        let (Kind::Force(force), Some(disc)) = (&element.kind, element.kind.disc(frame, 0.0)) else { continue };
        let (placement, stroke) = (element.canvas_from_drawn(frame, 0.0), (1.5, theme::badge(&element.kind).1));
        for spoke in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(Vec2::from) {
            let [inner, rim] = [0.6, 1.0].map(|share| placement * (disc.center + spoke * (share * disc.radius)));
            match force.effect {
                Effect::Attract => ink.arrow(rim, inner, stroke),
                Effect::Repel => ink.arrow(inner, rim, stroke),
                Effect::Vortex => ink.arrowhead(rim, (rim - inner).turn_90() * force.spin.within(frame, 0.0), stroke),
                Effect::Goal => ink.line(&[inner, rim], stroke),
                Effect::Wind | Effect::Drag => {}
            }
        }
    }
}
