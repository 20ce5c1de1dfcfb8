//! Finished pictures of frames, drawn and rasterised on another thread by the code that exports them.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use egui::{ColorImage, Context, TextureFilter, TextureHandle, TextureOptions};

use super::silhouette::silhouette;
use crate::app::command::Command;
use crate::app::editor::Editor;
use crate::app::job::{Job, Outbox};
use crate::assets::Pictures;
use crate::assets::reference::Footage;
use crate::export::border;
use crate::export::cel::{self, Plate, composite};
use crate::look::{self, Pass, View};
use crate::scene::clock::Clock;
use crate::scene::color::Color;
use crate::scene::difference::first_changed_picture;
use crate::scene::{Frame, Scene};
use crate::take::piece;
use crate::take::record::Record;

/// Pictures to a job. More would keep the records of frames that may never be shown.
const BATCH: usize = 6;
/// Zoomed in past the export's size, the canvas shows the export's pixels.
const SHARP: TextureOptions = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wish {
    Picture(Frame),
    Skin(Frame),
}

/// Everything but the records that a picture depends on.
#[derive(Clone, PartialEq)]
pub struct Setup {
    pub scene: Arc<Scene>,
    pub scale: f64,
    /// The clock that the wishes count frames on.
    pub clock: Clock,
}

/// What one picture is drawn from.
pub enum Stock {
    Take(Vec<Arc<Record>>),
    /// A loop is closed with what is hidden already left out.
    Loop(Vec<Arc<Record>>),
}

enum News {
    Print(Wish, Arc<ColorImage>),
    TouchesBorder(Frame),
    /// A file that the picture has to do without, and the command that relinks it.
    Missing(String, Option<Command>),
}

#[derive(Default)]
pub struct Prints {
    setup: Option<Setup>,
    pictures: HashMap<Frame, Arc<ColorImage>>,
    skins: HashMap<Frame, TextureHandle>,
    job: Option<Job<News>>,
    /// What the job was asked for; empty once the setup has changed under it.
    ordered: Vec<Wish>,
    /// Set when drawing failed, so that it isn't tried for ever.
    pub is_broken: bool,
    shown: Option<(Arc<ColorImage>, TextureHandle)>,
    reported: HashSet<String>,
    pub touching: HashSet<Frame>,
}

impl Prints {
    pub fn set_up(&mut self, setup: Setup, has_new_records: bool) {
        if has_new_records || self.setup.as_ref() != Some(&setup) {
            if self.setup.as_ref().is_none_or(|old| old.scene.reference != setup.scene.reference) {
                self.reported.clear();
            }
            let old = self.setup.as_ref().filter(|_| !has_new_records);
            self.forget_from(old.and_then(|old| old.first_changed(&setup)).unwrap_or(Frame::MIN));
            (self.setup, self.is_broken) = (Some(setup), false);
        }
    }

    pub fn forget_from(&mut self, first: Frame) {
        let spoiled = Vec::from_iter(self.pictures.extract_if(|&frame, _| frame >= first));
        // Freeing that many large blocks would hold up the window.
        if spoiled.len() > BATCH {
            std::thread::spawn(move || drop(spoiled));
        }
        self.skins.retain(|&frame, _| frame < first);
        self.touching.retain(|&frame| frame < first);
        self.ordered.clear();
    }

    pub fn collect(&mut self, editor: &mut Editor) {
        for news in Job::collect(&mut self.job) {
            match news {
                Ok(News::Print(wish, image)) => match (wish, self.ordered.contains(&wish)) {
                    (Wish::Picture(frame), true) => _ = self.pictures.insert(frame, image),
                    (Wish::Skin(frame), true) => {
                        self.skins.insert(frame, editor.ctx.load_texture("skin", image, TextureOptions::LINEAR));
                    }
                    // Already out of date, but nearer to a dial that is being dragged than what is on show.
                    (Wish::Picture(frame), false) if frame == editor.transport.position() => self.upload(editor, image),
                    _ => {}
                },
                Ok(News::TouchesBorder(frame)) => {
                    self.touching.extend(self.ordered.contains(&Wish::Picture(frame)).then_some(frame));
                }
                Ok(News::Missing(message, _)) if !self.reported.insert(message.clone()) => {}
                Ok(News::Missing(message, Some(relink))) => editor.notices.offer(message, "Relink…", relink),
                Ok(News::Missing(message, None)) => editor.notices.warn(message),
                Err(message) => {
                    self.is_broken = !self.ordered.is_empty();
                    editor.notices.warn(format!("The frame can't be drawn: {message}"));
                }
            }
        }
    }

    fn is_granted(&self, wish: Wish) -> bool {
        match wish {
            Wish::Picture(frame) => self.has(frame),
            Wish::Skin(frame) => self.skins.contains_key(&frame),
        }
    }

    /// Starts on the first of `wishes` that are lacking and whose records there are.
    pub fn order(&mut self, ctx: &Context, wishes: &[Wish], records: impl Fn(Frame) -> Option<Stock>) {
        let lacking = wishes.iter().copied().filter(|&wish| !self.is_granted(wish));
        let with_records = |wish @ (Wish::Picture(frame) | Wish::Skin(frame))| Some((wish, records(frame)?));
        let batch: Vec<_> = lacking.take(BATCH).filter_map(with_records).collect();
        let (Some(setup), Some((first, _)), false) = (self.setup.clone(), batch.first(), self.is_broken) else {
            return;
        };
        match &self.job {
            Some(job) if !self.ordered.contains(first) => job.cancel(),
            Some(_) => {}
            None => {
                self.ordered = batch.iter().map(|&(wish, _)| wish).collect();
                self.job = Some(Job::spawn(ctx, move |outbox| {
                    setup.print(batch, outbox);
                    Ok(())
                }));
            }
        }
    }

    /// How many pictures fit in `bytes`.
    pub fn room_in(&self, bytes: usize) -> usize {
        let pixels = self.setup.as_ref().map_or(1.0, |setup| setup.scene.canvas.bounds().area() * setup.scale.powi(2));
        (bytes / (4 * pixels as usize).max(1)).clamp(2, 2000)
    }

    /// Makes room, by dropping pictures that aren't wished for.
    pub fn keep_for(&mut self, wishes: &[Wish], room: usize) {
        self.skins.retain(|&frame, _| wishes.contains(&Wish::Skin(frame)));
        let excess = self.pictures.len().saturating_sub(room);
        self.pictures.extract_if(|&frame, _| !wishes.contains(&Wish::Picture(frame))).take(excess).for_each(drop);
    }

    /// Puts up the picture of the playhead's frame, and says whether there is one.
    pub fn show(&mut self, editor: &Editor) -> bool {
        let picture = self.pictures.get(&editor.transport.position()).cloned();
        picture.map(|picture| self.upload(editor, picture)).is_some()
    }

    fn upload(&mut self, editor: &Editor, picture: Arc<ColorImage>) {
        let on_screen =
            editor.camera.zoom * f64::from(editor.ctx.pixels_per_point() * editor.settled().canvas.width as f32);
        let options = if on_screen > 1.9 * picture.width() as f64 { SHARP } else { TextureOptions::LINEAR };
        match &mut self.shown {
            Some((shown, _)) if Arc::ptr_eq(shown, &picture) => {}
            Some((shown, texture)) => {
                texture.set(picture.clone(), options);
                *shown = picture;
            }
            None => self.shown = Some((picture.clone(), editor.ctx.load_texture("frame", picture, options))),
        }
    }

    pub fn has(&self, frame: Frame) -> bool {
        self.pictures.contains_key(&frame)
    }

    pub fn texture(&self) -> Option<&TextureHandle> {
        self.shown.as_ref().map(|(_, texture)| texture)
    }

    #[cfg(test)]
    pub fn on_show(&self) -> Option<Arc<ColorImage>> {
        self.shown.as_ref().map(|(picture, _)| picture.clone())
    }

    pub fn skin(&self, frame: Frame) -> Option<&TextureHandle> {
        self.skins.get(&frame)
    }

    pub fn bytes(&self) -> usize {
        self.pictures.values().map(|picture| picture.as_raw().len()).sum()
    }
}

impl Setup {
    /// The first picture that differs, if they are of one size and on one clock.
    fn first_changed(&self, new: &Self) -> Option<Frame> {
        let is_alike = (self.scale, self.clock) == (new.scale, new.clock);
        is_alike.then(|| first_changed_picture(&self.scene, &new.scene).unwrap_or(Frame::MAX))
    }

    /// The first of the batch is always finished, so that a stream of changes still yields pictures.
    fn print(&self, batch: Vec<(Wish, Stock)>, outbox: &Outbox<News>) {
        let (scene, anywhere) = (&*self.scene, Path::new(""));
        let missing = |what: String, relink| outbox.send(News::Missing(what, relink));
        let relink = Some(Command::ChooseReference);
        let pictures =
            Pictures::load(scene, anywhere).map_err(|error| missing(error.to_string(), None)).unwrap_or_default();
        let footage = scene.reference.as_ref().and_then(|reference| {
            Some((
                reference,
                Footage::find(reference, anywhere).map_err(|error| missing(error.to_string(), relink)).ok()?,
            ))
        });
        let view = View { holdout: scene.export.holdouts, ..View::whole(&scene.canvas, self.scale) };
        for (wish @ (Wish::Picture(frame) | Wish::Skin(frame)), stock) in batch {
            let records = match stock {
                Stock::Take(records) => {
                    records.into_iter().map(|one| piece::without(&scene.notes.hidden, one)).collect()
                }
                Stock::Loop(records) => records,
            };
            let output = if self.clock == Clock::Take { scene.output_frame(frame) } else { frame };
            let plate = || {
                let (reference, footage) = footage.as_ref().filter(|_| wish == Wish::Picture(frame))?;
                Plate::load(scene, reference, footage, output).map_err(|error| missing(error.to_string(), relink)).ok()
            };
            let (drawing, plate) =
                rayon::join(|| look::draw_at(scene, &pictures, scene.time_on(self.clock, frame), &records), plate);
            let image = if wish == Wish::Picture(frame) {
                if scene.export.clear_border && border::is_touched(&drawing, &cel::framing(scene, output)) {
                    outbox.send(News::TouchesBorder(frame));
                }
                to_egui(&composite(&drawing, &view, plate.as_ref()))
            } else {
                let liquid = View { background: Color::CLEAR, passes: vec![Pass::Fill, Pass::Drops], ..view.clone() };
                let pixels = look::raster(&drawing, &liquid);
                silhouette(view.size.map(usize::from), &pixels.pixels().map(|pixel| pixel[3]).collect::<Vec<_>>())
            };
            outbox.send(News::Print(wish, Arc::new(image)));
            if outbox.is_cancelled() {
                return;
            }
        }
    }
}

pub fn to_egui(pixels: &image::RgbaImage) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], pixels)
}
