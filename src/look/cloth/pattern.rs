//! The patterns that a cloth can be woven in.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::scene::kinds::cloth::{ClothLook, Pattern};

/// In periods of the pattern: the height of a wave, the waves in one period, and a dot's radius.
const WAVE_HEIGHT: f32 = 0.14;
const WAVE_FREQUENCY: f32 = 0.7;
const DOT_RADIUS: f32 = 0.22;
/// Half a hem's width, and how far its middle lies from the edge.
const HEM_HALF_WIDTH: f32 = 0.1;
const HEM_INSET: f32 = 0.3;

/// About how far inside the trim a place on the print lies, in pixels; negative on the ground colour.
/// `size` is the print's, and a pattern is centred on it.
pub fn depth_in_trim(finish: &ClothLook, print: Vec2, size: Vec2) -> f32 {
    let period = finish.pattern_size as f32;
    let at = (print - 0.5) * size / period;
    let from_middle = |turns: f32| (turns - turns.round()).abs();
    let stripe = |turns: f32| 0.25 - from_middle(turns);
    let turns = match finish.pattern {
        Pattern::Plain => -1.0,
        Pattern::Stripes => stripe(at.x),
        Pattern::Bands => stripe(at.y),
        Pattern::Waves => stripe(at.y + WAVE_HEIGHT * libm::sinf(WAVE_FREQUENCY * TAU * at.x)),
        Pattern::Checks => {
            let [across, down] = [at.x, at.y].map(stripe);
            across.abs().min(down.abs()).copysign(across * down)
        }
        Pattern::Dots => DOT_RADIUS - Vec2::new(from_middle(at.x + 0.5 * at.y.round()), from_middle(at.y)).length(),
        Pattern::Hem => HEM_HALF_WIDTH - ((0.5 * size / period - at.abs()).min_element() - HEM_INSET).abs(),
    };
    turns * period
}
