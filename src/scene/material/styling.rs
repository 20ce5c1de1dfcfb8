//! The parts of a material's look that depend on its kind.

use super::{Material, MaterialKind};
use crate::scene::color::Color;
use crate::scene::keys::{Keyed, Pair};

impl Material {
    pub fn light_mut(&mut self) -> &mut Keyed<Pair> {
        if self.is_gas() { &mut self.look.gas.light } else { &mut self.look.cel.light }
    }

    pub fn pixel_mut(&mut self) -> &mut Keyed<f64> {
        if self.is_gas() { &mut self.look.gas.pixel } else { &mut self.look.cel.pixel }
    }

    /// The colour that it is known by, and one that shows up on that.
    pub fn swatch(&self) -> [Color; 2] {
        let (cel, gas) = (&self.look.cel, &self.look.gas);
        match self.kind {
            MaterialKind::Liquid => [cel.fill, cel.ink],
            MaterialKind::Smoke => [gas.smoke, gas.ink],
            MaterialKind::Fire => [gas.flame, gas.core],
        }
    }
}
