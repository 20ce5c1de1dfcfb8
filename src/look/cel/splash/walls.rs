//! Keeps a splash between the solids round it, and under any above it.

use std::f64::consts::FRAC_1_SQRT_2;

use kurbo::Rect;

use super::flight::Flight;
use super::launch::Launch;
use crate::geom::field::Lattice;
use crate::look::solids::FrameSolids;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::take::impact::ImpactKind;

settings! {
    WALLS: WallSettings {
        /// Solids are sampled this many times in the splash's height, up to this many heights and spans.
        samples: f64 = 14.0,
        heights: f64 = 1.5,
        spans: f64 = 1.7,
        /// A sample feels a solid within this many steps. Those under `lowest` steps would feel the floor.
        reach: f64 = 1.0,
        lowest: f64 = 1.5,
        /// What ends under this row, or widens by more than this for each unit of height up to it, is a bump in the floor.
        kerb: usize = 2,
        slope: f64 = 2.0,
        /// Past the end of a wall, the room widens by this much for each unit of height.
        opening: f64 = 1.3,
        /// By the distance from the axis, in the foot's half-widths: what stands in a crown is what made it.
        outside: Smoothstep = Smoothstep(0.5, 1.1),
        /// The least room, in the same.
        min_room: f64 = 0.3,
    }
}

/// More samples across than this would show nothing more.
const MAX_COLUMNS: f64 = 60.0;

pub struct Walls {
    /// How far it may go to the left and to the right, at heights `step` apart.
    room: Vec<[f64; 2]>,
    step: f64,
    ceiling: f64,
}

impl Walls {
    /// `None` where no solid is near. Every measure varies smoothly as the solids move, so that the splash does too.
    pub fn round(launch: &Launch, solids: &FrameSolids) -> Option<Self> {
        let (span, half_width) = (WALLS.spans * Flight::half_span(launch), 0.5 * launch.width);
        let step = (launch.height / WALLS.samples).max(span / MAX_COLUMNS);
        let (columns, rows) = ((span / step).ceil() as i32, (WALLS.heights * WALLS.samples) as usize);
        let (reach, far) = (WALLS.reach * step, 4.0 * span);
        let at = |aside: f64, height: f64| launch.place(aside, height);
        let top = (rows as f64 + WALLS.lowest) * step;
        let area =
            Rect::from_points(at(-span, 0.0), at(span, top)).union(Rect::from_points(at(span, 0.0), at(-span, top)));
        let clearance = solids.on(Lattice::covering(area, FRAC_1_SQRT_2 * step), reach).clearance;
        // How far on the solid is: without end, from a sample that is out of its reach.
        let gap = |aside: f64, height: f64| {
            let near = f64::from(clearance.at(at(aside, height))) / reach;
            (reach * near / (1.0 - near.powi(4)).max(0.0)).min(far)
        };
        let height = |row: usize| (row as f64 + WALLS.lowest) * step;
        let room_on = |side: f64, row: usize| {
            let to_solid = (0..=columns).map(|column| {
                let aside = f64::from(column) * step;
                let is_wall = match launch.impact.kind {
                    ImpactKind::Plunge | ImpactKind::Splat => WALLS.outside.at(aside / half_width),
                    ImpactKind::Surge => f64::from(u8::from(column > 0)),
                };
                aside + gap(side * aside, height(row)) + far * (1.0 - is_wall)
            });
            to_solid.fold(far, f64::min).max(WALLS.min_room * half_width)
        };
        // A ceiling spans the foot and more, which a diver doesn't.
        let over = |aside: f64| (0..rows).map(|row| height(row) + gap(aside, height(row))).fold(far, f64::min);
        let ceiling =
            [-1.0, -0.5, 0.0, 0.5, 1.0].map(|widths| over(widths * launch.width)).into_iter().fold(0.0, f64::max);

        let under_ceiling = |row: &usize| height(*row) + 2.0 * step < ceiling;
        let mut rooms: Vec<[f64; 2]> =
            (0..rows).take_while(under_ceiling).map(|row| [-1.0, 1.0].map(|side| room_on(side, row))).collect();
        if let Some(&above) = rooms.get(WALLS.kerb) {
            for (row, room) in rooms[..WALLS.kerb].iter_mut().enumerate() {
                *room = [0, 1].map(|side| room[side].max(above[side] - WALLS.slope * step * (WALLS.kerb - row) as f64));
            }
        }
        let eased = |row: usize, side: usize| {
            let from =
                |(other, room): (usize, &[f64; 2])| room[side] + WALLS.opening * step * row.abs_diff(other) as f64;
            rooms.iter().enumerate().map(from).fold(far, f64::min)
        };
        let room: Vec<[f64; 2]> = (0..rows).map(|row| [eased(row, 0), eased(row, 1)]).collect();
        let ceiling = if ceiling < far { ceiling } else { f64::INFINITY };
        (ceiling.is_finite() || room.iter().flatten().any(|&room| room < far)).then_some(Self { room, step, ceiling })
    }

    /// A place, by its distance to the right of the axis and its height, eased into the room that there is.
    pub fn confine(&self, aside: f64, height: f64) -> (f64, f64) {
        let height = if height > 0.0 { soft_limit(height, self.ceiling) } else { height };
        let row = (height / self.step - WALLS.lowest).max(0.0);
        let (below, side) = ((row as usize).min(self.room.len() - 2), usize::from(aside > 0.0));
        let [low, high] = [below, below + 1].map(|row| self.room[row][side]);
        // Above the last row the room goes on widening, but never narrows.
        let room = Lerp(low, high).at(row - below as f64).max(low.min(high));
        (soft_limit(aside, room), height)
    }
}

/// `value` where it is well under `limit`, and never past it.
fn soft_limit(value: f64, limit: f64) -> f64 {
    value / (1.0 + (value / limit).powi(4)).sqrt().sqrt()
}
