//! Effects that are ready to be placed: those that are built in, and the user's own.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::Session;
use super::document::{EXTENSION, stem};
use super::notices::Topic;
use crate::app::job::Outcome;
use crate::disk;
use crate::scene::Scene;

/// Where an effect that is removed goes, inside the library's folder. Nothing is deleted.
const REMOVED: &str = "removed";

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub about: String,
    /// It stands by itself, and its links are absolute.
    pub scene: Arc<Scene>,
}

macro_rules! built_in {
    ($($name:literal: $about:literal,)*) => {
        [$(($name, $about, include_str!(concat!("../../../presets/effects/", $name, ".plash"))),)*]
    };
}

pub static BUILT_IN: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let effects = built_in! {
        "crown": "Something falls in. A crown opens and tears, and a column rebounds.",
        "splat": "Water hits a floor, low and wide.",
        "drip": "A drop swells, falls and lands.",
        "spout": "A jet shoots up, and breaks into drops.",
        "slash": "A blade of water sweeps round, and tears away.",
        "burst": "A ball of water bursts into spray.",
        "explosion": "A flash, a fireball, and a ring of soot that wears away.",
        "puff": "A puff of smoke bursts, and curls away.",
        "flame": "A flame catches, leaps up and burns out.",
    };
    let entry = |(name, about, json): (&str, &str, &str)| {
        let scene = Scene::from_json(json, name.as_ref()).expect("every built-in effect is loaded by a test");
        Entry { name: name.into(), about: about.into(), scene: Arc::new(scene) }
    };
    effects.map(entry).into()
});

/// The user's own effects, a scene file each.
#[derive(Default)]
pub struct Library {
    folder: Option<PathBuf>,
    files: Vec<File>,
}

struct File {
    path: PathBuf,
    stamp: Option<disk::Stamp>,
    /// Or why it can't be read.
    entry: Result<Entry, String>,
}

impl Library {
    pub fn in_folder(folder: Option<PathBuf>) -> Self {
        let mut library = Self { folder, files: Vec::new() };
        library.read();
        library
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// In the order of their names.
    pub fn effects(&self) -> impl Iterator<Item = (&Path, &Entry)> {
        self.files.iter().filter_map(|file| Some((&*file.path, file.entry.as_ref().ok()?)))
    }

    /// The files that can't be read, each with the reason.
    pub fn damaged(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.files.iter().filter_map(|file| Some((&*file.path, &**file.entry.as_ref().err()?)))
    }

    /// Reads the files that are new or have changed.
    pub(super) fn read(&mut self) {
        let listed = self.folder.iter().flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let is_effect = |path: &PathBuf| disk::has_extension(path, &[EXTENSION]) && !stem(path).starts_with('.');
        let mut paths = Vec::from_iter(listed.filter(is_effect));
        paths.sort_by_cached_key(|path| stem(path).to_lowercase());
        let mut known = std::mem::take(&mut self.files);
        for path in paths {
            let stamp = disk::stamp(&path);
            let unchanged = known.iter().position(|file| file.path == path && file.stamp == stamp);
            self.files.push(match unchanged {
                Some(index) => known.swap_remove(index),
                None => File { entry: Entry::load(&path).map_err(|error| error.to_string()), path, stamp },
            });
        }
    }

    /// Returns its name in the library. It never replaces another.
    fn add(&mut self, name: &str, effect: Scene) -> Outcome<String> {
        let folder = self.folder.clone().ok_or("this system has no folder for it")?;
        std::fs::create_dir_all(&folder)?;
        self.read();
        let effect = effect.into_effect().with_relative_links(&folder);
        let as_read = effect.clone().with_absolute_links(&folder);
        if let Some((_, known)) = self.effects().find(|(_, known)| *known.scene == as_read) {
            return Ok(known.name.clone());
        }
        let file = free_file(&folder, name);
        effect.save(&file)?;
        self.read();
        Ok(stem(&file))
    }

    /// Returns where the file has gone.
    fn remove(&mut self, file: &Path) -> Outcome<PathBuf> {
        let folder = disk::folder_of(file).join(REMOVED);
        std::fs::create_dir_all(&folder)?;
        std::fs::rename(file, free_file(&folder, &stem(file)))?;
        self.read();
        Ok(folder)
    }
}

impl Entry {
    /// Any scene file serves as an effect.
    pub fn load(file: &Path) -> Outcome<Self> {
        let scene = Scene::load(file)?.with_absolute_links(disk::folder_of(&std::path::absolute(file)?));
        Ok(Self { name: stem(file), about: file.display().to_string(), scene: Arc::new(scene.into_effect()) })
    }
}

/// A file that `folder` lacks, named as nearly like `name` as every system allows.
fn free_file(folder: &Path, name: &str) -> PathBuf {
    let name = name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|."#.contains(letter), "-");
    let plain = (!is_a_device(&name)).then(|| name.clone());
    let names = plain.into_iter().chain((2..).map(|number| format!("{name} {number}")));
    let mut files = names.map(|name| folder.join(name).with_added_extension(EXTENSION));
    files.find(|file| file.symlink_metadata().is_err()).expect("there are more numbers than files")
}

/// Windows takes these names for devices, whatever their extension.
fn is_a_device(name: &str) -> bool {
    let name = name.trim_end().to_ascii_lowercase();
    let port = name.strip_suffix(|letter: char| letter.is_ascii_digit());
    matches!(name.as_str(), "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}

impl Session {
    pub(super) fn add_to_library(&mut self, name: &str) {
        let Some(effect) = self.whole().effect_alone(name) else { return };
        let added = self.library.add(name, effect).map_err(|cause| format!("\"{name}\" can't be kept: {cause}"));
        if let Some(name) = self.notices.report(Topic::Library, added) {
            self.notices.tell(format!("\"{name}\" is in your library."));
        }
    }

    pub(super) fn remove_from_library(&mut self, file: &Path) {
        let name = stem(file);
        let removed = self.library.remove(file).map_err(|cause| format!("\"{name}\" can't be removed: {cause}"));
        if let Some(folder) = self.notices.report(Topic::Library, removed) {
            self.notices.tell(format!("Moved \"{name}\" to {}", folder.display()));
        }
    }
}
