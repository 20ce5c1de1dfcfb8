//! What an explosion has besides its lumps, which are drawn as smoke is: its flash, its sparks and its glow.

mod flash;
mod sparks;
#[cfg(test)]
mod tests;

use super::Subject;
use super::glow::{self, Lamp};
use crate::gas::billows::Part::Puff;
use crate::gas::blast::Part;
use crate::gas::{Marker, Role};
use crate::look::drawing::{Layer, Pass};

/// A lump shines as a flame of this many times its area would, and a point of a flash as one of this many square scales.
const LUMP_LIGHT: f32 = 1.8;
const FLASH_LIGHT: f32 = 0.12;
/// Both shine as far as a flame of this much of the fireball's radius.
const SPREAD: f32 = 0.6;

/// The layers that go behind the smoke, and those that go in front.
pub(super) fn draw(subject: &Subject) -> [Vec<Layer>; 2] {
    let (glow, lamps) =
        (subject.dial(&subject.style.glow) as f32, Vec::from_iter(subject.markers.iter().filter_map(lamp)));
    let mut behind =
        Vec::from_iter(glow::draw(&lamps, glow, subject).map(|halo| Layer::new("glow", Pass::Glow, vec![halo])));
    behind.extend(sparks::draw(subject));
    behind.extend(flash::draw(subject, false));
    [behind, flash::draw(subject, true)]
}

fn lamp(marker: &&Marker) -> Option<Lamp> {
    let (area, scale) = match &marker.role {
        Role::Billow(Puff(puff)) => {
            let (blaze, radius) = (puff.blaze?, marker.radius * puff.swollen(marker) * (1.0 - puff.wear(marker)));
            (LUMP_LIGHT * radius * radius * blaze.heat, SPREAD * blaze.breadth * marker.scale)
        }
        Role::Blast(Part::Point(_)) => {
            let spent = marker.age / marker.life;
            (FLASH_LIGHT * marker.scale.powi(2) * 4.0 * spent * (1.0 - spent), SPREAD * marker.scale)
        }
        _ => return None,
    };
    Some(Lamp { at: marker.position, area: area * marker.weight, scale }).filter(|lamp| lamp.area > 0.0)
}
