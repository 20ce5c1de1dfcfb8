//! Results on standard output; progress and messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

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

/// Runs an export under a progress bar, and tells what it wrote. Ctrl+C cancels it, so that it clears its drafts away;
/// a second one ends the process at once.
pub fn watch(export: impl FnOnce(Watcher) -> Result<Report, ExportError>) -> Outcome {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, 1, interrupted.clone())?;
        flag::register(signal, interrupted.clone())?;
    }
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left")?;
    let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
    let report = export(Watcher {
        progress: &|share| bar.set_position((share * BAR_STEPS as f32) as u64),
        cancelled: &|| interrupted.load(Ordering::Relaxed),
    });
    drop(bar);
    tell(&report?);
    Ok(())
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
