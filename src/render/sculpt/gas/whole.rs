//! Moves whole pieces of gas, and whole puffs, by their markers. If a piece is being fed, what its emitter gives off at other times goes
//! with it, or a fire would be torn from its own flames.

use std::collections::HashMap;

use kurbo::{Line, ParamCurveNearest, Point, Rect, Vec2};

use super::{Cast, in_front};
use crate::gas::{Marker, Role, billows};
use crate::geom::polyline::Polyline;
use crate::geom::sites::bounds_of;
use crate::look::corrected::Moved;
use crate::look::corrected_gas::Bends;
use crate::look::corrected_gas::survey::{self, Figure};
use crate::look::tuning::{Smoothstep, settings};
use crate::render::riding::{Moment, Riders};
use crate::render::sculpt::grab::Grab;
use crate::render::sculpt::lines::{gap, share_within};
use crate::render::sculpt::track::Motion;
use crate::render::splashes::Instant;
use crate::scene::Scene;
use crate::scene::notes::sculpt::Sculpt;
use crate::stage::space::{narrow, widen};

settings! {
    HELD: HeldSettings {
        /// A shape is of a piece if more than the second share of it lies there, and not if less than the first does.
        share: [f64; 2] = [0.1, 0.5],
        /// A grab takes a puff whole if its radius is at least this much of the puff's. It may miss by this much of it.
        puff: f64 = 0.55,
        leeway: f64 = 0.2,
        /// How far a marker stands for its emitter, by its age in seconds.
        young: Smoothstep = Smoothstep(0.25, 0.0),
        /// A shape is of no such emitter if it has passed none within this many scales.
        reach: f64 = 6.0,
        /// How firmly it is held, by the share of those near it that are.
        inherited: Smoothstep = Smoothstep(0.25, 0.75),
    }
}

pub struct Held<'a> {
    scene: &'a Scene,
    material: u8,
    instant: Instant,
    /// Those of the grab's own frame.
    markers: Vec<Marker>,
    /// How firmly it holds each of their shapes.
    shapes: HashMap<(u64, u8), f64>,
    emitters: Vec<Emitter>,
}

/// A young marker.
struct Emitter {
    at: Point,
    weight: f64,
    hold: f64,
}

/// One gas in the cel look, on a grab's own frame.
#[derive(Clone, Copy)]
pub struct Grabbed<'a, 'b> {
    pub scene: &'a Scene,
    pub then: Moment<'b>,
    pub material: u8,
    pub bends: &'b Bends,
}

impl<'a> Grabbed<'a, '_> {
    /// The shapes that make up `pieces`, unless one of them is partly in another piece.
    pub fn pieces(self, pieces: &[&Polyline]) -> Option<Held<'a>> {
        // One that doesn't show yet, or is a gap, goes with what it lies in.
        let is_near = |it: &Marker| gap(pieces.iter().copied(), self.place(it)) < it.scale.into();
        let hold = |figure: &Figure| match share_within(&figure.outlines, pieces) {
            None => Some(figure.markers.iter().all(is_near).into()),
            Some(share) if (HELD.share[0]..HELD.share[1]).contains(&share) => None,
            Some(share) => Some((share >= HELD.share[1]).into()),
        };
        let figures = self.figures(bounds_of(pieces.iter().copied()));
        Some(self.held(&figures, figures.iter().map(hold).collect::<Option<_>>()?))
    }

    /// The puff under a grab and those of `pieces`, and the rest of the cloud as far as it holds their middles. `None` if
    /// it is on no puff, or on one that is much larger. A cloud that was stretched instead would look like rubber.
    pub fn puffs(self, grab: &Grab, pieces: &[&Polyline]) -> Option<Held<'a>> {
        let figures = self.figures(Rect::from_points(grab.at, grab.at).inset(grab.radius));
        let is_puff = |marker: &&Marker| matches!(marker.role, Role::Billow(billows::Part::Puff(_)));
        let front = in_front(&figures, grab.at, HELD.leeway * grab.radius)?.markers.first().filter(is_puff)?;
        survey::disc(self.scene, self.then.frame(), front).filter(|disc| HELD.puff * disc.radius <= grab.radius)?;
        let hold = |Figure { markers, outlines }: &Figure| {
            let is_whole = markers[0] == *front || share_within(outlines, pieces).is_some_and(|it| it >= HELD.share[1]);
            if is_whole { 1.0 } else { markers.first().filter(is_puff).map_or(0.0, |puff| grab.hold(self.place(puff))) }
        };
        Some(self.held(&figures, figures.iter().map(hold).collect()))
    }

    fn figures(self, area: Rect) -> Vec<Figure> {
        survey::figures(self.scene, self.then.frame(), self.then.markers, self.material, self.bends, area)
    }

    fn place(self, marker: &Marker) -> Point {
        self.bends.point(widen(marker.position))
    }

    /// Each of `figures` by its hold, and no other shape.
    fn held(self, figures: &[Figure], holds: Vec<f64>) -> Held<'a> {
        let Self { scene, then, material, .. } = self;
        let is_own = |it: &&Marker| it.material == material && it.role != Role::Tracer;
        let markers = Vec::from_iter(then.markers.iter().filter(is_own).copied());
        let key = |marker: &Marker| (marker.shape, then.copy(marker));
        let mut shapes = HashMap::from_iter(markers.iter().map(|marker| (key(marker), 0.0)));
        shapes.extend(figures.iter().map(|figure| key(&figure.markers[0])).zip(holds));
        let emitter = |it: &Marker| Emitter {
            at: widen(it.position),
            weight: HELD.young.at(it.age.into()),
            hold: shapes[&key(it)],
        };
        let drawn = markers.iter().filter(|marker| survey::disc(scene, then.frame(), marker).is_some());
        let emitters = drawn.map(emitter).filter(|emitter| emitter.weight > 0.0).collect();
        Held { scene, material, instant: then.instant, markers, shapes, emitters }
    }
}

impl Held<'_> {
    /// Adds the grab at `index` of `sculpts` to what has been done to `cast`.
    pub fn move_in(&self, cast: &mut Cast, sculpts: &[Sculpt], index: usize, grab: &Grab) {
        let (then, now) = (Moment { instant: self.instant, markers: &self.markers }, cast.moment());
        let seconds = (now.instant.time - self.instant.time) / self.scene.canvas.fps;
        // It turns and grows about a point that rides with it, unless it stands on its emitter.
        let is_fed = self.emitters.iter().any(|emitter| emitter.hold == 1.0);
        let ride = if is_fed { Vec2::ZERO } else { Riders::of(self.scene, self.material, then, now).carry(grab.at).0 };
        let mut holds = HashMap::new();
        let motion = |marker: &Marker| {
            (marker.material == self.material && marker.role != Role::Tracer).then_some(())?;
            let key = (marker.shape, now.copy(marker));
            let hold = || self.shapes.get(&key).map_or_else(|| self.inherited(marker, seconds), |&it| it);
            Motion::grabbed(grab, widen(marker.position) - ride, *holds.entry(key).or_insert_with(hold))
        };
        let motions = Vec::from_iter(now.markers.iter().map(motion));
        for (at, motion) in motions.into_iter().enumerate().filter_map(|(at, motion)| Some((at, motion?))) {
            cast.tracks[at].add(sculpts, index, motion);
            cast.record.gas.markers[at] = moved(cast.plain[at], cast.tracks[at].at(sculpts, cast.instant.time));
        }
    }

    /// The hold on a shape that is not there on the grab's frame, which was `seconds` ago. It is that on the emitters
    /// that its way passes, whether they stand still as a fire's does or go along with it as a whip's do.
    fn inherited(&self, marker: &Marker, seconds: f64) -> f64 {
        let (at, velocity, scale) = (widen(marker.position), widen(marker.velocity).to_vec2(), f64::from(marker.scale));
        let way = Line::new(at - velocity * seconds.max(marker.age.into()), at - velocity * seconds.min(0.0));
        let nearness = |squared: f64| (1.0 + squared / (scale * scale).max(1.0)).powi(-3);
        let (mut held, mut all) = (0.0, nearness((HELD.reach * scale).powi(2)));
        for emitter in &self.emitters {
            let weight = emitter.weight * nearness(way.nearest(emitter.at, 0.0).distance_sq);
            (held, all) = (held + weight * emitter.hold, all + weight);
        }
        HELD.inherited.at(held / all)
    }
}

fn moved(mut marker: Marker, moved: Moved) -> Marker {
    let turn = |vector: &mut glam::Vec2| *vector = narrow(moved.turned(widen(*vector).to_vec2()).to_point());
    match &mut marker.role {
        Role::Flame(part) => [&mut part.aside, &mut part.axis].into_iter().for_each(turn),
        Role::Billow(billows::Part::Puff(puff)) => {
            [&mut puff.heading, &mut puff.throw, &mut puff.pressed].into_iter().for_each(turn);
            puff.blaze.iter_mut().flat_map(|blaze| [&mut blaze.outward, &mut blaze.cornered]).for_each(turn);
        }
        _ => {}
    }
    turn(&mut marker.velocity);
    let size = moved.size() as f32;
    Marker {
        position: narrow(widen(marker.position) + moved.by),
        radius: marker.radius * size,
        scale: marker.scale * size,
        angle: marker.angle + moved.turn as f32,
        ..marker
    }
}
