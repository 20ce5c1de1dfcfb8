//! Where sprites go on a sheet.

use std::cmp::Reverse;

use crate::scene::export::{Atlas, Layout};

/// How many widths of sheet are tried.
const WIDTHS_TRIED: u32 = 32;

#[derive(Debug)]
pub struct Arrangement {
    pub size: [u32; 2],
    /// Each sprite's top left corner, inside its extruded edge.
    pub places: Vec<[u32; 2]>,
}

pub fn fits(settings: &Atlas, sizes: &[[u32; 2]]) -> bool {
    candidates(settings, sizes).is_some_and(|mut sheets| sheets.next().is_some())
}

/// The smallest sheet found for sprites of these sizes, if they fit.
pub fn arrange(settings: &Atlas, sizes: &[[u32; 2]]) -> Option<Arrangement> {
    candidates(settings, sizes)?.min_by_key(|&Arrangement { size: [width, height], .. }| (width + height, height))
}

/// The sheets that keep within the limit, the widest first.
fn candidates(settings: &Atlas, sizes: &[[u32; 2]]) -> Option<impl Iterator<Item = Arrangement>> {
    let (padding, extrude, limit) = (settings.padding(), settings.extrude(), settings.max_size);
    let slots: Vec<[u32; 2]> = sizes.iter().map(|size| size.map(|side| side + 2 * extrude + padding)).collect();
    let mut order: Vec<usize> = (0..slots.len()).collect();
    order.sort_by_key(|&index| Reverse(slots[index][1]));
    let widest = slots.iter().map(|slot| slot[0]).max()?;
    let slack = (limit + padding).checked_sub(widest)?;
    let widths = match (settings.layout, settings.columns) {
        (Layout::Grid, Some(columns)) => vec![columns * widest],
        (Layout::Grid, None) => {
            (1..=(slack / widest + 1).min(slots.len() as u32)).map(|count| count * widest).collect()
        }
        // Closer together at the narrow end, where the sheets of small sprites are.
        (Layout::Packed, _) => {
            (0..=WIDTHS_TRIED).map(|step| widest + slack * step * step / (WIDTHS_TRIED * WIDTHS_TRIED)).collect()
        }
    };
    let sheets = widths.into_iter().rev().map(move |width| {
        let Arrangement { size, places } = shelve(&slots, &order, width);
        let places = places.into_iter().map(|place| place.map(|at| at + extrude)).collect();
        Arrangement { size: size.map(|side| side - padding), places }
    });
    Some(sheets.filter(move |sheet| sheet.size.iter().all(|&side| side <= limit)))
}

/// Fills rows from the left, tallest first: first-fit decreasing height (Coffman, Garey, Johnson and Tarjan 1980).
/// Slots of one size come out as a grid, in their own order.
fn shelve(slots: &[[u32; 2]], order: &[usize], width: u32) -> Arrangement {
    let mut sheet = Arrangement { size: [0, 0], places: vec![[0, 0]; slots.len()] };
    let mut shelf_ends: Vec<[u32; 2]> = Vec::new();
    for &index in order {
        let [slot_width, slot_height] = slots[index];
        let shelf = shelf_ends.iter().position(|end| end[0] + slot_width <= width).unwrap_or_else(|| {
            shelf_ends.push([0, sheet.size[1]]);
            sheet.size[1] += slot_height;
            shelf_ends.len() - 1
        });
        sheet.places[index] = shelf_ends[shelf];
        shelf_ends[shelf][0] += slot_width;
        sheet.size[0] = sheet.size[0].max(shelf_ends[shelf][0]);
    }
    sheet
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::random;

    #[test]
    fn packed_sprites_keep_their_distance_and_fill_most_of_the_sheet() {
        let sizes: Vec<[u32; 2]> =
            (0..60).map(|key| [0, 1].map(|axis| 20 + (random::mix(key, axis) % 90) as u32)).collect();
        let Arrangement { size, places } = arrange(&Atlas::default(), &sizes).unwrap();
        let ends_before =
            |a: usize, b: usize| (0..2).any(|axis| places[a][axis] + sizes[a][axis] + 4 <= places[b][axis]);
        for a in 0..sizes.len() {
            assert!((0..2).all(|axis| places[a][axis] >= 1 && places[a][axis] + sizes[a][axis] < size[axis]));
            assert!((0..a).all(|b| ends_before(a, b) || ends_before(b, a)));
        }
        let used: u32 = sizes.iter().map(|[width, height]| (width + 4) * (height + 4)).sum();
        assert!(f64::from(used) > 0.8 * f64::from(size[0] * size[1]));
    }

    #[test]
    fn a_grid_fills_its_limit_exactly_and_no_further() {
        let settings = Atlas { layout: Layout::Grid, max_size: 1024, ..Atlas::default() };
        let grid = arrange(&settings, &[[256, 512]; 8]).unwrap();
        assert_eq!((grid.size, grid.places[5]), ([1024, 1024], [256, 512]));
        assert!(arrange(&settings, &[[256, 512]; 9]).is_none());
    }
}
