//! Which plane each impact is on, and how it stands there.

use std::borrow::Cow;

use kurbo::{Point, Vec2};

use super::pool::Pool;
use super::{Planes, rings};
use crate::look::tuning::{Smoothstep, settings};
use crate::take::impact::{Impact, ImpactKind, SplashShape};
use crate::take::record::Record;

settings! {
    STRUCK: StruckSettings {
        /// An impact is on a pool up to this depth, in reaches.
        shore: f64 = 0.9,
        /// By how far a plunge lies off its plane: how far it is put back. A near one stays still as the level wavers.
        astray: Smoothstep = Smoothstep(10.0, 45.0),
        /// A blow on a solid this far under a lake's plane is hidden by it.
        drowned: f64 = 90.0,
        /// A crater's own jet comes down within these seconds and this many of its widths.
        rebound: [f64; 2] = [0.3, 2.7],
        crater: f64 = 3.5,
        /// It is at most these fractions as wide and as fast as what dug the crater.
        narrow: f64 = 0.7,
        slow: f64 = 0.35,
    }
}

impl<'a> Planes<'a> {
    /// Rain that falls in a pool's slice may lie at a depth that the pool doesn't reach. There it strikes the ground.
    /// A crown stands upright on a plane, whatever the slope of the wave that it struck, and however deep a
    /// waterfall has dug its crater.
    pub fn settled(&self, impact: &Impact) -> Impact {
        if impact.is_placed || self.view.is_side_view() {
            return *impact;
        }
        let hidden = Impact { shape: SplashShape { hidden: true, ..impact.shape }, ..*impact };
        match self.struck(impact) {
            Some(pool) if self.is_rebound(impact, pool) => hidden,
            None if impact.depth != 0.0 => Impact { kind: ImpactKind::Splat, ..*impact },
            Some(pool) if impact.kind == ImpactKind::Plunge => {
                let slope = libm::atan2(impact.normal[0], -impact.normal[1]) * self.opened();
                let (sin, cos) = libm::sincos(slope);
                let [normal, axis] = [impact.normal, impact.axis].map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]);
                let foot = rings::place(impact);
                let below = foot.y - pool.patch.level.at(foot.x);
                let raised = below * STRUCK.astray.at(below.abs() / self.unit) * self.opened();
                Impact { normal, axis, at: [impact.at[0], impact.at[1] - raised], ..*impact }
            }
            Some(pool) if self.is_drowned(impact, pool) => hidden,
            Some(_) | None => *impact,
        }
    }

    /// Whether it struck deep in a cavity of the slice, which the plane hides.
    fn is_drowned(&self, &Impact { at: [x, y], .. }: &Impact, Pool { patch, .. }: &Pool) -> bool {
        self.opened() * patch.vast(x) > 0.5 && y - patch.level.at(x) > STRUCK.drowned * self.unit
    }

    /// Whether it is the slice's own jet that falls back into a crater. The plane hides that jet, and a column stands for it.
    fn is_rebound(&self, impact: &Impact, pool: &Pool) -> bool {
        let is_cause = |first: &Impact| {
            first.kind == ImpactKind::Plunge
                && !(first.is_placed || first.is_stream)
                && (STRUCK.rebound[0]..STRUCK.rebound[1]).contains(&(first.age - impact.age))
                && (first.at[0] - impact.at[0]).abs() < STRUCK.crater * first.width
                && impact.width < STRUCK.narrow * first.width
                && impact.speed < STRUCK.slow * first.speed
        };
        impact.depth == 0.0
            && self.opened() * pool.patch.vast(impact.at[0]) > 0.5
            && self.subject.now.impacts.iter().any(is_cause)
    }

    /// Whether it struck inside a vessel that can't be seen through.
    pub fn is_in_china(&self, impact: &Impact) -> bool {
        let mut vessels = self.sections.iter().filter(|it| it.solid.is_opaque()).filter_map(|it| it.vessel.as_ref());
        let over_foot = impact.foot() + Vec2::from((impact.normal[0], impact.normal[1])) * self.unit;
        vessels.any(|vessel| vessel.holds(over_foot))
    }

    /// The record, with each impact as the planes have it.
    pub fn record(&self) -> Cow<'a, Record> {
        let now = self.subject.now;
        let impacts = Vec::from_iter(now.impacts.iter().map(|impact| self.settled(impact)));
        if impacts == now.impacts { Cow::Borrowed(now) } else { Cow::Owned(Record { impacts, ..now.clone() }) }
    }

    /// The pool that an impact is on.
    pub(super) fn struck(&self, impact: &Impact) -> Option<&Pool> {
        let (at, drawn) = (rings::place(impact), self.view.project(Point::ZERO, impact.depth).y);
        let is_struck = |Pool { patch, .. }: &Pool| {
            let shore =
                |side: f64| patch.project(at.x, side * STRUCK.shore * patch.reach.at(at.x)).y - patch.level.at(at.x);
            impact.depth == 0.0 || (shore(-1.0)..=shore(1.0)).contains(&drawn)
        };
        self.pools
            .iter()
            .rev()
            .map(|surface| &surface.pool)
            .find(|pool| pool.is_near(impact, self.unit) && is_struck(pool))
    }

    pub(super) fn is_on_a_floor(&self, impact: &Impact) -> bool {
        self.floors.iter().any(|floor| floor.bears(rings::place(impact), impact.depth, self.unit))
    }
}
