//! What the programs in `benches/` measure. It is no part of the library's interface.

pub mod cloth;
pub mod export;
pub mod look;
pub mod particles;
pub mod solver;

#[cfg(feature = "app")]
pub use crate::app::bench::{HEADING, correcting, direct};
use crate::format::presets::PRESETS;

/// The presets with liquid or gas in them.
pub fn material_presets() -> Vec<String> {
    let with_any =
        PRESETS.iter().filter(|preset| preset.scene().elements.iter().any(|element| element.kind.makes_material()));
    with_any.map(|preset| preset.name.into()).collect()
}
