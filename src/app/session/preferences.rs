//! What is remembered from one run to the next. None of it belongs to a scene.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::disk::write_atomically;
use crate::scene::Frame;

const MOST_RECENT: usize = 8;
/// What the window and its panels may measure, in points.
const SIZES: std::ops::Range<f32> = 1.0..16_384.0;

/// Where the app keeps its own files. Without a folder, nothing is kept.
#[derive(Clone, Default)]
pub struct Folders {
    pub settings: Option<PathBuf>,
    pub cache: Option<PathBuf>,
    /// For unsaved work.
    pub backups: Option<PathBuf>,
    /// For the user's own effects.
    pub library: Option<PathBuf>,
}

impl Folders {
    pub fn of_user() -> Self {
        directories::ProjectDirs::from("", "", "plash").map_or_else(Self::default, |folders| Self {
            settings: Some(folders.config_dir().into()),
            cache: Some(folders.cache_dir().into()),
            backups: Some(folders.data_local_dir().join("unsaved")),
            library: Some(folders.data_dir().join("effects")),
        })
    }

    fn preferences(&self) -> Option<PathBuf> {
        self.settings.as_ref().map(|folder| folder.join("preferences.json"))
    }
}

/// What the lower part of the timeline shows.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Pane {
    Sheet,
    Graph,
    Takes,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub recent: Vec<PathBuf>,
    pub window: [f32; 2],
    pub inspector_width: f32,
    pub timeline_height: f32,
    pub pane: Pane,
    pub looping: bool,
    pub outlines: bool,
    pub ghost: bool,
    pub velocity: bool,
    pub onion: bool,
    /// How many drawings the onion skin shows on each side.
    pub onion_reach: Frame,
    pub memory_megabytes: usize,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            window: [1280.0, 720.0],
            inspector_width: 310.0,
            timeline_height: 200.0,
            pane: Pane::Sheet,
            looping: true,
            outlines: true,
            ghost: true,
            velocity: false,
            onion: false,
            onion_reach: 2,
            memory_megabytes: 1024,
        }
    }
}

impl Preferences {
    pub const ONION_REACHES: std::ops::RangeInclusive<Frame> = 1..=5;
    pub const MEGABYTES: std::ops::RangeInclusive<usize> = 128..=65_536;

    /// Preferences that can't be read are no reason not to start.
    pub fn load(folders: &Folders) -> Self {
        let text = folders.preferences().and_then(|file| std::fs::read_to_string(file).ok());
        text.and_then(|text| serde_json::from_str(&text).ok()).filter(Self::is_valid).unwrap_or_default()
    }

    fn is_valid(&self) -> bool {
        let sizes = [self.window[0], self.window[1], self.inspector_width, self.timeline_height];
        sizes.iter().all(|size| SIZES.contains(size))
            && Self::ONION_REACHES.contains(&self.onion_reach)
            && Self::MEGABYTES.contains(&self.memory_megabytes)
    }

    pub fn save(&self, folders: &Folders) -> std::io::Result<()> {
        let (Some(folder), Some(file)) = (&folders.settings, folders.preferences()) else { return Ok(()) };
        std::fs::create_dir_all(folder)?;
        write_atomically(&file, &serde_json::to_vec_pretty(self)?)
    }

    pub fn remember(&mut self, file: &Path) {
        self.recent.retain(|recent| recent != file);
        self.recent.insert(0, file.into());
        self.recent.truncate(MOST_RECENT);
    }
}
