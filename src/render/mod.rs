//! The one way from a scene and a time to pixels, for the canvas, the exports and the library.
//!
//! 1. [`notes`] applies the director's notes to the take's records: hiding, in-betweens, splashes and the dissolve.
//! 2. [`crate::look::draw`] finds the shapes in those records, and marks them as a [`Drawing`].
//! 3. [`effects`] draws each placed effect in the same way, and puts its layers among those.
//! 4. [`composite`] paints the drawing, with the reference behind it or in front.

pub mod border;
mod cache;
mod composite;
pub mod corrections;
mod dissolve;
pub mod effects;
mod notes;
mod own;
pub mod paint;
pub mod pick;
mod plate;
mod riding;
pub mod sculpt;
pub mod sides;
pub mod splashes;
pub mod stale;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::assets::Pictures;
use crate::assets::picture::PictureError;
use crate::assets::reference::Footage;
use crate::evaluated::Evaluated;
use crate::look::Drawing;
use crate::scene::reference::Reference;
use crate::scene::{Frame, Scene};
use crate::take::cycle;
pub use cache::PictureCache;
pub use composite::{composite, framing, silhouette};
pub use corrections::{frames, window};
use effects::{EffectError, EffectTakes, Played, Player, Playing};
pub use notes::{Records, close_loop};
pub use own::draw;
pub use plate::Plate;

/// A scene with the pictures that it draws. Any number of threads may draw with one.
pub struct Renderer {
    /// While it lives, every frame that is drawn shares the weights of its skins.
    scene: Evaluated,
    folder: PathBuf,
    pictures: Pictures,
    footage: Option<Footage>,
    missing: Vec<AssetError>,
    cache: PictureCache,
    player: Player,
    /// The scene with its keys eased, for the ends of each loop that it has drawn.
    eased: Mutex<BTreeMap<[Frame; 2], Arc<Scene>>>,
}

/// A file that a frame has to do without.
#[derive(Clone, Debug, thiserror::Error)]
pub enum AssetError {
    #[error(transparent)]
    Picture(PictureError),
    #[error("{0}")]
    Reference(String),
}

impl AssetError {
    pub fn is_reference(&self) -> bool {
        matches!(self, Self::Reference(_))
    }
}

impl Renderer {
    /// Reads the pictures that are not in `cache`, or have changed on disk. Relative paths start from `folder`.
    pub fn new(scene: Arc<Scene>, folder: &Path, cache: &PictureCache) -> Self {
        let (pictures, unreadable) = cache.pictures(&scene, folder);
        let mut missing = Vec::from_iter(unreadable.into_iter().map(AssetError::Picture));
        let footage = scene.reference.as_ref().and_then(|reference| {
            let found = cache.footage(reference, folder);
            found.map_err(|error| missing.push(AssetError::Reference(error.to_string()))).ok()
        });
        let player = Player::new(scene.clone(), &EffectTakes::default());
        let (scene, folder, cache) = (Evaluated::new(scene), folder.into(), cache.clone());
        Self { scene, folder, pictures, footage, missing, cache, player, eased: Mutex::default() }
    }

    /// Keeps the takes of its effects in `takes`, where the next renderer can find them.
    pub fn with_takes(self, takes: &EffectTakes) -> Self {
        Self { player: Player::new(self.scene().clone(), takes), ..self }
    }

    pub fn scene(&self) -> &Arc<Scene> {
        self.scene.original()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Frames are drawn without these. An export refuses instead.
    pub fn missing(&self) -> impl Iterator<Item = &AssetError> {
        self.missing.iter()
    }

    /// A notice of the pictures that the reference's sequence lacks.
    pub fn gaps(&self) -> Option<String> {
        self.footage.as_ref()?.gaps()
    }

    /// Whether the reference may differ from one frame to the next.
    pub fn reference_moves(&self) -> bool {
        self.reference().is_some_and(|(reference, footage)| reference.moves() || footage.is_animated())
    }

    /// The placed effects that are on at `time`. It simulates on this thread whatever of them is lacking.
    pub fn play(
        &self,
        time: f64,
        records: &Records,
        interrupted: &(dyn Fn() -> bool + Sync),
    ) -> Result<Playing, EffectError> {
        self.player.play(&self.keyed_for(records), time, records.lap(), interrupted)
    }

    /// The effects that have been on so far.
    pub fn played(&self) -> Vec<Arc<Played>> {
        self.player.played()
    }

    /// As [`draw`], but with the effects that [`Self::play`] gave. It eases the keys of a loop itself.
    pub fn draw(&self, time: f64, records: &Records, effects: &Playing) -> Drawing {
        effects.draw(&self.keyed_for(records), &self.pictures, time, records)
    }

    fn keyed_for(&self, records: &Records) -> Arc<Scene> {
        records.lap().map_or_else(|| self.scene().clone(), |ends| self.eased(ends))
    }

    fn eased(&self, ends: [Frame; 2]) -> Arc<Scene> {
        let ease = || cycle::eased(&self.scene, ends).map_or_else(|| self.scene().clone(), Arc::new);
        self.eased.lock().unwrap_or_else(PoisonError::into_inner).entry(ends).or_insert_with(ease).clone()
    }

    /// The reference as the canvas shows it on a frame of the output, unless there is none or it is missing.
    pub fn plate(&self, frame: Frame) -> Result<Option<Plate>, AssetError> {
        self.plate_with(frame, |plate, reference| plate.faded(reference.opacity.within(frame, 0.0)))
    }

    /// A reference that isn't exported still hides what is behind it, and wholly, however faint it is on the canvas.
    pub fn exported_plate(&self, frame: Frame) -> Result<Option<Plate>, AssetError> {
        match self.reference().is_some_and(|(reference, _)| reference.exported) {
            true => self.plate(frame),
            false => self.plate_with(frame, |plate, _| plate.unpainted()),
        }
    }

    fn plate_with(
        &self,
        frame: Frame,
        adjust: impl Fn(Plate, &Reference) -> Plate,
    ) -> Result<Option<Plate>, AssetError> {
        let Some((reference, footage)) = self.reference() else { return Ok(None) };
        let picture = self.cache.reference_picture(footage, reference, self.scene.canvas.fps, frame);
        let picture = picture.map_err(|error| AssetError::Reference(error.to_string()))?;
        let place = reference.place(&self.scene.canvas, picture.dimensions().into(), frame);
        Ok(Some(adjust(Plate { picture, place, in_front: reference.in_front, is_painted: true }, reference)))
    }

    fn reference(&self) -> Option<(&Reference, &Footage)> {
        self.scene.reference.as_ref().zip(self.footage.as_ref())
    }
}

#[cfg(test)]
mod tests;
