//! Finds fluid that is shut in with no surface or vent, whose pressure nothing fixes.

use super::level::Level;

/// The weight that ties a sealed body's pinned cell to zero pressure.
pub const PIN: f32 = 1.0;

const UNSEEN: u8 = 0;
const SEARCHING: u8 = 1;
const VENTED: u8 = 2;

#[derive(Default)]
pub struct Sealed {
    /// The cells of each sealed body. The first is the one that is pinned.
    pub bodies: Vec<Vec<usize>>,
    marks: Vec<u8>,
}

impl Sealed {
    /// Finds the sealed bodies, and pins one pressure of each so that the matrix is definite. The top cell of such a
    /// body is under a solid, so the search starts only from those, and climbs.
    pub fn pin(&mut self, level: &mut Level, under_solids: impl Iterator<Item = usize>) {
        self.marks.resize(level.leak.len(), UNSEEN);
        self.bodies.clear();
        let mut seen = Vec::new();
        for seed in under_solids {
            if self.marks[seed] != UNSEEN {
                continue;
            }
            let (cells, is_vented) = self.search(level, seed);
            cells.iter().for_each(|&cell| self.marks[cell] = VENTED);
            seen.extend_from_slice(&cells);
            if !is_vented {
                level.leak[seed] += PIN;
                self.bodies.push(cells);
            }
        }
        seen.into_iter().for_each(|cell| self.marks[cell] = UNSEEN);
    }

    fn search(&mut self, level: &Level, seed: usize) -> (Vec<usize>, bool) {
        let (mut cells, mut front, [left, up], stride) = (vec![seed], vec![seed], &level.links, level.stride);
        self.marks[seed] = SEARCHING;
        while let Some(cell) = front.pop() {
            if level.leak[cell] > 0.0 {
                return (cells, true);
            }
            let sides = [
                (up[cell + stride], cell + stride),
                (left[cell], cell - 1),
                (left[cell + 1], cell + 1),
                (up[cell], cell - stride),
            ];
            for (_, next) in sides.into_iter().filter(|(link, _)| *link > 0.0) {
                match self.marks[next] {
                    VENTED => return (cells, true),
                    UNSEEN => {
                        self.marks[next] = SEARCHING;
                        cells.push(next);
                        front.push(next);
                    }
                    _ => {}
                }
            }
        }
        (cells, false)
    }

    /// A sealed body can't change its volume, so what asks it to is dropped from the right side. That leaves out the
    /// bodies whose pinned cells are among `yielding`.
    pub fn balance(&self, right: &mut [f32], yielding: &[usize]) {
        for cells in self.bodies.iter().filter(|cells| !yielding.contains(&cells[0])) {
            let mean = cells.iter().map(|&cell| f64::from(right[cell])).sum::<f64>() / cells.len() as f64;
            cells.iter().for_each(|&cell| right[cell] -= mean as f32);
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.bodies.iter().flatten().copied()
    }
}
