//! The displacement by which a sculpt bends the drawing of a gas.

use kurbo::{Circle, Point, Rect, Vec2};
use rayon::prelude::*;

use super::matching;
use crate::geom::contour::area;
use crate::geom::ease::smoothstep;
use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;
use crate::look::corrected_gas::Bend;
use crate::look::tuning::{Smoothstep, settings};
use crate::render::riding::Riders;
use crate::render::sculpt::edge::Stretch;
use crate::render::sculpt::grab::Grab;
use crate::render::sculpt::lines;
use crate::render::sculpt::push::Push;
use crate::scene::notes::sculpt::{Sculpt, SculptKind};

settings! {
    /// Lengths are in the steps between the points of an outline.
    FIELD: FieldSettings {
        /// The grip on a piece that a grab holds whole, by the distance from its middle over its radius.
        firm: Smoothstep = Smoothstep(1.6, 1.05),
        /// That on one that it holds alone, by the distance from its outline over its margin.
        margin: Smoothstep = Smoothstep(0.9, 0.25),
        /// Within this of an outline, little else counts.
        close: f64 = 4.0,
        /// A swell or a thinning is blurred by this much of the brush's radius, or it would crumple each cranny.
        brush: f64 = 0.22,
        /// Behind an edge, the gas gives way to this many times the distance that it moves.
        give: f64 = 2.0,
        /// How far in from the outline, and how far along it, the tones turn and stretch with it.
        tones: f64 = 7.0,
        along: f64 = 1.5,
        most_stretch: f64 = 12.0,
        /// On other frames the outline is another, so only the broad shape of the change is kept. It is blurred by this on
        /// its own, and by up to this more, half of which comes in this much of the gas's life.
        sharp: f64 = 0.3,
        blurred: f64 = 22.0,
        blurring: f64 = 0.1,
    }
}

/// As it is on the sculpt's own frame.
#[derive(Clone)]
pub enum Field {
    /// With the pieces that it holds whole.
    Grab(Grab, Vec<Circle>),
    /// A grab of these alone. It lets go over a `margin` round them, which reaches no other.
    Pieces { grab: Grab, outlines: Vec<Polyline>, margin: f64, step: f64 },
    /// It is blurred by at least `soft`.
    Outline { handles: Vec<Handle>, soft: f64, step: f64 },
}

/// A point of an outline, and what becomes of the gas round it.
#[derive(Clone, Copy)]
pub struct Handle {
    at: Point,
    by: Vec2,
    /// The way that the outline runs, and what is added to a unit length that way and to one across it.
    heading: Vec2,
    along: Vec2,
    across: Vec2,
    /// How far it is felt, if it moves.
    depth: f64,
    /// Of the outline that it stands for.
    length: f64,
}

impl Handle {
    fn new(at: Point, by: Vec2, depth: f64, length: f64) -> Self {
        let depth = if by == Vec2::ZERO { 0.0 } else { depth };
        Self { at, by, heading: Vec2::ZERO, along: Vec2::ZERO, across: Vec2::ZERO, depth, length }
    }

    fn area(&self) -> Option<Rect> {
        (self.depth > 0.0).then(|| Rect::from_points(self.at, self.at).inset(self.depth))
    }
}

fn area_of(handles: &[Handle]) -> Option<Rect> {
    handles.iter().filter_map(Handle::area).reduce(|all, one| all.union(one))
}

impl Field {
    /// `outlines` are those of all the gas, `whole` among them.
    pub fn pieces(grab: Grab, whole: &[&Polyline], outlines: &[Polyline], step: f64) -> Self {
        let others = outlines.iter().filter(|line| area(&line.points) > 0.0 && !whole.contains(line));
        let near = others.flat_map(|line| &line.points).filter(|&&at| grab.distance(at) < 2.0 * grab.radius);
        let margin = near.map(|&at| lines::gap(whole.iter().copied(), at)).fold(grab.radius, f64::min);
        Self::Pieces { grab, outlines: whole.iter().copied().cloned().collect(), margin: margin.max(step), step }
    }

    pub fn by_brush(sculpt: &Sculpt, outlines: &[Polyline], step: f64) -> Option<Self> {
        let push = Push::by_brush(sculpt, outlines, step);
        let handles = Vec::from_iter(push.outline().map(|(at, by, depth)| Handle::new(at, by, depth, step)));
        let soft = if sculpt.kind == SculptKind::Smooth { FIELD.sharp * step } else { FIELD.brush * sculpt.radius };
        area_of(&handles).map(|_| Self::Outline { handles, soft, step })
    }

    /// Takes each of `stretches` to its new line, and keeps the rest of `outlines` where it is.
    pub fn to_line(stretches: &[Stretch], outlines: &[Polyline], radius: f64, step: f64) -> Option<Self> {
        let mut handles = Vec::new();
        for pairs in stretches.iter().map(matching::pairs) {
            handles.extend(pairs.iter().enumerate().map(|(index, &[at, to])| {
                let [before, after] = [index.saturating_sub(1), (index + 1).min(pairs.len() - 1)].map(|it| pairs[it]);
                let [old, new] = [0, 1].map(|line| after[line] - before[line]);
                let ([heading, turned], stretch) = ([old, new].map(direction), new.length() / old.length().max(1e-9));
                let (along, across) =
                    (turned * stretch.min(FIELD.most_stretch) - heading, (turned - heading).turn_90());
                Handle {
                    heading,
                    along,
                    across,
                    ..Handle::new(at, to - at, radius + FIELD.give * at.distance(to), 0.5 * old.length())
                }
            }));
        }
        let near = area_of(&handles)?.inset(radius);
        let is_kept = |at: Point| stretches.iter().all(|stretch| lines::nearest(&stretch.old, at).1 > 0.5 * step);
        let kept = outlines.iter().flat_map(|line| &line.points).filter(|&&at| near.contains(at) && is_kept(at));
        handles.extend(kept.map(|&at| Handle::new(at, Vec2::ZERO, 0.0, step)));
        Some(Self::Outline { handles, soft: FIELD.sharp * step, step })
    }

    /// `weight` of it, where the gas has taken it in so many of its `lives`. `None` if that gas has gone.
    pub fn carried(&self, material: u8, riders: &Riders, lives: f64, weight: f64) -> Option<Carried> {
        let blur = FIELD.blurred * lives.abs() / (lives.abs() + FIELD.blurring);
        let mut field = self.clone();
        let (area, (ride, left)) = match &mut field {
            Self::Grab(grab, _) | Self::Pieces { grab, .. } => {
                (grab.area(), riders.carry(grab.root.map_or(grab.at, |root| root.midpoint(grab.at))))
            }
            Self::Outline { handles, .. } => {
                handles.par_iter_mut().for_each(|Handle { at, by, along, across, .. }| {
                    let (ride, left) = riders.carry(*at);
                    *at += ride;
                    [by, along, across].into_iter().for_each(|part| *part *= left);
                });
                let furthest = handles.iter().map(|handle| handle.by.length()).fold(0.0, f64::max);
                (area_of(handles)?.inset(furthest), (Vec2::ZERO, f64::from(furthest > 0.0)))
            }
        };
        (left > 0.0).then_some(Carried { material, area: area + ride, field, ride, weight: weight * left, blur })
    }
}

/// A field at the instant that is drawn.
pub struct Carried {
    material: u8,
    area: Rect,
    field: Field,
    ride: Vec2,
    weight: f64,
    /// In steps.
    blur: f64,
}

impl Bend for Carried {
    fn material(&self) -> u8 {
        self.material
    }

    fn area(&self) -> Rect {
        self.area
    }

    fn by(&self, at: Point) -> Vec2 {
        match &self.field {
            Field::Grab(grab, firm) => {
                let grip =
                    |at: Point| firm.iter().map(move |piece| FIELD.firm.at(piece.center.distance(at) / piece.radius));
                grab.swept(at - self.ride, |at| grip(at).fold(grab.hold(at), f64::max), self.weight)
            }
            Field::Pieces { grab, outlines, margin, step } => {
                let (at, margin) = (at - self.ride, (margin + self.blur * step).min(grab.radius));
                grab.moved(at, 1.0, self.weight * FIELD.margin.at(lines::gap(outlines, at) / margin)).by
            }
            Field::Outline { handles, soft, step } => {
                by_handles(handles, at, soft + self.blur * step, *step) * self.weight
            }
        }
    }

    fn is_broad(&self) -> bool {
        matches!(self.field, Field::Grab(Grab { root: None, .. }, _) | Field::Outline { .. })
    }
}

/// Inverse distance weighting (Shepard 1968). Its power is high by an outline, so that the tones follow that and keep
/// their widths, and low further in, so that the middle is squeezed evenly and doesn't fold.
fn by_handles(handles: &[Handle], at: Point, blur: f64, step: f64) -> Vec2 {
    let sharpness = (1.0 + (blur / (FIELD.tones * step)).powi(2)).recip();
    let limited = |length: f64, most: f64| length.clamp(-most * step, most * step) * sharpness;
    let (mut sum, mut total, mut nearness) = (Vec2::ZERO, f64::MIN_POSITIVE, 0.0_f64);
    let close = (FIELD.close * step).powi(2);
    for handle in handles {
        let (x, y) = (at.x - handle.at.x, at.y - handle.at.y);
        let squared = x * x + y * y;
        let inverse = (squared + blur * blur).recip();
        let weight = handle.length * inverse * inverse.sqrt() * (1.0 + close * inverse).powi(2);
        total += weight;
        if handle.depth > 0.0 {
            let Vec2 { x: cos, y: sin } = handle.heading;
            let along = handle.along * limited(x * cos + y * sin, FIELD.along);
            sum += (handle.by + along + handle.across * limited(y * cos - x * sin, FIELD.tones)) * weight;
            nearness = nearness.max(1.0 - squared / (handle.depth * handle.depth));
        }
    }
    sum * (smoothstep(nearness) / total)
}
