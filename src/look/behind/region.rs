//! The cut between the liquid behind the character and that in front. It crosses a body of liquid only where the two
//! sides meet in it, and never crosses a drop.

use kurbo::{BezPath, Circle, Line, ParamCurveNearest, Point, Rect, Shape};

use super::Behind;
use crate::gas::Marker;
use crate::geom::field::{Field, Lattice};
use crate::geom::polyline::Polyline;
use crate::geom::sites::bounds_of;
use crate::geom::{contour, fit};
use crate::look::corrected_gas::survey;
use crate::look::{Layer, Mark, Pass, Subject, position};
use crate::take::record::Particle;

/// The blur that closes the gaps between particles, in spacings.
const BLUR: f64 = 1.6;
/// In the blur's deviations: the lattice's step, the margin that goes with a drop, and about the distance over which
/// the blurred cover rises from 0 to 1.
const STEPS_PER_SIGMA: f64 = 1.4;
const DROP_MARGIN: f64 = 0.7;
const EDGE_WIDTH: f32 = 4.0;
/// How far the cut may stray when curves are fitted to it, in steps, and a drop's outline when it is flattened, in
/// pixels.
const TOLERANCE: f64 = 0.1;
const DROP_TOLERANCE: f64 = 0.5;
/// A body of liquid ends, ink line and all, where its blurred cover falls to this.
const EDGE: f32 = 0.2;
/// In fractions of the canvas: how far a mark may lie from any particle, how far a torn edge reaches from its body, and
/// the side of the square that the smallest body would fill.
const REACH: f64 = 0.06;
const TEAR_REACH: f64 = 0.025;
const SMALLEST_BODY: f64 = 0.025;
/// Keeps the lattice in bounds where particles are tiny and far apart.
const MAX_STEPS: f64 = 1024.0;

/// The liquid on one side of the character.
struct SideCover {
    cover: Field,
    /// The same blurred, and less the pieces too small to be a body.
    bodies: Field,
    to_particle: Vec<f32>,
    to_body: Vec<f32>,
}

impl SideCover {
    fn new(cover: Field, sigma: f64, area: Rect, smallest_body: f64) -> Self {
        let mut bodies = cover.clone();
        bodies.blur(sigma, &Field::from_fn(cover.lattice, |node| f32::from(area.contains(node))));
        remove_islands(&mut bodies, smallest_body);
        Self { to_particle: distances(&cover, 0.0), to_body: distances(&bodies, EDGE), cover, bodies }
    }
}

impl Behind<'_> {
    /// A shape round all that `layers` show of the liquid and the gas behind. Where bodies overlap, the one in front
    /// wins. Spray that lies on a body goes with that body.
    pub(in crate::look) fn region(
        &self,
        subject: &Subject,
        particles: &[Particle],
        layers: &[Layer],
    ) -> Option<BezPath> {
        let (scene, spacing, discs) = (subject.scene, subject.now.liquid.spacing, self.gas_discs(subject));
        let liquid = particles.iter().filter(|particle| self.has(particle.trail));
        let liquid = liquid.map(|one| Rect::from_origin_size(position(one), (0.0, 0.0)));
        let gas = discs.iter().filter(|it| it.1).map(|(disc, _)| disc.bounding_box().inset(disc.radius));
        let bounds = liquid.chain(gas).reduce(|a, b| a.union(b))?;
        let (sigma, canvas) = (BLUR * f64::from(spacing), scene.canvas.bounds().size().max_side());
        let (reach, smallest_body) = (REACH * canvas + 2.0 * sigma, (SMALLEST_BODY * canvas).powi(2));
        let area = bounds.inset(reach);
        let lattice = Lattice::covering(area, (sigma / STEPS_PER_SIGMA).max(area.size().max_side() / MAX_STEPS));

        let mut covers = [(); 2].map(|()| Field::filled(lattice, 0.0));
        let (coverage, inner) = ((spacing / lattice.step as f32).powi(2), area.inset(-lattice.step));
        for particle in particles.iter().filter(|particle| inner.contains(position(particle))) {
            covers[usize::from(self.has(particle.trail))].deposit(position(particle), coverage * particle.weight);
        }
        for (disc, is_behind) in discs {
            let disc = Circle::new(disc.center, disc.radius.max(lattice.step));
            let nodes = lattice.nodes_in(disc.bounding_box()).filter(|it| disc.contains(it.1) && inner.contains(it.1));
            nodes.for_each(|(index, _)| covers[usize::from(is_behind)].values[index] = 1.0);
        }
        let ([front, back], side) = (covers, |cover| SideCover::new(cover, sigma, area, smallest_body));
        let (front, back) = rayon::join(|| side(front), || side(back));

        // In pixels, and positive behind the character.
        let in_the_air =
            |index: usize| match front.to_body[index].min(back.to_body[index]) < (TEAR_REACH * canvas) as f32 {
                true => front.to_body[index] - back.to_body[index],
                false => front.to_particle[index].min(reach as f32) - back.to_particle[index],
            };
        let mut depth = Field { lattice, values: (0..front.cover.values.len()).map(in_the_air).collect() };
        for shape in small_shapes(layers, smallest_body) {
            keep_whole(&mut depth, &shape, [&front.cover, &back.cover], DROP_MARGIN * sigma);
        }
        let inside = |side: &SideCover, index: usize| (side.bodies.values[index] - EDGE) * EDGE_WIDTH * sigma as f32;
        for (index, depth) in depth.values.iter_mut().enumerate() {
            *depth = depth.max(inside(&back, index)).min(-inside(&front, index));
        }

        let mut region = BezPath::new();
        for line in contour::trace(&depth, 0.0) {
            let points: Vec<Point> = line.iter().map(|crossing| crossing.at).collect();
            fit::add_loop(&mut region, &points, TOLERANCE * lattice.step);
        }
        Some(region)
    }

    /// About what is drawn for each marker, and whether it is behind.
    fn gas_discs(&self, &Subject { scene, frame, corrected, now, .. }: &Subject) -> Vec<(Circle, bool)> {
        let disc = |marker: &Marker| {
            let Circle { center, radius } = survey::disc(scene, frame, marker)?;
            Some((
                Circle::new(corrected.sculpted.gas.of(marker.material).point(center), radius),
                self.has(marker.trail),
            ))
        };
        if self.0.is_empty() { Vec::new() } else { now.gas.markers.iter().filter_map(disc).collect() }
    }
}

/// The drops and islands that are drawn, the largest last, so that a drop overrules its own glint.
fn small_shapes(layers: &[Layer], largest: f64) -> Vec<Polyline> {
    let mut shapes = Vec::new();
    for layer in layers.iter().filter(|layer| matches!(layer.pass, Pass::Fill | Pass::Drops)) {
        let fills =
            layer.marks.iter().filter_map(|mark| if let Mark::Fill { shape, .. } = mark { Some(shape) } else { None });
        for line in fills.flat_map(|shape| Polyline::flatten_within(shape, DROP_TOLERANCE)) {
            // A fill's holes run the other way round.
            let area = contour::area(&line.points);
            if area.abs() < largest && (area > 0.0 || layer.pass == Pass::Drops) {
                shapes.push((area.abs(), line));
            }
        }
    }
    shapes.sort_by(|a, b| a.0.total_cmp(&b.0));
    shapes.into_iter().map(|(_, line)| line).collect()
}

/// Gives all of `shape`, and `margin` round it, to the side that has more liquid there.
fn keep_whole(depth: &mut Field, shape: &Polyline, [front, back]: [&Field; 2], margin: f64) {
    let (bounds, curves) = (bounds_of([shape]), shape.to_curves());
    let within = |(index, node): (usize, Point)| {
        let gaps = shape.segments().map(|(a, b)| Line::new(a, b).nearest(node, 0.0).distance_sq);
        let gap = gaps.fold(f64::MAX, f64::min).sqrt();
        (index, (margin + if curves.contains(node) { gap } else { -gap }) as f32)
    };
    let nodes: Vec<(usize, f32)> =
        depth.lattice.nodes_in(bounds.inset(margin + depth.lattice.step)).map(within).collect();
    let held = nodes.iter().filter(|(_, within)| *within > 0.0);
    let lead: f32 = held.map(|&(index, _)| back.values[index] - front.values[index]).sum();
    // A drop that is flung off a torn edge has no particle of its own.
    let is_behind = if lead == 0.0 { depth.at(bounds.center()) > 0.0 } else { lead > 0.0 };
    for (index, within) in nodes {
        let old = depth.values[index];
        depth.values[index] = if is_behind { old.max(within) } else { old.min(-within) };
    }
}

/// Flattens each piece that is above `EDGE` over less than `area`.
fn remove_islands(cover: &mut Field, area: f64) {
    let (width, least) = (cover.lattice.width, (area / cover.lattice.step.powi(2)) as usize);
    let mut unseen: Vec<bool> = cover.values.iter().map(|&cover| cover > EDGE).collect();
    for seed in 0..unseen.len() {
        let (mut island, mut done) = (Vec::from_iter(std::mem::take(&mut unseen[seed]).then_some(seed)), 0);
        while let Some(&here) = island.get(done) {
            let beside = [here.wrapping_sub(width), here.wrapping_sub(1), here + 1, here + width];
            island.extend(beside.into_iter().filter(|&next| unseen.get_mut(next).is_some_and(std::mem::take)));
            done += 1;
        }
        if island.len() < least {
            island.into_iter().for_each(|index| cover.values[index] = 0.0);
        }
    }
}

/// From each node to the nearest whose cover is over `level`, by a chamfer sweep each way (Borgefors 1986).
fn distances(cover: &Field, level: f32) -> Vec<f32> {
    let (width, step) = (cover.lattice.width, cover.lattice.step as f32);
    let mut gaps: Vec<f32> = cover.values.iter().map(|&cover| if cover > level { 0.0 } else { 1e9 }).collect();
    let diagonal = std::f32::consts::SQRT_2 * step;
    let least = |one: f32, other: f32| if one < other { one } else { other };
    for _ in 0..2 {
        for start in (width..gaps.len()).step_by(width) {
            let (above, row) = gaps[start - width..start + width].split_at_mut(width);
            for (gap, above) in row[1..].iter_mut().zip(above.windows(3)) {
                *gap = least(least(*gap, above[1] + step), least(above[0], above[2]) + diagonal);
            }
            // Only this part has to go node by node.
            let mut last = f32::MAX;
            for gap in row {
                last = least(*gap, last + step);
                *gap = last;
            }
        }
        gaps.reverse();
    }
    gaps
}
