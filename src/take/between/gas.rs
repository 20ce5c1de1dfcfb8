//! In-betweens of smoke and fire.

use std::collections::{HashMap, HashSet};

use glam::Vec2;

use super::Tween;
use super::strands::Strand;
use crate::directing::Trail;
use crate::gas::air::Density;
use crate::gas::{self, Marker};
use crate::scene::Scene;
use crate::take::record::{Particle, Record, Role};

/// A marker that is no older than this many frames was born within the frame.
const NEWBORN: f32 = 1.001;

impl Tween {
    pub(in crate::take) fn gas(self, ends @ [before, after]: [&Record; 2], scene: &Scene) -> gas::Record {
        let is_steered = after.gas.markers.iter().any(|marker| marker.trail != Trail::default());
        let strands = if is_steered { Strand::all(scene, before, after) } else { Vec::new() };
        // Gas doesn't fall.
        let span = Self { fall: Vec2::ZERO, ..self };
        // Across the seam of a loop, each shape is a lap older.
        let laps = u8::from(after.frame <= before.frame);
        let [before, after] = ends.map(|record| &record.gas);
        let after_markers = || after.markers.iter().map(|it| Marker { copy: it.copy.wrapping_sub(laps), ..*it });

        let mut later: HashMap<_, _> = after_markers().map(|it| ((it.id, it.copy), it)).collect();
        let old = |marker: &Marker| match later.remove(&(marker.id, marker.copy)) {
            Some(later) => span.marker(marker, &later, &strands),
            None => span.leaving(marker),
        };
        let mut markers = Vec::from_iter(before.markers.iter().map(old));
        let shapes: HashSet<_> = before.markers.iter().map(|marker| (marker.shape, marker.copy)).collect();
        let new = after_markers().filter(|marker| later.contains_key(&(marker.id, marker.copy)));
        markers.extend(new.filter_map(|it| span.arriving(&it, shapes.contains(&(it.shape, it.copy)), &strands)));
        markers.retain(|marker| (0.0..marker.life).contains(&marker.age));
        gas::Record { markers, densities: Density::between(&before.densities, &after.densities, self.fraction) }
    }

    fn marker(self, from: &Marker, to: &Marker, strands: &[Strand]) -> Marker {
        let along_stroke = (from.trail != to.trail).then(|| self.along_stroke(from, to, strands)).flatten();
        Marker {
            role: from.role.mix(to.role, self.fraction),
            position: along_stroke.unwrap_or(self.arc([from.position, from.velocity], [to.position, to.velocity])),
            velocity: from.velocity.lerp(to.velocity, self.fraction),
            radius: self.mix(from.radius, to.radius),
            scale: self.mix(from.scale, to.scale),
            age: self.mix(from.age, to.age),
            life: self.mix(from.life, to.life),
            shape_age: self.mix(from.shape_age, to.shape_age),
            angle: self.mix(from.angle, to.angle),
            weight: self.mix(from.weight, to.weight),
            ..*if self.fraction < 0.5 { from } else { to }
        }
    }

    /// Where a marker is that one stroke carries through the frame.
    fn along_stroke(self, from: &Marker, to: &Marker, strands: &[Strand]) -> Option<Vec2> {
        let ends = [from, to].map(held);
        let at = |strand: &Strand, fraction: f32| {
            let carried = strand.carried(Self { fraction, ..self }, ends.each_ref(), ends[0])?;
            Some(Vec2::from(carried.position))
        };
        // A flame may stand too far from the line to be measured from it exactly.
        let exactly =
            |strand| Some(at(strand, self.fraction)? + (from.position - at(strand, 0.0)?) * (1.0 - self.fraction));
        strands.iter().find_map(exactly)
    }

    /// One that the later record lacks. Whatever ended it early, it has used up its life by then.
    fn leaving(self, marker: &Marker) -> Marker {
        let life = self.mix(marker.life, marker.life.min(marker.age + self.seconds));
        Marker { life, ..coasted(marker, self.fraction * self.seconds) }
    }

    /// One that the earlier record lacks. If it `joins` a shape when it is already old, it has been put in on the curve
    /// that the others make, and they draw that without it. If it is old otherwise, it grows through the frame.
    fn arriving(self, marker: &Marker, joins: bool, strands: &[Strand]) -> Option<Marker> {
        let seconds = (self.fraction - 1.0) * self.seconds;
        let early = coasted(marker, seconds);
        if marker.age > NEWBORN * self.seconds {
            return (!joins).then_some(Marker { weight: marker.weight * self.fraction, ..early });
        }
        let way_back = strands.iter().find_map(|strand| strand.coasting(&held(marker), seconds));
        Some(Marker { position: way_back.map_or(early.position, |way| marker.position + way), ..early })
    }
}

fn held(marker: &Marker) -> Particle {
    Particle { role: Role::Strand, weight: 1.0, ..Particle::from(marker) }
}

fn coasted(marker: &Marker, seconds: f32) -> Marker {
    let position = marker.position + marker.velocity * seconds;
    Marker { position, age: marker.age + seconds, shape_age: marker.shape_age + seconds, ..*marker }
}
