//! Carries a correction with the gas that it was drawn on. Flames live for under a second, so it also tells how much of
//! that gas is left, and the correction goes as that does.

use std::collections::HashMap;

use kurbo::{Circle, Point, Vec2};

use super::splashes::Instant;
use crate::gas::Marker;
use crate::geom::ease::smoothstep;
use crate::look::corrected_gas::survey;
use crate::look::tuning::{Smoothstep, settings};
use crate::scene::{Frame, Scene};
use crate::stage::space::widen;

settings! {
    RIDING: RidingSettings {
        /// The seconds in which a marker takes up its share as it is born, and gives it up as it goes.
        handover: f32 = 0.1,
        /// A marker's pull falls off from its disc over this much of its scale.
        reach: f32 = 0.6,
        /// How much of a correction stays, by how much is left of the markers round it.
        staying: Smoothstep = Smoothstep(0.0, 0.45),
    }
}

/// The markers of one instant.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub instant: Instant,
    pub markers: &'a [Marker],
}

impl Moment<'_> {
    pub fn frame(self) -> Frame {
        self.instant.time.floor() as Frame
    }

    /// Which of a loop's copies `marker` is, counted so that it stays the same from lap to lap.
    pub fn copy(self, marker: &Marker) -> u8 {
        let laps = self.instant.lap.map_or(0, |[first, end]| (self.frame() - first).div_euclid(end - first));
        marker.copy.wrapping_sub(laps as u8)
    }
}

/// A marker that is drawn on a correction's own frame.
struct Rider {
    disc: Circle,
    reach: f64,
    velocity: Vec2,
    /// How far it has come since, and from 1 to 0, how much of it is left.
    moved: Vec2,
    left: f64,
}

pub struct Riders(Vec<Rider>);

impl Riders {
    pub fn of(scene: &Scene, material: u8, then: Moment, now: Moment) -> Self {
        let own = now.markers.iter().filter(|marker| marker.material == material);
        let later: HashMap<_, _> = own.map(|marker| ((marker.id, now.copy(marker)), marker)).collect();
        let presence = |marker: &Marker| {
            let share = smoothstep(marker.age.min(marker.life - marker.age) / RIDING.handover);
            survey::disc(scene, then.frame(), marker).map_or(0.0, |disc| disc.radius * f64::from(share))
        };
        let rider = |marker: &Marker| {
            let (disc, later) =
                (survey::disc(scene, then.frame(), marker)?, later.get(&(marker.id, then.copy(marker))));
            let moved = later.map_or(Vec2::ZERO, |later| widen(later.position) - disc.center);
            let [was, is] = [Some(&marker), later].map(|it| it.map_or(0.0, |it| presence(it)));
            let left = if later.is_some() && is >= was { 1.0 } else { is / was.max(f64::EPSILON) };
            let (reach, velocity) = (f64::from(RIDING.reach * marker.scale).max(1.0), widen(marker.velocity).to_vec2());
            Some(Rider { disc, reach, velocity, moved, left })
        };
        Self(then.markers.iter().filter(|marker| marker.material == material).filter_map(rider).collect())
    }

    /// Each with its weight at a point (Shepard 1968).
    fn round(&self, at: Point) -> impl Iterator<Item = (&Rider, f64)> {
        self.0.iter().map(move |rider| {
            let gap = (rider.disc.center.distance_squared(at).sqrt() - rider.disc.radius).max(0.0);
            (rider, rider.disc.radius / (gap * gap + rider.reach * rider.reach).powi(3))
        })
    }

    /// How far what was at a point has moved, and from 1 to 0, how far it lasts.
    pub fn carry(&self, at: Point) -> (Vec2, f64) {
        let (mut moved, mut left, mut total) = (Vec2::ZERO, f64::MIN_POSITIVE, f64::MIN_POSITIVE);
        for (rider, weight) in self.round(at) {
            (moved, left, total) =
                (moved + rider.moved * (weight * rider.left), left + weight * rider.left, total + weight);
        }
        (moved / left, RIDING.staying.at(left / total))
    }

    pub fn velocity(&self, at: Point) -> Vec2 {
        let total: f64 = self.round(at).map(|(_, weight)| weight).sum();
        self.round(at).map(|(rider, weight)| rider.velocity * (weight / total)).sum()
    }
}
