//! Keeps the take, and the pictures made from it, in step with the editor. It asks and looks, and never waits.

mod cycle;
mod ghost;
mod prints;
mod silhouette;
pub mod thumbnail;

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Color32, ColorImage, TextureHandle, TextureOptions};

use super::editor::Editor;
use super::theme;
use crate::look;
use crate::scene::difference::first_spoiled;
use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;
use crate::scene::{Frame, Scene};
use crate::take::record::Record;
use crate::take::store::Demand;
use crate::take::worker::Worker;
use cycle::LoopPreview;
use ghost::Ghost;
use prints::{Prints, Setup, Wish};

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
    /// The frames of the onion skin, and their tints.
    onion: Vec<(Frame, Color32)>,
    dry: BTreeSet<ElementId>,
    stale_since: Option<f64>,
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
            onion: Vec::new(),
            dry: BTreeSet::new(),
            stale_since: None,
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
        let spoiled = first_spoiled(&settled, &proposed);
        self.worker.set_scene(&settled);
        let forecast = spoiled.filter(|_| editor.preferences.ghost).map(|spoiled| (proposed.clone(), spoiled));
        self.ghost.update(editor, &self.worker, forecast);
        let scene = if spoiled.is_some() { settled } else { proposed };
        let is_new_loop = self.cycle.update(editor, &self.worker, &scene);
        self.prints.set_up(Setup { scale: scale(editor, &scene), scene: scene.clone() }, is_new_loop);
        self.onion = onion_frames(editor, &scene);
        self.worker.set_demand(self.demand(editor, &scene));
        self.order_prints(editor, &scene);
        self.find_dry_strokes(&scene);
        if self.prints.show(editor) {
            self.stale_since = None;
        } else if editor.ctx.time() < *self.stale_since.get_or_insert(editor.ctx.time()) + STALE_SECONDS {
            editor.ctx.request_repaint_after_secs(STALE_SECONDS as f32);
        }
    }

    fn demand(&self, editor: &Editor, scene: &Scene) -> Demand {
        let (frame, [first, last]) = (editor.transport.frame, scene.play_range());
        let next = editor.transport.upcoming(scene).next().filter(|_| editor.transport.playing);
        // Playback that waits to wrap round needs the start more than it needs the end.
        let awaited = next.filter(|_| self.prints.has(frame)).unwrap_or(frame);
        let shown = || self.onion.iter().map(|&(frame, _)| frame).chain([awaited]);
        let now = *window(scene, shown().min().unwrap_or(frame)).start()..=shown().max().unwrap_or(frame);
        let is_scrubbing = editor.ctx.input(|input| input.pointer.any_down()) && editor.scene() == editor.settled();
        let budget = editor.preferences.memory_megabytes << 20;
        Demand {
            soon: if self.ghost.is_working() { now.clone() } else { *window(scene, first).start()..=last },
            now,
            rest: (!editor.transport.playing && !is_scrubbing).then_some(frame),
            budget: budget - budget / PICTURE_SHARE,
        }
    }

    fn order_prints(&mut self, editor: &Editor, scene: &Scene) {
        let room = self.prints.room_in((editor.preferences.memory_megabytes << 20) / PICTURE_SHARE);
        let ahead: Vec<Frame> = editor.transport.upcoming(scene).take(room).collect();
        let skins = self.onion.iter().map(|&(frame, _)| Wish::Skin(frame));
        let mut wishes: Vec<Wish> = [Wish::Picture(editor.transport.frame)].into_iter().chain(skins).collect();
        let urgent = wishes.len();
        wishes.extend(ahead.into_iter().map(Wish::Picture));
        self.prints.keep_for(&wishes, room);
        if !editor.transport.playing && (self.worker.is_busy() || editor.scene() != editor.settled()) {
            wishes.truncate(urgent);
        }
        let records = |frame| match self.cycle.covering(frame) {
            Some(cycle) => Some(window(scene, frame).map(|frame| cycle.record(frame)).collect()),
            None => self.worker.records(window(scene, frame)),
        };
        self.prints.order(&editor.ctx, &wishes, records);
    }

    /// A stroke is dry once every frame on which it could have caught liquid shows that it didn't.
    fn find_dry_strokes(&mut self, scene: &Scene) {
        let strokes =
            scene.elements.iter().filter(|element| matches!(element.kind, Kind::Stroke(_)) && !element.common.muted);
        let dry = strokes.filter(|stroke| {
            let [first, last] = stroke.span(scene.start());
            let is_empty_handed =
                |record: &Arc<Record>| record.held.iter().all(|&(key, count)| key != stroke.id.key() || count == 0);
            let records = self.worker.records(first.max(0) + 1..=last.saturating_add(1).min(scene.canvas.frames));
            records.is_some_and(|records| !records.is_empty() && records.iter().all(is_empty_handed))
        });
        self.dry = dry.map(|stroke| stroke.id.clone()).collect();
    }

    pub fn is_dry(&self, stroke: &ElementId) -> bool {
        self.dry.contains(stroke)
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
        self.worker.is_busy() || self.ghost.is_working() || self.cycle.is_working()
    }

    pub fn is_closing_loop(&self) -> bool {
        self.cycle.is_working()
    }

    #[cfg(test)]
    pub fn fresh_picture(&self) -> Option<Arc<ColorImage>> {
        self.prints.on_show().filter(|_| self.stale_since.is_none())
    }

    pub fn bytes(&self) -> usize {
        self.worker.bytes() + self.prints.bytes()
    }
}

/// The records that the picture of `frame` is drawn from, when drawings are held as the export holds them.
fn window(scene: &Scene, frame: Frame) -> std::ops::RangeInclusive<Frame> {
    look::window(scene, drawn_frame(scene, frame))
}

fn drawn_frame(scene: &Scene, frame: Frame) -> Frame {
    scene.export.drawn_frame(frame).max(scene.start())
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
    let (frame, reach) = (editor.transport.frame, editor.preferences.onion_reach as usize);
    let is_another_drawing = |&other: &Frame| drawn_frame(scene, other) == other && other != drawn_frame(scene, frame);
    let fading = |color: Color32| move |(index, frame)| (frame, color.gamma_multiply(0.9 / (1.0 + index as f32)));
    let past = (scene.start()..frame).rev().filter(is_another_drawing).take(reach).enumerate().map(fading(theme::PAST));
    let future = (frame..=scene.canvas.frames).filter(is_another_drawing).take(reach).enumerate();
    past.chain(future.map(fading(theme::FUTURE))).collect()
}
