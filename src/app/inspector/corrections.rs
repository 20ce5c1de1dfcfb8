//! The settings of the selected correction.

use crate::app::commands::Command;
use crate::app::session::corrections::CorrectionId;
use crate::app::session::workspace::Tool;
use crate::app::tools::correcting;
use crate::app::viewer::Viewer;
use crate::app::widgets;
use crate::app::widgets::form::Form;
use crate::scene::Scene;
use crate::scene::channel::COORDINATE;
use crate::scene::notes::correction::Correction;
use crate::scene::notes::paint::{self, Paint, PaintKind};
use crate::scene::notes::sculpt::{self, Sculpt, SculptKind};

pub fn show(form: &mut Form, scene: &mut Scene, viewer: &Viewer) {
    let Some(id) = form.session.selection.correction.filter(|id| id.get(scene).is_some()) else {
        return introduce(form, scene, viewer);
    };
    form.heading(&format!("Correction: {}", id.title(scene)));
    if let Some(notice) = id.stale_notice(scene).filter(|_| viewer.is_correction_stale(id)) {
        form.warning(&(widgets::in_sentence(&notice) + "."));
    }
    timing(form, scene, id, viewer);
    match id {
        CorrectionId::Sculpt(index) => sculpted(form, &mut scene.notes.sculpts[index]),
        CorrectionId::Paint(index) => painted(form, &mut scene.notes.paint[index]),
    }
    match form.buttons("", "", &["Go to its frame", "Delete it"]) {
        Some(0) => form.request(correcting::go_to(id, form.session)),
        Some(_) => form.request(id.delete()),
        None => {}
    }
}

/// With none selected: the way to make one, and to any that is stale.
fn introduce(form: &mut Form, scene: &Scene, viewer: &Viewer) {
    form.heading("Corrections");
    let help = "Each correction gets a row in the dope sheet.";
    let rows = [
        ("Reshape", [Tool::GRAB, Tool::SHAPE], ["Grab…", "Brush…"]),
        ("Draw on it", [Tool::EDGE, Tool::PAINT], ["Edge…", "Paint…"]),
    ];
    for (label, tools, names) in rows {
        if let Some(clicked) = form.buttons(label, help, &names) {
            form.request(Command::Tool(tools[clicked]).action());
        }
    }
    for id in CorrectionId::all(scene).filter(|&id| viewer.is_correction_stale(id)) {
        let label = format!("{}: stale", widgets::in_sentence(&id.title(scene)));
        let why = widgets::in_sentence(&id.stale_notice(scene).unwrap_or_default()) + ".";
        match form.buttons(&label, &why, &["Go to it", "Delete it"]) {
            Some(0) => form.request(correcting::go_to(id, form.session)),
            Some(_) => form.request(id.delete()),
            None => {}
        }
    }
}

fn timing(form: &mut Form, scene: &mut Scene, id: CorrectionId, viewer: &Viewer) {
    let (mut frame, frames) = (id.get(scene).map_or(0, |it| it.frame), scene.start()..=scene.canvas.frames);
    let help = "Where it is at full strength. It stays on the same material when this is changed.";
    if form.number("Its frame", help, &mut frame, frames) {
        id.move_to(scene, frame, &viewer.records_simulated());
    }
    let names = scene.materials.iter().map(|it| (Some(it.name.clone()), it.name.clone()));
    let materials = Vec::from_iter([(None, "Any".into())].into_iter().chain(names));
    let Some(Correction { before, after, muted, material, .. }) = id.get_mut(scene) else { return };
    form.number("Ease in", "The frames over which it comes.", before, 0..=Correction::LONGEST_EASE);
    form.number("Ease out", "The frames over which it goes.", after, 0..=Correction::LONGEST_EASE);
    form.switch("Muted", "Leaves it out of the picture.", muted);
    if materials.len() > 2 {
        form.choice("Acts on", "The only material that it changes.", material, &materials);
    }
}

fn sculpted(form: &mut Form, sculpt: &mut Sculpt) {
    form.dial(sculpt::RADIUS, &mut sculpt.radius);
    match sculpt.kind {
        SculptKind::Grab => {
            form.dial(sculpt::SOFTNESS, &mut sculpt.softness);
            form.numbers("Move", "Across and down, in pixels.", sculpt.by.each_mut(), COORDINATE);
            form.dial(sculpt::TURN, &mut sculpt.turn);
            form.dial(sculpt::SCALE, &mut sculpt.scale);
            form.dial(sculpt::BEND, &mut sculpt.bend);
        }
        SculptKind::Swell | SculptKind::Thin | SculptKind::Smooth => {
            let kinds = [SculptKind::Swell, SculptKind::Thin, SculptKind::Smooth];
            form.choice("Brush", "", &mut sculpt.kind, &kinds.map(|kind| (kind, widgets::in_sentence(kind.name()))));
            form.dial(sculpt::STRENGTH, &mut sculpt.strength);
        }
        SculptKind::Edge => {}
    }
}

fn painted(form: &mut Form, paint: &mut Paint) {
    let kinds = PaintKind::ALL.map(|kind| (kind, widgets::in_sentence(kind.name())));
    if form.choice("Marks", "", &mut paint.kind, &kinds) && !paint.kind.is_strewn() {
        paint.amount = 1.0;
    }
    form.dial(paint::RADIUS, &mut paint.radius);
    if !paint.rub_out {
        form.dial(paint::SIZE, &mut paint.size);
        if paint.kind.is_strewn() {
            form.dial(paint::AMOUNT, &mut paint.amount);
        }
        form.number("Seed", "Another number gives other marks along the same stroke.", &mut paint.seed, 0..=u32::MAX);
    }
}
