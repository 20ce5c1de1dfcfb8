//! Lets liquid part from solids. A plain solve holds it there by suction, so that it hangs from ceilings.

use super::Projector;
use crate::liquid::grid::{Grid, VISCOSITY};
use crate::liquid::region::LANES;
use crate::stage::Stage;
use crate::stage::space::Space;

impl Projector {
    /// Turns the cells that a solid pulls on into air, and returns whether there were any. Thick liquid clings, and
    /// the canvas's floor and sides are left out: liquid seldom leaves them, and each release costs a second solve.
    pub(super) fn let_go_of_walls(&self, grid: &mut Grid, stage: &Stage, space: &Space) -> bool {
        let (pressure, walls, down) = (self.pressure.solution(), &grid.walls, stage.gravity.normalize_or_zero());
        let suction = -0.25 * stage.gravity.length() * stage.dt - 20.0 * self.tolerance;
        let is_sucked = |cell: usize| (pressure[cell] < suction) & (walls.share[cell] < 1.0);
        let lets_go = |cell: usize| {
            let touches = walls.sides(cell).into_iter().any(|(axis, face, _)| walls.open[axis][face] < 1.0);
            let on_obstacle = || stage.obstacles.iter().any(|solid| solid.distance(space.corner(cell) + 0.5) < 1.0);
            touches && grid.sums[cell][VISCOSITY] == 0.0 && (walls.outward(cell).dot(down) > 0.1 || on_obstacle())
        };
        let tiles = self.wet().filtered(|tile| (tile..tile + LANES).fold(false, |any, cell| any | is_sucked(cell)));
        let mut released: Vec<usize> = tiles.cells().filter(|&cell| is_sucked(cell) && lets_go(cell)).collect();
        if !released.is_empty() {
            // In a sealed body only differences of pressure mean anything.
            let mut sealed: Vec<usize> = self.sealed.cells().collect();
            sealed.sort_unstable();
            released.retain(|cell| sealed.binary_search(cell).is_err());
        }
        released.iter().for_each(|&cell| grid.fill[cell] = 0.0);
        !released.is_empty()
    }
}
