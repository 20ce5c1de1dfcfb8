//! Makes the motions of single particles into one smooth displacement, and measures how it stretches the liquid.
//!
//! Away from a sculpt's frame, particles that it held mingle with others, and some were not there to be held. Each
//! particle therefore takes the best linear fit to its neighbours' motions (moving least squares, Lancaster and
//! Salkauskas 1981).

use std::collections::VecDeque;

use glam::{DMat2, DVec2};
use kurbo::{Point, Vec2};
use rayon::prelude::*;

use super::cast::{ByKey, Key, Sample, narrow};
use super::lines;
use crate::geom::ease::smoothstep;
use crate::look::corrected::Moved;
use crate::look::tuning::settings;
use crate::numerics::neighbours::Neighbours;

settings! {
    /// Lengths are in the particles' spacings.
    FIT: FitSettings {
        reach: f64 = 2.8,
        /// A neighbour counts for a quarter if its motion differs by this, so that a drop doesn't drag what it passes.
        apart: f64 = 9.0,
        /// How firmly the fit keeps to the turn and size that the particle has by itself, as a variance.
        own: f64 = 0.04,
        /// Liquid that a sculpt never saw goes with what it touches, dying away over this many times the motion, and at
        /// least over the second length.
        trailing: f64 = 3.0,
        least_trailing: f64 = 8.0,
        /// The most that the liquid is filled in for, as a factor on a length.
        max_stretch: f64 = 12.0,
    }
}

#[derive(Clone, Copy)]
pub struct Strain {
    pub moved: Moved,
    /// The derivative of where the liquid goes.
    gradient: DMat2,
}

pub struct Strains(ByKey<Strain>);

impl Strains {
    /// `particles` are unsculpted, each with its motion if it is held. `is_unseen` says which of the others were not
    /// there on a sculpt's frame.
    pub fn of(mut particles: Vec<(&Sample, Option<Moved>)>, spacing: f64, is_unseen: impl Fn(Key) -> bool) -> Self {
        let is_moved = |moved: &Option<Moved>| moved.is_some_and(|moved| moved != Moved::default());
        let moving = || particles.iter().filter(|it| is_moved(&it.1));
        let Some(area) = lines::bounds(moving().map(|it| it.0.at)) else { return Self(ByKey::default()) };
        let trailing = |moved: Moved| (FIT.trailing * moved.by.length()).max(FIT.least_trailing * spacing);
        let reach = FIT.reach * spacing;
        let [near, far] = [0.0, moving().filter_map(|it| it.1).map(trailing).fold(0.0, f64::max)]
            .map(|margin| area.inset(margin + 2.0 * reach));
        let is_new = |(sample, moved): &(&Sample, Option<Moved>)| moved.is_none() && is_unseen(sample.key);
        let has_unseen = particles.iter().any(|it| near.contains(it.0.at) && is_new(it));
        particles.retain(|it| if has_unseen { far } else { near }.contains(it.0.at));
        let neighbours = Neighbours::new(particles.iter().map(|it| narrow(it.0.at)), reach as f32);
        let mut unseen = Vec::from_iter(particles.iter().map(|it| has_unseen && is_new(it)));

        let seeds = particles.iter().enumerate().filter(|(_, it)| is_moved(&it.1));
        let mut front = VecDeque::from_iter(seeds.filter_map(|(index, it)| Some((index, it.1?, it.0.at))));
        let mut is_fitted = vec![false; particles.len()];
        while let Some((index, moved, from)) = front.pop_front() {
            let Sample { at, material, .. } = *particles[index].0;
            for other in neighbours.within(narrow(at)) {
                let (sample, own) = &mut particles[other];
                is_fitted[other] |= sample.material == material;
                let left = || smoothstep(1.0 - sample.at.distance(from) / trailing(moved));
                if unseen[other] && sample.material == material && left() > 0.0 {
                    (*own, unseen[other]) = (Some(moved * left()), false);
                    front.push_back((other, moved, from));
                }
            }
        }
        let fitted = particles.par_iter().zip(is_fitted).filter(|it| it.1).map(|(&(sample, moved), _)| {
            let round = neighbours.within(narrow(sample.at)).map(|index| particles[index]);
            let round =
                round.filter(|it| it.0.material == sample.material).map(|it| (it.0.at, it.1.unwrap_or_default().by));
            (sample.key, Strain::fitted(sample.at, moved.unwrap_or_default(), round, spacing))
        });
        Self(fitted.collect::<Vec<_>>().into_iter().collect())
    }

    pub fn get(&self, key: Key) -> Option<&Strain> {
        self.0.get(&key)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn column(Vec2 { x, y }: Vec2) -> DVec2 {
    DVec2::new(x, y)
}

impl Strain {
    fn fitted(at: Point, own: Moved, neighbours: impl Iterator<Item = (Point, Vec2)>, spacing: f64) -> Self {
        let [across, down] = [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)].map(|axis| column(own.turned(axis)));
        let guess = DMat2::from_cols(across, down) * libm::exp(own.growth) - DMat2::IDENTITY;
        let outer = |one: DVec2, other: DVec2| DMat2::from_cols(one * other.x, one * other.y);
        let (mut total, mut middle, mut mean, mut spread, mut slope) =
            (f64::MIN_POSITIVE, DVec2::ZERO, DVec2::ZERO, DMat2::ZERO, DMat2::ZERO);
        for (other, by) in neighbours {
            let offset = column(other - at);
            let rest = column(by - own.by) - guess * offset;
            let near = (1.0 - offset.length_squared() / (FIT.reach * spacing).powi(2)).max(0.0);
            let weight = (near / (1.0 + rest.length_squared() / (FIT.apart * spacing).powi(2))).powi(2);
            (total, middle, mean) = (total + weight, middle + offset * weight, mean + rest * weight);
            (spread, slope) = (spread + outer(offset, offset * weight), slope + outer(rest, offset * weight));
        }
        let (middle, mean) = (middle / total, mean / total);
        let spread = spread / total - outer(middle, middle) + DMat2::IDENTITY * (FIT.own * spacing * spacing);
        let slope = (slope / total - outer(mean, middle)) * spread.inverse();
        let DVec2 { x, y } = mean - slope * middle;
        Self { moved: Moved { by: own.by + Vec2::new(x, y), ..own }, gradient: DMat2::IDENTITY + guess + slope }
    }

    /// The greatest factor on a length and the least, and the angle of the greatest.
    fn axes(&self) -> ([f64; 2], f64) {
        let shape = self.gradient * self.gradient.transpose();
        let (half_gap, shear) = (0.5 * (shape.x_axis.x - shape.y_axis.y), shape.x_axis.y);
        let long = (0.5 * (shape.x_axis.x + shape.y_axis.y) + half_gap.hypot(shear)).sqrt().max(f64::EPSILON);
        // Liquid that is folded over lies under other liquid.
        let lengths = [long, self.gradient.determinant().max(0.0) / long].map(|length| length.min(FIT.max_stretch));
        (lengths, 0.5 * libm::atan2(shear, half_gap))
    }

    /// 0 where it is only moved, turned or scaled, and up to 1 as it is squashed flat.
    pub fn distortion(&self) -> f64 {
        let ([long, short], _) = self.axes();
        1.0 - short / long
    }

    /// The square that the particle stands for, as it is stretched, cut into squares of the usual size: for each its
    /// place in the grid, its offset, and how much of it is covered. Those at the ends grow from nothing.
    pub fn parts(&self, spacing: f64) -> impl Iterator<Item = ([i32; 2], Vec2, f64)> + use<> {
        let (lengths, angle) = self.axes();
        let (sin, cos) = libm::sincos(angle);
        let cells = move |length: f64| {
            let most = (0.5 * length - 0.5).ceil() as i32;
            (-most..=most).map(move |cell| {
                let [from, to] = [-0.5, 0.5].map(|end| (f64::from(cell) + end).clamp(-0.5 * length, 0.5 * length));
                (cell, 0.5 * (from + to) * spacing, to - from)
            })
        };
        cells(lengths[0]).flat_map(move |(row, along, length)| {
            cells(lengths[1]).map(move |(column, across, width)| {
                ([row, column], Vec2::new(cos * along - sin * across, sin * along + cos * across), length * width)
            })
        })
    }
}
