//! A scene in a folder of its own, and ways to measure pictures.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::Duration;

use image::RgbaImage;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Everything in a name that a shell, a URL, a format string or a flag parser might take for its own.
pub const AWKWARD: &str = "-é 100% #1 {{x}} &'a";

pub const ART: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="3"/></svg>"#;

pub struct Shot(TempDir);

impl Shot {
    /// Twelve frames of a drop that falls into a pool, 240 x 160, with `changes` merged in.
    pub fn splash(changes: Value) -> Self {
        let mut scene = json!({
            "format": 1,
            "canvas": { "width": 240, "height": 160, "frames": 12 },
            "world": { "cell": 4, "gravity": [0, 900] },
            "elements": [
                { "kind": "body", "path": "M0 120 H240" },
                { "kind": "body", "path": "M100 40 a20 20 0 0 0 40 0 a20 20 0 0 0 -40 0 Z", "velocity": [30, 80] },
            ],
        });
        merge(&mut scene, changes);
        let shot = Self(tempfile::tempdir().unwrap());
        shot.write("shot.plash", format!("{scene:#}"));
        shot
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// Hidden files too, in order.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().into_iter().flatten();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Each file's name and bytes.
    pub fn contents(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let named = |name: String| (name.clone(), fs::read(self.path(folder).join(name)).unwrap());
        self.names_in(folder).into_iter().map(named).collect()
    }

    pub fn pictures_in(&self, folder: &str) -> Vec<RgbaImage> {
        self.names_in(folder).iter().map(|name| self.picture(&format!("{folder}/{name}"))).collect()
    }

    /// `program`, set to run in the shot's folder.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    /// The standard output of a program that must succeed.
    pub fn tool(&self, program: &str, arguments: &[&str]) -> Vec<u8> {
        let done = self.command(program).args(arguments).output().unwrap_or_else(|error| panic!("{program}: {error}"));
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&[done.stdout, done.stderr].concat()));
        done.stdout
    }

    /// The messages of a run of `plash`, by whether it succeeded.
    pub fn plash(&self, arguments: &[&str]) -> Result<String, String> {
        let done = self.command(PLASH).args(arguments).output().unwrap();
        let messages = String::from_utf8(done.stderr).unwrap();
        assert!(!messages.contains("panicked"), "{messages}");
        if done.status.success() { Ok(messages) } else { Err(messages) }
    }

    /// The same, for arguments with no spaces in them.
    pub fn run(&self, arguments: &str) -> Result<String, String> {
        self.plash(&Vec::from_iter(arguments.split_whitespace()))
    }

    /// Waits until a process that is still running has got so far.
    pub fn wait_for(&self, process: &mut Child, has_got_there: impl Fn() -> bool) {
        while !has_got_there() {
            assert_eq!(process.try_wait().unwrap(), None, "it left {:?}", self.names_in("."));
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub fn render(&self, output: &str, flags: &str) -> Result<String, String> {
        self.plash(
            &["render", "shot.plash", "-o", output].into_iter().chain(flags.split_whitespace()).collect::<Vec<_>>(),
        )
    }

    /// The pictures of a PNG sequence, in order of name.
    pub fn frames(&self, flags: &str) -> Vec<RgbaImage> {
        self.render("frames/f.####.png", flags).unwrap();
        let frames = self.pictures_in("frames");
        fs::remove_dir_all(self.path("frames")).unwrap();
        frames
    }

    pub fn frame(&self, frame: u32, flags: &str) -> RgbaImage {
        self.frames(&format!("--frames {frame} {flags}")).remove(0)
    }
}

pub const PLASH: &str = env!("CARGO_BIN_EXE_plash");

fn merge(base: &mut Value, changes: Value) {
    match changes {
        Value::Object(fields) => fields.into_iter().for_each(|(name, change)| merge(&mut base[name], change)),
        value => *base = value,
    }
}

/// In pixels.
pub fn area(picture: &RgbaImage) -> f64 {
    picture.pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum()
}

/// The fraction of the pixels in which, over black or in alpha, the pictures are more than `tolerance` levels apart.
pub fn differing(one: &RgbaImage, other: &RgbaImage, tolerance: u32) -> f64 {
    assert_eq!(one.dimensions(), other.dimensions());
    let seen = |&image::Rgba([red, green, blue, alpha]): &image::Rgba<u8>| {
        [red, green, blue, 255].map(|channel| u32::from(channel) * u32::from(alpha) / 255)
    };
    let differs = |(a, b): &([u32; 4], [u32; 4])| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > tolerance);
    one.pixels().map(seen).zip(other.pixels().map(seen)).filter(differs).count() as f64 / one.pixels().len() as f64
}

#[track_caller]
pub fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} should mention {parts:?}");
}
