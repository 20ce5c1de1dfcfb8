//! A soft cloud of how much there is at each place. Fire glows by its heat.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec4};
use image::RgbaImage;
use kurbo::{Affine, Rect, Shape};

use super::{Layer, Mark, Pass, Subject, position};
use crate::gas::air::Density;
use crate::geom::ease::smoothstep_between;
use crate::geom::field::{Field, Lattice};
use crate::scene::color::Color;
use crate::scene::look::Soft;
use crate::stage::space::widen;

/// The step of the lattice that a liquid is measured on, in particle spacings.
const STEP: f64 = 2.0;
/// The side of a pixel of the picture in canvas pixels, and the most of them along a cell.
const PIXEL: f64 = 3.0;
const MOST_PIXELS: f64 = 4.0;
/// A flame's colour is its `hot` one to these powers, at no heat and at full heat: deep as it cools, and pale at its core.
const GLOW_POWERS: [f32; 2] = [3.5, 0.35];
/// Between these heats, soot begins to glow.
const KINDLING: [f32; 2] = [0.03, 0.25];
/// How much of a fire's density shows once it has cooled, if it leaves no smoke.
const HAZE: f32 = 0.1;

/// Density and heat in each cell of a box, row by row.
struct Cloud {
    place: Rect,
    width: usize,
    values: Vec<Vec2>,
}

pub fn draw(subject: &Subject, settings: &Soft) -> Vec<Layer> {
    let (material, time) = (&subject.scene.materials[usize::from(subject.material)], subject.frame.into());
    let cloud = match material.is_gas() {
        true => subject.now.gas.densities.iter().find(|it| it.material == subject.material).map(Cloud::of_gas),
        false => Cloud::of_liquid(subject),
    };
    let Some(cloud) = cloud else { return Vec::new() };
    // A liquid's particles have already been worn away.
    let left = if material.is_gas() { 1.0 - subject.scene.notes.dissolve.at(time) } else { 1.0 };
    let opacity = (settings.opacity.at(time) * left) as f32;
    let [cool, hot] = [settings.color, settings.hot].map(|Color(bytes)| Vec4::from(bytes.map(f32::from)) / 255.0);
    let (is_fire, soot) = (material.is_fire(), (material.smoke.at(time) as f32).max(HAZE));
    let paint = |Vec2 { x: density, y: heat }: Vec2| {
        let (mut color, mut amount) = (cool, density);
        if is_fire && heat > KINDLING[0] {
            let power = GLOW_POWERS[0] + (GLOW_POWERS[1] - GLOW_POWERS[0]) * heat;
            let glow = Vec3::from(hot.truncate().to_array().map(|part| libm::powf(part, power))).extend(hot.w);
            color = cool.lerp(glow, smoothstep_between(KINDLING[0], KINDLING[1], heat));
        }
        if is_fire {
            amount = density * soot + heat;
        }
        color.w *= 1.0 - libm::expf(-opacity * amount);
        color.to_array().map(|part| (255.0 * part + 0.5) as u8)
    };
    let (place, picture) = (cloud.place, Arc::new(cloud.picture(paint)));
    let mark = Mark::Shaded { shape: Arc::new(place.to_path(0.0)), picture, place, moved: Affine::IDENTITY };
    vec![Layer::new("density", Pass::Fill, vec![mark])]
}

impl Cloud {
    /// It has an empty cell all round, into which it fades.
    fn of_gas(gas: &Density) -> Self {
        let (size, corner) = (gas.size.as_ivec2() + 2, gas.origin - 1.5 * gas.cell);
        let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y) - 1));
        let place = Rect::from_points(widen(corner), widen(corner + size.as_vec2() * gas.cell));
        Self { place, width: size.x as usize, values: cells.map(|cell| gas.at(cell)).collect() }
    }

    fn of_liquid(subject: &Subject) -> Option<Self> {
        let (step, world) = (STEP * subject.spacing(), subject.scene.world_bounds());
        let inside = || subject.shown().filter(|particle| world.contains(position(particle)));
        let bounds =
            inside().map(|it| Rect::from_points(position(it), position(it))).reduce(|all, one| all.union(one))?;
        let lattice = Lattice::covering(bounds.inset(3.0 * step), step);
        let mut density = Field::filled(lattice, 0.0);
        inside().for_each(|particle| density.deposit(position(particle), particle.weight / (STEP * STEP) as f32));
        let values = density.values.into_iter().map(|density| Vec2::new(density, 0.0)).collect();
        Some(Self { place: lattice.bounds(), width: lattice.width, values })
    }

    /// The values are enlarged before they are painted, or the grid would show in the edges.
    fn picture(&self, paint: impl Fn(Vec2) -> [u8; 4]) -> RgbaImage {
        let (width, height) = (self.width, self.values.len() / self.width);
        let most = MOST_PIXELS.min(f64::from(u16::MAX) / width.max(height) as f64).max(1.0);
        let factor = (self.place.width() / width as f64 / PIXEL).round().clamp(1.0, most) as usize;
        let (columns, clear) = (taps(width, factor), paint(Vec2::ZERO));
        let mut pixels = Vec::with_capacity(self.values.len() * factor * factor);
        for rows in taps(height, factor) {
            let row = Vec::from_iter((0..width).map(|x| blend(rows, |y| self.values[y * width + x])));
            let values = columns.iter().map(|&columns| blend(columns, |x| row[x]));
            pixels.extend(values.map(|value| if value == Vec2::ZERO { clear } else { paint(value) }));
        }
        let [width, height] = [width, height].map(|side| (side * factor) as u32);
        RgbaImage::from_vec(width, height, pixels.into_flattened()).expect("there is a pixel for each pair of taps")
    }
}

/// For each of `factor` pixels to a cell, the three nearest of `count` cells with their weights: a quadratic B-spline.
fn taps(count: usize, factor: usize) -> Vec<[(usize, f32); 3]> {
    let tap = |pixel: usize| {
        let (cell, t) = (pixel / factor, ((pixel % factor) as f32 + 0.5) / factor as f32);
        let (before, after) = (0.5 * (1.0 - t) * (1.0 - t), 0.5 * t * t);
        [(cell.saturating_sub(1), before), (cell, 1.0 - before - after), ((cell + 1).min(count - 1), after)]
    };
    (0..count * factor).map(tap).collect()
}

fn blend([a, b, c]: [(usize, f32); 3], value: impl Fn(usize) -> Vec2) -> Vec2 {
    value(a.0) * a.1 + value(b.0) * b.1 + value(c.0) * c.1
}
