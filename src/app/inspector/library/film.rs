//! Draws a card's pictures, and keeps those of what is built in on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{RgbaImage, imageops};
use kurbo::{Affine, Rect};

use super::thumbnails::Shelf;
use crate::app::job::Outcome;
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
/// An effect is framed on the frames that are at least this full,
const FULL: f64 = 0.6;
/// less this fraction of their paint on each side, so that stray drops don't make it small.
const STRAYS: f64 = 0.015;
/// The room round it, as a fraction of its size.
const MARGIN: f64 = 0.15;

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
    let view = View { size: [SIDE; 2], background: Color::CLEAR, ..View::whole(&effect.canvas, 1.0) };
    let paint = |drawing, area| look::raster(drawing, &View { pixels_from_canvas: framing(area), ..view.clone() });
    let wide = Vec::from_iter(drawings.iter().map(|drawing| paint(drawing, world)));
    let least = FULL * wide.iter().map(cover).max().unwrap_or(0) as f64;
    let bulk = bulk(wide.iter().filter(|picture| cover(picture) as f64 >= least));
    let area = bulk.map_or(world, |bulk| framing(world).inverse().transform_rect_bbox(bulk));
    Ok(drawings.iter().map(|drawing| paint(drawing, area)).collect())
}

/// From the canvas to a picture that has `area` in its middle.
fn framing(area: Rect) -> Affine {
    let side = area.size().max_side() * (1.0 + 2.0 * MARGIN);
    Affine::translate(-Rect::from_center_size(area.center(), (side, side)).origin().to_vec2())
        .then_scale(f64::from(SIDE) / side)
}

/// The box that holds all the paint of these pictures but the strays.
fn bulk<'a>(pictures: impl Iterator<Item = &'a RgbaImage>) -> Option<Rect> {
    let mut sums = [[0.0; SIDE as usize]; 2];
    for (x, y, pixel) in pictures.flat_map(RgbaImage::enumerate_pixels) {
        sums.iter_mut().zip([x, y]).for_each(|(sums, at)| sums[at as usize] += f64::from(pixel[3]));
    }
    let [across, down] = sums.map(|sums| {
        let (all, mut so_far) = (sums.iter().sum::<f64>(), 0.0);
        let running = sums.map(|sum| {
            so_far += sum;
            so_far
        });
        let [first, last] = [STRAYS, 1.0 - STRAYS].map(|fraction| running.iter().position(|&sum| sum > fraction * all));
        Some([first? as f64, last? as f64 + 1.0])
    });
    across.zip(down).map(|([left, right], [top, bottom])| Rect::new(left, top, right, bottom))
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
