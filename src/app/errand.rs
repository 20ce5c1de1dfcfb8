//! Slow work that ends in an edit, such as freezing. The animator works on meanwhile.

use egui::Ui;

use super::editor::Editor;
use super::job::{Job, Outcome};
use super::theme::{self, Icon};
use super::widgets;
use crate::export::Watcher;

/// What to do with the result, back on the window's thread.
pub type Finish = Box<dyn FnOnce(&mut Editor) + Send>;

enum News {
    Progress(f32),
    Done(Finish),
}

/// One runs at a time.
#[derive(Default)]
pub struct Errand {
    job: Option<Job<News>>,
    doing: &'static str,
    progress: f32,
}

impl Errand {
    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// For when the window closes: no half-written file is left behind.
    pub fn stop(&mut self) {
        self.job.take().into_iter().for_each(Job::wind_up);
    }

    /// For a row that is laid out from the right.
    pub fn show_progress(&mut self, ui: &mut Ui) {
        if self.is_running() {
            if widgets::small_button(ui, Icon::X, &format!("Cancel {}", self.doing.to_lowercase()), false).clicked() {
                self.job = None;
            }
            let bar =
                egui::ProgressBar::new(self.progress).text(format!("{} {:.0}%", self.doing, 100.0 * self.progress));
            ui.add(bar.desired_width(180.0).corner_radius(theme::RADIUS));
        }
    }
}

impl Editor {
    /// `doing` is such as "Freezing".
    pub fn start_errand(
        &mut self,
        doing: &'static str,
        work: impl FnOnce(Watcher) -> Outcome<Finish> + Send + 'static,
    ) {
        let job = Job::spawn(&self.ctx, move |outbox| {
            let progress = |share| outbox.send(News::Progress(share));
            outbox.send(News::Done(work(Watcher { progress: &progress, cancelled: &|| outbox.is_cancelled() })?));
            Ok(())
        });
        self.errand = Errand { job: Some(job), doing, progress: 0.0 };
    }

    /// Only while the pen is up, or its edit would cut a gesture in two.
    pub fn poll_errand(&mut self) {
        for news in Job::collect(&mut self.errand.job) {
            match news {
                Ok(News::Progress(share)) => self.errand.progress = share,
                Ok(News::Done(finish)) => {
                    self.errand.job = None;
                    finish(self);
                    self.ctx.request_repaint();
                }
                Err(cause) => self.notices.warn(format!("{} failed: {cause}", self.errand.doing)),
            }
        }
    }
}
