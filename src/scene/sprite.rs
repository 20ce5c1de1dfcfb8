//! The template for a game's one-shot effect.

use std::ops::RangeInclusive;

use kurbo::{Circle, Shape};

use super::canvas::Canvas;
use super::document::Scene;
use super::element::Element;
use super::export::SCENE_NAME;
use super::id::ElementId;
use super::keys::Keyed;
use super::kinds::burst::Burst;
use super::kinds::{Body, Kind};
use super::world::{Edge, Edges, World};
use crate::geom::path::Path;

pub const SIDES: RangeInclusive<u32> = 32..=2048;
pub const USUAL_SIDE: u32 = 256;

impl Scene {
    /// A square canvas on which a drop bursts. Lengths, speeds and gravity all grow with `side`, so every size has
    /// the same timing.
    pub fn sprite(side: u32) -> Self {
        let (length, open) = (f64::from(side), Edge::Open);
        let cell = (length / 128.0).max(1.0);
        let mut scene = Self {
            canvas: Canvas { width: side, height: side, frames: 12, ..Canvas::default() },
            world: World {
                cell,
                // Where the cell can shrink no further, more particles keep the detail.
                particles_per_cell: ((256.0 * cell / length).powi(2).round() as u32).min(16),
                gravity: [0.0, 0.5 * length].into(),
                margin: 0.25 * length,
                edges: Edges { left: open, right: open, top: open, bottom: open },
                ..World::default()
            },
            ..Self::default()
        };
        // A sprite is seen small and for a moment: bold tones on clean shapes, and no far wall, since there is no pool.
        let style = &mut scene.materials[0].look.cel;
        [style.line, style.shadow, style.rim, style.shine] = [4.5, 1.0, 1.0, 1.0].map(Keyed::from);
        [style.size, style.smoothness, style.stretch, style.drops] = [0.7, 0.2, 0.3, 0.4].map(Keyed::from);
        [style.tear, style.crown, style.flow_lines] = Default::default();

        let middle = 0.5 * length;
        scene.export.output = Some(format!("exports/{SCENE_NAME}.json").into());
        // The drawings of the largest sizes need more than one sheet.
        scene.export.atlas.split = true;
        (scene.export.atlas.pivot, scene.export.clear_border) = (Some([middle; 2]), true);
        let drop = Path::rounded(&Circle::new((middle, middle), 0.11 * length).to_path(0.1));
        let body = Body {
            burst: Some(Burst { speed: (1.1 * length).round(), spikes: 8, ..Burst::default() }),
            ..Body::new(drop)
        };
        // The same id at every size, so that one seed is one splash.
        let mut element = Element::new(ElementId::Text("burst".into()), Kind::Body(body));
        element.common.name = "burst".into();
        scene.elements.push(element);
        scene
    }
}
