//! What other Rust programs may use: load, simulate, draw and export.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::export::{self, Report, Watcher};
use crate::render::effects::EffectTakes;
use crate::render::{PictureCache, Renderer};
use crate::scene::Scene;
use crate::scene::frames::Frames;
use crate::scene::pass::ExportPass;
use crate::take::Simulation;

const UNWATCHED: Watcher = Watcher { progress: &|_| {}, cancelled: &|| false };

/// A valid scene, with the pictures that it names.
#[derive(Clone, Debug)]
pub struct Shot {
    scene: Arc<Scene>,
    pictures: PictureCache,
    effects: EffectTakes,
    folder: PathBuf,
}

/// Why something failed. Its text names the place, the cause and what is allowed, and is fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<dyn std::error::Error + Send + Sync>);

impl Error {
    fn new(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self(cause.into())
    }
}

/// The liquid, smoke and fire on one frame of a take.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// From 1.
    pub number: i32,
    /// In an order that is the same on every run, but changes from frame to frame.
    pub particles: Vec<Particle>,
}

/// A small part of a liquid, or a tracer that a gas carries. Lengths are canvas pixels, from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Kept for the particle's life.
    pub id: u64,
    /// The index in the scene's `materials`.
    pub liquid: usize,
    /// x and y.
    pub position: [f32; 2],
    /// Pixels a second.
    pub velocity: [f32; 2],
}

/// One frame as pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Rows from the top, four bytes a pixel: sRGB with straight alpha.
    pub rgba: Vec<u8>,
}

impl Shot {
    /// Opens a `.plash` file or, where no file has that name, a preset.
    pub fn open(file_or_preset: impl AsRef<Path>) -> Result<Self, Error> {
        let file = file_or_preset.as_ref();
        Self::new(Scene::open(file).map_err(Error::new)?, file.parent().unwrap_or(file))
    }

    /// Reads the text of a scene file. The files that it names are looked for from the working folder.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::new(Scene::from_json(text, "scene".as_ref()).map_err(Error::new)?, Path::new(""))
    }

    fn new(scene: Scene, folder: &Path) -> Result<Self, Error> {
        let (pictures, effects) = Default::default();
        let shot = Self { scene: Arc::new(scene), pictures, effects, folder: folder.into() };
        // Only an export can tell whether it needs the reference.
        let unreadable = shot.renderer(shot.scene.clone()).missing().find(|missing| !missing.is_reference()).cloned();
        unreadable.map_or(Ok(shot), |missing| Err(Error::new(missing)))
    }

    /// Simulates each frame as it is asked for, as `plash dump` does. It ends after the last frame, or an error.
    /// The material of placed effects is not in it.
    pub fn simulate(&self) -> impl Iterator<Item = Result<Frame, Error>> + use<> {
        let (scene, mut simulation) = (self.scene.clone(), None);
        (1..=scene.canvas.frames).map_while(move |number| {
            let running = if number == 1 { start(&scene) } else { Ok(simulation.take()?) };
            Some(running.and_then(|mut running| {
                while running.frame() < number {
                    running.advance().map_err(Error::new)?;
                }
                Ok(Frame { number, particles: particles(simulation.insert(running)) })
            }))
        })
    }

    /// Hands `each` the number and the picture of these frames, in order and from another thread. They are what
    /// `plash render --frames` would write as PNG files. Returns what the user should know about them.
    pub fn draw(
        &self,
        frames: RangeInclusive<i32>,
        mut each: impl FnMut(i32, &Picture) + Send,
    ) -> Result<Vec<String>, Error> {
        let mut scene = Scene::clone(&self.scene);
        let chosen: Frames = format!("{}-{}", frames.start(), frames.end()).parse().map_err(Error::new)?;
        scene.export.choose_frames(chosen);
        scene.export.passes = vec![ExportPass::Picture];
        let drawn = export::pictures(&self.renderer(Arc::new(scene)), UNWATCHED, |frames, pixels| {
            let picture = Picture { width: pixels.width(), height: pixels.height(), rgba: pixels.into_raw() };
            frames.iter().for_each(|&frame| each(frame, &picture));
        });
        drawn.map_err(Error::new)
    }

    /// Writes the shot as `plash render -o OUTPUT` does: `####` stands for the frame's number, and the extension picks
    /// the format.
    pub fn export(&self, output: impl AsRef<Path>) -> Result<Report, Error> {
        export::run(&self.renderer(self.scene.clone()), output.as_ref(), UNWATCHED).map_err(Error::new)
    }

    fn renderer(&self, scene: Arc<Scene>) -> Renderer {
        Renderer::new(scene, &self.folder, &self.pictures).with_takes(&self.effects)
    }
}

fn start(scene: &Arc<Scene>) -> Result<Simulation, Error> {
    export::memory::check(scene, 0).map_err(Error::new)?;
    Simulation::new(scene.clone()).map_err(Error::new)
}

fn particles(simulation: &Simulation) -> Vec<Particle> {
    let record = simulation.shared_record();
    let recorded = record.liquid.particles.iter().copied().chain(record.tracer_particles());
    recorded
        .map(|one| Particle { id: one.id, liquid: one.liquid.into(), position: one.position, velocity: one.velocity })
        .collect()
}
