//! The one way in which panels and tools change the session.

use super::files::Dialog;

use super::workspace::{Tab, Toolbar};
use super::{Action, Session, WindowRequest};

impl Session {
    pub fn apply(&mut self, actions: impl Into<Vec<Action>>) {
        let actions = actions.into();
        if actions.is_empty() {
            return;
        }
        let (before, document, depth) = (self.scene().clone(), self.document.serial, self.levels().len());
        actions.into_iter().for_each(|action| self.apply_one(action));
        if self.levels().len() != depth {
            self.forget_level();
        }
        self.forget_removed(&before);
        self.follow_material(&before);
        if self.document.serial == document {
            self.clear_stale_notices(&before);
        }
    }

    pub(super) fn apply_one(&mut self, action: Action) {
        match action {
            Action::Deferred(decide) => decide(self).into_iter().for_each(|action| self.apply_one(action)),
            Action::Propose(change) => self.propose(change),
            Action::Edit(change) => self.edit(change),
            Action::Commit => _ = self.document.history.commit(),
            Action::Withdraw => _ = self.document.history.withdraw(),
            Action::CancelGesture => self.document.cancel_gesture(),
            Action::Undo => self.document.history.undo(),
            Action::Redo => self.document.history.redo(),
            Action::Copy => self.copy(),
            Action::RequestPaste => self.host.requests.push(WindowRequest::ReadClipboard),
            Action::Paste(text) => self.paste(&text),

            Action::Select(elements) => {
                // A sketch's panel shows the selection's settings too.
                if !elements.is_empty() && self.workspace.tab != Tab::Sketch {
                    self.workspace.tab = Tab::Element;
                }
                (self.selection.elements, self.selection.splash) = (elements, None);
                (self.selection.correction, self.selection.held) = (None, None);
                self.selection.keys.clear();
                self.selection.is_spared = false;
                self.take_selected_material();
            }
            Action::SelectSplash(note) => {
                // The Notes tab shows its settings too.
                if self.workspace.tab != Tab::Notes {
                    self.workspace.tab = Tab::Element;
                }
                self.apply_one(Action::select([]));
                self.selection.splash = Some(note);
            }
            Action::SelectCorrection(id) => {
                self.apply_one(Action::select([]));
                (self.selection.correction, self.workspace.tab) = (Some(id), Tab::Notes);
            }
            Action::Hold(grab) => {
                self.apply_one(Action::select([]));
                self.selection.held = Some(grab);
            }
            Action::SelectKeys(keys) => self.selection.keys = keys,
            Action::SpareSelection => self.selection.is_spared = true,
            Action::PickMaterial(name) => self.pick_material(&name),
            Action::SelectMaterial(name) => self.selection.material = name,
            Action::Rename(id) => self.selection.renaming = id,

            Action::MakeEffect => self.make_effect(),
            Action::Enter(placement) => self.enter(placement),
            Action::LeaveTo(depth) => self.leave_to(depth),
            Action::AddToLibrary(name) => self.add_to_library(&name),
            Action::RemoveFromLibrary(file) => self.remove_from_library(&file),

            Action::TogglePlay => self.transport.toggle(self.document.history.settled()),
            Action::Pause => self.transport.playing = false,
            Action::StopOn(position) => self.transport.stop_on(position, self.document.history.settled()),
            Action::PlayFrom(frame) => self.transport.play_from(frame),
            Action::SetClock(clock) => self.transport.clock = clock,
            Action::SetOutputFrame(frame) => self.transport.output = frame,

            Action::SetTool(tool) => {
                self.selection.is_spared |= tool.toolbar == Toolbar::Material;
                self.workspace.set_tool(tool);
            }
            Action::ShowTab(tab) => self.workspace.tab = tab,
            Action::SetToolSettings(settings) => self.tool_settings = settings,
            Action::SetPreferences(preferences) => self.preferences = preferences,
            Action::SetViewport(viewport) => self.viewport = viewport,
            Action::SetRecordShown(shown) => self.record_shown = shown,
            Action::SetFootprints(footprints) => self.footprints = footprints,
            Action::SetDraft(draft) => self.preview.draft = draft,
            Action::SetSolo(solo) => self.preview.solo = solo,

            Action::Tell(text) => self.notices.tell(text),
            Action::Warn(topic, notice) => self.notices.warn(topic, notice),
            Action::SetWarnings(topic, notices) => self.notices.set_warnings(topic, notices),
            Action::Dismiss(text) => self.notices.dismiss(&text),

            Action::Close(then) => self.ask_to_close(then),
            Action::CloseWithoutSaving(then) => self.close(then),
            Action::Save(then) => self.save(then),
            Action::ChooseFile(purpose) => self.choose_file(purpose),
            Action::UseFile(purpose, file) => self.use_file(purpose, file),
            Action::DropFile(file) => self.use_dropped_file(file),
            Action::Import(file, kind) => self.import(&file, kind),
            Action::CheckFiles => {
                self.check_frozen_take();
                self.library.read();
            }
            Action::Recover(index) => self.recover(index),
            Action::DiscardBackup(index) => self.discard_backup(index),
            Action::ShowCommands => self.dialog = Some(Dialog::Commands),
            Action::CloseDialog => self.dialog = None,

            Action::Freeze => self.start_freezing(),
            Action::TraceReference => self.start_tracing(),
            Action::Hide(pointing) => self.queue_hide(pointing),
            Action::CancelTask => self.document.tasks.cancel(),
            Action::Export => self.start_export(),
            Action::CancelExport => self.export.iter().for_each(|export| export.cancel()),
        }
    }
}
