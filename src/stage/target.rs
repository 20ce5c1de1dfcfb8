//! Poses targets: as slots for liquid to fill, and as outlines for gas.

use std::sync::Arc;

use glam::Vec2;
use kurbo::{Point, Rect};

use super::emitters::liquid_named;
use super::memo::Memo;
use super::placed::{Figure, Placed};
use super::solid::Isometry;
use super::space::narrow;
use crate::geom::polyline::Polyline;
use crate::geom::sites::{Sites, bounds_of};
use crate::scene::Scene;
use crate::scene::kinds::Target;

/// A target through one sub-step.
pub struct TargetSlots {
    pub key: u64,
    /// A place for each particle that fits, in the shape's own frame, as the frame ends.
    pub slots: Arc<Vec<Vec2>>,
    /// At the start and the end of the sub-step.
    pub poses: [Isometry; 2],
    pub reach: f32,
    pub liquid: Option<u8>,
}

/// A target for gas, as a sub-step ends.
pub struct TargetShape {
    pub key: u64,
    /// Closed, and on the grid.
    pub outlines: Vec<Polyline>,
    pub reach: f32,
    pub material: Option<u8>,
}

impl TargetShape {
    pub(super) fn pose(placed: &Placed, until: f64, target: &Target, scene: &Scene) -> Self {
        Self {
            key: placed.element.id.key(),
            outlines: outlines(&placed.at(until).on_grid(&target.path)),
            reach: reach(placed, target),
            material: liquid_named(scene, placed),
        }
    }
}

fn outlines(figure: &Figure) -> Vec<Polyline> {
    let mut outlines = Polyline::flatten_within(&figure.curves(), 0.01);
    outlines.iter_mut().for_each(|outline| outline.closed = true);
    outlines
}

fn reach(placed: &Placed, target: &Target) -> f32 {
    target.reach.as_ref().map_or(f32::INFINITY, |reach| placed.space.length(placed.value(reach)))
}

#[derive(Default)]
pub struct TargetEvaluator {
    slots: Memo<(Figure, Option<Rect>), Vec<Vec2>>,
}

impl TargetEvaluator {
    pub fn age(&mut self) {
        self.slots.age();
    }

    pub fn pose(&mut self, placed: &Placed, until: f64, target: &Target, scene: &Scene) -> TargetSlots {
        let (space, (figure, pose)) = (placed.space, placed.at(1.0).in_own_frame(&target.path));
        // A shape far larger than the world is cut down to what the world sees of it.
        let seen = pose.affine().inverse().transform_rect_bbox(space.bounds());
        let clip = (kurbo::Shape::bounding_box(&figure.curves()).area() > seen.area()).then_some(seen);
        let slots = self.slots.get((figure, clip), |(figure, clip)| {
            let outlines = outlines(figure);
            let (bounds, spacing) = (bounds_of(&outlines), f64::from(space.spacing));
            let through = Point::new(0.5 * spacing, 0.5 * spacing);
            let lattice = Sites::covering(clip.map_or(bounds, |clip| clip.intersect(bounds)), through, spacing);
            lattice.points_inside(&outlines).map(narrow).collect()
        });
        TargetSlots {
            key: placed.element.id.key(),
            slots,
            poses: [*placed, placed.at(until)].map(|placed| placed.in_own_frame(&target.path).1),
            reach: reach(placed, target),
            liquid: liquid_named(scene, placed),
        }
    }
}
