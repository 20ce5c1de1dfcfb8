//! Times how closely the canvas follows the pen while a correction is drawn: from a move to its picture, at full size.

use std::error::Error;
use std::time::{Duration, Instant};

use egui::Event;
use kurbo::{Point, Shape, Vec2};

use super::{Window, button, milliseconds};
use crate::app::session::Action;
use crate::app::session::tool_settings::{Correcting, Takes};
use crate::app::session::workspace::Tool;
use crate::app::widgets;
use crate::assets::Pictures;
use crate::geom::polyline::Polyline;
use crate::look::{Drawing, Mark, Pass};
use crate::render;
use crate::scene::Frame;
use crate::scene::notes::paint::PaintKind;

/// Each preset, and a frame on which it is in full flight.
const SHOTS: [(&str, Frame); 3] = [("big-splash", 20), ("water-whip", 30), ("dam-break", 30)];
const MOVES: u32 = 20;
/// The tools' size, and the length of a stroke, in pixels.
const SIZE: f64 = 160.0;
const STROKE: f64 = 300.0;
/// Linux counts a process's time in ticks of this many milliseconds.
const TICK: f64 = 10.0;

/// Prints a row for each tool in each shot, after one for a picture with no correction.
pub fn follow_the_pen() -> Result<(), Box<dyn Error>> {
    println!("shot          gesture   ms a move: median   most   of all cores");
    for (name, frame) in SHOTS {
        let mut window = Window::open(name, Some(frame))?;
        window.refresh = Duration::ZERO;
        window.show(frame)?;
        let viewport = window.app.session.viewport;
        window.app.session.apply(Action::SetViewport(viewport.zoomed(viewport.zoom.recip(), None)));
        let session = &window.app.session;
        let records = window.app.view.viewer.record_shown(session).and_then(|shown| shown.records);
        let drawing =
            render::draw(session.settled(), &Pictures::default(), frame.into(), &records.ok_or("it has no take")?);
        let [before, crest, after] = top_of(&drawing, "fill").ok_or("it has no liquid")?;
        let tip = top_of(&drawing, "far splash").map_or(crest, |[_, tip, _]| tip);

        let usual = Correcting::default();
        let (up, along) = (Vec2::new(0.2, -0.5), Vec2::new(1.0, 0.1));
        let gestures = [
            ("horn", Tool::GRAB, usual.clone(), tip, up),
            ("patch", Tool::GRAB, Correcting { takes: Takes::Patch, ..usual.clone() }, crest, up),
            ("swell", Tool::SHAPE, usual.clone(), crest, along),
            ("edge", Tool::EDGE, usual.clone(), before, (after - before) / STROKE),
            ("drops", Tool::PAINT, usual.clone(), tip - (0.0, SIZE), along),
            ("foam", Tool::PAINT, Correcting { marks: PaintKind::Foam, ..usual }, crest, along),
        ];
        let plain = timed(|_| {
            window.app.view.viewer.forget_pictures();
            window.run_until(|app| app.view.viewer.is_fresh())
        })?;
        report(name, "none", plain);
        for (gesture, tool, correcting, from, way) in gestures {
            let settings = window.app.session.change_tool_settings(|it| (it.size, it.correcting) = (SIZE, correcting));
            window.app.session.apply([Action::SetTool(tool), settings]);
            report(name, gesture, window.correct(from, way * STROKE)?);
        }
    }
    Ok(())
}

/// The median and the most of the milliseconds that a move takes, and the mean of the processor's.
type Times = ([f64; 2], Option<f64>);

fn report(shot: &str, gesture: &str, ([median, most], cores): Times) {
    let cores = cores.map_or(String::new(), |cores| format!("{cores:.1}"));
    println!("{shot:<14}{gesture:<21}{median:6.1}{most:7.1}{cores:>15}");
}

impl Window {
    /// Drags the pen, waits for the picture of each move, and takes the correction back.
    fn correct(&mut self, from: Point, by: Vec2) -> Result<Times, String> {
        let viewport = self.app.session.viewport.panned(self.app.session.viewport.visible().center() - from);
        self.app.session.apply(Action::SetViewport(viewport));
        self.run_until(|app| app.view.viewer.is_fresh())?;
        let place = |part: f64| widgets::to_pos(viewport.screen_from_canvas() * (from + by * part));
        self.pass(vec![Event::PointerMoved(place(0.0)), button(place(0.0), true)]);
        let times = timed(|part| {
            self.pass(vec![Event::PointerMoved(place(part))]);
            self.run_until(|app| app.view.viewer.is_fresh())
        })?;
        let is_drawn = self.app.session.scene().notes.corrections().next().is_some();
        self.app.session.apply(Action::CancelGesture);
        self.pass(vec![button(place(1.0), false)]);
        self.pass(Vec::new());
        is_drawn.then_some(times).ok_or(format!("the pen corrected nothing at {from}"))
    }
}

/// `work` is given how far through the moves each is, up to 1.
fn timed(mut work: impl FnMut(f64) -> Result<(), String>) -> Result<Times, String> {
    let (before, mut waits) = (processor_time(), Vec::new());
    for step in 1..=MOVES {
        let started = Instant::now();
        work(f64::from(step) / f64::from(MOVES))?;
        waits.push(milliseconds(started));
    }
    waits.sort_by(f64::total_cmp);
    let cores = before.zip(processor_time()).map(|(before, after)| (after - before) / f64::from(MOVES));
    Ok(([waits[waits.len() / 2], waits[waits.len() - 1]], cores))
}

/// The milliseconds that all threads have run for, where the system says.
fn processor_time() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = status.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
    user_and_system.map(|ticks| Some(TICK * ticks.parse::<f64>().ok()?)).sum()
}

/// The highest point of the largest outline of the layers whose names end so, between two that are a stroke's length
/// along the outline from it.
fn top_of(drawing: &Drawing, ending: &str) -> Option<[Point; 3]> {
    let layers = drawing.layers.iter().filter(|layer| layer.pass == Pass::Fill && layer.name.ends_with(ending));
    let outlines = layers.flat_map(|layer| &layer.marks).flat_map(|mark| match mark {
        Mark::Fill { shape, .. } => Polyline::flatten(shape),
        _ => Vec::new(),
    });
    let largest = outlines.max_by_key(|outline| outline.to_curves().area() as i64)?;
    let points = largest.resampled(largest.length() as usize + 2);
    let top = (0..points.len()).min_by(|&one, &other| points[one].y.total_cmp(&points[other].y))? as isize;
    Some([-STROKE, 0.0, STROKE].map(|along| points[(top + along as isize).rem_euclid(points.len() as isize) as usize]))
}
