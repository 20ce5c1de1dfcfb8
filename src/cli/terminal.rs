//! Results on standard output; progress and messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::Outcome;
use crate::export::{ExportError, Report, Watcher};

const BAR_STEPS: u64 = 1000;

/// Unlike `eprintln!`, carries on if nobody is listening.
pub fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

/// A reader that has seen enough, as `head` does, is no failure.
pub fn print(result: &[u8]) -> Outcome {
    match io::stdout().write_all(result) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn note(notice: impl Display) {
    say(format_args!("note: {notice}"));
}

/// Runs an export under a progress bar, and tells what it wrote.
///
/// Ctrl+C cancels it, so that it clears its drafts away. Then the process dies by the signal, since only that stops a
/// shell's loop. A second Ctrl+C ends it at once.
pub fn watch(export: impl FnOnce(Watcher) -> Result<Report, ExportError>) -> Outcome {
    let (interrupted, caught) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, interrupted.clone())?;
        flag::register_usize(signal, caught.clone(), signal as usize)?;
        flag::register(signal, interrupted.clone())?;
    }
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left")?;
    let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
    let cancelled = || interrupted.load(Ordering::SeqCst);
    let progress = |fraction: f32| bar.set_position((fraction * BAR_STEPS as f32) as u64);
    let result = export(Watcher { progress: &progress, cancelled: &cancelled });
    drop(bar);
    let outcome = result.map(|report| tell(&report));
    // From here on a signal ends the process by itself.
    if interrupted.swap(true, Ordering::SeqCst) {
        // Ctrl+C reaches ffmpeg too, and its failure would be the wrong thing to report.
        if outcome.is_err() {
            say("interrupted");
        }
        low_level::emulate_default_handler(caught.load(Ordering::SeqCst) as i32)?;
    }
    Ok(outcome?)
}

pub fn tell(report: &Report) {
    say(format_args!("wrote {}", list(&report.files)));
    report.notices.iter().for_each(note);
    if !report.leftovers.is_empty() {
        note(format_args!("left from another export, and not touched: {}", list(&report.leftovers)));
    }
}

fn list(files: &[PathBuf]) -> String {
    match files {
        [first, _, _, .., last] => format!("{} files, {} to {}", files.len(), first.display(), last.display()),
        few => few.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", "),
    }
}
