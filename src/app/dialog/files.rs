//! What a file is chosen for, and what is then done with it.

use std::path::{Path, PathBuf};

use super::Dialog;
use super::browser::Browser;
use crate::app::document::{self, file_name};
use crate::app::editor::{Departure, Editor};
use crate::app::inspector::{Tab, output_of};
use crate::app::toolbox::Tool;
use crate::assets::reference::is_sequence;
use crate::assets::svg::{self, ImportAs};
use crate::disk::has_extension;
use crate::export::output::Format;
use crate::scene::reference::Reference;
use crate::scene::style::Style;
use crate::scene::validate::MAX_FRAMES;

const PICTURES: &[&str] = &["png", "jpg", "jpeg", "gif"];

#[derive(Clone)]
pub enum Purpose {
    OpenScene,
    /// With what to do once it is saved.
    SaveScene(Option<Departure>),
    ImportSvg,
    Reference,
    Sprite,
    /// For the selected cloth.
    Print,
    /// For the selected emitters.
    ParticleSprite,
    /// For the selected skins.
    SkinPicture,
    LoadStyle,
    SaveStyle,
    Export(Format),
}

impl Purpose {
    /// The dialog's title, its button, and the extensions that it lists.
    pub(super) fn describe(&self) -> (&'static str, &'static str, Vec<&'static str>) {
        match self {
            Self::OpenScene => ("Open a scene", "Open it", vec![document::EXTENSION]),
            Self::SaveScene(_) => ("Save the scene", "Save here", vec![document::EXTENSION]),
            Self::ImportSvg => ("Import an SVG file", "Import it", svg::EXTENSIONS.into()),
            Self::Reference => ("Choose a picture, or any frame of a sequence", "Use it", PICTURES.into()),
            Self::Sprite | Self::ParticleSprite => ("Choose the sprite", "Use it", PICTURES.into()),
            Self::Print => ("Choose the picture on the cloth", "Use it", PICTURES.into()),
            Self::SkinPicture => ("Choose the skin's picture", "Use it", PICTURES.into()),
            Self::LoadStyle => ("Load a style", "Use it", vec![Style::EXTENSION]),
            Self::SaveStyle => ("Save the style", "Save here", vec![Style::EXTENSION]),
            Self::Export(format) => ("Choose where to export", "Export here", vec![format.extension()]),
        }
    }
}

impl Editor {
    pub fn browse(&mut self, purpose: Purpose) {
        let (scene, folder) = (self.settled(), self.document.folder());
        let named = |name: &str, extension| folder.join(format!("{name}.{extension}"));
        let suggestion = match &purpose {
            Purpose::SaveScene(_) => Some(named(&self.document.name, document::EXTENSION)),
            Purpose::SaveStyle => Some(named(&scene.materials[self.liquid].name, Style::EXTENSION)),
            Purpose::Export(_) => Some(output_of(&scene, &self.document)),
            _ => None,
        };
        let recent = self.preferences.recent.iter().filter_map(|file| file.parent().map(PathBuf::from));
        self.dialog = Some(Dialog::Browser(Box::new(Browser::new(purpose, &folder, suggestion, recent))));
    }

    /// Saves, asking where if need be, and departs only if that worked.
    pub fn save_then(&mut self, departure: Option<Departure>) {
        match self.document.file.clone() {
            Some(file) if self.document.has_changed_on_disk() => {
                self.dialog = Some(Dialog::ChangedOnDisk(file, departure));
            }
            Some(file) => self.use_file(Purpose::SaveScene(departure), file),
            None => self.browse(Purpose::SaveScene(departure)),
        }
    }

    /// A file dropped on the window.
    pub fn take_in(&mut self, file: &Path) {
        let purposes = [Purpose::OpenScene, Purpose::ImportSvg, Purpose::Reference, Purpose::LoadStyle];
        match purposes.into_iter().find(|purpose| has_extension(file, &purpose.describe().2)) {
            Some(purpose) => self.use_file(purpose, file.into()),
            None => self.notices.warn(format!(
                "{} is not a scene, a style, an SVG file or a PNG, JPEG or GIF picture.",
                file_name(file)
            )),
        }
    }

    pub(super) fn use_file(&mut self, purpose: Purpose, file: PathBuf) {
        let liquid = self.liquid;
        match purpose {
            Purpose::OpenScene => self.ask_to(Departure::Open(file)),
            Purpose::SaveScene(departure) => {
                if let (true, Some(departure)) = (self.save_as(&file), departure) {
                    self.depart(departure);
                }
            }
            Purpose::ImportSvg => self.dialog = Some(Dialog::ImportAs(file)),
            Purpose::Reference => {
                let chosen = Reference::new(file.clone(), is_sequence(&file));
                self.apply("Reference", |scene| {
                    let reference = scene.reference.get_or_insert(chosen.clone());
                    (reference.file, reference.sequence) = (chosen.file, chosen.sequence);
                });
                self.tab = Tab::Scene;
            }
            Purpose::Sprite => {
                _ = self.apply("Sprite", |scene| scene.materials[liquid].look.sprites.picture = Some(file))
            }
            Purpose::ParticleSprite => self.propose_for_selection("Sprite", |element, _| {
                if let crate::scene::kinds::Kind::Emitter(emitter) = &mut element.kind {
                    emitter.look.picture = Some(file.clone());
                }
            }),
            Purpose::Print => crate::app::sketch::cloth::print(self, file),
            Purpose::SkinPicture => crate::app::sketch::rig::use_picture(self, &file),
            Purpose::LoadStyle => match Style::load(&file) {
                Ok(style) => _ = self.apply("Style", |scene| scene.materials[liquid].look.cel = style),
                Err(error) => self.notices.warn(error.to_string()),
            },
            Purpose::SaveStyle => match self.settled().materials[liquid].look.cel.save(&file) {
                Ok(()) => self.notices.tell(format!("Saved {}", file_name(&file))),
                Err(error) => self.notices.warn(error.to_string()),
            },
            Purpose::Export(_) => _ = self.apply("Export to", |scene| scene.export.output = Some(file)),
        }
    }

    pub(super) fn import(&mut self, file: &Path, kind: ImportAs) {
        let mut imported = match svg::import(file, kind, &self.settled()) {
            Ok(imported) => imported,
            Err(error) => return self.notices.warn(error.to_string()),
        };
        if !imported.notices.is_empty() {
            self.notices.warn(format!("{}: {}", file_name(file), imported.notices.join("; ")));
        }
        // Like what is drawn, the set is there from the start, and the rest from the playhead.
        if self.transport.frame > 1 && !matches!(kind, ImportAs::Obstacle | ImportAs::Sink) {
            let (span, start) = ([self.transport.frame, MAX_FRAMES], self.settled().start());
            imported.elements.iter_mut().for_each(|element| element.set_span(span, start));
        }
        let added = self
            .apply("Import", |scene| Vec::from_iter(imported.elements.into_iter().map(|element| scene.add(element))));
        self.select(added.unwrap_or_default());
        self.toolbox.tool = Tool::Select;
    }
}
