//! The window: it lays the panels out, and applies their actions to the session.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{CentralPanel, Context, Frame, Margin, Panel, Ui, ViewportCommand};

use super::canvas::{self, Canvas};
use super::commands::Keyboard;
use super::dialogs::Dialogs;
use super::inspector::Inspector;
use super::session::document::Document;
use super::session::files::AfterClose;
use super::session::notices::Topic;
use super::session::preferences::{Folders, Preferences};
use super::session::workspace::Tab;
use super::session::{Action, Session, WindowRequest};
use super::timeline::Timeline;
use super::viewer::Viewer;
use super::widgets::{self, theme};
use super::{bars, platform};

const FIRST_PRESET: &str = "lake-dive";
const SMALLEST_WINDOW: [f32; 2] = [960.0, 600.0];
const INSPECTOR_WIDTHS: std::ops::RangeInclusive<f32> = 300.0..=520.0;
const LOWEST_TIMELINE: f32 = 130.0;

/// Opens the window on a scene file or a preset, and returns when it is closed.
pub fn run(file_or_preset: Option<PathBuf>) -> Result<(), Box<dyn Error>> {
    let document = Document::open(file_or_preset.as_deref().unwrap_or(Path::new(FIRST_PRESET)))?;
    if !platform::has_display() {
        return Err("there is no display to open a window on; `plash render SCENE -o OUT` needs none".into());
    }
    let tab = if file_or_preset.is_some() { Tab::Element } else { Tab::Library };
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
    let create = |window: &eframe::CreationContext| {
        let dialogs = Dialogs::new(Some(rfd::FileDialog::new().set_parent(window)));
        Ok(Box::new(App { dialogs, ..App::new(&window.egui_ctx, folders, document, tab) }) as _)
    };
    eframe::run_native("Plash", options, Box::new(create))
        .map_err(|cause| format!("the window can't be opened ({cause}); `plash render` needs no display").into())
}

pub struct App {
    pub session: Session,
    pub view: DocumentView,
    pub title: String,
    keyboard: Keyboard,
    inspector: Inspector,
    dialogs: Dialogs,
}

/// What shows one document. It is dropped with the document, and so are its gestures and its background work.
pub struct DocumentView {
    serial: u64,
    pub viewer: Viewer,
    /// While effects are open, those of the scenes further out, from the whole scene's. They keep their takes.
    pub outer: Vec<Viewer>,
    pub timeline: Timeline,
    canvas: Canvas,
}

impl DocumentView {
    fn new(ctx: &Context, session: &Session) -> Self {
        let (serial, viewer) = (session.document.serial, Viewer::new(ctx, session));
        Self { serial, viewer, outer: Vec::new(), timeline: Timeline::default(), canvas: Canvas::default() }
    }

    /// Goes in and out of effects with the session.
    fn follow_levels(&mut self, ctx: &Context, session: &Session) {
        let depth = session.levels().len();
        if depth != self.outer.len() {
            self.timeline = Timeline::default();
        }
        if let Some(viewer) = self.outer.drain(depth.min(self.outer.len())..).next() {
            self.viewer = viewer;
        }
        while self.outer.len() < depth {
            self.outer.push(std::mem::replace(&mut self.viewer, Viewer::new(ctx, session)));
        }
    }
}

impl App {
    pub fn new(ctx: &Context, folders: Folders, document: Document, tab: Tab) -> Self {
        theme::install(ctx);
        let window = ctx.clone();
        let mut session = Session::new(document, folders, Arc::new(move || window.request_repaint()));
        session.apply(Action::ShowTab(tab));
        Self {
            view: DocumentView::new(ctx, &session),
            session,
            title: String::new(),
            keyboard: Keyboard::default(),
            inspector: Inspector::default(),
            dialogs: Dialogs::new(None),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        self.read_input(ctx);
        self.play(ctx);
        self.show_panels(ui);
        CentralPanel::no_frame().frame(Frame::new().fill(theme::WELL)).show(ui, |ui| self.show_canvas(ui));
        let answers = self.dialogs.show(ctx, &self.session);
        self.apply(ctx, answers);
        self.finish_pass(ctx);
    }

    pub fn apply(&mut self, ctx: &Context, actions: Vec<Action>) {
        if !actions.is_empty() {
            self.session.apply(actions);
            // The panels that came before have yet to show the result.
            ctx.request_repaint();
        }
        if self.view.serial != self.session.document.serial {
            self.view = DocumentView::new(ctx, &self.session);
        }
        self.view.follow_levels(ctx, &self.session);
    }

    fn read_input(&mut self, ctx: &Context) {
        widgets::set_covered(ctx, self.session.dialog.is_some() || egui::Popup::is_any_open(ctx));
        let dropped = ctx.input(|input| input.raw.dropped_files.clone());
        let mut actions = Vec::from_iter(dropped.iter().map(|file| Action::DropFile(file.path().into())));
        // Missing files are put back in another program.
        if ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.view.viewer.check_files();
            actions.push(Action::CheckFiles);
        }
        actions.extend(self.keyboard.read(ctx));
        self.apply(ctx, actions);
    }

    fn play(&mut self, ctx: &Context) {
        let viewer = &mut self.view.viewer;
        viewer.collect(ctx, &self.session);
        if let Some(seconds) = self.session.tick(ctx.time(), |position| viewer.is_ready(position)) {
            ctx.request_repaint_after_secs(seconds as f32);
        }
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let toolbar = Panel::left("tools").resizable(false).exact_size(theme::TOOL_BUTTON + 2.0 * theme::GAP);
        self.panel(ui, Panel::top("menus"), |app, ui| bars::menu::show(ui, &app.session));
        self.panel(ui, Panel::bottom("status"), |app, ui| bars::status::show(ui, &app.session, &app.view.viewer));
        self.panel(ui, toolbar, |app, ui| bars::toolbar(ui, &app.session));

        let inspector = Panel::right("inspector").resizable(true).size_range(INSPECTOR_WIDTHS);
        let inspector = inspector.default_size(self.session.preferences.inspector_width);
        let size = self.panel(ui, inspector, |app, ui| app.inspector.show(ui, &app.session, &app.view.viewer));
        self.session.preferences.inspector_width = size.x;

        let heights = LOWEST_TIMELINE..=(0.7 * ui.available_height()).max(LOWEST_TIMELINE);
        let timeline = Panel::bottom("timeline").resizable(true).size_range(heights);
        let timeline = timeline.default_size(self.session.preferences.timeline_height);
        let size = self.panel(ui, timeline, |app, ui| app.view.timeline.show(ui, &app.session, &app.view.viewer));
        self.session.preferences.timeline_height = size.y;

        self.panel(ui, Panel::top("options"), |app, ui| bars::options::show(ui, &app.session));
        let palette = Panel::left("materials").resizable(false).exact_size(bars::materials::WIDTH);
        self.panel(ui, palette, |app, ui| bars::materials::show(ui, &app.session));
    }

    /// Shows a panel, applies its actions, and returns its size.
    fn panel(&mut self, ui: &mut Ui, panel: Panel, show: fn(&mut Self, &mut Ui) -> Vec<Action>) -> egui::Vec2 {
        let padded = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(theme::GAP as i8, 4));
        let shown = panel.frame(padded).show(ui, |ui| show(self, ui));
        self.apply(ui.ctx(), shown.inner);
        shown.response.rect.size()
    }

    /// The pen's actions are applied before anything is painted, so that a line is drawn in the pass that brings it.
    fn show_canvas(&mut self, ui: &mut Ui) {
        let (ctx, area) = (&ui.ctx().clone(), ui.available_rect_before_wrap());
        let actions = self.view.canvas.read_input(ui, area, &self.session);
        self.apply(ctx, actions);
        self.view.viewer.update(ctx, &self.session);
        self.session.apply(Action::SetWarnings(Topic::Canvas, self.view.viewer.warnings()));
        self.session.apply(Action::SetRecordShown(self.view.viewer.record_shown(&self.session)));
        self.session.apply(Action::SetFootprints(self.view.viewer.footprints()));
        self.view.outer.iter_mut().take(1).for_each(|shot| shot.update_backdrop(ctx, &self.session));

        let backdrop = self.view.outer.first().and_then(Viewer::backdrop);
        self.view.canvas.paint(ui, area, &self.session, &self.view.viewer, backdrop);
        let mut actions = canvas::breadcrumb::show(ctx, area, &self.session);
        actions.extend(canvas::notices::show(ctx, area, &self.session));
        self.apply(ctx, actions);
    }

    fn finish_pass(&mut self, ctx: &Context) {
        if !widgets::is_pen_down(ctx) && self.session.settle(self.view.viewer.worker()) {
            ctx.request_repaint();
        }
        self.pass_on_requests(ctx);
        self.session.preferences.window = (ctx.content_rect().size() * ctx.zoom_factor()).into();
        self.keyboard.was_typing = ctx.text_edit_focused();
        let title = format!("{} – Plash", self.session.document.title());
        if self.title != title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn pass_on_requests(&mut self, ctx: &Context) {
        for request in self.session.take_requests() {
            match request {
                WindowRequest::CopyText(text) => ctx.copy_text(text),
                WindowRequest::ReadClipboard => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
                WindowRequest::Close => ctx.send_viewport_cmd(ViewportCommand::Close),
            }
        }
    }
}

impl eframe::App for App {
    /// Unlike `ui`, this runs while the window is minimised too.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        let is_closing = ctx.input(|input| input.viewport().close_requested());
        if is_closing && !self.session.host.is_quitting && self.session.document.is_unsaved() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.apply(ctx, Action::Close(AfterClose::Quit).into());
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if let Err(error) = self.session.shut_down() {
            eprintln!("The layout can't be kept: {error}");
        }
    }
}
