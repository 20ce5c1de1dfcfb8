//! Explosions: bodies of fire that burst.
//!
//! A body is one `charge`, or a row of them if it is long. Each gives a `flash`, a `fireball` of sooty puffs that have a
//! `blaze` in them, and `sparks`, the largest of which lay trails.

mod blaze;
mod bounds;
mod charge;
mod fireball;
mod flash;
mod sparks;
#[cfg(test)]
mod tests;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::billows;
use super::marker::{Marker, Role};
use super::step::{Emitted, Parcel, Step};
use crate::stage::burst::Star;
use crate::stage::emitters::Fill;
pub use blaze::Blaze;
pub use flash::Point;
pub use sparks::Spark;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Point(Point),
    Spark(Spark),
}

pub(super) fn fill(fill: &Fill, star: &Star, step: &Step, emitted: &mut Emitted) {
    for charge in charge::charges(fill, star, step) {
        flash::light(&charge, emitted);
        fireball::pack(&charge, emitted);
        sparks::throw(&charge, emitted);
    }
}

/// How a marker moves on account of its explosion, if it is part of one.
pub(super) fn velocity(marker: &Marker, step: &Step) -> Vec2 {
    match &marker.role {
        Role::Blast(Part::Spark(spark)) => spark.velocity(marker, step),
        Role::Billow(billows::Part::Puff(puff)) => blaze::velocity(puff, marker, step),
        _ => Vec2::ZERO,
    }
}

/// Tends those that have just moved.
pub(super) fn step(parcels: &mut [Parcel], step: &Step, emitted: &mut Emitted) {
    for Parcel { marker, .. } in parcels {
        marker.role = match marker.role {
            Role::Blast(Part::Spark(spark)) => Role::Blast(Part::Spark(spark.tend(marker, step, emitted))),
            Role::Billow(billows::Part::Puff(puff)) => {
                Role::Billow(billows::Part::Puff(blaze::tend(puff, marker, step)))
            }
            Role::Blast(Part::Point(point)) => {
                emitted.inflows.extend(point.swell(marker, step));
                continue;
            }
            _ => continue,
        };
    }
}
