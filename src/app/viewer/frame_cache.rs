//! Finished pictures of frames, drawn and rasterised on another thread by the code that exports them.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::{self, Duration};

use egui::{ColorImage, Context, TextureFilter, TextureHandle, TextureOptions};

use super::silhouette::silhouette;
use crate::app::job::{Job, Outbox, Outcome, Waker};
use crate::app::session::Session;
use crate::app::session::footprint::Footprint;
use crate::app::session::notices::{Notice, Remedy};
use crate::evaluated::invalidation::first_changed_picture;
use crate::look::{self, Pass, View};
use crate::render::corrections::Bearing;
use crate::render::effects::{EffectError, EffectTakes};
use crate::render::splashes::Instant;
use crate::render::{AssetError, PictureCache, Records, Renderer, border, composite};
use crate::scene::clock::Clock;
use crate::scene::color::Color;
use crate::scene::{Frame, Scene};

/// Pictures to a job. More would keep the records of frames that may never be shown.
const BATCH: usize = 6;
/// An effect is simulated for this long after its picture is no longer wanted, so that a drag can't keep it at its start.
const PATIENCE: Duration = Duration::from_millis(250);
/// Zoomed in past the export's size, the canvas shows the export's pixels.
const SHARP: TextureOptions = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Request {
    Picture(Frame),
    OnionSkin(Frame),
}

/// Everything but the records that a picture depends on.
#[derive(Clone)]
pub struct Setup {
    pub scene: Arc<Scene>,
    pub scale: f64,
    /// The clock that the requests count frames on.
    pub clock: Clock,
    /// An effect is drawn over the shot, with no background of its own.
    pub is_clear: bool,
}

struct Rendered {
    request: Request,
    image: Arc<ColorImage>,
    footprints: Arc<[Footprint]>,
    touches_border: bool,
    /// The files that it had to do without.
    missing: Vec<Notice>,
}

#[derive(Default)]
pub struct FrameCache {
    decoded: PictureCache,
    pub effects: EffectTakes,
    setup: Option<Setup>,
    pictures: HashMap<Frame, (Arc<ColorImage>, Arc<[Footprint]>)>,
    skins: HashMap<Frame, TextureHandle>,
    job: Option<Job<Rendered>>,
    /// What the job was asked for; empty once the setup has changed under it.
    pending: Vec<Request>,
    /// Why drawing failed. It isn't tried again until the setup changes.
    pub failure: Option<String>,
    shown: Option<(Arc<ColorImage>, TextureHandle)>,
    /// Of the picture that is shown.
    pub footprints: Arc<[Footprint]>,
    pub missing: Vec<Notice>,
    /// `missing` is of an earlier setup. It stands until the next picture, so that its notices don't flicker.
    is_missing_stale: bool,
    pub touching: HashSet<Frame>,
}

impl FrameCache {
    /// `lap` gives the ends of the loop that a frame of the output is in.
    pub fn set_up(&mut self, setup: Setup, has_new_records: bool, lap: impl Fn(Frame) -> Option<[Frame; 2]>) {
        let old = self.setup.as_ref().filter(|_| !has_new_records);
        if old.is_none_or(|old| !old.is(&setup)) {
            let (first, old) = (old.and_then(|old| old.first_changed(&setup)).unwrap_or(Frame::MIN), old.cloned());
            self.forget_from(first);
            if let Some(old) = old {
                self.forget(|frame| old.is_corrected_otherwise(&setup, frame, first, lap(frame)));
            }
            (self.setup, self.failure) = (Some(setup), None);
        }
    }

    pub fn forget_from(&mut self, first: Frame) {
        self.forget(|frame| frame >= first);
        self.pending.clear();
        self.is_missing_stale |= first == Frame::MIN;
    }

    fn forget(&mut self, has_changed: impl Fn(Frame) -> bool) {
        let dropped = Vec::from_iter(self.pictures.extract_if(|&frame, _| has_changed(frame)));
        // Freeing that many large blocks would hold up the window.
        if dropped.len() > BATCH {
            std::thread::spawn(move || drop(dropped));
        }
        self.skins.retain(|&frame, _| !has_changed(frame));
        self.touching.retain(|&frame| !has_changed(frame));
    }

    pub fn collect(&mut self, ctx: &Context, session: &Session) {
        for rendered in Job::collect(&mut self.job) {
            match rendered {
                Ok(rendered) if self.pending.contains(&rendered.request) => self.keep(ctx, rendered),
                // Already out of date, but nearer to a dial that is being dragged than what is on show.
                Ok(rendered) if rendered.request == Request::Picture(session.transport.position()) => {
                    self.upload(ctx, session, (rendered.image, rendered.footprints));
                }
                Ok(_) => {}
                Err(cause) => self.failure = (!self.pending.is_empty()).then_some(cause),
            }
        }
    }

    fn keep(&mut self, ctx: &Context, Rendered { request, image, footprints, touches_border, mut missing }: Rendered) {
        if std::mem::take(&mut self.is_missing_stale) {
            self.missing.clear();
        }
        missing.retain(|notice| !self.missing.contains(notice));
        self.missing.extend(missing);
        match request {
            Request::Picture(frame) => {
                self.pictures.insert(frame, (image, footprints));
                self.touching.extend(touches_border.then_some(frame));
            }
            Request::OnionSkin(frame) => {
                _ = self.skins.insert(frame, ctx.load_texture("skin", image, TextureOptions::LINEAR))
            }
        }
    }

    fn is_cached(&self, request: Request) -> bool {
        match request {
            Request::Picture(frame) => self.has(frame),
            Request::OnionSkin(frame) => self.skins.contains_key(&frame),
        }
    }

    /// Starts on the first of `requests` that are lacking and whose records there are.
    pub fn request(&mut self, wake: &Waker, requests: &[Request], records: impl Fn(Frame) -> Option<Records>) {
        let lacking = requests.iter().copied().filter(|&request| !self.is_cached(request));
        let with_records =
            |request @ (Request::Picture(frame) | Request::OnionSkin(frame))| Some((request, records(frame)?));
        let batch: Vec<_> = lacking.take(BATCH).filter_map(with_records).collect();
        let (Some(setup), Some((first, _)), None) = (self.setup.clone(), batch.first(), &self.failure) else {
            return;
        };
        match &self.job {
            Some(job) if !self.pending.contains(first) => job.cancel(),
            Some(_) => {}
            None => {
                self.pending = batch.iter().map(|&(request, _)| request).collect();
                let (decoded, effects) = (self.decoded.clone(), self.effects.clone());
                self.job = Some(Job::spawn(wake, move |outbox| {
                    let renderer = Renderer::new(setup.scene.clone(), Path::new(""), &decoded).with_takes(&effects);
                    setup.render(batch, &renderer, outbox)
                }));
            }
        }
    }

    /// How many pictures fit in `bytes`.
    pub fn capacity_in(&self, bytes: usize) -> usize {
        let pixels = self.setup.as_ref().map_or(1.0, |setup| setup.scene.canvas.bounds().area() * setup.scale.powi(2));
        (bytes / (4 * pixels as usize).max(1)).clamp(2, 2000)
    }

    /// Makes room, by dropping pictures that aren't requested.
    pub fn evict(&mut self, requests: &[Request], capacity: usize) {
        self.skins.retain(|&frame, _| requests.contains(&Request::OnionSkin(frame)));
        let excess = self.pictures.len().saturating_sub(capacity);
        self.pictures.extract_if(|&frame, _| !requests.contains(&Request::Picture(frame))).take(excess).for_each(drop);
    }

    /// Puts up the picture of the playhead's frame, and says whether there is one.
    pub fn show(&mut self, ctx: &Context, session: &Session) -> bool {
        let picture = self.pictures.get(&session.transport.position()).cloned();
        picture.map(|picture| self.upload(ctx, session, picture)).is_some()
    }

    fn upload(&mut self, ctx: &Context, session: &Session, (picture, footprints): (Arc<ColorImage>, Arc<[Footprint]>)) {
        self.footprints = footprints;
        let on_screen =
            session.viewport.zoom * f64::from(ctx.pixels_per_point() * session.settled().canvas.width as f32);
        let options = if on_screen > 1.9 * picture.width() as f64 { SHARP } else { TextureOptions::LINEAR };
        match &mut self.shown {
            Some((shown, _)) if Arc::ptr_eq(shown, &picture) => {}
            Some((shown, texture)) => {
                texture.set(picture.clone(), options);
                *shown = picture;
            }
            None => self.shown = Some((picture.clone(), ctx.load_texture("frame", picture, options))),
        }
    }

    pub fn has(&self, frame: Frame) -> bool {
        self.pictures.contains_key(&frame)
    }

    pub fn picture(&self, frame: Frame) -> Option<&Arc<ColorImage>> {
        self.pictures.get(&frame).map(|(picture, _)| picture)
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
        self.pictures.values().map(|(picture, _)| picture.as_raw().len()).sum()
    }
}

impl Setup {
    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene) && (self.scale, self.clock) == (other.scale, other.clock)
    }

    /// The first picture that differs but for corrections, if they are of one size and on one clock.
    fn first_changed(&self, new: &Self) -> Option<Frame> {
        let is_alike = (self.scale, self.clock) == (new.scale, new.clock);
        let [old, new] = [self, new].map(|setup| {
            let mut scene = Scene::clone(&setup.scene);
            scene.notes.retain_corrections(|_| false);
            scene
        });
        is_alike.then(|| first_changed_picture(&old, &new).unwrap_or(Frame::MAX))
    }

    /// Whether other corrections bear on `frame`, or one was drawn where the take differs, which is from `first` on.
    fn is_corrected_otherwise(&self, new: &Self, frame: Frame, first: Frame, lap: Option<[Frame; 2]>) -> bool {
        let instant =
            Instant { time: new.scene.time_on(new.clock, frame), lap: lap.filter(|_| new.clock == Clock::Output) };
        let [old, new] = [self, new].map(|setup| Bearing::on(&setup.scene, instant));
        old != new || new.frames().any(|frame| frame >= first)
    }

    /// The first of the batch is finished once its effects are simulated, so that a stream of changes still yields pictures.
    fn render(&self, batch: Vec<(Request, Records)>, renderer: &Renderer, outbox: &Outbox<Rendered>) -> Outcome {
        let (scene, begun) = (&*self.scene, time::Instant::now());
        let is_unwanted = || outbox.is_cancelled() && begun.elapsed() > PATIENCE;
        let notice = |error: &AssetError| match error.is_reference() {
            true => Notice::warning(error.to_string()).with_remedy(Remedy::RelinkReference),
            false => Notice::warning(error.to_string()),
        };
        let lost = Vec::from_iter(renderer.missing().map(notice).chain(renderer.gaps().map(Notice::warning)));
        let background = if self.is_clear { Color::CLEAR } else { scene.canvas.background };
        let view = View { holdout: scene.export.holdouts, background, ..View::whole(&scene.canvas, self.scale) };
        for (request @ (Request::Picture(frame) | Request::OnionSkin(frame)), records) in batch {
            let output = if self.clock == Clock::Take { scene.output_frame(frame) } else { frame };
            let is_picture = request == Request::Picture(frame);
            let plate = || if is_picture { renderer.plate(output) } else { Ok(None) };
            let time = scene.time_on(self.clock, frame);
            let effects = match renderer.play(time, &records, &is_unwanted) {
                Err(EffectError::Cancelled) => break,
                played => played?,
            };
            let (drawing, plate) = rayon::join(|| renderer.draw(time, &records, &effects), plate);
            let mut missing = lost.clone();
            let plate = plate.map_err(|error| missing.push(notice(&error))).unwrap_or_default();
            let image = if is_picture {
                to_egui(&composite(&drawing, &view, plate.as_ref()))
            } else {
                onion_skin(&drawing, &view)
            };
            let touches_border = is_picture && scene.export.clear_border && border::is_touched(scene, &drawing, output);
            let footprints = Footprint::all(&self.scene, scene.time_on(self.clock, frame), &drawing);
            outbox.send(Rendered { request, image: Arc::new(image), footprints, touches_border, missing });
            if outbox.is_cancelled() {
                break;
            }
        }
        Ok(())
    }
}

fn onion_skin(drawing: &look::Drawing, view: &View) -> ColorImage {
    let materials = View { background: Color::CLEAR, passes: vec![Pass::Fill, Pass::Drops], ..view.clone() };
    let cover = Vec::from_iter(look::raster(drawing, &materials).pixels().map(|pixel| pixel[3]));
    silhouette(view.size.map(usize::from), &cover)
}

pub fn to_egui(pixels: &image::RgbaImage) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], pixels)
}
