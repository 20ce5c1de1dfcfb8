//! Scenes built into the program. They double as tests and benchmarks.

use std::path::Path;

use super::json::FileError;
use crate::scene::Scene;

pub struct Preset {
    pub name: &'static str,
    pub about: &'static str,
    json: &'static str,
}

macro_rules! presets {
    ($($name:literal: $about:literal,)*) => {
        &[$(Preset { name: $name, about: $about, json: include_str!(concat!("../../presets/", $name, ".plash")) },)*]
    };
}

pub const PRESETS: &[Preset] = presets! {
    "dam-break": "A column of water collapses and climbs the far wall.",
    "dam-break-stroke": "The same, with a stroke on frame 12 that throws the wave up.",
    "steered-blob": "A stroke sweeps a falling blob to the right.",
    "small-splash": "A drop falls into a bed of water.",
    "big-splash": "The same from above, made larger by two timed strokes and a note on its crown.",
    "viscosity-1": "A drop of water digs a deep trough.",
    "viscosity-5": "A drop of syrup digs a shallower one.",
    "viscosity-10": "A drop of tar sits on the surface.",
    "closed-obstacle": "A stream breaks on a boulder.",
    "funnel-and-vessel": "Open lines guide a stream and hold it.",
    "bucket-sink": "A bucket-shaped sink swallows a blob.",
    "ramp-and-sink": "One blob flies off a ramp; a sink takes the next.",
    "double-dam-break": "Two columns meet in a closed box: the timing scene.",
    "water-whip": "A strand rises from a pool, loops over itself and cracks.",
    "water-dance": "Water is bent round a dancer and thrown at a wall, under a pan.",
    "hit-splash": "A game's hit effect: 12 drawings of 256 px, from nothing to nothing.",
    "rock-splash": "A wave bursts on a rock and washes back, seen from a little above, on twos.",
    "ocean-wave": "A wave rises through two drawings, curls, crashes on a beach and draws back.",
    "waterfall-pool": "A waterfall plunges into a pool and raises mist, seen from a little above.",
    "lake-dive": "A diver enters a lake, seen from above.",
    "skipping-stone": "A stone skips over a lake, from one splash that is placed five times.",
    "rain-on-a-puddle": "A seamless loop of rain, with a splash and rings for each drop.",
    "spilt-coffee": "A mug is knocked over. Its coffee splashes, spreads and drips off the table.",
    "game-waterfall": "A seamless loop of 16 drawings, 256 x 512, exported as an atlas.",
    "word": "A word forms from a pool, and collapses.",
    "moving-glass": "A glass catches a pour, carries it off and tips it out.",
    "pouring-arm": "A robot's skinned arm follows an IK goal, lifts a cup and pours it.",
    "coiling-honey": "A thread of honey folds as it lands.",
    "dripping-tap": "Surface tension breaks a trickle into round drops.",
    "crossing-streams": "Two strokes feed themselves, and one passes over the other.",
    "boat": "A wave lifts a boat, a crate and a ball.",
    "lava-lamp": "Two waxes rise and sink through oil, as their keyed densities change.",
    "chimney-smoke": "Smoke rolls from a chimney, leans in the wind and frays into wisps.",
    "incense": "Ribbons of thin smoke twist and curl from a stick of incense.",
    "dust-puff": "A weight lands, and dust skims out along the ground and rolls back.",
    "campfire": "A seamless loop of 24 drawings of a fire, 448 x 640, exported as an atlas.",
    "flame-whip": "A whip of fire loops over itself and cracks.",
    "swung-torch": "A torch is swung to and fro, and trails its flame.",
    "explosion": "A game's explosion: 20 drawings of 512 px, from nothing to nothing.",
    "bucket-on-a-fire": "A bucket tips over a campfire, which goes out in a cloud of steam.",
    "fireworks": "Rockets burst into sparks, which shed glitter and crackle.",
    "flock": "A stroke leads a flock of birds through a loop.",
    "galaxy": "Two drawn arms of stars wheel round a core, under their own gravity.",
    "crowd": "A crowd finds its way through one door.",
    "flag-in-the-wind": "A swallow-tailed flag and a pennant ripple in a stiff breeze.",
    "cloth-under-a-waterfall": "A fall strikes a hanging towel, drags it aside and leaves it wet.",
};

impl Preset {
    pub fn named(name: &str) -> Option<&'static Self> {
        PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))
    }

    pub fn scene(&self) -> Scene {
        Scene::from_json(self.json, Path::new(self.name)).expect("every preset is loaded by a test")
    }
}

impl Scene {
    /// Loads the file, or where there is none of that name, the preset.
    pub fn open(file_or_preset: &Path) -> Result<Self, FileError> {
        match file_or_preset.to_str().and_then(Preset::named) {
            Some(preset) if !file_or_preset.is_file() => Ok(preset.scene()),
            _ if file_or_preset.exists() => Self::load(file_or_preset),
            _ => {
                let names: Vec<&str> = PRESETS.iter().map(|preset| preset.name).collect();
                let cause = format!("there is no such file or preset; the presets are {}", names.join(", "));
                Err(FileError::new(file_or_preset, cause))
            }
        }
    }
}
