//! The room that a splash takes up at its peak, by which it is picked.

use kurbo::{BezPath, Circle, Ellipse, Point, Shape, Vec2};

use crate::look::perspective::Perspective;
use crate::look::{self, Launch};
use crate::scene::notes::splash::{DropSet, SplashShape};
use crate::scene::{Frame, Scene};
use crate::take::impact::Impact;
use crate::take::record::Record;

/// Even from the side, a splash's foot is drawn at least this round.
const FLATTEST: f64 = 0.25;
/// The tallest fingers reach this many times as high as the rim.
const FINGERS: f64 = 1.2;
const TOLERANCE: f64 = 0.1;

/// All of it is as drawn on the canvas.
#[derive(Clone, Copy, Debug)]
pub struct Cone {
    /// The middle of its foot, and of its rim.
    pub foot: Point,
    pub top: Point,
    /// From the middle to the right-hand side of each.
    pub foot_arm: Vec2,
    pub rim_arm: Vec2,
    squash: f64,
    /// Whether any of the splash is in the air just now, or would be if it were not hidden.
    pub is_shown: bool,
    /// Whether its sheet has yet to break into drops. After that only its column is left to point at.
    has_sheet: bool,
}

impl Cone {
    pub fn of(impact: &Impact, scene: &Scene, frame: Frame) -> Self {
        let launch = Launch::of(&unhidden(impact), scene, frame);
        let (Launch { foot, up, lean, height, width, .. }, across) = (launch, launch.across());
        Self {
            foot,
            top: foot + height * (up + lean * across),
            foot_arm: 0.5 * width * across,
            rim_arm: launch.rim_radius() * across,
            squash: Perspective::of(scene, frame).squash.max(FLATTEST),
            is_shown: launch.is_shown(),
            has_sheet: launch.age() < 1.0,
        }
    }

    pub fn foot_outline(&self) -> BezPath {
        let radius = self.foot_arm.hypot();
        let mut outline =
            Ellipse::new(self.foot, (radius, self.squash * radius), self.foot_arm.atan2()).to_path(TOLERANCE);
        outline.close_path();
        outline
    }

    /// Its sides and its rim.
    pub fn outline(&self) -> BezPath {
        let mut outline = BezPath::new();
        outline.move_to(self.foot - self.foot_arm);
        [self.top - self.rim_arm, self.top + self.rim_arm, self.foot + self.foot_arm]
            .into_iter()
            .for_each(|corner| outline.line_to(corner));
        outline
    }

    /// Whether `point` is within its sides, or among the fingers above its rim.
    pub fn contains(&self, point: Point) -> bool {
        let mut sides = Self { top: self.foot.lerp(self.top, FINGERS), ..*self }.outline();
        sides.close_path();
        sides.contains(point) || self.foot_outline().contains(point)
    }

    /// Whether `point` is on what still stands of it, rather than in the air between its drops.
    pub fn stands_at(&self, point: Point) -> bool {
        let column = Self { top: self.foot.midpoint(self.top), rim_arm: 0.5 * self.foot_arm, ..*self };
        if self.has_sheet { self.contains(point) } else { column.contains(point) }
    }
}

/// The splash's drops that are in the air, hidden or not, each with its number.
pub fn drops(impact: &Impact, scene: &Scene, frame: Frame, now: &Record) -> Vec<(usize, Circle)> {
    look::splash_drops(scene, frame, now, &unhidden(impact))
}

fn unhidden(impact: &Impact) -> Impact {
    Impact { shape: SplashShape { hidden: false, hidden_drops: DropSet::default(), ..impact.shape }, ..*impact }
}
