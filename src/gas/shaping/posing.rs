//! A motion's mould. Its outline is in-betweened by `directing::posing`, from the gas that is there or from a bud.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Bond, Mould};
use crate::directing::posing::{Passage, Survey};
use crate::directing::ribs::{Place, Ribs};
use crate::gas::step::{Parcel, Step};
use crate::gas::{Marker, Role, billows, flames};
use crate::geom::ease::smoothstep;
use crate::stage::pose::Cue;

/// Each edge of its outline has this many ribs.
const RIBS_AN_EDGE: u8 = 3;
/// It is full after this many seconds, or this fraction of its first passage if that is less.
const FILLING: (f32, f32) = (0.2, 0.5);
/// It calls gas from this many times the root of its area.
const REACH: f32 = 0.8;

#[derive(Clone, Serialize, Deserialize)]
pub struct Motion {
    /// Of the pose that it is going to.
    pub key: u64,
    pub flow: f32,
    passage: Passage,
}

/// The mould of the motion that `cue` is part of, as the sub-step ends. It takes no gas from the moulds with the
/// keys `others`.
pub fn mould(cue: &Cue, before: Option<Mould>, parcels: &mut [Parcel], others: &[u64], step: &Step) -> Mould {
    let mut mould = before.unwrap_or_else(|| Mould::new(cue.key, cue.release));
    let motion = match mould.motion.take() {
        Some(motion) if motion.key == cue.key => motion,
        previous => {
            let is_loose =
                |marker: &&Marker| previous.is_none() && others.iter().all(|&key| marker.trail.t_on(key).is_none());
            let loose =
                covered(parcels.iter().map(|parcel| &parcel.marker).filter(is_loose), cue.material.unwrap_or(0), step);
            let survey = Survey::new(loose, 1.0, step.space.world, Vec2::Y, &|_| false);
            let passage = Passage::airborne(cue, previous.as_ref().map(|it| &it.passage), &survey);
            set_out(&mut mould, cue, passage, parcels, step)
        }
    };
    mould.reshape(&[points(&motion.passage, cue.progress[1])], step);
    mould.is_full |= cue.seconds == 0.0 || cue.progress[1] >= FILLING.1;
    let radius = 1.3 * mould.size() * smoothstep((mould.age / FILLING.0).max(cue.progress[1] / FILLING.1));
    mould.spread(|_| radius, 0.0);
    mould.motion = Some(motion);
    mould
}

fn set_out(mould: &mut Mould, cue: &Cue, passage: Passage, parcels: &mut [Parcel], step: &Step) -> Motion {
    let [start, pose] = [0.0, 1.0].map(|progress| Ribs::new(&[points(&passage, progress)], 0.0));

    // Each passage counts its way round the outline afresh.
    for parcel in parcels {
        if let Bond::Seated(seat) = &mut parcel.bond
            && let Some((rib, ..)) = mould.rib(seat.place).filter(|_| seat.key == mould.key)
        {
            seat.place = nearest(&start, rib.foot, rib.inward);
        }
    }
    (mould.area, mould.perimeter, mould.ribs) = (pose.area(), pose.perimeter(), start);
    (mould.material, mould.release, mould.reach) = (Some(passage.material), cue.release, REACH * mould.area.sqrt());
    (mould.velocities, mould.filled) = (vec![Vec2::ZERO; mould.ribs.all.len()], vec![0.0; mould.ribs.all.len()]);
    mould.kindle_first(|at| -at.y, step);
    Motion { key: cue.key, flow: cue.flow, passage }
}

fn points(passage: &Passage, progress: f32) -> Vec<Vec2> {
    let corners = passage.points(progress);
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges
        .flat_map(|(from, to)| (0..RIBS_AN_EDGE).map(|part| from.lerp(*to, f32::from(part) / f32::from(RIBS_AN_EDGE))))
        .collect()
}

/// The place of the rib that is nearest to one, and on the same side of a thin part.
fn nearest(ribs: &Ribs, foot: Vec2, inward: Vec2) -> Place {
    let gap = |&index: &usize| {
        ribs.all[index].at(1.0).distance_squared(foot + inward) + ribs.all[index].foot.distance_squared(foot)
    };
    ribs.place((0..ribs.all.len()).min_by_key(|index| gap(index).to_bits()).unwrap_or(0))
}

/// The middle of each cell in which `markers` draw this material, with its velocity.
fn covered<'a>(
    markers: impl Iterator<Item = &'a Marker>,
    material: u8,
    step: &Step,
) -> impl Iterator<Item = (Vec2, Vec2, u8)> {
    let radius = |marker: &Marker| match &marker.role {
        Role::Flame(part) if !matches!(part.kind, flames::Kind::Gap | flames::Kind::Ember) => 1.0 - part.burnt(marker),
        Role::Billow(billows::Part::Puff(puff)) if !step.is_fire(material) => puff.swollen(marker) * (1.0 - puff.wear(marker)),
        _ => 0.0,
    } * marker.radius;
    let mut cells = BTreeMap::new();
    for marker in markers.filter(|it| it.material == material) {
        let (at, radius) = (marker.position, radius(marker));
        let inside = step.space.cells_near(at, radius).filter(|(_, corner)| at.distance(corner + 0.5) < radius);
        cells.extend(inside.map(|(cell, corner)| (cell, (corner + 0.5, marker.velocity, material))));
    }
    cells.into_values()
}
