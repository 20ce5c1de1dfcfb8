//! Which point of an old outline goes to which of a new line.
//!
//! A flame's outline is mostly tongues, so matching by length would drag every tone along it. Each point goes to the
//! nearest that keeps their order instead, by dynamic time warping (Sakoe and Chiba 1978).

use kurbo::Point;

use crate::geom::polyline::Polyline;
use crate::render::sculpt::edge::Stretch;

const MOST_POINTS: usize = 400;
/// Each line takes this share of the other's pace, so that no stretch of either shrinks to a point.
const EVENING: f64 = 0.08;
/// The pairs are averaged over this many to either side.
const SMOOTHING: usize = 3;

/// Points of the old line in order, each with where it goes.
pub fn pairs(stretch: &Stretch) -> Vec<[Point; 2]> {
    let count = stretch.old.len().max(stretch.new.len()).clamp(2, MOST_POINTS);
    let [old, new] = [&stretch.old, &stretch.new].map(|points| Polyline::new(points.clone(), false).resampled(count));
    let before = |[row, column]: [usize; 2]| {
        let steps = [[1, 1], [1, 0], [0, 1]].into_iter();
        steps.filter_map(move |[up, left]| Some([row.checked_sub(up)?, column.checked_sub(left)?]))
    };
    let mut costs = vec![vec![0.0; count]; count];
    for cell @ [row, column] in (0..count * count).map(|index| [index / count, index % count]) {
        let least = before(cell).map(|[row, column]| costs[row][column]).reduce(f64::min).unwrap_or(0.0);
        costs[row][column] = least + old[row].distance(new[column]);
    }
    let cheapest = |&cell: &[usize; 2]| before(cell).min_by(|a, b| costs[a[0]][a[1]].total_cmp(&costs[b[0]][b[1]]));
    let mut cells = Vec::from_iter(std::iter::successors(Some([count - 1; 2]), cheapest));
    cells.reverse();

    let on = |line: &[Point], place: f64| {
        let index = (place as usize).min(count - 2);
        line[index].lerp(line[index + 1], place - index as f64)
    };
    let pair = |index: usize| {
        let reach = SMOOTHING.min(index).min(cells.len() - 1 - index);
        let near = &cells[index - reach..=index + reach];
        let [row, column] =
            [0, 1].map(|axis| near.iter().map(|cell| cell[axis] as f64).sum::<f64>() / near.len() as f64);
        [on(&old, row + EVENING * (column - row)), on(&new, column + EVENING * (row - column))]
    };
    (0..cells.len()).map(pair).collect()
}
