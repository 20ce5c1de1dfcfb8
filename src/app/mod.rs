//! The window. Panels read the `Editor` and propose edits to it; the `Viewer` keeps the picture in step.

mod autosave;
mod bars;
pub mod bench;
mod canvas;
mod clipboard;
mod command;
mod course;
mod dialog;
mod document;
mod editor;
mod errand;
mod freezing;
mod inspector;
mod job;
mod notes;
mod notices;
mod options;
mod pad;
mod platform;
mod preferences;
mod sketch;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod toolbox;
mod tracing;
mod transport;
mod viewer;
mod widgets;

use std::error::Error;
use std::path::{Path, PathBuf};

use egui::{CentralPanel, Context, Frame, Margin, Panel, Ui, ViewportCommand};

use autosave::Autosave;
use canvas::Canvas;
use command::Keyboard;
use document::Document;
use editor::{Departure, Editor};
use inspector::{Inspector, Tab};
use preferences::{Folders, Preferences};
use timeline::Timeline;
use viewer::Viewer;

const FIRST_PRESET: &str = "dam-break";
const SMALLEST_WINDOW: [f32; 2] = [960.0, 600.0];

/// Opens the window on a scene file or a preset, and returns when it is closed.
pub fn run(file_or_preset: Option<PathBuf>) -> Result<(), Box<dyn Error>> {
    let document = Document::open(file_or_preset.as_deref().unwrap_or(Path::new(FIRST_PRESET)))?;
    if !platform::has_display() {
        return Err("there is no display to open a window on; `plash render SCENE -o OUT` needs none".into());
    }
    let tab = if file_or_preset.is_some() { Tab::Element } else { Tab::Start };
    let folders = Folders::of_user();
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("plash")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../packaging/plash.png"))?)
        .with_inner_size(Preferences::load(&folders).window)
        .with_min_inner_size(SMALLEST_WINDOW);
    let options = eframe::NativeOptions {
        viewport,
        event_loop_builder: Some(Box::new(platform::configure)),
        ..Default::default()
    };
    let create =
        |window: &eframe::CreationContext| Ok(Box::new(App::new(&window.egui_ctx, folders, document, tab)) as _);
    eframe::run_native("Plash", options, Box::new(create))
        .map_err(|cause| format!("the window can't be opened ({cause}); `plash render` needs no display").into())
}

struct App {
    editor: Editor,
    autosave: Autosave,
    viewer: Viewer,
    keyboard: Keyboard,
    canvas: Canvas,
    timeline: Timeline,
    inspector: Inspector,
    title: String,
}

impl App {
    fn new(ctx: &Context, folders: Folders, document: Document, tab: Tab) -> Self {
        theme::install(ctx);
        let mut editor = Editor::new(ctx, folders);
        editor.adopt(document);
        editor.tab = tab;
        editor.offer_recovery();
        Self {
            autosave: Autosave::start(&editor),
            viewer: Viewer::new(&editor),
            editor,
            keyboard: Keyboard::default(),
            canvas: Canvas::default(),
            timeline: Timeline::default(),
            inspector: Inspector::default(),
            title: String::new(),
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.take_input(&ctx);
        self.viewer.play(&mut self.editor);
        self.inspector.exporter.poll(&mut self.editor);
        self.show_panels(ui);
        dialog::show(&mut self.editor);
        self.settle(&ctx);
    }

    fn take_input(&mut self, ctx: &Context) {
        let editor = &mut self.editor;
        editor.is_covered = editor.dialog.is_some() || egui::Popup::is_any_open(ctx);
        for dropped in ctx.input(|input| input.raw.dropped_files.clone()) {
            editor.take_in(dropped.path());
        }
        self.keyboard.handle(editor);
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let Self { editor, viewer, .. } = self;
        let padded = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(theme::GAP as i8, 4));
        Panel::top("menus").frame(padded).show(ui, |ui| bars::menus(ui, editor));
        Panel::bottom("status")
            .frame(padded)
            .show(ui, |ui| bars::status(ui, editor, viewer, &mut self.inspector.exporter));
        Panel::left("tools")
            .frame(padded)
            .resizable(false)
            .exact_size(theme::TOOL_BUTTON + 2.0 * theme::GAP)
            .show(ui, |ui| bars::tools(ui, editor));

        let inspector = Panel::right("inspector").frame(padded).resizable(true).size_range(300.0..=520.0);
        let shown = inspector
            .default_size(editor.preferences.inspector_width)
            .show(ui, |ui| self.inspector.show(ui, editor, viewer));
        editor.preferences.inspector_width = shown.response.rect.width();

        let timeline = Panel::bottom("timeline")
            .frame(padded)
            .resizable(true)
            .size_range(130.0..=(0.7 * ui.available_height()).max(130.0));
        let shown = timeline
            .default_size(editor.preferences.timeline_height)
            .show(ui, |ui| self.timeline.show(ui, editor, viewer));
        editor.preferences.timeline_height = shown.response.rect.height();

        Panel::top("options").frame(padded).show(ui, |ui| options::show(ui, editor));
        CentralPanel::no_frame()
            .frame(Frame::new().fill(theme::WELL))
            .show(ui, |ui| self.canvas.show(ui, editor, viewer));
    }

    /// Whatever was proposed while the pen was down becomes one undo step when it lifts.
    fn settle(&mut self, ctx: &Context) {
        let editor = &mut self.editor;
        if !ctx.input(|input| input.pointer.any_down()) {
            editor.is_cancelled = false;
            if editor.document.history.commit() {
                ctx.request_repaint();
            }
            self.autosave.follow(editor);
            editor.poll_errand();
        }
        editor.forget_the_removed();
        editor.preferences.window = (ctx.content_rect().size() * ctx.zoom_factor()).into();
        self.keyboard.was_typing = ctx.text_edit_focused();
        let title = format!("{} – Plash", editor.document.title());
        if self.title != title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// Unlike `ui`, this runs while the window is minimised too.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        let editor = &mut self.editor;
        if ctx.input(|input| input.viewport().close_requested()) && !editor.may_quit && editor.document.is_unsaved() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            editor.ask_to(Departure::Quit);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.autosave.follow(&mut self.editor);
        self.autosave.finish();
        self.inspector.exporter.stop();
        self.editor.errand.stop();
        if let Err(error) = self.editor.preferences.save(&self.editor.folders) {
            eprintln!("The layout can't be kept: {error}");
        }
    }
}
