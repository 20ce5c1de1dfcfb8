//! What a splash meets: the solids round it, and the surface under it.

use super::ground::Ground;
use super::launch::Launch;
use super::walls::Walls;
use crate::look::Subject;

#[derive(Default)]
pub struct Surroundings {
    walls: Option<Walls>,
    pub ground: Option<Ground>,
}

impl Surroundings {
    /// Only the slice is known, so a splash in front of it or behind meets nothing. Nor does a small one.
    pub fn of(launch: &Launch, subject: &Subject) -> Self {
        match launch.impact.depth == 0.0 && !launch.is_small() && launch.height > 0.0 {
            true => Self { walls: Walls::round(launch, subject.solids), ground: Ground::under(launch, subject) },
            false => Self::default(),
        }
    }

    /// Where a place comes to be, by its distance to the right of the axis and its height.
    pub fn fit(&self, aside: f64, height: f64) -> (f64, f64) {
        let (aside, height) = self.walls.as_ref().map_or((aside, height), |walls| walls.confine(aside, height));
        (aside, height + self.ground.as_ref().map_or(0.0, |ground| ground.lift(aside, height)))
    }
}
