//! The settings of the selected element.

use super::form::{Form, color_button};
use crate::app::command::Command;
use crate::app::course::Course;
use crate::app::sketch::rig;
use crate::app::toolbox::{Brush, Tool};
use crate::app::viewer::Viewer;
use crate::app::{theme, widgets};
use crate::scene::Scene;
use crate::scene::channel::Channels;
use crate::scene::color::Color;
use crate::scene::element::Element;
use crate::scene::kinds::{Kind, Profile, Source, Stroke};
use crate::scene::reshape::{pair, vector};
use crate::scene::validate::MAX_FRAMES;

pub fn show(form: &mut Form, scene: &mut Scene, viewer: &Viewer) {
    let before = form.editor.scene();
    let selection = form.editor.selection.clone();
    let Some(element) = selection.first().and_then(|id| scene.element_mut(id)) else {
        return form
            .note("Nothing is selected. Draw something, or pick it with the select tool (V) or in the dope sheet.");
    };
    if selection.len() > 1 {
        return form.note(&format!(
            "{} elements are selected. Move, turn, scale or retime them together, or select one to see its settings.",
            selection.len()
        ));
    }
    form.heading(element.kind.name());
    if let Some(name) = form.text("Name", "", element.title()) {
        element.common.name = name;
    }
    if element.common.locked {
        form.switch("Locked", "Safe from every tool.", &mut element.common.locked);
        return;
    }
    if let (true, Kind::Stroke(stroke)) = (viewer.is_dry(&element.id), &mut element.kind) {
        offer_to_pour(form, stroke);
    }
    form.moment = form.moment.for_element(element);
    if let Kind::Stroke(stroke) = &mut element.kind {
        brush(form, stroke);
    }
    if let Kind::Cloth(cloth) = &mut element.kind {
        crate::app::sketch::cloth::settings(form, cloth);
    } else if !crate::app::sketch::particles::settings(form, &mut element.kind) {
        form.channels(element.kind.channels_mut());
    }
    switches(form, &mut element.kind);
    rig::rows(form, element, &before);
    choose_liquid(form, &mut element.kind, &before);
    timing(form, element, &before);
    form.heading("Place");
    rig::attachment(form, element, &before);
    form.channels(element.common.channels_mut());
    let centre = pair(element.pivot(form.moment.frame, 0.0).to_vec2());
    form.optional("Own pivot", "Otherwise it turns about its middle.", &mut element.common.pivot, || centre.into());
}

fn offer_to_pour(form: &mut Form, stroke: &mut Stroke) {
    let advice = match stroke.feed {
        true => "This stroke pours nothing. Its start may lie in a solid or outside the world.",
        false => "This stroke catches no liquid. Start it in some, make it last longer, or let it pour its own.",
    };
    form.ui.colored_label(theme::WARNING, advice);
    if !stroke.feed && widgets::main_button(form.ui, "Make it pour").clicked() {
        Brush::Pour.shape(stroke);
        form.touch("Brush");
    }
}

fn brush(form: &mut Form, stroke: &mut Stroke) {
    let mut brush = Brush::of(stroke);
    let brushes = Brush::ALL.map(|brush| (brush, brush.describe().0.into()));
    if form.choice("Brush", brush.describe().1, &mut brush, &brushes) {
        brush.shape(stroke);
    }
}

fn switches(form: &mut Form, kind: &mut Kind) {
    match kind {
        Kind::Body(body) => {
            form.switch("Other side", "Fill above a line that ends on the canvas's edge.", &mut body.flip);
            super::burst::show(form, body);
        }
        Kind::Source(source) => source_switches(form, source),
        Kind::Sink(_) | Kind::Emitter(_) | Kind::Force(_) | Kind::Cloth(_) | Kind::Pin(_) => {}
        Kind::Bone(_) | Kind::Goal(_) | Kind::Skin(_) | Kind::Morph(_) => {}
        Kind::Float(float) => {
            form.switch("In the picture", "Paint it into exports.", &mut float.visible);
            form.row("Colour", "", |ui| color_button(ui, "Colour", &mut float.color));
        }
        Kind::Obstacle(obstacle) => {
            form.switch("Solid", "Whether a closed shape is solid inside.", &mut obstacle.filled);
            form.switch("In the picture", "Paint it into exports.", &mut obstacle.visible);
            if obstacle.visible {
                form.optional("Own colour", "Otherwise it is stone grey.", &mut obstacle.color, || {
                    Color([0xd9, 0x8f, 0x4e, 0xff])
                });
                obstacle
                    .color
                    .iter_mut()
                    .for_each(|color| _ = form.row("Colour", "", |ui| color_button(ui, "Colour", color)));
            }
        }
        Kind::Stroke(stroke) => stroke_switches(form, stroke),
        Kind::Target(target) => {
            form.optional("Limited reach", "Otherwise it calls liquid from anywhere.", &mut target.reach, || {
                400.0.into()
            });
            if let Some(artwork) = &mut target.artwork {
                form.row("Its colours", "Of the exact artwork.", |ui| {
                    ui.spacing_mut().interact_size.x = theme::ROW;
                    let patches = artwork.shapes.iter_mut().enumerate();
                    let swatches = |ui: &mut egui::Ui| {
                        patches
                            .filter_map(|(index, patch)| {
                                color_button(ui, &format!("Shape {}", index + 1), &mut patch.color).then_some(())
                            })
                            .count()
                    };
                    ui.horizontal_wrapped(swatches).inner > 0
                });
            }
        }
    }
}

fn source_switches(form: &mut Form, source: &mut Source) {
    let natural = 2.0 * source.radius.first() * vector(*source.velocity.first()).hypot();
    form.optional("Own rate", "Otherwise the nozzle runs full.", &mut source.rate, || {
        natural.round().max(1000.0).into()
    });
    form.optional("In blobs", "Whole discs in place of a stream.", &mut source.blobs, || 4.0.into());
}

fn stroke_switches(form: &mut Form, stroke: &mut Stroke) {
    form.switch("Only turns", "Turn the flow, but leave it the speed that it has.", &mut stroke.keep_speed);
    for (is_speed, profile) in [(false, &mut stroke.width_along), (true, &mut stroke.speed_along)] {
        let (label, names) = match is_speed {
            true => ("Speed along it", ["Vary speed", "Even out"]),
            false => ("Width along it", ["Vary width", "Even out"]),
        };
        match form.buttons(
            label,
            "Drag it at any point, on the canvas.",
            &names[..1 + usize::from(!profile.0.is_empty())],
        ) {
            Some(0) => {
                form.editor.toolbox.swell_speed = is_speed;
                Command::Tool(Tool::Swell).run(form.editor);
            }
            Some(_) => {
                *profile = Profile::default();
                form.touch(label);
            }
            None => {}
        }
    }
    let names = &["Mark where", "Nowhere"][..1 + usize::from(!stroke.behind.0.is_empty())];
    match form.buttons("Behind her", "Drag along the stretches that pass behind the character.", names) {
        Some(0) => Command::Tool(Tool::Behind).run(form.editor),
        Some(_) => {
            stroke.behind.0.clear();
            form.touch("Behind the character");
        }
        None => {}
    }
    form.number("Layer", "Where strokes cross, the higher passes over the lower.", &mut stroke.layer, -1000..=1000);
    form.switch("Collides", "Run into other strands, and itself, rather than pass over.", &mut stroke.collide);
}

fn choose_liquid(form: &mut Form, kind: &mut Kind, scene: &Scene) {
    let unnamed = if matches!(kind, Kind::Body(_) | Kind::Source(_)) { "The first" } else { "Any" };
    if let Some(liquid) = kind.material_mut().filter(|liquid| scene.materials.len() > 1 || liquid.is_some()) {
        let named = scene.materials.iter().map(|liquid| (Some(liquid.name.clone()), liquid.name.clone()));
        form.choice(
            "Liquid",
            "The liquid that it makes or steers.",
            liquid,
            &Vec::from_iter([(None, unnamed.into())].into_iter().chain(named)),
        );
    }
}

fn timing(form: &mut Form, element: &mut Element, scene: &Scene) {
    form.heading("Time");
    let [mut first, last] = element.span(scene.start());
    let mut end = (last < MAX_FRAMES).then_some(last);
    let was = (first, end);
    form.number(
        "Starts on",
        "What acts on a frame changes the frames after it.",
        &mut first,
        scene.start()..=end.unwrap_or(MAX_FRAMES),
    );
    form.optional("Has an end", "Otherwise it lasts to the end of the shot.", &mut end, || {
        scene.canvas.frames.max(first)
    });
    if let Some(last) = &mut end {
        form.number("Ends on", "", last, first..=MAX_FRAMES - 1);
    }
    if (first, end) != was {
        element.set_span([first, end.unwrap_or(MAX_FRAMES)], scene.start());
    }
    let haste = haste_to_arrive(form, element, scene);
    if let Kind::Stroke(stroke) = &mut element.kind {
        haste.into_iter().for_each(|haste| stroke.speed.change_all(|speed| (speed * haste).ceil()));
        form.number(
            "Draws on over",
            "The frames that the line takes to appear. At 0 it is whole from the start.",
            &mut stroke.draw_on,
            0.0..=10_000.0,
        );
    }
}

/// What to multiply a stroke's speed by, if the frame of its arrival was changed.
fn haste_to_arrive(form: &mut Form, element: &Element, scene: &Scene) -> Option<f64> {
    let first = element.span(scene.start())[0];
    let course = Course::all(element, first).into_iter().max_by(|a, b| a.length().total_cmp(&b.length()))?;
    let mut arrival = course.arrival(scene)?;
    let soonest = first + (course.stroke.draw_on.ceil() as i32).max(1);
    let help = "When its head reaches the end of the line. Changing it sets the speed.";
    form.number("Arrives on", help, &mut arrival, soonest..=soonest + 500)
        .then(|| course.haste_to_arrive_on(scene, arrival))
}
