//! Painted foam: one lobed mass along the stroke, which opens into lace as it goes.

use kurbo::{Point, Rect, Vec2};

use crate::geom::random::{chance, mix};
use crate::look::cel::brush::Polygon;
use crate::look::cel::dials::{Dials, noise};
use crate::look::cel::relief::{Capsule, Relief};
use crate::look::painted::{PaintedStroke, rubbed};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Lengths are in the brush's radii.
    MASS: MassSettings {
        /// By the stroke's weight.
        grown: Smoothstep = Smoothstep(0.0, 0.9),
        /// The radius of the band, and the distance between its discs.
        radius: f64 = 0.62,
        gap: f64 = 0.3,
        /// Factors on the band and its lobes: by the distance from an end of a long stroke, and by chance, over this length.
        from_end: Smoothstep = Smoothstep(-1.7, 2.6),
        swell: f64 = 0.24,
        swell_length: f64 = 2.3,
        /// The distance between the lobes on one side, and how far each strays as a fraction of that.
        lobe_gap: f64 = 1.55,
        stray: f64 = 0.36,
        /// At random: how far out a lobe's end lies, and its radius there.
        reach: Lerp = Lerp(0.15, 0.72),
        lobe: Lerp = Lerp(0.56, 0.33),
        /// A factor on its reach, from the lower side to the upper.
        hanging: Lerp = Lerp(1.0, 0.45),
        /// It trails behind its root by this much of its reach.
        trail: f64 = 0.7,
        /// The wash is this much wider all round, and lies this much lower.
        wash: f64 = 0.04,
        wash_drop: f64 = 0.11,
        /// The radii of what is rubbed out of the wash, and of the white.
        rubbing: [f64; 2] = [0.9, 1.05],
        /// The step of the lattice that it is traced on, in units, unless that is more than this fraction of the radius.
        step: f64 = 2.4,
        max_step: f64 = 0.12,
    }
}

settings! {
    /// What is rubbed out has a scalloped edge, as if holes had run together. Lengths are in its radii.
    BITES: BiteSettings {
        /// The radius of the band that joins them.
        band: f64 = 0.72,
        /// They take turns on its two sides: the distance between them, how far out they reach, and their radii at random.
        gap: f64 = 0.55,
        reach: f64 = 1.2,
        radius: Lerp = Lerp(0.36, 0.75),
    }
}

settings! {
    /// Oval holes, in rows along the stroke.
    LACE: LaceSettings {
        /// Between two holes along a row and between two rows, and how far each strays as a fraction of that.
        spacing: [f64; 2] = [66.0, 25.0],
        stray: f64 = 0.38,
        /// The most rows on each side.
        most_rows: f64 = 12.0,
        /// Its radius across the stroke, as a fraction of the rows' spacing: at random, and at most.
        radius: Lerp = Lerp(-0.14, 0.58),
        max_radius: f64 = 0.66,
        /// What is added to that at the lower edge, and once the foam has gone.
        lower: f64 = 0.16,
        opening: f64 = 0.6,
        /// It is this many times as long.
        length: f64 = 2.1,
        /// A hole in the wash is this fraction of the spacing narrower.
        wash: f64 = 0.085,
    }
}

/// The pale wash, and the white that lies on it.
pub fn foam(stroke: &PaintedStroke, dials: &Dials, world: Rect) -> [Vec<Polygon>; 2] {
    let size = MASS.grown.at(stroke.weight);
    let Some(empty) = relief(stroke, dials, world).filter(|_| size > 0.0) else { return Default::default() };
    let (mut wash, mut white) = (empty.clone(), empty);
    for shape in mass(stroke, size.sqrt(), dials) {
        let margin = stroke.radius * Smoothstep(0.0, MASS.lobe.1 * stroke.radius).at(shape.radii[1]);
        let ends = shape.ends.map(|at| at - dials.up() * MASS.wash_drop * margin);
        wash.add(&Capsule { ends, radii: shape.radii.map(|radius| radius + MASS.wash * margin) });
        white.add(&shape);
    }
    open_lace(stroke, size, dials, [&mut wash, &mut white]);
    [wash.outlines(), white.outlines()]
}

/// Where a stroke has rubbed out the wash, and where the white.
pub fn clearings(stroke: &PaintedStroke, dials: &Dials, world: Rect) -> [Vec<Polygon>; 2] {
    MASS.rubbing.map(|radii| {
        let Some(mut relief) = relief(stroke, dials, world) else { return Vec::new() };
        let radius = radii * stroke.radius * rubbed(stroke.weight);
        let bite = |step: usize| {
            let (key, along) = (mix(stroke.key, step as u64), step as f64 * BITES.gap * stroke.radius);
            let (size, side) = (BITES.radius.at(chance(key, 0)), if step.is_multiple_of(2) { 1.0 } else { -1.0 });
            let radius = radius * stroke.hold(along);
            Capsule { ends: [stroke.place(along, side * (BITES.reach - size) * radius); 2], radii: [size * radius; 2] }
        };
        let bites = (0..=(stroke.length / (BITES.gap * stroke.radius)) as usize).map(bite);
        band(stroke, |along| BITES.band * radius * stroke.hold(along))
            .chain(bites)
            .for_each(|shape| relief.add(&shape));
        relief.outlines()
    })
}

fn relief(stroke: &PaintedStroke, dials: &Dials, world: Rect) -> Option<Relief> {
    let step = (MASS.step * dials.unit).min(MASS.max_step * stroke.radius).max(0.25 * MASS.step * dials.unit);
    let area = stroke.bounds().inset(MASS.lobe.0 * stroke.radius).intersect(world);
    (area.area() > 0.0).then(|| Relief::over(area, step))
}

/// Along the stroke, with the `radius` that is given for each place.
fn band(stroke: &PaintedStroke, radius: impl Fn(f64) -> f64) -> impl Iterator<Item = Capsule> {
    let gap = MASS.gap * stroke.radius;
    (0..=(stroke.length / gap) as usize).map(move |step| {
        let ends = [step, step + 1].map(|step| (step as f64 * gap).min(stroke.length));
        Capsule { ends: ends.map(|along| stroke.place(along, 0.0)), radii: ends.map(&radius) }
    })
}

/// The band and its lobes, at this fraction of their width.
fn mass(stroke: &PaintedStroke, size: f64, dials: &Dials) -> Vec<Capsule> {
    let (radius, length) = (stroke.radius, stroke.length);
    let width = |along: f64| {
        let swell = 1.0 + MASS.swell * noise(stroke.key, Point::new(along, 0.0), MASS.swell_length * radius);
        let shaped = swell * MASS.from_end.at(along.min(length - along).max(0.0) / radius);
        radius * size * stroke.hold(along) * Lerp(1.0, shaped).at((0.25 * length / radius).min(1.0))
    };
    let lobe = |(step, side): (usize, f64)| {
        let key = mix(stroke.key, 2 * step as u64 + u64::from(side > 0.0));
        let along =
            (step as f64 + 0.25 * side + Lerp(-MASS.stray, MASS.stray).at(chance(key, 0))) * MASS.lobe_gap * radius;
        let (long, root) = (chance(key, 1), along.clamp(0.0, length));
        let upper = 0.5 + 0.5 * side * stroke.heading(root).turn_90().dot(dials.up());
        let (width, reach) = (width(root), MASS.reach.at(long) * MASS.hanging.at(upper));
        let end = (along - MASS.trail * reach * width).clamp(-0.4 * width, length + 0.4 * width);
        Capsule {
            ends: [stroke.place(root, 0.0), stroke.place(end, side * reach * width)],
            radii: [MASS.lobe.0 * width, MASS.lobe.at(long) * width],
        }
    };
    let lobes = (0..=(length / (MASS.lobe_gap * radius)) as usize + 1).flat_map(|step| [(step, -1.0), (step, 1.0)]);
    let shapes = band(stroke, |along| MASS.radius * width(along)).chain(lobes.map(lobe));
    shapes.filter(|shape| shape.radii[0].max(shape.radii[1]) > 0.0).collect()
}

fn open_lace(stroke: &PaintedStroke, size: f64, dials: &Dials, [wash, white]: [&mut Relief; 2]) {
    let scale = (dials.unit * stroke.size).max(stroke.radius / (LACE.most_rows * LACE.spacing[1]));
    let [gap, spacing] = LACE.spacing.map(|spacing| spacing * scale);
    let (rows, columns) =
        ((stroke.radius / spacing + LACE.stray) as i64, ((stroke.length + 2.0 * stroke.radius) / gap) as i64);
    for (row, column) in (-rows..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let key = mix(mix(!stroke.key, row as u64), column as u64);
        let stray = |which| Lerp(-LACE.stray, LACE.stray).at(chance(key, which));
        let along = gap * (column as f64 + 0.5 * (row & 1) as f64 + stray(0)) - stroke.radius;
        let (aside, heading) = (spacing * (row as f64 + stray(1)), stroke.heading(along));
        let lower = -heading.turn_90().dot(dials.up()) * aside / stroke.radius;
        let open = LACE.radius.at(chance(key, 2)) + LACE.lower * lower + LACE.opening * (1.0 - size);
        let (centre, radius) =
            (stroke.place(along, aside * size.sqrt()), spacing * open.min(LACE.max_radius) * size.sqrt().sqrt());
        pierce(white, centre, heading, radius);
        pierce(wash, centre, heading, radius - LACE.wash * spacing);
    }
}

fn pierce(Relief(field): &mut Relief, centre: Point, heading: Vec2, radius: f64) {
    let reach = LACE.length * (radius + 2.0 * field.lattice.step);
    if radius > -field.lattice.step {
        for (index, node) in field.lattice.nodes_in(Rect::from_points(centre, centre).inset(reach)) {
            let (along, across) = ((node - centre).dot(heading) / LACE.length, (node - centre).cross(heading));
            field.values[index] = field.values[index].min(((along * along + across * across).sqrt() - radius) as f32);
        }
    }
}
