//! The column that rebounds from a crown's crater (Worthington 1908), and the drops that it sheds.

use std::f64::consts::TAU;

use kurbo::Point;

use super::comma::Comma;
use super::launch::Launch;
use super::surroundings::Surroundings;
use crate::geom::ease::smoothstep;
use crate::geom::random::chance;
use crate::look::cel::brush::{self, Polygon};
use crate::look::corrected::Moved;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::scene::notes::sculpt::SplashPart;
use crate::scene::notes::splash::DropSet;
use crate::take::impact::{Impact, ImpactKind};

settings! {
    COLUMN: ColumnSettings {
        /// When it starts and ends, in the splash's lives.
        span: [f64; 2] = [0.76, 1.95],
        /// In the splash's heights, at random. A slanting blow, thick liquid and a raindrop give less.
        height: Lerp = Lerp(0.68, 0.95),
        upright: Smoothstep = Smoothstep(1.0, 0.2),
        thick: Lerp = Lerp(1.0, 0.6),
        small: Lerp = Lerp(1.0, 0.6),
        /// In the splash's widths. It is kept between these fractions of its own height.
        radius: f64 = 0.12,
        slenderness: [f64; 2] = [0.045, 0.062],
        /// A factor on that, at random: a slim jet, or a stout one.
        build: Lerp = Lerp(0.7, 1.3),
        small_radius: Lerp = Lerp(1.0, 2.2),
        /// How far it may go to meet the pool's own rebound, in the splash's widths.
        drift: f64 = 0.8,
        /// A later blow smothers it if it is this fraction as wide, and no further off than this fraction of both widths.
        smothering: f64 = 0.4,
        /// How far its top bends aside: by chance, and against the splash's lean.
        sway: Lerp = Lerp(-0.26, 0.26),
        lean: f64 = -0.3,
    }
}

settings! {
    /// Times are fractions of the column's life, places run from 0 at the foot to 1 at the top, and radii are in its own.
    STEM: StemSettings {
        grown: Smoothstep = Smoothstep(0.0, 0.14),
        /// It thins under its head until that parts, and has sunk by the second time.
        parting: f64 = 0.33,
        sunk: f64 = 0.82,
        /// The radius of its neck as it thins, and where the neck is.
        neck: Lerp = Lerp(0.9, 0.1),
        neck_place: Smoothstep = Smoothstep(0.4, 0.92),
        /// By how far it has sunk: its top recoils by this fraction, rounds off, and at last goes.
        recoiling: Smoothstep = Smoothstep(0.0, 0.25),
        recoil: f64 = 0.25,
        rounding: Smoothstep = Smoothstep(0.0, 0.35),
        going: Smoothstep = Smoothstep(1.0, 0.6),
        /// Its foot's radius, and the height in which that flare dies away.
        foot: f64 = 4.2,
        flare: f64 = 0.2,
        /// Even from the side, it ends in an ellipse at least this round.
        squash: f64 = 0.2,
        /// From the side, it starts this far under the surface.
        root: f64 = 0.025,
        /// The swellings that run up each side: how deep, how many, how fast, and how far the two sides are out of step.
        ripple: Lerp = Lerp(0.12, 0.42),
        ripples: Lerp = Lerp(1.7, 2.6),
        climb: f64 = 1.5,
        stagger: f64 = 0.16,
        points: usize = 28,
    }
}

settings! {
    HEAD: HeadSettings {
        radius: f64 = 1.35,
        /// By its height in radii, as it leaves the surface and goes back in.
        clear: Smoothstep = Smoothstep(-0.2, 2.2),
        /// When its underside meets the surface again.
        touches: f64 = 0.975,
        /// Its tail in radii, pointing down as it parts and up as it falls, and the times over which each comes or goes.
        tails: [f64; 2] = [-3.2, 2.6],
        parted: Smoothstep = Smoothstep(0.52, 0.28),
        falling: Smoothstep = Smoothstep(0.55, 0.95),
        /// The small drop that the neck leaves: its radius, when it swells, and how far it lies from the stem to the head.
        satellite: f64 = 0.45,
        swelling: Smoothstep = Smoothstep(0.33, 0.43),
        between: f64 = 0.5,
        satellite_falls: Smoothstep = Smoothstep(0.95, 0.72),
    }
}

pub struct Column<'a> {
    launch: &'a Launch,
    round: &'a Surroundings,
    /// From 0 to 1.
    time: f64,
    height: f64,
    radius: f64,
    sway: f64,
    /// From the splash's axis to its foot.
    aside: f64,
}

/// The height of something thrown up at time 0, which is back at 1.
fn arc(time: f64) -> f64 {
    4.0 * time * (1.0 - time)
}

impl<'a> Column<'a> {
    /// Its two drops are numbered after all those of the sheet.
    pub const FIRST_DROP: usize = DropSet::CAPACITY;

    /// `None` unless a crown rebounds now.
    pub fn of(launch: &'a Launch, round: &'a Surroundings) -> Option<Self> {
        Self::at_any_time(launch, round).filter(|column| (0.0..1.0).contains(&column.time))
    }

    /// The impact of its head, once that has fallen back.
    pub fn landing(launch: &Launch) -> Option<Impact> {
        let round = Surroundings::default();
        let column = Column::at_any_time(launch, &round).filter(|column| column.time > HEAD.touches)?;
        let age = Lerp(COLUMN.span[0], COLUMN.span[1]).at(HEAD.touches);
        Some(launch.landing(!launch.seed, age, HEAD.radius * column.radius, [0.0; 2]))
    }

    /// Whether `other` struck the foot of `launch` after it did, but before its column could rise.
    pub fn is_smothered_by(launch: &Launch, other: &Impact) -> bool {
        let (own, later) = (&launch.impact, launch.impact.age - other.age);
        let apart = Point::new(own.at[0], own.at[1]).distance(Point::new(other.at[0], other.at[1]));
        !own.is_placed
            && !other.is_placed
            && later > 0.0
            && later < COLUMN.span[0] * launch.life
            && apart < COLUMN.smothering * (own.width + other.width)
            && other.width > COLUMN.smothering * own.width
    }

    fn at_any_time(launch: &'a Launch, round: &'a Surroundings) -> Option<Self> {
        let time = (launch.age() - COLUMN.span[0]) / (COLUMN.span[1] - COLUMN.span[0]);
        // From the side, the mound that a thick pool heaves up is all the rebound that it has.
        let in_slice = if launch.impact.is_placed { 0.0 } else { launch.perspective.side_on() };
        let height = launch.height
            * COLUMN.height.at(chance(launch.seed, 2))
            * COLUMN.upright.at(launch.lean.abs())
            * COLUMN.thick.at(launch.thick)
            * COLUMN.small.at(launch.small)
            * (1.0 - launch.thick * in_slice)
            * launch.down.dot(-launch.up).max(0.0);
        let [thinnest, thickest] = COLUMN.slenderness.map(|fraction| fraction * height);
        let radius = (COLUMN.radius * launch.width).clamp(thinnest, thickest)
            * COLUMN.build.at(chance(launch.seed, 8))
            * COLUMN.small_radius.at(launch.small.max(launch.thick));
        let sway = COLUMN.sway.at(chance(launch.seed, 3)) + COLUMN.lean * launch.lean;
        let rebounds = launch.impact.kind == ImpactKind::Plunge && height > 0.0 && !launch.is_smothered;
        let aside =
            round.ground.as_ref().filter(|_| rebounds).map_or(0.0, |ground| ground.mound(COLUMN.drift * launch.width));
        rebounds.then_some(Self { aside, launch, round, time, height, radius: radius * (1.0 - launch.dissolved), sway })
    }

    /// `up` is in its heights.
    fn place(&self, aside: f64, up: f64) -> Point {
        let (aside, up) = self.round.fit(self.aside + aside + self.sway * self.height * up * up, up * self.height);
        self.launch.place(aside, up)
    }

    /// From 0 as the head parts to 1 when the stem has gone.
    fn sunk(&self) -> f64 {
        ((self.time - STEM.parting) / (STEM.sunk - STEM.parting)).clamp(0.0, 1.0)
    }

    fn top(&self) -> f64 {
        arc(self.time.min(STEM.parting))
            * (1.0 - STEM.recoil * STEM.recoiling.at(self.sunk()))
            * (1.0 - self.sunk().powi(2))
    }

    fn stem_radius(&self) -> f64 {
        self.radius * STEM.grown.at(self.time) * STEM.going.at(self.sunk())
    }

    pub fn foot_radius(&self) -> f64 {
        STEM.foot * self.stem_radius()
    }

    /// What sculpts have made of a point, which `place` gives for the column at any time.
    fn moved(&self, place: impl Fn(&Self) -> Point) -> Moved {
        let life = self.launch.life * (COLUMN.span[1] - COLUMN.span[0]);
        let then = |seconds: f64| Self { time: (self.time + seconds / life).clamp(0.0, 1.0), ..*self };
        self.round.warp.moved(SplashPart::Column, |seconds| place(&then(seconds)))
    }

    pub fn on_stem(&self, t: f64, side: f64) -> Point {
        self.unsculpted(t, side) + self.moved(|column| column.unsculpted(t, side)).by
    }

    /// The point of the stem at `t` from its foot, and `side` from -1 on its left edge to 1 on its right.
    fn unsculpted(&self, t: f64, side: f64) -> Point {
        let phase =
            STEM.ripples.at(chance(self.launch.seed, 4)) * t - STEM.climb * self.time + chance(self.launch.seed, 5);
        let swelling =
            1.0 + STEM.ripple.at(chance(self.launch.seed, 9)) * libm::sin(TAU * (phase + STEM.stagger * side));
        let necked = Lerp(1.0, STEM.neck.at(smoothstep(self.time / STEM.parting))).at(STEM.neck_place.at(t));
        let profile = Lerp(necked, (1.0 - t.powi(6)).sqrt()).at(STEM.rounding.at(self.sunk()));
        let half = Lerp(profile * swelling, STEM.foot).at(libm::exp(-t / STEM.flare) * (1.0 - t));
        let root = STEM.root * self.launch.perspective.side_on() * STEM.grown.at(self.time) * (1.0 - t).powi(8);
        self.place(side * half * self.stem_radius(), t * self.top() - root)
    }

    /// The stem, and the ellipse that it stands on.
    pub fn stem(&self) -> [Polygon; 2] {
        let places = (0..=STEM.points).map(|step| smoothstep(step as f64 / STEM.points as f64));
        let (launch, foot) = (self.launch, self.foot_radius());
        [
            brush::between(places.map(|t| [-1.0, 1.0].map(|side| self.on_stem(t, side)))),
            brush::oval(
                self.on_stem(0.0, -1.0).midpoint(self.on_stem(0.0, 1.0)),
                launch.across() * foot,
                foot * launch.perspective.squash.max(STEM.squash),
            ),
        ]
    }

    /// Slivers up the stem that swell in the middle, each between two sides and two places.
    pub fn streaks(&self, slivers: &[([f64; 2], [f64; 2])]) -> Vec<Polygon> {
        let sliver = |&([one, other], [from, to]): &([f64; 2], [f64; 2])| {
            brush::between(
                (0..=STEM.points / 2)
                    .map(|step| 2.0 * step as f64 / STEM.points as f64)
                    .map(|t| [one, Lerp(one, other).at(arc(t))].map(|side| self.on_stem(Lerp(from, to).at(t), side))),
            )
        };
        slivers.iter().map(sliver).collect()
    }

    pub fn drops(&self) -> [Comma; 2] {
        let time = self.time;
        let tail = HEAD.tails[0] * HEAD.parted.at(time) + HEAD.tails[1] * HEAD.falling.at(time);
        let drop = |height: fn(&Self) -> f64, radius: f64| {
            let (up, moved) = (height(self), self.moved(|column| column.place(0.0, height(column))));
            let spine = [up, up + tail * radius / self.height].map(|up| self.place(0.0, up));
            Comma {
                spine: spine.map(|at| moved.about(spine[0]) * at).into(),
                radius: radius * moved.size() * HEAD.clear.times(self.radius).at(up * self.height),
                waist: 0.0,
                is_tail: true,
            }
        };
        let satellite = HEAD.satellite * HEAD.swelling.at(time) * (1.0 - self.launch.thick);
        let between = |it: &Self| Lerp(it.top(), arc(it.time)).at(HEAD.between) * HEAD.satellite_falls.at(it.time);
        let radius = |which: usize| self.radius * self.round.left_of(Self::FIRST_DROP + which);
        [drop(|it| arc(it.time), HEAD.radius * radius(0)), drop(between, satellite * radius(1))]
    }
}
