//! A director's notes in the app: their commands, their tools on the canvas, and their tab.

pub mod framing;
pub mod hide;
pub mod panel;

use egui::Modifiers;

use super::command::{Command, Entry, group};
use super::editor::Editor;
use super::inspector::Tab;
use super::toolbox::Tool;
use crate::scene::clock::Clock;
use crate::scene::{Frame, Scene};

/// What "20% faster" and "20% slower" multiply the speed by.
const FASTER: f64 = 1.2;
const SLOWER: f64 = 0.8;
/// A newly picked drawing is on twos.
const PICK_LENGTH: Frame = 2;
/// A dissolve that is asked for on the frame where it should be complete takes this share of the output.
const USUAL_DISSOLVE: Frame = 3;

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;

pub const TOOLS: [Tool; 3] = [Tool::Hide, Tool::Camera, Tool::Reference];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note {
    Show,
    HoldLonger,
    HoldShorter,
    Faster,
    Slower,
    Reverse,
    Pick,
    SwitchClock,
    ResetTiming,
    EndOnNothing,
    GrowOn,
}

pub const MENU: &[&[Entry]] = &[
    group! { Note(Note::Show), "All notes", Clapperboard; },
    group! {
        Note(Note::HoldLonger), "Hold this drawing longer", CirclePlus, SHIFT + H;
        Note(Note::HoldShorter), "Hold this drawing less", CircleMinus, ALT + H;
        Note(Note::Faster), "20% faster", Rabbit;
        Note(Note::Slower), "20% slower", Snail;
        Note(Note::Reverse), "Play backwards", Rewind;
        Note(Note::Pick), "Pick this drawing", Pin, PLAIN + J;
        Note(Note::SwitchClock), "Show the take as simulated", Clock, SHIFT + J;
        Note(Note::ResetTiming), "Reset the timing", TimerReset;
    },
    group! {
        Note(Note::EndOnNothing), "End on nothing", Sparkles;
        Note(Note::GrowOn), "Grow on from nothing", Sprout;
    },
    group! {
        Tool(Tool::Hide), "Hide a drop", Lasso, PLAIN + X;
        Tool(Tool::Camera), "Camera", Video, PLAIN + C;
        Tool(Tool::Reference), "Place the reference", ImagePlay, SHIFT + C;
    },
];

impl Note {
    pub fn is_possible(self, editor: &Editor) -> bool {
        !matches!(self, Self::SwitchClock | Self::ResetTiming) || editor.settled().notes.retime.is_some()
    }

    pub fn is_on(self, editor: &Editor) -> bool {
        self == Self::SwitchClock && editor.transport.clock == Clock::Take
    }

    pub fn run(self, editor: &mut Editor) {
        let (scene, label) = (editor.settled(), Command::Note(self).entry().name);
        let (frame, end) = (editor.transport.output.max(1), scene.last_frame(Clock::Output));
        let [first, last] = scene.exposure(frame);
        match self {
            Self::Show => editor.tab = Tab::Notes,
            Self::HoldLonger => hold(editor, last - first + 2),
            Self::HoldShorter => hold(editor, (last - first).max(1)),
            Self::Faster => hasten(editor, FASTER),
            Self::Slower => hasten(editor, SLOWER),
            Self::Reverse => retime(editor, label, |scene| scene.reverse_time(scene.play_range())),
            Self::Pick => pick(editor),
            Self::SwitchClock => editor.transport.clock = if self.is_on(editor) { Clock::Output } else { Clock::Take },
            Self::ResetTiming => {
                retime(editor, label, |scene| (scene.notes.retime, scene.timeline.play) = (None, None))
            }
            Self::EndOnNothing => {
                let whole = if last < end && first > 1 { frame } else { end - end / USUAL_DISSOLVE };
                editor.apply(label, |scene| scene.dissolve_between(whole, end));
            }
            Self::GrowOn => {
                let whole = if last < end && first > 1 { frame } else { 1 + end / USUAL_DISSOLVE };
                editor.apply(label, |scene| scene.dissolve_between(whole, 1));
            }
        }
    }
}

/// Changes the timing, and leaves the playhead on the drawing that it was on.
fn retime(editor: &mut Editor, label: &str, change: impl FnOnce(&mut Scene)) {
    editor.apply(label, change);
    editor.transport.output = editor.settled().output_frame(editor.transport.frame);
}

fn hold(editor: &mut Editor, length: Frame) {
    let [first, _] = editor.settled().exposure(editor.transport.output.max(1));
    editor.apply("Hold", |scene| scene.hold(first, length));
    (editor.transport.output, editor.transport.playing) = (first, false);
}

fn hasten(editor: &mut Editor, factor: f64) {
    retime(editor, "Change the speed", |scene| scene.hasten(scene.play_range(), factor));
}

/// Picking goes on along the take, since the output has only what has been picked so far.
fn pick(editor: &mut Editor) {
    let (scene, transport) = (editor.settled(), &editor.transport);
    let time = scene.time_on(transport.clock, transport.position()).max(1.0);
    editor.apply("Pick a drawing", |scene| scene.toggle_pick(time, PICK_LENGTH));
    (editor.transport.clock, editor.tab) = (Clock::Take, Tab::Notes);
}
