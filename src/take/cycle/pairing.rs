//! Finds which of the things at the start of a lap each thing at its end becomes.

use glam::Vec2;

use crate::geom::sites::extent;

/// Halves both clouds across their longer side until one of them has a single member, which keeps neighbours together.
/// Gives `meet` each such pair of groups. Neither is empty unless its whole cloud is.
pub fn pair_by_halves<T>(
    ends: &mut [T],
    starts: &mut [T],
    place: &impl Fn(&T) -> Vec2,
    meet: &mut impl FnMut(&[T], &[T]),
) {
    if ends.len() < 2 || starts.len() < 2 {
        return meet(ends, starts);
    }
    let (low, high) = extent(ends.iter().chain(&*starts).map(place));
    let axis = (high - low).max_position();
    let along = |one: &T, other: &T| place(one)[axis].total_cmp(&place(other)[axis]);
    let end_half = ends.len() / 2;
    let start_half = ((starts.len() * end_half + ends.len() / 2) / ends.len()).clamp(1, starts.len() - 1);
    ends.select_nth_unstable_by(end_half, along);
    starts.select_nth_unstable_by(start_half, along);
    pair_by_halves(&mut ends[..end_half], &mut starts[..start_half], place, meet);
    pair_by_halves(&mut ends[end_half..], &mut starts[start_half..], place, meet);
}
