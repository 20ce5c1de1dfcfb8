//! Keeps the take, and the pictures made from it, in step with the editor. It asks and looks, and never waits.

mod cycle;
mod ghost;
mod hiding;
mod prints;
mod silhouette;
pub mod thumbnail;

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Color32, ColorImage, TextureHandle, TextureOptions};

use super::editor::Editor;
use super::theme;
use crate::look;
use crate::scene::clock::Clock;
use crate::scene::difference::first_invalidated;
use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;
use crate::scene::notes::hidden::Hidden;
use crate::scene::{Frame, Scene};
use crate::take::record::Record;
use crate::take::store::Demand;
use crate::take::worker::Worker;
use cycle::LoopPreview;
use ghost::Ghost;
use hiding::Hiding;
use prints::{Prints, Setup, Stock, Wish};

/// The share of the memory budget that finished pictures take; the take has the rest.
const PICTURE_SHARE: usize = 4;
/// A picture that is replaced sooner than this is not marked as stale, or the canvas would flicker.
const STALE_SECONDS: f64 = 0.2;
const LONGEST_SIDE: f64 = 4096.0;

pub struct Viewer {
    worker: Worker,
    prints: Prints,
    cycle: LoopPreview,
    ghost: Ghost,
    hiding: Hiding,
    /// The frames of the onion skin, and their tints.
    onion: Vec<(Frame, Color32)>,
    dry: BTreeSet<ElementId>,
    stale_since: Option<f64>,
    /// The playhead rests on a frame that has no picture yet, so nothing else should have the cores.
    is_awaited: bool,
    pub checker: TextureHandle,
}

impl Viewer {
    pub fn new(editor: &Editor) -> Self {
        let (window, [dark, light]) = (editor.ctx.clone(), theme::CHECKER);
        let checker = ColorImage::new([2, 2], vec![dark, light, light, dark]);
        let demand = Demand { now: 1..=1, rest: None, soon: 1..=1, budget: usize::MAX };
        Self {
            worker: Worker::start(editor.settled(), demand, move || window.request_repaint()),
            prints: Prints::default(),
            cycle: LoopPreview::default(),
            ghost: Ghost::default(),
            hiding: Hiding::default(),
            onion: Vec::new(),
            dry: BTreeSet::new(),
            stale_since: None,
            is_awaited: false,
            checker: editor.ctx.load_texture("checker", checker, TextureOptions::NEAREST_REPEAT),
        }
    }

    /// Moves the playhead on, as far as there are pictures.
    pub fn play(&mut self, editor: &mut Editor) {
        self.prints.collect(editor);
        let (scene, looping) = (editor.settled(), editor.preferences.looping);
        let due = editor.transport.tick(editor.ctx.time(), &scene, looping, |frame| self.prints.has(frame));
        if let Some(seconds) = due {
            editor.ctx.request_repaint_after_secs(seconds as f32);
        }
    }

    pub fn update(&mut self, editor: &mut Editor) {
        let (settled, proposed) = (editor.auditioned(&editor.settled()), editor.auditioned(&editor.scene()));
        // The take waits for a gesture to end, so that Esc costs nothing. Until then a ghost shows where it leads.
        let spoiled = first_invalidated(&settled, &proposed);
        self.worker.set_scene(&settled);
        let forecast = spoiled.filter(|_| editor.preferences.ghost).map(|spoiled| (proposed.clone(), spoiled));
        self.ghost.update(editor, &self.worker, forecast);
        let scene = if spoiled.is_some() { settled } else { proposed };
        let is_new_loop = self.cycle.update(editor, &self.worker, &scene);
        let clock = editor.transport.clock;
        self.prints.set_up(Setup { scale: scale(editor, &scene), scene: scene.clone(), clock }, is_new_loop);
        self.onion = onion_frames(editor, &scene);
        let can_come = !self.prints.is_broken && self.worker.failure().is_none();
        self.is_awaited = can_come && !editor.transport.playing && !self.prints.has(editor.transport.position());
        self.worker.set_demand(self.demand(editor, &scene));
        self.order_prints(editor, &scene);
        self.find_dry_strokes(&scene);
        self.hiding.update(editor, &self.worker);
        if self.prints.show(editor) {
            self.stale_since = None;
        } else if editor.ctx.time() < *self.stale_since.get_or_insert(editor.ctx.time()) + STALE_SECONDS {
            editor.ctx.request_repaint_after_secs(STALE_SECONDS as f32);
        }
    }

    fn demand(&self, editor: &Editor, scene: &Scene) -> Demand {
        let (frame, clock) = (editor.transport.position(), editor.transport.clock);
        let next = editor.transport.upcoming(scene).next().filter(|_| editor.transport.playing);
        // Playback that waits to wrap round needs the start more than it needs the end.
        let awaited = next.filter(|_| self.prints.has(frame)).unwrap_or(frame);
        let skins = self.onion.iter().map(|&(frame, _)| window(scene, clock, frame));
        let now = skins
            .fold(window(scene, clock, awaited), |all, one| *all.start().min(one.start())..=*all.end().max(one.end()));
        let range @ [first, last] = editor.transport.range(scene);
        let played = if clock == Clock::Output { scene.take_span(range) } else { first..=last };
        let earliest = *window(scene, Clock::Take, *played.start()).start().min(window(scene, clock, first).start());
        let is_scrubbing = editor.ctx.input(|input| input.pointer.any_down()) && editor.scene() == editor.settled();
        let budget = editor.preferences.memory_megabytes << 20;
        Demand {
            soon: if self.ghost.is_working() || self.is_awaited { now.clone() } else { earliest..=*played.end() },
            now,
            rest: (!editor.transport.playing && !is_scrubbing).then_some(editor.transport.frame),
            budget: budget - budget / PICTURE_SHARE,
        }
    }

    fn order_prints(&mut self, editor: &Editor, scene: &Scene) {
        let room = self.prints.room_in((editor.preferences.memory_megabytes << 20) / PICTURE_SHARE);
        let ahead: Vec<Frame> = editor.transport.upcoming(scene).take(room).collect();
        let skins = self.onion.iter().map(|&(frame, _)| Wish::Skin(frame));
        let mut wishes: Vec<Wish> = [Wish::Picture(editor.transport.position())].into_iter().chain(skins).collect();
        let urgent = wishes.len();
        wishes.extend(ahead.into_iter().map(Wish::Picture));
        self.prints.keep_for(&wishes, room);
        // A picture can't be broken off, so one that is made ahead would hold up the one that the pen asks for next.
        let is_pen_down = editor.ctx.input(|input| input.pointer.any_down());
        if !editor.transport.playing && (self.is_awaited || self.worker.is_busy() || is_pen_down) {
            wishes.truncate(urgent);
        }
        let clock = editor.transport.clock;
        let records = |frame| match self.cycle.covering(frame).filter(|_| clock == Clock::Output) {
            Some(cycle) => Some(Stock::Loop(window(scene, clock, frame).map(|frame| cycle.record(frame)).collect())),
            None => self.worker.records(window(scene, clock, frame)).map(Stock::Take),
        };
        self.prints.order(&editor.ctx, &wishes, records);
    }

    /// A stroke is dry once every frame on which it could have caught liquid shows that it didn't.
    fn find_dry_strokes(&mut self, scene: &Scene) {
        let strokes =
            scene.elements.iter().filter(|element| matches!(element.kind, Kind::Stroke(_)) && !element.common.muted);
        let dry = strokes.filter(|stroke| {
            let [first, last] = stroke.span(scene.start());
            let is_empty_handed = |record: &Arc<Record>| {
                record.held.iter().all(|&(key, count)| key != stroke.id.key() || count == 0)
                    && !record.sketches.particles.holding.contains(&stroke.id.key())
            };
            let records = self.worker.records(first.max(0) + 1..=last.saturating_add(1).min(scene.canvas.frames));
            records.is_some_and(|records| !records.is_empty() && records.iter().all(is_empty_handed))
        });
        self.dry = dry.map(|stroke| stroke.id.clone()).collect();
    }

    pub fn is_dry(&self, stroke: &ElementId) -> bool {
        self.dry.contains(stroke)
    }

    /// Whether an edit has moved the hidden piece from where it was chosen.
    pub fn is_stale(&self, piece: &Hidden) -> bool {
        self.hiding.stale().any(|stale| stale == piece)
    }

    pub fn has_stale_pieces(&self) -> bool {
        self.hiding.stale().next().is_some()
    }

    pub fn is_following_a_piece(&self) -> bool {
        self.hiding.is_working()
    }

    /// The picture of the playhead's frame, or until there is one, the last that was shown.
    pub fn picture(&self) -> Option<&TextureHandle> {
        self.prints.texture()
    }

    pub fn is_noticeably_stale(&self, editor: &Editor) -> bool {
        self.stale_since.is_some_and(|since| editor.ctx.time() >= since + STALE_SECONDS)
    }

    /// The onion skins and the ghost, each with its tint.
    pub fn skins(&self) -> impl Iterator<Item = (&TextureHandle, Color32)> {
        self.onion.iter().filter_map(|&(frame, tint)| Some((self.prints.skin(frame)?, tint))).chain(self.ghost.poses())
    }

    pub fn record(&self, frame: Frame) -> Option<Arc<Record>> {
        self.worker.records(frame..=frame)?.pop()
    }

    pub fn simulated(&self) -> Vec<[Frame; 2]> {
        self.worker.simulated()
    }

    /// The frames on which the effect touches the border, among those drawn so far.
    pub fn touching(&self) -> impl Iterator<Item = Frame> {
        self.prints.touching.iter().copied()
    }

    pub fn border_warning(&self) -> Option<String> {
        crate::export::border::warning(self.touching())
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
        self.stale_since.is_none()
    }

    pub fn forget_pictures(&mut self) {
        self.prints.forget_from(Frame::MIN);
    }

    #[cfg(test)]
    pub fn fresh_picture(&self) -> Option<Arc<ColorImage>> {
        self.prints.on_show().filter(|_| self.is_fresh())
    }

    pub fn bytes(&self) -> usize {
        self.worker.bytes() + self.prints.bytes()
    }
}

/// The records that the picture of `frame` is drawn from, when drawings are held as the export holds them.
fn window(scene: &Scene, clock: Clock, frame: Frame) -> std::ops::RangeInclusive<Frame> {
    look::window_at(scene, scene.time_on(clock, frame))
}

/// As many pixels as the screen shows, but no more than an export would have.
fn scale(editor: &Editor, scene: &Scene) -> f64 {
    let on_screen = editor.camera.zoom * f64::from(editor.ctx.pixels_per_point());
    let longest = LONGEST_SIDE.min(editor.ctx.input(|input| input.max_texture_side) as f64);
    let most = scene.export.scale.max(1.0).min(longest / scene.canvas.bounds().size().max_side());
    // In steps, so that dragging a panel's edge doesn't redraw every frame.
    ((on_screen.log2() * 4.0).ceil() / 4.0).exp2().min(most)
}

fn onion_frames(editor: &Editor, scene: &Scene) -> Vec<(Frame, Color32)> {
    if !editor.preferences.onion || editor.transport.playing {
        return Vec::new();
    }
    let (frame, reach) = (editor.transport.position(), editor.preferences.onion_reach as usize);
    let time = |frame| scene.time_on(editor.transport.clock, frame);
    let is_another_drawing =
        |&other: &Frame| (other == scene.start() || time(other - 1) != time(other)) && time(other) != time(frame);
    let fading = |color: Color32| move |(index, frame)| (frame, color.gamma_multiply(0.9 / (1.0 + index as f32)));
    let past = (scene.start()..frame).rev().filter(is_another_drawing).take(reach).enumerate().map(fading(theme::PAST));
    let future = (frame..=scene.last_frame(editor.transport.clock)).filter(is_another_drawing).take(reach).enumerate();
    past.chain(future.map(fading(theme::FUTURE))).collect()
}
