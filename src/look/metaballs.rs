//! Metaballs (Blinn 1982) with a smooth outline, shaded by how far the liquid has lately moved.

use std::collections::HashMap;
use std::sync::Arc;

use image::{Rgba, RgbaImage};
use kurbo::{BezPath, Point, Vec2};
use rayon::prelude::*;

use super::patch::{Density, Kernel, Patch};
use super::{Layer, Mark, Pass, Subject, outline, place, velocity};
use crate::geom::field::{Field, Lattice};
use crate::geom::fit;
use crate::scene::look::Metaballs;
use crate::take::record::Particle;

/// The potential on the outline, where the inside of the liquid has 1.
const LEVEL: f32 = 0.4;
/// A lone particle grows to this weight, to make a ball by itself.
const LONE_WEIGHT: f32 = 7.0;

pub fn draw(subject: &Subject, settings: &Metaballs) -> Vec<Layer> {
    let spacing = subject.spacing();
    let kernel = Kernel { step: spacing, sigma: 1.4 * spacing, smear: 0.0 };
    let motion = Motion::over(subject, settings.window as usize);
    let width = settings.line.at(subject.frame.into());
    let marks = |patch: &Patch| {
        let shape = Arc::new(shape_of(patch, subject, kernel)?);
        let line = Mark::Stroke { path: shape.clone(), width, color: settings.outline };
        Some((shaded(shape, patch, subject, &motion, settings), line))
    };
    let (fills, mut lines): (_, Vec<_>) = subject.patches(kernel).par_iter().filter_map(marks).unzip();
    lines.retain(|_| width > 0.0);
    vec![Layer::new("fill", Pass::Fill, fills), Layer::new("line", Pass::Line, lines)]
}

fn shape_of(patch: &Patch, subject: &Subject, kernel: Kernel) -> Option<BezPath> {
    let weight = |particle: &Particle| particle.shown_weight() * (1.0 + 40.0 * particle.alone).min(LONE_WEIGHT);
    let Density { field, walls } = Density::of(patch, subject, kernel, |particle| (weight(particle), Vec2::ZERO));
    let mut shape = BezPath::new();
    for mut outline in outline::trace(&field, LEVEL, &walls, 4.0 * kernel.step) {
        if !outline.is_bubble(16.0 * kernel.step * kernel.step) {
            outline.surfaces().for_each(|line| outline::smooth(line, kernel.step, 2.0 * kernel.step));
            outline.tuck_into(&walls);
            fit::add_loop(&mut shape, &outline.points(), 0.05 * kernel.step);
        }
    }
    (!shape.is_empty()).then_some(shape)
}

/// Where each particle was at the start of the window.
struct Motion {
    /// By id and by the age in frames that it has now: a loop shows one particle at several ages.
    starts: HashMap<(u64, i64), Point>,
    frames: usize,
    fps: f64,
}

impl Motion {
    fn over(subject: &Subject, frames: usize) -> Self {
        let window = &subject.before[subject.before.len().saturating_sub(frames)..];
        let particles = window.first().into_iter().flat_map(|record| &record.particles);
        let (frames, fps) = (window.len(), subject.scene.canvas.fps);
        let start =
            |particle: &Particle| ((particle.id, age_in_frames(particle, fps) + frames as i64), place(particle));
        Self { starts: particles.map(start).collect(), frames, fps }
    }

    /// Its mean speed over the window, or its present speed if it is younger.
    fn speed(&self, particle: &Particle) -> f64 {
        match self.starts.get(&(particle.id, age_in_frames(particle, self.fps))) {
            Some(start) => start.distance(place(particle)) * self.fps / self.frames as f64,
            None => velocity(particle).length(),
        }
    }
}

fn age_in_frames(particle: &Particle, fps: f64) -> i64 {
    (f64::from(particle.age) * fps).round() as i64
}

/// Colours are blended between particles by their potentials.
fn shaded(shape: Arc<BezPath>, patch: &Patch, subject: &Subject, motion: &Motion, settings: &Metaballs) -> Mark {
    let step = 3.0 * subject.spacing();
    let lattice = Lattice::covering(patch.bounds.inset(step), step);
    let fast_speed = settings.fast_speed.at(subject.frame.into());
    let [mut potential, mut pace] = [0.0; 2].map(|zero| Field::filled(lattice, zero));
    for &particle in &patch.particles {
        potential.deposit(place(particle), 1.0);
        pace.deposit(place(particle), (motion.speed(particle) / fast_speed).min(1.0) as f32);
    }
    let open = Field::filled(lattice, 1.0);
    [&mut potential, &mut pace].into_iter().for_each(|field| field.blur(step, &open));
    let picture = RgbaImage::from_fn(lattice.width as u32, lattice.height as u32, |x, y| {
        let index = y as usize * lattice.width + x as usize;
        let share = pace.values[index] / potential.values[index].max(1e-9);
        let [slow, fast] = [settings.slow, settings.fast].map(|color| color.0.map(f32::from));
        Rgba([0, 1, 2, 3].map(|channel| (slow[channel] + share * (fast[channel] - slow[channel])).round() as u8))
    });
    Mark::Shaded { shape, picture: Arc::new(picture), place: lattice.bounds() }
}
