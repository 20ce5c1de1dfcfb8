//! A target recruits just enough particles, and draws each to a slot of its own.

use std::collections::BTreeMap;

use glam::Vec2;
use rayon::prelude::*;

use super::Holder;
use crate::geom::ease::{approach, smoothstep};
use crate::geom::random;
use crate::geom::sites::extent;
use crate::liquid::particles::{Motion, ParticleState, Particles, Tag};
use crate::stage::Stage;
use crate::stage::space::Space;
use crate::stage::target::TargetSlots;

/// A particle is steered to the velocity `HOMING_RATE` · (slot − position), at `STEERING_RATE`. Both are per second.
const HOMING_RATE: f32 = 20.0;
const STEERING_RATE: f32 = 33.0;
/// In px/s.
const TOP_SPEED: f64 = 1200.0;
/// The seconds over which a target takes hold.
const EASE_IN_SECONDS: f32 = 0.4;
/// In cells from its slot: where a particle rejoins the grid, and where it leaves it again.
const ARRIVED: f32 = 1.0;
const DEPARTED: f32 = 4.0;
/// The fraction of its speed by which liquid on its way is turned aside.
const MEANDER: f32 = 0.28;
/// The size in pixels of the eddies that turn it, and the speed in px/s of those that break up a shape when it is
/// let go.
const EDDY_SIZE: f64 = 150.0;
const RELEASE_SPEED: f64 = 80.0;
/// About this many points stand for a shape when distance to it is measured.
const SHAPE_SAMPLES: f32 = 128.0;

#[inline]
pub fn steer(motion: &mut Motion, tag: &mut Tag, target: Option<&TargetSlots>, stage: &Stage, space: &Space) {
    let (ParticleState::Gathered { slot, seconds, flying }, Some(target)) = (&mut tag.state, target) else {
        if matches!(tag.state, ParticleState::Gathered { seconds: EASE_IN_SECONDS, .. }) {
            let [speed, size] = [RELEASE_SPEED, EDDY_SIZE].map(|pixels| space.length(pixels));
            motion.velocity += speed * space.swirl(stage.seed, motion.position, size);
        }
        tag.state = ParticleState::Free;
        return;
    };

    *seconds = (*seconds + stage.dt).min(EASE_IN_SECONDS);
    let (hold, [now, next]) = (smoothstep(*seconds / EASE_IN_SECONDS), target.poses.map(|pose| pose.to_grid(*slot)));
    let apart = now.distance(motion.position);
    *flying = apart > if *flying { ARRIVED } else { DEPARTED };
    let homing = (HOMING_RATE * (now - motion.position)).clamp_length_max(space.length(TOP_SPEED));
    // Eddies on the way, dying out as it arrives, keep the flight from looking like a slide.
    let size = space.length(EDDY_SIZE);
    let aside = MEANDER * homing.length() * (apart / size).min(1.0);
    let meander =
        if *flying { aside * space.swirl(stage.seed ^ target.key, motion.position, size) } else { Vec2::ZERO };
    let wanted = homing + meander + (next - now) / stage.dt;
    motion.velocity +=
        (wanted - motion.velocity) * approach(STEERING_RATE * hold, stage.dt) - stage.gravity * (hold * stage.dt);
}

/// Brings a target's particles up or down to its number of slots, and pairs them anew if anything has changed.
/// `targets` tells which holders are targets on the stage.
pub fn recruit(
    particles: &mut Particles,
    target: &TargetSlots,
    (index, holder): (u16, &mut Holder),
    targets: &[Option<&TargetSlots>],
    space: &Space,
) {
    let own = |particles: &Particles, particle: usize| target.poses[0].to_own(particles.motions[particle].position);
    let is_member = |tag: &Tag| matches!(tag.state, ParticleState::Gathered { .. }) && tag.holder == index;
    let mut members: Vec<usize> =
        (0..particles.len()).filter(|&particle| is_member(&particles.tags[particle])).collect();
    let (had, capacity) = (members.len(), target.slots.len());
    let shape = target
        .slots
        .iter()
        .fold(0, |key, slot| random::mix(key, u64::from(slot.x.to_bits()) << 32 | u64::from(slot.y.to_bits())));
    if had == capacity && holder.paired == shape {
        return;
    }

    let outline = ShapeSamples::of(&target.slots, space.spacing);
    if had > capacity {
        members.sort_by_cached_key(|&particle| outline.distance(own(particles, particle)).to_bits());
        members.drain(capacity..).for_each(|particle| particles.tags[particle].state = ParticleState::Free);
    } else {
        // What a target has just let go of comes first, so that liquid flows on from one shape to the next.
        let rank = |(particle, tag): (usize, &Tag)| {
            let is_let_go =
                matches!(tag.state, ParticleState::Gathered { .. }) && targets[usize::from(tag.holder)].is_none();
            let is_loose = is_let_go || matches!(tag.state, ParticleState::Free | ParticleState::Gob { .. });
            let distance = (is_loose && target.liquid.is_none_or(|liquid| liquid == tag.liquid))
                .then(|| outline.distance(own(particles, particle)))?;
            (distance - outline.error <= target.reach).then_some((!is_let_go, distance.to_bits(), particle))
        };
        let mut ranked: Vec<_> = particles.tags.par_iter().enumerate().filter_map(rank).collect();
        ranked.sort_unstable();
        for (is_loose, _, particle) in ranked.into_iter().take(capacity - had) {
            let tag = &mut particles.tags[particle];
            // Liquid that is handed on is held already, so it does not sag in between.
            let seconds = if is_loose { 0.0 } else { EASE_IN_SECONDS };
            (tag.state, tag.holder) = (ParticleState::Gathered { slot: Vec2::ZERO, seconds, flying: false }, index);
            members.push(particle);
        }
    }
    if members.is_empty() || members.len() == had && holder.paired == shape {
        return;
    }

    let mut places: Vec<(Vec2, usize)> =
        members.into_iter().map(|particle| (own(particles, particle), particle)).collect();
    if had == 0 {
        holder.fills_from = places.iter().map(|place| place.0).sum::<Vec2>() / places.len() as f32;
    }
    holder.paired = shape;
    let mut slots = target.slots.to_vec();
    if places.len() < capacity {
        slots.sort_by_cached_key(|slot| slot.distance_squared(holder.fills_from).to_bits());
        slots.truncate(places.len());
    }
    pair(&mut places, &mut slots);
    for ((_, particle), paired) in places.into_iter().zip(slots) {
        if let ParticleState::Gathered { slot, .. } = &mut particles.tags[particle].state {
            *slot = paired;
        }
    }
}

/// Puts both lists in one order by splitting each at its median, again and again, so neighbours stay neighbours.
fn pair(places: &mut [(Vec2, usize)], slots: &mut [Vec2]) {
    if slots.len() < 2 {
        return;
    }
    let (low, high) = extent(slots.iter().copied());
    let (axis, middle) = (usize::from((high - low).y > (high - low).x), slots.len() / 2);
    let order = |a: &Vec2, b: &Vec2| a[axis].total_cmp(&b[axis]).then(a[1 - axis].total_cmp(&b[1 - axis]));
    places.select_nth_unstable_by(middle, |a, b| order(&a.0, &b.0).then(a.1.cmp(&b.1)));
    slots.select_nth_unstable_by(middle, order);
    let ((early_places, late_places), (early_slots, late_slots)) =
        (places.split_at_mut(middle), slots.split_at_mut(middle));
    pair(early_places, early_slots);
    pair(late_places, late_slots);
}

/// A few points spread over a shape, to measure distance by.
struct ShapeSamples {
    points: Vec<Vec2>,
    /// How much that may overstate.
    error: f32,
}

impl ShapeSamples {
    fn of(slots: &[Vec2], spacing: f32) -> Self {
        let bin = spacing * (slots.len() as f32 / SHAPE_SAMPLES).sqrt().max(1.0);
        let mut bins: BTreeMap<[i32; 2], (Vec2, f32)> = BTreeMap::new();
        for &slot in slots {
            let (sum, count) = bins.entry((slot / bin).floor().as_ivec2().to_array()).or_default();
            (*sum, *count) = (*sum + slot, *count + 1.0);
        }
        Self { points: bins.into_values().map(|(sum, count)| sum / count).collect(), error: 0.71 * bin }
    }

    fn distance(&self, at: Vec2) -> f32 {
        self.points.iter().map(|point| point.distance_squared(at)).fold(f32::INFINITY, f32::min).sqrt()
    }
}
