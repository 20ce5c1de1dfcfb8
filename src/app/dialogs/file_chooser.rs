//! Asks for a file with the system's own dialog. A field takes a typed path as well, for systems that have no dialog.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Key, Ui};

use super::answers;
use crate::app::job::{Job, Waker};
use crate::app::session::document::file_name;
use crate::app::session::files::FileRequest;
use crate::app::widgets::{self, theme};
use crate::disk::has_extension;

/// rfd gives the same answer for a dialog that was cancelled as for one that could not be shown, as on Linux with no
/// desktop portal. Nobody cancels faster than this.
const QUICKEST_CANCEL: Duration = Duration::from_millis(800);

enum Answer {
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

pub struct FileChooser {
    system: Option<Job<Answer>>,
    typed: String,
    problem: Option<String>,
    /// A file that is in the way. Choosing it a second time replaces it.
    to_replace: Option<PathBuf>,
    wants_focus: bool,
}

impl FileChooser {
    pub fn open(request: &FileRequest, system: Option<rfd::FileDialog>, wake: &Waker) -> Self {
        let typed = request.suggestion.as_deref().map_or(String::new(), |file| shortened(file, &request.folder));
        let system = system.map(|dialog| ask_system(dialog, request, wake));
        Self { system, typed, problem: None, to_replace: None, wants_focus: true }
    }

    /// Returns the file, once one is chosen.
    pub fn show(&mut self, ui: &mut Ui, request: &FileRequest) -> Option<PathBuf> {
        let mut chosen = None;
        match Job::collect(&mut self.system).pop() {
            Some(Ok(Answer::Chosen(file))) => {
                self.typed = shortened(&file, &request.folder);
                // The system has asked before replacing this file, but not one whose extension is still to be added.
                self.to_replace = Some(file.clone());
                chosen = Some(file);
            }
            Some(Ok(Answer::Cancelled)) => ui.close(),
            Some(Ok(Answer::NoDialog) | Err(_)) | None => {}
        }
        ui.heading(request.purpose.title());
        let how = if self.system.is_some() { "Choose in the system's dialog, or type" } else { "Type" };
        ui.weak(format!("{how} a whole path, or one from {}", request.folder.display()));
        let is_entered = self.show_field(ui);
        if let Some(problem) = &self.problem {
            ui.colored_label(theme::WARNING, problem);
        }
        let confirm = if self.to_replace.is_some() { "Replace it" } else { "Use it" };
        if answers(ui, [(confirm, ())]).is_some() || is_entered {
            chosen = Some(request.folder.join(self.typed.trim().trim_matches('"')));
        }
        let checked = self.check(chosen?, request);
        (self.problem, self.wants_focus) = (checked.clone().err(), true);
        checked.ok()
    }

    /// Says whether Enter was pressed in it.
    fn show_field(&mut self, ui: &mut Ui) -> bool {
        let field = egui::TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("Path");
        // A modal is first laid out unseen, and a field can't take the focus then.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            field.request_focus();
            widgets::select_all(ui, field.id, &self.typed);
        }
        if field.changed() {
            (self.problem, self.to_replace) = (None, None);
        }
        field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn check(&mut self, mut file: PathBuf, request: &FileRequest) -> Result<PathBuf, String> {
        let (extensions, agreed) = (request.purpose.extensions(), self.to_replace.take());
        if file.is_dir() {
            return Err("Give the name of a file.".into());
        }
        if request.suggestion.is_none() {
            return if file.is_file() { Ok(file) } else { Err(format!("There is no {}.", file.display())) };
        }
        if !has_extension(&file, &extensions) {
            file.add_extension(extensions[0]);
        }
        if file.exists() && agreed.as_ref() != Some(&file) {
            return Err(format!("{} is already there.", file_name(self.to_replace.insert(file))));
        }
        Ok(file)
    }
}

fn shortened(file: &Path, folder: &Path) -> String {
    file.strip_prefix(folder).unwrap_or(file).to_string_lossy().into()
}

/// On another thread, so that the window goes on answering.
fn ask_system(dialog: rfd::FileDialog, request: &FileRequest, wake: &Waker) -> Job<Answer> {
    let (extensions, suggestion) = (request.purpose.extensions(), request.suggestion.clone());
    // An export's folder is made only when it is written to.
    let folder = suggestion.iter().flat_map(|file| file.ancestors()).find(|folder| folder.is_dir());
    let dialog = dialog.set_title(request.purpose.title()).add_filter(extensions.join(", "), &extensions);
    let dialog = dialog.set_directory(folder.unwrap_or(&request.folder));
    Job::spawn(wake, move |outbox| {
        let opened = Instant::now();
        let chosen = match suggestion {
            Some(file) => dialog.set_file_name(file_name(&file)).save_file(),
            None => dialog.pick_file(),
        };
        outbox.send(match chosen {
            Some(file) => Answer::Chosen(file),
            None if opened.elapsed() < QUICKEST_CANCEL => Answer::NoDialog,
            None => Answer::Cancelled,
        });
        Ok(())
    })
}
