//! The walls that a fan or mist must not show through.

use kurbo::{Circle, Line, ParamCurveNearest, Point, Rect, Shape, Vec2};

use super::launch::Launch;
use crate::geom::polyline::Polyline;
use crate::look::solids::{FrameSolids, SolidKind, SolidShape};
use crate::look::tuning::{Smoothstep, settings};

settings! {
    /// Lengths are in the splash's heights.
    SCREENS: ScreenSettings {
        /// No part of a fan goes further than this from its foot.
        reach: f64 = 2.5,
        /// By the distance from a wall's free end: water slips round it by degrees.
        holds: Smoothstep = Smoothstep(0.0, 0.12),
        /// The fan is thought of as coming from this far along its axis, so that its own wall is clearly on one side.
        source: f64 = 0.04,
    }
}

pub struct Screens {
    source: Point,
    height: f64,
    /// Each stretch of wall, with how much of the wall comes before it and after it, in heights.
    stretches: Vec<(Line, [f64; 2])>,
}

impl Screens {
    /// Only thin walls: a fan may pass behind a filled solid, which hides it.
    pub fn round(launch: &Launch, solids: &FrameSolids) -> Self {
        Self::among(launch, launch.height, solids, |_, _| false)
    }

    /// Filled obstacles too, unless they move or the splash stands in them. It is thrown about `height` from its foot.
    pub fn of_every_wall(launch: &Launch, height: f64, solids: &FrameSolids) -> Self {
        Self::among(launch, height, solids, |solid, source| {
            matches!(solid.kind, SolidKind::Obstacle(_)) && !solid.motion.moves && !solid.shape().contains(source)
        })
    }

    fn among(launch: &Launch, height: f64, solids: &FrameSolids, also: fn(&SolidShape, Point) -> bool) -> Self {
        let [x, y] = launch.impact.normal;
        let source = launch.foot + (launch.up + Vec2::new(x, y)) * SCREENS.source * height;
        let near = Rect::from_origin_size(source, (0.0, 0.0)).inset(SCREENS.reach * height);
        let mut stretches = Vec::new();
        let lines = solids
            .shapes()
            .filter(|solid| solid.radius.is_some() || also(solid, source))
            .flat_map(|solid| &solid.lines);
        for line @ Polyline { closed, .. } in lines {
            let (length, mut along) = (line.length(), 0.0);
            for (from, to) in line.segments() {
                let ends = [along, along + from.distance(to)];
                along = ends[1];
                let ends = if *closed { [f64::MAX; 2] } else { [ends[0], length - ends[1]] };
                if Rect::from_points(from, to).overlaps(near) {
                    stretches.push((Line::new(from, to), ends.map(|distance| distance / height)));
                }
            }
        }
        Self { source, height, stretches }
    }

    /// As much of a disc as can lie on this side of the walls.
    pub fn keep_in(&self, disc: Circle) -> Circle {
        let centre = self.stop(disc.center);
        let gaps = self.stretches.iter().map(|(wall, _)| wall.nearest(centre, 0.0).distance_sq.sqrt());
        Circle::new(centre, gaps.fold(disc.radius, f64::min))
    }

    /// `at`, or where the way there meets a wall.
    pub fn stop(&self, at: Point) -> Point {
        let way = at - self.source;
        let left = |&(Line { p0, p1 }, [before, after]): &(Line, [f64; 2])| {
            let (wall, offset) = (p1 - p0, p0 - self.source);
            let [flown, along] = [offset.cross(wall), offset.cross(way)].map(|cross| cross / way.cross(wall));
            ((0.0..1.0).contains(&flown) && (0.0..=1.0).contains(&along)).then(|| {
                let length = wall.length() / self.height;
                1.0 - (1.0 - flown) * SCREENS.holds.at((before + along * length).min(after + (1.0 - along) * length))
            })
        };
        self.source + way * self.stretches.iter().filter_map(left).fold(1.0, f64::min)
    }
}
