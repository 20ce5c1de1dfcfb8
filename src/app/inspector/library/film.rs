//! Draws a card's pictures, and keeps those of what is built in on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{RgbaImage, imageops};
use kurbo::{Affine, Rect};

use super::thumbnails::Shelf;
use crate::app::job::Outcome;
use crate::app::session::footprint::painted_bounds;
use crate::app::session::library::Entry;
use crate::app::session::preview::draft_of;
use crate::app::viewer::thumbnail;
use crate::disk;
use crate::export::png;
use crate::geom::random::hash_bytes;
use crate::look::{self, View};
use crate::render::{PictureCache, Renderer};
use crate::scene::clock::Clock;
use crate::scene::color::Color;
use crate::scene::kinds::Kind;
use crate::scene::{Frame, Scene};

/// How long after the last of a preset's elements starts its poster is taken.
const POSTER_SECONDS: f64 = 0.8;
/// A film has about this many pictures a second, and no more than this many in all.
const RATE: f64 = 12.0;
const MOST_PICTURES: usize = 30;
/// Of an effect's pictures, in pixels.
const SIDE: u16 = 160;
/// An effect is framed on the frames that are at least this full, so that stray drops don't make it small.
const FULL: f64 = 0.6;
/// The room round it, as a fraction of its size.
const MARGIN: f64 = 0.1;

#[derive(Clone)]
pub struct Order {
    pub entry: Entry,
    pub shelf: Shelf,
    /// Otherwise only the poster is drawn.
    pub moves: bool,
}

pub struct Film {
    pub pictures: Vec<RgbaImage>,
    /// The one that stands for it.
    pub poster: usize,
}

impl Order {
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.entry.scene, &other.entry.scene) && self.moves == other.moves
    }

    fn step(&self) -> usize {
        (self.entry.scene.canvas.fps / RATE).round().max(1.0) as usize
    }

    pub fn seconds_each(&self) -> f64 {
        self.step() as f64 / self.entry.scene.canvas.fps
    }

    /// Of the output.
    fn frames(&self) -> Vec<Frame> {
        let scene = &self.entry.scene;
        if self.moves {
            return (scene.opening()..=scene.last_frame(Clock::Output))
                .step_by(self.step())
                .take(MOST_PICTURES)
                .collect();
        }
        let latest = scene.elements.iter().map(|element| element.span(1)[0]).max().unwrap_or(1);
        vec![
            scene
                .output_frame((latest + (POSTER_SECONDS * scene.canvas.fps) as Frame).min(1 + scene.canvas.frames / 2)),
        ]
    }

    /// The user's effects change, and would fill the folder.
    pub fn file(&self, cache: Option<&Path>) -> Option<PathBuf> {
        let (Entry { name, scene, .. }, folder) = (&self.entry, cache?);
        let key = || hash_bytes((scene.to_json() + env!("CARGO_PKG_VERSION")).as_bytes());
        let ending = if self.moves { "-film" } else { "" };
        matches!(self.shelf, Shelf::BuiltIn | Shelf::Presets)
            .then(|| folder.join(format!("{name}-{:016x}{ending}.png", key())))
    }

    pub fn film(&self, cache: Option<&Path>, cancelled: impl Fn() -> bool + Sync) -> Outcome<Film> {
        let (file, frames) = (self.file(cache), self.frames());
        let pictures = match file.as_ref().and_then(|file| image::open(file).ok()) {
            Some(strip) => cut(&strip.into_rgba8(), frames.len() as u32),
            None => {
                let pictures = match self.shelf {
                    Shelf::Presets => thumbnail::render_all(as_preview(&self.entry.scene), &frames, cancelled)?,
                    Shelf::BuiltIn | Shelf::Scene | Shelf::Own => close_up(&self.entry.scene, &frames, cancelled)?,
                };
                // A cache that can't be written only costs time.
                if let Some((file, folder)) = file.zip(cache) {
                    let bytes = png::encode(&joined(&pictures));
                    _ = std::fs::create_dir_all(folder).and_then(|()| disk::write_atomically(&file, &bytes));
                }
                pictures
            }
        };
        let poster = (0..pictures.len()).max_by_key(|&index| cover(&pictures[index])).unwrap_or(0);
        Ok(Film { pictures, poster })
    }
}

fn as_preview(preset: &Scene) -> Scene {
    let mut scene = draft_of(preset);
    for element in &mut scene.elements {
        if let Kind::Obstacle(obstacle) = &mut element.kind {
            obstacle.visible = true;
        }
    }
    scene
}

/// Square pictures, framed on what the effect draws.
fn close_up(effect: &Arc<Scene>, frames: &[Frame], cancelled: impl Fn() -> bool + Sync) -> Outcome<Vec<RgbaImage>> {
    let renderer = Renderer::new(effect.clone(), Path::new(""), &PictureCache::default());
    let times = Vec::from_iter(frames.iter().map(|&frame| effect.take_time(frame)));
    let (drawings, world) = (thumbnail::drawings(&renderer, &times, cancelled)?, effect.world_bounds());
    let paint = |drawing, area: Rect| {
        let side = area.size().max_side() * (1.0 + 2.0 * MARGIN);
        let corner = Rect::from_center_size(area.center(), (side, side)).origin().to_vec2();
        let pixels_from_canvas = Affine::translate(-corner).then_scale(f64::from(SIDE) / side);
        let view = View::whole(&effect.canvas, 1.0);
        look::raster(drawing, &View { size: [SIDE; 2], pixels_from_canvas, background: Color::CLEAR, ..view })
    };
    let covers = Vec::from_iter(drawings.iter().map(|drawing| cover(&paint(drawing, world)) as f64));
    let least = FULL * covers.iter().copied().fold(0.0, f64::max);
    let full = drawings.iter().zip(covers).filter(|(_, cover)| *cover >= least);
    let area = full.filter_map(|(drawing, _)| painted_bounds(drawing, world)).reduce(|all, one| all.union(one));
    Ok(drawings.iter().map(|drawing| paint(drawing, area.unwrap_or(world))).collect())
}

fn cover(picture: &RgbaImage) -> u64 {
    picture.pixels().map(|pixel| u64::from(pixel[3])).sum()
}

/// One under another.
fn joined(pictures: &[RgbaImage]) -> RgbaImage {
    let (width, height) = pictures.first().map_or((1, 1), RgbaImage::dimensions);
    let mut strip = RgbaImage::new(width, height * pictures.len().max(1) as u32);
    pictures
        .iter()
        .zip(0..)
        .for_each(|(picture, row)| imageops::replace(&mut strip, picture, 0, row * i64::from(height)));
    strip
}

fn cut(strip: &RgbaImage, count: u32) -> Vec<RgbaImage> {
    let height = (strip.height() / count.max(1)).max(1);
    let rows = (0..count).map(|row| row * height).filter(|top| top + height <= strip.height());
    rows.map(|top| imageops::crop_imm(strip, 0, top, strip.width(), height).to_image()).collect()
}
