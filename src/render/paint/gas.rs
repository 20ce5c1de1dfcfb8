//! Paint on smoke and fire. Drops are embers or small puffs there, and foam is more flame or more smoke. Those are markers
//! like the take's own, so the look draws them as it does the rest.

use std::collections::HashMap;

use kurbo::{Circle, Point, Vec2};

use super::rubbing::distance;
use super::{Shown, drops, strokes};
use crate::gas::billows::{self, Puff};
use crate::gas::flames::{self, Kind};
use crate::gas::{Marker, Role};
use crate::geom::polyline::Polyline;
use crate::geom::random::{chance, mix};
use crate::look::corrected_gas::{self, survey};
use crate::look::painted::{PaintedStroke, grown, rubbed};
use crate::look::position;
use crate::look::tuning::{Lerp, Smoothstep, mark_scale, settings};
use crate::render::riding::Riders;
use crate::scene::notes::correction::Correction;
use crate::scene::notes::paint::{Paint, PaintKind};
use crate::stage::space::{narrow, widen};

settings! {
    GAS: GasSettings {
        /// A stroke is tried at this many points, and adds to a gas from this many pixels away at 1080p.
        samples: usize = 12,
        reach: f64 = 500.0,
        /// The radius of an ember and of a speck of smoke, in that of a drop, and a random factor on their speed.
        specks: [f64; 2] = [0.6, 2.2],
        pace: Lerp = Lerp(0.5, 1.0),
        /// An ember is at its largest when it is burnt this far. A puff is a speck under this `size`.
        ember: f32 = 0.45,
        speck: f32 = 0.4,
        /// A flame or a row of puffs has a marker every so many radii. A flame is at least this many long.
        spacing: f64 = 0.8,
        most_markers: f64 = 200.0,
        shortest: f64 = 4.0,
        /// How far a flame is burnt at its tip, and at its tail.
        burnt: Lerp = Lerp(0.7, 0.02),
        /// The sizes of puffs in turn. They lie in front of the take's, and roll at this many radians a second.
        sizes: [f64; 5] = [1.0, 0.65, 0.85, 0.55, 0.75],
        depth: f32 = 1e5,
        roll: f64 = 1.2,
        /// How far a marker is rubbed out, by its distance from the brush over its own radius.
        covered: Smoothstep = Smoothstep(0.7, 0.1),
    }
}

/// The gas in the cel look that `lines` lie on or are nearest to, unless that is liquid, and the least gap between them.
pub fn under(correction: &Correction, lines: &[Polyline], then: &Shown) -> Option<(u8, f64)> {
    let (scene, points) = (then.scene, Vec::from_iter(lines.iter().flat_map(|line| line.resampled(GAS.samples))));
    let acts_on = |material: u8| correction.acts_on(&scene.materials, material.into());
    let gaps = |discs: Vec<Circle>| {
        let gap = |at: &Point| discs.iter().map(|it| it.center.distance(*at) - it.radius).fold(f64::MAX, f64::min);
        points.iter().map(|at| gap(at).max(0.0)).fold((0.0, f64::MAX), |(sum, least), gap| (sum + gap, gap.min(least)))
    };
    let gas = |material: u8| {
        let bends = then.bends().of(material);
        let own = then.record.gas.markers.iter().filter(|marker| marker.material == material);
        let discs = own.filter_map(|marker| survey::disc(scene, then.frame, marker));
        (material, gaps(discs.map(|disc| Circle::new(bends.point(disc.center), disc.radius)).collect()))
    };
    let is_painted = |&material: &u8| acts_on(material) && scene.materials[usize::from(material)].has_gas_style();
    let each = corrected_gas::in_order(scene).into_iter().rev().filter(is_painted).map(gas);
    let (material, (sum, least)) = each.min_by(|one, other| one.1.0.total_cmp(&other.1.0))?;
    let (liquid, spacing) = (then.particles().iter().filter(|it| acts_on(it.liquid)), then.record.liquid.spacing);
    let liquid = gaps(liquid.map(|particle| Circle::new(position(particle), spacing.into())).collect());
    (sum < liquid.0 && least < GAS.reach * mark_scale(&scene.canvas)).then_some((material, least))
}

/// Whether a stroke that comes within `gap` of its gas has any to act on.
pub fn has_hold(paint: &Paint, gap: f64) -> bool {
    paint.kind == PaintKind::Drops || (paint.kind == PaintKind::Foam && !paint.rub_out) || gap <= paint.radius
}

/// All the paint on gas at one instant.
#[derive(Default)]
pub struct OnGas {
    /// Each with a marker near it, and the seconds since its own frame.
    strokes: Vec<(PaintedStroke, Marker, f64)>,
    specks: Vec<Marker>,
    /// What is left of the markers that are rubbed out, by their ids and copies.
    left: HashMap<(u64, u8), f32>,
}

impl OnGas {
    pub fn add(&mut self, paint: &Paint, material: u8, then: &Shown, now: &Shown) {
        let seconds = (now.instant.time - then.instant.time) / then.scene.canvas.fps;
        let (weight, riders) =
            (paint.correction.weight(now.instant.time), Riders::of(then.scene, material, then.gas(), now.gas()));
        let own = then.record.gas.markers.iter().filter(|it| it.material == material && it.role != Role::Tracer);
        let gap = |marker: &&Marker| widen(marker.position).distance(paint.place());
        let Some(&near) = own.filter(|it| it.radius > 0.0).min_by(|one, other| gap(one).total_cmp(&gap(other))) else {
            return;
        };
        // Strokes with one seed must not share their shapes.
        let start = paint.path.points().next().unwrap_or_default();
        let salt = [start.x, start.y].map(f64::to_bits).into_iter().fold(paint.kind as u64, mix);
        if paint.rub_out {
            self.rub_out_markers(paint, material, then, seconds, 1.0 - rubbed(weight));
        }
        if paint.kind == PaintKind::Drops {
            let strewn = if paint.rub_out { Vec::new() } else { drops::strewn(paint, mark_scale(&then.scene.canvas)) };
            return self.specks.extend(strewn.into_iter().map(|(Circle { center, radius }, key)| {
                let key = mix(salt, key);
                let velocity = riders.velocity(center) * GAS.pace.at(chance(key, 3));
                let at = now.bends().of(material).source(center + velocity * seconds);
                let speck = speck(Circle::new(at, radius * grown(weight, key).sqrt()), key, &near, now);
                Marker { velocity: narrow(velocity.to_point()), ..speck }
            }));
        }
        let carry = |points: &[Point]| points.iter().map(|&at| riders.carry(at)).collect();
        for stroke in strokes::carried(paint, now.scene, &carry, weight) {
            let stroke = PaintedStroke { material: Some(material), key: mix(salt, stroke.key), ..stroke };
            if stroke.rub_out {
                self.rub_out_strokes(&stroke);
            }
            self.strokes.push((stroke, near, seconds));
        }
    }

    fn rub_out_markers(&mut self, paint: &Paint, material: u8, then: &Shown, seconds: f64, left: f64) {
        let (lines, bends) = (paint.lines(), then.bends().of(material));
        let left_at = |at: Point, radius: f32| {
            let covered =
                GAS.covered.at((distance(&lines, bends.point(at)) - paint.radius) / f64::from(radius.max(1.0)));
            Lerp(1.0, left).at(covered) as f32
        };
        for marker in then.record.gas.markers.iter().filter(|it| it.material == material && is_of(paint.kind, it)) {
            let left = self.left.entry((marker.id, then.gas().copy(marker))).or_insert(1.0);
            let drawn = survey::disc(then.scene, then.frame, marker).map_or(marker.radius, |disc| disc.radius as f32);
            *left *= left_at(widen(marker.position), drawn);
        }
        for speck in self.specks.iter_mut().filter(|it| it.material == material && is_of(paint.kind, it)) {
            speck.weight *= left_at(widen(speck.position - speck.velocity * seconds as f32), speck.radius);
        }
    }

    /// Earlier strokes of its kind let go under it.
    fn rub_out_strokes(&mut self, rubber: &PaintedStroke) {
        let line = [Polyline::new(rubber.dabs.iter().map(|dab| dab.at).collect(), false)];
        let is_like =
            |it: &&mut PaintedStroke| (it.kind, it.material, it.rub_out) == (rubber.kind, rubber.material, false);
        for dab in self.strokes.iter_mut().map(|it| &mut it.0).filter(is_like).flat_map(|stroke| &mut stroke.dabs) {
            dab.hold *= 1.0 - rubbed(rubber.weight) * GAS.covered.at(distance(&line, dab.at) / rubber.radius - 0.5);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.strokes.is_empty() && self.specks.is_empty() && self.left.is_empty()
    }

    /// The markers of `now` as they are painted, and the strokes that the look must draw on them.
    pub fn finish(self, now: &Shown) -> (Vec<Marker>, Vec<PaintedStroke>) {
        let left = |it: &Marker| self.left.get(&(it.id, now.gas().copy(it))).copied().unwrap_or(1.0);
        let mut markers =
            Vec::from_iter(now.gas().markers.iter().map(|it| Marker { weight: it.weight * left(it), ..*it }));
        let (more, marks): (Vec<_>, Vec<_>) = self.strokes.into_iter().partition(|it| it.0.kind == PaintKind::Foam);
        markers.extend(self.specks);
        for (stroke, near, seconds) in more.iter().filter(|(stroke, ..)| !stroke.rub_out) {
            let is_fire = now.scene.materials[usize::from(near.material)].is_fire();
            let (added, bends) = (
                if is_fire { flame(stroke, near) } else { puffs(stroke, near, *seconds) },
                now.bends().of(near.material),
            );
            markers.extend(
                added.into_iter().map(|it| Marker { position: narrow(bends.source(widen(it.position))), ..it }),
            );
        }
        (markers, marks.into_iter().map(|(stroke, ..)| stroke).collect())
    }
}

/// Whether rubbing out this kind of paint takes `marker` away.
fn is_of(kind: PaintKind, marker: &Marker) -> bool {
    match (kind, marker.role) {
        (PaintKind::Drops, Role::Flame(part)) => part.kind == Kind::Ember,
        (PaintKind::Drops, Role::Billow(billows::Part::Puff(puff))) => puff.size < GAS.speck,
        (PaintKind::Holes, Role::Flame(part)) => part.kind == Kind::Gap,
        (PaintKind::Foam, role) => role != Role::Tracer,
        _ => false,
    }
}

/// A marker of the same gas as `near`, with a second to live for each that it has lived.
fn painted(key: u64, index: u64, role: Role, disc: Circle, near: &Marker) -> Marker {
    let Marker { material, scale, trail, .. } = *near;
    let (position, radius) = (narrow(disc.center), disc.radius as f32);
    Marker {
        position,
        radius,
        scale,
        trail,
        age: 1.0,
        life: 2.0,
        painted: true,
        ..Marker::new(key, index, material, role)
    }
}

fn puff(key: u64, disc: Circle, size: f32, near: &Marker) -> Marker {
    let tint = if let Role::Billow(billows::Part::Puff(puff)) = near.role { puff.tint } else { Default::default() };
    let (depth, heading) = (GAS.depth + 8.0 * chance(key, 4) as f32, glam::Vec2::NEG_Y);
    let puff = Puff { tint, size, depth, heading, clockwise: chance(key, 5) < 0.5, ..Puff::default() };
    painted(key, 0, Role::Billow(billows::Part::Puff(puff)), disc, near)
}

fn speck(disc: Circle, key: u64, near: &Marker, now: &Shown) -> Marker {
    let sized = |factor: f64| Circle::new(disc.center, factor * disc.radius);
    if !now.scene.materials[usize::from(near.material)].is_fire() {
        return puff(key, sized(GAS.specks[1]), 0.5 * GAS.speck, near);
    }
    let part = flames::Part::new(Kind::Ember, (1.0 - GAS.ember).recip());
    painted(key, 0, Role::Flame(part), sized(GAS.specks[0]), near)
}

/// One tongue, with its tip where the stroke ends. That of a click stands upright.
fn flame(stroke: &PaintedStroke, near: &Marker) -> Vec<Marker> {
    let radius = stroke.radius * stroke.size;
    let (lacking, left) = ((GAS.shortest * radius - stroke.length).max(0.0), grown(stroke.weight, stroke.key));
    let count = ((stroke.length + lacking) / (GAS.spacing * radius)).clamp(4.0, GAS.most_markers).ceil();
    let depth = flames::Part::of(near).map_or(0.0, |part| part.depth);
    let link = |index: u64| {
        let along = index as f64 / count;
        let place = stroke.length * (1.0 - along);
        let at = stroke.place(place, 0.0) + Vec2::new(0.0, lacking * (along - 0.7));
        // As it goes it burns down, as any other would.
        let burnt = Lerp(1.0, GAS.burnt.at(along)).at(0.5 + 0.5 * left * stroke.hold(place));
        let part = flames::Part {
            along: along as f32,
            depth,
            ..flames::Part::new(Kind::Tongue, (1.0 - burnt as f32).recip())
        };
        let marker = painted(stroke.key, index, Role::Flame(part), Circle::new(at, radius), near);
        Marker { weight: (left * stroke.hold(place)) as f32, scale: near.scale.min(2.0 * marker.radius), ..marker }
    };
    (0..=count as u64).map(link).collect()
}

/// They swell up to their own frame, and erode after it.
fn puffs(stroke: &PaintedStroke, near: &Marker, seconds: f64) -> Vec<Marker> {
    let radius = stroke.radius * stroke.size;
    let spacing = (GAS.spacing * radius).max(stroke.length / GAS.most_markers);
    let one = |index: usize| {
        let (key, along, size) =
            (mix(stroke.key, index as u64), index as f64 * spacing, GAS.sizes[index % GAS.sizes.len()]);
        let at = stroke.place(along, (1.0 - size) * radius * (2.0 * chance(key, 0) - 1.0));
        let left = grown(stroke.weight, key) * stroke.hold(along);
        let (swollen, weight) = if seconds < 0.0 { (left, 1.0) } else { (1.0, left as f32) };
        let puff = puff(key, Circle::new(at, size * radius * swollen), size as f32, near);
        Marker { weight, angle: (GAS.roll * seconds) as f32, ..puff }
    };
    (0..=(stroke.length / spacing) as usize).map(one).collect()
}
