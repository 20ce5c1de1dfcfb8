//! Opening, saving and closing the document, and the other files that are chosen or dropped.

use std::path::{Path, PathBuf};

use super::autosave::Backup;
use super::document::{self, Document, file_name};
use super::library::Entry;
use super::notices::{Notice, Notices, Topic};
use super::preferences::Folders;
use super::selection::Selection;
use super::transport::Transport;
use super::viewport::Viewport;
use super::workspace::{Tab, Tool};
use super::{Action, Change, Session, WindowRequest};
use crate::assets::reference;
use crate::assets::svg::{self, ImportAs};
use crate::disk::has_extension;
use crate::export::Format;
use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::style::Style;

const PICTURES: &[&str] = &["png", "jpg", "jpeg", "gif"];

/// A question that holds up the rest of the window.
pub enum Dialog {
    Unsaved(AfterClose),
    ChangedOnDisk(PathBuf, Option<AfterClose>),
    Recovery(Vec<Backup>),
    ChooseFile(FileRequest),
    ImportAs(PathBuf),
    Commands,
}

impl Dialog {
    /// Offers the work that an earlier run left unsaved, if there is any.
    pub(super) fn offering_recovery(folders: &Folders) -> Option<Self> {
        folders.backups.as_deref().map(Backup::abandoned).filter(|found| !found.is_empty()).map(Self::Recovery)
    }
}

/// What the document is closed for.
#[derive(Clone)]
pub enum AfterClose {
    New,
    /// A new sprite effect, this many pixels a side.
    NewSprite(u32),
    Open(PathBuf),
    Quit,
}

/// What a file is chosen for.
#[derive(Clone)]
pub enum FileUse {
    OpenScene,
    SaveScene(Option<AfterClose>),
    ImportSvg,
    PlaceEffect,
    Reference,
    /// Of the selected material's sprite look.
    Sprite,
    /// With the function that gives the picture to the element's kind.
    ElementPicture(ElementId, fn(&mut Kind, PathBuf)),
    LoadStyle,
    SaveStyle,
    Export(Format),
}

impl FileUse {
    pub fn title(&self) -> &'static str {
        match self {
            Self::OpenScene => "Open a scene",
            Self::SaveScene(_) => "Save the scene",
            Self::ImportSvg => "Import an SVG file",
            Self::PlaceEffect => "Choose a scene to place as an effect",
            Self::Reference => "Choose a picture, or any frame of a sequence",
            Self::Sprite | Self::ElementPicture(..) => "Choose a picture",
            Self::LoadStyle => "Load a style",
            Self::SaveStyle => "Save the style",
            Self::Export(_) => "Choose where to export",
        }
    }

    /// A new file gets the first.
    pub fn extensions(&self) -> Vec<&'static str> {
        match self {
            Self::OpenScene | Self::SaveScene(_) | Self::PlaceEffect => vec![document::EXTENSION],
            Self::ImportSvg => svg::EXTENSIONS.into(),
            Self::Reference | Self::Sprite | Self::ElementPicture(..) => PICTURES.into(),
            Self::LoadStyle | Self::SaveStyle => vec![Style::EXTENSION],
            Self::Export(format) => vec![format.extension()],
        }
    }
}

pub struct FileRequest {
    pub purpose: FileUse,
    /// The document's folder, which a relative path starts from.
    pub folder: PathBuf,
    /// The file to offer, if one is to be written rather than read.
    pub suggestion: Option<PathBuf>,
}

impl Session {
    pub(super) fn ask_to_close(&mut self, then: AfterClose) {
        self.document.history.commit();
        if self.document.is_unsaved() {
            self.dialog = Some(Dialog::Unsaved(then));
        } else {
            self.close(then);
        }
    }

    pub(super) fn close(&mut self, then: AfterClose) {
        match then {
            AfterClose::New => self.replace_document(Document::empty()),
            AfterClose::NewSprite(side) => self.replace_document(Document::sprite(side)),
            AfterClose::Open(path) => {
                if let Some(document) = self.notices.report(Topic::File, Document::open(&path)) {
                    self.replace_document(document);
                }
            }
            AfterClose::Quit => {
                self.host.is_quitting = true;
                self.host.requests.push(WindowRequest::Close);
            }
        }
    }

    pub(super) fn replace_document(&mut self, document: Document) {
        self.document = document;
        let scene = self.settled().clone();
        self.transport = Transport::new(!scene.elements.is_empty());
        self.transport.output = scene.play_range()[0];
        (self.selection, self.viewport, self.notices) = (Selection::default(), Viewport::default(), Notices::default());
        self.forget_level();
        self.tool_settings.reset_for(&scene);
        if scene.elements.is_empty() {
            self.workspace.set_tool(Tool::STROKE);
        }
        self.check_frozen_take();
        self.remember_file();
    }

    fn remember_file(&mut self) {
        if let Some(file) = &self.document.origin.file {
            self.preferences.remember(file);
            let kept = self.preferences.save(&self.host.folders);
            let explain = |error| format!("The list of recent files can't be kept: {error}");
            self.notices.report(Topic::RecentFiles, kept.map_err(explain));
        }
    }

    pub(super) fn save(&mut self, then: Option<AfterClose>) {
        match self.document.origin.file.clone() {
            Some(file) if self.document.has_changed_on_disk() => self.dialog = Some(Dialog::ChangedOnDisk(file, then)),
            Some(file) => self.save_as(&file, then),
            None => self.choose_file(FileUse::SaveScene(then)),
        }
    }

    fn save_as(&mut self, file: &Path, then: Option<AfterClose>) {
        if self.notices.report(Topic::Save, self.document.save_as(file)).is_some() {
            self.notices.tell(format!("Saved {}", file_name(file)));
            self.remember_file();
            then.into_iter().for_each(|then| self.close(then));
        }
    }

    pub(super) fn choose_file(&mut self, purpose: FileUse) {
        let folder = self.document.folder();
        let named = |name: &str| Some(folder.join(name).with_added_extension(purpose.extensions()[0]));
        let suggestion = match &purpose {
            FileUse::SaveScene(_) => named(&self.document.origin.name),
            FileUse::SaveStyle => named(&self.material().name),
            FileUse::Export(_) => Some(self.document.output()),
            FileUse::OpenScene | FileUse::ImportSvg | FileUse::PlaceEffect | FileUse::LoadStyle => None,
            FileUse::Reference | FileUse::Sprite | FileUse::ElementPicture(..) => None,
        };
        self.dialog = Some(Dialog::ChooseFile(FileRequest { purpose, folder, suggestion }));
    }

    pub(super) fn use_dropped_file(&mut self, file: PathBuf) {
        let uses = [FileUse::OpenScene, FileUse::ImportSvg, FileUse::Reference, FileUse::LoadStyle];
        let purpose = uses.into_iter().find(|purpose| has_extension(&file, &purpose.extensions())).ok_or_else(|| {
            format!("{} is not a scene, a style, an SVG file or a PNG, JPEG or GIF picture.", file_name(&file))
        });
        if let Some(purpose) = self.notices.report(Topic::File, purpose) {
            self.use_file(purpose, file);
        }
    }

    pub(super) fn use_file(&mut self, purpose: FileUse, file: PathBuf) {
        self.notices.clear(Topic::File);
        match purpose {
            FileUse::OpenScene => self.ask_to_close(AfterClose::Open(file)),
            FileUse::SaveScene(then) => self.save_as(&file, then),
            FileUse::ImportSvg => self.dialog = Some(Dialog::ImportAs(file)),
            FileUse::PlaceEffect => {
                if let Some(entry) = self.notices.report(Topic::File, Entry::load(&file)) {
                    self.apply_one(self.placing(&entry, None));
                }
            }
            FileUse::Reference => {
                // It is the shot's, not an effect's.
                self.leave_to(0);
                let chosen = reference::choose(&file);
                self.edit(Change::new("Reference", move |scene| {
                    let reference = scene.reference.get_or_insert(chosen.clone());
                    (reference.file, reference.sequence) = (chosen.file, chosen.sequence);
                }));
                self.workspace.tab = Tab::Scene;
            }
            FileUse::Sprite => self.edit(self.change_material("Sprite", |it| it.look.sprites.picture = Some(file))),
            FileUse::ElementPicture(id, assign) => {
                self.edit(Change::of_element("Picture", &id, move |element| assign(&mut element.kind, file)))
            }
            FileUse::LoadStyle => {
                if let Some(styled) = self.notices.report(Topic::File, self.material().with_style_from(&file)) {
                    self.edit(self.change_material("Style", |material| *material = styled));
                }
            }
            FileUse::SaveStyle => {
                let saved = self.material().save_style(&file);
                if self.notices.report(Topic::File, saved).is_some() {
                    self.notices.tell(format!("Saved {}", file_name(&file)));
                }
            }
            FileUse::Export(_) => self.edit(Change::new("Export to", |scene| scene.export.output = Some(file))),
        }
    }

    pub(super) fn import(&mut self, file: &Path, kind: ImportAs) {
        let imported = svg::import(file, kind, self.settled());
        let Some(mut imported) = self.notices.report(Topic::Import, imported) else { return };
        if !imported.notices.is_empty() {
            let text = format!("{}: {}", file_name(file), imported.notices.join("; "));
            self.notices.warn(Topic::Import, Notice::warning(text));
        }
        // Like what is drawn, the set is there from the start, and the rest from the playhead.
        if self.frame() > 1 && !matches!(kind, ImportAs::Obstacle | ImportAs::Sink) {
            let (span, start) = ([self.frame(), MAX_FRAMES], self.settled().start());
            imported.elements.iter_mut().for_each(|element| element.set_span(span, start));
        }
        let (mut elements, material) = (imported.elements, self.material());
        for element in elements.iter_mut().filter(|_| !self.has_some_to_carry()) {
            if let Kind::Stroke(stroke) = &mut element.kind {
                stroke.feed = true;
            }
        }
        let add = Change::adding("Import", move |scene| {
            Vec::from_iter(elements.into_iter().map(|new| scene.add_made_of(new, &material)))
        });
        self.edit(add.then(Action::SetTool(Tool::SELECT)));
    }

    pub(super) fn recover(&mut self, index: usize) {
        let Some(Dialog::Recovery(mut backups)) = self.dialog.take() else { return };
        if let Some(scene) = self.notices.report(Topic::File, backups[index].read()) {
            self.replace_document(Document::recovered(scene, backups.remove(index)));
        }
    }

    pub(super) fn discard_backup(&mut self, index: usize) {
        let Some(Dialog::Recovery(mut backups)) = self.dialog.take() else { return };
        backups.remove(index).discard();
        self.dialog = (!backups.is_empty()).then_some(Dialog::Recovery(backups));
    }
}
