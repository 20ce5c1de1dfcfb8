//! The Notes tab.

use egui::DragValue;

use super::{corrections, splash};
use crate::app::commands::{Command, Note, PICK_LENGTH};
use crate::app::session::Action;
use crate::app::session::notices::Topic;
use crate::app::session::workspace::Tool;
use crate::app::viewer::Viewer;
use crate::app::widgets;
use crate::app::widgets::form::Form;
use crate::app::widgets::theme::{self, Icon};
use crate::edit::retime::Pick;
use crate::scene::channel::{COORDINATE, Channels, Section};
use crate::scene::clock::Clock;
use crate::scene::keys::pair;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::notes::hidden::Hidden;
use crate::scene::notes::{HOLE_SIZES, TAKE_TIMES};
use crate::scene::{Frame, Scene};

const LONGEST_HOLD: Frame = 1000;
/// More drawings than this are picked in the graph rather than listed.
const MOST_LISTED: usize = 64;
const SPEEDS: std::ops::RangeInclusive<f64> = 1.0..=10_000.0;

pub struct NotesTab {
    /// How many drawings to spread over the take.
    count: usize,
}

impl Default for NotesTab {
    fn default() -> Self {
        Self { count: 12 }
    }
}

impl NotesTab {
    pub fn show(&mut self, form: &mut Form, scene: &mut Scene, viewer: &Viewer) {
        corrections::show(form, scene, viewer);
        timing(form, scene);
        hidden(form, &mut scene.notes.hidden, viewer);
        splash::list(form, scene, viewer);
        dissolve(form, scene);
        camera(form, scene);
        self.drawings(form, scene);
    }

    fn drawings(&mut self, form: &mut Form, scene: &mut Scene) {
        form.heading("Picked drawings");
        form.row("Pick", "Spaces so many evenly over the play range, or picks the one under the playhead.", |ui| {
            ui.add(DragValue::new(&mut self.count).range(1..=MOST_LISTED).speed(0.1)).accessible_name("How many");
            let spread = ui.button("Evenly").clicked();
            spread.then(|| scene.spread_picks(self.count, PICK_LENGTH)).is_some()
        });
        commands(form, "", &[(Command::Note(Note::Pick), "This one")]);
        let Some(mut picks) = scene.picks().filter(|picks| picks.len() <= MOST_LISTED) else { return };
        let (mut changed, mut start) = (false, 1);
        for (number, pick) in (1..).zip(&mut picks) {
            let is_shown = (start..start + pick.length).contains(&form.session.transport.output);
            start += pick.length;
            changed |= drawing(form, &format!("Drawing {number}"), pick, is_shown);
        }
        if changed {
            picks.retain(|pick| pick.length > 0);
            scene.set_picks(&picks);
        }
    }
}

/// One that is removed is left with no length.
fn drawing(form: &mut Form, label: &str, pick: &mut Pick, is_shown: bool) -> bool {
    form.row(label, "The take's frame, which need not be whole, and how many frames it is held for.", |ui| {
        let time = DragValue::new(&mut pick.time).range(TAKE_TIMES).speed(0.05).max_decimals(2);
        let time = ui.add(time.update_while_editing(false)).accessible_name(format!("{label} frame"));
        let length = DragValue::new(&mut pick.length).range(1..=LONGEST_HOLD).speed(0.05).prefix("× ");
        let length = ui.add(length.update_while_editing(false)).accessible_name(format!("{label} length"));
        if is_shown {
            ui.painter().rect_stroke(time.rect, theme::RADIUS, (1.0, theme::ACCENT), egui::StrokeKind::Inside);
        }
        let removed = widgets::small_button(ui, Icon::X, &format!("Remove {}", label.to_lowercase()), false).clicked();
        pick.length *= Frame::from(!removed);
        time.changed() || length.changed() || removed
    })
}

/// A row of buttons, each under a shorter name than its command's.
fn commands(form: &mut Form, label: &str, commands: &[(Command, &str)]) {
    let names: Vec<&str> = commands.iter().map(|&(_, name)| name).collect();
    if let Some(clicked) = form.buttons(label, "", &names) {
        form.request(commands[clicked].0.action());
    }
}

fn timing(form: &mut Form, scene: &mut Scene) {
    form.heading(&format!("Timing: {} frames", scene.last_frame(Clock::Output)));
    let [first, last] = scene.exposure(form.session.transport.output.max(1));
    let mut length = last - first + 1;
    if form.number("Hold", "The frames that this drawing is shown for.", &mut length, 1..=LONGEST_HOLD) {
        scene.hold(first, length);
        form.request(Action::all([Action::SetOutputFrame(first), Action::Pause]));
    }
    let speed = 100.0 * scene.speed(scene.play_range());
    let help = "Of the play range, which is the whole shot until you set one. 25% is slow motion.";
    if let Some(typed) = form.text("Shot speed", help, &format!("{speed:.0}%")) {
        match typed.trim_end_matches(['%', ' ']).parse().ok().filter(|wanted| SPEEDS.contains(wanted) && speed > 0.0) {
            Some(wanted) => scene.hasten(scene.play_range(), wanted / speed),
            None => form.request(Action::warn(
                Topic::Edit,
                format!(
                    "The speed can't be {typed:?}: give from {}% to {}%, for a play range that moves.",
                    SPEEDS.start(),
                    SPEEDS.end()
                ),
            )),
        }
    }
    commands(form, "", &[(Command::Note(Note::Slower), "−20%"), (Command::Note(Note::Faster), "+20%")]);
    commands(form, "Curve", &[(Command::Note(Note::Reverse), "Reverse"), (Command::Note(Note::ResetTiming), "Reset")]);
    form.moment = form.session.moment_on(Clock::Output);
    form.channels(scene.notes.section_mut(Section::Retime));
    scene.notes.retime.take_if(|curve| curve.keys().is_empty());
}

fn hidden(form: &mut Form, pieces: &mut Vec<Hidden>, viewer: &Viewer) {
    form.heading("Hidden");
    commands(form, "Lose a drop", &[(Command::Tool(Tool::HIDE), "Click or lasso it")]);
    let mut number = 0;
    pieces.retain_mut(|piece| {
        number += 1;
        let (is_stale, mut is_kept) = (viewer.is_stale(piece), true);
        let label = format!("Piece {number}{}", if is_stale { ": stale" } else { "" });
        let help =
            format!("Chosen on frame {} of the take. It is hidden from the first frame to the last.", piece.frame);
        form.row(&label, &help, |ui| {
            let ([first, last], mut changed) = (piece.flight, false);
            let ranges = [("from", -MAX_FRAMES..=last), ("until", first..=MAX_FRAMES)];
            for (end, (name, range)) in piece.flight.iter_mut().zip(ranges) {
                let text =
                    |frame: f64, _| if frame >= MAX_FRAMES.into() { "the end".into() } else { frame.to_string() };
                let field = DragValue::new(end).range(range).speed(0.1).custom_formatter(text);
                let field = ui.add(field.update_while_editing(false));
                changed |= field.accessible_name(format!("Piece {number} {name}")).changed();
            }
            is_kept = !widgets::small_button(ui, Icon::Eye, &format!("Bring back piece {number}"), is_stale).clicked();
            changed || !is_kept
        });
        is_kept
    });
}

fn dissolve(form: &mut Form, scene: &mut Scene) {
    form.heading("Dissolve");
    let ends = [(Command::Note(Note::GrowOn), "Grow on"), (Command::Note(Note::EndOnNothing), "Go to nothing")];
    commands(form, "Whole here", &ends);
    form.moment = form.session.moment();
    form.channels(scene.notes.section_mut(Section::Dissolve));
    form.number("Hole size", "Scales the holes, and the drops that remain.", &mut scene.notes.hole_size, HOLE_SIZES);
}

fn camera(form: &mut Form, scene: &mut Scene) {
    form.heading("Camera");
    form.moment = form.session.moment_on(Clock::Output);
    form.channels(scene.notes.camera.channels_mut());
    let region = scene.export.region(&scene.canvas);
    let [mut width, mut height] = pair(region.size().to_vec2());
    let help = "What it sees at a zoom of 1, in canvas pixels. It is the export's crop.";
    if form.numbers("Frame size", help, [&mut width, &mut height], 1.0..=*COORDINATE.end()) {
        let corner = region.center() - (0.5 * width, 0.5 * height);
        scene.export.crop = Some([corner.x, corner.y, width, height]);
    }
}
