//! The fire in a lump of an explosion. Each hot tone is a copy of the lump that shrinks towards the fireball's heart,
//! while a cap of soot rolls over it from the far side and pushes them all ahead of it.

use glam::{FloatExt, Vec2};

use super::Dials;
use super::brush::{Brush, FAR, Lobe, min};
use super::figure::Figure;
use crate::geom::ease::smoothstep_between as ease;
use crate::geom::field::{Field, Lattice};

/// For each tone from the outside in: how far the lump has cooled as it starts to shrink, and as it is gone.
const SHRINKS: [[f32; 2]; 5] = [[2.0, 3.0], [2.0, 3.0], [0.02, 1.9], [-0.02, 0.95], [0.0, 0.42]];
/// It moves this many radii towards the heart as it does, and turns by this many radians more than the last.
const RETREAT: f32 = 0.8;
const TWIST: f32 = 0.3;
/// The cap comes over between these, and each tone gives way this much of that sooner.
const CAPPING: [f32; 2] = [0.3, 1.0];
const LEAD: [f32; 5] = [0.0, 0.08, 0.16, 0.28, 0.5];
/// It starts this many radii out and this large, and ends this many out and this large.
const CAP_START: [f32; 2] = [1.5, 0.55];
const CAP_END: [f32; 2] = [0.0, 1.12];
/// It comes over this much faster on a lump that is small: between these many radii of its fireball.
const HASTE: f32 = 2.5;
const SMALL: [f32; 2] = [0.4, 0.2];
/// A lump this many radii of its fireball from the heart is seen from the side. One at the heart is still this much so, or
/// it would be a target.
const SIDE_ON: f32 = 0.5;
const FACE_ON: f32 = 0.55;

impl Figure {
    /// Where it is at least as hot as a `tone`, counted from the coolest.
    pub fn hot(&self, tone: usize, lattice: Lattice, brush: Brush, dials: &Dials) -> Option<Field> {
        let blaze = self.blaze.filter(|blaze| blaze.heat > 0.0)?;
        let (cooled, outward) = (
            1.0 - blaze.heat,
            blaze.outward.normalize_or(Vec2::NEG_Y) * FACE_ON.lerp(1.0, ease(0.0, SIDE_ON, blaze.outward.length())),
        );
        let progress = |[from, to]: [f32; 2], cooled: f32| (cooled - from) / (to - from);
        let shrunk = progress(SHRINKS[tone], cooled * (1.5 - dials.heat)).max(0.0);
        let capped = progress(CAPPING, cooled) + LEAD[tone] * ease(0.1, 0.4, cooled);
        // On a small lump a cap and its rim would be only flecks, so they are soon over.
        let haste = 1.0 + HASTE * ease(SMALL[0], SMALL[1], self.radius / (blaze.breadth * self.scale));
        let capped = if blaze.is_core { 0.0 } else { 0.35 + (capped - 0.35) * haste };
        if shrunk.max(capped) >= 1.0 {
            return None;
        }
        let twist = self.hand * TWIST * tone as f32;
        let mut field = Field::filled(lattice, -FAR);
        if shrunk > 0.0 {
            let size = (1.0 - shrunk).powf(0.7) + 0.6 * ease(0.06, 0.0, shrunk);
            field = self.copy(
                -outward * (RETREAT * shrunk.powf(0.8)),
                size,
                twist * ease(0.0, 0.3, shrunk),
                lattice,
                brush,
            );
        }
        if capped > 0.0 {
            let come = 1.0 - (1.0 - capped).powf(1.5);
            let size = (CAP_START[1] * outward.length()).lerp(CAP_END[1], come) + 0.5 * ease(0.85, 1.0, capped);
            let size = size * ease(0.0, 0.1, capped);
            let turn = self.hand * 0.9 * (come - 1.0) + 0.3 * twist;
            let cap = self.copy(outward * CAP_START[0].lerp(CAP_END[0], come), size, turn, lattice, brush);
            field.values.iter_mut().zip(cap.values).for_each(|(hot, cap)| *hot = min(*hot, -cap));
        }
        Some(field)
    }

    /// Its lobes, moved by so many radii, scaled and turned.
    fn copy(&self, shift: Vec2, size: f32, turn: f32, lattice: Lattice, brush: Brush) -> Field {
        let (mut field, middle) = (Field::filled(lattice, FAR), self.at + shift * self.radius);
        let turn = Vec2::from_angle(turn) * size;
        for lobe in &self.lobes {
            brush.lobe(
                &mut field,
                &Lobe::strained(middle + turn.rotate(lobe.at - self.at), lobe.radius * size, lobe.strain),
            );
        }
        field
    }
}
