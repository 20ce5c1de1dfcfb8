//! Turns the alpha of the reference into obstacles that move as it does. They are stored in the scene, so the take
//! never depends on the pictures.

use std::path::{Path, PathBuf};

use kurbo::{Point, Rect};

use super::picture::PictureError;
use super::reference::{Footage, MissingReference};
use crate::geom::chase::chase;
use crate::geom::field::{Field, Lattice};
use crate::geom::polyline::Polyline;
use crate::geom::sites::bounds_of;
use crate::geom::{self, contour};
use crate::scene::element::{Element, ElementId};
use crate::scene::keys::{Ease, Key, Keyed};
use crate::scene::kinds::{Kind, Obstacle};
use crate::scene::limits::MAX_FRAMES;
use crate::scene::{Frame, Scene};

pub const MAX_TRACED_FRAMES: usize = 2_000;
/// Of each picture, the largest pieces are traced.
const MAX_PIECES: usize = 8;
/// In cells: the area of a speck that liquid would not feel, and the distance between nodes.
const SPECK: f64 = 4.0;
const NODE_SPACING: f64 = 1.5;
/// The fewest nodes that an outline has, and the most.
const NODES: [f64; 2] = [16.0, 600.0];
/// A piece is the same one as on the frame before if its area has changed by a factor in this range.
const GROWTH: std::ops::Range<f64> = 0.4..2.5;

#[derive(Debug, thiserror::Error)]
pub enum TraceError {
    #[error("the scene has no reference; choose the character's pictures first")]
    NoReference,
    #[error("{0} frames are too many to trace at once; the limit is {MAX_TRACED_FRAMES}")]
    TooLong(usize),
    #[error("{} has no clear pixels, so it has no outline; the character must be on a transparent PNG", .0.display())]
    Opaque(PathBuf),
    #[error("the reference shows nothing on those frames that is large enough for liquid to feel")]
    Empty,
    #[error("tracing was cancelled")]
    Cancelled,
    #[error(transparent)]
    Missing(#[from] MissingReference),
    #[error(transparent)]
    Unreadable(#[from] PictureError),
}

/// One connected piece of the character, over a run of frames.
struct TracedPiece {
    /// Its outline on each frame on which that changes.
    poses: Vec<(Frame, Polyline)>,
    last: Frame,
}

/// An obstacle for each piece of the reference, to be added with `Scene::add`. `frames` are the take's, in a row, each
/// with the frame of the output on which it is seen. `goes_on` is told the fraction that is done.
pub fn trace(
    scene: &Scene,
    folder: &Path,
    frames: &[(Frame, Frame)],
    goes_on: impl Fn(f32) -> bool,
) -> Result<Vec<Element>, TraceError> {
    let reference = scene.reference.as_ref().ok_or(TraceError::NoReference)?;
    if frames.len() > MAX_TRACED_FRAMES {
        return Err(TraceError::TooLong(frames.len()));
    }
    let (footage, mut pieces) = (Footage::find(reference, folder)?, Vec::new());
    for (index, &(frame, shown_on)) in frames.iter().enumerate() {
        let picture = footage.picture(reference, scene.canvas.fps, shown_on)?;
        if picture.pixels().all(|pixel| pixel[3] > 127) {
            return Err(TraceError::Opaque(footage.file(reference, shown_on).into()));
        }
        let place = reference.place(&scene.canvas, picture.dimensions().into(), shown_on);
        outlines(&picture, place, scene.world.cell).into_iter().for_each(|line| follow(&mut pieces, frame, line));
        if !goes_on(index as f32 / frames.len() as f32) {
            return Err(TraceError::Cancelled);
        }
    }
    if pieces.is_empty() { Err(TraceError::Empty) } else { Ok(pieces.iter().map(|one| one.obstacle(scene)).collect()) }
}

/// Where the alpha is a half, from the largest piece down. Holes are filled: one that opened and closed would trap
/// liquid and crush it.
fn outlines(picture: &image::RgbaImage, place: Rect, cell: f64) -> Vec<Polyline> {
    let zoom = place.width() / f64::from(picture.width());
    let step = (0.5 * cell / zoom).round().max(1.0);
    let page = Rect::new(0.0, 0.0, picture.width().into(), picture.height().into());
    let mut alpha = Field::filled(Lattice::covering(page.inset(step), step), 0.0);
    for (x, y, pixel) in picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0) {
        let middle = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
        alpha.deposit(middle, f32::from(pixel[3]) / (255.0 * step * step) as f32);
    }
    let on_canvas = |crossing: &contour::Crossing| place.origin() + crossing.at.to_vec2() * zoom;
    let lines =
        contour::trace(&alpha, 0.5).into_iter().map(|line| Polyline::new(line.iter().map(on_canvas).collect(), true));
    let mut lines: Vec<Polyline> = lines.filter(|line| contour::area(&line.points) > SPECK * cell * cell).collect();
    lines.sort_by(|a, b| contour::area(&b.points).total_cmp(&contour::area(&a.points)));
    lines.truncate(MAX_PIECES);
    lines
}

/// Hands `line` to the nearest piece of the frame before that is anything like it. Otherwise it starts a new one.
fn follow(pieces: &mut Vec<TracedPiece>, frame: Frame, line: Polyline) {
    let (bounds, area) = (bounds_of([&line]), contour::area(&line.points));
    let distance = |piece: &TracedPiece| {
        let (_, old) = piece.poses.last().filter(|_| piece.last == frame - 1)?;
        let (old_bounds, growth) = (bounds_of([old]), area / contour::area(&old.points));
        let is_like = old_bounds.inset(bounds.size().min_side()).overlaps(bounds) && GROWTH.contains(&growth);
        is_like.then(|| old_bounds.center().distance(bounds.center()))
    };
    let likes = pieces.iter_mut().filter_map(|piece| Some((distance(piece)?, piece)));
    match likes.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, piece)) if piece.poses.last().is_some_and(|(_, old)| *old == line) => piece.last = frame,
        Some((_, piece)) => {
            piece.poses.push((frame, line));
            piece.last = frame;
        }
        None => pieces.push(TracedPiece { poses: vec![(frame, line)], last: frame }),
    }
}

impl TracedPiece {
    /// It matches the character on every frame of the take that is shown, and moves between those.
    fn obstacle(&self, scene: &Scene) -> Element {
        let longest = self.poses.iter().map(|(_, line)| line.length()).fold(0.0, f64::max);
        let count = (longest / (NODE_SPACING * scene.world.cell)).clamp(NODES[0], NODES[1]) as usize;
        let (first, mut nodes) = (self.poses[0].0, self.poses[0].1.resampled(count + 1));
        nodes.pop();
        let key = |frame: Frame, nodes: &[Point]| {
            let value = geom::path::Path::rounded(&Polyline::new(nodes.into(), true).to_curves());
            Key { frame, value, ease: Ease::Linear }
        };
        let mut keys = vec![key(first, &nodes)];
        for (frame, line) in &self.poses[1..] {
            let last_shown = (scene.take_time(scene.output_frame(*frame) - 1) as Frame).min(frame - 1);
            if keys.last().is_some_and(|last| last.frame < last_shown) {
                keys.push(key(last_shown, &nodes));
            }
            nodes = chase(&nodes, line);
            keys.push(key(*frame, &nodes));
        }
        let mut obstacle = Obstacle::new(keys[0].value.clone());
        if keys.len() > 1 {
            obstacle.path = Keyed::from_keys(keys);
        }
        let mut element = Element::new(ElementId::Number(0), Kind::Obstacle(obstacle));
        element.common.name = "character".into();
        let last = if self.last >= scene.canvas.frames { MAX_FRAMES } else { self.last };
        element.set_span([if first <= 1 { scene.start() } else { first }, last], scene.start());
        element
    }
}
