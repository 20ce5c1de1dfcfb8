//! The cards' pictures. They are made one at a time, for the cards that are in view, while the canvas is idle.

use std::sync::{Arc, Weak};

use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use super::film::{Film, Order};
use crate::app::job::Job;
use crate::app::session::Session;
use crate::app::session::library::Entry;
use crate::app::viewer::{Viewer, thumbnail};
use crate::scene::Scene;

#[derive(Clone, Copy, PartialEq)]
pub enum Shelf {
    BuiltIn,
    Scene,
    Own,
    Presets,
}

#[derive(Default)]
pub struct Thumbnails {
    made: Vec<Thumbnail>,
    /// By the cards of this pass, with that of the card under the pen first.
    wanted: Vec<Order>,
    job: Option<Job<(Vec<ColorImage>, usize)>>,
    making: Option<Order>,
}

struct Thumbnail {
    /// It goes when its entry does.
    scene: Weak<Scene>,
    /// Whether it is a preset's film, which is large, and so is kept only until the next.
    is_passing: bool,
    moves: bool,
    /// Empty if it failed.
    pictures: Vec<TextureHandle>,
    poster: usize,
    seconds_each: f64,
    hovered_since: Option<f64>,
}

impl Thumbnails {
    pub fn collect(&mut self, ctx: &Context) {
        self.made.retain(|made| made.scene.strong_count() > 0);
        let (Some(result), Some(order)) = (Job::collect(&mut self.job).pop(), &self.making) else { return };
        let (pictures, poster) = result.unwrap_or_default();
        let is_passing = order.moves && order.shelf == Shelf::Presets;
        self.made.retain(|made| !(is_passing && made.is_passing));
        let upload = |picture| ctx.load_texture("thumbnail", picture, TextureOptions::LINEAR);
        self.made.push(Thumbnail {
            scene: Arc::downgrade(&order.entry.scene),
            is_passing,
            moves: order.moves,
            pictures: pictures.into_iter().map(upload).collect(),
            poster,
            seconds_each: order.seconds_each(),
            hovered_since: None,
        });
    }

    /// What a card shows now: its poster, or while the pen is over it, its film.
    pub fn picture(&mut self, ctx: &Context, entry: &Entry, shelf: Shelf, is_hovered: bool) -> Option<TextureHandle> {
        let find =
            |moves| self.made.iter().position(|it| it.scene.as_ptr() == Arc::as_ptr(&entry.scene) && it.moves == moves);
        // An effect's poster is the fullest frame of its film. A preset is too slow to film until it is asked for.
        let (poster, film) = (find(shelf != Shelf::Presets), find(true));
        if poster.is_none() || (is_hovered && film.is_none()) {
            let order = Order { entry: entry.clone(), shelf, moves: poster.is_some() || shelf != Shelf::Presets };
            self.wanted.insert(if is_hovered { 0 } else { self.wanted.len() }, order);
        }
        if let Some(film) = film.map(|index| &mut self.made[index]).filter(|film| !film.pictures.is_empty()) {
            film.hovered_since = is_hovered.then(|| film.hovered_since.unwrap_or(ctx.time()));
            if let Some(since) = film.hovered_since {
                ctx.request_repaint_after_secs(film.seconds_each as f32);
                return Some(
                    film.pictures[((ctx.time() - since) / film.seconds_each) as usize % film.pictures.len()].clone(),
                );
            }
        }
        let poster = &self.made[poster?];
        poster.pictures.get(poster.poster).cloned()
    }

    /// Call it after the cards.
    pub fn start_next(&mut self, session: &Session, viewer: &Viewer) {
        let (wanted, cache) = (std::mem::take(&mut self.wanted), session.host.folders.cache.clone());
        // The pen has left the preset, or an edit has changed the effect.
        let is_wanted = |order: &Order| wanted.iter().any(|it| it.is(order));
        if self.job.is_some() && self.making.as_ref().is_some_and(|order| is_wanted(order) || !order.moves) {
            return;
        }
        // Simulating one would slow the shot that is being watched.
        let is_due =
            |order: &&Order| !viewer.is_simulating() || order.file(cache.as_deref()).is_some_and(|file| file.exists());
        self.making = wanted.iter().find(is_due).cloned();
        self.job = self.making.clone().map(|order| {
            Job::spawn(&session.host.wake, move |outbox| {
                let Film { pictures, poster } = order.film(cache.as_deref(), || outbox.is_cancelled())?;
                outbox.send((pictures.iter().map(thumbnail::to_egui).collect(), poster));
                Ok(())
            })
        });
    }
}
