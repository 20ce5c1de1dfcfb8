//! Strews drops along a stroke, and sets each off with the water or the splash that is nearest.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use kurbo::{Circle, Point, Vec2};

use super::Shown;
use super::support::{Support, Supports, moved};
use crate::geom::fit::direction;
use crate::geom::random::{chance, mix};
use crate::look::painted::{PaintedDrop, Trajectory};
use crate::look::tuning::{Lerp, mark_scale, settings};
use crate::look::{position, velocity};
use crate::scene::look::LookKind;
use crate::scene::notes::paint::Paint;
use crate::take::impact::Impact;

settings! {
    /// Lengths are in pixels at 1080p, times the stroke's `size`.
    STREW: StrewSettings {
        /// The area of the stroke for each drop, and the most that one stroke has.
        area: f64 = 2100.0,
        most: f64 = 400.0,
        /// Small, medium and large, as they come in turn, and a random factor on each.
        radii: [f64; 7] = [6.8, 4.0, 4.0, 11.0, 4.0, 6.8, 4.0],
        variety: Lerp = Lerp(0.82, 1.15),
        /// In pixel art a drop's radius is at least this many pixels.
        min_pixels: f64 = 0.8,
        /// Each takes the roomiest of this many places (Mitchell 1991).
        tries: u64 = 4,
    }
}

settings! {
    /// Speeds are in pixels a second at 1080p.
    FLIGHT: FlightSettings {
        /// A random factor on the speed that it takes, and the most that it is turned by, in radians.
        pace: Lerp = Lerp(0.72, 1.2),
        turn: f64 = 0.16,
        /// It leaves the liquid at a random speed, and drifts any way at up to this.
        leaving: Lerp = Lerp(40.0, 150.0),
        drift: f64 = 70.0,
        /// A splash's water hangs: its first rush dies this many times a life, and it feels this much of gravity.
        drag: f64 = 5.0,
        gravity: f64 = 0.62,
        /// At least e to the minus this times its age in lives of its speed is a rush.
        least_rush: f64 = 1.8,
        /// Its motion is measured over this fraction of its life, either way.
        interval: f64 = 0.02,
    }
}

/// Where each drop is on the stroke's own frame, as large as it is at a style's `size` of 1, and its key.
pub fn strewn(paint: &Paint, scale: f64) -> Vec<(Circle, u64)> {
    let (lines, radius, unit) = (paint.lines(), paint.radius, scale * paint.size);
    // A fine brush lays one row.
    let width = (2.0 * radius).max(STREW.area.sqrt() * unit);
    let whole: f64 = lines.iter().map(|line| line.length() * width + PI * radius * radius).sum();
    let area = (STREW.area * unit * unit / paint.amount).max(whole / STREW.most);
    let mut drops: Vec<(Circle, u64)> = Vec::new();
    for line in &lines {
        let (dab, step) = ((PI * radius * radius / area).max(1.0) as usize, area / width);
        let segments = Vec::from_iter(line.segments());
        let (mut next, mut passed) = (0, 0.0);
        // Places are counted from the start, so that drops stay put while the stroke is being drawn.
        for index in 0..dab + (line.length() / step) as usize {
            let along = (index + 1).saturating_sub(dab) as f64 * step;
            while next + 1 < segments.len() && passed + segments[next].0.distance(segments[next].1) < along {
                (next, passed) = (next + 1, passed + segments[next].0.distance(segments[next].1));
            }
            let centre = segments[next].0 + direction(segments[next].1 - segments[next].0) * (along - passed);
            let key = mix(paint.seed.into(), drops.len() as u64);
            let size = STREW.radii[drops.len() % STREW.radii.len()] * STREW.variety.at(chance(key, 1)) * unit;
            let place = |attempt: u64| {
                let [out, round] = [10, 11].map(|which| chance(key, which + 2 * attempt));
                centre + towards(TAU * round) * out.sqrt() * (radius - size).max(0.0)
            };
            let room =
                |at: &Point| drops.iter().map(|(it, _)| it.center.distance(*at) - it.radius).fold(f64::MAX, f64::min);
            let roomiest = (0..STREW.tries).map(place).max_by(|one, other| room(one).total_cmp(&room(other)));
            drops.push((Circle::new(roomiest.unwrap_or(centre), size), key));
        }
    }
    drops.truncate(STREW.most as usize);
    drops
}

fn towards(angle: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(angle);
    Vec2::new(cos, sin)
}

/// The drops of `paint` at their full size, `seconds` after its own frame, which is `then`.
pub fn launched(paint: &Paint, supports: &Supports, then: &Shown, seconds: f64) -> Vec<PaintedDrop> {
    let (scale, time) = (mark_scale(&then.scene.canvas), f64::from(then.frame));
    let gravity = then.scene.world.gravity.at(time);
    let gravity = Vec2::new(gravity[0], gravity[1]);
    let mut either_side = HashMap::new();
    let launch = |(Circle { center: origin, radius }, key): (Circle, u64)| {
        let random = |which| chance(key, which);
        let varied = |velocity: Vec2| {
            let turn = towards(FLIGHT.turn * (2.0 * random(2) - 1.0)) * FLIGHT.pace.at(random(3));
            velocity * turn.x + velocity.turn_90() * turn.y
        };
        let drift = towards(TAU * random(4)) * FLIGHT.drift * scale * random(5);
        let (material, splash, trajectory) = match supports.under(origin)? {
            Support::Liquid(particles) => {
                let mean = particles.iter().map(|it| velocity(it)).sum::<Vec2>() / particles.len() as f64;
                let leaving = direction(origin - position(particles[0])) * FLIGHT.leaving.at(random(6)) * scale;
                let velocity = varied(mean) + leaving + drift;
                (particles[0].liquid, None, Trajectory { origin, velocity, rush: Vec2::ZERO, drag: 1.0, pull: gravity })
            }
            Support::Sheet { sheet, part, tracers } => {
                let (impact, life) = (supports.sheets[sheet].impact, supports.sheets[sheet].launch.life);
                let aged = |by: f64| Impact { age: impact.age + by, ..*impact };
                let (interval, drag) = ((FLIGHT.interval * life).min(0.5 * impact.age), FLIGHT.drag / life);
                let traced = || [-interval, 0.0, interval].map(|seconds| then.plain_tracers(impact, seconds));
                let [before, now, after] = &*either_side.entry(sheet).or_insert_with(traced);
                let [back, forth] = [before, after].map(|side| moved(&tracers, &now[part], &side[part]).0);
                let (speed, pull) = ((forth - back) / (2.0 * interval), gravity * FLIGHT.gravity);
                // As much of its speed is a rush as explains how fast it is slowing.
                let slowing = (pull - (forth + back) / (interval * interval)).dot(speed) / drag;
                let rush = (slowing / speed.hypot2().max(f64::EPSILON)).clamp(0.0, 1.0);
                let rush = rush.max(libm::exp(-FLIGHT.least_rush * impact.age / life));
                let (velocity, rush) = (varied(speed * (1.0 - rush)) + drift, varied(speed * rush));
                (impact.material, Some(aged(seconds)), Trajectory { origin, velocity, rush, drag, pull })
            }
        };
        let look = &then.scene.materials[usize::from(material)].look;
        let style = (look.kind == LookKind::Cel).then_some(&look.cel)?;
        let radius = (radius * style.size.at(time)).max(STREW.min_pixels * style.pixel.at(time));
        Some(PaintedDrop { material, splash, trajectory, seconds, radius, key })
    };
    strewn(paint, scale).into_iter().filter_map(launch).collect()
}
