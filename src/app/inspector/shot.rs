//! The settings of the canvas, the world and the reference.

use crate::app::commands::Command;
use crate::app::session::Action;
use crate::app::session::document::file_name;
use crate::app::session::files::FileUse;
use crate::app::widgets::form::Form;
use crate::scene::channel::{Channels, Section};
use crate::scene::clock::Clock;
use crate::scene::frozen::Frozen;
use crate::scene::limits::{MAX_FRAMES, MAX_SIDE};
use crate::scene::reference::Reference;
use crate::scene::{Canvas, Edge, Edges, Scene, Side, Swell, World};

pub fn show(form: &mut Form, scene: &mut Scene) {
    canvas(form, &mut scene.canvas);
    approval(form, scene);
    reference(form, &mut scene.reference);
    world(form, &mut scene.world);
}

fn canvas(form: &mut Form, canvas: &mut Canvas) {
    form.heading("Canvas");
    form.numbers("Size", "Width and height, in pixels.", [&mut canvas.width, &mut canvas.height], 1..=MAX_SIDE);
    form.number(
        "Frames",
        "The length of the take, and of the shot until it is retimed.",
        &mut canvas.frames,
        1..=MAX_FRAMES,
    );
    form.number("Frame rate", "Frames a second.", &mut canvas.fps, 0.1..=1000.0);
    form.color("Background", "Clear unless you give it some alpha.", &mut canvas.background);
    let help = "Degrees above the side view. Pools and floors become planes, with no new simulation.";
    form.slider("Tilt", help, &mut canvas.tilt, 0.0..=Canvas::MAX_TILT);
}

fn approval(form: &mut Form, scene: &Scene) {
    form.heading("Approval");
    let freeze = format!("Freeze through {}", form.session.frame_to_freeze());
    let help = "Stores the take up to the playhead. Looks and timing can still change; the motion can't.";
    if form.buttons("Approved", help, &[&freeze]).is_some() {
        form.request(Command::Freeze.action());
    }
    if let Some(Frozen { through, file, .. }) = &scene.frozen
        && form.buttons(&format!("Frozen to {through}"), &file.to_string_lossy(), &["Unfreeze it"]).is_some()
    {
        form.request(Command::Unfreeze.action());
    }
}

fn world(form: &mut Form, world: &mut World) {
    form.heading("World");
    form.channels(world.section_mut(Section::Main));
    edges(form, &mut world.edges);
    swell(form, world);
    form.number(
        "Margin",
        "How far the world goes on past a side with no wall, in pixels.",
        &mut world.margin,
        0.0..=10_000.0,
    );
    form.number(
        "Pre-roll",
        "Frames simulated before frame 1, so that the shot opens in motion or at rest.",
        &mut world.preroll,
        0..=10_000,
    );
    form.number("Cell size", "The finest detail, in pixels. Smaller is slower.", &mut world.cell, 1.0..=256.0);
    form.number("Particles a cell", "More is smoother and slower.", &mut world.particles_per_cell, 1..=64);
    form.number("Seed", "Another number gives another take of the same shot.", &mut world.seed, 0..=u32::MAX.into());
}

fn edges(form: &mut Form, Edges { left, right, top, bottom }: &mut Edges) {
    let help = "A wall holds things in, and an open edge lets them out. At a sea edge a pool goes on for ever.";
    for (label, edge) in [("Left edge", left), ("Right edge", right), ("Top edge", top), ("Floor", bottom)] {
        form.choice(label, help, edge, &[(Edge::Wall, "Wall"), (Edge::Open, "Open"), (Edge::Sea, "Sea")]);
    }
}

fn swell(form: &mut Form, world: &mut World) {
    let mut seas = vec![(Side::Left, "The left"), (Side::Right, "The right")];
    seas.retain(|&(side, _)| world.edges.at(side) == Edge::Sea);
    // A swell goes with the sea that it came from.
    world.swell.take_if(|swell| world.edges.at(swell.from) != Edge::Sea);
    let Some(&(from, _)) = seas.first() else { return };
    let help = "Waves that roll in over a pool from a sea edge.";
    form.optional("Swell", help, &mut world.swell, || Swell { from, ..Swell::default() });
    if let Some(swell) = &mut world.swell {
        form.choice("Comes from", "The sea edge that the waves roll in from.", &mut swell.from, &seas);
        form.channels(swell.channels_mut());
    }
}

fn reference(form: &mut Form, chosen: &mut Option<Reference>) {
    form.heading("Reference");
    let help = "A picture or a numbered sequence to match the effect to.";
    let name = chosen.as_ref().map_or("Choose…".into(), |reference| file_name(&reference.file));
    match form.buttons("Picture", help, &[&name]) {
        Some(_) => form.request(Action::ChooseFile(FileUse::Reference)),
        None if chosen.is_some() && form.buttons("", "", &["Remove it"]).is_some() => {
            *chosen = None;
            form.mark_changed("Remove the reference");
        }
        None => {}
    }
    if let Some(reference) = chosen {
        form.switch("Sequence", "Play the files that are numbered like it.", &mut reference.sequence);
        form.number(
            "Frame offset",
            "How many frames late the sequence starts.",
            &mut reference.frame_offset,
            -MAX_FRAMES..=MAX_FRAMES,
        );
        let moment = std::mem::replace(&mut form.moment, form.session.moment_on(Clock::Output));
        form.channels(reference.channels_mut());
        form.moment = moment;
        form.switch("In front", "Over the effect rather than behind it.", &mut reference.in_front);
        form.switch("Exported", "Otherwise it shows only on the canvas.", &mut reference.exported);
        let help = "Makes an obstacle that moves as its alpha does, over the play range.";
        if form.buttons("Solid", help, &["Trace its alpha"]).is_some() {
            form.request(Command::Trace.action());
        }
    }
}
