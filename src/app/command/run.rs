//! What each command does.

use std::collections::BTreeSet;

use kurbo::Vec2;

use super::Command;
use crate::app::canvas::select::bounds_of_selection;
use crate::app::dialog::{Dialog, Purpose};
use crate::app::editor::{Departure, Editor};
use crate::app::inspector::Tab;
use crate::app::toolbox::Tool;
use crate::scene::clock::Clock;
use crate::scene::element::Common;
use crate::scene::keying::{Keys, Moment};
use crate::scene::reshape::{pair, vector};
use crate::scene::timeline::Marker;
use crate::scene::{Frame, Scene, sprite};

const ZOOM_STEP: f64 = 1.25;
/// How far a duplicate lies from its original, as a share of the canvas's height.
const DUPLICATE_OFFSET: f64 = 0.03;

impl Command {
    pub fn is_possible(self, editor: &Editor) -> bool {
        match self {
            Self::Undo => editor.document.history.undo_label().is_some(),
            Self::Redo => editor.document.history.redo_label().is_some(),
            Self::Cut | Self::Copy | Self::Duplicate | Self::Delete | Self::Deselect => {
                !editor.selection.is_empty() || !editor.selected_keys.is_empty()
            }
            Self::Mirror | Self::Flip | Self::Reverse | Self::KeyPlacement => !editor.unlocked_selection().is_empty(),
            Self::Rename | Self::Mute | Self::Solo | Self::Lock => !editor.selection.is_empty(),
            Self::Trace => editor.settled().reference.is_some() && !editor.errand.is_running(),
            Self::Freeze => !editor.errand.is_running(),
            Self::Unfreeze | Self::Draft => editor.settled().frozen.is_some() == (self == Self::Unfreeze),
            Self::Note(note) => note.is_possible(editor),
            _ => true,
        }
    }

    pub fn is_on(self, editor: &Editor) -> bool {
        match self {
            Self::Tool(tool) => editor.toolbox.tool == tool,
            Self::Brush(brush) => editor.toolbox.brush(&editor.settled()) == brush,
            Self::Figure(figure) => editor.toolbox.figure == figure,
            Self::Looping => editor.preferences.looping,
            Self::Outlines => editor.preferences.outlines,
            Self::Onion => editor.preferences.onion,
            Self::Ghost => editor.preferences.ghost,
            Self::Velocity => editor.preferences.velocity,
            Self::AutoKey => editor.auto_key,
            Self::Draft => editor.is_draft(),
            Self::Note(note) => note.is_on(editor),
            _ => false,
        }
    }

    pub fn run(self, editor: &mut Editor) {
        if !self.is_possible(editor) {
            return;
        }
        editor.commit();
        let (scene, frame) = (editor.settled(), editor.transport.position());
        let ([first, last], clock, output) =
            (editor.transport.range(&scene), editor.transport.clock, editor.transport.output);
        let mut stop_on = |frame: Option<Frame>| frame.into_iter().for_each(|to| editor.transport.stop_on(to, &scene));
        match self {
            Self::New => editor.ask_to(Departure::New),
            Self::NewSprite => editor.ask_to(Departure::Sprite(sprite::USUAL_SIDE)),
            Self::Trace => editor.trace_character(),
            Self::Freeze => editor.freeze(),
            Self::Unfreeze => editor.unfreeze(),
            Self::Open => editor.browse(Purpose::OpenScene),
            Self::Start => editor.tab = Tab::Start,
            Self::Save => editor.save_then(None),
            Self::SaveAs => editor.browse(Purpose::SaveScene(None)),
            Self::ImportSvg => editor.browse(Purpose::ImportSvg),
            Self::ChooseReference => editor.browse(Purpose::Reference),
            Self::Export => editor.tab = Tab::Export,
            Self::Quit => editor.ask_to(Departure::Quit),
            Self::Undo => editor.document.history.undo(),
            Self::Redo => editor.document.history.redo(),
            Self::Cut => [Self::Copy, Self::Delete].into_iter().for_each(|command| command.run(editor)),
            Self::Copy => editor.copy(),
            Self::Paste => editor.ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Self::Duplicate => duplicate(editor),
            Self::Delete => delete(editor),
            Self::SelectAll => editor.select(scene.elements.iter().map(|element| element.id.clone())),
            Self::Deselect => editor.select([]),
            Self::Rename => editor.renaming = editor.selection.first().cloned(),
            Self::Mirror | Self::Flip => mirror(editor, self == Self::Mirror),
            Self::Reverse => editor.propose_for_selection("Reverse", |element, _| element.reverse()),
            Self::Mute => toggle(editor, "Mute", |common| &mut common.muted),
            Self::Lock => toggle(editor, "Lock", |common| &mut common.locked),
            Self::Solo if editor.solo == editor.selection => editor.solo.clear(),
            Self::Solo => editor.solo = editor.selection.clone(),
            Self::Tool(tool) => editor.take_up(tool),
            Self::Brush(brush) => {
                editor.take_up(Tool::Stroke);
                editor.toolbox.brush = Some(brush);
            }
            Self::Figure(figure) => editor.toolbox.figure = figure,
            Self::Smaller => editor.toolbox.resize(-1.0),
            Self::Bigger => editor.toolbox.resize(1.0),
            Self::Play => editor.transport.toggle(&scene),
            Self::Back => stop_on(Some(frame - 1)),
            Self::Forward => stop_on(Some(frame + 1)),
            Self::First => stop_on(Some(first)),
            Self::Last => stop_on(Some(last)),
            Self::PreviousKey => stop_on(landmarks(&scene, clock).range(..frame).next_back().copied()),
            Self::NextKey => stop_on(landmarks(&scene, clock).range(frame + 1..).next().copied()),
            Self::Looping => editor.preferences.looping ^= true,
            Self::RangeStart => set_play_range(editor, Some([output, scene.play_range()[1].max(output)])),
            Self::RangeEnd => set_play_range(editor, Some([scene.play_range()[0].min(output), output])),
            Self::WholeRange => set_play_range(editor, None),
            Self::AddMarker => add_marker(editor),
            Self::KeyPlacement => editor.propose_for_selection("Key the place", |element, Moment { frame, .. }| {
                let Common { offset, rotation, scale, .. } = &mut element.common;
                [offset as &mut dyn Keys, rotation, scale].into_iter().for_each(|value| value.add_key(frame));
            }),
            Self::AutoKey => editor.auto_key ^= true,
            Self::Note(note) => note.run(editor),
            Self::Fit => editor.camera.fit(),
            Self::ZoomIn => editor.camera.zoom_by(ZOOM_STEP, None),
            Self::ZoomOut => editor.camera.zoom_by(1.0 / ZOOM_STEP, None),
            Self::Outlines => editor.preferences.outlines ^= true,
            Self::Onion => editor.preferences.onion ^= true,
            Self::Ghost => editor.preferences.ghost ^= true,
            Self::Velocity => editor.preferences.velocity ^= true,
            Self::Draft => editor.draft ^= true,
            Self::Search => editor.dialog = Some(Dialog::Palette(Default::default())),
        }
        editor.commit();
    }
}

fn duplicate(editor: &mut Editor) {
    let scene = editor.settled();
    if !editor.selected_keys.is_empty() {
        return editor.paste_keys(&scene, &editor.selected_keys.clone());
    }
    let mut copies = scene.excerpt(&editor.selection);
    let aside = Vec2::new(1.0, -1.0) * DUPLICATE_OFFSET * f64::from(scene.canvas.height);
    for copy in &mut copies.elements {
        if scene.topmost(copy, &editor.selection).id == copy.id {
            copy.common.offset.change_all(|&offset| pair(vector(offset) + aside));
        }
        copy.common.locked = false;
    }
    editor.paste_elements("Duplicate", &copies);
}

fn delete(editor: &mut Editor) {
    let (keys, ids) = (editor.selected_keys.clone(), editor.unlocked_selection());
    match (keys.is_empty(), ids.is_empty()) {
        (false, _) => _ = editor.apply("Delete keys", |scene| scene.remove_keys(&keys)),
        (true, false) => {
            _ = editor.apply("Delete", |scene| scene.elements.retain(|element| !ids.contains(&element.id)))
        }
        (true, true) => editor.notices.tell("That is locked. Unlock it in the dope sheet first."),
    }
}

/// About the middle of the selection.
fn mirror(editor: &mut Editor, sideways: bool) {
    let (scene, ids) = (editor.settled(), editor.unlocked_selection());
    if let Some(bounds) = bounds_of_selection(editor, &scene) {
        editor.propose_for_selection("Mirror", |element, moment| {
            let centre = scene.topmost(element, &ids).carriage(moment.frame).inverse() * bounds.center();
            element.mirror(centre, sideways);
        });
    }
}

/// Turns a switch on for the whole selection, or off if it is on for all of it.
fn toggle(editor: &mut Editor, label: &str, switch: fn(&mut Common) -> &mut bool) {
    let ids = editor.selection.clone();
    editor.apply(label, |scene| {
        let selected = scene.elements.iter_mut().filter(|element| ids.contains(&element.id));
        let switches: Vec<&mut bool> = selected.map(|element| switch(&mut element.common)).collect();
        let on = !switches.iter().all(|on| **on);
        switches.into_iter().for_each(|switch| *switch = on);
    });
}

/// The frames of every key and marker, on one clock.
fn landmarks(scene: &Scene, clock: Clock) -> BTreeSet<Frame> {
    let keys = scene.owners().into_iter().flat_map(|owner| scene.keys_of(&owner));
    let markers = scene.timeline.markers.iter().map(|marker| (Clock::Output, marker.frame));
    let on_clock = |(own, frame): (Clock, Frame)| match own {
        _ if own == clock => frame,
        Clock::Take => scene.output_frame(frame),
        Clock::Output => scene.curve_time(frame).round() as Frame,
    };
    keys.map(|(track, frame)| (track.owner.clock(), frame)).chain(markers).map(on_clock).collect()
}

fn set_play_range(editor: &mut Editor, range: Option<[Frame; 2]>) {
    editor.apply("Play range", |scene| scene.timeline.play = range.map(|range| range.map(|frame| frame.max(1))));
}

fn add_marker(editor: &mut Editor) {
    let frame = editor.transport.output;
    editor.apply("Add a marker", |scene| {
        if scene.timeline.markers.iter().all(|marker| marker.frame != frame) {
            scene.timeline.markers.push(Marker { frame, name: String::new() });
        }
    });
}
