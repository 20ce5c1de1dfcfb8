//! What a splash meets: the solids round it, and the surface under it.

use kurbo::Point;

use super::crater::Infill;
use super::ground::Ground;
use super::launch::Launch;
use super::screens::Screens;
use super::sculpted::Warp;
use super::walls::Walls;
use crate::look::Subject;
use crate::look::painted::RubbedDrop;
use crate::take::impact::ImpactKind;

#[derive(Default)]
pub struct Surroundings {
    walls: Option<Walls>,
    screens: Option<Screens>,
    pub ground: Option<Ground>,
    pub warp: Warp,
    /// See [`Warp::other_frames`].
    pub other_frames: Vec<(f64, Launch, Surroundings)>,
    /// Those of its drops that are being rubbed out.
    rubbed: Vec<RubbedDrop>,
}

impl Surroundings {
    /// Only the slice is known, so a splash in front of it or behind meets nothing. A small one meets no walls.
    pub fn of(launch: &Launch, subject: &Subject) -> Self {
        let warp = Warp::of(&launch.impact, subject);
        let rubbed =
            subject.corrected.painted.rubbed.iter().filter(|it| it.impact == launch.impact.id).copied().collect();
        if launch.impact.depth != 0.0 || launch.height <= 0.0 {
            return Self { warp, rubbed, ..Self::default() };
        }
        Self {
            other_frames: warp.other_frames(launch, subject),
            warp,
            rubbed,
            walls: (!launch.is_small()).then(|| Walls::round(launch, subject.solids)).flatten(),
            screens: (launch.impact.kind == ImpactKind::Surge).then(|| Screens::round(launch, subject.solids)),
            ground: (!launch.is_small() || launch.perspective.side_on() > 0.0)
                .then(|| ground(launch, subject))
                .flatten(),
        }
    }

    /// Where a place comes to be, by its distance to the right of the axis and its height.
    pub fn fit(&self, aside: f64, height: f64) -> (f64, f64) {
        let (aside, height) = self.walls.as_ref().map_or((aside, height), |walls| walls.confine(aside, height));
        (aside, height + self.ground.as_ref().map_or(0.0, |ground| ground.lift(aside, height)))
    }

    /// The fraction of its radius that rubbing out has left the drop with this number.
    pub fn left_of(&self, number: usize) -> f64 {
        self.rubbed.iter().filter(|drop| drop.number == number).map(|drop| drop.left).product()
    }

    /// The ground under a fan.
    pub fn crest(&self) -> Option<&Ground> {
        self.ground.as_ref().filter(|ground| ground.is_crest)
    }

    /// The height of the surface at a distance to the right of the axis.
    pub fn surface(&self, aside: f64) -> f64 {
        self.ground.as_ref().map_or(0.0, |ground| ground.stand(aside))
    }

    /// `at` on the canvas, unless a thin wall is in the way.
    pub fn stop(&self, at: Point) -> Point {
        self.screens.as_ref().map_or(at, |screens| screens.stop(at))
    }
}

/// One that strikes in an earlier one's crater stands on the pool in front of that.
fn ground(launch: &Launch, subject: &Subject) -> Option<Ground> {
    let is_round_it = |other: &Launch| {
        other.impact.age > launch.impact.age && other.foot.distance(launch.foot) < other.height + other.rim_radius()
    };
    Ground::under(launch, subject, &Infill::all(subject, is_round_it))
}
