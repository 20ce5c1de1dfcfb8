//! The export's settings. They are kept in the scene, and the canvas previews them.

use std::path::{Path, PathBuf};

use egui::Ui;

use crate::app::session::document::{file_name, stem};
use crate::app::session::files::FileUse;
use crate::app::session::notices::Topic;
use crate::app::session::{Action, Session};
use crate::app::widgets::form::Form;
use crate::app::widgets::{self, in_words};
use crate::edit::keying::Keys;
use crate::export::Format;
use crate::scene::channel::{COORDINATE, Channels};
use crate::scene::clock::Clock;
use crate::scene::export::{Atlas, Export, Layout, SCALES};
use crate::scene::frames::Frames;
use crate::scene::keys::{Ease, pair};
use crate::scene::limits::MAX_SIDE;
use crate::scene::pass::ExportPass;
use crate::scene::{Canvas, Scene};

/// Says whether it was clicked.
pub fn button(ui: &mut Ui, session: &Session) -> bool {
    let name = if session.export.is_some() { "Exporting…" } else { "Export now" };
    let button = |ui: &mut Ui| ui.vertical_centered_justified(|ui| widgets::main_button(ui, name)).inner;
    ui.add_enabled_ui(session.export.is_none(), button).inner.clicked()
}

pub fn show(form: &mut Form, scene: &mut Scene) {
    if form.session.is_inside() {
        form.note("An export is of the whole shot. Here you can hold this effect's drawings, or loop it.");
        return timing(form, scene);
    }
    let format = file(form, scene);
    timing(form, scene);
    let passes = ExportPass::of(scene);
    picture(form, &mut scene.export, &scene.canvas, passes);
    if format == Format::Atlas {
        let centre = pair(scene.export.region(&scene.canvas).center().to_vec2());
        atlas(form, &mut scene.export.atlas, centre);
    }
}

fn file(form: &mut Form, scene: &mut Scene) -> Format {
    let output = form.session.document.output();
    let mut format = Format::of(&output).unwrap_or(Format::Png);
    let formats = Format::ALL.map(|format| (format, in_words(format.about())));
    if form.choice("Format", "Video needs ffmpeg.", &mut format, &formats) {
        scene.export.output = Some(renamed_for(format, &output));
    }
    if let Some(name) =
        form.text("File name", "Each # stands for one digit of the frame's number.", &file_name(&output))
    {
        let named = output.with_file_name(name);
        scene.export.output = Some(if Format::of(&named).is_some() {
            named
        } else {
            renamed_for(format, &named.with_added_extension("png"))
        });
    }
    let folder = output.parent().unwrap_or(&output);
    let shown = folder.strip_prefix(form.session.document.folder()).unwrap_or(folder).to_string_lossy();
    let shown = if shown.is_empty() { "Beside the scene" } else { &shown };
    if form.buttons("Folder", &folder.to_string_lossy(), &[shown]).is_some() {
        form.request(Action::ChooseFile(FileUse::Export(format)));
    }
    if format.is_sequence() {
        form.optional(
            "Renumber",
            "Otherwise each file has its frame's number.",
            &mut scene.export.start_number,
            || 1001,
        );
        if let Some(number) = &mut scene.export.start_number {
            form.number("First number", "", number, 0..=99_999_999);
        }
    }
    format
}

fn renamed_for(format: Format, output: &Path) -> PathBuf {
    let name = stem(output);
    let bare = if name.ends_with('#') { name.trim_end_matches('#').trim_end_matches(['.', '_', '-']) } else { &name };
    output.with_file_name(format!("{bare}{}.{}", if format.is_sequence() { ".####" } else { "" }, format.extension()))
}

fn timing(form: &mut Form, scene: &mut Scene) {
    form.heading("Time");
    let [first, last] = scene.play_range();
    let (frames, export) = (scene.exported_frames(), &mut scene.export);
    if let Some(typed) = form.text("Frames", "Such as 1-24, or 1,12,24.", &frames.to_string()) {
        match typed.parse::<Frames>() {
            Ok(frames) => export.frames = Some(frames),
            Err(refusal) => form.request(Action::warn(Topic::Edit, refusal)),
        }
    }
    if let Some(button) = form.buttons("", "", &["Whole shot", "Play range"]) {
        export.frames = (button == 1).then(|| Frames::between(first, last));
        form.mark_changed("Frames");
    }
    // A step holds whatever its ease, so it is shown, and keyed, as it acts.
    let hold = |export: &mut Export| {
        export.step.frames().into_iter().for_each(|frame| export.step.set_ease(frame, Ease::Hold))
    };
    hold(export);
    form.moment = form.session.moment_on(Clock::Output);
    form.channels(export.channels_mut());
    hold(export);
    export.step.change_all(|step| step.round());
    if form.switch("Seamless loop", "The frames become a cycle, which the canvas plays.", &mut export.looped)
        && export.looped
    {
        scene.timeline.play = export.frames.as_ref().map(|frames| [frames.first(), frames.last()]);
    }
}

fn picture(form: &mut Form, export: &mut Export, canvas: &Canvas, passes: Vec<ExportPass>) {
    let [width, height] = export.size(canvas);
    form.heading(&format!("Picture: {width} × {height}"));
    form.number("Scale", "Exported pixels to a canvas pixel.", &mut export.scale, SCALES);
    let whole = [0.0, 0.0, canvas.width.into(), canvas.height.into()];
    form.optional("Crop", "Drag its corners on the canvas.", &mut export.crop, || whole);
    if let Some([left, top, width, height]) = &mut export.crop {
        form.numbers("Crop from", "Its left and top.", [left, top], COORDINATE);
        form.numbers("Crop size", "Its width and height.", [width, height], 1.0..=*COORDINATE.end());
    }
    form.switch("Holdouts", "Obstacles cut holes, through which a painted set can show.", &mut export.holdouts);
    form.switch("Clear border", "Warn of frames on which the effect touches the edge.", &mut export.clear_border);
    form.row("Passes", "Each is written under a name of its own.", |ui| {
        let buttons = |ui: &mut egui::Ui| {
            passes
                .iter()
                .filter(|pass| {
                    let label = pass.effect().map_or_else(|| in_words(&pass.name()), String::from);
                    ui.add(egui::Button::new(label).selected(export.passes.contains(pass)))
                        .accessible_name(format!("Pass {}", pass.name()))
                        .clicked()
                })
                .last()
        };
        let Some(toggled) = ui.horizontal_wrapped(buttons).inner else { return false };
        export.passes =
            passes.iter().filter(|&pass| export.passes.contains(pass) != (pass == toggled)).cloned().collect();
        true
    });
}

fn atlas(form: &mut Form, atlas: &mut Atlas, centre: [f64; 2]) {
    form.heading("Atlas");
    let layouts = [(Layout::Packed, "Packed tightly"), (Layout::Grid, "A uniform grid")];
    form.choice("Layout", "", &mut atlas.layout, &layouts);
    let (mut padding, mut extrude) = (atlas.padding(), atlas.extrude());
    if form.number("Padding", "The clear gap between sprites, in pixels.", &mut padding, 0..=64) {
        atlas.padding = Some(padding);
    }
    if form.number("Extrude", "How far each sprite's edge is repeated outwards.", &mut extrude, 0..=64) {
        atlas.extrude = Some(extrude);
    }
    if atlas.layout == Layout::Grid {
        form.optional("Set columns", "Otherwise the sheet is as near square as it can be.", &mut atlas.columns, || 4);
        if let Some(columns) = &mut atlas.columns {
            form.number("Columns", "", columns, 1..=MAX_SIDE);
        }
    }
    form.optional("Own pivot", "The point that a game places. Drag it on the canvas.", &mut atlas.pivot, || centre);
    if let Some(pivot) = &mut atlas.pivot {
        form.numbers("Pivot", "", pivot.each_mut(), COORDINATE);
    }
    form.number("Largest side", "Of a sheet, in pixels.", &mut atlas.max_size, 1..=MAX_SIDE);
    form.switch("More sheets", "Go on to further sheets when one is full, rather than refuse.", &mut atlas.split);
}
