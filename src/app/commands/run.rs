//! What each command does.

use std::collections::BTreeSet;

use kurbo::Vec2;

use super::{Command, Effect, Note};
use crate::app::gesture::hit::bounds_of_selection;
use crate::app::kinds;
use crate::app::session::corrections::CorrectionId;
use crate::app::session::files::{AfterClose, FileUse};
use crate::app::session::workspace::{Tab, Tool};
use crate::app::session::{Action, Change, Session};
use crate::edit::keying::{Keys, Moment};
use crate::edit::reshape::PosedMut;
use crate::scene::clock::Clock;
use crate::scene::element::Common;
use crate::scene::keys::{pair, vector};
use crate::scene::timeline::Marker;
use crate::scene::{Frame, Scene, sprite};

const ZOOM_STEP: f64 = 1.25;
/// How far a duplicate lies from its original, as a fraction of the canvas's height.
const DUPLICATE_OFFSET: f64 = 0.03;

impl Command {
    pub fn is_possible(self, session: &Session) -> bool {
        let (scene, is_free) = (session.settled(), session.document.tasks.running().is_none());
        match self {
            Self::Delete | Self::Deselect | Self::Mute if session.selection.correction.is_some() => true,
            Self::Deselect if session.selection.held.is_some() => true,
            Self::Undo => session.document.history.undo_label().is_some(),
            Self::Redo => session.document.history.redo_label().is_some(),
            Self::Cut => !session.selection.is_empty(),
            Self::Copy | Self::Duplicate | Self::Delete | Self::Deselect => {
                !session.selection.is_empty() || session.selection.splash.is_some()
            }
            Self::Mirror | Self::Flip | Self::Reverse | Self::KeyPlacement => !session.unlocked_selection().is_empty(),
            Self::Rename | Self::Mute | Self::Solo | Self::Lock => !session.selection.elements.is_empty(),
            Self::Trace => scene.reference.is_some() && is_free,
            Self::Freeze => is_free && !session.is_inside(),
            Self::Unfreeze => scene.frozen.is_some(),
            Self::Draft => scene.frozen.is_none(),
            Self::Note(Note::SwitchClock | Note::ResetTiming) => scene.notes.retime.is_some(),
            Self::Note(Note::Reseed) => session.selected_splash().is_some(),
            Self::Effect(effect) => effect.is_possible(session),
            _ => true,
        }
    }

    pub fn is_on(self, session: &Session) -> bool {
        match self {
            Self::Tool(tool) => session.tool() == tool,
            Self::Material(name) => session.material().name == name,
            Self::Brush(brush) => kinds::stroke::brush(session) == brush,
            Self::Figure(figure) => session.tool_settings.figure == figure,
            Self::Correct(choice) => choice.is_chosen(session),
            Self::Looping => session.preferences.looping,
            Self::Outlines => session.preferences.outlines,
            Self::Onion => session.preferences.onion,
            Self::Ghost => session.preferences.ghost,
            Self::Velocity => session.preferences.velocity,
            Self::AutoKey => session.tool_settings.auto_key,
            Self::Draft => session.is_draft(),
            Self::Note(Note::SwitchClock) => session.transport.clock == Clock::Take,
            _ => false,
        }
    }

    /// It runs on the session as that is when the action is applied, and does nothing if it isn't possible then.
    pub fn action(self) -> Action {
        let run = Action::deferred(move |session| Vec::from_iter(self.is_possible(session).then(|| self.run(session))));
        Action::all([Action::Commit, run])
    }

    fn run(self, session: &Session) -> Action {
        let (scene, transport, selected) = (session.settled(), &session.transport, &session.selection.elements);
        let (position, output, [first, last]) = (transport.position(), transport.output, transport.range(scene));
        let stop_on_landmark = |frame: Option<&Frame>| Action::all(frame.map(|&frame| Action::StopOn(frame)));
        match self {
            Self::New => Action::Close(AfterClose::New),
            Self::NewSprite => Action::Close(AfterClose::NewSprite(sprite::USUAL_SIDE)),
            Self::Open => Action::ChooseFile(FileUse::OpenScene),
            Self::Library => Action::ShowTab(Tab::Library),
            Self::Save => Action::Save(None),
            Self::SaveAs => Action::ChooseFile(FileUse::SaveScene(None)),
            Self::ImportSvg => Action::ChooseFile(FileUse::ImportSvg),
            Self::ChooseReference => Action::ChooseFile(FileUse::Reference),
            Self::Trace => Action::TraceReference,
            Self::Export => Action::ShowTab(Tab::Export),
            Self::Quit => Action::Close(AfterClose::Quit),

            Self::Undo => Action::Undo,
            Self::Redo => Action::Redo,
            Self::Cut => Action::all([Action::Copy, delete(session)]),
            Self::Copy => Action::Copy,
            Self::Paste => Action::RequestPaste,
            Self::Duplicate if session.selection.splash.is_some() => Self::Effect(Effect::PlaceAgain).action(),
            Self::Duplicate => Action::Edit(duplicate(session)),
            Self::Delete => session.selection.correction.map_or_else(|| delete(session), CorrectionId::delete),
            Self::SelectAll => Action::select(scene.elements.iter().map(|element| element.id.clone())),
            Self::Deselect => Action::select([]),
            Self::Rename => Action::Rename(selected.first().cloned()),
            Self::Mirror | Self::Flip => Action::all(mirror(session, self == Self::Mirror)),
            Self::Reverse => Action::Edit(session.change_selected("Reverse", |element, _| element.reverse())),
            Self::Mute => match session.selection.correction {
                Some(id) => id.mute(),
                None => toggle(session, "Mute", |common| &mut common.muted),
            },
            Self::Lock => toggle(session, "Lock", |common| &mut common.locked),
            Self::Solo if session.preview.solo == *selected => Action::SetSolo(BTreeSet::new()),
            Self::Solo => Action::SetSolo(selected.clone()),

            Self::Tool(tool) => Action::SetTool(tool),
            Self::Material(name) => Action::PickMaterial(name.into()),
            Self::NextMaterial => pick_beside(session, 1),
            Self::PreviousMaterial => pick_beside(session, -1),
            Self::MaterialSettings => Action::ShowTab(Tab::Material),
            Self::Brush(brush) => Action::all([
                Action::SetTool(Tool::STROKE),
                session.change_tool_settings(|settings| settings.brush = Some(brush)),
            ]),
            Self::Figure(figure) => session.change_tool_settings(|settings| settings.figure = figure),
            Self::Smaller => session.change_tool_settings(|settings| settings.resize(-1.0)),
            Self::Bigger => session.change_tool_settings(|settings| settings.resize(1.0)),

            Self::Play => Action::TogglePlay,
            Self::Back => Action::StopOn(position - 1),
            Self::Forward => Action::StopOn(position + 1),
            Self::First => Action::StopOn(first),
            Self::Last => Action::StopOn(last),
            Self::PreviousKey => stop_on_landmark(landmarks(scene, transport.clock).range(..position).next_back()),
            Self::NextKey => stop_on_landmark(landmarks(scene, transport.clock).range(position + 1..).next()),
            Self::Looping => session.change_preferences(|preferences| preferences.looping ^= true),
            Self::RangeStart => set_play_range(Some([output, scene.play_range()[1].max(output)])),
            Self::RangeEnd => set_play_range(Some([scene.play_range()[0].min(output), output])),
            Self::WholeRange => set_play_range(None),
            Self::AddMarker => add_marker(output),
            Self::KeyPlacement => Action::Edit(session.change_selected("Key the place", key_placement)),
            Self::AutoKey => session.change_tool_settings(|settings| settings.auto_key ^= true),
            Self::Freeze => Action::Freeze,
            Self::Unfreeze => Action::unfreeze(),
            Self::Note(note) => note.run(session),
            Self::Correct(choice) => choice.run(session),
            Self::Effect(effect) => effect.run(session),

            Self::Fit => Action::SetViewport(session.viewport.fitted()),
            Self::ZoomIn => Action::SetViewport(session.viewport.zoomed(ZOOM_STEP, None)),
            Self::ZoomOut => Action::SetViewport(session.viewport.zoomed(1.0 / ZOOM_STEP, None)),
            Self::Outlines => session.change_preferences(|preferences| preferences.outlines ^= true),
            Self::Onion => session.change_preferences(|preferences| preferences.onion ^= true),
            Self::Ghost => session.change_preferences(|preferences| preferences.ghost ^= true),
            Self::Velocity => session.change_preferences(|preferences| preferences.velocity ^= true),
            Self::Draft => Action::SetDraft(!session.preview.draft),
            Self::Search => Action::ShowCommands,
        }
    }
}

/// Picks the material that is `steps` down the palette from the one in hand.
fn pick_beside(session: &Session, steps: isize) -> Action {
    let (names, in_hand) = (Vec::from_iter(session.palette().map(|material| &material.name)), session.material().name);
    let place = names.iter().position(|name| **name == in_hand).unwrap_or(0);
    Action::PickMaterial(names[(place as isize + steps).rem_euclid(names.len() as isize) as usize].clone())
}

fn duplicate(session: &Session) -> Change {
    let (scene, selection) = (session.settled(), &session.selection);
    if !selection.keys.is_empty() {
        return session.pasting_keys(scene.clone(), selection.keys.clone());
    }
    let mut copies = scene.excerpt(&selection.elements);
    let aside = Vec2::new(1.0, -1.0) * DUPLICATE_OFFSET * f64::from(scene.canvas.height);
    for copy in &mut copies.elements {
        if scene.topmost(copy, &selection.elements).id == copy.id {
            copy.common.offset.change_all(|&offset| pair(vector(offset) + aside));
        }
        copy.common.locked = false;
    }
    Change::adding("Duplicate", move |scene| scene.merge(&copies))
}

fn delete(session: &Session) -> Action {
    let (keys, ids) = (session.selection.keys.clone(), session.unlocked_selection());
    if !keys.is_empty() {
        Action::edit("Delete keys", move |scene| scene.remove_keys(&keys))
    } else if !ids.is_empty() {
        Action::edit("Delete", move |scene| scene.elements.retain(|element| !ids.contains(&element.id)))
    } else if let Some(which) = session.selected_splash() {
        Action::Edit(session.change_splash("Hide a splash", &which, |shape| shape.hidden = true))
    } else {
        Action::tell("That is locked. Unlock it in the dope sheet first.")
    }
}

/// About the middle of the selection.
fn mirror(session: &Session, sideways: bool) -> Option<Action> {
    let ids = session.unlocked_selection();
    let middle = bounds_of_selection(session, session.evaluated_settled())?.center();
    Some(Action::Edit(session.change_selected("Mirror", move |element, moment| {
        let topmost = element.before.posed(&element.before.topmost(element, &ids).id);
        let centre = topmost.map_or(middle, |topmost| topmost.carriage(moment.frame).inverse() * middle);
        element.mirror(centre, sideways);
    })))
}

/// Turns a switch on for the whole selection, or off if it is on for all of it.
fn toggle(session: &Session, label: &str, switch: fn(&mut Common) -> &mut bool) -> Action {
    let ids = session.selection.elements.clone();
    Action::edit(label, move |scene| {
        let selected = scene.elements.iter_mut().filter(|element| ids.contains(&element.id));
        let switches: Vec<&mut bool> = selected.map(|element| switch(&mut element.common)).collect();
        let on = !switches.iter().all(|on| **on);
        switches.into_iter().for_each(|switch| *switch = on);
    })
}

/// The frames of every key, pose, marker and correction, on one clock.
fn landmarks(scene: &Scene, clock: Clock) -> BTreeSet<Frame> {
    let keys = scene.owners().into_iter().flat_map(|owner| scene.keys_of(&owner));
    let markers = scene.timeline.markers.iter().map(|marker| (Clock::Output, marker.frame));
    let corrections = scene.notes.corrections().map(|correction| (Clock::Take, correction.frame));
    let on_clock = |(own, frame): (Clock, Frame)| match own {
        _ if own == clock => frame,
        Clock::Take => scene.output_frame(frame),
        Clock::Output => scene.curve_time(frame).round() as Frame,
    };
    let poses = scene.elements.iter().filter_map(|element| Some((Clock::Take, kinds::pose::frame_of(element)?)));
    keys.map(|(track, frame)| (track.owner.clock(), frame))
        .chain(markers)
        .chain(poses)
        .chain(corrections)
        .map(on_clock)
        .collect()
}

fn key_placement(element: &mut PosedMut, moment: Moment) {
    let Common { offset, rotation, scale, .. } = &mut element.common;
    [offset as &mut dyn Keys, rotation, scale].into_iter().for_each(|value| value.add_key(moment.frame));
}

fn set_play_range(range: Option<[Frame; 2]>) -> Action {
    Action::edit("Play range", move |scene| scene.timeline.play = range.map(|range| range.map(|frame| frame.max(1))))
}

fn add_marker(frame: Frame) -> Action {
    Action::edit("Add a marker", move |scene| {
        if scene.timeline.markers.iter().all(|marker| marker.frame != frame) {
            scene.timeline.markers.push(Marker { frame, name: String::new() });
        }
    })
}
