//! Rigs: bones that carry each other, goals that pose them, and the skins that they bend.
//!
//! Each is an element, with a row and keys of its own. `evaluated` poses them.

mod bone;
mod goal;
mod morph;
mod paint;
mod skin;

pub use bone::Bone;
pub use goal::Goal;
pub use morph::Morph;
pub use paint::Paint;
pub use skin::{Blend, Skin};
