//! Keeps the take, and the pictures made from it, in step with the session. It never waits, and never edits.

mod backdrop;
mod corrections;
mod cycle;
mod frame_cache;
mod ghost;
mod played;
mod silhouette;
mod stale;
pub mod survey;
pub mod thumbnail;

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions};

use super::session::Session;
use super::session::corrections::{CorrectionId, Simulated};
use super::session::footprint::Footprint;
use super::session::notices::{Notice, Remedy};
use super::session::splashes::RecordShown;
use super::widgets::{self, theme};
use crate::render::{self, Records};
use crate::scene::clock::Clock;
use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::notes::hidden::Hidden;
use crate::scene::notes::splash::SplashNote;
use crate::scene::{Frame, Scene};
use crate::take::record::Record;
use crate::take::store::Demand;
use crate::take::worker::Worker;
use backdrop::Backdrop;
use corrections::StaleCorrections;
use cycle::LoopPreview;
use frame_cache::{FrameCache, Request, Setup};
use ghost::Ghost;
use played::Played;
use stale::{StalePieces, StaleSplashes};
use survey::Survey;

/// Finished pictures take one part in this many of the memory budget. The take has the rest.
const PICTURE_PARTS: usize = 4;
/// The takes of placed effects get one part in this many.
const EFFECT_PARTS: usize = 4;
/// A picture that is replaced sooner than this is not marked as out of date, or the canvas would flicker.
const CATCH_UP_SECONDS: f64 = 0.2;
const LONGEST_SIDE: f64 = 4096.0;

/// Each document has its own, so that its background work ends with it.
pub struct Viewer {
    worker: Worker,
    played: Played,
    cache: FrameCache,
    backdrop: Backdrop,
    cycle: LoopPreview,
    ghost: Ghost,
    stale: StalePieces,
    stale_splashes: StaleSplashes,
    stale_corrections: StaleCorrections,
    pub survey: Survey,
    /// The frames of the onion skin, and their tints.
    onion: Vec<(Frame, Color32)>,
    dry: BTreeSet<ElementId>,
    /// When the picture on show fell behind the playhead or the scene, in seconds.
    behind_since: Option<f64>,
    /// It has been behind for long enough to say so.
    pub is_catching_up: bool,
    /// The playhead rests on a frame that has no picture yet, so nothing else should have the cores.
    is_awaited: bool,
    pub checker: TextureHandle,
}

impl Viewer {
    pub fn new(ctx: &Context, session: &Session) -> Self {
        let (wake, [dark, light]) = (session.host.wake.clone(), theme::CHECKER);
        let checker = ColorImage::new([2, 2], vec![dark, light, light, dark]);
        let (played, demand) =
            (Played::of(session), Demand { now: 1..=1, rest: None, soon: 1..=1, budget: usize::MAX });
        Self {
            worker: Worker::start(played.simulated.clone(), demand, move || wake()),
            played,
            cache: FrameCache::default(),
            backdrop: Backdrop::default(),
            cycle: LoopPreview::default(),
            ghost: Ghost::default(),
            stale: StalePieces::default(),
            stale_splashes: StaleSplashes::default(),
            stale_corrections: StaleCorrections::default(),
            survey: Survey::default(),
            onion: Vec::new(),
            dry: BTreeSet::new(),
            behind_since: None,
            is_catching_up: false,
            is_awaited: false,
            checker: ctx.load_texture("checker", checker, TextureOptions::NEAREST_REPEAT),
        }
    }

    /// Takes in the pictures that have been finished.
    pub fn collect(&mut self, ctx: &Context, session: &Session) {
        self.cache.collect(ctx, session);
    }

    /// Whether there is a picture of this position of the playhead.
    pub fn is_ready(&self, position: Frame) -> bool {
        self.cache.has(position)
    }

    /// Asks for what the session now needs, and puts up the playhead's picture if there is one.
    pub fn update(&mut self, ctx: &Context, session: &Session) {
        self.backdrop = Backdrop::default();
        self.played.follow(session);
        self.worker.set_scene(&self.played.simulated);
        let forecast = self.played.forecast.clone().filter(|_| session.preferences.ghost);
        self.survey.update(session, &self.worker);
        self.ghost.update(ctx, session, &self.worker, &self.survey, forecast);
        let (scene, transport) = (&self.played.drawn.clone(), &session.transport);
        let is_new_loop = self.cycle.update(&session.host.wake, &self.worker, scene);
        let setup = Setup {
            scale: scale(ctx, session.viewport.zoom, scene),
            scene: scene.clone(),
            clock: transport.clock,
            is_clear: session.is_inside(),
        };
        self.cache.set_up(setup, is_new_loop, |frame| self.cycle.covering(frame).map(|cycle| cycle.ends()));
        self.onion = onion_frames(session, scene);
        let can_come = self.cache.failure.is_none() && self.worker.failure().is_none();
        self.is_awaited = can_come && !transport.playing && !self.cache.has(transport.position());
        self.cache.effects.set_budget((session.preferences.memory_megabytes << 20) / EFFECT_PARTS);
        self.worker.set_demand(self.demand(ctx, session, scene));
        self.request_pictures(ctx, session, scene);
        self.find_dry_strokes(scene);
        // A draft or a solo is another take, which says nothing about the notes.
        if session.shows_final_take() {
            self.stale.update(session.settled(), &self.worker);
            self.stale_splashes.update(session.settled(), &self.worker);
            self.stale_corrections.update(session, &self.worker, self.is_awaited || widgets::is_pen_down(ctx));
        }
        self.show(ctx, session);
    }

    fn show(&mut self, ctx: &Context, session: &Session) {
        self.behind_since = (!self.cache.show(ctx, session)).then(|| self.behind_since.unwrap_or(ctx.time()));
        self.is_catching_up = self.behind_since.is_some_and(|since| ctx.time() >= since + CATCH_UP_SECONDS);
        if self.behind_since.is_some() && !self.is_catching_up {
            ctx.request_repaint_after_secs(CATCH_UP_SECONDS as f32);
        }
    }

    /// All that is now wrong with what the canvas shows.
    pub fn warnings(&self) -> Vec<Notice> {
        let failure = self.cache.failure.iter().map(|cause| format!("The frame can't be drawn: {cause}"));
        let splashes = self.stale_splashes.0.iter().map(SplashNote::stale_notice);
        let stale = self.stale.iter().map(Hidden::stale_notice).chain(splashes).chain(self.stale_corrections.notice());
        let stale = stale.map(|text| Notice::warning(widgets::in_sentence(&text) + ".").with_remedy(Remedy::ShowNotes));
        failure
            .chain(self.cycle.warnings.clone())
            .map(Notice::warning)
            .chain(self.cache.missing.clone())
            .chain(stale)
            .collect()
    }

    /// Draws again if a file was missing, since it may be back.
    pub fn check_files(&mut self) {
        if !self.cache.missing.is_empty() {
            self.forget_pictures();
        }
    }

    fn demand(&self, ctx: &Context, session: &Session, scene: &Scene) -> Demand {
        let (frame, clock) = (session.transport.position(), session.transport.clock);
        let next = session.transport.upcoming(scene).next().filter(|_| session.transport.playing);
        // Playback that waits to wrap round needs the start more than it needs the end.
        let awaited = next.filter(|_| self.cache.has(frame)).unwrap_or(frame);
        let skins = self.onion.iter().map(|&(frame, _)| window(scene, clock, frame));
        let now = skins
            .fold(window(scene, clock, awaited), |all, one| *all.start().min(one.start())..=*all.end().max(one.end()));
        let range @ [first, last] = session.transport.range(scene);
        let played = if clock == Clock::Output { scene.take_span(range) } else { first..=last };
        let earliest = *window(scene, Clock::Take, *played.start()).start().min(window(scene, clock, first).start());
        let is_scrubbing = widgets::is_pen_down(ctx) && !session.has_proposal();
        let budget = session.preferences.memory_megabytes << 20;
        Demand {
            soon: if self.ghost.is_working() || self.is_awaited { now.clone() } else { earliest..=*played.end() },
            now,
            rest: (!session.transport.playing && !is_scrubbing).then_some(session.frame()),
            budget: budget - budget / PICTURE_PARTS - if scene.effects.is_empty() { 0 } else { budget / EFFECT_PARTS },
        }
    }

    fn request_pictures(&mut self, ctx: &Context, session: &Session, scene: &Scene) {
        let capacity = self.cache.capacity_in((session.preferences.memory_megabytes << 20) / PICTURE_PARTS);
        let ahead: Vec<Frame> = session.transport.upcoming(scene).take(capacity).collect();
        let skins = self.onion.iter().map(|&(frame, _)| Request::OnionSkin(frame));
        let mut requests: Vec<Request> =
            [Request::Picture(session.transport.position())].into_iter().chain(skins).collect();
        let urgent = requests.len();
        requests.extend(ahead.into_iter().map(Request::Picture));
        self.cache.evict(&requests, capacity);
        // A picture can't be broken off, so one that is made ahead would hold up the one that the pen asks for next.

        if !session.transport.playing && (self.is_awaited || self.worker.is_busy() || widgets::is_pen_down(ctx)) {
            requests.truncate(urgent);
        }
        let clock = session.transport.clock;
        let records = |frame| match self.cycle.covering(frame).filter(|_| clock == Clock::Output) {
            Some(cycle) => Some(Records::looped(cycle)),
            None => self.worker.records(window(scene, clock, frame)).map(Records::Take),
        };
        self.cache.request(&session.host.wake, &requests, records);
    }

    /// A stroke is dry once every frame on which it could have caught something shows that it didn't.
    fn find_dry_strokes(&mut self, scene: &Scene) {
        let strokes =
            scene.elements.iter().filter(|element| matches!(element.kind, Kind::Stroke(_)) && !element.common.muted);
        let dry = strokes.filter(|stroke| {
            let [first, last] = stroke.span(scene.start());
            let holds_nothing = |record: &Arc<Record>| {
                record.liquid.held.iter().all(|&(key, count)| key != stroke.id.key() || count == 0)
                    && !record.particle_systems.holding.contains(&stroke.id.key())
                    && record.gas.markers.iter().all(|marker| marker.trail.t_on(stroke.id.key()).is_none())
            };
            let records = self.worker.records(first.max(0) + 1..=last.saturating_add(1).min(scene.canvas.frames));
            records.is_some_and(|records| !records.is_empty() && records.iter().all(holds_nothing))
        });
        self.dry = dry.map(|stroke| stroke.id.clone()).collect();
    }

    /// A sentence that says why the element has no effect, if the scene or the take shows that it has none.
    pub fn no_effect(&self, element: &Element) -> Option<String> {
        let id = &element.id;
        let reason = self.survey.why_inert(id).or(self.is_dry(id).then_some("it catches nothing"));
        reason.map(|reason| format!("\"{}\" has no effect: {reason}.", element.title()))
    }

    pub fn is_dry(&self, stroke: &ElementId) -> bool {
        self.dry.contains(stroke)
    }

    /// Whether an edit has moved the hidden piece from where it was chosen.
    pub fn is_stale(&self, piece: &Hidden) -> bool {
        self.stale.iter().any(|stale| stale == piece)
    }

    /// Whether the splash has a note that an edit has left with no impact.
    pub fn is_splash_stale(&self, splash: &SplashNote) -> bool {
        self.stale_splashes.0.iter().any(|stale| stale.impact == splash.impact)
    }

    /// Whether an edit has taken away what the correction was drawn on.
    pub fn is_correction_stale(&self, id: CorrectionId) -> bool {
        self.stale_corrections.iter().any(|stale| stale == id)
    }

    pub fn has_stale_corrections(&self) -> bool {
        self.stale_corrections.iter().next().is_some()
    }

    pub fn has_stale_splashes(&self) -> bool {
        !self.stale_splashes.0.is_empty()
    }

    pub fn has_stale_pieces(&self) -> bool {
        self.stale.iter().next().is_some()
    }

    /// The picture of the playhead's frame, or until there is one, the last that was shown.
    pub fn picture(&self) -> Option<&TextureHandle> {
        self.cache.texture()
    }

    /// Of the placed effects in that picture, from the back.
    pub fn footprints(&self) -> Arc<[Footprint]> {
        self.cache.footprints.clone()
    }

    /// The onion skins and the ghost, each with its tint.
    pub fn skins(&self) -> impl Iterator<Item = (&TextureHandle, Color32)> {
        self.onion.iter().filter_map(|&(frame, tint)| Some((self.cache.skin(frame)?, tint))).chain(self.ghost.poses())
    }

    pub fn record(&self, frame: Frame) -> Option<Arc<Record>> {
        self.worker.records(frame..=frame)?.pop()
    }

    pub fn record_shown(&self, session: &Session) -> Option<RecordShown> {
        let (frame, transport) = (session.time_shown().ceil() as Frame, &session.transport);
        let (time, frames) = (session.time_shown(), render::window(session.settled(), session.time_shown()));
        let (record, lap, records) =
            match self.cycle.covering(transport.position()).filter(|_| transport.clock == Clock::Output) {
                Some(cycle) => (cycle.record(frame), Some(cycle.ends()), Some(Records::looped(cycle))),
                None => (self.record(frame)?, None, self.worker.records(frames).map(Records::Take)),
            };
        Some(RecordShown { record, lap, time, records })
    }

    pub fn records_simulated(&self) -> Simulated {
        let runs = self.simulated().into_iter().filter_map(|[first, last]| self.worker.records(first..=last));
        runs.flatten().map(|record| (record.frame, record)).collect()
    }

    pub fn worker(&self) -> &Worker {
        &self.worker
    }

    /// The settled scene, as the canvas plays it.
    pub fn simulated_scene(&self) -> &Arc<Scene> {
        &self.played.simulated
    }

    pub fn simulated(&self) -> Vec<[Frame; 2]> {
        self.worker.simulated()
    }

    /// The frames on which the effect touches the border, among those drawn so far.
    pub fn touching(&self) -> impl Iterator<Item = Frame> {
        self.cache.touching.iter().copied()
    }

    pub fn border_warning(&self) -> Option<String> {
        render::border::warning(self.touching())
    }

    pub fn failure(&self) -> Option<String> {
        self.worker.failure().map(|failure| format!("The simulation has stopped: {}", failure.message))
    }

    /// Whether the canvas has work in hand that side pictures, such as thumbnails, should wait for.
    pub fn is_simulating(&self) -> bool {
        self.worker.is_busy() || self.is_awaited || self.ghost.is_working() || self.cycle.is_working()
    }

    pub fn is_closing_loop(&self) -> bool {
        self.cycle.is_working()
    }

    /// Whether the picture is that of the playhead's frame, as the scene now is.
    pub fn is_fresh(&self) -> bool {
        self.behind_since.is_none()
    }

    pub fn forget_pictures(&mut self) {
        self.cache.forget_from(Frame::MIN);
    }

    #[cfg(test)]
    pub fn fresh_picture(&self) -> Option<Arc<ColorImage>> {
        self.cache.on_show().filter(|_| self.is_fresh())
    }

    pub fn bytes(&self) -> usize {
        self.worker.bytes() + self.cache.bytes()
    }
}

/// The records that the picture of `frame` is drawn from, when drawings are held as the export holds them.
fn window(scene: &Scene, clock: Clock, frame: Frame) -> std::ops::RangeInclusive<Frame> {
    render::window(scene, scene.time_on(clock, frame))
}

/// As many pixels as the screen shows, but no more than an export would have.
fn scale(ctx: &Context, zoom: f64, scene: &Scene) -> f64 {
    let on_screen = zoom * f64::from(ctx.pixels_per_point());
    let longest = LONGEST_SIDE.min(ctx.input(|input| input.max_texture_side) as f64);
    let most = scene.export.scale.max(1.0).min(longest / scene.canvas.bounds().size().max_side());
    // In steps, so that dragging a panel's edge doesn't redraw every frame.
    ((on_screen.log2() * 4.0).ceil() / 4.0).exp2().min(most)
}

fn onion_frames(session: &Session, scene: &Scene) -> Vec<(Frame, Color32)> {
    if !session.preferences.onion || session.transport.playing {
        return Vec::new();
    }
    let (frame, reach) = (session.transport.position(), session.preferences.onion_reach as usize);
    let time = |frame| scene.time_on(session.transport.clock, frame);
    let is_another_drawing =
        |&other: &Frame| (other == scene.start() || time(other - 1) != time(other)) && time(other) != time(frame);
    let fading = |color: Color32| move |(index, frame)| (frame, color.gamma_multiply(0.9 / (1.0 + index as f32)));
    let past = (scene.start()..frame).rev().filter(is_another_drawing).take(reach).enumerate().map(fading(theme::PAST));
    let future = (frame..=scene.last_frame(session.transport.clock)).filter(is_another_drawing).take(reach).enumerate();
    past.chain(future.map(fading(theme::FUTURE))).collect()
}
