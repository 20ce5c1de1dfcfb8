//! Times the loop of draw, watch and adjust, on the real app with no window.

pub mod correcting;

use std::error::Error;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect};
use kurbo::Point;

use super::session::Action;
use super::session::document::Document;
use super::session::preferences::Folders;
use super::session::workspace::Tab;
use super::widgets;
use super::window::App;
use crate::geom::random;
use crate::scene::Frame;

const SCREEN: [f32; 2] = [1920.0, 1080.0];
const REFRESH: Duration = Duration::from_micros(16_667);
/// The clock runs this much too fast while it plays, so that playback goes as fast as pictures come.
const SPEED_UP: f64 = 20.0;
const SCRUBS: u64 = 24;

/// The names of the columns.
pub const HEADING: &str =
    "shot                      frames  plays at  scrub: mean  pen-up: most  UI: mean   99%  memory  reach  idle";

/// A row under `HEADING` for a scene or preset, made `frames` long if that is given.
pub fn direct(name: &str, frames: Option<Frame>) -> Result<String, Box<dyn Error>> {
    let mut window = Window::open(name, frames)?;
    let last = window.app.session.settled().canvas.frames;
    let fps = window.play_through(last)?;
    let scrub = window.scrub(last)?;
    let mut pen: f64 = 0.0;
    for frame in [last - last / 8, last / 2, 1 + last / 16] {
        pen = pen.max(window.draw_stroke(frame)?);
    }
    window.show(last)?;
    let reach = window.show(1 + last / 4)?;
    let mut passes = std::mem::take(&mut window.passes);
    passes.sort_by(f64::total_cmp);
    let (mean, slow) = (passes.iter().sum::<f64>() / passes.len() as f64, passes[passes.len() * 99 / 100]);
    let (idle, megabytes) = (window.count_idle_passes()?, window.most_bytes >> 20);
    Ok(format!(
        "{name:<26}{last:6}{fps:6.0} fps{scrub:10.0} ms{pen:11.0} ms{mean:7.1} ms{slow:6.1}{megabytes:5} MB{reach:5.0} ms{idle:4}"
    ))
}

/// Runs the app when it asks to be, as a real window would, and no oftener than a screen refreshes.
struct Window {
    app: App,
    ctx: Context,
    requests: Receiver<Duration>,
    /// The clock that the app sees, and how fast it runs.
    time: f64,
    rate: f64,
    last_pass: Instant,
    /// The least time between two passes.
    refresh: Duration,
    /// The milliseconds of each pass while the worker ran.
    passes: Vec<f64>,
    most_bytes: usize,
}

impl Window {
    fn open(name: &str, frames: Option<Frame>) -> Result<Self, Box<dyn Error>> {
        let (ctx, (request, requests)) = (Context::default(), channel());
        ctx.set_request_repaint_callback(move |asked| _ = request.send(asked.delay));
        let folders = Folders::default();
        let mut app = App::new(&ctx, folders, Document::open(name.as_ref())?, Tab::Element);
        app.session
            .apply(Action::edit("Lengthen", move |scene| scene.canvas.frames = frames.unwrap_or(scene.canvas.frames)));
        app.session.preferences.looping = false;
        Ok(Self {
            app,
            ctx,
            requests,
            time: 0.0,
            rate: 1.0,
            last_pass: Instant::now(),
            refresh: REFRESH,
            passes: Vec::new(),
            most_bytes: 0,
        })
    }

    fn pass(&mut self, events: Vec<Event>) {
        std::thread::sleep(self.refresh.saturating_sub(self.last_pass.elapsed()));
        self.time += self.rate * std::mem::replace(&mut self.last_pass, Instant::now()).elapsed().as_secs_f64();
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, SCREEN.into()));
        let input = RawInput { screen_rect, time: Some(self.time), events, ..RawInput::default() };
        let mut output = self.ctx.run_ui(input, |ui| self.app.show(ui));
        output.textures_delta.clear();
        self.ctx.tessellate(output.shapes, output.pixels_per_point);
        if self.app.view.viewer.is_simulating() {
            self.passes.push(milliseconds(self.last_pass));
        }
        self.most_bytes = self.most_bytes.max(self.app.view.viewer.bytes());
    }

    fn run_until(&mut self, done: impl Fn(&App) -> bool) -> Result<(), String> {
        loop {
            self.pass(Vec::new());
            if done(&self.app) {
                return Ok(());
            }
            self.app.view.viewer.failure().map_or(Ok(()), Err)?;
            // A request may be for later, and a window that ran at once would take a core from the drawing.
            let mut due = Instant::now() + Duration::from_secs(1);
            while let Ok(delay) = self.requests.recv_timeout(due.saturating_duration_since(Instant::now())) {
                due = Instant::now().checked_add(delay).map_or(due, |asked| asked.min(due));
            }
        }
    }

    /// The milliseconds until the picture of `frame` is up.
    fn show(&mut self, frame: Frame) -> Result<f64, String> {
        std::thread::sleep(REFRESH.saturating_sub(self.last_pass.elapsed()));
        let started = Instant::now();
        self.app.session.apply(Action::StopOn(frame));
        self.run_until(|app| app.view.viewer.is_fresh()).map(|()| milliseconds(started))
    }

    /// Frames a second, simulated and drawn from nothing.
    fn play_through(&mut self, last: Frame) -> Result<f64, String> {
        self.show(1)?;
        let started = Instant::now();
        (self.rate, self.app.session.transport.playing) = (SPEED_UP, true);
        self.run_until(|app| !app.session.transport.playing)?;
        self.rate = 1.0;
        Ok(f64::from(last - 1) / started.elapsed().as_secs_f64())
    }

    /// The mean wait for frames that are in memory but have no picture, taken in no order.
    fn scrub(&mut self, last: Frame) -> Result<f64, String> {
        let [first, _] = self.app.view.viewer.simulated().into_iter().find(|run| run[1] >= last).unwrap_or([1, last]);
        let (first, mut total) = (first.max(last - 48).max(1), 0.0);
        self.hold_button(true);
        for turn in 0..SCRUBS {
            self.app.view.viewer.forget_pictures();
            total += self.show(first + (random::mix(1, turn) % (last + 1 - first) as u64) as Frame)?;
        }
        self.hold_button(false);
        Ok(total / SCRUBS as f64)
    }

    /// As while the playhead is dragged, but over nothing.
    fn hold_button(&mut self, pressed: bool) {
        self.pass(vec![button(Pos2::new(-50.0, -50.0), pressed)]);
    }

    /// Draws for half a second on `frame`, and steps on as the pen lifts. Returns the wait for that frame's picture.
    fn draw_stroke(&mut self, frame: Frame) -> Result<f64, String> {
        self.show(frame)?;
        let (before, screen_from_canvas) =
            (self.app.session.settled().clone(), self.app.session.viewport.screen_from_canvas());
        let page = before.canvas.bounds().size();
        let place = |fraction: f64| {
            widgets::to_pos(
                screen_from_canvas
                    * Point::new((0.3 + 0.4 * fraction) * page.width, (0.95 - 0.6 * fraction * fraction) * page.height),
            )
        };
        self.pass(vec![Event::PointerMoved(place(0.0)), button(place(0.0), true)]);
        (1..=30).for_each(|step| self.pass(vec![Event::PointerMoved(place(f64::from(step) / 30.0))]));
        let (lifted, modifiers) = (Instant::now(), Modifiers::NONE);
        self.pass(vec![button(place(1.0), false)]);
        let key = |pressed| Event::Key { key: Key::ArrowRight, physical_key: None, pressed, repeat: false, modifiers };
        self.pass(vec![key(true), key(false)]);
        self.run_until(|app| app.session.transport.position() > frame && app.view.viewer.is_fresh())?;
        let is_drawn = self.app.session.settled().elements.len() > before.elements.len();
        is_drawn.then(|| milliseconds(lifted)).ok_or("the pen drew nothing".into())
    }

    /// How often it asks to run in a second, once it has nothing left to do.
    fn count_idle_passes(&mut self) -> Result<usize, String> {
        self.pass(vec![Event::PointerGone]);
        self.run_until(|app| !app.view.viewer.is_simulating())?;
        let started = Instant::now();
        while started.elapsed().as_secs() < 30 && self.requests.recv_timeout(Duration::from_millis(500)).is_ok() {
            self.requests.try_iter().for_each(drop);
            self.pass(Vec::new());
        }
        self.pass(Vec::new());
        std::thread::sleep(Duration::from_secs(1));
        Ok(self.requests.try_iter().count())
    }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

fn milliseconds(since: Instant) -> f64 {
    1e3 * since.elapsed().as_secs_f64()
}
