//! Everything that can be asked of the session.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::Session;
use super::corrections::CorrectionId;
use super::files::{AfterClose, FileUse};
use super::footprint::Footprint;
use super::notices::{Notice, Topic};
use super::preferences::Preferences;
use super::splashes::RecordShown;
use super::tasks::Pointing;
use super::tool_settings::ToolSettings;
use super::viewport::Viewport;
use super::workspace::{Tab, Tool};
use crate::assets::svg::ImportAs;
use crate::scene::clock::Clock;
use crate::scene::element::{Element, ElementId};
use crate::scene::notes::sculpt::Sculpt;
use crate::scene::notes::splash::SplashNote;
use crate::scene::track::KeySet;
use crate::scene::{Frame, Scene};

pub enum Action {
    /// Decided only when the actions before it have been applied, so that it sees their result.
    Deferred(Decision),

    /// Changes the settled scene, in place of what this gesture last proposed.
    Propose(Change),
    /// A change that is one undo step by itself.
    Edit(Change),
    /// Makes what is proposed one undo step. Lifting the pen does too.
    Commit,
    /// Drops what is proposed.
    Withdraw,
    /// Drops what is proposed, and refuses more until the pen lifts.
    CancelGesture,
    Undo,
    Redo,
    Copy,
    RequestPaste,
    Paste(String),

    /// Selects these elements, and no keys.
    Select(BTreeSet<ElementId>),
    SelectKeys(KeySet),
    /// Selects one of the take's splashes, and nothing else.
    SelectSplash(SplashNote),
    /// Selects one correction, and nothing else.
    SelectCorrection(CorrectionId),
    /// Shows the handles of a grab that has yet to move anything, and selects nothing else.
    Hold(Sculpt),
    /// Keeps the selection from being repainted, since it is selected only for having been drawn.
    SpareSelection,
    /// Takes up the material of this name, the scene's or a ready one, and repaints the selection with it.
    PickMaterial(String),
    /// Only takes it up.
    SelectMaterial(String),
    /// Starts or ends typing an element's name in the dope sheet.
    Rename(Option<ElementId>),

    /// Of the selection.
    MakeEffect,
    /// Opens a placed effect, to edit it in its place.
    Enter(ElementId),
    /// Closes all but this many of the effects that are open.
    LeaveTo(usize),
    /// The scene's effect of this name.
    AddToLibrary(String),
    RemoveFromLibrary(PathBuf),

    TogglePlay,
    Pause,
    /// A frame of the clock that the playhead runs on.
    StopOn(Frame),
    /// A frame of the take.
    PlayFrom(Frame),
    SetClock(Clock),
    /// Moves the playhead on the output's clock alone, to stay on a drawing that was retimed.
    SetOutputFrame(Frame),

    SetTool(Tool),
    ShowTab(Tab),
    SetToolSettings(ToolSettings),
    SetPreferences(Preferences),
    SetViewport(Viewport),
    SetRecordShown(Option<RecordShown>),
    SetFootprints(Arc<[Footprint]>),
    SetDraft(bool),
    SetSolo(BTreeSet<ElementId>),

    /// News, which goes by itself.
    Tell(String),
    /// In place of any earlier warning on the topic.
    Warn(Topic, Notice),
    /// All that is now wrong on the topic.
    SetWarnings(Topic, Vec<Notice>),
    /// The notice with this text.
    Dismiss(String),

    /// Closes the document, after asking about unsaved work.
    Close(AfterClose),
    CloseWithoutSaving(AfterClose),
    /// Asks where, if need be. The document is closed only once it is saved.
    Save(Option<AfterClose>),
    ChooseFile(FileUse),
    UseFile(FileUse, PathBuf),
    DropFile(PathBuf),
    Import(PathBuf, ImportAs),
    /// Looks again for files that were missing.
    CheckFiles,
    /// Both take an index into the recovery dialog's list.
    Recover(usize),
    DiscardBackup(usize),
    ShowCommands,
    CloseDialog,

    Freeze,
    TraceReference,
    Hide(Pointing),
    CancelTask,
    Export,
    CancelExport,
}

pub type Decision = Box<dyn FnOnce(&Session) -> Vec<Action>>;

impl Action {
    pub fn deferred<A: Into<Vec<Self>>>(decide: impl FnOnce(&Session) -> A + 'static) -> Self {
        Self::Deferred(Box::new(|session| decide(session).into()))
    }

    /// Several, or none, as one.
    pub fn all(actions: impl IntoIterator<Item = Self>) -> Self {
        let actions = Vec::from_iter(actions);
        Self::deferred(|_| actions)
    }

    pub fn propose(label: impl Into<String>, edit: impl FnOnce(&mut Scene) + 'static) -> Self {
        Self::Propose(Change::new(label, edit))
    }

    pub fn edit(label: impl Into<String>, edit: impl FnOnce(&mut Scene) + 'static) -> Self {
        Self::Edit(Change::new(label, edit))
    }

    pub fn select(ids: impl IntoIterator<Item = ElementId>) -> Self {
        Self::Select(ids.into_iter().collect())
    }

    pub fn tell(text: impl Into<String>) -> Self {
        Self::Tell(text.into())
    }

    pub fn warn(topic: Topic, text: impl Into<String>) -> Self {
        Self::Warn(topic, Notice::warning(text))
    }

    /// The store's file stays, so that this can be undone.
    pub fn unfreeze() -> Self {
        Self::edit("Unfreeze", |scene| scene.frozen = None)
    }
}

impl From<Action> for Vec<Action> {
    fn from(action: Action) -> Self {
        vec![action]
    }
}

/// Changes a scene, and returns what is to follow if the result is accepted.
pub type SceneEdit = Box<dyn FnOnce(&mut Scene) -> Vec<Action>>;

/// A change to the scene, under the name that the undo menu gives it.
pub struct Change {
    pub(super) label: String,
    pub(super) edit: SceneEdit,
    /// It is given the whole scene, even while an effect is open.
    pub(super) is_of_whole: bool,
}

impl Change {
    pub fn new(label: impl Into<String>, edit: impl FnOnce(&mut Scene) + 'static) -> Self {
        Self::with_follow_up(label, |scene| {
            edit(scene);
            Vec::new()
        })
    }

    pub fn with_follow_up(label: impl Into<String>, edit: impl FnOnce(&mut Scene) -> Vec<Action> + 'static) -> Self {
        Self { label: label.into(), edit: Box::new(edit), is_of_whole: false }
    }

    pub fn of_whole(self) -> Self {
        Self { is_of_whole: true, ..self }
    }

    /// A change that selects the elements that `add` returns.
    pub fn adding<Ids: IntoIterator<Item = ElementId>>(
        label: impl Into<String>,
        add: impl FnOnce(&mut Scene) -> Ids + 'static,
    ) -> Self {
        Self::with_follow_up(label, |scene| Action::select(add(scene)).into())
    }

    /// Changes one element, if the scene still has it.
    pub fn of_element(label: impl Into<String>, id: &ElementId, edit: impl FnOnce(&mut Element) + 'static) -> Self {
        let id = id.clone();
        Self::new(label, move |scene| _ = scene.element_mut(&id).map(edit))
    }

    /// The same change, with `action` to follow unless it is refused.
    pub fn then(self, action: Action) -> Self {
        let edit = self.edit;
        Self { edit: Box::new(|scene| edit(scene).into_iter().chain([action]).collect()), ..self }
    }
}
