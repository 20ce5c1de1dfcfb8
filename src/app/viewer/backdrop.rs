//! The shot as it shows round an effect that is open.

use std::sync::Arc;

use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use super::frame_cache::{Request, Setup};
use super::{PICTURE_PARTS, Viewer, scale, window};
use crate::app::session::Session;
use crate::app::session::preview::Preview;
use crate::render::Records;
use crate::scene::Scene;
use crate::scene::clock::Clock;
use crate::scene::element::ElementId;
use crate::take::store::Demand;

/// How many pictures are drawn ahead of the one that is wanted, while the effect plays.
const AHEAD: i32 = 4;
/// It has one part in this many of the memory limit.
const MEMORY_PARTS: usize = 2;

#[derive(Default)]
pub struct Backdrop {
    /// The whole scene and the open placements, and the backdrop that was made of them.
    made: Option<(Arc<Scene>, Vec<ElementId>, Arc<Scene>)>,
    shown: Option<(Arc<ColorImage>, TextureHandle)>,
}

impl Backdrop {
    fn scene(&mut self, session: &Session) -> Arc<Scene> {
        let open = Vec::from_iter(session.levels().iter().map(|level| level.placement.clone()));
        self.made.take_if(|(whole, placements, _)| !Arc::ptr_eq(whole, session.whole()) || *placements != open);
        let preview = Preview { draft: session.preview.draft, ..Preview::default() };
        let make = || (session.whole().clone(), open, preview.of(&Arc::new(session.backdrop())));
        self.made.get_or_insert_with(make).2.clone()
    }
}

impl Viewer {
    /// In place of `collect` and `update`, for the whole scene's viewer while an effect is open. It keeps its take.
    pub fn update_backdrop(&mut self, ctx: &Context, session: &Session) {
        let (scene, frame) = (self.backdrop.scene(session), session.setting(0).frame);
        self.cache.collect(ctx, session);
        self.worker.set_scene(&scene);
        let is_new_loop = self.cycle.update(&session.host.wake, &self.worker, &scene);
        let scale = scale(ctx, session.viewport.of_shot().zoom, &scene);
        let setup = Setup { scene: scene.clone(), scale, clock: Clock::Output, is_clear: false };
        self.cache.set_up(setup, is_new_loop, |frame| self.cycle.covering(frame).map(|cycle| cycle.ends()));

        let last =
            (frame + AHEAD * i32::from(session.transport.playing)).min(scene.last_frame(Clock::Output)).max(frame);
        let [now, later] = [frame, last].map(|frame| window(&scene, Clock::Output, frame));
        let budget = (session.preferences.memory_megabytes << 20) / MEMORY_PARTS;
        let soon = *now.start().min(later.start())..=*now.end().max(later.end());
        self.worker.set_demand(Demand { now, soon, rest: None, budget: budget - budget / PICTURE_PARTS });
        let requests = Vec::from_iter((frame..=last).map(Request::Picture));
        self.cache.evict(&requests, self.cache.capacity_in(budget / PICTURE_PARTS));
        self.cache.request(&session.host.wake, &requests, |frame| match self.cycle.covering(frame) {
            Some(cycle) => Some(Records::looped(cycle)),
            None => self.worker.records(window(&scene, Clock::Output, frame)).map(Records::Take),
        });

        let is_new =
            |picture: &&Arc<ColorImage>| self.backdrop.shown.as_ref().is_none_or(|(old, _)| !Arc::ptr_eq(old, picture));
        if let Some(picture) = self.cache.picture(frame).filter(is_new).cloned() {
            self.backdrop.shown =
                Some((picture.clone(), ctx.load_texture("backdrop", picture, TextureOptions::LINEAR)));
        }
    }

    /// Until there is one, the picture that was on show when the effect was opened.
    pub fn backdrop(&self) -> Option<&TextureHandle> {
        self.backdrop.shown.as_ref().map(|(_, texture)| texture).or(self.picture())
    }

    #[cfg(test)]
    pub fn fresh_backdrop(&self, session: &Session) -> Option<Arc<ColorImage>> {
        self.cache.picture(session.setting(0).frame).cloned()
    }
}
