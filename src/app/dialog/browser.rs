//! A file browser of our own, since a desktop's dialogs are not there on every machine.

use std::path::{Path, PathBuf};

use egui::{Align, Key, Layout, Ui, vec2};

use super::{Purpose, answers};
use crate::app::document::file_name;
use crate::app::editor::Editor;
use crate::app::theme::{self, Icon};
use crate::app::widgets;
use crate::disk::has_extension;

const LIST_HEIGHT: f32 = 260.0;
const PLACES_WIDTH: f32 = 130.0;
const MOST_PLACES: usize = 9;

pub struct Browser {
    purpose: Purpose,
    /// Whether a file is being named, rather than found.
    is_naming: bool,
    folder: PathBuf,
    name: String,
    places: Vec<PathBuf>,
    /// Folders first; each with whether it is a file.
    entries: Vec<(bool, String)>,
    problem: Option<String>,
    /// The file that the user has been warned will be replaced.
    to_replace: Option<PathBuf>,
    wants_focus: bool,
}

impl Browser {
    pub fn new(
        purpose: Purpose,
        folder: &Path,
        suggestion: Option<PathBuf>,
        recent: impl Iterator<Item = PathBuf>,
    ) -> Self {
        let user = directories::UserDirs::new();
        let usual = user
            .iter()
            .flat_map(|user| [Some(user.home_dir()), user.desktop_dir(), user.document_dir(), user.download_dir()]);
        let mut places: Vec<PathBuf> = Vec::new();
        for place in [folder].into_iter().chain(usual.flatten()).map(PathBuf::from).chain(recent) {
            if place.is_dir() && !places.contains(&place) && places.len() < MOST_PLACES {
                places.push(place);
            }
        }
        let mut browser = Self {
            purpose,
            is_naming: suggestion.is_some(),
            folder: PathBuf::new(),
            name: suggestion.as_deref().map(file_name).unwrap_or_default(),
            places,
            entries: Vec::new(),
            problem: None,
            to_replace: None,
            wants_focus: true,
        };
        let nearest = suggestion.iter().flat_map(|file| file.ancestors()).find(|folder| folder.is_dir());
        browser.enter(nearest.unwrap_or(folder).into());
        browser
    }

    fn enter(&mut self, folder: PathBuf) {
        let listing = match std::fs::read_dir(&folder) {
            Ok(listing) => listing,
            Err(error) => return self.problem = Some(format!("{} can't be opened: {error}", folder.display())),
        };
        let extensions = self.purpose.describe().2;
        let paths = listing
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.is_dir() || has_extension(path, &extensions));
        self.entries =
            paths.map(|path| (!path.is_dir(), file_name(&path))).filter(|(_, name)| !name.starts_with('.')).collect();
        self.entries.sort_by_cached_key(|(is_file, name)| (*is_file, natural_order(name)));
        (self.folder, self.problem) = (folder.canonicalize().unwrap_or(folder), None);
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let (title, verb, _) = self.purpose.describe();
        ui.heading(title);
        self.show_folder(ui);
        let mut is_chosen = false;
        ui.horizontal_top(|ui| {
            let column = Layout::top_down_justified(Align::Min);
            ui.allocate_ui_with_layout(vec2(PLACES_WIDTH, LIST_HEIGHT), column, |ui| self.show_places(ui));
            egui::Frame::new().fill(theme::WELL).corner_radius(theme::RADIUS).inner_margin(4).show(ui, |ui| {
                ui.allocate_ui_with_layout(vec2(ui.available_width(), LIST_HEIGHT), column, |ui| {
                    is_chosen = self.show_entries(ui)
                });
            });
        });
        ui.horizontal(|ui| {
            ui.weak("Name");
            let field = ui
                .add(egui::TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY))
                .accessible_name("File name");
            is_chosen |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if std::mem::take(&mut self.wants_focus) {
                field.request_focus();
                widgets::select_all(ui, field.id, &self.name);
            }
        });
        let is_replacing = self.to_replace.as_ref() == Some(&self.file());
        let warning = is_replacing.then(|| format!("{} is already there.", file_name(&self.file())));
        ui.colored_label(theme::WARNING, self.problem.clone().or(warning).unwrap_or_default());
        answers(ui, |ui| {
            is_chosen |= widgets::main_button(ui, if is_replacing { "Replace it" } else { verb }).clicked()
        });
        if is_chosen && let Some(file) = self.choose() {
            ui.close();
            editor.use_file(self.purpose.clone(), file);
        }
    }

    fn show_folder(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if let (true, Some(parent)) =
                (widgets::small_button(ui, Icon::ArrowUp, "Up one folder", false).clicked(), self.folder.parent())
            {
                self.enter(parent.into());
            }
            if self.is_naming
                && widgets::small_button(ui, Icon::FolderPlus, "Make a folder with the name below", false).clicked()
            {
                let folder = self.folder.join(self.name.split('.').next().unwrap_or_default());
                match std::fs::create_dir_all(&folder) {
                    Ok(()) => self.enter(folder),
                    Err(error) => self.problem = Some(format!("{} can't be made: {error}", folder.display())),
                }
            }
            if let (_, Some(typed)) = widgets::text_field(ui, "Folder", &self.folder.to_string_lossy(), f32::INFINITY) {
                self.enter(typed.into());
            }
        });
    }

    fn show_places(&mut self, ui: &mut Ui) {
        ui.set_width(PLACES_WIDTH);
        for place in self.places.clone() {
            let button = egui::Button::selectable(place == self.folder, file_name(&place)).truncate();
            if ui.add(button).on_hover_text(place.display().to_string()).clicked() {
                self.enter(place);
            }
        }
    }

    /// Says whether a file was double-clicked.
    fn show_entries(&mut self, ui: &mut Ui) -> bool {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (mut entered, mut is_chosen) = (None, false);
        let list = egui::ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false).max_height(LIST_HEIGHT);
        list.show_rows(ui, theme::ROW, self.entries.len(), |ui, rows| {
            for (is_file, name) in &self.entries[rows] {
                let icon = theme::glyph(if *is_file { Icon::File } else { Icon::Folder });
                let row = ui
                    .add(egui::Button::selectable(*name == self.name, (icon, name.as_str())).truncate())
                    .accessible_name(name);
                if row.clicked() && *is_file {
                    is_chosen = row.double_clicked() && self.name == *name;
                    self.name.clone_from(name);
                } else if row.clicked() && !row.double_clicked() {
                    entered = Some(self.folder.join(name));
                }
            }
        });
        entered.into_iter().for_each(|folder| self.enter(folder));
        is_chosen
    }

    /// The name may be a whole path. One that is being made gets its extension.
    fn file(&self) -> PathBuf {
        let (file, extensions) = (self.folder.join(self.name.trim()), self.purpose.describe().2);
        if self.is_naming && !has_extension(&file, &extensions) {
            file.with_added_extension(extensions[0])
        } else {
            file
        }
    }

    fn choose(&mut self) -> Option<PathBuf> {
        let (typed, file) = (self.folder.join(self.name.trim()), self.file());
        self.problem = None;
        if self.name.trim().is_empty() {
            self.problem = Some("Choose a file, or type its name.".into());
        } else if typed.is_dir() {
            self.enter(typed);
            self.name.clear();
        } else if !self.is_naming && !file.is_file() {
            self.problem = Some(format!("There is no {} here.", file_name(&file)));
        } else if self.is_naming && file.exists() && self.to_replace.as_ref() != Some(&file) {
            self.to_replace = Some(file);
        } else {
            return Some(file);
        }
        self.wants_focus = true;
        None
    }
}

/// A key that puts `run_2` before `run_10`.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let name = name.to_lowercase();
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.into())).collect()
}
