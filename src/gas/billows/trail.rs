//! A puff that a stroke carries, and the trail of others that it lays.

use glam::FloatExt;

use super::puff::{NewPuff, Origin, Puff};
use super::{between, solids};
use crate::gas::marker::Marker;
use crate::gas::steering::Held;
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::ease::approach;
use crate::geom::random;
use crate::stage::guide::Guide;

/// On a stroke it takes up the stroke's width and heading at this rate, each second.
pub const FITTING: f32 = 25.0;
/// A trail has a puff for every so many half-widths, of these sizes in turn.
const TRAIL_SPACING: f32 = 1.7;
const TRAIL_SIZES: [f32; 7] = [1.55, 0.8, 1.1, 0.75, 1.35, 0.95, 0.8];
/// They billow out towards this many half-widths.
const TRAIL_WIDEST: f32 = 6.0;
/// They are thrown along at this much of the stroke's speed, and aside at this many half-widths a second.
const TRAIL_THROW: [f32; 2] = [0.12, 2.5];
/// They lie this far before the puffs that the stroke carries, which so are past them before they overtake in depth.
const TRAIL_DEPTH: [f32; 2] = [7.0, 7.5];

impl Puff {
    /// A stroke carries it, and it has come `t` of the way.
    pub(super) fn ride(&mut self, marker: &mut Marker, guide: &Guide, t: f32, step: &Step, emitted: &mut Emitted) {
        let (dt, profile) = (step.stage.dt, &guide.profile);
        let (section, fitting) = (profile.section(t * profile.centreline.end()), approach(FITTING, dt));
        marker.life += reprieve(guide, step);
        // What has come further is in front, so a stroke passes over itself.
        self.depth += dt * (1.0 + guide.speed / profile.radius);
        self.throw *= 1.0 - fitting;
        let fitted = self.size * section.radius;
        marker.radius = match self.origin {
            Origin::Stroke | Origin::Leader => marker.radius.lerp(fitted, fitting),
            // What it picks up is drawn apart by the speed, so that must fill out.
            _ => marker.radius.lerp(fitted.min(1.6 * marker.scale).max(marker.radius), 0.2 * fitting),
        };
        if self.origin == Origin::Leader {
            let spacing = TRAIL_SPACING * profile.radius;
            let count = |trip: f32| (trip / spacing).max(0.0) as u64;
            for index in count(section.trip - guide.speed * dt)..count(section.trip) {
                let trip = (index + 1) as f32 * spacing;
                let laid = self.lay(marker, guide, index, [trip, section.trip - trip], step);
                // A solid may have stopped it, though its place on the stroke has gone on.
                let at = laid.marker.position;
                emitted.parcels.extend((solids::walk(marker.position, at, step) == at).then_some(laid));
            }
        }
    }

    /// The puff of its trail that lies at `trip`, which it is `past`.
    fn lay(&self, leader: &Marker, guide: &Guide, index: u64, [trip, past]: [f32; 2], step: &Step) -> Parcel {
        let (key, place) = (random::mix(leader.id ^ guide.key, index), guide.profile.place_after(trip));
        let ((centre, tangent), scale) = (guide.profile.centreline.frame(place), guide.profile.section(place).radius);
        let size = TRAIL_SIZES[((index + leader.id) % 7) as usize] * between([0.85, 1.15], key, 4);
        let hand = if index.is_multiple_of(2) == self.clockwise { 1.0 } else { -1.0 };
        let aside = tangent.perp() * hand * scale * (1.4 - size).max(0.2);
        let new = NewPuff {
            key,
            material: leader.material,
            tint: self.tint,
            at: centre + 0.5 * aside,
            velocity: tangent * TRAIL_THROW[0] * guide.speed + aside * TRAIL_THROW[1],
            radius: 1.4 * size * scale,
            life: step.gas(leader.material).life * between([0.48, 0.53], key, 5) * (0.7 + 0.3 * size.min(1.0)),
        };
        let depth = self.depth - leader.age - past / guide.profile.radius + between(TRAIL_DEPTH, key, 6) + 2.0 * size;
        let parcel = new.shaped(|marker, puff| {
            (marker.scale, marker.trail, marker.age) = (scale, leader.trail, past / guide.speed);
            (puff.origin, puff.size, puff.depth, puff.clockwise) = (Origin::Trail, size.min(1.1), depth, hand > 0.0);
            (puff.widest, puff.dying) = (TRAIL_WIDEST, 0.8 * puff.dying);
            (puff.swell, puff.settle) = (puff.swell.min(5.0 * scale / guide.speed), 1.5 * new.life);
        });
        Parcel { held: Held::Shed { key: guide.key }, ..parcel }
    }
}

/// What a stroke adds to the life of what it carries, so that it reaches the end. One that leads nowhere adds nothing.
pub(super) fn reprieve(guide: &Guide, step: &Step) -> f32 {
    if guide.speed > 0.0 && !guide.is_circuit() { step.stage.dt } else { 0.0 }
}
