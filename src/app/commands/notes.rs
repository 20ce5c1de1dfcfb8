//! The commands for a director's notes.

use std::fmt::Debug;

use super::Command;
use crate::app::session::workspace::Tab;
use crate::app::session::{Action, Change, Session};
use crate::scene::clock::Clock;
use crate::scene::{Frame, Scene};

/// What "20% faster" and "20% slower" multiply the speed by.
const FASTER: f64 = 1.2;
const SLOWER: f64 = 0.8;
/// A newly picked drawing is on twos.
pub const PICK_LENGTH: Frame = 2;
/// A dissolve that is asked for on the first or last drawing takes one part in this many of the output.
const DISSOLVE_PARTS: Frame = 3;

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
    Reseed,
}

impl Note {
    pub(super) fn run(self, session: &Session) -> Action {
        let (scene, label) = (session.settled(), Command::Note(self).entry().name);
        let (frame, end) = (session.transport.output.max(1), scene.last_frame(Clock::Output));
        let [first, last] = scene.exposure(frame);
        let whole_on = |usual| if last < end && first > 1 { frame } else { usual };
        let dissolve = |whole, gone| Action::edit(label, move |scene| scene.dissolve_between(whole, gone));
        match self {
            Self::Show => Action::ShowTab(Tab::Notes),
            Self::HoldLonger => hold(first, last - first + 2),
            Self::HoldShorter => hold(first, (last - first).max(1)),
            Self::Faster => retime("Change the speed", |scene| scene.hasten(scene.play_range(), FASTER)),
            Self::Slower => retime("Change the speed", |scene| scene.hasten(scene.play_range(), SLOWER)),
            Self::Reverse => retime(label, |scene| scene.reverse_time(scene.play_range())),
            Self::Pick => pick(session.time_shown().max(1.0)),
            Self::SwitchClock if session.transport.clock == Clock::Take => Action::SetClock(Clock::Output),
            Self::SwitchClock => Action::SetClock(Clock::Take),
            Self::ResetTiming => retime(label, |scene| (scene.notes.retime, scene.timeline.play) = (None, None)),
            Self::EndOnNothing => dissolve(whole_on(end - end / DISSOLVE_PARTS), end),
            Self::GrowOn => dissolve(whole_on(1 + end / DISSOLVE_PARTS), 1),
            Self::Reseed => Action::all(session.selected_splash().map(|it| Action::Edit(session.reseed_splash(&it)))),
        }
    }
}

/// Changes the timing, and leaves the playhead on the drawing that it was on.
fn retime(label: &str, change: fn(&mut Scene)) -> Action {
    let stay = Action::deferred(|session| Action::SetOutputFrame(session.scene().output_frame(session.frame())));
    Action::Edit(Change::new(label, change).then(stay))
}

fn hold(first: Frame, length: Frame) -> Action {
    Action::all([
        Action::edit("Hold", move |scene| scene.hold(first, length)),
        Action::SetOutputFrame(first),
        Action::Pause,
    ])
}

/// Picking goes on along the take, since the output has only what has been picked so far.
fn pick(time: f64) -> Action {
    let pick = Action::edit("Pick a drawing", move |scene| scene.toggle_pick(time, PICK_LENGTH));
    Action::all([pick, Action::SetClock(Clock::Take), Action::ShowTab(Tab::Notes)])
}
