//! The cel look of fire and smoke: flat, opaque shapes that ride on markers.

mod blast;
mod fire;
mod glow;
mod smoke;

use kurbo::Point;

use super::cel::pixelate;
use super::drawing::Layer;
use super::tuning::mark_scale;
use crate::gas::{Marker, Role};
use crate::scene::gas_style::GasStyle;
use crate::scene::keys::Keyed;
use crate::scene::{Frame, Scene};

/// One material on one frame.
struct Subject<'a> {
    scene: &'a Scene,
    frame: Frame,
    style: &'a GasStyle,
    /// Those of each shape are together, in order of birth.
    markers: Vec<&'a Marker>,
}

impl<'a> Subject<'a> {
    fn shapes(&self) -> impl Iterator<Item = &[&'a Marker]> {
        self.markers.chunk_by(|one, other| (one.shape, one.copy) == (other.shape, other.copy))
    }

    fn dial(&self, dial: &Keyed<f64>) -> f64 {
        dial.at(self.frame.into())
    }

    /// The width of a line on this canvas.
    fn width(&self, line: &Keyed<f64>) -> f64 {
        self.dial(line) * mark_scale(&self.scene.canvas)
    }

    fn light(&self) -> Point {
        let ([across, down], canvas) = (self.style.light.at(self.frame.into()), self.scene.canvas.bounds());
        Point::new(across * canvas.width(), down * canvas.height())
    }
}

/// Every mark is a fill, and those of one layer have one colour.
pub fn draw(scene: &Scene, frame: Frame, material: u8, markers: &[Marker]) -> Vec<Layer> {
    let mut markers = Vec::from_iter(markers.iter().filter(|it| it.material == material && it.role != Role::Tracer));
    markers.sort_by_key(|marker| (marker.shape, marker.copy));
    let subject = &Subject { scene, frame, style: &scene.materials[usize::from(material)].look.gas, markers };
    let ([smoke, steam], fire) = rayon::join(|| smoke::draw(subject), || fire::draw(subject));
    let [behind, before] = blast::draw(subject);
    let (layers, side) =
        ([behind, smoke, fire, steam, before].into_iter().flatten(), subject.dial(&subject.style.pixel).round());
    layers.map(|layer| if side >= 1.0 { pixelate(layer, side, scene) } else { layer }).collect()
}
