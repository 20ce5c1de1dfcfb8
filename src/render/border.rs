//! Whether an effect runs into the edge of its picture, where a game would show it cut off square.

use super::framing;
use crate::look::{self, Drawing, Pass, View};
use crate::scene::color::Color;
use crate::scene::frames::Frames;
use crate::scene::{Frame, Scene};

/// On a frame of the output, as it is exported. Obstacles don't count: a floor is meant to run off the picture.
pub fn is_touched(scene: &Scene, drawing: &Drawing, frame: Frame) -> bool {
    let passes = Pass::ALL.into_iter().filter(|&pass| pass != Pass::Obstacles).collect();
    let pixels = look::raster(drawing, &View { background: Color::CLEAR, passes, ..framing(scene, frame) });
    let (right, bottom) = (pixels.width() - 1, pixels.height() - 1);
    let rows = (0..=right).flat_map(|x| [(x, 0), (x, bottom)]);
    rows.chain((0..=bottom).flat_map(|y| [(0, y), (right, y)])).any(|(x, y)| pixels.get_pixel(x, y)[3] > 0)
}

pub fn warning(touching: impl IntoIterator<Item = Frame>) -> Option<String> {
    let frames = Frames::of(touching)?;
    let noun = if frames.first() == frames.last() { "frame" } else { "frames" };
    Some(format!("the effect touches the border on {noun} {frames}, and is cut off there"))
}
