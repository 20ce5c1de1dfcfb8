//! Where sculpts have moved something from, and to.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use kurbo::{Point, Rect};

/// The side of the squares that places are gathered in, in pixels.
const CELL: f64 = 32.0;

/// The look fills it in as it draws. It comes out the same in any order.
#[derive(Default)]
pub struct Touched(Mutex<BTreeMap<[i32; 2], Rect>>);

impl Touched {
    pub fn add(&self, areas: impl IntoIterator<Item = Rect>) {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for area in areas.into_iter().filter(Rect::is_finite) {
            let cell = [area.y0, area.x0].map(|place| (place / CELL).floor() as i32);
            cells.entry(cell).and_modify(|all| *all = all.union(area)).or_insert(area);
        }
    }

    pub fn add_points(&self, points: impl IntoIterator<Item = Point>) {
        self.add(points.into_iter().map(|point| Rect::from_points(point, point)));
    }

    pub(super) fn areas(&self) -> Vec<Rect> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).values().copied().collect()
    }
}
