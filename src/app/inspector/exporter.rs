//! Runs an export in the background, with its progress and a way to cancel it.

use std::path::{Path, PathBuf};

use egui::Ui;

use crate::app::document::{Document, file_name};
use crate::app::editor::Editor;
use crate::app::job::Job;
use crate::app::theme::{self, Icon};
use crate::app::widgets;
use crate::assets::Pictures;
use crate::export::{self, ExportError, Report, Watcher, output};
use crate::scene::Scene;

enum News {
    Progress(f32),
    Done(Report),
    Cancelled,
}

#[derive(Default)]
pub struct Exporter {
    job: Option<Job<News>>,
    progress: f32,
}

pub fn output_of(scene: &Scene, document: &Document) -> PathBuf {
    scene.export.output.clone().unwrap_or_else(|| document.folder().join(output::default_path(&document.name)))
}

impl Exporter {
    /// Exports the scene as it is now, in final quality, while the animator works on.
    fn start(&mut self, editor: &mut Editor) {
        editor.commit();
        let (scene, anywhere) = (editor.settled(), Path::new(""));
        let output = output_of(&scene, &editor.document);
        self.progress = 0.0;
        self.job = Some(Job::spawn(&editor.ctx, move |outbox| {
            let pictures = Pictures::load(&scene, anywhere)?;
            let watcher =
                Watcher { progress: &|share| outbox.send(News::Progress(share)), cancelled: &|| outbox.is_cancelled() };
            match export::run(&export::Job { scene, pictures: &pictures, folder: anywhere }, &output, watcher) {
                Err(ExportError::Cancelled) => outbox.send(News::Cancelled),
                finished => outbox.send(News::Done(finished?)),
            }
            Ok(())
        }));
    }

    pub fn poll(&mut self, editor: &mut Editor) {
        for news in Job::collect(&mut self.job) {
            match news {
                Ok(News::Progress(share)) => self.progress = share,
                Ok(News::Done(report)) => announce(editor, report),
                Ok(News::Cancelled) => editor.notices.tell("The export was cancelled."),
                Err(cause) => editor.notices.warn(format!("The export failed: {cause}")),
            }
        }
    }

    /// For when the window closes: no half-written file is left behind.
    pub fn stop(&mut self) {
        self.job.take().into_iter().for_each(Job::wind_up);
    }

    pub fn show_button(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let name = if self.job.is_some() { "Exporting…" } else { "Export now" };
        let button = |ui: &mut Ui| ui.vertical_centered_justified(|ui| widgets::main_button(ui, name)).inner;
        if ui.add_enabled_ui(self.job.is_none(), button).inner.clicked() {
            self.start(editor);
        }
    }

    /// For a row that is laid out from the right.
    pub fn show_progress(&mut self, ui: &mut Ui) {
        let Some(job) = &self.job else { return };
        if widgets::small_button(ui, Icon::X, "Cancel the export", false).clicked() {
            job.cancel();
        }
        let bar = egui::ProgressBar::new(self.progress).text(format!("Exporting {:.0}%", 100.0 * self.progress));
        ui.add(bar.desired_width(180.0).corner_radius(theme::RADIUS));
    }
}

fn announce(editor: &mut Editor, report: Report) {
    match &report.files[..] {
        [file] => editor.notices.tell(format!("Exported {}", file.display())),
        [first, ..] => {
            editor.notices.tell(format!(
                "Exported {} files to {}",
                report.files.len(),
                first.parent().unwrap_or(first).display()
            ));
        }
        [] => {}
    }
    if let [first, ..] = &report.leftovers[..] {
        let (count, first) = (report.leftovers.len(), file_name(first));
        editor.notices.warn(format!("Left over from an earlier export, and not touched: {count}, from {first} on."));
    }
    if !report.notices.is_empty() {
        editor.notices.warn(report.notices.join("\n"));
    }
}
