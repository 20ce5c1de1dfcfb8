//! How far inside each tone of some strands each node of a lattice is. It is found tile by tile, from only the pieces
//! of strands that matter there.

use glam::Vec2;
use rayon::prelude::*;

use super::strands::{Knot, Strand};
use super::{Dials, TONES};
use crate::geom::ease::smoothstep_between;
use crate::geom::field::{Field, Lattice};
use crate::look::tuning::settings;

const SIDE: usize = 8;
const NODES: usize = SIDE * SIDE;
/// The value where there is nothing near.
const FAR: f32 = -1e4;

settings! {
    /// Lengths are in scales.
    NESTING: Nesting {
        /// The least rim that each tone leaves round the next.
        rim: f32 = 0.07,
        /// Two flames are apart in depth if nothing lies within the first number between them. One passes over the
        /// other more and more from the second number to the third.
        apart: [f32; 3] = [1.5, 6.0, 10.0],
        /// How far each tone of a flame draws back from one that passes over it.
        shadow: [f32; TONES] = [0.17, 0.34, 0.52, 0.7],
    }
}

type Tile = [f32; NODES];

/// The hull of two knots' discs.
struct Cone<'a> {
    strand: &'a Strand,
    from: Knot,
    heading: Vec2,
    length: f32,
    /// How much its radius grows for each length along it, and the tangent of the angle of its side.
    slope: f32,
    lean: f32,
    depths: [f32; 2],
}

impl<'a> Cone<'a> {
    fn new(strand: &'a Strand, from: Knot, to: Knot) -> Self {
        let (heading, length) = ((to.at - from.at).normalize_or(Vec2::X), from.at.distance(to.at).max(1e-4));
        let slope = (to.radius - from.radius) / length;
        let depths = [from.depth.min(to.depth), from.depth.max(to.depth)];
        Self { strand, from, heading, length, slope, lean: slope / (1.0 - slope * slope).max(1e-6).sqrt(), depths }
    }

    /// How far along it and to its side a point is.
    #[inline(always)]
    fn own(&self, x: f32, y: f32) -> (f32, f32) {
        let (x, y) = (x - self.from.at.x, y - self.from.at.y);
        (x * self.heading.x + y * self.heading.y, (y * self.heading.x - x * self.heading.y).abs())
    }

    /// Whether its side, rather than one of its ends, is nearest to any point within `reach` of `at`.
    fn is_abreast(&self, at: Vec2, reach: f32) -> bool {
        let ((along, across), reach) = (self.own(at.x, at.y), reach * (1.0 + self.lean.abs()));
        (-reach..self.length + reach).contains(&(along + across * self.lean))
    }

    /// How far inside it a point is.
    #[inline(always)]
    fn at(&self, x: f32, y: f32) -> f32 {
        let (along, across) = self.own(x, y);
        let nearest = -larger(-larger(along + across * self.lean, 0.0), -self.length);
        self.from.radius + self.slope * nearest - ((along - nearest).powi(2) + across * across).sqrt()
    }
}

/// Unlike `f32::max`, it is one vector instruction.
#[inline(always)]
fn larger(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

/// The quadratic smooth maximum (Quilez 2013).
#[inline(always)]
fn blended(one: f32, other: f32, fillet: f32) -> f32 {
    let near = larger(fillet - (one - other).abs(), 0.0);
    larger(one, other) + near * near * (0.25 / fillet)
}

/// A cone that matters in a tile, with its value at the centre.
type Near<'a> = (&'a Cone<'a>, f32);

/// `strands` are in order of tone, and those of each tone in order of beds, tongues and gaps. `scale` is their usual one.
pub fn tones(strands: &[Strand], lattice: Lattice, scale: f32, dials: &Dials) -> [Field; TONES] {
    let cones = Vec::from_iter(strands.iter().flat_map(|strand @ Strand { knots, is_bed, .. }| {
        let widened = move |&knot: &Knot| Knot { radius: knot.radius + 0.5 * lattice.step as f32 * knot.hair, ..knot };
        let pairs = knots.iter().zip(&knots[usize::from(!is_bed)..]);
        pairs.map(move |(from, to)| Cone::new(strand, widened(from), widened(to)))
    }));
    let (origin, step) = (Vec2::new(lattice.node(0, 0).x as f32, lattice.node(0, 0).y as f32), lattice.step as f32);
    let (side, middle) = (step * SIDE as f32, 0.5 * step * (SIDE - 1) as f32);
    let (corner, columns) = (middle * std::f32::consts::SQRT_2, lattice.width.div_ceil(SIDE));

    let offsets: [Tile; 2] = [1, SIDE].map(|stride| std::array::from_fn(|node| step * (node / stride % SIDE) as f32));

    let mut fields = [(); TONES].map(|()| Field::filled(lattice, FAR));
    let [a, b, c, d] = fields.each_mut().map(|field| field.values.par_chunks_mut(SIDE * lattice.width));
    let mut rows = vec![Vec::new(); lattice.height.div_ceil(SIDE)];
    for cone in &cones {
        let reach = corner + cone.strand.margin();
        let radius = cone.from.radius + (cone.slope * cone.length).max(0.0) + reach;
        let ends = [cone.from.at, cone.from.at + cone.heading * cone.length].map(|end| end - origin - middle);
        let first = ((ends[0].min(ends[1]) - radius) / side).ceil().as_uvec2();
        let end = ((ends[0].max(ends[1]) + radius) / side + 1.0).as_uvec2();
        let span = first.x as usize..(end.x as usize).min(columns);
        rows.iter_mut()
            .take(end.y as usize)
            .skip(first.y as usize)
            .for_each(|row| row.push((cone, span.clone(), reach)));
    }
    (a, b, c, d, rows).into_par_iter().enumerate().for_each(|(row, (a, b, c, d, cones))| {
        let (mut bands, mut tiles) = ([a, b, c, d], vec![Vec::<Near>::new(); columns]);
        let first = |column: usize| origin + side * Vec2::new(column as f32, row as f32);
        for (cone, span, reach) in cones {
            for column in span {
                let value = cone.at(first(column).x + middle, first(column).y + middle);
                tiles[column].extend((value > -reach).then_some((cone, value)));
            }
        }
        for (column, near) in tiles.iter().enumerate().filter(|(_, near)| !near.is_empty()) {
            let nodes = Nodes {
                x: shifted(offsets[0], first(column).x),
                y: shifted(offsets[1], first(column).y),
                corner,
                centre: first(column) + middle,
                scale,
                line: dials.line,
                shadow: if is_layered(near) { dials.line + NESTING.shadow[TONES - 1] * scale } else { 0.0 },
            };
            for (band, tile) in bands.iter_mut().zip(nodes.stacked(near)) {
                for (line, values) in band.chunks_mut(lattice.width).zip(tile.chunks(SIDE)) {
                    let count = SIDE.min(lattice.width - column * SIDE);
                    line[column * SIDE..][..count].copy_from_slice(&values[..count]);
                }
            }
        }
    });
    fields
}

/// The nodes of one tile.
struct Nodes {
    x: Tile,
    y: Tile,
    /// How far the furthest is from the centre.
    corner: f32,
    centre: Vec2,
    scale: f32,
    /// The width of the ink line.
    line: f32,
    /// How far from a flame its shadow on another may reach.
    shadow: f32,
}

impl Nodes {
    /// The tones, with flames that are far apart in depth one over the other.
    fn stacked(&self, near: &[Near]) -> [Tile; TONES] {
        let Some([floor, ceiling]) = is_layered(near).then(|| widest_break(near)).flatten() else {
            return self.merged(near);
        };
        let (under, over): (Vec<Near>, Vec<Near>) = near.iter().partition(|(cone, _)| cone.depths[1] <= floor);
        let (below, above, scale) = (self.stacked(&under), self.stacked(&over), over[0].0.strand.scale.min(self.scale));
        let mut shares = [1.0; NODES];
        if ceiling - floor < NESTING.apart[2] {
            let (low, high) = (self.depths(&under), self.depths(&over));
            (0..NODES)
                .for_each(|it| shares[it] = smoothstep_between(NESTING.apart[1], NESTING.apart[2], high[it] - low[it]));
        }
        let merged = shares.iter().any(|&share| share < 1.0).then(|| self.merged(near));
        let casting = Vec::from_iter(over.iter().filter(|(cone, _)| cone.strand.casts_shadow).copied());
        let cover = if casting.is_empty() { [FAR; NODES] } else { self.tone(&casting) };
        let mut tiles = below;
        for (tone, tile) in tiles.iter_mut().enumerate() {
            let clearance = 0.5 * self.line + scale * NESTING.shadow[tone];
            for node in 0..NODES {
                let stacked = larger(above[tone][node], -larger(-tile[node], cover[node] + clearance));
                let merged = merged.as_ref().map_or(stacked, |tiles| tiles[tone][node]);
                tile[node] = merged + (stacked - merged) * shares[node];
            }
        }
        tiles
    }

    /// The mean depth of the cones round each node.
    fn depths(&self, near: &[Near]) -> Tile {
        let (mut sums, mut weights) = ([0.0; NODES], [0.0; NODES]);
        for (cone, _) in near.iter().filter(|(cone, _)| cone.strand.tone == 0 || near[0].0.strand.tone > 0) {
            for node in 0..NODES {
                let weight = larger(cone.at(self.x[node], self.y[node]) + cone.strand.fillet, 1e-3);
                (sums[node], weights[node]) = (sums[node] + weight * cone.depths[0], weights[node] + weight);
            }
        }
        (0..NODES).for_each(|node| sums[node] /= weights[node]);
        sums
    }

    /// The tones of flames that run together, each inside the one before.
    fn merged(&self, near: &[Near]) -> [Tile; TONES] {
        let mut tiles = [[FAR; NODES]; TONES];
        for near in near.chunk_by(|one, other| one.0.strand.tone == other.0.strand.tone) {
            let (tone, scale) = (near[0].0.strand.tone, self.scale);
            tiles[tone] = self.tone(near);
            if let Some(outer) = tone.checked_sub(1).map(|outer| tiles[outer]) {
                let rim = NESTING.rim * scale + if tone == 1 { 0.5 * self.line } else { 0.0 };
                for node in 0..NODES {
                    tiles[tone][node] = -blended(-tiles[tone][node], rim - outer[node], 1.5 * rim);
                }
            }
        }
        tiles
    }

    fn tone(&self, near: &[Near]) -> Tile {
        let best = near.iter().filter(|it| !it.0.strand.is_gap).map(|it| it.1).fold(FAR, larger);
        // Far from its edge, all that matters of a tone is which side of it a tile is on.
        let (tone, scale) = (near[0].0.strand.tone, self.scale);
        let depth = near.iter().filter(|it| it.0.strand.is_gap).fold(best, |depth, gap| depth.min(-gap.1));
        let outside = 0.4 * widest_fillet(near) + if tone == 0 { self.shadow } else { 0.0 };
        let inside = if tone + 1 < TONES { self.line + 3.0 * NESTING.rim * scale } else { 0.0 };
        if !(-outside - 1.3 * self.corner..inside + 1.3 * self.corner).contains(&depth) {
            return [depth; NODES];
        }
        let mut tile = [FAR; NODES];
        for cones in near.chunk_by(|one, other| one.0.strand.key == other.0.strand.key) {
            let (is_gap, fillet, mut own) = (cones[0].0.strand.is_gap, widest_fillet(cones), [FAR; NODES]);
            let least = if is_gap { FAR } else { best - fillet };
            let least = cones.iter().map(|it| it.1).fold(least, larger) - 2.0 * self.corner;
            if cones.iter().all(|(_, value)| *value <= least) {
                continue;
            }
            for (index, &(cone, value)) in cones.iter().enumerate().filter(|(_, it)| it.1 > least) {
                let is_peak = cones[index.saturating_sub(1)..].iter().take(3).all(|it| it.1 <= value);
                if !(is_peak || cone.strand.is_bed || cone.is_abreast(self.centre, self.corner)) {
                    continue;
                }
                (0..NODES).for_each(|node| own[node] = larger(own[node], cone.at(self.x[node], self.y[node])));
            }
            let sign = if is_gap { -1.0 } else { 1.0 };
            (0..NODES).for_each(|node| tile[node] = sign * blended(sign * tile[node], own[node], fillet));
        }
        tile
    }
}

fn shifted(mut tile: Tile, by: f32) -> Tile {
    tile.iter_mut().for_each(|value| *value += by);
    tile
}

fn widest_fillet(near: &[Near]) -> f32 {
    near.iter().map(|it| it.0.strand.fillet).fold(0.0, larger)
}

/// Whether any cone that casts a shadow is far above another.
fn is_layered(near: &[Near]) -> bool {
    let low = near.iter().map(|(cone, _)| cone.depths[1]).fold(f32::MAX, f32::min);
    near.iter().any(|(cone, _)| cone.strand.casts_shadow && cone.depths[0] - low >= NESTING.apart[1])
}

/// The widest range of depth that lies between cones, if any parts them.
fn widest_break(near: &[Near]) -> Option<[f32; 2]> {
    let mut depths = Vec::from_iter(near.iter().map(|(cone, _)| cone.depths));
    depths.sort_unstable_by(|one, other| one[0].total_cmp(&other[0]));
    let (mut reached, mut widest) = (depths[0][1], (NESTING.apart[0], None));
    for [from, to] in depths {
        if from - reached > widest.0 {
            widest = (from - reached, Some([reached, from]));
        }
        reached = reached.max(to);
    }
    widest.1
}
