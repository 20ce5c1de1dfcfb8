//! From a click or a lasso to the flames, puffs or embers that were meant. Each is hidden for its whole life.

use std::sync::Arc;

use kurbo::{Point, Rect, Shape};

use super::Choice;
use crate::gas::{Marker, Role, flames};
use crate::geom::contour::area;
use crate::geom::polyline::Polyline;
use crate::geom::sites::bounds_of;
use crate::look::corrected_gas::survey::{self, Figure};
use crate::look::corrected_gas::{self, Bends};
use crate::render::sculpt::in_front;
use crate::render::sculpt::lines::{share_within, winding};
use crate::render::{Records, notes};
use crate::scene::limits::MAX_FRAMES;
use crate::scene::look::LookKind;
use crate::scene::notes::hidden::{Hidden, Ids};
use crate::scene::{Frame, Scene};
use crate::stage::space::widen;
use crate::take::piece::{self, Miss};
use crate::take::record::Record;

/// A click takes all of a piece that has no more shapes than this, and else only the one in front.
const FEW: usize = 3;
/// A shape is in a lasso, or in a piece, if this much of it is.
const MOST: f64 = 0.5;

/// The shapes that `choice` means on the drawing of `time`, unless there are none.
pub fn chosen(scene: &Scene, time: f64, choice: &Choice, records: &[Arc<Record>]) -> Option<Ids> {
    let materials = Some(corrected_gas::in_order(scene)).filter(|materials| !materials.is_empty())?;
    let (scene, records, corrected) = notes::apply(scene, time, &Records::Take(records.into()));
    let (frame, record) = (time.floor() as Frame, records.last()?);
    let gas =
        |&material: &u8| Gas { scene: &scene, frame, record, material, bends: corrected.sculpted.gas.of(material) };
    let mut each = materials.iter().rev().map(gas);
    match *choice {
        Choice::Lasso(ref lasso) => Ids::of(each.flat_map(|gas| gas.inside(lasso))),
        Choice::Click { at, reach } => each.find_map(|gas| Ids::of(gas.under(at, reach))),
    }
}

/// Follows `shapes` both ways from `frame`, on which they were chosen, to their ends or to the `last` of the take.
pub fn follow<E: From<Miss>>(
    shapes: Ids,
    [start, frame, last]: [Frame; 3],
    mut take: impl FnMut(Frame) -> Result<Arc<Record>, E>,
) -> Result<Hidden, E> {
    let at = piece::middle(&*take(frame)?, &shapes).ok_or(Miss::NothingThere)?;
    let mut flight = [frame; 2];
    for other in start..=last {
        if piece::middle(&*take(other)?, &shapes).is_some() {
            // One that is still there at the end of the shot stays hidden as the shot grows.
            flight = [flight[0].min(other), if other < last { other.max(frame) } else { MAX_FRAMES }];
        } else if other > frame {
            break;
        }
    }
    Ok(Hidden { particles: shapes, flight, frame, at, trail: Vec::new() })
}

/// One gas, as it is drawn.
struct Gas<'a> {
    scene: &'a Scene,
    frame: Frame,
    record: &'a Record,
    material: u8,
    bends: Bends,
}

impl Gas<'_> {
    /// Those of the cel look. A bed is left out, since another takes its place at once.
    fn figures(&self, area: Rect) -> Vec<Figure> {
        let Self { scene, frame, record, material, ref bends } = *self;
        if !scene.materials[usize::from(material)].has_gas_style() {
            return Vec::new();
        }
        let is_bed = |marker: &Marker| flames::Part::of(marker).is_some_and(|part| part.kind == flames::Kind::Bed);
        let mut figures = survey::figures(scene, frame, &record.gas.markers, material, bends, area);
        figures
            .retain(|Figure { markers, outlines }| !outlines.is_empty() && !markers[0].painted && !is_bed(&markers[0]));
        figures
    }

    /// Those of a look that draws them, each with where it is.
    fn tracers(&self) -> impl Iterator<Item = (u64, Point)> {
        let are_drawn =
            !matches!(self.scene.materials[usize::from(self.material)].look.kind, LookKind::Cel | LookKind::Soft);
        let is_own =
            move |it: &&Marker| are_drawn && it.role == Role::Tracer && it.material == self.material && !it.hidden;
        self.record.gas.markers.iter().filter(is_own).map(|it| (it.shape, self.bends.point(widen(it.position))))
    }

    fn within(&self, outline: &Polyline) -> Vec<u64> {
        let is_within = |figure: &Figure| share_within(&figure.outlines, &[outline]).is_some_and(|share| share >= MOST);
        self.figures(bounds_of([outline])).into_iter().filter(is_within).map(|figure| figure.markers[0].shape).collect()
    }

    fn inside(&self, lasso: &kurbo::BezPath) -> Vec<u64> {
        let tracers = self.tracers().filter(|&(_, at)| lasso.contains(at)).map(|(shape, _)| shape);
        Polyline::flatten(lasso).iter().flat_map(|line| self.within(line)).chain(tracers).collect()
    }

    fn under(&self, at: Point, reach: f64) -> Vec<u64> {
        let figures = self.figures(Rect::from_points(at, at).inset(reach));
        let Some(front) = in_front(&figures, at, reach) else {
            let near = self.tracers().filter(|(_, place)| place.distance(at) <= reach);
            return near.map(|(shape, _)| shape).collect();
        };
        let outlines = survey::silhouette(self.scene, self.frame, self.record, self.material, &self.bends);
        let pieces = outlines.iter().filter(|line| area(&line.points) > 0.0 && winding(&line.points, at) != 0);
        let piece = pieces.min_by_key(|line| line.points.len()).map(|line| self.within(line));
        let own = front.markers[0].shape;
        piece.filter(|shapes| shapes.len() <= FEW && shapes.contains(&own)).unwrap_or(vec![own])
    }
}
