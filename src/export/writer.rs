//! What a format must provide, and the steps that every export takes with it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::cel::Cel;
use super::exposure::{self, Exposure};
use super::guard::{self, Guard};
use super::journal::Journal;
use super::output::Output;
use super::{Plan, Report, Result, Watcher, render_cels};
use crate::disk::{Draft, Finished};
use crate::scene::pass::ExportPass;

/// One pass in one file format. Drawings are encoded on any thread, and then written in order.
pub trait Writer: Sized + Send {
    const EXTENSION: &'static str;
    /// A few words, for lists of the formats.
    const ABOUT: &'static str;
    /// Whether each frame is a file of its own.
    const IS_SEQUENCE: bool = false;
    /// The most drawings a second that players show. Past it, some are left out to keep time.
    const MAX_RATE: Option<f64> = None;

    type Encoded: Send;

    /// Whether Plash wrote this file. A file that the user didn't name is replaced only if so.
    fn recognises(file: &Path) -> bool;

    /// Refuses what can be seen not to work before anything is simulated.
    fn check(_: &Plan) -> Result<()> {
        Ok(())
    }

    /// The files that always go with the one that is named.
    fn siblings(_: &Output) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The files that an earlier export of this name may have left.
    fn on_disk(output: &Output) -> Vec<PathBuf> {
        output.on_disk()
    }

    fn open(to: &Destination) -> Result<Self>;
    fn encode(plan: &Plan, cel: &Cel) -> Result<Self::Encoded>;
    fn write(&mut self, to: &Destination, exposure: &Exposure, encoded: Self::Encoded) -> Result<()>;

    /// Returns the files that are now whole. Those of every pass are published together.
    fn finish(self, _: &Destination, _notices: &mut Vec<String>) -> Result<Vec<Finished>> {
        Ok(Vec::new())
    }
}

/// Where one pass goes.
pub struct Destination<'a> {
    pub plan: &'a Plan<'a>,
    pub output: Output,
    pub guard: &'a Guard,
    pub watcher: Watcher<'a>,
}

impl Destination<'_> {
    /// Starts the file of a format that has only one.
    pub fn draft(&self) -> Result<Draft> {
        self.guard.draft(&self.output.path())
    }

    /// Writes the files of a sequence that show one drawing.
    pub fn write_frames(&self, exposure: &Exposure, bytes: &[u8]) -> Result<()> {
        for &frame in &exposure.frames {
            self.guard.draft_of(&self.plan.file(&self.output, frame), bytes)?.finish_unflushed().publish()?;
        }
        Ok(())
    }
}

pub fn export<W: Writer>(mut plan: Plan, output: &Output, watcher: Watcher) -> Result<Report> {
    let too_fast = W::MAX_RATE.and_then(|rate| exposure::thin(&mut plan.exposures, plan.scene.canvas.fps, rate));
    let (plan, passes) = (&plan, &plan.scene.export.passes);
    let guard = claim::<W>(plan, output)?;
    let destination = |pass| Destination { plan, output: output.of_pass(pass), guard: &guard, watcher };
    let destinations = Vec::from_iter(passes.iter().map(destination));
    let mut writers = destinations.iter().map(W::open).collect::<Result<Vec<_>>>()?;

    let (journal, due) = Journal::open(plan, output);
    let write = |exposure: &Exposure, encoded: Vec<W::Encoded>| {
        for ((writer, to), encoded) in writers.iter_mut().zip(&destinations).zip(encoded) {
            writer.write(to, exposure, encoded)?;
        }
        journal.note_done(exposure);
        Ok(())
    };
    let mut notices = render_cels(plan, due, watcher, |cel| W::encode(plan, cel), write)?;

    let (mut files, mut finished) = (Vec::new(), Vec::new());
    for (writer, to) in writers.into_iter().zip(&destinations) {
        finished.extend(writer.finish(to, &mut notices)?);
        files.extend(W::IS_SEQUENCE.then(|| plan.files(&to.output)).into_iter().flatten());
    }
    for file in finished {
        files.push(file.publish()?);
    }
    // Each pass gives the same notices.
    let mut seen = HashSet::new();
    notices.retain(|notice| seen.insert(notice.clone()));
    notices.extend(too_fast.into_iter().chain(journal.close()));
    (watcher.progress)(1.0);
    Ok(Report { leftovers: leftovers::<W>(plan, output, &files, &guard), files, notices })
}

/// Refuses to replace what must be kept, and keeps other writers off the rest.
fn claim<W: Writer>(plan: &Plan, output: &Output) -> Result<Guard> {
    let (inputs, mut claimed) = (guard::Inputs::of(plan.scene, plan.renderer.folder()), Vec::new());
    for pass in &plan.scene.export.passes {
        let output = output.of_pass(pass);
        let (files, siblings, on_disk) = (plan.files(&output), W::siblings(&output), output.on_disk());
        // Frames with other numbers count, since adding to a reference's sequence changes it too.
        on_disk.iter().chain(&siblings).try_for_each(|file| inputs.protect(file))?;
        // The user named only the picture's files. A pass is judged as a whole, since a frame may have been retouched.
        let is_unnamed = *pass != ExportPass::Picture && !on_disk.iter().any(|file| W::recognises(file));
        let unnamed = files.iter().filter(|_| is_unnamed).chain(&siblings);
        unnamed.into_iter().try_for_each(|file| guard::protect_unless(W::recognises, file))?;
        claimed.extend(files.into_iter().chain(siblings));
    }
    Guard::new(inputs, &claimed)
}

/// Other frames and other passes under the same name.
fn leftovers<W: Writer>(plan: &Plan, output: &Output, written: &[PathBuf], guard: &Guard) -> Vec<PathBuf> {
    let written: HashSet<&PathBuf> = written.iter().collect();
    let passes = ExportPass::all().chain(plan.scene.effects.names().map(|name| ExportPass::Effect(name.into())));
    let on_disk = passes.flat_map(|pass| W::on_disk(&output.of_pass(&pass)));
    on_disk.filter(|file| !written.contains(file) && !guard.inputs.contains(file)).collect()
}
