//! A strip of the same shot with other seeds, on the frame where the playhead rests.

use std::sync::Arc;

use egui::{ColorImage, TextureHandle, TextureOptions, Ui, vec2};

use crate::app::job::Job;
use crate::app::session::notices::Topic;
use crate::app::session::{Action, Session};
use crate::app::viewer::{Viewer, thumbnail};
use crate::app::widgets;
use crate::app::widgets::theme::{self, Icon};
use crate::scene::{Frame, Scene};

const COUNT: usize = 5;

/// What the pictures are of.
struct Subject {
    /// The canvas's scene, when it was last compared.
    source: Arc<Scene>,
    /// That, with the first seed of the strip.
    scene: Scene,
    frame: Frame,
}

#[derive(Default)]
pub struct Takes {
    subject: Option<Subject>,
    first_seed: Option<u64>,
    pub pictures: [Option<TextureHandle>; COUNT],
    job: Option<Job<(usize, ColorImage)>>,
}

impl Takes {
    /// Stops working while another pane is shown.
    pub fn stop(&mut self) {
        self.first_seed = None;
        if self.job.take().is_some() {
            self.subject = None;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, viewer: &Viewer) -> Vec<Action> {
        let chosen = session.settled().world.seed;
        let first_seed = *self.first_seed.get_or_insert(chosen - chosen.saturating_sub(1) % COUNT as u64);
        let mut actions = Vec::new();
        for rendered in Job::collect(&mut self.job) {
            match rendered {
                Ok((index, picture)) => {
                    self.pictures[index] = Some(ui.ctx().load_texture("take", picture, TextureOptions::LINEAR))
                }
                Err(cause) => actions.push(Action::warn(Topic::Variations, format!("A take can't be shown: {cause}"))),
            }
        }
        // While the playhead is dragged, each frame's pictures would be thrown away.
        if !widgets::is_pen_down(ui.ctx()) {
            actions.extend(self.follow(session, viewer, first_seed));
        }
        ui.horizontal(|ui| {
            for (icon, name, step) in [(Icon::ChevronLeft, "Earlier takes", -1), (Icon::ChevronRight, "More takes", 1)] {
                if widgets::small_button(ui, icon, name, false).clicked() {
                    self.first_seed = Some(first_seed.saturating_add_signed(step * COUNT as i64).max(1));
                }
            }
            let frame = self.subject.as_ref().map_or(session.frame(), |subject| subject.frame);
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
                    actions.push(Action::edit("Choose a take", move |scene| scene.world.seed = seed));
                }
            }
        });
        actions
    }

    /// Starts on new pictures if their subject has changed.
    fn follow(&mut self, session: &Session, viewer: &Viewer, first_seed: u64) -> Option<Action> {
        let source = viewer.simulated_scene();
        let kept_frame = self.subject.as_ref().map(|subject| subject.frame).filter(|_| session.transport.playing);
        let frame = kept_frame.unwrap_or(session.frame()).max(source.start());
        let reseeded = || {
            let mut scene = Scene::clone(source);
            (scene.world.seed, scene.frozen) = (first_seed, None);
            scene
        };
        if let Some(subject) = &mut self.subject
            && (subject.frame, subject.scene.world.seed) == (frame, first_seed)
            && (Arc::ptr_eq(&subject.source, source) || subject.scene == reseeded())
        {
            subject.source = source.clone();
            return None;
        }
        (self.job, self.pictures, self.subject) = (None, Default::default(), None);
        if viewer.is_catching_up {
            return None;
        }
        let mut scene = reseeded();
        self.subject = Some(Subject { source: source.clone(), scene: scene.clone(), frame });
        self.job = Some(Job::spawn(&session.host.wake, move |outbox| {
            for index in 0..COUNT {
                scene.world.seed = first_seed.wrapping_add(index as u64);
                let picture = thumbnail::render(scene.clone(), frame, || outbox.is_cancelled())?;
                outbox.send((index, thumbnail::to_egui(&picture)));
            }
            Ok(())
        }));
        Some(Action::SetWarnings(Topic::Variations, Vec::new()))
    }
}
