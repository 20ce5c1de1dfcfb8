//! Placed effects. Each is drawn as a scene of its own, and its layers are then put among the shot's.
//!
//! That takes two steps, so that drawing never simulates: [`Player::play`] fetches the records of all that is on at one
//! moment, and [`Playing::draw`] is then a pure function of those.

mod ends;
mod moments;
mod placement;
mod player;
mod playing;

pub use crate::take::effects::EffectTakes;
pub use placement::{canvas_from_effect, depth_of};
pub use player::{EffectError, Played, Player, check_count};
pub use playing::Playing;
