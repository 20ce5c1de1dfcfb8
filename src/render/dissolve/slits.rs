//! The slits that a dissolve opens: long, pointed at both ends, and bent along the way that the liquid moves.

use glam::Vec2;
use kurbo::{Point, Rect};

use super::{eased, point};
use crate::geom::field::{Field, Lattice};
use crate::geom::random;
use crate::look::position;
use crate::look::tuning::settings;
use crate::take::record::Record;

settings! {
    /// Liquid tears along its motion. Where it is slow it tears along its own shape, and failing that, level.
    COURSE: CourseSettings {
        /// A smoothstep by speed, in grains a second.
        moving: [f32; 2] = [0.1, 1.5],
        /// How much an edge and the level count, where motion counts for 1.
        edge: f32 = 0.5,
        level: f32 = 0.02,
        /// The blur that they are averaged over, in grains.
        sigma: f32 = 0.25,
    }
}

settings! {
    /// Lengths are in grains, and amounts are of the dissolve.
    SLIT: SlitSettings {
        /// The side of the square of liquid that has one seed.
        spacing: f32 = 0.3,
        /// A smoothstep by how far earlier slits must open to reach a seed. It keeps them evenly apart.
        room: [f32; 2] = [0.9, 1.3],
        /// At random: half its length and half its width when it is fully open.
        length: [f32; 2] = [1.7, 3.1],
        width: [f32; 2] = [0.26, 0.43],
        /// The amount at which it opens, at random, and for one that is short of room.
        opens: [f32; 2] = [0.0, 0.2],
        opens_late: f32 = 0.7,
        /// The fraction of its full opening that it has at the end.
        last: f32 = 1.15,
        /// From its middle to each end.
        segments: u32 = 8,
    }
}

const MIN_SIZE: f32 = 0.05;

/// The way that liquid tears at each place. A line has no sense, so it is averaged as a vector of twice its angle.
pub struct Course(Field<Vec2>);

impl Course {
    /// `bulk` is the fraction of the plane that the liquid covers.
    pub fn of(record: &Record, bulk: &Field, grain: f32, gravity: Vec2) -> Self {
        let (lattice, doubled) = (bulk.lattice, |way: Vec2| way.rotate(way));
        let (step, mut sums) = (lattice.step as f32, Field::filled(lattice, Vec2::ZERO));
        let coverage = (record.liquid.spacing / step).powi(2);
        for particle in &record.liquid.particles {
            let (way, speed) = Vec2::from(particle.velocity).normalize_and_length();
            let weight = coverage * particle.weight * eased(COURSE.moving, speed / grain);
            sums.deposit(position(particle), doubled(way) * weight);
        }
        let inside = Field::from_fn(lattice, |node| f32::from(lattice.bounds().inset(-lattice.step).contains(node)));
        for (index, sum) in sums.values.iter_mut().enumerate() {
            let slope = |by: usize| bulk.values[index + by] - bulk.values[index - by];
            *sum = match inside.values[index] {
                0.0 => Vec2::ZERO,
                _ => *sum + COURSE.edge * doubled(Vec2::new(slope(1), slope(lattice.width)).perp()),
            };
        }
        let [across, down] = [0, 1].map(|axis| {
            let mut part = sums.map(|sum| sum[axis]);
            part.blur((COURSE.sigma * grain).into(), &inside);
            part.values
        });
        let level = COURSE.level * doubled(gravity.perp().normalize_or(Vec2::X));
        let values = across.into_iter().zip(down).map(|(x, y)| Vec2::new(x, y) + level).collect();
        Self(Field { lattice, values })
    }

    /// One way or the other along it, at length 1.
    pub fn at(&self, at: Vec2) -> Vec2 {
        (self.0.at(point(at)).normalize_or(Vec2::X) + Vec2::X).normalize_or(Vec2::Y)
    }

    /// The next point along it, `stride` on in about that direction, by the midpoint rule.
    fn onward(&self, at: Vec2, stride: Vec2) -> Vec2 {
        let way = self.at(at + 0.5 * stride);
        // Where it turns sharply, a slit runs straight on rather than choose a side.
        at + (stride + way * way.dot(stride) * 3.0).normalize_or_zero() * stride.length()
    }
}

/// The amount of dissolve at which a slit reaches each node, up to 1.
pub fn reached(record: &Record, course: &Course, lattice: Lattice, key: u64, grain: f32) -> Field {
    // That, and the least fraction of its full opening at which any slit does.
    let mut reached = Field::filled(lattice, Vec2::new(1.0, SLIT.room[1]));
    let chance = (record.liquid.spacing / (SLIT.spacing * grain)).powi(2);
    let mut seeds = Vec::from_iter(record.liquid.particles.iter().filter(|one| random::unit(key, one.id) < chance));
    seeds.sort_by_key(|seed| random::mix(key, seed.id));
    for seed in seeds {
        // A slit also closes as its seed fades out of a loop or into a sink.
        let size = eased(SLIT.room, reached.at(position(seed)).y) * eased([0.0, 0.5], seed.weight);
        if size < MIN_SIZE {
            continue;
        }
        let pick = |index: u64, [least, most]: [f32; 2]| {
            least + (most - least) * random::unit(random::mix(key, seed.id), index)
        };
        let (length, width) = (pick(0, SLIT.length) * grain * size.sqrt(), pick(1, SLIT.width) * grain * size);
        let opens = SLIT.opens_late + (pick(2, SLIT.opens) - SLIT.opens_late) * size;
        let middle = Vec2::from(seed.drawn_position());
        let stride = length * SLIT.room[1].sqrt() / SLIT.segments as f32;
        for way in [stride, -stride] {
            let (mut from, mut heading) = (middle, course.at(middle) * way);
            for segment in 0..SLIT.segments {
                let to = course.onward(from, heading);
                heading = to - from;
                let reach = width * (SLIT.room[1] - (segment as f32 * stride / length).powi(2));
                let area = Rect::from_points(point(from), point(to)).inset(f64::from(reach) + lattice.step);
                for (index, node) in lattice.nodes_in(area) {
                    let offset = narrow(node) - from;
                    let part = (offset.dot(heading) / (stride * stride)).clamp(0.0, 1.0);
                    // Its sides are parabolas, so it lengthens first and widens later.
                    let along = (segment as f32 + part) * stride / length;
                    let opening = along * along + offset.distance(heading * part) / width;
                    let amount = opens + (1.0 - opens) * opening / SLIT.last;
                    reached.values[index] = reached.values[index].min(Vec2::new(amount, opening));
                }
                from = to;
            }
        }
    }
    reached.map(|both| both.x)
}

fn narrow(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32)
}
