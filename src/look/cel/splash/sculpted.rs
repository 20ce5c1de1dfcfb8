//! How a splash follows its sculpts, and which parts of it the pen can take hold of.

use std::sync::Arc;

use kurbo::{Circle, Point};

use super::Half;
use super::comma::Comma;
use super::flight::Flight;
use super::launch::Launch;
use super::sheet::Splash;
use super::surroundings::Surroundings;
use crate::geom::polyline::Polyline;
use crate::look::Subject;
use crate::look::cel::brush::Polygon;
use crate::look::cel::dials::Dials;
use crate::look::corrected::{Moved, SplashWarp};
use crate::scene::notes::sculpt::SplashPart;
use crate::take::impact::Impact;
use crate::take::record::Record;

/// Its mist and the splashes of its drops lie within this many times its size.
const AFTERMATH: f64 = 1.0;
/// A strand holds its bead fully while it is this thick, in the bead's radii.
const TETHERING: f64 = 0.25;

/// A cell is divided once for each time that its points move this far apart, in the launch's `detail`, up to a limit.
const FACET: f64 = 0.03;
const MOST_PARTS: u32 = 5;

/// That of one splash, if it is sculpted.
#[derive(Default)]
pub struct Warp(Option<Arc<dyn SplashWarp>>);

impl From<Half> for SplashPart {
    fn from(half: Half) -> Self {
        match half {
            Half::Far => Self::Far,
            Half::Near => Self::Near,
        }
    }
}

impl Warp {
    pub fn of(impact: &Impact, subject: &Subject) -> Self {
        Self(subject.corrected.sculpted.splash(impact).cloned())
    }

    #[inline]
    pub(super) fn moved(&self, part: SplashPart, place: impl Fn(f64) -> Point) -> Moved {
        self.0.as_ref().map_or_else(Moved::default, |warp| warp.moved(part, &place))
    }

    /// The splash of `launch` on the other frames that it was sculpted on, each with its seconds from now. Its pool heaves
    /// and its glass moves, so what a sculpt held can't be found from the present alone.
    pub(super) fn other_frames(&self, launch: &Launch, subject: &Subject) -> Vec<(f64, Launch, Surroundings)> {
        let other_frame = |(seconds, record): &(f64, Arc<Record>)| {
            let age = launch.impact.age + seconds;
            let same = record.impacts.iter().filter(|it| it.id == launch.impact.id);
            let then =
                launch.as_it_was(same.min_by(|one, other| (one.age - age).abs().total_cmp(&(other.age - age).abs()))?);
            let round = |first: &Subject| Surroundings::of(&then, &Subject { material: subject.material, ..*first });
            Some((*seconds, then, Subject::with(subject.scene.original(), record.frame, record, round)))
        };
        self.0.iter().flat_map(|warp| warp.records()).filter_map(other_frame).collect()
    }

    /// What grabs of the whole splash do at the foot of `launch`, which is its own or that of a drop that has landed.
    pub fn whole(&self, launch: &Launch) -> Moved {
        self.moved(SplashPart::Whole, |_| launch.foot)
    }

    /// `launch` as they leave it, for what has no sheet of its own to ride on.
    pub fn carried(&self, mut launch: Launch) -> Launch {
        let (before, moved) = (launch.bounds(), self.whole(&launch));
        if let Some(warp) = self.0.as_ref().filter(|_| moved != Moved::default()) {
            (launch.foot, launch.up) = (launch.foot + moved.by, moved.turned(launch.up));
            (launch.height, launch.width) = (launch.height * moved.size(), launch.width * moved.size());
            warp.touched().add([before, launch.bounds()].map(|area| area.inset(AFTERMATH * area.size().max_side())));
        }
        launch
    }

    /// `outlines` with the edges that have been redrawn on them.
    pub(super) fn guided(&self, part: SplashPart, outlines: Vec<Polygon>) -> Vec<Polygon> {
        let guides = Vec::from_iter(self.0.iter().flat_map(|warp| warp.guides(part)));
        let guided = |outline: Polygon| {
            let mut line = Polyline::new(outline, true);
            guides.iter().for_each(|guide| guide.snap(&mut line));
            line.points
        };
        outlines.into_iter().map(guided).collect()
    }
}

impl Flight<'_> {
    /// A cell's `bands` between two `lines` of the pattern, divided further where sculpts distort it, or it would show facets.
    pub(super) fn refined(&self, bands: u32, lines: [Vec<Point>; 2], closed: bool) -> (u32, [Vec<Point>; 2]) {
        let points = lines.iter().filter(|_| self.round.warp.0.is_some()).flat_map(|line| line.iter().step_by(2));
        let moves = Vec::from_iter(points.map(|&at| self.moved(at).by));
        let distortion = moves.iter().map(|&by| (by - moves[0]).length()).fold(0.0, f64::max);
        let parts = ((distortion / (FACET * self.launch.detail)).ceil() as u32).min(MOST_PARTS);
        if parts < 2 {
            return (bands, lines);
        }
        let divided = |line: Vec<Point>| {
            let sides = line.iter().zip(line.iter().cycle().skip(1)).take(line.len() - usize::from(!closed));
            let points =
                sides.flat_map(|(from, to)| (0..parts).map(|part| from.lerp(*to, f64::from(part) / f64::from(parts))));
            points.chain(line.last().copied().filter(|_| !closed)).collect()
        };
        (bands.max(parts), lines.map(divided))
    }

    /// The bead at `at` of the pattern, sized as the sheet is there, and moved by any grab of its `number` alone.
    pub(super) fn sculpted(&self, mut bead: Comma, at: Point, number: Option<usize>) -> Comma {
        bead.radius *= number.map_or(1.0, |number| self.round.left_of(number));
        let Some(warp) = &self.round.warp.0 else { return bead };
        let (head, tethered) = (bead.spine[0], (bead.waist / (TETHERING * bead.radius)).min(1.0));
        let own = number.map_or_else(Moved::default, |number| warp.moved(SplashPart::Drop(number as u32), &|_| head));
        if own != Moved::default() {
            let (last, before) = ((bead.spine.len() - 1) as f64, bead.spine.clone());
            for (point, index) in bead.spine.iter_mut().zip(0..) {
                *point = (own.about(head) * *point).lerp(*point, tethered * f64::from(index) / last);
            }
            warp.touched().add_points(before.into_iter().chain(bead.spine.iter().copied()));
        }
        let moved = self.moved(at);
        if moved != Moved::default() {
            bead.spine = rounded(bead.spine);
        }
        let size = moved.size();
        Comma { radius: bead.radius * size * own.size(), waist: bead.waist * size, ..bead }
    }
}

/// `spine` with its corners cut twice (Chaikin 1974), since a sculpt may have drawn it out and curled it.
fn rounded(spine: Vec<Point>) -> Vec<Point> {
    (0..2).fold(spine, |spine, _| {
        let cuts = spine.windows(2).flat_map(|side| [0.25, 0.75].map(|part| side[0].lerp(side[1], part)));
        [spine[0]].into_iter().chain(cuts).chain(spine.last().copied()).collect()
    })
}

/// A part, its outlines, and its head if it is a drop.
pub type Outlined = (SplashPart, Vec<Polyline>, Option<Circle>);

/// From the front to the back, as they are drawn.
pub fn parts(subject: &Subject, impact: &Impact) -> Vec<Outlined> {
    let material = &subject.scene.materials[usize::from(impact.material)];
    let (launch, look) = (Launch::of(impact, subject.scene, subject.frame), &material.look);
    if !launch.is_shown() || !material.is_cel_liquid() {
        return Vec::new();
    }
    let round = Surroundings::of(&launch, subject);
    let splash = Splash::of(&launch, &round, &Dials::of(&look.cel, subject), subject.scene.world_bounds());
    let drops = super::commas(&launch, &round, |beads| [beads.free, beads.parting].concat())
        .into_iter()
        .filter(|(_, drop)| drop.radius > 0.0)
        .map(|(number, drop)| {
            (SplashPart::Drop(number as u32), vec![Polyline::new(drop.polygon(), true)], Some(drop.head()))
        });
    let sheets = [(SplashPart::Near, splash.near), (SplashPart::Column, splash.column), (SplashPart::Far, splash.far)];
    drops.chain(sheets.map(|(part, coat)| (part, Polyline::flatten(coat.fill()), None))).collect()
}
