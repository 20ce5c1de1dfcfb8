//! Runs ffmpeg, and checks what it wrote.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

const HOW_TO_GET_FFMPEG: &str = "video is written by ffmpeg, which is not on the PATH. Install it with \
    `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`, or from https://ffmpeg.org/download.html. \
    PNG, SVG, GIF, APNG and atlases need nothing else";

/// A running ffmpeg, which is stopped if the export is.
pub struct Ffmpeg {
    process: Child,
    /// Its standard error. A file, since ffmpeg would stall on a full pipe.
    log: File,
    /// The file that it writes.
    url: OsString,
    frames: usize,
}

impl Ffmpeg {
    pub fn start(arguments: &str, file: &Path) -> io::Result<Self> {
        // Without the protocol's name, ffmpeg would take a colon in the path for the end of one.
        let mut url = OsString::from("file:");
        url.push(file);
        let (log, mut command) = (tempfile::tempfile()?, command());
        command.arg("-y").args(arguments.split(' ')).arg(&url);
        match command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn() {
            Ok(process) => Ok(Self { process, log, url, frames: 0 }),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(io::Error::other(HOW_TO_GET_FFMPEG)),
            Err(error) => Err(io::Error::other(format!("ffmpeg can't be started: {error}"))),
        }
    }

    pub fn feed(&mut self, frame: &[u8]) -> io::Result<()> {
        self.frames += 1;
        let fed = self.process.stdin.as_mut().map_or(Err(ErrorKind::BrokenPipe.into()), |pipe| pipe.write_all(frame));
        // Why ffmpeg stopped says more than that the pipe broke.
        fed.or_else(|broken| self.wait().and(Err(broken)))
    }

    /// Succeeds only if every frame can be read back from the file, whatever ffmpeg's exit status says.
    pub fn finish(mut self) -> io::Result<()> {
        self.wait()?;
        // This lists the packets, a line each, without decoding them.
        let listing = ["-map", "0:v:0", "-c", "copy", "-f", "framecrc", "pipe:1"];
        let read = command().arg("-i").arg(&self.url).args(listing).stdin(Stdio::null()).output()?;
        let found = String::from_utf8_lossy(&read.stdout).lines().filter(|line| line.starts_with("0,")).count();
        if read.status.success() && found == self.frames {
            return Ok(());
        }
        let log = self.log()?;
        let cause = format!("ffmpeg left a broken file, with {found} of {} frames. {log}", self.frames);
        Err(io::Error::other(cause.trim_end()))
    }

    /// Closes its input, and waits for it to end.
    fn wait(&mut self) -> io::Result<()> {
        match self.process.wait()? {
            status if status.success() => Ok(()),
            status => Err(io::Error::other(format!("ffmpeg failed ({status}): {}", self.log()?))),
        }
    }

    fn log(&mut self) -> io::Result<String> {
        self.log.rewind()?;
        let mut bytes = Vec::new();
        io::copy(&mut self.log, &mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).trim().into())
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Without `-xerror`, ffmpeg 4 and 5 only log a failure to write the end of a file.
fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "error", "-xerror"]);
    command
}
