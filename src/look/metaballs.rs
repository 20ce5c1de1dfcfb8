//! Metaballs (Blinn 1982) with a smooth outline, shaded by how far the liquid has lately moved.

use std::collections::HashMap;
use std::sync::Arc;

use image::{Rgba, RgbaImage};
use kurbo::{BezPath, Point, Vec2};
use rayon::prelude::*;

use super::cluster::{Cluster, Density, Kernel};
use super::tuning::settings;
use super::{Layer, Mark, Pass, Subject, outline, position, velocity};
use crate::geom::field::{Field, Lattice};
use crate::geom::fit;
use crate::scene::look::Metaballs;
use crate::take::record::Particle;

settings! {
    /// Lengths are in particle spacings.
    BALL: BallSettings {
        /// The Gaussian's deviation.
        sigma: f64 = 1.4,
        /// The potential on the outline, where the inside of the liquid has 1.
        level: f32 = 0.4,
        /// A lone particle grows to this weight, to make a ball by itself. It gains this much a second.
        lone_weight: f32 = 7.0,
        lone_growth: f32 = 40.0,
        /// Pits against a wall are filled up to this width, and bubbles up to this area.
        pit: f64 = 4.0,
        bubble: f64 = 16.0,
        /// The outline's smoothing length, and how far its fitted curves may stray.
        smoothing: f64 = 2.0,
        tolerance: f64 = 0.05,
        /// The step of the lattice that it is shaded on.
        shading_step: f64 = 3.0,
    }
}

pub fn draw(subject: &Subject, settings: &Metaballs) -> Vec<Layer> {
    let spacing = subject.spacing();
    let kernel = Kernel { step: spacing, sigma: BALL.sigma * spacing, smear: 0.0 };
    let motion = RecentMotion::over(subject, settings.window as usize);
    let width = settings.line.at(subject.frame.into());
    let marks = |cluster: &Cluster| {
        let shape = Arc::new(shape_of(cluster, subject, kernel)?);
        let line = Mark::Stroke { path: shape.clone(), width, color: settings.outline };
        Some((shaded(shape, cluster, subject, &motion, settings), line))
    };
    let (fills, mut lines): (_, Vec<_>) = subject.clusters(kernel).par_iter().filter_map(marks).unzip();
    lines.retain(|_| width > 0.0);
    vec![Layer::new("fill", Pass::Fill, fills), Layer::new("line", Pass::Line, lines)]
}

fn shape_of(cluster: &Cluster, subject: &Subject, kernel: Kernel) -> Option<BezPath> {
    let weight =
        |particle: &Particle| particle.shown_weight() * (1.0 + BALL.lone_growth * particle.alone).min(BALL.lone_weight);
    let Density { field, walls } = Density::of(cluster, subject, kernel, |particle| (weight(particle), Vec2::ZERO));
    let mut shape = BezPath::new();
    for mut outline in outline::trace(&field, BALL.level, &walls, BALL.pit * kernel.step) {
        if !outline.is_bubble(BALL.bubble * kernel.step * kernel.step) {
            outline.surfaces().for_each(|line| outline::smooth(line, kernel.step, BALL.smoothing * kernel.step));
            outline.tuck_into(&walls);
            fit::add_loop(&mut shape, &outline.points(), BALL.tolerance * kernel.step);
        }
    }
    (!shape.is_empty()).then_some(shape)
}

/// Where each particle was at the start of the window.
struct RecentMotion {
    /// By id and by the age in frames that it has now: a loop shows one particle at several ages.
    starts: HashMap<(u64, i64), Point>,
    frames: usize,
    fps: f64,
}

impl RecentMotion {
    fn over(subject: &Subject, frames: usize) -> Self {
        let window = &subject.before[subject.before.len().saturating_sub(frames)..];
        let particles = window.first().into_iter().flat_map(|record| &record.liquid.particles);
        let (frames, fps) = (window.len(), subject.scene.canvas.fps);
        let start =
            |particle: &Particle| ((particle.id, age_in_frames(particle, fps) + frames as i64), simulated(particle));
        Self { starts: particles.map(start).collect(), frames, fps }
    }

    /// Its mean speed over the window, or its present speed if it is younger.
    fn speed(&self, particle: &Particle) -> f64 {
        match self.starts.get(&(particle.id, age_in_frames(particle, self.fps))) {
            Some(start) => start.distance(simulated(particle)) * self.fps / self.frames as f64,
            None => velocity(particle).length(),
        }
    }
}

/// Where it is, rather than where it is drawn, so that a sculpt doesn't count as speed.
fn simulated(particle: &Particle) -> Point {
    Point::new(particle.position[0].into(), particle.position[1].into())
}

fn age_in_frames(particle: &Particle, fps: f64) -> i64 {
    (f64::from(particle.age) * fps).round() as i64
}

/// Colours are blended between particles by their potentials.
fn shaded(
    shape: Arc<BezPath>,
    cluster: &Cluster,
    subject: &Subject,
    motion: &RecentMotion,
    settings: &Metaballs,
) -> Mark {
    let step = BALL.shading_step * subject.spacing();
    let lattice = Lattice::covering(cluster.bounds.inset(step), step);
    let fast_speed = settings.fast_speed.at(subject.frame.into());
    let [mut potential, mut speed] = [0.0; 2].map(|zero| Field::filled(lattice, zero));
    for &particle in &cluster.particles {
        potential.deposit(position(particle), 1.0);
        speed.deposit(position(particle), (motion.speed(particle) / fast_speed).min(1.0) as f32);
    }
    let open = Field::filled(lattice, 1.0);
    [&mut potential, &mut speed].into_iter().for_each(|field| field.blur(step, &open));
    let picture = RgbaImage::from_fn(lattice.width as u32, lattice.height as u32, |x, y| {
        let index = y as usize * lattice.width + x as usize;
        let t = speed.values[index] / potential.values[index].max(1e-9);
        let [slow, fast] = [settings.slow, settings.fast].map(|color| color.0.map(f32::from));
        Rgba([0, 1, 2, 3].map(|channel| (slow[channel] + t * (fast[channel] - slow[channel])).round() as u8))
    });
    Mark::Shaded { shape, picture: Arc::new(picture), place: lattice.bounds(), moved: kurbo::Affine::IDENTITY }
}
