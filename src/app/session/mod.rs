//! Everything that the window shows, with no egui in it. Panels and tools read it, and ask for changes as actions.

mod action;
mod apply;
pub mod autosave;
mod clipboard;
pub mod corrections;
pub mod document;
mod editing;
pub mod effects;
pub mod files;
pub mod footprint;
mod inside;
pub mod library;
mod materials;
pub mod notices;
pub mod preferences;
pub mod preview;
pub mod selection;
mod sorting;
pub mod splashes;
pub mod tasks;
pub mod tool_settings;
pub mod transport;
pub mod viewport;
pub mod workspace;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::job::Waker;
use crate::edit::keying::Moment;
use crate::evaluated::{Evaluated, Posed};
use crate::scene::clock::Clock;
use crate::scene::element::{Element, ElementId};
use crate::scene::{Frame, Scene};
use crate::take::worker::Worker;
pub use action::{Action, Change};
use autosave::Autosave;
use clipboard::CopiedKeys;
use document::Document;
use files::Dialog;
use footprint::Footprint;
use library::Library;
use notices::{Notice, Notices, Topic};
use preferences::{Folders, Preferences};
use preview::Preview;
use selection::Selection;
use splashes::RecordShown;
use tasks::ExportTask;
use tool_settings::ToolSettings;
use transport::Transport;
use viewport::Viewport;
use workspace::{Tool, Workspace};

pub struct Session {
    pub document: Document,
    pub selection: Selection,
    pub transport: Transport,
    pub preview: Preview,
    /// None until the take has reached the playhead.
    pub record_shown: Option<RecordShown>,
    /// Of the placed effects in the picture that is on show.
    pub footprints: Arc<[Footprint]>,
    pub viewport: Viewport,
    pub workspace: Workspace,
    pub tool_settings: ToolSettings,
    pub preferences: Preferences,
    pub library: Library,
    pub dialog: Option<Dialog>,
    pub notices: Notices,
    /// It works on its own copy of the scene and never edits, so it goes on when another scene is opened.
    pub export: Option<ExportTask>,
    pub host: Host,
    autosave: Autosave,
    copied_keys: Option<CopiedKeys>,
}

/// The session's ties to the program that runs it.
pub struct Host {
    pub folders: Folders,
    pub wake: Waker,
    /// Set once any unsaved work has been saved or given up.
    pub is_quitting: bool,
    requests: Vec<WindowRequest>,
}

/// What only the window can do.
pub enum WindowRequest {
    CopyText(String),
    /// It is answered with `Action::Paste`.
    ReadClipboard,
    Close,
}

impl Session {
    pub fn new(document: Document, folders: Folders, wake: Waker) -> Self {
        let mut session = Self {
            document: Document::empty(),
            selection: Selection::default(),
            transport: Transport::new(false),
            preview: Preview::default(),
            record_shown: None,
            footprints: Arc::default(),
            viewport: Viewport::default(),
            workspace: Workspace::default(),
            tool_settings: ToolSettings::default(),
            preferences: Preferences::load(&folders),
            library: Library::in_folder(folders.library.clone()),
            dialog: Dialog::offering_recovery(&folders),
            notices: Notices::default(),
            export: None,
            autosave: Autosave::start(folders.backups.clone(), &wake),
            copied_keys: None,
            host: Host { folders, wake, is_quitting: false, requests: Vec::new() },
        };
        session.replace_document(document);
        session
    }

    /// The scene as it looks now, with the gesture in progress. While an effect is open, it is that effect.
    pub fn scene(&self) -> &Arc<Scene> {
        self.document.history.proposed()
    }

    /// The scene as it was before the gesture in progress.
    pub fn settled(&self) -> &Arc<Scene> {
        self.document.history.settled()
    }

    /// `scene`, with its elements posed.
    pub fn evaluated(&self) -> &Evaluated {
        self.document.history.evaluated()
    }

    /// `settled`, with its elements posed.
    pub fn evaluated_settled(&self) -> &Evaluated {
        self.document.history.evaluated_settled()
    }

    /// Whether the gesture in progress has changed the scene.
    pub fn has_proposal(&self) -> bool {
        !Arc::ptr_eq(self.scene(), self.settled())
    }

    /// The take's frame under the playhead.
    pub fn frame(&self) -> Frame {
        self.transport.frame
    }

    /// The take's time that the canvas shows, which may lie between frames.
    pub fn time_shown(&self) -> f64 {
        self.scene().time_on(self.transport.clock, self.transport.position())
    }

    pub fn tool(&self) -> Tool {
        self.workspace.tool
    }

    /// How near the pen must come to take something, in canvas pixels.
    pub fn grab(&self) -> f64 {
        self.viewport.grab()
    }

    pub fn is_draft(&self) -> bool {
        self.preview.is_draft(self.settled())
    }

    /// Whether the canvas plays the take that an export would, rather than a draft or a solo.
    pub fn shows_final_take(&self) -> bool {
        self.preview.is_final(self.settled())
    }

    pub fn moment(&self) -> Moment {
        self.moment_on(Clock::Take)
    }

    pub fn moment_on(&self, clock: Clock) -> Moment {
        Moment { frame: self.transport.on(clock), key_from: self.tool_settings.auto_key.then_some(1) }
    }

    pub fn is_selected(&self, element: &Element) -> bool {
        self.selection.elements.contains(&element.id)
    }

    pub fn selected<'a>(&self, scene: &'a Evaluated) -> impl Iterator<Item = Posed<'a>> {
        scene.posed_elements().filter(|element| self.is_selected(element))
    }

    pub fn unlocked_selection(&self) -> BTreeSet<ElementId> {
        self.selected(self.evaluated())
            .filter(|element| !element.common.locked)
            .map(|element| element.id.clone())
            .collect()
    }

    pub fn change_tool_settings(&self, change: impl FnOnce(&mut ToolSettings)) -> Action {
        let mut settings = self.tool_settings.clone();
        change(&mut settings);
        Action::SetToolSettings(settings)
    }

    pub fn change_preferences(&self, change: impl FnOnce(&mut Preferences)) -> Action {
        let mut preferences = self.preferences.clone();
        change(&mut preferences);
        Action::SetPreferences(preferences)
    }

    /// Moves the playhead on, as far as frames are ready, and lets old news go. `now` is in seconds. Returns the
    /// seconds until there is more to do.
    pub fn tick(&mut self, now: f64, is_ready: impl Fn(Frame) -> bool) -> Option<f64> {
        self.poll_export();
        let next_frame = self.transport.tick(now, self.document.history.settled(), self.preferences.looping, is_ready);
        next_frame.into_iter().chain(self.notices.expire(now)).min_by(f64::total_cmp)
    }

    /// For whenever the pen is up. What it proposed becomes one undo step, and only then may a background task's edit
    /// land, which would otherwise cut the gesture in two. Says whether there is anything new to show.
    pub fn settle(&mut self, worker: &Worker) -> bool {
        let (before, notices) = (self.settled().clone(), self.notices.posted());
        self.document.end_gesture();
        self.poll_tasks(worker);
        self.back_up();
        !Arc::ptr_eq(&before, self.settled()) || notices != self.notices.posted()
    }

    fn back_up(&mut self) {
        self.autosave.follow(&mut self.document, self.host.is_quitting);
        let warning = |cause| Notice::warning(format!("Autosave is not working, so save by hand: {cause}"));
        self.notices.set_warnings(Topic::Autosave, Vec::from_iter(self.autosave.failure().map(warning)));
    }

    pub fn take_requests(&mut self) -> Vec<WindowRequest> {
        std::mem::take(&mut self.host.requests)
    }

    /// Waits for whatever is writing, so that no half-written file is left, and keeps the preferences.
    pub fn shut_down(&mut self) -> std::io::Result<()> {
        self.back_up();
        self.autosave.finish();
        self.stop_tasks();
        self.preferences.save(&self.host.folders)
    }
}
