//! Splash sheets: the third dimension that a flat simulation lacks.
//!
//! A sheet is part of a cone of water that an impact throws. It opens, scoops into fingers, tears into lace and beads
//! into drops. All of that is a closed-form function of the impact and its age, so nothing can pop, slow motion is exact,
//! and any frame can be drawn alone.
//!
//! [`Launch`] sizes it. `pattern` says where it will tear, `membrane` and `beads` how far it has, and `flight` where each
//! point of it is drawn. `union` joins the pieces into outlines, and `paint` colours them.

mod beads;
mod column;
mod comma;
mod dressing;
mod flight;
mod launch;
mod membrane;
mod paint;
mod pattern;
mod union;
mod walls;

use kurbo::{Circle, Point, Rect};
use rayon::prelude::*;

use super::dials::Dials;
use super::pixels;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Layer, Subject};
use crate::scene::style::Style;
use comma::Comma;
use flight::Flight;
pub use launch::Launch;
use paint::Coat;
use pattern::Pattern;
use union::Union;
use walls::Walls;

settings! {
    /// Lengths are in the launch's `detail`.
    SPLASH: SplashSettings {
        /// The step of the lattice that outlines are traced on. Thick liquid's is larger, which blunts it.
        step: f64 = 0.0062,
        thick_step: Lerp = Lerp(1.0, 1.5),
        /// How far inside its edge the far half's shade begins.
        shade_depth: Lerp = Lerp(0.011, 0.045),
        /// At full `rim`, how far the near half is lit from its edges as it turns to lace.
        lit_depth: f64 = 0.026,
        /// The middle tone lies away from the light by this fraction of those depths.
        core_shift: f64 = 0.5,
        /// By how far it has torn.
        lacy: Smoothstep = Smoothstep(-0.3, 0.4),
        beading: Smoothstep = Smoothstep(0.5, 0.68),
        glinting: Smoothstep = Smoothstep(0.75, 0.95),
        /// A large head glints sooner, by this much for each unit of its radius.
        head_start: f64 = 9.0,
        /// A splash lower than this many units shares its layers with others, and passes through solids.
        small: f64 = 70.0,
        /// The line ends this far above the foot, so that the sheet joins the surface.
        inked: Smoothstep = Smoothstep(0.012, 0.05),
        /// A drop with a radius under this many units isn't drawn.
        min_radius: f64 = 0.7,
    }
}

/// A sheet is drawn in two halves, with the solids and the simulated liquid between them.
#[derive(Clone, Copy, PartialEq)]
enum Half {
    Far,
    Near,
}

impl Half {
    const BOTH: [Self; 2] = [Self::Far, Self::Near];
}

/// One splash, from the back to the front.
#[derive(Default)]
struct Splash {
    far_drops: Coat,
    far: Coat,
    column: Coat,
    near: Coat,
    near_drops: Coat,
}

/// The layers of a material's splashes: those behind the simulated slice, and those in front of it.
pub fn draw(subject: &Subject, style: &Style) -> [Vec<Layer>; 2] {
    let dials = Dials::of(style, subject);
    let launch = |impact| Launch::of(&impact, subject.scene, subject.frame);
    let impacts = subject.now.impacts.iter().filter(|impact| impact.material == subject.material);
    let mut launches: Vec<Launch> = impacts.copied().map(launch).collect();
    launches.extend(Vec::from_iter(launches.iter().flat_map(Launch::landings).map(launch)));
    launches.retain(Launch::is_shown);
    launches.sort_by(|one, other| one.impact.depth.total_cmp(&other.impact.depth).then(one.seed.cmp(&other.seed)));

    let is_small = |launch: &Launch| launch.natural().height < SPLASH.small * dials.unit;
    let splash = |launch: &Launch| {
        let meets_solids = !is_small(launch) && launch.impact.depth == 0.0;
        let walls = meets_solids.then(|| Walls::round(launch, subject.solids)).flatten();
        Splash::of(launch, walls.as_ref(), &dials, subject.scene.world_bounds())
    };
    let side = |launch: &Launch| launch.impact.depth.partial_cmp(&0.0);
    let groups =
        Vec::from_iter(launches.chunk_by(|one, other| is_small(one) && is_small(other) && side(one) == side(other)));
    let drawn: Vec<Splash> = groups
        .par_iter()
        .map(|group| {
            let each: Vec<Splash> = group.par_iter().map(splash).collect();
            each.into_iter().reduce(Splash::merged).unwrap_or_default()
        })
        .collect();

    let mut stacks = [Vec::new(), Vec::new()];
    for (group, splash) in groups.iter().zip(drawn) {
        let depth = group[0].impact.depth;
        let [back, front] = [depth > 0.0, depth >= 0.0].map(usize::from);
        stacks[back].extend(splash.far_drops.layers("far splash drops", true, style));
        stacks[back].extend(splash.far.layers("far splash", false, style));
        stacks[front].extend(splash.column.layers("splash column", false, style));
        stacks[front].extend(splash.near.layers("near splash", false, style));
        stacks[front].extend(splash.near_drops.layers("near splash drops", true, style));
    }
    stacks.map(|layers| match dials.pixel {
        Some(side) => {
            layers.into_par_iter().map(|layer| pixels::pixelate(layer, side, subject.scene.world_bounds())).collect()
        }
        None => layers,
    })
}

impl Splash {
    fn of(launch: &Launch, walls: Option<&Walls>, dials: &Dials, world: Rect) -> Self {
        let painter = Painter { launch, walls, dials, world };
        let ([far, far_drops], [near, near_drops]) =
            rayon::join(|| painter.half(Half::Far), || painter.half(Half::Near));
        Self { far_drops, far, column: painter.column(), near, near_drops }
    }

    fn merged(mut self, other: Self) -> Self {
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
    walls: Option<&'a Walls>,
    dials: &'a Dials,
    world: Rect,
}

impl Painter<'_> {
    fn step(&self) -> f64 {
        SPLASH.step * SPLASH.thick_step.at(self.launch.thick) * self.launch.detail
    }

    /// How much of the line is drawn at `at`: none along the near side of a foot of that radius.
    fn inked(&self, at: Point, radius: f64) -> f64 {
        let (launch, from_foot) = (self.launch, at - self.launch.foot);
        let aside = from_foot.dot(launch.across());
        let ellipse = launch.perspective.squash * (radius * radius - aside * aside).max(0.0).sqrt();
        let gap = (from_foot.dot(launch.up) + ellipse).abs().max(aside.abs() - radius);
        SPLASH.inked.at(gap / launch.detail)
    }

    /// The sheet, and the drops that have left it.
    fn half(&self, half: Half) -> [Coat; 2] {
        let Self { launch, dials, .. } = *self;
        let pattern = Pattern::of(launch, half);
        let flight = Flight::new(launch, half, &pattern, self.walls);
        let (now, beads) = (flight.moment(launch.age()), beads::of(&flight, &pattern));
        let mut union = Union::default();
        membrane::add(&mut union, &flight, &pattern, now);
        beads.joined.iter().for_each(|comma| union.add(&comma.polygon()));

        let mut sheet = Coat::default();
        if let Some(coverage) = union.coverage(self.step(), SPLASH.shade_depth.0 * launch.detail, self.world) {
            let foot = flight.place(Point::new(1.0, 0.0), now).aside;
            sheet = Coat::of(&coverage.outlines(), launch, dials, |at| self.inked(at, foot));
            let (torn, streaks) =
                (membrane::torn(launch, launch.age()), dressing::streaks(&flight, now, dials.flow_lines));
            let depth = match half {
                Half::Far => SPLASH.shade_depth.at(SPLASH.beading.at(torn)),
                Half::Near => SPLASH.lit_depth * dials.rim * SPLASH.lacy.at(torn) * (1.0 - SPLASH.beading.at(torn)),
            };
            let core = |away: f64| {
                coverage.core(depth * launch.detail, dials.towards_light(launch.foot) * -away * depth * launch.detail)
            };
            match half {
                Half::Far if !membrane::is_gone(launch) => {
                    sheet.add_shade(&core(SPLASH.core_shift), dials);
                    sheet.add_ribs(&streaks, dials);
                }
                Half::Far => {}
                Half::Near => {
                    if depth > 0.0 {
                        sheet.add_lit_edge(&core(SPLASH.core_shift), dials);
                    }
                    sheet.add_streaks(&streaks, dials);
                }
            }
            let glinting = |comma: &Comma| {
                Circle::new(
                    comma.head().center,
                    comma.radius * SPLASH.glinting.at(torn + SPLASH.head_start * comma.radius / launch.detail),
                )
            };
            sheet.add_glints(beads.joined.iter().filter(|comma| comma.is_tail).map(glinting), dials);
        }
        let (collar, crest) = dressing::collar(&flight, now, dials);
        sheet.add_froth(collar, crest, dials);
        [sheet, self.drops(beads.free.into_iter().map(|(_, drop)| drop).collect())]
    }

    fn drops(&self, mut drops: Vec<Comma>) -> Coat {
        drops.retain(|drop| drop.radius > SPLASH.min_radius * self.dials.unit);
        let mut coat = Coat::of(&Vec::from_iter(drops.iter().map(Comma::polygon)), self.launch, self.dials, |_| 1.0);
        coat.add_glints(drops.iter().map(Comma::head), self.dials);
        coat
    }

    fn column(&self) -> Coat {
        let (stems, drops) = column::shapes(self.launch, self.walls);
        let mut union = Union::default();
        stems
            .into_iter()
            .chain(drops.iter().filter(|drop| drop.radius > 0.0).map(Comma::polygon))
            .for_each(|shape| union.add(&shape));
        let Some(coverage) = union.coverage(self.step(), 0.0, self.world) else { return Coat::default() };
        let mut coat =
            Coat::of(&coverage.outlines(), self.launch, self.dials, |at| self.inked(at, 0.5 * self.launch.width));
        coat.add_glints(drops.iter().map(Comma::head), self.dials);
        coat
    }
}
