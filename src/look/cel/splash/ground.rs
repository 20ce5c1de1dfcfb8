//! The surface that a splash stands on, as it is now. Seen from the side, a pool heaves under its splash, and the sheet,
//! the column and the drops that land must go with it.

use kurbo::{Point, Rect};

use super::launch::Launch;
use crate::geom::field::{Field, Lattice};
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Subject, position};
use crate::take::impact::ImpactKind;

settings! {
    GROUND: GroundSettings {
        /// It is sampled this many times in the splash's height, but no more finely than this many particles.
        samples: f64 = 22.0,
        min_spacings: f64 = 2.0,
        /// How far it is looked for: above the foot and below it in heights, and aside in the rim's radii.
        above: f64 = 0.4,
        below: f64 = 0.55,
        aside: f64 = 2.0,
        /// How much of the way down a sample stops, by the fraction of it that is liquid.
        wet: Smoothstep = Smoothstep(0.15, 0.75),
        /// The same by its distance from a solid, in steps, and by its height in steps: a diver above the foot is no ground.
        solid: Smoothstep = Smoothstep(1.0, 0.3),
        low: Smoothstep = Smoothstep(1.5, 0.0),
        /// It is smoothed over this many samples either way.
        smoothing: usize = 2,
        /// A splash stands this many steps deep in it, to cover the surface's line.
        sunk: f64 = 0.4,
        /// The sheet follows it less and less up to this height, in heights.
        reach: Smoothstep = Smoothstep(1.0, -0.25),
    }
}

/// More samples across than this would show nothing more.
const MAX_COLUMNS: f64 = 160.0;

pub struct Ground {
    /// For each column: how far the surface is above the foot, and from 0 to 1 whether there is one at all.
    columns: Vec<[f64; 2]>,
    /// From the axis to the first column, and between two.
    first: f64,
    step: f64,
    height: f64,
}

impl Ground {
    /// `None` where the splash stands on its own flat surface. The height is the mean depth at which a ray from above is
    /// stopped, which unlike the top particle varies smoothly.
    pub fn under(launch: &Launch, subject: &Subject) -> Option<Self> {
        let shown = launch.perspective.side_on();
        if shown == 0.0 || launch.impact.kind == ImpactKind::Surge || launch.impact.is_placed {
            return None;
        }
        let (height, span) = (launch.height, GROUND.aside * launch.rim_radius());
        let step = (height / GROUND.samples).max(GROUND.min_spacings * subject.spacing()).max(2.0 * span / MAX_COLUMNS);
        // In the splash's own frame: x to the right of the axis, and y down from the foot.
        let area = Rect::new(-span, -GROUND.above * height, span, GROUND.below * height);
        let lattice = Lattice::covering(area, step);
        let (mut liquid, bounds) = (Field::filled(lattice, 0.0), lattice.bounds());
        let (across, coverage) = (launch.across(), (subject.spacing() / step).powi(2) as f32);
        for particle in &subject.now.liquid.particles {
            let from_foot = position(particle) - launch.foot;
            let at = Point::new(from_foot.dot(across), -from_foot.dot(launch.up));
            if bounds.contains(at) {
                liquid.deposit(at, coverage * particle.shown_weight() * particle.landed * (1.0 - particle.thrown));
            }
        }
        let on_canvas = |at: Point| launch.foot + across * at.x - launch.up * at.y;
        let corners = [(bounds.x0, bounds.y0), (bounds.x1, bounds.y1), (bounds.x0, bounds.y1), (bounds.x1, bounds.y0)];
        let [a, b, c, d] = corners.map(|corner| on_canvas(corner.into()));
        let round = Lattice::covering(Rect::from_points(a, b).union(Rect::from_points(c, d)), step);
        let clearance = subject.solids.on(round, step).clearance;

        let column = |column: usize| {
            let (mut passing, mut depth) = (1.0, 0.0);
            for row in 0..lattice.height {
                let node = lattice.node(column, row);
                let wet = GROUND.wet.at(liquid.values[row * lattice.width + column].into());
                let solid =
                    GROUND.solid.at(f64::from(clearance.at(on_canvas(node))) / step) * GROUND.low.at(-node.y / step);
                let stopped = passing * wet.max(solid);
                (passing, depth) = (passing - stopped, depth + stopped * (node.y + (GROUND.sunk - 0.5) * step * wet));
            }
            // Under a cavity that is deeper than it looks, the splash goes down as far as it can.
            let is_plunge = launch.impact.kind == ImpactKind::Plunge;
            [-shown * (depth + if is_plunge { passing * area.y1 } else { 0.0 }), 1.0 - passing * shown]
        };
        let found = Vec::from_iter((0..lattice.width).map(column));
        let smoothed = |index: usize| {
            let near = &found[index.saturating_sub(GROUND.smoothing)..(index + GROUND.smoothing + 1).min(found.len())];
            [0, 1].map(|which| near.iter().map(|column| column[which]).sum::<f64>() / near.len() as f64)
        };
        Some(Self { columns: (0..found.len()).map(smoothed).collect(), first: lattice.node(0, 0).x, step, height })
    }

    fn at(&self, aside: f64, which: usize) -> f64 {
        let place = ((aside - self.first) / self.step).clamp(0.0, (self.columns.len() - 1) as f64);
        let left = (place as usize).min(self.columns.len() - 2);
        Lerp(self.columns[left][which], self.columns[left + 1][which]).at(place - left as f64)
    }

    /// What is added to the height of a place that is `aside` of the axis.
    pub fn lift(&self, aside: f64, height: f64) -> f64 {
        self.at(aside, 0) * GROUND.reach.at(height / self.height) / GROUND.reach.at(0.0)
    }

    /// 0 where a drop would find nothing to land on.
    pub fn support(&self, aside: f64) -> f64 {
        self.at(aside, 1)
    }
}
