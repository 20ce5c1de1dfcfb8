//! The state that all panels share, and the one way in which they change the scene.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::canvas::camera::Camera;
use super::clipboard::CopiedKeys;
use super::dialog::Dialog;
use super::document::Document;
use super::errand::Errand;
use super::inspector::Tab;
use super::notices::Notices;
use super::preferences::{Folders, Preferences};
use super::sketch::Family;
use super::toolbox::{Tool, Toolbox};
use super::transport::Transport;
use crate::look::pick::Choice;
use crate::scene::Scene;
use crate::scene::clock::Clock;
use crate::scene::edit::Edit;
use crate::scene::element::{Element, ElementId};
use crate::scene::keying::Moment;
use crate::scene::track::KeySet;

/// A draft's cells are this much wider.
const DRAFT_CELL: f64 = 2.0;

pub struct Editor {
    pub ctx: egui::Context,
    pub document: Document,
    pub selection: BTreeSet<ElementId>,
    pub selected_keys: KeySet,
    pub copied_keys: Option<CopiedKeys>,
    /// The liquid whose settings are shown.
    pub liquid: usize,
    /// If any, only these act in the preview. Exports ignore it.
    pub solo: BTreeSet<ElementId>,
    pub renaming: Option<ElementId>,
    /// What has been pointed at, and at what time of the take, until the viewer takes it up.
    pub to_hide: Vec<(f64, Choice)>,
    pub draft: bool,
    pub auto_key: bool,
    pub transport: Transport,
    pub toolbox: Toolbox,
    pub camera: Camera,
    pub tab: Tab,
    pub dialog: Option<Dialog>,
    pub notices: Notices,
    pub errand: Errand,
    pub preferences: Preferences,
    pub folders: Folders,
    /// Whether a menu or a dialog was open as this frame began; a click then only closes it.
    pub is_covered: bool,
    /// Set by Esc, until the pen lifts.
    pub is_cancelled: bool,
    pub may_quit: bool,
    /// The label of the proposal in progress.
    doing: String,
}

/// Something that takes the open scene away.
#[derive(Clone)]
pub enum Departure {
    New,
    /// A new sprite effect, this many pixels a side.
    Sprite(u32),
    Open(PathBuf),
    Quit,
}

impl Editor {
    pub fn new(ctx: &egui::Context, folders: Folders) -> Self {
        Self {
            ctx: ctx.clone(),
            document: Document::empty(),
            selection: BTreeSet::new(),
            selected_keys: KeySet::new(),
            copied_keys: None,
            liquid: 0,
            solo: BTreeSet::new(),
            renaming: None,
            to_hide: Vec::new(),
            draft: false,
            auto_key: false,
            transport: Transport::new(false),
            toolbox: Toolbox::default(),
            camera: Camera::default(),
            tab: Tab::Start,
            dialog: None,
            notices: Notices::default(),
            errand: Errand::default(),
            preferences: Preferences::load(&folders),
            folders,
            is_covered: false,
            is_cancelled: false,
            may_quit: false,
            doing: String::new(),
        }
    }

    /// The scene as it looks now, with the gesture in progress.
    pub fn scene(&self) -> Arc<Scene> {
        self.document.history.proposed().clone()
    }

    /// The scene as it was before the gesture in progress.
    pub fn settled(&self) -> Arc<Scene> {
        self.document.history.settled().clone()
    }

    /// A frozen take is shown as it was approved.
    pub fn is_draft(&self) -> bool {
        self.draft && self.settled().frozen.is_none()
    }

    /// `scene` as the canvas plays it: in draft, and with only what is solo.
    pub fn auditioned(&self, scene: &Arc<Scene>) -> Arc<Scene> {
        if !self.is_draft() && self.solo.is_empty() {
            return scene.clone();
        }
        let mut scene = if self.is_draft() { draft_of(scene) } else { Scene::clone(scene) };
        scene.frozen = None;
        if !self.solo.is_empty() {
            scene.elements.iter_mut().for_each(|element| element.common.muted |= !self.solo.contains(&element.id));
        }
        Arc::new(scene)
    }

    /// Changes the settled scene, in place of what this gesture last proposed. It becomes one undo step when the
    /// pen lifts. Returns `None` if it is refused.
    pub fn propose<T>(&mut self, label: &str, change: impl FnOnce(&mut Scene) -> T) -> Option<T> {
        if self.is_cancelled {
            return None;
        }
        if self.doing != label {
            self.commit();
            self.doing = label.into();
        }
        let mut result = None;
        match Edit::new(label, &self.settled(), |scene| result = Some(change(scene))) {
            Ok(edit) => self.document.history.propose(edit),
            Err(fault) => {
                self.report_refusal(label, fault);
                return None;
            }
        }
        result
    }

    pub fn commit(&mut self) {
        self.document.history.commit();
    }

    /// Makes a change that is one undo step by itself.
    pub fn apply<T>(&mut self, label: &str, change: impl FnOnce(&mut Scene) -> T) -> Option<T> {
        self.commit();
        let result = self.propose(label, change);
        self.commit();
        result
    }

    /// Proposes a change to each selected element that isn't locked.
    pub fn propose_for_selection(&mut self, label: &str, change: impl Fn(&mut Element, Moment)) {
        let (ids, moment) = (self.unlocked_selection(), self.moment());
        self.propose(label, |scene| {
            for element in scene.elements.iter_mut().filter(|element| ids.contains(&element.id)) {
                change(element, moment.for_element(element));
            }
        });
    }

    /// The same, but sparing each that another of them carries, which would otherwise move twice.
    pub fn propose_placement(&mut self, label: &str, change: impl Fn(&mut Element, Moment)) {
        let (scene, ids) = (self.settled(), self.unlocked_selection());
        self.propose_for_selection(label, |element, moment| {
            if scene.topmost(element, &ids).id == element.id {
                change(element, moment);
            }
        });
    }

    pub fn moment(&self) -> Moment {
        self.moment_on(Clock::Take)
    }

    pub fn moment_on(&self, clock: Clock) -> Moment {
        Moment { frame: self.transport.on(clock), key_from: self.auto_key.then_some(1) }
    }

    pub fn unlocked_selection(&self) -> BTreeSet<ElementId> {
        let scene = self.settled();
        self.selected(&scene).filter(|element| !element.common.locked).map(|element| element.id.clone()).collect()
    }

    pub fn selected<'a>(&self, scene: &'a Scene) -> impl Iterator<Item = &'a Element> {
        scene.elements.iter().filter(|element| self.selection.contains(&element.id))
    }

    pub fn select(&mut self, ids: impl IntoIterator<Item = ElementId>) {
        self.selection = ids.into_iter().collect();
        self.selected_keys.clear();
        // A sketch's panel shows the selection's settings too.
        if !self.selection.is_empty() && self.tab != Tab::Sketch {
            self.tab = Tab::Element;
        }
    }

    /// Chooses a tool, and shows the toolbar that it is on.
    pub fn take_up(&mut self, tool: Tool) {
        self.toolbox.tool = tool;
        match Family::of(tool) {
            Some(family) => (self.toolbox.family, self.tab) = (family, Tab::Sketch),
            None if super::notes::TOOLS.contains(&tool) => self.tab = Tab::Notes,
            None if matches!(self.tab, Tab::Sketch | Tab::Notes) && Tool::MAKING.contains(&tool) => {
                self.tab = Tab::Element
            }
            None => {}
        }
    }

    /// What a press on an element does: with `toggle` it joins or leaves the selection; else it becomes the
    /// selection, unless it is part of it and the whole is about to be dragged.
    pub fn pick(&mut self, id: &ElementId, toggle: bool) {
        let is_selected = self.selection.contains(id);
        let kept = self.selection.iter().filter(|&other| other != id && (toggle || is_selected)).cloned();
        self.select(kept.chain((!toggle || !is_selected).then(|| id.clone())).collect::<Vec<_>>());
    }

    /// Lets go of whatever an edit or an undo has removed.
    pub fn forget_the_removed(&mut self) {
        let scene = self.scene();
        self.selection.retain(|id| scene.element(id).is_some());
        self.solo.retain(|id| scene.element(id).is_some());
        self.liquid = self.liquid.min(scene.materials.len() - 1);
        self.selected_keys
            .retain(|(track, frame)| scene.value(track).is_some_and(|value| value.frames().contains(frame)));
    }

    /// Departs, after asking about unsaved work.
    pub fn ask_to(&mut self, departure: Departure) {
        self.commit();
        if self.document.is_unsaved() {
            self.dialog = Some(Dialog::Unsaved(departure));
        } else {
            self.depart(departure);
        }
    }

    pub fn depart(&mut self, departure: Departure) {
        match departure {
            Departure::New => self.adopt(Document::empty()),
            Departure::Sprite(side) => self.adopt(Document::sprite(side)),
            Departure::Open(path) => match Document::open(&path) {
                Ok(document) => self.adopt(document),
                Err(error) => self.notices.warn(error.to_string()),
            },
            Departure::Quit => {
                self.may_quit = true;
                self.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
    }

    pub fn adopt(&mut self, document: Document) {
        self.document = document;
        let scene = self.settled();
        self.transport = Transport::new(!scene.elements.is_empty());
        self.transport.output = scene.play_range()[0];
        (self.camera, self.toolbox.brush) = (Camera::default(), None);
        if scene.elements.is_empty() {
            self.toolbox.tool = Tool::Stroke;
        }
        self.select([]);
        self.solo.clear();
        (self.notices, self.errand) = Default::default();
        self.toolbox.suit(&scene.canvas);
        self.report_lost_frozen_take();
        (self.auto_key, self.renaming, self.liquid) = (false, None, 0);
        self.remember_file();
    }

    /// Saves, and says whether that worked.
    pub fn save_as(&mut self, file: &std::path::Path) -> bool {
        self.commit();
        let saved = self.document.save_as(file);
        match &saved {
            Ok(()) => self.notices.tell(format!("Saved {}", super::document::file_name(file))),
            Err(error) => self.notices.warn(error.to_string()),
        }
        self.remember_file();
        saved.is_ok()
    }

    fn remember_file(&mut self) {
        if let Some(file) = &self.document.file {
            self.preferences.remember(file);
            if let Err(error) = self.preferences.save(&self.folders) {
                self.notices.warn(format!("The list of recent files can't be kept: {error}"));
            }
        }
    }
}

pub fn draft_of(scene: &Scene) -> Scene {
    let mut draft = scene.clone();
    draft.world.cell *= DRAFT_CELL;
    if draft.validate().is_ok() { draft } else { scene.clone() }
}
