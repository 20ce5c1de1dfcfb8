//! The settings of one of the take's splashes, and the list of the notes on them.

use crate::app::commands::Command;
use crate::app::kinds;
use crate::app::session::Action;
use crate::app::session::splashes::SplashRef;
use crate::app::session::workspace::Tool;
use crate::app::viewer::Viewer;
use crate::app::widgets;
use crate::app::widgets::form::Form;
use crate::app::widgets::theme::Icon;
use crate::scene::clock::Clock;
use crate::scene::notes::splash::{HEIGHT, LEAN, SplashNote, TEAR, WIDTH};
use crate::scene::{Frame, Scene};

/// A splash is near its peak this many seconds after it strikes.
const PEAK: f64 = 0.35;

/// `chosen` is the note that a change to it would add.
pub fn show(form: &mut Form, scene: &mut Scene, chosen: &SplashNote, viewer: &Viewer) {
    let (which, moment) = (SplashRef::Found(chosen.clone()), form.session.moment());
    let Some(mut shape) = which.shape(scene, moment.frame) else { return };
    form.heading(&format!("Splash on frame {}", chosen.first_frame()));
    if viewer.is_splash_stale(chosen) {
        form.warning("An edit has moved or removed this splash, so its note changes nothing.");
    }
    let was = shape;
    let values = [&mut shape.height, &mut shape.width, &mut shape.tear, &mut shape.lean];
    for (spec, value) in [HEIGHT, WIDTH, TEAR, LEAN].into_iter().zip(values) {
        form.slider(spec.label, spec.tooltip, value, spec.range);
    }
    form.number("Seed", "Another number gives another splash of the same size.", &mut shape.seed, 0..=u32::MAX);
    if shape != was {
        which.reshape(scene, moment, |old| *old = shape);
    }
    kinds::splash::buttons(form, &which);
}

pub fn list(form: &mut Form, scene: &mut Scene, viewer: &Viewer) {
    form.heading("Splashes");
    if form.buttons("Reshape one", "", &["Click it on the canvas"]).is_some() {
        form.request(Command::Tool(Tool::SELECT).action());
    }
    let mut number = 0;
    scene.notes.splashes.retain(|note| {
        number += 1;
        row(form, note, number, viewer.is_splash_stale(note))
    });
    if let Some(chosen) = &form.session.selection.splash {
        show(form, scene, chosen, viewer);
    }
}

/// Says whether the note is kept.
fn row(form: &mut Form, note: &SplashNote, number: usize, is_stale: bool) -> bool {
    let is_chosen = form.session.selection.splash.as_ref().is_some_and(|chosen| chosen.impact == note.impact);
    let label = format!("Splash {number}{}", if is_stale { ": stale" } else { "" });
    let text = format!("Frame {}{}", note.first_frame(), if note.shape.hidden { ", hidden" } else { "" });
    let (mut is_clicked, mut is_removed) = (false, false);
    form.row(&label, "Click to go to it and select it.", |ui| {
        is_clicked = ui.selectable_label(is_chosen, text).accessible_name(format!("Go to splash {number}")).clicked();
        is_removed = widgets::small_button(ui, Icon::X, &format!("Remove note {number}"), is_stale).clicked();
        is_removed
    });
    if is_clicked {
        let scene = form.session.settled();
        let peak = ((note.frame + PEAK * scene.canvas.fps) as Frame).clamp(1, scene.canvas.frames);
        let position = if form.session.transport.clock == Clock::Output { scene.output_frame(peak) } else { peak };
        let select = [Action::SetTool(Tool::SELECT), Action::SelectSplash(note.clone()), Action::StopOn(position)];
        form.request(Action::all(select));
    }
    if is_removed && is_chosen {
        form.request(Action::select([]));
    }
    !is_removed
}
