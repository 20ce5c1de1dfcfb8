//! From the pen on a drawing to the sculpt that is meant.

use kurbo::{BezPath, Circle, Point, Shape};

use super::grab::Grab;
use super::horn::{self, Horn};
use super::shapes::{Shapes, Thing};
use super::{edge, lines};
use crate::geom::contour::area;
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::look::Launch;
use crate::look::tuning::{mark_scale, settings};
use crate::scene::Frame;
use crate::scene::keys::{pair, rounded};
use crate::scene::notes::correction::Correction;
use crate::scene::notes::sculpt::{HeldSplash, Holds, RADIUS, Sculpt, SculptKind, SplashPart};

settings! {
    /// Lengths are in the cel look's units.
    PICK: PickSettings {
        /// The pen may miss a shape by this.
        leeway: f64 = 20.0,
        /// A piece that reaches no further than this from its middle is taken whole, with a radius this many times that.
        whole: f64 = 170.0,
        room: f64 = 1.3,
        /// A grab of a horn or a whole piece fades over this much of its radius.
        softness: f64 = 0.2,
        /// This much of a horn, from its tip, is held firmly. The rest flares into its neighbours.
        firm: f64 = 0.7,
        horn_softness: f64 = 0.45,
        /// A grab of a whole splash reaches this many of its sizes.
        all: f64 = 4.0,
        /// Flying water must not be seen to go back. So a sculpt of a splash eases out until it is this many lives old,
        lasting: f64 = 1.4,
        /// and a grab of all of it eases over this many lives each way, which is too slowly to see.
        staying: f64 = 8.0,
    }
}

/// A line is compared with an outline at this many places.
const PLACES: usize = 17;

/// The first of `things` that the pen is on, or else the nearest within `reach`.
fn under<'a>(things: impl Iterator<Item = &'a Thing>, gap: impl Fn(&Thing) -> f64, reach: f64) -> Option<&'a Thing> {
    let near = things.map(|thing| (thing, gap(thing))).filter(|it| it.1 <= reach);
    near.min_by(|one, other| one.1.total_cmp(&other.1)).map(|it| it.0)
}

impl Shapes {
    /// The grab that a press at `pen` begins, and the outline of what it takes: a drop or a piece whole, a horn by its
    /// tip, or else a patch of that `radius`.
    pub fn grab_at(&self, pen: Point, radius: f64) -> Option<(Sculpt, BezPath)> {
        let unit = mark_scale(&self.scene.canvas);
        let Some(thing) = under(self.things.iter(), |thing| thing.gap(pen), PICK.leeway * unit) else {
            return self.grab_patch(pen, radius);
        };
        let rank =
            |line: &&Polyline| (lines::winding(&line.points, pen) == 0, lines::nearest(&line.points, pen).1 as u64);
        let outline =
            thing.outlines.iter().filter(|line| thing.head.is_some() || area(&line.points) > 0.0).min_by_key(rank)?;
        let middle = lines::bounds(outline.points.iter().copied())?.center();
        let middle = if lines::winding(&outline.points, middle) != 0 { middle } else { pen };
        let extent = outline.points.iter().map(|at| at.distance(middle)).fold(0.0, f64::max);
        let whole = |at: Point, extent: f64| {
            (Sculpt { softness: PICK.softness, ..self.grab(Some(thing), at, PICK.room * extent) }, outline.to_curves())
        };
        // A sheet's lace falls into pieces that are still one splash, so its horns come first.
        let is_whole = extent < PICK.whole * unit;
        match (thing.head, horn::under(outline, pen, PICK.leeway * unit, self.step, unit)) {
            (Some(head), _) => Some(whole(head.center, head.radius + PICK.leeway * unit)),
            (None, Some(horn)) if !is_whole || thing.holds != Holds::Piece => self.grab_horn(thing, horn),
            (None, _) if is_whole && (thing.holds == Holds::Piece || extent < radius) => Some(whole(middle, extent)),
            (None, _) => Some((self.grab(Some(thing), pen, radius), disc(pen, radius))),
        }
    }

    /// A grab of all that is within `radius` of `pen`, unless that is nothing.
    pub fn grab_patch(&self, pen: Point, radius: f64) -> Option<(Sculpt, BezPath)> {
        let patch = self.grab(None, pen, radius);
        self.has_hold(&patch).then(|| (patch, disc(pen, radius)))
    }

    fn grab_horn(&self, thing: &Thing, horn: Horn) -> Option<(Sculpt, BezPath)> {
        let root = Some(pair(horn.root.to_vec2()).map(rounded));
        let grab = Sculpt { root, softness: PICK.horn_softness, ..self.grab(Some(thing), horn.tip, self.step) };
        let (field, length) = (Grab::of(&grab)?, horn.tip.distance(horn.root));
        let firm = horn.outline.iter().filter(|at| at.distance(horn.tip) < PICK.firm * length);
        let half_width = firm.map(|&at| field.distance(at)).fold(self.step, f64::max);
        let radius = rounded(half_width / (1.0 - PICK.horn_softness)).max(*RADIUS.range.start());
        Some((Sculpt { radius, ..grab }, Polyline::new(horn.outline, true).to_curves()))
    }

    /// A grab of the whole of the splash at `pen`, by its foot, and the splash's outline.
    pub fn grab_splash(&self, pen: Point) -> Option<(Sculpt, BezPath)> {
        let whole = |thing: &Thing| match thing.holds {
            Holds::Splash(held) => Some(HeldSplash { part: SplashPart::Whole, ..held }),
            Holds::All | Holds::Piece => None,
        };
        let parts = self.things.iter().filter(|thing| whole(thing).is_some());
        let thing = under(parts, |thing| thing.gap(pen), PICK.leeway * mark_scale(&self.scene.canvas))?;
        let held = whole(thing)?;
        let impact = self.impact(&held)?;
        let launch = Launch::of(impact, &self.scene, self.frame);
        let moved = self.sculpted.splash(impact).map(|warp| warp.moved(SplashPart::Whole, &|_| launch.foot).by);
        let radius = PICK.all * launch.bounds().size().max_side();
        let mut grab = self.grab(Some(thing), launch.foot + moved.unwrap_or_default(), radius);
        [grab.correction.before, grab.correction.after] = [self.ease(PICK.staying * launch.life); 2];
        let outlines = self.things.iter().filter(|thing| whole(thing) == Some(held)).flat_map(|thing| &thing.outlines);
        let outline = outlines.flat_map(Polyline::to_curves).collect();
        Some((Sculpt { holds: Holds::Splash(held), softness: 0.0, ..grab }, outline))
    }

    /// The brush's stroke or the redrawn edge that `path` makes, on the outline that it follows most closely.
    pub fn along(&self, kind: SculptKind, path: Path, radius: f64) -> Option<Sculpt> {
        let line = Polyline::flatten(path.curves()).into_iter().next()?;
        let (places, is_edge) = (line.resampled(PLACES), kind == SculptKind::Edge);
        let gap = |thing: &Thing| match is_edge {
            true => thing.outlines.iter().map(|outline| edge::gap(outline, &places)).fold(f64::INFINITY, f64::min),
            false => places.iter().map(|&at| thing.gap(at).min(radius)).sum::<f64>() / PLACES as f64,
        };
        // A brush on a comma is one on its liquid, and one on a splash's drop is on the sheet that threw it.
        let things = self.things.iter().filter(|it| it.head.is_none() || (it.holds == Holds::Piece && !is_edge));
        let thing = under(things, gap, radius.next_down())?;
        let sculpt = Sculpt::along(self.correction(Some(thing)), kind, path, radius);
        let Holds::Splash(_) = thing.holds else { return Some(sculpt).filter(|sculpt| self.has_hold(sculpt)) };
        let from = if is_edge {
            let stretches = edge::stretches(&thing.outlines, &line, radius, self.step).into_iter();
            Vec::from_iter(stretches.map(|stretch| Polyline::new(stretch.old, false)))
        } else {
            let stroke = lines::evenly(&line, self.step).points;
            let is_near = |at| lines::nearest(&stroke, at).1 < 2.0 * radius;
            thing.outlines.iter().flat_map(|outline| runs(outline, is_near)).collect()
        };
        let simple =
            |line: &Polyline| Polyline::new(Polyline::corners(&line.points, 0.1 * self.step), line.closed).to_curves();
        let from = BezPath::from_iter(from.iter().filter(|line| line.points.len() > 2).flat_map(simple));
        (!from.is_empty()).then(|| Sculpt { holds: thing.holds, from: Some(Path::rounded(&from)), ..sculpt })
    }

    /// It names its material only where there is more than one.
    fn correction(&self, thing: Option<&Thing>) -> Correction {
        let impact =
            thing.and_then(|thing| if let Holds::Splash(held) = &thing.holds { self.impact(held) } else { None });
        let thing = thing.filter(|_| self.scene.materials.len() > 1);
        let material = thing.map(|thing| self.scene.materials[usize::from(thing.material)].name.clone());
        let usual = Correction { material, ..Correction::on(self.frame) };
        let Some(impact) = impact else { return usual };
        let left = PICK.lasting * Launch::of(impact, &self.scene, self.frame).life - impact.age;
        Correction { after: self.ease(left).max(usual.after), ..usual }
    }

    fn ease(&self, seconds: f64) -> Frame {
        ((seconds * self.scene.canvas.fps).round() as Frame).min(Correction::LONGEST_EASE)
    }

    fn grab(&self, thing: Option<&Thing>, at: Point, radius: f64) -> Sculpt {
        let (at, radius) = (Point::new(rounded(at.x), rounded(at.y)), rounded(radius));
        let grab = Sculpt::grab(self.correction(thing), at, radius.clamp(*RADIUS.range.start(), *RADIUS.range.end()));
        Sculpt { holds: thing.map_or(Holds::All, |thing| thing.holds), ..grab }
    }
}

fn disc(centre: Point, radius: f64) -> BezPath {
    Circle::new(centre, radius).to_path(0.1)
}

/// The parts of a closed outline whose points are all wanted.
fn runs(outline: &Polyline, is_wanted: impl Fn(Point) -> bool) -> Vec<Polyline> {
    let Some(gap) = outline.points.iter().position(|&at| !is_wanted(at)) else { return vec![outline.clone()] };
    let points = [&outline.points[gap..], &outline.points[..gap]].concat();
    points.split(|&at| !is_wanted(at)).map(|run| Polyline::new(run.into(), false)).collect()
}
