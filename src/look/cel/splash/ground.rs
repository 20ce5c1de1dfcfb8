//! The surface that a splash stands on, as it is now. Seen from the side, a pool heaves under its splash, and the sheet,
//! the column and the drops that land must go with it.

use kurbo::{Point, Rect};

use super::crater::Infill;
use super::launch::Launch;
use crate::geom::field::{Field, Lattice};
use crate::look::solids::SolidShape;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Subject, position, velocity};
use crate::take::impact::ImpactKind;
use crate::take::record::Role;

settings! {
    GROUND: GroundSettings {
        /// It is sampled this many times in the splash's height, but no more finely than this many particles.
        samples: f64 = 22.0,
        min_spacings: f64 = 2.0,
        /// How far it is looked for: above the foot and below it in heights, and aside in the rim's radii.
        above: f64 = 0.4,
        below: f64 = 0.9,
        aside: f64 = 2.0,
        /// A factor on that height, by how small the splash is: it is as nothing to the waves that it stands on.
        small: Lerp = Lerp(1.0, 2.5),
        /// A cavity may go deeper, at this fraction of the impact's speed, down to this many heights.
        digging: f64 = 0.6,
        deepest: f64 = 2.4,
        /// Liquid in the air counts too unless it is falling in, by its upward speed over the impact's. A crater's lips are so.
        staying: Smoothstep = Smoothstep(-0.4, -0.15),
        /// How much of the way down a sample stops, by the fraction of it that is liquid.
        wet: Smoothstep = Smoothstep(0.15, 0.75),
        /// The same by its distance from a solid, in steps, and by its height in steps: a diver above the foot is no ground.
        solid: Smoothstep = Smoothstep(1.0, 0.3),
        low: Smoothstep = Smoothstep(1.5, 0.0),
        /// The widest solid that may be what struck, in the splash's widths.
        striker: f64 = 1.5,
        /// A pool's surface stands at most this many steps higher than it would with no air under it.
        hollow: f64 = 1.0,
        /// It is smoothed over this many samples either way.
        smoothing: usize = 2,
        /// A splash stands this many steps deep in it, to cover the surface's line.
        sunk: f64 = 0.4,
        /// By age, how much of a rise in it the splash follows.
        sunk_in: Smoothstep = Smoothstep(0.02, 0.6),
        /// The same by the distance from the axis, in widths.
        beside: Smoothstep = Smoothstep(0.3, 0.65),
        /// The sheet follows it less and less up to this height, in heights.
        reach: Smoothstep = Smoothstep(2.4, -0.6),
        /// It follows ground that falls away for this many heights. By how much further down that is, it can land on it.
        max_descent: f64 = 0.15,
        near: Smoothstep = Smoothstep(0.12, 0.0),
    }
}

settings! {
    CRATER: CraterSettings {
        /// Its near wall sinks as the sheet tears, by age, and ends by the distance from the axis over that to the lip.
        lasts: Smoothstep = Smoothstep(1.0, 0.5),
        reach: Smoothstep = Smoothstep(1.35, 0.95),
        /// The lips are looked for within this many of the rim's radii.
        lips: f64 = 1.4,
        /// It sags between the lips: its height as a fraction of theirs, from the axis out to them.
        lip: Lerp = Lerp(0.3, 1.0),
        /// It goes this many steps under the lowest air.
        tuck: f64 = 2.0,
        /// How strongly a peak is drawn to the highest place near it.
        sharpness: f64 = 30.0,
    }
}

settings! {
    CREST: CrestSettings {
        /// A wave may heave up this far under its fan, in heights.
        above: f64 = 0.8,
        /// The fan follows that less and less up to this height.
        reach: Smoothstep = Smoothstep(1.9, -0.9),
        /// A fan's root goes no more steeply than this, down from its middle or up.
        slopes: [f64; 2] = [-1.1, 0.9],
        /// By the slope from its middle: it doesn't flare out over a drop.
        flares: Smoothstep = Smoothstep(-1.7, -0.9),
        /// By the gap under its root, in heights.
        touching: Smoothstep = Smoothstep(0.1, 0.0),
    }
}

/// More samples across than this would show nothing more.
const MAX_COLUMNS: f64 = 160.0;

pub struct Ground {
    /// It is the top of a wave, under a fan.
    pub is_crest: bool,
    columns: Vec<Sounding>,
    /// How far a crater's two lips are to the right of the axis, and from 0 to 1 how far the crown still stands on them.
    lips: Option<([f64; 2], f64)>,
    /// How far the infill of an earlier crater has lifted its foot. Its soundings are measured from there.
    base: f64,
    /// From 0 to 1, how far all of the splash goes with it.
    rigid: f64,
    step: f64,
    height: f64,
}

/// Heights are above the splash's foot.
#[derive(Clone, Copy, Default)]
struct Sounding {
    aside: f64,
    /// Of the slice, and of what the splash stands on. They differ over the crater.
    surface: f64,
    stand: f64,
    /// From 0 to 1, whether there is any surface.
    support: f64,
    /// Of the liquid under it.
    thickness: f64,
    /// Of the lowest air, which may lie under an overhang.
    cavity: f64,
    /// Of the top and the bottom of what fills the crater in.
    infill: [f64; 2],
    /// How far the surface is under `stand`, past the edge of a ledge.
    drop_off: f64,
}

impl Ground {
    /// `None` where the splash stands on its own flat surface. The height is the mean depth at which a ray from above is
    /// stopped, which unlike the top particle varies smoothly. `infills` count as liquid.
    pub fn under(launch: &Launch, subject: &Subject, infills: &[Infill]) -> Option<Self> {
        let is_crest = launch.impact.kind == ImpactKind::Surge;
        // From above a pool is a level plane, but a wave still stands out of it.
        let shown = if is_crest { 1.0 } else { launch.perspective.side_on() };
        if launch.impact.is_placed {
            return None;
        }
        let depth_in_infill = |at: Point| infills.iter().filter_map(|it| it.depth(at)).fold(f64::MIN, f64::max);
        let base = depth_in_infill(launch.foot).max(0.0);
        let launch = &launch.raised(base);
        let height = launch.height * GROUND.small.at(launch.small);
        let span = GROUND.aside * launch.rim_radius().max(GROUND.min_spacings * subject.spacing());
        let step =
            (launch.height / GROUND.samples).max(GROUND.min_spacings * subject.spacing()).max(2.0 * span / MAX_COLUMNS);
        // In the splash's own frame: x to the right of the axis, and y down from the foot.
        let above = height * if is_crest { CREST.above } else { GROUND.above };
        let dug = if is_crest { 0.0 } else { GROUND.digging * launch.impact.speed * launch.impact.age };
        let area = Rect::new(-span, -above, span, dug.clamp(GROUND.below * height, GROUND.deepest * height));
        let lattice = Lattice::covering(area, step);
        let (mut liquid, bounds) = (Field::filled(lattice, 0.0), lattice.bounds());
        let (across, coverage) = (launch.across(), (subject.spacing() / step).powi(2) as f32);
        for particle in subject.now.liquid.particles.iter().filter(|particle| particle.role == Role::Free) {
            let from_foot = position(particle) - launch.foot;
            let at = Point::new(from_foot.dot(across), -from_foot.dot(launch.up));
            if bounds.contains(at) {
                let stays = GROUND.staying.at(velocity(particle).dot(launch.up) / launch.impact.speed) as f32;
                liquid.deposit(
                    at,
                    coverage * particle.shown_weight() * particle.landed.max(stays) * (1.0 - particle.thrown),
                );
            }
        }
        let on_canvas = |at: Point| launch.place(at.x, -at.y);
        for (value, node) in liquid.values.iter_mut().zip(lattice.nodes()).filter(|_| !infills.is_empty()) {
            *value = value.max((0.5 + depth_in_infill(on_canvas(node)) / step).clamp(0.0, 1.0) as f32);
        }
        let corners = [(bounds.x0, bounds.y0), (bounds.x1, bounds.y1), (bounds.x0, bounds.y1), (bounds.x1, bounds.y0)];
        let [a, b, c, d] = corners.map(|corner| on_canvas(corner.into()));
        let round = Lattice::covering(Rect::from_points(a, b).union(Rect::from_points(c, d)), step);
        // What is no wider than the splash, and moves, is what made it.
        let is_ground =
            |solid: &SolidShape| !solid.motion.moves || solid.bounds.width() > GROUND.striker * launch.width;
        let clearance = subject.solids.some_on(round, step, is_ground).clearance;

        let column = |column: usize| {
            let (mut passing, mut depth, mut thickness) = (1.0, 0.0, 0.0);
            let (mut open, mut deepest_air, mut deepest_wet) = (1.0, 0.0_f64, 0.0_f64);
            let (mut bed, mut held) = (0.0_f64, 0.0);
            for row in 0..lattice.height {
                let node = lattice.node(column, row);
                let wet = GROUND.wet.at(liquid.values[row * lattice.width + column].into());
                let solid =
                    GROUND.solid.at(f64::from(clearance.at(on_canvas(node))) / step) * GROUND.low.at(-node.y / step);
                thickness += wet * step;
                // Air reaches right down to a floor that lies between two samples.
                deepest_air = deepest_air.max((node.y + step * solid) * open * (1.0 - wet));
                deepest_wet = deepest_wet.max((node.y + step) * wet);
                (bed, held) = (bed.max((node.y + step) * wet * open), held + wet * open * step);
                open *= 1.0 - solid;
                let stopped = passing * wet.max(solid);
                (passing, depth) = (passing - stopped, depth + stopped * (node.y + (GROUND.sunk - 0.5) * step * wet));
            }
            // Under a cavity that is deeper than it looks, the splash goes down as far as it can.
            let unseen = if launch.impact.kind == ImpactKind::Splat { 0.0 } else { passing * area.y1 };
            // What only flies over a pool is no part of its surface.
            let settled = bed - held - GROUND.hollow * step;
            let depth = if launch.impact.kind == ImpactKind::Plunge { depth.max(settled) } else { depth };
            [-shown * (depth + unseen), 1.0 - passing, thickness, -deepest_air, -deepest_wet]
        };
        let mut found = Vec::from_iter((0..lattice.width).map(column));
        // Smoothing must not leave the foot of a steep cavity uncovered.
        let beside =
            |index: usize| index.saturating_sub(GROUND.smoothing)..(index + GROUND.smoothing + 1).min(lattice.width);
        let deepest = |index: usize| found[beside(index)].iter().map(|column| column[3]).fold(0.0, f64::min);
        // Air that has no liquid as deep on both sides of it is outside the pool.
        let walled = |side: &[[f64; 5]]| side.iter().map(|column| column[4]).fold(0.0, f64::min);
        let cavity = |index: usize| deepest(index).max(walled(&found[..=index])).max(walled(&found[index..]));
        let cavities = Vec::from_iter((0..lattice.width).map(cavity));
        found.iter_mut().zip(cavities).for_each(|(column, cavity)| column[3] = cavity);
        let smoothed = |index: usize| {
            let near = &found[beside(index)];
            [0, 1, 2, 3].map(|which| near.iter().map(|column| column[which]).sum::<f64>() / near.len() as f64)
        };
        let sounding = |index: usize| {
            let [surface, support, thickness, cavity] = smoothed(index);
            // What has yet to sink in is no ground, or the splash would sit on it like a hat.
            let aside = lattice.node(index, 0).x;
            // A splat's own puddle is beside it, and would bend its foot.
            let is_splat = launch.impact.kind == ImpactKind::Splat;
            let beside = if is_splat { 0.0 } else { GROUND.beside.at(aside.abs() / launch.width) };
            let followed = GROUND.sunk_in.at(launch.age()).max(beside);
            let stand = surface.min(above * if is_crest { followed.sqrt() } else { followed });
            Sounding { aside, surface, stand, support, thickness, cavity, ..Sounding::default() }
        };
        let columns = (0..found.len()).map(sounding).collect();
        let mut ground = Self { columns, is_crest, lips: None, base, rigid: launch.small, step, height };
        if !is_crest {
            ground.level_off(launch);
        }
        if launch.impact.kind == ImpactKind::Plunge && !launch.is_small() {
            ground.bridge_crater(launch);
        }
        Some(ground)
    }

    /// Whether any of its crater is still hidden by the pool in front.
    pub fn has_crater(launch: &Launch) -> bool {
        let is_dug = launch.impact.kind == ImpactKind::Plunge && launch.impact.depth == 0.0 && !launch.is_small();
        is_dug && launch.is_shown() && launch.perspective.side_on() * CRATER.lasts.at(launch.age()) > 0.0
    }

    /// For each column, the height to which the ground round it would hold liquid.
    fn brims(&self) -> Vec<f64> {
        let highest = |so_far: &mut f64, column: &Sounding| {
            *so_far = so_far.max(column.stand);
            Some(*so_far)
        };
        let from_right = Vec::from_iter(self.columns.iter().rev().scan(f64::MIN, highest));
        let from_left = self.columns.iter().scan(f64::MIN, highest);
        from_left.zip(from_right.into_iter().rev()).map(|(left, right)| left.min(right)).collect()
    }

    /// Past the edge of a ledge there is nothing to stand on, and the splash flies on level.
    fn level_off(&mut self, launch: &Launch) {
        let brims = match launch.impact.kind {
            ImpactKind::Plunge => self.brims(),
            _ => self.columns.iter().map(|column| column.stand).collect(),
        };
        let lowest = brims.iter().copied().fold(f64::MIN, f64::max).min(0.0) - GROUND.max_descent * self.height;
        for (column, brim) in self.columns.iter_mut().zip(brims) {
            column.drop_off = (lowest - brim).max(0.0);
            column.stand += column.drop_off;
            column.support *= GROUND.near.at(column.drop_off / self.height);
        }
    }

    /// The crown stands on the pool in front of its crater.
    fn bridge_crater(&mut self, launch: &Launch) {
        let lasting = CRATER.lasts.at(launch.age()) * (1.0 - launch.dissolved);
        let (span, brims) = (CRATER.lips * launch.rim_radius(), self.brims());
        let lips = [-1.0, 1.0].map(|side| self.peak(0.5 * side * span, 0.5 * span, side));
        for (column, lip) in self.columns.iter_mut().zip(brims) {
            let out = column.aside / lips[usize::from(column.aside > 0.0)];
            let top = lip.min(CRATER.lip.at(out.powi(2).min(1.0)) * lip);
            let (bridged, bottom) = (lasting * CRATER.reach.at(out), column.surface.min(column.cavity));
            let level = Lerp(column.stand, top).at(bridged);
            column.stand = column.stand.max(level);
            // As it fades it sinks under the lowest air, so that the pool is then as it was.
            let faded = 1.0 - bridged * launch.perspective.side_on() * GROUND.near.at(column.drop_off / self.height);
            column.infill = [Lerp(level, bottom).at(faded * faded), bottom];
        }
        self.lips = Some((lips, lasting));
    }

    /// Each stretch of the crater that is hidden: for each of its columns, the distance to the right of the axis, and
    /// the heights of its top and of its bottom, which is just inside the slice's liquid.
    pub fn infill(&self) -> impl Iterator<Item = Vec<[f64; 3]>> {
        let filled = |&Sounding { aside, infill: [top, bottom], thickness, .. }: &Sounding| {
            [aside, top, bottom - (CRATER.tuck * self.step).min(thickness + 0.5 * (top - bottom))]
        };
        let is_filled = |column: &Sounding| column.infill[0] > column.infill[1];
        let runs = self.columns.chunk_by(move |one, other| is_filled(one) || is_filled(other));
        runs.filter(|run| run.len() > 2).map(move |run| run.iter().map(filled).collect())
    }

    fn at(&self, aside: f64, value: fn(&Sounding) -> f64) -> f64 {
        let place = ((aside - self.columns[0].aside) / self.step).clamp(0.0, (self.columns.len() - 1) as f64);
        let left = (place as usize).min(self.columns.len() - 2);
        Lerp(value(&self.columns[left]), value(&self.columns[left + 1])).at(place - left as f64)
    }

    /// The height of what a splash stands on, `aside` of its axis.
    pub fn stand(&self, aside: f64) -> f64 {
        self.base + self.at(aside, |column| column.stand)
    }

    /// How much further than `stand` a drop can fall there.
    pub fn drop_off(&self, aside: f64) -> f64 {
        self.at(aside, |column| column.drop_off)
    }

    /// What is added to the height of a place there. A fan overhangs its crest, so it goes with the middle.
    pub fn lift(&self, aside: f64, height: f64) -> f64 {
        let (aside, reach) = if self.is_crest { (0.0, CREST.reach) } else { (aside, GROUND.reach) };
        let followed = Lerp(reach.at(height.max(0.0) / self.height) / reach.at(0.0), 1.0).at(self.rigid);
        self.base + (self.stand(aside) - self.base) * followed
    }

    /// How much higher a fan's root is there than at its middle.
    pub fn drape(&self, aside: f64) -> f64 {
        let [down, up] = CREST.slopes.map(|slope| slope * aside.abs());
        (self.stand(aside) - self.stand(0.0)).clamp(down, up)
    }

    /// From 0 to 1, whether a fan's root has something to flare into there.
    pub fn footing_beside(&self, aside: f64) -> f64 {
        CREST.flares.at((self.stand(aside) - self.stand(0.0)) / (aside.abs() + self.step))
    }

    /// From 0 to 1, whether a fan's root lies on anything there.
    pub fn contact(&self, aside: f64) -> f64 {
        CREST.touching.at((self.stand(0.0) + self.drape(aside) - self.stand(aside)) / self.height)
    }

    /// 0 where a drop would find nothing to land on.
    pub fn support(&self, aside: f64) -> f64 {
        self.at(aside, |column| column.support)
    }

    /// The same for a whole foot of that radius, which needs only something to hold on to.
    pub fn footing(&self, radius: f64) -> f64 {
        let within = |column: &Sounding| column.support * Smoothstep(2.0 * radius, radius).at(column.aside.abs());
        // It may span a cavity that is deeper than it looks.
        let (left, right) = self.columns.split_at(self.columns.len() / 2);
        let [left, right] = [left, right].map(|side| side.iter().map(|column| column.support).fold(0.0, f64::max));
        self.columns.iter().map(within).fold(left.min(right), f64::max)
    }

    /// How far to the right of the axis the pool's own rebound is, if it is within about `reach`.
    pub fn mound(&self, reach: f64) -> f64 {
        self.peak(0.0, reach, 0.0)
    }

    /// Where the surface is highest within about `reach` of `near`, on `side` of the axis unless that is 0. It is a
    /// weighted mean, which moves smoothly.
    fn peak(&self, near: f64, reach: f64, side: f64) -> f64 {
        let weight = |column: &Sounding| {
            libm::exp(CRATER.sharpness * column.surface / self.height - ((column.aside - near) / reach).powi(2))
        };
        let columns = self.columns.iter().filter(|column| column.aside * side >= 0.0);
        let start = (near * f64::MIN_POSITIVE, f64::MIN_POSITIVE);
        let (moment, total) = columns.fold(start, |sums, it| (sums.0 + weight(it) * it.aside, sums.1 + weight(it)));
        moment / total
    }

    /// How much further out than `radius` the root of a crown must be to stand on the crater's lips, at `side` from -1 on
    /// the left to 1 on the right.
    pub fn short_of_lips(&self, radius: f64, side: f64) -> f64 {
        let short = |([left, right], lasting): ([f64; 2], f64)| {
            lasting * (Lerp(-left, right).at(0.5 + 0.5 * side) - radius).max(0.0)
        };
        self.lips.map_or(0.0, short)
    }
}
