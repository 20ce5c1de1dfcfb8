//! From the pen on a drawing to the sculpt that is meant, and whether a sculpt still has what it was drawn on.

use std::sync::Arc;

use kurbo::{BezPath, Circle, Point, Rect, Shape};

use super::cast::{Kind, Sample};
use super::grab::Grab;
use super::stack::{Stack, material_under};
use super::{edge, horn, in_the_take, lines, splash, splashes};
use crate::geom::contour::area;
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::look::corrected::{Corrected, Sculpted, SplashWarp};
use crate::look::tuning::{mark_scale, settings};
use crate::look::{self, Launch};
use crate::render::Records;
use crate::render::corrections::sculpts_on;
use crate::render::splashes::{self as shown, Instant};
use crate::scene::keys::{pair, rounded};
use crate::scene::notes::correction::Correction;
use crate::scene::notes::sculpt::{HeldSplash, Holds, RADIUS, Sculpt, SculptKind, SplashPart};
use crate::scene::{Frame, Scene};
use crate::take::impact::Impact;
use crate::take::record::Record;

settings! {
    /// Lengths are in the cel look's units.
    PICK: PickSettings {
        /// The pen may miss a shape by this.
        leeway: f64 = 14.0,
        /// A piece that reaches no further than this from its middle is taken whole, with a radius this many times that.
        whole: f64 = 170.0,
        room: f64 = 1.3,
        /// A grab of a horn or a whole piece fades over this much of its radius.
        softness: f64 = 0.2,
        /// This much of a horn, from its tip, is held firmly. The rest flares into its neighbours.
        firm: f64 = 0.7,
        horn_softness: f64 = 0.45,
        /// A splash's drops fly within this many of its sizes, and a grab of all of it reaches the second.
        thrown: f64 = 1.0,
        all: f64 = 4.0,
    }
}

/// What is drawn on one frame, with its sculpts.
struct Shapes<'a> {
    scene: &'a Scene,
    frame: Frame,
    stack: Stack,
    placed: Vec<Sample>,
    impacts: Vec<Impact>,
    /// From the front to the back.
    things: Vec<Thing>,
    step: f64,
}

/// The liquid of one material, a comma, or a part of a splash.
struct Thing {
    holds: Holds,
    material: u8,
    outlines: Vec<Polyline>,
    /// That of a drop or a comma.
    head: Option<Circle>,
}

impl Thing {
    /// 0 inside it.
    fn gap(&self, at: Point) -> f64 {
        match self.outlines.iter().map(|line| lines::winding(&line.points, at)).sum::<i32>() {
            0 => self.edge_gap(at),
            _ => 0.0,
        }
    }

    fn edge_gap(&self, at: Point) -> f64 {
        self.outlines.iter().map(|line| lines::nearest(&line.points, at).1).fold(f64::INFINITY, f64::min)
    }
}

impl<'a> Shapes<'a> {
    /// Splashes that are far from `near` are left out. `None` without the frame's record.
    fn of(scene: &'a Scene, frame: Frame, records: &Records, near: Rect) -> Option<Self> {
        let instant = Instant { time: frame.into(), lap: records.lap() };
        let mut now = Arc::unwrap_or_clone(records.shown(scene, frame)?);
        now.impacts = shown::shown(scene, instant, &now);
        let sculpts = sculpts_on(scene, instant, &[]);
        let sculpted = Sculpted { liquid: None, splashes: splashes(scene, &sculpts, instant.time, &now) };
        let stack = Stack::new(scene, records, instant, &Record::default(), in_the_take(sculpts), &[frame]);
        let (cast, step) = (stack.cast(frame)?, splash::step(scene));
        let placed = stack.placed(cast);

        let corrected = Corrected::default().with(sculpted);
        let (mut things, mut behind) = (Vec::new(), Vec::new());
        for impact in &now.impacts {
            let bounds = Launch::of(impact, scene, frame).bounds();
            let is_near = bounds.inset(PICK.thrown * bounds.size().max_side()).overlaps(near);
            if !is_near && corrected.sculpted.splash(impact).is_none() {
                continue;
            }
            for (part, outlines, head) in look::splash_parts(scene, frame, &now, &corrected, impact) {
                let (holds, material) = (Holds::Splash(held(scene, frame, impact, part)), impact.material);
                let outlines = outlines.iter().map(|line| lines::evenly(line, step)).collect();
                if part == SplashPart::Far { &mut behind } else { &mut things }.push(Thing {
                    holds,
                    material,
                    outlines,
                    head,
                });
            }
        }
        things.sort_by_key(|thing| thing.head.is_none());
        for material in (0..scene.materials.len() as u8).rev() {
            let outlines = stack.outlines(cast, &placed, material, stack.area);
            let outlines = outlines.iter().map(|line| lines::evenly(line, step)).collect();
            things.push(Thing { holds: Holds::Piece, material, outlines, head: None });
        }
        things.extend(cast.commas.iter().filter_map(|(key, outline)| {
            let plain = cast.get(*key)?;
            let (moved, head) = (stack.moved(*key, cast.time).unwrap_or_default(), stack.sculpted(cast, plain));
            let outlines = vec![Polyline::new(outline.iter().map(|&at| moved.about(plain.at) * at).collect(), true)];
            let (material, head) = (plain.material?, Circle::new(head.at, head.radius.into()));
            (head.radius > 0.0).then_some(Thing { holds: Holds::Piece, material, outlines, head: Some(head) })
        }));
        things.extend(behind);
        Some(Self { scene, frame, stack, placed, impacts: now.impacts, things, step })
    }

    fn unit(&self) -> f64 {
        mark_scale(&self.scene.canvas)
    }

    /// The first of `things` that the pen is on, or else the nearest within `reach`.
    fn under<'b>(
        things: impl Iterator<Item = &'b Thing>,
        gap: impl Fn(&Thing) -> f64,
        reach: f64,
    ) -> Option<&'b Thing> {
        let near = things.map(|thing| (thing, gap(thing))).filter(|it| it.1 <= reach);
        near.min_by(|one, other| one.1.total_cmp(&other.1)).map(|it| it.0)
    }

    /// It names its material only where there is more than one.
    fn correction(&self, material: Option<u8>) -> Correction {
        let material = material.filter(|_| self.scene.materials.len() > 1);
        let material = material.map(|index| self.scene.materials[usize::from(index)].name.clone());
        Correction { material, ..Correction::on(self.frame) }
    }

    fn grab(&self, thing: Option<&Thing>, at: Point, radius: f64) -> Sculpt {
        let (at, radius) = (Point::new(rounded(at.x), rounded(at.y)), rounded(radius));
        let radius = radius.clamp(*RADIUS.range.start(), *RADIUS.range.end());
        let grab = Sculpt::grab(self.correction(thing.map(|thing| thing.material)), at, radius);
        Sculpt { holds: thing.map_or(Holds::All, |thing| thing.holds), ..grab }
    }
}

fn held(scene: &Scene, frame: Frame, impact: &Impact, part: SplashPart) -> HeldSplash {
    let struck = rounded(f64::from(frame) - impact.age * scene.canvas.fps);
    HeldSplash { frame: struck, at: impact.at.map(rounded), size: rounded(impact.width).max(0.01), part }
}

fn round(at: Point, radius: f64) -> Rect {
    Rect::from_points(at, at).inset(radius)
}

/// The grab that a press at `pen` begins, and the outline of what it takes: a drop or a piece whole, a horn by its tip,
/// or else a patch of that `radius`. `records` are those that `time` is drawn from.
pub fn grab_at(scene: &Scene, time: f64, records: &Records, pen: Point, radius: f64) -> Option<(Sculpt, BezPath)> {
    let shapes = Shapes::of(scene, time.round() as Frame, records, round(pen, radius))?;
    let (unit, disc) = (shapes.unit(), Circle::new(pen, radius).to_path(0.1));
    let Some(thing) = Shapes::under(shapes.things.iter(), |thing| thing.gap(pen), PICK.leeway * unit) else {
        let is_in_reach = shapes.placed.iter().any(|it| it.weight > 0.0 && it.at.distance(pen) < radius)
            || shapes.things.iter().any(|thing| thing.gap(pen) < radius);
        return is_in_reach.then(|| (shapes.grab(None, pen, radius), disc));
    };
    let rank = |line: &&Polyline| (lines::winding(&line.points, pen) == 0, lines::nearest(&line.points, pen).1 as u64);
    let outline =
        thing.outlines.iter().filter(|line| thing.head.is_some() || area(&line.points) > 0.0).min_by_key(rank)?;
    let middle = lines::bounds(outline.points.iter().copied())?.center();
    let middle = if lines::winding(&outline.points, middle) != 0 { middle } else { pen };
    let extent = outline.points.iter().map(|at| at.distance(middle)).fold(0.0, f64::max);
    let whole = |at: Point, extent: f64| {
        (Sculpt { softness: PICK.softness, ..shapes.grab(Some(thing), at, PICK.room * extent) }, outline.to_curves())
    };
    // A sheet's lace falls into pieces that are still one splash, so its horns come first.
    let is_whole = extent < PICK.whole * unit;
    Some(match (thing.head, horn::under(outline, pen, shapes.step, unit)) {
        (Some(head), _) => whole(head.center, head.radius + PICK.leeway * unit),
        (None, Some(horn)) if !is_whole || thing.holds != Holds::Piece => {
            let mut grab = Sculpt {
                root: Some(pair(horn.root.to_vec2()).map(rounded)),
                ..shapes.grab(Some(thing), horn.tip, radius)
            };
            let (field, length) = (Grab::of(&grab)?, horn.tip.distance(horn.root));
            let firm = horn.outline.iter().filter(|at| at.distance(horn.tip) < PICK.firm * length);
            let half_width = firm.map(|&at| field.distance(at)).fold(shapes.step, f64::max);
            (grab.radius, grab.softness) =
                (rounded(half_width / (1.0 - PICK.horn_softness)).max(1.0), PICK.horn_softness);
            (grab, Polyline::new(horn.outline, true).to_curves())
        }
        (None, _) if is_whole && (thing.holds == Holds::Piece || extent < radius) => whole(middle, extent),
        (None, _) => (shapes.grab(Some(thing), pen, radius), disc),
    })
}

/// A grab of the whole of the splash at `pen`, by its foot, and the splash's outline.
pub fn grab_splash(scene: &Scene, time: f64, records: &Records, pen: Point) -> Option<(Sculpt, BezPath)> {
    let shapes = Shapes::of(scene, time.round() as Frame, records, round(pen, 0.0))?;
    let whole = |thing: &Thing| match thing.holds {
        Holds::Splash(held) => Some(HeldSplash { part: SplashPart::Whole, ..held }),
        Holds::All | Holds::Piece => None,
    };
    let parts = shapes.things.iter().filter(|thing| whole(thing).is_some());
    let thing = Shapes::under(parts, |thing| thing.gap(pen), PICK.leeway * shapes.unit())?;
    let held = whole(thing)?;
    let index = splash::meant(scene, &held, 0, shapes.frame.into(), &shapes.impacts)?;
    let launch = Launch::of(&shapes.impacts[index], scene, shapes.frame);
    let instant = Instant { time: shapes.frame.into(), lap: records.lap() };
    let warp = splash::Splash::new(scene, &sculpts_on(scene, instant, &[]), instant.time, &shapes.impacts, index);
    let foot = launch.foot + warp.map(|warp| warp.moved(SplashPart::Whole, &|_| launch.foot).by).unwrap_or_default();
    let grab = shapes.grab(Some(thing), foot, PICK.all * launch.bounds().size().max_side());
    let outlines = shapes.things.iter().filter(|thing| whole(thing) == Some(held)).flat_map(|thing| &thing.outlines);
    Some((
        Sculpt { holds: Holds::Splash(held), softness: 0.0, ..grab },
        outlines.flat_map(Polyline::to_curves).collect(),
    ))
}

/// The brush's stroke or the redrawn edge that `path` makes, on the outline that it follows most closely.
pub fn along(scene: &Scene, time: f64, records: &Records, kind: SculptKind, path: Path, radius: f64) -> Option<Sculpt> {
    let shapes = Shapes::of(scene, time.round() as Frame, records, path.bounds().inset(radius))?;
    let line = Polyline::flatten(path.curves()).into_iter().next()?;
    let places = line.resampled(PLACES);
    let gap = |thing: &Thing| match kind {
        SculptKind::Edge => thing.edge_gap(places[0]).max(thing.edge_gap(places[PLACES - 1])),
        SculptKind::Grab | SculptKind::Swell | SculptKind::Thin | SculptKind::Smooth => {
            let gaps = places.iter().map(|&at| thing.gap(at).min(radius));
            gaps.sum::<f64>() / PLACES as f64
        }
    };
    // A brush on a comma is one on its liquid, and one on a splash's drop is on the sheet that threw it.
    let things =
        shapes.things.iter().filter(|it| it.head.is_none() || (it.holds == Holds::Piece && kind != SculptKind::Edge));
    let thing = Shapes::under(things, gap, radius.next_down())?;
    let sculpt = Sculpt::along(shapes.correction(Some(thing.material)), kind, path, radius);
    let Holds::Splash(_) = thing.holds else { return Some(sculpt).filter(|sculpt| shapes.has_hold(sculpt)) };
    let from = match kind {
        SculptKind::Edge => {
            let stretches = edge::stretches(&thing.outlines, &line, radius, shapes.step).into_iter();
            Vec::from_iter(stretches.map(|stretch| Polyline::new(stretch.old, false)))
        }
        SculptKind::Grab | SculptKind::Swell | SculptKind::Thin | SculptKind::Smooth => {
            let stroke = lines::evenly(&line, shapes.step).points;
            thing
                .outlines
                .iter()
                .flat_map(|outline| runs(outline, |at| lines::nearest(&stroke, at).1 < 2.0 * radius))
                .collect()
        }
    };
    let simple =
        |line: &Polyline| Polyline::new(Polyline::corners(&line.points, 0.1 * shapes.step), line.closed).to_curves();
    let from = BezPath::from_iter(from.iter().filter(|line| line.points.len() > 2).flat_map(simple));
    (!from.is_empty()).then(|| Sculpt { holds: thing.holds, from: Some(Path::rounded(&from)), ..sculpt })
}

/// A line is compared with an outline at this many places.
const PLACES: usize = 17;

/// The parts of a closed outline whose points are all wanted.
fn runs(outline: &Polyline, is_wanted: impl Fn(Point) -> bool) -> Vec<Polyline> {
    let Some(gap) = outline.points.iter().position(|&at| !is_wanted(at)) else { return vec![outline.clone()] };
    let points = [&outline.points[gap..], &outline.points[..gap]].concat();
    points.split(|&at| !is_wanted(at)).map(|run| Polyline::new(run.into(), false)).collect()
}

/// Whether the sculpt at `index` of the notes has nothing left to hold on its frame. `records` are those of any time
/// that it acts at.
pub fn is_stale(scene: &Scene, index: usize, records: &Records) -> bool {
    let (sculpt, mut earlier) = (&scene.notes.sculpts[index], scene.clone());
    earlier.notes.sculpts.truncate(index);
    let near = sculpt.path.as_ref().map_or(round(sculpt.place(), 0.0), Path::bounds).inset(sculpt.radius);
    let shapes = || Shapes::of(&earlier, sculpt.correction.frame, records, near);
    !sculpt.correction.muted && shapes().is_some_and(|shapes| !shapes.has_hold(sculpt))
}

impl Shapes<'_> {
    fn has_hold(&self, sculpt: &Sculpt) -> bool {
        let acts_on = |material: u8| sculpt.correction.acts_on(&self.scene.materials, material.into());
        let lines = sculpt.from.iter().chain(&sculpt.path).take(1).flat_map(|path| Polyline::flatten(path.curves()));
        let mut places =
            Vec::from_iter(lines.flat_map(|line| lines::evenly(&line, sculpt.radius.max(self.step)).points));
        places.extend(Grab::of(sculpt).map(|grab| grab.at));
        let is_reached =
            |thing: &Thing| acts_on(thing.material) && places.iter().any(|&at| thing.gap(at) < sculpt.radius);
        let meant = |held: &HeldSplash| splash::meant(self.scene, held, 0, self.frame.into(), &self.impacts);
        if let Holds::Splash(held) = sculpt.holds {
            let is_its = |thing: &&Thing| matches!(thing.holds, Holds::Splash(it) if it.part == held.part && meant(&it) == meant(&held));
            let is_all = held.part == SplashPart::Whole;
            return meant(&held).is_some() && (is_all || self.things.iter().filter(is_its).any(is_reached));
        }
        let mut placed = self.placed.clone();
        placed.retain(|it| it.weight > 0.0 && it.kind != Kind::Guide && it.material.is_none_or(acts_on));
        match (sculpt.kind, self.stack.cast(self.frame), material_under(sculpt, &placed)) {
            (SculptKind::Edge, Some(cast), Some(material)) => {
                !self.stack.stretches(sculpt, cast, &placed, material).is_empty()
            }
            (SculptKind::Edge, ..) => false,
            (SculptKind::Grab | SculptKind::Swell | SculptKind::Thin | SculptKind::Smooth, ..) => {
                let area = lines::bounds(places.iter().copied()).unwrap_or_default().inset(sculpt.radius);
                let holds_splashes = sculpt.kind == SculptKind::Grab && sculpt.holds == Holds::All;
                placed.iter().any(|it| area.contains(it.at) && lines::nearest(&places, it.at).1 < sculpt.radius)
                    || (holds_splashes && self.things.iter().any(is_reached))
            }
        }
    }
}
