//! Draws one splash: its two halves, their drops, and the column between them.

use kurbo::{Affine, Circle, Point, Rect};

use super::column::Column;
use super::comma::Comma;
use super::flight::Flight;
use super::launch::Launch;
use super::paint::Coat;
use super::pattern::Pattern;
use super::surroundings::Surroundings;
use super::union::{Coverage, Union};
use super::{Half, beads, dressing, membrane};
use crate::look::cel::brush::Polygon;
use crate::look::cel::dials::Dials;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::scene::notes::sculpt::SplashPart;
use crate::take::impact::ImpactKind;

settings! {
    /// Lengths are in the launch's `detail`.
    SPLASH: SplashSettings {
        /// The step of the lattice that outlines are traced on. Thick liquid's is larger, which blunts it.
        step: f64 = 0.0062,
        thick_step: Lerp = Lerp(1.0, 1.5),
        /// In units.
        min_step: f64 = 1.2,
        /// How far inside its edge the far half's shade begins.
        shade_depth: Lerp = Lerp(0.011, 0.045),
        /// At full `rim`, how far the near half is lit from its edges as it turns to lace.
        lit_depth: f64 = 0.026,
        /// The middle tone lies away from the light by this fraction of those depths.
        core_shift: f64 = 0.5,
        /// By how thick it is: thick liquid has no lace to light.
        runny: Smoothstep = Smoothstep(0.6, 0.0),
        /// By how far it has torn.
        lacy: Smoothstep = Smoothstep(-0.3, 0.4),
        beading: Smoothstep = Smoothstep(0.4, 0.56),
        glinting: Smoothstep = Smoothstep(0.68, 0.88),
        /// A large head glints sooner, by this much for each unit of its radius.
        head_start: f64 = 9.0,
        /// The line ends this far above the foot, so that the sheet joins the surface.
        inked: Smoothstep = Smoothstep(0.012, 0.05),
        /// A streak of each tone on the column: from one side to another, with 1 towards the light, and from one height to another.
        column_shade: ([f64; 2], [f64; 2]) = ([-1.1, 0.5], [0.14, 0.95]),
        column_light: ([f64; 2], [f64; 2]) = ([0.75, -0.1], [0.1, 0.8]),
        /// A drop with a radius under this many units isn't drawn.
        min_radius: f64 = 0.7,
    }
}

/// One splash, from the back to the front.
#[derive(Default)]
pub struct Splash {
    pub far_drops: Coat,
    pub far: Coat,
    pub column: Coat,
    pub near: Coat,
    pub near_drops: Coat,
}

impl Splash {
    pub fn of(launch: &Launch, round: &Surroundings, dials: &Dials, world: Rect) -> Self {
        let unmoved = round.warp.whole(launch).about(launch.foot).inverse();
        let painter = Painter { launch, round, dials, world, unmoved };
        let ([far, far_drops], [near, near_drops]) =
            rayon::join(|| painter.half(Half::Far), || painter.half(Half::Near));
        Self { far_drops, far, column: painter.column().unwrap_or_default(), near, near_drops }
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.far_drops.merge(other.far_drops);
        self.far.merge(other.far);
        self.column.merge(other.column);
        self.near.merge(other.near);
        self.near_drops.merge(other.near_drops);
        self
    }
}

struct Painter<'a> {
    launch: &'a Launch,
    round: &'a Surroundings,
    dials: &'a Dials,
    world: Rect,
    /// Undoes a grab of the whole splash.
    unmoved: Affine,
}

impl Painter<'_> {
    fn step(&self) -> f64 {
        (SPLASH.step * SPLASH.thick_step.at(self.launch.thick) * self.launch.detail)
            .max(SPLASH.min_step * self.dials.unit)
    }

    /// How much of the line is drawn at `at`: none along the near side of a foot of that radius.
    fn inked(&self, at: Point, radius: f64) -> f64 {
        let (launch, from_foot) = (self.launch, self.unmoved * at - self.launch.foot);
        let aside = from_foot.dot(launch.across());
        let squash = if launch.impact.kind == ImpactKind::Surge { 0.0 } else { launch.perspective.squash };
        let ellipse = squash * (radius * radius - aside * aside).max(0.0).sqrt();
        let gap = (from_foot.dot(launch.up) - self.round.surface(aside) + ellipse).max(aside.abs() - radius);
        SPLASH.inked.at(gap / launch.detail)
    }

    /// The sheet, and the drops that have left it.
    fn half(&self, half: Half) -> [Coat; 2] {
        let Self { launch, dials, .. } = *self;
        let pattern = Pattern::of(launch, half);
        let flight = Flight::new(launch, half, &pattern, self.round);
        let (now, beads) = (flight.moment(launch.age()), beads::of(&flight, &pattern));
        let mut union = Union::default();
        membrane::add(&mut union, &flight, &pattern, now);
        beads.joined.iter().for_each(|comma| union.add(&comma.polygon()));

        let mut sheet = Coat::default();
        if let Some(coverage) = union.coverage(self.step(), SPLASH.shade_depth.0 * launch.detail, self.world) {
            let foot = flight.place(Point::new(1.0, 0.0), now).aside;
            sheet = Coat::of(self.round.warp.guided(half.into(), coverage.outlines(dials.unit)), launch, dials, |at| {
                self.inked(at, foot)
            });
            self.add_tones(&mut sheet, &coverage, half, &dressing::streaks(&flight, now, dials.flow_lines));
            let torn = membrane::torn(launch, launch.age());
            let glinting = |head: Circle| {
                let size = SPLASH.glinting.at(torn.max(launch.thick * launch.age().min(SPLASH.beading.1))
                    + SPLASH.head_start * head.radius / launch.detail);
                Circle::new(head.center, size * head.radius)
            };
            sheet.add_glints(beads.joined.iter().filter(|comma| comma.is_tail).map(Comma::head).map(glinting), dials);
        }
        let (collar, crest) = dressing::collar(&flight, now, dials);
        sheet.add_froth(collar, crest, dials);
        [sheet, self.drops(beads.free.into_iter().map(|(_, drop)| drop).collect())]
    }

    /// The far half is dark but for its edges, and the near half light at its edges. Both turn to plain fill as they bead.
    fn add_tones(&self, sheet: &mut Coat, coverage: &Coverage, half: Half, streaks: &[Polygon]) {
        let Self { launch, dials, .. } = *self;
        let torn = membrane::torn(launch, launch.age());
        let core = |depth: f64| {
            let depth = depth * launch.detail;
            coverage.core(depth, -dials.towards_light(launch.foot) * SPLASH.core_shift * depth)
        };
        match half {
            Half::Far if membrane::is_gone(launch) || launch.is_small() => {}
            Half::Far => {
                sheet.add_shade(&core(SPLASH.shade_depth.at(SPLASH.beading.at(torn).max(launch.thick))), dials);
                sheet.add_ribs(streaks, dials);
            }
            Half::Near => {
                let lit =
                    dials.rim * SPLASH.lacy.at(torn) * (1.0 - SPLASH.beading.at(torn)) * SPLASH.runny.at(launch.thick);
                if lit > 0.0 && !launch.is_small() {
                    sheet.add_lit_edge(&core(SPLASH.lit_depth * lit), dials);
                }
                sheet.add_streaks(streaks, dials);
            }
        }
    }

    fn drops(&self, mut drops: Vec<Comma>) -> Coat {
        drops.retain(|drop| drop.radius > SPLASH.min_radius * self.dials.unit);
        let mut coat = Coat::of(drops.iter().map(Comma::polygon).collect(), self.launch, self.dials, |_| 1.0);
        coat.add_glints(drops.iter().map(Comma::head), self.dials);
        coat
    }

    fn column(&self) -> Option<Coat> {
        let Self { launch, dials, .. } = *self;
        let column = Column::of(launch, self.round)?;
        let (mut union, drops) = (Union::default(), column.drops());
        column.stem().iter().for_each(|shape| union.add(shape));
        drops.iter().filter(|drop| drop.radius > 0.0).for_each(|drop| union.add(&drop.polygon()));
        let outlines = union.coverage(self.step(), 0.0, self.world)?.outlines(dials.unit);
        // From the side it may have moved off the axis, to the pool's own rebound.
        let foot = Lerp(column.foot_radius(), launch.rim_radius()).at(launch.perspective.side_on());
        let mut coat =
            Coat::of(self.round.warp.guided(SplashPart::Column, outlines), launch, dials, |at| self.inked(at, foot));
        coat.remove_shadow();
        let lit = dials.towards_light(launch.foot).dot(launch.across()).signum();
        let facing = |dial: f64, ([one, other], places): ([f64; 2], [f64; 2])| {
            ([lit * one, lit * Lerp(one, other).at(dial)], places)
        };
        coat.add_shade(&column.streaks(&[facing(dials.shadow, SPLASH.column_shade)]), dials);
        coat.add_streaks(&column.streaks(&[facing(dials.rim, SPLASH.column_light)]), dials);
        coat.add_glints(drops.iter().map(Comma::head), dials);
        Some(coat)
    }
}
