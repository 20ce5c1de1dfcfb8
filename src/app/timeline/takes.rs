//! A strip of the same shot with other seeds, on the frame where the playhead rests.

use egui::{ColorImage, TextureHandle, TextureOptions, Ui, vec2};

use crate::app::editor::Editor;
use crate::app::job::Job;
use crate::app::theme::{self, Icon};
use crate::app::viewer::{Viewer, thumbnail};
use crate::app::widgets;
use crate::scene::{Frame, Scene};

const COUNT: usize = 5;

#[derive(Default)]
pub struct Takes {
    /// The scene with the first seed of the strip, and the frame, that the pictures are of.
    subject: Option<(Scene, Frame)>,
    first_seed: Option<u64>,
    pub pictures: [Option<TextureHandle>; COUNT],
    job: Option<Job<(usize, ColorImage)>>,
}

impl Takes {
    /// Stops working while another pane is shown.
    pub fn rest(&mut self) {
        self.first_seed = None;
        if self.job.take().is_some() {
            self.subject = None;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, viewer: &Viewer) {
        let chosen = editor.settled().world.seed;
        let first_seed = *self.first_seed.get_or_insert(chosen - chosen.saturating_sub(1) % COUNT as u64);
        self.develop(editor, viewer, first_seed);
        ui.horizontal(|ui| {
            for (icon, name, step) in [(Icon::ChevronLeft, "Earlier takes", -1), (Icon::ChevronRight, "More takes", 1)] {
                if widgets::small_button(ui, icon, name, false).clicked() {
                    self.first_seed = Some(first_seed.saturating_add_signed(step * COUNT as i64).max(1));
                }
            }
            let frame = self.subject.as_ref().map_or(editor.transport.frame, |&(_, frame)| frame);
            ui.weak(format!("The same shot with other seeds, on frame {frame}. Stop on another frame to compare there, and click one to use it."));
        });
        let size = vec2(
            (ui.available_width() + theme::GAP) / COUNT as f32 - theme::GAP - 0.1,
            ui.available_height().max(theme::ROW),
        );
        ui.horizontal(|ui| {
            for (index, picture) in self.pictures.iter().enumerate() {
                let seed = first_seed.wrapping_add(index as u64);
                if thumbnail::card(ui, size, &format!("Take {seed}"), picture.as_ref(), seed == chosen).clicked() {
                    editor.apply("Choose a take", |scene| scene.world.seed = seed);
                }
            }
        });
    }

    fn develop(&mut self, editor: &mut Editor, viewer: &Viewer, first_seed: u64) {
        for news in Job::collect(&mut self.job) {
            match news {
                Ok((index, picture)) => {
                    self.pictures[index] = Some(editor.ctx.load_texture("take", picture, TextureOptions::LINEAR))
                }
                Err(cause) => editor.notices.warn(format!("A take can't be shown: {cause}")),
            }
        }
        let mut scene = Scene::clone(&editor.auditioned(&editor.settled()));
        (scene.world.seed, scene.frozen) = (first_seed, None);
        let kept_frame = self.subject.as_ref().map(|&(_, frame)| frame).filter(|_| editor.transport.playing);
        let frame = kept_frame.unwrap_or(editor.transport.frame).max(scene.start());
        let is_scrubbing = editor.ctx.input(|input| input.pointer.any_down());
        let subject = Some((scene.clone(), frame));
        if self.subject == subject || is_scrubbing {
            return;
        }
        (self.job, self.pictures, self.subject) = (None, Default::default(), None);
        if !viewer.is_noticeably_stale(editor) {
            self.subject = subject;
            self.job = Some(Job::spawn(&editor.ctx, move |outbox| {
                for index in 0..COUNT {
                    scene.world.seed = first_seed.wrapping_add(index as u64);
                    outbox.send((
                        index,
                        thumbnail::to_egui(&thumbnail::render(scene.clone(), frame, || outbox.is_cancelled())?),
                    ));
                }
                Ok(())
            }));
        }
    }
}
