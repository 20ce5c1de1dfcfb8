//! Draws the liquid beyond a sea edge towards rest, or towards the swell: a relaxation zone (Mayer, Garapon and Sørensen
//! 1998). Its level and its speed relax at one rate, so a long wave meets no change of impedance to be reflected by.

use glam::Vec2;

use super::collide::Collider;
use super::grid::{Grid, WET};
use super::particles::{Motion, ParticleState, Particles, Tag};
use super::{SolveError, emit};
use crate::geom::random;
use crate::stage::Stage;
use crate::stage::sea::Sea;
use crate::stage::sea::swell::Waves;
use crate::stage::space::{Space, downward};

/// A long wave that crosses the margin once is left with e to the minus this of its height.
const ABSORPTION: f32 = 3.0;
/// What flies out is gone once it is this far across the margin.
const OUT_OF_SIGHT: f32 = 0.25;
/// Liquid this many cells above the surface is flying.
const ALOFT: f32 = 1.5;
/// An error of level under this many cells is the particles' own grain, and is left alone.
const GRAIN: f32 = 0.2;

/// Relaxes each sea through the sub-step. `cycles` is how long the swell has run.
pub fn relax(
    particles: &mut Particles,
    cycles: &mut f64,
    grid: &Grid,
    stage: &Stage,
    collider: &Collider,
    space: &Space,
) -> Result<(), SolveError> {
    for sea in stage.seas.sides.iter().filter(|sea| Some(sea.coast.down) == downward(stage.gravity)) {
        let gravity = stage.gravity.dot(sea.coast.down);
        let waves = stage.swell.filter(|swell| swell.out == sea.coast.out).map(|swell| {
            *cycles += f64::from(stage.dt / swell.period);
            swell.waves(sea, gravity, *cycles)
        });
        let margin = Margin::new(sea, waves, grid, stage, space);
        let mut above = margin.calm(particles);
        above.sort_unstable_by(|one, other| {
            one.column.cmp(&other.column).then(one.depth.total_cmp(&other.depth)).then(one.index.cmp(&other.index))
        });
        for highest_first in above.chunk_by(|one, other| one.column == other.column) {
            let surplus = margin.columns[highest_first[0].column].surplus.max(0) as usize;
            highest_first.iter().take(surplus).for_each(|it| particles.tags[it.index].state = ParticleState::Gone);
        }
        margin.top_up(particles, collider)?;
    }
    Ok(())
}

struct Margin<'a> {
    sea: &'a Sea,
    waves: Option<Waves>,
    columns: Vec<Column>,
    grid: &'a Grid,
    stage: &'a Stage,
    space: &'a Space,
}

/// One column of cells, from the bed up.
struct Column {
    /// Of its middle.
    offshore: f32,
    /// The depths at which its surface is, and should be.
    surface: f32,
    target: f32,
    /// The fraction of its error that the sub-step mends.
    mended: f32,
    /// How many particles it must lose, or if negative gain.
    surplus: i32,
    key: u64,
}

/// A particle above where the surface should be.
struct Above {
    column: usize,
    depth: f32,
    index: usize,
}

impl<'a> Margin<'a> {
    fn new(sea: &'a Sea, waves: Option<Waves>, grid: &'a Grid, stage: &'a Stage, space: &'a Space) -> Self {
        let mut margin = Self { sea, waves, columns: Vec::new(), grid, stage, space };
        let (coast, level) = (sea.coast, sea.top().level);
        let wave_speed = (stage.gravity.length() * (sea.bed - level).min(coast.width)).sqrt();
        // The rate grows as the square of the distance, so its mean is a third of this.
        let top_rate = 3.0 * ABSORPTION * wave_speed / coast.width;
        let key = random::mix(random::mix(stage.seed, sea.key()), stage.time.to_bits());
        let column = |index: u64| {
            let (offshore, key) = (coast.first_column() + index as f32 + 0.5, random::mix(key, index));
            let target = level - waves.map_or(0.0, |waves| waves.elevation(offshore));
            let surface = margin.surface(offshore, target).unwrap_or(target);
            let across = offshore / coast.width;
            let mended = 1.0 - libm::expf(-top_rate * across * across * stage.dt);
            let error = target - surface;
            let error = if error.abs() < GRAIN { 0.0 } else { error };
            let surplus = (mended * error / (space.spacing * space.spacing) + random::unit(key, 0)).floor() as i32;
            Column { offshore, surface, target, mended, surplus, key }
        };
        margin.columns = (0..(coast.width - coast.first_column()).ceil() as u64).map(column).collect();
        margin
    }

    /// The depth of the surface that is nearest to `depth`. `None` where a solid lies in it.
    fn surface(&self, offshore: f32, depth: f32) -> Option<f32> {
        let Self { sea, grid, space, .. } = self;
        let cell = |depth: f32| space.cell_at(sea.coast.point(offshore, depth));
        let mut depth = depth.min(sea.bed - 0.5).floor() + 0.5;
        let is_wet = grid.fill[cell(depth)] > WET;
        let step = if is_wet { -1.0 } else { 1.0 };
        while (grid.fill[cell(depth + step)] > WET) == is_wet {
            depth += step;
            if depth > sea.bed {
                return Some(sea.bed);
            }
        }
        let [here, next] = [cell(depth), cell(depth + step)];
        let is_clear =
            grid.walls.open_fraction[here].min(grid.walls.open_fraction[next]) > WET || depth > sea.bed - 2.0;
        is_clear.then(|| depth + step * (grid.fill[here] - WET) / (grid.fill[here] - grid.fill[next]))
    }

    /// Relaxes velocities and removes what flies out. Returns the particles that a surplus may be taken from.
    fn calm(&self, particles: &mut Particles) -> Vec<Above> {
        let (coast, mut above) = (self.sea.coast, Vec::new());
        for (index, motion) in particles.motions.iter_mut().enumerate() {
            let offshore = coast.offshore(motion.position);
            if offshore < coast.first_column() {
                continue;
            }
            let (place, tag) = ((offshore - coast.first_column()) as usize, &mut particles.tags[index]);
            let (Some(column), ParticleState::Free | ParticleState::Gob { .. }) = (self.columns.get(place), tag.state)
            else {
                continue;
            };
            let depth = motion.position.dot(coast.down);
            if depth < column.surface - ALOFT || depth > self.sea.bed {
                if offshore > OUT_OF_SIGHT * coast.width && motion.velocity.dot(coast.out) > 0.0 {
                    tag.state = ParticleState::Gone;
                }
                continue;
            }
            let error = self.velocity(offshore, depth) - motion.velocity;
            // Damping the rise and fall too would reflect short waves, as a perfectly matched layer shows.
            motion.velocity += coast.out * (error.dot(coast.out) * column.mended);
            if column.surplus > 0 && depth < column.target {
                above.push(Above { column: place, depth, index });
            }
        }
        above
    }

    fn velocity(&self, offshore: f32, depth: f32) -> Vec2 {
        let flow = self.waves.map_or(Vec2::ZERO, |waves| waves.velocity(offshore, self.sea.bed - depth));
        -self.sea.coast.out * flow.x - self.sea.coast.down * flow.y
    }

    /// Lays new liquid on the columns that are short of it.
    fn top_up(&self, particles: &mut Particles, collider: &Collider) -> Result<(), SolveError> {
        let Self { sea, grid, stage, space, .. } = self;
        for column in self.columns.iter().filter(|column| column.surplus < 0) {
            emit::make_room(particles, (-column.surplus).into())?;
            let maker = particles.enrol(sea.key());
            let under = space.cell_at(sea.coast.point(column.offshore, column.surface + 0.5));
            let velocity = Vec2::new(grid.velocity[0][under], grid.velocity[1][under]);
            for index in 0..-column.surplus as u64 {
                let depth = column.surface - (index as f32 + 0.5) * space.spacing * space.spacing;
                let at = sea.coast.point(column.offshore + 0.5 * random::signed(column.key, index + 1), depth);
                let particle = (Motion::new(at, velocity), Tag { liquid: sea.top().liquid, ..Tag::default() });
                emit::launch(particles, maker, particle, at + velocity * stage.dt, collider, stage.time);
            }
        }
        Ok(())
    }
}
