//! What is simulated, apart from what is only shown.

use super::canvas::Canvas;
use super::document::Scene;
use super::element::Element;
use super::look::Look;
use super::material::Material;

impl Scene {
    /// The scene as the take sees it: all that is only shown is reset, and all else is kept.
    ///
    /// Only what is shown is listed, here and in `Fields::forget_look`. So a new field invalidates the take, and is
    /// refused on frozen frames, until someone says that it needn't.
    pub fn simulated(&self) -> Self {
        let Canvas { frames, background, tilt, .. } = Canvas::default();
        // Elements know a material by its place in the list, so it can be renamed.
        let material = |(index, material): (usize, &Material)| Material {
            name: index.to_string(),
            look: Look::default(),
            ..material.clone()
        };
        let mut simulated = Self {
            schema: None,
            canvas: Canvas { frames, background, tilt, ..self.canvas.clone() },
            materials: self.materials.iter().enumerate().map(material).collect(),
            effects: Default::default(),
            reference: None,
            notes: Default::default(),
            export: Default::default(),
            timeline: Default::default(),
            frozen: None,
            ..self.clone()
        };
        simulated.elements.retain(|element| element.effect().is_none());
        for Element { kind, common, .. } in &mut simulated.elements {
            (common.name, common.locked) = (String::new(), false);
            if let Some(Some(name)) = kind.material_mut() {
                *name = self.material_index(name).map_or_else(String::new, |index| index.to_string());
            }
            kind.forget_look();
        }
        simulated
    }

    /// The scene without the elements that show only through the take.
    pub fn drawn(&self) -> Self {
        let mut drawn = self.clone();
        drawn.elements.retain(|element| element.kind.is_drawn());
        drawn
    }
}
