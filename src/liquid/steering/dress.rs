//! Shapes how a strand is drawn: a tapered head and tail, and a swell that travels. The solver would wash these
//! out, so they move only the drawing.

use std::f32::consts::TAU;

use glam::Vec2;

use super::ActiveStroke;
use crate::geom::ease::{approach, smoothstep};
use crate::geom::{random, taper};
use crate::liquid::particles::{ParticleState, Particles, Tag};
use crate::stage::Stage;

/// Where a slug's head and its tail taper.
const HEAD: Taper = Taper { length: 4.0, max_fraction: 0.3 };
const TAIL: Taper = Taper { length: 10.0, max_fraction: 0.7 };
/// A taper of those lengths is drawn out by this, since it nears its full width so slowly.
const TAPER_STRETCH: f32 = 1.5;
/// The most that the rest of a slug is widened, to make up for its tapers.
const MAX_WIDENING: f32 = 1.5;
/// In half-widths: a longer gap parts two slugs, and an end is tapered in full this far from the line's own end.
const SLUG_GAP: f32 = 0.5;
const END_FADE: f32 = 2.0;
/// The swell's two waves: the length of each in half-widths, and its amplitude at full wildness.
const WAVES: [(f32, f32); 2] = [(13.0, 0.27), (7.7, 0.18)];
/// The drawn width may be between these multiples of the width that the flow has.
const WIDTH_RATIOS: [f32; 2] = [0.1, 2.5];
/// How far outside a strand liquid must lie for it to be submerged, in cells.
const BESIDE: f32 = 1.5;
/// A weight this near to 1 is taken as 1.
const UNDRESSED: f32 = 0.01;
/// How fast caught liquid takes on a strand's shape, and gives it up, a second.
const DRESSING_RATE: f32 = 25.0;
const UNDRESSING_RATE: f32 = 8.0;

/// Eases particles that no stroke carries back to being drawn as they are.
pub fn undress(particles: &mut Particles, seconds: f32) {
    let kept = 1.0 - approach(UNDRESSING_RATE, seconds);
    let loose = particles
        .lives
        .iter_mut()
        .zip(&particles.tags)
        .filter(|(life, tag)| life.weight != 1.0 && !matches!(tag.state, ParticleState::Strand { .. }));
    for (life, _) in loose {
        let kept = if (life.weight - 1.0).abs() < UNDRESSED { 0.0 } else { kept };
        (life.weight, life.shift) = (1.0 + (life.weight - 1.0) * kept, life.shift * kept);
    }
}

struct Taper {
    /// In half-widths.
    length: f32,
    /// Of the slug.
    max_fraction: f32,
}

struct Member {
    particle: usize,
    place: f32,
    trip: f32,
}

/// `inlet` is the guide's. `is_submerged` tells where free liquid is: under it, a narrowed strand would open a hole.
pub fn strand(
    particles: &mut Particles,
    stroke: &ActiveStroke,
    inlet: Option<f32>,
    is_submerged: &dyn Fn(Vec2) -> bool,
    stage: &Stage,
    seconds: f32,
) {
    let (guide, profile, centreline) = (stroke.guide, &stroke.guide.profile, &stroke.guide.profile.centreline);
    if guide.pull == 0.0 {
        return;
    }
    let moved = |place: f32| guide.motion_at(place) * stage.dt;
    let member = |(particle, tag): (usize, &Tag)| match tag.state {
        ParticleState::Strand { t, .. } if tag.holder == stroke.index => {
            let place = centreline
                .follow(t * centreline.end(), particles.motions[particle].position - moved(t * centreline.end()));
            Some(Member { particle, place, trip: profile.section(place).trip })
        }
        _ => None,
    };
    let mut members: Vec<Member> = particles.tags.iter().enumerate().filter_map(member).collect();
    members.sort_by(|a, b| a.trip.total_cmp(&b.trip));

    let start = profile.section(inlet.unwrap_or(0.0)).trip;
    let easing = if guide.feed { 1.0 } else { approach(DRESSING_RATE, seconds) };
    for slug in members.chunk_by(|a, b| b.trip - a.trip < SLUG_GAP * profile.radius) {
        for (member, taper) in slug.iter().zip(tapers(slug, stroke, start)) {
            let ((centre, tangent), section) = (centreline.frame(member.place), profile.section(member.place));
            let (centre, normal) = (centre + moved(member.place), tangent.perp());
            let beside = normal * (section.flow_radius.max(section.radius) + BESIDE);
            let is_exposed = !is_submerged(centre + beside) && !is_submerged(centre - beside);
            // Liquid that comes from nowhere should not begin with a square cut.
            let mouth = if guide.feed && inlet.is_none() { taper::mouth(member.trip, profile.radius) } else { 1.0 };
            let girth = mouth
                * taper
                * swell(stroke, member.trip)
                * (section.radius / section.flow_radius).clamp(WIDTH_RATIOS[0], WIDTH_RATIOS[1]);
            let target = if is_exposed { 1.0 + (girth - 1.0) * guide.pull } else { 1.0 };

            let life = &mut particles.lives[member.particle];
            life.weight += (target - life.weight) * easing;
            let across = (particles.motions[member.particle].position - centre).dot(normal);
            life.shift = normal * across * (life.weight - 1.0);
        }
    }
}

/// A factor on the width for each member of one unbroken slug, from its tail to its head. Their mean is near 1, so
/// the slug keeps its area. Tapers are measured in particles, which a stray at either end can't upset.
fn tapers(slug: &[Member], stroke: &ActiveStroke, start: f32) -> Vec<f32> {
    let (profile, count) = (&stroke.guide.profile, slug.len() as f32);
    let (tail, head) = (slug[0].trip, slug[slug.len() - 1].trip);
    let per_radius = count * profile.radius / (head - tail).max(profile.radius);
    // An end of the slug that is still at an end of the line is not its end.
    let free = |distance: f32| {
        if stroke.guide.is_circuit() && tail + profile.trip() - head < profile.radius {
            0.0
        } else {
            smoothstep(distance / (END_FADE * profile.radius))
        }
    };
    let (tail_free, head_free) = (free(tail - start - SLUG_GAP * profile.radius), free(profile.trip() - head));

    let particles_in = |end: Taper| TAPER_STRETCH * (end.length * per_radius).min(end.max_fraction * count);
    let taper = |rank: usize| {
        let to_tail = taper::point((rank as f32 + 0.5) / particles_in(TAIL));
        let to_head = taper::point((count - rank as f32 - 0.5) / particles_in(HEAD));
        (1.0 + (to_tail - 1.0) * tail_free) * (1.0 + (to_head - 1.0) * head_free)
    };
    let mut tapers: Vec<f32> = (0..slug.len()).map(taper).collect();
    let makeup = (count / tapers.iter().sum::<f32>()).min(MAX_WIDENING);
    tapers.iter_mut().for_each(|taper| *taper *= makeup);
    tapers
}

fn swell(stroke: &ActiveStroke, trip: f32) -> f32 {
    let label = (stroke.holder.flowed - trip) / stroke.guide.profile.radius;
    let wave = |index: usize| {
        WAVES[index].1 * libm::sinf(TAU * (label / WAVES[index].0 + random::unit(stroke.key, index as u64)))
    };
    1.0 + stroke.guide.wildness * (wave(0) + wave(1))
}
