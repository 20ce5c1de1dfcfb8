//! The liquid solver: particles that carry the liquid, and a grid that keeps it incompressible.

mod boundary;
mod cavities;
mod collide;
mod eddies;
mod emit;
mod flags;
mod friction;
mod grid;
mod history;
mod mixture;
mod mouth;
pub mod particles;
mod plunge;
mod posing;
mod pressure;
mod rows;
mod sea;
mod sort;
mod speeds;
mod steering;
mod surface;
mod tension;
pub mod timing;
mod to_grid;
mod to_particles;
mod viscosity;

use fearless_simd::{Level, Simd};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::interrupt::Interrupt;
use crate::stage::Stage;
use crate::stage::barriers::Barriers;
use crate::stage::emitters::Fill;
use crate::stage::evaluator::StepLimits;
use crate::stage::space::Space;
use collide::Collider;
use eddies::Eddies;
use grid::Grid;
use mixture::Mixture;
use particles::Particles;
use posing::Poses;
use pressure::{LastPressure, Projector};
use rows::Rows;
use sort::Sorter;
use steering::Holders;
use timing::Timings;
use viscosity::Viscosity;

/// An export of this many still fits in 2 GB.
pub const MAX_PARTICLES: usize = 4_000_000;
/// The most cells that the body of the liquid crosses in a sub-step (Courant, Friedrichs and Lewy 1928).
const CFL: f64 = 2.5;
/// Sorting only keeps neighbours near in memory, and they part slowly.
const SORT_EVERY: u32 = 16;
/// A particle that ends a frame this many cells inside a solid could not be pushed out of it.
const CRUSHED: f32 = 0.4;
/// The weight of √gravity among the speeds that bound a sub-step.
const GRAVITY_WAVE: f64 = 3.5;
const LONGEST_STEP: f64 = 1.0 / 24.0;
/// The error that the solves may leave, as a fraction of the flow's speed and of a sub-step's fall, and in cells a
/// second.
const TOLERANCE_OF_FLOW: f32 = 2e-4;
const TOLERANCE_OF_FALL: f32 = 1e-4;
const MIN_TOLERANCE: f32 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SolveError {
    #[error(
        "there would be over {MAX_PARTICLES} particles; use a larger cell, fewer particles_per_cell, or less liquid"
    )]
    TooManyParticles,
    #[error("the solver lost control of the liquid; try gentler speeds or a smaller cell")]
    Diverged,
}

/// All that one sub-step hands to the next. Frozen takes store it by its field names, down to the particles', so
/// those stay as they are, and a new field needs a default.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Liquid {
    pub particles: Particles,
    pub holders: Holders,
    pub poses: Poses,
    pressure: LastPressure,
    /// In thick liquid, the part of the pressure that viscous stress calls for.
    viscous_pressure: LastPressure,
    /// The speed that the next sub-step must be short enough for.
    speed: f32,
    /// How many periods the swell has run for.
    swell_cycles: f64,
    /// Where streams are landing.
    feet: Vec<plunge::Foot>,
    /// The seconds since eddies were last damped.
    undamped: f32,
    /// The sub-steps of this frame so far.
    #[serde(skip)]
    steps: u32,
}

/// Given the change that the liquid makes in the velocity of each solid with inertia, moves those solids on the stage.
pub type GiveWay<'a> = &'a mut dyn FnMut(&[Vec3], &mut Stage);

/// How long a sub-step's solves go on.
#[derive(Clone, Copy)]
struct Precision<'a> {
    /// The error that may be left in the velocity, as a root mean square.
    tolerance: f32,
    interrupt: &'a Interrupt<'a>,
}

/// The solver's workspace. Nothing in it outlives a sub-step, so a fresh one carries a take on with the same bits.
pub struct Solver {
    space: Space,
    pub simd: Level,
    sorter: Sorter,
    rows: Rows,
    grid: Grid,
    cavities: cavities::Finder,
    eddies: Eddies,
    projector: Projector,
    viscosity: Viscosity,
    mixture: Mixture,
    pub timings: Timings,
}

impl Solver {
    pub fn new(space: Space) -> Self {
        Self {
            simd: Level::new(),
            sorter: Sorter::default(),
            rows: Rows::default(),
            grid: Grid::new(&space),
            cavities: cavities::Finder::default(),
            eddies: Eddies::new(&space),
            projector: Projector::new(&space),
            viscosity: Viscosity::new(space.columns, space.cells()),
            mixture: Mixture::new(space.cells()),
            timings: Timings::default(),
            space,
        }
    }

    /// Advances the liquid through the stage's sub-step. The result is the same at every SIMD level and thread count.
    pub fn step(
        &mut self,
        liquid: &mut Liquid,
        stage: &mut Stage,
        give_way: GiveWay,
        interrupt: &Interrupt,
    ) -> Result<(), SolveError> {
        // Kernels are eight lanes wide, so of x86's four levels two are worth their time to compile.
        #[cfg(target_arch = "x86_64")]
        match (self.simd.as_avx2(), self.simd.as_sse2()) {
            (Some(avx2), _) => self.step_with(avx2, liquid, stage, give_way, interrupt),
            (_, sse2) => self.step_with(sse2.expect("every x86-64 has SSE2"), liquid, stage, give_way, interrupt),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(self.simd, simd => self.step_with(simd, liquid, stage, give_way, interrupt))
    }

    #[inline(never)]
    fn step_with<S: Simd>(
        &mut self,
        simd: S,
        liquid: &mut Liquid,
        stage: &mut Stage,
        give_way: GiveWay,
        interrupt: &Interrupt,
    ) -> Result<(), SolveError> {
        let Self { space, sorter, rows, grid, cavities, eddies, projector, viscosity, mixture, timings: clock, .. } =
            self;
        let Liquid {
            particles,
            holders,
            poses,
            pressure,
            viscous_pressure,
            speed,
            swell_cycles,
            feet,
            undamped,
            steps,
        } = liquid;
        let (dt, mass) = (stage.dt, space.spacing * space.spacing);
        let precision = Precision { tolerance: tolerance(stage, *speed), interrupt };
        let (is_tense, is_mixed) = (stage.is_tense(), stage.is_mixed());

        // Before pressure, so that strokes and targets can't squash the liquid.
        clock.time("steer", || holders.steer(particles, stage, space));
        let strides = clock.time("pose", || poses.take_hold(particles, stage));
        if steps.is_multiple_of(SORT_EVERY) {
            clock.time("sort", || sorter.sort(particles, space));
        }
        *steps += 1;
        clock.time("list", || {
            grid.move_to(rows.list(simd, particles, space, if is_tense { tension::REACH } else { 2 }))
        });
        clock.time("walls", || grid.walls.follow(&stage.obstacles, dt, space));
        clock.time("to grid", || to_grid::scatter(simd, grid, particles, rows, stage, mass));
        clock.time("gravity", || to_grid::normalise(simd, grid, stage.gravity * dt));
        clock.time("surface", || surface::find_fill(simd, grid, stage.gravity));
        clock.time("cavities", || cavities.flood(simd, grid, stage, space));
        clock.time("plunge", || plunge::spread(simd, grid, feet, stage, space));
        clock.time("eddies", || eddies.damp(simd, grid, stage, undamped))?;
        clock.time("pose", || posing::drive(&strides, grid, stage, space));
        if is_tense {
            clock.time("tension", || tension::find_jumps(simd, grid, dt));
        }
        clock.time("mixture", || {
            if is_mixed {
                mixture.weigh(simd, grid, particles, stage, space)
            } else {
                grid.mass_density = Default::default()
            }
        });

        clock.time("surface", || surface::find_coefficients(simd, grid));
        clock.time("emit", || mouth::hold(grid, stage, space));
        clock.time("pressure", || projector.project(simd, grid, stage, space, pressure, precision))?;
        if stage.is_thick() {
            clock.time("viscosity", || viscosity.assemble(simd, grid, stage, space));
            clock.time("pressure", || projector.push_by_viscous_pressure(grid, viscosity, viscous_pressure, dt));
            clock.time("viscosity", || viscosity.diffuse(simd, grid, &mut projector.pressure.kicks, precision));
            clock
                .time("pressure", || projector.project_again(simd, grid, viscosity, (viscous_pressure, dt), interrupt));
        } else {
            viscous_pressure.clear();
        }
        clock.time("friction", || friction::apply(simd, grid, stage, space));
        if !projector.pressure.kicks.is_empty() {
            clock.time("floats", || give_way(&projector.pressure.kicks, stage));
            clock.time("walls", || grid.walls.follow(&stage.obstacles, dt, space));
        }
        clock.time("boundary", || boundary::prepare_samples(simd, grid));
        *speed =
            clock.time("to particles", || to_particles::advect(simd, particles, &rows.all_flags, grid, stage, space));

        let (obstacles, sinks) = (stage.obstacles.at_end(), stage.sinks.at_end());
        let collider = Collider::new(&obstacles, &sinks, dt, space);
        clock.time("pose", || poses.carry(&strides, particles, grid, (stage, &collider), space))?;
        if is_mixed {
            clock.time("mixture", || mixture.drift(particles, &collider, dt));
        }
        clock.time("sea", || sea::relax(particles, swell_cycles, grid, stage, &collider, space))?;
        clock.time("emit", || {
            stage.nozzles.iter().try_for_each(|nozzle| emit::pour(particles, nozzle, stage, &collider, space))?;
            holders.feed(particles, grid, stage, &collider, space)
        })?;

        clock.steps += 1;
        clock.particle_steps += particles.len() as u64;
        if speed.is_finite() { Ok(()) } else { Err(SolveError::Diverged) }
    }

    /// Closes a frame of `seconds`, whose last sub-step was on `stage`.
    pub fn end_frame(&mut self, liquid: &mut Liquid, stage: &Stage, seconds: f32) {
        self.timings.time("history", || {
            // What a solid has crushed against another, or against a wall, has nowhere to go.
            if !stage.obstacles.moving.is_empty() {
                collide::remove_covered(&mut liquid.particles, &stage.obstacles.at_end(), CRUSHED);
            }
            liquid.poses.end_frame(&mut liquid.particles, &self.grid, stage, &self.space, seconds);
            liquid.particles.compact();
            history::update(&mut liquid.particles, stage, &self.space, seconds);
            liquid.holders.end_frame(&mut liquid.particles, &self.grid, stage, &self.space, seconds);
        });
    }

    pub fn pressure_iterations(&self) -> u64 {
        self.projector.pressure.iterations
    }
}

/// The error that the solves may leave in the velocity: small beside the flow, and beside a sub-step's fall.
fn tolerance(stage: &Stage, speed: f32) -> f32 {
    TOLERANCE_OF_FLOW * speed + TOLERANCE_OF_FALL * stage.gravity.length() * stage.dt + MIN_TOLERANCE
}

impl Liquid {
    /// Adds a body among the `obstacles` that stand there at `time`.
    pub fn add_body(&mut self, fill: &Fill, obstacles: &Barriers, space: &Space, time: f64) -> Result<(), SolveError> {
        let first = self.particles.len();
        emit::fill(&mut self.particles, fill, obstacles, space, time)?;
        self.speed =
            self.particles.motions[first..].iter().fold(self.speed, |top, motion| top.max(motion.velocity.length()));
        Ok(())
    }

    /// Readies the liquid for a frame whose first sub-step is on `stage`.
    pub fn begin_frame(&mut self, stage: &Stage, space: &Space) {
        // A solid that appears on top of liquid takes its place.
        collide::remove_covered(&mut self.particles, &stage.obstacles, 1.0);
        self.steps = 0;
        self.holders.begin_frame(&mut self.particles, stage, space);
        self.poses.begin_frame(&mut self.particles, stage, space);
    }

    /// The longest sub-step that is safe, in seconds.
    pub fn longest_step(&self, limits: &StepLimits) -> f64 {
        // Gravity's term bounds both the speed gained in the step and the shortest surface wave.
        let flow = CFL / (f64::from(self.speed).max(limits.speed) + GRAVITY_WAVE * limits.gravity.sqrt());
        // Brackbill, Kothe and Zemach 1992.
        let capillary = (1.0 / (std::f64::consts::TAU * limits.tension)).sqrt();
        flow.min(capillary).min(LONGEST_STEP)
    }

    pub fn bytes(&self) -> usize {
        let Particles { motions, tags, lives, .. } = &self.particles;
        size_of_val(&motions[..])
            + size_of_val(&tags[..])
            + size_of_val(&lives[..])
            + size_of_val(&self.pressure[..])
            + size_of_val(&self.viscous_pressure[..])
    }
}
