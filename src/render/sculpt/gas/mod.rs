//! What sculpts do to smoke and fire.
//!
//! A piece or a puff that is grabbed `whole` has its markers moved, and is drawn afresh. Anything less is smaller than the shapes
//! that it touches, so it bends their drawing, by a `field` that rides with them.

mod field;
mod matching;
mod whole;

use std::sync::Arc;

use kurbo::{Circle, Point};

use super::grab::Grab;
use super::track::Track;
use super::{edge, lines, splash};
use crate::gas::{Marker, Role, billows};
use crate::geom::contour::area;
use crate::geom::polyline::Polyline;
use crate::look::corrected_gas::survey::{self, Figure};
use crate::look::corrected_gas::{self, Bend, Bends};
use crate::render::Records;
use crate::render::riding::{Moment, Riders};
use crate::render::splashes::Instant;
use crate::scene::Scene;
use crate::scene::notes::sculpt::{Holds, Sculpt, SculptKind};
use crate::take::record::Record;
use field::Field;
use whole::Grabbed;

/// A piece with fewer points on its outline than this is a speck, which may lie across the rim of a grab.
const SPECK: usize = 24;

/// The gas of one instant, as the sculpts so far have left it.
struct Cast {
    instant: Instant,
    record: Record,
    /// Its markers with no sculpts, and what each has been put through.
    plain: Vec<Marker>,
    tracks: Vec<Track>,
}

impl Cast {
    fn new(instant: Instant, record: &Record) -> Self {
        let (gas, floats) = (record.gas.clone(), record.floats.clone());
        let record = Record { gas, floats, ..Record::of_liquid(record.frame, record.liquid.spacing, Vec::new()) };
        let plain = record.gas.markers.clone();
        Self { instant, record, tracks: vec![Track::default(); plain.len()], plain }
    }

    fn moment(&self) -> Moment<'_> {
        Moment { instant: self.instant, markers: &self.record.gas.markers }
    }
}

/// A sculpt that bends one gas.
struct Bending {
    sculpt: usize,
    material: u8,
    field: Field,
    /// Those that it was drawn on.
    markers: Vec<Marker>,
}

pub struct Gases<'a> {
    scene: &'a Scene,
    sculpts: &'a [Sculpt],
    /// That of the instant that is drawn, and then one for each other frame that has a sculpt.
    casts: Vec<Cast>,
    bendings: Vec<Bending>,
}

impl<'a> Gases<'a> {
    /// `now` is the record of `instant`.
    pub fn new(scene: &'a Scene, records: &Records, instant: Instant, now: &Record, sculpts: &'a [Sculpt]) -> Self {
        let mut all = Self { scene, sculpts, casts: vec![Cast::new(instant, now)], bendings: Vec::new() };
        let acting = sculpts.iter().enumerate().flat_map(|(index, sculpt)| {
            let is_its = move |&material: &u8| sculpt.correction.acts_on(&scene.materials, material.into());
            corrected_gas::in_order(scene).into_iter().filter(is_its).map(move |material| (index, material))
        });
        let acting = Vec::from_iter(acting);
        for frame in acting.iter().map(|&(index, _)| sculpts[index].correction.frame) {
            if let (None, Some(record)) = (all.cast(frame.into()), records.shown(scene, frame)) {
                all.casts.push(Cast::new(Instant { time: frame.into(), ..instant }, &record));
            }
        }
        acting.into_iter().for_each(|(index, material)| all.apply(index, material));
        all
    }

    /// The markers of the instant that is drawn, and what bends its drawing.
    pub fn finish(mut self) -> (Vec<Marker>, Bends) {
        let bends = self.bends(&self.casts[0]);
        (self.casts.swap_remove(0).record.gas.markers, bends)
    }

    /// Those of a gas at the instant that is drawn.
    pub fn outlines(&self, material: u8) -> Vec<Polyline> {
        self.outlines_of(&self.casts[0], material, &self.bends(&self.casts[0]))
    }

    fn cast(&self, time: f64) -> Option<&Cast> {
        self.casts.iter().find(|cast| cast.instant.time == time)
    }

    fn outlines_of(&self, cast: &Cast, material: u8, bends: &Bends) -> Vec<Polyline> {
        let lines = survey::silhouette(self.scene, cast.moment().frame(), &cast.record, material, bends);
        lines.iter().map(|line| lines::evenly(line, splash::step(self.scene))).collect()
    }

    fn bends(&self, cast: &Cast) -> Bends {
        let bend = |Bending { sculpt, material, field, markers }: &Bending| {
            let (correction, time) = (&self.sculpts[*sculpt].correction, cast.instant.time);
            let weight = Some(correction.weight(time)).filter(|&weight| weight > 0.0)?;
            let then = Moment { instant: Instant { time: correction.frame.into(), ..cast.instant }, markers };
            let riders = Riders::of(self.scene, *material, then, cast.moment());
            let life = self.scene.materials[usize::from(*material)].life.at(then.instant.time);
            let lives = (time - then.instant.time) / self.scene.canvas.fps / life;
            Some(Arc::new(field.carried(*material, &riders, lives, weight)?) as Arc<dyn Bend>)
        };
        Bends(self.bendings.iter().filter_map(bend).collect())
    }

    fn apply(&mut self, index: usize, material: u8) {
        let (sculpt, step) = (&self.sculpts[index], splash::step(self.scene));
        let Some(cast) = self.cast(sculpt.correction.frame.into()) else { return };
        let bends = self.bends(cast).of(material);
        let outlines = self.outlines_of(cast, material, &bends);
        let field = match (Grab::of(sculpt), sculpt.kind) {
            (Some(grab), _) => {
                let (whole, others) = pieces(&grab, &outlines, sculpt.holds == Holds::Piece);
                let is_all_whole = !whole.is_empty() && others.iter().all(|line| line.points.len() < SPECK);
                let is_cel = self.scene.materials[usize::from(material)].has_gas_style();
                let grabbed = Grabbed { scene: self.scene, then: cast.moment(), material, bends: &bends };
                let held = match is_all_whole {
                    _ if !is_cel || grab.root.is_some() => None,
                    true => grabbed.pieces(&whole),
                    false => grabbed.puffs(&grab, &whole),
                };
                if let Some(held) = held {
                    return self.casts.iter_mut().for_each(|cast| held.move_in(cast, self.sculpts, index, &grab));
                }
                if is_cel && is_all_whole {
                    Some(Field::pieces(grab, &whole, &outlines, step))
                } else {
                    let firm = whole.iter().filter(|line| line.points.len() >= SPECK).map(|line| around(line));
                    (!whole.is_empty() || !others.is_empty()).then(|| Field::Grab(grab, firm.collect()))
                }
            }
            (None, SculptKind::Edge) => {
                let drawn = sculpt.path.iter().flat_map(|path| Polyline::flatten(path.curves()));
                let stretches =
                    Vec::from_iter(drawn.flat_map(|line| edge::stretches(&outlines, &line, sculpt.radius, step)));
                Field::to_line(&stretches, &outlines, sculpt.radius, step)
            }
            (None, _) => Field::by_brush(sculpt, &outlines, step),
        };
        let markers = || cast.record.gas.markers.iter().filter(|it| it.material == material).copied().collect();
        let bending = field.map(|field| Bending { sculpt: index, material, field, markers: markers() });
        self.bendings.extend(bending);
    }
}

/// The pieces that lie wholly within a grab, and the others that it reaches. With `only_one`, just the nearest counts.
fn pieces<'a>(grab: &Grab, outlines: &'a [Polyline], only_one: bool) -> (Vec<&'a Polyline>, Vec<&'a Polyline>) {
    let gap = |line: &Polyline| match lines::winding(&line.points, grab.at) {
        0 => line.points.iter().map(|&at| grab.distance(at)).fold(f64::INFINITY, f64::min),
        // Of an island in a hole and what is round it, the island is the nearer.
        _ => -area(&line.points).recip(),
    };
    let pieces = outlines.iter().filter(|line| area(&line.points) > 0.0).map(|line| (line, gap(line)));
    let mut reached = Vec::from_iter(pieces.filter(|&(_, gap)| gap < grab.radius));
    reached.sort_by(|one, other| one.1.total_cmp(&other.1));
    let is_whole =
        |line: &&Polyline| grab.root.is_none() && line.points.iter().all(|&at| grab.distance(at) < grab.radius);
    reached.into_iter().take(if only_one { 1 } else { usize::MAX }).map(|(line, _)| line).partition(is_whole)
}

/// The figure that `at` is on, or else the nearest within `reach`. Flames merge, so of those the smallest is meant.
pub fn in_front(figures: &[Figure], at: Point, reach: f64) -> Option<&Figure> {
    let order = |Figure { markers, outlines }: &Figure| match markers[0].role {
        Role::Billow(billows::Part::Puff(puff)) => (1, f64::from(markers[0].age - puff.depth)),
        role => (if matches!(role, Role::Flame(_)) { 0 } else { 2 }, outlines.iter().map(|it| area(&it.points)).sum()),
    };
    let near = figures.iter().map(|it| (it, lines::gap(&it.outlines, at), order(it))).filter(|it| it.1 <= reach);
    near.min_by(|a, b| a.1.total_cmp(&b.1).then(a.2.0.cmp(&b.2.0)).then(a.2.1.total_cmp(&b.2.1))).map(|it| it.0)
}

fn around(line: &Polyline) -> Circle {
    let middle: Point = lines::bounds(line.points.iter().copied()).unwrap_or_default().center();
    Circle::new(middle, line.points.iter().map(|at| at.distance(middle)).fold(0.0, f64::max))
}
